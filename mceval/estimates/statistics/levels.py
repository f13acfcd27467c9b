"""Whether values are drawn as a rate: between two ends, at which most of them lie.

Student's t takes twenty equal values for certain, and three rare costs for all there can be. A
rate's Beta distribution allows for the cases that were not seen.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Floats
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
        averages: Whether each value may be the mean of many outcomes, as that of a run is.
    """

    ends: Ends | None = None
    is_rate: bool = False
    averages: bool = False

    @classmethod
    def of(cls, values: Floats, candidate: Codes, stated: Ends | None, *, averages: bool) -> Self:
        known, owner = values[np.isfinite(values)], candidate[np.isfinite(values)]
        if not known.size:
            return cls()
        low, high = float(known.min()), float(known.max())
        # Zeros alone do not show their unit, but a range may.
        options = [stated, *USUAL] if stated in USUAL else [*USUAL, stated]
        ends = next((e for e in options if e and e[0] <= low and high in e), None)
        at_ends, last = np.isin(known, ends or ()), np.empty(owner.max() + 1)
        last[owner] = known
        is_property = low < high and (known == last[owner]).all()
        if averages and (is_property or not at_ends.all()):
            return cls(averages=True)  # the accuracies of folds may reach 1, and are no outcomes
        return cls(ends, bool(at_ends.mean() >= MOST), averages)

    def ends_for(self, values: Floats) -> Ends | None:
        """The ends between which one candidate's mean is drawn; None for Student's t."""
        if self.ends and (self.is_rate or np.mean(np.isin(values, self.ends)) >= MOST):
            return self.ends
        is_rare = values.min() == 0 < values.max() and np.mean(values == 0) >= NEARLY_ALL
        return (0.0, float(values.max())) if is_rare and not self.averages else None
