"""What every design must say about itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from mceval.base.errors import choose
from mceval.base.tolerance import Floats
from mceval.base.words import counted
from mceval.estimates.student import Draw, student
from mceval.results.grid import Grid

DESIGNS: dict[str, type["Design"]] = {}


@dataclass(frozen=True, repr=False)
class Design(ABC):
    """How the rows of a results table came about.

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
    # Whether each statistic comes with an estimate of its own error, in place of runs to average.
    estimated: ClassVar[bool] = False
    # How its units are counted, to follow a number of them.
    counting: ClassVar[str] = "in all"
    # The name of its Bayesian t-test. Without one, a rope gets the Bayesian signed-rank test.
    bayesian_t: ClassVar[str] = ""

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            DESIGNS[name] = cls

    def __new__(cls, name: str = "", *_: Any, **__: Any) -> Self:
        """`Design("paired", reason)` is an instance of the class of that name."""
        kind = DESIGNS[choose(name, DESIGNS, "design")] if cls is Design else cls
        return cast(Self, object.__new__(kind))

    def __repr__(self) -> str:
        return f"Design(name={self.name!r}, reason={self.reason!r}, overlap={self.overlap!r})"

    @property
    @abstractmethod
    def unit(self) -> str:
        """What is sampled, and so what n counts."""

    @property
    @abstractmethod
    def paired(self) -> bool:
        """Whether all candidates were measured on the same units."""

    @property
    @abstractmethod
    def default_test(self) -> str:
        """The test of a pair of candidates, by its name in `compare`."""

    @property
    @abstractmethod
    def why_that_test(self) -> str:
        """A clause for a methods paragraph, to follow "Because `reason`,"."""

    @property
    def shares_runs(self) -> bool:
        """Whether every candidate needs every run. Runs that are averaged need not match."""
        return self.paired and not self.by_dataset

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
        if not (self.estimated or self.by_dataset):
            return self
        return replace(self.stated(table, None), overlap=self.overlap)

    def over(self, n: int, grid: Grid) -> str:
        """What a statistic was taken over, for a caption."""
        uneven = grid.table["candidate"].value_counts().nunique() > 1
        each = "" if self.paired else f"{' or more' * uneven} of each candidate"
        return f"over {counted(n, self.unit)}{each}{' of one data set' * bool(self.overlap)}"

    def worth(self, n: int, grid: Grid) -> int:
        """As how many units a plan counts the results, of which the fewest has n."""
        return n

    @abstractmethod
    def samples(self, grid: Grid) -> list[Floats]:
        """Each candidate's values, as units × metrics. Where paired, the units line up."""

    def draws(self, samples: list[Floats]) -> Draw:
        """Draws of what the samples' means might truly be, as draws × candidates × columns."""
        return student(np.stack(samples, axis=1), self.overlap)

    def overlap_within(self, table: pd.DataFrame, test_fraction: float | None) -> float:
        """The overlap of the runs on one data set, even where there are several data sets."""
        return self.overlap

    @abstractmethod
    def how_drawn(self, n: int) -> str:
        """A sentence on the draws, for a methods paragraph."""

    def about_scores(self, n: int) -> list[str]:
        """How to read the scores, where they are not those of one table of means."""
        return []

    @abstractmethod
    def cautions(self, n: int) -> list[str]:
        """What to know before trusting draws from n units."""
