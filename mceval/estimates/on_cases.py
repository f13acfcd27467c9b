"""The criteria's statistics on a table of cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, TooFewError
from mceval.base.options import option
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.criteria.criterion import Criterion
from mceval.estimates import predictions
from mceval.estimates.designs.cases import Samples, sampled
from mceval.estimates.estimate import Estimate
from mceval.estimates.estimation import Estimator
from mceval.estimates.measured import Measured
from mceval.estimates.predictions import OF_LABELS, positives, predicted_metric
from mceval.estimates.threshold import (
    Demand,
    Threshold,
    best_threshold,
    described,
    labels_of,
    usual_labels,
)
from mceval.estimates.worst import large_groups
from mceval.results.case_grid import complete_cases
from mceval.results.cases import FAILURE_RATE, PREDICTION, SCORE, TRUTH
from mceval.results.facts import Facts, with_facts
from mceval.results.grid import Goal, Missing
from mceval.results.table import key_text

ANSWER = "the prediction"  # a column that stands for the labels and scores, where gaps are sought


def measure_cases(
    table: pd.DataFrame, criteria: Sequence[Criterion], missing: Missing, threshold: Threshold
) -> Measured:
    """An estimate for each candidate and criterion."""
    metrics = [
        None if c.values is not None else predicted_metric(table, c.source) for c in criteria
    ]
    goals: dict[str, Goal] = {
        c.source: c.goal for c, metric in zip(criteria, metrics, strict=True) if not metric
    }
    if predicted := [metric for metric in metrics if metric]:
        answered = predictions.answered(table, predicted)
        blank = ~(answered | np.asarray(table.get(FAILURE_RATE) == 1))
        if missing != "drop" and blank.any():
            what = "score" if set(predicted) - set(OF_LABELS) else "prediction"
            raise InputError(
                f"There is no {what} in {counted(int(blank.sum()), 'row')}, such as that of "
                f"{key_text(table[blank].iloc[0])}. Fill them in: a label that no case has counts "
                f"as wrong. Or add {option('missing', 'drop')} to keep what all candidates share."
            )
        table, goals[ANSWER] = table.assign(**{ANSWER: np.where(answered, 1.0, np.nan)}), "max"
    grid = complete_cases(table, goals, missing)
    rows, notes = grid.table.drop(columns=ANSWER, errors="ignore"), list(grid.notes)
    rows = with_facts(rows, Facts(positive=grid.positive))
    notes += predictions.about_labels(rows, predicted) if predicted else []
    samples = sampled(rows, grid.paired)
    groups = [_groups(rows, criterion, samples, notes) for criterion in criteria]
    thresholds: dict[str, float] = {}
    demands = [
        (c, metric, np.zeros(len(rows), np.intp) if group is None else group.factorize()[0])
        for c, metric, group in zip(criteria, metrics, groups, strict=True)
        if metric in OF_LABELS
    ]
    if demands:
        rows[PREDICTION], thresholds = _labels(rows, samples, demands, threshold, notes)
    elif threshold is not None:
        notes.append(f"No criterion depends on {option('threshold')}, so it plays no part.")
    estimator = Estimator(rows, samples, grid.seeded, notes)
    columns = [estimator(*each) for each in zip(criteria, metrics, groups, strict=True)]
    kept = _measurable(samples, criteria, columns, notes)
    estimates = [[e for column in columns if (e := column[name])] for name in kept]
    only_failures = all(c.source == FAILURE_RATE for c in criteria)
    worked = np.asarray(rows.get(FAILURE_RATE, np.zeros(len(rows))) != 1) | only_failures
    if len(kept) < len(samples.members):
        rows = rows[rows["candidate"].isin(kept)]
    names = tuple(criterion.name for criterion in criteria)
    means = np.array([[[estimate.value for estimate in own] for own in estimates]])
    return Measured(
        replace(grid, table=rows, metrics=names, notes=tuple(dict.fromkeys(notes))),
        means,
        filled_in(table, rows, criteria) if missing == "worst" else np.zeros(means.shape, bool),
        estimates,
        samples.shared,
        [sample[worked[own]].size for own, sample in (samples.members[name] for name in kept)],
        {name: thresholds[name] for name in kept if name in thresholds},
        {n: [e.doubt for e in own if e.doubt] for n, own in zip(kept, estimates, strict=True)},
        described(threshold) * bool(demands),
        [criterion.name for criterion, *_ in demands if threshold == "best"],
    )


def _groups(
    rows: pd.DataFrame, criterion: Criterion, samples: Samples, notes: list[str]
) -> "pd.Series[str] | None":
    if criterion.worst_of is None:
        return None
    column = rows[criterion.worst_of]
    if FAILURE_RATE in rows and column.dtype.kind == "f":
        # A failed row has lost its numbers, but the other rows of its case have not.
        column = column.fillna(column.groupby(samples.case).transform("first"))
        if (column.isna() & (rows[FAILURE_RATE] == 1)).any():
            raise InputError(
                f"Criterion {criterion.name!r}: {criterion.worst_of} holds numbers, so it is a "
                "metric, which the failed rows lack. Write its groups as words, such as level 3."
            )
    rows = rows.assign(**{criterion.worst_of: column})
    groups, note = large_groups(rows, criterion.worst_of, criterion.min_group, samples.case)
    notes += [note] * bool(note)
    return groups


def _labels(
    rows: pd.DataFrame,
    samples: Samples,
    demands: list[Demand],
    threshold: Threshold,
    notes: list[str],
) -> tuple["pd.Series[str]", dict[str, float]]:
    """Each row's predicted label, and each candidate's threshold if one was set."""
    if threshold is None:
        labels, note = usual_labels(rows)
        notes += [note] * bool(note)
        return labels, {}
    scores = rows[SCORE].to_numpy(dtype=float)
    if not isinstance(threshold, str):
        scoring = rows["candidate"][~np.isnan(scores)].unique()
        return labels_of(rows, scores >= threshold), dict.fromkeys(scoring, threshold)
    positive = (rows[TRUTH] == positives(rows)[-1]).to_numpy(dtype=bool)
    flagged, thresholds, blind = np.zeros(len(rows), dtype=bool), {}, []
    for name, (members, sample) in samples.members.items():
        scored = ~np.isnan(scores[members])
        if (own := members[scored]).size:
            mine = [(criterion, metric, groups[own]) for criterion, metric, groups in demands]
            thresholds[name], flagged[own] = best_threshold(
                scores[own], positive[own], sample[scored], mine
            )
            blind += [name] * (not scores[own].min() < thresholds[name] <= scores[own].max())
    if blind:
        notes.append(
            f"The best threshold of {listing(blind)} gives every case the same label. If that is "
            "of no use, the criteria must say so: ask for both tpr and fpr."
        )
    return labels_of(rows, flagged), thresholds


def _measurable(
    samples: Samples,
    criteria: Sequence[Criterion],
    columns: list[dict[str, Estimate | None]],
    notes: list[str],
) -> list[str]:
    """The candidates that have every estimate. A note names the others."""
    lacking = {
        name: [c.name for c, column in zip(criteria, columns, strict=True) if not column[name]]
        for name in samples.members
    }
    short = [name for name in lacking if lacking[name]]
    what = listing(dict.fromkeys(each for name in short for each in lacking[name]), last="or")
    if len(short) == len(lacking):
        raise TooFewError(
            f"No candidate has two or more {samples.unit}s that count for {what}, and one cannot "
            "show how much a result varies."
        )
    if short:
        notes.append(
            f"Left out {listing(short)}, with under two {samples.unit}s that count for {what}."
        )
    return [name for name in lacking if not lacking[name]]


def filled_in(before: pd.DataFrame, after: pd.DataFrame, criteria: Sequence[Criterion]) -> Flags:
    """Which statistics rest on more values than were measured."""
    columns = [c.source if c.source in before else "candidate" for c in criteria]
    known = [
        np.column_stack(
            [
                t[c].notna().groupby(t["candidate"]).sum()[after["candidate"].unique()]
                for c in columns
            ]
        )
        for t in (before, after)
    ]
    return np.asarray(known[1] > known[0])[None]
