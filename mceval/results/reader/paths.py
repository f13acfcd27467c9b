"""What the paths say, where each file holds one candidate's results and does not name it."""

import os
import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from mceval.base.options import reading
from mceval.results.reader import files, keys
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.keys import FILE, FOLDER
from mceval.results.reader.sheet import Sheet
from mceval.results.table import NOUNS, keys_of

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


def keyed_by_paths(sheets: list[Sheet]) -> list[Sheet]:
    """With the keys that their paths give, if each is only known by its file; or else none."""
    own = [file for sheet in sheets for file in sheet.files]
    if not own[1:] or not all(sheet.origins.get("candidate") == [FILE] for sheet in sheets):
        return []
    numbered = _numbered(sheets, own)
    if not numbered and 1 < len({file.folder for file in own}) < len(own):
        raise _folders_or_files(sheets)
    return numbered


def _numbered(sheets: list[Sheet], own: list[Sheet]) -> list[Sheet]:
    """svm_seed1.json and svm/seed2/eval.json are runs of svm."""
    several = len({file.folder for file in own}) > 1

    def path(file: Sheet) -> str:
        return f"{file.folder}/{file.in_folder}" if several else file.stem

    found = {match.string: match for match in map(_REPEAT.fullmatch, map(path, own)) if match}
    forms = {(match[2].lower(), match[4]) for match in found.values()}
    names = {match[1] for match in found.values()}
    if len(found) < len(own) or len(forms) > 1 or not 1 < len(names) < len(own):
        return []
    key = "fold" if forms.pop()[0] == "fold" else "run"
    if key in sheets[0].cells or any("/" in name for name in names):
        return []  # which folder is the candidate, and which the data set, is not plain
    note = (
        f"The files' names give the candidate and the {key}. If each file is a candidate of its "
        f"own, use {reading(candidate=FILE)}."
    )
    split = []
    for sheet in sheets:
        candidate = sheet.by_file(lambda file: found[path(file)][1])
        number = sheet.by_file(lambda file: found[path(file)][3])
        sheet = sheet.having(sheet.cells.assign(candidate=candidate, **{key: number}), note=note)
        split.append(keys.set_keys(sheet, {name: [name] for name in keys_of(sheet.cells)}))
    return split


def _folders_or_files(sheets: list[Sheet]) -> UnclearError:
    """svm/1.csv, svm/2.csv, knn/1.csv and knn/2.csv are four candidates, or two."""
    ways = [Way({"candidate": FOLDER}, "if each folder is a candidate")]
    if len({frozenset(sheet.columns) for sheet in sheets}) == 1:
        for key in (key for key in ("run", "dataset") if key not in sheets[0].cells):
            when = f"if each folder is a candidate and each file a {NOUNS[key]}"
            ways += [Way({"candidate": FOLDER, key: FILE}, when)]
        ways += [Way({"candidate": FILE, "dataset": FOLDER}, "if each folder is a data set")]
    ways += [Way({"candidate": FILE}, "if each file is a candidate")]
    problem = "The files can be read in several ways, as they are in several folders."
    return UnclearError(problem, ways)
