"""`mceval report`."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from mceval.cli.options import (
    CriteriaOption,
    DesignOption,
    DrawsOption,
    SeedOption,
    TestFractionOption,
    ThresholdOption,
    WeightsOption,
    thresholds_given,
)
from mceval.cli.output import tell
from mceval.cli.reading import Reading, reads_results
from mceval.criteria.settings import READING
from mceval.decision.choice import DRAWS
from mceval.reports.formats import wrapped
from mceval.results.table import metrics_of


@reads_results
def report(
    reading: Reading,
    criteria: CriteriaOption,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the report to.")],
    weights: WeightsOption = "stated",
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    threshold: ThresholdOption = None,
    draws: DrawsOption = DRAWS,
    seed: SeedOption = 0,
) -> None:
    """Write the decision as one web page, with its notebook, tables and figures."""
    gc.set_threshold(50_000)  # the imports make many objects, and no garbage to sweep for
    from mceval.study.report import write_report

    tables, stated = reading.with_criteria(criteria, design)
    settings = reading.settings(
        stated, design=design, test_fraction=test_fraction, threshold=thresholds_given(threshold)
    )
    options: dict[str, Any] = {
        "weights": weights,
        "design": settings.get("design"),
        "test_fraction": settings.get("test_fraction"),
        "draws": draws,
        "seed": seed,
        "missing": settings.get("missing", "error"),
    }
    if "threshold" in settings:
        options["threshold"] = settings["threshold"]
    read_with = {name: value for name, value in settings.items() if name in READING}
    if settings.get("wide"):
        read_with["metric"] = metrics_of(tables[0])[0]
    verdict = write_report(out, reading.results, tables, criteria, read_with, options)
    print(wrapped(verdict))
    tell(f"Wrote {out / 'report.html'}")
