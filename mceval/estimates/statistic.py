"""What a criterion takes of a candidate's rows: the mean, the interquartile mean, a percentile."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted
from mceval.estimates.curves import (
    effective_cases,
    mean_estimate,
    percentile_curve,
    rate_estimate,
)
from mceval.estimates.estimate import Estimate
from mceval.estimates.levels import UNKNOWN, Levels
from mceval.estimates.sample import Sample

UNSEEN = 0.05  # a percentile is shown if it lies beyond every case with at most this probability


class Statistic(ABC):
    """A summary of one candidate's rows."""

    @abstractmethod
    def counts(self, rows: pd.DataFrame) -> Flags:
        """Which rows it takes. A failed row has no value, and a negative case has no TPR."""

    @abstractmethod
    def estimate(self, rows: pd.DataFrame, sample: Sample) -> Estimate:
        """Its value on rows that count, and what it might truly be."""


@dataclass(frozen=True)
class OfColumn(Statistic):
    """A summary of one column, once the tries of each case are combined."""

    column: str
    repeats: str = "mean"
    levels: Levels = UNKNOWN

    def counts(self, rows: pd.DataFrame) -> Flags:
        return rows[self.column].notna().to_numpy()

    def estimate(self, rows: pd.DataFrame, sample: Sample) -> Estimate:
        values = rows[self.column].to_numpy(dtype=float)
        return self.of(*sample.by_case(values, self.repeats))

    @abstractmethod
    def of(self, values: Floats, sample: Sample) -> Estimate:
        """The estimate from one value for each case."""

    def _as_mean(self, mean: float, values: Floats, sample: Sample, gain: float = 1) -> Estimate:
        """A statistic that moves `gain` times as far as the mean of `values`."""
        ends = self.levels.ends_for(values)
        low, high = ends or (0.0, 1.0)
        spread = sample.mean(values * gain / (high - low))[1]
        if ends:
            return replace(rate_estimate((mean - low) / (high - low), spread, ends), value=mean)
        return mean_estimate(mean, spread, 0.0 if values.min() >= 0 else -np.inf)


class Mean(OfColumn):
    """The default."""

    def of(self, values: Floats, sample: Sample) -> Estimate:
        mean = float(np.clip(sample.even(values).mean(), values.min(), values.max()))
        return self._as_mean(mean, values, sample)


class InterquartileMean(OfColumn):
    """The mean of the middle half. Its error is that of Tukey and McLaughlin (1963)."""

    def of(self, values: Floats, sample: Sample) -> Estimate:
        n = len(values)
        middle = np.sort(sample.even(values))[n // 4 : n - n // 4]
        mean = float(np.clip(middle.mean(), middle[0], middle[-1]))
        found = self._as_mean(mean, values.clip(middle[0], middle[-1]), sample, n / len(middle))
        if found.ends or n < 4:
            return found
        if sample.stratified:  # the tails are trimmed, and no long side is left to stretch
            error, df = math.hypot(*found.influence.tolist()), found.df or math.inf
            return replace(found, curve=lambda p: mean + error * scipy.special.stdtrit(df, p))
        spread = sample.mean(values)[1]
        spread = replace(spread, influence=found.influence, df=max(spread.df / 2, 1))
        return mean_estimate(mean, spread, 0.0 if values.min() >= 0 else -np.inf)


@dataclass(frozen=True)
class Percentile(OfColumn):
    """The value with the share `q` of the cases below it, interpolated as NumPy does."""

    q: float = 0.5

    def of(self, values: Floats, sample: Sample) -> Estimate:
        ordered = np.sort(sample.even(values))
        value = float(np.quantile(ordered, self.q))
        # Clusters widen it as much as they widen the share of cases beyond it (Woodruff, 1952).
        above = values > value if self.q >= 0.5 and ordered[-1] > value else values >= value
        share, spread = sample.mean(above.astype(float))
        n = min(effective_cases(share, spread), math.inf if sample.stratified else len(values))
        # A large cluster that was not drawn would shift the middle most; see docs/cases.md.
        n *= 1 - spread.uneven * self.q * (1 - self.q)
        curve = percentile_curve(ordered, self.q, n)
        own = math.sqrt(0.5) / n
        doubt = self._doubt(len(values), n)
        if self.levels.ends and np.isin(values, self.levels.ends).all():
            doubt = (
                f"{self.column} has two values, so its {self.title} only says which is the more "
                "common. For the rate, take the mean."
            )
        return Estimate(value, curve, spread.influence, own, doubt=doubt, cases=n)

    def _doubt(self, cases: int, n: float) -> str:
        near = max(self.q, 1 - self.q)
        needed = math.ceil(math.log(UNSEEN) / math.log(near))
        if round(n) >= needed:
            return ""
        worth = f", worth {n:.0f} independent ones," if round(n) < cases else ""
        side = "above" if self.q >= 0.5 else "below"
        return (
            f"{counted(cases, 'value')}{worth} cannot show the {self.title} of {self.column}, "
            f"which takes {needed:,}. With probability {near**n:.0%} it lies {side} them all, "
            "and how far is a guess."
        )

    @property
    def title(self) -> str:
        percent = f"{100 * self.q:.10g}"
        ending = {"1": "st", "2": "nd", "3": "rd"}.get(percent[-1], "th")
        ending = "th" if percent[-2:-1] == "1" else ending
        return "median" if self.q == 0.5 else f"{percent}{ending} percentile"


def of_column(name: str, column: str, repeats: str = "mean", levels: Levels = UNKNOWN) -> OfColumn:
    """The statistic that `spelled` calls so."""
    if name in ("mean", "iqm"):
        return (Mean if name == "mean" else InterquartileMean)(column, repeats, levels)
    return Percentile(column, repeats, levels, 0.5 if name == "median" else float(name[1:]) / 100)
