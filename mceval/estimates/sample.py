"""One candidate's rows as a sample of units, and how far each unit moves a mean of them.

A unit is what was sampled: a run, a split, a case or a cluster of cases. Its influence is the
change in the mean when it is left out. That is Tukey's jackknife, which gives s²/n for plain runs
and the variance called CR3 for clusters. Splits that overlap get Nadeau and Bengio's (2003)
correction, which makes it s² (1/n + n_test/n_train).
"""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from mceval.base.tolerance import Flags, Floats, difference
from mceval.results.table import Codes

UNEVEN = 2.0  # how fast clusters count as uneven, as their sizes spread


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
        skew_from: As in `Sample`.
        most: As a rate, it is worth no more cases than this.
        held: How many units there are, whatever their sizes.
    """

    influence: Floats
    df: float
    units: float
    cases: float
    uneven: float = 0.0
    cut: float = 1.0
    skew_from: float = 0.0
    most: float = np.inf
    held: int = 0

    @classmethod
    def binomial(cls, cases: float) -> Self:
        """That of a rate of which only the number of cases is known."""
        return cls(np.zeros(0), cases, cases, cases)

    @cached_property
    def error(self) -> float:
        size = float(np.abs(self.influence).max(initial=0))
        return size * float(np.linalg.norm(self.influence / size)) if size else 0.0

    @property
    def df_of_a_difference(self) -> float:
        """With half the cut, as what sets a large cluster apart is much the same for both sides."""
        return float(self.df / np.sqrt(self.cut))

    @property
    def df_of_clusters(self) -> float | None:
        """None, if each unit is one case."""
        return self.df if self.units < 0.999 * self.cases else None

    @property
    def skew(self) -> float:
        """The skewness of the mean, as far as it is believed."""
        scaled = self.influence / (self.error or 1)
        skew = float(scaled**2 @ scaled)  # NumPy is slow at any power above 2
        if not self.skew_from:
            return skew
        shown = abs(skew) * self.units / np.sqrt(6) / self.skew_from
        return skew * float(np.clip(4 * shown - 3, 0, 1))  # phased in, so that nothing jumps

    @property
    def minority(self) -> int:
        """How many units lie on the rarer side of the mean: those that show a rare event."""
        return int(min(np.sum(self.influence > 0), np.sum(self.influence < 0)))

    @property
    def contributors(self) -> float:
        """About how many units the variance comes from, as Satterthwaite (1946) counts them."""
        shares = (self.influence / (self.error or 1)) ** 2
        return 1 / float(shares @ shares) if shares.any() else 0.0

    @classmethod
    def average(cls, parts: list[Self], distinct: int) -> Self:
        """Of the average of several means, which have no more than `distinct` units in all."""
        k = len(parts)
        df, units, cases = k**2 / np.sum([[1 / p.df, 1 / p.units, 1 / p.cases] for p in parts], 0)
        influence = np.sum([part.influence for part in parts], axis=0) / k
        cut, most = float(np.mean([p.cut for p in parts])), k * min(p.most for p in parts)
        df, units = min(df, max(distinct - 1, 1)), min(units, distinct)
        held = min(k * min(p.held for p in parts), distinct)
        return cls(influence, df, units, cases, cut=cut, most=most, held=held)


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of one case are its tries, and the cases of one unit are a cluster.

    Attributes:
        case: For each row, the number of its case.
        unit: For each row, the number of its unit.
        count: How many units there are.
        frame: Names the units. Samples of one frame number them alike.
        overlap: n_test / n_train, if the units are splits of one data set.
        likely: Whether their mean gets its likely variance, in place of the safe one.
        skew_from: How many standard errors of skewness the units must show, before a mean's
            interval allows for it in full. Single outcomes are often skewed, and need show none.
    """

    case: Codes
    unit: Codes
    count: int
    _: KW_ONLY
    frame: Hashable = None
    overlap: float = 0.0
    likely: bool = False
    skew_from: float = 0.0

    # Whether the units were drawn within fixed groups, and so tell more than as many free ones.
    stratified: ClassVar[bool] = False

    @staticmethod
    def of(rows: int, skew_from: float = 0.0) -> "Sample":
        """Rows that are each a unit."""
        return Sample(np.arange(rows), np.arange(rows), rows, skew_from=skew_from)

    def __getitem__(self, chosen: Flags | Codes) -> Self:
        return replace(self, case=self.case[chosen], unit=self.unit[chosen])

    @cached_property
    def weights(self) -> Floats:
        """The tries of a case share a weight of 1."""
        return 1 / np.bincount(self.case)[self.case]

    @cached_property
    def size(self) -> int:
        """The number of units that have a row."""
        return int(np.count_nonzero(np.bincount(self.unit)))

    @property
    def replicates(self) -> Codes:
        """For each unit, how many such were run."""
        return np.full(self.count, self.size)

    @cached_property
    def has_tries(self) -> bool:
        return bool(self.weights.min(initial=1) < 1)

    @cached_property
    def has_clusters(self) -> bool:
        return self.size < int(np.count_nonzero(np.bincount(self.case)))

    def by_case(self, values: Floats, repeats: str = "mean") -> tuple[Floats, Self]:
        """One value for each case, and their sample. `repeats` is mean, all or any."""
        if not self.has_tries:
            return values, self
        tries = np.bincount(self.case)
        cases, unit = np.flatnonzero(tries), np.zeros_like(tries)
        unit[self.case] = self.unit
        low, high = np.full(len(tries), np.inf), np.full(len(tries), -np.inf)
        np.minimum.at(low, self.case, values)
        np.maximum.at(high, self.case, values)
        means = np.clip(np.bincount(self.case, values) / np.maximum(tries, 1), low, high)
        combined = {"mean": means, "all": low, "any": high}[repeats]
        return combined[cases], replace(self, case=cases, unit=unit[cases])

    def even(self, values: Floats) -> Floats:
        """One value for each case, as so many values of equal weight in any order."""
        return values

    def mean(self, values: Floats, weights: Floats | None = None) -> tuple[float, Spread]:
        """The weighted mean of the rows, and how it depends on the units."""
        weights = self.weights if weights is None else self.weights * weights
        total = float(weights.sum())
        mean = float(np.clip(np.sum(values * weights) / total, values.min(), values.max()))
        shares = np.bincount(self.unit, weights, self.count) / total
        held = int(np.count_nonzero(shares))
        cases = total**2 / float(np.sum(np.bincount(self.case, weights) ** 2))
        if held < 2:
            return mean, Spread(np.zeros(self.count), 1.0, 1.0, cases)
        pull = np.bincount(self.unit, difference(values, mean) * weights / total, self.count)
        variance = likely_variance(held, self.overlap) if self.likely else 1 / held + self.overlap
        influence = pull / (1 - shares) * np.sqrt((held - 1) * variance)
        squares, levers = float(shares @ shares), shares**2 / (1 - shares)
        df = 1 / (squares + levers.sum() ** 2 - levers @ levers)
        clustered = 1 / squares < 0.999 * cases
        uneven = min(1.0, UNEVEN * (1 - 1 / (squares * held))) if clustered else 0.0
        # However many splits there are, they test no more than the whole data set.
        most = 1 + 1 / self.overlap if self.overlap else np.inf
        units, cases = min(1 / squares, most), min(cases, most)
        spread = Spread(
            influence, float(df), units, cases, uneven, skew_from=self.skew_from, held=held
        )
        if not uneven:
            return mean, spread
        # Where clusters differ much in size, the variance is known only from the few that bear it.
        few = np.clip(spread.contributors or df, min(df, 2), df)
        cut = float((few / df) ** uneven)
        return mean, replace(spread, df=float(df) * cut, cut=cut)


Samples = dict[str, tuple[Codes, Sample]]  # by candidate: the places of its rows, and their sample


def split_by_candidate(table: pd.DataFrame, whole: Sample, paired: bool) -> Samples:
    """From a sample of all rows to each candidate's, with its rows in the order of their cases.

    Candidates that have any unit in common keep its number, and so are drawn together.
    """
    owners = table.groupby("candidate", sort=False, observed=True).indices
    held = (len(np.unique(whole.unit[rows])) for rows in owners.values())
    shared, samples = paired or sum(held) > whole.count, {}
    for name in table["candidate"].unique():
        rows = np.asarray(owners[name])[np.argsort(whole.case[owners[name]], kind="stable")]
        own = whole[rows]
        if not paired:
            own = replace(own, case=np.unique(own.case, return_inverse=True)[1])
        if not shared:
            units, unit = np.unique(own.unit, return_inverse=True)
            own = replace(own, unit=unit, count=len(units), frame=name)
        samples[name] = rows, own
    return samples


def likely_variance(n: float, overlap: float) -> float:
    """The likely variance of a mean of n runs, as a share of one run's.

    Nadeau and Bengio's 1/n + overlap errs on the safe side, by about twice. Splits tell about as
    much as testing every case once does, and never more than n independent runs.
    """
    return max(1 / n, overlap / (1 + overlap))
