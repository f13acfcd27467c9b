"""The criteria's statistics over all the runs on a fixed suite."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import equal
from mceval.base.words import counted
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.cases import Samples
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.estimation import Estimator
from mceval.estimates.measured import Measured
from mceval.estimates.on_cases import filled_in
from mceval.estimates.strata import stratify
from mceval.estimates.worst import large_groups
from mceval.results.grid import Grid, Missing, complete
from mceval.results.table import KEYS, SIZES

UNLIKE = 100  # times that the typical value of one data set may be that of another


class SuiteGrid(Grid):
    """All of a candidate's runs are taken together."""

    @property
    def datasets(self) -> list[str]:
        return [""]


@dataclass(frozen=True, eq=False)
class _OnSuite(Estimator):
    def of(self, criterion: Criterion) -> list[Estimate]:
        """Each candidate's estimate."""
        if criterion.repeats != "mean":
            raise InputError(f"Criterion {criterion.name!r}: repeats needs a row for each case.")
        groups = None
        if criterion.worst_of:
            groups, note = large_groups(
                self.rows, criterion.worst_of, criterion.min_group, self.samples.case
            )
            self.notes.extend([note] * bool(note))
        elif criterion.values is None:
            self.notes.extend(_unlike(self.rows, criterion.source))
        found = [estimate for estimate in self(criterion, None, groups).values() if estimate]
        if (self.rows.groupby("candidate")[criterion.source].nunique() == 1).all():
            return found  # such as a model's size
        doubt = (
            f"no run differed from the others on its data set in {criterion.source}, so the runs "
            "cannot show how sure it is."
        )
        return [replace(e, doubt=doubt) if equal(*e.interval()) else e for e in found]


def measure_suite(
    table: pd.DataFrame, criteria: Sequence[Criterion], missing: Missing, design: Design
) -> Measured:
    """An estimate for each candidate and criterion."""
    for c in (c for c in criteria if c.column and c.name in (*KEYS, *SIZES)):
        raise InputError(f"Criterion {c.name!r}: that name is taken by a key of the results.")
    goals = {c.source: c.goal for c in criteria}
    grid = complete(table, goals, missing=missing, paired=design.paired)
    rows, notes = grid.table, list(grid.notes)
    sizes = rows.groupby(["candidate", "dataset"], sort=False).size()
    for candidate, dataset in sizes.index[sizes < 2][:1]:
        raise InputError(
            f"{candidate} has one run on {dataset}, which cannot show how much it varies there "
            f"({counted(int((sizes < 2).sum()), 'pair')} of candidate and data set in all). Add "
            f"runs, or leave {option('design', 'suite')} out. {grid.treatment}".strip()
        )
    members = stratify(rows, design.overlap)
    samples = Samples(dict(members), np.arange(len(rows)), design.paired, design.unit)
    estimator = _OnSuite(rows, samples, False, notes)
    estimates = list(zip(*map(estimator.of, criteria), strict=True))
    means = np.array([[[estimate.value for estimate in own] for own in estimates]])
    named = rows.assign(**{c.name: rows[c.source] for c in criteria if c.name not in goals})
    metrics = tuple(c.name for c in criteria)
    return Measured(
        SuiteGrid(named, metrics, tuple(dict.fromkeys(notes)), grid.treatment),
        means,
        filled_in(table, rows, criteria) if missing == "worst" else np.zeros(means.shape, bool),
        estimates,
        design.paired,
        [int(sample.runs.min()) for _, sample in members.values()],
        doubts={
            n: [e.doubt for e in own if e.doubt] for n, own in zip(members, estimates, strict=True)
        },
    )


def _unlike(rows: pd.DataFrame, column: str) -> list[str]:
    """Pooling takes one scale, which raw scores of different tasks seldom share."""
    low, high = rows[column].abs().groupby(rows["dataset"]).max().quantile([0.1, 0.9])
    note = (
        f"{column} is over {UNLIKE} times as large on some data sets as on others, so a few of "
        "them decide. If they are on different scales, normalize each first."
    )
    return [note] * bool(0 < UNLIKE * low < high)
