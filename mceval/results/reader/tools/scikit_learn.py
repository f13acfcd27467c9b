"""scikit-learn: a search's `cv_results_`, and what `cross_validate` returns."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mceval.base.options import option
from mceval.base.words import counted, listing
from mceval.results.facts import Goal
from mceval.results.reader import keys
from mceval.results.reader.columns import is_text, label, labels, roughly
from mceval.results.reader.names import KEY_NAMES, SPARE_NAMES, is_unnamed, plain
from mceval.results.reader.reshape import stack
from mceval.results.reader.sheet import FILE, HEADING, ROW, Sheet

_SPLIT = re.compile(r"split(\d+)_((?:test|train)_.+)", re.IGNORECASE)
_DERIVED = re.compile(r"(split\d+|mean|std|rank)_(test|train)_.+|std_\w+_time", re.IGNORECASE)
_TIME = re.compile(r"mean_\w+_time")


def _folds_note(count: int) -> str:
    """scikit-learn does not record how it split."""
    return (
        f"scikit-learn's {count} splits are taken as the folds of one {count}-fold "
        "cross-validation. If they were repeated or shuffled splits, give "
        f"{option('test_fraction')}, or the tests will be too confident."
    )


def _negated(sheet: Sheet) -> dict[str, Goal]:
    """Its scorers negate a loss, so that higher is better, whatever the user has called them."""
    scores = [name for name in sheet.columns if name.lower().startswith(("test_", "train_"))]
    values = {name: roughly(sheet.cells[name]) for name in scores}
    return {name: "max" for name, own in values.items() if (own < 0).any() and not (own > 0).any()}


def adapt_search(sheet: Sheet, several: bool) -> Sheet | None:
    """A row for each setting and split. Among `several`, a setting is known by its file too."""
    splits = defaultdict[int, dict[str, str]](dict)
    for match in filter(None, map(_SPLIT.fullmatch, sheet.columns)):
        splits[int(match[1])][match[2]] = match[0]
    if not splits or "fold" in sheet.cells:
        return None
    if {"iter", "n_resources"} <= set(sheet.free):
        sheet = _last_round(sheet)
    if "candidate" not in sheet.roles and "candidate" not in sheet.cells:
        sheet = _named(sheet, several)
    kept = [name for name in sheet.columns if not _DERIVED.fullmatch(name)]
    sheet = stack(sheet, {str(fold): splits[fold] for fold in sorted(splits)}, kept)
    sheet = sheet.renamed({HEADING: "fold"})
    long = sheet.cells[[*sheet.columns[len(kept) :], *kept]]
    note = _folds_note(len(splits))
    if times := tuple(filter(_TIME.fullmatch, sheet.columns)):
        note += f" Every fold repeats {listing(times)}, so no uncertainty shows in them."
    sheet = replace(sheet.having(long, note=note), tool="scikit-learn search")
    return replace(sheet, asides=(*times, "n_resources"), goals=_negated(sheet))


def _last_round(sheet: Sheet) -> Sheet:
    """Successive halving: scores on a small budget cannot be compared with later ones."""
    rounds = pd.Series(roughly(sheet.cells["iter"]), sheet.cells.index)
    searches = sheet.groups(keys.with_usual_keys(sheet).taken)
    earlier = rounds < rounds.groupby(searches).transform("max")
    count = counted(int(earlier.sum()), "row")
    return sheet.without(earlier, f"earlier rounds of halving had smaller budgets: {count}")


def _named(sheet: Sheet, several: bool) -> Sheet:
    """Each row under its setting. One that a random search drew again counts once."""
    cells, rows = sheet.cells, sheet.cells.to_dict("records")
    prefix = sheet.called(*KEY_NAMES["candidate"], among=sheet.columns)
    titles = labels(cells[prefix[0]]) if prefix else [sheet.stem * several] * len(cells)
    # As max_features, 1 is one feature and 1.0 is all. Only `params` still tells them apart.
    params = " ".join(str(row.get("params", "")) for row in rows)
    stated = re.findall(r"""(\w+)['"]: (-?\d+)(\.0|)[,}]""", params)
    twofold = {(name, n) for name, n, end in stated if end} & {e[:2] for e in stated if not e[2]}
    settings = [_setting(row, twofold) for row in rows]
    named = [" ".join(filter(None, pair)) for pair in zip(titles, settings, strict=True)]
    sheet = sheet.assign({"candidate": [name or sheet.stem or "model" for name in named]})
    own = re.compile(rf"{_DERIVED.pattern}|{_TIME.pattern}|params|param_.+", re.IGNORECASE)
    others = [name for name in sheet.columns if not (own.fullmatch(name) or is_unnamed(name))]
    scores = list(filter(_SPLIT.fullmatch, sheet.columns))
    again, cells = pd.Series(sheet.groups(others), cells.index).duplicated(), sheet.cells
    # With other scores and every setting repeated, they are likelier to be searches stacked.
    have_other_scores = sheet.count(others + scores) > sheet.count(others)
    if not again.any() or (have_other_scores and cells["candidate"].duplicated(keep=False).all()):
        return sheet
    twice = listing(cells["candidate"][again].unique(), most=3)
    return sheet.having(cells[~again], note=f"The search drew {twice} again; the first counts.")


def _setting(row: Mapping[Any, Any], twofold: set[tuple[str, str]]) -> str:
    """'C=1, kernel=rbf'. An empty cell is None if `params` has it, and else does not apply."""
    stated = str(row.get("params", ""))
    parts = []
    for column, cell in row.items():
        if column.casefold().startswith("param_"):
            name = column[len("param_") :]
            text = re.sub(r"^(-?\d+)\.0$", r"\1", " ".join(label(cell).split()))
            entry = re.search(rf"""['"]{re.escape(name)}['"]: ?([^,}}]*)""", stated)
            if entry and (name, text) in twofold:
                text = entry[1]
            if text or entry:
                parts.append(f"{name}={text or None}")
    return ", ".join(parts) or stated.strip("{}")


def adapt_splits(sheet: Sheet) -> Sheet | None:
    """`cross_validate` has a row for each split, in order, with nothing to name it by."""
    found = set(map(plain, sheet.columns))
    if not ({"fittime", "scoretime"} <= found and any(name[:4] == "test" for name in found)):
        return None
    sheet = replace(sheet, goals=_negated(sheet))
    keyed = keys.with_usual_keys(sheet)
    if "fold" in keyed.roles or sheet.called(*SPARE_NAMES["fold"]) or ROW in sheet.taken:
        return sheet
    seeds = [] if "run" in keyed.roles else sheet.called(*SPARE_NAMES["run"])
    if "candidate" not in keyed.roles:
        texts = [name for name in keyed.free if is_text(sheet.cells[name])]
        sheet = sheet.knowing(candidate=keys.one_of(sheet, "candidate", texts) or [FILE])
    folds = sheet.cells.groupby(sheet.groups([*sheet.taken, *keyed.taken, *seeds])).cumcount()
    # Groups of unequal size are more likely a row pasted twice.
    if not folds.any() or folds.value_counts().nunique() > 1:
        return sheet
    note = "" if "n_test" in sheet.cells else _folds_note(folds.max() + 1)
    return sheet.assign({"fold": folds}).noting(note).remarking("cross_validate")
