"""What every design must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.notes import Note
from mceval.base.options import COLUMN, NAME, reading
from mceval.base.words import counted, listing, number
from mceval.criteria.criterion import Criterion
from mceval.estimates.sample import Samples
from mceval.results.grid import Goal, Grid, Missing, complete

DESIGNS: dict[str, type["Design"]] = {}


@dataclass(frozen=True, eq=False)
class Grouping:
    """A way in which units that a design takes as independent may go together.

    Attributes:
        column: The column that names the groups.
        count: How many there are.
        samples: With the groups as the units.
        level: That of the test which must show the groups to matter.
        condition: The supposition, to follow "if".
        remedy: A sentence on how to settle it.
    """

    column: str
    count: int
    samples: Samples
    level: float
    condition: str
    remedy: str


@dataclass(frozen=True)
class Design(ABC):
    """How the rows of a results table came about, and so how they become samples.

    Attributes:
        name: ``cases``, ``datasets``, ``suite``, ``resampled``, ``paired``, ``independent`` or
            ``means``.
        reason: Why it was taken, as a clause that can follow "because".
        overlap: n_test / n_train, which measures how far the runs depend on each other. It is 0
            unless the runs are splits, as under ``resampled``.
    """

    name: str
    reason: str
    overlap: float = 0.0

    # Of the designs that a table shows, the one with the highest precedence is taken.
    precedence: ClassVar[int] = 0
    # Whether each data set is scored alone. If not, all of a candidate's rows are scored together.
    by_dataset: ClassVar[bool] = False
    least_units: ClassVar[int] = 2
    # How its units are counted, to follow a number of them.
    counting: ClassVar[str] = "in all"
    # The test of a pair of candidates, by its name in `compare`.
    default_test: ClassVar[str] = "cluster-t"
    # The name of its Bayesian t-test. Without one, a rope gets the Bayesian signed-rank test.
    bayesian_t: ClassVar[str] = "a Bayesian test with a flat prior on the difference"

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            DESIGNS[name] = cls

    @property
    @abstractmethod
    def unit(self) -> str:
        """What is sampled, and so what n counts."""

    @property
    @abstractmethod
    def paired(self) -> bool:
        """Whether all candidates were measured on the same units."""

    @classmethod
    def shown_by(cls, table: pd.DataFrame, test_fraction: float | None) -> Self | None:
        """The design, if the table shows it without being told."""
        return None

    @classmethod
    @abstractmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        """The design as the user has stated it, or an `InputError` if it does not fit."""

    def recounted(self, table: pd.DataFrame) -> Self:
        """The same, with a reason that counts what is left once the gaps are dealt with."""
        return replace(self, reason=self.stated(table, None).reason)

    def refusal(self, criterion: Criterion, table: pd.DataFrame) -> str:
        """Why these rows cannot give what the criterion asks for, if so."""
        if criterion.worst_of or criterion.surrogate or criterion.repeats != "mean":
            key = next((k for k in ("worst_of", "surrogate") if getattr(criterion, k)), "repeats")
            return (
                f"{key} needs a row for each case, and these rows are runs. If they are cases, "
                f"name their key with {reading(case=COLUMN)}."
            )
        if criterion.statistic != "mean" and not table["candidate"].duplicated().any():
            return f"the {criterion.statistic} needs several runs, and each result here is one row."
        return ""

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        """The rows to use, with the gaps in these columns refused, dropped or filled."""
        return complete(table, goals, missing=missing, paired=self.paired)

    @abstractmethod
    def samples(self, grid: Grid) -> Samples:
        """Each candidate's rows, and the units that they belong to."""

    def groupings(self, grid: Grid, given: pd.DataFrame) -> list[Grouping]:
        """The second readings that an answer must survive. `given` has the reader's facts."""
        return []

    def sizes(self, grid: Grid, samples: Samples) -> list[int]:
        """How many units each candidate has."""
        return [sample.size for _, sample in samples.values()]

    def about_too_few(self, short: Sequence[str], criteria: Sequence[str], grid: Grid) -> str:
        """Refuse the candidates with too few units for these criteria, or say they are left out."""
        raise InputError(
            f"There is one {self.unit} of {listing(short)}, and one {self.unit} cannot show how "
            f"much a result varies. Add more, or leave it out with {reading(exclude=NAME)}. "
            f"{grid.treatment}".strip()
        )

    def about_criterion(self, criterion: Criterion, grid: Grid) -> list[Note]:
        """What to know before trusting its estimates of this criterion."""
        return []

    @property
    def why_that_test(self) -> str:
        """A clause for a methods paragraph, to follow "Because `reason`,"."""
        return f"we took the {self.unit}s as independent, and tested the difference over them"

    def over(self, n: int, grid: Grid) -> str:
        """What a statistic was taken over, for a caption."""
        return f"over {counted(n, self.unit)}"

    def how_drawn(self, n: int) -> str:
        """Sentences on the draws, for a methods paragraph."""
        variance = "a jackknife variance, stretched for any skew"
        if self.overlap:
            variance = (
                "the variance corrected for overlapping training sets as by Nadeau and Bengio "
                f"(n_test/n_train = {number(self.overlap, 3)})"
            )
        return (
            f"Means were drawn from Student's t with {variance}; rates from a Beta "
            "distribution with Jeffreys' half a case on each side (a whole one if perfect) and an "
            "effective number of cases; percentiles from the order statistics. A Student copula "
            "joined the draws that rest on the same sample."
        )

    def cautions(self, n: int) -> list[Note]:
        """What to know before trusting estimates from n units."""
        return []
