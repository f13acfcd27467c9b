"""The metrics of a table of predictions: true labels, with scores or predicted labels.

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
    predictions_in,
)
from mceval.results.direction import Direction
from mceval.results.facts import facts_of
from mceval.results.grid import Missing
from mceval.results.table import folded, key_text, metrics_of

OF_LABELS = ("accuracy", "tpr", "fpr", "precision", "f1")
OF_SCORES = ("auc", "log_loss", "brier")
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
    return wanted if wanted in OF_LABELS + OF_SCORES else None


def direction_of_predicted(name: str) -> Direction:
    """Which way one of these metrics is better."""
    lower = folded(name) in ("fpr", "log_loss", "brier")
    return Direction("min" if lower else "max", "by its definition")


def metrics_from(table: pd.DataFrame) -> list[str]:
    """The metrics that these predictions give, and then the table's other ones."""
    scored = OF_SCORES if are_probabilities(table) else OF_SCORES[: bool(score_columns(table))]
    others = [name for name in metrics_of(table) if name not in predictions_in(table)]
    return list(dict.fromkeys([*OF_LABELS, *scored, *others]))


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
    labels = positives(table)
    of_one = [metric for metric in metrics if metric not in ("accuracy", "log_loss", "brier")]
    if len(labels) == 2 and of_one:
        raise InputError(
            f"{of_one[0]} needs to know which label is positive, {listing(labels, last='or')}. "
            f"Add {reading(positive=Blank('LABEL'))}."
        )
    note = (
        f"For {listing(of_one)}, each of the {len(labels)} labels is taken against the rest, and "
        f"counts the same. For one alone, add {reading(positive=Blank('LABEL'))}."
    )
    return [note] if len(labels) > 2 and of_one else []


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


def check_scores(table: pd.DataFrame, metric: str) -> None:
    """Raise unless the table has the scores that one of `OF_SCORES` needs."""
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
    return metric in ("accuracy", "log_loss", "brier")


def by_row(table: pd.DataFrame, metric: str) -> Floats:
    """Each row's value of such a metric. NaN where a row does not count."""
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


def _is(labels: "pd.Series[str]", label: str) -> Flags:
    return (labels == label).to_numpy(dtype=bool, na_value=False)
