"""Several files as one sheet, whose rows still know where they came from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.results.cases import PREDICTION
from mceval.results.reader.columns import labels
from mceval.results.reader.repeats import refuse_repeats
from mceval.results.reader.sheet import Sheet, grouped
from mceval.results.table import NOUNS, count_groups, keys_of, metrics_of


def by_header(sheets: list[Sheet]) -> list[Sheet]:
    """One sheet for those with one header and one meaning, in the order of their first files."""
    groups = grouped(sheets, lambda s: (*s.columns, s.tool, str(s.roles), *s.units.items()))
    return list(map(stacked, groups.values()))


def stacked(sheets: list[Sheet]) -> Sheet:
    """One under the other, with a gap where one lacks a column."""
    if len(sheets) == 1:
        return sheets[0]
    units = {name: unit for sheet in sheets for name, unit in sheet.units.items()}
    for sheet in sheets:
        if odd := [c for c in units if c in sheet.cells and sheet.units.get(c) != units[c]]:
            raise sheet.error(f"{odd[0]!r} is not in {units[odd[0]]}, as it is in another file.")
    part = np.repeat(np.arange(len(sheets)), [len(sheet.cells) for sheet in sheets])
    index = np.concatenate([sheet.cells.index for sheet in sheets])
    files: list[Sheet] = []
    numbers = []
    for sheet in sheets:
        numbers.append(len(files) + sheet.file_of(sheet.cells.index))
        files += sheet.files or [sheet]

    def where(row: int, column: str) -> str:
        own = sheets[int(part[row])]
        if column and column not in own.cells:
            return f"{files[file[row]].name}, which has no column {column!r}"
        return own.place(index[row], column)

    def together(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for sheet in sheets for each in getattr(sheet, field)))

    file = np.concatenate(numbers)
    return replace(
        sheets[0],
        name="The set of files",
        cells=pd.concat([sheet.cells for sheet in sheets], ignore_index=True),
        where=where,
        files=tuple(files),
        file_of=lambda rows: file[rows],
        texts=together("texts"),
        remarks=together("remarks"),
        notes=together("notes"),
        asides=together("asides"),
        excluded=together("excluded"),
        units=units,
        has_commas=any(sheet.has_commas for sheet in sheets),
        goals={name: goal for sheet in sheets for name, goal in sheet.goals.items()},
        faults={name: fault for sheet in sheets for name, fault in sheet.faults.items()},
        design=sheets[0].design if len({sheet.design for sheet in sheets}) == 1 else "",
    )


def joined(sheets: list[Sheet]) -> Sheet:
    """Sheets that have their keys, which must be the same. Accuracy in one is accuracy in all."""
    spelling: dict[str, str] = {}
    same = []
    for sheet in sheets:
        if odd := sorted(sheet.origins.keys() ^ sheets[0].origins.keys()):
            has, lacks = (sheet, sheets[0]) if odd[0] in sheet.origins else (sheets[0], sheet)
            problem = f"it names no {NOUNS[odd[0]]}, but {(has.files or [has])[0].name} does."
            raise lacks.error(f"{problem} Add the column, or leave out a file that has no results.")
        folded = [name.casefold() for name in sheet.columns] if sheets[1:] else []
        single = [name for name in sheet.columns if folded.count(name.casefold()) == 1]
        same.append(sheet.renamed({c: spelling.setdefault(c.casefold(), c) for c in single}))
    whole = stacked(same)
    keys = keys_of(whole.cells) if sheets[1:] else []
    return whole.assign({key: labels(whole.cells[key]) for key in keys})


def one_row_a_key(sheet: Sheet) -> Sheet:
    """Files that each hold other metrics of the same runs are put side by side."""
    cells, keys = sheet.cells, keys_of(sheet.cells)
    if count_groups(cells, keys) == len(cells):
        return sheet
    groups = sheet.groups(keys)
    held = cells[metrics_of(cells)].notna()
    if PREDICTION in cells:
        held[PREDICTION] = cells[PREDICTION].notna() & (cells[PREDICTION] != "")
    if sheet.repeats(keys) or held.empty or (held.groupby(groups).sum() > 1).any(axis=None):
        refuse_repeats(sheet, keys)

    def where(row: int, column: str) -> str:
        places = [sheet.where(index, column) for index in cells.index[groups == row]]
        return next((place for place in places if "which has no" not in place), places[0])

    first = cells.index[np.unique(groups, return_index=True)[1]]
    return sheet.rebuilt(cells.mask(cells == "").groupby(groups).first(), first, where)
