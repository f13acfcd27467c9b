"""Google Benchmark: `--benchmark_out`, as JSON or CSV."""

from typing import Any

import numpy as np
import pandas as pd

from mceval.base.words import listing
from mceval.results.reader.columns import labels, roughly
from mceval.results.reader.failures import marked_by
from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.names import KEY_NAMES
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools.timings import by_argument, records_in, timed

_BOOKKEEPING = ("family_index", "per_family_instance_index", "repetition_index", "run_name")


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """The same rows as its CSV has."""
    runs = records_in(document, "benchmarks", "name")
    if not any({"real_time", "time_unit"} <= run.keys() for run in runs):
        return None
    rows = [{key: cell for key, cell in run.items() if key not in _BOOKKEEPING} for run in runs]
    return read_list(rows, "benchmark", name, stem)


def adapt(sheet: Sheet) -> Sheet | None:
    """The single repetitions; or their means, where nothing else was saved."""
    also = ["iterations", "run_type", "error_occurred", "error_message", "skipped"]
    if not (found := sheet.signed(["name", "real_time", "time_unit"], also)):
        return None
    sheet, cells = found, found.cells
    names = labels(cells["name"]).astype(str)
    parts = names.str.extract(r"^(.+)_([^_/]+)$")
    if "run_type" in cells:
        is_aggregate = labels(cells["run_type"]) == "aggregate"
    else:
        # A function may be called window_mean, but then it has no window_stddev.
        repeated = parts[0][parts[1].isin(["stddev", "BigO"])]
        is_aggregate = parts[0].isin(repeated) & ~names.isin(repeated)
    kept = ~is_aggregate | ((parts[1] == "mean") & ~parts[0].isin(names))
    # The CSV marks a benchmark that was skipped on purpose with a message and no error.
    skipped = (_text(cells, "skipped") == "true") | (_text(cells, "error_occurred") == "false")
    skipped &= np.nan_to_num(roughly(cells["real_time"])) == 0
    sheet = sheet.having(cells.assign(name=names.where(~is_aggregate, parts[0]))[kept])
    sheet = sheet.without(skipped[kept], f"they were skipped: {listing(names[skipped].unique())}")
    cells = sheet.cells
    has_run = "run" in sheet.roles or sheet.called("run", *KEY_NAMES["run"])
    if cells["name"].duplicated().any() and "iterations" in cells and not has_run:
        sheet = sheet.assign({"run": cells.groupby("name").cumcount() + 1})
    if "iterations" in cells:
        sheet = timed(sheet, "Google Benchmark", "real_time")
    if (failed := _text(cells, "error_occurred") == "true").any():
        reasons = ("error " + _text(cells, "error_message")).where(failed, "")
        sheet = marked_by(sheet.describing(["error_message"]), "error_occurred", reasons)
    return by_argument(sheet, r"([^/]+)/(.+)")


def _text(cells: pd.DataFrame, column: str) -> "pd.Series[str]":
    return labels(cells.get(column, pd.Series("", cells.index))).astype(str).str.lower()
