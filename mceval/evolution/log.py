"""A log of runs, from any optimizer, and what became of each run.

A log has the columns candidate, evaluations (spent so far) and fitness, and may have dataset and
run. A run may have a row for each evaluation, one for each improvement, or only its last.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mceval.base.checks import finite, share
from mceval.base.errors import InputError
from mceval.base.tolerance import at_least
from mceval.base.words import counted, listing, number
from mceval.results.facts import Facts, with_facts
from mceval.results.read import Source, read_results
from mceval.results.table import KEYS, find_metric, group_codes, key_text, metrics_of, notes_of

RUN = ["candidate", "dataset", "run"]


def outcomes(
    log: Source,
    *,
    target: float | str,
    budget: float | None = None,
    within: float = 0.01,
    minimize: bool = False,
    fitness: str = "fitness",
    evaluations: str = "evaluations",
) -> pd.DataFrame:
    """A results table with a row for each run, for `compare` and `decide`.

    Args:
        log: A DataFrame or a file with the columns candidate, evaluations and fitness, and
            optionally dataset and run. Give each run a row for every improvement, and one for its
            last evaluation. Without a run column, each row is a whole run.
        target: The fitness that counts as success, or the column that holds it. In a log from
            `run`, 1 is the optimum and 0.99 is within 1% of it.
        budget: Judge the runs as if they had been stopped after this many evaluations.
        within: How close to the target counts as near, as a share of the target.
        minimize: Lower fitness is better.
        fitness: The name of the column of fitnesses.
        evaluations: The name of the column of time spent, in any unit.

    Returns:
        The keys, and the metrics best (fitness), success and near (1 or 0), evaluations (until
        success, or else all that were spent) and spent (all that were spent).
    """
    rows, sign = _read(log, fitness, evaluations, target), -1 if minimize else 1
    notes = _notes_on_log(rows, within)
    if budget is not None:
        rows = _cut(rows, finite("budget", budget))
    value, goal = sign * rows["fitness"], sign * rows["target"]
    slack = share("within", within, zero=True) * goal.abs()
    rows = rows.assign(
        best=value, success=at_least(value, goal), near=at_least(value, goal - slack)
    )
    rows["evaluations"] = rows["evaluations"].where(rows["success"], rows["spent"])
    keys = [key for key in RUN if key in rows]
    firsts = dict.fromkeys(keys, "first")
    how = {"best": "max", "success": "max", "near": "max", "evaluations": "min", "spent": "max"}
    table = rows.groupby("number").agg(firsts | how).reset_index(drop=True)
    table = table.astype(dict.fromkeys(how, float))
    table["best"] = sign * table["best"] + 0.0
    table.attrs["notes"] = (*notes, *_notes_on_fairness(table, budget))
    return table


def best_so_far(log: Source, at: Iterable[float], *, minimize: bool = False) -> pd.DataFrame:
    """Each run's best fitness after each number of evaluations in `at`, with a row for each run.

    It is NaN before a run's first row in the log.
    """
    rows = _read(log, "fitness", "evaluations", 0).sort_values("evaluations", kind="stable")
    by_run = rows.groupby("number")["fitness"]
    rows["fitness"] = by_run.cummin() if minimize else by_run.cummax()
    moments = [finite("A number of evaluations", moment) for moment in at]
    curves = []
    for _, own in rows.groupby("number"):
        seen = np.searchsorted(own["evaluations"], moments, side="right")
        curves.append(np.append(np.nan, own["fitness"])[seen])
    keys = rows.groupby("number")[[key for key in RUN if key in rows]].first()
    columns = pd.Index(moments, name="evaluations")
    return pd.DataFrame(curves, index=pd.MultiIndex.from_frame(keys), columns=columns)


def _read(log: Source, fitness: str, evaluations: str, target: float | str) -> pd.DataFrame:
    """The log under the standard names, with each run numbered in the order of first rows."""
    table = read_results(log, fold="row")  # a run has many rows, which the reader must tell apart
    if metrics_of(table) == ["value"] and fitness != "value":  # read as one column a candidate
        raise InputError(f"The log needs the columns candidate, {evaluations} and {fitness}.")
    keys = [key for key in RUN if key in table]
    rows = table[keys].copy()
    for name, column in {"fitness": fitness, "evaluations": evaluations, "target": target}.items():
        if not isinstance(column, str):
            rows[name] = finite(name, column)
            continue
        column = find_metric(table, column)
        rows[name] = table[column]
        remedy = ": for a run that failed, all that it spent" if name == "evaluations" else ""
        problem = f"has a missing or infinite {column!r}. Give a finite number{remedy}."
        _refuse(rows, ~np.isfinite(rows[name]), problem)
    _refuse(rows, rows["evaluations"] < 0, f"has a negative {evaluations!r}. Give the time spent.")
    if "run" not in rows:
        if labels := [name for name in table if name not in (*KEYS, *metrics_of(table))]:
            raise InputError(
                f"The log has no run column. If {labels[0]!r} names the runs, rename it to run. "
                "If each row is a whole run, number the rows in a run column."
            )
        rows["run"] = table["fold"]
    rows["number"] = group_codes(rows, [key for key in RUN if key in rows])
    rows["spent"] = rows.groupby("number")["evaluations"].transform("max")
    ends = rows[rows["evaluations"] == rows["spent"]].drop_duplicates(["number", "fitness"])
    problem = "ends twice, with two fitnesses. Give different runs different numbers."
    _refuse(ends, ends.duplicated("number"), problem)
    return with_facts(rows, Facts(notes=notes_of(table)))


def _refuse(rows: pd.DataFrame, bad: "pd.Series[bool]", problem: str) -> None:
    if bad.any():
        raise InputError(f"The log of {key_text(rows[bad].iloc[0])} {problem}")


def _cut(rows: pd.DataFrame, budget: float) -> pd.DataFrame:
    kept = rows[at_least(budget, rows["evaluations"])]
    lost = rows[~rows["number"].isin(kept["number"])]
    if len(lost):
        first = lost.sort_values("evaluations").iloc[0]
        raise InputError(
            f"The log does not say where {key_text(first)} stood after "
            f"{number(budget)} evaluations: its first row is at {number(first['evaluations'])}. "
            "Log every improvement, or raise the budget."
        )
    return kept.assign(spent=kept["spent"].clip(upper=budget))


def _notes_on_log(rows: pd.DataFrame, within: float) -> list[str]:
    notes = list(notes_of(rows))
    if rows["number"].is_unique:
        notes.append(
            "Each row is taken as a whole run, and a success is dated to its evaluations. "
            "That is too late if runs went on after reaching the target."
        )
    if within and (rows["target"] == 0).any():
        notes.append("No share of a target of 0 leaves any room, so near is the same as success.")
    return notes


def _notes_on_fairness(table: pd.DataFrame, budget: float | None) -> list[str]:
    """Say so if runs gave up before others, or before the budget, as SR and MBF then mislead."""
    instances = table["dataset"] if "dataset" in table else np.zeros(len(table))
    longest = table.groupby(instances)["spent"].transform("max")
    failed = table["success"] == 0
    if budget is not None and (failed & ~at_least(longest, budget)).any():
        raise InputError(
            f"The budget is {number(budget)}, but the runs end by {number(longest[failed].min())} "
            "evaluations, so nobody knows what more would bring. Lower the budget."
        )
    short = table[failed & ~at_least(table["spent"], longest)]
    if short.empty:
        return []
    names = listing(map(repr, short["candidate"].unique()))
    return [
        f"Budgets differ: {counted(len(short), 'run')} of {names} ended without success while "
        f"others went on. For a fair contest, pass budget={short['spent'].min():g}."
    ]
