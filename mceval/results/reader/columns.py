"""What a cell or a column holds, whatever type it came in."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mceval.base.tolerance import Floats
from mceval.results.reader.names import is_identifier, is_stamp, words
from mceval.results.reader.numerals import MISSING, TRUTHS, is_missing, is_number, read_numeral

Column: TypeAlias = "pd.Series[Any]"

TOP = 200  # rows that show what a column holds
_TYPED = ("floating", "integer", "mixed-integer-float")


def label(cell: Any) -> str:
    """A cell as a name: trimmed, with accents in one form, and 3.0 as 3."""
    if isinstance(cell, str):
        text = unicodedata.normalize("NFC", cell).replace("\xa0", " ")
        return text.strip("\0\u200b\ufeff").strip()
    if isinstance(cell, bytes):
        return label(cell.decode(errors="replace"))
    if isinstance(cell, tuple):
        return " ".join(filter(None, map(label, cell)))
    if isinstance(cell, float | np.floating) and abs(float(cell)) < 1e16:
        return str(int(cell) if cell % 1 == 0 else cell)
    return "" if pd.api.types.is_scalar(cell) and pd.isna(cell) else str(cell)


def class_of(cell: object) -> str:
    """What spellings of one label share: True is 1.0, and Cat is cat."""
    text = re.sub(r"^\+?(-?\d+)([.,]0+)?$", r"\1", label(cell).casefold().replace("−", "-"))
    return TRUTHS.get(text, text)


def distinct(column: Column) -> tuple[Any, list[Any]]:
    """A code for each cell and the values that they stand for, so that each is looked at once."""
    if column.dtype == object:
        # Lists cannot be hashed, and True would be merged with 1.
        column = column.map(lambda c: c if type(c) in (str, int, float) else label(c))
    codes, values = column.array.factorize(use_na_sentinel=False)
    return codes, np.asarray(values, dtype=object).tolist()


def labels(column: Column, spell: Callable[[Any], str] = label) -> Column:
    """A column as names. It is categorical, which keeps later steps quick on a million rows."""
    if spell is label and len(column) > 10_000 and (plain := _plain_names(column)) is not None:
        return pd.Series(plain, index=column.index, copy=False)
    codes, cells = distinct(column)
    names: dict[str, int] = {}
    merged = np.array([names.setdefault(spell(cell), len(names)) for cell in cells], dtype=np.int32)
    spelled = pd.Categorical.from_codes(merged[codes], pd.Index(list(names), dtype=str))
    return pd.Series(spelled, index=column.index)


def _plain_names(column: Column) -> "pd.Categorical[str] | None":
    """The quick way, for whole numbers or text that `label` would leave as it is."""
    coded = column.array
    if isinstance(coded, pd.Categorical) and is_string(coded.categories):
        # A sample mostly shows that every category is in use.
        is_whole = len(np.unique(coded.codes[::37])) == len(coded.categories)
        codes, values = (coded.codes, coded.categories.array) if is_whole else coded.factorize()
    elif is_string(column) or column.dtype.kind == "i":
        codes, values = coded.factorize()
    else:
        return None
    texts = pd.Index(pa.array(values).cast(pa.string()), dtype=str)
    is_plain = codes.min() >= 0 and texts.str.fullmatch("[!-~]([ -~]*[!-~])?").all()
    return pd.Categorical.from_codes(codes, texts) if is_plain else None


def sample(column: Column) -> list[str]:
    """Some of a column's distinct values, as text; from further down if the first are missing."""
    texts = list(dict.fromkeys(map(label, column.array[:TOP].tolist())))
    if len(column) > TOP and all(map(is_missing, texts)):
        return list(dict.fromkeys(map(label, distinct(column)[1][:TOP])))
    return texts


def filled(column: Column) -> list[str]:
    """Those of its `sample` that are not missing."""
    return [text for text in sample(column) if not is_missing(text)]


def is_empty(column: Column) -> bool:
    """Whether every cell is empty. A candidate may be called NA."""
    return not label(column.iloc[0]) and sample(column) == [""]


def is_string(column: "Column | pd.Index[Any]") -> bool:
    """Whether its type is text, whatever that spells."""
    return isinstance(column.dtype, pd.StringDtype) or column.dtype == pd.ArrowDtype(pa.string())


def is_text(column: Column) -> bool:
    """Whether most of the cells hold words."""
    texts = [] if column.dtype.kind in "fiub" else filled(column)
    return 2 * sum(is_number(text) or text.casefold() in TRUTHS for text in texts) < len(texts)


def is_binary(column: Column) -> bool:
    """Whether it holds 0 and 1, or false and true, and at most the odd slip or total."""
    if not 0 < len(texts := filled(column)) <= 6:
        return False
    some = map(class_of, column.iloc[:: len(column) // 1000 + 1])
    held = [text for text in some if not is_missing(text)] or list(map(class_of, texts))
    others = [text for text in held if text not in ("0", "1")]
    return 20 * len(others) < len(held) and not any(re.search(r"[.,]\d", text) for text in others)


def has_fractions(column: Column) -> bool:
    """Whether some of its numbers are not whole."""
    values = roughly(column)
    return bool((np.floor(values) < values).any())


def holds_names(column: Column) -> bool:
    """Whether it holds words that could name candidates, as dates and units cannot."""
    are_dates = all(re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:", text) for text in filled(column))
    return is_text(column) and not are_dates and "unit" not in words(str(column.name)).split()


def holds_labels(column: Column) -> bool:
    """Whether its numbers measure nothing. The name is not enough: `acc_id` is an accuracy."""
    name = str(column.name)
    return is_stamp(name) or (is_identifier(name) and not has_fractions(column.iloc[:TOP]))


def varies(column: Column) -> bool:
    """Whether the cells are not all alike."""
    return len(sample(column)) > 1 or len(set(map(label, distinct(column)[1]))) > 1


def roughly(column: Column) -> Floats:
    """The number in each cell, whatever its unit or decimal mark."""
    if (values := as_floats(column)) is not None:
        return values
    codes, cells = distinct(column)
    numerals = (read_numeral(label(cell)) for cell in cells)
    return np.asarray(np.array([float(n.digits) if n else np.nan for n in numerals])[codes])


def as_floats(column: Column) -> Floats | None:
    """The quick way, for numbers, or text that spells them as a program would; else None."""
    if column.dtype.kind == "m":
        return np.array(pd.TimedeltaIndex(column) / pd.Timedelta(seconds=1), dtype=float)
    with suppress(pa.ArrowInvalid, OverflowError):
        if column.dtype.kind in "fiub" or pd.api.types.infer_dtype(column) in _TYPED:
            return column.to_numpy(dtype=float, na_value=np.nan, copy=True)
        if is_string(column):
            text = pa.array(column)
            _cast(text[:TOP])  # A cast goes on to the end after a failure, so look first.
            return None if np.isnan(values := _cast(text)).all() else values
    return None


def _cast(text: Any) -> Floats:
    text = pc.ascii_trim_whitespace(text)
    gaps = pc.is_in(pc.ascii_lower(text), pa.array(MISSING, text.type))
    return np.array(pc.cast(pc.if_else(gaps, None, text), pa.float64()), dtype=float)
