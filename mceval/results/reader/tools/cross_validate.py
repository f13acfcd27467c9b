"""scikit-learn's `cross_validate`: a row for each split, in order, with nothing to name it by."""

from dataclasses import replace

import pandas as pd

from mceval.results.reader import keys
from mceval.results.reader.columns import is_text
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import SPARE_NAMES, plain
from mceval.results.reader.sheet import Sheet, labels
from mceval.results.reader.tools.search import folds_note, negated


def adapt(sheet: Sheet, flags: Chosen) -> Sheet | None:
    """Number the folds."""
    found = set(map(plain, sheet.columns))
    if not ({"fittime", "scoretime"} <= found and any(name[:4] == "test" for name in found)):
        return None
    sheet = replace(sheet, goals=negated(sheet))
    chosen = keys.named_keys(sheet, flags)
    spare = keys.named(sheet, sheet.columns, SPARE_NAMES["fold"])
    if "fold" in chosen or spare or [keys.ROW] in chosen.values():
        return sheet
    seeds = keys.named(sheet, sheet.columns, SPARE_NAMES["run"]) if "run" not in chosen else []
    if "candidate" not in chosen:
        texts = [c for c in sheet.columns if is_text(sheet.cells[c])]
        texts = [name for name in texts if name not in keys.taken(chosen)]
        flags["candidate"] = chosen["candidate"] = keys.one_of(sheet, "candidate", texts) or [
            "file"
        ]
    groups = [labels(sheet.cells[c]) for c in (*keys.taken(chosen), *seeds) if c in sheet.cells]
    by = groups or [pd.Series(0, index=sheet.cells.index)]
    folds = sheet.cells.groupby(by, observed=True).cumcount()
    # Groups of unequal size are more likely a row pasted twice.
    if not folds.any() or folds.value_counts().nunique() > 1:
        return sheet
    sized = "n_test" in sheet.cells
    note = "" if sized else folds_note(folds.max() + 1)
    return sheet.having(sheet.cells.assign(fold=folds), note=note, remark="cross_validate")
