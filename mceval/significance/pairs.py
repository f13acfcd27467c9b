"""Testing each pair of candidates, and correcting for their number."""

from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats, at_least, difference
from mceval.significance import effects
from mceval.significance.bayes import Chances, signed_rank_chances, t_chances
from mceval.significance.corrections import adjust
from mceval.significance.effects import Size
from mceval.significance.f_tests import variance_f
from mceval.significance.friedman import mean_rank_z, nemenyi
from mceval.significance.outcome import Outcome
from mceval.significance.rank_sum import mann_whitney
from mceval.significance.samples import Samples
from mceval.significance.settings import Settings
from mceval.significance.signed_rank import mcnemar, sign_test, wilcoxon
from mceval.significance.t_tests import (
    MeanDifference,
    corrected_t,
    five_by_two_f,
    five_by_two_t,
    paired_difference,
    paired_t,
    unpaired_difference,
    welch_t,
)

MANY_TIES = 1 / 3


class Row(NamedTuple):
    """One pair's test and size, and how often the first is above, level with and below."""

    outcome: Outcome
    size: Size
    tally: tuple[int, ...]


def named_pairs(names: list[str], baseline: str | None) -> list[tuple[str, str]]:
    """All pairs, or each against the baseline."""
    if baseline is None:
        return list(combinations(names, 2))
    return [(name, baseline) for name in names if name != baseline]


def judge_pairs(
    samples: Samples, mean_ranks: dict[str, float], settings: Settings
) -> tuple[pd.DataFrame, list[Outcome]]:
    """The table of pairs, and the outcome behind each row. `samples` lists the best first."""
    names, k = named_pairs(list(samples), settings.baseline), len(samples)
    paired, sign = settings.design.paired, -1 if settings.minimize else 1
    rows = []
    for a, b in names:
        x, y = samples[a], samples[b]
        outcome, size = _judge(x, y, sign * (mean_ranks[b] - mean_ranks[a]), k, settings)
        if settings.by_means:
            size = _size_of_means(x, y, settings)._replace(effect=size.effect)
        rows.append(Row(outcome, size, effects.tally(x, y, paired=paired)))
    rope, values = settings.rope, [(samples[a], samples[b]) for a, b in names]
    chances = [] if rope is None else _chances(values, rope, settings)
    return pair_table(names, rows, chances, k, settings), [row.outcome for row in rows]


def pair_table(
    names: list[tuple[str, str]],
    rows: list[Row],
    chances: list[Chances],
    candidates: int,
    settings: Settings,
) -> pd.DataFrame:
    """A row for each pair, with the p-values corrected and the better one named."""
    outcomes, sign = [row.outcome for row in rows], -1 if settings.minimize else 1
    adjusted = corrected(np.array([outcome.pvalue for outcome in outcomes]), candidates, settings)
    better = [
        pair[(outcome.direction > 0) == settings.lower_wins]
        if shown and outcome.direction
        else None
        for pair, outcome, shown in zip(
            names, outcomes, at_least(settings.alpha, adjusted), strict=True
        )
    ]
    columns: dict[str, Any] = {
        field: [getattr(outcome, field) for outcome in outcomes]
        for field in ("test", "computed", "statistic", "pvalue")
    }
    columns |= {"adjusted": adjusted, "better": pd.Series(better, dtype=object)}
    numbers = ((*row.size, *(row.tally[::sign] or [np.nan] * 3)) for row in rows)
    titles = (*Size._fields, "wins", "ties", "losses")
    columns |= zip(titles, zip(*numbers, strict=True), strict=True)
    if chances:
        regions = np.array(chances).T[::sign]
        columns |= {"p_a_better": regions[2], "p_equivalent": regions[1], "p_b_better": regions[0]}
    return pd.DataFrame(columns).set_axis(pd.MultiIndex.from_tuples(names, names=["a", "b"]))


def allowing_for_ties(samples: Samples, settings: Settings) -> Settings:
    """Turn to the means where a median of differences would only say that most of them are 0.

    That is so for right and wrong answers, and where ties put a mean outside that interval.
    """
    test, paired = settings.pair_test, settings.design.paired
    if test.measure != "rank" and settings.test != "mcnemar":
        return settings
    if whole := effects.whole_of(*samples.values()) or settings.test == "mcnemar":
        return replace(
            settings, by_means=True, whole=0.0 if settings.design.overlap else float(whole)
        )
    for a, b in named_pairs(list(samples), settings.baseline):
        x, y = samples[a], samples[b]
        counts = effects.tally(x, y, paired=paired)
        if counts[1] >= MANY_TIES * sum(counts):
            size = _judge(x, y, 0.0, len(samples), settings)[1]
            if not size.low <= difference(x.mean(), y.mean()) <= size.high:
                return replace(settings, by_means=True)
    return settings


def _size_of_means(x: Floats, y: Floats, settings: Settings) -> Size:
    design, alpha = settings.design, settings.alpha
    if settings.whole:
        return effects.proportion_size(x, y, alpha, settings.whole, design.paired)
    if design.paired:
        return effects.mean_size(x, y, alpha, design.overlap)
    return effects.welch_size(x, y, alpha)


def corrected(pvalues: Floats, candidates: int, settings: Settings) -> Floats:
    """The p-values of the pairs, adjusted as the settings ask."""
    if settings.correction == "nemenyi":
        return nemenyi(pvalues, candidates)
    return adjust(pvalues, settings.correction)


def winners_and_losers(pairs: pd.DataFrame) -> list[tuple[str, str]]:
    """The pairs that are shown to differ, the better candidate first."""
    verdicts = zip(pairs.index, pairs["better"], strict=True)
    return [(a, b) if better == a else (b, a) for (a, b), better in verdicts if better is not None]


def takes_t_posterior(settings: Settings) -> bool:
    """Whether the Bayesian test is a t-test. It is the signed-rank test on independent blocks."""
    of_means = settings.test == "paired-t" or settings.pair_test.measure == "estimate"
    return bool(settings.design.bayesian_t) or of_means or settings.by_means


def posterior_of(
    x: Floats, y: Floats, settings: Settings
) -> MeanDifference | tuple[Floats, Floats]:
    """One pair's Student posterior; or else the values to give the Bayesian signed-rank test.

    That test also takes over where nothing varies, as Student's posterior would claim certainty.
    """
    if takes_t_posterior(settings):
        if settings.whole:
            found = effects.share_difference(x, y, settings.whole, settings.design.paired)
        elif settings.design.paired:
            found = paired_difference(x, y, settings.design.overlap)
        else:
            found = unpaired_difference(x, y)
        if found.error:
            return found
    n = min(len(x), len(y))
    return x[:n], y[:n]


def _chances(pairs: list[tuple[Floats, Floats]], rope: float, settings: Settings) -> list[Chances]:
    chances: dict[int, Chances] = {}
    by_size: dict[int, dict[int, tuple[Floats, Floats]]] = {}
    for i, (x, y) in enumerate(pairs):
        posterior = posterior_of(x, y, settings)
        if isinstance(posterior, MeanDifference):
            chances[i] = t_chances(posterior, rope)
        else:
            by_size.setdefault(len(posterior[0]), {})[i] = posterior
    for batch in by_size.values():
        found = signed_rank_chances(
            [*batch.values()], rope, draws=settings.draws, seed=settings.seed
        )
        chances.update(zip(batch, found, strict=True))
    return [chances[i] for i in range(len(pairs))]


def _judge(x: Floats, y: Floats, gap: float, k: int, settings: Settings) -> tuple[Outcome, Size]:
    """One pair's test and size. `gap` is how far x's mean rank is above y's, counting upwards."""
    alpha, overlap = settings.alpha, settings.design.overlap
    match settings.test:
        case "wilcoxon":
            outcome = wilcoxon(x, y, zeros=settings.zeros)
            plus, minus = (outcome.details.get(side, 1.0) for side in ("positive", "negative"))
            return outcome, effects.signed_rank_size(x, y, alpha, (plus - minus) / (plus + minus))
        case "sign":
            return sign_test(x, y), effects.sign_size(x, y, alpha)
        case "mcnemar":
            return mcnemar(x, y), effects.proportion_size(x, y, alpha)
        case "paired-t":
            return paired_t(x, y), effects.mean_size(x, y, alpha)
        case "corrected-t":
            return corrected_t(x, y, overlap), effects.mean_size(x, y, alpha, overlap)
        case "5x2cv":
            return five_by_two_t(x, y), effects.mean_size(x, y, alpha, overlap)
        case "5x2cv-f":
            return five_by_two_f(x, y), effects.mean_size(x, y, alpha, overlap)
        case "mann-whitney":
            return mann_whitney(x, y), effects.shift_size(x, y, alpha)
        case "welch":
            return welch_t(x, y), effects.welch_size(x, y, alpha)
        case "variance-f":
            return variance_f(x, y), effects.spread_size(x, y, alpha)
        case _:
            outcome = replace(mean_rank_z(gap, k, len(x)), test=settings.test)
            return outcome, effects.signed_rank_size(x, y, alpha)
