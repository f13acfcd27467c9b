"""A safety distance from each limit, worked out by cross-validation.

A limit that is met in training is often broken on new data, for two reasons: the model fits its
own examples better than others, and those examples are only a sample. Predictions on held-out
folds take away the first, and a confidence bound on them allows for the second. While a bound
falls short of its limit, the learner is given a stricter limit to train for, and tried again.

The bound is exact for one fixed model (Clopper and Pearson). Here it is approximate: it pools
five models, none of which is the final one, and the first round that passes may be a lucky one.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats, at_least
from mceval.base.words import counted, distinct_numbers
from mceval.classifiers.aims import RATES, cells, rates, share
from mceval.criteria.scale import Scale
from mceval.criteria.violation import Violation
from mceval.estimates.binomial import upper_bound

# Trains on examples and their classes for a scale, and returns what predicts with the model.
Learn = Callable[[Floats, Flags, Scale], Callable[[Floats], Flags]]

FOLDS, MOST_ROUNDS = 5, 5
# A round keeps this much of the error that a limit allowed: enough of a move to matter, and not so
# much that one noisy round gives away the other criteria.
LEAST_KEPT, MOST_KEPT = 0.3, 0.7
_CASES = {"tpr": "positive example", "fpr": "negative example", "precision": "predicted positive"}


def keep_distance(
    learn: Learn, X: Floats, positive: Flags, scale: Scale, confidence: Any, random: Any
) -> tuple[Scale, pd.DataFrame]:
    """The scale to train for, and the held-out evidence on each limit of a rate.

    It is the first round in which every bound meets its limit, or else the nearest miss.
    """
    guarded = [i for i, c in enumerate(scale.criteria) if c.name in RATES and c.limit is not None]
    _check(confidence, guarded, positive)
    names, more_is_better = [scale.names[i] for i in guarded], scale.sign[guarded] > 0

    def mirrored(values: Any) -> Floats:
        """A rate as a share of errors, or the reverse."""
        return np.asarray(np.where(more_is_better, 1 - np.asarray(values), values))

    splits = list(StratifiedKFold(FOLDS, shuffle=True, random_state=random).split(X, positive))
    allowed = room = mirrored(scale.limit[guarded])
    rounds = []
    for _ in range(MOST_ROUNDS):
        limits = scale.limit.copy()
        limits[guarded] = np.where(room < allowed, mirrored(room), limits[guarded])
        aim = replace(scale, limit=limits)
        trained, held_out = _cross_validate(learn, X, positive, aim, splits)
        hits, cases = np.array([share(name, held_out) for name in names]).T
        errors = np.where(more_is_better, cases - hits, hits)
        bound = upper_bound(errors, cases, confidence)
        shown = at_least(allowed, bound)
        evidence = {
            "limit": scale.limit[guarded],
            "trained_for": limits[guarded],
            "training": [rates(trained)[name] for name in names],
            "held_out": [rates(held_out)[name] for name in names],
            "bound": mirrored(bound),
            "cases": cases.astype(int),
            "shown": shown,
        }
        rounds.append((np.maximum(bound - allowed, 0).sum(), aim, evidence))
        # With no error left to remove, a stricter limit could only cost.
        movable = ~shown & (errors > 0) & (room > 0)
        if not movable.any():
            break
        # A limit with room to spare in training has no effect, so the move starts further in.
        start = np.clip(mirrored(evidence["training"]), room / 2, room)
        kept = _most_errors(allowed, cases, confidence) / np.maximum(errors, 1)
        room = np.where(movable, start * np.clip(kept, LEAST_KEPT, MOST_KEPT), room)
    _, aim, evidence = min(rounds, key=lambda each: each[0])
    return aim, pd.DataFrame(evidence, pd.Index(names, name="criterion"))


def conclude(
    evidence: pd.DataFrame, violations: Sequence[Violation], scale: Scale, confidence: float
) -> pd.DataFrame:
    """The evidence for the final model, with a warning to the caller of `fit` if it falls short."""
    signs = dict(zip(scale.names, scale.sign, strict=True))
    doubts = [
        _doubt(str(name), row, signs[str(name)], confidence)
        for name, row in evidence[~evidence["shown"]].iterrows()
    ]
    if doubts:
        warnings.warn(
            f"The data do not show with {100 * confidence:g}% confidence that every limit will "
            f"hold. {' '.join(doubts)} The nearest miss is kept. Add examples, or relax a limit.",
            ConvergenceWarning,
            stacklevel=3,
        )
    # The folds speak for other models, and cannot vouch for one that fails on its own examples.
    broken = evidence.index.isin([violation.criterion for violation in violations])
    return evidence.assign(shown=evidence["shown"] & ~broken)


def _doubt(name: str, row: Any, sign: float, confidence: float) -> str:
    allowed = 1 - row["limit"] if sign > 0 else row["limit"]
    if allowed <= 0:
        return f"No sample can show that {name} is exactly {row['limit']:g}."
    bound, limit = distinct_numbers(row["bound"], row["limit"], 3)
    if upper_bound(0, row["cases"], confidence) > allowed:
        needed = math.ceil(math.log1p(-confidence) / math.log1p(-allowed))
        return (
            f"Even with no mistake, the limit {limit} on {name} takes "
            f"{counted(needed, _CASES.get(name, 'example'))}, not {row['cases']:,}."
        )
    return (
        f"Held out, {name} is {row['held_out']:.3g} and may truly be {bound}, "
        f"against the limit {limit}."
    )


def _check(confidence: Any, guarded: list[int], positive: Flags) -> None:
    if not isinstance(confidence, Real) or not 0.5 <= float(confidence) < 1:
        raise InputError(
            f"confidence is {confidence!r}. Give a number from 0.5 to below 1, such as 0.9, "
            "or None for no safety distance."
        )
    if not guarded:
        raise InputError(
            "confidence keeps a distance from limits on accuracy, tpr, fpr or precision, and the "
            "criteria state none. Add a limit, or leave confidence out."
        )
    if (fewest := int(min(positive.sum(), (~positive).sum()))) < FOLDS:
        raise InputError(
            f"A safety distance takes {FOLDS} folds, and one class has only "
            f"{counted(fewest, 'example')}. Add examples, or leave confidence out."
        )


def _cross_validate(
    learn: Learn, X: Floats, positive: Flags, aim: Scale, splits: list[Any]
) -> tuple[Floats, Floats]:
    """The confusion matrices on the training parts and on the held-out parts, each added up."""
    trained, held_out = np.zeros(4), np.zeros(4)
    for train, test in splits:
        says = learn(X[train], positive[train], aim)(X)
        trained += cells(positive[train], says[train])
        held_out += cells(positive[test], says[test])
    return trained, held_out


def _most_errors(allowed: Floats, cases: Floats, confidence: float) -> Floats:
    """How many held-out errors each limit can bear and still be shown. 0 if not even none."""
    passing = [
        (upper_bound(np.arange(n + 1), n, confidence) <= most).sum()
        for most, n in zip(allowed, cases, strict=True)
    ]
    return np.array([max(count - 1, 0) for count in passing], dtype=float)
