"""The mean, and the interquartile mean."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.tolerance import TOLERANCE, Floats
from mceval.estimates.distributions import mean_estimate, rate_estimate
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.counts import Denominator, counted_rate, denominator_of
from mceval.estimates.statistics.statistic import USUAL, OfColumn
from mceval.results.cases import has_cases

UNCOUNTED = (
    "Some candidate has the same perfect {} in every run, and each run was counted as one case. If "
    "a run tests several, add the columns tp, fp, tn and fn, or n_test. If it is a property, state "
    "it with `values`."
)


class Mean(OfColumn, name="mean"):
    """The default. It is drawn as a rate where the values or their counts show it to be one."""

    @cached_property
    def denominator(self) -> Denominator | None:
        """The test cases behind each row, if the rows are rates of a known number."""
        return None if self.metric else denominator_of(self.table, self.criterion)

    @property
    def has_own_error(self) -> bool:
        return self.denominator is not None

    def read(self, rows: pd.DataFrame) -> Floats:
        if self.denominator is None:
            return super().read(rows)
        return np.column_stack([super().read(rows), self.denominator.cases(rows)])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        if self.denominator and not sample.stratified:
            return counted_rate(values[:, 0], values[:, 1], sample, self.denominator)
        found = super().estimate(values, sample)
        if found.ends in USUAL and found.value in found.ends and not has_cases(self.table):
            return replace(found, remark=UNCOUNTED.format(self.criterion.source))
        return _with_a_bold_mistake(found, values[:, 0]) if self.metric == "log_loss" else found

    def of(self, values: Floats, sample: Sample) -> Estimate:
        mean = float(np.clip(sample.even(values).mean(), values.min(), values.max()))
        # Values that cancel leave float noise, which no relative tolerance could tell from 0.
        if values.min() < 0 and abs(mean) <= TOLERANCE * np.abs(values).mean():
            mean = 0.0
        return _as_mean(self, mean, values, sample)


class InterquartileMean(OfColumn, name="iqm"):
    """The mean of the middle half. Its error is that of Tukey and McLaughlin (1963)."""

    def of(self, values: Floats, sample: Sample) -> Estimate:
        n = len(values)
        middle = np.sort(sample.even(values))[n // 4 : n - n // 4]
        mean = float(np.clip(middle.mean(), middle[0], middle[-1]))
        found = _as_mean(self, mean, values.clip(middle[0], middle[-1]), sample, n / len(middle))
        if found.ends or n < 4:
            return found
        spread = replace(sample.mean(values)[1], influence=found.influence)
        if sample.stratified:  # the tails are trimmed, and no long side is left to stretch
            return mean_estimate(mean, replace(spread, df=found.df or math.inf, skew_from=math.inf))
        return mean_estimate(mean, replace(spread, df=max(spread.df / 2, 1)), values.min() >= 0)


def _as_mean(
    statistic: OfColumn, mean: float, values: Floats, sample: Sample, gain: float = 1
) -> Estimate:
    """A statistic that moves `gain` times as far as the mean of `values`."""
    ends = statistic.levels.ends_for(values)
    low, high = ends or (0.0, 1.0)
    spread = sample.mean(values * gain / (high - low))[1]
    if ends:
        return replace(rate_estimate((mean - low) / (high - low), spread, ends), value=mean)
    found = mean_estimate(mean, spread, values.min() >= 0)
    if spread.error or not sample.stratified or values.min() == values.max():
        return found
    doubt = (
        f"no run differed from the others on its data set in {statistic.criterion.source}, so the "
        "runs cannot show how sure it is."
    )
    return replace(found, doubt=doubt)


def _with_a_bold_mistake(estimate: Estimate, losses: Floats) -> Estimate:
    """Doubt a log loss that one more case could carry out of its interval."""
    moved = estimate.value - np.log(-np.expm1(-losses.min())) / len(losses)
    if moved <= estimate.interval()[1]:
        return estimate
    doubt = (
        "one mistake at the boldest probability given would lift the log loss beyond its "
        "interval, so do not trust it. Use brier."
    )
    return replace(estimate, doubt=doubt)
