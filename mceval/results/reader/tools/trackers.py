"""MLflow and Weights & Biases: a named run in each row, beside its settings and metrics."""

import ast
import re
from dataclasses import replace
from typing import Any

from mceval.base.options import reading
from mceval.results.reader import keys
from mceval.results.reader.columns import count_distinct, is_blank, varies
from mceval.results.reader.failures import marked_by
from mceval.results.reader.formats.frames import unnested
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import KEY_NAMES, plain
from mceval.results.reader.sheet import Sheet, label, labels
from mceval.results.table import KEYS

_SETTING = re.compile(r"(?i)(params|config)[./](.+)")
_UNFINISHED = "failed crashed killed running scheduled pending preempted preempting".split()  # noqa: SIM905
_OWN = ("Duration", "Runtime", "_runtime", "_step", "_timestamp", "_wandb.runtime")


def adapt(sheet: Sheet, flags: Chosen) -> Sheet | None:
    """Shorten the metrics' names, find the keys among the settings, and say which runs failed."""
    if "candidate" in map(plain, sheet.columns):
        return None
    if any(name.endswith("__MIN") for name in sheet.columns):
        raise sheet.error(
            "this is the export of a chart of Weights & Biases, and its steps are no runs. Export "
            "the table of runs instead, which has each run's final values."
        )
    is_api = {"summary", "config", "name"} <= set(sheet.columns)
    for column in ("summary", "config") if is_api else ():
        sheet = sheet.having(unnested(sheet.cells, column, _dictionaries(sheet, column)))
    found = {plain(name): name for name in sheet.columns}
    short = {name: re.sub(r"(?i)^(metrics|summary)[./]", "", name) for name in sheet.columns}
    sheet = sheet.renamed({old: new for old, new in short.items() if new and new not in short})
    name = found.get("tagsmlflowrunname") or found.get("runname") or found.get("name")
    status = found.get("status") or found.get("state")
    marks = found.keys() & {"runid", "runtime", "sweep", "created", "starttime"}
    is_api = is_api or {"summary", "config"} <= {column.partition(".")[0] for column in short}
    if is_api or (status and marks and (name or "runid" in found)):
        sheet = _with_keys(replace(sheet, asides=_OWN), name, flags)
    if status and sheet.asides == _OWN:
        states = labels(sheet.cells[status]).astype(str)
        if (unfinished := states.str.casefold().isin(_UNFINISHED)).any():
            sheet = marked_by(sheet, flags, status, states.where(unfinished, ""))
    return sheet


def _dictionaries(sheet: Sheet, column: str) -> list[Any]:
    """W&B's documented export has a dictionary in each cell, as Python prints it."""
    found = []
    for cell in sheet.cells[column]:
        try:
            text = re.sub(r"(?<=: )(nan|NaN|null)(?=[,}])", "None", label(cell) or "{}")
            found.append(ast.literal_eval(re.sub(r"(?<=: )(-?)inf(?=[,}])", r"\g<1>1e999", text)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if label(cell).startswith("{"):
                raise sheet.error(
                    f"the column {column!r} holds a dictionary that cannot be read: "
                    f"{label(cell)[:40]!r}. Save the runs with to_json(orient='records')."
                ) from None
            found.append(cell)
    return found


def _with_keys(sheet: Sheet, name: str | None, flags: Chosen) -> Sheet:
    """The seed and the data set are keys. Runs that differ in nothing else are one candidate."""
    cells = sheet.cells
    settings = {m[0]: plain(m[2]) for m in map(_SETTING.fullmatch, sheet.columns) if m}
    usual = {key: [key, *KEY_NAMES[key]] for key in KEYS}
    usual["run"] += ["seed", "randomseed", "randomstate"]
    repeats = keys.named(sheet, sheet.columns, usual["dataset"])
    for key in KEYS[1:]:
        own = [c for c in settings if settings[c] in usual[key] and c not in keys.taken(flags)]
        own = [column for column in own if "" not in labels(cells[column]).cat.categories]
        if own and key not in flags and not keys.named(sheet, sheet.columns, usual[key]):
            flags[key] = own[:1]
    if "candidate" in flags:
        return sheet
    repeats += [column for key in KEYS[1:] for column in flags.get(key, ()) if column in cells]
    rivals = keys.named(sheet, [c for c in sheet.columns if c != name], usual["candidate"])
    varied = [c for c in (*rivals, *settings) if c not in repeats and varies(cells[c])]
    is_named = name is not None and not is_blank(cells[name])
    for columns in ([name] if name and is_named else [], varied):
        is_pooled = columns and count_distinct(cells, columns) < len(cells)
        if is_pooled and count_distinct(cells, [*columns, *repeats]) == len(cells):
            flags["candidate"] = columns
            return sheet
    if not (name and is_named):
        return sheet
    flags["candidate"] = [name]
    if not rivals:
        return sheet
    return sheet.noting(
        f"Each run's name is a candidate. To pool runs, use {reading(candidate=rivals[0])}."
    )
