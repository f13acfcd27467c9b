"""Several data sets, taken as a sample of the problems that the user may meet."""

from typing import Self, final

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import COLUMN, option, reading
from mceval.base.tolerance import Floats
from mceval.base.words import counted
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.resampled import Resampled
from mceval.estimates.designs.runs import datasets_in
from mceval.results.grid import Grid

FEW_DATASETS = 10


@final
class Datasets(Design, name="datasets"):
    """A candidate's runs are averaged within each data set."""

    precedence = 1
    by_dataset = True
    unit = "data set"
    paired = True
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
        return cls("datasets", f"the results cover {count:,} data sets{averaged}")

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        if shown := cls.shown_by(table, None):
            return shown
        raise InputError(
            f"{option('design', 'datasets')} needs several data sets, and these results have one. "
            f"Name their column with {reading(dataset=COLUMN)}, or state another design: "
            "resampled, paired or independent."
        )

    def samples(self, grid: Grid) -> list[Floats]:
        return list(grid.means().swapaxes(0, 1))

    def overlap_within(self, table: pd.DataFrame, test_fraction: float | None) -> float:
        splits = Resampled.shown_by(table, test_fraction) if datasets_in(table)[1] else None
        return splits.overlap if splits else 0.0

    def how_drawn(self, n: int) -> str:
        return (
            f"Each of the {n} data sets was scored alone, allowing for the noise of any runs "
            "within it. The mean CEF was drawn from its Student-t posterior over the data sets, "
            "mixed with the CEF of one further data set from their predictive distribution."
        )

    def about_scores(self, n: int) -> list[str]:
        return [
            f"Each of the {n} data sets is scored alone and cef is the mean. p_feasible is the "
            "share of these on which a candidate truly meets the limits, as far as any runs within "
            "them can tell; p_best is the probability that its mean CEF is the highest over data "
            "sets like these."
        ]

    def cautions(self, n: int) -> list[str]:
        few = (
            f"With only {n} data sets, the intervals lean on their being a fair sample of "
            "the problems that you will meet."
        )
        return [few] * (n < FEW_DATASETS)
