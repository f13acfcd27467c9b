"""The columns that could be criteria, and what is known about each."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.tolerance import Flags, equal
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.detection import evident_design
from mceval.estimates.measuring import measure
from mceval.estimates.predictions import (
    OF_LABELS,
    OF_SCORES,
    direction_of_predicted,
    metrics_from,
    predicted_metric,
)
from mceval.results.cases import (
    FAILURE_RATE,
    PREDICTION,
    TRUTH,
    has_cases,
    has_predictions,
    is_regression,
    predictions_in,
)
from mceval.results.direction import Direction, direction
from mceval.results.facts import Goal, facts_of
from mceval.results.reader.measures import is_rate, meaning
from mceval.results.reader.names import BOUNDS, is_counter, is_setting, is_spread, is_summary, words
from mceval.results.reader.statistics import sums_up
from mceval.results.reader.truths import are_whole
from mceval.results.table import group_codes, keys_of, metrics_of, unit_of

SHARED = "several files have it, so rename it in all but one"
_OF_ERRORS = ("rmse", "mae", "bias")
_CELL = re.compile(r"(test |train |num )?([tf][pn]|(true|false) (posi|nega)tives)")
_HELD_OUT = re.compile(r"\b(test(ing)?|val(id(ation)?)?|dev|eval|cv|oob|holdout|out of sample)\b")
_VALIDATION = ("val", "valid", "validation", "eval", "test")
_OTHER_STATISTIC = re.compile(r"\b(min|max|median|best|worst)\b|^(25|50|75|q[13]|\w+ qu)$")


@dataclass(frozen=True, eq=False)
class Metric:
    """A column of numbers. `objection` says why it is no measure of the candidates, if so."""

    name: str
    unit: str
    way: Direction
    is_stated: bool  # the user gave its goal
    range: tuple[int, int] | None  # of a rate or a correlation
    means: "pd.Series[float]"
    gaps: Flags
    objection: str
    table: int  # the place of its table, among several
    surrogate: str  # a complete column that could stand in, if this one is mostly blank

    @property
    def varies(self) -> bool:
        return len(self.means) == 1 or not equal(self.means.min(), self.means.max())


def describe(tables: Sequence[pd.DataFrame], goals: Mapping[str, Goal]) -> list[Metric]:
    """Every metric, with those that any predictions give. `goals` are the user's own."""
    predicted = [_predicted(table) for table in tables]
    tables = [
        table.drop(columns=[TRUTH, *predictions_in(table)]).assign(**own) if own else table
        for table, own in zip(tables, predicted, strict=True)
    ]
    holders = Counter(name for table in tables for name in metrics_of(table))
    stated = {choose(name, holders, "metric"): goal for name, goal in goals.items()}
    metrics: dict[str, Metric] = {}
    for place, (table, own) in enumerate(zip(tables, predicted, strict=True)):
        for metric in _described(table, place, list(own), stated):
            is_shared = holders[metric.name] > 1
            metrics[metric.name] = replace(metric, objection=SHARED) if is_shared else metric
    return list(metrics.values())


def _described(
    table: pd.DataFrame, place: int, predicted: list[str], stated: Mapping[str, Goal]
) -> Iterator[Metric]:
    names, asides = metrics_of(table), facts_of(table).asides
    values = table[names].where(np.isfinite(table[names]))
    values.attrs = {}
    cell = group_codes(table, [key for key in keys_of(table) if key in ("candidate", "dataset")])
    means, spelled = values.groupby(cell).mean(), {words(name): name for name in names}
    # A case that failed leaves no gap, as a run does.
    worked = values[FAILURE_RATE] != 1 if FAILURE_RATE in values and has_cases(table) else True
    gaps = {name: (values[name].isna() & worked).to_numpy() for name in names}
    complete = [c for c in names if not (gaps[c].any() or c in predicted or c == FAILURE_RATE)]
    by_error = predicted[:1] == ["rmse"] or bool(stated.keys() & {*predicted} & {*_OF_ERRORS})
    for name in names:
        way = direction_of_predicted(name) if name in predicted else direction(table, name)
        if name in stated:
            way, objection = Direction(stated[name], "as you said", is_cost=way.is_cost), ""
        elif name in asides:
            objection = "a detail of the run"
        elif name in predicted:
            is_main = name in (("rmse",) if by_error else ("accuracy", "auc"))
            objection = "" if is_main else "another view of the predictions"
        else:
            objection = _objection(name, values, spelled, way, asides)
        unit, filled = unit_of(table, name), values[name].dropna()
        natural = None if way.is_cost or name in _OF_ERRORS else _natural_range(name, unit, filled)
        is_sparse = has_cases(table) and 1 / 2 < gaps[name].mean() < 1
        surrogate = _nearest(values[complete], filled) if is_sparse else ""
        yield Metric(
            name,
            unit,
            way,
            name in stated,
            natural,
            means[name],
            gaps[name],
            objection,
            place,
            surrogate,
        )


def _nearest(columns: pd.DataFrame, values: "pd.Series[float]") -> str:
    """The column that goes most closely with the values; '' if none goes with them."""
    with np.errstate(all="ignore"):
        correlations = columns.corrwith(values).loc[lambda own: own > 0]
    return str(correlations.idxmax()) if len(correlations) else ""


def _predicted(table: pd.DataFrame) -> dict[str, "pd.Series[float]"]:
    """For each metric of the predictions, the value of each row's candidate. The first leads."""
    if not has_predictions(table):
        return {}
    wanted = [name for name in metrics_from(table) if name in (*OF_LABELS, *OF_SCORES)]
    if is_regression(table):
        wanted = [*_OF_ERRORS]
    elif PREDICTION in table and are_whole(table[TRUTH].unique()):
        # A classifier names the classes that there are, while a count or a price may be any number.
        are_classes = table[PREDICTION].dropna().isin(table[TRUTH].unique()).mean() > 0.9
        wanted = [*wanted, *_OF_ERRORS] if are_classes else [*_OF_ERRORS, *wanted]
    found = {}
    for name in (name for name in wanted if predicted_metric(table, name)):
        with suppress(InputError):  # it needs a threshold, or a positive label
            found[name] = _each(table, name)
    if not {"accuracy", "auc", "rmse"} & {*found, *table.columns}:
        _each(table, wanted[0])  # says what is wrong
    return found


def _each(table: pd.DataFrame, metric: str) -> "pd.Series[float]":
    criteria = [Criterion(metric, "max")]
    found = measure(table, criteria, evident_design(table, criteria), "drop", None)
    values = dict(zip(found.candidates, found.means.ravel(), strict=True))
    return table["candidate"].map(values).astype(float)


def _natural_range(name: str, unit: str, values: "pd.Series[float]") -> tuple[int, int] | None:
    """The range that its definition gives a rate, a share of right answers or a correlation."""
    known = meaning(name)
    if re.search(r"\b(kappa|mcc|correlation)\b", words(name)):
        return (-1, 1) if values.between(-1, 1).all() else None
    is_outcome = values.isin([0, 1]).all() and (values.nunique() > 1 or known is not None)
    if not (is_outcome or is_rate(name) or (unit == "%" and known and known.goal == "max")):
        return None
    high = 100 if unit == "%" or values.max() > 1 else 1
    return (0, high) if values.between(0, high).all() else None


def _objection(
    name: str, table: pd.DataFrame, others: dict[str, str], way: Direction, asides: Collection[str]
) -> str:
    """What its name says against it."""
    values, spelled = table[name].dropna(), words(name)
    if is_setting(name):
        return "looks like a setting"
    extension = re.fullmatch(rf"(.+?) ({BOUNDS}|err|error|dev)", spelled)
    is_margin = (extension and extension[1] in others) or (spelled == "error" and "mean" in others)
    if is_spread(name) or is_margin:
        return "looks like a spread"
    mean = _OTHER_STATISTIC.sub("mean", spelled)
    if mean != spelled and (mean in others or mean.replace("mean", "").strip() in others):
        return "another statistic of a metric"
    if (
        not (values % 1).any()
        and not way.is_cost
        and (_CELL.fullmatch(spelled) or is_counter(name))
    ):
        return "looks like a count"
    # Beside an accuracy of 0.9, a precision of 16 is a number of bits.
    is_whole_rate = is_rate(name) and not (values % 1).any() and values.min() > 1
    if is_whole_rate and any(is_rate(c) and table[c].max() <= 1 for c in others.values()):
        return "not on the scale of the other rates"
    if not way.is_cost and _is_on_training(name, table, others):
        return "taken on the training data"
    rest = [c for c in others.values() if not (is_summary(c) or is_spread(c) or c in asides)]
    rest = [other for other in rest if not _OTHER_STATISTIC.search(words(other))]
    if is_summary(name) and len(rest) > 1 and sums_up(table, name, rest):
        return "sums up the other columns"
    if name.count(".") > 1 and name.rpartition(".")[2] in table:
        return "a part of another metric"
    return ""


def _is_on_training(name: str, table: pd.DataFrame, others: dict[str, str]) -> bool:
    """train_loss beside test_loss; or loss beside val_loss, as Keras names them."""
    stem, is_stated = re.subn(r"\b(train(ing)?|in sample)\b", "_", words(name))
    if is_stated:
        return words(stem) in others or any(_HELD_OUT.sub("_", o) == stem for o in others)
    twins = (others.get(f"{part} {stem}") for part in _VALIDATION)
    return any(twin and table[twin].count() >= table[name].count() for twin in twins)
