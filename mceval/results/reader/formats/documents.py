"""JSON and JSON Lines. A document of no known shape is refused, with the tables found in it."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import counted, listing
from mceval.results.reader import limits, tools
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.failures import may_mark
from mceval.results.reader.formats import frames
from mceval.results.reader.formats.keyed import cases_note, read_keyed
from mceval.results.reader.headings import are_mostly_metrics
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.names import KEY_NAMES, is_key_name, plain
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet

TOP = "."  # the path of the objects that stand beside single values, at the top


def read_json(text: str, name: str, stem: str, layout: Layout, alone: bool) -> list[Sheet]:
    """The results in the text, or the tables that the user chose. `alone` if no file joins it."""
    limits.check_size(text.count("\n"), 1)
    values = list(_values(text))
    if logs := tools.logs_in([value for _, value in values], name, stem):
        return logs
    if len(values) > 1:
        if len(by_line := dict(values)) == len(values):
            return [frames.read_records(by_line, "line", name, stem)]
        return [_table([value for _, value in values], name, stem)]
    [(line, whole)] = values
    only = whole[0] if isinstance(whole, list) and len(whole) == 1 else whole
    if layout.pages and isinstance(only, dict) and (tables := dict(_tables(only, ""))):
        return _chosen(tables, [choose(path, tables, "list") for path in layout.pages], name, stem)
    if sheet := tools.from_json(whole, name, stem) or _from_pandas(whole, name, stem):
        return [sheet]
    if isinstance(whole, dict) and (sheet := read_keyed(whole, name, stem, layout)):
        return [sheet]
    if isinstance(only, dict):
        _refuse_unknown(only, name, stem, alone)
    if isinstance(whole, list):
        return [_table(whole, name, stem)]
    are_objects = bool(whole) and all(isinstance(part, dict) for part in whole.values())
    worked = [part for part in whole.values() if are_objects and not _is_a_failure(part)]
    some_failed = 0 < len(worked) < len(whole) and all(map(is_record, worked))
    if some_failed and alone and is_named_sources(whole):
        return [_table([{"candidate": key} | part for key, part in whole.items()], name, stem)]
    # Objects with no key common to all are parts of one candidate's report.
    compared = worked if worked[1:] else list(whole.values())
    are_sections = are_objects and len(whole) > 1 and not set.intersection(*map(set, compared))
    if is_record(whole) or are_sections:
        return [frames.read_records({line: whole}, "line", name, stem)]
    if are_objects and is_named_sources(whole):
        parts = [frames.read_columns(part, f"{name}, {key!r}", key) for key, part in whole.items()]
        return [parts[0].noting(cases_note(whole)), *parts[1:]]
    return [frames.read_columns(whole, name, stem)]


def _is_a_failure(part: dict[str, Any]) -> bool:
    """Whether it is empty, or holds an error or a status in place of results."""
    return not part or (any(map(may_mark, part)) and not _has_numbers(part, 1))


def is_record(part: object) -> bool:
    """Whether it is one row, as against columns or further tables."""
    return isinstance(part, dict) and any(isinstance(v, str | int | float) for v in part.values())


def is_named_sources(source: Mapping[Any, Any]) -> bool:
    """Whether it maps candidates to their results, as against columns to their values."""
    if any(is_key_name(str(key)) for key in source):
        return False
    kinds = (Mapping, pd.DataFrame, os.PathLike, str)
    parts = source.values()
    # pandas writes {"accuracy": {"svm": 0.9, "knn": 0.8}}, which has the metrics outside.
    if are_mostly_metrics(source, or_half=True) and all(
        isinstance(part, Mapping)
        and all(_is_scalar(cell) and not guess_goal(str(key)) for key, cell in part.items())
        for part in parts
    ):
        return False
    return bool(source) and all(isinstance(p, kinds) or hasattr(p, "cv_results_") for p in parts)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text, with the line on which it starts."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,]*")
    position, line = 0, 1
    while (match := gap.match(text, position)) and (start := match.end()) < len(text):
        line += match[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = "nested too deeply" if isinstance(error, RecursionError) else error
            raise InputError(
                f"not valid JSON ({problem}). Correct the record that starts on line {line}."
            ) from None
        yield line, value
        line += text.count("\n", start, position)


def _from_pandas(whole: Any, name: str, stem: str) -> Sheet | None:
    """`to_json` with orient="table" or "split"."""
    if not isinstance(whole, dict) or not isinstance(rows := whole.get("data"), list):
        return None
    if whole.keys() == {"schema", "data"}:
        return _table(rows, name, stem)
    if "columns" not in whole or not whole.keys() <= {"columns", "index", "data"}:
        return None
    try:
        columns, index = (
            [tuple(each) if isinstance(each, list) else each for each in whole.get(key, ())]
            for key in ("columns", "index")
        )
        limits.check_size(len(rows), len(columns))
        frame = pd.DataFrame(rows, pd.Index(index) if index else None, pd.Index(columns), object)
    except (ValueError, TypeError) as error:
        raise InputError(f"not a table ({error}). Give each column a value a row.") from None
    return frames.read_frame(frame, name, stem)


def _tables(part: dict[str, Any], path: str) -> Iterator[tuple[str, Any]]:
    """With its path, each list of objects or of rows, and each object of like objects or lists."""
    like = {key: inner for key, inner in part.items() if isinstance(inner, dict)}
    if not path and any(map(_is_scalar, part.values())) and _are_like_objects([*like.values()]):
        yield TOP, like
    for key, inner in part.items() if path.count(".") <= 5 else ():
        if isinstance(inner, list) and inner and all(isinstance(r, dict) and r for r in inner):
            yield path + key, inner
            # A few entries may have lists of their own, such as boards.main.results.
            for number, entry in enumerate(inner if len(inner) <= 20 else (), start=1):
                lists = {name: own for name, own in entry.items() if isinstance(own, list)}
                yield from _tables(lists, f"{path}{key}.{entry.get('name', number)}.")
        elif _are_rows(inner) or (key in like and _are_columns([*inner.values()])):
            yield path + key, inner
        elif key in like and not are_mostly_metrics(inner):  # those are one candidate's
            is_table = _are_like_objects([*inner.values()])
            yield from [(path + key, inner)] if is_table else _tables(inner, f"{path}{key}.")


def _is_scalar(value: object) -> bool:
    return not isinstance(value, dict | list)


def _has_numbers(value: Any, depth: int) -> bool:
    if _is_scalar(value):
        return not isinstance(value, bool) and is_number(str(value))
    parts = value.values() if isinstance(value, dict) else value
    return depth > 0 and any(_has_numbers(part, depth - 1) for part in parts)


def _are_like_objects(rows: list[Any]) -> bool:
    return len(rows) > 1 and all(isinstance(r, dict) and rows[0].keys() & r for r in rows)


def _are_rows(rows: object) -> bool:
    """Lists of cells, with a name in each. A confusion matrix has none."""
    if not (isinstance(rows, list) and rows[1:] and all(isinstance(row, list) for row in rows)):
        return False
    return all(all(map(_is_scalar, row)) and str in map(type, row) for row in rows)


def _are_columns(columns: list[Any]) -> bool:
    are_even = all(isinstance(c, list) and len(c) == len(columns[0]) > 1 for c in columns)
    return len(columns) > 1 and are_even and any(isinstance(c[0], float) for c in columns)


def _chosen(tables: Mapping[str, Any], paths: Sequence[str], name: str, stem: str) -> list[Sheet]:
    return [_table(tables[p], f"{name}, {p!r}", p if paths[1:] else stem) for p in paths]


def _table(table: Any, name: str, stem: str) -> Sheet:
    if isinstance(table, dict) and _are_columns(list(table.values())):
        return frames.read_columns(table, name, stem)
    if isinstance(table, dict):
        table = [{"column 1": key} | row for key, row in table.items()]
    if table and all(isinstance(row, list) for row in table):
        return frames.read_rows(table, name, stem)
    return frames.read_list(table, "record", name, stem)


def _is_one_candidates(whole: dict[str, Any], tables: Mapping[str, Any], alone: bool) -> bool:
    """One candidate's file may hold a history, or scores by class, beside its results."""
    is_named = any(plain(key) in KEY_NAMES["candidate"] and key != "name" for key in whole)
    lists = [table for table in tables.values() if isinstance(table, list)]
    # Where the document names its model, the names in its lists are of steps or of scorers.
    own = set(KEY_NAMES["candidate"]) - ({"name"} if is_named else set())
    of_others = any(plain(str(key)) in own for rows in lists for key in rows[0])
    parts = [part for part in (whole, *whole.values()) if isinstance(part, dict)]
    has_own = any(isinstance(value, float) for part in parts for value in part.values())
    return (is_named or not alone) and not of_others and (has_own or not lists)


def _refuse_unknown(whole: dict[str, Any], name: str, stem: str, alone: bool) -> None:
    """Raise if the results may be in a table inside it, and not the document as a whole."""
    parts = list(whole.values())
    if parts[1:] and all(isinstance(p, dict) for p in parts) and set.intersection(*map(set, parts)):
        return  # a part for each candidate, or for each column
    tables = {path: table for path, table in _tables(whole, "") if _has_numbers(table, 4)}
    if not tables or _is_one_candidates(whole, tables, alone):
        return
    found = listing(f"{p!r} ({counted(len(own), 'entry', 'entries')})" for p, own in tables.items())

    def way(paths: list[str], when: str) -> Way:
        sheets = partial(_chosen, tables, paths, name, stem)
        return Way({"sheet": paths if paths[1:] else paths[0]}, when, sheets)

    longest = sorted((p for p in tables if len(tables[p]) > 1), key=lambda p: -len(tables[p]))[:3]
    ways = [way(list(tables), "if each is a candidate")] if 1 < len(tables) <= 20 else []
    raise UnclearError(
        f"this JSON is of no known shape. The lists in it are {found}.",
        ways + [way([path], "if that holds the results") for path in longest],
        f"A list is chosen with {option('sheet')}, and needs an entry for each row of results.",
    )
