"""A second reading of the same rows, in which units that were taken as independent go together.

The rule for every doubt is that it changes any answer that it could reverse. Here that means that a
pass, a significant difference or a pick must hold under both readings. The second one counts only
where the rows speak for it, by an F-test of how much it raises the variance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from mceval.base.tolerance import difference
from mceval.estimates.designs.design import Grouping
from mceval.estimates.estimate import Estimate
from mceval.estimates.evidence import Evidence
from mceval.results.cases import FAILURE_RATE


@dataclass(frozen=True, eq=False)
class Reading:
    """The `evidence` as it would be under a `grouping`, beside the `first` reading."""

    first: Evidence
    grouping: Grouping
    evidence: Evidence

    def matters(self, column: int, *names: str) -> bool:
        """Whether a candidate's estimate, or the difference of two, varies more than it seemed."""
        places = [self.first.candidates.index(name) for name in names]
        seemed, grouped = (
            [evidence.measurements[column].estimates[c] for c in places]
            for evidence in (self.first, self.evidence)
        )
        most = self.grouping.count - 1
        df = sum({estimate.frame: min(estimate.df or most, most) for estimate in grouped}.values())
        chance = scipy.special.chdtri(df, self.grouping.level) / df
        return bool(_error(grouped) ** 2 > max(chance, 1 + 1e-9) * _error(seemed) ** 2)


def second_readings(evidence: Evidence) -> Iterator[Reading]:
    """One for each way in which the design's units may go together."""
    for part in evidence.experiments:
        grid = part.measurements[0].grid
        for grouping in part.design.groupings(grid, part.given) if part.design else ():
            samples = {name: grouping.samples[name] for name in evidence.candidates}
            # The groups of a worst group are taken as fixed.
            moved = [c for c in part.criteria if c.worst_of != grouping.column]
            measurements = [
                replace(each, given=samples) if each.criterion in moved else each
                for each in evidence.measurements
            ]
            yield Reading(evidence, grouping, replace(evidence, measurements=measurements))


def where_all_worked(evidence: Evidence, names: Sequence[str]) -> Evidence | None:
    """With the weighted criteria on the cases where none of these candidates failed, if any did.

    One that fails on the hard cases is otherwise measured on the easy ones alone.
    """
    measurements = list(evidence.measurements)
    for m, each in enumerate(measurements):
        design, counts = evidence.on(m).design, each.criterion.weight > 0
        may_fail = FAILURE_RATE in each.grid.table and each.criterion.source != FAILURE_RATE
        if counts and may_fail and design and design.paired and not design.by_dataset:
            measurements[m] = each.where_all_worked(names)
    if measurements == list(evidence.measurements):
        return None
    return replace(evidence, measurements=measurements)


def _error(estimates: list[Estimate]) -> float:
    if len(estimates) == 2 and estimates[0].frame == estimates[1].frame:
        return float(np.linalg.norm(difference(estimates[0].influence, estimates[1].influence)))
    return float(np.linalg.norm(np.concatenate([estimate.influence for estimate in estimates])))
