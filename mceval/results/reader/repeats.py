"""Rows that share a key: say where they are, and what would tell them apart."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mceval.base.words import counted, listing
from mceval.results.cases import CASE, CLUSTER
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.columns import TOP, has_fractions, varies
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.names import STEP_NAMES, is_chosen_before, is_setting, is_unnamed, words
from mceval.results.reader.sheet import FILE, FOLDER, NONE, ROW, Sheet
from mceval.results.table import KEYS, NOUNS, key_text, keys_of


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
