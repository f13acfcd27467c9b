"""The one line that says what was understood."""

from collections.abc import Mapping

import pandas as pd

from mceval.base.words import counted, listing
from mceval.results.cases import (
    CASE,
    CLUSTER,
    PREDICTION,
    TRUTH,
    has_predictions,
    is_regression,
    predictions_in,
)
from mceval.results.reader.names import is_setting, plain
from mceval.results.reader.sheet import Sheet, distinct
from mceval.results.table import KEYS, NOUNS, SIZES, count_groups, keys_of, metrics_of
from mceval.results.units import unit_in


def summarize(sheet: Sheet) -> str:
    """'15 candidates × 10 data sets × 10 runs; metrics: …', and then whatever was not obvious."""
    table = sheet.cells
    predicted = predictions_in(table) if has_predictions(table) else []
    kinds = dict.fromkeys("labels" if name == PREDICTION else "scores" for name in predicted)
    if is_regression(table):
        kinds, predicted = {"values": None}, [TRUTH, PREDICTION]
    numeric = [name for name in metrics_of(table) if name not in predicted]
    settings = [name for name in numeric if is_setting(name)]
    metrics = [_with_unit(name, sheet.units) for name in numeric if name not in settings]
    damaged = [name for name, fault in sheet.faults.items() if fault.damaged]
    origins = [
        f"{NOUNS[key]} from {' + '.join(columns)}"
        for key, columns in sheet.origins.items()
        if columns and [plain(column) for column in columns] not in ([key], [f"key{key}"])
    ]
    parts = [
        _of_cases(table) if CASE in table else _shape(table),
        f"predicted {listing(kinds)}" if kinds else "",
        f"metrics: {listing(metrics, most=10) or 'none'}" if metrics or not kinds else "",
        f"settings: {listing(settings, most=4)}" if settings else "",
        f"unreadable: {listing(damaged)}" if damaged else "",
        "split sizes known" if all(size in table for size in SIZES) else "",
        ", ".join(origins),
        *sheet.remarks,
    ]
    return "; ".join(filter(None, parts))


def _shape(table: pd.DataFrame) -> str:
    counts = {key: len(distinct(table[key])[1]) for key in keys_of(table)}
    shape = " × ".join(counted(count, NOUNS[key]) for key, count in counts.items())
    is_full = len(table) == pd.Series(counts, dtype=float).prod()
    return shape if is_full else f"{shape}, in {counted(len(table), 'row')}"


def _of_cases(table: pd.DataFrame) -> str:
    """'4 candidates × 50 cases × 3 tries, in 12 clusters'."""
    count = {key: count_groups(table, [key]) for key in (*KEYS, CLUSTER) if key in table}
    candidates, cases = count["candidate"], count[CASE]
    pairs = count_groups(table, ["candidate", CASE])
    shape = f"{counted(candidates, 'candidate')} × {counted(cases, CASE)}"
    if candidates > 1 and pairs == cases:
        sizes = table["candidate"].value_counts().loc[lambda rows: rows > 0]
        each = f"{sizes.min():,}" + f" to {sizes.max():,}" * int(sizes.max() > sizes.min())
        each = each if len(table) == cases else f"{cases:,} in all of"
        shape, cases = f"{counted(candidates, 'candidate')} × {each} unpaired cases", 0
    tries = count["run"] if len(table) > pairs else 1
    shape += f" × {tries:,} tries" * (tries > 1)
    groups = [
        counted(count[k], NOUNS.get(k, k)) for k in ("dataset", "fold", CLUSTER) if k in count
    ]
    if len(table) != (candidates * cases or pairs) * tries:
        groups.append(counted(len(table), "row"))
    return f"{shape}, in {listing(groups)}" if groups else shape


def _with_unit(name: str, units: Mapping[str, str]) -> str:
    unit = units.get(name, "")
    return f"{name} ({unit})" if unit and unit != unit_in(name) else name
