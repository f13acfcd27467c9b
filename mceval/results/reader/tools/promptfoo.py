"""promptfoo: `--output` as JSON or JSON Lines, with a result for each test, provider and prompt."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from mceval.base.errors import InputError
from mceval.base.words import counted
from mceval.results.cases import CASE
from mceval.results.reader.tools.evaluations import ERROR, Log, Row, described, written_by

TOOL = "promptfoo"
_SIGNATURE = {"provider", "prompt", "success", "score", "namedScores"}
_ERRED = 2  # as against 1, for an assertion that failed
_TOKENS = {"input_tokens": "prompt", "output_tokens": "completion", "total_tokens": "total"}
_OWN = ("pass", "score", "latency_ms", "cost", *_TOKENS, "model", "task", "run", CASE, ERROR)


def logs_in(values: list[Any], name: str, stem: str) -> Iterator[Log]:
    """A log for each provider with each prompt."""
    results: Any = values[0] if len(values) == 1 else values
    whole = results if isinstance(results, dict) else {}
    for _ in range(2):
        results = results.get("results", results) if isinstance(results, dict) else results
    results = results if isinstance(results, list) else [results]
    if results and isinstance(results[0], dict) and results[0].keys() >= _SIGNATURE:
        with written_by(TOOL):
            yield from _logs(results, whole, name, stem)


def refuse_table(text: bytes) -> None:
    """Raise for its CSV, which rounds the scores and tells neither repeats nor cached answers."""
    if re.search(rb"Status\W+Score\W+Named Scores", text):
        raise InputError("this is promptfoo's table. Have it save its results as a .json file.")


def _logs(results: list[Row], whole: Row, name: str, stem: str) -> Iterator[Log]:
    columns, cases = defaultdict[tuple[str, str, int], list[Row]](list), dict[int, str]()
    for result in sorted(results, key=lambda r: (r.get("promptIdx", 0), r.get("testIdx", 0))):
        provider = result["provider"].get("label") or result["provider"]["id"]
        columns[provider, result["prompt"]["label"], result.get("promptIdx", 0)].append(result)
    twins = Counter(column[:2] for column in columns)
    stated = (whole.get("config") or {}).get("providers")
    providers = [p for p in stated if isinstance(p, dict)] if isinstance(stated, list) else []
    configs = {p.get("label") or p.get("id"): p.get("config") for p in providers}
    for (provider, prompt, index), own in columns.items():
        tests = [result["testIdx"] for result in own if "testIdx" in result]
        if len(set(tests)) < len(tests):
            raise InputError(
                f"{provider} has two results for one test and prompt. Give each provider a label "
                "of its own, and keep each evaluation in its own file."
            )
        rows = []
        for result in own:
            case = _case(result)
            case = cases.setdefault(result["testIdx"], case) if tests else case
            rows.append({CASE: case} | _row(result))
        is_twin = twins[provider, prompt] > 1
        settings = {"prompt": prompt, "column": index + 1 if is_twin else None}
        names = list(dict.fromkeys(key for result in own for key in map(_named, _scores(result))))
        notes = ["Cached answers have no latency."] * any(map(_is_cached, own))
        if any(row[ERROR] for row in rows):
            notes += ["promptfoo's own pass rate counts an error as a test that failed."]
        if ungraded := sum(map(_is_ungraded, own)):
            notes += [f"The grader failed on {counted(ungraded, 'answer')} of {provider}."]
        measures = ["pass", "score", *names, *_TOKENS]
        yield Log(
            name,
            stem,
            tool=TOOL,
            model=str(provider),
            rows=rows,
            settings=settings | {"config": None if is_twin else configs.get(provider)},
            case_notes=tuple(notes),
            asides=("score", "latency_ms", "cost", *_TOKENS, *names),
            goals={name: "min" if name in _TOKENS else "max" for name in measures},
        )


def _case(result: Row) -> str:
    """By what the test holds, as its number differs between repeats and between files."""
    test = result.get("testCase") or {}
    given = test.get("vars") or result.get("vars") or {}
    given = {key: value for key, value in given.items() if not key.startswith("_")}
    text = test.get("description") or ", ".join(map(str, given.values()))
    if not text:
        return str(result.get("repeatGroupId", result.get("testIdx", "test")))
    held = json.dumps([text, given, test.get("assert")], sort_keys=True)
    return f"{' '.join(text.split())[:30]} #{hashlib.sha256(held.encode()).hexdigest()[:10]}"


def _is_cached(result: Row) -> bool:
    return bool((result.get("response") or {}).get("cached"))


def _is_ungraded(result: Row) -> bool:
    """Whether it failed only because a grader did, which says nothing about the answer."""
    whole = result.get("gradingResult") or {}
    failed = [part for part in whole.get("componentResults") or [whole] if not part.get("pass")]
    # A set of assertions is listed beside its members.
    own = [part.get("metadata") or {} for part in failed if not part.get("componentResults")]
    return not result["success"] and bool(own) and all(each.get("graderError") for each in own)


def _scores(result: Row) -> Row:
    return result.get("namedScores") or {}


def _named(metric: str) -> str:
    return f"{metric}.score" if metric.casefold() in _OWN else metric


def _row(result: Row) -> Row:
    # `error` also holds the reason why an assertion failed.
    is_unanswered = result.get("error") and not result.get("gradingResult")
    reason = result.get("failureReason")
    has_erred = is_unanswered if reason is None else int(reason) == _ERRED
    usage, cost = (result.get("response") or {}).get("tokenUsage") or {}, result.get("cost")
    measured = {"latency_ms": result.get("latencyMs"), "cost": cost}
    measured |= {name: usage.get(key) for name, key in _TOKENS.items()}
    if _is_cached(result):
        # What it cost at first may be kept, but a 0 is only what the cache cost.
        measured = {name: value or None for name, value in measured.items()} | {"latency_ms": None}
    grades = {"pass": float(result["success"]), "score": result["score"]}
    grades |= {_named(name): score for name, score in _scores(result).items()}
    return {
        ERROR: str(result.get("error") or "error") if has_erred else "",
        **(dict.fromkeys(grades) if _is_ungraded(result) else grades),
        **{name: value for name, value in measured.items() if value is not None},
        **described("vars", result.get("vars")),
        **described("metadata", (result.get("testCase") or {}).get("metadata")),
    }
