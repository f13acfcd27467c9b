"""Whether the rows are the cases of one test set, and which column names them.

The names of the columns tell, or the user is asked. The number of rows never does.
"""

from collections.abc import Sequence

import numpy as np

from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.clusters import is_as_read, with_descriptions
from mceval.results.reader.columns import (
    are_crossed,
    count_distinct,
    fewest_rows,
    holds_labels,
    holds_names,
    is_binary,
    is_blank,
    is_text,
    roughly,
    varies,
)
from mceval.results.reader.keys import NONE, NUMBER, Chosen
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_time, meaning
from mceval.results.reader.sheet import Sheet
from mceval.results.table import KEYS, SIZES

Flagged = tuple[Sheet, Chosen]

_NAMES = (*names.CASE_NAMES, *names.TASK_NAMES, *names.ROW_NAMES)


def with_cases(flagged: Sequence[Flagged], layout: Layout, several: bool) -> list[Flagged]:
    """With `case` among each sheet's flags if its rows are cases."""
    found = [_with_case(sheet, flags, layout, several) for sheet, flags in flagged]
    known = next((flags[CASE] for _, flags in found if CASE in flags), None)
    if known is None:
        return found
    done, start = [], 1
    for sheet, flags in found:
        # A short file cannot show that it needs the key.
        if CASE not in flags and set(known) <= {NONE, *sheet.columns}:
            flags = flags | {CASE: known}
        if flags.get(CASE) == [NONE] and NONE not in sheet.cells:
            numbers = np.arange(start, start := start + len(sheet.cells))
            sheet = sheet.having(sheet.cells.assign(**{NUMBER: numbers}), remark="a case a row")
            flags = flags | {CASE: [NUMBER]}
        done.append((with_descriptions(sheet, flags) if CASE in flags else sheet, flags))
    return done


def _with_case(sheet: Sheet, flags: Chosen, layout: Layout, several: bool) -> Flagged:
    own = keys.only_keys(flags)
    if CASE in flags or sheet.stack:
        return sheet, flags
    if is_as_read(sheet) and CASE not in keys.taken(own):
        return sheet, flags | {CASE: [CASE]}
    asked = layout.cases or CLUSTER in flags or TRUTH in flags
    free = keys.untaken(sheet, own)
    is_named = any(names.plain(name) in _NAMES for name in free)
    if not (asked or is_named or "failed" in flags or _are_single_answers(sheet)):
        return sheet, flags
    sheet = keys.coded(sheet, keys.named(sheet, free, _NAMES))
    chosen = keys.named_keys(sheet, own)
    # A task or a problem may be the case itself, or its text.
    tasks = keys.named(sheet, free, names.TASK_NAMES)
    others = [name for name in keys.taken(chosen) if name not in tasks]
    if not keys.repeat(sheet, others) and not (asked and (len(chosen) > 1 or TRUTH in flags)):
        return sheet, flags
    tries = keys.named(sheet, free, names.TRY_NAMES)
    options = keys.named(sheet, free, names.CASE_NAMES)
    is_alone = "candidate" not in chosen and not (several or asked)
    is_open = keys.repeat(sheet, [*keys.taken(chosen), *tries, *tasks])
    if not options and is_open and (not is_alone or _are_outcomes(sheet)):
        options = keys.named(sheet, free, names.ROW_NAMES)
    options = [name for name in options if varies(sheet.cells[name])]
    spare = keys.named(sheet, free, names.SPARE_NAMES["fold"] + names.SPARE_NAMES["candidate"])
    if options and (asked or keys.repeat(sheet, [*others, *tries, *spare]) or _are_outcomes(sheet)):
        ids = [name for name in tasks if name not in keys.taken(chosen)]
        case = _the_case(sheet, options + ids, chosen, tries, flags.get(CLUSTER, ()))
        if not (asked or options[1:]):
            _ask_if_compared(sheet, case, chosen, is_alone)
        return sheet, flags | {CASE: [case]}
    if tasks and layout.by_dataset and chosen.get("dataset", tasks[:1]) == tasks[:1]:
        return sheet, flags | {"dataset": tasks[:1]}
    if tasks and "dataset" not in flags and _are_cases(sheet, tasks[0], chosen, tries, asked):
        return sheet, flags | {CASE: tasks[:1]}
    if asked or _are_keyless(sheet, flags, chosen, several):
        return sheet, flags | _any_case(sheet, flags, chosen, tries)
    return sheet, flags


def _values(sheet: Sheet) -> list[str]:
    """The columns that may hold results."""
    keyed = (*_NAMES, *names.TRY_NAMES)
    free = [c for c in sheet.columns if not names.is_key_name(c) and names.plain(c) not in keyed]
    free = [c for c in free[: headings.MOST_LOOKED_AT] if not names.is_setting(c)]
    free = [name for name in free if not holds_labels(sheet.cells[name])]
    return [c for c in free if not (is_text(sheet.cells[c]) or is_blank(sheet.cells[c]))]


def _are_aggregates(sheet: Sheet) -> bool:
    """Whether a column is an accuracy, an AUC or an error rate of more than a case."""
    known = [c for c in _values(sheet) if (own := meaning(c)) and own.kind in ("share", "error")]
    return any(np.nansum(roughly(sheet.cells[name].iloc[:200]) % 1) > 0 for name in known)


def _outcomes(sheet: Sheet) -> list[str]:
    """The columns that say whether a row is right or wrong."""
    values = _values(sheet)
    binary = [name for name in values if is_binary(sheet.cells[name])]
    return binary if binary == values else list(filter(names.is_outcome, binary))


def _are_outcomes(sheet: Sheet) -> bool:
    return bool(_outcomes(sheet)) and not _are_aggregates(sheet)


def _are_single_answers(sheet: Sheet) -> bool:
    """Whether each row is right or wrong, or has the latency of one request."""
    are_requests = any(is_time(c) and names.is_of_a_request(c) for c in _values(sheet))
    return (are_requests or bool(_outcomes(sheet))) and not _are_aggregates(sheet)


def _are_keyless(sheet: Sheet, flags: Chosen, chosen: Chosen, several: bool) -> bool:
    """Whether the rows look like cases, and nothing that could be another key tells them apart."""
    cells, values = sheet.cells, _values(sheet)
    if keys.ROW in keys.taken(flags) or not ("failed" in flags or _are_single_answers(sheet)):
        return False
    spare = [name for key in KEYS for name in names.SPARE_NAMES[key]] + names.TRY_NAMES
    known = [*keys.taken(chosen), *keys.named(sheet, sheet.columns, spare)]
    known += [name for name in sheet.columns if names.names_a_metric(name)]
    settings = [c for c in sheet.columns if names.is_setting(c) and c not in known]
    if any(varies(cells[name]) for name in settings):
        return False
    known = [name for name in dict.fromkeys(known) if name in cells]
    if not chosen and headings.are_candidates(cells, values) and _are_outcomes(sheet):
        return not any(map(headings.is_numbered, values)) and keys.repeat(sheet, known)
    if "candidate" not in chosen and not several:
        known += [name for name in sheet.columns if holds_names(cells[name])][:1]
    # Words that recur for every candidate may name the cases, or what is compared.
    words = [c for c in sheet.columns if c not in known and holds_names(cells[c])]
    words = [c for c in words if c not in sheet.texts and not names.names_a_thing(c)]
    if not _outcomes(sheet) and any(are_crossed(cells, known, name) for name in words):
        return False
    # Where some keys have a single row, the repeats of the others are more likely a slip.
    return fewest_rows(cells, known) > 1


def _ask_if_compared(sheet: Sheet, column: str, chosen: Chosen, is_alone: bool) -> None:
    """Prompts, or Case A and Case B, may be what is compared."""
    if names.is_identifier(column) or _are_outcomes(sheet):
        return
    if is_alone and headings.are_candidates(sheet.cells, _values(sheet)):
        return
    is_plain = names.plain(column) in (CASE, "item", "question")
    if is_alone or (_are_aggregates(sheet) and not is_plain):
        ways = [
            Way({CASE: column}, "if they are the cases of one test set"),
            Way({"candidate": [*chosen.get("candidate", ()), column]}, "if they are compared"),
        ]
        if "dataset" not in chosen:
            ways.append(Way({"dataset": column}, "if each is a whole data set"))
        raise sheet.unclear(f"what does the column {column!r} name?", ways)


def _the_case(
    sheet: Sheet, options: list[str], chosen: Chosen, tries: list[str], clusters: Sequence[str]
) -> str:
    """Of several, the one that tells most rows apart, unless another is needed beside it."""
    options = [name for name in options if name not in clusters] or options
    if not options[1:]:
        return options[0]
    cells = sheet.cells
    beside = [
        c for c in (*keys.taken(chosen), *clusters, *tries) if c in cells and c not in options
    ]
    count = {name: count_distinct(cells, [*beside, name]) for name in options}
    is_draw = {name: names.plain(name) in names.DRAW_NAMES for name in options}
    finest = max(options, key=lambda c: (count[c], not is_draw[c], names.is_identifier(c)))
    least = count_distinct(cells, beside)
    for other in (name for name in options if name != finest and count[name] > least):
        is_crossed = count_distinct(cells, [*beside, finest, other]) > count[finest]
        if is_crossed or (count[other] < count[finest] and is_draw[finest]):
            case, rest = sorted((finest, other), key=lambda name: is_draw[name])
            joined = [*chosen.get("candidate", ()), other]
            ways = [
                Way({CASE: case, "run": rest}, f"if {rest!r} numbers the tries of a case"),
                Way({CASE: finest, CLUSTER: other}, f"if {other!r} groups the cases"),
                Way({CASE: finest, "candidate": joined}, f"if {other!r} is being compared"),
            ]
            problem = f"the columns {case!r} and {rest!r} could each be the case."
            raise sheet.unclear(problem, ways)
    return finest


def _are_cases(sheet: Sheet, task: str, chosen: Chosen, tries: list[str], asked: bool) -> bool:
    """Whether tasks are cases rather than data sets.

    A task_id that is right or wrong is a case, and a task with any other result is a data set.
    """
    cells = sheet.cells
    others = [name for name in (*keys.taken(chosen), *tries) if name != task]
    # Without a column of a usual name, one of words may hold the candidates or the metrics.
    words = [name for name in sheet.columns if name != task and is_text(cells[name])]
    if asked:
        named = [c for c in words if "candidate" not in chosen or names.names_a_metric(c)]
        return not keys.repeat(sheet, [*others, task, *named])
    if "fold" in chosen or any(name in cells for name in SIZES) or not varies(cells[task]):
        return False
    if names.is_identifier(task):
        if "dataset" in chosen:
            return keys.repeat(sheet, [*others, *words]) or bool(_outcomes(sheet))
        if _outcomes(sheet):
            return True
    elif not _are_outcomes(sheet):
        return False
    raise sheet.unclear(
        f"the column {task!r} could name cases or data sets, and the right test depends on it.",
        [
            Way({CASE: task}, "if each is one question or problem of a test set"),
            Way({"dataset": task}, "if each is a whole data set or benchmark"),
        ],
    )


def _any_case(sheet: Sheet, flags: Chosen, chosen: Chosen, tries: list[str]) -> Chosen:
    """Where the rows are known to be cases: the key that tells them apart, or none."""
    if TRUTH in flags or keys.repeat(sheet, [*keys.taken(chosen), *tries]):
        known = [name for name in (*keys.taken(chosen), *tries) if name in sheet.cells]
        groups = count_distinct(sheet.cells, known)
        for name in keys.untaken(sheet, chosen) if groups < len(sheet.cells) else ():
            is_name = names.names_a_thing(name) and name not in flags.get(CLUSTER, ())
            if not is_name and groups > 1 and holds_names(sheet.cells[name]):
                # Whatever it is called, the same words for every candidate are a key.
                is_name = count_distinct(sheet.cells, [name]) * groups < 1.1 * len(sheet.cells)
            if is_name and not keys.repeat(sheet, [*known, name]):
                return {CASE: [name]}
        # Each seed's predictions may be of the same cases.
        are_runs = TRUTH in flags and "run" not in chosen and tries
        return {CASE: [NONE]} | ({"run": tries[:1]} if are_runs else {})
    if "fold" in chosen or "dataset" in flags:
        return {}
    if "dataset" in chosen:
        return {CASE: chosen["dataset"]}
    is_keyless = sheet.design == "independent" or "run" in flags
    return {CASE: [NONE] if is_keyless else chosen.get("run", tries[:1]) or [NONE]}
