"""`mceval score`."""

from typing import Annotated

import typer

import mceval
from mceval.cli.options import (
    CriteriaOption,
    DetailsOption,
    FormatOption,
    ThresholdOption,
    thresholds_given,
)
from mceval.cli.output import emit
from mceval.cli.reading import Reading, reads_results
from mceval.scoring.dea import Returns


@reads_results
def score(
    reading: Reading,
    criteria: CriteriaOption,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="cef, mf, sim, bsim, nbsim, dea or pareto; repeat for several."
        ),
    ] = None,
    returns: Annotated[Returns, typer.Option(help="DEA's returns to scale.")] = "constant",
    dea_details: Annotated[
        bool,
        typer.Option("--dea-details", help="Add super-efficiency, weights, peers and slacks."),
    ] = False,
    threshold: ThresholdOption = None,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Score each candidate on your criteria, and say which limits it breaks."""
    table, requirements = reading.with_criteria(criteria)
    scores = mceval.score(
        table,
        requirements,
        methods=method,
        missing=reading.missing,
        returns=returns,
        dea_details=dea_details,
        threshold=thresholds_given(threshold),
    )
    emit(scores, form, details or dea_details)
