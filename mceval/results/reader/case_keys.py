"""Whether the rows are the cases of one test set, and which column names them.

The names of the columns tell, or the user is asked. The number of rows never does.
"""

import re

import numpy as np

from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.clusters import is_as_read, with_descriptions
from mceval.results.reader.columns import TOP, filled, has_fractions, holds_names, is_binary, varies
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_time, meaning
from mceval.results.reader.sheet import NONE, NUMBER, ROW, Sheet
from mceval.results.table import SIZES

KEYLESS = "a case a row"

_OF_A_REQUEST = re.compile(r"latency|respon|request|elapsed|duration")  # a fit time is of a run
_THING = re.compile(r".* (id|name|path)|file(name|path)?|path|url|text|input|test|title|word")
_SPARE = (*names.SPARE_NAMES["fold"], *names.SPARE_NAMES["candidate"])
_NAMES = (*names.CASE_NAMES, *names.TASK_NAMES, *names.ROW_NAMES)


def with_cases(sheets: list[Sheet], layout: Layout) -> list[Sheet]:
    """Each with the role `case` if its rows are cases. Rows that have no key are numbered."""
    sheets = [sheet if CASE in sheet.roles else _with_case(sheet, layout) for sheet in sheets]
    known = next((sheet.roles[CASE] for sheet in sheets if CASE in sheet.roles), [])
    done, start = [], 1
    for sheet in sheets:
        # A short file cannot show that it needs the key.
        sheet = sheet.knowing(case=known if set(known) <= {NONE, *sheet.columns} else [])
        if sheet.roles.get(CASE) == [NONE] and NONE not in sheet.cells:
            numbers = np.arange(start, start := start + len(sheet.cells))
            sheet = sheet.assign({NUMBER: numbers}).remarking(KEYLESS)
            sheet = sheet.forgetting(CASE).knowing(case=[NUMBER])
        done.append(with_descriptions(sheet) if CASE in sheet.roles else sheet)
    return done


def _with_case(sheet: Sheet, layout: Layout) -> Sheet:
    if is_as_read(sheet) and CASE not in sheet.taken:
        return sheet.knowing(case=[CASE])
    is_stated = layout.cases or CLUSTER in sheet.roles or TRUTH in sheet.roles
    are_answers = "failed" in sheet.roles or _are_single_answers(sheet)
    if not (is_stated or are_answers or sheet.called(*_NAMES)):
        return sheet
    keyed = keys.with_usual_keys(sheet)
    # A task or a problem may be the case itself, or its text.
    tasks, tries = sheet.called(*names.TASK_NAMES), sheet.called(*names.TRY_NAMES)
    others = [name for name in keyed.taken if name not in tasks]
    if not (sheet.repeats(others) or (is_stated and (keyed.taken[1:] or TRUTH in sheet.roles))):
        return sheet
    is_alone = "candidate" not in keyed.roles and not (layout.several or is_stated)
    options = sheet.called(*names.CASE_NAMES)
    if not options and (not is_alone or _are_outcomes(sheet)):
        options = sheet.called(*names.ROW_NAMES) if sheet.repeats(others + tries + tasks) else []
    options = [name for name in options if varies(sheet.cells[name])]
    is_open = is_stated or sheet.repeats([*others, *tries, *sheet.called(*_SPARE)])
    if options and (is_open or _are_outcomes(sheet)):
        case = _the_case(keyed, options + [name for name in tasks if name in keyed.free], tries)
        if not (is_stated or options[1:]):
            _ask_if_compared(keyed, case, is_alone)
        return sheet.knowing(case=[case])
    if tasks and layout.by_dataset and keyed.roles.get("dataset", tasks[:1]) == tasks[:1]:
        return sheet.knowing(dataset=tasks[:1])
    if tasks and "dataset" not in sheet.roles and _are_cases(keyed, tasks[0], tries, is_stated):
        return sheet.knowing(case=tasks[:1])
    if is_stated or (are_answers and _are_keyless(keyed, layout)):
        return _with_any_case(sheet, keyed, tries)
    return sheet


def _values(sheet: Sheet) -> list[str]:
    """The columns that may hold results."""
    free = [c for c in sheet.numeric if names.plain(c) not in (*_NAMES, *names.TRY_NAMES)]
    free = [name for name in free if not (names.is_key_name(name) or names.is_setting(name))]
    return [name for name in free[: headings.MOST_LOOKED_AT] if filled(sheet.cells[name])]


def _are_aggregates(sheet: Sheet) -> bool:
    """Whether a column is an accuracy, an AUC or an error rate of more than a case."""
    known = [c for c in sheet.numeric if (own := meaning(c)) and own.kind in ("share", "error")]
    return any(has_fractions(sheet.cells[name].iloc[:TOP]) for name in known)


def _outcomes(sheet: Sheet) -> list[str]:
    """The columns that say whether a row is right or wrong."""
    values = _values(sheet)
    binary = [name for name in values if is_binary(sheet.cells[name])]
    return binary if binary == values else list(filter(names.is_outcome, binary))


def _are_outcomes(sheet: Sheet) -> bool:
    return bool(_outcomes(sheet)) and not _are_aggregates(sheet)


def _are_single_answers(sheet: Sheet) -> bool:
    """Whether each row is right or wrong, or has the latency of one request."""
    if _are_aggregates(sheet):
        return False
    times = (name for name in _values(sheet) if _OF_A_REQUEST.search(names.words(name)))
    return any(map(is_time, times)) or bool(_outcomes(sheet))


def _are_keyless(sheet: Sheet, layout: Layout) -> bool:
    """Whether nothing that could be another key tells the rows apart."""
    cells, values = sheet.cells, _values(sheet)
    known = sheet.taken + sheet.called(*_SPARE, *names.SPARE_NAMES["dataset"], *names.TRY_NAMES)
    known += filter(names.names_a_metric, sheet.free)
    rest = [name for name in sheet.free if name not in known]
    if ROW in sheet.taken or any(names.is_setting(name) and varies(cells[name]) for name in rest):
        return False
    if not sheet.taken and headings.are_candidates(cells, values) and _are_outcomes(sheet):
        return not any(map(headings.is_numbered, values)) and sheet.repeats(known)
    words = [name for name in rest if holds_names(cells[name])]
    if "candidate" not in sheet.roles and not layout.several:
        known, words = known + words[:1], words[1:]
    # Words that tell the rows apart, and recur, may name the cases or what is compared.
    for name in () if _outcomes(sheet) else words:
        is_key = not sheet.repeats([*known, name]) and sheet.count([name]) < len(cells)
        if is_key and not _THING.fullmatch(names.words(name)):
            return False
    # Where some keys have a single row, the repeats of the others are more likely a slip.
    return bool(sheet.repeats(known) and np.bincount(sheet.groups(known)).min() > 1)


def _ask_if_compared(sheet: Sheet, column: str, is_alone: bool) -> None:
    """Prompts, or Case A and Case B, may be what is compared."""
    if names.is_identifier(column) or _are_outcomes(sheet):
        return
    if is_alone and headings.are_candidates(sheet.cells, _values(sheet)):
        return
    is_plain = names.plain(column) in (CASE, "item", "question")
    if is_alone or (_are_aggregates(sheet) and not is_plain):
        ways = [
            Way({CASE: column}, "if they are the cases of one test set"),
            Way({"candidate": [*sheet.roles.get("candidate", ()), column]}, "if they are compared"),
        ]
        if "dataset" not in sheet.roles:
            ways.append(Way({"dataset": column}, "if each is a whole data set"))
        raise sheet.question(f"what does the column {column!r} name?", *ways)


def _the_case(sheet: Sheet, options: list[str], tries: list[str]) -> str:
    """Of several, one that tells all rows apart. If another is needed, they are asked about."""
    clusters = sheet.roles.get(CLUSTER, ())

    def merit(name: str) -> tuple[bool, ...]:
        is_enough = not sheet.repeats([*sheet.taken, *clusters, *tries, name])
        is_draw = names.plain(name) in names.DRAW_NAMES and any(
            1 < sheet.count([other]) < sheet.count([name]) for other in set(options) - {*clusters}
        )
        return name not in clusters, not is_draw, is_enough, names.is_identifier(name)

    return max(options, key=merit) if options[1:] else options[0]


def _are_cases(sheet: Sheet, task: str, tries: list[str], is_stated: bool) -> bool:
    """Whether tasks are cases rather than data sets.

    A task_id that is right or wrong is a case, and a task with any other result is a data set.
    """
    others = [name for name in (*sheet.taken, *tries) if name != task]
    # Without a column of a usual name, one of words may hold the candidates or the metrics.
    words = [name for name in sheet.free if name != task and holds_names(sheet.cells[name])]
    if is_stated:
        named = [c for c in words if "candidate" not in sheet.roles or names.names_a_metric(c)]
        return not sheet.repeats([*others, task, *named])
    if "fold" in sheet.roles or set(SIZES) & set(sheet.columns) or not varies(sheet.cells[task]):
        return False
    if names.is_identifier(task) and ("dataset" in sheet.roles or _outcomes(sheet)):
        return bool(_outcomes(sheet)) or sheet.repeats([*others, *words])
    if not (names.is_identifier(task) or _are_outcomes(sheet)):
        return False
    raise sheet.question(
        f"the column {task!r} could name cases or data sets, and the right test depends on it.",
        Way({CASE: task}, "if each is one question or problem of a test set"),
        Way({"dataset": task}, "if each is a whole data set or benchmark"),
    )


def _with_any_case(sheet: Sheet, keyed: Sheet, tries: list[str]) -> Sheet:
    """Where the rows are known to be cases: with the key that tells them apart, or with none."""
    known, has_truth = [*keyed.taken, *tries], TRUTH in sheet.roles
    if has_truth or sheet.repeats(known):
        free = [name for name in keyed.free if name not in sheet.roles.get(CLUSTER, ())]
        for name in free if sheet.repeats(known) else ():
            is_key = _THING.fullmatch(names.words(name))
            # Whatever it is called, the same words for every candidate are a key.
            is_shared = holds_names(sheet.cells[name]) and (groups := sheet.count(known)) > 1
            is_shared = is_shared and sheet.count([name]) * groups < 1.1 * len(sheet.cells)
            if (is_key or is_shared) and not sheet.repeats([*known, name]):
                return sheet.knowing(case=[name])
        # Each seed's predictions may be of the same cases.
        are_runs = has_truth and "run" not in keyed.roles
        return sheet.knowing(case=[NONE], run=tries[:1] if are_runs else [])
    if "fold" in keyed.roles or "dataset" in sheet.roles:
        return sheet
    runs = [] if sheet.design or "run" in sheet.roles else keyed.roles.get("run", tries[:1])
    return sheet.knowing(case=keyed.roles.get("dataset") or runs or [NONE])
