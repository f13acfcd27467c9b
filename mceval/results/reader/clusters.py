"""Each case once, under a name of its own, in one cluster, and with what describes it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import reading
from mceval.base.tolerance import Flags
from mceval.base.words import listing
from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader import keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import count_distinct, sample
from mceval.results.reader.keys import Chosen
from mceval.results.reader.sheet import Sheet, class_of, label, labels
from mceval.results.table import KEYS, NOUNS, count_groups, group_codes


def is_as_read(sheet: Sheet) -> bool:
    """Whether it has the columns of a table of cases that was read before."""
    return sheet.columns[0] == "candidate" and CASE in sheet.columns[: len(KEYS)]


def with_descriptions(sheet: Sheet, flags: Chosen) -> Sheet:
    """With its cluster, and with what only describes a case set apart from keys and metrics."""
    own = keys.only_keys(flags)
    case = [name for name in keys.columns_for(sheet, CASE, flags[CASE]) if name in sheet.cells]
    sheet = keys.coded(sheet, case)
    cells, free = sheet.cells, [name for name in sheet.columns if name not in keys.taken(own)]
    usual = [spelling for own in names.KEY_NAMES.values() for spelling in own]
    texts = keys.named(sheet, free, usual) if is_as_read(sheet) else []
    texts += keys.named(sheet, free, names.CASE_NAMES + names.ROW_NAMES)
    if TRUTH not in flags:
        texts += [c for c in free if names.is_truth(c) or names.plain(c) in names.LABEL_NAMES[:6]]
    for name in keys.named(sheet, free, (*names.TASK_NAMES, "name", "data", "function")):
        count = count_distinct(cells, [name])
        if case and count_distinct(cells, [name, *case]) == count > 2:
            texts.append(name)
    sheet = replace(sheet, texts=(*sheet.texts, *(name for name in texts if name not in KEYS)))
    sources = keys.columns_for(sheet, CLUSTER, flags.get(CLUSTER, ()))
    sources = sources or keys.named(sheet, free, [CLUSTER, "clusterid"])[:1]
    if not sources:
        return sheet.renamed({CLUSTER: f"{CLUSTER} (as read)"} if CLUSTER in free else {})
    cluster = keys.key_from(sheet, sources)
    if sources == [CLUSTER]:
        # The column that it was made from stands beside it, and is no metric either.
        sources += [c for c in free if sample(cells[c]) == sample(cluster)]
    elif CLUSTER in free:
        sheet = sheet.renamed({CLUSTER: f"{CLUSTER} (as read)"})
    keyed = keys.taken(keys.named_keys(sheet, own))
    texts = [CLUSTER, *(name for name in sources if name in sheet.cells and name not in keyed)]
    sheet = sheet.having(sheet.cells.assign(**{CLUSTER: cluster}))
    return replace(sheet, texts=(*sheet.texts, *texts))


def told_apart(sheet: Sheet) -> Sheet:
    """Where ids start anew in each data set, fold or cluster, that joins the case's name."""
    if CASE not in sheet.cells:
        return sheet
    cells = sheet.cells
    if CLUSTER in cells and (empty := (labels(cells[CLUSTER]) == "").to_numpy()).any():
        place = sheet.where(cells.index[int(empty.argmax())], "")
        raise InputError(f"{place}: the cluster is empty. Give a lone case a cluster of its own.")
    for group in (name for name in ("dataset", CLUSTER, "fold") if name in cells):
        # Each candidate and each run may have folds of its own.
        within = [k for k in ("candidate", "run") if k in cells and group != "dataset"]
        if _varies_within(cells, group, [*within, CASE]):
            if group == "fold" and TRUTH in cells and not _varies_within(cells, TRUTH, [CASE]):
                own = list(sheet.origins.get("fold") or ["fold"])
                raise sheet.unclear(
                    "each fold has the same cases, with the same true labels.",
                    [
                        Way({"run": own}, "if each fold's model predicts them all"),
                        Way({CASE: [*own, *sheet.origins.get(CASE, ())]}, "if they are others"),
                    ],
                )
            cells = cells.assign(**{CASE: keys.joined([cells[group], cells[CASE]])})
            remark = f"ids start anew in each {NOUNS.get(group, group)}"
            sheet = sheet.having(cells, remark=remark)
    if CLUSTER in cells:
        refuse_two(sheet, CLUSTER, "clusters")
    return sheet


def paired_by_order(sheet: Sheet) -> Sheet:
    """Predictions with no key are of the same cases if their true labels come in the same order."""
    cells = sheet.cells
    lists = [key for key in ("candidate", "run") if key in cells]
    if count_groups(cells, [CASE]) < len(cells) or count_groups(cells, lists) == 1:
        return sheet
    place = cells.groupby(group_codes(cells, lists)).cumcount() + 1
    truth = cells[TRUTH] if cells[TRUTH].dtype.kind == "f" else labels(cells[TRUTH], class_of)
    placed = cells.assign(**{CASE: labels(place), TRUTH: truth})
    described = [name for name in (TRUTH, CLUSTER, "dataset") if name in cells]
    is_even = place.max() * count_groups(cells, lists) == len(cells)
    if is_even and not any(_departures(placed, name).any() for name in described):
        note = "Cases are paired by their order, as their true labels agree row by row."
        return sheet.having(cells.assign(**{CASE: placed[CASE]}), note=note)
    if count_groups(cells, lists) > count_groups(cells, ["candidate"]):
        raise sheet.unclear(
            "nothing says which rows of different runs are the same case.",
            [Way({CASE: keys.NONE}, "if no case comes twice")],
            "Or else add a column that names the cases.",
        )
    return sheet.noting(
        "The cases are not paired, as no column names them and their order differs."
    )


def refuse_two(sheet: Sheet, column: str, plural: str) -> None:
    """Raise if a case has two values in this column."""
    cells = sheet.cells
    if not _varies_within(cells, column, [CASE]) or not (odd := _departures(cells, column)).any():
        return
    row = int(odd.argmax())
    first = int((cells[CASE] == cells[CASE].iloc[row]).argmax())
    a, b = (
        f"{label(cells[column].iloc[i])!r} in {sheet.where(cells.index[i], '')}"
        for i in (first, row)
    )
    raise InputError(
        f"Case {cells[CASE].iloc[row]} has two {plural}: {a}, and {b}. Correct one, or use "
        f"{reading(case='none')} if the rows are unrelated."
    )


def _departures(cells: pd.DataFrame, column: str) -> Flags:
    """The rows that differ from the first of their case, by more than single precision does."""
    case = group_codes(cells, [CASE])
    first = np.unique(case, return_index=True)[1][case]
    if cells[column].dtype.kind == "f":
        values = cells[column].to_numpy()
        return np.asarray(~np.isclose(values, values[first], rtol=1e-6, atol=0, equal_nan=True))
    codes = group_codes(cells, [column])
    return np.asarray(codes != codes[first])


def _varies_within(cells: pd.DataFrame, column: str, others: list[str]) -> bool:
    return count_groups(cells, [*others, column]) > count_groups(cells, others)


def refuse_training_cases(sheet: Sheet, keep: Collection[str]) -> None:
    """Raise if a column says that some cases were trained on, and others held out."""
    for name in keys.named(sheet, sheet.columns, ["split", "set", "subset", "partition", "phase"]):
        parts = list(labels(sheet.cells[name]).cat.categories)
        trained = [part for part in parts if names.plain(part) in ("train", "training")]
        if trained and parts != trained and name.casefold() not in map(str.casefold, keep):
            raise sheet.unclear(
                f"the column {name!r} says that some cases are from training.",
                [
                    Way({"dataset": name, "exclude": trained}, "to leave them out"),
                    Way({"keep": name}, "if they count like the others"),
                ],
            )


def grouping_note(sheet: Sheet) -> str:
    """Where a column puts the cases in groups, which then may not be independent."""
    cells = sheet.cells
    if CASE not in cells or CLUSTER in cells:
        return ""
    spellings = {*names.CASE_NAMES, *names.TASK_NAMES}
    named = [c for c in sheet.columns if names.is_group(c) or names.plain(c) in spellings]
    named = [name for name in named if name not in KEYS]
    cases, groups = count_groups(cells, [CASE]), {}
    for name in (*named, *(key for key in ("dataset", "run") if key in cells)):
        count = count_groups(cells, [name])
        if 1 < count < cases and count_groups(cells, [CASE, name]) == cases:
            groups[(sheet.origins.get(name) or [name])[0]] = count
    if not groups:
        return ""
    found = listing(f"{name} ({count:,} groups)" for name, count in groups.items())
    flag = reading(cluster=next(iter(groups)))
    return (
        f"The cases count as independent, though they share {found}. If those of a group are "
        f"alike, and new cases would come from new groups, use {flag}."
    )
