"""The criteria of a training: the paper's by default, with what is known of each learner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mceval.base.errors import InputError, choose
from mceval.base.words import listing
from mceval.criteria import Criterion
from mceval.estimates.predictions import OF_LABELS

# Table 3 of Lavesson and Davidsson.
PAPER = (
    Criterion("tpr", "max", weight=2, range=(0, 1), limit=0.70),
    Criterion("fpr", "min", weight=3, range=(0, 1), limit=0.30),
    Criterion("exp", "max", weight=1, range=(0, 1)),
    Criterion("tet", "min", weight=1, range=(0, 9.2), limit=1.0),
)
GOALS = dict.fromkeys([*OF_LABELS, "auc", "exp"], "max")
GOALS |= dict.fromkeys(["fpr", "log_loss", "brier", "tet"], "min")


def checked(criteria: Sequence[Criterion]) -> list[Criterion]:
    """Refuses, before any learning, a criterion that no learner will have a value for."""
    found = []
    for criterion in criteria:
        if criterion.values is None:
            try:
                metric = choose(criterion.source, GOALS, "metric")
            except InputError as error:
                raise InputError(f"Criterion {criterion.name!r}: {error}") from None
            if not criterion.is_mean:
                raise InputError(f"Criterion {criterion.name!r}: here it takes no statistic.")
            criterion = replace(criterion, column=None if metric == criterion.name else metric)
        rate = next((rate for rate in PAPER[:2] if rate.name == criterion.name.lower()), None)
        if rate and (criterion.values or criterion.source != rate.name):
            raise InputError(f"Criterion {criterion.name!r} is not that rate. Rename it.")
        if criterion.values is None and criterion.goal != GOALS[criterion.source]:
            raise InputError(
                f'Criterion {criterion.name!r} would reward the worse learner. Write goal = "'
                f'{GOALS[criterion.source]}".'
            )
        found.append(criterion)
    if all(criterion.values or criterion.source in ("exp", "tet") for criterion in found):
        raise InputError("No criterion asks that the labels be right. Add tpr and fpr.")
    if (asked := on_threshold(found)) and (asked == {"tpr"} or asked <= {"fpr", "precision"}):
        raise InputError(
            f"With {listing(sorted(asked))} alone, the best model would give nearly every text "
            "the same label. Ask for both tpr and fpr."
        )
    return found


def on_threshold(criteria: Sequence[Criterion]) -> set[str]:
    """The metrics asked for that depend on where the threshold lies."""
    return {c.source for c in criteria if c.weight or c.limit is not None} & set(OF_LABELS)


def completed(
    criteria: Sequence[Criterion], known: Mapping[str, Mapping[str, float]]
) -> list[Criterion]:
    """With the `known` values stated, and with both rates, which are always reported."""
    found = [
        replace(c, column=None, values=known[c.source])
        if c.values is None and c.source in known
        else c
        for c in criteria
    ]
    return found + [
        replace(rate, weight=0, limit=None)
        for rate in PAPER[:2]
        if not any(rate.name == c.source for c in criteria)
    ]
