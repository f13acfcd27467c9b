"""Rows that hold no results: blanks, rules, comments, footnotes and units."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mceval.results.reader.columns import is_empty, is_string, label, labels
from mceval.results.reader.header import is_remark
from mceval.results.reader.names import (
    is_unnamed,
)
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet
from mceval.results.units import is_unit


def _is_a_footnote(row: Sequence[str]) -> bool:
    """A row that fills any other column is a result, however it starts."""
    is_alone = len(row) > 1 and not any(row[1:])
    return is_alone and bool(re.match(r"(?i)(notes?|sources?): |[*†‡]+\S* \S", row[0]))


def without_blanks(sheet: Sheet) -> Sheet:
    """Without empty rows, ruled lines, comments, repeated headers, and nameless empty columns."""
    cells = sheet.cells
    if len(cells) and (void := [c for c in sheet.columns if is_unnamed(c) and is_empty(cells[c])]):
        cells = cells.drop(columns=void)
    header, suspects = cells.columns.tolist(), cells
    # Each column narrows the suspects, so that a clean table is done after one.
    for name in sorted(header[1:] or header, key=lambda name: cells[name].dtype.kind not in "fiub"):
        if len(suspects) < 100:
            break
        if (column := suspects[name]).dtype.kind in "fiubmM":
            suspects = suspects[column.isna()]
        else:
            texts = column.fillna("") if is_string(column) else labels(column)
            suspects = suspects[texts.str.strip(" \t\xa0:=-").isin(["", name])]
    rows = [[label(cell) for cell in row] for row in suspects.to_numpy(dtype=object)]
    idle = [not "".join(r).strip("-") or is_remark(r) or r[1:] == header[1:] != [] for r in rows]
    if any(footnotes := list(map(_is_a_footnote, rows))):
        first = rows[footnotes.index(True)][0]
        sheet = sheet.noting(f"Left out, as not results: footnotes such as {first[:60]!r}.")
    if (dropped := np.logical_or(idle, footnotes)).any():
        cells = cells.drop(index=suspects.index[dropped])
    if cells.empty:
        raise sheet.error("there are no rows of results. Check that the export finished.")
    return _without_units_row(sheet.having(cells)) if len(cells) > 1 else sheet.having(cells)


def _without_units_row(sheet: Sheet) -> Sheet:
    """A row under the header that holds units and no numbers, and has no name of its own."""
    first = {name: label(sheet.cells[name].iloc[0]).strip("()[]") for name in sheet.columns}
    units = {name: text for name, text in first.items() if is_unit(text)}
    is_named = first[sheet.columns[0]].strip("-–—")  # a candidate may be called M or ms
    if is_named or not units or any(map(is_number, first.values())):
        return sheet
    note = f"Left out, as not results: {sheet.where(sheet.cells.index[0], '')}, which holds units."
    return replace(sheet.having(sheet.cells.iloc[1:], note=note), units={**sheet.units, **units})
