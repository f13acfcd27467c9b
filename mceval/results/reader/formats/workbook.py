"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, reading
from mceval.base.words import listing
from mceval.results.reader import limits
from mceval.results.reader.columns import label
from mceval.results.reader.formats.frames import read_rows
from mceval.results.reader.header import HEAD, find_header
from mceval.results.reader.names import is_key_name
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"')


def read_workbook(content: bytes, name: str, stem: str, wanted: Sequence[str]) -> list[Sheet]:
    """The sheets named in `wanted`, or else the one sheet that holds results."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.refuse_past(unpacked, limits.MAX_WORKBOOK_BYTES, "bytes in an unpacked workbook")
            # openpyxl warns of styles and extensions that it drops; no value depends on them.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            pages = {page.title: page for page in book.worksheets}
            titles = [choose(title, pages, "sheet") for title in wanted] or [_only_table(pages)]
            grids = {title: _rows(pages[title]) for title in titles}
            for title, rows in grids.items():
                _fill_merged(rows, archive.read(pages[title]._worksheet_path))
    except InputError:
        raise
    except Exception as error:  # A damaged workbook surfaces as any of a dozen kinds.
        raise InputError(f"not a readable xlsx workbook ({error}). Save it again.") from None
    sheets = []
    for title, rows in grids.items():
        own = f"{name}, sheet {title!r}" if len(pages) > 1 else name
        sheet = read_rows(rows, own, title if len(grids) > 1 else stem)
        sheets.append(replace(sheet, title=f"{sheet.title} {title}"))
    return sheets


def _only_table(pages: dict[str, Any]) -> str:
    merits = {title: _merit(page) for title, page in pages.items()}
    best = [title for title, merit in merits.items() if merit == max(merits.values())]
    if len(best) > 1 and merits[best[0]][0]:
        raise InputError(
            f"the sheets {listing(map(repr, best))} could each hold the results. "
            f"Choose with {reading(sheet=NAME)}; name several to read them as if they were files."
        )
    return best[0]


def _merit(page: Any) -> tuple[bool, bool, bool]:
    rows = _rows(page, HEAD)
    with suppress(InputError):
        skipped, names = find_header(rows)
        if len(names) > 1 and any(is_number(label(c)) for row in rows[skipped:] for c in row):
            return True, page.sheet_state == "visible", any(map(is_key_name, names))
    return False, False, False


def _rows(page: Any, most: int | None = None) -> list[list[Any]]:
    # The stated extent of a sheet is often wrong, and may be the whole grid.
    page.reset_dimensions()
    rows: list[list[Any]] = []
    cells = 0
    for row in page.iter_rows(max_row=most):
        cells += max(len(row), 5)
        limits.refuse_past(cells, limits.MAX_WORKBOOK_CELLS, "cells in a sheet")
        rows.append([None if cell.value is None else _value(cell) for cell in row])
    return rows


def _value(cell: Any) -> Any:
    """As the sheet shows it, at full precision: a cell that shows 91.2% holds 0.912."""
    value = cell.value
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():.6f}s"
    is_numeric = cell.data_type == "n"
    if is_numeric and "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format or ""):
        return f"{Decimal(repr(value)).scaleb(2):f}%"
    return value


def _fill_merged(rows: list[list[Any]], xml: bytes) -> None:
    """A name merged down over several rows belongs to each of them."""
    budget = limits.MAX_WORKBOOK_CELLS
    for letters, first, last in _MERGED.findall(xml):
        column, span = column_index_from_string(letters.decode()), rows[int(first) - 1 : int(last)]
        if (budget := budget - len(span)) < 0:
            raise InputError("too many merged cells. Save the sheet as CSV.")
        for row in span[1:]:
            if len(row) >= column <= len(span[0]):
                row[column - 1] = span[0][column - 1]
