"""`mceval plan`."""

from pathlib import Path
from typing import Annotated

import typer

import mceval
from mceval.answers.check import POWER
from mceval.base.files import refuse_to_overwrite
from mceval.cli.options import BaselineOption, ConfidenceOption, DetailsOption, FormatOption
from mceval.cli.output import emit, tell
from mceval.cli.question import Question
from mceval.cli.reading import reads_results
from mceval.decision.planning.foresight import LOSS


@reads_results
def plan(
    question: Question,
    new: Annotated[
        str | None, typer.Option(metavar="NAME", help="Plan the check of this one, not the choice.")
    ] = None,
    baseline: BaselineOption = None,
    loss: Annotated[
        float, typer.Option(metavar="L", help="The expected regret, in CEF, to get down to.")
    ] = LOSS,
    power: Annotated[
        float, typer.Option(metavar="P", help="The probability with which the check is to settle.")
    ] = POWER,
    confidence: ConfidenceOption = 0.95,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the curve to a .png, .pdf or .svg.")
    ] = None,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Say how much more evidence would settle it, and who is still worth running."""
    if plot is not None:
        from mceval.plots.export import picture_format

        picture_format(plot)
        refuse_to_overwrite(plot, [*question.results, question.criteria])
    options = question.options()
    options.update(loss=loss, power=power, confidence=confidence)
    found = mceval.plan(*question.inputs(), new, baseline, **options)
    if plot is not None:
        from mceval.plots.export import draw_to
        from mceval.plots.stopping import plan_curve

        draw_to(plot, lambda: plan_curve(found))
        tell(f"Wrote {plot}")
    emit(found, form, details)
