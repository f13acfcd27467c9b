"""A comparison by the textbook's tests, which take one value from each run or data set."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats, difference, tie_groups
from mceval.estimates.evidence import Evidence
from mceval.significance import cautions, effects, f_tests, rank_sum, signed_rank, t_tests
from mceval.significance.bayes import Posterior
from mceval.significance.catalogue import ON_MEAN_RANKS, PAIRED_OMNIBUS
from mceval.significance.comparison import Comparison
from mceval.significance.effects import Size
from mceval.significance.friedman import friedman, iman_davenport, mean_rank_z
from mceval.significance.outcome import Outcome
from mceval.significance.pairs import Pair, Row, Samples, named_pairs, pair_table
from mceval.significance.ranks import denoised, ranks
from mceval.significance.settings import Settings

MANY_TIES = 1 / 3
MOST_BAYESIAN_BLOCKS = 5000
MOST_DIFFERENCES = 500_000  # at a time, to bound the memory


def by_named_test(samples: Samples, settings: Settings, evidence: Evidence) -> Comparison:
    """Every pair, by the test that the settings name."""
    table = evidence.grid.table
    if settings.test.startswith("5x2cv") and not (
        {"run", "fold"} <= set(table) and list(table.groupby("run")["fold"].nunique()) == [2] * 5
    ):
        raise InputError(
            f"{option('test', settings.test)} needs 5 runs of 2-fold cross-validation, in columns "
            f"run and fold. For any other resampling, leave {option('test')} out."
        )
    candidates = _standings(samples, settings)
    samples = {name: samples[name] for name in candidates.index}
    names = named_pairs(list(samples), settings.baseline)
    found = _rows(samples, names, candidates["rank"].to_dict(), settings)
    rows = dict(zip(names, found, strict=True))
    settings = _allowing_for_ties(samples, rows, settings)
    posteriors = {}
    for a, b in names:
        if settings.by_means:
            rows[a, b] = _with_means(rows[a, b], samples[a], samples[b], settings)
        if settings.rope is not None:
            posteriors[a, b] = _posterior(samples[a], samples[b], settings)
    pairs = pair_table(rows, posteriors, len(samples), settings)
    omnibus = _omnibus(samples, settings)
    warnings, odd = cautions.against_the_means(pairs, candidates, settings)
    notes = (
        *(evidence.estimate_notes if settings.subject else ()),
        *cautions.about_settings(settings, evidence, len(pairs)),
        *cautions.about_pairs(pairs, samples, [row.outcome for row in rows.values()], settings),
        *odd,
        *(cautions.about_omnibus(omnibus, pairs, settings) if omnibus else ()),
        *cautions.about_rope(samples, settings.rope),
    )
    return Comparison(
        settings, omnibus, candidates, pairs, samples, notes, warnings, evidence.grid, posteriors
    )


def _standings(samples: Samples, settings: Settings) -> pd.DataFrame:
    """The mean, spread and mean rank of each candidate, best first.

    Ranks run from 1 for the best: within each block, or among all runs if they are unrelated.
    """
    names, values = list(samples), list(samples.values())
    sign = 1.0 if settings.minimize else -1.0
    if not settings.design.paired:
        ends = np.cumsum([len(x) for x in values])[:-1]
        ranked = list(map(np.sort, np.split(ranks(sign * np.concatenate(values)), ends)))
    else:
        ranked = list(ranks(sign * np.column_stack(values)).T)
    means = [math.fsum((x / len(x)).tolist()) for x in values]
    columns = {
        "mean": denoised(means, [np.abs(x).mean() for x in values]),
        "sd": np.array([t_tests.spread(x) for x in values]),
        "median": np.array([np.median(x) for x in values]),
        "rank": np.array([r.mean() for r in ranked]),
        "n": np.array([len(x) for x in values]),
    }
    losses = columns | {"mean": sign * columns["mean"]}
    keys = [tie_groups(losses[key]) for key in (settings.pair_test.measure, "rank", "mean", "sd")]
    # Names come last, so that renaming a candidate can only swap two that have the same numbers.
    order = sorted(zip(*keys, [r.tolist() for r in ranked], names, range(len(names)), strict=True))
    return pd.DataFrame(columns, pd.Index(names, name="candidate")).iloc[[o[-1] for o in order]]


def _rows(
    samples: Samples, names: list[Pair], rank: dict[object, float], settings: Settings
) -> Iterator[Row]:
    """Each pair's row. Signed ranks, which the default takes, are found for many pairs at once."""
    if settings.test not in ("wilcoxon", *ON_MEAN_RANKS):
        yield from (_row(samples[a], samples[b], settings) for a, b in names)
        return
    n, sign = len(samples[names[0][0]]), -1 if settings.minimize else 1
    step = max(1, MOST_DIFFERENCES // n)
    for batch in (names[start : start + step] for start in range(0, len(names), step)):
        x, y = (np.array([samples[name] for name in side]) for side in zip(*batch, strict=True))
        d, scale = difference(x, y), np.maximum(np.abs(x), np.abs(y))
        if settings.test == "wilcoxon":
            signed = signed_rank.signed_ranks(d, scale, settings.zeros)
            outcomes = signed_rank.wilcoxon_of_ranks(signed, settings.zeros)
        else:
            signed = signed_rank.signed_ranks(d, scale)
            gaps = (sign * (rank[b] - rank[a]) for a, b in batch)
            outcomes = [mean_rank_z(settings.test, gap, len(samples), n) for gap in gaps]
        tallies = zip(*(side.sum(axis=1).tolist() for side in (d > 0, d == 0, d < 0)), strict=True)
        sizes = effects.signed_rank_sizes(d, scale, signed, settings.alpha)
        yield from map(Row, outcomes, sizes, tallies)


def _row(x: Floats, y: Floats, settings: Settings) -> Row:
    overlap = settings.design.overlap if settings.pair_test.allows_overlap else 0.0
    of_means = partial(effects.mean_size, overlap=overlap)
    tests: dict[str, tuple[Callable[..., Outcome], Callable[..., Size]]] = {
        "sign": (signed_rank.sign_test, effects.sign_size),
        "mcnemar": (signed_rank.mcnemar, effects.proportion_size),
        "paired-t": (t_tests.paired_t, of_means),
        "corrected-t": (partial(t_tests.corrected_t, overlap=overlap), of_means),
        "5x2cv": (t_tests.five_by_two_t, of_means),
        "5x2cv-f": (t_tests.five_by_two_f, of_means),
        "mann-whitney": (rank_sum.mann_whitney, effects.shift_size),
        "welch": (t_tests.welch_t, effects.welch_size),
        "variance-f": (f_tests.variance_f, effects.spread_size),
    }
    (test, size), paired = tests[settings.test], settings.design.paired
    return Row(test(x, y), size(x, y, settings.alpha), effects.tally(x, y, paired=paired))


def _allowing_for_ties(samples: Samples, rows: dict[Pair, Row], settings: Settings) -> Settings:
    """Turn to the means where a median of differences would only say that most of them are 0.

    That is so for right and wrong answers, and where ties put a mean outside that interval.
    """
    if settings.pair_test.measure != "rank" and settings.test != "mcnemar":
        return settings
    if whole := effects.whole_of(*samples.values()) or settings.test == "mcnemar":
        whole = 0.0 if settings.design.overlap else float(whole)
        return replace(settings, by_means=True, whole=whole)
    hidden = (
        not size.low <= difference(samples[a].mean(), samples[b].mean()) <= size.high
        for (a, b), (_, size, tally) in rows.items()
        if tally[1] >= MANY_TIES * sum(tally)
    )
    return replace(settings, by_means=any(hidden))


def _of_means(x: Floats, y: Floats, settings: Settings) -> t_tests.MeanDifference:
    if settings.whole:
        return effects.share_difference(x, y, settings.whole, settings.design.paired)
    if settings.design.paired:
        return t_tests.paired_difference(x, y, settings.design.overlap)
    return t_tests.unpaired_difference(x, y)


def _with_means(row: Row, x: Floats, y: Floats, settings: Settings) -> Row:
    """The same row, with the difference of the means and its interval."""
    found, whole = _of_means(x, y, settings), abs(settings.whole) or math.inf
    low, high = np.clip(found.interval(settings.alpha), -whole, whole)
    gap = float(difference(x.mean(), y.mean())) if settings.whole else found.mean
    return row._replace(size=Size(gap, low, high, row.size.effect))


def _posterior(x: Floats, y: Floats, settings: Settings) -> Posterior:
    """The signed-rank test takes over where nothing varies, as Student's t would be certain."""
    n = min(len(x), len(y))
    if settings.takes_t_posterior:
        if (found := _of_means(x, y, settings)).error:
            return found
    elif n > MOST_BAYESIAN_BLOCKS:
        raise InputError(
            f"The Bayesian signed-rank test takes up to {MOST_BAYESIAN_BLOCKS:,} {settings.unit}s, "
            f"not {n:,}. Add {option('test', 'paired-t')} for a Bayesian t-test, or leave "
            f"{option('rope')} out."
        )
    return x[:n], y[:n]


def _omnibus(samples: Samples, settings: Settings) -> Outcome | None:
    tests: dict[str, Callable[..., Outcome]] = {
        "friedman": friedman,
        "iman-davenport": iman_davenport,
        "rm-anova": f_tests.repeated_measures_anova,
        "kruskal-wallis": rank_sum.kruskal_wallis,
        "anova": f_tests.anova,
    }
    if settings.omnibus == "none":
        return None
    values = list(samples.values())
    given = np.column_stack(values) if settings.omnibus in PAIRED_OMNIBUS else values
    return tests[settings.omnibus](given, seed=settings.seed)
