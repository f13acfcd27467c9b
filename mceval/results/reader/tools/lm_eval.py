"""lm-evaluation-harness: results_TIME.json, and a samples_TASK_TIME.jsonl for each task."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from mceval.base.errors import InputError
from mceval.base.words import listing
from mceval.results.cases import CASE, STDERR
from mceval.results.facts import Goal
from mceval.results.reader import files
from mceval.results.reader.sheet import Sheet, grouped
from mceval.results.reader.tools.evaluations import DIGEST, Log, Row, described, written_by

TOOL = "lm-evaluation-harness"
_NAME = re.compile(r"(?:samples_)?(.*?)(?:_(\d{4}-\d\d-\d\dT[\d.-]+))?")
_SIGNATURE = {"doc_id", "resps", "filtered_resps"}
_NO_METRIC = {*_SIGNATURE, "doc", "target", "arguments", "filter", "metrics"}


@dataclass(frozen=True, eq=False)
class _Results(Log):
    """One task of a results file. `others` are the metrics that it does not take a mean of."""

    filters: Sequence[str] = ()
    others: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class _Samples(Log):
    """By metric and filter, each case's value. A filter that has no name has a number."""

    values: dict[tuple[str, str | int], dict[str, Any]] = field(default_factory=dict)


def logs_in(values: list[Any], name: str, stem: str) -> Iterator[Log]:
    """The samples of one task, or the results of each."""
    values = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not values or not isinstance(first := values[0], dict):
        return
    task, stamp = stem, ""
    if match := _NAME.fullmatch(stem):
        task, stamp = match[1], match[2] or ""
    with written_by(TOOL):
        if first.keys() >= _SIGNATURE:
            yield _samples(values, _Samples(name, stem, tool=TOOL, task=task, stamp=stamp))
        elif {"results", "versions", "config"} <= first.keys() and _has_tasks(first):
            for whole in values:
                yield from _results(whole, name, stem, stamp)


def _has_tasks(whole: Row) -> bool:
    parts = whole["results"], whole["versions"]
    return all(isinstance(part, dict) for part in parts) and bool(parts[0].keys() & parts[1])


def _samples(samples: list[Row], log: _Samples) -> _Samples:
    """Each filter writes every document again."""
    rows: dict[str, Row] = {}
    values, seen = defaultdict[tuple[str, str | int], Row](dict), Counter[str]()
    for sample in samples:
        case = str(sample["doc_id"])
        if case not in rows:
            rows[case] = {CASE: case, DIGEST: sample.get("doc_hash")}
            rows[case] |= described("doc", sample.get("doc"))
        own = sample.get("filter", seen[case])
        seen[case] += 1
        others = (key for key in sample if key not in _NO_METRIC and not key.endswith("_hash"))
        for metric in sample.get("metrics", others):
            if case in values[metric, own]:
                raise InputError(
                    f"document {case} comes twice under the filter {own!r}. Keep each task and "
                    "each evaluation in the file that the harness wrote for it."
                )
            values[metric, own][case] = math.nan if sample[metric] is None else sample[metric]
    return replace(log, rows=list(rows.values()), values=dict(values))


def _column(metric: str, own: str | int) -> str:
    """As the harness spells it, but for the filter that does nothing."""
    return metric if own in ("none", "", 0) else f"{metric},{own}"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _results(whole: Row, name: str, stem: str, stamp: str) -> Iterator[_Results]:
    config, parents = whole["config"], defaultdict[str, list[str]](list)
    for group, tasks in (whole.get("group_subtasks") or {}).items():
        for task in (task for task in tasks if task != group):
            parents[task].append(group)
    arguments = config.get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(part.partition("=")[::2] for part in arguments.split(","))
    named = (arguments.get(key) for key in ("peft", "delta", "pretrained", "model", "path"))
    model = whole.get("model_name") or next(filter(None, named), config.get("model") or stem)
    for task, results in whole["results"].items():
        own = (whole.get("configs") or {}).get(task, {})
        means, goals, filters = dict[str, float](), dict[str, Goal](), dict[str, None]()
        for key, value in results.items():
            metric, comma, filtered = key.partition(",")
            if _is_number(value) and (comma or "alias" not in results):
                column = _column(metric.removesuffix(STDERR), filtered)
                means[column + STDERR * metric.endswith(STDERR)], filters[filtered] = value, None
                is_higher = (whole.get("higher_is_better") or {}).get(task, {}).get(metric)
                goals |= {} if is_higher is None else {column: "max" if is_higher else "min"}
        groups = list(parents[task])
        for group in groups:
            groups += [parent for parent in parents[group] if parent not in groups]
        stated = {m["metric"]: m.get("aggregation") for m in own.get("metric_list") or ()}
        settings = {
            "task": {"num_fewshot": own.get("num_fewshot"), "version": whole["versions"].get(task)},
            "model": arguments,
            "generation": config.get("gen_kwargs") or None,
            "chat_template": bool(whole.get("chat_template")),
            "system_instruction": whole.get("system_instruction"),
        }
        yield _Results(
            name,
            stem,
            tool=TOOL,
            model=str(model),
            task=task,
            means=means,
            goals=goals,
            settings=settings,
            stamp=stamp or str(whole.get("date", "")),
            suites=frozenset(groups),
            size=(whole.get("n-samples") or {}).get(task, {}).get("effective", 0),
            filters=list(filters),
            others=frozenset(m for m in stated if stated[m] not in (None, "mean", "nanmean")),
        )


def results_beside(sheets: Sequence[Sheet]) -> list[Path]:
    """The results files that name the models of these samples, and are not among them yet."""
    have = {sheet.stamp for sheet in sheets if isinstance(sheet, _Results)}
    wanted = {
        (sheet.path.parent, sheet.stamp): None
        for sheet in sheets
        if isinstance(sheet, _Samples) and sheet.path and sheet.stamp and sheet.stamp not in have
    }
    found = (path for folder, stamp in wanted for path in folder.glob(f"*_{stamp}.json*"))
    return [path for path in found if files.unpacked(path).suffix == ".json"]


def joined(sheets: Sequence[Sheet], beside: Sequence[Sheet]) -> list[Sheet]:
    """Each task's samples in the place of its results, with what those say of them."""
    known = (sheet for sheet in (*sheets, *beside) if isinstance(sheet, _Results))
    results = grouped(known, lambda each: (each.stamp, each.task))
    samples = [sheet for sheet in sheets if isinstance(sheet, _Samples)]
    counts = Counter((_folder(log), log.task) for log in samples)
    shared = {folder for (folder, _), count in counts.items() if count > 1}
    made: dict[Sheet, Sheet | None] = {}
    for log in samples:
        found = results.get((log.stamp, log.task), [])
        found = [own for own in found if _folder(own) == _folder(log)] or found
        if len(found) == 1:
            made |= {log: _with_values(log, found[0]), found[0]: None}
            continue
        # Nothing says that two evaluations in one folder are of one model.
        model = (log.stamp or log.stem) if _folder(log) in shared else _folder(log).name
        note = "Samples with no results file beside them are named by their folder, or their time."
        unknown = _Results(log.name, log.stem, model=model or "model", notes=(note,))
        made[log] = _with_values(log, unknown)
    return [own for sheet in sheets if (own := made.get(sheet, sheet))]


def _folder(log: Log) -> Path:
    return log.path.absolute().parent if log.path else Path()


def _with_values(log: _Samples, results: _Results) -> Log:
    """With the metrics whose mean over the cases is what the harness reports."""
    columns, gone = {}, []
    for (metric, own), values in log.values.items():
        is_named = isinstance(own, int) and own < len(results.filters)
        column = _column(metric, results.filters[int(own)] if is_named else own)
        # A sample's `perplexity` is its log-likelihood, and its `f1` or `bleu` a pair of answers.
        is_mean = all(map(_is_number, values.values())) and "perplexity" not in metric
        if is_mean and len(values) == results.size and column in results.means:
            mean = fmean([value for value in values.values() if value == value] or [math.nan])
            is_mean = math.isclose(mean, results.means[column], rel_tol=1e-6, abs_tol=1e-9)
        elif metric in results.others:
            is_mean = False
        if is_mean:
            columns[column] = {case: float(value) for case, value in values.items()}
        else:
            gone.append(column)
    if not (columns or results.means):
        raise log.error(f"{listing(gone)} cannot be averaged by case. Use the results file.")
    notes = []
    if gone:
        notes += [
            f"Left out, as no mean over the cases: {listing(gone)}. To use that, name only the "
            "results files."
        ]
    if len(log.rows) < results.size:
        notes += [
            f"The samples of {results.model} hold only {len(log.rows):,} of the {results.size:,} "
            f"cases of {log.task} in its results. For its means, name only the results files."
        ]
    rows = [row | {c: own.get(row[CASE]) for c, own in columns.items()} for row in log.rows]
    return replace(
        log,
        model=results.model,
        rows=rows if columns else (),
        values={},
        means=results.means,
        size=results.size,
        goals=results.goals,
        settings=results.settings,
        suites=results.suites,
        notes=(*log.notes, *results.notes),
        case_notes=tuple(notes),
    )
