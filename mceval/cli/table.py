"""`mceval table`."""

from typing import Annotated, Literal

import typer

import mceval
from mceval.cli.options import DetailsOption, FormatOption
from mceval.cli.output import emit
from mceval.cli.question import Question
from mceval.cli.reading import reads_results


@reads_results
def table(
    question: Question,
    by: Annotated[
        Literal["dataset"] | None,
        typer.Option(help="A row for each data set, with mean ranks and wins below."),
    ] = None,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Print the table of results for a paper: estimates, intervals, and the best marked."""
    emit(mceval.table(*question.inputs(), by=by, **question.options()), form, details)
