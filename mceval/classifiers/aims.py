"""What a learner or a scorer aims at: its criteria, and how a model fared."""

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

# The metrics that can be measured, each with its default range. One of the user's own has none.
Ranges = Mapping[str, tuple[float, float] | None]
Violations = tuple[Violation, ...]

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


def with_ranges(criteria: Criteria, ranges: Ranges, remedy: str) -> tuple[Criterion, ...]:
    """The criteria under their metrics' own names, each with a range that no search can move."""
    return read_criteria([_with_range(each, ranges, remedy) for each in read_criteria(criteria)])


def _with_range(criterion: Criterion, ranges: Ranges, remedy: str) -> Criterion:
    try:
        if criterion.values is not None:
            raise InputError(f"Criterion {criterion.name!r} has `values`, which name candidates.")
        name = choose(criterion.name, ranges, "metric")
    except InputError as error:
        raise InputError(f"{error} {remedy}") from None
    if ranges[name] and not (criterion.is_mean and (criterion.column or name).casefold() == name):
        raise InputError(
            f"Criterion {name!r} asks for {criterion.title}, and only plain {name} on all the "
            "examples is measured here. Drop the keys that ask for that."
        )
    if not (ends := criterion.range or ranges[name]):
        raise InputError(f"Criterion {name!r} needs a range, as no other models supply one.")
    if ranges[name] is FRACTION and (ends[0] < 0 or ends[1] > 1):
        raise InputError(
            f"Criterion {name!r} has the range {list(ends)}, and is measured as a fraction. "
            "State its range, limit and target within [0, 1]."
        )
    return replace(criterion, name=name, range=ends)


def bind(criteria: Criteria, ranges: Ranges) -> Scale:
    """The scale of a learner that measures these metrics."""
    remedy = (
        "A learner can only aim at what it measures, and only CEFRuleClassifier measures rules."
    )
    bound = with_ranges(criteria, ranges, remedy)
    if two_sided := [c.name for c in bound if isinstance(c.limit, tuple)]:
        raise InputError(f"Criterion {two_sided[0]!r}: a learner takes a limit on one side only.")
    return Scale.of(bound, np.zeros((1, len(bound))))


def fitness(values: Floats, scale: Scale, *, graded: bool = True) -> Floats:
    """CEF where every limit is met. Elsewhere minus the shortfall if graded, and 0 if not."""
    return cef(values, scale) - scale.shortfall(values) if graded else cef(values, scale)


def cef_of(measures: Mapping[str, float], scale: Scale) -> float:
    """The CEF of one model's metrics."""
    return float(cef(np.array([[measures[name] for name in scale.names]]), scale)[0])


def broken_limits(measures: Mapping[Any, float], scale: Scale, dataset: str = "") -> Violations:
    """The limits that these metrics break. A criterion that is not among them breaks none."""
    values = np.array([measures.get(name, np.nan) for name in scale.names])
    return tuple(
        Violation(scale.names[i], float(values[i]), float(scale.limit[i]), dataset)
        for i in np.flatnonzero(~scale.meets(values) & ~np.isnan(values))
    )
