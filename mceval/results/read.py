"""Read results, however they were saved, into the results table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.words import listing
from mceval.results.cases import CASE, PREDICTION, TRUTH, has_predictions
from mceval.results.facts import Facts, Goal, as_read, facts_of, kinds_of, with_facts
from mceval.results.reader import evidence
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.joining import Joined
from mceval.results.reader.layout import COLUMN_FLAGS, Layout, listed
from mceval.results.reader.measures import meaning, stated_goal
from mceval.results.reader.overview import summarize
from mceval.results.reader.paths import placed
from mceval.results.reader.rows import doubtful_names
from mceval.results.reader.sheet import Sheet, labels
from mceval.results.reader.sources import Wanted, load, named_anew
from mceval.results.reader.steps import read_sheets
from mceval.results.reader.trials import tried, with_columns
from mceval.results.table import (
    cell_id,
    count_groups,
    keys_of,
    metrics_of,
)

OneSource = pd.DataFrame | PathLike | Mapping[str, Any] | IO[Any]
Source = OneSource | Iterable[OneSource]
Names = str | Sequence[str] | None
DecimalMark = Literal["point", "comma"]


def read_results(
    source: Source,
    *,
    candidate: Names = None,
    dataset: Names = None,
    run: Names = None,
    fold: Names = None,
    wide: bool = False,
    metric: str | None = None,
    exclude: Names = None,
    decimal: DecimalMark | None = None,
    sheet: Names = None,
    keep: Names = None,
    case: Names | bool = None,
    cluster: Names = None,
    truth: str | None = None,
    failed: Names = None,
    positive: object = None,
    cases: bool = False,
    percent: Names = None,
    design: str | None = None,
) -> pd.DataFrame:
    """Read results into a table with a row for each candidate, data set, run and fold.

    The key columns are found by their usual names, in any letter case. To name one yourself, give
    a column, or several to join. Where no column is so called, "file" and "folder" stand for
    each file's name and its folder's, and "row" numbers the rows that would share a key.

    Args:
        source: A CSV, TSV, xlsx, Parquet, JSON, ARFF or LaTeX file, which may be packed; a folder
            of them; "-" for standard input; a DataFrame;
            scikit-learn's ``cv_results_`` or the result of ``cross_validate``; a list
            of these; or a dictionary from each candidate's name to one of them.
        candidate: The column that names the candidates.
        dataset: The column that names the data sets.
        run: The column that names the runs.
        fold: The column that names the folds.
        wide: There is a row for each data set and a column for each candidate.
        metric: What to call the values of a wide table; "value" by default.
        exclude: Candidates to leave out; or data sets, runs or folds, by their names.
        decimal: The decimal mark, "point" or "comma". Needed only if a cell like 1,234 is in doubt.
        sheet: The sheets of a workbook, the tables of a LaTeX file or the lists of a JSON
            document to read. Needed only if there is a choice.
        keep: Names that look like summaries of the others, such as Average, but are results; and
            columns that look like failures, true labels or a mix of scales, but are not.
        case: The column that names the cases of one test set, whose tries are then the runs.
            True if each row is a case, with no key.
        cluster: The column that names the groups of cases that belong together.
        truth: The column of true labels, beside scores or predicted labels.
        failed: The column that marks the rows that failed: a code, a message, a status or a flag.
        positive: The true label that counts as positive. Needed unless it is 1, true or yes.
        cases: The rows are cases, by whatever key they have, or by none.
        percent: Columns that mix percentages with fractions. Values above 1 are divided by 100.
        design: The design that you will state, as it tells whether tasks are cases or data sets.

    Returns:
        A DataFrame with the keys as text and the metrics as floats, NaN where one is missing.
        ``attrs["summary"]`` says in a line what was understood, and ``attrs["notes"]`` holds any
        caveats. A column with a cell that is not a number stays text, and asking for it as a
        metric gives that cell's error. Reading the result again changes nothing.

    Raises:
        InputError: The source cannot be read, or could be read in more than one way.
    """
    columns = (candidate, dataset, run, fold, case, cluster, truth, failed)
    options: dict[str, Any] = dict(zip(COLUMN_FLAGS, columns, strict=True))
    options |= {"wide": wide, "metric": metric, "exclude": exclude, "keep": keep, "sheet": sheet}
    options |= {"decimal": decimal, "positive": positive, "cases": cases, "percent": percent}
    return read_with(source, options | {"design": design})


def read_with(source: Source, options: Mapping[str, Any], certain: bool = False) -> pd.DataFrame:
    """`read_results`, with its arguments by name.

    Criteria settle whether columns are metrics or candidates, so a table that could have either is
    returned with a note. If it must be `certain`, the question is raised.
    """
    sheets = _loaded(source, options)
    try:
        return _table(sheets, options, certain, source)
    except InputError:
        if _are_separate(sheets, options):
            raise InputError(
                "The files hold other metrics on other rows, so they do not make one table. Pass "
                "the list of them to the command itself, as in mceval.decide([a, b], criteria), "
                "or read each on its own."
            ) from None
        raise


def read_apart(
    source: Source, options: Mapping[str, Any], certain: bool = False
) -> list[pd.DataFrame]:
    """A table for each kind of evidence in the source, all of the same candidates.

    Files that share a metric are stacked, and those with the same rows stand side by side. The
    arguments are those of `read_with`. Each setting applies to the tables that have what it names.
    """
    if isinstance(source, pd.DataFrame) and _needs_no_reading(source, options):
        return [source]
    sheets = _loaded(source, options)
    parts = evidence.kinds(sheets, options)
    if len(parts) == 1:
        if len(sheets) == 1 and sheets[0].frame is not None:
            source = sheets[0].frame
            if _needs_no_reading(source, options):
                return [source]
        return [_table(sheets, options, certain, source)]
    return _apart(sheets, parts, options, certain)


def _loaded(source: Source, options: Mapping[str, Any]) -> list[Sheet]:
    layout = Layout().given(options)
    wanted = Wanted(listed(options.get("sheet")), layout.cases or CASE in layout.flags, layout.keep)
    try:
        return load(source, wanted)
    except UnclearError as question:
        raise tried(question, [], layout) from None


def _apart(
    sheets: list[Sheet], parts: list[list[Sheet]], options: Mapping[str, Any], certain: bool
) -> list[pd.DataFrame]:
    whole = _attempt(sheets, options)
    if whole is not None and whole.notna().all(axis=None):
        return [_table(sheets, options, certain)]
    settings = evidence.settings_for(parts, options)
    tables = [_part(part, own, certain) for part, own in zip(parts, settings, strict=True)]
    if whole is not None and evidence.are_of_other_candidates(tables):
        return [_table(sheets, options, certain)]
    joined = []
    for group in evidence.with_the_same_rows(tables):
        own = [sheet for sheet in sheets if any(sheet in parts[number] for number in group)]
        if len(group) == len(parts) and whole is not None:
            return [_table(sheets, options, certain)]
        shared = evidence.settings_for([own, sheets], options)[0]
        if len(group) > 1 and _attempt(own, shared, is_partial=True) is not None:
            joined.append(_table(own, shared, certain, is_partial=True))
        else:
            joined += [tables[number] for number in group]
    return evidence.checked(joined, options)


def _part(sheets: list[Sheet], options: Mapping[str, Any], certain: bool) -> pd.DataFrame:
    """One kind of evidence. What is said of the rows holds only where they leave it open."""
    frame = sheets[0].frame if len(sheets) == 1 else None
    sheets, plain = named_anew(sheets), evidence.without_row_settings(options)
    if plain != options and (cells := _attempt(sheets, plain, is_partial=True)) is not None:
        options = plain if evidence.are_rows_known(cells, options) else options
    if frame is not None and _needs_no_reading(frame, options):
        return frame
    table = _table(sheets, options, certain, frame, is_partial=True)
    files = listing(dict.fromkeys(sheet.name for sheet in sheets), most=3)
    return table if frame is not None else with_facts(table, replace(facts_of(table), source=files))


def _attempt(
    sheets: list[Sheet], options: Mapping[str, Any], is_partial: bool = False
) -> pd.DataFrame | None:
    """The cells that these settings give, or None if they give an error."""
    try:
        return read_sheets(placed(sheets), Layout(is_partial=is_partial).given(options)).sheet.cells
    except InputError:
        return None


def _are_separate(sheets: list[Sheet], options: Mapping[str, Any]) -> bool:
    """Whether they read as tables of different rows."""
    parts = evidence.kinds(sheets, options)
    try:
        tables = _apart(sheets, parts, options, certain=False) if len(parts) > 1 else []
    except InputError:
        return False
    return len(evidence.with_the_same_rows(tables)) > 1


def _table(
    sheets: list[Sheet],
    options: Mapping[str, Any],
    certain: bool,
    source: object = None,
    is_partial: bool = False,
) -> pd.DataFrame:
    """The sheets as one table. If their `source` is one that was read, its facts still hold."""
    earlier = facts_of(source) if isinstance(source, pd.DataFrame) else Facts()
    has_truth = isinstance(source, pd.DataFrame) and TRUTH in source and not options.get(TRUTH)
    positive = earlier.positive if has_truth else ""
    layout = Layout(keep=earlier.kept, positive=positive, is_partial=is_partial).given(options)
    first, *others = placed(sheets)
    sheets = [replace(first, texts=(*first.texts, *_descriptions(earlier))), *others]
    try:
        joined = read_sheets(sheets, layout)
    except UnclearError as question:
        raise with_columns(tried(question, sheets, layout), sheets) from None
    table, facts = _finished(joined, earlier)
    doubt, hint = (
        tried(other, sheets, layout) if other else None
        for other in (joined.sheet.doubt, joined.sheet.hint)
    )
    # One way of a doubt is the one that was taken.
    if doubt and doubt.ways[1:]:
        if certain:
            raise with_columns(doubt, sheets)
        facts = replace(facts, doubt=doubt.as_note(), notes=[*facts.notes, doubt.as_note()])
    if hint and hint.ways:
        facts = replace(facts, hint=hint.as_note(), notes=[*facts.notes, hint.as_note()])
    excluded = [*earlier.excluded, *joined.excluded]
    stated = [*earlier.stated, *(name for name, value in options.items() if value)]
    facts = replace(facts, excluded=excluded, kept=list(layout.keep), stated=sorted(set(stated)))
    return as_read(table, facts)


def as_table(source: Source, metric: str | None = None, design: str | None = None) -> pd.DataFrame:
    """The results table of any source. One that was read already is not read a second time.

    In the design "cases", its rows are cases even if no key says so.
    """
    options = {"metric": metric, "design": design}
    if isinstance(source, pd.DataFrame) and _needs_no_reading(source, options):
        return source
    return read_with(source, options)


def _needs_no_reading(table: pd.DataFrame, options: Mapping[str, Any]) -> bool:
    """Whether it was read already, and the settings say nothing more about its columns or rows."""
    layout = Layout().given(options)
    is_open = replace(layout, metric=None, cases=False, by_dataset=False) == Layout()
    return is_open and (CASE in table or not layout.cases) and _is_read(table)


def _is_read(table: pd.DataFrame) -> bool:
    """Whether `read_results` made this table, and nothing done to it since calls for a reading."""
    if table.empty or facts_of(table).kinds != kinds_of(table) or not table.index.is_unique:
        return False
    keys = keys_of(table)
    return (
        table.index.names == [None]
        and all(
            table[name].isin([cell]).any() for name, (cell, _) in facts_of(table).faults.items()
        )
        and all(is_string_dtype(table[key]) and table[key].notna().all() for key in keys)
        and count_groups(table, keys) == len(table)
    )


def _descriptions(earlier: Facts) -> list[str]:
    """The columns that an earlier reading of cases kept as text, though they may hold numbers."""
    texts = [name for name, kind in earlier.kinds if not kind.startswith("float")]
    settled = (*COLUMN_FLAGS, PREDICTION, *earlier.faults)
    return [name for name in texts if name not in settled] if CASE in texts else []


def _finished(joined: Joined, earlier: Facts) -> tuple[pd.DataFrame, Facts]:
    """The plain DataFrame. What an earlier reading knew of the file stands while it is true."""
    sheet, cells, found = joined.sheet, joined.sheet.cells, joined.numbers
    numeric = {name for name, dtype in cells.dtypes.items() if dtype.kind == "f"}
    table = pd.DataFrame(
        {name: cells[name].array if name in numeric else _text(cells[name]) for name in cells},
        copy=False,
    )
    faults = {name: [fault.cell, fault.message] for name, fault in found.faults.items()}
    for name, (cell, message) in earlier.faults.items():
        if name in faults and (table[name] == cell).any():
            faults[name] = [cell, message]
    unread = {name: faults.pop(name) for name, fault in found.faults.items() if fault.damaged}
    notes = [
        *doubtful_names(cells),
        *sheet.notes,
        *(f"The column {name} is not used. {unread[name][1]}" for name in unread),
    ]
    is_repeated = "run" in table and "dataset" not in table and CASE not in table
    has_seeds = any("seed" in name.casefold() for name in sheet.origins.get("run", ()))
    return table, Facts(
        source=earlier.source or sheet.name,
        summary=summarize(joined),
        notes=list(dict.fromkeys(notes)),
        units={**earlier.units, **{name: unit for name, unit in found.units.items() if unit}},
        converted={**earlier.converted, **found.converted},
        asides=[name for name in (*earlier.asides, *sheet.asides) if name in table],
        design=(earlier.design or sheet.design) if is_repeated else "",
        goals={**earlier.goals, **_goals(sheet)},
        unread=unread,
        texts=faults,
        places=_places(joined, earlier.places),
        seeded=CASE in table and "run" in table and (has_seeds or earlier.seeded),
        keyless=CASE in table and (earlier.keyless or "a case a row" in sheet.remarks),
        positive=sheet.positive if has_predictions(table) else "",
    )


def _goals(sheet: Sheet) -> dict[str, Goal]:
    """Those that its tool states; and that of a title, if no metric's name could be meant."""
    metrics = metrics_of(sheet.cells)
    are_vague = all(not (known := meaning(name)) or known.kind == "vague" for name in metrics)
    if (goal := stated_goal(sheet.title)) and are_vague:
        return dict.fromkeys(metrics, goal)
    return {name: goal for name, goal in sheet.goals.items() if name in metrics}


def _text(column: "pd.Series[Any]") -> Any:
    """Text, with an empty cell as a missing one."""
    spelled = column if column.dtype == "category" else labels(column)
    names = spelled.cat.categories
    return (names.where(names != "") if "" in names else names).array.take(spelled.array.codes)


def _places(joined: Joined, earlier: Mapping[str, str]) -> dict[str, str]:
    cells, places = joined.sheet.cells, {}
    for metric in metrics_of(cells):
        values = cells[metric].to_numpy()
        for bad in () if np.isfinite(values).all() else (np.isnan(values), np.isinf(values)):
            if bad.any():
                cell = cell_id(cells.iloc[int(bad.argmax())], metric)
                place = joined.sheet.where(cells.index[int(bad.argmax())], metric)
                places[cell] = earlier.get(cell, place)
    return places
