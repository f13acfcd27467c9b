"""From scores to predicted labels: at a stated threshold, or at each candidate's best.

The best threshold has the highest expected CEF: its worth, times the chance that it truly meets
the limits. So it keeps a margin from them. Judged on the cases that chose it, it looks too good; to
show by how much, each tenth of the units is also labelled at the threshold that the others choose.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import InputError, choose
from mceval.base.options import Blank, option
from mceval.base.tolerance import Flags, Floats
from mceval.base.typable import typable
from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.estimates.distributions import effective_cases
from mceval.estimates.predictions import CELLS, are_probabilities, positives, score_columns
from mceval.estimates.sample import Sample, Samples
from mceval.results.cases import PREDICTION, SCORE, TRUTH
from mceval.results.facts import facts_of
from mceval.results.table import Codes, folded

Threshold = float | str | Mapping[str, float] | None
# A criterion, the metric of labels that it asks for, and each row's group, or −1 for none.
Demand = tuple[Criterion, str, Codes]

FOLDS, MOST_CUTS = 10, 2_000


@dataclass(frozen=True)
class Labelling:
    """How scores became labels.

    Attributes:
        thresholds: By candidate, the score from which a case counts as positive, if one was set.
        tuned: The criteria that chose those thresholds.
        method: A sentence for a methods paragraph.
        note: What a reader should know, if anything.
        is_fixed: Whether a threshold was used that was not tuned.
        held_out: If tuned, each row's label at a threshold that it had no part in.
    """

    thresholds: Mapping[str, float] = field(default_factory=dict)
    tuned: Sequence[str] = ()
    method: str = ""
    note: str = ""
    held_out: "pd.Series[str] | None" = None
    is_fixed: bool = False


def checked(threshold: Threshold, table: pd.DataFrame) -> Threshold:
    """A number, one for each candidate, "best" or None; or an error if it does not fit."""
    if threshold is None:
        return None
    if TRUTH not in table or SCORE not in table:
        raise InputError(
            f"{option('threshold')} is for true labels of two classes, with a score for each case. "
            + ("These results have no such scores." if TRUTH in table else "None were read.")
        )
    if isinstance(threshold, str) and threshold.strip().casefold() == "best":
        return "best"
    if not isinstance(threshold, Mapping):
        return _number(threshold, table)
    names, excluded = list(table["candidate"].unique()), set(map(folded, facts_of(table).excluded))
    return {
        choose(str(name), names, "candidate"): _number(value, table)
        for name, value in threshold.items()
        if name in names or folded(str(name)) not in excluded
    }


def _number(threshold: object, table: pd.DataFrame) -> float:
    value = pd.to_numeric(threshold, errors="coerce") if isinstance(threshold, str) else threshold
    if isinstance(value, bool) or not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"{option('threshold')} is {threshold!r}. Give a number, or best.")
    if are_probabilities(table) and not 0 <= float(value) <= 1:
        raise InputError(f"{option('threshold')} is {threshold}, but every score is from 0 to 1.")
    return float(value)


def labelled(
    rows: pd.DataFrame, samples: Samples, demands: Sequence[Demand], threshold: Threshold
) -> tuple["pd.Series[str]", Labelling]:
    """Each row's predicted label, and how it came about."""
    if threshold is None:
        labels, note = usual_labels(rows)
        return labels, Labelling(note=note, is_fixed=SCORE in rows)
    scores = rows[SCORE].to_numpy(dtype=float)
    if not isinstance(threshold, str):
        names = rows["candidate"][~np.isnan(scores)].unique()
        stated = threshold if isinstance(threshold, Mapping) else dict.fromkeys(names, threshold)
        if lacking := [name for name in names if name not in stated]:
            raise InputError(
                f"{option('threshold')} has none for {listing(lacking)}. Give each its own."
            )
        cut = "its candidate's stated threshold" if stated is threshold else threshold
        method = f"A score of {cut} or more counted as positive."
        flagged = scores >= rows["candidate"].map(stated).to_numpy(dtype=float)
        thresholds = {name: stated[name] for name in names}
        return labels_of(rows, flagged), Labelling(thresholds, method=method, is_fixed=True)
    return _at_best_thresholds(rows, samples, demands)


def _at_best_thresholds(
    rows: pd.DataFrame, samples: Samples, demands: Sequence[Demand]
) -> tuple["pd.Series[str]", Labelling]:
    scores = rows[SCORE].to_numpy(dtype=float)
    positive = (rows[TRUTH] == positives(rows)[-1]).to_numpy(dtype=bool)
    (flagged, held_out), thresholds, blind = np.zeros((2, len(rows)), dtype=bool), {}, []
    for name, (members, sample) in samples.items():
        scored = ~np.isnan(scores[members])
        if (own := members[scored]).size:
            mine = [(criterion, metric, groups[own]) for criterion, metric, groups in demands]
            thresholds[name], held_out[own] = best_threshold(
                scores[own], positive[own], sample[scored], mine
            )
            flagged[own] = scores[own] >= thresholds[name]
            if not scores[own].min() < thresholds[name] <= scores[own].max():
                blind.append(name)
    method = (
        "Each candidate's threshold was the one with the highest expected CEF. The intervals and "
        "probabilities allow for that choice: by order statistics for a TPR or an FPR (Tong, Feng "
        f"and Li, 2018), and else by {FOLDS}-fold cross-validation."
    )
    note = (
        f"The best threshold of {listing(blind)} gives every case the same label. If that is of no "
        "use, the criteria must say so: ask for both tpr and fpr."
    )
    tuned, fair = [criterion.name for criterion, *_ in demands], labels_of(rows, held_out)
    labelling = Labelling(thresholds, tuned, method, note if blind else "", fair)
    return labels_of(rows, flagged), labelling


def usual_labels(table: pd.DataFrame) -> tuple["pd.Series[str]", str]:
    """The labels where no threshold is given, and a note if that took a guess."""
    if PREDICTION in table:
        scored = table[list(score_columns(table).values())].notna().any(axis=1)
        if not (lacking := table[PREDICTION].isna() & scored).any():
            return table[PREDICTION], ""
        labels, note = usual_labels(table[lacking].drop(columns=PREDICTION))
        return table[PREDICTION].astype(object).fillna(labels.astype(object)), note
    if SCORE not in table:
        names, columns = zip(*score_columns(table).items(), strict=True)
        scores = table[list(columns)].to_numpy(dtype=float)
        likeliest = pd.Series(np.array(names)[scores.argmax(axis=1)], table.index)
        return likeliest.where(~np.isnan(scores).any(axis=1)), ""
    choices = f"{option('threshold', Blank('T'))}, or {option('threshold', 'best')} with criteria"
    if not are_probabilities(table):
        low, high = number(table[SCORE].min()), number(table[SCORE].max())
        raise InputError(
            f"The scores run from {low} to {high}, and nothing says from where a case counts as "
            f"positive. Add {choices}. Only auc needs none."
        )
    note = f"A score of 0.5 or more counts as positive. For another threshold, add {choices}."
    return labels_of(table, (table[SCORE] >= 0.5).to_numpy()), note


def labels_of(table: pd.DataFrame, flagged: Flags) -> "pd.Series[str]":
    """The positive label for the flagged rows, and the other for the rest. With no score, as is."""
    positive = positives(table)[-1]
    other = next((x for x in table[TRUTH].dropna().unique() if x != positive), f"not {positive}")
    codes = np.where(table[SCORE].isna(), -1, flagged)
    found = pd.Series(pd.Categorical.from_codes(codes, pd.Index([other, positive])), table.index)
    if PREDICTION in table:
        return found.astype(object).fillna(table[PREDICTION].astype(object))
    return found


def best_threshold(
    scores: Floats, positive: Flags, sample: Sample, demands: Sequence[Demand]
) -> tuple[float, Flags]:
    """The threshold that all the cases choose, and each row's label at one that it did not."""
    levels = np.unique(scores)
    if len(levels) > MOST_CUTS:
        levels = np.unique(np.quantile(scores, np.linspace(0, 1, MOST_CUTS), method="lower"))
    level = np.searchsorted(levels, scores, side="right") - 1
    fold = _folds(scores, positive, sample, [groups for *_, groups in demands])

    def choose(rows: Flags, worth: Sequence[float]) -> int:
        counted = (level[rows], positive[rows], sample.weights[rows], len(levels))
        tables = [_confusion(*counted, groups[rows]) for *_, groups in demands]
        expected = _log_expected(demands, tables, worth)
        tied = np.flatnonzero(expected >= expected.max() - 1e-12)
        return int(tied[len(tied) // 2])

    everything = np.ones(len(scores), dtype=bool)
    first = level >= choose(everything, [1.0] * len(demands))
    worth = [_worth_of_a_case(metric, first, positive, sample) for _, metric, _ in demands]
    cuts = np.array([choose(fold != held_out, worth) for held_out in range(FOLDS)])
    cut = choose(everything, worth)
    step = float(np.ptp(levels)) or 1.0
    above = levels[cut] if cut < len(levels) else levels[-1] + step
    below = scores[scores < above].max(initial=levels[0] - step)
    return typable(float(above), float(below)), level >= cuts[fold]


def _folds(scores: Floats, positive: Flags, sample: Sample, groups: list[Codes]) -> Codes:
    """Each row's fold. It goes by its unit's labels and scores, and never by a name."""
    unit = np.unique(sample.unit, return_inverse=True)[1]
    ranks = np.unique(scores, return_inverse=True)[1]  # whole numbers, whose sums are exact
    sizes = [np.bincount(group + 1)[group + 1] for group in groups]
    keys = [np.bincount(unit, key) for key in (*sizes, ranks**2, ranks, None, positive)]
    # Dealt out in turn, every fold would mirror the others. So they are shuffled, always alike.
    turns = np.random.default_rng(0).permutation(len(keys[0]))
    return np.asarray(turns[np.argsort(np.lexsort(keys))][unit] % FOLDS)


def _confusion(level: Codes, positive: Flags, weights: Floats, levels: int, group: Codes) -> Floats:
    """Groups × cuts × (tp, fp, fn, tn), where a cut flags its own level and all above it."""
    shape, kept = (int(group.max(initial=0)) + 1, levels + 1, 2), group >= 0
    cells = np.ravel_multi_index((group[kept], level[kept], ~positive[kept]), shape)
    counts = np.bincount(cells, weights[kept], int(np.prod(shape))).reshape(shape)
    flagged = np.cumsum(counts[:, ::-1], axis=1)[:, ::-1]
    return np.concatenate([flagged, flagged[:, :1] - flagged], axis=-1)


def _log_expected(
    demands: Sequence[Demand], tables: list[Floats], worth: Sequence[float]
) -> Floats:
    """The log of each cut's expected CEF, as the chances may all be tiny."""
    values, log_chance = [], np.zeros(tables[0].shape[1])
    for (criterion, metric, _), table, each in zip(demands, tables, worth, strict=True):
        hits, cases = (table @ np.array(side, dtype=float) for side in CELLS[metric])
        present = cases.any(axis=1) if cases.any() else np.ones(len(cases), dtype=bool)
        hits, cases = hits[present], cases[present]
        rate = hits / np.where(cases > 0, cases, 1)
        values.append(criterion.sign * (criterion.sign * rate).min(axis=0))
        for way, limit in criterion.sides.items():
            right, wrong = (each * hits + 0.5, each * (cases - hits) + 0.5)[::way]
            slack = np.clip(1 - limit if way > 0 else limit, 1e-9, 1)
            chance = scipy.special.betainc(wrong, right, slack)
            log_chance += np.log(np.maximum(chance, 1e-300)).sum(axis=0)
    criteria = [criterion for criterion, *_ in demands]
    if not any(criterion.weight for criterion in criteria):
        return log_chance
    scale = Scale.of(criteria, np.outer([0.0, 1.0], np.ones(len(criteria))))
    return np.asarray(log_chance + np.log(scale.merit(np.array(values).T) @ scale.weights + 1e-9))


def _worth_of_a_case(metric: str, flagged: Flags, positive: Flags, sample: Sample) -> float:
    """In independent cases: less than 1 where the cases of a cluster go together."""
    above, below = np.array(CELLS[metric], dtype=float)
    cell = 2 * ~flagged + ~positive
    if not below[cell].any():
        return 1.0
    share, spread = sample.mean((above > 0)[cell].astype(float), below[cell])
    return effective_cases(share, spread) / float(below[cell] @ sample.weights)
