"""Files with other metrics on other rows, which are separate evidence on the same candidates."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import reading
from mceval.results.cases import CASE, FAILURE_RATE, TRUTH, has_predictions
from mceval.results.facts import facts_of, with_facts
from mceval.results.reader import names
from mceval.results.reader.finishing import needs_no_reading, table_of
from mceval.results.reader.layout import Layout, listed
from mceval.results.reader.sheet import FILE, FOLDER, NONE, ROW, Sheet, grouped
from mceval.results.reader.sources import IN_MEMORY
from mceval.results.table import KEYS, count_groups, folded, keys_of, metrics_of

Options = Mapping[str, Any]
Part = tuple[list[Sheet], pd.DataFrame]  # some of the sheets, and the table that they make


def tables_in(sheets: list[Sheet], options: Options, certain: bool) -> list[pd.DataFrame]:
    """A table for each kind of evidence.

    Unless all make one table, the files of each header are read on their own. Those that then turn
    out to share their metrics or their rows are read again together.
    """
    groups = _by_header(sheets)
    if len(groups) == 1:
        return [_read(sheets, options, certain, is_partial=False)]
    whole = _attempt(sheets, options, is_partial=False)
    if whole is not None and _is_of_one_kind(whole, sheets, options):
        return [whole]
    try:
        parts = [(own, _part(own, _settings(own, sheets, options), certain)) for own in groups]
    except InputError:
        if whole is None or TRUTH in whole:
            raise
        return [whole]
    held = [set(map(folded, table["candidate"].unique())) for _, table in parts]
    are_others = min(map(len, held)) == 1 and sum(map(len, held)) == len(set().union(*held))
    # Files for each candidate make one table, even if one of them lacks the others' metrics.
    if are_others or len(tables := _merged(parts, sheets, options, certain)) == 1:
        return [_read(sheets, options, certain, is_partial=False) if whole is None else whole]
    _require_same_candidates(tables, listed(options.get("exclude")))
    return [_with_own_cases(table, number) for number, table in enumerate(tables, start=1)]


def are_separate(sheets: list[Sheet], options: Options) -> bool:
    """Whether they read as tables of different rows."""
    with suppress(InputError):
        tables = tables_in(sheets, options, certain=False) if _by_header(sheets)[1:] else []
        return not all(_have_same_rows(tables[0], table) for table in tables[1:])
    return False


def _is_of_one_kind(whole: pd.DataFrame, sheets: list[Sheet], options: Options) -> bool:
    """Whether all the sheets have the truth, or a metric in common, or leave no gaps."""
    common = set.intersection(*({*map(names.plain, sheet.columns)} for sheet in sheets))
    if TRUTH in whole:
        # Rows with no truth are left out, so there a table without gaps may have lost some.
        stated = map(names.plain, [*listed(options.get(TRUTH)), *names.LABEL_NAMES])
        return any(map(names.is_truth, common)) or not common.isdisjoint(stated)
    metrics = set(map(names.plain, metrics_of(whole)))
    return len(metrics) == 1 or bool(metrics & common) or bool(whole.notna().all(axis=None))


def _by_header(sheets: list[Sheet]) -> list[list[Sheet]]:
    return list(grouped(sheets, lambda own: frozenset(map(names.plain, own.columns))).values())


def _merged(
    parts: list[Part], sheets: list[Sheet], options: Options, certain: bool
) -> list[pd.DataFrame]:
    """The tables, once each has joined an earlier one that it can be stacked on or stand beside."""
    done: list[Part] = []
    for own, table in parts:
        for place, (others, earlier) in enumerate(done):
            both, a, b = others + own, _metrics(table), _metrics(earlier)
            settings = _settings(both, sheets, options)
            if a <= b or b <= a:
                done[place] = both, _part(both, settings, certain)
                break
            is_near = a & b or _have_same_rows(table, earlier)
            if is_near and (joined := _attempt(both, settings)) is not None:
                done[place] = both, joined
                break
        else:
            done.append((own, table))
    return [table for _, table in done]


def _metrics(table: pd.DataFrame) -> set[str]:
    """What it measures. Predictions count as one thing."""
    own = {TRUTH} if has_predictions(table) else {*metrics_of(table), *facts_of(table).unread}
    return {folded(name) for name in own if name != FAILURE_RATE and not names.is_setting(name)}


def _read(sheets: list[Sheet], options: Options, certain: bool, is_partial: bool) -> pd.DataFrame:
    frame = sheets[0].frame
    if len(sheets) == 1 and frame is not None and needs_no_reading(frame, options):
        return frame
    return table_of(sheets, options, certain, is_partial)


def _attempt(sheets: list[Sheet], options: Options, is_partial: bool = True) -> pd.DataFrame | None:
    with suppress(InputError):
        return _read(sheets, options, True, is_partial)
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


def _settings(part: list[Sheet], sheets: list[Sheet], options: Options) -> dict[str, Any]:
    """Those that name what this part has. One that fits none of the sheets stays, and fails."""
    layout, chosen = Layout().given(options), dict(options)
    own, anywhere = ({names.plain(c) for s in each for c in s.columns} for each in (part, sheets))
    others = (anywhere | ({FILE, FOLDER} if len(part) == 1 else set())) - own - {NONE, ROW}
    for key, typed in {**layout.flags, "percent": layout.percent}.items():
        chosen[key] = [name for name in typed if names.plain(name) not in others]
    if chosen.get("candidate") or own & {"candidate", *names.KEY_NAMES["candidate"]}:
        chosen["wide"] = None
    if names.plain(layout.metric or "") not in own:
        # The first criterion, which names a lone wide table's values, may be another file's.
        chosen["metric"] = part[0].stem if len(part) == 1 and part[0].stem not in KEYS else None
    return chosen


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
