"""`mceval check`."""

from typing import Annotated

import typer

import mceval
from mceval.cli.options import BaselineOption, ConfidenceOption, DetailsOption, FormatOption
from mceval.cli.output import emit
from mceval.cli.question import Question
from mceval.cli.reading import reads_results

EXIT_CODES = {"pass": 0, "fail": 1, "undecided": 3}


@reads_results
def check(
    question: Question,
    new: Annotated[
        str | None, typer.Option(metavar="NAME", help="The candidate to check. Default: all.")
    ] = None,
    baseline: BaselineOption = None,
    confidence: ConfidenceOption = 0.95,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Gate a release. Exits with 0 for pass, 1 for fail, 3 for undecided and 2 for bad input."""
    found = mceval.check(
        *question.inputs(), new, baseline, confidence=confidence, **question.options()
    )
    emit(found, form, details)
    raise typer.Exit(EXIT_CODES[found.outcome])
