"""R's caret: `resamples(...)$values`, and a model's `$resample` and `$results`."""

import re
from dataclasses import replace

import numpy as np

from mceval.results.reader import keys
from mceval.results.reader.columns import sample
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import is_key_name, is_unnamed, plain
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet, label, labels

_REPEATED = re.compile(r"Fold(\d+)\.Rep(\d+)")


def adapt(sheet: Sheet, flags: Chosen) -> Sheet | None:
    """Folds and repeats from their joint name, or a candidate for each tuned setting."""
    if found := sheet.signed(["Resample"]):
        return _resamples(found, flags)
    # Each metric X has its spread in XSD, and the other columns are the settings.
    spelled = {name.casefold() for name in sheet.columns}
    metrics = {name for name in spelled if f"{name}sd" in spelled}
    # After the .632 bootstrap, XApparent is its value on the training data.
    apparent = [name for name in sheet.columns if name.casefold().endswith("apparent")]
    settings = [c for c in sheet.columns if c.casefold().removesuffix("sd") not in metrics]
    settings = [name for name in settings if not (is_unnamed(name) or name in apparent)]
    if not settings or not {"accuracy", "rmse", "roc", "logloss", "auc"} & metrics:
        return None
    if any(map(is_key_name, settings)):
        return None
    cells = sheet.cells
    if "candidate" not in flags:
        rows = cells[settings].to_dict("records")
        names = [", ".join(f"{name}={label(cell)}" for name, cell in row.items()) for row in rows]
        has_numbers = [any(map(is_number, map(label, row))) for row in cells.to_numpy(dtype=object)]
        cells = cells.assign(candidate=np.where(has_numbers, names, ""))
    return replace(sheet.having(cells, remark="caret"), asides=(*settings, *apparent))


def _resamples(sheet: Sheet, flags: Chosen) -> Sheet | None:
    cells, names = sheet.cells, sample(sheet.cells["Resample"])
    if {"run", "fold"} & {*flags, *map(plain, sheet.columns)} or "Resample" in keys.taken(flags):
        return None
    if all(map(_REPEATED.fullmatch, names)):
        parts = labels(cells["Resample"]).astype(str).str.extract(_REPEATED.pattern)
        cells = cells.drop(columns="Resample").assign(fold=parts[0], run=parts[1])
        return sheet.having(cells, remark="caret")
    if all(re.fullmatch(r"Resample\d+", name) for name in names):
        # Bootstrap samples or random splits: they are no folds, and their size is not recorded.
        flags["run"] = ["Resample"]
        return sheet.having(cells, remark="caret")
    return None
