"""Units that stand in a column of their own, as `time_unit` does beside `real_time`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.words import listing
from mceval.results.reader.columns import count_distinct, sample
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import is_counter, is_setting, is_spread, statistic_in, words
from mceval.results.reader.sheet import Fault, Sheet, distinct, label, labels
from mceval.results.table import KEYS, metrics_of
from mceval.results.units import factor, is_duration, is_size, is_unit, smallest, unit_in

_UNIT = {"unit", "units", "currency"}


def holds_units(column: "pd.Series[Any]") -> bool:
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
        if metrics := list(_described(sheet, source)):
            sheet = _converted(sheet, metrics, source)
        else:
            sheet = _without_conflicts(sheet, source)
    return sheet


def _without_conflicts(sheet: Sheet, source: str) -> Sheet:
    """The metric that it could describe has a unit in its name, and the two must agree."""
    units = labels(sheet.cells[source])
    fitting = {
        name: [factor(unit, own) for unit in units.cat.categories if unit]
        for name in metrics_of(sheet.cells)
        if (own := unit_in(name)) and any(factor(unit, own) for unit in units.cat.categories)
    }
    if len(fitting) != 1 or set(*fitting.values()) == {1}:
        return sheet
    [metric] = fitting
    row = units.index[[bool(u) and factor(u, unit_in(metric)) != 1 for u in units]][0]
    problem = f"{units[row]!r} is not the unit that {metric!r} names. Delete one or the other."
    return _unusable(sheet, metric, row, f"{sheet.where(row, source)}: {problem}")


def _unusable(sheet: Sheet, metric: str, row: int, message: str) -> Sheet:
    shown = sheet.cells[metric].map(label)
    sheet = replace(sheet, faults={**sheet.faults, metric: Fault(shown[row], message)})
    return sheet.having(sheet.cells.assign(**{metric: shown}))


def _described(sheet: Sheet, source: str) -> Iterator[str]:
    """The metrics that share its name; else those that could be in its units, or its neighbour."""
    free = [
        name
        for name in metrics_of(sheet.cells)
        if not (sheet.units.get(name) or unit_in(name) or is_setting(name) or is_counter(name))
    ]
    stem = set(words(source).split()) - _UNIT
    if stem and (own := [name for name in free if stem <= set(words(name).split())]):
        yield from own
        return
    units = [text for text in sample(sheet.cells[source]) if text]
    if stem and not all(map(is_unit, units)):
        return
    fits = "time" if all(map(is_duration, units)) else "cost" if all(map(is_size, units)) else ""
    kinds = {name: known.kind if (known := meaning(name)) else "vague" for name in free}
    if not {"%", "percent"} & set(map(str.casefold, units)):
        # Beside an accuracy, a unit is a ward or a department.
        free = [name for name in free if kinds[name] != "share"]
    main = [name for name in free if kinds[name] == fits]
    if not main:
        able = [n for n in free if not is_spread(n) and (kinds[n] == "vague" or not fits)]
        before = [n for n in able if sheet.columns.index(n) < sheet.columns.index(source)]
        main = before[-1:] or able[:1]
    for name in free:
        # Its spread and its other statistics go with it: "Score Error", "median".
        extends = any(words(name).startswith(f"{words(each)} ") for each in main)
        if name in main or extends or statistic_in(name) == words(name):
            yield name


def _converted(sheet: Sheet, metrics: list[str], source: str) -> Sheet:
    cells = sheet.cells
    codes, written = distinct(cells[source])
    units, filled = [label(unit) for unit in written], cells[metrics].notna().any(axis=1).to_numpy()
    used = list(dict.fromkeys(units[code] for code in pd.unique(codes[filled])))
    if len(used) < 2:
        return replace(sheet, units={**sheet.units, **{m: u for m in metrics for u in used if u}})
    if odd := [unit for unit in used if not factor(unit, used[0])]:
        if "dataset" in cells and (
            count_distinct(cells, ["dataset", source]) == count_distinct(cells, ["dataset"])
        ):
            return sheet.noting(
                f"The unit of {listing(metrics)} differs between data sets: {listing(used)}."
            )
        row = cells.index[int(np.argmax((codes == units.index(odd[0])) & filled))]
        for metric in metrics:
            message = (
                f"{sheet.where(row, source)}: {odd[0]!r} cannot be converted into {used[0]!r}, "
                f"which {metric} has above. Write each metric in one unit."
            )
            sheet = _unusable(sheet, metric, row, message)
        return sheet
    into = "s" if factor(used[0], "s") else smallest(used)
    ratios = [(factor(unit, into) or 1).as_integer_ratio() for unit in units]
    above, below = np.array(ratios, dtype=float)[codes].T
    others = {metric: [unit for unit in used if unit != into] for metric in metrics}
    sheet = replace(sheet, units={**sheet.units, **dict.fromkeys(metrics, into)})
    sheet = replace(sheet, converted={**sheet.converted, **others})
    # The column of units must stay true, or a second reading would convert them again.
    new = {metric: cells[metric] * above / below for metric in metrics} | {source: into}
    note = f"The values of {listing(metrics)} are written in {listing(used)}, and read in {into}."
    return sheet.having(cells.assign(**new), note=note)
