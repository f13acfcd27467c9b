"""The one line that says what was understood."""

import pandas as pd

from mceval.base.words import counted, listing
from mceval.results import cases
from mceval.results.cases import CASE, CLUSTER, PREDICTION, TRUTH
from mceval.results.reader.names import is_setting, plain
from mceval.results.reader.sheet import Sheet
from mceval.results.table import NOUNS, SIZES, count_groups, folded, keys_of, metrics_of
from mceval.results.units import unit_in


def summarize(sheet: Sheet) -> str:
    """'15 candidates × 10 data sets × 10 runs; metrics: …', and then whatever was not obvious."""
    table = sheet.cells
    predicted = cases.predictions_in(table) if cases.has_predictions(table) else []
    kinds = dict.fromkeys("labels" if name == PREDICTION else "scores" for name in predicted)
    if cases.is_regression(table):
        kinds, predicted = {"values": None}, [TRUTH, PREDICTION]
    numeric = [name for name in metrics_of(table) if name not in predicted]
    settings = [name for name in numeric if is_setting(name)]
    units = {name: f" ({unit})" for name, unit in sheet.units.items() if unit != unit_in(name)}
    metrics = [name + units.get(name, "") for name in numeric if name not in settings]
    damaged = [name for name, fault in sheet.faults.items() if fault.damaged]
    origins = [
        f"{NOUNS[key]} from {' + '.join(columns)}"
        for key in keys_of(table)
        if (columns := sheet.origins.get(key))
        and list(map(plain, columns)) not in ([key], [f"key{key}"])
    ]
    parts = [
        _of_cases(table) if CASE in table else _shape(table),
        f"predicted {listing(kinds)}" if kinds else "",
        f"metrics: {listing(metrics, most=10) or 'none'}" if metrics or not kinds else "",
        f"settings: {listing(settings, most=4)}" if settings else "",
        f"unreadable: {listing(damaged)}" if damaged else "",
        "split sizes known" if all(size in table for size in SIZES) else "",
        ", ".join(origins),
        sheet.tool,
        *sheet.remarks,
    ]
    return "; ".join(filter(None, parts))


def _shape(table: pd.DataFrame) -> str:
    counts = {key: len(table[key].cat.categories) for key in keys_of(table)}
    shape = " × ".join(counted(count, NOUNS[key]) for key, count in counts.items())
    is_full = len(table) == pd.Series(counts, dtype=float).prod()
    return shape if is_full else f"{shape}, in {counted(len(table), 'row')}"


def _of_cases(table: pd.DataFrame) -> str:
    """'4 candidates × 50 cases × 3 tries, in 12 clusters'."""
    count = {key: count_groups(table, [key]) for key in (*keys_of(table), CLUSTER) if key in table}
    pairs = count_groups(table, ["candidate", CASE])
    tries = count["run"] if len(table) > pairs else 1
    each, full = counted(count[CASE], CASE), count["candidate"] * count[CASE]
    if count["candidate"] > 1 and pairs == count[CASE]:
        sizes = table.groupby("candidate", observed=True)[CASE].nunique()
        each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
        each, full = f"{each} unpaired cases", pairs
    shape = f"{counted(count['candidate'], 'candidate')} × {each}"
    if tries > 1:
        shape += f" × {tries:,} tries"
    keys = [key for key in ("dataset", "fold", CLUSTER) if key in count]
    groups = [counted(count[key], NOUNS.get(key, key)) for key in keys]
    if len(table) != full * tries:
        groups.append(counted(len(table), "row"))
    return f"{shape}, in {listing(groups)}" if groups else shape


def doubtful_names(table: pd.DataFrame) -> list[str]:
    """A note on each key that has two spellings of one name, which may be a slip."""
    notes = []
    for key in (key for key in ("candidate", "dataset") if key in table):
        names = table[key].cat.categories.to_series()
        spelled = names.map(lambda name: folded(name).rstrip("."))
        if spelled.duplicated().any():
            a, b, *_ = names[spelled == spelled[spelled.duplicated()].iloc[0]]
            notes.append(
                f"{a!r} and {b!r} count as two {NOUNS[key]}s. If they are one, spell them alike."
            )
    return notes
