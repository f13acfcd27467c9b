"""Who is chosen. The verdict, the reasons, the flips and the report all start from here."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Flags, Floats
from mceval.estimates.field import Field
from mceval.scoring.cef import leaders

REAL_CHANCE, LONG_SHOT = 0.05, 0.25


def has_a_chance(field: Field, feasible: Floats) -> Flags:
    """Who has a real chance to qualify, if only on one of the data sets.

    CEF gives 0 both to a broken limit and to the worst that qualifies, so by expected CEF alone any
    long shot would beat the safe one of two candidates.
    """
    if len(field.means) > 1:
        return feasible * len(field.means) >= REAL_CHANCE - 1e-9
    return np.asarray(feasible >= max(REAL_CHANCE, LONG_SHOT * feasible.max()) - 1e-9)


@dataclass(frozen=True, eq=False)
class Pick:
    """The highest expected CEF, of the candidates with a real chance to qualify.

    Attributes:
        merit: Candidates × criteria, averaged over the draws; a broken limit counts as 0.
        weights: The criteria's weights, averaged likewise.
        scores: Each candidate's expected CEF.
        feasible: The probability that it qualifies.
        eligible: Who can be chosen at all.
        chosen: Who is.
        names: Their names.
    """

    merit: Floats
    weights: Floats
    scores: Floats
    feasible: Floats
    eligible: Flags
    chosen: Flags
    names: tuple[str, ...]

    @classmethod
    def of(cls, field: Field, merit: Floats, weights: Floats, feasible: Floats) -> Self:
        scores, eligible = merit @ weights, has_a_chance(field, feasible)
        chosen = leaders(scores, eligible)
        return cls(merit, weights, scores, feasible, eligible, chosen, field.named(chosen))

    @property
    def first(self) -> int:
        """The place of the chosen candidate. Of several, it is the least sure to qualify."""
        return int(np.where(self.chosen, self.feasible, np.inf).argmin())
