"""What a learner aims at: its criteria, and how a model fared."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mceval.base.errors import InputError, choose
from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import Criteria, read_criteria
from mceval.criteria.scale import Scale
from mceval.criteria.violation import Violation
from mceval.scoring.cef import cef

Ranges = Mapping[str, tuple[float, float]]

FRACTION = (0, 1)
# Each rate is a share: these cells of the confusion matrix (TP, FP, FN, TN), out of those.
RATES = {
    "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
    "tpr": ((1, 0, 0, 0), (1, 0, 1, 0)),
    "fpr": ((0, 1, 0, 0), (0, 1, 0, 1)),
    "precision": ((1, 0, 0, 0), (1, 1, 0, 0)),
}


def cells(positive: Any, says: Any) -> Floats:
    """TP, FP, FN and TN. An example may be called positive in part, as a number from 0 to 1."""
    tp, fp = says[positive].sum(), says[~positive].sum()
    return np.array([tp, fp, positive.sum() - tp, (~positive).sum() - fp], dtype=float)


def share(name: str, counts: Floats) -> tuple[float, float]:
    """A rate's numerator and denominator."""
    part, whole = RATES[name]
    return float(counts @ part), float(counts @ whole)


def rates(counts: Floats) -> dict[str, float]:
    """Every rate. Precision is 0 if nothing is called positive."""
    shares = {name: share(name, counts) for name in RATES}
    return {name: part / whole if whole else 0.0 for name, (part, whole) in shares.items()}


def bind(criteria: Criteria, ranges: Ranges) -> Scale:
    """The criteria under the learner's own names, each with a range that no search can move.

    `ranges` holds the metrics that the learner measures, with the default range of each.
    """
    bound = read_criteria([_bound(criterion, ranges) for criterion in read_criteria(criteria)])
    return Scale.of(bound, np.zeros((1, len(bound))))


def _bound(criterion: Criterion, ranges: Ranges) -> Criterion:
    try:
        name = choose(criterion.name, ranges, "metric")
    except InputError as error:
        raise InputError(f"{error} The learner can only aim at what it measures.") from None
    if criterion.values is not None:
        raise InputError(f"Criterion {name!r} has `values`, which name candidates. Drop them.")
    if not criterion.is_mean or criterion.source.casefold() != name:
        raise InputError(
            f"Criterion {name!r} asks for {criterion.title}, and the learner measures plain {name} "
            "on all its examples. Drop the keys that ask for that."
        )
    if isinstance(criterion.limit, tuple):
        raise InputError(f"Criterion {name!r}: the learner takes a limit on one side only.")
    low, high = criterion.range or ranges[name]
    if ranges[name] == FRACTION and (low < 0 or high > 1):
        raise InputError(
            f"Criterion {name!r} has the range [{low:g}, {high:g}], and the learner measures "
            "it as a fraction. State its range, limit and target within [0, 1]."
        )
    return replace(criterion, name=name, range=(low, high))


def assess(
    measures: dict[str, float], scale: Scale
) -> tuple[dict[str, float], tuple[Violation, ...]]:
    """A model's metrics with their `cef`, and the limits that they break."""
    values = np.array([[measures[name] for name in scale.names]])
    broken = tuple(
        Violation(scale.names[i], float(values[0, i]), float(scale.limit[i]))
        for i in np.flatnonzero(~scale.meets(values)[0])
    )
    return measures | {"cef": float(cef(values, scale)[0])}, broken
