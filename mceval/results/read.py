"""Read results, however they were saved, into the results table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from mceval.base.errors import InputError, choose
from mceval.base.files import PathLike
from mceval.results.cases import CASE, PREDICTION, TRUTH, has_predictions
from mceval.results.facts import Facts, as_read, facts_of, kinds_of
from mceval.results.reader.advice import QuestionError, UnclearError
from mceval.results.reader.joining import (
    Joined,
)
from mceval.results.reader.keys import NONE
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import VALUE_NAMES, plain
from mceval.results.reader.numbers import MARKS
from mceval.results.reader.overview import summarize
from mceval.results.reader.paths import placed
from mceval.results.reader.rows import doubtful_names, without_blanks
from mceval.results.reader.shapes import Layout
from mceval.results.reader.sheet import Sheet, label, labels
from mceval.results.reader.sources import Wanted, load
from mceval.results.reader.steps import COLUMN_FLAGS, can_read, listed, read_sheets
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

MOST_TITLED = 50  # pandas copies `attrs` at every step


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
            columns that look like failures or true labels, but are not.
        case: The column that names the cases of one test set, whose tries are then the runs.
            True if each row is a case, with no key.
        cluster: The column that names the groups of cases that belong together.
        truth: The column of true labels, beside scores or predicted labels.
        failed: The column that marks the rows that failed: a code, a message, a status or a flag.
        positive: The true label that counts as positive. Needed unless it is 1, true or yes.
        cases: The rows are cases, by whatever key they have, or by none.

    Returns:
        A DataFrame with the keys as text and the metrics as floats, NaN where one is missing.
        ``attrs["summary"]`` says in a line what was understood, and ``attrs["notes"]`` holds any
        caveats. A column with a cell that is not a number stays text, and asking for it as a
        metric gives that cell's error. Reading the result again changes nothing.

    Raises:
        InputError: The source cannot be read, or could be read in more than one way.
    """
    case = (NONE if case else None) if isinstance(case, bool) else case
    named = (candidate, dataset, run, fold, case, cluster, truth, failed)
    given = zip(COLUMN_FLAGS, map(listed, named), strict=True)
    flags = {key: columns for key, columns in given if columns}
    marks = {name: mark for mark, name in MARKS.items()}
    mark = marks[choose(MARKS.get(decimal, decimal), marks, "decimal mark")] if decimal else None
    earlier = facts_of(source) if isinstance(source, pd.DataFrame) else Facts()
    has_truth = isinstance(source, pd.DataFrame) and TRUTH in source and not truth
    kept = (*earlier.kept, *listed(keep))
    chosen = label(positive) or (earlier.positive if has_truth else "")
    layout = Layout(flags, wide, metric, tuple(listed(exclude)), kept, mark, cases, chosen)
    wanted = Wanted(listed(sheet), cases or CASE in flags)
    sheets: list[Sheet] = []
    works = partial(can_read, sheets, layout)
    try:
        sheets += map(without_blanks, placed(load(source, wanted)))
        sheets[0] = replace(sheets[0], texts=(*sheets[0].texts, *_descriptions(earlier)))
        joined = read_sheets(sheets, layout)
    except UnclearError as unclear:
        raise InputError(unclear.advice(works)) from None
    except QuestionError as question:
        raise InputError(str(question)) from None
    table, facts = _finished(joined, earlier)
    doubt, hint = joined.sheet.doubt, joined.sheet.hint
    # The last way of a doubt is the one that was taken.
    doubted = doubt.advice(works) if doubt and any(map(works, doubt.ways[:-1])) else ""
    hinted = hint.advice(works) if hint and any(map(works, hint.ways)) else ""
    notes = [*facts.notes, *filter(None, (doubted, hinted))]
    excluded = [*earlier.excluded, *layout.exclude]
    facts = replace(facts, excluded=excluded, kept=list(kept), notes=notes)
    return as_read(table, replace(facts, doubt=doubted, hint=hinted))


def as_table(source: Source, metric: str | None = None, cases: bool = False) -> pd.DataFrame:
    """The results table of any source. One that was read already is not read a second time.

    With `cases`, its rows are cases even if no key says so.
    """
    if isinstance(source, pd.DataFrame) and (CASE in source or not cases) and _is_read(source):
        return source
    return read_results(source, metric=metric, cases=cases)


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
        leanings={**earlier.leanings, **sheet.leanings},
        goals={**earlier.goals, **sheet.goals},
        titles=earlier.titles if earlier.kinds else _titles(sheet),
        unread=unread,
        texts=faults,
        places=_places(joined, earlier.places),
        seeded=CASE in table and "run" in table and (has_seeds or earlier.seeded),
        positive=sheet.positive if has_predictions(table) else "",
    )


def _titles(sheet: Sheet) -> dict[str, list[str]]:
    """For each metric whose name says little, what stands around it; the nearest comes first."""
    metrics = metrics_of(sheet.cells)
    vague = [name for name in metrics if not (known := meaning(name)) or known.kind == "vague"]
    titles = {}
    for name in vague[:MOST_TITLED]:
        # A title is about the metric that it names, if the table has one. A file's name says least.
        texts = [sheet.titles.get(name, ""), sheet.titles.get("", "") * (vague == metrics)]
        if vague == metrics and plain(name) in VALUE_NAMES:
            texts += [*sheet.origins.get("dataset", ()), Path(sheet.name).name]
        titles[name] = [text[:300] for text in texts if text]
    return {name: texts for name, texts in titles.items() if texts}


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
