"""The criteria's goals, ranges and targets, checked against what was observed."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mceval.base.errors import InputError
from mceval.base.notes import Kind, Note
from mceval.base.options import option
from mceval.base.tolerance import at_least, equal
from mceval.base.words import distinct_numbers, listing
from mceval.criteria.criterion import LARGEST
from mceval.estimates.bounds import check_units, doubtful_goals
from mceval.estimates.evidence import Evidence


def about_ranges(evidence: Evidence) -> list[Note]:
    """Refuse values that lie outside their ranges. Returns notes on what is in doubt."""
    _check_ranges(evidence)
    _check_infinite(evidence)
    _check_signed(evidence)
    by_column = [replace(c, name=c.source) for c in evidence.criteria]
    return [
        *doubtful_goals(evidence.given, by_column),
        *check_units(evidence.given, by_column, evidence.means),
        *_unstated_ranges(evidence),
        *(Note(text, Kind.TARGET) for text in _idle_targets(evidence)),
    ]


def _check_ranges(evidence: Evidence) -> None:
    means, scale, names = evidence.means, evidence.scale, evidence.candidates
    if len(huge := np.argwhere(np.abs(means) > LARGEST)):
        _, c, m = huge[0]
        raise InputError(
            f"The mean {scale.names[m]} of {names[c]} is beyond ±{LARGEST:g}, too large to compute "
            "with. If it stands for a failure, leave the cell empty."
        )
    if len(outside := np.argwhere(~(at_least(means, scale.low) & at_least(scale.high, means)))):
        d, c, m = outside[0]
        low, high = scale.low[d, 0, m], scale.high[d, 0, m]
        value, _ = distinct_numbers(means[d, c, m], np.clip(means[d, c, m], low, high))
        place = f" on {evidence.datasets[d]}" if evidence.datasets[d] else ""
        what = f"The mean {scale.names[m]}" if scale.criteria[m].is_mean else scale.names[m]
        raise InputError(
            f"{what} of {names[c]}{place} is {value}, outside the criterion's range "
            f"[{low:g}, {high:g}]. Check the units (percent or fraction?), or widen the range."
        )


def _check_infinite(evidence: Evidence) -> None:
    """No finite value can stand in for an infinite one, where the mean then meets its limit."""
    for _, c, m in np.argwhere(evidence.filled & evidence.scale.meets(evidence.means)):
        criterion, name = evidence.criteria[m], evidence.candidates[c]
        if criterion.limit is not None and name in evidence.measurements[m].infinite:
            raise InputError(
                f"{name} has an infinite {criterion.source}, so its mean is infinite, and meets "
                f"the limit only because {option('missing', 'worst')} made that finite. Write what "
                "such a result costs, or put the limit on a percentile."
            )


def _check_signed(evidence: Evidence) -> None:
    """The best bias is 0. Refuse what would take a large one of the other sign for a good one."""
    for m, each in enumerate(evidence.measurements):
        c, means = each.criterion, evidence.means[0, :, m]
        if not each.is_bias or (isinstance(c.limit, tuple) and len(c.sides) == 1):
            continue
        within = means[evidence.scale.meets(evidence.means)[0, :, m]]
        misled = c.weight and (np.argsort(-c.sign * within) != np.argsort(abs(within))).any()
        if misled or len(c.sides) == 1 or c.margin is not None:
            size = abs(c.worst_acceptable or 2)
            raise InputError(
                f"Criterion {c.name!r}: the best bias is 0, and a large one of the other sign "
                f"would count as good. Write weight = 0 and limit = [-{size:g}, {size:g}], with no "
                "margin. If one side is harmless, write -inf or inf for it."
            )


def _unstated_ranges(evidence: Evidence) -> list[Note]:
    if not (free := [c.name for c in evidence.criteria if c.range is None and c.weight > 0]):
        return []
    where = " on each data set" if evidence.by_dataset else ""
    alone = " With one candidate, that gives it 1." if len(evidence.candidates) == 1 else ""
    text = (
        f"No range is stated for {listing(free)}, so the candidates' own lowest and highest "
        f"means{where} serve: scores then depend on who else is in the table.{alone}"
    )
    return [Note(text, Kind.NO_RANGE)]


def _idle_targets(evidence: Evidence) -> list[str]:
    means, scale = evidence.means, evidence.scale
    notes, on_target = [], equal(means, scale.target)
    past = (scale.sign * means > scale.sign * scale.target) & ~on_target
    short_of_1 = np.asarray((on_target & (scale.merit(means) < 1)).any(axis=0))
    for m, name in enumerate(scale.names):
        if means.shape[1] > 1 and past[..., m].all():
            notes.append(
                f"Every candidate is past the target of {name}, {scale.target[m]:g}, so it "
                "separates nobody. Is the target in the units of the results?"
            )
        if level := listing(compress(evidence.candidates, short_of_1[:, m])):
            notes.append(
                f"Exactly on the target of {name}: {level}. Only a better value counts as 1; "
                "ease the target a little if that one should."
            )
    return notes
