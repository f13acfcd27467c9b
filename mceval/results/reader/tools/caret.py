"""R's caret: `resamples(...)$values`, and a model's `$resample` and `$results`."""

import re
from dataclasses import replace

import pandas as pd

from mceval.results.reader.columns import label, labels, sample
from mceval.results.reader.names import is_key_name, is_unnamed, plain
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet

_REPEATED = re.compile(r"Fold(\d+)\.Rep(\d+)")


def adapt(sheet: Sheet) -> Sheet | None:
    """Folds and repeats from their joint name, or a candidate for each tuned setting."""
    if found := sheet.signed(["Resample"]):
        return _resamples(found)
    # Each metric X has its spread in XSD, and the other columns are the settings.
    spelled = {name.casefold() for name in sheet.columns}
    metrics = {name for name in spelled if f"{name}sd" in spelled}
    # After the .632 bootstrap, XApparent is its value on the training data.
    apparent = [name for name in sheet.columns if name.casefold().endswith("apparent")]
    settings = [c for c in sheet.columns if c.casefold().removesuffix("sd") not in metrics]
    settings = [name for name in settings if not (is_unnamed(name) or name in apparent)]
    is_known = settings and {"accuracy", "rmse", "roc", "logloss", "auc"} & metrics
    if not is_known or any(map(is_key_name, settings)):
        return None
    if "candidate" not in sheet.roles:
        rows = sheet.cells[settings].to_dict("records")
        names = [", ".join(f"{name}={label(cell)}" for name, cell in row.items()) for row in rows]
        has_numbers = sheet.cells.map(lambda cell: is_number(label(cell))).any(axis="columns")
        sheet = sheet.assign({"candidate": pd.Series(names, sheet.cells.index).where(has_numbers)})
    return replace(sheet, tool="caret", asides=(*settings, *apparent))


def _resamples(sheet: Sheet) -> Sheet | None:
    cells, names = sheet.cells, sample(sheet.cells["Resample"])
    if {"run", "fold"} & {*sheet.roles, *map(plain, sheet.columns)} or "Resample" in sheet.taken:
        return None
    if all(map(_REPEATED.fullmatch, names)):
        parts = labels(cells["Resample"]).astype(str).str.extract(_REPEATED.pattern)
        cells = cells.drop(columns="Resample").assign(fold=parts[0], run=parts[1])
        return sheet.having(cells).remarking("caret")
    # Bootstrap samples or random splits are no folds, and their size is not recorded.
    are_samples = all(re.fullmatch(r"Resample\d+", name) for name in names)
    return sheet.knowing(run=["Resample"]).remarking("caret") if are_samples else None
