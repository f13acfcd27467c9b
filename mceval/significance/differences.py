"""The difference of two estimates: its interval, its test, and its chances against a rope."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from mceval.base.tolerance import Floats, difference
from mceval.estimates.estimate import Estimate, Z, p_below
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.t_tests import MeanDifference, unrelated


def robust_difference(a: Estimate, b: Estimate) -> MeanDifference:
    """With the jackknife's standard error, which pairs any shared units.

    Two rates that all but agree are still given the error of about one case each way.
    """
    gap = float(difference(a.value - a.bias, b.value - b.bias))
    unseen = math.hypot(a.own, b.own)
    df_a, df_b = a.df or math.inf, b.df or math.inf
    if a.frame == b.frame:
        error = math.hypot(*difference(a.influence, b.influence).tolist())
        of_a, of_b = (float(np.abs(e.influence).sum()) for e in (a, b))
        share = of_a / (of_a + of_b) if of_a or of_b else 0.5
        inverse = share / df_a + (1 - share) / df_b  # a side that hardly varies has no say
        df = 1 / inverse if inverse else math.inf
        if not (gap or error):  # one unseen case may differ, by as much as the values vary
            error = math.hypot(*a.influence.tolist()) / math.sqrt(len(a.influence) or 1)
        return MeanDifference(gap, max(error, math.sqrt(2) * unseen), df)
    of_a, of_b = (math.hypot(*e.influence.tolist(), e.own) for e in (a, b))
    return unrelated(gap, (of_a, of_b), (df_a, df_b))


@dataclass(frozen=True, eq=False)
class Recovered:
    """A difference whose interval is put together from its two sides' own, however lopsided.

    This is the method of variance estimates recovery, MOVER (Zou and Donner, 2008). Its `quantiles`
    are at the normal scores in `Z`.
    """

    mean: float
    quantiles: Floats

    @classmethod
    def of(cls, a: Estimate, b: Estimate) -> "Recovered":
        chances, middle = scipy.special.ndtr(Z), len(Z) // 2
        first, second = a.quantile(chances), b.quantile(chances)[::-1]
        up, down = np.abs(first - first[middle]), np.abs(second - second[middle])
        r = float(a.direction @ b.direction) if a.frame == b.frame else 0.0
        reach = np.sqrt(np.maximum(up**2 + down**2 - 2 * r * up * down, 0))
        outwards = np.maximum.accumulate
        steps = np.concatenate([-outwards(reach[:middle][::-1])[::-1], outwards(reach[middle:])])
        return cls(float(difference(a.value, b.value)), first[middle] - second[middle] + steps)

    def __neg__(self) -> "Recovered":
        return Recovered(-self.mean, -self.quantiles[::-1])

    def interval(self, alpha: float = 0.05) -> tuple[float, float]:
        """The 1 − alpha interval, stretched if need be to hold what was observed."""
        z = scipy.special.ndtri([alpha / 2, 1 - alpha / 2])
        low, high = np.interp(z, Z, self.quantiles).tolist()
        return min(low, self.mean), max(high, self.mean)

    def below(self, value: float) -> float:
        """The probability that the difference is less than this."""
        return p_below(self.quantiles, value)

    def test(self, name: str) -> Outcome:
        """The α at which the interval would just reach 0."""
        across = 1 - (-self if self.mean > 0 else self).below(0) if self.mean else 0.5
        pvalue = float(np.clip(2 * across, 2 * scipy.special.ndtr(Z[0]), 1))
        z = -sign_of(self.mean) * float(scipy.special.ndtri(pvalue / 2)) + 0.0
        return Outcome(name, z, pvalue, "approximate", sign_of(self.mean))


Difference = MeanDifference | Recovered
