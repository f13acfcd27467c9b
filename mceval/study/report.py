"""`mceval report`: run the report notebook on a user's files, and publish what it makes."""

import hashlib
import json
import platform
from collections.abc import Mapping, Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

import mceval
from mceval.base.errors import InputError
from mceval.base.files import refuse_to_overwrite
from mceval.base.words import listing
from mceval.reports.formats import json_text
from mceval.reports.page import page
from mceval.study.folder import check_folder, files_under, publish
from mceval.study.in_process import run_here
from mceval.study.scratch import scratch_folder

NOTEBOOK = Path(__file__).with_name("report.ipynb")
PIPED = "piped-results"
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
    with scratch_folder() as name:
        scratch, sources = Path(name), [path.resolve() for path in results]
        if not all(path.is_file() for path in results):
            # A pipe can be read only once, so what came through it is kept with the report.
            sources, reading = [Path(f"{PIPED}{n or ''}.parquet") for n in range(len(tables))], {}
            for table, path in zip(tables, sources, strict=True):
                table.to_parquet(scratch / path)
        inputs = [scratch / path for path in (*sources, criteria.resolve())]
        record = _record(inputs, reading, options)
        parameters = {
            "results": list(map(str, sources)),
            "criteria": str(criteria.resolve()),
            "reading": dict(reading),
            **options,
        }
        (scratch / "record.json").write_text(json_text(record), encoding="utf-8")
        executed = run_here(NOTEBOOK, parameters, scratch)
        files = files_under(scratch, "**/*")
    files[NOTEBOOK.name] = f"{json.dumps(executed, indent=1, sort_keys=True)}\n".encode()
    html = page(executed["cells"], f"Decision on {listing([path.name for path in results], 3)}")
    for path in inputs:  # a note may name a file, and the page is for passing on
        html = html.replace(escape(str(path)), escape(path.name))
    files["report.html"] = html.encode()
    for name in files:
        refuse_to_overwrite(out / name, [*results, criteria])
    keep = {path.resolve() for path in (*results, criteria)}
    publish(out, files, lambda name: _made_here(name) and (out / name).resolve() not in keep)
    return str(json.loads(files["decision.json"])["verdict"])


def _made_here(name: str) -> bool:
    """Whether an earlier file is a report's. The study's may share the folder, and they stay."""
    return name.startswith((PIPED, "figures/report-", "tables/"))


def _record(
    inputs: Sequence[Path], reading: Mapping[str, Any], options: Mapping[str, Any]
) -> dict[str, Any]:
    hashes = []
    for path in inputs:
        with path.open("rb") as file:
            hashes.append(
                {"file": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
            )
    versions = {"python": platform.python_version(), "mceval": mceval.__version__}
    versions |= {name: version(name) for name in PACKAGES}
    return {
        "format": 1,
        "inputs": hashes,
        "reading": dict(reading),
        **options,
        "versions": versions,
    }
