"""Objects keyed by case: {model: {case: value}}, its transpose, or one model's {case: value}."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from mceval.base.options import reading
from mceval.results.cases import CASE
from mceval.results.reader import names
from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.numerals import is_missing
from mceval.results.reader.sheet import Sheet

_NAMED = re.compile(rf"(q|{'|'.join(names.CASE_NAMES)})\d+")
_OTHER_KEY = re.compile(r"(seed|run|rep|fold|split|trial|epoch|step)\d+")
_MOST_LOOKED_AT = 200


def read_keyed(whole: Mapping[Any, Any], name: str, stem: str, layout: Layout) -> Sheet | None:
    """A row for each model and case, if the keys or values show cases, or those were stated."""
    if not whole or any(map(names.is_key_name, _some(whole))):
        return None
    models: Mapping[Any, Any]
    is_nested = all(isinstance(part, Mapping) for part in whole.values()) and any(whole.values())
    inner = max(whole.values(), key=len) if is_nested else {}
    if not is_nested or _are_metrics(inner):
        cells, cases, models = [({CASE: key}, v) for key, v in whole.items()], whole, {}
    else:
        are_more = len(whole) > len(inner) and not (_are_named(inner) or _in_a_series(inner))
        is_turned = _are_named(whole) or are_more
        outside, inside = (CASE, "model") if is_turned else ("model", CASE)
        gaps = dict.fromkeys(inner)
        cells = [({outside: a, inside: b}, v) for a in whole for b, v in (whole[a] or gaps).items()]
        cases, models = (whole, inner) if is_turned else (inner, whole)
    values = [v for _, v in cells if not (v is None or (isinstance(v, str) and is_missing(v)))]
    if _are_metrics(cases) or _are_metrics(models) or any(map(_is_no_model, _some(models))):
        return None
    is_plain = layout.cases or CASE in layout.flags or _are_named(cases)
    is_likely = len(cases) > len(models) and not _are_all(_OTHER_KEY, cases)
    # Objects of metrics are candidates', unless their keys are like ids.
    is_likely &= bool(models) or not is_nested or all(re.search(r"\d", k) for k in _some(cases))
    are_results = all(isinstance(value, int | float | Mapping) for value in values)
    if not (are_results and (is_plain or (is_likely and _are_outcomes(values)))):
        return None
    rows = [keys | {**(v if isinstance(v, Mapping) else {"value": v}), **keys} for keys, v in cells]
    note = f"Its keys count as cases. If they are data sets, use {reading(dataset=CASE)}."
    sheet = read_list(rows, "entry", name, stem).remarking("keyed by case")
    return sheet if is_plain else sheet.noting(note)


def cases_note(whole: Mapping[Any, Mapping[Any, Any]]) -> str:
    """For objects that were not read as keyed by case, though their keys are like ids."""
    keys = max(whole, *whole.values(), key=len)
    if not _in_a_series(keys) or any(map(_are_metrics, (whole, *whole.values()))):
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


def _are_outcomes(values: list[Any]) -> bool:
    """Whether each is 0 or 1, or holds one under a name such as `correct`."""
    parts = [value if isinstance(value, Mapping) else {"value": value} for value in values]
    outcomes = [key for part in parts[:1] for key in part if names.is_outcome(str(key))]
    return any(all(part.get(key) in (0, 1, None) for part in parts) for key in outcomes)
