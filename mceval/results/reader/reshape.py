"""The two moves that bring any shape to a row for each run: stack columns, and spread a column."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, STDERR
from mceval.results.reader import keys, names
from mceval.results.reader.columns import labels
from mceval.results.reader.limits import check_size
from mceval.results.reader.repeats import refuse_repeats
from mceval.results.reader.sheet import FAILED, HEADING, METRIC, VALUE, Sheet
from mceval.results.reader.unit_columns import holds_units
from mceval.results.table import keys_of

Blocks = Mapping[str, Mapping[str, str]]  # for each block, its column under each new name


def stack(sheet: Sheet, blocks: Blocks, kept: Sequence[str], *, by_block: bool = False) -> Sheet:
    """A row for each row and block of columns, with the block's name under `HEADING`.

    The columns `kept` go with every block. The new rows come row by row, or else `by_block`.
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

    return sheet.rebuilt(long, cells.index[row], where)


def melt(sheet: Sheet, key: str, blocks: Blocks) -> Sheet:
    """Stack the blocks, whose names become this key."""
    if not blocks:
        raise sheet.error("found no columns of numbers beside the names of the rows.")
    cells, used = sheet.cells, {name for columns in blocks.values() for name in columns.values()}
    others = [name for name in sheet.columns if name not in used]
    kept = [c for c in others if c in (*sheet.taken, METRIC, FAILED) or holds_units(cells[c])]
    left = [name for name in others if name not in kept and not names.is_unnamed(name)]
    if CASE in sheet.roles:
        # Criteria may group the cases by whatever describes them.
        sheet = sheet.assign({name: labels(cells[name]) for name in left}).describing(left)
        kept += left
    elif left:
        sheet = sheet.noting(f"Not counted as results: the columns {listing(map(repr, left))}.")
    return stack(sheet, blocks, kept).knowing(**{key: [HEADING]})


def pivot(sheet: Sheet, value: str = "") -> Sheet:
    """A column for each name in the metric column. Other columns follow their key or metric."""
    sheet = keys.with_keys(sheet.assign({METRIC: labels(sheet.cells[METRIC])}))
    sheet = keys.with_keys(keys.with_spare_keys(sheet, sheet.columns))
    is_named = sheet.cells[METRIC] != ""
    if (lost := labels(sheet.cells[VALUE][~is_named]) != "").any():
        place = sheet.place(lost.idxmax(), METRIC)
        raise InputError(f"{place}: the metric has no name. Fill it in.")
    sheet = keys.only(sheet, is_named)
    cells, key_names = sheet.cells, keys_of(sheet.cells)
    refuse_repeats(sheet, [*key_names, METRIC])
    row, (column, metrics) = sheet.groups(key_names), pd.factorize(cells[METRIC])
    first = np.unique(row, return_index=True)[1]
    check_size(len(first), len(metrics))
    source = np.full((len(first), len(metrics)), -1)
    source[row, column] = np.arange(len(cells))
    # Each new column's name, the column that it is taken from, and the rows.
    made = [(name, name, first) for name in key_names]
    made += [(str(metric), VALUE, source[:, m]) for m, metric in enumerate(metrics)]
    if value and len(metrics) > 1 and len(first) == len(cells):
        # Each data set has its own metric, so only the column as it stood spans them all.
        made += [(value, VALUE, first), (f"metric of {value}", METRIC, first)]
    for name in (name for name in sheet.columns if name not in (*key_names, METRIC, VALUE)):
        if holds_units(cells[name]):
            made += [(f"{metric} unit", name, source[:, m]) for m, metric in enumerate(metrics)]
        elif sheet.count([*key_names, name]) == len(first) and f"_{name}" != STDERR:
            made.append((name, name, first))
        elif names.is_spread(name):
            made += [(f"{metric}_{name}", name, source[:, m]) for m, metric in enumerate(metrics)]
        elif name == FAILED:
            raise sheet.error(f"{option('failed')} differs between the metrics of one case or run.")
    origin = {name: (own, rows) for name, own, rows in made}
    if len(origin) < len(made):
        raise sheet.error("a metric has the name of a column. Rename one or the other.")
    table = {n: cells[own].array.take(rows, allow_fill=True) for n, (own, rows) in origin.items()}

    def where(index: int, name: str) -> str:
        own, rows = origin.get(name, ("", first))
        if rows[index] < 0:
            return f"no row for it beside {sheet.where(cells.index[first[index]], '')}"
        return sheet.where(cells.index[rows[index]], own)

    pivoted = sheet.rebuilt(pd.DataFrame(table), cells.index[first], where)
    # A row of a transposed table may name the data set, run or fold.
    return keys.with_keys(pivoted.knowing(**{key: [key] for key in keys_of(pivoted.cells)}))
