"""Which shape a table has, and so where its candidates are: in a column, the header or its name."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.candidates import unnamed_candidate
from mceval.results.reader.columns import count_distinct, holds_labels, is_text, sample
from mceval.results.reader.keys import FILE, Chosen
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.reshape import HEADING, METRIC, VALUE, melt, pivot, value_columns
from mceval.results.reader.rows import means_only, with_keys
from mceval.results.reader.sheet import Sheet, labels
from mceval.results.table import KEYS, NOUNS
from mceval.results.units import factor, unit_in


def tidy(sheet: Sheet, layout: Layout, several: bool) -> Sheet:
    """The sheet with its keys first, as text, and then a column for each metric."""
    chosen = keys.named_keys(sheet, layout.flags)
    free = keys.untaken(sheet, chosen)
    if found := _with_a_metric_a_row(sheet, chosen, free, layout, several):
        return found
    if "candidate" in chosen and not layout.wide:
        sheet = means_only(sheet, free)
    values = [name for name in free if not holds_labels(sheet.cells[name])]
    values = [name for name in values if not is_text(sheet.cells[name])]
    # To ask for a column as the metric is to say that the columns are metrics.
    asked = (layout.metric or "").casefold() in map(str.casefold, values)

    has_candidates = "candidate" in chosen or several or not (chosen or layout.wide)
    key = headings.numbered(sheet.cells, values, several) if has_candidates else ""
    if key and key not in chosen and (layout.wide or not asked):
        # Beside their mean, which criteria may name, they are stacked only on request.
        is_bare = all(map(headings.is_numbered, values))
        if not layout.wide if is_bare else layout.wide or layout.metric:
            return _numbered(sheet, chosen, layout, key, values, several)
        if not is_bare:
            way = Way({"wide": True}, f"to read them as {NOUNS[key]}s")
            sheet = replace(sheet, hint=sheet.unclear("the numbered columns are metrics.", [way]))
    if layout.wide:
        return _wide(sheet, chosen, layout)
    if "candidate" not in chosen and not asked and _has_row_keys(sheet, chosen, free):
        if blocks := headings.crossed(values, several):
            return _crossed(sheet, chosen, blocks)
        results = headings.results_among(sheet.cells, values, layout.keep)
        if headings.are_candidates(sheet.cells, results):
            return _wide(sheet, chosen, layout)

    if "candidate" not in chosen:
        chosen["candidate"] = unnamed_candidate(sheet, chosen, several, [])
        if not (asked or several):
            sheet = replace(sheet, doubt=_doubt(sheet, chosen, values))
    is_open = not (layout.flags or asked or several or key or sheet.doubt)
    if is_open and len(chosen) == 1 and chosen["candidate"] != [FILE]:
        sheet = replace(sheet, hint=_hint(sheet, chosen["candidate"][0], values))
    return with_keys(sheet, chosen)


def _with_a_metric_a_row(
    sheet: Sheet, chosen: Chosen, free: list[str], layout: Layout, several: bool
) -> Sheet | None:
    """A column names the metrics, and one column holds the values, or one for each candidate."""
    metric = keys.named(sheet, free, names.METRIC_NAMES)
    metric = [name for name in metric if is_text(sheet.cells[name])]
    if value := keys.named(sheet, free, names.VALUE_NAMES):
        metric = metric or _tells_metrics_apart(sheet, chosen, free)
        if metric and not layout.wide and not _are_columns(sheet, metric[0]):
            own = min(value, key=lambda name: names.VALUE_NAMES.index(names.plain(name)))
            sheet = sheet.renamed({metric[0]: METRIC, own: VALUE})
            if "candidate" not in chosen:
                chosen["candidate"] = unnamed_candidate(sheet, chosen, several, [METRIC])
            return pivot(sheet.remarking("metric and value in two columns"), chosen, own)
    elif "candidate" not in chosen and (metric := metric or _metric_labels(sheet, free)):
        return _transposed(sheet.renamed({metric[0]: METRIC}), chosen)
    return None


def _tells_metrics_apart(sheet: Sheet, chosen: Chosen, free: list[str]) -> list[str]:
    """A column of any name that holds metrics' names, where rows would repeat without it."""
    cells = sheet.cells
    present = [name for name in keys.taken(chosen) if name in cells]
    for name in free:
        held = sample(cells[name]) if cells[name].dtype.kind not in "fiub" else []
        is_named = names.names_a_metric(name) or (
            "candidate" in chosen and all(map(guess_goal, held))
        )
        if len(held) > 1 and is_named and is_text(cells[name]):
            apart = count_distinct(cells, [*present, name])
            if apart > count_distinct(cells, present):
                return [name]
    return []


def _are_columns(sheet: Sheet, metric: str) -> bool:
    """Some tools name their main metric in one column, and give every metric its own as well."""
    return any(name in sheet.columns for name in sample(sheet.cells[metric]))


def _metric_labels(sheet: Sheet, free: list[str]) -> list[str]:
    """The first column, if it holds the names of metrics, or is that of `describe()`."""
    if not free or 2 * sum(bool(guess_goal(name)) for name in free[1:]) >= len(free[1:]):
        return []
    labels = sample(sheet.cells[free[0]])
    return (
        free[:1]
        if 2 * sum(bool(guess_goal(t)) for t in labels) > len(labels)
        or {"count", "mean", "std"} <= set(labels)
        else []
    )


def _has_row_keys(sheet: Sheet, chosen: Chosen, free: list[str]) -> bool:
    """Whether the rows are named by data set, run or fold, and no column of words adds to that."""
    spare = keys.named(sheet, free, names.SPARE_NAMES["run"] + names.SPARE_NAMES["fold"])
    if not (chosen or spare):
        return False
    if not any(is_text(sheet.cells[name]) for name in free if name not in spare):
        return True
    present = [name for name in (*keys.taken(chosen), *spare) if name in sheet.cells]
    return count_distinct(sheet.cells, present) == len(sheet.cells)


def _doubt(sheet: Sheet, chosen: Chosen, values: list[str]) -> UnclearError | None:
    """The columns were taken for metrics, yet they could be the candidates."""
    [own] = chosen["candidate"]
    is_plain = names.plain(own) in names.SPARE_NAMES["candidate"]
    # gpt_correct and claude_correct are named like metrics, and so are strict_ and loose_correct.
    ends = {names.words(name).rpartition(" ")[2] for name in values}
    are_alike = "case" in chosen and own == FILE and len(ends) == 1 < len(values)
    if is_plain or not (
        are_alike or headings.could_be_candidates(sheet.cells, values, own == FILE)
    ):
        return None
    ways = [Way({"wide": True}, "if each column is a candidate")]
    if own != FILE and "case" not in chosen:
        ways.append(Way({"case": own}, "if each row is also a case of one test set"))
    rows = "the file holds one candidate" if own == FILE else "each row is a candidate"
    return sheet.unclear(
        f"it can be read in two ways, as {listing(map(repr, values), most=4)} could be metrics or "
        "candidates.",
        [*ways, Way({"candidate": own}, f"if {rows}")],
    )


def _hint(sheet: Sheet, candidate: str, values: list[str]) -> UnclearError | None:
    """A leaderboard's columns can be weighed as metrics, or tested over as data sets."""
    if not headings.could_be_datasets(sheet.cells, values):
        return None
    return sheet.unclear(
        f"{listing(map(repr, values), most=4)} are read as metrics.",
        [
            Way({"wide": True, "candidate": candidate}, "if they are data sets"),
            Way({"wide": True}, "if they are candidates"),
        ],
    )


def _transposed(sheet: Sheet, chosen: Chosen) -> Sheet:
    values = value_columns(sheet, [*keys.taken(chosen), METRIC])
    sheet = melt(sheet, chosen, "candidate", {name: {VALUE: name} for name in values})
    return pivot(sheet.remarking("a column for each candidate"), chosen)


def _crossed(sheet: Sheet, chosen: Chosen, blocks: Mapping[str, Mapping[str, str]]) -> Sheet:
    _take_spare_keys(sheet, chosen, "candidate")
    sheet = melt(sheet, chosen, "candidate", blocks)
    return with_keys(sheet.remarking("a column for each candidate and metric"), chosen)


def _numbered(
    sheet: Sheet, chosen: Chosen, layout: Layout, key: str, values: list[str], several: bool
) -> Sheet:
    """A column for each run or fold. The rows of a file for each model are data sets."""
    texts = [name for name in sheet.columns if name not in (*keys.taken(chosen), *values)]
    texts = [name for name in texts if is_text(sheet.cells[name])]
    if several and texts and not chosen:
        chosen["dataset"] = texts[:1]
    if "candidate" not in chosen:
        chosen["candidate"] = unnamed_candidate(sheet, chosen, several, [])
    return _stacked(sheet, chosen, layout, key, values)


def _take_spare_keys(sheet: Sheet, chosen: Chosen, heading: str) -> None:
    free = keys.untaken(sheet, chosen)
    for key, spellings in keys.spare_names(chosen).items():
        spare = keys.named(sheet, free, spellings)
        if spare and key != heading:
            chosen[key] = spare[:1]


def _wide(sheet: Sheet, chosen: Chosen, layout: Layout) -> Sheet:
    heading, as_it_is = "candidate", Way({"wide": False}, "if they are metrics")
    if "candidate" in layout.flags:
        heading = "dataset"
        if "dataset" in chosen:
            problem = "it has a candidate and a data set in each row, and then other columns."
            raise sheet.unclear(problem, [as_it_is])
    elif "candidate" in chosen:
        name = chosen.pop("candidate")[0]
        if is_text(sheet.cells[name]) and names.plain(name) != "name":
            raise sheet.unclear(
                f"{option('wide', True)} means a column for each candidate, but there is a column "
                f"{name!r}.",
                [
                    Way({"wide": True, "candidate": name}, "if the other columns are data sets"),
                    as_it_is,
                    Way({"wide": True, "dataset": name}, "if the rows are data sets"),
                ],
            )
    free = [name for name in sheet.columns if name not in keys.taken(chosen)]
    _take_spare_keys(sheet, chosen, heading)
    if not chosen.keys() & {"dataset", "case"} and heading != "dataset":
        texts = [c for c in free if c not in keys.taken(chosen) and is_text(sheet.cells[c])]
        if texts or not chosen:
            chosen["dataset"] = texts[:1] or free[:1]
            if not texts and any("." in text for text in sample(sheet.cells[free[0]])):
                sheet = sheet.having(sheet.cells.assign(dataset=np.arange(len(sheet.cells)) + 1))
                chosen["dataset"] = ["dataset"]
    values = value_columns(sheet, list(keys.taken(chosen)))
    settled = (*layout.keep, *layout.exclude)
    return _stacked(
        sheet, chosen, layout, heading, headings.results_among(sheet.cells, values, settled)
    )


def _stacked(sheet: Sheet, chosen: Chosen, layout: Layout, key: str, values: list[str]) -> Sheet:
    """One metric, with a column for each name of the key."""
    metric = layout.metric or "value"
    if metric in KEYS:
        raise InputError(
            f"The values cannot be called {metric!r}. Give {option('metric')} another name."
        )
    # Sizes, as in "llama (7B)", are part of a name. Times are what the column is in.
    units = {name: unit_in(name) or sheet.units.get(name, "") for name in values}
    sheet = melt(sheet, chosen, key, {name: {VALUE: name} for name in values})
    if all(factor(unit, "s") for unit in units.values()):
        stated = labels(sheet.cells[HEADING], units.__getitem__)
        sheet = sheet.having(sheet.cells.assign(**{f"{metric} unit": stated}))
    sheet = with_keys(sheet.remarking(f"a column for each {NOUNS[key]}"), chosen)
    return sheet.renamed({VALUE: metric})
