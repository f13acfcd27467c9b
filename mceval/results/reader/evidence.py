"""Files with other metrics on other rows, which are separate evidence on the same candidates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import reading
from mceval.results.cases import CASE, TRUTH, has_predictions
from mceval.results.facts import facts_of, with_facts
from mceval.results.reader import failures, headings, names, predictions
from mceval.results.reader.columns import holds_labels, is_text, sample
from mceval.results.reader.finishing import needs_no_reading, table_of
from mceval.results.reader.keys import FILE, FOLDER, NONE, ROW
from mceval.results.reader.layout import Layout, listed
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.sources import IN_MEMORY
from mceval.results.table import KEYS, count_groups, folded, keys_of

Options = Mapping[str, Any]


def tables_in(sheets: list[Sheet], options: Options, certain: bool) -> list[pd.DataFrame]:
    """A table for each kind of evidence."""
    if len(sheets) == 1:
        return [_read(sheets, options, certain, is_partial=False)]
    metrics = _metrics_of_each(sheets, Layout().given(options))
    if len(parts := _sharing(metrics)) > 1:
        return _apart(sheets, parts, options, certain)
    try:
        return [_read(sheets, options, certain, is_partial=False)]
    except InputError:
        # Files that cannot be stacked may have a column in common beside metrics of their own.
        kinds = dict.fromkeys(metrics.values())
        if len(kinds) > 1 and not any(a < b for a in kinds for b in kinds):
            parts = [[sheet for sheet in sheets if metrics[sheet] == own] for own in kinds]
            with suppress(InputError):
                return _apart(sheets, parts, options, certain)
        raise


def _apart(
    sheets: list[Sheet], parts: list[list[Sheet]], options: Options, certain: bool
) -> list[pd.DataFrame]:
    whole = _attempt(sheets, options, is_partial=False)
    # Rows with no truth are left out, so there a table without gaps may have lost some.
    if whole is not None and TRUTH not in whole and whole.notna().all(axis=None):
        return [whole]
    tables = [_part(part, _settings(part, sheets, options), certain) for part in parts]
    if whole is not None and _are_of_other_candidates(tables):
        return [whole]
    joined = []
    for group in _with_the_same_rows(tables):
        own = [sheet for number in group for sheet in parts[number]]
        both = _attempt(own, _settings(own, sheets, options)) if len(group) > 1 else None
        joined += [tables[number] for number in group] if both is None else [both]
    if whole is not None and len(joined) == 1:
        return [whole]
    _require_same_candidates(joined, listed(options.get("exclude")))
    return [_with_own_cases(table, number) for number, table in enumerate(joined, start=1)]


def are_separate(sheets: list[Sheet], options: Options) -> bool:
    """Whether they read as tables of different rows."""
    if len(set(_metrics_of_each(sheets, Layout().given(options)).values())) == 1:
        return False
    try:
        return len(_with_the_same_rows(tables_in(sheets, options, certain=False))) > 1
    except InputError:
        return False


def _read(sheets: list[Sheet], options: Options, certain: bool, is_partial: bool) -> pd.DataFrame:
    frame = sheets[0].frame
    if len(sheets) == 1 and frame is not None and needs_no_reading(frame, options):
        return frame
    return table_of(sheets, options, certain, is_partial)


def _attempt(sheets: list[Sheet], options: Options, is_partial: bool = True) -> pd.DataFrame | None:
    try:
        return _read(sheets, options, True, is_partial)
    except InputError:
        return None


def _part(sheets: list[Sheet], options: Options, certain: bool) -> pd.DataFrame:
    """Settings that say what the rows are, and name no column, are for rows that leave it open."""
    layout = Layout().given(options)
    meant = [key for key, own in layout.flags.items() if own in ([NONE], [ROW])]
    meant += ["cases", "design"] if layout.cases else []
    plain = _attempt(sheets, {**options, **dict.fromkeys(meant)}) if meant else None
    if plain is not None:
        # Rows that were only taken for cases yield to a statement that they are runs.
        is_open = facts_of(plain).keyless and "run" in meant and not has_predictions(plain)
        if not is_open and (CASE in plain or keys_of(plain) == ["candidate"] or not layout.cases):
            return plain
    return _read(sheets, options, certain, is_partial=True)


def _sharing(metrics: Mapping[Sheet, frozenset[str]]) -> list[list[Sheet]]:
    """The sheets in groups, such that no two groups share a metric."""
    groups: list[frozenset[str]] = []
    for own in set(metrics.values()):
        merged = own.union(*(group for group in groups if group & own))
        groups = [*(group for group in groups if not group & own), merged]
    parts = defaultdict[frozenset[str], list[Sheet]](list)
    for sheet, own in metrics.items():
        parts[next(group for group in groups if own <= group)].append(sheet)
    return list(parts.values())


def _metrics_of_each(sheets: list[Sheet], layout: Layout) -> dict[Sheet, frozenset[str]]:
    """Of many files with one header, only one is looked at, unless its rows name the metrics."""
    known: dict[tuple[str, ...], frozenset[str]] = {}
    metrics = {}
    for sheet in sheets:
        header = tuple(sheet.columns)
        if header not in known or any(map(names.names_a_metric, header)):
            known[header] = frozenset(_metrics(sheet, layout) or [""])
        metrics[sheet] = known[header]
    return metrics


def _metrics(sheet: Sheet, layout: Layout) -> set[str]:
    """What it measures, by the names of its columns. Predictions count as one thing."""
    cells, columns = sheet.cells, sheet.columns
    if cells.empty:
        return set(map(names.plain, columns))
    stated = {key: set(map(names.plain, own)) for key, own in layout.flags.items()}
    has_stated = any(names.plain(name) in stated.get(TRUTH, ()) for name in columns)
    if has_stated or predictions.are_named_so(columns):
        return {TRUTH}
    named = [name for name in columns if names.names_a_metric(name) and is_text(cells[name])]
    if named:
        return {names.plain(text) for text in sample(cells[named[0]])}
    keyed = {*names.CASE_NAMES, *names.TRY_NAMES, *names.ROW_NAMES}.union(*stated.values())
    keys = [c for c in columns if names.plain(c) in keyed or names.is_key_name(c)]
    free = [c for c in columns if not (c in keys or holds_labels(cells[c]) or is_text(cells[c]))]
    describing = (names.is_setting, names.is_counter, names.is_group, failures.is_a_status)
    measured = [name for name in free if not any(test(name) for test in describing)]
    is_wide = keys and not any(_names_candidates(name, stated) for name in columns)
    if is_wide and headings.are_candidates(cells, measured):
        return {" ".join(sorted(map(names.plain, keys)))}  # only its rows tell it from another
    return set(map(names.plain, measured or free or columns))


def _names_candidates(column: str, stated: Mapping[str, set[str]]) -> bool:
    usual = (*names.KEY_NAMES["candidate"], *names.SPARE_NAMES["candidate"], *names.SERVICE_NAMES)
    return names.plain(column) in ("candidate", *usual, *stated.get("candidate", ()))


def _settings(part: list[Sheet], sheets: list[Sheet], options: Options) -> dict[str, Any]:
    """Those that name what this part has. One that fits none of the sheets stays, and fails."""
    layout = Layout().given(options)
    own, anywhere = _held(part, layout), _held(sheets, layout)
    chosen, others = dict(options), anywhere - own - {NONE, ROW}
    for key, typed in {**layout.flags, "percent": layout.percent}.items():
        chosen[key] = [name for name in typed if names.plain(name) not in others]
    if chosen.get("candidate") or own & {"candidate", *names.KEY_NAMES["candidate"]}:
        chosen["wide"] = None
    if names.plain(layout.metric or "") not in own:
        # The first criterion, which names a lone wide table's values, may be another file's.
        is_named = len(part) == 1 and part[0].stem not in KEYS
        chosen["metric"] = part[0].stem if is_named else None
    if TRUTH in others:
        chosen["positive"] = None
    return chosen


def _held(sheets: list[Sheet], layout: Layout) -> set[str]:
    """The names that a setting could mean in them."""
    different = {tuple(sheet.columns): sheet for sheet in sheets}.values()
    held = {
        names.plain(c) for sheet in different for c in (*sheet.columns, *_metrics(sheet, layout))
    }
    return held | {FILE, FOLDER} if len(sheets) > 1 else held


def _are_of_other_candidates(tables: list[pd.DataFrame]) -> bool:
    """Whether they are rather files for each candidate, of which one lacks the others' metrics."""
    held = [set(map(folded, table["candidate"].unique())) for table in tables]
    return min(map(len, held)) == 1 and sum(map(len, held)) == len(set().union(*held))


def _with_the_same_rows(tables: list[pd.DataFrame]) -> list[list[int]]:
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


def _require_same_candidates(tables: list[pd.DataFrame], excluded: Sequence[str]) -> None:
    held = {_name(t, n): list(t["candidate"].unique()) for n, t in enumerate(tables, start=1)}
    holders = {name: source for source, own in held.items() for name in own}
    for name in set(excluded).difference(*(facts_of(table).excluded for table in tables)):
        choose(name, holders, "candidate")
    shared = set(holders).intersection(*held.values())
    for source, own in held.items():
        if not (lacking := [name for name in holders if name not in own]):
            continue
        problem = f"The candidate {lacking[0]!r} is in {holders[lacking[0]]}, but not in {source}."
        odd = {folded(name): name for name in own if name not in shared}
        for near in get_close_matches(folded(lacking[0]), odd, n=1, cutoff=0.4):
            problem += f" If it is {odd[near]!r} there, spell them alike."
        problem += " Every file must hold the same candidates."
        if shared:
            without = reading(exclude=[*excluded, *(n for n in holders if n not in shared)])
            problem += f" To go on with those that all hold, use {without}."
        raise InputError(problem)


def _name(table: pd.DataFrame, number: int) -> str:
    source = facts_of(table).source
    return f"table {number}" if source in ("", IN_MEMORY) else source


def _with_own_cases(table: pd.DataFrame, number: int) -> pd.DataFrame:
    """Rows of two files are not the same case just because each is the seventh."""
    if not (facts := facts_of(table)).keyless:
        return table
    table = table.assign(**{CASE: table[CASE] + f" of {_name(table, number)}"})
    return with_facts(table, replace(facts, keyless=False))
