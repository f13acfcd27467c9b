"""Whether values are drawn as a rate: between two ends, at which most of them lie.

Student's t takes twenty equal values for certain, and three rare costs for all there can be. A
rate's Beta distribution allows for the cases that were not seen.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Flags, Floats
from mceval.estimates.estimate import Ends
from mceval.results.table import Codes

MOST, NEARLY_ALL = 0.5, 0.8
USUAL = [(0.0, 1.0), (0.0, 100.0)]


@dataclass(frozen=True)
class Levels:
    """What a whole column shows, with the rows of all candidates.

    Attributes:
        ends: Its stated range, or 0 and 1, or 0 and 100, if its values are outcomes between them.
        is_rate: Whether most of the column lies at those ends.
        floor: Its lowest value, and what the nearest candidate has when it is above that.
        ceiling: What the nearest candidate has when it is below the highest value, and that value.
        stated: Its stated range.
    """

    ends: Ends | None = None
    is_rate: bool = False
    floor: Ends | None = None
    ceiling: Ends | None = None
    stated: Ends | None = None

    @classmethod
    def of(cls, values: Floats, candidate: Codes, stated: Ends | None, *, averages: bool) -> Self:
        """With `averages`, each value may be the mean of many outcomes, as that of a run is."""
        known, owner = values[np.isfinite(values)], candidate[np.isfinite(values)]
        if not known.size:
            return cls()
        low, high = float(known.min()), float(known.max())
        # Zeros alone do not show their unit, but a range may.
        options = [stated, *USUAL] if stated in USUAL else [*USUAL, stated]
        ends = next((e for e in options if e and e[0] <= low and high in e), None)
        at_ends = np.isin(known, ends or ())
        # The accuracies of folds may reach 1 too, but nobody's swing from one end to the other.
        if ends and averages and not at_ends.all():
            swinging = np.intersect1d(owner[known == ends[0]], owner[known == ends[1]])
            ends = ends if swinging.size else None
        is_rate = bool(ends and at_ends.mean() >= MOST)
        last = np.empty(owner.max() + 1)
        last[owner] = known
        if (known == last[owner]).all():  # a property of each candidate, such as its size
            return cls() if averages and low < high else cls(ends, is_rate)

        def means(chosen: Flags) -> Floats:
            rows = np.bincount(owner[chosen])
            return np.bincount(owner[chosen], known[chosen])[rows > 0] / rows[rows > 0]

        above, below = float(means(known > low).min()), float(means(known < high).max())
        return cls(ends, is_rate, (low, above), (below, high), stated)

    def ends_for(self, values: Floats) -> Ends | None:
        """The ends between which one candidate's mean is drawn; None for Student's t."""
        if self.ends and (self.is_rate or np.mean(np.isin(values, self.ends)) >= MOST):
            return self.ends
        low, high = float(values.min()), float(values.max())
        if low < high:
            # Most values must lie at a bound, or an unseen one could as well lie beyond them.
            lowest, highest = zip(*USUAL, self.stated or USUAL[0], strict=True)
            bounds = [low] if low in lowest else []
            bounds += [high] if high in highest else []
            lumped = any(np.mean(values == bound) >= NEARLY_ALL for bound in bounds)
            return (low, high) if lumped and high - low > 1e-9 * max(-low, high) else None
        if self.floor and low == self.floor[0] < self.floor[1]:
            return self.floor
        return self.ceiling if self.ceiling and self.ceiling[0] < high == self.ceiling[1] else None
