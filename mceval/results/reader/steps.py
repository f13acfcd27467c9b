"""The steps from sheets to one table."""

from dataclasses import replace

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.results.cases import CASE, TRUTH
from mceval.results.reader import failures, predictions, stacking, truths
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.candidates import refuse_votes
from mceval.results.reader.case_keys import Flagged, with_cases
from mceval.results.reader.clusters import grouping_note, paired_by_order, refuse_training_cases
from mceval.results.reader.joining import (
    exclude_from,
    join,
    refuse_pooled_settings,
    spelled_alike,
    spelled_as_read,
    with_spare_keys,
)
from mceval.results.reader.keys import FILE, FOLDER, NUMBER, Chosen, only_keys
from mceval.results.reader.layout import Layout
from mceval.results.reader.paths import keyed_by_paths
from mceval.results.reader.percents import on_one_scale
from mceval.results.reader.rows import without_blanks
from mceval.results.reader.shapes import tidy
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.summaries import without_summaries
from mceval.results.reader.tools import adapt


def read_sheets(sheets: list[Sheet], layout: Layout) -> Sheet:
    """From cells to numbers: the tool, the shape and keys, the rows that count, the numbers."""
    several = len(sheets) > 1
    given = [pair for group in stacking.alike(sheets) for pair in _with_flags(group, layout)]
    flagged = _flagged(given, layout, several)
    with_truth = [(sheet, own) for sheet, own in flagged if TRUTH in own]
    if any(predictions.are_amounts(sheet, own, layout.exclude) for sheet, own in with_truth):
        layout = replace(layout, is_regression=True)
    sheets = [_tidied(each, replace(layout, flags=own), several) for each, own in flagged]
    has_runs = "run" in sheets[0].cells
    by_path = [] if "candidate" in layout.flags else keyed_by_paths(sheets)
    sheets = with_spare_keys(spelled_alike(by_path or sheets))
    excluded = spelled_as_read(sheets, layout.exclude, layout.is_partial)
    try:
        sheets = [without_summaries(each, layout.keep, layout.exclude) for each in sheets]
    except UnclearError as question:
        # What a row may sum up depends on the shape, so a doubt about that comes first.
        raise sheets[0].doubt or question from None
    sheets = exclude_from(sheets, excluded)
    if "run" in sheets[0].cells and not has_runs:
        refuse_pooled_settings(sheets, layout.keep, bool(by_path))
    sheet = failures.with_failures_told(join(sheets, layout.decimal))
    if CASE in sheet.cells:
        refuse_training_cases(sheet, layout.keep)
    if with_truth:
        is_keyless = flagged[0][1][CASE] == [NUMBER] and CASE not in layout.flags
        sheet = paired_by_order(sheet) if is_keyless else sheet
        if layout.is_regression:
            sheet = truths.measured(sheet, layout.positive)
        else:
            sheet = truths.settled(sheet, layout.positive, layout.keep)
    elif layout.positive and not layout.is_partial:
        raise InputError(f"{option('positive')} needs true labels. Name them with {option(TRUTH)}.")
    else:
        if CASE in sheet.cells and TRUTH in sheet.cells:
            sheet = sheet.renamed({TRUTH: f"{TRUTH} (as read)"})
        sheet = on_one_scale(sheet, layout.percent, layout.keep)
    return sheet.noting(grouping_note(sheet))


def _with_flags(group: list[Sheet], layout: Layout) -> list[Flagged]:
    """The sheets with the user's flags; or one stack of them, with the keys of the longest."""
    flags = {key: list(columns) for key, columns in layout.flags.items()}
    if group[1:] and (keys := _plain_keys(max(group, key=lambda s: len(s.cells)), flags, layout)):
        return [(without_blanks(stacking.stacked(group)), flags | keys)]
    return [(without_blanks(sheet), flags) for sheet in group]


def _plain_keys(sheet: Sheet, flags: Chosen, layout: Layout) -> Chosen:
    """Its keys, if they stand in columns or in its path, and no step has to reshape it."""
    try:
        [(adapted, own)] = _flagged([(without_blanks(sheet), flags)], layout, several=True)
        found = _tidied(adapted, replace(layout, flags=own), several=True)
    except InputError:
        return {}
    keys = {key: list(columns) for key, columns in found.origins.items()}
    plain = {FILE, FOLDER, *sheet.columns}
    is_same = (found.remarks, found.units) == (sheet.remarks, sheet.units)
    return keys if is_same and all(own and set(own) <= plain for own in keys.values()) else {}


def _flagged(given: list[Flagged], layout: Layout, several: bool) -> list[Flagged]:
    """Each sheet with the columns that the user, its tool or their own names give a part."""
    for sheet, flags in given:
        refuse_votes(sheet, flags)
    adapted = adapt(given)
    # A tool's adapter knows best what the columns of its export are.
    is_known = any(
        own != flags or sheet.asides
        for (sheet, own), (_, flags) in zip(adapted, given, strict=True)
    )
    if not is_known:
        adapted = [(s, own | predictions.guessed_truth(s, own, layout.keep)) for s, own in adapted]
    flagged = with_cases(failures.marked(adapted, layout.keep), layout, several)
    for sheet, flags in () if is_known else flagged:
        failures.ask_about(sheet, flags, layout.keep)
    return flagged


def _tidied(sheet: Sheet, layout: Layout, several: bool) -> Sheet:
    if TRUTH in layout.flags:
        sheet = predictions.tidy(sheet, layout, several)
    else:
        sheet = tidy(sheet, replace(layout, flags=only_keys(layout.flags)), several)
    return failures.without_failed_values(sheet)
