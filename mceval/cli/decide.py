"""`mceval decide`."""

import mceval
from mceval.cli.options import DetailsOption, FormatOption, WeightsOption
from mceval.cli.output import emit
from mceval.cli.question import Question
from mceval.cli.reading import reads_results


@reads_results
def decide(
    question: Question,
    weights: WeightsOption = "stated",
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Say which candidate to pick, how sure that is, and what would change it."""
    emit(mceval.decide(*question.inputs(), weights=weights, **question.options()), form, details)
