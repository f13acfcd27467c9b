"""Statistics of predictions that are no mean over the rows: precision, F1, AUC, macro averages."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.errors import TooFewError
from mceval.base.tolerance import Flags, Floats
from mceval.estimates.distributions import average_of_rates
from mceval.estimates.estimate import Estimate
from mceval.estimates.predictions import CELLS, positives, score_columns
from mceval.estimates.sample import Sample, Spread
from mceval.estimates.statistics.statistic import Statistic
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
        return average_of_rates(parts or [_nothing_to_count(sample)])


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
        return average_of_rates(parts)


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
