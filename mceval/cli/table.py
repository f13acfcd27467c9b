"""`mceval table`."""

from typing import Annotated, Literal

import typer

import mceval
from mceval.cli.options import (
    CriteriaOption,
    DesignOption,
    DetailsOption,
    DrawsOption,
    FormatOption,
    SeedOption,
    TestFractionOption,
    ThresholdOption,
    thresholds_given,
)
from mceval.cli.output import emit
from mceval.cli.reading import Reading, reads_results
from mceval.decision.choice import DRAWS


@reads_results
def table(
    reading: Reading,
    criteria: CriteriaOption,
    by: Annotated[
        Literal["dataset"] | None,
        typer.Option(help="A row for each data set, with mean ranks and wins below."),
    ] = None,
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    threshold: ThresholdOption = None,
    draws: DrawsOption = DRAWS,
    seed: SeedOption = 0,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Print the table of results for a paper: estimates, intervals, and the best marked."""
    found = mceval.table(
        *reading.with_criteria(criteria, design),
        by=by,
        design=design,
        test_fraction=test_fraction,
        draws=draws,
        seed=seed,
        missing=reading.missing,
        threshold=thresholds_given(threshold),
    )
    emit(found, form, details)
