"""`mceval report`."""

from pathlib import Path
from typing import Annotated

import typer

from mceval.cli.options import WeightsOption
from mceval.cli.output import tell
from mceval.cli.question import Question
from mceval.cli.reading import reads_results
from mceval.criteria.settings import READING
from mceval.reports.formats import wrapped
from mceval.results.table import metrics_of


@reads_results
def report(
    question: Question,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the report to.")],
    weights: WeightsOption = "stated",
) -> None:
    """Write the decision as one web page, with its notebook, tables and figures."""
    from mceval.study.report import write_report

    tables, stated = question.inputs()
    settings = {"missing": "error"} | question.settings(stated, **question.options())
    options = {"weights": weights} | {name: settings.get(name) for name in question.options()}
    if options["threshold"] is None:
        del options["threshold"]
    reading = {name: value for name, value in settings.items() if name in READING}
    if settings.get("wide"):
        reading["metric"] = metrics_of(tables[0])[0]
    print(wrapped(write_report(out, question.results, tables, question.criteria, reading, options)))
    tell(f"Wrote {out / 'report.html'}")
