"""The metrics that scikit-learn lacks: the false positive rate and the expected value.

    TPR = TP / (TP + FN)      FPR = FP / (FP + TN)      EV = Σ P(outcome) · V(outcome)

A rate with nothing to count is NaN. Calling it 0, as `recall_score` does, would make a perfect FPR
out of a test set that has no negatives.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mceval.base.checks import finite
from mceval.base.errors import InputError
from mceval.base.words import listing


@dataclass(frozen=True, kw_only=True)
class Payoffs:
    """What each outcome is worth, in any one unit. A cost is negative.

    Attributes:
        tp: The value of a true positive.
        fn: The value of a false negative.
        fp: The value of a false positive.
        tn: The value of a true negative.
    """

    tp: float = 0
    fn: float = 0
    fp: float = 0
    tn: float = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            finite(f"The payoff {name}", value)
        if self.fn > self.tp or self.fp > self.tn:
            raise InputError(
                f"{self} pays more for a mistake than for the right answer. "
                "Write costs as negative numbers."
            )
        if self.fn == self.tp and self.fp == self.tn:
            raise InputError(f"With {self} no decision matters. Give a mistake a cost, as fn=-1.")

    @property
    def threshold(self) -> float:
        """The probability of the positive class above which saying "positive" is worth more."""
        false_alarm, miss = self.tn - self.fp, self.tp - self.fn
        return false_alarm / (false_alarm + miss)


class Confusion(NamedTuple):
    """The four counts of a confusion matrix, with one class as the positive one."""

    tp: float
    fn: float
    fp: float
    tn: float

    @classmethod
    def of(cls, y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any, weights: Any = None) -> Self:
        """Count the outcomes. This runs at every threshold of every fold, so it stays in NumPy."""
        actual, predicted = labels_of(y_true), labels_of(y_pred)
        if len(actual) != len(predicted):
            raise InputError(f"There are {len(actual)} labels but {len(predicted)} predictions.")
        weights = None if weights is None else np.asarray(weights, dtype=float)
        cell = 2 * (actual != pos_label) + (predicted != pos_label)
        return cls(*np.bincount(cell, weights, minlength=4).astype(float).tolist())

    @property
    def tpr(self) -> float:
        return _share(self.tp, self.tp + self.fn)

    @property
    def fpr(self) -> float:
        return _share(self.fp, self.fp + self.tn)

    def value(self, payoffs: Payoffs) -> float:
        tp, fn, fp, tn = self
        total = tp * payoffs.tp + fn * payoffs.fn + fp * payoffs.fp + tn * payoffs.tn
        return _share(total, sum(self))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def labels_of(y: ArrayLike) -> NDArray[Any]:
    """One label for each example, from a list, a Series or a single column."""
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"Expected one label for each example, not the shape {labels.shape}.")
    return labels


def positive_class(classes: list[Any], stated: Any) -> Any:
    """The stated one of the sorted classes, or else the usual one. None if there are over two."""
    shown = listing(map(repr, classes))
    if len(classes) < 2:
        raise InputError(f"a classifier needs two classes, and y holds {shown or 'none'}.")
    if stated is not None:
        if stated not in classes:
            raise InputError(f"pos_label is {stated!r}, but the classes are {shown}.")
        return classes[classes.index(stated)]
    if len(classes) > 2:
        return None
    if classes not in ([0, 1], [-1, 1]):
        raise InputError(
            f"To measure TPR, FPR or precision, one of {shown} must be the positive class. "
            f"Name it, as in pos_label={classes[1]!r}."
        )
    return classes[1]


def checked_confusion(
    y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any, sample_weight: ArrayLike | None
) -> Confusion:
    """The counts, unless the predictions or the positive label are of another kind than y."""
    actual, predicted = set(labels_of(y_true).tolist()), set(labels_of(y_pred).tolist())
    if any(isinstance(label, float) and not label.is_integer() for label in actual | predicted):
        raise InputError(
            "Expected class labels, and got fractions or missing values. "
            "Turn probabilities into labels with a threshold."
        )
    seen = actual | predicted
    mixed = len({isinstance(label, str) for label in (*seen, pos_label)}) > 1
    if mixed or (pos_label not in seen and len(seen) > 1):
        raise InputError(
            f"The positive label is {pos_label!r}, but the labels and predictions hold "
            f"{listing(sorted(map(repr, seen)))}. Use the same labels in both, and name the "
            "positive one with pos_label."
        )
    return Confusion.of(y_true, y_pred, pos_label, sample_weight)


def true_positive_rate(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    pos_label: Any = 1,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The share of the positives that are found: recall, or sensitivity.

    Args:
        y_true: The true labels.
        y_pred: The predicted labels.
        pos_label: The positive class. Every other class is negative.
        sample_weight: How much each example counts.

    Returns:
        TP / (TP + FN), or NaN if there are no positives.
    """
    return checked_confusion(y_true, y_pred, pos_label, sample_weight).tpr


def false_positive_rate(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    pos_label: Any = 1,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The share of the negatives that raise a false alarm: 1 − specificity.

    It takes the same arguments as ``true_positive_rate``, and gives FP / (FP + TN), or NaN if
    there are no negatives.
    """
    return checked_confusion(y_true, y_pred, pos_label, sample_weight).fpr


def expected_value(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    payoffs: Payoffs,
    pos_label: Any = 1,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The mean payoff of one decision, at the class balance of these examples.

    Args:
        y_true: The true labels.
        y_pred: The predicted labels.
        payoffs: The value of each of the four outcomes.
        pos_label: The positive class. Every other class is negative.
        sample_weight: How much each example counts.

    Returns:
        The sum over the outcomes of probability times value, in the unit of the payoffs.
    """
    return checked_confusion(y_true, y_pred, pos_label, sample_weight).value(check_payoffs(payoffs))


def check_payoffs(payoffs: object) -> Payoffs:
    """Refuse a bare matrix, as books disagree on which of its axes is the truth."""
    if not isinstance(payoffs, Payoffs):
        raise InputError("Name each outcome's value, as in payoffs=Payoffs(fn=-10, fp=-1).")
    return payoffs
