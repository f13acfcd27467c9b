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
from mceval.results.reader.rows import with_whole_keys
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


def melt(
    sheet: Sheet,
    chosen: Chosen,
    heading: str,
    values: Sequence[str],
    tags: Mapping[str, Sequence[str]] | None = None,
) -> Sheet:
    """Stack the columns `values`. Their names become the key `heading`, which joins `chosen`.

    `tags` are further columns, or other headings, with an entry for each of `values`.
    """
    cells = sheet.cells
    others = [name for name in sheet.columns if name not in values]
    kept = [c for c in others if c in keys.taken(chosen) or c == METRIC or holds_units(cells[c])]
    if "case" in chosen:
        # Criteria may group the cases by whatever describes them.
        texts = [name for name in others if name not in kept and not names.is_unnamed(name)]
        sheet, kept = replace(sheet, texts=(*sheet.texts, *texts)), kept + texts
        cells = cells.assign(**{name: labels(cells[name]) for name in texts})
    if not values:
        raise sheet.error("found no columns of numbers beside the names of the rows.")
    check_size(len(cells) * len(values), len(kept) + 2)
    row, column = np.divmod(np.arange(len(cells) * len(values)), len(values))
    stacked = pd.concat([cells[name] for name in values], ignore_index=True)
    long = cells[kept].iloc[row].reset_index(drop=True)
    long[VALUE] = stacked.array[column * len(cells) + row]
    for name, entries in {HEADING: values, **(tags or {})}.items():
        long[name] = labels(pd.Series(entries)).array.take(column)
    chosen[heading] = [HEADING]
    left = [name for name in others if name not in kept and not names.is_unnamed(name)]
    note = f"Not counted as results: the columns {listing(map(repr, left))}." if left else ""

    def where(index: int, name: str) -> str:
        own = name if name in kept or not name else values[column[index]]
        return sheet.where(cells.index[row[index]], own)

    return replace(sheet.having(long, note=note), where=where, origins={HEADING: []})


def pivot(sheet: Sheet, chosen: Chosen, value: str = "") -> Sheet:
    """A column for each name in the metric column. Other columns follow their key or metric."""
    present = [name for name in keys.taken(chosen) if name in sheet.cells]
    if any(ROW in columns for columns in chosen.values()) and ROW not in sheet.cells:
        groups = [labels(sheet.cells[name]) for name in (*present, METRIC)]
        count = sheet.cells.groupby(groups, observed=True).cumcount()
        sheet = sheet.having(sheet.cells.assign(**{ROW: count + 1}))
    else:
        chosen |= keys.spare_keys(sheet.cells, [*present, METRIC], list(chosen))
    sheet = with_whole_keys(keys.set_keys(sheet, chosen))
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
    return with_whole_keys(keys.set_keys(pivoted, {key: [key] for key in keys_of(pivoted.cells)}))
