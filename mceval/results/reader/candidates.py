"""Which column names the candidates where none has a usual name, or what could be tried."""

import re
from collections.abc import Iterator

import pandas as pd

from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, TRUTH
from mceval.results.reader import keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import (
    count_distinct,
    holds_names,
    is_empty,
    is_text,
    sample,
    varies,
)
from mceval.results.reader.headings import could_be_candidates
from mceval.results.reader.keys import FILE, ROW, Chosen
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.repeats import telling
from mceval.results.reader.reshape import VALUE
from mceval.results.reader.sheet import Sheet


def refuse_votes(sheet: Sheet, flags: Chosen) -> None:
    """Raise if each row is a contest between two candidates, as in model_a, model_b, winner."""
    sides = [name for name in sheet.columns if names.is_a_side(name) and is_text(sheet.cells[name])]
    has_verdict = any(map(names.is_a_verdict, sheet.columns))
    has_truth = TRUTH in flags or any(map(names.is_truth, sheet.columns))
    if len(sides) > 1 and has_verdict and not has_truth and "candidate" not in flags:
        raise sheet.error(
            f"each row is a vote between two candidates, {sides[0]!r} and {sides[1]!r}, and "
            "pairwise votes are not read. Choose one baseline, and save a row for each candidate "
            "and case, with a column that is 1 where it beat the baseline, 0.5 for a tie and 0 "
            "where it lost. The mean of that column is its win rate."
        )


def unnamed_candidate(sheet: Sheet, chosen: Chosen, several: bool, beside: list[str]) -> list[str]:
    """With no column of a usual name: the file itself, or the one column of words that fits."""
    cells = sheet.cells
    free = [name for name in keys.untaken(sheet, chosen) if name not in (*beside, VALUE)]
    others = [name for name in (*keys.taken(chosen), *beside) if name in cells]
    others += keys.named(sheet, free, names.SPARE_NAMES["run"][:-1] + names.SPARE_NAMES["fold"])
    alone = count_distinct(cells, others) == len(cells) or [ROW] in chosen.values()
    if alone and several and sheet.stem:
        return [FILE]
    if CASE in chosen and alone:
        return _of_cases(sheet, chosen, free)
    spare = keys.named(sheet, free, names.SPARE_NAMES["candidate"])
    texts = [name for name in free if name not in others and holds_names(cells[name])]
    texts = [name for name in texts if len(cells) == 1 or varies(cells[name])]
    if keys.taken(chosen) and len(cells) > 1:
        # Candidates share their data sets and cases, so a remark that no two rows share is none.
        texts = [c for c in texts if count_distinct(cells, [c]) < len(cells)] or texts
    for options in ([c for c in spare if names.plain(c) != "runid"], texts, spare):
        fitting = [c for c in options if count_distinct(cells, [*others, c]) == len(cells)]
        if options:
            if any(re.fullmatch(r"-?\d*[.,]\d+", name) for name in free):
                raise sheet.unclear(
                    "the first row holds numbers, so the header seems to be missing.",
                    [Way({"wide": True}, "if they name the candidates")],
                    "Add a header that names the columns, if it has none.",
                )
            if options is texts and not fitting:
                _ask_among_words(sheet, chosen, texts, free)
            return keys.one_of(sheet, "candidate", fitting or options)
    for name in (name for name in free if names.is_key_name(name) and is_empty(cells[name])):
        ways = list(_ways_to_candidates(sheet, chosen, free))
        raise sheet.unclear(f"the column {name!r} is empty.", ways, "Or else fill it in.")
    if alone:
        return [FILE]
    raise sheet.unclear(
        "no column names the candidates.",
        list(_ways_to_candidates(sheet, chosen, free)),
        f"To choose a column yourself, name it with {option('candidate')}.",
    )


def _ask_among_words(sheet: Sheet, chosen: Chosen, texts: list[str], free: list[str]) -> None:
    """Where several columns of words tell the rows apart only together."""
    if chosen or not texts[1:] or not (key := telling(sheet.cells[texts], [])):
        return
    ways = [Way({"candidate": key}, "if each row is a candidate")]
    ways += [
        Way({"candidate": own, "dataset": rest}, f"if {own!r} names the candidates")
        for own in key
        if (rest := [name for name in key if name != own])
    ]
    if not any(guess_goal(name) for name in free if name not in texts):
        ways[:0] = [
            Way({"wide": True, CASE: key}, "if each column is a candidate, and each row a case")
        ]
    raise sheet.unclear("no single column names the candidates.", ways)


def _of_cases(sheet: Sheet, chosen: Chosen, free: list[str]) -> list[str]:
    """Where each row is another case, a column of words may only describe them, as a topic does."""
    cells = sheet.cells
    spare = keys.named(sheet, free, names.SPARE_NAMES["candidate"])
    texts = [c for c in free if holds_names(cells[c]) and not names.is_group(c)]
    fitting = [c for c in spare or texts if 1 < count_distinct(cells, [c]) <= len(cells) / 2]
    if not fitting or spare:
        return keys.one_of(sheet, "candidate", fitting) or [FILE]
    raise sheet.unclear(
        f"{listing(map(repr, fitting[:3]), last='or')} may name the candidates, or kinds of case.",
        [
            *(Way({"candidate": name}, f"if {name!r} names them") for name in fitting[:3]),
            Way({"candidate": FILE}, "if the file holds one candidate"),
        ],
    )


def _is_a_grid(cells: pd.DataFrame, column: str) -> bool:
    return 3 * count_distinct(cells, [column]) <= 2 * len(cells)


def _is_drawn(cells: pd.DataFrame, column: str) -> bool:
    """Whether each row has a long decimal of its own, as a search draws them."""
    long = [text for text in sample(cells[column]) if re.search(r"[.,]0*[1-9]\d{3}", text)]
    return 2 * len(long) > min(len(cells), 200) and count_distinct(cells, [column]) == len(cells)


def _ways_to_candidates(sheet: Sheet, chosen: Chosen, free: list[str]) -> Iterator[Way]:
    cells = sheet.cells
    varied = [name for name in free if varies(cells[name]) and not names.is_unnamed(name)]
    whole = [c for c in varied if all(text.isdigit() for text in sample(cells[c]))]
    settings = [name for name in varied if names.is_setting(name)]
    unknown = [name for name in varied if name in settings or not guess_goal(name)]
    # The last column of unknown numbers is likely to be the result. A grid repeats its values.
    inputs = unknown[:-1] if unknown == varied else unknown
    inputs = [c for c in inputs if c in settings + whole or _is_a_grid(cells, c)]
    for columns in dict.fromkeys(map(tuple, (settings, inputs))):
        # One drawn number among several does not name a trial, while the row does.
        is_part = len(unknown) > len(columns) + 1 and all(_is_drawn(cells, c) for c in columns)
        if columns and (chosen or not is_part):
            what = "setting" if columns[1:] or settings else f"value of {columns[0]}"
            yield Way({"candidate": list(columns)}, f"if each {what} is a candidate")
    if (named := chosen.get("dataset")) and (others := settings or whole[:1]):
        swapped: dict[str, str | bool | list[str]] = {"candidate": named, "dataset": others}
        yield Way(swapped, f"if {named[0]!r} names the candidates")
    if not chosen:
        yield Way({"candidate": ROW}, "if each row is a candidate")
    for name in keys.named(sheet, free, names.ROW_NAMES)[:1]:
        yield Way({CASE: name}, "if each row is a case of one test set")
    # The first column may label the rows. Alpha and beta may be candidates, if on one scale.
    has_settings = set(settings) - set(free[:1]) and not could_be_candidates(cells, free[1:], False)
    if not (has_settings or any(map(guess_goal, free))):
        yield Way({"wide": True}, "if each column is a candidate")
    yield Way({"candidate": FILE, "run": ROW}, "if each row is a run of the file's one candidate")
