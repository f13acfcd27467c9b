"""Tables whose cells have types: DataFrames, dictionaries, records, rows and Parquet."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mceval.base.errors import InputError
from mceval.results.facts import facts_of
from mceval.results.reader import limits
from mceval.results.reader.header import find_header, under_title
from mceval.results.reader.sheet import Fault, Sheet, by_row, column_names
from mceval.results.table import still_unread


def read_frame(frame: pd.DataFrame, name: str, stem: str) -> Sheet:
    """A DataFrame. Its index counts as columns, unless it only numbers the rows."""
    index = frame.index
    cells = frame.set_axis(pd.RangeIndex(len(frame))).copy()
    cells.attrs = {}
    header: list[object] = list(frame.columns)
    for level in reversed(range(index.nlevels)):
        title, values = index.names[level], index.get_level_values(level)
        is_numbering = title is None and values.dtype.kind in "iu" and index.nlevels == 1
        if not is_numbering and (title is None or title not in header):
            cells.insert(0, f"\0{level}", values)
            header.insert(0, title)
    numbers = index if index.nlevels == 1 and index.dtype.kind in "iu" else cells.index
    cells = cells.set_axis(column_names(header), axis="columns")
    for column, dtype in cells.dtypes.items():
        # A search's `params` names the row as a whole.
        top = cells[column].iloc[:100] if dtype == np.object_ and column != "params" else ()
        if any(isinstance(cell, dict) for cell in top):
            cells = unnested(cells, str(column), cells[column].tolist())
    faults = {name: Fault(cell, message) for name, (cell, message) in still_unread(frame).items()}
    where, notes = by_row(), tuple(facts_of(frame).notes)
    sheet = Sheet(name, stem, cells, lambda position, column: where(numbers[position], column))
    return replace(sheet, faults=faults, notes=notes)


def read_columns(columns: Mapping[Any, Any], name: str, stem: str) -> Sheet:
    """A dictionary of columns, such as `cv_results_` or what `cross_validate` returns."""
    columns = dict(columns)
    if "fit_time" in columns and "score_time" in columns:
        if not all(isinstance(item, str) for item in columns.get("estimator", ())):
            del columns["estimator"]
        for part, splits in columns.pop("indices", {}).items():
            columns[f"n_{part}"] = [len(split) for split in splits]
    is_row = not any(np.iterable(v) and not isinstance(v, str) for v in columns.values())
    try:
        return read_frame(pd.DataFrame([columns] if is_row else columns), name, stem)
    except (ValueError, TypeError) as error:
        raise InputError(f"not a table ({error}). Give each column a value a row.") from None


def read_parquet(content: bytes, name: str, stem: str) -> Sheet:
    """A Parquet file, whose size is checked from its footer before anything is unpacked."""
    import pyarrow.parquet

    try:
        about = pyarrow.parquet.read_metadata(io.BytesIO(content))
        limits.check_size(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.refuse_past(unpacked, limits.MAX_BYTES, "bytes once unpacked")
        # As dictionaries, a long text that is repeated in every row is held once.
        flat = [f.name for f in about.schema.to_arrow_schema() if not pa.types.is_nested(f.type)]
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content), read_dictionary=flat)
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"not a readable Parquet file ({error}). Save it again.") from None
    if frame.index.dtype.kind in "iu" and frame.index.name is None:
        frame.index = pd.RangeIndex(1, len(frame) + 1)
    return read_frame(frame, name, stem)


def read_rows(rows: list[list[Any]], name: str, stem: str) -> Sheet:
    """Rows of cells, with a header somewhere near the top."""
    skipped, names = find_header(rows)
    numbered = enumerate(rows[skipped:], start=skipped + 1)
    body = {number: row for number, row in numbered if any(cell is not None for cell in row)}
    width = max(map(len, [names, *body.values()]))
    limits.refuse_past(width * len(body), limits.MAX_WORKBOOK_CELLS, "cells in a sheet")
    names += [f"column {position + 1}" for position in range(len(names), width)]
    padded = [row + [None] * (width - len(row)) for row in body.values()]
    cells = pd.DataFrame(padded, index=list(body), columns=names, dtype=object)
    return under_title(Sheet(name, stem, cells, by_row()), rows, skipped)


def unnested(cells: pd.DataFrame, column: str, values: Sequence[Any]) -> pd.DataFrame:
    """A column for each key of the dictionaries that `column` holds, which are `values`."""
    if not any(isinstance(value, dict) for value in values):
        return cells
    rows = [dict(flat(value, f"{column}.")) if isinstance(value, dict) else {} for value in values]
    limits.check_size(len(rows), len({key for row in rows for key in row}) + cells.shape[1])
    inner = pd.DataFrame(rows, index=cells.index, dtype=object)
    new = [name for name in inner if name not in cells]
    return pd.concat([cells.drop(columns=column), inner[new]], axis="columns")


def read_records(records: Mapping[int, Any], noun: str, name: str, stem: str) -> Sheet:
    """Objects by their number. Nested ones are flattened: {"a": {"b": 1}} gives the column a.b."""
    rows = []
    for number, record in records.items():
        if not isinstance(record, Mapping):
            raise InputError(f'{noun} {number} is not an object like {{"model": "a", "f1": 0.9}}.')
        rows.append(dict(flat(record, "")))
    header = list(dict.fromkeys(key for row in rows for key in row))
    limits.check_size(len(rows), len(header))
    cells = pd.DataFrame(rows, index=list(records), columns=header, dtype=object)
    return Sheet(name, stem, cells.set_axis(column_names(header), axis="columns"), by_row(noun))


def read_list(records: Sequence[Any], noun: str, name: str, stem: str) -> Sheet:
    """As `read_records`, for objects that are counted from 1."""
    return read_records(dict(enumerate(records, start=1)), noun, name, stem)


def flat(record: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """Each value, under the keys that lead to it."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 5:
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
