"""hyperfine: `--export-json`, which has the single runs, and `--export-csv` or Markdown."""

from typing import Any

from mceval.results.reader.columns import label, labels
from mceval.results.reader.failures import marked_by
from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools.timings import records_in, timed

_SUMMARY = ("mean", "stddev", "median", "user", "system", "min", "max")


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """A row for each run, with its exit code if that is not 0."""
    if not (results := records_in(document, "results", "command", "times")):
        return None
    rows = []
    for result in results:
        stated, codes = result.get("parameters"), result.get("exit_codes")
        times = result["times"] if isinstance(result["times"], list) else [result.get("mean")]
        for run, time in enumerate(times):
            row = {"command": result["command"], "run": run + 1, "time": time}
            code = codes[run] if isinstance(codes, list) and run < len(codes) else 0
            if code != 0:
                row["exit_code"] = "by a signal" if code is None else code
            rows.append(row | ({"params": stated} if stated else {}))
    sheet = read_list(rows, "run", name, stem)
    return timed(sheet, "hyperfine", "time", ["time"])


def adapt(sheet: Sheet) -> Sheet | None:
    """The command is the candidate."""
    columns = sheet.columns
    if sheet.tool != "hyperfine":
        if found := sheet.signed(["command", *_SUMMARY]):
            sheet = timed(found, "hyperfine", "mean", _SUMMARY)
        elif columns[:1] == ["Command"] and "Relative" in columns and columns[1][:6] == "Mean [":
            sheet = timed(sheet, "hyperfine", columns[1])
        else:
            return None
    sheet = sheet.knowing(candidate=sheet.called("command"))
    if "exit_code" not in sheet.cells:
        return sheet
    codes = labels(sheet.cells["exit_code"], lambda code: label(code) and f"exit {label(code)}")
    return marked_by(sheet, "exit_code", codes)
