"""The criteria's goals, bounds and targets, checked against what was observed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, UnitsError
from mceval.base.notes import Kind, Note
from mceval.base.options import option
from mceval.base.tolerance import Floats, at_least, equal
from mceval.base.words import distinct_numbers, listing, number
from mceval.criteria.criterion import LARGEST, Criterion, assumption
from mceval.estimates.evidence import Evidence
from mceval.results.direction import direction
from mceval.results.facts import facts_of
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import words
from mceval.results.table import unit_of
from mceval.results.units import factor

NEAR, FAR, VERY_FAR = 10, 30, 100  # how many times a bound may lie beyond the candidates' means


def about_ranges(evidence: Evidence) -> Iterator[Note]:
    """Refuse criteria that cannot be meant for these values. Yields notes on those in doubt."""
    _check_ranges(evidence)
    _check_infinite(evidence)
    _check_signed(evidence)
    by_column = [replace(c, name=c.source) for c in evidence.criteria]
    yield from (Note(text, Kind.QUESTION) for text in _doubtful_goals(evidence.given, by_column))
    for m, criterion in enumerate(by_column):
        yield from _check_units(evidence.given, criterion, evidence.means[..., m])
    if free := [c.name for c in evidence.criteria if c.range is None and c.weight > 0]:
        where = " on each data set" if evidence.by_dataset else ""
        alone = " With one candidate, that gives it 1." if len(evidence.candidates) == 1 else ""
        text = (
            f"No range is stated for {listing(free)}, so the candidates' own lowest and highest "
            f"means{where} serve: scores then depend on who else is in the table.{alone}"
        )
        yield Note(text, Kind.NO_RANGE)
    yield from (Note(text, Kind.TARGET) for text in _idle_targets(evidence))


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


def _idle_targets(evidence: Evidence) -> Iterator[str]:
    means, scale = evidence.means, evidence.scale
    on_target = equal(means, scale.target)
    past = (scale.sign * means > scale.sign * scale.target) & ~on_target
    short_of_1 = np.asarray((on_target & (scale.merit(means) < 1)).any(axis=0))
    for m, name in enumerate(scale.names):
        if means.shape[1] > 1 and past[..., m].all():
            yield (
                f"Every candidate is past the target of {name}, {scale.target[m]:g}, so it "
                "separates nobody. Is the target in the units of the results?"
            )
        if level := listing(compress(evidence.candidates, short_of_1[:, m])):
            yield (
                f"Exactly on the target of {name}: {level}. Only a better value counts as 1; "
                "ease the target a little if that one should."
            )


def _check_units(table: pd.DataFrame, criterion: Criterion, values: Floats) -> Iterator[Note]:
    """Refuse a bound that lies far from the values, and near them in another usual unit.

    One that may only be generous gets a note.
    """
    if criterion.values is not None or criterion.per or values.min() < 0 or not values.any():
        return
    unit, stated = unit_of(table, criterion.name), criterion.range
    bound = stated[1] if stated else criterion.worst_acceptable
    if unit in ("", "%"):
        _check_share(criterion, values, unit)
        return
    if not bound or bound < 0 or _beyond(bound, values) < FAR:
        return
    # The file shows other numbers than the table does, so a slip is easy.
    converted = facts_of(table).converted.get(criterion.name, ())
    for written in converted:
        likely = bound * float(factor(written, unit) or 1)
        # 60 beside 850ms is a minute, unless 60 ms would tell the candidates apart.
        is_near = min(values.min(), values.max() / (NEAR / 2)) <= likely <= values.max() * NEAR / 2
        if _beyond(likely, values) <= NEAR if stated else is_near:
            remedy = (
                f"Cells in {written} are read in {unit}, so write {likely:g} for {bound:g} "
                f"{written}. If you do mean {bound:g} {unit}, add ({unit}) to the column's name."
            )
            raise _in_other_units(criterion, values, unit, remedy)
    what = f"range [{stated[0]:g}, {bound:g}]" if stated else f"limit {bound:g}"
    if _beyond(bound, values) < VERY_FAR:
        if converted:
            yield Note(f"The {what} of {criterion.name} is taken to be in {unit}.")
        return
    # A number of bytes against a column in MB, or a full count against one in millions.
    size = float(factor(unit, "byte") or 1000 * (factor(unit, "k") or 0))
    is_count = size >= 1e6 and _beyond(bound / size, values) <= NEAR
    likely = bound / size if is_count else bound * 1000 if bound < values.min() else bound / 1000
    is_near, is_loose = _beyond(likely, values) <= NEAR, criterion.sign * (values.min() - bound) > 0
    if not stated and (is_count or (is_near and not is_loose)):
        raise _in_other_units(criterion, values, unit, _write_limit(criterion, likely))
    if stated or is_near:
        text = f"The {what} of {criterion.name} is in {unit}, and so loose that it hardly counts."
        yield Note(f"{text} Is it in the units of the results?", Kind.QUESTION)


def _check_share(criterion: Criterion, values: Floats, unit: str) -> None:
    """Percent against fraction."""
    named, limit, stated = meaning(criterion.name), criterion.worst_acceptable, criterion.range
    is_share = bool(named and named.kind == "share")
    is_rate = bool({"fpr", "fnr", "fdr", "rate"} & set(words(criterion.name).split()))
    if not (unit or is_share or is_rate) or values.max() > 100:
        return
    in_fractions, up_to_100 = not unit and values.max() <= 1, stated and stated[1] == 100
    if in_fractions and is_share and up_to_100:
        remedy = "Write the range in fractions, or put % in the column's name if it is in percent."
        raise _in_other_units(criterion, values, unit, remedy)
    # A range settles the units, except that nobody asks for an accuracy of at least 0.95%.
    if not limit or limit < 0 or (stated and not (is_share and up_to_100)):
        return
    if in_fractions and 1 < limit <= 100:
        likely = limit / 100
        is_plain = _beyond(likely, values) <= NEAR and (is_share or _beyond(limit, values) >= NEAR)
    elif values.max() > 1 and (limit < 1 or (limit == 1 and is_share)):
        likely, best = limit * 100, values.max() if criterion.goal == "max" else values.min()
        is_plain = best / limit > 2 * NEAR and (is_share or _beyond(likely, values) <= NEAR)
    else:
        return
    if is_plain:
        raise _in_other_units(criterion, values, unit, _write_limit(criterion, likely))


def _beyond(bound: float, values: Floats) -> float:
    """By what factor a bound lies outside the values; 1 if it lies among them."""
    return float(max(values.min() / bound, bound / values.max(), 1))


def _write_limit(criterion: Criterion, limit: float) -> str:
    otherwise = "" if criterion.range else " If you do mean it, state a range too."
    return f"Write limit = {limit:g}.{otherwise}"


def _in_other_units(criterion: Criterion, values: Floats, unit: str, remedy: str) -> UnitsError:
    seen = " to ".join(dict.fromkeys(map(number, (values.min(), values.max()))))
    return UnitsError(
        f"Criterion {criterion.name!r}: its limit or range seems to be in other units than the "
        f"results, whose means are {f'{seen} {unit}'.strip()}. {remedy}"
    )


def _doubtful_goals(table: pd.DataFrame, criteria: list[Criterion]) -> Iterator[str]:
    """Those that the values speak against, or that are only guesses."""
    measured = [c for c in criteria if c.values is None]
    for c in measured:
        if c.goal == "min" and c.name in table and direction(table, c.name).negated:
            yield (
                f"No value of {c.name} is above 0, so it looks negated, and the goal min then "
                'picks the worst. If so, set goal = "max".'
            )
    if assumed := assumption(measured):
        yield (
            f"The answer is given {assumed}, which is only a guess. Check the goal in the "
            "criteria file, and delete its line `guessed = true`."
        )
