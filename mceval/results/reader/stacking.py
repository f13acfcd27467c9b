"""Several files as one sheet: where each row came from, and what the paths say of the keys."""

import os
import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from mceval.base.options import reading
from mceval.results.cases import PREDICTION
from mceval.results.reader import files
from mceval.results.reader.advice import Way
from mceval.results.reader.candidates import refuse_repeats
from mceval.results.reader.columns import labels
from mceval.results.reader.sheet import FILE, FOLDER, Sheet, grouped
from mceval.results.table import NOUNS, count_groups, keys_of, metrics_of

_REPEAT = re.compile(r"(.+?)[\W_]+(seed|run|rep|fold)[\W_]?(\d+)((?:[\W_].*)?)", re.IGNORECASE)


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


def placed(sheets: list[Sheet]) -> list[Sheet]:
    """Each with the first folder in which its path differs, and the rest of that path.

    Files of one name are known by their folders, as svm/results.csv and knn/results.csv are.
    """
    paths = [os.path.abspath(sheet.path) for sheet in sheets if sheet.path]  # noqa: PTH100
    if len(paths) < len(sheets):
        return sheets
    whole = [files.unpacked(Path(path)).with_suffix("") for path in paths]
    parents = [path.parent.parts for path in whole]
    top = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*parents, strict=False))))
    stems = [sheet.stem for sheet in sheets]
    if len(set(stems)) < len(set(whole)) and stems == [path.name for path in whole]:
        folders = [path.parent.name for path in whole]
        is_enough = len(set(stems)) == 1 and len(set(folders)) == len(set(whole))
        stems = folders if is_enough else ["/".join(path.parts[top:]) for path in whole]
    top -= any(len(parts) == top for parts in parents)
    below = [path.parts[top:] for path in whole]
    if len({parts[-1] for parts in below}) == 1 and all(parts[2:] for parts in below):
        below = [parts[:-1] for parts in below]  # svm/iris/results.csv is svm on iris
    return [
        replace(sheet, stem=stem, folder=parts[0], in_folder="/".join(parts[1:]))
        for sheet, stem, parts in zip(sheets, stems, below, strict=True)
    ]


def with_keys_of_paths(sheet: Sheet) -> Sheet:
    """Where each file would be a candidate: svm_seed1.json and svm/seed2/eval.json are its runs."""
    own = sheet.files
    folders = {file.folder for file in own}
    paths = {f: f"{f.folder}/{f.in_folder}" if len(folders) > 1 else f.stem for f in own}
    found = {file: match for file in own if (match := _REPEAT.fullmatch(paths[file]))}
    forms = {(match[2].lower(), match[4]) for match in found.values()}
    word, ending = next(iter(forms), ("", ""))
    names = {f: found[f][1] if f in found else paths[f].removesuffix(ending) for f in own}
    key, distinct = "fold" if word == "fold" else "run", set(names.values())
    # With a folder left in the name, it is not plain which is the candidate and which the data set.
    is_plain = len(forms) == 1 and "/" not in "".join(distinct)
    if is_plain and 1 < len(distinct) < len(own) and key not in sheet.cells:
        # A file with no number is a candidate's only run, or else may sum up the numbered ones.
        first, counts = min(match[3] for match in found.values()), Counter(names.values())
        numbers = {file: first if counts[names[file]] == 1 else "unnumbered" for file in own}
        numbers |= {file: match[3] for file, match in found.items()}
        made = {
            "candidate": sheet.by_file(names.__getitem__),
            key: sheet.by_file(numbers.__getitem__),
        }
        sheet = sheet.assign(made).knowing(**{key: [key]})
        return sheet.noting(
            f"The files' names give the candidate and the {key}. If each file is a candidate of "
            f"its own, use {reading(candidate=FILE)}."
        )
    if not 1 < len(folders) < len(own):
        return sheet
    ways = [
        Way({"candidate": FOLDER, "run": FILE}, "if each is a candidate and each file a run"),
        Way({"candidate": FOLDER, "dataset": FILE}, "if each is a candidate, each file a data set"),
        Way({"candidate": FILE, "dataset": FOLDER}, "if each is a data set"),
    ]
    are_alike = len({frozenset(file.columns) for file in own}) == 1
    raise sheet.question(
        "what do the folders stand for?",
        Way({"candidate": FOLDER}, "if each is a candidate"),
        *(way for way in ways if are_alike and len(sheet.origins.keys() & way.options.keys()) == 1),
        Way({"candidate": FILE}, "if each file is a candidate"),
    )
