"""A comparison on a fixed suite, with the probability of improvement and performance profiles.

Both are from Agarwal, Schwarzer, Castro, Courville and Bellemare, "Deep Reinforcement Learning at
the Edge of the Statistical Precipice" (2021). Their intervals here need no bootstrap.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mceval.base.tolerance import Floats
from mceval.estimates.distributions import rate_estimate
from mceval.estimates.measurement import Measurement
from mceval.estimates.sample import Spread
from mceval.estimates.strata import Strata
from mceval.significance.comparison import Comparison
from mceval.significance.pairs import Samples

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


class SuiteRuns:
    """Every candidate's runs behind one criterion."""

    def __init__(self, measurement: Measurement) -> None:
        self.sign, column = measurement.criterion.sign, measurement.criterion.source
        gains = self.sign * measurement.grid.table[column].to_numpy(dtype=float)
        given = measurement.given.items()
        self.runs = {name: Runs(gains[rows], cast(Strata, own)) for name, (rows, own) in given}
        self.samples: Samples = {
            name: own.sample.even(self.sign * own.gains) for name, own in self.runs.items()
        }

    def added_to(self, found: Comparison) -> Comparison:
        alpha = found.settings.alpha
        chances = [improvement(self.runs[a], self.runs[b], alpha) for a, b in found.pairs.index]
        columns = ["p_improvement", "p_improvement_low", "p_improvement_high"]
        pairs = found.pairs.join(pd.DataFrame(chances, found.pairs.index, columns))
        return replace(found, pairs=pairs, _profiles=self.profiles)

    def profiles(self, thresholds: ArrayLike | None, alpha: float) -> pd.DataFrame:
        """The share of each candidate's runs that are better than each threshold."""
        sign, rows = self.sign, []
        if thresholds is None:
            pooled = np.concatenate(list(self.samples.values()))
            low, high = np.quantile(pooled, [1 - SHOWN, SHOWN])
            thresholds = np.linspace(low, high, THRESHOLDS)
        for name, own in self.runs.items():
            for threshold in np.unique(np.asarray(thresholds, dtype=float)).tolist():
                share, spread = own.sample.mean((own.gains > sign * threshold).astype(float))
                low, high = rate_estimate(share, spread).interval(1 - alpha)
                rows.append((name, threshold, share, low, high))
        columns = ["candidate", "threshold", "share", "low", "high"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])
