"""A table on its way in, which remembers where each cell came from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.results.facts import Goal
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.columns import Column, holds_labels, is_empty, is_text, label, labels
from mceval.results.reader.names import plain
from mceval.results.table import KEYS, Codes, group_codes

T = TypeVar("T")
Where = Callable[[int, str], str]

# What a role may name besides a column: the file's name, its folder's, a count of the rows that
# share a key, and for the case that each row is one of its own.
FILE, FOLDER, ROW, NONE = "file", "folder", "row", "none"
# The reader's own columns. No file has these names, as headers are trimmed.
METRIC, VALUE, HEADING, NUMBER, FAILED = " metric", " value", " heading", " number", " failed"


class Fault(NamedTuple):
    """Why a column was not read. It is `damaged` if it looks meant for numbers."""

    cell: str
    message: str
    damaged: bool = True


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells under a header, of any type, and what is known about them so far."""

    name: str  # the file, as messages call it
    stem: str  # the short name that stands for it as a candidate or data set, if it has one
    cells: pd.DataFrame  # its index is whatever `where` needs, and survives the dropping of rows
    where: Where  # a cell's row and column in the file, from its index and column here
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)  # as `Layout.flags`
    origins: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each key that is made
    texts: tuple[str, ...] = ()  # the columns that describe its cases, and are no metrics
    remarks: tuple[str, ...] = ()  # what the summary says about its layout
    notes: tuple[str, ...] = ()
    doubt: UnclearError | None = None  # another way to read its shape, which may be the right one
    hint: str = ""  # the same, where the way that was taken is not wrong
    excluded: tuple[str, ...] = ()  # the names that were left out as asked
    faults: Mapping[str, Fault] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)  # from its tool, or from its cells
    converted: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other units in them
    positive: str = ""  # the true label that counts as positive
    tool: str = ""  # what wrote it, if that is known
    asides: tuple[str, ...] = ()  # the columns that its tool adds to the measure itself
    goals: Mapping[str, Goal] = field(default_factory=dict)  # those that its tool states
    design: str = ""  # how its tool's runs are related, if that is certain
    title: str = ""  # the text above the table
    separator: str = ""  # between its cells, if it is delimited text
    has_commas: bool = False  # decimal commas were seen, in cells that are numbers by now
    alias: str = ""  # what the user calls it
    path: Path | None = None
    folder: str = ""  # among several, the one that sets it apart
    in_folder: str = ""  # its path below that folder, without the suffix
    frame: pd.DataFrame | None = None  # the DataFrame that it came from
    files: "tuple[Sheet, ...]" = ()  # if it stands for several
    file_of: Callable[[Any], Codes] = np.zeros_like  # which of them each index is from

    @property
    def columns(self) -> list[str]:
        return self.cells.columns.tolist()

    @property
    def taken(self) -> list[str]:
        """What serves as keys."""
        return [name for key in KEYS for name in self.roles.get(key, ())]

    @property
    def free(self) -> list[str]:
        """The columns that may yet be keys or metrics."""
        used = {*self.taken, *self.texts}
        return [name for name in self.columns if name not in used]

    @cached_property
    def numeric(self) -> list[str]:
        """Those of them that may hold results."""
        return [c for c in self.free if not (holds_labels(self.cells[c]) or is_text(self.cells[c]))]

    def called(self, *names: str, among: Iterable[str] | None = None) -> list[str]:
        """The free columns, or those `among` others, that have such a name and hold something."""
        fitting = [name for name in (self.free if among is None else among) if plain(name) in names]
        return [name for name in fitting if not is_empty(self.cells[name])]

    def groups(self, columns: Iterable[str]) -> Codes:
        """A number for each row, the same where those of these columns that it has agree."""
        own = {name: self.cells[name] for name in columns if name in self.cells}
        own |= {name: labels(c) for name, c in own.items() if c.dtype not in ("category", "int64")}
        return group_codes(pd.DataFrame(own, index=self.cells.index, copy=False), list(own))

    def count(self, columns: Iterable[str]) -> int:
        """How many different rows these columns make."""
        return int(self.groups(columns).max()) + 1

    def repeats(self, columns: Iterable[str]) -> bool:
        """Whether two rows of one file agree on all of these columns."""
        in_file = self.groups(columns) * len(self.files or [self]) + self.file_of(self.cells.index)
        return len(pd.unique(in_file)) < len(self.cells)

    def by_file(self, name: "Callable[[Sheet], str]") -> Column:
        """For each row, a name made from its file."""
        numbers = pd.Series(self.file_of(self.cells.index), index=self.cells.index)
        return labels(numbers, lambda number: name(self.files[number] if self.files else self))

    def place(self, index: Any, column: str = "") -> str:
        """'runs.csv, row 7, column "acc"'; without a column, the row alone."""
        where = self.where(int(index), column)
        return where if self.files else f"{self.name}, {where}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}")

    def question(self, problem: str, *ways: Way, otherwise: str = "") -> UnclearError:
        return UnclearError(f"{self.name}: {problem}", ways, otherwise)

    def having(self, cells: pd.DataFrame, *, note: str = "") -> Self:
        """With other cells under the same index, and perhaps a caveat about that."""
        return replace(self, cells=cells, notes=(*self.notes, note) if note else self.notes)

    def without(self, rows: Any, why: str) -> Self:
        """Without these rows, and with a note of `why`: 'they failed: a and b'."""
        if rows.all():
            raise self.error(f"no results are left, as {why}.")
        return self.having(self.cells[~rows], note=f"Left out, as {why}." if rows.any() else "")

    def assign(self, columns: Mapping[str, Any]) -> Self:
        """With these columns added or replaced."""
        return self.having(self.cells.assign(**columns))

    def noting(self, note: str) -> Self:
        """With a caveat for whoever reads the answer, unless it is empty."""
        return self.having(self.cells, note=note)

    def remarking(self, remark: str) -> Self:
        """With a word on its layout for the summary."""
        return replace(self, remarks=(*self.remarks, remark))

    def knowing(self, **roles: Sequence[str]) -> Self:
        """With these columns in the roles that have none yet."""
        return replace(self, roles={**{k: own for k, own in roles.items() if own}, **self.roles})

    def forgetting(self, role: str) -> Self:
        """With no column in this role."""
        return replace(self, roles={key: own for key, own in self.roles.items() if key != role})

    def describing(self, columns: Iterable[str]) -> Self:
        """With these columns set apart from keys and metrics."""
        return replace(self, texts=(*self.texts, *columns))

    def signed(self, names: Sequence[str], also: Sequence[str] = ()) -> Self | None:
        """With these columns in this spelling, whatever their case; None unless it has `names`."""
        found = {plain(name): name for name in reversed(self.columns)}
        if not all(plain(name) in found for name in names):
            return None
        new = [name for name in (*names, *also) if plain(name) in found and name not in self.cells]
        return self.renamed({found[plain(name)]: name for name in new})

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With other column names. Messages keep to the file's own."""
        back = {new: old for old, new in names.items()}
        return replace(
            self,
            cells=self.cells.rename(columns=names),
            roles={key: [names.get(name, name) for name in own] for key, own in self.roles.items()},
            units={names.get(name, name): unit for name, unit in self.units.items()},
            where=lambda index, column: self.where(index, back.get(column, column)),
        )

    def without_clashes(self, names: Collection[str]) -> Self:
        """With another name for any column that has one which the results table needs."""
        return self.renamed({name: f"{name} (as read)" for name in names if name in self.cells})

    def rebuilt(self, cells: pd.DataFrame, rows: Any, where: Where) -> Self:
        """With new cells, numbered from 0, each row of which comes from the index in `rows`."""
        return replace(self, cells=cells, where=where, file_of=lambda at: self.file_of(rows[at]))


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    """The items that share each key, in the order in which the keys first appear."""
    found = defaultdict[Hashable, list[T]](list)
    for item in items:
        found[key(item)].append(item)
    return found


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
    if len(set(names)) < len(names):
        [(name, count)] = Counter(names).most_common(1)
        raise InputError(
            f"{count} columns are named {name!r}. Give each its own name, in one header row."
        )
    return names
