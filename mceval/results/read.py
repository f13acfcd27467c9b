"""Read results, however they were saved, into the results table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any, Literal

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.results.reader import evidence
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.finishing import needs_no_reading, table_of
from mceval.results.reader.layout import COLUMN_FLAGS, Layout
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.sources import load
from mceval.results.reader.steps import tried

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
            columns that look like failures, true labels or a mix of scales, but are not; and
            settings that may differ between the seeds of one candidate.
        case: The column that names the cases of one test set, whose tries are then the runs.
            True if each row is a case, with no key.
        cluster: The column that names the groups of cases that belong together.
        truth: The column of true labels or values, beside scores or predictions.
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
        return table_of(sheets, options, certain)
    except InputError:
        if not evidence.are_separate(sheets, options):
            raise
    raise InputError(
        "The files hold other metrics on other rows, so they do not make one table. Pass the list "
        "of them to the command itself, as in mceval.decide([a, b], criteria), or read each on "
        "its own."
    )


def read_apart(
    source: Source, options: Mapping[str, Any], certain: bool = False
) -> list[pd.DataFrame]:
    """A table for each kind of evidence in the source, all of the same candidates.

    Files that share a metric are stacked, and those with the same rows stand side by side. The
    arguments are those of `read_with`. Each setting applies to the tables that have what it names.
    """
    if isinstance(source, pd.DataFrame) and needs_no_reading(source, options):
        return [source]
    return evidence.tables_in(_loaded(source, options), options, certain)


def as_table(source: Source, metric: str | None = None, design: str | None = None) -> pd.DataFrame:
    """The results table of any source. One that was read already is not read a second time.

    In the design "cases", its rows are cases even if no key says so.
    """
    options = {"metric": metric, "design": design}
    if isinstance(source, pd.DataFrame) and needs_no_reading(source, options):
        return source
    return read_with(source, options)


def _loaded(source: Source, options: Mapping[str, Any]) -> list[Sheet]:
    layout = Layout().given(options)
    try:
        return load(source, layout)
    except UnclearError as question:
        raise tried(question, [], layout) from None
