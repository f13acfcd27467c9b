"""Columns as numbers. One that cannot be read for certain stays text, with the reason."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mceval.base.errors import InputError
from mceval.base.options import reading
from mceval.base.tolerance import Floats
from mceval.base.words import listing
from mceval.results.reader.columns import holds_labels, sample
from mceval.results.reader.measures import is_time, meaning
from mceval.results.reader.names import is_counter, is_setting, words
from mceval.results.reader.numerals import (
    MISSING,
    TRUTHS,
    Numeral,
    is_missing,
    is_number,
    read_numeral,
)
from mceval.results.reader.sheet import Fault, Sheet, distinct, label, labels
from mceval.results.table import KEYS, SIZES
from mceval.results.units import factor, is_duration, smallest, unit_in

MARKS = {".": "point", ",": "comma"}
_TYPED = ("floating", "integer", "mixed-integer-float")
_NUMBER_LIKE = re.compile(r"\W{0,3}\d{1,20}(:\d\d)?([.,]\d{1,20})?(\W{0,3}| [^\W\d]{1,10})")
_RESULTS_LIST = re.compile(r"\[(?: ?-?|\{.{0,200}?: -?|np\.float\d+\()\d+\.\d")


class _BadCellError(Exception):
    """A distinct value of a column, by its code, and what is wrong with it."""

    def __init__(self, code: int, problem: str, damaged: bool = True) -> None:
        self.code, self.problem, self.damaged = code, problem, damaged


@dataclass(frozen=True)
class _Written:
    """A column's distinct values as they were written; None where missing."""

    codes: Any
    texts: list[str]
    numerals: list[Numeral | None]
    bad: _BadCellError | None = None  # the first that is no number


def read_numbers(sheet: Sheet, decimal: str | None) -> Sheet:
    """With every column but the keys as floats or as text. `decimal` is the mark, if stated."""
    cells, units, converted = sheet.cells, {}, {}
    # What put a cell in doubt may be gone by a second reading, as decimal commas beside it are.
    faults = {} if decimal else dict(sheet.faults)
    skipped = (*KEYS, *sheet.texts, *faults)
    names = [c for c in sheet.columns if c not in skipped and not holds_labels(cells[c])]
    plain = {name: values for name in names if (values := _plain(cells[name])) is not None}
    written = {name: _written(cells[name]) for name in names if name not in plain}
    decimals, groupings = _marks(_all(written.values()))
    damaged = [name for name, own in written.items() if own.bad and own.bad.damaged]
    if sheet.has_commas or any(_shows(",", cells[name]) for name in damaged):
        decimals.add(",")
    if decimal == "," or "," in decimals or "." in groupings:
        # Beside decimal commas, even a plain 1.234 is in doubt.
        texts = [name for name in plain if cells[name].dtype.kind not in "fiubm"]
        again = {name: _written(cells[name]) for name in texts if _has_point(cells[name])}
        written, decimals = written | again, decimals | _marks(_all(again.values()))[0]
    elif not (decimal or decimals or groupings):
        unsure = [name for name in names if _may_be_thousands(cells[name])]
        if unsure and not any(_shows(".", cells[name]) for name in plain):
            if sheet.separator == ";" or any(_suggests_thousands(cells[name]) for name in unsure):
                written |= {name: _written(cells[name]) for name in unsure}
                decimals.add(",")
            else:
                sheet = sheet.noting(
                    f"The points in {listing(unsure)} are read as decimal. If they separate "
                    f"thousands, use {reading(decimal='comma')}."
                )
    columns: dict[str, Any] = {}
    for name in sheet.columns:
        if (column := written.get(name)) and (column.bad or any(column.numerals)):
            try:
                roles = _roles(_marks(_all([column])), (decimals, groupings), decimal)
                columns[name], spreads, unit = _evaluate(name, column, roles)
                units[name] = unit or sheet.units.get(name, "")
                others = {numeral.unit for numeral in _all([column])} - {"", units[name]}
                if others and not unit_in(name):
                    converted[name] = sorted(others)
                if not np.isnan(spreads).all():
                    columns[f"{name} ±" if f"{name}_spread" in cells else f"{name}_spread"] = (
                        spreads
                    )
            except _BadCellError as bad:
                faults[name] = _fault(sheet, name, column, bad)
        elif name in plain:
            columns[name], units[name] = plain[name], sheet.units.get(name, "")
        if name in SIZES and name in faults:
            # Without its split sizes, a table would quietly get another test.
            raise InputError(faults[name].message)
        if name not in columns and name not in SIZES:
            columns[name] = (cells[name] if name in KEYS else labels(cells[name])).array
    notes = _notes(sheet.name, {name: own for name, own in written.items() if name in units})
    read = pd.DataFrame(columns, index=cells.index, copy=False)
    sheet = replace(sheet, cells=read, notes=(*sheet.notes, *notes))
    return replace(sheet, units=units, converted=converted, faults=faults)


def _has_point(column: "pd.Series[Any]") -> bool:
    return column.dtype == object or bool(column.str.contains(".", regex=False).any())


def _may_be_thousands(column: "pd.Series[Any]") -> bool:
    """Whether it is like 12.480 and 950, where decimals would have been 12.48 or 950.000."""
    named = meaning(str(column.name))
    if column.dtype.kind in "fiubm" or (named and named.kind == "share"):
        return False
    texts = [cell.strip() for cell in column.array[:200] if isinstance(cell, str)]
    dotted = [text for text in texts if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)]
    whole = [int(text) for text in texts if re.fullmatch(r"\d{1,3}", text)]
    if not (dotted and any(whole)) or len(dotted + whole) < sum(not is_missing(t) for t in texts):
        return False
    # Nor does a count fall from 1.234 to a single digit.
    return any(text[-1] == "0" for text in dotted) or max(whole) > max(9, *map(float, dotted))


def _suggests_thousands(column: "pd.Series[Any]") -> bool:
    """It counts something, or keeps a last zero. But 600 among times is where runs were cut off."""
    name, texts = str(column.name), sample(column)
    whole = [int(text) for text in texts if text.isdecimal()]
    if is_time(name) and len(whole) == 1 and whole[0] % 60 == 0:
        return False
    is_size = {"size", "params", "parameters"} & set(words(name).split()) and not unit_in(name)
    return bool(is_size or is_counter(name) or any(re.search(r"\.\d\d0", t) for t in texts))


def _shows(mark: str, column: "pd.Series[Any]") -> bool:
    return any(n.decimal == mark for n in filter(None, map(read_numeral, sample(column))))


def _plain(column: "pd.Series[Any]") -> Floats | pd.api.extensions.ExtensionArray | None:
    """The quick way, for a column of numbers or of text that spells them as a program would."""
    if column.dtype == np.float64:
        uncopied: pd.api.extensions.ExtensionArray = column.array
        return uncopied
    if column.dtype.kind == "m":
        return np.asarray(pd.TimedeltaIndex(column) / pd.Timedelta(seconds=1), dtype=float)
    if column.dtype.kind in "fiub":
        return column.to_numpy(dtype=float, na_value=np.nan, copy=True)
    if column.dtype == object and pd.api.types.infer_dtype(column) in _TYPED:
        with suppress(OverflowError):
            return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype == object or not pd.api.types.is_string_dtype(column.dtype):
        return None
    with suppress(pa.ArrowInvalid):
        text = pa.array(column)
        # A cast goes on to the end after a failure, so a look at the top saves time.
        top = _cast(text[:1000])
        values = top if len(top) == len(text) else _cast(text)
        return None if np.isnan(values).all() else values
    return None


def _cast(text: Any) -> Floats:
    text = pc.ascii_trim_whitespace(text)
    gaps = pc.is_in(pc.ascii_lower(text), pa.array(MISSING, text.type))
    return np.array(pc.cast(pc.if_else(gaps, None, text), pa.float64()), dtype=float)


def _written(column: "pd.Series[Any]") -> _Written:
    codes, values = distinct(column)
    texts = [label(value) for value in values]
    if all(is_missing(text) or text.casefold() in TRUTHS for text in texts):
        truths = [TRUTHS.get(text.casefold()) for text in texts]
        return _Written(codes, texts, [None if t is None else Numeral(str(t)) for t in truths])
    numerals: list[Numeral | None] = []
    for code, (value, text) in enumerate(zip(values, texts, strict=True)):
        if is_missing(text):
            numerals.append(None)
        elif isinstance(value, int | float | np.number) and not isinstance(value, bool | complex):
            numerals.append(Numeral(text))
        elif numeral := read_numeral(text):
            numerals.append(numeral)
        else:
            problem = "is not a number. Correct it, or leave the cell empty if it has no value."
            some = [text for text in texts[:1000] if not is_missing(text)]
            like = sum(is_number(each) or bool(_NUMBER_LIKE.fullmatch(each)) for each in some)
            damaged = 2 * like >= len(some)
            if _RESULTS_LIST.match(text) and not is_setting(str(column.name)):
                problem, damaged = "is a list. Give each of its runs a row of its own.", True
            return _Written(codes, texts, [], _BadCellError(code, problem, damaged))
    return _Written(codes, texts, numerals)


def _fault(sheet: Sheet, name: str, column: _Written, bad: _BadCellError) -> Fault:
    place = sheet.place(sheet.cells.index[int(np.argmax(column.codes == bad.code))], name)
    text = column.texts[bad.code]
    shown = text if len(text) <= 60 else f"{text[:60]}…"
    return Fault(text, f"{place}: {shown!r} {bad.problem}", bad.damaged)


def _all(columns: Iterable[_Written]) -> Iterable[Numeral]:
    for column in columns:
        for numeral in filter(None, column.numerals):
            yield from filter(None, (numeral, numeral.spread))


def _marks(numerals: Iterable[Numeral]) -> tuple[set[str], set[str]]:
    """The marks seen for certain as decimal marks, and between thousands."""
    seen = {(numeral.decimal, numeral.grouping) for numeral in numerals}
    return {mark for mark, _ in seen if mark}, {mark for _, mark in seen if mark}


def _roles(
    in_column: tuple[set[str], set[str]], in_file: tuple[set[str], set[str]], stated: str | None
) -> dict[str, bool]:
    """For each mark whose role is certain, whether it separates thousands in a cell like 1,234."""
    if stated:
        return {mark: mark != stated for mark in MARKS}
    decimals, groupings = in_column if any(in_column) else in_file
    roles = dict.fromkeys(decimals - groupings if len(decimals) == 1 else (), False)
    roles |= dict.fromkeys((groupings | in_file[1]) - decimals, True)
    if "," not in decimals and "." not in groupings:
        roles.setdefault(".", False)
    return roles


def _evaluate(name: str, column: _Written, roles: Mapping[str, bool]) -> tuple[Floats, Floats, str]:
    """The values, their spreads, and their unit."""
    if column.bad:
        raise column.bad
    unit = _unit(name, column)

    def value(code: int, numeral: Numeral | None) -> float:
        if numeral is None:
            return np.nan
        digits = numeral.digits
        if numeral.doubt and numeral.doubt not in roles:
            raise _BadCellError(
                code,
                f"could be {digits} or {digits.replace('.', '')}. Say which mark is the decimal "
                f"one with {reading(decimal='point')} or {reading(decimal='comma')}.",
            )
        if numeral.doubt and roles[numeral.doubt]:
            digits = digits.replace(".", "")
        if numeral.unit != unit and (ratio := factor(numeral.unit, unit)):
            return float(Decimal(digits) * ratio)
        return float(digits)

    means = np.array([value(*item) for item in enumerate(column.numerals)])
    spreads = np.array([value(code, n and n.spread) for code, n in enumerate(column.numerals)])
    return means[column.codes], spreads[column.codes], unit


def _unit(name: str, column: _Written) -> str:
    """The column's one unit: that in its name, or else seconds for durations, or the cells' own."""
    stated = unit_in(name)
    written = [(code, n) for code, n in enumerate(column.numerals) if n]
    units = {n.unit for _, n in written}
    # On its own, 5m is as likely to be five million.
    timed = any(map(is_duration, units - {"m"})) or ("m" in units and is_time(name))
    into = {unit: unit for unit in units}
    for unit in units - {""}:
        if unit != "m" or timed:
            own = smallest([each for each in units if factor(each, unit)])
            fits = (stated, "s", own if "/" in unit else unit)
            into[unit] = next(each for each in fits if factor(unit, each))
    if stated != "%" and stated in into.values():
        into[""] = stated
    first: dict[str, int] = {}
    for code, numeral in written:
        if numeral.unit or float(numeral.digits) not in (0, np.inf, -np.inf):
            first.setdefault(into[numeral.unit], code)
    if len(first) > 1:
        a, b, *_ = first.values()
        raise _BadCellError(
            b, f"is not in the same unit as {column.texts[a]!r}. Write the whole column in one."
        )
    return next(iter(first), "")


def _notes(file: str, read: Mapping[str, _Written]) -> list[str]:
    notes = []
    if spread := [name for name, column in read.items() if any(n.spread for n in _all([column]))]:
        notes.append(
            f"The cells of {listing(spread)} hold a mean and a spread. Only the means are used: "
            "a spread is not a run, so it cannot show whether a difference is real."
        )
    marks = {name: _marks(_all([column]))[0] for name, column in read.items()}
    if set().union(*marks.values()) == set(MARKS):
        commas = listing(name for name in marks if "," in marks[name])
        notes.append(f"{file} has decimal points, and commas in {commas}, read as decimal too.")
    return notes
