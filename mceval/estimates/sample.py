"""One candidate's rows as a sample of units, and how far each unit moves a mean of them.

A unit is what was sampled: a case, or a cluster of cases. Its influence is the change in the mean
when it is left out. That is Tukey's jackknife, which for clusters is the variance called CR3.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from mceval.base.tolerance import Flags, Floats, difference
from mceval.results.table import Codes


@dataclass(frozen=True, eq=False)
class Spread:
    """How a mean depends on the units.

    Attributes:
        influence: A value for each unit. Their squares add up to the mean's variance.
        df: The degrees of freedom of that variance (Bell and McCaffrey, 2002).
        units: How many units of equal size would hold as much (Kish, 1965).
        cases: The same of the cases.
        uneven: From 0 for clusters of one size, to 1 where equal ones would be half as many.
        cut: The share of their degrees of freedom that uneven clusters left in `df`.
    """

    influence: Floats
    df: float
    units: float
    cases: float
    uneven: float = 0.0
    cut: float = 1.0

    @property
    def error(self) -> float:
        size = float(np.abs(self.influence).max(initial=0))
        return size * float(np.linalg.norm(self.influence / size)) if size else 0.0

    @property
    def df_of_a_difference(self) -> float:
        """With half the cut, as what sets a large cluster apart is much the same for both sides."""
        return float(self.df / np.sqrt(self.cut))

    @property
    def skew(self) -> float:
        """The skewness of the mean."""
        scaled = self.influence / (self.error or 1)
        return float(scaled**2 @ scaled)  # NumPy is slow at any power above 2

    @property
    def witnesses(self) -> int:
        """How many units lie on the rarer side of the mean: those that show a rare event."""
        return int(min(np.sum(self.influence > 0), np.sum(self.influence < 0)))

    @property
    def bearers(self) -> float:
        """About how many units bear the variance."""
        shares = (self.influence / (self.error or 1)) ** 2
        return 1 / float(shares @ shares) if shares.any() else 0.0

    @classmethod
    def average(cls, parts: list[Self]) -> Self:
        """Of the average of several means."""
        k = len(parts)
        df, units, cases = k**2 / np.sum([[1 / p.df, 1 / p.units, 1 / p.cases] for p in parts], 0)
        influence = np.sum([part.influence for part in parts], axis=0) / k
        return cls(influence, df, units, cases, cut=float(np.mean([part.cut for part in parts])))


@dataclass(frozen=True, eq=False)
class Sample:
    """For each row, the number of its `case` and of its `unit`, of which there are `count`."""

    case: Codes
    unit: Codes
    count: int

    # Whether the units were drawn within fixed groups, and so tell more than as many free ones.
    stratified: ClassVar[bool] = False

    @staticmethod
    def of(rows: int) -> "Sample":
        """Rows that are each a unit."""
        return Sample(np.arange(rows), np.arange(rows), rows)

    def __getitem__(self, chosen: Flags | Codes) -> Self:
        return type(self)(self.case[chosen], self.unit[chosen], self.count)

    @cached_property
    def weights(self) -> Floats:
        """The tries of a case share a weight of 1."""
        return 1 / np.bincount(self.case)[self.case]

    @cached_property
    def size(self) -> int:
        """The number of units that have a row."""
        return int(np.count_nonzero(np.bincount(self.unit)))

    def by_case(self, values: Floats, repeats: str = "mean") -> tuple[Floats, Self]:
        """One value for each case, and their sample. `repeats` is mean, all or any."""
        tries = np.bincount(self.case)
        if tries.max() == 1:
            return values, self
        cases, unit = np.flatnonzero(tries), np.zeros_like(tries)
        unit[self.case] = self.unit
        low, high = np.full(len(tries), np.inf), np.full(len(tries), -np.inf)
        np.minimum.at(low, self.case, values)
        np.maximum.at(high, self.case, values)
        means = np.clip(np.bincount(self.case, values) / np.maximum(tries, 1), low, high)
        combined = {"mean": means, "all": low, "any": high}[repeats]
        return combined[cases], type(self)(cases, unit[cases], self.count)

    def even(self, values: Floats) -> Floats:
        """One value for each case, as so many values of equal weight in any order."""
        return values

    def mean(self, values: Floats, weights: Floats | None = None) -> tuple[float, Spread]:
        """The weighted mean of the rows, and how it depends on the units."""
        weights = self.weights if weights is None else self.weights * weights
        total = float(weights.sum())
        mean = float(np.clip(np.sum(values * weights) / total, values.min(), values.max()))
        shares = np.bincount(self.unit, weights, self.count) / total
        held = np.count_nonzero(shares)
        cases = total**2 / float(np.sum(np.bincount(self.case, weights) ** 2))
        if held < 2:
            return mean, Spread(np.zeros(self.count), 1.0, 1.0, cases)
        pull = np.bincount(self.unit, difference(values, mean) * weights / total, self.count)
        influence = pull / (1 - shares) * np.sqrt((held - 1) / held)
        squares, levers = float(shares @ shares), shares**2 / (1 - shares)
        df = 1 / (squares + levers.sum() ** 2 - levers @ levers)
        uneven = min(1.0, 2 * (1 - 1 / (squares * held))) if 1 / squares < 0.999 * cases else 0.0
        spread = Spread(influence, float(df), 1 / squares, cases, uneven)
        # Where clusters differ much in size, the variance is known only from the few that bear it.
        few = np.clip(spread.bearers or df, min(df, 2), df)
        cut = float((few / df) ** uneven)
        return mean, replace(spread, df=float(df) * cut, cut=cut)
