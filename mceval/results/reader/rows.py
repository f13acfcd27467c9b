"""Rows that are not results: empty ones, remarks, a row of units, and those that are excluded."""

from dataclasses import replace

import numpy as np

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.reader import keys
from mceval.results.reader.columns import is_empty, is_string, label, labels
from mceval.results.reader.header import is_remark
from mceval.results.reader.layout import Layout
from mceval.results.reader.names import is_unnamed
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet
from mceval.results.table import NOUNS, keys_of
from mceval.results.units import is_unit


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
    rows = ([label(cell) for cell in row] for row in suspects.to_numpy(dtype=object))
    idle = [not "".join(r).strip("-") or is_remark(r) or r[1:] == header[1:] != [] for r in rows]
    if any(idle):
        cells = cells.drop(index=suspects.index[np.array(idle)])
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


def without_excluded(sheet: Sheet, layout: Layout) -> Sheet:
    """Their cells are then never looked at. A name is a candidate's, if one has it."""
    known = {key: sheet.cells[key].cat.categories for key in keys_of(sheet.cells)}
    gone = list(sheet.excluded)
    for typed in layout.exclude:
        having = [key for key in known if typed.casefold() in map(str.casefold, known[key])]
        if having[1:] and having[0] != "candidate":
            nouns = listing((f"a {NOUNS[key]}" for key in having), last="or")
            raise InputError(f"{typed!r} could be {nouns}. Delete those rows from the file.")
        if not having and (layout.is_partial or typed.casefold() in map(str.casefold, gone)):
            continue
        key = having[0] if having else "candidate"
        gone.append(name := choose(typed, known[key], NOUNS[key]))
        if (sheet.cells[key] == name).all():
            raise InputError(f"{option('exclude')} leaves no {NOUNS[key]}. Exclude fewer.")
        sheet = keys.only(sheet, sheet.cells[key] != name)
    note = f"Left out as asked: {listing(dict.fromkeys(gone), most=20)}." if gone else ""
    return replace(sheet.noting(note), excluded=tuple(gone))
