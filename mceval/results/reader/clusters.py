"""Each case once, under a name of its own, in one cluster, and with what describes it."""

from itertools import chain

import numpy as np

from mceval.base.errors import InputError
from mceval.base.options import reading
from mceval.base.tolerance import Flags
from mceval.base.words import listing
from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader import columns, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.layout import Layout
from mceval.results.reader.sheet import Sheet
from mceval.results.table import KEYS, NOUNS


def is_as_read(sheet: Sheet) -> bool:
    """Whether it has the columns of a table of cases that was read before."""
    return sheet.columns[0] == "candidate" and CASE in sheet.columns[: len(KEYS)]


def with_descriptions(sheet: Sheet) -> Sheet:
    """With its cluster, and with what only describes a case set apart from keys and metrics."""
    texts = sheet.called(*names.CASE_NAMES, *names.ROW_NAMES)
    if is_as_read(sheet):
        texts += sheet.called(*chain(*names.KEY_NAMES.values()))
    if TRUTH not in sheet.roles:
        texts += [*filter(names.is_truth, sheet.free), *sheet.called(*names.LABEL_NAMES[:6])]
    for name in sheet.called(*names.TASK_NAMES, "name", "data", "function"):
        if sheet.count([name, *sheet.roles[CASE]]) == sheet.count([name]) > 2:
            texts.append(name)
    sheet = sheet.describing(name for name in texts if name not in KEYS)
    untaken = [name for name in sheet.columns if name not in sheet.taken]
    sources = sheet.roles.get(CLUSTER) or sheet.called(CLUSTER, "clusterid", among=untaken)[:1]
    if not sources:
        return sheet.without_clashes({CLUSTER} & {*untaken})
    cluster = keys.joined([columns.labels(keys.source(sheet, name, {})) for name in sources])
    if sources == [CLUSTER]:
        # The column that it was made from stands beside it, and is no metric either.
        sources = [
            name for name in untaken if columns.sample(sheet.cells[name]) == columns.sample(cluster)
        ]
    else:
        sheet = sheet.without_clashes({CLUSTER} & {*untaken})
    texts = [name for name in sources if name in keys.with_usual_keys(sheet).free]
    return sheet.assign({CLUSTER: cluster}).describing([CLUSTER, *texts])


def told_apart(sheet: Sheet, layout: Layout) -> Sheet:
    """Where ids start anew in each data set, fold or cluster, that joins the case's name."""
    cells = sheet.cells
    if CASE not in cells:
        return sheet
    _refuse_training_cases(sheet, layout)
    if CLUSTER in cells and (empty := cells[CLUSTER] == "").any():
        place = sheet.place(empty.idxmax())
        raise InputError(f"{place}: the cluster is empty. Give a lone case a cluster of its own.")
    for group in (name for name in ("dataset", CLUSTER, "fold") if name in cells):
        # Each candidate and each run may have folds of its own.
        within = [CASE] if group == "dataset" else ["candidate", "run", CASE]
        if sheet.count([*within, group]) == sheet.count(within):
            continue
        if group == "fold" and TRUTH in cells and not departures(sheet, TRUTH).any():
            own = list(sheet.origins["fold"] or ["fold"])
            raise sheet.question(
                "each fold has the same cases, with the same true labels.",
                Way({"run": own}, "if each fold's model predicts them all"),
                Way({CASE: [*own, *sheet.origins[CASE]]}, "if they are others"),
            )
        sheet = sheet.assign({CASE: keys.joined([cells[group], sheet.cells[CASE]])})
        sheet = sheet.remarking(f"ids start anew in each {NOUNS.get(group, group)}")
    if CLUSTER in cells:
        refuse_two(sheet, CLUSTER, "clusters")
    return sheet


def refuse_two(sheet: Sheet, column: str, plural: str) -> None:
    """Raise if a case has two values in this column."""
    if not (odd := departures(sheet, column)).any():
        return
    cells, second = sheet.cells, sheet.cells.index[int(odd.argmax())]
    first = (cells[CASE] == cells[CASE][second]).idxmax()
    a, b = (
        f"{columns.label(cells[column][row])!r} in {sheet.place(row)}" for row in (first, second)
    )
    raise InputError(
        f"Case {cells[CASE][second]} has two {plural}: {a}, and {b}. Correct one, or use "
        f"{reading(case='none')} if the rows are unrelated."
    )


def departures(sheet: Sheet, column: str) -> Flags:
    """The rows that differ from the first of their case, by more than single precision does."""
    case = sheet.groups([CASE])
    first = np.unique(case, return_index=True)[1][case]
    if sheet.cells[column].dtype.kind == "f":
        values = sheet.cells[column].to_numpy()
        return np.asarray(~np.isclose(values, values[first], rtol=1e-6, atol=0, equal_nan=True))
    codes = sheet.groups([column])
    return np.asarray(codes != codes[first])


def _refuse_training_cases(sheet: Sheet, layout: Layout) -> None:
    for name in sheet.called("split", "set", "subset", "partition", "phase", among=sheet.columns):
        parts = list(columns.labels(sheet.cells[name]).cat.categories)
        trained = [part for part in parts if names.plain(part) in ("train", "training")]
        if trained and parts != trained and not layout.keeps(name):
            raise sheet.question(
                f"the column {name!r} says that some cases are from training.",
                Way({"dataset": name, "exclude": trained}, "to leave them out"),
                Way({"keep": name}, "if they count like the others"),
            )


def grouping_note(sheet: Sheet) -> str:
    """Where a column puts the cases in groups, which then may not be independent."""
    if CASE not in sheet.cells or CLUSTER in sheet.cells:
        return ""
    named = (*names.CASE_NAMES, *names.TASK_NAMES, "dataset", "run")
    groups = {
        (sheet.origins.get(name) or [name])[0]: count
        for name in sorted(sheet.columns, key=lambda name: name in KEYS)
        if name != CASE and (names.is_group(name) or names.plain(name) in named)
        if 1 < (count := sheet.count([name])) < sheet.count([CASE]) == sheet.count([CASE, name])
    }
    if not groups:
        return ""
    found = listing(f"{name} ({count:,} groups)" for name, count in groups.items())
    flag = reading(cluster=next(iter(groups)))
    return (
        f"The cases count as independent, though they share {found}. If those of a group are "
        f"alike, and new cases would come from new groups, use {flag}."
    )
