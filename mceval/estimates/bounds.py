"""Goals that the values speak against, and bounds that are plainly in other units."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mceval.base.errors import UnitsError
from mceval.base.notes import Kind, Note
from mceval.base.tolerance import Floats
from mceval.base.words import number
from mceval.criteria.criterion import Criterion, assumption
from mceval.results.direction import direction
from mceval.results.facts import facts_of
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import words
from mceval.results.table import unit_of
from mceval.results.units import factor

NEAR, FAR, VERY_FAR = 10, 30, 100  # how many times a bound may lie beyond the candidates' means


def check_units(table: pd.DataFrame, criteria: list[Criterion], means: Floats) -> list[Note]:
    """Refuse a bound that makes sense only in another unit. Returns notes on those in doubt."""
    notes = []
    for position, criterion in enumerate(criteria):
        values = means[..., position].ravel()
        has_the_columns_unit = criterion.values is None and not criterion.per
        if has_the_columns_unit and values.min() >= 0 and values.any():
            _check_share(criterion, values, unit_of(table, criterion.name))
            notes += _check_scale(criterion, values, table)
    return notes


def _beyond(bound: float, values: Floats) -> float:
    """By what factor a bound lies outside the values; 1 if it lies among them."""
    return float(max(values.min() / bound, bound / values.max(), 1))


def _refusal(criterion: Criterion, values: Floats, what: str, unit: str, meant: str) -> UnitsError:
    seen = " to ".join(dict.fromkeys(map(number, (values.min(), values.max()))))
    return UnitsError(
        f"Criterion {criterion.name!r}: the {what} seems to be in other units than the results, "
        f"whose means are {seen}{unit}. {meant}"
    )


def _check_share(criterion: Criterion, values: Floats, unit: str) -> None:
    """Percent against fraction."""
    named, limit, stated = meaning(criterion.name), criterion.worst_acceptable, criterion.range
    is_share = bool(named and named.kind == "share")
    is_rate = bool({"fpr", "fnr", "fdr", "rate"} & set(words(criterion.name).split()))
    if unit not in ("", "%") or not (unit or is_share or is_rate) or values.max() > 100:
        return
    in_fractions = not unit and values.max() <= 1
    if in_fractions and is_share and stated and stated[1] == 100:
        meant = "Write it in fractions, or put % in the column's name if it is in percent."
        raise _refusal(criterion, values, f"range [{stated[0]:g}, 100]", "", meant)
    # A range settles the units, except that nobody asks for an accuracy of at least 0.95%.
    if not limit or limit < 0 or (stated and not (is_share and stated[1] == 100)):
        return
    best = np.array([values.max() if criterion.goal == "max" else values.min()])
    if in_fractions and 1 < limit <= 100:
        likely = limit / 100
        is_plain = _beyond(likely, values) <= NEAR and (is_share or _beyond(limit, values) >= NEAR)
    elif values.max() > 1 and (limit < 1 or (limit == 1 and is_share)) and best[0] > 0:
        likely, is_plain = limit * 100, best[0] / limit > 2 * NEAR
    else:
        return
    if is_plain and (is_share or _beyond(likely, values) <= NEAR):
        meant = f"Write limit = {likely:g}."
        meant += "" if stated else " If you do mean it, state a range too."
        raise _refusal(criterion, values, f"limit {limit:g}", unit, meant)


def _check_scale(criterion: Criterion, values: Floats, table: pd.DataFrame) -> list[Note]:
    """Seconds against milliseconds, and the like."""
    unit, stated = unit_of(table, criterion.name), criterion.range
    bound = stated[1] if stated else criterion.worst_acceptable
    if not unit or unit == "%" or not bound or bound < 0 or _beyond(bound, values) < FAR:
        return []
    what = f"range [{stated[0]:g}, {bound:g}]" if stated else f"limit {bound:g}"
    subject, ask = f"The {what} of {criterion.name}", "Is it in the units of the results?"
    # The file shows other numbers than the table does, so a slip is easy.
    converted = facts_of(table).converted.get(criterion.name, ())
    for written in converted:
        likely = bound * float(factor(written, unit) or 1)
        # 60 beside 850ms is a minute, unless 60 ms would tell the candidates apart.
        is_near = min(values.min(), values.max() / (NEAR / 2)) <= likely <= values.max() * NEAR / 2
        if _beyond(likely, values) <= NEAR if stated else is_near:
            meant = (
                f"Cells in {written} are read in {unit}, so write {likely:g} for {bound:g} "
                f"{written}. If you do mean {bound:g} {unit}, add ({unit}) to the column's name."
            )
            raise _refusal(criterion, values, what, f" {unit}", meant)
    if _beyond(bound, values) < VERY_FAR:
        return [Note(f"{subject} is taken to be in {unit}.")] if converted else []
    if stated:
        wide = f"{subject} is in {unit}, and so wide that the criterion hardly counts. {ask}"
        return [Note(wide, Kind.QUESTION)]
    # A number of bytes against a column in MB, or a full count against one in millions.
    size = float(factor(unit, "byte") or 1000 * (factor(unit, "k") or 0))
    if size >= 1e6 and _beyond(bound / size, values) <= NEAR:
        meant = f"Write it in {unit}, as limit = {bound / size:g}."
        raise _refusal(criterion, values, what, f" {unit}", meant)
    likely = bound * 1000 if bound < values.min() else bound / 1000
    if _beyond(likely, values) > NEAR:
        return []
    if (bound < values.min()) == (criterion.goal == "min"):
        meant = f"Write it in {unit}, as limit = {likely:g}. If you do mean it, state a range too."
        raise _refusal(criterion, values, what, f" {unit}", meant)
    loose = f"{subject} is in {unit}, and everyone meets it over {VERY_FAR} times. {ask}"
    return [Note(loose, Kind.QUESTION)]


def doubtful_goals(table: pd.DataFrame, criteria: Iterable[Criterion]) -> list[Note]:
    """Notes on goals that are only guesses, or that the values speak against."""
    measured = [c for c in criteria if c.values is None]
    notes = [
        f"No value of {c.name} is above 0, so it looks negated, and the goal min then picks the "
        'worst. If so, set goal = "max".'
        for c in measured
        if c.goal == "min" and c.name in table and direction(table, c.name).negated
    ]
    if assumed := assumption(measured):
        notes.append(
            f"The answer is given {assumed}, which is only a guess. Check the goal in the "
            "criteria file, and delete its line `guessed = true`."
        )
    return [Note(text, Kind.QUESTION) for text in notes]
