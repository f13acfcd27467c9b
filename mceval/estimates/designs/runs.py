"""What the designs on one data set share: every row is one run, whichever key tells them apart."""

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import counted
from mceval.estimates.designs.design import Design
from mceval.results.grid import Grid

FEW_RUNS = 5


def datasets_in(table: pd.DataFrame) -> tuple[int, bool]:
    """The number of data sets, and whether some candidate has several rows on one of several."""
    count = table["dataset"].nunique() if "dataset" in table else 1
    return count, count > 1 and bool(table.duplicated(["candidate", "dataset"]).any())


def check_one_dataset(table: pd.DataFrame, name: str) -> None:
    """A wide file calls its rows data sets, and a stated design may say that they are runs."""
    count, repeated = datasets_in(table)
    if repeated:
        raise InputError(
            f"{option('design', name)} is for runs on one data set, and these results have "
            f"{counted(count, 'data set')}. Leave {option('design')} out to compare across them, "
            "or pass the rows of one."
        )


class Runs(Design):
    """Repeated runs on one data set."""

    counting = "of each candidate"

    def cautions(self, n: int) -> list[str]:
        few = f"With only {n} runs the intervals lean on the runs being normal. Add more."
        return [few] * (n < FEW_RUNS)


class SharedRuns(Runs):
    """Runs that all candidates share. They are paired by key, never by position."""

    paired = True

    def samples(self, grid: Grid) -> list[Floats]:
        return list(grid.paired_runs().swapaxes(0, 1))

    def how_drawn(self, n: int) -> str:
        return (
            "The expected metrics of all candidates were drawn jointly from the Student-t "
            f"posterior of the {n} paired runs."
        )
