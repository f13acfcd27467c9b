"""One statistic of one candidate: its value, and the distribution of what it might truly be."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from mceval.base.tolerance import Floats, at_least, equal
from mceval.estimates import binomial

Quantile = Callable[[Floats], Floats]
Ends = tuple[float, float]

Z = np.linspace(-7, 7, 561)  # the normal scores at which a distribution is tabulated
ONE_ERROR = 0.8413  # the share of a normal distribution that lies below one standard error


@dataclass(frozen=True)
class Count:
    """A limit as a matter of counting: of `cases`, the share `good` is, and `needed` must be.

    They may be the effective number of `held` clusters, or cases with several tries, which are as
    good as so many `units` of equal size. For clusters, it has `df` degrees of freedom.
    """

    good: float
    needed: float
    cases: float
    df: float | None = None
    units: float = np.inf
    held: int = 0

    @property
    def is_clustered(self) -> bool:
        return bool(self.df) or self.units < 0.999 * self.cases

    def p_values(self) -> tuple[float, float]:
        """Those of the exact binomial tests that the limit is met, and that it is broken."""
        shares, rates = np.array([[self.good, 1 - self.good], [self.needed, 1 - self.needed]])
        p = binomial.p_value(shares * self.cases, self.cases, rates)
        if self.is_clustered:
            p = np.maximum(p, self.least_p())
        if self.df:
            # The effective number allows for its own error at 2.5%. Further out, that counts more.
            t = scipy.special.ndtri(p) * scipy.special.stdtrit(self.df, 0.025) / -1.96
            p = np.where(p < 0.025, np.maximum(p, scipy.special.stdtr(self.df, t)), p)
        met, broken = p.tolist()
        return met, broken

    def least_p(self) -> Floats:
        """The chance that a sample misses the clusters that fail as wholes, and looks this good.

        If 1 − needed/good of the clusters are such, the limit is only just met. A sample without
        them looks this good half of the time, and always if the others are perfect.
        """
        shares, rates = np.array([[self.good, 1 - self.good], [self.needed, 1 - self.needed]])
        others = np.minimum(rates / np.maximum(shares, 1e-300), 1)
        return np.asarray(np.maximum(others ** max(self.held, self.units) / 2, rates**self.units))


@dataclass(frozen=True, eq=False)
class Estimate:
    """Every command takes its numbers from these.

    Attributes:
        value: What was observed.
        quantile: From a probability to the value that the truth lies below with that probability.
        influence: How far each unit moves it. If `df` is given, the squares add up to its variance.
        own: On the same scale, the noise that no unit shows, such as a miss that was never seen.
        df: The degrees of freedom, if a difference of two such follows Student's t.
        ends: The lowest and the highest that it can be, if it is a rate.
        count: From a limit and the goal's sign to a `Count`, if an exact test applies.
        frame: Names the units. Estimates of one frame rest on the same units.
        doubt: Why the sample cannot show it, if so.
        growth_needed: How many times as large the sample must be to end that doubt, if known.
        bias: How much of the value is owed to a choice that was made on the same sample.
        remark: A note on how it was made.
        shared: How much of its `half_width` is owed to units that no candidate has met.
    """

    value: float
    quantile: Quantile
    influence: Floats
    own: float = 0.0
    df: float | None = None
    ends: Ends | None = None
    count: Callable[[float, int], Count] | None = None
    frame: Hashable = None
    doubt: str = ""
    growth_needed: float = 0.0
    bias: float = 0.0
    remark: str = ""
    shared: float = 0.0

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The central interval, stretched if need be to hold what was observed."""
        low, high = self.quantile(np.array([1 - level, 1 + level]) / 2).tolist()
        return min(low, self.value), max(high, self.value)

    def p_meets(self, limit: float, sign: int) -> float:
        """The probability that the truth is at least the limit, or for a sign of −1 at most."""
        gains = sign * self.quantile(scipy.special.ndtr(sign * Z))
        return 1 - p_below(gains, sign * limit)

    def within(self, low: float, high: float) -> Self:
        """The same, kept to a range, or to the observed value if that lies outside it."""
        ends = min(low, self.value), max(high, self.value)
        return replace(self, quantile=lambda chance: self.quantile(chance).clip(*ends))

    @cached_property
    def half_width(self) -> float:
        """Of the central 68%, which for a normal distribution is the standard error."""
        return float(np.ptp(self.quantile(np.array([1 - ONE_ERROR, ONE_ERROR])))) / 2

    @cached_property
    def is_certain(self) -> bool:
        return bool(equal(*self.interval(0.999)))

    @property
    def is_steady(self) -> bool:
        """Whether nothing in its sample varied."""
        return self.is_certain or not (self.own or self.influence.any())

    @cached_property
    def direction(self) -> Floats:
        """The influence, scaled so that the product of two estimates' is their correlation."""
        size = max(float(np.abs(self.influence).max(initial=0)), self.own)
        if not size:
            return self.influence
        scaled = self.influence / size
        return np.asarray(scaled / np.sqrt(scaled @ scaled + (self.own / size) ** 2))


Estimates = Sequence[Sequence[Estimate]]  # candidates × criteria


def p_below(quantiles: Floats, value: float) -> float:
    """The probability of less than the value, in a distribution that is tabulated at `Z`."""
    step = int(np.count_nonzero(~at_least(quantiles, value)))
    if step in (0, len(Z)):
        return float(step > 0)
    between = slice(step - 1, step + 1)
    return float(scipy.special.ndtr(np.interp(value, quantiles[between], Z[between])))


def certain(value: float, units: int = 0) -> Estimate:
    """A value that does not depend on the sample."""
    return Estimate(value, lambda chance: np.full(len(chance), value), np.zeros(units), df=np.inf)
