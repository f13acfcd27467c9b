"""`mceval report`: run the report notebook on a user's files, and publish what it makes."""

import hashlib
import json
import math
import os
import platform
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, chdir
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from rich.console import Console
from rich.progress import Progress

import mceval
from mceval.base.errors import InputError
from mceval.base.files import refuse_to_overwrite
from mceval.base.words import listing
from mceval.plots.naming import use_labels
from mceval.reports.formats import json_text
from mceval.reports.page import page
from mceval.results.facts import facts_of
from mceval.study.folder import check_folder, files_under, publish, scratch_folder
from mceval.study.notebook import COLLECTED, OUTPUT

NOTEBOOK = Path(__file__).with_name("report.ipynb")
INJECTED = "injected-parameters"  # papermill's tag, so that it can run the notebook again
PIPED = "piped-results"
# How the names of a report's earlier files start. The study's may share the folder, and they stay.
OWN = (PIPED, "figures/report-", "tables/")
PACKAGES = ("numpy", "pandas", "scipy", "highspy", "matplotlib")


def write_report(
    out: Path,
    results: Sequence[Path],
    tables: Sequence[pd.DataFrame],
    criteria: Path,
    reading: Mapping[str, Any],
    options: Mapping[str, Any],
) -> str:
    """Write the report into `out`, whole or not at all, and return its verdict.

    `tables` are what `results` gave when read with `reading`; `options` are those of `decide`.
    """
    if not criteria.is_file():
        raise InputError("The report's notebook reads the criteria again, so save them to a file.")
    check_folder(out, ["report.html", NOTEBOOK.name])
    given = [path.resolve() for path in results]
    with scratch_folder() as scratch:
        sources = given
        if not all(path.is_file() for path in results):
            # A pipe can be read only once, so what came through it is kept with the report.
            sources, reading = _copies(tables), {}
            for table, path in zip(tables, sources, strict=True):
                table.to_parquet(scratch / path)
        inputs = [scratch / path for path in (*sources, criteria.resolve())]
        settings = {"reading": dict(reading), **options}
        (scratch / "record.json").write_text(_record(inputs, settings), encoding="utf-8")
        paths = {"results": list(map(str, sources)), "criteria": str(criteria.resolve())}
        executed = run_here(NOTEBOOK, paths | settings, scratch)
        files = files_under(scratch, "**/*")
    files[NOTEBOOK.name] = f"{json.dumps(executed, indent=1, sort_keys=True)}\n".encode()
    names = ["standard input" if path.name == "-" else path.name for path in results]
    html = page(executed["cells"], f"Decision on {listing(names, 3)}")
    for path in (*inputs, *given):  # a note may name a file, and the page is for passing on
        html = html.replace(escape(str(path)), escape(path.name))
    files["report.html"] = html.encode()
    for name in files:
        refuse_to_overwrite(out / name, [*results, criteria])
    keep = {*given, criteria.resolve()}
    publish(out, files, lambda name: name.startswith(OWN) and (out / name).resolve() not in keep)
    return str(json.loads(files["decision.json"])["verdict"])


def _copies(tables: Sequence[pd.DataFrame]) -> list[Path]:
    """A file name for each table. If there are several, it says which is which."""
    if len(tables) == 1:
        return [Path(f"{PIPED}.parquet")]
    origins = (Path(facts_of(table).source).stem.lower() for table in tables)
    words = (re.sub(r"\W+", "-", origin)[:40] for origin in origins)
    return [Path(f"{PIPED}-{number}-{word}.parquet") for number, word in enumerate(words, start=1)]


def _record(inputs: Sequence[Path], settings: Mapping[str, Any]) -> str:
    hashes = [
        {"file": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
        for path in inputs
    ]
    versions = {"python": platform.python_version(), "mceval": mceval.__version__}
    versions |= {name: version(name) for name in PACKAGES}
    return json_text({"format": 1, "inputs": hashes, **settings, "versions": versions})


def run_here(path: Path, parameters: Mapping[str, object], folder: Path) -> dict[str, Any]:
    """A notebook of plain Python, executed in this process, which saves starting a kernel.

    It runs in `folder`, which collects the files that it keeps. An error is raised as it is.
    """
    notebook: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    cells = notebook["cells"]
    after = [cell["metadata"].get("tags") for cell in cells].index(["parameters"])
    source = [f"{name} = {_literal(value)}\n" for name, value in parameters.items()]
    injected = {"id": INJECTED, "metadata": {"tags": [INJECTED]}, "source": source}
    cells.insert(after + 1, cells[after] | injected)
    code, console = [cell for cell in cells if cell["cell_type"] == "code"], Console(stderr=True)
    progress = Progress(console=console, transient=True, disable=not console.is_terminal)
    variables, outputs = dict[str, Any](), list[dict[str, Any]]()
    with progress, chdir(folder), plt.rc_context(), ExitStack() as undo:
        plt.switch_backend("agg")
        os.environ[OUTPUT] = str(folder)
        undo.callback(os.environ.pop, OUTPUT)
        undo.callback(COLLECTED.reset, COLLECTED.set(outputs))
        undo.callback(use_labels)
        for count, cell in enumerate(progress.track(code, description=path.stem), start=1):
            exec("".join(cell["source"]), variables)
            cell["outputs"] = [{"output_type": "display_data", **output} for output in outputs]
            cell["execution_count"] = count
            outputs.clear()
    return notebook


def _literal(value: object) -> str:
    """The code for a value. That is its `repr`, except for an infinite or undefined number."""
    if isinstance(value, dict):
        items = (f"{key!r}: {_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    is_special = isinstance(value, float) and not math.isfinite(value)
    return f'float("{value}")' if is_special else repr(value)
