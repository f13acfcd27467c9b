"""Which columns are the candidate, the data set, the run and the fold."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, CLUSTER
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import count_distinct, is_blank, is_empty, sample, varies
from mceval.results.reader.header import unmarked
from mceval.results.reader.names import (
    KEY_NAMES,
    SERVICE_NAMES,
    SPARE_NAMES,
    TRY_NAMES,
    is_unnamed,
    plain,
)
from mceval.results.reader.numerals import TRUTHS
from mceval.results.reader.sheet import Sheet, is_whole, label, labels
from mceval.results.table import KEYS, NOUNS, group_codes

Chosen = dict[str, list[str]]

# What a flag may name besides a column: the file's name, its folder's, and a count of repeats.
FILE, FOLDER, ROW = "file", "folder", "row"
NONE = "none"  # for the case: each row is one of its own
NUMBER = " number"  # of such a row; no file has a column of this name
JOIN = " / "


def named_keys(sheet: Sheet, flags: Mapping[str, Sequence[str]]) -> Chosen:
    """The columns that the flags name, and for the other keys those with a usual name."""
    flags = only_keys(flags)
    chosen = {key: columns_for(sheet, key, names) for key, names in flags.items()}
    # The candidate comes last, as the other keys may show which of two columns it is.
    for key in (key for key in ("dataset", "run", "fold", "candidate") if key not in chosen):
        free = untaken(sheet, chosen)
        own = [name for name in free if name == key] or named(sheet, free, [key])
        usual = named(sheet, free, KEY_NAMES[key])
        # Beside `model`, a column `candidate` of true and false only marks some models.
        options = usual if not own or (usual and _is_flag(sheet.cells[own[0]])) else own
        if key == "candidate" and not options and CASE in chosen:
            options = named(sheet, free, SERVICE_NAMES)
        if key == "candidate" and len(options) > 1:
            options = _without_row_names(sheet.cells, options, taken(chosen))
        if found := one_of(sheet, key, options):
            chosen[key] = found
    chosen = {key: chosen[key] for key in (*flags, *KEYS) if key in chosen}
    empty = [key for key in KEYS[1:] if key in chosen and key not in flags]
    return {k: v for k, v in chosen.items() if k not in empty or not is_blank(sheet.cells[v[0]])}


def _is_flag(column: "pd.Series[Any]") -> bool:
    return all(text.casefold() in (*TRUTHS, "") for text in sample(column))


def _without_row_names(cells: pd.DataFrame, options: list[str], others: set[str]) -> list[str]:
    """A name for each row, such as iris_svm, yields to one that recurs across the other keys."""
    beside = [name for name in cells if name in others or plain(str(name)) in SPARE_NAMES["run"]]
    recurring = [name for name in options if 1 < count_distinct(cells, [name]) < len(cells)]
    return recurring if recurring and any(varies(cells[name]) for name in beside) else options


def taken(chosen: Chosen) -> set[str]:
    """The columns that serve as keys."""
    return {name for names in chosen.values() for name in names}


def untaken(sheet: Sheet, chosen: Chosen) -> list[str]:
    """The columns that may yet be keys or metrics."""
    used = taken(chosen).union(sheet.texts)
    return [name for name in sheet.columns if name not in used]


def only_keys(flags: Mapping[str, Sequence[str]]) -> Chosen:
    """Without the flags that name the cluster, the truth and the failures."""
    return {key: list(names) for key, names in flags.items() if key in KEYS}


def named(sheet: Sheet, columns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those of the columns that go by one of these names, and hold something."""
    return [c for c in columns if plain(c) in names and not is_empty(sheet.cells[c])]


def one_of(sheet: Sheet, key: str, options: list[str]) -> list[str]:
    """The one column that can be this key. A column that never changes yields to one that does."""
    if len(options) > 1:
        options = [name for name in options if varies(sheet.cells[name])] or options[:1]
    if len(options) > 1:
        ways = [Way({key: name}, f"if {name!r} is") for name in options[:4]]
        raise sheet.unclear(
            f"the columns {listing(map(repr, options))} could each be the {NOUNS[key]}.",
            [*ways, Way({key: options[:2]}, "to join them")],
        )
    return options


def columns_for(sheet: Sheet, flag: str, typed: Sequence[str]) -> list[str]:
    """The columns that a flag names, as the sheet spells them."""
    return [name if name in sheet.cells else _column(sheet, flag, name) for name in typed]


def _column(sheet: Sheet, key: str, name: str) -> str:
    virtual = [v for v in (FILE, FOLDER, ROW) if v not in map(str.casefold, sheet.columns)]
    if name in virtual or (key, name) == (CASE, NONE):
        return name
    try:
        return choose(label(name), sheet.columns, "column")
    except InputError as error:
        raise sheet.error(f"{option(key, name)}: {error}") from None


def repeat(sheet: Sheet, columns: Sequence[str]) -> bool:
    """Whether two rows agree on all of these columns that it has."""
    present = [name for name in dict.fromkeys(columns) if name in sheet.cells]
    return count_distinct(sheet.cells, present) < len(sheet.cells)


def coded(sheet: Sheet, columns: Sequence[str]) -> Sheet:
    """With these columns as names, so that millions of rows are spelled only once."""
    if len(sheet.cells) < 10_000:
        return sheet
    columns = [c for c in columns if sheet.cells[c].dtype != "category" and c != NUMBER]
    return sheet.having(sheet.cells.assign(**{c: labels(sheet.cells[c]) for c in columns}))


def spare_names(have: Collection[str]) -> Mapping[str, Sequence[str]]:
    """For each key that is lacking, the names that may stand for it. A case has only tries."""
    spare = {key: SPARE_NAMES[key] for key in ("dataset", "fold", "run")}
    spare |= {"dataset": [], "run": TRY_NAMES} if CASE in have else {}
    return {key: spellings for key, spellings in spare.items() if key not in have}


def spare_keys(cells: pd.DataFrame, keys: Sequence[str], have: Sequence[str]) -> Chosen:
    """Columns such as `seed` become keys if they tell apart rows that `keys` do not."""
    chosen: Chosen = {}
    keys, count = list(keys), count_distinct(cells, keys)
    for key, spellings in spare_names(have).items():
        for spelling in spellings:
            for name in (name for name in cells if plain(str(name)) == spelling):
                if count == len(cells) or key in chosen:
                    continue
                # A `split` of train and test is no fold.
                if key == "fold" and not all(re.search(r"\d", t) for t in sample(cells[name])):
                    continue
                if (finer := count_distinct(cells, [*keys, str(name)])) > count:
                    chosen[key], count = [str(name)], finer
                    keys.append(str(name))
    return chosen


def set_keys(sheet: Sheet, chosen: Chosen) -> Sheet:
    """Put the keys first, as text, in place of the columns that they are made from."""
    cells = sheet.cells
    made: dict[str, pd.Series[Any]] = {}
    for key in sorted(chosen, key=lambda key: ROW in chosen[key]):
        spell = {"run": _number_label, "fold": _number_label, CASE: _id_label}.get(key, _name_label)
        parts = [_source(sheet, name, made, FOLDER in taken(chosen)) for name in chosen[key]]
        parts = [labels(part, label if is_whole(part) else spell) for part in parts]
        made[key] = parts[0] if len(parts) == 1 else joined(parts)
    rest = cells[[name for name in sheet.columns if name not in taken(chosen)]]
    clashes = {name: f"{name} (as read)" for name in rest if name in KEYS}
    keys = pd.DataFrame({key: made[key] for key in KEYS if key in made}, index=cells.index)
    origins = {key: sheet.origins.get(names[0], names) for key, names in chosen.items()}
    first = {key: names[0] for key, names in chosen.items() if names[0] in cells}
    return replace(
        sheet,
        cells=pd.concat([keys, rest.rename(columns=clashes)], axis="columns"),
        where=lambda index, column: sheet.where(index, first.get(column, column)),
        origins={
            key: [n for n in names if not is_unnamed(n) and n[0] != " "]
            for key, names in origins.items()
        },
    )


def key_from(sheet: Sheet, columns: Sequence[str]) -> "pd.Series[Any]":
    """The names that these columns make together."""
    parts = [labels(_source(sheet, name, {}, False)) for name in columns]
    return joined(parts) if parts[1:] else parts[0]


def _source(
    sheet: Sheet, name: str, made: Mapping[str, "pd.Series[Any]"], by_folder: bool
) -> "pd.Series[Any]":
    if name in sheet.cells:
        return sheet.cells[name]
    if name == FILE:
        # Beside the folder, the file is known by its path below that.
        return sheet.by_file(lambda own: (by_folder and own.in_folder) or own.stem or "model")
    if name == FOLDER:
        return sheet.by_file(lambda own: own.folder or "model")
    others = pd.DataFrame(made, index=sheet.cells.index)
    if CLUSTER in sheet.texts:
        others[CLUSTER] = sheet.cells[CLUSTER]
    return others.groupby(group_codes(others, list(others.columns))).cumcount() + 1


def joined(parts: Sequence["pd.Series[Any]"]) -> "pd.Series[Any]":
    """Columns of names as one."""
    frame = pd.DataFrame(dict(enumerate(parts))).rename(columns=str)
    codes = pd.Series(group_codes(frame, list(frame.columns)), index=frame.index)
    rows = frame[~codes.duplicated()].to_numpy().tolist()
    return labels(codes, lambda code: JOIN.join(rows[code]) if any(rows[code]) else "")


def _name_label(cell: object) -> str:
    return unmarked(label(cell))


def _id_label(cell: object) -> str:
    """pandas writes the id 7 as 7.0 if its column ever had a gap."""
    text = _name_label(cell)
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _number_label(cell: object) -> str:
    """1, 01, 1.0 and 1e0 are one run."""
    text = _name_label(cell)
    if re.fullmatch(r"[-+]?[0-9]{1,40}(,0{1,2}|(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?)", text):
        digits = f"{Decimal(text.replace(',', '.')):f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return text
