"""Inspect: a log for each model and task, with a sample for each case and epoch."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from mceval.base.words import counted, listing, number
from mceval.results.cases import CASE, CLUSTER, STDERR
from mceval.results.reader.tools.evaluations import DIGEST, ERROR, Log, Row, described, written_by

TOOL = "Inspect"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
# A log states no direction. These are Inspect's own scorers; another may grade an attack.
_SCORERS = (
    *("match", "includes", "pattern", "answer", "exact", "f1", "choice", "math"),
    *("model_graded_qa", "model_graded_fact"),
)
_TIMES = ("total_time", "working_time")
_TOKENS = ("input_tokens", "output_tokens", "total_tokens")


def logs_in(values: list[Any], name: str, stem: str) -> Iterator[Log]:
    """The log in a document of Inspect's."""
    for log in values:
        about = log.get("eval") if isinstance(log, dict) else None
        if not (isinstance(about, dict) and {"task", "model", "run_id"} <= about.keys()):
            return
        with written_by(TOOL):
            yield _log(log, name, stem)


def _log(log: Row, name: str, stem: str) -> Log:
    about, status = log["eval"], log.get("status")
    who = f"{about['model']} on {about['task']}"
    # A sample that was cancelled or is still running has neither failed nor been scored.
    samples = [s for s in log.get("samples") or () if s.get("scores") or _error(s)]
    samples.sort(key=lambda sample: sample["epoch"])
    scores = [dict(_scores(sample)) for sample in samples]
    unread = {key for own in scores for key, value in own.items() if _number(value) is None}
    cluster = _cluster(about)
    rows = [
        {key: _number(value) for key, value in own.items() if key not in unread}
        | _row(sample, about["model"], cluster)
        for sample, own in zip(samples, scores, strict=True)
    ]
    means = dict(_means(log))
    notes = list(_disagreements(rows, means, about)) if status == "success" else []
    if unread:
        notes += [
            f"Left out, as its scores are not all numbers or grades: {listing(sorted(unread))}."
        ]
    if cluster:
        notes += [f"The cases are clustered by {cluster}, as in Inspect's standard error."]
    if status != "success":
        notes += [
            f"{who} did not finish: its status is {status!r}, after "
            f"{counted(len(rows), 'sample')}. Those that end first may be the easier ones."
        ]
    if log.get("invalidated"):
        notes += [f"Some samples of {who} were marked as invalid, yet count here."]
    if scored := sum(bool(s.get("error") and s.get("scores")) for s in samples):
        notes += [f"{who} has {counted(scored, 'error')} that Inspect scored, and so they count."]
    plan = log.get("plan") or {}
    steps = plan.get("steps") or ()
    settings = {
        "task": {**(about.get("task_args") or {}), "version": about.get("task_version")},
        "config": {**(about.get("model_generate_config") or {}), **(plan.get("config") or {})},
        "model": {**(about.get("model_args") or {}), "base_url": about.get("model_base_url")},
        "solver": "+".join(step["solver"] for step in steps),
        "solver_args": {str(place): step.get("params") for place, step in enumerate(steps)},
    }
    return Log(
        name,
        stem,
        tool=TOOL,
        model=str(about["model"]),
        task=str(about["task"]),
        rows=rows,
        means=means if status == "success" else {},
        settings=settings,
        stamp=str(about.get("created")),
        case_notes=tuple(notes),
        is_finished=status == "success",
        units=dict.fromkeys(_TIMES, "s"),
        asides=(*_TIMES, *_TOKENS),
        goals={name: "min" if name in _TOKENS else "max" for name in (*_SCORERS, *_TOKENS)},
    )


def _error(sample: Row) -> str:
    """Why it failed. With `score_on_error`, one that has an error is scored like any other."""
    if (error := sample.get("error")) is None or sample.get("scores"):
        return ""
    message = str(error["message"] if isinstance(error, dict) else error)
    return "" if message.startswith("CancelledError") else message or "no message"


def _row(sample: Row, model: str, cluster: str) -> Row:
    usage = (sample.get("model_usage") or {}).get(model, {})
    metadata = sample.get("metadata") or {}
    # Prompts and the order of choices may differ by right. Summaries cut a long text short.
    question = sample["input"] if isinstance(sample["input"], str) else ""
    row = {CASE: str(sample["id"]), DIGEST: "".join(question.split())[:200], ERROR: _error(sample)}
    row |= {key: sample[key] for key in _TIMES if key in sample}
    row |= {key: usage[key] for key in _TOKENS if key in usage}
    row |= {CLUSTER: str(metadata[cluster])} if cluster in metadata else {}
    return row | described("metadata", metadata)


def _scores(sample: Row) -> Iterator[tuple[str, Any]]:
    for scorer, score in (sample.get("scores") or {}).items():
        if isinstance(value := score["value"], dict):
            yield from ((f"{scorer}.{key}", part) for key, part in value.items())
        else:
            yield _metric(scorer), value


def _metric(scorer: str) -> str:
    """A scorer may be called anything."""
    return f"{scorer}.value" if scorer in ("model", "task", "run", CASE, ERROR) else scorer


def _number(value: Any) -> float | None:
    """As Inspect's `value_to_float`; but None where that would warn and give 0."""
    try:
        if isinstance(value, str):
            return float(_GRADES.get(value, _WORDS.get(value.lower(), value)))
        return math.nan if value is None else float(value)
    except (ValueError, TypeError):
        return None


def _cluster(about: Row) -> str:
    lists = [scorer.get("metrics") for scorer in about.get("scorers") or ()]
    metrics = [m for own in (*lists, about.get("metrics")) if isinstance(own, list) for m in own]
    named = ((metric.get("options") or {}).get("cluster") for metric in metrics)
    return next((name for name in named if isinstance(name, str)), "")


def _means(log: Row) -> Iterator[tuple[str, float]]:
    """Under the first reducer, if there are several."""
    scores = (log.get("results") or {}).get("scores") or []
    for score in (each for each in scores if each.get("reducer") == scores[0].get("reducer")):
        scorer, key = score.get("scorer", score["name"]), score["name"]
        name = _metric(key) if key == scorer else f"{scorer}.{key}"
        values = {key: metric["value"] for key, metric in score["metrics"].items()}
        if (mean := values.get("accuracy", values.get("mean"))) is not None:
            yield name, float(mean)
            if values.get("stderr") is not None:
                yield name + STDERR, float(values["stderr"])


def _disagreements(rows: list[Row], means: dict[str, float], about: Row) -> Iterator[str]:
    """Where Inspect's own figure is not the mean over the cases of the mean over the epochs."""
    table = pd.DataFrame([row for row in rows if not row[ERROR]])
    reducers = (about.get("config") or {}).get("epochs_reducer") or ["mean"]
    why = f', as it reduces epochs by {reducers[0]}; see "repeats" in the criteria'
    for name in (name for name in means if name in table):
        own = float(table.groupby(CASE)[name].mean().mean())
        if not math.isclose(own, means[name], rel_tol=1e-6, abs_tol=1e-9):
            yield (
                f"The mean {name} of {about['model']} on {about['task']} is {number(own)}, while "
                f"Inspect reports {number(means[name])}{why * (reducers[0] != 'mean')}."
            )
