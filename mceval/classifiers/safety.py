"""Limits judged by cross-validation, and a safety distance from them.

A limit that is met in training is often broken on new data, for two reasons: the model fits its
own examples better than others, and those examples are only a sample. Predictions on held-out
folds take away the first, and `check` stops there. A confidence bound on them allows for the
second. While a bound falls short of its limit, `keep_distance` gives the learner a stricter limit
to train for, and tries it again.

The bound is exact for one fixed model (Clopper and Pearson). Here it is approximate: it pools
five models, none of which is the final one, and the first round that passes may be a lucky one.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import replace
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
from mceval.classifiers.aims import RATES, Violations, broken_limits, cells, rates, share
from mceval.criteria.scale import Scale
from mceval.criteria.violation import HELD_OUT
from mceval.estimates.binomial import upper_bound

Predict = Callable[[Floats], Flags]
# Trains on examples and their classes for a scale, and returns what predicts with the model.
Learn = Callable[[Floats, Flags, Scale, RandomState], Predict]

FOLDS, MOST_ROUNDS = 5, 5
CHECK_FOLDS = 3  # every example is still held out once, and every default fit pays for these
# A limit is too fine for the sample if a model right at it would most likely make no mistake.
EVEN_ODDS = 0.5
# A round keeps this much of the error that a limit allowed: enough of a move to matter, and not so
# much that one noisy round gives away the other criteria.
LEAST_KEPT, MOST_KEPT = 0.3, 0.7
_CASES = {"tpr": "positive example", "fpr": "negative example", "precision": "predicted positive"}


class CrossValidation:
    """A learner, its examples, and the rates among its criteria that have a limit."""

    def __init__(self, learn: Learn, X: Floats, positive: Flags, scale: Scale, random: Any) -> None:
        self.learn, self.X, self.positive = learn, X, positive
        self.scale, self.random = scale, random
        self.guarded = scale.limited & np.isin(scale.names, list(RATES))
        self.names = np.array(scale.names)[self.guarded].tolist()
        self.smaller_class = int(min(positive.sum(), (~positive).sum()))

    def check(self, in_training: Violations) -> Violations:
        """The violations in training, then those on held-out data. Any doubt is a warning."""
        if set(self.names) <= set(_names(in_training)):
            return in_training
        if (folds := min(CHECK_FOLDS, self.smaller_class)) < 2:
            _warn("No limit can be judged: one class has only 1 example, so none can be held out.")
            return in_training
        evidence = self._evidence(self._splits(folds), self.scale, EVEN_ODDS)
        if found := self._broken(evidence, in_training):
            _warn(
                f"Not every limit holds in {folds}-fold cross-validation: {listing(found)}. "
                "Pass confidence=0.9 to train for stricter limits."
            )
        unbroken = evidence.drop(index=_names(in_training + found), errors="ignore")
        if doubts := list(filter(None, (_too_few(r, EVEN_ODDS) for r in unbroken.itertuples()))):
            _warn(f"Not every limit can be judged on held-out data. {' '.join(doubts)}")
        return in_training + found

    def keep_distance(self, confidence: Any) -> tuple[Scale, pd.DataFrame]:
        """The scale to train for, and the held-out evidence on each limit of a rate.

        It is the first round in which every bound meets its limit, or else the nearest miss.
        """
        self._require(confidence)
        splits, stated = self._splits(FOLDS), self.scale.limit[self.guarded]
        allowed = room = self._mirrored(stated)
        rounds = []
        for _ in range(MOST_ROUNDS):
            aim = replace(self.scale, limit=self.scale.limit.copy())
            aim.limit[self.guarded] = np.where(room < allowed, self._mirrored(room), stated)
            evidence = self._evidence(splits, aim, confidence)
            errors, cases = evidence["errors"].to_numpy(), evidence["cases"].to_numpy()
            shortfall = np.maximum(upper_bound(errors, cases, confidence) - allowed, 0).sum()
            rounds.append((shortfall, aim, evidence))
            # With no error left to remove, a stricter limit could only cost.
            movable = ~evidence["shown"].to_numpy() & (errors > 0) & (room > 0)
            if not movable.any():
                break
            # A limit with room to spare in training has no effect, so the move starts further in.
            start = np.clip(self._mirrored(evidence["training"]), room / 2, room)
            bearable = [_most_errors(a, n, confidence) for a, n in zip(allowed, cases, strict=True)]
            kept = np.clip(bearable / np.maximum(errors, 1), LEAST_KEPT, MOST_KEPT)
            room = np.where(movable, start * kept, room)
        _, aim, evidence = min(rounds, key=lambda each: each[0])
        return aim, evidence

    def conclude(
        self, evidence: pd.DataFrame, in_training: Violations, confidence: float
    ) -> tuple[Violations, pd.DataFrame]:
        """The final model's violations and evidence. Any doubt is a warning."""
        unshown = evidence[~evidence["shown"]].itertuples()
        if doubts := [_too_few(row, confidence) or _doubt(row) for row in unshown]:
            _warn(
                f"The data do not show with {100 * confidence:g}% confidence that every limit will "
                f"hold. {' '.join(doubts)} The nearest miss is kept."
            )
        # The folds speak for other models, and cannot vouch for one that fails on its own examples.
        shown = evidence["shown"] & ~evidence.index.isin(_names(in_training))
        public = evidence.drop(columns=["errors", "allowed"]).assign(shown=shown)
        return in_training + self._broken(evidence, in_training), public

    def _require(self, confidence: Any) -> None:
        if not isinstance(confidence, Real) or not 0.5 <= float(confidence) < 1:
            raise InputError(
                f"confidence is {confidence!r}. Give a number from 0.5 to below 1, such as 0.9, "
                "or None for no safety distance."
            )
        if not self.names:
            raise InputError(
                "confidence keeps a distance from limits on accuracy, tpr, fpr or precision, and "
                "the criteria state none. Add a limit, or leave confidence out."
            )
        if self.smaller_class < FOLDS:
            raise InputError(
                f"A safety distance takes {FOLDS} folds, and one class has only "
                f"{counted(self.smaller_class, 'example')}. Add examples, or leave confidence out."
            )

    def _splits(self, folds: int) -> list[Any]:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=self.random)
        return list(splitter.split(self.X, self.positive))

    def _evidence(self, splits: list[Any], aim: Scale, confidence: float) -> pd.DataFrame:
        """A row for each limit, from the folds' pooled confusion matrices."""
        trained, held_out = np.zeros(4), np.zeros(4)
        for train, test in splits:
            says = self.learn(self.X[train], self.positive[train], aim, self.random)(self.X)
            trained += cells(self.positive[train], says[train])
            held_out += cells(self.positive[test], says[test])
        hits, cases = np.array([share(name, held_out) for name in self.names]).T
        errors = np.where(self.scale.sign[self.guarded] > 0, cases - hits, hits)
        stated, bound = self.scale.limit[self.guarded], upper_bound(errors, cases, confidence)
        columns = {
            "limit": stated,
            "trained_for": aim.limit[self.guarded],
            "training": [rates(trained)[name] for name in self.names],
            "held_out": [rates(held_out)[name] for name in self.names],
            "bound": self._mirrored(bound),
            "cases": cases.astype(int),
            "shown": at_least(self._mirrored(stated), bound),
            "errors": errors,
            "allowed": self._mirrored(stated),
        }
        return pd.DataFrame(columns, pd.Index(self.names, name="criterion"))

    def _mirrored(self, values: Any) -> Floats:
        """Rates as shares of errors, or the reverse."""
        return np.asarray(np.where(self.scale.sign[self.guarded] > 0, 1 - values, values))

    def _broken(self, evidence: pd.DataFrame, known: Violations) -> Violations:
        """The limits that the held-out rates break, besides those that are known to be broken."""
        held_out = evidence["held_out"].drop(index=_names(known), errors="ignore")
        return broken_limits(held_out.to_dict(), self.scale, HELD_OUT)


def _names(violations: Violations) -> list[str]:
    return [violation.criterion for violation in violations]


def _warn(problem: str) -> None:
    """At the line that called `fit`."""
    warnings.warn(f"{problem} Add examples, or relax a limit.", ConvergenceWarning, stacklevel=5)


def _too_few(row: Any, confidence: float) -> str:
    """Why not even a faultless model could show this limit to hold, or "" if it could."""
    if row.allowed <= 0:
        return f"No sample can show that {row.Index} is exactly {row.limit:g}."
    if at_least(row.allowed, upper_bound(0, row.cases, confidence)):
        return ""
    needed = math.ceil(math.log1p(-confidence) / math.log1p(-row.allowed))
    return (
        f"Even with no mistake, the limit {row.limit:g} on {row.Index} takes "
        f"{counted(needed, _CASES.get(row.Index, 'example'))}, not {row.cases:,}."
    )


def _doubt(row: Any) -> str:
    bound, limit = distinct_numbers(row.bound, row.limit, 3)
    return (
        f"Held out, {row.Index} is {row.held_out:.3g} and may truly be {bound}, "
        f"against the limit {limit}."
    )


def _most_errors(allowed: float, cases: int, confidence: float) -> int:
    """How many held-out errors a limit can bear and still be shown. 0 if not even none."""
    return int((upper_bound(np.arange(1, cases + 1), cases, confidence) <= allowed).sum())
