"""Each way that a question offers is tried on the file first."""

from mceval.base.errors import InputError
from mceval.base.words import listing
from mceval.results.cases import CASE, are_paired, has_predictions
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.keys import NONE
from mceval.results.reader.layout import Layout
from mceval.results.reader.names import is_setting
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.steps import read_sheets
from mceval.results.table import count_groups, metrics_of

MOST_WAYS, MOST_QUESTIONS = 4, 3


def tried(question: UnclearError, sheets: list[Sheet], layout: Layout) -> UnclearError:
    """The question with the ways that work. Those that leave many gaps are a last resort."""
    distinct = {str(way.options): way for way in question.ways}.values()
    found = [(way, _fullness(way, sheets, layout, MOST_QUESTIONS)) for way in distinct]
    ways = [way for way, share in found if share > 1 / 2] or [way for way, share in found if share]
    return UnclearError(question.problem, ways[:MOST_WAYS], question.otherwise)


def with_columns(question: UnclearError, sheets: list[Sheet]) -> UnclearError:
    """The question with the names that an answer of one's own could use."""
    if not sheets:
        return question
    columns = f"The columns are {listing(map(repr, sheets[0].columns), most=12)}."
    return UnclearError(question.problem, question.ways, f"{question.otherwise} {columns}".strip())


def _fullness(way: Way, sheets: list[Sheet], layout: Layout, depth: int) -> float:
    """The share of the data sets, folds and cases that the candidates have; 0 without a table."""
    if not (sheets or way.sheets):
        return 1  # it bears on loading, and a stream cannot be loaded twice
    layout = layout.given(way.options)
    try:
        sheets = way.sheets() if way.sheets else sheets
        cells = read_sheets(sheets, layout).cells
    except UnclearError as question:
        # It works if it leads to a question on something else, whose answer does.
        settled = way.options.keys() - {"keep", "exclude", "percent", "failed"}
        if (
            depth == 1
            or way.sheets
            or any(settled & other.options.keys() for other in question.ways)
        ):
            return 0
        shares = (_fullness(other, sheets, layout, depth - 1) for other in question.ways)
        return next(filter(None, shares), 0)
    except InputError:
        return 0
    if not has_predictions(cells) and all(map(is_setting, metrics_of(cells))):
        return 0
    shared = [key for key in ("dataset", "fold", CASE) if key in cells]
    if CASE in shared and not are_paired(cells) and way.options.get(CASE, NONE) == NONE:
        shared.remove(CASE)
    pairs = count_groups(cells, ["candidate"]) * count_groups(cells, shared)
    return count_groups(cells, ["candidate", *shared]) / pairs
