"""A complete grid of cases. As a rule, a row that failed is no gap: its failure was measured."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option, reading
from mceval.base.words import counted
from mceval.results.cases import CLUSTER, FAILURE_RATE, TRUTH, are_paired, case_keys, predictions_in
from mceval.results.facts import Facts, Goal, as_read, facts_of
from mceval.results.grid import Grid, Missing, complete
from mceval.results.table import group_codes


@dataclass(frozen=True, eq=False)
class CaseGrid(Grid):
    """It keeps the facts that a table of cases needs."""

    paired: bool
    positive: str
    seeded: bool

    def measured(self) -> pd.DataFrame:
        return as_read(self.table, Facts(positive=self.positive, seeded=self.seeded))


def failures(table: pd.DataFrame) -> dict[str, tuple[int, int]]:
    """For each candidate that has failed rows, how many, and of how many."""
    if FAILURE_RATE not in table:
        return {}
    counts = (table[FAILURE_RATE] == 1).groupby(table["candidate"], sort=False).agg(["sum", "size"])
    return {name: (int(failed), int(rows)) for name, failed, rows in counts.itertuples() if failed}


def complete_cases(table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> CaseGrid:
    """As `complete`. Paired candidates need every case, but not the same number of tries."""
    paired, rows = are_paired(table), table.copy(deep=False)
    failed = table[FAILURE_RATE] == 1 if FAILURE_RATE in table else np.zeros(len(table), dtype=bool)
    # Where no criterion counts the failures, a way to treat gaps says how they count too.
    spared = failed.any() and (FAILURE_RATE in goals or missing == "error")
    lost = [metric for metric in goals if metric != FAILURE_RATE and spared]
    for metric in lost:
        # Any value that was seen will do to stand in, and leaves the worst one as it is.
        seen = table[metric][np.isfinite(table[metric])]
        rows[metric] = table[metric].mask(failed, seen.iloc[0] if len(seen) else np.nan)
    keys = case_keys(table) if paired else case_keys(table)[:-1]
    unpaired = f" If rows with the same key are not the same case, add {reading(case='none')}."
    grid = complete(rows, goals, missing=missing, keys=keys, if_absent=unpaired if paired else "")
    rows = grid.table
    if missing == "worst" and len(rows) > len(table):
        if TRUTH in table and predictions_in(table):
            raise InputError(
                f"A missing prediction has no worst value. Use {option('missing', 'drop')}."
            )
        rows = _with_labels(rows, keys)
    for metric in lost:
        rows[metric] = rows[metric].mask(rows[FAILURE_RATE] == 1)
    notes = (*grid.notes, *_notes(rows, paired))
    facts = facts_of(table)
    return CaseGrid(rows, grid.metrics, notes, grid.treatment, paired, facts.positive, facts.seeded)


def _with_labels(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row that was filled in has its case's cluster and groups."""
    texts = [name for name, dtype in rows.dtypes.items() if dtype.kind not in "fiu"]
    return rows.fillna(rows[texts].groupby(group_codes(rows, keys)).transform("first"))


def _notes(rows: pd.DataFrame, paired: bool) -> list[str]:
    notes = []
    if "dataset" in rows and (count := rows["dataset"].nunique()) > 1:
        mix = "" if paired else ", and the candidates may have other shares of each"
        notes.append(
            f"The cases of {counted(count, 'data set')} are pooled, so a larger one counts for "
            f'more{mix}. For the weakest, give a criterion worst_of = "dataset"; to count each '
            f"once, as a sample of data sets, add {option('design', 'datasets')}."
        )
    if "fold" in rows and rows["fold"].nunique() > 1:
        notes.append(
            "The cases of all folds are pooled. The intervals allow for other test cases, but not "
            "for training again."
        )
    if CLUSTER in rows and (blank := int(rows[CLUSTER].isna().sum())):
        notes.append(f"{counted(blank, 'row')} name no cluster, so each such case stands alone.")
    return notes
