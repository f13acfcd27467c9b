"""One task's rows as a line of strict JSON, and back again without the loss of a bit."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Rows = pd.DataFrame | Mapping[str, Any]
Columns = dict[str, NDArray[Any]]

_TYPES = {"float": np.float64, "int": np.int64, "bool": np.bool_, "text": np.object_}
_TYPE_OF_KIND = {"f": "float", "i": "int", "u": "int", "b": "bool"}


def as_columns(rows: Rows) -> Columns:
    """The rows in the four types that can be saved, so that fresh and resumed rows are alike."""
    return {str(name): _column(str(name), values) for name, values in rows.items()}


def _column(name: str, values: Any) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim == 1 and array.dtype.kind in _TYPE_OF_KIND:
        # By way of a list, or NumPy would turn an unsigned number past 2**63 into a negative one.
        return np.array(array.tolist(), dtype=_TYPES[_type_of(array)])
    text = np.array(values, dtype=object)
    missing = pd.isna(text)
    if text.ndim != 1 or not all(isinstance(value, str) for value in text[~missing]):
        raise TypeError(f"The column {name!r} must list only numbers, only flags or only text.")
    text[missing] = None
    return text


def _type_of(values: NDArray[Any]) -> str:
    return _TYPE_OF_KIND.get(values.dtype.kind, "text")


def encode(key: str, position: int, columns: Columns) -> bytes:
    """The line that saves a task."""
    record = {
        "task": key,
        "position": position,
        "types": {name: _type_of(values) for name, values in columns.items()},
        "columns": {name: list(map(_strict, values.tolist())) for name, values in columns.items()},
    }
    return json.dumps(record, allow_nan=False, separators=(",", ":")).encode() + b"\n"


def _strict(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def decode(line: bytes) -> tuple[str, int, Columns] | None:
    """The key, position and rows that a line holds, or None if it is damaged."""
    try:
        record = json.loads(line)
        columns: Columns = {
            name: np.array(values, dtype=_TYPES[record["types"][name]])
            for name, values in record["columns"].items()
        }
        key, position = str(record["task"]), int(record["position"])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return None
    whole = len({values.shape for values in columns.values()}) <= 1
    return (key, position, columns) if whole else None


def join(parts: Sequence[Columns]) -> pd.DataFrame:
    """The tasks' rows in one table."""
    layouts = {tuple((name, values.dtype) for name, values in part.items()) for part in parts}
    if len(layouts) > 1:
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    # A DataFrame for each task would cost more than a quick task does.
    names = parts[0] if parts else ()
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in names})
