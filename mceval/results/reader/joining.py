"""Sheets of text to one table of numbers, and what there is to say about it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CLUSTER
from mceval.results.reader import keys
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.clusters import told_apart
from mceval.results.reader.columns import count_distinct, sample
from mceval.results.reader.names import is_chosen_before, plain
from mceval.results.reader.numbers import read_numbers
from mceval.results.reader.repeats import refuse_repeats
from mceval.results.reader.rows import with_keys, without_names
from mceval.results.reader.sheet import Fault, Sheet, labels
from mceval.results.reader.unit_columns import apply_unit_columns
from mceval.results.table import NOUNS, count_groups, group_codes, keys_of, metrics_of

Excluded = dict[str, tuple[str, str]]  # for each name as it was typed, its key and its spelling


def with_spare_keys(sheets: list[Sheet]) -> list[Sheet]:
    """A column such as `seed` becomes a key if it tells rows apart, be it only between files."""
    have = keys_of(sheets[0].cells)
    spellings = {name for own in keys.spare_names(have).values() for name in own}
    spare = [name for name in sheets[0].columns if plain(name) in spellings]
    if not (spare := [name for name in spare if all(name in sheet.cells for sheet in sheets)]):
        return sheets
    known = [*have, CLUSTER] if all(CLUSTER in sheet.texts for sheet in sheets) else have
    stacked = pd.concat([sheet.cells[known + spare] for sheet in sheets], ignore_index=True)
    if not (found := keys.spare_keys(stacked, known, have)):
        return sheets
    chosen = {key: [key] for key in have} | found
    return [with_keys(sheet, chosen) for sheet in sheets]


def refuse_pooled_settings(sheets: list[Sheet], keep: Sequence[str], by_path: bool) -> None:
    """Seeds and run ids also tell apart rows that are not repeats of one candidate at all."""
    within = [key for key in keys_of(sheets[0].cells) if key != "run"]
    settings = [name for name in sheets[0].columns if is_chosen_before(name)]
    settings = [name for name in settings if name.casefold() not in map(str.casefold, keep)]
    if not settings:
        return
    cells = pd.concat([s.cells.filter(within + settings) for s in sheets], ignore_index=True)
    groups = count_distinct(cells, within)
    if differing := [c for c in settings if count_distinct(cells, [*within, c]) > groups]:
        own = sheets[0].origins.get("candidate") or []
        raise UnclearError(
            f"The runs of one candidate differ in {listing(differing)}, so their mean may be that "
            "of no setting at all.",
            [
                Way({"candidate": [*own, *differing]}, "if each setting is a candidate"),
                *([Way({"candidate": keys.FILE}, "if each file is one")] if by_path else []),
                Way({"keep": [*keep, *differing]}, "if they are repeats all the same"),
            ],
        )


def spelled_as_read(sheets: list[Sheet], typed: Sequence[str], is_partial: bool) -> Excluded:
    """A name is a candidate's, if one has it. A table that `is_partial` need not have it."""
    known = {
        key: dict.fromkeys(name for sheet in sheets for name in sheet.cells[key].cat.categories)
        for key in (keys_of(sheets[0].cells) if typed else ())
    }
    found = {}
    for name in typed:
        having = [key for key in known if name.casefold() in map(str.casefold, known[key])]
        if having[1:] and having[0] != "candidate":
            nouns = listing((f"a {NOUNS[key]}" for key in having), last="or")
            raise InputError(f"{name!r} could be {nouns}. Delete those rows from the file instead.")
        if having or not is_partial:
            key = having[0] if having else "candidate"
            found[name] = key, choose(name, known[key], NOUNS[key])
    return found


def exclude_from(sheets: list[Sheet], excluded: Excluded) -> list[Sheet]:
    """The sheets without the rows of these names, whose cells are then never looked at."""
    for key, name in excluded.values():
        sheets = [without_names(s, key, [name]) for s in sheets if (s.cells[key] != name).any()]
        if not sheets:
            raise InputError(f"{option('exclude')} leaves no {NOUNS[key]}. Exclude fewer.")
    names = listing(dict.fromkeys(name for _, name in excluded.values()), most=20)
    first = replace(sheets[0], excluded=list(excluded))
    return [first.noting(f"Left out as asked: {names}." if names else ""), *sheets[1:]]


def join(sheets: list[Sheet], decimal: str | None) -> Sheet:
    """Read each sheet's numbers by its own conventions, stack them, and check the keys."""
    read = [read_numbers(sheet, decimal) for sheet in sheets]
    faults = {name: fault for own in read[::-1] for name, fault in own.faults.items()}
    units = _common_units(sheets, read, faults)
    parts = []
    for sheet, own in zip(sheets, read, strict=True):
        # A column is numbers in all files or in none, though it may be empty in some.
        present = [name for name in sheet.columns if name in own.cells]
        texts = {c: labels(sheet.cells[c]) for c in present if c in faults and c in own.units}
        empty = {c: np.nan for c in present if c in units and c not in own.units}
        part = own.cells.assign(**texts, **empty) if texts or empty else own.cells
        parts.append(part.reset_index(drop=True))
    starts = np.cumsum([0, *map(len, parts)])

    def where(index: int, column: str) -> str:
        part = int(np.searchsorted(starts, index, side="right")) - 1
        if column and column not in parts[part]:
            return f"{sheets[part].name}, which has no column {column!r}"
        return sheets[part].place(sheets[part].cells.index[index - starts[part]], column)

    whole = replace(
        sheets[0],
        name=sheets[0].name if len(sheets) == 1 else "The set of files",
        cells=pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0],
        where=where,  # it names the file too, as each row has its own
        remarks=tuple(dict.fromkeys(remark for sheet in sheets for remark in sheet.remarks)),
        notes=tuple(note for sheet in read for note in sheet.notes),
        goals={name: goal for sheet in sheets for name, goal in sheet.goals.items()},
        asides=tuple(dict.fromkeys(name for sheet in sheets for name in sheet.asides)),
        design=sheets[0].design if len({sheet.design for sheet in sheets}) == 1 else "",
        units={name: unit for name, unit in units.items() if unit},
        converted={name: written for own in read for name, written in own.converted.items()},
        faults=faults,
    )
    return _unique(told_apart(apply_unit_columns(whole)), parts)


def spelled_alike(sheets: list[Sheet]) -> list[Sheet]:
    """Accuracy in one file is accuracy in the next, and all must have the same keys."""
    spelling: dict[str, str] = {}
    alike, expected = [], set(keys_of(sheets[0].cells))
    for sheet in sheets:
        for key in set(keys_of(sheet.cells)) ^ expected:
            has, lacks = (sheet, sheets[0]) if key in sheet.cells else (sheets[0], sheet)
            raise lacks.error(f"it names no {NOUNS[key]}, but {has.name} does. Add the column.")
        folded = [name.casefold() for name in sheet.columns]
        names = {
            name: spelling.setdefault(name.casefold(), name)
            for name in sheet.columns
            if len(sheets) > 1 and folded.count(name.casefold()) == 1
        }
        alike.append(sheet.renamed({old: new for old, new in names.items() if old != new}))
    return alike


def _common_units(
    sheets: list[Sheet], read: list[Sheet], faults: dict[str, Fault]
) -> dict[str, str]:
    units: dict[str, tuple[str, Sheet]] = {}
    for sheet, own in zip(sheets, read, strict=True):
        for name, unit in own.units.items():
            first, other = units.setdefault(name, (unit, sheet))
            if unit != first and name not in faults:
                cell = sample(sheet.cells[name])[0]
                faults[name] = Fault(
                    cell,
                    f"{sheet.place(sheet.cells.index[0], name)}: {cell!r} is not in the unit that "
                    f"{other.name} uses ({first or 'none'}). Write all files in one.",
                )
    return {name: unit for name, (unit, _) in units.items() if name not in faults}


def _unique(sheet: Sheet, parts: list[pd.DataFrame]) -> Sheet:
    """One row for each key, if need be by putting files side by side."""
    cells, key_names = sheet.cells, keys_of(sheet.cells)
    if count_groups(cells, key_names) == len(cells):
        return sheet
    file = np.repeat(range(len(parts)), list(map(len, parts)))
    if len(parts) > 1 and not _overlap(parts, file[cells.index], group_codes(cells, key_names)):
        return _side_by_side(sheet, file)
    refuse_repeats(sheet, key_names, lambda index: sheet.where(index, ""))
    return sheet


def _overlap(parts: list[pd.DataFrame], file: Any, codes: Any) -> bool:
    """Whether two files that share a key share a metric too."""
    having = defaultdict[str, list[int]](list)
    for number, part in enumerate(parts):
        for metric in metrics_of(part):
            having[metric].append(number)
    shared = {tuple(files) for files in having.values() if files[1:]}
    return any(pd.Index(codes[np.isin(file, files)]).has_duplicates for files in shared)


def _side_by_side(sheet: Sheet, file: Any) -> Sheet:
    """Files that each hold other metrics of the same runs."""
    cells, key_names = sheet.cells, keys_of(sheet.cells)
    tagged = sheet.having(cells.assign(**{" file": file[cells.index]}))
    refuse_repeats(tagged, [*key_names, " file"], lambda index: sheet.where(index, ""))
    codes = group_codes(cells, key_names)

    def where(index: int, column: str) -> str:
        places = [sheet.where(row, column) for row in cells.index[codes == index]]
        return next((place for place in places if "which has no" not in place), places[0])

    return replace(sheet, cells=cells.groupby(codes).first(), where=where)
