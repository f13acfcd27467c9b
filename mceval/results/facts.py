"""What is known about a results table beyond its rows.

The facts ride in `DataFrame.attrs`, which pandas keeps through filtering, copying and Parquet. Only
this file knows how. They must stay small and fit for JSON, as pandas copies them at every step.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import pandas as pd

Goal = Literal["max", "min"]
Faults = Mapping[str, Sequence[str]]  # for a column, its first cell that is no number and the error


@dataclass(frozen=True)
class Facts:
    """The facts about one table. A table that was never read has the defaults."""

    source: str = ""  # the file's name
    summary: str = ""  # one line on what was understood
    notes: Sequence[str] = ()  # what a reader of the answer should know about the file
    kinds: Sequence[Sequence[str]] = ()  # each column's name and dtype, as it was read
    stated: Sequence[str] = ()  # the options that it was read with
    excluded: Sequence[str] = ()  # the candidates that were left out as asked
    kept: Sequence[str] = ()  # the names that were said to be no summaries
    doubt: str = ""  # the other way to read its shape
    hint: str = ""  # the same, where the way that was taken is not wrong
    positive: str = ""  # the true label that counts as positive
    seeded: bool = False  # whether the tries of cases are seeds
    keyless: bool = False  # whether the reader numbered the cases, as no column names them
    design: str = ""  # how a tool's runs are related
    asides: Sequence[str] = ()  # the metrics that a tool adds to the measure itself
    goals: Mapping[str, Goal] = field(default_factory=dict)  # those that a tool states
    units: Mapping[str, str] = field(default_factory=dict)  # where cells or a column gave one
    converted: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other units in the cells
    unread: Faults = field(default_factory=dict)  # the columns of numbers that could not be read
    texts: Faults = field(default_factory=dict)  # the columns of words
    places: Mapping[str, str] = field(default_factory=dict)  # where each metric's first gaps stand

    @property
    def faults(self) -> Faults:
        """Why each column that is not numbers cannot serve as a metric."""
        return {**self.texts, **self.unread}


def facts_of(table: pd.DataFrame) -> Facts:
    """What is known about this table."""
    stored = table.attrs.get("mceval", {})
    summary, notes = table.attrs.get("summary", ""), tuple(table.attrs.get("notes", ()))
    return Facts(summary=summary, notes=notes, **stored)


def with_facts(table: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """The same rows, with these facts in place of any others."""
    stored = {name: value for name, value in vars(facts).items() if value}
    table = table.copy(deep=False)
    # The manual shows the summary and the notes, so they stand where users look for them.
    summary, notes = stored.pop("summary", ""), list(stored.pop("notes", ()))
    table.attrs = {"summary": summary, "notes": notes, "mceval": stored}
    return table


def as_read(table: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """As `with_facts`, for rows that are in the form of a results table and need no reading."""
    return with_facts(table, replace(facts, kinds=kinds_of(table)))


def kinds_of(table: pd.DataFrame) -> list[list[str]]:
    """What `Facts.kinds` holds while the table is as it was read."""
    return [[str(name), str(dtype)] for name, dtype in table.dtypes.items()]
