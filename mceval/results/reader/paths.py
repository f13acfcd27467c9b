"""What the paths say, where each file holds one candidate's results and does not name it."""

import os
import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from mceval.base.options import reading
from mceval.results.reader import files
from mceval.results.reader.advice import Way
from mceval.results.reader.sheet import FILE, FOLDER, Sheet

_REPEAT = re.compile(r"(.+?)[\W_]+(seed|run|rep|fold)[\W_]?(\d+)((?:[\W_].*)?)", re.IGNORECASE)


def placed(sheets: list[Sheet]) -> list[Sheet]:
    """Each with the first folder in which its path differs, and the rest of that path.

    Files of one name are known by their folders, as svm/results.csv and knn/results.csv are.
    """
    paths = [os.path.abspath(sheet.path) for sheet in sheets if sheet.path]  # noqa: PTH100
    if len(paths) < len(sheets):
        return sheets
    whole = [files.unpacked(Path(path)).with_suffix("") for path in paths]
    parents = [path.parent.parts for path in whole]
    top = shared_depth(parents)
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


def shared_depth(paths: list[tuple[str, ...]]) -> int:
    """How many folders all of these paths start with."""
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))))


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
