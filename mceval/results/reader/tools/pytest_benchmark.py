"""pytest-benchmark: `--benchmark-json`, saved runs, and `compare --csv`."""

from typing import Any

from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools.timings import by_argument, records_in, timed

_TIMES = ("min", "max", "mean", "stddev", "median", "iqr")


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """A row for each round if they were saved, and else for each test."""
    tests = records_in(document, "benchmarks", "name", "stats")
    if not tests or not all(isinstance(test["stats"], dict) for test in tests):
        return None
    is_enough = len({str(test["name"]) for test in tests}) == len(tests)
    has_rounds = all(isinstance(test["stats"].get("data"), list) for test in tests)
    rows = []
    for test in tests:
        stats, row = test["stats"], {"name": test["name"] if is_enough else test.get("fullname")}
        row |= {key: test[key] for key in ("group", "params") if test.get(key)}
        if has_rounds:
            rows += [row | {"run": n, "time": t} for n, t in enumerate(stats["data"], start=1)]
        else:
            rows.append(row | {key: stats[key] for key in _TIMES if key in stats})
    sheet = read_list(rows, "round" if has_rounds else "test", name, stem)
    return timed(sheet, "pytest-benchmark", "time" if has_rounds else "mean", ["time", *_TIMES])


def adapt(sheet: Sheet) -> Sheet | None:
    """A test is a candidate, and its parameter a data set."""
    if sheet.tool != "pytest-benchmark":
        if not (found := sheet.signed(["name", "rounds", *_TIMES])):
            return None
        sheet = timed(found, "pytest-benchmark", "mean", _TIMES)
    return by_argument(sheet, r"([^\[]+)\[(.+)\]")
