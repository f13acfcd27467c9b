"""The results table: a row for each candidate × data set × run × fold, a column for each metric.

A table of `cases` has that key too.

Only `candidate` is required. Key columns hold text; metrics and split sizes hold floats, with NaN
for a missing value; any other column holds text. What else is known about the rows is in `facts`.
"""

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mceval.base.errors import InputError, choose
from mceval.results.facts import Faults, facts_of
from mceval.results.units import unit_in

KEYS = ("candidate", "dataset", "run", "fold", "case")
SIZES = ("n_train", "n_test")
NOUNS = {key: key for key in KEYS} | {"dataset": "data set"}

MAX_ROWS = 20_000_000

Codes = NDArray[np.intp]
Row = Mapping[Any, Any] | pd.Series


def keys_of(table: pd.DataFrame) -> list[str]:
    """The key columns that this table has."""
    return [key for key in KEYS if key in table.columns]


def metrics_of(table: pd.DataFrame) -> list[str]:
    """The columns that hold a metric."""
    numeric = [str(name) for name, dtype in table.dtypes.items() if dtype.kind in "fiu"]
    return [name for name in numeric if name not in KEYS + SIZES]


def notes_of(table: pd.DataFrame) -> tuple[str, ...]:
    """What the reader had to say about the table."""
    return tuple(facts_of(table).notes)


def unit_of(table: pd.DataFrame, metric: str) -> str:
    """The unit that a metric is in, wherever the file stated it; '' if it did not."""
    return facts_of(table).units.get(metric) or unit_in(metric)


def folded(name: str) -> str:
    """A name without its letter case, its spaces, or the width and encoding of its characters."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def still_unread(table: pd.DataFrame) -> Faults:
    """The entries of `Facts.unread` whose cell has not been corrected since."""
    unread = facts_of(table).unread.items()
    return {name: f for name, f in unread if name in table and table[name].isin(f[:1]).any()}


def find_metric(table: pd.DataFrame, name: str) -> str:
    """The metric that `name` spells, in any letter case, or the reason why it cannot be used."""
    metrics, faults = metrics_of(table), facts_of(table).faults
    known = metrics + [column for column in facts_of(table).unread if column in table]
    wanted = str(name)
    alike = [str(column) for column in table if folded(str(column)) == folded(wanted)]
    if not alike and not known:
        raise InputError(f"There is no metric {name!r}: the results hold no column of numbers.")
    if not alike and (doubt := facts_of(table).doubt):
        raise InputError(f"There is no metric {name!r}. {doubt}")
    usable = [column for column in alike if column in known]
    options = [wanted] if wanted in alike else usable or alike
    column = options[0] if len(options) == 1 else choose(wanted, options or known, "metric")
    if column in metrics:
        return column
    if column in faults:
        raise InputError(faults[column][1])
    kind = "is empty" if table[column].isna().all() else "labels the rows, so it is not a metric"
    raise InputError(f"The column {column!r} {kind}. Choose another, or rename it if it is one.")


def group_codes(table: pd.DataFrame, columns: list[str]) -> Codes:
    """A number for each row, the same where `columns` agree: from 0, as they first appear."""
    return pd.factorize(_combined(table, columns)[0])[0]


def count_groups(table: pd.DataFrame, columns: list[str]) -> int:
    """How many different rows these columns make."""
    codes, bound = _combined(table, columns)
    if bound > 100 * len(table):
        return len(pd.unique(codes))
    seen = np.zeros(bound, dtype=bool)
    seen[codes] = True
    return int(np.count_nonzero(seen))


def _combined(table: pd.DataFrame, columns: list[str]) -> tuple[Codes, int]:
    """Each row's values as the digits of one number, and a bound on those numbers."""
    codes, bound = np.zeros(len(table), dtype=np.intp), 1
    for name in columns:
        column = table[name].array
        if isinstance(column, pd.Categorical) and column.codes.min(initial=0) == 0:
            own, base = column.codes, len(column.categories)
        else:
            own, values = column.factorize(use_na_sentinel=False)
            base = len(values)
        if bound * base > 2**62:
            codes, bound = pd.factorize(codes)[0], len(table)
        codes *= base
        codes += own
        bound *= base
    return codes, bound


def key_text(row: Row) -> str:
    """A row's key in words: 'J48, data set iris, run 3'."""
    parts = [(NOUNS[key], row[key]) for key in KEYS if key in row]
    return ", ".join(value if noun == "candidate" else f"{noun} {value}" for noun, value in parts)


def cell_id(row: Row, metric: str) -> str:
    """A cell's entry in `Facts.places`. It goes by key, so it outlasts sorting and filtering."""
    return f"{metric} of {key_text(row)}"
