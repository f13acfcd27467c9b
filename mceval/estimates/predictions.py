"""The metrics of a table of predictions: true labels, with scores or predicted labels.

With more than two labels and none called positive, each label is taken against the rest, and the
results are averaged, as scikit-learn's "macro" does.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, TooFewError
from mceval.base.options import Blank, reading
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import listing, number
from mceval.estimates.curves import average_of_rates
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample, Spread
from mceval.estimates.statistic import Statistic
from mceval.results.cases import PREDICTION, SCORE, TRUTH, has_predictions, predictions_in
from mceval.results.direction import Direction
from mceval.results.facts import facts_of
from mceval.results.table import folded, metrics_of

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


def answered(table: pd.DataFrame, metrics: list[str]) -> Flags:
    """Which rows have the labels or scores that these metrics need."""
    scores = list(score_columns(table).values())
    found = table[scores].notna().all(axis=1) & bool(scores)
    if PREDICTION in table and not (scores and set(metrics) & set(OF_SCORES)):
        found |= table[PREDICTION].notna()
    return (found & table[TRUTH].notna()).to_numpy()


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
    return [note] * (len(labels) > 2 and bool(of_one))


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


def by_row(table: pd.DataFrame, metric: str) -> Floats | None:
    """Each row's value, for a metric that is a mean of such. NaN where a row does not count."""
    truth = table[TRUTH]
    if metric in ("log_loss", "brier"):
        columns = score_columns(table)
        stated = table[list(columns.values())].to_numpy(dtype=float)
        happened = np.column_stack([_is(truth, label) for label in columns])
        if metric == "brier":
            return np.asarray(np.sum((stated - happened) ** 2, axis=1))
        given = np.where(happened, stated, 1 - stated if SCORE in table else 0).sum(axis=1)
        return np.asarray(-np.log(np.clip(given, SMALLEST, 1 - SMALLEST)))
    positive, *others = positives(table)
    if metric == "accuracy":
        hit, counts = table[PREDICTION].astype(object) == truth.astype(object), truth.notna()
    elif metric in ("tpr", "fpr") and not others:
        hit, counts = table[PREDICTION] == positive, (truth == positive) == (metric == "tpr")
    else:
        return None
    return np.where(counts & table[PREDICTION].notna(), hit.to_numpy(float, na_value=0), np.nan)


@dataclass(frozen=True)
class OfLabels(Statistic):
    """A rate of the confusion matrix. With no case to count, it is 0, as in scikit-learn."""

    metric: str
    labels: tuple[str, ...]

    def counts(self, rows: pd.DataFrame) -> Flags:
        return rows[PREDICTION].notna().to_numpy()

    def estimate(self, rows: pd.DataFrame, sample: Sample) -> Estimate:
        above, below = np.array(CELLS[self.metric], dtype=float)
        parts = []
        for label in self.labels:
            cell = 2 * ~_is(rows[PREDICTION], label) + ~_is(rows[TRUTH], label)
            if below[cell].any():
                parts.append(sample.mean((above > 0)[cell].astype(float), below[cell]))
            elif _is(rows[TRUTH], label).any() or len(self.labels) == 1:
                parts.append((0.0, Spread(np.zeros(sample.count), 1.0, 1.0, 1.0)))
        return average_of_rates(parts)


@dataclass(frozen=True)
class Auc(Statistic):
    """The share of pairs of a positive and a negative case that the scores put in order.

    That is the mean of the share of negatives that each positive beats, and the other way round.
    The influences of those two means add up to DeLong's variance (DeLong et al., 1988).
    """

    columns: tuple[tuple[str, str], ...]  # each label, and the column of its scores

    def counts(self, rows: pd.DataFrame) -> Flags:
        return rows[[column for _, column in self.columns]].notna().all(axis=1).to_numpy()

    def estimate(self, rows: pd.DataFrame, sample: Sample) -> Estimate:
        parts = [
            _auc(rows[column].to_numpy(dtype=float), positive, sample)
            for label, column in self.columns
            if (positive := _is(rows[TRUTH], label)).any() and not positive.all()
        ]
        if not parts:
            raise TooFewError(
                f"auc needs cases of two labels, and {rows['candidate'].iloc[0]} has a set of "
                f"cases that are all {rows[TRUTH].iloc[0]}. With worst_of, raise min_group."
            )
        return average_of_rates(parts)


def _auc(scores: Floats, positive: Flags, sample: Sample) -> tuple[float, Spread]:
    level = np.unique(scores, return_inverse=True)[1]

    def share_below(of: Flags) -> Floats:
        weights = np.bincount(level, sample.weights * of)
        return np.asarray(((np.cumsum(weights) - weights / 2) / weights.sum())[level].clip(0, 1))

    auc, first = sample[positive].mean(share_below(~positive)[positive])
    _, second = sample[~positive].mean(1 - share_below(positive)[~positive])
    fewer = min(first, second, key=lambda spread: spread.units)
    return round(auc, 14), replace(fewer, influence=first.influence + second.influence)


def _is(labels: "pd.Series[str]", label: str) -> Flags:
    return (labels == label).to_numpy(dtype=bool, na_value=False)
