"""The ratio of two sums, such as the cost of each solved case."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import TooFewError
from mceval.base.tolerance import Floats
from mceval.base.words import listing
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.statistic import Statistic


class Ratio(Statistic):
    """The criterion's column, `per` another."""

    @property
    def names(self) -> list[str]:
        return [self.criterion.source, str(self.criterion.per)]

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        top, bottom = values.T
        if bottom.min() < 0 or not bottom.any():
            divisors = pd.Series(self.column(self.table, self.names[1])).groupby(
                self.table["candidate"].array
            )
            names = listing(name for name, own in divisors if not own.max() > 0)
            fault = f"for {names} is always 0" if names else "is negative, or 0 in a whole group"
            raise TooFewError(
                f"Criterion {self.criterion.name!r} divides by {self.criterion.per}, which "
                f"{fault}. Exclude those results, or put a limit on each of the columns instead."
            )
        return ratio_estimate(top, bottom, sample)


def ratio_estimate(top: Floats, bottom: Floats, sample: Sample) -> Estimate:
    """By the delta method (Cochran, 1977, chapter 6): on the log scale, unless it may be 0 or less.

    The logarithm is the difference of two, and so varies as the mean of top / its mean, less
    bottom / its mean. That makes the interval longer on the side where the divisor may be small.
    """
    above, below = sample.mean(top)[0], sample.mean(bottom)[0]
    ratio = above / below
    if top.min() < 0 or not above:
        return mean_estimate(ratio, sample.mean((top - ratio * bottom) / below)[1])
    log = mean_estimate(0.0, sample.mean(top / above - bottom / below)[1])

    def quantile(chance: Floats) -> Floats:
        return np.asarray(ratio * np.exp(log.quantile(chance).clip(-30, 30)))

    return replace(log, value=ratio, quantile=quantile, influence=ratio * log.influence, df=None)
