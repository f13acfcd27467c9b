"""Who is chosen. The verdict, the reasons, the flips, the report and a race all start from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from mceval.base.tolerance import Flags, Floats, equal

REAL_CHANCE, LONG_SHOT = 0.05, 0.25
TIE = 3.5  # Monte Carlo standard errors


def has_a_chance(feasible: Floats, observed: Flags) -> Flags:
    """Who has a real chance to qualify, given who did as `observed` on each data set.

    CEF gives 0 both to a broken limit and to the worst that qualifies, so by expected CEF alone any
    long shot would beat the safe one of two candidates. One that did qualify, on too few cases to
    make that likely, is still the best guess unless another is far likelier.
    """
    if len(observed) > 1:
        return feasible * len(observed) >= REAL_CHANCE - 1e-9
    least = np.where(observed[0], 1e-6, REAL_CHANCE)
    likeliest = feasible.max(axis=-1, keepdims=True)
    return np.asarray(feasible >= np.maximum(least, LONG_SHOT * likeliest) - 1e-9)


@dataclass(frozen=True, eq=False)
class Pick:
    """The highest expected CEF, of the candidates with a real chance to qualify.

    Whoever is behind by no more than Monte Carlo error ties with it.

    Attributes:
        candidates: Their names.
        merit: Candidates × criteria, averaged over the draws; a broken limit counts as 0.
        noise: A stack of such tables, which vary as `merit` does from seed to seed.
        weights: The criteria's weights, averaged over the draws.
        feasible: The probability that each candidate qualifies.
        observed: Data sets × candidates: whether it did so on the observed means.
    """

    candidates: Sequence[str]
    merit: Floats
    noise: Floats
    weights: Floats
    feasible: Floats
    observed: Flags

    @cached_property
    def scores(self) -> Floats:
        """Each candidate's expected CEF."""
        return self.merit @ self.weights

    @cached_property
    def eligible(self) -> Flags:
        return has_a_chance(self.feasible, self.observed)

    @cached_property
    def tolerance(self) -> Floats:
        """How far each may be behind the leader, and still tie."""
        scores = self.noise @ self.weights
        leader = np.where(self.eligible, self.scores, -1).argmax()
        return np.asarray(TIE * (scores - scores[:, [leader]]).std(axis=0))

    @cached_property
    def chosen(self) -> Flags:
        return near_the_top(self.scores, self.eligible, self.tolerance)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Those of the chosen, sorted."""
        return tuple(sorted(compress(self.candidates, self.chosen)))

    @property
    def first(self) -> int:
        """The place of the chosen candidate. Of several, it is the least sure to qualify."""
        return int(np.where(self.chosen, self.feasible, np.inf).argmin())


def near_the_top(scores: Floats, eligible: Flags, tolerance: Floats | float = 0) -> Flags:
    """The eligible candidates that lead, or are within their tolerance of it."""
    top = scores.max(axis=-1, keepdims=True, where=eligible, initial=0)
    return np.asarray(eligible & (equal(scores, top) | (top - scores < tolerance)))
