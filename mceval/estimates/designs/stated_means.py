"""One mean for each candidate, with its standard error: all that is left of the cases."""

from typing import Self, final

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.estimates.designs.design import Design
from mceval.results.cases import STDERR, has_cases, standard_errors
from mceval.results.grid import Grid

PAIRING_LOST = (
    "With only means and standard errors, the pairing of the cases is lost: differences "
    "look less sure than they are, if the candidates stumble on the same cases. A row for "
    "each case would keep it."
)


def has_errors(table: pd.DataFrame) -> bool:
    """Whether each candidate has one row, with a standard error in it."""
    if has_cases(table) or not standard_errors(table):
        return False
    return not table["candidate"].duplicated().any()


@final
class StatedMeans(Design, name="means"):
    """Columns such as `acc` and `acc_stderr` show this design."""

    precedence = 3
    estimated = True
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

    def samples(self, grid: Grid) -> list[Floats]:
        return list(grid.means().swapaxes(0, 1))

    def over(self, n: int, grid: Grid) -> str:
        return "and standard errors as stated"

    def how_drawn(self, n: int) -> str:
        return "Each mean was drawn alone, from a Beta or normal distribution of its stated error."

    def cautions(self, n: int) -> list[str]:
        return [PAIRING_LOST]
