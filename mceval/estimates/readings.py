"""A second reading of the same rows, in which units that were taken as independent go together.

The rule for every doubt is that it changes any answer that it could reverse. Here that means that a
pass, a significant difference or a pick must hold under both readings. The second one counts only
where the rows speak for it, by an F-test of how much it raises the variance.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import scipy

from mceval.base.errors import InputError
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
        design, table = evidence.on(m).design, each.grid.table
        is_paired = design and design.paired and not design.by_dataset and FAILURE_RATE in table
        if not (is_paired and each.criterion.weight) or each.criterion.source == FAILURE_RATE:
            continue
        failed = (table[FAILURE_RATE] == 1).to_numpy()
        lost = np.concatenate(
            [own.case[failed[rows]] for rows, own in map(each.given.__getitem__, names)]
        )
        kept = {name: ~np.isin(own.case, lost) for name, (_, own) in each.given.items()}
        given = {
            name: (rows[kept[name]], own[kept[name]]) for name, (rows, own) in each.given.items()
        }
        shared = replace(each, given=given)
        with suppress(InputError):  # those that are left may all have one label
            if (
                len(lost)
                and all(own.size > 1 for _, own in shared.samples.values())
                and shared.estimates
            ):
                measurements[m] = shared
    return (
        None
        if measurements == list(evidence.measurements)
        else replace(evidence, measurements=measurements)
    )


def _error(estimates: list[Estimate]) -> float:
    if len(estimates) == 2 and estimates[0].frame == estimates[1].frame:
        return float(np.linalg.norm(difference(estimates[0].influence, estimates[1].influence)))
    return float(np.linalg.norm(np.concatenate([estimate.influence for estimate in estimates])))
