"""A table on its way in, which remembers where each cell came from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from mceval.base.errors import InputError
from mceval.results.facts import Goal
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.names import plain
from mceval.results.table import Codes

Where = Callable[[int, str], str]

_PLAIN = (str, int, float, np.number)
_ALIKE = {"true": "1", "yes": "1", "false": "0", "no": "0"}


@dataclass(frozen=True)
class Fault:
    """Why a column was not read. It is `damaged` if it looks meant for numbers."""

    cell: str
    message: str
    damaged: bool = True


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells under a header, of any type, and what is known about them so far.

    Attributes:
        name: The file, as messages call it.
        stem: The short name that stands for it as a candidate or data set; "" if it has none.
        cells: The index is whatever `where` needs; it survives the dropping of rows.
        where: The row and column that a cell had in the file, from its index and column here.
        origins: The file's own columns behind each key.
        remarks: What the summary says about the layout.
        faults: The columns that could not be read as numbers, now or in an earlier reading.
        converted: The other units that a metric's cells were written in.
        excluded: The names that were left out as asked.
        doubt: Another way to read its shape, where the one that was taken is not certain.
        hint: The same, where the one that was taken is not wrong.
        units: The unit of each column for which its tool, a row of units or its cells give one.
        asides: The columns that its tool adds to the measure itself.
        goals: Whether more or less is better, for the metrics of which its tool says so.
        title: The text above the table.
        design: How its tool's runs are related, if that is certain.
        folder: The folder that its file is in; among several, the one that sets it apart.
        in_folder: Its path below that folder, without the suffix.
        path: Its file, if it came from one.
        frame: The DataFrame that it came from, if any.
        has_commas: Decimal commas were seen, in cells that may be numbers by now.
        texts: The columns that label its cases, and are neither keys nor metrics.
        positive: The true label that counts as positive, once that is known.
        separator: What stands between its cells, if it is delimited text.
        stack: If it stands for many files: their sheets, and which of them each index is from.
    """

    name: str
    stem: str
    cells: pd.DataFrame
    where: Where
    origins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    faults: Mapping[str, Fault] = field(default_factory=dict)
    converted: Mapping[str, Sequence[str]] = field(default_factory=dict)
    excluded: Sequence[str] = ()
    doubt: UnclearError | None = None
    hint: UnclearError | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    asides: tuple[str, ...] = ()
    goals: Mapping[str, Goal] = field(default_factory=dict)
    title: str = ""
    design: str = ""
    folder: str = ""
    in_folder: str = ""
    path: Path | None = None
    frame: pd.DataFrame | None = None
    has_commas: bool = False
    texts: tuple[str, ...] = ()
    positive: str = ""
    separator: str = ""
    stack: "tuple[tuple[Sheet, ...], Codes] | None" = None

    @property
    def columns(self) -> list[str]:
        return self.cells.columns.tolist()

    @property
    def files(self) -> "tuple[Sheet, ...]":
        """The sheets of the files that it stands for."""
        return self.stack[0] if self.stack else (self,)

    def by_file(self, name: "Callable[[Sheet], str]") -> "pd.Series[Any]":
        """For each row, a name made from its file."""
        index = self.cells.index
        file = self.stack[1][index] if self.stack else np.zeros(len(index), dtype=int)
        return labels(pd.Series(file, index=index), lambda number: name(self.files[number]))

    def place(self, index: int, column: str = "") -> str:
        """'runs.csv, row 7, column "acc"'; without a column, the row alone."""
        file = self.files[self.stack[1][index]] if self.stack else self
        return f"{file.name}, {self.where(int(index), column)}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}")

    def unclear(self, problem: str, ways: Sequence[Way], otherwise: str = "") -> UnclearError:
        return UnclearError(f"{self.name}: {problem}", ways, otherwise)

    def having(self, cells: pd.DataFrame, *, note: str = "", remark: str = "") -> Self:
        """The same sheet with other cells under the same index, and something to say about it."""
        notes = (*self.notes, note) if note else self.notes
        remarks = (*self.remarks, remark) if remark else self.remarks
        return replace(self, cells=cells, notes=notes, remarks=remarks)

    def noting(self, note: str) -> Self:
        """The same sheet, with a caveat for whoever reads the answer."""
        return self.having(self.cells, note=note)

    def remarking(self, remark: str) -> Self:
        """The same sheet, with a word on its layout for the summary."""
        return self.having(self.cells, remark=remark)

    def signed(self, names: Sequence[str], also: Sequence[str] = ()) -> Self | None:
        """With these columns in this spelling, whatever their case; None unless it has `names`."""
        found = {plain(name): name for name in reversed(self.columns)}
        if not all(plain(name) in found for name in names):
            return None
        new = [name for name in (*names, *also) if plain(name) in found and name not in self.cells]
        return self.renamed({found[plain(name)]: name for name in new})

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With other column names. Messages keep to the file's own."""
        if not names:
            return self
        back = {new: old for old, new in names.items()}
        return replace(
            self,
            cells=self.cells.rename(columns=names),
            units={names.get(name, name): unit for name, unit in self.units.items()},
            where=lambda index, column: self.where(index, back.get(column, column)),
        )


def by_row(noun: str = "row") -> Where:
    """For cells whose index is their row number in the file."""
    return lambda index, column: f"{noun} {index}" + (f", column {column!r}" if column else "")


def column_names(header: Sequence[object]) -> list[str]:
    """Trimmed and distinct. A column without a name is called by its position."""
    names = [" ".join(label(cell).split()) for cell in header]
    names = [
        f"column {position}" if not name or name.startswith("Unnamed: ") else name
        for position, name in enumerate(names, start=1)
    ]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(
                f"{count} columns are named {name!r}. Give each its own name, in one header row."
            )
    return names


def label(cell: Any) -> str:
    """A cell as a name: trimmed, with accents in one form, and 3.0 as 3."""
    if isinstance(cell, str) and cell.isascii():
        return cell.strip("\0").strip()
    if isinstance(cell, str):
        return (
            unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip("\0\u200b\ufeff").strip()
        )
    if isinstance(cell, bytes):
        return label(cell.decode(errors="replace"))
    if isinstance(cell, tuple):
        return " ".join(filter(None, map(label, cell)))
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    if (
        isinstance(cell, float | np.floating)
        and float(cell).is_integer()
        and abs(float(cell)) < 1e16
    ):
        return str(int(cell))
    return str(cell)


def class_of(cell: object) -> str:
    """What spellings of one label share: True is 1.0, and Cat is cat."""
    text = re.sub(r"^\+?(-?\d+)([.,]0+)?$", r"\1", label(cell).casefold().replace("−", "-"))
    return _ALIKE.get(text, text)


def distinct(column: "pd.Series[Any]") -> tuple[Any, list[Any]]:
    """A code for each cell and the values that they stand for, so that each is looked at once."""
    if column.dtype == object:
        # Lists cannot be hashed, and True would be merged with 1.
        column = column.map(
            lambda c: c if isinstance(c, _PLAIN) and not isinstance(c, bool) else label(c)
        )
    if isinstance(coded := column.array, pd.Categorical):
        is_exact = coded.codes.min(initial=0) == 0 and len(coded.categories) < 1000
        # A sample mostly shows that every category is in use.
        samples = (coded.codes[::37], coded.codes) if is_exact else ()
        if any(np.bincount(codes, minlength=len(coded.categories)).all() for codes in samples):
            return coded.codes, coded.categories.tolist()
    codes, values = column.array.factorize(use_na_sentinel=False)
    return codes, np.asarray(values, dtype=object).tolist()


def is_whole(column: "pd.Series[Any]") -> bool:
    """Whether it holds integers and no gaps, each of which has only one spelling."""
    return isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu"


def labels(column: "pd.Series[Any]", spell: Callable[[Any], str] = label) -> "pd.Series[Any]":
    """A column as names. It is categorical, which keeps later steps quick on a million rows."""
    if spell is label and is_whole(column):
        codes, numbers = pd.factorize(column.to_numpy())
        texts = pd.Index(pa.array(numbers).cast(pa.string()), dtype=str)
        return pd.Series(pd.Categorical.from_codes(codes, texts), index=column.index, copy=False)
    codes, values = distinct(column)
    names: dict[str, int] = {}
    merged = [names.setdefault(spell(value), len(names)) for value in values]
    if len(names) < len(values):
        codes = np.array(merged)[codes]
    spelled = pd.Categorical.from_codes(codes, pd.Index(list(names), dtype=str), validate=False)
    return pd.Series(spelled, index=column.index, copy=False)
