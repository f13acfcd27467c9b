"""Tools' exports, each known by its signature: a file for each tool.

A tool's `adapt` returns the sheet without its peculiarities and with the roles of its columns, or
None unless its tool wrote the sheet. Its `from_json` does the same for a JSON document. Tools that
evaluate language models have `logs_in` instead, and `evaluations` makes the sheets.

Runs that failed stay as rows: the adapter hands them over with `failures.marked_by`.
"""

from functools import partial
from typing import Any

from mceval.results.reader.layout import Layout
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.summaries import added_rows, settled
from mceval.results.reader.tools import (
    caret,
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
    scikit_learn,
    tidymodels,
    timings,
    trackers,
    weka,
)
from mceval.results.table import SIZES

_SIZES = (
    ("n_train", "n_test"),
    ("Number_of_training_instances", "Number_of_testing_instances"),
    ("train_size", "test_size"),
)


def adapted(sheets: list[Sheet], layout: Layout) -> list[Sheet]:
    """Each sheet as its tool's adapter makes it, if it has one."""
    adapters = [evaluations.adapt, mteb.adapter(sheets)]
    adapters += [tidymodels.adapt, partial(locust.adapt, several=layout.several)]
    adapters += [partial(weka.adapt, names=weka.names_in(sheets))]
    adapters += [partial(scikit_learn.adapt_search, several=layout.several)]
    adapters += [scikit_learn.adapt_splits, optuna.adapt, caret.adapt, mlr3.adapt]
    adapters += [google_benchmark.adapt, hyperfine.adapt, pytest_benchmark.adapt, jmh.adapt]
    adapters += [trackers.adapt]
    done = []
    for sheet in sheets:
        # No adapter is shown a row such as Total, which somebody has added to the export.
        added = {name: known for name, known in added_rows(sheet).items() if not layout.keeps(name)}
        written = sheet.having(sheet.cells.iloc[: -len(added)]) if added else sheet
        if found := next(filter(None, (adapt(written) for adapt in adapters)), None):
            sheet, _ = settled(found, added, "result", layout)
        done.append(_with_sizes(sheet))
    return done if layout.flags.keys() & {"candidate", "dataset", "run"} else timings.by_file(done)


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """The results in a document, if a known tool wrote it."""
    tools = (hyperfine, pytest_benchmark, google_benchmark, jmh, mteb)
    return next(filter(None, (tool.from_json(document, name, stem) for tool in tools)), None)


def logs_in(values: list[Any], name: str, stem: str) -> list[Sheet]:
    """The evaluations in a file's JSON values, if a known tool logged them."""
    tools = (lm_eval, inspect_ai, promptfoo)
    return next(filter(None, ([*tool.logs_in(values, name, stem)] for tool in tools)), [])


def _with_sizes(sheet: Sheet) -> Sheet:
    for own in _SIZES:
        if found := sheet.signed(own):
            pairs = zip(own, SIZES, strict=True)
            return found.renamed({old: new for old, new in pairs if new not in found.cells})
    return sheet
