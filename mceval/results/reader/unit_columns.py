"""Units that stand in a column of their own, as `time_unit` does beside `real_time`."""

from dataclasses import replace

import numpy as np

from mceval.base.words import listing
from mceval.results.reader.columns import Column, label, labels, sample
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import is_counter, is_setting, is_spread, is_summary, words
from mceval.results.reader.sheet import Fault, Sheet
from mceval.results.table import KEYS, metrics_of
from mceval.results.units import factor, is_duration, is_size, is_unit, smallest, unit_in

_UNIT = {"unit", "units", "currency"}


def holds_units(column: Column) -> bool:
    """Whether it is named so, or every cell is a unit. S, M and L are sizes, and not units."""
    if column.dtype.kind in "fiub" or column.name in KEYS:
        return False
    texts = [text for text in sample(column) if text]
    if _UNIT & set(words(str(column.name)).split()):
        return any(not text[0].isdigit() for text in texts)
    return all(map(is_unit, texts)) and any(len(t) > 1 and t.lower() != "min" for t in texts)


def apply_unit_columns(sheet: Sheet) -> Sheet:
    """Bring each metric that such a column describes into one unit."""
    sources = [name for name in sheet.columns if holds_units(sheet.cells[name])]
    # The longest name claims first, or `time_unit` would take `load_time` from `load_time_unit`.
    for source in sorted(sources, key=lambda name: -len(words(name).split())):
        metrics = metrics_of(sheet.cells)
        metrics = [c for c in metrics if not (c in sheet.units or is_setting(c) or is_counter(c))]
        units = list(filter(None, sample(sheet.cells[source])))
        # One that names its unit is described only if no other is, and then the two must agree.
        named = [name for name in metrics if any(factor(unit, unit_in(name)) for unit in units)]
        described = _described(sheet, source, units, [c for c in metrics if not unit_in(c)])
        if described := described or (named if len(named) == 1 else []):
            sheet = _converted(sheet, described, source)
    return sheet


def _described(sheet: Sheet, source: str, units: list[str], free: list[str]) -> list[str]:
    """The metrics that share its name; else those that could be in its units, or its neighbour."""
    stem = set(words(source).split()) - _UNIT
    own = [name for name in free if stem <= set(words(name).split())]
    if stem and (own or not all(map(is_unit, units))):
        return own
    fits = "time" if all(map(is_duration, units)) else "cost" if all(map(is_size, units)) else ""
    kinds = {name: known.kind if (known := meaning(name)) else "vague" for name in free}
    if not {"%", "percent"} & set(map(str.casefold, units)):
        # Beside an accuracy, a unit is a ward or a department.
        free = [name for name in free if kinds[name] != "share"]
    able = [name for name in free if not is_spread(name) and (kinds[name] == "vague" or not fits)]
    before = [name for name in able if sheet.columns.index(name) < sheet.columns.index(source)]
    main = [name for name in free if kinds[name] == fits] or before[-1:] or able[:1]
    # Its spread and its other statistics go with it: "Score Error", "median".
    starts = tuple(f"{words(name)} " for name in main)
    return [name for name in free if f"{words(name)} ".startswith(starts) or is_summary(name)]


def _converted(sheet: Sheet, metrics: list[str], source: str) -> Sheet:
    cells, stated = sheet.cells, unit_in(metrics[0])
    units = labels(cells[source])[cells[metrics].notna().any(axis="columns")]
    used = [unit for unit in units.unique() if unit or not stated]
    first = stated or next(iter(used), "")
    ratios = {unit: factor(unit, first) for unit in used}
    odd = [unit for unit in used if not ratios[unit] or (stated and ratios[unit] != 1)]
    if odd and not stated and sheet.count(["dataset", source]) == sheet.count(["dataset"]):
        return sheet.noting(f"The unit of {listing(metrics)} differs by data set: {listing(used)}.")
    for name in metrics if odd else ():
        row, shown = (units == odd[0]).idxmax(), cells[name].map(label)
        message = (
            f"{sheet.place(row, source)}: {odd[0]!r} is not the unit that {name!r} has in its name "
            f"or above, which is {first!r}. Write each metric in one unit."
        )
        faults = {**sheet.faults, name: Fault(shown[row], message)}
        sheet = replace(sheet.assign({name: shown}), faults=faults)
    if odd or stated or not first:
        return sheet
    into = first if len(used) == 1 else "s" if factor(first, "s") else smallest(used)
    sheet = replace(sheet, units={**sheet.units, **dict.fromkeys(metrics, into)})
    if len(used) == 1:
        return sheet
    written = labels(cells[source]).cat
    exact = [(factor(unit, into) or 1).as_integer_ratio() for unit in written.categories]
    above, below = np.array(exact, dtype=float)[written.codes].T
    others = dict.fromkeys(metrics, sorted(set(used) - {into}))
    # The column of units must stay true, or a second reading would convert them again.
    sheet = sheet.assign({name: cells[name] * above / below for name in metrics} | {source: into})
    note = f"The values of {listing(metrics)} are written in {listing(used)}, and read in {into}."
    return replace(sheet.noting(note), converted={**sheet.converted, **others})
