"""What the benchmarking tools share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mceval.results.reader import keys
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import is_summary
from mceval.results.reader.sheet import Sheet, labels

_NAMES = ("name", "command", "Command", "Benchmark")  # of the column that names a benchmark


def records_in(document: Any, key: str, *fields: str) -> list[dict[str, Any]]:
    """The list under `key`, if each of its objects has these fields; else an empty one."""
    found = document.get(key) if isinstance(document, dict) else None
    if not isinstance(found, list):
        return []
    return found if all(isinstance(r, dict) and set(fields) <= r.keys() for r in found) else []


def timed(sheet: Sheet, tool: str, measure: str, seconds: Sequence[str] = ()) -> Sheet:
    """One column is the measure. Each candidate ran on its own, so the runs are independent."""
    return replace(
        sheet.having(sheet.cells, remark=tool),
        units={**dict.fromkeys(seconds, "s"), **sheet.units},
        asides=tuple(name for name in sheet.columns if name != measure),
        design="independent",
    )


def by_file(adapted: list[tuple[Sheet, Chosen]]) -> list[tuple[Sheet, Chosen]]:
    """Files that time the same benchmarks are versions to compare, as the tools' own scripts do."""
    if len(adapted) < 2 or not all(sheet.design and sheet.stem for sheet, _ in adapted):
        return adapted
    columns = [next(name for name in _NAMES if name in sheet.cells) for sheet, _ in adapted]
    names = [set(labels(sheet.cells[c])) for (sheet, _), c in zip(adapted, columns, strict=True)]
    if not set.intersection(*names):
        return adapted
    versions = []
    for (sheet, flags), column in zip(adapted, columns, strict=True):
        params = [name for name in sheet.columns if name.startswith("Param:")]
        flags = {key: own for key, own in flags.items() if key != "dataset"}
        flags["candidate"] = [keys.FILE]
        if len(set.union(*names)) > 1 or params:
            flags["dataset"] = [column, *params]
        versions.append((sheet, flags))
    return versions


def by_argument(sheet: Sheet, flags: Chosen, pattern: str) -> Sheet:
    """sort/10, sort/100, heap/10 and heap/100 are two candidates on two data sets.

    `pattern` splits the column `name` into "function name" and "argument", which flags may name.
    """
    names = labels(sheet.cells["name"]).astype(str)
    parts = names.str.extract(f"^{pattern}$")
    # A total, or one that only failed, has no argument, and must not change how the others read.
    is_broken = names.map(is_summary).astype(bool)
    for column in (name for name in flags.get("failed", ()) if name in sheet.cells):
        is_broken |= (sheet.cells[column] != "").groupby(names).transform("all")
    worked = parts[~is_broken]
    if worked.empty or worked.isna().any(axis=None):
        return sheet
    functions, arguments = worked[0].nunique(), worked[1].nunique()
    is_grid = len(worked.drop_duplicates()) == functions * arguments
    split = {
        "function name": parts[0].fillna(names),
        "argument": parts[1].fillna(worked[1].iloc[0]),
    }
    # Sizes are what the functions are tried on. Words are as likely to name what is compared.
    are_sizes = is_grid and min(functions, arguments) > 1 and worked[1].str.contains(r"\d").all()
    if are_sizes and not flags.keys() & {"candidate", "dataset"}:
        flags |= {"candidate": ["function name"], "dataset": ["argument"]}
    used = {name: part for name, part in split.items() if name in keys.taken(flags)}
    return replace(sheet.having(sheet.cells.assign(**used)), texts=(*sheet.texts, *used))
