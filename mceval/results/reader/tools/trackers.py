"""MLflow and Weights & Biases: a named run in each row, beside its settings and metrics."""

import ast
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from mceval.base.options import reading
from mceval.results.reader.columns import filled, label, labels, varies
from mceval.results.reader.failures import marked_by
from mceval.results.reader.formats.frames import unnested
from mceval.results.reader.names import KEY_NAMES, plain
from mceval.results.reader.numerals import MISSING
from mceval.results.reader.sheet import Sheet
from mceval.results.table import KEYS

_SETTING = re.compile(r"(?i)(params|config)[./](.+)")
_UNFINISHED = "failed crashed killed running scheduled pending preempted preempting".split()  # noqa: SIM905
_OWN = ("Duration", "Runtime", "_runtime", "_step", "_timestamp", "_wandb.runtime")


def adapt(sheet: Sheet) -> Sheet | None:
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
    is_api = is_api or {"summary", "config"} <= {name.partition(".")[0] for name in sheet.columns}
    short = {name: re.sub(r"(?i)^(metrics|summary)[./]", "", name) for name in sheet.columns}
    short = {old: new for old, new in short.items() if new and new not in short}
    name = found.get("tagsmlflowrunname") or found.get("runname") or found.get("name")
    status = found.get("status") or found.get("state")
    is_mlflow = {"runid", "status"} <= found.keys() and found.keys() & {"starttime", "experimentid"}
    is_wandb = {"name", "state"} <= found.keys() and found.keys() & {"runtime", "sweep", "created"}
    is_alike = is_api or is_mlflow or is_wandb
    states = labels(sheet.cells[status]).astype(str) if status and is_alike else pd.Series([""])
    are_known = states.str.casefold().isin(["finished", *_UNFINISHED, *MISSING]).all()
    if not (is_api or (is_alike and are_known)):
        return sheet.renamed(short) if short else None
    tool = "MLflow" if is_mlflow else "a tracker's export"
    sheet = _with_keys(replace(sheet.renamed(short), tool=tool, asides=_OWN), name)
    if status and (unfinished := states.str.casefold().isin(_UNFINISHED)).any():
        return marked_by(sheet, status, states.where(unfinished, ""))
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


def _with_keys(sheet: Sheet, name: str | None) -> Sheet:
    """The seed and the data set are keys. Runs that differ in nothing else are one candidate."""
    cells = sheet.cells
    settings = {m[0]: plain(m[2]) for m in map(_SETTING.fullmatch, sheet.columns) if m}
    usual = {key: [key, *KEY_NAMES[key]] for key in KEYS}
    usual["run"] += ["seed", "randomseed", "randomstate"]
    repeats = sheet.called(*usual["dataset"])
    for key in (key for key in KEYS[1:] if not sheet.called(*usual[key])):
        own = [name for name in sheet.free if settings.get(name) in usual[key]]
        sheet = sheet.knowing(**{key: [c for c in own if (labels(cells[c]) != "").all()][:1]})
    if "candidate" in sheet.roles:
        return sheet
    repeats += sheet.taken
    rivals = [column for column in sheet.called(*usual["candidate"]) if column != name]
    varied = [c for c in (*rivals, *settings) if c not in repeats and varies(cells[c])]
    names = [name] if name and filled(cells[name]) else []
    for columns in filter(None, (names, varied)):
        if sheet.repeats(columns) and not sheet.repeats([*columns, *repeats]):
            return sheet.knowing(candidate=columns)
    if names and rivals:
        flag = reading(candidate=rivals[0])
        sheet = sheet.noting(f"Each run's name is a candidate. To pool runs, use {flag}.")
    return sheet.knowing(candidate=names)
