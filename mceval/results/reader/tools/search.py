"""scikit-learn's `cv_results_`: a row for each setting, and a column for each split and metric."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import counted, listing
from mceval.results.facts import Goal
from mceval.results.reader import keys
from mceval.results.reader.columns import roughly
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import KEY_NAMES, is_unnamed
from mceval.results.reader.reshape import HEADING, stack
from mceval.results.reader.sheet import Sheet, label, labels

_SPLIT = re.compile(r"split(\d+)_((?:test|train)_.+)", re.IGNORECASE)
_DERIVED = re.compile(r"(split\d+|mean|std|rank)_(test|train)_.+|std_\w+_time", re.IGNORECASE)
_TIME = re.compile(r"mean_\w+_time")


def folds_note(count: int) -> str:
    """scikit-learn does not record how it split."""
    return (
        f"scikit-learn's {count} splits are taken as the folds of one {count}-fold "
        "cross-validation. If they were repeated or shuffled splits, give "
        f"{option('test_fraction')}, or the tests will be too confident."
    )


def negated(sheet: Sheet) -> dict[str, Goal]:
    """Its scorers negate a loss, so that higher is better, whatever the user has called them."""
    scores = [name for name in sheet.columns if name.lower().startswith(("test_", "train_"))]
    return {name: "max" for name in scores if _is_negative(roughly(sheet.cells[name]))}


def _is_negative(values: Floats) -> bool:
    return bool((values < 0).any() and not (values > 0).any())


def adapter(sheets: list[Sheet]) -> Callable[[Sheet, Chosen], Sheet | None]:
    """Among several searches, a setting is known by its file too."""
    return partial(_adapt, len(sheets) > 1)


def _adapt(several: bool, sheet: Sheet, flags: Chosen) -> Sheet | None:
    splits = defaultdict[int, dict[str, str]](dict)
    for match in filter(None, map(_SPLIT.fullmatch, sheet.columns)):
        splits[int(match[1])][match[2]] = match[0]
    if not splits or "fold" in sheet.cells:
        return None
    if {"iter", "n_resources"} <= set(sheet.columns) - keys.taken(flags):
        sheet = _last_round(sheet)
    if "candidate" not in flags and "candidate" not in sheet.cells:
        sheet = _named(sheet, several)
    kept = [name for name in sheet.columns if not _DERIVED.fullmatch(name)]
    sheet = stack(sheet, {str(fold): splits[fold] for fold in sorted(splits)}, kept)
    sheet = sheet.renamed({HEADING: "fold"})
    long = sheet.cells[[*sheet.columns[len(kept) :], *kept]]
    note = folds_note(len(splits))
    if times := tuple(filter(_TIME.fullmatch, sheet.columns)):
        note += f" Every fold repeats {listing(times)}, so no uncertainty shows in them."
    sheet = sheet.having(long, note=note, remark="scikit-learn search")
    return replace(sheet, asides=(*times, "n_resources"), goals=negated(sheet))


def _last_round(sheet: Sheet) -> Sheet:
    """Successive halving: scores on a small budget cannot be compared with later ones."""
    cells = sheet.cells
    rounds = pd.to_numeric(labels(cells["iter"]).astype(str), errors="coerce")
    searches = [labels(cells[name]) for name in keys.taken(keys.named_keys(sheet, {}))]
    last = rounds.groupby(searches, observed=True).transform("max") if searches else rounds.max()
    if not (earlier := rounds < last).any():
        return sheet
    note = (
        f"Only the last round of halving counts. The {counted(int(earlier.sum()), 'row')} of "
        "earlier rounds had smaller budgets, so their scores are not comparable."
    )
    return sheet.having(cells[~earlier], note=note)


def _named(sheet: Sheet, several: bool) -> Sheet:
    """Each row under its setting. One that a random search drew again counts once."""
    cells, rows = sheet.cells, sheet.cells.to_dict("records")
    prefix = keys.named(sheet, sheet.columns, KEY_NAMES["candidate"])
    titles = labels(cells[prefix[0]]) if prefix else [sheet.stem * several] * len(cells)
    settings = [_setting(row, set()) for row in rows]
    # As max_features, 1 is one feature and 1.0 is all. Only `params` still tells them apart.
    stated = " ".join(str(row.get("params", "")) for row in rows)
    floats, whole = (
        set(re.findall(rf"(\w+)['\"]: (-?\d+){end}[,}}]", stated)) for end in (r"\.0", "")
    )
    if twofold := floats & whole:
        settings = [_setting(row, twofold) for row in rows]
    named = [" ".join(filter(None, pair)) for pair in zip(titles, settings, strict=True)]
    cells = cells.assign(candidate=[name or sheet.stem or "model" for name in named])
    own = re.compile(rf"{_DERIVED.pattern}|{_TIME.pattern}|params|param_.+", re.IGNORECASE)
    others = [name for name in cells if not (own.fullmatch(str(name)) or is_unnamed(str(name)))]
    again = pd.DataFrame({name: labels(cells[name]) for name in others}).duplicated()
    scores = [name for name in cells if _SPLIT.fullmatch(str(name))]
    is_copy = pd.DataFrame({name: labels(cells[name]) for name in others + scores}).duplicated()
    # With other scores and every setting repeated, they are likelier to be searches stacked.
    if not again.any() or (
        (again & ~is_copy).any() and cells["candidate"].duplicated(keep=False).all()
    ):
        return sheet.having(cells)
    twice = listing(cells["candidate"][again].unique(), most=3)
    return sheet.having(
        cells[~again], note=f"The search drew {twice} again; the first draw counts."
    )


def _setting(row: Mapping[Any, Any], twofold: set[tuple[str, str]]) -> str:
    """'C=1, kernel=rbf'. An empty cell is None if `params` has it, and else does not apply."""
    stated = str(row.get("params", ""))
    parts = []
    for column, cell in row.items():
        if column.casefold().startswith("param_"):
            name = column[len("param_") :]
            text = re.sub(r"^(-?\d+)\.0$", r"\1", " ".join(label(cell).split()))
            entry = re.search(rf"""['"]{re.escape(name)}['"]: ?([^,}}]*)""", stated)
            if text or entry:
                parts.append(
                    f"{name}={entry[1] if entry and (name, text) in twofold else text or None}"
                )
    return ", ".join(parts) or stated.strip("{}")
