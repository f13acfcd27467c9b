"""Which metrics `init` offers for a table of cases, and which of them it switches on."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.criteria.criterion import Criterion
from mceval.estimates.measuring import assemble
from mceval.estimates.predictions import OF_LABELS, OF_SCORES, metrics_from, predicted_metric
from mceval.results.cases import FAILURE_RATE, TRUTH, has_cases, has_predictions, predictions_in
from mceval.results.reader.names import words
from mceval.starter.shortlist import Metric, describe, shortlist

_COUNT = re.compile(r"\b(n|num|number|count|tokens|calls|length)\b")


def offered(table: pd.DataFrame) -> list[Metric]:
    """Every metric, with those that any predictions give. A failed case leaves no gap."""
    metrics = describe(_with_predicted(table) if has_predictions(table) else table)
    if not (has_cases(table) and FAILURE_RATE in table):
        return metrics
    worked = (table[FAILURE_RATE] != 1).to_numpy()
    return [replace(metric, gaps=metric.gaps & worked) for metric in metrics]


def _with_predicted(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.copy(deep=False)
    for name in metrics_from(table):
        with suppress(InputError):  # it needs a threshold, or a positive label
            if predicted_metric(table, name):
                shown[name] = _each(table, name)
    if not {"accuracy", "auc"} & set(shown.columns):
        _each(table, "accuracy")  # says what is wrong
    return shown.drop(columns=predictions_in(table))


def _each(table: pd.DataFrame, metric: str) -> "pd.Series[float]":
    found = assemble(table, [Criterion(metric, "max")], missing="drop")
    values = dict(zip(found.candidates, found.means.ravel(), strict=True))
    return table["candidate"].map(values).astype(float)


def switched_on(table: pd.DataFrame, metrics: list[Metric]) -> list[Metric]:
    """A right or wrong answer is the measure, and a count beside it is not. Any failures count."""
    if not has_cases(table):
        return shortlist(metrics)
    failing = [m for m in metrics if m.name == FAILURE_RATE and m.means.any()]
    spare = {*OF_LABELS, *OF_SCORES} - {"accuracy", "auc"} if TRUTH in table else set()
    rest = [m for m in metrics if m.name not in (*spare, FAILURE_RATE)]
    vague = [m for m in rest if m.is_whole and not m.way.known]
    outcomes = [m for m in vague if np.isin(m.sample, (0, 1)).all()]
    counts = [m for m in vague if m not in outcomes and (outcomes or _COUNT.search(words(m.name)))]
    rest = [m for m in rest if m not in counts] or rest
    return (shortlist(rest) if rest else []) + failing if rest or failing else metrics
