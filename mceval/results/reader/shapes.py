"""Which shape a table has, and so where its candidates are: in a column, the header or its name."""

from dataclasses import replace

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.candidates import with_candidate
from mceval.results.reader.columns import has_fractions, holds_labels, is_text, labels, sample
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.numerals import is_number
from mceval.results.reader.reshape import melt, pivot
from mceval.results.reader.sheet import FILE, HEADING, METRIC, ROW, VALUE, Sheet
from mceval.results.table import KEYS, NOUNS
from mceval.results.units import factor, unit_in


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
