"""`mceval compare`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from mceval import significance
from mceval.base.errors import InputError
from mceval.base.files import refuse_to_overwrite
from mceval.cli.options import (
    DesignOption,
    DetailsOption,
    FormatOption,
    TestFractionOption,
    ThresholdOption,
    thresholds_given,
)
from mceval.cli.output import emit, tell
from mceval.cli.reading import Reading, reads_results
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import load
from mceval.reports.comparison import methods_text
from mceval.significance.bayes import DRAWS
from mceval.significance.catalogue import OMNIBUS_TESTS, TESTS
from mceval.significance.corrections import CORRECTIONS
from mceval.significance.signed_rank import Zeros

PlotKind = Literal["diagram", "matrix", "posterior", "profile"]
Layout = Literal["rows", "classic"]


def _option(usage: str, text: str) -> Any:
    name, metavar = usage.split()
    return typer.Option(f"--{name}", metavar=metavar, help=text)


@reads_results
def compare(
    reading: Reading,
    metric: Annotated[list[str] | None, _option("metric NAME", "The column to compare.")] = None,
    criteria: Annotated[
        Path | None, _option("criteria FILE", "Take its [results] table, and the metric's goal.")
    ] = None,
    minimize: Annotated[
        bool | None,
        typer.Option(
            "--minimize/--maximize", help="Which way is better. Default: what the metric shows."
        ),
    ] = None,
    statistic: Annotated[
        str,
        _option("statistic NAME", "Of cases or a suite: mean, median, iqm, or p95 and the like."),
    ] = "mean",
    surrogate: Annotated[
        str | None, _option("surrogate COLUMN", "Stands in where the metric is blank, as a judge.")
    ] = None,
    per: Annotated[str | None, _option("per COLUMN", "Compare the ratio of the two sums.")] = None,
    threshold: ThresholdOption = None,
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    test: Annotated[
        str | None, _option("test NAME", f"In place of the design's own: {', '.join(TESTS)}.")
    ] = None,
    omnibus: Annotated[
        str | None, _option("omnibus NAME", f"Of all at once: {', '.join(OMNIBUS_TESTS)}, none.")
    ] = None,
    correction: Annotated[
        str, _option("correction NAME", f"For many pairs: {', '.join(CORRECTIONS)}.")
    ] = "holm",
    alpha: Annotated[float, _option("alpha A", "The significance level.")] = 0.05,
    baseline: Annotated[str | None, _option("baseline NAME", "Test only against this one.")] = None,
    rope: Annotated[
        float | None, _option("rope R", "Add Bayesian tests: differences up to R do not matter.")
    ] = None,
    zeros: Annotated[Zeros, typer.Option(help="Zero differences in Wilcoxon's test.")] = "drop",
    draws: Annotated[int, _option("draws N", "Draws in the Bayesian signed-rank test.")] = DRAWS,
    seed: Annotated[int, _option("seed S", "Seeds the draws and permutations.")] = 0,
    plot: Annotated[Path | None, _option("plot FILE", "Draw to a .png, .pdf or .svg.")] = None,
    plot_kind: Annotated[PlotKind | None, typer.Option(help="Default: diagram.")] = None,
    plot_layout: Annotated[
        Layout | None,
        typer.Option(help="Of the diagram: a row for each candidate, or Demšar's two sides."),
    ] = None,
    methods: Annotated[
        bool, typer.Option("--methods", help="Print only the methods paragraph for a paper.")
    ] = False,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Test which candidates differ on a metric, with the test that the design calls for."""
    name, *others = dict.fromkeys(metric) if metric else [None]
    if others:
        raise InputError(
            "compare tests one metric, and --metric names several. Run it once for each, or "
            "weigh them together with `mceval decide`."
        )
    if plot is not None:
        from mceval.plots.export import picture_format

        picture_format(plot)
        refuse_to_overwrite(plot, [*reading.results, *filter(None, [criteria])])
    elif plot_kind or plot_layout:
        raise InputError("--plot-kind and --plot-layout need --plot FILE to draw to.")
    if plot_layout and plot_kind not in (None, "diagram"):
        raise InputError(f"--plot-layout is for the diagram, not the {plot_kind}. Leave one out.")
    stated = None if criteria is None else load(criteria)
    settings = reading.settings(
        stated, design=design, test_fraction=test_fraction, threshold=thresholds_given(threshold)
    )
    if criterion := _criterion(stated or (), name):
        surrogate = surrogate or criterion.surrogate
        if criterion.per and criterion.name == (name or criterion.name):
            per = per or criterion.per
        name = criterion.source
        minimize = criterion.goal == "min" if minimize is None else minimize
    comparison = significance.compare(
        reading.tables(settings | ({"metric": name} if name else {})),
        name,
        minimize=minimize,
        design=settings.get("design"),
        test_fraction=settings.get("test_fraction"),
        test=test,
        omnibus=omnibus,
        correction=correction,
        alpha=alpha,
        baseline=baseline,
        rope=rope,
        zeros=zeros,
        missing=settings.get("missing", "error"),
        draws=draws,
        seed=seed,
        statistic=statistic,
        surrogate=surrogate,
        per=per,
        threshold=settings.get("threshold"),
    )
    if plot is not None:
        _draw(comparison, plot_kind or "diagram", plot_layout or "rows", plot)
    if methods:
        sys.stdout.write(methods_text(comparison, form))
        for note in comparison.notes:
            tell(f"Note: {note}")
        return
    emit(comparison, form, details)
    if form == "markdown" or (form == "table" and details):
        sys.stdout.write(f"\nMethods:\n{methods_text(comparison, form)}")


def _criterion(criteria: Iterable[Criterion], metric: str | None) -> Criterion | None:
    """The one on this metric's column; or else, with no metric, the only one that has weight."""
    measured = [c for c in criteria if c.values is None]
    if metric is None:
        weighted = [c for c in measured if c.weight]
        is_plain = len(weighted) == 1 and replace(weighted[0], per=None, surrogate=None).is_mean
        return weighted[0] if is_plain else None
    for c in measured:
        if c.source.casefold() == metric.casefold() or (c.per and c.name == metric):
            return c
    return None


def _draw(comparison: significance.Comparison, kind: PlotKind, layout: Layout, path: Path) -> None:
    from mceval import plots
    from mceval.plots.export import draw_to

    def draw() -> None:
        if kind == "diagram":
            plots.critical_difference(comparison, layout=layout)
        elif kind == "profile":
            plots.performance_profiles(comparison)
        elif kind == "matrix":
            plots.pairwise_matrix(comparison)
        elif len(comparison.pairs) == 1:
            plots.posterior(comparison, *comparison.pairs.index[0])
        else:
            plots.posterior_bars(comparison)

    draw_to(path, draw)
    tell(f"Wrote {path}")
