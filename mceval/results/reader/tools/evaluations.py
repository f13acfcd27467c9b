"""What the tools that evaluate language models share: from their logs to sheets of cases."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, CLUSTER
from mceval.results.reader import limits
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.failures import marked_by
from mceval.results.reader.formats.frames import flat
from mceval.results.reader.layout import Layout
from mceval.results.reader.sheet import Sheet, by_row, grouped

TRY, ERROR, DIGEST, LIMIT = "run", "error", " digest", "limit"
# These change no answer, or are secrets, which must not become part of a name.
_NO_SETTING = re.compile(
    r"(?i)(\b|_)(seed|token|(api)?key|secret|password|device|timeout|batch_size|max_retries"
    r"|max_connections|num_concurrent)$|header|auth"
)

Row = dict[str, Any]
_model, _task, _pair = attrgetter("model"), attrgetter("task"), attrgetter("model", "task")


@dataclass(frozen=True, eq=False)
class Log(Sheet):
    """One evaluation of one model on one task. It has no cells until it is `gathered`."""

    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    where: Callable[[int, str], str] = field(default_factory=lambda: by_row("sample"))
    model: str = ""
    task: str = ""
    rows: Sequence[Row] = ()  # one for each try of a case; `DIGEST` tells if cases are the same
    means: Mapping[str, float] = field(default_factory=dict)  # the tool's, with standard errors
    settings: Mapping[str, Any] = field(default_factory=dict)  # the task's own are under "task"
    size: int = 0  # how many cases its means are of, if that is known
    stamp: str = ""  # when it ran, in a form that sorts
    suites: frozenset[str] = frozenset()  # the groups of tasks that it belongs to
    case_notes: tuple[str, ...] = ()  # what is to be said only if its rows are used
    is_finished: bool = True


@contextmanager
def written_by(tool: str) -> Iterator[None]:
    """For a file with a tool's signature, whose other parts may still be of any shape."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"it looks like a log of {tool}, but a part is missing or of another kind "
            f"({error!r:.80}). Use the file as the tool saved it."
        ) from None


def described(prefix: str, fields: object) -> Row:
    """The short fields of a case, by which cases can be clustered or grouped."""
    pairs = fields.items() if isinstance(fields, dict) else ()
    plain = ((key, str(value)) for key, value in pairs if isinstance(value, str | int))
    return {f"{prefix}.{key}": text for key, text in plain if len(text) <= 100}


def adapt(sheet: Sheet) -> Sheet | None:
    """The keys are known, and a metric may have any name."""
    if not isinstance(sheet, Log):
        return None
    keys = {"candidate": "model", "dataset": "task", CASE: CASE, "run": TRY}
    unused = {*sheet.columns} - {name for own in sheet.roles.values() for name in own}
    sheet = sheet.knowing(**{key: [name] for key, name in keys.items() if name in unused})
    return marked_by(sheet, ERROR, sheet.cells[ERROR]) if ERROR in sheet.cells else sheet


def gathered(sheets: Sequence[Sheet], layout: Layout) -> list[Sheet]:
    """With cells in the logs among them: of cases if every candidate has those, or else means."""
    logs = [sheet for sheet in sheets if isinstance(sheet, Log)]
    if not logs:
        return list(sheets)
    notes = [note for log in logs for note in log.notes]
    logs = _counting(_named(_chosen(list(_aliased(logs)), layout.pages, notes)), notes)
    are_sampled = all(log.rows for log in logs)
    made = _of_cases(logs, notes) if are_sampled else _of_means(logs, notes, layout.keep)
    for task, own in grouped(logs, _task).items():
        if differing := [key for key in _differing(own) if key.startswith("task.")]:
            notes += [f"The candidates ran {task} with different {listing(differing)}."]
    # On each, as any of them may yet be excluded.
    made = [replace(log, notes=tuple(dict.fromkeys((*log.notes, *notes)))) for log in made]
    return [*made, *(sheet for sheet in sheets if not isinstance(sheet, Log))]


def _told(logs: Sequence[Log]) -> str:
    names = (f"{log.model} on {log.task}" if log.task else log.model for log in logs)
    return listing(dict.fromkeys(names), most=4)


def _aliased(logs: list[Log]) -> Iterator[Log]:
    """Under the user's own names, with the model's too where one name covers several."""
    for alias, own in grouped(logs, attrgetter("alias")).items():
        is_enough = len(grouped(own, _model)) == 1
        for log in own:
            name = alias if is_enough else f"{alias} / {log.model}"
            yield replace(log, model=name) if alias else log


def _chosen(logs: list[Log], tasks: Sequence[str], notes: list[str]) -> list[Log]:
    """Those of the tasks asked for. A group does not count beside its own tasks."""
    known = {name: None for log in logs for name in (log.task, *log.suites) if name}
    if wanted := {choose(task, known, "task") for task in tasks}:
        logs = [log for log in logs if log.task in wanted or (log.rows and log.suites & wanted)]
    groups = {group for log in logs for group in log.suites}
    if (gone := sorted(groups & {log.task for log in logs})) and not wanted:
        notes += [
            f"The tasks count, and not their groups as well: {listing(gone, most=4)}. For one "
            f"group alone, use {option('sheet', gone[0])}."
        ]
    return [log for log in logs if log.task not in groups]


def _settings(log: Log) -> dict[str, str]:
    stated = ((key, value) for key, value in flat(log.settings, "") if value is not None)
    return {
        key: value if isinstance(value, str) else json.dumps(value, sort_keys=True)
        for key, value in stated
        if not _NO_SETTING.search(key)
    }


def _differing(logs: Sequence[Log]) -> list[str]:
    settings = [_settings(log) for log in logs] if logs[1:] else []
    keys = dict.fromkeys(key for own in settings for key in own)
    return [key for key in keys if len({own.get(key) for own in settings}) > 1]


def _named(logs: list[Log]) -> list[Log]:
    """A model that ran one task under two settings is two candidates, as 'oak (shots=5)'."""
    keys = defaultdict[str, dict[str, None]](dict)
    for (model, _), own in grouped(logs, _pair).items():
        keys[model] |= dict.fromkeys(_differing(own))
    numbers, named = defaultdict[str, dict[str, int]](dict), []
    for log in logs:
        parts, settings = [], _settings(log) if keys[log.model] else {}
        for key in (key for key in keys[log.model] if key in settings):
            number = numbers[key].setdefault(text := settings[key], len(numbers[key]) + 1)
            is_plain = len(text) <= 40 and not re.search(r"://|[\n\[]", text)
            parts += [f"{key.rpartition('.')[2]}={text if is_plain else f'#{number}'}"]
        named += [replace(log, model=f"{log.model} ({', '.join(parts)})") if parts else log]
    return named


def _counting(logs: list[Log], notes: list[str]) -> list[Log]:
    """Without the logs that others supersede, or that would cost everyone their cases."""

    def only(kept: Callable[[Log], object], why: str) -> list[Log]:
        if gone := [log for log in logs if not kept(log)]:
            notes.append(f"Left out, as {why}: {_told(gone)}.")
        return [log for log in logs if kept(log)]

    if not any(log.rows or log.means for log in logs):
        raise logs[0].error("it holds no scores. Check that the evaluation finished and scored.")
    logs = only(lambda log: log.rows or log.means, "its log holds no scores")
    finished = {_pair(log) for log in logs if log.is_finished}
    logs = only(lambda log: log.is_finished or _pair(log) not in finished, "another log did finish")
    sampled = [log for log in logs if log.rows]
    models, tasks, pairs = (grouped(sampled, key) for key in (_model, _task, _pair))
    logs = only(lambda log: log.rows or _pair(log) not in pairs, "another log has the samples")
    if all(log.model in models for log in logs):
        alone = "it has no scores by case, and must be read without the others"
        logs = only(lambda log: log.task in tasks, alone)
    return logs


def _filled(log: Log, rows: Sequence[Row]) -> Log:
    keys = {"model": log.model} | ({"task": log.task} if log.task else {})
    limits.check_size(len(rows), len({key for row in rows for key in row}))
    cells = pd.DataFrame([keys | row for row in rows], pd.RangeIndex(1, len(rows) + 1))
    cells = cells.drop(columns=DIGEST, errors="ignore")
    texts = [name for name in cells.columns if name.startswith(("doc.", "metadata.", "vars."))]
    return replace(log, cells=cells, rows=(), texts=tuple(texts))


def _of_means(logs: list[Log], notes: list[str], keep: Sequence[str]) -> list[Log]:
    """Reruns on one test set are not independent, so they cannot serve as runs."""
    bare = [log for log in logs if not log.rows]
    if lacking := [log for log in logs if not log.means]:
        raise InputError(
            f"There are only means for {_told(bare)}, and only samples for {_told(lacking)}. "
            "Log the samples of all, or leave some files out."
        )
    if len(bare) < len(logs):
        notes += [f"Only means are used, as there are no samples for {_told(bare)}."]
    logs = [replace(log, notes=()) for log in logs]
    reruns = grouped(logs, _pair).values()
    if again := [own[0] for own in reruns if own[1:]]:
        notes += [f"Of several evaluations, only the latest counts: {_told(again)}."]
    latest = [max(own, key=lambda log: log.stamp) for own in reruns]
    for task, own in grouped(latest, _task).items():
        counts = {log.size: log.model for log in own if log.size}
        sizes = listing(f"{model} on {count:,}" for count, model in counts.items())
        problem = f"The candidates ran different cases of {task}: {sizes}."
        if len(counts) > 1 and LIMIT not in keep:
            raise UnclearError(
                f"{problem} A run with a limit takes the first ones, which may be easier.",
                [Way({"keep": [*keep, LIMIT]}, "if those are as good as a random sample")],
                "Or else run them all on the same cases.",
            )
        notes += [problem] if len(counts) > 1 else []
    return [_filled(log, [dict(log.means)]) for log in latest]


def _of_cases(logs: list[Log], notes: list[str]) -> list[Log]:
    """Each evaluation of a candidate adds tries to its cases."""
    _refuse_other_cases(logs)
    if again := [own[0] for own in grouped(logs, _pair).values() if own[1:]]:
        notes += [
            f"Evaluated more than once, and pooled as tries: {_told(again)}. If those are other "
            f"candidates, use {option('candidate', 'folder')} or {option('candidate', 'file')}."
        ]
    clusters = {
        (log.task, row[CASE]): row[CLUSTER] for log in logs for row in log.rows if CLUSTER in row
    }
    tries, made = Counter[tuple[str, str, str]](), []
    for log in logs:
        rows = []
        for row in log.rows:
            tries[key := (log.model, log.task, row[CASE])] += 1
            more: Row = {TRY: tries[key]}
            if clusters:
                more[CLUSTER] = clusters.get(key[1:], " ".join(key[1:]))
            rows.append(row | more)
        made.append(_filled(replace(log, notes=log.case_notes), rows))
    if max(tries.values()) == 1:
        made = [log.having(log.cells.drop(columns=TRY)) for log in made]
    return made


def _refuse_other_cases(logs: Sequence[Log]) -> None:
    """An id is often only a position, which a shuffle or a new version gives to another case."""
    seen: dict[tuple[str, str], tuple[object, Log]] = {}
    for log in logs:
        for row in (row for row in log.rows if row.get(DIGEST)):
            digest, first = seen.setdefault((log.task, row[CASE]), (row[DIGEST], log))
            if digest != row[DIGEST] and first is not log:
                raise log.error(
                    f"case {row[CASE]} of {log.task} is not the same as in {first.name}, so the "
                    "two cannot be paired. Evaluate both on one version and order of the task, "
                    "or leave one out."
                )
