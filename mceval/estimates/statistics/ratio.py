"""The ratio of two sums, such as the cost of each solved case."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.errors import TooFewError
from mceval.base.tolerance import Floats
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.estimate import Count, Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.means import Mean
from mceval.estimates.statistics.statistic import Statistic


class Ratio(Statistic):
    """The criterion's column, `per` another."""

    @property
    def names(self) -> list[str]:
        return [self.criterion.source, str(self.criterion.per)]

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        top, bottom = values.T
        if bottom.min() < 0 or not bottom.any():
            divisors = pd.Series(self.column(self.table, self.names[1]))
            largest = divisors.groupby(self.table["candidate"].array).max()
            names = listing(largest.index[~(largest > 0)])
            fault = f"for {names} is always 0" if names else "is negative, or 0 in a whole group"
            raise TooFewError(
                f"Criterion {self.criterion.name!r} divides by {self.criterion.per}, which "
                f"{fault}. Exclude those results, or put a limit on each of the columns instead."
            )
        if sample.has_tries:  # every try is paid for, and a case is a cluster of them
            sample = replace(sample, case=np.arange(len(top)))
        found = ratio_estimate(top, bottom, sample)
        above, below = self._means[0].of(top, sample), self._means[1].of(bottom, sample)
        return _of_a_rate(found, above, below) if top.min() >= 0 else found

    @cached_property
    def _means(self) -> list[Mean]:
        return [Mean(Criterion(name, self.criterion.goal), self.table) for name in self.names]


def _of_a_rate(ratio: Estimate, above: Estimate, below: Estimate) -> Estimate:
    """Few or no misses show too little of a rate's error, so its Beta distribution takes over.

    The two sides' distances from their medians add up as errors do (Zou and Donner, 2008). A limit
    also gets the exact test of the rate, with the other side as observed.
    """
    if not (above.ends or below.ends):
        return ratio
    together = float(above.direction @ below.direction)

    def quantile(chance: Floats) -> Floats:
        chances = np.append(chance, 0.5)
        top = np.log(above.quantile(chances).clip(1e-300))
        bottom = np.log(below.quantile(1 - chances).clip(1e-300))
        up, down = abs(top - top[-1]), abs(bottom - bottom[-1])
        reach = np.sqrt(np.maximum(up**2 + down**2 - 2 * together * up * down, 0))
        log = top[-1] - bottom[-1] + np.sign(chance - 0.5) * reach[:-1]
        return np.asarray(np.exp(log.clip(-690, 690)))

    def count(limit: float, sign: int) -> Count:
        if below.count:
            return below.count(above.value / max(limit, 1e-300), -sign)
        assert above.count
        return above.count(limit * below.value, sign)

    own = ratio.value * (above.own / (above.value or 1) + below.own / below.value)
    return replace(ratio, quantile=quantile, count=count, own=own, df=None)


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
