"""A comparison by the differences of estimates, where no textbook test fits the statistic."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats, tie_groups
from mceval.base.words import listing
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.evidence import Evidence
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.significance import cautions, effects
from mceval.significance.bayes import t_chances
from mceval.significance.comparison import Comparison
from mceval.significance.differences import Difference, Recovered, robust_difference
from mceval.significance.effects import Size
from mceval.significance.on_suite import SuiteRuns
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.pairs import Row, named_pairs, pair_table
from mceval.significance.ranks import ranks
from mceval.significance.samples import Samples
from mceval.significance.settings import Settings, tests_estimates
from mceval.significance.signed_rank import mcnemar
from mceval.significance.t_tests import MeanDifference


class Differences:
    """The candidates' estimates of one criterion, and each case's value where it has one."""

    def __init__(self, evidence: Evidence, design: Design, column: int) -> None:
        self.evidence, self.design, self.column = evidence, design, column
        self.measurement, self.criterion = evidence.measurements[column], evidence.criteria[column]
        self.values = self.measurement.by_case()
        self.suite = SuiteRuns(self.measurement) if self.measurement.stratified else None

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return dict(zip(self.evidence.candidates, self.measurement.estimates, strict=True))

    @property
    def is_plain(self) -> bool:
        """Whether it is a mean over independent cases, none of which a candidate lacks."""
        if not self.values or self.criterion.statistic != "mean" or self.design.overlap:
            return False
        if any(sample.has_clusters for _, sample in self.measurement.given.values()):
            return False
        gaps = [np.isnan(own) for own in self.values.values()]
        return not self.design.paired or all((own == gaps[0]).all() for own in gaps)

    @cached_property
    def test(self) -> str:
        """The test that fits."""
        estimates = self.estimates.values()
        if self.is_plain and self.design.paired and self.whole:
            return "mcnemar"
        # A stated rate has no df, and those of a suite rest on runs from many data sets.
        rates = not self.suite and any(e.ends and e.df != math.inf for e in estimates)
        unpaired = len({e.frame for e in estimates}) > 1
        if any(e.df is None for e in estimates) or (rates and unpaired):
            return "mover"
        return self.design.default_test if tests_estimates(self.design) else "cluster-t"

    @cached_property
    def whole(self) -> float:
        """The value of a right answer, if every answer is right or wrong; else 0."""
        ends = next(iter(self.estimates.values())).ends
        if not ends or self.measurement.is_counted:
            return 0.0
        return effects.whole_of(*self.samples.values(), np.array(ends))

    @cached_property
    def samples(self) -> Samples:
        """The cases' values, or else the estimate alone."""
        if self.suite:
            return self.suite.samples
        if not self.values:
            return {name: np.array([e.value]) for name, e in self.estimates.items()}
        return {name: own[~np.isnan(own)] for name, own in self.values.items()}

    def compared(self, settings: Settings) -> Comparison:
        """Every pair, by `test`."""
        candidates, samples = self._standings(settings), self.samples
        names = named_pairs(list(candidates.index), settings.baseline)
        found = {(a, b): self.between(a, b) for a, b in names}
        rows = [self._row(a, b, found[a, b], settings) for a, b in names]
        rope = settings.rope
        chances = [] if rope is None else [t_chances(each, rope) for each in found.values()]
        pairs = pair_table(names, rows, chances, len(candidates), settings)
        notes = (
            *self.evidence.estimate_notes,
            *self.design.cautions(int(candidates["n"].min())),
            *cautions.about_corrections(settings, len(pairs)),
            *(cautions.about_rope(samples, rope) if rope and self.values else ()),
        )
        ordered = {name: samples[name] for name in candidates.index}
        treatment = f"{self.evidence.labelling.method} {self.evidence.grid.treatment}".strip()
        warnings = tuple(self._warnings(list(candidates.index)))
        comparison = Comparison(
            settings, None, candidates, pairs, ordered, notes, treatment, found, warnings
        )
        return self.suite.added_to(comparison) if self.suite else comparison

    def _standings(self, settings: Settings) -> pd.DataFrame:
        rows = [(e.value, *e.interval(1 - settings.alpha)) for e in self.estimates.values()]
        index = pd.Index(self.estimates, name="candidate")
        frame = pd.DataFrame(rows, index, ["estimate", "low", "high"])
        values, losses = self.samples.values(), frame["estimate"] * (1 if settings.minimize else -1)
        frame["mean"] = [own.mean() for own in values]
        frame["sd"] = [own.std(ddof=1) if len(own) > 1 else math.nan for own in values]
        frame["median"] = [np.median(own) for own in values]
        frame["rank"], frame["n"] = ranks(losses), self.evidence.sizes
        places = tie_groups(losses)
        return frame.iloc[sorted(range(len(frame)), key=lambda i: (places[i], index[i]))]

    def between(self, a: str, b: str) -> Difference:
        """What a − b might truly be."""
        if self.test == "mcnemar":
            return effects.share_difference(
                self.samples[a], self.samples[b], self.whole, paired=True
            )
        first, second = self.estimates[a], self.estimates[b]
        if self.design.paired and self.measurement.given and {a, b} & set(self._failed):
            # Or else one that fails on the hard cases would be compared on the easy ones alone.
            first, second = self.measurement.on_shared_cases(a, b) or (first, second)
        if None in (first.df, second.df) or self.test == "mover":
            return Recovered.of(first, second)
        return robust_difference(first, second)

    @cached_property
    def _failed(self) -> dict[str, tuple[int, int]]:
        if self.criterion.source == FAILURE_RATE:
            return {}
        counted = FAILURE_RATE in self.evidence.grid.metrics
        return failures(self.evidence.grid.table) if counted else self.evidence.uncounted_failures

    def _row(self, a: str, b: str, found: Difference, settings: Settings) -> Row:
        tally = _tally(self.values[a], self.values[b], self.design.paired) if self.values else ()
        if settings.test == "mcnemar":
            x, y = self.samples[a], self.samples[b]
            size = effects.proportion_size(x, y, settings.alpha, self.whole)
            return Row(mcnemar(x > 0, y > 0), size, tally)
        if isinstance(found, MeanDifference) and not found.error:
            return Row(_unvarying(self.estimates[a], found, settings), _point(found.mean), tally)
        low, high = found.interval(settings.alpha)
        if ends := self.estimates[a].ends:
            low, high = max(low, ends[0] - ends[1]), min(high, ends[1] - ends[0])
        return Row(found.test(settings.test), Size(found.mean, low, high, math.nan), tally)

    def _warnings(self, names: list[str]) -> Iterator[str]:
        if doubted := [self.estimates[name].doubt for name in names if self.estimates[name].doubt]:
            yield f"But {doubted[0]}"
        if failed := self._failed:
            counts = (f"{n} in {failed[n][0]:,} of {failed[n][1]:,}" for n in names if n in failed)
            yield f"But this leaves out the rows that failed: {listing(counts, most=3)}."
            if self.design.paired:
                yield "Each pair is tested on the cases where both worked, if they have such."


def _tally(a: Floats, b: Floats, paired: bool) -> tuple[int, int, int]:
    has_a, has_b = ~np.isnan(a), ~np.isnan(b)
    if paired:
        has_a = has_b = has_a & has_b
    return effects.tally(a[has_a], b[has_b], paired=paired)


def _unvarying(a: Estimate, found: MeanDifference, settings: Settings) -> Outcome:
    """The same difference in every unit: the sign test's p-value, as t would be x/0."""
    units = len(a.influence) if found.mean else 0
    outcome = Outcome(settings.test, math.nan, min(1.0, 2 * 0.5**units), "exact")
    return replace(outcome, direction=sign_of(found.mean))


def _point(value: float) -> Size:
    return Size(value, value, value, math.nan)
