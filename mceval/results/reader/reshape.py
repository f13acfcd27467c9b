"""The two moves that bring any shape to a row for each run: stack columns, and spread a column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.words import listing
from mceval.results.reader import keys, names
from mceval.results.reader.columns import count_distinct, holds_labels, is_blank, sample
from mceval.results.reader.keys import ROW, Chosen
from mceval.results.reader.limits import check_size
from mceval.results.reader.numerals import is_number
from mceval.results.reader.repeats import refuse_repeats
from mceval.results.reader.rows import with_keys
from mceval.results.reader.sheet import Sheet, column_names, labels
from mceval.results.reader.unit_columns import holds_units
from mceval.results.table import group_codes, keys_of

# No file has a column of these names, as headers are trimmed.
METRIC, VALUE, HEADING = " metric", " value", " heading"


def value_columns(sheet: Sheet, kept: Sequence[str]) -> list[str]:
    """The columns of numbers beside these, and then the empty ones."""
    cells = sheet.cells
    values = [c for c in sheet.columns if c not in (*kept, *sheet.texts)]
    values = [name for name in values if not holds_labels(cells[name])]
    numeric = [name for name in values if any(map(is_number, sample(cells[name])))]
    return numeric + [name for name in values if is_blank(cells[name])]


def stack(
    sheet: Sheet,
    blocks: Mapping[str, Mapping[str, str]],
    kept: Sequence[str],
    *,
    by_block: bool = False,
) -> Sheet:
    """A row for each row and block of columns, with the block's name under `HEADING`.

    Each block says which of its columns goes under each new name. The columns `kept` go with every
    block. The new rows come row by row, or else `by_block`.
    """
    cells, own = sheet.cells, list(blocks.values())
    made = dict.fromkeys(name for columns in own for name in columns)
    check_size(len(cells) * len(own), len(kept) + len(made) + 1)
    numbers = np.arange(len(cells) * len(own))
    row, block = np.divmod(numbers, len(cells))[::-1] if by_block else np.divmod(numbers, len(own))
    long = cells[list(kept)].iloc[row].reset_index(drop=True)
    gap = pd.Series(np.nan, index=cells.index)
    for name in made:
        parts = [cells[columns[name]] if name in columns else gap for columns in own]
        long[name] = pd.concat(parts, ignore_index=True).array[block * len(cells) + row]
    long[HEADING] = labels(pd.Series(list(blocks))).array.take(block)

    def where(index: int, name: str) -> str:
        columns = own[block[index]]
        source = next(iter(columns.values())) if name == HEADING else columns.get(name, name)
        return sheet.where(cells.index[row[index]], source)

    return replace(sheet, cells=long, where=where)


def melt(
    sheet: Sheet, chosen: Chosen, heading: str, blocks: Mapping[str, Mapping[str, str]]
) -> Sheet:
    """Stack the blocks, whose names become the key `heading`, which joins `chosen`."""
    if not blocks:
        raise sheet.error("found no columns of numbers beside the names of the rows.")
    cells, used = sheet.cells, {name for columns in blocks.values() for name in columns.values()}
    others = [name for name in sheet.columns if name not in used]
    kept = [c for c in others if c in keys.taken(chosen) or c == METRIC or holds_units(cells[c])]
    left = [name for name in others if name not in kept and not names.is_unnamed(name)]
    if "case" in chosen:
        # Criteria may group the cases by whatever describes them.
        cells = cells.assign(**{name: labels(cells[name]) for name in left})
        sheet, kept = replace(sheet, cells=cells, texts=(*sheet.texts, *left)), kept + left
    elif left:
        sheet = sheet.noting(f"Not counted as results: the columns {listing(map(repr, left))}.")
    chosen[heading] = [HEADING]
    return stack(sheet, blocks, kept)


def pivot(sheet: Sheet, chosen: Chosen, value: str = "") -> Sheet:
    """A column for each name in the metric column. Other columns follow their key or metric."""
    present = [name for name in keys.taken(chosen) if name in sheet.cells]
    if any(ROW in columns for columns in chosen.values()) and ROW not in sheet.cells:
        groups = [labels(sheet.cells[name]) for name in (*present, METRIC)]
        count = sheet.cells.groupby(groups, observed=True).cumcount()
        sheet = sheet.having(sheet.cells.assign(**{ROW: count + 1}))
    else:
        chosen |= keys.spare_keys(sheet.cells, [*present, METRIC], list(chosen))
    sheet = with_keys(sheet, chosen)
    metric = labels(sheet.cells[METRIC])
    for index in metric.index[(metric == "") & (labels(sheet.cells[VALUE]) != "")][:1]:
        raise InputError(f"{sheet.place(index, METRIC)}: the metric has no name. Fill it in.")
    cells = sheet.cells.assign(**{METRIC: metric})[metric != ""]
    key_names = keys_of(cells)
    refuse_repeats(sheet.having(cells), [*key_names, METRIC])
    row = group_codes(cells, key_names)
    column, metrics = pd.factorize(cells[METRIC])
    first = np.unique(row, return_index=True)[1]
    check_size(len(first), len(metrics))
    source = np.full((len(first), len(metrics)), -1)
    source[row, column] = np.arange(len(cells))
    made = [(name, name, first) for name in key_names]
    made += [(str(metric), VALUE, source[:, m]) for m, metric in enumerate(metrics)]
    if value and len(metrics) > 1 and len(first) == len(cells):
        # Each data set has its own metric, so only the column as it stood spans them all.
        made += [(value, VALUE, first), (f"metric of {value}", METRIC, first)]
    for name in (name for name in sheet.columns if name not in (*key_names, METRIC, VALUE)):
        if holds_units(cells[name]):
            made += [(f"{metric} unit", name, source[:, m]) for m, metric in enumerate(metrics)]
        elif count_distinct(cells, [*key_names, name]) == len(first):
            made.append((name, name, first))
        elif names.is_spread(name):
            made += [(f"{metric}_{name}", name, source[:, m]) for m, metric in enumerate(metrics)]
    try:
        header = column_names([name for name, _, _ in made])
    except InputError as error:
        raise sheet.error(f"with a column for each metric, {error}") from None
    origin = {name: (own, rows) for name, (_, own, rows) in zip(header, made, strict=True)}
    table = {n: cells[own].array.take(rows, allow_fill=True) for n, (own, rows) in origin.items()}

    def where(index: int, name: str) -> str:
        own, rows = origin.get(name, ("", first))
        if rows[index] < 0:
            return f"no row for it beside {sheet.where(cells.index[first[index]], '')}"
        return sheet.where(cells.index[rows[index]], own)

    pivoted = replace(sheet, cells=pd.DataFrame(table), where=where)
    if keys_of(pivoted.cells) == key_names:
        return pivoted
    # A row of a transposed table may name the data set, run or fold.
    return with_keys(pivoted, {key: [key] for key in keys_of(pivoted.cells)})
