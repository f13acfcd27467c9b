"""A rate at a threshold that was chosen on the same cases, and so looks better than it is."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from mceval.base.tolerance import Floats
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.statistic import OfColumn, Statistic
from mceval.results.cases import PREDICTION


class Tuned(Statistic):
    """Its value is the one at that threshold. Its distribution allows for the choice.

    The threshold lies between two scores of each class, so the distribution of a TPR or an FPR
    comes from their order statistics (Tong, Feng and Li, 2018). That of any other rate comes from
    the `held_out` labels, each given at a threshold that its case had no part in.
    """

    def __init__(self, inner: Statistic, held_out: "pd.Series[str]") -> None:
        super().__init__(inner.criterion, inner.table)
        self.inner, self.held_out = inner, held_out

    def read(self, rows: pd.DataFrame) -> Floats:
        both = rows, rows.assign(**{PREDICTION: self.held_out})
        return np.column_stack([self.inner.read(each) for each in both])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        seen, unseen = (self.inner.estimate(half, sample) for half in np.split(values, 2, axis=1))
        sign = self.criterion.sign
        if self.metric in ("tpr", "fpr") and isinstance(self.inner, OfColumn) and seen.count:
            return _by_order_statistics(seen, seen.count(0, sign).cases, sign)
        if sign * unseen.value >= sign * seen.value:
            return seen
        return replace(unseen, value=seen.value, bias=seen.value - unseen.value)


def _by_order_statistics(seen: Estimate, cases: float, sign: int) -> Estimate:
    """With the threshold at the next score that it would get wrong, the worst that it can be."""
    a = max(cases * seen.value + (sign < 0), 1e-3)
    b = max(cases * (1 - seen.value) + (sign > 0), 1e-3)

    def quantile(chance: Floats) -> Floats:
        return np.asarray(scipy.special.betaincinv(a, b, chance))

    return replace(seen, quantile=quantile, bias=seen.value - a / (a + b))
