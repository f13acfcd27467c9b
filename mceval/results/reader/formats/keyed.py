"""Objects keyed by case: {model: {case: value}}, its transpose, or one model's {case: value}."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from mceval.base.options import reading
from mceval.results.cases import CASE
from mceval.results.reader import names
from mceval.results.reader.formats.frames import read_records
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.numerals import is_missing
from mceval.results.reader.sheet import Sheet

_NAMED = re.compile(rf"(q|{'|'.join(names.CASE_NAMES)})\d+")
_OTHER_KEY = re.compile(r"(seed|run|rep|fold|split|trial|epoch|step)\d+")
_MOST_LOOKED_AT = 200


def read_keyed(whole: Mapping[Any, Any], name: str, stem: str, asked: bool) -> Sheet | None:
    """A row for each model and case, if the keys or values show cases, or they were `asked` for."""
    parts = list(whole.values())
    if not parts or any(names.is_key_name(key) for key in _some(whole)):
        return None
    other: Mapping[Any, Any]
    is_nested = all(isinstance(part, Mapping) and part for part in parts)
    inner = max(parts, key=len) if is_nested else {}
    if not is_nested or _are_metrics(inner):
        cells, cases, other = [({CASE: key}, v) for key, v in whole.items()], whole, {}
    else:
        are_more = len(whole) > len(inner) and not _are_named(inner)
        is_turned = _are_named(whole) or (are_more and not _in_a_series(inner))
        outside, inside = (CASE, "model") if is_turned else ("model", CASE)
        cells = [({outside: a, inside: b}, v) for a in whole for b, v in whole[a].items()]
        cases, other = (whole, inner) if is_turned else (inner, whole)
    values = [None if isinstance(v, str) and is_missing(v) else v for _, v in cells]
    if _are_metrics(cases) or _are_metrics(other) or not all(map(_is_result, values)):
        return None
    if any(map(_is_no_model, _some(other))):
        return None
    is_plain = asked or _are_named(cases)
    is_likely = len(cases) > len(other) and not _are_all(_OTHER_KEY, cases)
    if not other and is_nested:
        # Objects of metrics are candidates', unless their keys are like ids.
        is_likely = is_likely and all(re.search(r"\d", key) for key in _some(cases))
    if not (is_plain or (is_likely and _are_outcomes(values))):
        return None
    rows = (
        keys | {k: v for k, v in value.items() if k not in keys}
        if isinstance(value, Mapping)
        else keys | {"value": value}
        for keys, value in cells
    )
    sheet = read_records(dict(enumerate(rows, start=1)), "entry", name, stem)
    first = next(iter(cases))
    note = f"Keys such as {first!r} count as cases. If they are data sets, use "
    note += f"{reading(dataset=CASE)}."
    return sheet.having(sheet.cells, remark="keyed by case", note="" if is_plain else note)


def cases_note(whole: Mapping[Any, Mapping[Any, Any]]) -> str:
    """For objects that were not read as keyed by case, though their keys are like ids."""
    keys = max(whole, *whole.values(), key=len)
    if (
        not _in_a_series(keys)
        or _are_metrics(keys)
        or any(map(_are_metrics, (whole, *whole.values())))
    ):
        return ""
    return f"If keys such as {next(iter(keys))!r} name cases, use {reading(cases=True)}."


def _some(keys: Mapping[Any, Any]) -> list[str]:
    return list(map(str, islice(keys, _MOST_LOOKED_AT)))


def _are_all(pattern: re.Pattern[str], keys: Mapping[Any, Any]) -> bool:
    return all(pattern.fullmatch(names.plain(key)) for key in _some(keys))


def _are_named(keys: Mapping[Any, Any]) -> bool:
    """q1 and q3 may be quartiles or quarters."""
    are_quarters = {names.plain(key) for key in _some(keys)} <= {"q1", "q2", "q3", "q4"}
    return _are_all(_NAMED, keys) and not are_quarters


def _in_a_series(keys: Mapping[Any, Any]) -> bool:
    """Whether they differ only in their numbers."""
    return len(keys) > 1 and len({re.sub(r"\d+", "0", key) for key in _some(keys)}) == 1


def _are_metrics(keys: Mapping[Any, Any]) -> bool:
    known = [bool(guess_goal(key)) or names.is_outcome(key) for key in _some(keys)]
    # Among many ids, the odd one may hold a metric's name, as "rank-3" does.
    return any(known) and 10 * sum(known) > len(known)


def _is_no_model(key: str) -> bool:
    """Beside ids or true labels, the keys are a table's columns."""
    known = (*names.CASE_NAMES, *names.ROW_NAMES, *names.LABEL_NAMES)
    return names.plain(key) in known or names.is_truth(key) or names.is_key_name(key)


def _is_result(value: object) -> bool:
    return value is None or isinstance(value, int | float | Mapping)


def _are_outcomes(values: list[Any]) -> bool:
    """Whether each is 0 or 1, or holds one under a name such as `correct`."""
    if isinstance(values[0], Mapping):
        outcomes = [key for key in values[0] if names.is_outcome(str(key))]
        parts = [value for value in values if isinstance(value, Mapping)]
        return any(all(_is_bit(part.get(key)) for part in parts) for key in outcomes)
    return all(map(_is_bit, values))


def _is_bit(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and value in (0, 1))
