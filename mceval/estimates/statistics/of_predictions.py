"""Statistics of predictions that are no mean over the rows: precision, F1, AUC, RMSE and R²."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import TooFewError
from mceval.base.tolerance import Flags, Floats
from mceval.estimates.distributions import average_of_rates, mean_estimate
from mceval.estimates.estimate import Estimate
from mceval.estimates.predictions import CELLS, numbers, positives, score_columns
from mceval.estimates.sample import Sample, Spread
from mceval.estimates.statistics.ratio import ratio_estimate
from mceval.estimates.statistics.statistic import OfColumn, Statistic
from mceval.results.cases import PREDICTION, TRUTH


class OfPredictions(Statistic):
    """With several labels, each is taken against the rest, and the results are averaged."""

    @cached_property
    def labels(self) -> list[str]:
        return positives(self.table)

    def places(self, column: "pd.Series[str]") -> Floats:
        """Each row's label by its place in `labels`: −1 for any other, and NaN for none."""
        codes, seen = column.factorize()
        places = pd.Index(self.labels).get_indexer(pd.Index(seen, dtype=object))
        return np.asarray(np.append(places, np.nan)[codes])


class OfLabels(OfPredictions):
    """A rate of the confusion matrix. With no case to count, it is 0, as in scikit-learn."""

    def read(self, rows: pd.DataFrame) -> Floats:
        return np.column_stack([self.places(rows[TRUTH]), self.places(rows[PREDICTION])])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        (truth, predicted), parts = values.T, []
        above, below = np.array(CELLS[str(self.metric)], dtype=float)
        for label in range(len(self.labels)):
            cell = 2 * (predicted != label) + (truth != label)
            if below[cell].any():
                parts.append(sample.mean((above > 0)[cell].astype(float), below[cell]))
            elif label in truth:
                parts.append(_nothing_to_count(sample))
        return average_of_rates(parts or [_nothing_to_count(sample)], sample.size)


class Auc(OfPredictions):
    """The share of pairs of a positive and a negative case that the scores put in order.

    That is the mean of the share of negatives that each positive beats, and the other way round.
    The influences of those two means add up to DeLong's variance (DeLong et al., 1988).
    """

    def read(self, rows: pd.DataFrame) -> Floats:
        scores = rows[[score_columns(self.table)[label] for label in self.labels]]
        return np.column_stack([self.places(rows[TRUTH]), scores.to_numpy(dtype=float)])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        truth, *scores = values.T
        parts = [
            _auc(own, positive, sample)
            for label, own in enumerate(scores)
            if (positive := truth == label).any() and not positive.all()
        ]
        if not parts:
            raise TooFewError(
                "auc needs cases of two labels, and some candidate has a set of cases that all "
                "have the same. With worst_of, raise min_group."
            )
        return average_of_rates(parts, sample.size)


class OfNumbers(Statistic):
    """It takes each row's truth and prediction."""

    def read(self, rows: pd.DataFrame) -> Floats:
        return numbers(rows).T


class RootMeanSquare(OfNumbers):
    """Each quantile is the root of that of the mean squared error, so the two always agree."""

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        truth, predicted = values.T
        square = mean_estimate(*sample.mean((predicted - truth) ** 2), positive=True)
        root = float(np.sqrt(square.value))
        return replace(
            square,
            value=root,
            quantile=lambda chance: np.sqrt(square.quantile(chance)),
            influence=square.influence / (2 * root or 1),
        )


class RSquared(OfNumbers):
    """One less the ratio of the squared errors to the truth's own sum of squares."""

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        truth, predicted = values.T
        if not np.ptp(truth):
            raise TooFewError("r2 is undefined where every case has the same truth. Use rmse.")
        mean, _ = sample.mean(truth)
        left = ratio_estimate((predicted - truth) ** 2, (truth - mean) ** 2, sample)
        return replace(
            left,
            value=1 - left.value,
            quantile=lambda chance: 1 - left.quantile(1 - chance),
            influence=-left.influence,
        )


class Tuned(Statistic):
    """A rate at a threshold that was chosen on the same cases. Its distribution allows for that.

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


def _nothing_to_count(sample: Sample) -> tuple[float, Spread]:
    return 0.0, Spread(np.zeros(sample.count), 1.0, 1.0, 1.0)


def _auc(scores: Floats, positive: Flags, sample: Sample) -> tuple[float, Spread]:
    level = np.unique(scores, return_inverse=True)[1]

    def share_below(of: Flags) -> Floats:
        weights = np.bincount(level, sample.weights * of)
        return np.asarray(((np.cumsum(weights) - weights / 2) / weights.sum())[level].clip(0, 1))

    auc, first = sample[positive].mean(share_below(~positive)[positive])
    _, second = sample[~positive].mean(1 - share_below(positive)[~positive])
    fewer = min(first, second, key=lambda spread: spread.units)
    # One or two cases of a class cannot show how its scores vary, so each counts for no more than
    # one right or wrong answer.
    most = fewer.cases * max(fewer.cases - 1, 1)
    return round(auc, 14), replace(fewer, influence=first.influence + second.influence, most=most)


def _by_order_statistics(seen: Estimate, cases: float, sign: int) -> Estimate:
    """With the threshold at the next score that it would get wrong, the worst that it can be."""
    a = max(cases * seen.value + (sign < 0), 1e-3)
    b = max(cases * (1 - seen.value) + (sign > 0), 1e-3)

    def quantile(chance: Floats) -> Floats:
        return np.asarray(scipy.special.betaincinv(a, b, chance))

    return replace(seen, quantile=quantile, bias=seen.value - a / (a + b))
