"""The errors of a regression that are no mean over the cases: RMSE and R²."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import TooFewError
from mceval.base.tolerance import Floats
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.estimate import Estimate
from mceval.estimates.predictions import numbers
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.ratio import ratio_estimate
from mceval.estimates.statistics.statistic import Statistic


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
