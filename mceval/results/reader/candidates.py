"""What tells rows apart where no usual name does: the candidates' column, or what to try."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mceval.base.options import option
from mceval.base.words import counted, listing
from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader import keys, names
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.columns import TOP, has_fractions, holds_names, is_text, varies
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.names import STEP_NAMES, is_chosen_before, is_setting, is_unnamed, words
from mceval.results.reader.sheet import FILE, FOLDER, METRIC, NONE, ROW, VALUE, Sheet
from mceval.results.table import KEYS, NOUNS, key_text, keys_of

_PLAYER = r"(model|system|candidate|player|agent|method|generator|team)"
_SIDE = re.compile(rf"{_PLAYER}[ab12]|(left|right|first|second){_PLAYER}?|winner|loser")
_VERDICT = re.compile(r"\b(winner|preference|preferred|vote|verdict|outcome|result)\b")


def refuse_votes(sheet: Sheet) -> None:
    """Raise if each row is a contest between two candidates, as in model_a, model_b, winner."""
    sides = [name for name in sheet.columns if _SIDE.fullmatch(names.plain(name))]
    sides = [name for name in sides if is_text(sheet.cells[name])]
    is_other = sheet.roles.keys() & {TRUTH, "candidate"} or any(map(names.is_truth, sheet.columns))
    if sides[1:] and not is_other and _VERDICT.search(names.words(" ".join(sheet.columns))):
        raise sheet.error(
            f"each row is a vote between two candidates, {sides[0]!r} and {sides[1]!r}, and "
            "pairwise votes are not read. Choose one baseline, and save a row for each candidate "
            "and case, with a column that is 1 where it beat the baseline, 0.5 for a tie and 0 "
            "where it lost. The mean of that column is its win rate."
        )


def with_candidate(sheet: Sheet, layout: Layout) -> Sheet:
    """With no column of a usual name, it is the file itself, or the one column of words."""
    if "candidate" in sheet.roles:
        return sheet
    cells = sheet.cells
    others = [*sheet.taken, METRIC, *sheet.called(*names.SEED_NAMES, *names.SPARE_NAMES["fold"])]
    is_alone = ROW in sheet.taken or not sheet.repeats(others)
    if is_alone and layout.several and sheet.stem:
        return sheet.knowing(candidate=[FILE])
    spare = sheet.called(*names.SPARE_NAMES["candidate"])
    texts = [c for c in sheet.free if c not in (*others, VALUE) and holds_names(cells[c])]
    texts = [name for name in texts if len(cells) == 1 or varies(cells[name])]
    if CASE in sheet.roles and is_alone:
        # Where each row is another case, a column of words may only describe them, as a topic does.
        options = spare or [name for name in texts if not names.is_group(name)]
        options = [name for name in options if 1 < sheet.count([name]) <= len(cells) / 2][:3]
        if options and not spare:
            raise sheet.question(
                f"{listing(map(repr, options), last='or')} may name candidates, or kinds of case.",
                *(Way({"candidate": name}, f"if {name!r} names candidates") for name in options),
                Way({"candidate": FILE}, "if the file holds one candidate"),
            )
        return sheet.knowing(candidate=keys.one_of(sheet, "candidate", options) or [FILE])
    if sheet.taken:
        # Candidates share their data sets and cases, so a remark that no two rows share is none.
        texts = [name for name in texts if sheet.count([name]) < len(cells)] or texts
    options = [name for name in spare if names.plain(name) != "runid"] or texts or spare
    fitting = [name for name in options if not sheet.repeats([*others, name])]
    if options and (fitting or len(options) == 1 or sheet.taken or spare):
        return sheet.knowing(candidate=keys.one_of(sheet, "candidate", fitting or options))
    if not sheet.repeats([*others, *sheet.called(*names.STEP_NAMES)]) or is_alone:
        return sheet.knowing(candidate=[FILE])
    raise sheet.question(
        "no column names the candidates.",
        *_ways(sheet, texts),
        otherwise=f"To choose a column yourself, name it with {option('candidate')}.",
    )


def _ways(sheet: Sheet, texts: list[str]) -> Iterator[Way]:
    has_metrics = any(guess_goal(name) for name in sheet.free if name not in texts)
    settings = [c for c in sheet.free if names.is_setting(c) and varies(sheet.cells[c])]
    apart = telling(sheet, sheet.taken)
    if texts and apart and not has_metrics:
        yield Way({"wide": True, CASE: apart}, "if each column is a candidate, and each row a case")
    # One drawn number among several does not name a trial, while the row does.
    if settings and (len(sheet.numeric) < 4 or sheet.count(settings[:1]) < len(sheet.cells)):
        yield Way({"candidate": settings}, "if each setting is a candidate")
    if apart and set(apart) - set(settings):
        yield Way({"candidate": apart}, f"if each value of {listing(apart)} is a candidate")
    for own in apart if texts and apart[1:] else ():
        rest = [name for name in apart if name != own]
        yield Way({"candidate": [own], "dataset": rest}, f"if {own!r} names the candidates")
    if apart and (named := list(sheet.roles.get("dataset", ()))):
        yield Way({"candidate": named, "dataset": apart}, f"if {named[0]!r} names the candidates")
    if not sheet.taken:
        yield Way({"candidate": ROW}, "if each row is a candidate")
    for name in sheet.called(*names.ROW_NAMES)[:1]:
        yield Way({CASE: name}, "if each row is a case of one test set")
    # The first column may label the rows, and alpha and beta may be candidates.
    if not has_metrics and set(settings) - {"alpha", "beta", "gamma"} <= set(sheet.free[:1]):
        yield Way({"wide": True}, "if each column is a candidate")
    yield Way({"candidate": FILE, "run": ROW}, "if each row is a run of the file's one candidate")


def refuse_repeats(sheet: Sheet, keys: Sequence[str]) -> None:
    """Raise if two rows agree on all of `keys`."""
    cells, groups = sheet.cells, sheet.groups(keys)
    if not (again := pd.Series(groups).duplicated()).any():
        return
    second = int(again.argmax())
    pair = cells.index[[int(np.argmax(groups == groups[second])), second]]
    (a, b), row = map(sheet.place, pair), cells.iloc[second]
    key = ", ".join([key_text(row), *(str(row[name]) for name in keys if name not in KEYS)])
    if len(set(sheet.file_of(pair))) > 1:
        ways = [
            Way({"dataset": FILE}, "if each file is a data set"),
            Way(_with(sheet, "run", [FILE]), "if they repeat one experiment"),
            Way(_with(sheet, "candidate", [FILE]), "if each has candidates of its own"),
            Way(_with(sheet, "candidate", [FOLDER]), "if each folder has candidates of its own"),
        ]
        if sheet.design and (timed := sheet.origins["candidate"]):
            ways[0] = Way({"candidate": FILE, "dataset": list(timed)}, "if each file is a version")
        problem = f"{a} and {b} are duplicates: both are {key}."
        raise UnclearError(problem, ways, "Name each file once.")
    problem = f"{a} and {b.rpartition(', ')[2]} are duplicates: both are {key}."
    if again.sum() > 1:
        problem += f" In all, {counted(int(again.sum()), 'row')} repeat an earlier one."
    if apart := telling(sheet, keys):
        problem += f" The rows are told apart by {listing(map(repr, apart))}."
    if CASE not in cells and sheet.called(*STEP_NAMES, among=apart):
        way = Way(_with(sheet, "candidate", apart), "to choose among the checkpoints")
        raise UnclearError(problem, [way], "To compare final results, keep each run's last row.")
    slip = "" if apart else "If it is a slip, delete one."
    raise UnclearError(problem, list(_ways_to_part(sheet, apart)), slip)


def telling(sheet: Sheet, keys: Sequence[str]) -> list[str]:
    """The fewest columns that measure nothing, and together with `keys` tell all rows apart."""
    sizes = {}
    for name in [name for name in sheet.columns if name not in keys][:200]:
        is_measured = name[0] == " " or guess_goal(name) or has_fractions(sheet.cells[name][:TOP])
        if (is_setting(name) or not is_measured) and not is_unnamed(name):
            sizes[name] = sheet.count([name])
    varied = sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)
    # A column that no two rows share would tell any table's rows apart, so it comes last.
    recurring = [name for name in varied if sizes[name] < len(sheet.cells)]
    options = [
        *combinations(recurring, 1),
        *combinations(recurring[:8], 2),
        *combinations(recurring[:6], 3),
        *combinations(recurring[:5], 4),
        *combinations([name for name in varied if name not in recurring], 1),
    ]
    found = next((own for own in options if not sheet.repeats([*keys, *own])), ())
    return [name for name in sheet.columns if name in found]


def _with(sheet: Sheet, key: str, columns: Sequence[str]) -> dict[str, list[str]]:
    """The option that joins these columns to a key."""
    own = [name for name in sheet.origins.get(key, ()) if name != FILE or sheet.files]
    return {key: [*own, *columns]}


def _ways_to_part(sheet: Sheet, apart: list[str]) -> Iterator[Way]:
    has_cases = CASE in sheet.cells
    if not apart:
        if settings := [c for c in sheet.columns if is_setting(c) and varies(sheet.cells[c])]:
            yield Way(_with(sheet, "candidate", settings), "if each setting is a candidate")
        yield Way({"run": ROW}, "if they are tries" if has_cases else "if they are repeated runs")
        yield Way({CASE: NONE}, "if each row is a case of its own, such as a request")
    elif has_cases:
        yield Way(_with(sheet, CASE, apart), "if that is part of the case")
        yield Way({CLUSTER: apart}, "if it groups the cases, whose ids start anew")
        yield Way({"run": apart}, "if they are tries of one case")
        yield Way(_with(sheet, "candidate", apart), "if it is part of the candidate")
    else:
        is_dataset = all(words(name).startswith(("dataset", "data set", "task")) for name in apart)
        for key in ("dataset",) if is_dataset else KEYS[:3]:
            yield Way(_with(sheet, key, apart), f"if that is part of the {NOUNS[key]}")
        yield Way({CASE: apart}, "if it names the cases of one test set")


def refuse_pooled_settings(sheet: Sheet, layout: Layout) -> None:
    """Seeds and run ids also tell apart rows that are not repeats of one candidate at all."""
    within = [key for key in keys_of(sheet.cells) if key != "run"]
    settings = [name for name in sheet.columns if is_chosen_before(name) and not layout.keeps(name)]
    if differing := [c for c in settings if sheet.count([*within, c]) > sheet.count(within)]:
        by_path = [Way({"candidate": FILE}, "if each file is one")] if sheet.files else []
        raise sheet.question(
            f"the runs of one candidate differ in {listing(differing)}, so their mean may be that "
            "of no setting at all.",
            Way(_with(sheet, "candidate", differing), "if each setting is a candidate"),
            *by_path,
            Way({"keep": [*layout.keep, *differing]}, "if they are repeats all the same"),
        )
