"""`table`: the estimates with their intervals, and who is not shown to be worse than the best."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.answers.cautions import about_rows
from mceval.answers.table_result import BOLD, Table
from mceval.base.notes import Kind, as_note
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion, assumption
from mceval.criteria.file import Criteria, load
from mceval.decision.choice import DRAWS, check_draws
from mceval.decision.marks import marks_of
from mceval.estimates.evidence import Evidence
from mceval.estimates.measuring import gather
from mceval.estimates.threshold import Threshold
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.results.table import unit_of
from mceval.significance import Comparison
from mceval.significance.wording import how_tested


def table(
    results: Source,
    criteria: Criteria,
    *,
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing | None = None,
    threshold: Threshold = None,
) -> Table:
    """The table of results for a paper: each candidate's estimates, with intervals and marks.

    The arguments are those of `decide`. Weights and limits play no part, except that they steer
    `threshold="best"`. Nothing is drawn, so `draws` and `seed` change nothing.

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
    evidence = gather(results, requirements, **options)
    return table_of(evidence)


def table_of(evidence: Evidence) -> Table:
    """The table of evidence that is gathered already."""
    design, names, means = evidence.design, evidence.candidates, evidence.means.mean(axis=0)
    low, high = evidence.intervals if design else np.full((2, *means.shape), np.nan)
    marks, tests = np.full(means.shape, None, dtype=object), dict[str, Comparison]()
    for m, criterion in enumerate(evidence.criteria if len(names) > 1 else ()):
        best, tied, test = marks_of(evidence, m)
        marks[tied, m], marks[best, m] = "tied", "best"
        if test:
            tests[criterion.name] = test
    levels = {"candidate": names, "criterion": evidence.scale.names}
    index = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    cells = pd.DataFrame(
        {"estimate": means.ravel(), "low": low.ravel(), "high": high.ravel()}, index
    )
    cells["mark"] = pd.Series(marks.ravel(), index, dtype=object)
    headings = {c.name: _heading(c, unit_of(evidence.given, c.source)) for c in evidence.criteria}
    caption = " ".join(filter(None, [*_caption(evidence, tests), *_warnings(cells, tests)]))
    notes = [*about_rows(evidence), *evidence.estimate_notes]
    notes += design.cautions(evidence.n) if design else []
    return Table(design, evidence.n, caption, tuple(notes), cells, headings)


def _heading(criterion: Criterion, unit: str) -> str:
    said = f"({unit})" in criterion.name or criterion.name.casefold().endswith(unit.casefold())
    return f"{criterion.name}{f' ({unit})' * (not said)} {'↑' if criterion.sign > 0 else '↓'}"


def _caption(evidence: Evidence, tests: dict[str, Comparison]) -> Iterator[str]:
    design = evidence.design
    criteria, several = evidence.criteria, len(evidence.candidates) > 1
    if design is None:
        yield "Each value is one result, with no interval and no test: a lead may be luck."
    else:
        what = "Means" if all(c.is_mean for c in criteria) else "Estimates"
        yield f"{what} {design.over(evidence.n, evidence.grid)}, with 95% intervals."
    yield from (
        f"{c.name} is {'the mean of ' * (c.statistic == 'mean')}{c.title}."
        for c in criteria
        if c.title != c.name
    )
    yield "↑ means that higher is better, and ↓ lower."
    if assumed := assumption(criteria):
        yield f"The marks are given {assumed}."
    if several:
        yield BOLD
    ways: dict[str, list[str]] = {}
    for name, test in tests.items():
        ways.setdefault(how_tested(test), []).append(name)
    if ways:
        each = (f"{how} for {listing(on)}" if len(ways) > 1 else how for how, on in ways.items())
        yield (
            f"† marks those not shown to be worse than the best, by {'; by '.join(each)}. That "
            "does not show them to be as good."
        )
    yield evidence.grid.treatment
    yield evidence.labelling.method
    counted = FAILURE_RATE in evidence.grid.metrics and len(evidence.grid.metrics) > 1
    if failed := failures(evidence.grid.table) if counted else evidence.uncounted_failures:
        counts = (f"{some:,} of {rows:,} for {name}" for name, (some, rows) in failed.items())
        yield f"Rows that failed have no other metrics: {listing(counts, most=3)}."


def _warnings(cells: pd.DataFrame, tests: dict[str, Comparison]) -> Iterator[str]:
    """Where the marks alone would mislead. It goes in the caption, as that is what gets printed."""
    if (cells["low"] == cells["high"]).any():
        yield "A value without an interval never varied, and is taken as exact."
    kinds = {name: {as_note(note).kind for note in test.notes} for name, test in tests.items()}
    if powerless := [name for name in tests if Kind.TOO_FEW in kinds[name]]:
        unit = tests[powerless[0]].settings.unit
        yield f"With so few {unit}s the test could not show any difference in {listing(powerless)}."
    for name, test in tests.items():
        own = cells.xs(name, level="criterion")
        top = str(own.index[own["mark"] == "best"][0])
        if above := [c for c in own.index if c != top and _beats(test, c, top)]:
            how = (
                "ranks" if test.settings.pair_test.measure == "rank" else "the cases that both had"
            )
            yield (
                f"{top} has the best mean of {name}, but the test, which goes by {how}, finds it "
                f"worse than {listing(above, most=3)}."
            )


def _beats(test: Comparison, rival: str, top: str) -> bool:
    return test.settings.baseline in (None, top) and test.better(rival, top) == rival
