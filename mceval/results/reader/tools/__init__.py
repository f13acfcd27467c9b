"""Tools' exports, each known by its signature: a file for each tool.

A tool's `adapt` takes a sheet and the key columns named so far, to which it may add. It returns
None unless its tool wrote the sheet. Its `from_json` does the same for a JSON document. Tools that
evaluate language models have `logs_in` instead, and `evaluations` makes the sheets.

Runs that failed stay as rows: the adapter hands them over with `failures.marked_by`.
"""

from collections.abc import Sequence
from typing import Any

from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import SIZE_NAMES, plain
from mceval.results.reader.rows import without_added_total
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools import (
    caret,
    cross_validate,
    evaluations,
    google_benchmark,
    hyperfine,
    inspect_ai,
    jmh,
    lm_eval,
    locust,
    mlr3,
    mteb,
    optuna,
    promptfoo,
    pytest_benchmark,
    search,
    tidymodels,
    timings,
    trackers,
    weka,
)


def adapt(flagged: Sequence[tuple[Sheet, Chosen]]) -> list[tuple[Sheet, Chosen]]:
    """Each sheet without its tool's peculiarities, and the key columns that the tool implies."""
    sheets = [sheet for sheet, _ in flagged]
    tools = (
        evaluations.adapt,
        mteb.adapter(sheets),
        tidymodels.adapt,
        locust.adapt,
        weka.adapter(sheets),
        search.adapter(sheets),
        cross_validate.adapt,
        optuna.adapt,
        caret.adapt,
        mlr3.adapt,
        google_benchmark.adapt,
        hyperfine.adapt,
        pytest_benchmark.adapt,
        jmh.adapt,
        trackers.adapt,
    )
    adapted = []
    for sheet, flags in flagged:
        own = {key: list(columns) for key, columns in flags.items()}
        as_written = without_added_total(sheet)
        found = next(filter(None, (tool(as_written, own) for tool in tools)), sheet)
        adapted.append((_with_sizes(found), own))
    is_stated = any(flags.keys() & {"candidate", "dataset", "run"} for _, flags in flagged)
    return adapted if is_stated else timings.by_file(adapted)


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """The results in a document, if a known tool wrote it."""
    tools = (hyperfine, pytest_benchmark, google_benchmark, jmh, mteb)
    return next(filter(None, (tool.from_json(document, name, stem) for tool in tools)), None)


def logs_in(values: list[Any], name: str, stem: str) -> list[Sheet]:
    """The evaluations in a file's JSON values, if a known tool logged them."""
    tools = (lm_eval, inspect_ai, promptfoo)
    return next(filter(None, ([*tool.logs_in(values, name, stem)] for tool in tools)), [])


def _with_sizes(sheet: Sheet) -> Sheet:
    found = {plain(name): name for name in sheet.columns}
    for train, test in zip(*SIZE_NAMES.values(), strict=True):
        if train in found and test in found:
            pairs = {found[train]: "n_train", found[test]: "n_test"}
            return sheet.renamed({old: new for old, new in pairs.items() if new not in sheet.cells})
    return sheet
