"""Runs on one data set, paired or unrelated. Every row is one, whichever key tells them apart."""

from collections.abc import Mapping
from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.notes import Kind, Note
from mceval.base.options import option
from mceval.base.words import counted
from mceval.estimates.designs.design import Design
from mceval.estimates.sample import Sample, Samples, split_by_candidate
from mceval.results.grid import Goal, Grid, Missing
from mceval.results.table import keys_of

FEW_RUNS = 5
SKEW_FROM = 2.0  # a run is often an average, and so is taken as normal until the runs show a skew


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


def paired_by_key(table: pd.DataFrame, overlap: float) -> Samples:
    """Rows with the same keys are the same unit, wherever they stand."""
    keys = keys_of(table)[1:] or ["candidate"]
    run = np.asarray(table.groupby(keys, dropna=False, observed=True).ngroup(), np.intp)
    skew_from = np.inf if overlap else SKEW_FROM  # the corrected t-test is kept as published
    whole = Sample(run, run, int(run.max()) + 1, overlap=overlap, skew_from=skew_from)
    return split_by_candidate(table, whole, paired=True)


class Runs(Design):
    """Repeated runs on one data set."""

    counting = "of each candidate"

    def recounted(self, table: pd.DataFrame) -> Self:
        return self

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        if datasets_in(table)[0] > 1:  # the rows of a wide file
            table = table.assign(run=table["dataset"]).drop(columns="dataset")
        return super().complete(table, goals, missing)

    def samples(self, grid: Grid) -> Samples:
        return paired_by_key(grid.table, self.overlap)

    def cautions(self, n: int) -> list[Note]:
        few = f"With only {n} runs the intervals lean on the runs being normal. Add more."
        return [Note(few, Kind.FEW_UNITS)] if n < FEW_RUNS else []


@final
class Paired(Runs, name="paired"):
    """The candidates share instances or seeds. No table can show that, so it must be stated."""

    unit = "run"
    paired = True
    bayesian_t = ""
    default_test = "wilcoxon"
    why_that_test = (
        "we took each run as one block and used a rank test, which does not need normal values"
    )

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        check_one_dataset(table, "paired")
        return cls("paired", "the runs were stated to be independent and paired")


@final
class Independent(Runs, name="independent"):
    """Each candidate has unrelated runs, in any number. This too must be stated."""

    unit = "run"
    paired = False
    default_test = "mann-whitney"
    why_that_test = "we used a rank test for unpaired samples, which does not need normal values"
    bayesian_t = "a Bayesian t-test (flat priors, Welch's approximation to the posterior)"

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        check_one_dataset(table, "independent")
        return cls("independent", "the runs were stated to be unrelated")

    def samples(self, grid: Grid) -> Samples:
        # The runs go by their values, so that neither their names nor their order change a result.
        order = np.lexsort(grid.table[list(grid.metrics)].to_numpy(dtype=float).T)
        run = np.argsort(order)
        whole = Sample(run, run, len(run), skew_from=SKEW_FROM)
        return split_by_candidate(grid.table, whole, paired=False)

    def over(self, n: int, grid: Grid) -> str:
        more = " or more" if grid.table["candidate"].value_counts().nunique() > 1 else ""
        return f"{super().over(n, grid)}{more} of each candidate"
