"""What the designs on one data set share: every row is one run, whichever key tells them apart."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.notes import Kind, Note
from mceval.base.options import COLUMN, option, reading
from mceval.base.words import counted
from mceval.criteria.criterion import Criterion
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


def refusal_of_runs(criterion: Criterion, table: pd.DataFrame) -> str:
    """What rows that are runs cannot give."""
    if criterion.worst_of or criterion.surrogate or criterion.repeats != "mean":
        key = next((key for key in ("worst_of", "surrogate") if getattr(criterion, key)), "repeats")
        return (
            f"{key} needs a row for each case, and these rows are runs. If they are cases, name "
            f"their key with {reading(case=COLUMN)}."
        )
    if criterion.statistic != "mean" and not table["candidate"].duplicated().any():
        return f"the {criterion.statistic} needs several runs, and each result here is one row."
    return ""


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

    def refusal(self, criterion: Criterion, table: pd.DataFrame) -> str:
        return refusal_of_runs(criterion, table)

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        if datasets_in(table)[0] > 1:  # the rows of a wide file
            table = table.assign(run=table["dataset"]).drop(columns="dataset")
        return super().complete(table, goals, missing)

    def samples(self, grid: Grid) -> Samples:
        return paired_by_key(grid.table, self.overlap)

    def cautions(self, n: int) -> list[Note]:
        few = f"With only {n} runs the intervals lean on the runs being normal. Add more."
        return [Note(few, Kind.FEW_UNITS)] if n < FEW_RUNS else []
