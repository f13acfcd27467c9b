"""Which design a results table has."""

from collections.abc import Sequence
from numbers import Real

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import Blank, option
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.cases import Cases, as_runs
from mceval.estimates.designs.design import DESIGNS, Design
from mceval.estimates.designs.means import StatedMeans, has_errors
from mceval.results.cases import has_cases, standard_errors
from mceval.results.facts import facts_of
from mceval.results.read import Source, as_table

# The designs that a table of runs cannot show, and what each means.
UNSHOWN = {
    "resampled": "random splits of one data set, each testing on the share F",
    "paired": "independent runs; the candidates share instances or seeds",
    "independent": "unrelated runs",
    "cases": "each row is one case of a test set, or one request",
}


class UnknownDesignError(InputError):
    """The table fits several designs, and none was stated."""


def table_for(
    results: Source, metric: str | None, design: str | None, test_fraction: float | None
) -> tuple[pd.DataFrame, str | None]:
    """The table in the form that the stated design takes, and the design to state for it."""
    stated = None if design is None else choose(design, DESIGNS, "design")
    table = as_table(results, metric, stated)
    if not has_cases(table) or (stated == "cases" or (stated, test_fraction) == (None, None)):
        return table, stated
    return as_runs(table, stated or "resampled")


def evident_design(table: pd.DataFrame, criteria: Sequence[Criterion]) -> Design | None:
    """That of cases, or of means with standard errors. Other rows can be scored without one."""
    if has_cases(table):
        return Cases.stated(table, None)
    if any(criterion.source in standard_errors(table) for criterion in criteria):
        return StatedMeans.shown_by(table, None)
    return None


def choose_design(
    table: pd.DataFrame, design: str | None = None, test_fraction: float | None = None
) -> Design:
    """The design that a results table shows, or the stated one if it fits the table.

    Pass the table as it was read: dropping a fold first would miscount the folds.

    Raises:
        InputError: Where the table cannot tell, where the stated design does not fit it, and
            where it has only one row for each candidate.
    """
    if design is None and test_fraction is None:
        design = facts_of(table).design or None  # a benchmarking tool's runs are unrelated
    stated = None if design is None else choose(design, DESIGNS, "design")
    if test_fraction is not None and not (
        isinstance(test_fraction, Real) and 0 < test_fraction < 1
    ):
        raise InputError(
            f"{option('test_fraction')} is {test_fraction!r}, but it must lie between 0 and 1: "
            "0.34 means that each run tests on 34% of the data."
        )
    with_errors = stated == "means" or (has_errors(table) and not (stated or test_fraction))
    if not (with_errors or table["candidate"].duplicated().any()):
        raise InputError(
            "Each candidate has one run, and one run cannot show how much a result varies. "
            "Repeat the experiment, with a row for each run, fold or data set."
        )
    if stated:
        found = DESIGNS[stated].stated(table, test_fraction)
        if test_fraction is not None and not found.overlap:
            raise InputError(
                f"{option('test_fraction')} describes {option('design', 'resampled')}, not "
                f"{stated}. Leave one of them out."
            )
        return found
    for kind in sorted(DESIGNS.values(), key=lambda kind: -kind.precedence):
        if shown := kind.shown_by(table, test_fraction):
            return shown
    fraction = option("test_fraction", Blank("F"))
    choices = {
        fraction if name == "resampled" else option("design", name): means
        for name, means in UNSHOWN.items()
    }
    raise UnknownDesignError(
        "The results do not show how their runs are related, and the right test depends on it. "
        "Add one of:" + "".join(f"\n  {typed:22} {means}" for typed, means in choices.items())
    )
