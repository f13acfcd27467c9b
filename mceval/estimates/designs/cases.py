"""The cases of one test set, or their clusters, taken as a sample of those to come."""

from dataclasses import dataclass, replace
from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import counted
from mceval.estimates.designs.design import Design
from mceval.estimates.sample import Sample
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
from mceval.results.grid import Grid
from mceval.results.table import Codes, count_groups

FEW_UNITS = 20


@final
@dataclass(frozen=True, repr=False)
class Cases(Design, name="cases"):
    """A key of cases shows this design. The candidates are paired if they share any."""

    shared: bool = True
    clustered: bool = False

    precedence = 2
    estimated = True
    default_test = "cluster-t"
    bayesian_t = "a Bayesian test with a flat prior on the difference"

    @property
    def unit(self) -> str:
        return "cluster" if self.clustered else "case"

    @property
    def paired(self) -> bool:
        return self.shared

    @property
    def why_that_test(self) -> str:
        return f"we took the {self.unit}s as independent, and tested the difference over them"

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

    def samples(self, grid: Grid) -> list[Floats]:
        columns = grid.table[list(grid.metrics)].to_numpy(dtype=float).T
        return [
            np.column_stack([sample.by_case(values[rows])[0] for values in columns])
            for rows, sample in sampled(grid.table, self.paired).members.values()
        ]

    def over(self, n: int, grid: Grid) -> str:
        table, keys = grid.table, case_keys(grid.table)
        if self.clustered and self.paired:
            return f"over {count_groups(table, keys):,} cases in {n:,} clusters"
        worked = table[table[FAILURE_RATE] != 1] if FAILURE_RATE in table else table
        units = worked.drop_duplicates(["candidate", *([CLUSTER] if self.clustered else keys)])
        most = max(units["candidate"].value_counts(), default=n)
        some = f"{n:,} to {most:,} {self.unit}s" if most > n else counted(n, self.unit)
        return f"over {some}{' of each candidate' * (most > n or not self.paired)}"

    def how_drawn(self, n: int) -> str:
        whose = f"the {n:,} {self.unit}s" if self.paired else f"its own {self.unit}s"
        return (
            f"Each candidate's statistics were taken over {whose}, with any tries combined within "
            "their case. Means were drawn from Student's t with a jackknife variance, stretched "
            "for skew; rates from a Beta distribution with Jeffreys' half a case on each side (a "
            "whole one if perfect) and an effective number of cases; percentiles from the order "
            f"statistics. A Student copula of the {self.unit}s' influences joined the draws."
        )

    def cautions(self, n: int) -> list[str]:
        few = (
            f"With only {n} {self.unit}s, the intervals lean on those being a fair sample: a rare "
            f"kind of {self.unit} may not be among them."
        )
        return [few] * (n < FEW_UNITS)


@dataclass(frozen=True, eq=False)
class Samples:
    """Every candidate's sample.

    Attributes:
        members: By candidate, its rows in the order of their cases, and their sample.
        case: The number of each row's case.
        shared: Whether the candidates number their units alike, as they have some in common.
        unit: What a unit is.
    """

    members: dict[str, tuple[Codes, Sample]]
    case: Codes
    shared: bool
    unit: str


def sampled(table: pd.DataFrame, paired: bool) -> Samples:
    """Cases and clusters are numbered by name, so that the order of the rows changes nothing."""
    unit = case = np.asarray(table.groupby(case_keys(table), observed=True).ngroup(), np.intp)
    if CLUSTER in table:
        cluster = table[CLUSTER].astype(object).factorize(sort=True)[0]
        unit = np.unique(np.where(cluster < 0, -1 - case, cluster), return_inverse=True)[1]
    count, members = int(unit.max()) + 1, {}
    owners = table.groupby("candidate", sort=False, observed=True).indices
    shared = paired or sum(len(np.unique(unit[rows])) for rows in owners.values()) > count
    for name in table["candidate"].unique():
        rows = np.asarray(owners[name])[np.argsort(case[owners[name]], kind="stable")]
        own = case[rows] if paired else np.unique(case[rows], return_inverse=True)[1]
        units = unit[rows] if shared else np.unique(unit[rows], return_inverse=True)[1]
        members[name] = rows, Sample(own, units, count if shared else int(units.max()) + 1)
    return Samples(members, case, shared, "cluster" if CLUSTER in table else "case")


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
