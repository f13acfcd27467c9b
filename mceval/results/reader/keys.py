"""Which columns are the candidate, the data set, the run and the fold, and the keys they make."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, CLUSTER
from mceval.results.reader import names
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import Column, filled, is_string, label, labels, sample, varies
from mceval.results.reader.header import unmarked
from mceval.results.reader.numerals import TRUTHS, is_missing, is_number
from mceval.results.reader.sheet import FAILED, FILE, FOLDER, METRIC, NONE, ROW, Sheet
from mceval.results.table import KEYS, NOUNS, group_codes, keys_of

JOIN = " / "
_NUMBER = re.compile(r"[-+]?[0-9]{1,40}(,0{1,2}|(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?)")


def as_spelled(sheet: Sheet, must_exist: bool) -> Sheet:
    """With the columns of its roles as it spells them. A tool's adapter may yet add some."""

    def spelled(role: str, name: str) -> str:
        is_held = name.strip().casefold() in map(str.casefold, sheet.columns)
        is_virtual = name in (FILE, FOLDER, ROW) and role in (*KEYS, CLUSTER)
        is_virtual |= (role, name) == (CASE, NONE)
        if name in sheet.cells or (not is_held and (is_virtual or not must_exist)):
            return name
        try:
            return choose(label(name), [own for own in sheet.columns if own != FAILED], "column")
        except InputError as error:
            raise sheet.error(f"{option(role, name)}: {error}") from None

    roles = {role: [spelled(role, name) for name in own] for role, own in sheet.roles.items()}
    return replace(sheet, roles=roles)


def coded(sheet: Sheet) -> Sheet:
    """With its likely keys as names, so that a million rows are spelled only once."""
    if len(sheet.cells) < 10_000:
        return sheet
    likely = [*filter(names.is_key_name, sheet.columns), *sheet.called(*names.CASE_NAMES, "id")]
    return sheet.assign({c: labels(sheet.cells[c]) for c in likely if is_string(sheet.cells[c])})


def with_usual_keys(sheet: Sheet) -> Sheet:
    """With a role for each column that has the usual name of a key."""
    cells = sheet.cells
    # The candidate comes last, as the other keys may show which of two columns it is.
    for key in (key for key in ("dataset", "run", "fold", "candidate") if key not in sheet.roles):
        own = [name for name in sheet.free if name == key] or sheet.called(key)
        usual = sheet.called(*names.KEY_NAMES[key])
        # Beside `model`, a column `candidate` of true and false only marks some models.
        is_flag = own and usual and all(text.casefold() in TRUTHS for text in filled(cells[own[0]]))
        options = own if own and not is_flag else usual
        if key != "candidate":
            options = [name for name in options if filled(cells[name])]
        elif not options and CASE in sheet.roles:
            options = sheet.called(*names.SERVICE_NAMES)
        elif options[1:] and sheet.count(sheet.taken + sheet.called(*names.SEED_NAMES)) > 1:
            # A name for each row, such as iris_svm, yields to one that recurs.
            options = [name for name in options if 1 < sheet.count([name]) < len(cells)] or options
        sheet = sheet.knowing(**{key: one_of(sheet, key, options)})
    return sheet


def with_spare_keys(sheet: Sheet, among: Sequence[str], always: bool = False) -> Sheet:
    """Columns such as `seed` become keys where they tell rows apart. A case has only tries."""
    spare = {key: names.SPARE_NAMES[key] for key in ("dataset", "fold", "run")}
    spare |= {"dataset": [], "run": names.TRY_NAMES} if CASE in sheet.roles else {}
    for key, spellings in spare.items():
        for name in (c for spelling in spellings for c in sheet.called(spelling, among=among)):
            if key in sheet.roles or name in sheet.taken:
                continue
            # A `split` of train and test is no fold.
            fits = key != "fold" or all(re.search(r"\d", t) for t in sample(sheet.cells[name]))
            known = [*sheet.taken, METRIC, *({CLUSTER} & set(sheet.texts))]
            if always or (fits and sheet.count([*known, name]) > sheet.count(known)):
                sheet = sheet.knowing(**{key: [name]})
    return sheet


def one_of(sheet: Sheet, key: str, options: list[str]) -> list[str]:
    """The one column that can be this key. A column that never changes yields to one that does."""
    if len(options) > 1:
        options = [name for name in options if varies(sheet.cells[name])] or options[:1]
    if len(options) > 1:
        raise sheet.question(
            f"the columns {listing(map(repr, options))} could each be the {NOUNS[key]}.",
            *(Way({key: name}, f"if {name!r} is") for name in options[:4]),
            Way({key: options[:2]}, "to join them"),
        )
    return options


def with_keys(sheet: Sheet) -> Sheet:
    """With the keys first, as text, in place of the columns that they are made from."""
    new = {key: own for key, own in sheet.roles.items() if key in KEYS and key not in sheet.origins}
    made = {key: sheet.cells[key] for key in sheet.origins}
    for key in sorted(new, key=lambda key: ROW in new[key]):
        made[key] = joined([_spelled(source(sheet, name, made), key) for name in new[key]])
    if not new:
        return sheet
    rest = sheet.having(sheet.cells.drop(columns=sheet.taken, errors="ignore"))
    keys = pd.DataFrame({key: made[key] for key in KEYS if key in made})
    first = {key: own[0] for key, own in new.items() if own[0] in sheet.cells}
    # The summary says where each key came from, unless that has no name of its own.
    unnamed = {name for name in sheet.taken if name[0] == " " or names.is_unnamed(name)}
    origins = {key: [name for name in own if name not in unnamed] for key, own in new.items()}
    keyed = replace(
        sheet,
        cells=pd.concat([keys, rest.without_clashes(KEYS).cells], axis="columns"),
        where=lambda index, column: sheet.where(index, first.get(column, column)),
        roles={**sheet.roles, **{key: [key] for key in new}},
        origins={**sheet.origins, **origins},
    )
    return _without_blank_keys(keyed)


def source(sheet: Sheet, name: str, made: Mapping[str, Column]) -> Column:
    """A column, or what stands for one. Rows are counted among those that share the keys `made`."""
    if name in sheet.cells:
        return sheet.cells[name]
    if name == FILE:
        # Beside the folder, the file is known by its path below that.
        by_folder = FOLDER in sheet.taken
        return sheet.by_file(lambda own: (by_folder and own.in_folder) or own.stem or "model")
    if name == FOLDER:
        return sheet.by_file(lambda own: own.folder or "model")
    groups = sheet.assign(made).groups([*made, METRIC, *({CLUSTER} & set(sheet.texts))])
    return sheet.cells.groupby(groups).cumcount() + 1


def joined(parts: Sequence[Column]) -> Column:
    """Columns of names as one."""
    if len(parts) == 1:
        return parts[0]
    frame = pd.DataFrame(dict(enumerate(parts))).rename(columns=str)
    codes = pd.Series(group_codes(frame, list(frame.columns)), index=frame.index)
    rows = frame[~codes.duplicated()].to_numpy().tolist()
    return labels(codes, lambda code: JOIN.join(rows[code]) if any(rows[code]) else "")


def _spelled(column: Column, key: str) -> Column:
    """1, 01 and 1.0 are one run. So are the cases 7 and 7.0, as pandas writes it beside a gap."""

    def spell(text: str) -> str:
        text = unmarked(text)
        if key in ("run", "fold") and _NUMBER.fullmatch(text):
            digits = f"{Decimal(text.replace(',', '.')):f}"
            return digits.rstrip("0").rstrip(".") if "." in digits else digits
        return re.sub(r"^(\d+)\.0$", r"\1", text) if key == CASE else text

    column = labels(column)
    is_plain = column.cat.categories.str.fullmatch("0|[1-9][0-9]*|[A-Za-z].*").all()
    return column if is_plain else labels(column, spell)


def _without_blank_keys(sheet: Sheet) -> Sheet:
    """Every row needs every key, unless it is a total or has no numbers."""
    cells, keys = sheet.cells, keys_of(sheet.cells)
    blank, left = (cells[keys] == "").any(axis="columns"), []
    for index, row in cells[blank].iterrows():
        texts = [label(cell) for name, cell in row.items() if not names.is_unnamed(str(name))]
        texts = [text for text in texts if not is_missing(text)]
        if total := next((row[key] for key in keys if names.is_summary(row[key])), ""):
            left.append(repr(total))
        elif any(map(is_number, texts)) or (row["candidate"] and texts[1:]):
            empty = next(key for key in keys if row[key] == "")
            raise InputError(
                f"{sheet.place(index, empty)}: the {NOUNS[empty]} is empty. "
                "Fill it in on every row, or delete the row if it is not a result."
            )
        else:
            left.append(f"{sheet.place(index)}, which has no numbers")
    if blank.all():
        raise sheet.error("there are no rows of results. Check that the export finished.")
    note = f"Left out, as not results: {listing(dict.fromkeys(left), most=4)}."
    return only(sheet, ~blank).noting(note) if left else sheet


def only(sheet: Sheet, rows: Column) -> Sheet:
    """With only these rows, and only their names among those that the keys know."""
    cells = sheet.cells[rows]
    return sheet.having(cells).assign({key: labels(cells[key]) for key in keys_of(cells)})
