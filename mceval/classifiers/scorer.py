"""CEF as a scikit-learn scorer: one number from one set of predictions."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import make_scorer

from mceval.base.errors import InputError
from mceval.base.tolerance import at_least
from mceval.base.words import number
from mceval.classifiers.aims import FRACTION, fitness, with_ranges
from mceval.classifiers.metrics import (
    Confusion,
    Payoffs,
    check_payoffs,
    checked_confusion,
    labels_of,
)
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import Criteria
from mceval.criteria.scale import Scale

Metric = Callable[..., float]

_FROM_COUNTS: dict[str, Callable[[Confusion], float]] = {
    "tpr": lambda c: c.tpr,
    "recall": lambda c: c.tpr,
    "sensitivity": lambda c: c.tpr,
    "fnr": lambda c: 1 - c.tpr,
    "fpr": lambda c: c.fpr,
    "tnr": lambda c: 1 - c.fpr,
    "specificity": lambda c: 1 - c.fpr,
    # With no true positive both are 0, as in scikit-learn: a NaN would win its argmax.
    "precision": lambda c: c.tp and c.tp / (c.tp + c.fp),
    "f1": lambda c: c.tp and 2 * c.tp / (2 * c.tp + c.fp + c.fn),
}
_BUILT_IN = (*_FROM_COUNTS, "accuracy", "error", "balanced_accuracy")
_REMEDY = (
    "A scorer sees only predicted labels. Give `payoffs` for expected_value, or a function of the "
    "labels in `metrics`; for times, AUC or properties of a model, use best_by_cef."
)


def cef_scorer(
    criteria: Criteria,
    *,
    pos_label: Any = 1,
    payoffs: Payoffs | None = None,
    metrics: Mapping[str, Metric] | None = None,
    graded: bool = False,
) -> Any:
    """A scorer that gives the CEF of a classifier's predictions.

    It fits wherever scikit-learn takes ``scoring``, ``TunedThresholdClassifierCV`` included. A
    search then maximizes the mean of the folds' CEFs, in which one fold past a limit counts as 0.
    To hold the limits to the mean of the folds instead, use ``best_by_cef``.

    Args:
        criteria: Criteria, or the path of a criteria file. Each names one of ``metrics``, or one
            of tpr (recall, sensitivity), fpr, tnr (specificity), fnr, precision, f1, accuracy,
            error, balanced_accuracy and expected_value. For these the range defaults to 0..1,
            or to the lowest and highest payoff.
        pos_label: The positive class. Every other class is negative.
        payoffs: The value of each outcome, for expected_value.
        metrics: More functions of ``(y_true, y_pred)``, by name. Their criteria need a range.
        graded: CEF is 0 wherever a limit is broken, so a search in which nothing qualifies
            picks its first try. With True, the score there is minus the distance to the limits,
            each as a share of its range, and the search picks the nearest miss.

    Raises:
        InputError: A criterion cannot be measured on predicted labels, lacks a range, or asks more
            of a built-in metric than its plain value, as ``worst_of`` and ``statistic`` do.
    """
    extra = dict(metrics or {})
    ranges: dict[str, tuple[float, float] | None] = dict.fromkeys(_BUILT_IN, FRACTION)
    if payoffs is not None:
        values = vars(check_payoffs(payoffs)).values()
        ranges["expected_value"] = (min(values), max(values))
    bound = with_ranges(criteria, ranges | dict.fromkeys(extra), _REMEDY)
    objective = _Objective(bound, payoffs, extra, graded)
    return make_scorer(cef_of_predictions, objective=objective, pos_label=pos_label)


@dataclass(frozen=True)
class _Objective:
    criteria: tuple[Criterion, ...]
    payoffs: Payoffs | None = field(repr=False)
    extra: Mapping[str, Metric] = field(repr=False)
    graded: bool


def cef_of_predictions(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    objective: _Objective,
    pos_label: Any,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The function behind `cef_scorer`."""
    counts = checked_confusion(y_true, y_pred, pos_label, sample_weight)
    weighting = {} if sample_weight is None else {"sample_weight": sample_weight}
    measured = []
    for criterion in objective.criteria:
        name = criterion.name
        if name in objective.extra:
            value = _in_range(criterion, objective.extra[name](y_true, y_pred, **weighting))
        elif name in _FROM_COUNTS:
            value = _FROM_COUNTS[name](counts)
        elif name == "expected_value":
            value = counts.value(check_payoffs(objective.payoffs))
        else:
            value = _over_all_classes(name, y_true, y_pred, sample_weight)
        if math.isnan(value):
            raise InputError(
                f"{name} is undefined on a test set that lacks a class. "
                "Use a stratified splitter, or fewer folds."
            )
        measured.append(value)
    values = np.array([measured], dtype=float)
    return float(fitness(values, Scale.of(objective.criteria, values), graded=objective.graded)[0])


def _over_all_classes(
    name: str, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None
) -> float:
    """Accuracy and its kin, which count a mistake between two negative classes too."""
    actual = labels_of(y_true)
    if name == "balanced_accuracy":
        rates = [Confusion.of(actual, y_pred, c, sample_weight).tpr for c in np.unique(actual)]
        return float(np.mean(rates)) if len(rates) > 1 else math.nan
    right = actual == labels_of(y_pred)
    weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
    return float(np.average(right if name == "accuracy" else ~right, weights=weights))


def _in_range(criterion: Criterion, value: float) -> float:
    assert criterion.range is not None
    low, high = criterion.range
    if not (at_least(value, low) and at_least(high, value)):
        raise InputError(
            f"The metric {criterion.name!r} gave {number(value)}, outside the criterion's range "
            f"[{low:g}, {high:g}]. Check the units (percent or fraction?), or widen the range."
        )
    return value
