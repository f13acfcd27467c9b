"""A comparison on a fixed suite, with the probability of improvement and performance profiles.

Both are from Agarwal, Schwarzer, Castro, Courville and Bellemare, "Deep Reinforcement Learning at
the Edge of the Statistical Precipice" (2021). Their intervals here need no bootstrap.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates.curves import rate_estimate
from mceval.estimates.designs.design import Design
from mceval.estimates.measured import Measured
from mceval.estimates.on_suite import SuiteGrid
from mceval.estimates.sample import Spread
from mceval.estimates.strata import Strata, stratify
from mceval.significance.comparison import Comparison
from mceval.significance.on_estimates import Contest
from mceval.significance.samples import Samples
from mceval.significance.settings import Settings

THRESHOLDS, SHOWN = 81, 0.95  # in a profile; the share of all runs that they span


@dataclass(frozen=True, eq=False)
class Runs:
    """One candidate's values, in the order of its sample, and turned so that higher is better."""

    gains: Floats
    sample: Strata

    @cached_property
    def _by_dataset(self) -> list[Floats]:
        return np.split(self.gains, np.flatnonzero(np.diff(self.sample.stratum)) + 1)

    def beats(self, other: "Runs") -> Floats:
        """For each run, the share of the other's on its data set that it beats; a tie is half."""
        pairs = zip(self._by_dataset, map(np.sort, other._by_dataset), strict=True)
        return np.concatenate(
            [(y.searchsorted(x) + y.searchsorted(x, "right")) / (2 * len(y)) for x, y in pairs]
        )


def improvement(a: Runs, b: Runs, alpha: float) -> tuple[float, float, float]:
    """The probability that a run of a beats one of b on a data set of the suite; and its interval.

    It is the mean of the data sets' Mann–Whitney statistics, with DeLong's variance in each.
    """
    (share, mine), (_, theirs) = a.sample.mean(a.beats(b)), b.sample.mean(b.beats(a))
    runs, parts = mine.cases + theirs.cases, np.array([mine.error, theirs.error]) ** 2
    df = parts.sum() ** 2 / (parts**2 @ [1 / mine.df, 1 / theirs.df]) if parts.any() else runs
    both = Spread(np.concatenate([mine.influence, theirs.influence]), df, runs / 2, runs / 2)
    return share, *rate_estimate(share, both).interval(1 - alpha)


class SuiteContest(Contest):
    """The estimates of one criterion, and the runs behind them."""

    @cached_property
    def test(self) -> str:
        lopsided = any(estimate.df is None for estimate in self.estimates.values())
        return "mover" if lopsided else self.design.default_test

    @cached_property
    def runs(self) -> dict[str, Runs]:
        table = self.measured.grid.table
        gains = self.criterion.sign * table[self.criterion.source].to_numpy(dtype=float)
        members = stratify(table, self.design.overlap)
        return {name: Runs(gains[rows], sample) for name, (rows, sample) in members.items()}

    @cached_property
    def samples(self) -> Samples:
        sign = self.criterion.sign
        return {name: own.sample.even(sign * own.gains) for name, own in self.runs.items()}

    def compared(self, settings: Settings) -> Comparison:
        found = super().compared(settings)
        chances = [
            improvement(self.runs[a], self.runs[b], settings.alpha) for a, b in found.pairs.index
        ]
        columns = ["p_improvement", "p_improvement_low", "p_improvement_high"]
        pairs = found.pairs.join(pd.DataFrame(chances, found.pairs.index, columns))
        return replace(found, pairs=pairs, _profiles=self.profiles)

    def profiles(self, thresholds: ArrayLike | None, alpha: float) -> pd.DataFrame:
        """The share of each candidate's runs that are better than each threshold."""
        sign, rows = self.criterion.sign, []
        if thresholds is None:
            pooled = np.concatenate(list(self.samples.values()))
            low, high = np.quantile(pooled, [1 - SHOWN, SHOWN])
            thresholds = np.linspace(low, high, THRESHOLDS)
        for name, own in self.runs.items():
            for threshold in np.unique(np.asarray(thresholds, dtype=float)).tolist():
                share, spread = own.sample.mean((own.gains > sign * threshold).astype(float))
                rows.append(
                    (name, threshold, share, *rate_estimate(share, spread).interval(1 - alpha))
                )
        columns = ["candidate", "threshold", "share", "low", "high"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])


def contest_of(measured: Measured, criterion: Criterion, design: Design) -> Contest:
    """The contest that fits the rows."""
    kind = SuiteContest if isinstance(measured.grid, SuiteGrid) else Contest
    return kind(measured, criterion, design)
