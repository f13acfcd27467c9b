"""From sheets to the plain DataFrame, with the facts about it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from mceval.base.words import listing
from mceval.results.cases import CASE, PREDICTION, TRUTH, has_predictions
from mceval.results.facts import Facts, Goal, as_read, facts_of, kinds_of
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.case_keys import KEYLESS
from mceval.results.reader.columns import Column, labels
from mceval.results.reader.layout import COLUMN_FLAGS, Layout
from mceval.results.reader.measures import meaning, stated_goal
from mceval.results.reader.overview import doubtful_names, summarize
from mceval.results.reader.paths import placed
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.steps import read_sheets, tried
from mceval.results.table import cell_id, count_groups, keys_of, metrics_of


def table_of(
    sheets: list[Sheet], options: Mapping[str, Any], certain: bool, is_partial: bool = False
) -> pd.DataFrame:
    """The sheets as one table. If they are one that was read before, its facts still hold."""
    frame = sheets[0].frame if len(sheets) == 1 else None
    earlier = Facts() if frame is None else facts_of(frame)
    positive = earlier.positive if TRUTH in sheets[0].cells and not options.get(TRUTH) else ""
    layout = Layout(keep=earlier.kept, positive=positive, is_partial=is_partial).given(options)
    first, *others = placed(sheets)
    sheets = [first.describing(_descriptions(earlier)), *others]
    try:
        sheet = read_sheets(sheets, layout)
    except UnclearError as question:
        raise tried(question, sheets, layout) from None
    table, facts = _finished(sheet, earlier)
    # One way of a doubt is the one that was taken.
    if sheet.doubt and (doubt := tried(sheet.doubt, sheets, layout)).ways[1:]:
        if certain:
            raise doubt
        facts = replace(facts, doubt=doubt.as_note(), notes=[*facts.notes, doubt.as_note()])
    if is_partial and frame is None:
        facts = replace(facts, source=listing(dict.fromkeys(s.name for s in sheets), most=3))
    stated = {*earlier.stated, *(name for name, value in options.items() if value)}
    return as_read(table, replace(facts, kept=list(layout.keep), stated=sorted(stated)))


def needs_no_reading(table: pd.DataFrame, options: Mapping[str, Any]) -> bool:
    """Whether it was read already, and the settings say nothing more about its columns or rows."""
    layout = Layout().given(options)
    is_open = replace(layout, metric=None, pages=(), cases=False, by_dataset=False) == Layout()
    return is_open and (CASE in table or not layout.cases) and _is_read(table)


def _is_read(table: pd.DataFrame) -> bool:
    """Whether `read_results` made this table, and nothing done to it since calls for a reading."""
    if table.empty or facts_of(table).kinds != kinds_of(table) or not table.index.is_unique:
        return False
    keys = keys_of(table)
    faults = facts_of(table).faults.items()
    return (
        table.index.names == [None]
        and all(table[name].isin([cell]).any() for name, (cell, _) in faults)
        and all(is_string_dtype(table[key]) and table[key].notna().all() for key in keys)
        and count_groups(table, keys) == len(table)
    )


def _descriptions(earlier: Facts) -> list[str]:
    """The columns that an earlier reading of cases kept as text, though they may hold numbers."""
    texts = [name for name, kind in earlier.kinds if not kind.startswith("float")]
    settled = (*COLUMN_FLAGS, PREDICTION, *earlier.faults)
    return [name for name in texts if name not in settled] if CASE in texts else []


def _finished(sheet: Sheet, earlier: Facts) -> tuple[pd.DataFrame, Facts]:
    """The plain DataFrame. What an earlier reading knew of the file stands while it is true."""
    cells = sheet.cells
    numeric = {name for name, dtype in cells.dtypes.items() if dtype.kind == "f"}
    table = pd.DataFrame(
        {name: cells[name].array if name in numeric else _text(cells[name]) for name in cells},
        copy=False,
    )
    faults = {name: [fault.cell, fault.message] for name, fault in sheet.faults.items()}
    for name, (cell, message) in earlier.faults.items():
        if name in faults and (table[name] == cell).any():
            faults[name] = [cell, message]
    unread = {name: faults.pop(name) for name, fault in sheet.faults.items() if fault.damaged}
    notes = [
        *doubtful_names(cells),
        *sheet.notes,
        *filter(None, [sheet.hint]),
        *(f"The column {name} is not used. {unread[name][1]}" for name in unread),
    ]
    is_repeated = "run" in table and "dataset" not in table and CASE not in table
    has_seeds = any("seed" in name.casefold() for name in sheet.origins.get("run", ()))
    return table, Facts(
        source=earlier.source or sheet.name,
        summary=summarize(sheet),
        hint=sheet.hint,
        notes=list(dict.fromkeys(notes)),
        units={**earlier.units, **sheet.units},
        converted={**earlier.converted, **sheet.converted},
        asides=[name for name in (*earlier.asides, *sheet.asides) if name in table],
        design=(earlier.design or sheet.design) if is_repeated else "",
        goals={**earlier.goals, **_goals(sheet)},
        excluded=[*earlier.excluded, *sheet.excluded],
        unread=unread,
        texts=faults,
        places=_places(sheet, earlier.places),
        seeded=CASE in table and "run" in table and (has_seeds or earlier.seeded),
        keyless=CASE in table and (earlier.keyless or KEYLESS in sheet.remarks),
        positive=sheet.positive if has_predictions(table) else "",
    )


def _goals(sheet: Sheet) -> dict[str, Goal]:
    """Those that its tool states; and that of a title, if no metric's name could be meant."""
    metrics = metrics_of(sheet.cells)
    are_vague = all(not (known := meaning(name)) or known.kind == "vague" for name in metrics)
    if (goal := stated_goal(sheet.title)) and are_vague:
        return dict.fromkeys(metrics, goal)
    return {name: goal for name, goal in sheet.goals.items() if name in metrics}


def _text(column: Column) -> Any:
    """Text, with an empty cell as a missing one."""
    spelled = column if column.dtype == "category" else labels(column)
    names = spelled.cat.categories
    return (names.where(names != "") if "" in names else names).array.take(
        spelled.cat.codes.to_numpy()
    )


def _places(sheet: Sheet, earlier: Mapping[str, str]) -> dict[str, str]:
    cells, places = sheet.cells, {}
    for metric in metrics_of(cells):
        values = cells[metric].to_numpy()
        for bad in () if np.isfinite(values).all() else (np.isnan(values), np.isinf(values)):
            if bad.any():
                cell = cell_id(cells.iloc[int(bad.argmax())], metric)
                place = sheet.place(cells.index[int(bad.argmax())], metric)
                places[cell] = earlier.get(cell, place)
    return places
