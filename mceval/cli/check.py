"""`mceval check`."""

from typing import Annotated

import typer

import mceval
from mceval.cli.options import (
    BaselineOption,
    ConfidenceOption,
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

EXIT_CODES = {"pass": 0, "fail": 1, "undecided": 3}


@reads_results
def check(
    reading: Reading,
    criteria: CriteriaOption,
    new: Annotated[
        str | None, typer.Option(metavar="NAME", help="The candidate to check. Default: all.")
    ] = None,
    baseline: BaselineOption = None,
    confidence: ConfidenceOption = 0.95,
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    threshold: ThresholdOption = None,
    draws: DrawsOption = DRAWS,
    seed: SeedOption = 0,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Gate a release. Exits with 0 for pass, 1 for fail, 3 for undecided and 2 for bad input."""
    found = mceval.check(
        *reading.with_criteria(criteria, design),
        new,
        baseline,
        confidence=confidence,
        design=design,
        test_fraction=test_fraction,
        draws=draws,
        seed=seed,
        missing=reading.missing,
        threshold=thresholds_given(threshold),
    )
    emit(found, form, details)
    raise typer.Exit(EXIT_CODES[found.outcome])
