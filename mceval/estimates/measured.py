"""The criteria's statistics for every candidate, and what is known of their errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mceval.base.tolerance import Flags, Floats
from mceval.base.typable import typed
from mceval.base.words import distinct_numbers, listing, number
from mceval.criteria.criterion import Criterion
from mceval.estimates.estimate import Estimate, Estimates
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Grid

OBSERVED = "What was observed, with 95% intervals"


@dataclass(frozen=True, eq=False)
class Measured:
    """Arrays are data sets × candidates × criteria.

    Attributes:
        grid: The rows that were used.
        means: The statistics.
        filled: Those that rest on a filled gap.
        estimates: Candidates × criteria, for cases or stated errors. Runs have none.
        shared: Whether the candidates' estimates rest on the same units.
        units: How many units each candidate has, if its rows are cases.
        thresholds: By candidate, the score from which a case counts as positive, if one was set.
        doubts: By candidate, sentences on what its rows are too few to show.
        method: A sentence on the thresholds, for a methods paragraph.
        tuned: The criteria that chose the thresholds.
        errors: The standard errors of means on several data sets, where the results state them.
    """

    grid: Grid
    means: Floats
    filled: Flags
    estimates: Estimates = ()
    shared: bool = True
    units: Sequence[int] = ()
    thresholds: Mapping[str, float] = field(default_factory=dict)
    doubts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    method: str = ""
    tuned: Sequence[str] = ()
    errors: Floats | None = None

    def doubt_notes(self) -> list[str]:
        """Each doubt once, with the candidates that it is about."""
        about: dict[str, list[str]] = {}
        for name, doubts in self.doubts.items():
            for doubt in doubts:
                about.setdefault(doubt, []).append(name)
        return [f"For {listing(names, most=3)}, {doubt}" for doubt, names in about.items()]

    def table(self) -> pd.DataFrame:
        """Each candidate's estimates with their 95% intervals, and its threshold, as text."""
        cells = [[_with_interval(estimate) for estimate in own] for own in self.estimates]
        index = pd.Index(self.grid.candidates, name="candidate")
        table = pd.DataFrame(cells, index, list(self.grid.metrics))
        if self.thresholds:
            table["at threshold"] = [
                typed(self.thresholds[n]) if n in self.thresholds else "" for n in index
            ]
        return table

    def fields(self) -> dict[str, dict[str, Any]]:
        """By candidate, the same for JSON. Runs have none of it."""
        return {
            name: {
                "means": {m: e.value for m, e in zip(self.grid.metrics, own, strict=True)},
                "intervals": {
                    m: list(e.interval()) for m, e in zip(self.grid.metrics, own, strict=True)
                },
                "threshold": self.thresholds.get(name),
            }
            for name, own in zip(self.grid.candidates, self.estimates, strict=False)
        }

    def warnings(self, name: str, criteria: Sequence[Criterion]) -> list[str]:
        """What a verdict that favours this candidate must not keep quiet about."""
        sentences = [f"But {doubt}" for doubt in self.doubts.get(name, ())[:1]]
        failed, rows = failures(self.grid.table).get(name, (0, 0))
        if failed and not any(c.source == FAILURE_RATE for c in criteria):
            sentences.append(
                f"But {name} failed in {failed:,} of {rows:,} rows, which no criterion counts: add "
                f"one for {FAILURE_RATE}."
            )
        return sentences


def _with_interval(estimate: Estimate) -> str:
    low, high = estimate.interval()
    if low == high:
        return number(estimate.value)
    return f"{number(estimate.value)} ({' to '.join(distinct_numbers(low, high, 3))})"
