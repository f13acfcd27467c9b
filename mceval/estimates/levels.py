"""Whether values are drawn as a rate: between two ends, at which most of them lie.

Student's t takes twenty equal values for certain, and three rare costs for all there can be. A
rate's Beta distribution allows for the cases that were not seen.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Floats
from mceval.estimates.curves import Ends
from mceval.results.table import Codes

MOST, NEARLY_ALL = 0.5, 0.8


@dataclass(frozen=True)
class Levels:
    """What a whole column shows.

    Attributes:
        ends: Its stated range, or 0 and 1, or 0 and 100: whichever it fills, if any.
        is_rate: Whether most of the column lies at those ends.
        floor: Its lowest value, and the mean of the others; if it varies from case to case.
        ceiling: The mean of all but its highest value, and that value.
    """

    ends: Ends | None = None
    is_rate: bool = False
    floor: Ends | None = None
    ceiling: Ends | None = None

    @classmethod
    def of(cls, values: Floats, candidate: Codes, stated: Ends | None = None) -> Self:
        known, owner = values[~np.isnan(values)], candidate[~np.isnan(values)]
        if not known.size:
            return cls()
        low, high = float(known.min()), float(known.max())
        usual = [(0.0, 1.0), (0.0, 100.0)]
        # Zeros alone do not show their unit, but a range may.
        options = [stated, *usual] if stated in usual else [*usual, stated]
        ends = next((e for e in options if e and e[0] <= low and high in e), None)
        is_rate = bool(ends and np.isin(known, ends).mean() >= MOST)
        last = np.empty(owner.max() + 1)
        last[owner] = known
        if (known == last[owner]).all():  # a property of each candidate, such as its size
            return cls(ends, is_rate)
        floor = low, float(known[known > low].mean())
        return cls(ends, is_rate, floor, (float(known[known < high].mean()), high))

    def ends_for(self, values: Floats) -> Ends | None:
        """The ends between which one candidate's mean is drawn; None for Student's t."""
        if self.ends and (self.is_rate or np.isin(values, self.ends).mean() >= MOST):
            return self.ends
        low, high = float(values.min()), float(values.max())
        if low < high:
            lumped = max(np.mean(values == low), np.mean(values == high)) >= NEARLY_ALL
            return (low, high) if lumped and high - low > 1e-9 * max(-low, high) else None
        if self.floor and low == self.floor[0] < self.floor[1]:
            return self.floor
        return self.ceiling if self.ceiling and self.ceiling[0] < high == self.ceiling[1] else None


UNKNOWN = Levels()
