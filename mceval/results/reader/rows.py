"""Rows that are not results: empty ones, remarks, and those with a key left blank."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags
from mceval.base.words import listing
from mceval.results.reader.columns import is_empty, is_text, sample
from mceval.results.reader.header import is_remark
from mceval.results.reader.keys import Chosen, set_keys
from mceval.results.reader.names import is_spread, is_summary, is_unnamed, plain
from mceval.results.reader.numerals import is_missing, is_number
from mceval.results.reader.sheet import Sheet, distinct, label, labels
from mceval.results.table import NOUNS, folded, keys_of
from mceval.results.units import is_unit


def without_blanks(sheet: Sheet) -> Sheet:
    """Without empty rows, ruled lines, comments, repeated headers, and nameless empty columns."""
    cells = sheet.cells
    if not cells.empty and (
        void := [c for c in cells if is_unnamed(str(c)) and is_empty(cells[c])]
    ):
        cells = cells.drop(columns=void)
    header = cells.columns.tolist()
    # Each column narrows the suspects, so that a clean table is done after one: of numbers, if any.
    suspects = np.ones(len(cells), dtype=bool)
    for name in sorted(header[1:] or header, key=lambda name: cells[name].dtype.kind not in "fiub"):
        if suspects.any():
            suspects[suspects] = _is_filler(
                cells[name] if suspects.all() else cells[name][suspects]
            )
    if suspects.any():
        rows = ([label(cell) for cell in row] for row in cells[suspects].to_numpy(dtype=object))
        idle = [
            not "".join(row).strip("-") or is_remark(row) or row[1:] == header[1:] != []
            for row in rows
        ]
        cells = cells.drop(index=cells.index[suspects][idle])
    if cells.empty:
        raise sheet.error("there are no rows of results. Check that the export finished.")
    return _without_units_row(sheet.having(cells))


def _without_units_row(sheet: Sheet) -> Sheet:
    """A row under the header that holds units and no numbers, and has no name of its own."""
    first = {name: label(sheet.cells[name].iloc[0]).strip("()[]") for name in sheet.columns}
    units = {name: text for name, text in first.items() if is_unit(text)}
    is_named = first[sheet.columns[0]].strip("-–—")  # a candidate may be called M or ms
    if is_named or len(sheet.cells) < 2 or not units or any(map(is_number, first.values())):
        return sheet
    note = f"Left out, as not results: {sheet.where(sheet.cells.index[0], '')}, which holds units."
    return replace(sheet.having(sheet.cells.iloc[1:], note=note), units={**sheet.units, **units})


def _is_filler(column: "pd.Series[Any]") -> Flags:
    if column.dtype.kind in "fiubmM":
        return column.isna().to_numpy()
    if column.dtype == pd.ArrowDtype(pa.string()):
        return column.str.strip(" \t\xa0:=-").isin(["", column.name]).to_numpy(dtype=bool)
    codes, values = distinct(column)
    filler = [label(value).strip(":=-") in ("", column.name) for value in values]
    return np.asarray(np.array(filler)[codes])


def means_only(sheet: Sheet, free: Sequence[str]) -> Sheet:
    """Where a column says of each row that it is a mean or a spread, the rows of means."""
    for name in (name for name in free if sheet.cells[name].dtype.kind not in "fiub"):
        kinds = sample(sheet.cells[name])
        means = [kind for kind in kinds if plain(kind) in ("mean", "average", "avg")]
        if len(means) == 1 and all(map(is_summary, kinds)) and any(map(is_spread, kinds)):
            others = listing(repr(kind) for kind in kinds if kind not in means)
            note = f"Left out, as a summary of the results: the rows whose {name} is {others}."
            return sheet.having(sheet.cells[labels(sheet.cells[name]) == means[0]], note=note)
    return sheet


def without_added_total(sheet: Sheet) -> Sheet:
    """Without a last row that is named like a total, and has no words where the others have."""
    cells = sheet.cells
    if len(cells) < 2 or not is_summary(name := label(cells.iloc[-1, 0])):
        return sheet
    texts = [c for c in sheet.columns[1:] if is_text(cells[c]) and label(cells[c].iloc[0])]
    if not texts or any(label(cells[column].iloc[-1]) for column in texts):
        return sheet
    return sheet.having(cells.iloc[:-1], note=f"Left out, as not results: {name!r}.")


def with_keys(sheet: Sheet, chosen: Chosen) -> Sheet:
    """With these keys first, which every row needs, unless it is a total or has no numbers."""
    sheet = set_keys(sheet, chosen)
    cells, keys = sheet.cells, keys_of(sheet.cells)
    blank = np.zeros(len(cells), dtype=bool)
    for key in (key for key in keys if "" in cells[key].cat.categories):
        blank |= (cells[key] == "").to_numpy()
    if not blank.any():
        return sheet
    left = []
    for index, row in cells[blank].iterrows():
        texts = [label(cell) for name, cell in row.items() if not is_unnamed(str(name))]
        if total := next((row[key] for key in keys if is_summary(row[key])), ""):
            left.append(repr(total))
        elif any(map(is_number, texts)) or (row["candidate"] and _filled(texts) > 1):
            empty = next(key for key in keys if row[key] == "")
            raise InputError(
                f"{sheet.place(cast(int, index), empty)}: the {NOUNS[empty]} is empty. "
                "Fill it in on every row, or delete the row if it is not a result."
            )
        else:
            left.append(f"{sheet.where(cast(int, index), '')}, which has no numbers")
    if blank.all():
        raise sheet.error("there are no rows of results. Check that the export finished.")
    note = f"Left out, as not results: {listing(dict.fromkeys(left), most=4)}."
    return _only(sheet, ~blank).noting(note)


def without_names(sheet: Sheet, key: str, names: Sequence[str]) -> Sheet:
    """Without the rows that have one of these names for the key."""
    return _only(sheet, ~sheet.cells[key].isin(names).to_numpy())


def _only(sheet: Sheet, rows: Flags) -> Sheet:
    cells = sheet.cells[rows]
    return sheet.having(cells.assign(**{key: labels(cells[key]) for key in keys_of(cells)}))


def _filled(texts: list[str]) -> int:
    return sum(not is_missing(text) for text in texts)


def doubtful_names(table: pd.DataFrame) -> list[str]:
    """Notes on names that may be slips: two spellings of one name."""
    notes = []
    for key in (key for key in keys_of(table)[:2] if key != "case"):
        names = distinct(table[key])[1]
        spellings: dict[str, str] = {}
        for name in names:
            if (other := spellings.setdefault(folded(name).rstrip("."), name)) != name:
                notes.append(
                    f"{other!r} and {name!r} count as two {NOUNS[key]}s. "
                    "If they are one, spell them alike."
                )
                break
    return notes
