"""Several data sets, taken as a sample of the problems that the user may meet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.notes import Kind, Note
from mceval.base.options import COLUMN, option, reading
from mceval.base.words import counted
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.resampled import Resampled
from mceval.estimates.designs.runs import datasets_in, paired_by_key
from mceval.estimates.sample import Samples
from mceval.results.grid import Goal, Grid, Missing, complete

FEW_DATASETS = 10


@dataclass(frozen=True)
class Datasets(Design, name="datasets"):
    """A candidate's runs are averaged within each data set."""

    test_fraction: float | None = None

    precedence = 1
    by_dataset = True
    unit = "data set"
    paired = True
    bayesian_t = ""
    default_test = "wilcoxon"
    why_that_test = (
        "we took each data set as one independent block and used a rank test, which does not need "
        "normal values"
    )

    @classmethod
    def shown_by(cls, table: pd.DataFrame, test_fraction: float | None) -> Self | None:
        count, repeated = datasets_in(table)
        if count == 1:
            return None
        if test_fraction is not None and not repeated:
            raise InputError(
                f"{option('test_fraction')} is for splits of one data set, and these results have "
                f"{counted(count, 'data set')}. Leave it out, or add "
                f"{option('design', 'resampled')} if the rows are really splits of one."
            )
        averaged = ", and runs are averaged within each" if repeated else ""
        if test_fraction is not None:
            averaged += f" ({option('test_fraction')} plays no part in the averages)"
        return cls(
            "datasets", f"the results cover {count:,} data sets{averaged}", 0.0, test_fraction
        )

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        if shown := cls.shown_by(table, None):
            return shown
        raise InputError(
            f"{option('design', 'datasets')} needs several data sets, and these results have one. "
            f"Name their column with {reading(dataset=COLUMN)}, or state another design: "
            "resampled, paired or independent."
        )

    def refusal(self, criterion: Criterion, table: pd.DataFrame) -> str:
        count, repeated = datasets_in(table)
        single = table if repeated or count == 1 else table.drop_duplicates("candidate")
        return super().refusal(criterion, single)

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        grid = complete(table, goals, missing=missing)  # runs that are averaged need not match
        if datasets_in(grid.table)[0] < self.least_units:
            raise InputError("Only one data set is left once the gaps are dropped. Pass its rows.")
        return grid

    def samples(self, grid: Grid) -> Samples:
        """Of the runs on one data set.

        Splits get their likely variance and not the safe one, as the spread over the data sets
        holds this noise once already.
        """
        splits = Resampled.shown_by(grid.table, self.test_fraction)
        samples = paired_by_key(grid.table, splits.overlap if splits else 0.0)
        return {name: (rows, replace(own, likely=True)) for name, (rows, own) in samples.items()}

    def how_drawn(self, n: int) -> str:
        return (
            f"Each of the {n} data sets was scored alone, allowing for the noise of any runs "
            "within it. The mean CEF was drawn from its Student-t posterior over the data sets, "
            "mixed with the CEF of one further data set from their predictive distribution."
        )

    def cautions(self, n: int) -> list[Note]:
        few = (
            f"With only {n} data sets, the intervals lean on their being a fair sample of "
            "the problems that you will meet."
        )
        return [Note(few, Kind.FEW_UNITS)] if n < FEW_DATASETS else []


class AsObserved(Datasets):
    """In place of a design, where nothing is inferred: the values on one data set or on several."""

    least_units = 1
