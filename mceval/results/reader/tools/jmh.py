"""JMH, the Java harness: `-rf csv` and `-rf json`."""

import math
from dataclasses import replace
from statistics import fmean
from typing import Any

from mceval.results.facts import Goal
from mceval.results.reader.columns import labels, varies
from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools.evaluations import written_by
from mceval.results.reader.tools.timings import records_in

TOOL = "JMH"


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """The rows of its CSV; or a row for each fork, as iterations in one JVM are not independent."""
    runs = records_in({"runs": document}, "runs", "benchmark", "mode", "primaryMetric")
    if not runs or not all(isinstance(run["primaryMetric"], dict) for run in runs):
        return None
    rows = []
    with written_by(TOOL):
        by_fork = all(len(_forks(run["primaryMetric"])) > 1 for run in runs)
        for run in runs:
            secondary = (run.get("secondaryMetrics") or {}).items()
            results = {"": run["primaryMetric"]} | {f":{key}": own for key, own in secondary}
            for suffix, result in results.items():
                row = {"Benchmark": run["benchmark"] + suffix, "Mode": run["mode"]}
                row |= {f"Param: {key}": own for key, own in (run.get("params") or {}).items()}
                scores = [{"Score": result.get("score"), "Score Error": result.get("scoreError")}]
                if by_fork:
                    scores = [{"run": n, "Score": s} for n, s in enumerate(_forks(result), start=1)]
                rows += [row | score | {"Unit": result.get("scoreUnit")} for score in scores]
    return read_list(rows, "result", name, stem)


def _forks(result: dict[str, Any]) -> list[float]:
    """Each fork's mean; none if the score is no mean of its iterations, as a count is not."""
    if histograms := result.get("rawDataHistogram"):
        pairs = [[pair for iteration in fork for pair in iteration] for fork in histograms]
        return [fmean([value for value, _ in own], [count for _, count in own]) for own in pairs]
    forks = [fork for fork in result.get("rawData") or () if fork]
    if not forks:
        return []
    mean = fmean(float(value) for fork in forks for value in fork)
    is_mean = math.isclose(mean, float(result["score"]), rel_tol=1e-6)
    return [fmean(map(float, fork)) for fork in forks] if is_mean else []


def adapt(sheet: Sheet) -> Sheet | None:
    """A benchmark is a candidate, and its parameters are the data set, if there are several."""
    if not (found := sheet.signed(["Benchmark", "Mode", "Score", "Unit"])):
        return None
    sheet = _with_metrics(found)
    cells = sheet.cells
    params = [c for c in sheet.columns if c.lower().startswith("param:") and varies(cells[c])]
    if sheet.roles.keys() & {"candidate", "dataset"}:
        return sheet
    if params and not varies(cells["Benchmark"]):
        return sheet.knowing(candidate=params)
    return sheet.knowing(candidate=["Benchmark"], dataset=params)


def _with_metrics(sheet: Sheet) -> Sheet:
    """Each mode is a metric, and so is each secondary result, such as sort:gc.time."""
    parts = labels(sheet.cells["Benchmark"]).astype(str).str.partition(":")
    modes = labels(sheet.cells["Mode"]).astype(str).str.lower()
    # Before version 1.37, a secondary result was called sort:sort·p0.50.
    metric = parts[2].str.replace(r"^.*·", "", regex=True).replace("", "Score")
    is_primary = parts[2] == ""
    if modes.nunique() > 1:
        metric = metric + " " + modes
    primary = dict(zip(metric[is_primary], modes[is_primary], strict=True))
    goals: dict[str, Goal] = {n: "max" if mode == "thrpt" else "min" for n, mode in primary.items()}
    asides = tuple(name for name in (*sheet.columns, *metric.unique()) if name not in primary)
    sheet = replace(sheet, tool=TOOL, goals=goals, asides=asides, design="independent")
    if metric.nunique() == 1:
        return sheet
    kept = [c for c in sheet.columns if c in ("Score", "Unit", "run") or c.startswith("Param:")]
    sheet = sheet.having(sheet.cells[kept].assign(Benchmark=parts[0], metric=metric))
    return sheet.renamed({"Score": "value"})
