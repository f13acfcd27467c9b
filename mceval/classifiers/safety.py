"""Limits judged by cross-validation, and a safety distance from them.

A limit that is met in training is often broken on new data, for two reasons: the model fits its
own examples better than others, and those examples are only a sample. Predictions on held-out
folds take away the first, and `check_limits` stops there. A confidence bound on them allows for the
second. While a bound falls short of its limit, `keep_distance` gives the learner a stricter limit
to train for, and tries it again.

The bound is exact for one fixed model (Clopper and Pearson). Here it is approximate: it pools
five models, none of which is the final one, and the first round that passes may be a lucky one.
"""

import math
import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats, at_least
from mceval.base.words import counted, distinct_numbers, listing
from mceval.classifiers.aims import RATES, cells, rates, share
from mceval.criteria.scale import Scale
from mceval.criteria.violation import HELD_OUT, Violation
from mceval.estimates.binomial import upper_bound

# Trains on examples and their classes for a scale, and returns what predicts with the model.
Learn = Callable[[Floats, Flags, Scale, RandomState], Callable[[Floats], Flags]]

FOLDS, MOST_ROUNDS = 5, 5
CHECK_FOLDS = 3  # every example is still held out once, and every default fit pays for these
# A limit is too fine for the sample if a model right at it would most likely make no mistake.
EVEN_ODDS = 0.5
# A round keeps this much of the error that a limit allowed: enough of a move to matter, and not so
# much that one noisy round gives away the other criteria.
LEAST_KEPT, MOST_KEPT = 0.3, 0.7
_CASES = {"tpr": "positive example", "fpr": "negative example", "precision": "predicted positive"}


def check_limits(
    learn: Learn,
    X: Floats,
    positive: Flags,
    scale: Scale,
    violations: tuple[Violation, ...],
    random: RandomState,
) -> tuple[Violation, ...]:
    """The violations in training, then those on held-out data, of which `fit`'s caller is warned.

    The caller is also warned of a limit that the examples are too few to judge.
    """
    broken = {violation.criterion for violation in violations}
    guarded = [i for i in _guarded(scale) if scale.names[i] not in broken]
    if not guarded:
        return violations
    found: tuple[Violation, ...] = ()
    if (folds := min(CHECK_FOLDS, _smaller_class(positive))) < 2:
        doubts = ["One class has only 1 example, so none can be held out."]
    else:
        random = deepcopy(random)  # the caller may go on to draw other models from this generator
        splits = _splits(X, positive, folds, random)
        counts = _cross_validate(learn, X, positive, scale, splits, random)
        evidence = _evidence(*counts, scale, scale, guarded, EVEN_ODDS)
        found = _broken(evidence, scale)
        unbroken = evidence.drop(index=[violation.criterion for violation in found])
        doubts = [
            doubt
            for name, row in unbroken.iterrows()
            if (doubt := _too_few(str(name), row, scale, EVEN_ODDS))
        ]
    if found:
        _warn(
            f"Not every limit holds in {folds}-fold cross-validation: {listing(found)}. "
            "Pass confidence=0.9 to train for stricter limits."
        )
    if doubts:
        _warn(f"Not every limit can be judged on held-out data. {' '.join(doubts)}")
    return violations + found


def keep_distance(
    learn: Learn, X: Floats, positive: Flags, scale: Scale, confidence: Any, random: Any
) -> tuple[Scale, pd.DataFrame]:
    """The scale to train for, and the held-out evidence on each limit of a rate.

    It is the first round in which every bound meets its limit, or else the nearest miss.
    """
    guarded = _guarded(scale)
    _check(confidence, guarded, positive)
    mirrored = partial(_mirrored, signs=scale.sign[guarded])
    splits = _splits(X, positive, FOLDS, random)
    allowed = room = mirrored(scale.limit[guarded])
    rounds = []
    for _ in range(MOST_ROUNDS):
        limits = scale.limit.copy()
        limits[guarded] = np.where(room < allowed, mirrored(room), limits[guarded])
        aim = replace(scale, limit=limits)
        counts = _cross_validate(learn, X, positive, aim, splits, random)
        evidence = _evidence(*counts, scale, aim, guarded, confidence)
        errors, cases = _errors(counts[1], scale, guarded)
        shortfall = np.maximum(upper_bound(errors, cases, confidence) - allowed, 0).sum()
        rounds.append((shortfall, aim, evidence))
        # With no error left to remove, a stricter limit could only cost.
        movable = ~evidence["shown"].to_numpy() & (errors > 0) & (room > 0)
        if not movable.any():
            break
        # A limit with room to spare in training has no effect, so the move starts further in.
        start = np.clip(mirrored(evidence["training"]), room / 2, room)
        kept = _most_errors(allowed, cases, confidence) / np.maximum(errors, 1)
        room = np.where(movable, start * np.clip(kept, LEAST_KEPT, MOST_KEPT), room)
    _, aim, evidence = min(rounds, key=lambda each: each[0])
    return aim, evidence


def conclude(
    evidence: pd.DataFrame, violations: tuple[Violation, ...], scale: Scale, confidence: float
) -> tuple[tuple[Violation, ...], pd.DataFrame]:
    """The final model's violations and evidence. The caller of `fit` is warned of any doubt."""
    doubts = [
        _too_few(str(name), row, scale, confidence) or _doubt(str(name), row)
        for name, row in evidence[~evidence["shown"]].iterrows()
    ]
    if doubts:
        _warn(
            f"The data do not show with {100 * confidence:g}% confidence that every limit will "
            f"hold. {' '.join(doubts)} The nearest miss is kept."
        )
    # The folds speak for other models, and cannot vouch for one that fails on its own examples.
    broken = evidence.index.isin([violation.criterion for violation in violations])
    found = _broken(evidence[~broken], scale)
    return violations + found, evidence.assign(shown=evidence["shown"] & ~broken)


def _warn(problem: str) -> None:
    """At the line that called `fit`."""
    warnings.warn(f"{problem} Add examples, or relax a limit.", ConvergenceWarning, stacklevel=5)


def _guarded(scale: Scale) -> list[int]:
    """The places of the rates that have a limit."""
    return [i for i, c in enumerate(scale.criteria) if c.name in RATES and c.limit is not None]


def _mirrored(values: Any, signs: Any) -> Floats:
    """Rates as shares of errors, or the reverse."""
    return np.asarray(np.where(signs > 0, 1 - np.asarray(values), values))


def _errors(counts: Floats, scale: Scale, guarded: list[int]) -> tuple[Floats, Floats]:
    """The errors behind each of these rates, and the cases among which they were made."""
    hits, cases = np.array([share(scale.names[i], counts) for i in guarded]).T
    return np.where(scale.sign[guarded] > 0, cases - hits, hits), cases


def _evidence(
    trained: Floats,
    held_out: Floats,
    scale: Scale,
    aim: Scale,
    guarded: list[int],
    confidence: float,
) -> pd.DataFrame:
    names, signs = [scale.names[i] for i in guarded], scale.sign[guarded]
    errors, cases = _errors(held_out, scale, guarded)
    bound = upper_bound(errors, cases, confidence)
    columns = {
        "limit": scale.limit[guarded],
        "trained_for": aim.limit[guarded],
        "training": [rates(trained)[name] for name in names],
        "held_out": [rates(held_out)[name] for name in names],
        "bound": _mirrored(bound, signs),
        "cases": cases.astype(int),
        "shown": at_least(_mirrored(scale.limit[guarded], signs), bound),
    }
    return pd.DataFrame(columns, pd.Index(names, name="criterion"))


def _broken(evidence: pd.DataFrame, scale: Scale) -> tuple[Violation, ...]:
    """The limits that the held-out rates break."""
    values = evidence["held_out"].reindex(scale.names).to_numpy()
    return tuple(
        Violation(scale.names[i], float(values[i]), float(scale.limit[i]), HELD_OUT)
        for i in np.flatnonzero(~scale.meets(values[None])[0] & ~np.isnan(values))
    )


def _too_few(name: str, row: Any, scale: Scale, confidence: float) -> str:
    """Why not even a faultless model could show this limit to hold, or "" if it could."""
    allowed = float(_mirrored(row["limit"], scale.sign[scale.names.index(name)]))
    if allowed <= 0:
        return f"No sample can show that {name} is exactly {row['limit']:g}."
    if at_least(allowed, upper_bound(0, row["cases"], confidence)):
        return ""
    needed = math.ceil(math.log1p(-confidence) / math.log1p(-allowed))
    return (
        f"Even with no mistake, the limit {row['limit']:g} on {name} takes "
        f"{counted(needed, _CASES.get(name, 'example'))}, not {row['cases']:,}."
    )


def _doubt(name: str, row: Any) -> str:
    bound, limit = distinct_numbers(row["bound"], row["limit"], 3)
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
    if (fewest := _smaller_class(positive)) < FOLDS:
        raise InputError(
            f"A safety distance takes {FOLDS} folds, and one class has only "
            f"{counted(fewest, 'example')}. Add examples, or leave confidence out."
        )


def _smaller_class(positive: Flags) -> int:
    return int(min(positive.sum(), (~positive).sum()))


def _splits(X: Floats, positive: Flags, folds: int, random: RandomState) -> list[Any]:
    return list(StratifiedKFold(folds, shuffle=True, random_state=random).split(X, positive))


def _cross_validate(
    learn: Learn, X: Floats, positive: Flags, aim: Scale, splits: list[Any], random: RandomState
) -> tuple[Floats, Floats]:
    """The confusion matrices on the training parts and on the held-out parts, each added up."""
    trained, held_out = np.zeros(4), np.zeros(4)
    for train, test in splits:
        says = learn(X[train], positive[train], aim, random)(X)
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
