"""`table`: the estimates with their intervals, and who is not significantly worse than the best."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from mceval.answers.cautions import about_rows
from mceval.answers.dataset_table import DatasetTable, on_each_dataset
from mceval.answers.table_result import BOLD, Table
from mceval.base.errors import InputError, choose
from mceval.base.options import COLUMN, option, reading
from mceval.base.tolerance import Floats, tie_groups
from mceval.base.words import counted, listing
from mceval.criteria.criterion import assumption
from mceval.criteria.file import Criteria, first_metric, load
from mceval.criteria.scale import Scale
from mceval.decision.choice import DRAWS, check_draws
from mceval.decision.marks import marks_of
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import gather, table_with, tables_of
from mceval.estimates.threshold import Threshold
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.significance import Comparison
from mceval.significance.places import FEWEST_DATASETS
from mceval.significance.wording import how_tested


def table(
    results: Source,
    criteria: Criteria,
    *,
    by: Literal["dataset"] | None = None,
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing | None = None,
    threshold: Threshold = None,
) -> Table:
    """The table of results for a paper: each candidate's estimates, with intervals and marks.

    With `by="dataset"` it has the mean ± sd on each data set, and below them the mean ranks, the
    95% interval of each candidate's place, and the wins. `seed` seeds the bootstrap of the places.

    The other arguments are those of `decide`. The weights put the best candidates first. Limits
    play no part, except that they steer `threshold="best"`, and `draws` changes nothing.

    Raises:
        InputError: If the results, the criteria and the design do not fit together.
    """
    stated = load(criteria)
    requirements = stated.criteria
    if not any(criterion.weight for criterion in requirements):
        requirements = tuple(replace(criterion, weight=1) for criterion in requirements)
    check_draws(draws, seed)
    results, options = stated.applied(
        results, design=design, test_fraction=test_fraction, missing=missing, threshold=threshold
    )
    if by is None:
        return table_of(gather(results, requirements, **options))
    choose(by, ["dataset"], "way to split a table called")
    results = tables_of(results, first_metric(requirements), options["design"])
    homes = {table_with(results, c.source) for c in requirements if c.values is None} or {0}
    if any("dataset" not in results[p] or results[p]["dataset"].nunique() < 2 for p in homes):
        raise InputError(
            f"{option('by', 'dataset')} needs several data sets, and some results have one. Name "
            f"their column with {reading(dataset=COLUMN)}, or leave {option('by')} out."
        )
    return _by_dataset(gather(results, requirements, **options), seed)


def table_of(evidence: Evidence) -> Table:
    """The table of evidence that is gathered already."""
    design, names, means = evidence.design, evidence.candidates, evidence.means.mean(axis=0)
    low, high = evidence.intervals if design else np.full((2, *means.shape), np.nan)
    marks, tests = np.full(means.shape, None, dtype=object), dict[str, Comparison]()
    powerless = []
    for m, criterion in enumerate(evidence.criteria if len(names) > 1 else ()):
        if not evidence.measurements[m].has_a_best:
            continue
        best, tied, test = marks_of(evidence, m)
        if tied is None:
            powerless.append(criterion.called)
        else:
            marks[tied, m] = "tied"
        marks[best, m] = "best"
        if test:
            tests[criterion.name] = test
    levels = {"candidate": names, "criterion": evidence.scale.names}
    index = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    ends = {"estimate": means, "low": low, "high": high}
    cells = pd.DataFrame({name: values.ravel() for name, values in ends.items()}, index)
    cells["mark"] = pd.Series(marks.ravel(), index, dtype=object)
    opening = "Each value is one result, with no test, so a difference may be sampling error."
    if design:
        what = "Means" if all(c.is_mean for c in evidence.criteria) else "Estimates"
        opening = f"{what} {evidence.over}, with 95% intervals."
    sentences = [opening, *_key(evidence), *_daggers(evidence, tests, powerless)]
    sentences += [*_warnings(cells, tests), *(t for p in evidence.experiments for t in _rows(p))]
    caption = " ".join(filter(None, sentences))
    notes = (*about_rows(evidence), *evidence.estimate_notes, *evidence.design_notes)
    # By the weighted sum of the values shown, normalized as for CEF; then by each in turn.
    scale = Scale.of(evidence.criteria, means)
    order = _sorted(evidence, -scale.merit(means) @ scale.weights, *(-scale.sign * means).T)
    return Table(design, evidence.n, caption, notes, cells, _headings(evidence), order)


def _by_dataset(evidence: Evidence, seed: int) -> DatasetTable:
    cells, ranks = on_each_dataset(evidence, seed)
    n, headings = len(evidence.grid.datasets), _headings(evidence)
    sd = ", as the mean ± standard deviation of the runs" if cells["sd"].notna().any() else ""
    parts = [
        f"Results for {listing(headings.values())} on each of {n:,} data sets{sd}.",
        *_key(evidence),
        "They are not tested for significance. Candidates are ranked within each data set, from 1 "
        "for the best. The place is the 95% bootstrap interval of a candidate's position by mean "
        "rank, over resampled data sets. Wins count those where it is best, alone or tied.",
    ]
    if n < FEWEST_DATASETS:
        parts.append(f"With only {n} data sets, the intervals of the places are too narrow.")
    caption = " ".join(filter(None, [*parts, *_rows(evidence)]))
    # The mean rank orders the columns, as a mean over data sets may mix scales.
    losses = ranks["mean_rank"].to_numpy().reshape(len(evidence.candidates), -1)
    order = _sorted(evidence, losses @ evidence.scale.weights, *losses.T)
    notes: list[str] = [*about_rows(evidence), *evidence.estimate_notes]
    if notes and not evidence.by_dataset:
        notes.append("Nothing is pooled in this table, where each data set is scored alone.")
    return DatasetTable(evidence.design, n, caption, tuple(notes), cells, headings, order, ranks)


def _sorted(evidence: Evidence, *losses: Floats) -> list[str]:
    keys = zip(*map(tie_groups, losses), evidence.candidates, strict=True)
    return [key[-1] for key in sorted(keys)]


def _headings(evidence: Evidence) -> dict[str, str]:
    headings = {}
    for m, each in enumerate(evidence.measurements):
        criterion, unit = each.criterion, evidence.on(m).unit
        arrow = "" if not each.has_a_best else " ↑" if criterion.sign > 0 else " ↓"
        headings[criterion.name] = f"{criterion.called}{unit and f' ({unit})'}{arrow}"
    return headings


def _key(evidence: Evidence) -> Iterator[str]:
    criteria = evidence.criteria
    yield from (
        f"{c.called} is {'the mean of ' if c.statistic == 'mean' and not c.per else ''}{c.title}."
        for c in criteria
        if c.title != c.name
    )
    yield "↑ means that higher is better, and ↓ lower."
    if assumed := assumption(criteria):
        yield f"The marks are given {assumed}."
    if len(evidence.candidates) > 1:
        yield BOLD


def _daggers(
    evidence: Evidence, tests: dict[str, Comparison], powerless: list[str]
) -> Iterator[str]:
    ways: dict[str, list[str]] = {}
    named = {test.settings.metric: test for test in tests.values()}
    for name, test in named.items():
        if name not in powerless:
            ways.setdefault(how_tested(test), []).append(name)
    if ways:
        each = (f"{how} for {listing(on)}" if len(ways) > 1 else how for how, on in ways.items())
        yield (
            f"† marks those not significantly worse than the best, by {'; by '.join(each)}. That "
            "does not show them to be as good."
        )
    if powerless:
        units = counted(named[powerless[0]].n, named[powerless[0]].settings.unit)
        yield (
            f"With {units} of {len(evidence.candidates):,} candidates, the test could not show any "
            f"difference in {listing(powerless)}, so significance is not marked there."
        )


def _rows(evidence: Evidence) -> Iterator[str]:
    yield evidence.grid.treatment
    yield evidence.labelling.method
    has_rate = FAILURE_RATE in evidence.grid.metrics and len(evidence.grid.metrics) > 1
    if failed := failures(evidence.grid.table) if has_rate else evidence.uncounted_failures:
        counts = (f"{some:,} of {rows:,} for {name}" for name, (some, rows) in failed.items())
        yield f"Rows that failed have no other metrics: {listing(counts, most=3)}."


def _warnings(cells: pd.DataFrame, tests: dict[str, Comparison]) -> Iterator[str]:
    """Where the marks alone would mislead. It goes in the caption, as that is what gets printed."""
    if (cells["low"] == cells["high"]).any():
        yield "A value without an interval never varied, and is taken as exact."
    for name, test in tests.items():
        own = cells.xs(name, level="criterion")
        top = str(own.index[own["mark"] == "best"][0])
        rivals = list(own.index.drop(top)) if test.settings.baseline in (None, top) else []
        if above := [rival for rival in rivals if test.better(rival, top) == rival]:
            by_ranks = test.settings.pair_test.measure == "rank"
            how = "ranks" if by_ranks else "the cases that both had"
            yield (
                f"{top} has the best mean of {test.settings.metric}, but the test, which goes by "
                f"{how}, finds it worse than {listing(above, most=3)}."
            )
