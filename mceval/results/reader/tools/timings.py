"""What the benchmarking tools share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mceval.results.reader.columns import labels
from mceval.results.reader.sheet import FILE, Sheet


def records_in(document: Any, key: str, *fields: str) -> list[dict[str, Any]]:
    """The list under `key`, if each of its objects has these fields; else an empty one."""
    found = document.get(key) if isinstance(document, dict) else None
    if not isinstance(found, list):
        return []
    return found if all(isinstance(r, dict) and set(fields) <= r.keys() for r in found) else []


def timed(sheet: Sheet, tool: str, measure: str, seconds: Sequence[str] = ()) -> Sheet:
    """One column is the measure. Each candidate ran on its own, so the runs are independent."""
    units = {**dict.fromkeys(seconds, "s"), **sheet.units}
    asides = tuple(name for name in sheet.columns if name != measure)
    return replace(sheet, tool=tool, units=units, asides=asides, design="independent")


def by_file(sheets: list[Sheet]) -> list[Sheet]:
    """Files of the same benchmarks are versions to compare; but hyperfine's may be reruns."""
    if len(sheets) < 2 or not all(s.design and s.stem and s.tool != "hyperfine" for s in sheets):
        return sheets
    columns = {sheet: "name" if "name" in sheet.cells else "Benchmark" for sheet in sheets}
    names = [set(labels(sheet.cells[column])) for sheet, column in columns.items()]
    if not set.intersection(*names):
        return sheets
    versions = []
    for sheet, column in columns.items():
        params = [name for name in sheet.columns if name.startswith("Param:")]
        dataset = [column, *params] if params or len(set.union(*names)) > 1 else []
        sheet = sheet.forgetting("candidate").forgetting("dataset")
        versions.append(sheet.knowing(candidate=[FILE], dataset=dataset))
    return versions


def by_argument(sheet: Sheet, pattern: str) -> Sheet:
    """sort/10, sort/100, heap/10 and heap/100 are two candidates on two data sets.

    `pattern` splits the column `name` into "function name" and "argument", which flags may name.
    """
    names = labels(sheet.cells["name"]).astype(str)
    parts = worked = names.str.extract(f"^{pattern}$")
    # One that only failed may have no argument, and must not change how the others read.
    for column in (name for name in sheet.roles.get("failed", ()) if name in sheet.cells):
        worked = parts[~(sheet.cells[column] != "").groupby(names).transform("all")]
    if worked.empty or worked.isna().any(axis=None):
        return sheet
    functions, arguments = worked[0].nunique(), worked[1].nunique()
    is_grid = len(worked.drop_duplicates()) == functions * arguments
    # Sizes are what the functions are tried on. Words are as likely to name what is compared.
    are_sizes = is_grid and min(functions, arguments) > 1 and worked[1].str.contains(r"\d").all()
    if are_sizes and not sheet.roles.keys() & {"candidate", "dataset"}:
        sheet = sheet.knowing(candidate=["function name"], dataset=["argument"])
    parts = parts.fillna({0: names, 1: worked[1].iloc[0]})
    split = {"function name": parts[0], "argument": parts[1]}
    used = {name: part for name, part in split.items() if name in sheet.taken}
    return sheet.assign(used).describing(used)
