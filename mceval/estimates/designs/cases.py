"""The cases of one test set, or their clusters, taken as a sample of those to come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, TooFewError
from mceval.base.notes import Kind, Note
from mceval.base.options import option, reading
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design, Grouping
from mceval.estimates.sample import Sample, Samples, split_by_candidate
from mceval.estimates.whole_runs import LEVELS
from mceval.results.case_grid import complete_cases
from mceval.results.cases import (
    CASE,
    CLUSTER,
    FAILURE_RATE,
    are_paired,
    case_keys,
    has_cases,
    has_predictions,
)
from mceval.results.facts import as_read, facts_of
from mceval.results.grid import Goal, Grid, Missing
from mceval.results.reader.names import is_group
from mceval.results.table import count_groups, folded

FEW_UNITS = 20


@final
@dataclass(frozen=True)
class Cases(Design, name="cases"):
    """A key of cases shows this design. The candidates are paired if they share any."""

    shared: bool = True
    clustered: bool = False

    precedence = 2

    @property
    def unit(self) -> str:
        return "cluster" if self.clustered else "case"

    @property
    def paired(self) -> bool:
        return self.shared

    @classmethod
    def shown_by(cls, table: pd.DataFrame, test_fraction: float | None) -> Self | None:
        return cls.stated(table, None) if has_cases(table) else None

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        paired, keys = are_paired(table), case_keys(table)
        reason = "each candidate has cases of its own"
        if paired:
            reason = f"the results are for {count_groups(table, keys):,} cases of one test set"
        if CLUSTER in table:
            reason += f", in {table[CLUSTER].nunique():,} clusters"
        if has_tries(table):
            reason += ", and tries are combined within each case"
        return cls("cases", reason, 0.0, paired, CLUSTER in table)

    def refusal(self, criterion: Criterion, table: pd.DataFrame) -> str:
        return ""

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        return complete_cases(table, goals, missing)

    def samples(self, grid: Grid) -> Samples:
        """Cases and clusters are numbered by name, so the order of the rows changes nothing."""
        table = grid.table
        unit = case = np.asarray(table.groupby(case_keys(table), observed=True).ngroup(), np.intp)
        if CLUSTER in table:
            cluster = table[CLUSTER].astype(object).factorize(sort=True)[0]
            unit = np.unique(np.where(cluster < 0, -1 - case, cluster), return_inverse=True)[1]
        return split_by_candidate(table, Sample(case, unit, int(unit.max()) + 1), self.paired)

    def groupings(self, grid: Grid, given: pd.DataFrame) -> list[Grouping]:
        """Each column that is named for something that cases share, if it holds whole units."""
        table, found = grid.table, []
        keys = [CLUSTER] if self.clustered else case_keys(table)
        kept, units = set(map(folded, facts_of(given).kept)), count_groups(table, keys)
        for name in filter(is_group, map(str, table.columns)):
            count = count_groups(table, [name])
            shared = 1 < count < units == count_groups(table, [*keys, name])
            if shared and name not in grid.metrics and folded(name) not in kept:
                samples = self.samples(replace(grid, table=table.assign(**{CLUSTER: table[name]})))
                condition = f"the cases of one {name} go together, as they seem to"
                remedy = (
                    f"Add {reading(cluster=name)} if new cases will come from other groups, or "
                    f"{reading(keep=name)} if from these."
                )
                found.append(Grouping(name, count, samples, LEVELS["tries"], condition, remedy))
        return found

    def sizes(self, grid: Grid, samples: Samples) -> list[int]:
        """Of the rows that worked, unless only their failures are asked about."""
        worked = _worked(grid)
        return [sample[worked[rows]].size for rows, sample in samples.values()]

    def about_too_few(self, short: Sequence[str], criteria: Sequence[str], grid: Grid) -> str:
        """A candidate may fail on every case, and the others can still be told apart."""
        what = f"{self.unit}s that count for {listing(criteria, last='or')}"
        if len(short) == len(grid.candidates):
            raise TooFewError(
                f"No candidate has two or more {what}, and one cannot show how a result varies."
            )
        return f"Left out {listing(short)}, with under two {what}."

    def over(self, n: int, grid: Grid) -> str:
        table, keys = grid.table, case_keys(grid.table)
        if self.clustered and self.paired:
            return f"over {count_groups(table, keys):,} cases in {n:,} clusters"
        are_alike = self.paired and FAILURE_RATE not in table
        most = n if are_alike else max(self.sizes(grid, self.samples(grid)))
        some = f"{n:,} to {most:,} {self.unit}s" if most > n else counted(n, self.unit)
        return f"over {some} of each candidate" if most > n or not self.paired else f"over {some}"

    def cautions(self, n: int) -> list[Note]:
        few = (
            f"With only {n} {self.unit}s, the intervals lean on those being a fair sample: a rare "
            f"kind of {self.unit} may not be among them."
        )
        return [Note(few, Kind.FEW_UNITS)] if n < FEW_UNITS else []


def _worked(grid: Grid) -> Flags:
    """The rows that did not fail, or that have every value all the same."""
    table = grid.table
    if FAILURE_RATE not in table:
        return np.ones(len(table), dtype=bool)
    whole = table.reindex(columns=list(grid.metrics)).notna().all(axis=1)
    return np.asarray((table[FAILURE_RATE] != 1) | whole)


def has_tries(table: pd.DataFrame) -> bool:
    """Whether some candidate has several rows for one case."""
    return count_groups(table, ["candidate", *case_keys(table)]) < len(table)


def as_runs(table: pd.DataFrame, design: str) -> tuple[pd.DataFrame, str]:
    """A table of cases as the runs or data sets of another design, and the design that is left.

    Paired or unrelated runs that have tries, clusters, failures or labels can only be cases.
    """
    special = CLUSTER in table or has_predictions(table)
    rows, facts = table.copy(deep=False), facts_of(table)
    if design in ("paired", "independent") and (
        special or FAILURE_RATE in table or has_tries(table)
    ):
        if design == "independent":
            rows[CASE] = table["candidate"].astype(str) + " " + table[CASE].astype(str)
        note = f"These rows are cases, so the design cases takes the place of {design}."
        facts, design = replace(facts, notes=[*facts.notes, note]), "cases"
    elif special:
        raise InputError(
            f"Clusters and true labels are for the design cases, not {design}. Leave "
            f"{option('design')} and {option('test_fraction')} out."
        )
    else:
        name = rows.pop(CASE).astype(str)
        one = "dataset" not in rows or rows["dataset"].nunique() == 1
        if design in ("datasets", "suite") and one:
            rows["dataset"] = name
        elif design == "suite" and has_tries(table):
            raise InputError(
                f"{option('design', 'suite')} takes a row for each run on each data set, and these "
                f"are tries of cases. Average each run's cases, or leave {option('design')} out."
            )
        else:
            rows["run"] = name + " " + rows["run"].astype(str) if "run" in rows else name
    return as_read(rows, facts), design
