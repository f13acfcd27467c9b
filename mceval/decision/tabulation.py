"""`table`: the estimates with their intervals, and who is not shown to be worse than the best."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.tolerance import Flags, Floats, equal
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion, assumption
from mceval.criteria.file import Criteria, first_metric, read_unweighted
from mceval.decision.criterion_tests import tested
from mceval.decision.evidence import DRAWS, Evidence, gather
from mceval.decision.metric_table import BOLD, Table
from mceval.estimates.designs.detection import table_for
from mceval.estimates.threshold import Threshold
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.significance import Comparison
from mceval.significance.cautions import is_too_few
from mceval.significance.wording import how_tested


def table(
    results: Source,
    criteria: Criteria,
    *,
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing = "error",
    threshold: Threshold = None,
) -> Table:
    """The table of results for a paper: each candidate's estimates, with intervals and marks.

    The arguments are those of `decide`. Weights and limits play no part, except that they steer
    `threshold="best"`.

    Raises:
        InputError: If the results, the criteria and the design do not fit together.
    """
    requirements = read_unweighted(criteria)
    if not any(criterion.weight for criterion in requirements):
        requirements = tuple(replace(criterion, weight=1) for criterion in requirements)
    rows, design = table_for(results, first_metric(requirements), design, test_fraction)
    evidence = gather(
        rows,
        requirements,
        design=design,
        test_fraction=test_fraction,
        missing=missing,
        threshold=threshold,
        draws=draws,
        seed=seed,
    )
    return table_of(evidence)


def table_of(evidence: Evidence) -> Table:
    """The table of evidence that is gathered already."""
    field, design = evidence.field, evidence.design
    names, criteria, means = field.grid.candidates, field.scale.criteria, field.means.mean(axis=0)
    low, high = evidence.posterior.intervals() if design else np.full((2, *means.shape), np.nan)
    marks, tests = np.full(means.shape, None, dtype=object), dict[str, Comparison | None]()
    for m, criterion in enumerate(criteria if len(names) > 1 else ()):
        gains = criterion.sign * means[:, m]
        best = np.asarray(equal(gains, gains.max()))
        if design and not evidence.posterior.certain[:, m].all():
            test = tested(evidence, m, names[best.argmax()])
            tests[criterion.name] = found = None if isinstance(test, str) else test
            tied = (
                _not_beaten(found, names, best) if found else _overlap(low[:, m], high[:, m], best)
            )
            marks[tied, m] = "tied"
        marks[best, m] = "best"
    index = pd.MultiIndex.from_product([names, field.scale.names], names=["candidate", "criterion"])
    cells = pd.DataFrame(
        {"estimate": means.ravel(), "low": low.ravel(), "high": high.ravel()}, index
    )
    cells["mark"] = pd.Series(marks.ravel(), index, dtype=object)
    headings = {c.name: _heading(c, field.units.get(c.name, "")) for c in criteria}
    caption = " ".join(filter(None, [*_caption(evidence, tests), *_warnings(cells, tests)]))
    notes = tuple(dict.fromkeys(_notes(evidence)))
    return Table(design, evidence.n, caption, notes, cells, headings)


def _not_beaten(test: Comparison, names: list[str], best: Flags) -> Flags:
    """The best was chosen by these results, so any pair could have been tested: all count."""
    if (baseline := test.settings.baseline) is None:
        tops = [names[c] for c in np.flatnonzero(best)]
        return np.array([all(c == t or test.better(t, c) != t for t in tops) for c in names])
    pairs = test.pairs[test.pairs["better"] == baseline]
    shown = pairs.index[pairs["pvalue"] * math.comb(len(names), 2) <= test.settings.alpha]
    return np.asarray(~np.isin(names, [name for pair in shown for name in pair]))


def _overlap(low: Floats, high: Floats, best: Flags) -> Flags:
    return np.asarray((high >= low[best].min()) & (low <= high[best].max()))


def _heading(criterion: Criterion, unit: str) -> str:
    said = f"({unit})" in criterion.name or criterion.name.casefold().endswith(unit.casefold())
    return f"{criterion.name}{f' ({unit})' * (not said)} {'↑' if criterion.sign > 0 else '↓'}"


def _caption(evidence: Evidence, tests: dict[str, Comparison | None]) -> Iterator[str]:
    field, design = evidence.field, evidence.design
    criteria, several = field.scale.criteria, len(field.grid.candidates) > 1
    if design is None:
        yield "Each value is one result, with no interval and no test: a lead may be luck."
    else:
        what = "Means" if all(c.is_mean for c in criteria) else "Estimates"
        yield f"{what} {design.over(evidence.n, field.grid)}, with 95% intervals."
    yield from (
        f"{c.name} is {'the mean of ' * (c.statistic == 'mean')}{c.title}."
        for c in criteria
        if c.title != c.name
    )
    yield "↑ means that higher is better, and ↓ lower."
    if assumed := assumption(criteria):
        yield f"The marks are given {assumed}."
    yield BOLD * several
    ways: dict[str, list[str]] = {}
    for name, test in tests.items():
        ways.setdefault(how_tested(test) if test else "overlap of the intervals", []).append(name)
    if ways:
        each = (f"{how} for {listing(on)}" if len(ways) > 1 else how for how, on in ways.items())
        yield (
            f"† marks those not shown to be worse than the best, by {'; by '.join(each)}. That "
            "does not show them to be as good."
        )
    yield field.grid.treatment
    yield field.measured.method
    failed = failures(field.grid.table)
    if failed and any(c.source != FAILURE_RATE for c in criteria):
        counts = (f"{some:,} of {rows:,} for {name}" for name, (some, rows) in failed.items())
        yield f"Rows that failed have no other metrics: {listing(counts, most=3)}."


def _warnings(cells: pd.DataFrame, tests: dict[str, Comparison | None]) -> Iterator[str]:
    """Where the marks alone would mislead. It goes in the caption, as that is what gets printed."""
    if (cells["low"] == cells["high"]).any():
        yield "A value without an interval never varied, and is taken as exact."
    made = {name: test for name, test in tests.items() if test}
    if powerless := [n for n, test in made.items() if any(map(is_too_few, test.notes))]:
        unit = made[powerless[0]].settings.unit
        yield f"With so few {unit}s the test could not show any difference in {listing(powerless)}."
    for name, test in made.items():
        own = cells.xs(name, level="criterion")
        top = str(own.index[own["mark"] == "best"][0])
        if above := [c for c in own.index if c != top and _beats(test, c, top)]:
            yield (
                f"{top} has the best mean of {name}, but the test, which goes by ranks, finds it "
                f"worse than {listing(above, most=3)}."
            )


def _notes(evidence: Evidence) -> Iterator[str]:
    field = evidence.field
    yield from (*field.grid.notes, *field.doubts, *field.measured.doubt_notes())
    if evidence.design:
        yield from evidence.design.cautions(evidence.n)


def _beats(test: Comparison, rival: str, top: str) -> bool:
    return test.settings.baseline in (None, top) and test.better(rival, top) == rival
