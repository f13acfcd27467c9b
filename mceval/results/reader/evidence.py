"""Files with other metrics on other rows, which are separate evidence on the same candidates."""

import difflib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import reading
from mceval.base.words import listing
from mceval.results.cases import CASE, TRUTH, has_predictions
from mceval.results.facts import facts_of, with_facts
from mceval.results.reader import failures, names, predictions
from mceval.results.reader.columns import holds_labels, is_text, sample
from mceval.results.reader.keys import FILE, FOLDER, NONE, ROW
from mceval.results.reader.layout import Layout, listed
from mceval.results.reader.sheet import Sheet
from mceval.results.table import KEYS, count_groups, folded, keys_of

Options = Mapping[str, Any]


def kinds(sheets: list[Sheet], options: Options) -> list[list[Sheet]]:
    """The sheets in groups, such that no two groups share a metric."""
    if len(sheets) == 1:
        return [sheets]
    layout = Layout().given(options)
    known: dict[tuple[str, ...], set[str]] = {}
    groups: list[tuple[set[str], list[Sheet]]] = []
    for sheet in sheets:
        header = tuple(sheet.columns)
        if header not in known or any(map(names.names_a_metric, header)):
            known[header] = _metrics(sheet, layout)
        sharing = [group for group in groups if group[0] & known[header]]
        metrics = known[header].union(*(own for own, _ in sharing))
        members = [other for _, own in sharing for other in own]
        groups = [
            *(group for group in groups if group not in sharing),
            (metrics, [*members, sheet]),
        ]
    place = {sheet: number for number, sheet in enumerate(sheets)}
    parts = [sorted(members, key=place.__getitem__) for _, members in groups]
    return sorted(parts, key=lambda part: place[part[0]])


def _metrics(sheet: Sheet, layout: Layout) -> set[str]:
    """What it measures. The columns beside true labels may be candidates, and count as one."""
    cells, columns = sheet.cells, sheet.columns
    stated = {key: set(map(names.plain, own)) for key, own in layout.flags.items()}
    if cells.empty or any(c in stated.get(TRUTH, ()) for c in map(names.plain, columns)):
        return {TRUTH}
    # A truth of a vaguer name is one only beside a column that is called a prediction.
    has_predicted = any(map(predictions.is_named_prediction, columns))
    if any(names.is_truth(c) or (has_predicted and names.may_be_truth(c)) for c in columns):
        return {TRUTH}
    named = [name for name in columns if names.names_a_metric(name) and is_text(cells[name])]
    if named:
        return {names.plain(text) for text in sample(cells[named[0]])}
    keyed = {*names.CASE_NAMES, *names.TRY_NAMES, *names.ROW_NAMES}.union(*stated.values())
    free = [c for c in columns if not (names.plain(c) in keyed or names.is_key_name(c))]
    free = [c for c in free if not (holds_labels(cells[c]) or is_text(cells[c]))]
    describing = (names.is_setting, names.is_counter, names.is_group, failures.is_a_status)
    measured = [name for name in free if not any(test(name) for test in describing)]
    return set(map(names.plain, measured or free or columns))


def settings_for(parts: list[list[Sheet]], options: Options) -> list[dict[str, Any]]:
    """For each part, the settings that name what it has. One that fits no part stays, to fail."""
    layout = Layout().given(options)
    held = [{folded(name) for sheet in part for name in sheet.columns} for part in parts]
    for part, own in zip(parts, held, strict=True):
        own |= {NONE, ROW} | _metrics(part[0], layout) - {TRUTH}
        if len(part) > 1 or all(len(other) == 1 for other in parts):
            own |= {FILE, FOLDER}
    anywhere = set().union(*held)
    settings = []
    for part, own in zip(parts, held, strict=True):
        chosen = dict(options)
        for key, typed in {**layout.flags, "percent": layout.percent}.items():
            chosen[key] = [c for c in typed if folded(c) in own or folded(c) not in anywhere]
        if chosen.get("candidate") or own & {"candidate", *names.KEY_NAMES["candidate"]}:
            chosen["wide"] = None
        if folded(layout.metric or "") not in own:
            # The first criterion, which names a lone wide table's values, may be another file's.
            is_named = len(part) == 1 and part[0].stem not in KEYS
            chosen["metric"] = part[0].stem if is_named else None
        if TRUTH not in _metrics(part[0], layout):
            chosen["positive"] = None
        settings.append(chosen)
    return settings


def without_row_settings(options: Options) -> dict[str, Any]:
    """Without those that say what the rows are, and name no column."""
    plain = {key: own for key, own in options.items() if listed(own) not in ([NONE], [ROW])}
    return {key: own for key, own in plain.items() if not (own and key in ("cases", "design"))}


def are_rows_known(cells: pd.DataFrame, options: Options) -> bool:
    """Whether these rows, read without those settings, are not the ones that they are meant for."""
    if keys_of(cells) == ["candidate"]:
        return True
    if options.get("cases") or options.get("design"):
        return CASE in cells
    return CASE not in cells or listed(options.get("run")) != [ROW] or has_predictions(cells)


def are_of_other_candidates(tables: list[pd.DataFrame]) -> bool:
    """Whether they are rather files for each candidate, of which one lacks the others' metrics."""
    held = [set(map(folded, table["candidate"].unique())) for table in tables]
    return min(map(len, held)) == 1 and sum(map(len, held)) == len(set().union(*held))


def with_the_same_rows(tables: list[pd.DataFrame]) -> list[list[int]]:
    """The positions of the tables, in groups that could stand side by side."""
    groups: list[list[int]] = []
    for number, table in enumerate(tables):
        group = next((own for own in groups if _have_same_rows(tables[own[0]], table)), None)
        if group:
            group.append(number)
        else:
            groups.append([number])
    return groups


def _have_same_rows(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    keys = keys_of(a)
    if keys != keys_of(b) or len(a) != len(b) or facts_of(a).keyless or facts_of(b).keyless:
        return False
    return count_groups(pd.concat([a[keys], b[keys]]), keys) == len(a)


def checked(tables: list[pd.DataFrame], options: Options) -> list[pd.DataFrame]:
    """The tables, if they hold the same candidates, with no case shared by a mere row number."""
    sources = [facts_of(table).source for table in tables]
    sources = [
        f"table {number}" if name == "The table" or sources.count(name) > 1 else name
        for number, name in enumerate(sources, start=1)
    ]
    held = [list(table["candidate"].unique()) for table in tables]
    everyone = list(dict.fromkeys(name for own in held for name in own))
    found = {name for table in tables for name in facts_of(table).excluded}
    excluded = listed(options.get("exclude"))
    for name in (name for name in excluded if name not in found):
        choose(name, everyone, "candidate")
    for source, own in zip(sources, held, strict=True):
        if lacking := [name for name in everyone if name not in own]:
            has = next(other for other, its in zip(sources, held, strict=True) if lacking[0] in its)
            odd = {folded(name): name for name in own if not all(name in its for its in held)}
            near = [odd[k] for k in difflib.get_close_matches(folded(lacking[0]), odd, 1, 0.3)]
            spelling = f" If it is {near[0]!r} there, spell them alike." if near else ""
            unshared = [name for name in everyone if not all(name in its for its in held)]
            remedy = f" To leave out {listing(map(repr, unshared), most=6)}, use "
            remedy += f"{reading(exclude=[*excluded, *unshared])}."
            raise InputError(
                f"{source} lacks the candidate {lacking[0]!r}, which {has} has, and every file "
                f"must hold the same ones.{spelling}"
                f"{remedy if len(unshared) < len(everyone) else ''}"
            )
    return [_with_own_cases(*pair) for pair in zip(tables, sources, strict=True)]


def _with_own_cases(table: pd.DataFrame, source: str) -> pd.DataFrame:
    facts = facts_of(table)
    if facts.keyless:
        table = table.assign(**{CASE: table[CASE] + f" of {source}"})
        return with_facts(table, replace(facts, keyless=False))
    return table
