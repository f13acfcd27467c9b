"""Columns as numbers. One that cannot be read for certain stays text, with the reason."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import reading
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import listing
from mceval.results.reader import columns
from mceval.results.reader.columns import Column, filled, label, labels
from mceval.results.reader.measures import is_rate, is_time
from mceval.results.reader.names import is_counter, is_setting, words
from mceval.results.reader.numerals import TRUTHS, Numeral, is_missing, is_number, read_numeral
from mceval.results.reader.sheet import Fault, Sheet
from mceval.results.table import KEYS, SIZES
from mceval.results.units import factor, is_duration, smallest, unit_in

Marks = tuple[set[str], set[str]]  # those seen for certain as decimal marks, and between thousands

_NUMBER_LIKE = re.compile(r"\W{0,3}\d{1,20}(:\d\d)?([.,]\d{1,20})?(\W{0,3}| [^\W\d]{1,10})")
_RESULTS_LIST = re.compile(r"\[(?: ?-?|\{.{0,200}?: -?|np\.float\d+\()\d+\.\d")


class _BadCellError(Exception):
    """The code of a column's value, what is wrong with it, and whether the column is damaged."""


@dataclass(frozen=True)
class _Written:
    """A code for each cell of a column, and the number that each code stands for."""

    codes: Any
    texts: list[str]
    numerals: list[Numeral | None]
    bad: _BadCellError | None = None  # the first that is no number

    def marks(self, rows: Flags | slice = slice(None)) -> Marks:
        codes = [] if self.bad else pd.unique(self.codes[rows])
        own = filter(None, (self.numerals[code] for code in codes))
        seen = [each for numeral in own for each in (numeral, numeral.spread) if each]
        return {n.decimal for n in seen} - {""}, {n.grouping for n in seen} - {""}


def read_numbers(sheet: Sheet, decimal: str | None) -> Sheet:
    """With every column but the keys as floats or as text. `decimal` is the mark, if stated."""
    # What put a cell in doubt may be gone by a second reading, as decimal commas beside it are.
    cells, faults = sheet.cells, {} if decimal else dict(sheet.faults)
    names = [c for c in sheet.free if c not in faults and not columns.holds_labels(cells[c])]
    read = {name: columns.as_floats(cells[name]) for name in names}
    written = {name: _written(cells[name]) for name in names if read[name] is None}
    decimals, groupings = _together(own.marks() for own in written.values())
    damaged = [name for name, own in written.items() if own.bad]
    has_commas = sheet.has_commas or any(_shows(",", cells[name]) for name in damaged)
    if not (decimal or has_commas or decimals or groupings):
        sheet, has_commas = _with_points_weighed(sheet, names)
    if has_commas or decimal == "," or "," in decimals or "." in groupings:
        # Beside decimal commas, even a plain 1.234 is in doubt.
        texts = [name for name in names if _is_spelled(cells[name])]
        dotted = [c for c in texts if cells[c].astype(str).str.contains(".", regex=False).any()]
        written |= {name: _written(cells[name]) for name in dotted if name not in written}
    # Files with different separators were saved under different conventions.
    dialects = []
    for separator in {file.separator for file in sheet.files or [sheet]} if written else ():
        rows = (sheet.by_file(lambda file: file.separator) == separator).to_numpy()
        marks = [own.marks(rows) for own in written.values()]
        dialects.append((rows, _together([({","} if has_commas else set(), set()), *marks])))
    table: dict[str, Any] = {}
    units, converted = dict(sheet.units), {}
    for name in sheet.columns:
        if (own := written.get(name)) and (own.bad or any(own.numerals)):
            try:
                table[name], spreads = _evaluated(own, unit := _unit(name, own), dialects, decimal)
                units[name] = unit or units.get(name, "")
                if not unit_in(name):
                    converted[name] = sorted({n.unit for n in own.numerals if n} - {"", unit})
                if not np.isnan(spreads).all():
                    table[f"{name} ±" if f"{name}_spread" in cells else f"{name}_spread"] = spreads
            except _BadCellError as bad:
                faults[name] = _fault(sheet, name, own, *bad.args)
        elif read.get(name) is not None:
            table[name] = read[name]
        if name in SIZES and name in faults:
            # Without its split sizes, a table would quietly get another test.
            raise InputError(faults[name].message)
        if name not in table and name not in SIZES:
            units.pop(name, "")
            table[name] = (cells[name] if name in KEYS else labels(cells[name])).array
    if added := [name for name in table if name not in cells]:
        sheet = sheet.noting(
            f"Some cells hold a mean and a spread, which is now in {listing(added)}. Only the "
            "means are used: a spread is not a run, so it cannot show whether a difference is real."
        )
    return replace(
        sheet,
        cells=pd.DataFrame(table, cells.index, copy=False),
        units={name: unit for name, unit in units.items() if unit and name in table},
        converted={name: others for name, others in converted.items() if others},
        faults=faults,
    )


def _is_spelled(column: Column) -> bool:
    """Whether its numbers came as text. One that came as a number is never in doubt."""
    return pd.api.types.infer_dtype(column) in ("string", "categorical", "mixed", "mixed-integer")


def _shows(mark: str, column: Column) -> bool:
    """Whether a column of numbers has a cell in which this mark can only be decimal."""
    numerals = (read_numeral(text) for text in filled(column) if mark in text)
    return any(n and n.decimal == mark for n in numerals) and not columns.is_text(column)


def _with_points_weighed(sheet: Sheet, names: list[str]) -> tuple[Sheet, bool]:
    """12.345 beside 600 gets a note, or is in doubt, unless the file has other decimal points."""
    for name in (c for c in names if _is_spelled(sheet.cells[c]) and not is_rate(c)):
        texts = filled(sheet.cells[name])
        dotted = [text for text in texts if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)]
        whole = [int(text) for text in texts if re.fullmatch(r"\d{1,3}", text)]
        if not (dotted and any(whole)) or len(dotted + whole) < len(texts):
            continue
        has_zero = any(text.endswith("0") for text in dotted)
        # A count does not fall from 1.234 to a single digit, and 600 among times is a time limit.
        is_cut_off = is_time(name) and len(whole) == 1 and whole[0] % 60 == 0
        if not (has_zero or max(whole) > max(9, *map(float, dotted))):
            continue
        if any(_shows(".", sheet.cells[other]) for other in names):
            break
        is_size = {"size", "params", "parameters"} & set(words(name).split()) and not unit_in(name)
        if sheet.separator == ";" or is_size or is_counter(name) or (has_zero and not is_cut_off):
            return sheet, True
        sheet = sheet.noting(
            f"The points in {name} are read as decimal. If they separate thousands, use "
            f"{reading(decimal='comma')}."
        )
    return sheet, False


def _written(column: Column) -> _Written:
    codes, values = columns.distinct(column)
    texts = [label(value) for value in values]
    if all(is_missing(text) or text.casefold() in TRUTHS for text in texts):
        values = texts = [TRUTHS.get(text.casefold(), "") for text in texts]
    numerals: list[Numeral | None] = []
    for code, (value, text) in enumerate(zip(values, texts, strict=True)):
        is_typed = text and type(value) in (int, float)
        numerals.append(Numeral(text) if is_typed else read_numeral(text))
        if numerals[-1] or is_missing(text):
            continue
        some = [text for text in texts[:1000] if not is_missing(text)]
        like = sum(is_number(each) or bool(_NUMBER_LIKE.fullmatch(each)) for each in some)
        problem = "is not a number. Correct it, or leave the cell empty if it has no value."
        if _RESULTS_LIST.match(text) and not is_setting(str(column.name)):
            problem, like = "is a list. Give each of its runs a row of its own.", len(some)
        return _Written(codes, texts, [], _BadCellError(code, problem, 2 * like >= len(some)))
    return _Written(codes, texts, numerals)


def _fault(sheet: Sheet, name: str, own: _Written, code: int, problem: str, damaged: bool) -> Fault:
    text, row = own.texts[code], sheet.cells.index[(own.codes == code).argmax()]
    shown = text if len(text) <= 60 else f"{text[:60]}…"
    return Fault(text, f"{sheet.place(row, name)}: {shown!r} {problem}", damaged)


def _together(marks: Iterable[Marks]) -> Marks:
    decimals, groupings = zip((set[str](), set[str]()), *marks, strict=True)
    return set().union(*decimals), set().union(*groupings)


def _separate_thousands(in_column: Marks, in_file: Marks, stated: str | None) -> dict[str, bool]:
    """For each mark whose role is certain, whether it does so in a cell like 1,234."""
    if stated:
        return {mark: mark != stated for mark in ".,"}
    decimals, groupings = in_column if any(in_column) else in_file
    roles = dict.fromkeys(decimals - groupings if len(decimals) == 1 else (), False)
    roles |= dict.fromkeys((groupings | in_file[1]) - decimals, True)
    return roles if "," in decimals or "." in groupings else {".": False} | roles


def _evaluated(
    column: _Written, unit: str, dialects: list[tuple[Flags, Marks]], stated: str | None
) -> Floats:
    """The values in this unit, and their spreads."""
    if column.bad:
        raise column.bad

    def value(code: int, numeral: Numeral | None, thousands: dict[str, bool]) -> float:
        if numeral is None:
            return np.nan
        digits, whole = numeral.digits, numeral.digits.replace(".", "")
        if numeral.doubt and numeral.doubt not in thousands:
            marks = f"{reading(decimal='point')} or {reading(decimal='comma')}"
            problem = f"could be {digits} or {whole}. Say which mark is decimal with {marks}."
            raise _BadCellError(code, problem, True)
        digits = whole if thousands.get(numeral.doubt) else digits
        ratio = factor(numeral.unit, unit) if numeral.unit != unit else None
        return float(Decimal(digits) * ratio if ratio else digits)

    found = np.empty((len(column.codes), 2))
    for rows, in_file in dialects:
        thousands = _separate_thousands(column.marks(rows), in_file, stated)
        places, codes = pd.factorize(column.codes[rows])
        pairs = ((code, column.numerals[code]) for code in codes)
        own = [(value(c, n, thousands), value(c, n and n.spread, thousands)) for c, n in pairs]
        found[rows] = np.array(own)[places]
    return found.T


def _unit(name: str, column: _Written) -> str:
    """The column's one unit: that in its name, or else seconds for durations, or the cells' own."""
    stated, units = unit_in(name), {numeral.unit for numeral in column.numerals if numeral}
    # On its own, 5m is as likely to be five million.
    is_timed = any(map(is_duration, units - {"m"})) or is_time(name)
    into = {unit: unit for unit in units}
    for unit in units - ({""} if is_timed else {"", "m"}):
        own = smallest([each for each in units if factor(each, unit)]) if "/" in unit else unit
        into[unit] = next(each for each in (stated, "s", own) if factor(unit, each))
    if stated != "%" and stated in into.values():
        into[""] = stated
    first: dict[str, int] = {}
    for code, numeral in enumerate(column.numerals):
        if numeral and (numeral.unit or float(numeral.digits) not in (0, np.inf, -np.inf)):
            first.setdefault(into[numeral.unit], code)
    if len(first) > 1:
        a, b, *_ = first.values()
        problem = f"is not in the same unit as {column.texts[a]!r}. Write the whole column in one."
        raise _BadCellError(b, problem, True)
    return next(iter(first), "")
