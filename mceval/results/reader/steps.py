"""The steps from sheets to one table. Each way that a question offers is tried on them first."""

from dataclasses import replace

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, TRUTH, are_paired, has_predictions
from mceval.results.reader import (
    case_keys,
    clusters,
    failures,
    keys,
    paths,
    predictions,
    shapes,
    stacking,
    truths,
)
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.candidates import refuse_votes
from mceval.results.reader.layout import Layout
from mceval.results.reader.names import is_setting
from mceval.results.reader.numbers import read_numbers
from mceval.results.reader.percents import on_one_scale
from mceval.results.reader.repeats import refuse_pooled_settings
from mceval.results.reader.sheet import FILE, NONE, Sheet
from mceval.results.reader.summaries import without_excluded, without_summaries
from mceval.results.reader.tools import adapted
from mceval.results.reader.unit_columns import apply_unit_columns
from mceval.results.table import count_groups, metrics_of

MOST_WAYS, MOST_QUESTIONS = 4, 3


def read_sheets(sheets: list[Sheet], layout: Layout) -> Sheet:
    """From cells to numbers: the roles, the shape and keys, the rows that count, the numbers."""
    layout = replace(layout, several=len(sheets) > 1)
    sheets = _with_roles(sheets, layout)
    is_regression = any(predictions.are_amounts(sheet, layout) for sheet in sheets)
    for place, own in enumerate(sheets):
        if TRUTH in own.roles:
            sheets[place] = predictions.tidy(own, layout, is_regression)
        else:
            sheets[place] = shapes.tidy(own, layout)
    sheet = failures.without_failed_values(_with_rows(sheets, layout))
    sheet = apply_unit_columns(read_numbers(sheet, layout.decimal))
    sheet = stacking.one_row_a_key(clusters.told_apart(sheet, layout))
    if any(TRUTH in own.roles for own in sheets):
        sheet = truths.settled(sheet, layout, is_regression)
    elif layout.positive and not layout.is_partial:
        raise InputError(f"{option('positive')} needs true labels. Name them with {option(TRUTH)}.")
    else:
        sheet = on_one_scale(sheet.without_clashes([TRUTH] if CASE in sheet.cells else []), layout)
    return sheet.noting(clusters.grouping_note(sheet))


def _with_roles(sheets: list[Sheet], layout: Layout) -> list[Sheet]:
    """A sheet for each header, with the roles that the user, its tool or their names give."""
    stated = [keys.as_spelled(sheet.knowing(**layout.flags), must_exist=False) for sheet in sheets]
    sheets = stacking.by_header(adapted(stated, layout))
    sheets = [keys.as_spelled(own, must_exist=True) for own in failures.marked(sheets, layout)]
    sheets = [keys.coded(sheet) for sheet in sheets]
    for sheet in sheets:
        refuse_votes(sheet)
    # A tool's adapter knows best what the columns of its export are.
    sheets = [own if own.tool else predictions.with_truth(own, layout) for own in sheets]
    sheets = case_keys.with_cases(sheets, layout)
    for sheet in sheets:
        failures.ask_about(sheet, layout)
    return sheets


def _with_rows(sheets: list[Sheet], layout: Layout) -> Sheet:
    """One sheet, with all its keys and only the rows that count."""
    sheet = stacking.joined(sheets)
    has_runs = "run" in sheet.cells
    are_files = all(own.origins["candidate"] == [FILE] for own in sheets)
    if are_files and layout.several and "candidate" not in layout.flags:
        sheet = paths.with_keys_of_paths(sheet)
    shared = set.intersection(*({name.casefold() for name in own.columns} for own in sheets))
    sheet = keys.with_spare_keys(sheet, [c for c in sheet.columns if c.casefold() in shared])
    try:
        sheet = without_excluded(without_summaries(keys.with_keys(sheet), layout), layout)
    except UnclearError as question:
        # What a row may sum up depends on the shape, so a doubt about that comes first.
        raise sheet.doubt or question from None
    if "run" in sheet.cells and not has_runs:
        refuse_pooled_settings(sheet, layout)
    return sheet


def tried(question: UnclearError, sheets: list[Sheet], layout: Layout) -> UnclearError:
    """The question with the ways that work, and with the columns that one's own answer could name.

    Ways that leave many gaps are a last resort.
    """
    distinct = {str(way.options): way for way in question.ways}.values()
    found = [(way, _fullness(way, sheets, layout, MOST_QUESTIONS)) for way in distinct]
    ways = [way for way, share in found if share > 1 / 2] or [way for way, share in found if share]
    columns = f" The columns are {listing(map(repr, sheets[0].columns), 12)}." if sheets else ""
    return UnclearError(question.problem, ways[:MOST_WAYS], (question.otherwise + columns).strip())


def _fullness(way: Way, sheets: list[Sheet], layout: Layout, depth: int) -> float:
    """The share of the data sets, folds and cases that the candidates have; 0 without a table."""
    if not (sheets or way.sheets):
        return 1  # it bears on loading, and a stream cannot be loaded twice
    layout = layout.given(way.options)
    try:
        cells = read_sheets(way.sheets() if way.sheets else sheets, layout).cells
    except UnclearError as question:
        # It works if it leads to a question on something else, whose answer does.
        settled = way.options.keys() - {"keep", "exclude", "percent", "failed"}
        if depth == 1 or way.sheets or any(settled & w.options.keys() for w in question.ways):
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
