"""From one results table and criteria to the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.notes import as_note
from mceval.base.options import option
from mceval.criteria.criterion import Criterion
from mceval.estimates import predictions
from mceval.estimates.binding import bind, statistic_for
from mceval.estimates.designs.datasets import AsObserved
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.detection import evident_design
from mceval.estimates.evidence import Evidence
from mceval.estimates.measurement import ByDataset, Cells, Measurement
from mceval.estimates.ranges import about_ranges
from mceval.estimates.sample import Samples
from mceval.estimates.statistics.of_predictions import Tuned
from mceval.estimates.statistics.stated import Constant
from mceval.estimates.statistics.statistic import Statistic
from mceval.estimates.statistics.worst import Worst
from mceval.estimates.threshold import Demand, Labelling, Threshold, checked, labelled
from mceval.results.case_grid import failures
from mceval.results.cases import CASE, FAILURE_RATE, PREDICTION
from mceval.results.facts import Facts, facts_of, with_facts
from mceval.results.grid import Goal, Grid, Missing
from mceval.results.table import count_groups, keys_of, metrics_of

ANSWER = "the prediction"  # a column that stands for the labels and scores, where gaps are sought


def assemble(
    table: pd.DataFrame,
    criteria: Sequence[Criterion],
    design: Design | None = None,
    *,
    missing: Missing = "error",
    threshold: Threshold = None,
    only: Sequence[str] = (),
) -> Evidence:
    """Find each criterion's column, `measure` it, and check its bounds against the values."""
    table, bound = bind(table, criteria)
    design = design or evident_design(table, bound)
    evidence = measure(table, bound, design, missing, checked(threshold, table), only)
    return replace(evidence, notes=(*evidence.notes, *about_ranges(evidence)))


def measure(
    table: pd.DataFrame,
    criteria: Sequence[Criterion],
    design: Design | None,
    missing: Missing,
    threshold: Threshold,
    only: Sequence[str] = (),
) -> Evidence:
    """Of criteria that are spelled as the columns are.

    With `only`, the gaps of other candidates are no obstacle. Their rows still show what kind of
    values a column holds, so that an estimate is the same whoever is asked about.
    """
    layout = design or AsObserved("", "")
    missing = cast(Missing, choose(missing, get_args(Missing), "way to treat gaps called"))
    for criterion in criteria:
        if refusal := layout.refusal(criterion, table):
            raise InputError(f"Criterion {criterion.name!r}: {refusal}")
    statistics = [statistic_for(criterion, table) for criterion in criteria]
    given = table
    if only:
        names = {choose(name, table["candidate"].unique(), "candidate") for name in only}
        given = _rows_of(table, list(names), layout)
    rows = _beyond_the_limits(given, criteria) if missing == "worst" else given
    grid = _complete(rows, statistics, layout, missing)
    notes, samples = list(grid.notes), Samples() if layout.by_dataset else layout.samples(grid)
    for place, criterion in enumerate(criteria):
        notes += layout.about_criterion(criterion, grid)
        if criterion.worst_of:
            statistics[place] = worst = Worst(statistics[place], grid.table)
            notes += worst.notes
    labelling = _label(grid.table, statistics, samples, threshold)
    notes.append(labelling.note)
    for place, statistic in enumerate(statistics):
        if labelling.held_out is not None and statistic.metric in predictions.OF_LABELS:
            statistics[place] = Tuned(statistic, labelling.held_out)
    if layout.by_dataset:
        cells = Cells(grid, layout)
        measurements: list[Measurement] = [ByDataset(s, grid, {}, cells) for s in statistics]
        datasets, sizes = cells.datasets, [len(cells.datasets)] * len(cells.candidates)
    else:
        measurements = [Measurement(statistic, grid, samples) for statistic in statistics]
        notes += [note for each in measurements for note in each.about_tries()]
        kept, note = _measurable(measurements, layout)
        datasets, sizes = [""], layout.sizes(grid, kept)
        if note:
            notes.append(note)
            measurements = [replace(each, given=kept) for each in measurements]
            grid = replace(grid, table=grid.table[grid.table["candidate"].isin(kept)])
    if design and len(grid.table) != len(table):
        design = design.recounted(grid.table)
    remarks = tuple(map(as_note, dict.fromkeys(filter(None, notes))))
    return Evidence(design, given, grid, datasets, sizes, measurements, labelling, remarks)


def _rows_of(table: pd.DataFrame, names: Sequence[str], design: Design) -> pd.DataFrame:
    """The rows of these candidates; or of all, if only the others can show what these lack."""
    keys = [key for key in keys_of(table)[1:] if design.paired or key not in ("run", CASE)]
    own = table[table["candidate"].isin(names)]
    worked = own[own[FAILURE_RATE] != 1] if FAILURE_RATE in own else own
    blank = ~(worked[metrics_of(table)].abs() < np.inf)
    lacking = count_groups(own, ["candidate", *keys]) < len(names) * count_groups(table, keys)
    return table if lacking or (blank.any() & ~blank.all()).any() else own


def _beyond_the_limits(table: pd.DataFrame, criteria: Sequence[Criterion]) -> pd.DataFrame:
    """For a percentile, an infinitely bad value stays worse than its bounds and all the rest."""
    for c in criteria:
        if c.statistic != "mean" and c.source in metrics_of(table):
            gains = c.sign * table[c.source]
            worst = gains[np.isfinite(gains)].min() - (c.margin or 0)
            worst = min(worst, c.sign * c.sides.get(c.sign, c.sign * worst))
            end = c.range[:: c.sign][0] if c.range else c.sign * (worst - (abs(worst) or 1))
            table = table.assign(**{c.source: table[c.source].mask(gains == -np.inf, end)})
    return table


def _complete(
    table: pd.DataFrame, statistics: Sequence[Statistic], design: Design, missing: Missing
) -> Grid:
    """A stated value has no gaps: a row that fills one gets it too."""
    stated = [each for each in statistics if isinstance(each, Constant)]
    measured = [each for each in statistics if each not in stated] or stated
    goals: dict[str, Goal] = {c: each.criterion.goal for each in measured for c in each.columns}
    if predicted := [metric for each in measured for metric in each.predicted]:
        if missing == "worst" and FAILURE_RATE not in goals and failures(table):
            raise InputError(
                f"A failed prediction has no worst value. Add a criterion {FAILURE_RATE}, or save "
                "each such row with a label that no case has, which counts as wrong."
            )
        answers = np.where(predictions.answered(table, predicted, missing), 1.0, np.nan)
        grid = design.complete(table.assign(**{ANSWER: answers}), goals | {ANSWER: "max"}, missing)
        rows = with_facts(grid.table.drop(columns=ANSWER), Facts(positive=facts_of(table).positive))
        notes = (*grid.notes, *predictions.about_labels(rows, predicted))
        grid = replace(grid, table=rows, notes=notes)
    else:
        grid = design.complete(table, goals, missing)
    columns = {each.criterion.name: each.read(grid.table)[:, 0] for each in stated}
    metrics = tuple(dict.fromkeys([*grid.metrics, *columns]))
    return replace(grid, table=grid.table.assign(**columns), metrics=metrics)


def _label(
    rows: pd.DataFrame, statistics: Sequence[Statistic], samples: Samples, threshold: Threshold
) -> Labelling:
    """Give the rows their predicted labels, if any criterion needs them."""
    one_group = np.zeros(len(rows), np.intp)
    demands: list[Demand] = [
        (each.criterion, each.metric, each.groups if isinstance(each, Worst) else one_group)
        for each in statistics
        if each.metric in predictions.OF_LABELS
    ]
    if threshold == "best" and any(each.predicted and each.names[1:] for each in statistics):
        raise InputError(f"A ratio of predictions takes a stated {option('threshold')}, not best.")
    if any(set(each.predicted) & set(predictions.OF_LABELS) for each in statistics):
        rows[PREDICTION], labelling = labelled(rows, samples, demands, threshold)
        return labelling
    unused = f"No criterion depends on {option('threshold')}, so it plays no part."
    return Labelling(note="" if threshold is None else unused)


def _measurable(measurements: Sequence[Measurement], design: Design) -> tuple[Samples, str]:
    """The samples of the candidates that have enough units for every criterion, and a note."""
    lacking = [
        (name, each.criterion.name)
        for each in measurements
        for name, (_, sample) in each.samples.items()
        if sample.size < design.least_units
    ]
    given, grid = measurements[0].given, measurements[0].grid
    if not lacking:
        return given, ""
    short, criteria = (list(dict.fromkeys(names)) for names in zip(*lacking, strict=True))
    kept = {name: own for name, own in given.items() if name not in short}
    return kept, design.about_too_few(short, criteria, grid)
