"""The metrics of a table of predictions: true labels or numbers, with scores or predictions.

With more than two labels and none called positive, each label is taken against the rest, and the
results are averaged, as scikit-learn's "macro" does.
"""

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import Blank, option, reading
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted, listing, number
from mceval.results.cases import (
    FAILURE_RATE,
    PREDICTION,
    SCORE,
    TRUTH,
    has_predictions,
    is_regression,
    predictions_in,
)
from mceval.results.direction import Direction
from mceval.results.facts import facts_of
from mceval.results.grid import Missing
from mceval.results.table import folded, key_text, metrics_of

OF_LABELS = ("accuracy", "tpr", "fpr", "precision", "f1")
OF_SCORES = ("auc", "log_loss", "brier")
OF_NUMBERS = ("rmse", "mae", "mse", "mape", "r2", "bias", "error", "abs_error")
PREDICTED = OF_LABELS + OF_SCORES + OF_NUMBERS
SYNONYMS = {"recall": "tpr", "sensitivity": "tpr", "roc_auc": "auc", "auroc": "auc"}
# The weight of a true positive, a false positive, a false negative and a true negative: first in
# the rate's numerator, and then in its denominator.
CELLS = {
    "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
    "tpr": ((1, 0, 0, 0), (1, 0, 1, 0)),
    "fpr": ((0, 1, 0, 0), (0, 1, 0, 1)),
    "precision": ((1, 0, 0, 0), (1, 1, 0, 0)),
    "f1": ((2, 0, 0, 0), (2, 1, 1, 0)),
}
SMALLEST = float(np.finfo(float).eps)  # a probability of 0 would make the log loss infinite


def predicted_metric(table: pd.DataFrame, name: str) -> str | None:
    """The metric of predictions that `name` spells, unless a column has that name."""
    wanted = folded(name)
    if not has_predictions(table) or wanted in map(folded, metrics_of(table)):
        return None
    wanted = SYNONYMS.get(wanted, wanted)
    return wanted if wanted in PREDICTED else None


def direction_of_predicted(name: str) -> Direction:
    """Which way one of these metrics is better."""
    lower = folded(name) in ("fpr", "log_loss", "brier", "rmse", "mae", "mse", "mape", "abs_error")
    if folded(name) in ("bias", "error"):
        return Direction("max", "0 is best", known=False)
    return Direction("min" if lower else "max", "by its definition")


def metrics_from(table: pd.DataFrame) -> list[str]:
    """The metrics that these predictions give, and then the table's other ones."""
    scored = OF_SCORES if are_probabilities(table) else OF_SCORES[: bool(score_columns(table))]
    others = [name for name in metrics_of(table) if name not in (TRUTH, *predictions_in(table))]
    own = OF_NUMBERS[:-2] if is_regression(table) else (*OF_LABELS, *scored)
    return list(dict.fromkeys([*own, *others]))


def answered(table: pd.DataFrame, metrics: list[str], missing: Missing) -> Flags:
    """Which rows have the labels or scores that these metrics need. A gap has no worst value."""
    scores = list(score_columns(table).values())
    found = table[scores].notna().all(axis=1) & bool(scores)
    if PREDICTION in table and not (scores and set(metrics) & set(OF_SCORES)):
        found |= table[PREDICTION].notna()
    found &= table[TRUTH].notna()
    blank = ~(found | np.asarray(table.get(FAILURE_RATE) == 1))
    if missing != "drop" and blank.any():
        what = "score" if set(metrics) - set(OF_LABELS) else "prediction"
        raise InputError(
            f"There is no {what} in {counted(int(blank.sum()), 'row')}, such as that of "
            f"{key_text(table[blank].iloc[0])}. Fill them in: a label that no case has counts as "
            f"wrong. Or add {option('missing', 'drop')} to keep what all candidates share."
        )
    return found.to_numpy()


def about_labels(table: pd.DataFrame, metrics: list[str]) -> list[str]:
    """A note where several labels are averaged. Of two, one must be called positive."""
    of_one = [metric for metric in metrics if metric in (*OF_LABELS[1:], "auc")]
    labels = positives(table) if of_one else []
    if len(labels) == 2:
        raise InputError(
            f"{of_one[0]} needs to know which label is positive, {listing(labels, last='or')}. "
            f"Add {reading(positive=Blank('LABEL'))}."
        )
    note = (
        f"For {listing(of_one)}, each of the {len(labels)} labels is taken against the rest, and "
        f"counts the same. For one alone, add {reading(positive=Blank('LABEL'))}."
    )
    return [note] if len(labels) > 2 else []


def positives(table: pd.DataFrame) -> list[str]:
    """The label that counts as positive; or all of them, each in its turn."""
    stated = facts_of(table).positive
    return [stated] if stated else sorted(table[TRUTH].dropna().unique())


def score_columns(table: pd.DataFrame) -> dict[str, str]:
    """For each label that has scores, their column."""
    if SCORE in table:
        return {positives(table)[-1]: SCORE}
    names = (str(name) for name in table.columns)
    return {n.removeprefix(f"{SCORE}:"): n for n in names if n.startswith(f"{SCORE}:")}


def are_probabilities(table: pd.DataFrame) -> bool:
    """Whether there are scores, and all lie from 0 to 1."""
    scores = table[list(score_columns(table).values())]
    return bool(scores.size) and not bool(((scores < 0) | (scores > 1)).any(axis=None))


def check_metric(table: pd.DataFrame, metric: str) -> None:
    """Raise unless these predictions can give the metric."""
    if metric in OF_NUMBERS:
        _check_numbers(table, metric)
    elif is_regression(table):
        raise InputError(
            f"{metric} needs labels, and the truth here is a measurement. "
            f"Use {listing(OF_NUMBERS[:-2], last='or')}."
        )
    elif metric in OF_SCORES:
        _check_scores(table, metric)


def numbers(rows: pd.DataFrame) -> Floats:
    """The truths and the predictions. Whole numbers were read as labels, as they may be either."""
    return rows[[TRUTH, PREDICTION]].to_numpy(dtype=float, na_value=np.nan).T


def _check_numbers(table: pd.DataFrame, metric: str) -> None:
    try:
        truth, predicted = numbers(table)
    except (KeyError, ValueError):
        raise InputError(
            f"{metric} needs a true number and a predicted one for each case, and these results "
            f"have labels. Use {listing(metrics_from(table), last='or')}."
        ) from None
    if (infinite := np.isinf(truth) | np.isinf(predicted)).any():
        raise InputError(
            f"The error of {key_text(table[infinite].iloc[0])} is infinite. Correct it."
        )
    if metric == "mape" and (truth == 0).any():
        raise InputError(
            f"mape divides by the truth, which is 0 for {key_text(table[truth == 0].iloc[0])}. "
            "Use mae or rmse."
        )


def _check_scores(table: pd.DataFrame, metric: str) -> None:
    columns = score_columns(table)
    if not columns:
        raise InputError(
            f"{metric} needs scores, and these results have predicted labels. "
            f"Use {listing(OF_LABELS, last='or')}."
        )
    needed = positives(table) if metric == "auc" or SCORE in table else table[TRUTH].dropna()
    if lacking := sorted(set(needed) - set(columns)):
        raise InputError(f"{metric} needs a score for each label, and {listing(lacking)} has none.")
    scores = table[list(columns.values())].dropna()
    if metric != "auc" and not are_probabilities(table):
        low, high = (number(end) for end in (scores.min().min(), scores.max().max()))
        raise InputError(
            f"{metric} needs probabilities, and the scores run from {low} to {high}. Use auc."
        )
    if metric != "auc" and len(columns) > 1 and (abs(scores.sum(axis=1) - 1) > 0.05).any():
        raise InputError(f"{metric} needs probabilities, and a case's scores do not sum to 1.")


def is_by_row(table: pd.DataFrame, metric: str) -> bool:
    """Whether the metric is the mean of a value that each row has."""
    if metric in ("tpr", "fpr"):
        return len(positives(table)) == 1
    return metric not in ("precision", "f1", "auc", "rmse", "r2")


def by_row(table: pd.DataFrame, metric: str) -> Floats:
    """Each row's value of such a metric. NaN where a row does not count."""
    if metric in OF_NUMBERS:
        return _errors(table, metric)
    truth = table[TRUTH]
    if metric in ("log_loss", "brier"):
        columns = score_columns(table)
        stated = table[list(columns.values())].to_numpy(dtype=float)
        happened = np.column_stack([_is(truth, label) for label in columns])
        if metric == "brier":
            return np.asarray(np.sum((stated - happened) ** 2, axis=1))
        given = np.where(happened, stated, 1 - stated if SCORE in table else 0).sum(axis=1)
        return np.asarray(-np.log(np.clip(given, SMALLEST, 1 - SMALLEST)))
    if metric == "accuracy":
        hit, counts = table[PREDICTION].astype(object) == truth.astype(object), truth.notna()
    else:
        [positive] = positives(table)
        hit, counts = table[PREDICTION] == positive, (truth == positive) == (metric == "tpr")
    return np.where(counts & table[PREDICTION].notna(), hit.to_numpy(float, na_value=0), np.nan)


def _errors(table: pd.DataFrame, metric: str) -> Floats:
    truth, predicted = numbers(table)
    error = predicted - truth
    if metric in ("bias", "error"):
        return np.asarray(error)
    if metric == "mape":
        return np.asarray(abs(error / truth))
    return np.asarray(error**2 if metric == "mse" else abs(error))


def _is(labels: "pd.Series[str]", label: str) -> Flags:
    return (labels == label).to_numpy(dtype=bool, na_value=False)
