"""What a column of cells holds, and which rows some columns tell apart."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.results.reader.names import is_identifier, is_stamp, words
from mceval.results.reader.numerals import TRUTHS, is_missing, is_number, read_numeral
from mceval.results.reader.sheet import class_of, distinct, is_whole, label, labels
from mceval.results.table import count_groups, group_codes


def sample(column: "pd.Series[Any]") -> list[str]:
    """Some of a column's distinct values, as text; all of them if the first are empty."""
    texts = list(dict.fromkeys(map(label, column.array[:200].tolist())))
    if len(column) > 200 and all(map(is_missing, texts)):
        return list(dict.fromkeys(map(label, distinct(column)[1][:200])))
    return texts


def is_empty(column: "pd.Series[Any]") -> bool:
    """Whether every cell is empty. A candidate may be called NA."""
    return not label(column.iloc[0]) and sample(column) == [""]


def is_blank(column: "pd.Series[Any]") -> bool:
    """Whether no cell has a value."""
    return is_missing(label(column.iloc[0])) and all(map(is_missing, sample(column)))


def is_text(column: "pd.Series[Any]") -> bool:
    """Whether most of the cells hold words."""
    if column.dtype.kind in "fiub":
        return False
    texts = [text for text in sample(column) if not is_missing(text)]
    return 2 * sum(is_number(text) or text.casefold() in TRUTHS for text in texts) < len(texts)


def is_binary(column: "pd.Series[Any]") -> bool:
    """Whether it holds 0 and 1, or false and true, and at most the odd slip or total."""
    texts = [text for text in sample(column) if not is_missing(text)]
    if not texts or texts[6:]:
        return False
    spelled = labels(column.iloc[:: len(column) // 1000 + 1], _bit)
    bits, others, fractions = (int((spelled == k).sum()) for k in ("bit", "other", "fraction"))
    return not fractions and 20 * others <= bits and (bits > 0 or set(map(_bit, texts)) == {"bit"})


def _bit(cell: object) -> str:
    if is_missing(text := class_of(cell)):
        return ""
    number = read_numeral(text)
    value = float(number.digits) if number else 2
    return "bit" if value in (0, 1) else "fraction" if 0 < value % 1 < 1 else "other"


def holds_names(column: "pd.Series[Any]") -> bool:
    """Whether it holds words that could name candidates, as dates and units cannot."""
    texts = [text for text in sample(column) if text]
    are_dates = all(re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:", text) for text in texts)
    return is_text(column) and not are_dates and "unit" not in words(str(column.name)).split()


def holds_labels(column: "pd.Series[Any]") -> bool:
    """Whether its numbers measure nothing. The name is not enough: `acc_id` is an accuracy."""
    name = str(column.name)
    if not is_identifier(name):
        return is_stamp(name)
    measure = re.compile(r"-?\d*[.,]\d*[1-9]\d*( ?[%±(].*)?")
    return is_stamp(name) or not any(map(measure.fullmatch, sample(column)))


def varies(column: "pd.Series[Any]") -> bool:
    """Whether the cells are not all alike."""
    return len(sample(column)) > 1 or len(set(map(label, distinct(column)[1]))) > 1


def roughly(column: "pd.Series[Any]") -> Floats:
    """The number in each cell, whatever its unit or decimal mark."""
    if column.dtype.kind in "fiub":
        return column.to_numpy(dtype=float, na_value=np.nan)
    codes, values = distinct(column)
    numerals = (read_numeral(label(value)) for value in values)
    return np.asarray(np.array([float(n.digits) if n else np.nan for n in numerals])[codes])


def count_distinct(cells: pd.DataFrame, columns: Sequence[str]) -> int:
    """How many different rows these columns make."""
    spelled = _spelled(cells, columns)
    return count_groups(spelled, list(spelled.columns))


def fewest_rows(cells: pd.DataFrame, columns: Sequence[str]) -> int:
    """The size of the smallest group of rows that agree on these columns."""
    spelled = _spelled(cells, columns)
    return int(np.bincount(group_codes(spelled, list(spelled.columns))).min())


def are_crossed(cells: pd.DataFrame, columns: Sequence[str], other: str) -> bool:
    """Whether each row is another pair of these columns and `other`, and every pair is there."""
    pairs = count_distinct(cells, columns) * count_distinct(cells, [other])
    return (
        count_distinct(cells, [other])
        < len(cells)
        == pairs
        == count_distinct(cells, [*columns, other])
    )


def _spelled(cells: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    exact = [c for c in columns if cells[c].dtype == "category" or is_whole(cells[c])]
    spelled = {c: cells[c] if c in exact else labels(cells[c]) for c in columns}
    return pd.DataFrame(spelled, index=cells.index)
