"""The criteria's statistics on a table of runs, or of means with their standard errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import COLUMN, reading
from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates.curves import stated_estimates
from mceval.estimates.designs.stated_means import has_errors
from mceval.estimates.levels import Levels
from mceval.estimates.measured import Measured
from mceval.estimates.sample import Sample
from mceval.estimates.statistic import of_column
from mceval.results.cases import standard_errors
from mceval.results.grid import Grid, Missing, complete
from mceval.results.table import KEYS, SIZES, group_codes


def measure_runs(
    table: pd.DataFrame, criteria: Sequence[Criterion], missing: Missing, paired: bool
) -> Measured:
    """Each criterion gets a column, whose mean over a candidate's rows is its statistic."""
    for criterion in criteria:
        _check(criterion, table)
    goals = {c.source: c.goal for c in criteria}
    grid = complete(table, goals, missing=missing, paired=paired)
    sources, doubts = grid.table, dict[str, list[str]]()
    rows = sources.assign(**{c.name: _by_row(sources, c, doubts) for c in criteria})
    grid = replace(grid, table=rows, metrics=tuple(c.name for c in criteria))
    means = grid.means()
    filled = np.zeros(means.shape, dtype=bool)
    if missing == "worst":
        before = table.assign(**{c.name: table[c.source] for c in criteria})
        filled = _finite(rows, grid) > _finite(before, grid)
    errors = {} if sources.duplicated(_cell_keys(sources)).any() else standard_errors(table)
    if not any(c.source in errors for c in criteria):
        return Measured(grid, means, filled, doubts=doubts)
    if not has_errors(table):
        stated = {c.name: sources.get(errors.get(c.source, ""), 0.0) for c in criteria}
        within = replace(grid, table=rows.assign(**stated).fillna(dict.fromkeys(stated, 0.0)))
        return Measured(grid, means, filled, errors=np.abs(within.means()))
    columns = [
        stated_estimates(means[0, :, m], _errors(sources, errors.get(c.source)))
        for m, c in enumerate(criteria)
    ]
    return Measured(grid, means, filled, list(zip(*columns, strict=True)), shared=False)


def _check(criterion: Criterion, table: pd.DataFrame) -> None:
    problem = ""
    if criterion.worst_of or criterion.repeats != "mean":
        key = "worst_of" if criterion.worst_of else "repeats"
        problem = (
            f"{key} needs a row for each case, and these rows are runs. If they are cases, name "
            f"their key with {reading(case=COLUMN)}."
        )
    elif criterion.column and criterion.name in (*KEYS, *SIZES):
        problem = "that name is taken by a key of the results. Choose another."
    elif not criterion.is_mean and not table.duplicated(_cell_keys(table)).any():
        problem = f"the {criterion.statistic} needs several runs, and each result here is one row."
    if problem:
        raise InputError(f"Criterion {criterion.name!r}: {problem}")


def _cell_keys(table: pd.DataFrame) -> list[str]:
    return [key for key in ("dataset", "candidate") if key in table]


def _by_row(table: pd.DataFrame, criterion: Criterion, doubts: dict[str, list[str]]) -> Floats:
    """Values whose mean is the statistic, and whose t interval holds the statistic's own."""
    values = table[criterion.source].to_numpy(dtype=float, copy=True)
    if criterion.is_mean:
        return values
    levels = Levels.of(values, group_codes(table, ["candidate"]))
    statistic = of_column(criterion.statistic, criterion.source, levels=levels)
    for rows in table.groupby(group_codes(table, _cell_keys(table))).indices.values():
        if (n := len(rows)) < 2:
            continue
        found = statistic.of(values[rows], Sample.of(n))
        error = max(abs(end - found.value) for end in found.interval()) / 2
        pulls = found.influence if found.influence.any() else values[rows] - values[rows].mean()
        values[rows] = found.value + pulls * (error * np.sqrt(n) / (pulls.std(ddof=1) or 1))
        if found.doubt:
            own = doubts.setdefault(table["candidate"].iloc[rows[0]], [])
            own += [found.doubt] * (not own)
    return values


def _errors(table: pd.DataFrame, column: str | None) -> Floats | None:
    if column is None:
        return None
    if not (sound := table[column].between(0, np.inf, inclusive="left")).all():
        raise InputError(
            f"{column} of {table['candidate'][~sound].iloc[0]} is missing or negative. Give every "
            "candidate a standard error, or remove that column to take the means as exact."
        )
    return table[column].to_numpy(dtype=float)


def _finite(table: pd.DataFrame, grid: Grid) -> Floats:
    """How many finite values stand behind each of the grid's means."""
    table = table if "dataset" in table else table.assign(dataset="")
    finite = table[list(grid.metrics)].abs() < np.inf
    counts = finite.groupby([table["dataset"], table["candidate"]]).sum()
    cells = pd.MultiIndex.from_product([grid.datasets, grid.candidates])
    shape = len(grid.datasets), len(grid.candidates), -1
    return counts.reindex(cells, fill_value=0).to_numpy(dtype=float).reshape(shape)
