"""A comparison on a fixed suite, with the probability of improvement and performance profiles.

Both are from Agarwal, Schwarzer, Castro, Courville and Bellemare, "Deep Reinforcement Learning at
the Edge of the Statistical Precipice" (2021). Their intervals here need no bootstrap.
"""

from dataclasses import replace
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

THRESHOLDS, SHOWN = 81, 0.95  # in a profile; the share of all runs that they span


class SuiteRuns:
    """Every candidate's runs behind one criterion. As `gains`, higher is better."""

    def __init__(self, measurement: Measurement) -> None:
        self.sign, given = measurement.criterion.sign, measurement.given.items()
        values = measurement.grid.table[measurement.criterion.source].to_numpy(dtype=float)
        self.strata = {name: cast(Strata, own) for name, (_, own) in given}
        self.gains = {name: self.sign * values[rows] for name, (rows, _) in given}
        self.samples = {name: self.strata[name].even(values[rows]) for name, (rows, _) in given}

    def added_to(self, found: Comparison) -> Comparison:
        alpha = found.settings.alpha
        chances = [self._improvement(a, b, alpha) for a, b in found.pairs.index]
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
        for name, gains in self.gains.items():
            for threshold in np.unique(np.asarray(thresholds, dtype=float)).tolist():
                share, spread = self.strata[name].mean((gains > sign * threshold).astype(float))
                low, high = rate_estimate(share, spread).interval(1 - alpha)
                rows.append((name, threshold, share, low, high))
        columns = ["candidate", "threshold", "share", "low", "high"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])

    def _improvement(self, a: str, b: str, alpha: float) -> tuple[float, float, float]:
        """The probability that a run of a beats one of b on the same data set; and its interval.

        It is the mean of the data sets' Mann–Whitney statistics, with DeLong's variance in each.
        """
        (share, mine), (_, theirs) = self._beats(a, b), self._beats(b, a)
        runs, parts = mine.cases + theirs.cases, np.array([mine.error, theirs.error]) ** 2
        df = parts.sum() ** 2 / (parts**2 @ [1 / mine.df, 1 / theirs.df]) if parts.any() else runs
        both = Spread(np.concatenate([mine.influence, theirs.influence]), df, runs / 2, runs / 2)
        return share, *rate_estimate(share, both).interval(1 - alpha)

    def _beats(self, a: str, b: str) -> tuple[float, Spread]:
        """The mean share of b's runs on its data set that a run of a beats; a tie is half."""
        pairs = zip(self._by_dataset(a), map(np.sort, self._by_dataset(b)), strict=True)
        shares = [(y.searchsorted(x) + y.searchsorted(x, "right")) / (2 * len(y)) for x, y in pairs]
        return self.strata[a].mean(np.concatenate(shares))

    def _by_dataset(self, name: str) -> list[Floats]:
        return np.split(self.gains[name], np.flatnonzero(np.diff(self.strata[name].stratum)) + 1)
