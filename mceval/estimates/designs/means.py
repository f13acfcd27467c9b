"""One mean for each candidate, with its standard error: all that is left of the cases."""

from typing import Self, final

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.estimates.designs.design import Design
from mceval.estimates.sample import Sample, Samples, split_by_candidate
from mceval.results.cases import STDERR, has_cases, standard_errors
from mceval.results.grid import Grid


def has_errors(table: pd.DataFrame) -> bool:
    """Whether each candidate has one row, with a standard error in it."""
    if has_cases(table) or not standard_errors(table):
        return False
    return not table["candidate"].duplicated().any()


@final
class StatedMeans(Design, name="means"):
    """Columns such as `acc` and `acc_stderr` show this design."""

    precedence = 3
    least_units = 1
    unit = "test set"
    paired = False
    default_test = "z"
    why_that_test = "we took the means as independent and normal"
    bayesian_t = "a normal posterior of the difference (flat prior)"

    @classmethod
    def shown_by(cls, table: pd.DataFrame, test_fraction: float | None) -> Self | None:
        reason = "the results give only means and their standard errors"
        return cls("means", reason) if has_errors(table) else None

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        if shown := cls.shown_by(table, None):
            return shown
        raise InputError(
            f"{option('design', 'means')} needs one row for each candidate, with the standard "
            f"error of a metric NAME in a column NAME{STDERR}."
        )

    def samples(self, grid: Grid) -> Samples:
        return split_by_candidate(grid.table, Sample.of(len(grid.table)), paired=False)

    def over(self, n: int, grid: Grid) -> str:
        return "with standard errors as stated"

    def how_drawn(self, n: int) -> str:
        return "Each mean was drawn alone, from a Beta or normal distribution of its stated error."
