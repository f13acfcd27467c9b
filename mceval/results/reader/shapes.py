"""Which shape a table has, and the moves that bring it to a row for each run: stack and pivot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, STDERR
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.candidates import refuse_repeats, with_candidate
from mceval.results.reader.columns import has_fractions, holds_labels, is_text, labels, sample
from mceval.results.reader.layout import Layout
from mceval.results.reader.limits import check_size
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.numbers import holds_units
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import FAILED, FILE, HEADING, METRIC, ROW, VALUE, Sheet
from mceval.results.table import KEYS, NOUNS, keys_of
from mceval.results.units import factor, unit_in

Blocks = Mapping[str, Mapping[str, str]]  # for each block, its column under each new name


def tidy(sheet: Sheet, layout: Layout) -> Sheet:
    """The sheet with its keys first, as text, and then a column for each metric."""
    is_stated = "candidate" in sheet.roles
    sheet = keys.with_usual_keys(sheet)
    if long := _with_a_metric_a_row(sheet, layout):
        return long
    values, has_candidates = sheet.numeric, "candidate" in sheet.roles
    # To ask for a column as the metric is to say that the columns are metrics.
    is_asked = (layout.metric or "").casefold() in map(str.casefold, values)
    key = headings.numbered(sheet.cells, values, layout.several)
    is_open = has_candidates or layout.several or not (sheet.taken or layout.wide)
    if key and is_open and key not in sheet.roles and (layout.wide or not is_asked):
        # Beside their mean, which criteria may name, they are stacked only on request.
        has_mean = not all(map(headings.is_numbered, values))
        if (has_mean and (layout.wide or layout.metric)) or not (has_mean or layout.wide):
            # The rows of a file for each model are data sets.
            rows = _first_text(sheet) if layout.several and not sheet.taken else []
            sheet = with_candidate(sheet.knowing(dataset=rows), layout)
            return _stacked(sheet, layout, key, values)
        if has_mean:
            way = Way({"wide": True}, f"to read the numbered columns as {NOUNS[key]}s")
            sheet = replace(sheet, hint=sheet.question("each column is a metric.", way).as_note())
    if layout.wide:
        return _wide(sheet, layout, is_stated)
    if not (has_candidates or is_asked) and _has_row_keys(sheet):
        if blocks := headings.crossed(values, layout.several):
            sheet = melt(keys.with_spare_keys(sheet, sheet.free, always=True), "candidate", blocks)
            return keys.with_keys(sheet.remarking("a column for each candidate and metric"))
        if headings.are_candidates(sheet.cells, headings.results_among(sheet, values, layout)):
            return _wide(sheet, layout, is_stated)
    sheet = with_candidate(sheet, layout)
    if not (is_stated or is_asked or key or layout.several or sheet.tool):
        sheet = _with_other_readings(sheet, values, has_candidates)
    return keys.with_keys(sheet)


def _with_a_metric_a_row(sheet: Sheet, layout: Layout) -> Sheet | None:
    """A column names the metrics, and one column holds the values, or one for each candidate."""
    cells, value = sheet.cells, sheet.called(*names.VALUE_NAMES)
    metric = [name for name in sheet.called(*names.METRIC_NAMES) if is_text(cells[name])]
    if value:
        metric = metric or [name for name in sheet.free if _tells_metrics_apart(sheet, name)]
        # Some tools name their main metric in one column, and give every metric its own as well.
        if not metric or layout.wide or set(sample(cells[metric[0]])) & set(sheet.columns):
            return None
        own = min(value, key=lambda name: names.VALUE_NAMES.index(names.plain(name)))
        sheet = with_candidate(sheet.renamed({metric[0]: METRIC, own: VALUE}), layout)
        return pivot(sheet.remarking("metric and value in two columns"), own)
    if "candidate" in sheet.roles or not (metric := metric or _metric_labels(sheet)):
        return None
    sheet = sheet.renamed({metric[0]: METRIC})
    sheet = melt(sheet, "candidate", {name: {VALUE: name} for name in _with_numbers(sheet)})
    return pivot(sheet.remarking("a column for each candidate"))


def _tells_metrics_apart(sheet: Sheet, name: str) -> bool:
    """Whether a column of any name holds metrics' names, and rows would repeat without it."""
    column = sheet.cells[name]
    holds_metrics = "candidate" in sheet.roles and all(map(guess_goal, sample(column)))
    is_named = (names.names_a_metric(name) or holds_metrics) and is_text(column)
    return is_named and sheet.count([*sheet.taken, name]) > sheet.count(sheet.taken)


def _metric_labels(sheet: Sheet) -> list[str]:
    """The first column, if it holds the names of metrics, or is that of `describe()`."""
    if not sheet.free[1:] or headings.are_mostly_metrics(sheet.free[1:], or_half=True):
        return []
    held = sample(sheet.cells[sheet.free[0]])
    is_long = headings.are_mostly_metrics(held) or {"count", "mean", "std"} <= set(held)
    return sheet.free[:1] if is_long else []


def _with_numbers(sheet: Sheet) -> list[str]:
    """The columns of a wide table, where even one that is mostly words may be a candidate's."""
    free = {name: sheet.cells[name] for name in sheet.free if name != METRIC}
    held = [c for c, own in free.items() if not is_text(own) or any(map(is_number, sample(own)))]
    return [name for name in held if not holds_labels(free[name])]


def _first_text(sheet: Sheet) -> list[str]:
    return [name for name in sheet.free if is_text(sheet.cells[name])][:1]


def _has_row_keys(sheet: Sheet) -> bool:
    """Whether the rows are named by data set, run or fold, and no column of words adds to that."""
    known = sheet.taken + sheet.called(*names.SPARE_NAMES["run"], *names.SPARE_NAMES["fold"])
    has_words = any(is_text(sheet.cells[name]) for name in sheet.free if name not in known)
    return bool(known) and not (has_words and sheet.repeats(known))


def _with_other_readings(sheet: Sheet, values: list[str], is_usual: bool) -> Sheet:
    """The columns were taken for metrics, yet they could be candidates, or data sets."""
    [own], shown = sheet.roles["candidate"], listing(map(repr, values), most=4)
    is_usual = is_usual or names.plain(own) in names.SPARE_NAMES["candidate"]
    # gpt_correct and claude_correct are named like metrics, and so are strict_ and loose_correct.
    ends = {names.words(name).rpartition(" ")[2] for name in values}
    are_alike = CASE in sheet.roles and own == FILE and len(ends) == 1 < len(values)
    ways = [Way({"wide": True}, "if each column is a candidate")]
    could_be = not is_usual and headings.could_be_candidates(sheet.cells, values, own == FILE)
    if are_alike or could_be:
        if own != FILE and CASE not in sheet.roles:
            ways.append(Way({CASE: own}, "if each row is also a case of one test set"))
        rows = "the file holds one candidate" if own == FILE else "each row is a candidate"
        problem = f"it can be read in two ways, as {shown} could be metrics or candidates."
        ways.append(Way({"candidate": own}, f"if {rows}"))
        return replace(sheet, doubt=sheet.question(problem, *ways))
    if sheet.taken != [own] or own == FILE or not headings.could_be_datasets(values):
        return sheet
    # A leaderboard's columns can be weighed as metrics, or tested over as data sets.
    way = Way({"wide": True, "candidate": own}, "if they are data sets")
    ways = [way] if is_usual else [way, *ways]
    return replace(sheet, hint=sheet.question(f"{shown} are read as metrics.", *ways).as_note())


def _wide(sheet: Sheet, layout: Layout, is_stated: bool) -> Sheet:
    """A column for each candidate; or for each data set, if the candidate's column `is_stated`."""
    heading = "dataset" if is_stated else "candidate"
    as_it_is = Way({"wide": False}, "if they are metrics")
    if is_stated and "dataset" in sheet.roles:
        raise sheet.question("each row has a candidate, a data set, and other columns.", as_it_is)
    for name in () if is_stated else sheet.roles.get("candidate", ()):
        if is_text(sheet.cells[name]) and names.plain(name) != "name":
            raise sheet.question(
                f"{option('wide', True)} means a column for each candidate, but there is a column "
                f"{name!r}.",
                Way({"wide": True, "candidate": name}, "if the other columns are data sets"),
                as_it_is,
                Way({"wide": True, "dataset": name}, "if the rows are data sets"),
            )
    sheet = sheet.forgetting(heading).knowing(**{heading: [HEADING]})
    sheet = keys.with_spare_keys(sheet, sheet.free, always=True)
    if not (is_stated or sheet.roles.keys() & {"dataset", CASE}):
        rows = _first_text(sheet)
        if not (rows or sheet.taken[1:]):
            rows = [ROW] if has_fractions(sheet.cells[sheet.free[0]]) else sheet.free[:1]
        sheet = sheet.knowing(dataset=rows)
    values = headings.results_among(sheet, _with_numbers(sheet), layout)
    return _stacked(sheet, layout, heading, values)


def _stacked(sheet: Sheet, layout: Layout, key: str, values: list[str]) -> Sheet:
    """One metric, with a column for each name of the key."""
    if (metric := layout.metric or "value") in KEYS:
        raise InputError(f"The values cannot be called {metric!r}. Change {option('metric')}.")
    # Sizes, as in "llama (7B)", are part of a name. Times are what the column is in.
    units = {name: unit_in(name) or sheet.units.get(name, "") for name in values}
    sheet = melt(sheet, key, {name: {VALUE: name} for name in values})
    if all(factor(unit, "s") for unit in units.values()):
        sheet = sheet.assign({f"{metric} unit": labels(sheet.cells[HEADING], units.__getitem__)})
    sheet = keys.with_keys(sheet.remarking(f"a column for each {NOUNS[key]}"))
    return sheet.renamed({VALUE: metric})


def stack(sheet: Sheet, blocks: Blocks, kept: Sequence[str], *, by_block: bool = False) -> Sheet:
    """A row for each row and block of columns, with the block's name under `HEADING`.

    The columns `kept` go with every block. The new rows come row by row, or else `by_block`.
    """
    cells, own = sheet.cells, list(blocks.values())
    made = dict.fromkeys(name for columns in own for name in columns)
    check_size(len(cells) * len(own), len(kept) + len(made) + 1)
    numbers = np.arange(len(cells) * len(own))
    row, block = np.divmod(numbers, len(cells))[::-1] if by_block else np.divmod(numbers, len(own))
    long = cells[list(kept)].iloc[row].reset_index(drop=True)
    gap = pd.Series(np.nan, index=cells.index)
    for name in made:
        parts = [cells[columns[name]] if name in columns else gap for columns in own]
        long[name] = pd.concat(parts, ignore_index=True).array[block * len(cells) + row]
    long[HEADING] = labels(pd.Series(list(blocks))).array.take(block)

    def where(index: int, name: str) -> str:
        columns = own[block[index]]
        source = next(iter(columns.values())) if name == HEADING else columns.get(name, name)
        return sheet.where(cells.index[row[index]], source)

    return sheet.rebuilt(long, cells.index[row], where)


def melt(sheet: Sheet, key: str, blocks: Blocks) -> Sheet:
    """Stack the blocks, whose names become this key."""
    if not blocks:
        raise sheet.error("found no columns of numbers beside the names of the rows.")
    cells, used = sheet.cells, {name for columns in blocks.values() for name in columns.values()}
    others = [name for name in sheet.columns if name not in used]
    kept = [c for c in others if c in (*sheet.taken, METRIC, FAILED) or holds_units(cells[c])]
    left = [name for name in others if name not in kept and not names.is_unnamed(name)]
    if CASE in sheet.roles:
        # Criteria may group the cases by whatever describes them.
        sheet = sheet.assign({name: labels(cells[name]) for name in left}).describing(left)
        kept += left
    elif left:
        sheet = sheet.noting(f"Not counted as results: the columns {listing(map(repr, left))}.")
    return stack(sheet, blocks, kept).knowing(**{key: [HEADING]})


def pivot(sheet: Sheet, value: str = "") -> Sheet:
    """A column for each name in the metric column. Other columns follow their key or metric."""
    sheet = keys.with_keys(sheet.assign({METRIC: labels(sheet.cells[METRIC])}))
    sheet = keys.with_keys(keys.with_spare_keys(sheet, sheet.columns))
    is_named = sheet.cells[METRIC] != ""
    if (lost := labels(sheet.cells[VALUE][~is_named]) != "").any():
        place = sheet.place(lost.idxmax(), METRIC)
        raise InputError(f"{place}: the metric has no name. Fill it in.")
    sheet = keys.only(sheet, is_named)
    cells, key_names = sheet.cells, keys_of(sheet.cells)
    refuse_repeats(sheet, [*key_names, METRIC])
    row, (column, metrics) = sheet.groups(key_names), pd.factorize(cells[METRIC])
    first = np.unique(row, return_index=True)[1]
    check_size(len(first), len(metrics))
    source = np.full((len(first), len(metrics)), -1)
    source[row, column] = np.arange(len(cells))
    # Each new column's name, the column that it is taken from, and the rows.
    made = [(name, name, first) for name in key_names]
    made += [(str(metric), VALUE, source[:, m]) for m, metric in enumerate(metrics)]
    if value and len(metrics) > 1 and len(first) == len(cells):
        # Each data set has its own metric, so only the column as it stood spans them all.
        made += [(value, VALUE, first), (f"metric of {value}", METRIC, first)]
    for name in (name for name in sheet.columns if name not in (*key_names, METRIC, VALUE)):
        if holds_units(cells[name]):
            made += [(f"{metric} unit", name, source[:, m]) for m, metric in enumerate(metrics)]
        elif sheet.count([*key_names, name]) == len(first) and f"_{name}" != STDERR:
            made.append((name, name, first))
        elif names.is_spread(name):
            made += [(f"{metric}_{name}", name, source[:, m]) for m, metric in enumerate(metrics)]
        elif name == FAILED:
            raise sheet.error(f"{option('failed')} differs between the metrics of one case or run.")
    origin = {name: (own, rows) for name, own, rows in made}
    if len(origin) < len(made):
        raise sheet.error("a metric has the name of a column. Rename one or the other.")
    table = {n: cells[own].array.take(rows, allow_fill=True) for n, (own, rows) in origin.items()}

    def where(index: int, name: str) -> str:
        own, rows = origin.get(name, ("", first))
        if rows[index] < 0:
            return f"no row for it beside {sheet.where(cells.index[first[index]], '')}"
        return sheet.where(cells.index[rows[index]], own)

    pivoted = sheet.rebuilt(pd.DataFrame(table), cells.index[first], where)
    # A row of a transposed table may name the data set, run or fold.
    return keys.with_keys(pivoted.knowing(**{key: [key] for key in keys_of(pivoted.cells)}))
