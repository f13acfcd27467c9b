"""The notes of a comparison: whatever could lead a reader to take more from it than it shows."""

import math
from collections.abc import Iterable, Iterator
from itertools import compress, count
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.notes import Kind, Note
from mceval.base.options import in_either, option
from mceval.base.tolerance import Flags, at_least, difference, equal, tie_groups
from mceval.base.words import counted, listing, number
from mceval.estimates.evidence import Evidence
from mceval.results.cases import has_cases
from mceval.results.direction import Direction
from mceval.significance.catalogue import OMNIBUS_TESTS, ON_MEAN_RANKS, PAIRED_OMNIBUS, TESTS
from mceval.significance.outcome import Outcome
from mceval.significance.pairs import Samples, corrected, winners_and_losers
from mceval.significance.settings import Settings
from mceval.significance.wording import capital, p_text


def about_direction(settings: Settings, way: Direction) -> Iterator[str]:
    """Where the better way is unknown, or is not what the metric's name and values suggest."""
    taken, other = ("Lower", "higher") if settings.minimize else ("Higher", "lower")
    against = way.known and (way.goal == "min") != settings.minimize
    if settings.assumed:
        flags = in_either(f"{option('maximize')} or {option('minimize')}", "minimize=False or True")
        yield f"Nothing says which way is better for {settings.metric}. State it with {flags}."
    elif against and settings.test != "variance-f":
        flag = option("maximize" if settings.minimize else "minimize")
        yield (
            f"{taken} {settings.metric} was taken to be better. If {other} is, use "
            f"{in_either(flag, f'minimize={not settings.minimize}')}."
        )


def about_settings(settings: Settings, evidence: Evidence, pairs: int) -> Iterator[str]:
    """Where the user's choices go against the design, or look like a slip."""
    design, test = settings.design, settings.pair_test
    chosen = {test.title: (test.paired, test.allows_overlap)}
    if settings.omnibus != "none":
        chosen[OMNIBUS_TESTS[settings.omnibus]] = (settings.omnibus in PAIRED_OMNIBUS, False)
    naive = [title for title, (_, sound) in chosen.items() if not sound]
    if naive and design.overlap:
        yield (
            f"The splits overlap, and {listing(naive)} cannot allow for that: expect many more "
            "Type I errors than α allows. The corrected resampled t-test does allow for it."
        )
    unpaired = [title for title, (paired, _) in chosen.items() if not paired]
    if unpaired and design.paired and not design.overlap:
        yield f"The results are paired, and that is ignored by {listing(unpaired)}."
    rows = evidence.given
    split = ("fold" in rows and rows["fold"].nunique() > 1) or "n_train" in rows
    if split and not (design.overlap or evidence.by_dataset or has_cases(rows)):
        yield (
            f"The results have folds or split sizes, but {option('design', design.name)} takes the "
            "runs to be independent. If they split one data set, the p-values are too small: use "
            "resampled."
        )
    if evidence.by_dataset and test.measure == "mean":
        yield "Means over data sets make sense only if the metric has the same scale on all."
    if settings.test in ON_MEAN_RANKS and pairs > 1:
        yield "A verdict on mean ranks depends on which other candidates are in the table."
    if settings.test == "variance-f":
        yield "Here better means varying less. This test is valid only for normal values."
    if settings.by_means and test.measure == "rank":
        yield (
            "Most values tie, so their median difference would hide how far the means are apart. "
            "The difference, its interval and any rope are about the means."
        )
    yield from about_corrections(settings, pairs)


def about_corrections(settings: Settings, pairs: int) -> Iterator[str]:
    """Where many pairs go uncorrected."""
    if settings.correction == "none" and pairs > 1:
        yield f"With no correction, each of the {pairs:,} pairs may give a Type I error."


def about_pairs(
    pairs: pd.DataFrame, samples: Samples, outcomes: list[Outcome], settings: Settings
) -> Iterator[str]:
    """Pairs that are degenerate, or approximate."""
    identical = (pairs["wins"] == pairs["losses"]).to_numpy(copy=True)
    for row in np.flatnonzero(identical).tolist():
        x, y = (samples[name] for name in pairs.index[row])
        identical[row] = len(x) == len(y) and equal(x, y).all()
    if identical.all():
        yield f"All candidates have identical values of {settings.metric}, so p = 1."
    elif identical.any():
        yield f"Identical values, so p = 1: {_named(pairs.index[identical])}."
    if not identical.all():
        yield from _too_few(outcomes, len(samples), min(map(len, samples.values())), settings)
    swapped = np.array([outcome.test != settings.test for outcome in outcomes])
    computed = np.array([outcome.computed for outcome in outcomes])
    if swapped.any():
        blind = ", though it cannot allow for overlapping splits" if settings.design.overlap else ""
        yield (
            f"The difference does not vary for {_named(pairs.index[swapped])}, so "
            f"{settings.pair_test.title} is undefined there and "
            f"{TESTS[outcomes[swapped.argmax()].test].title} took its place{blind}. Check that "
            "the runs are real repetitions: copies of one run prove nothing."
        )
    if (undefined := computed == "undefined").any():
        yield f"A candidate that never varies leaves no test for {_named(pairs.index[undefined])}."
    if settings.test not in ON_MEAN_RANKS and (rough := computed == "approximate").any():
        yield (
            "There are too many values to count exactly, so the normal approximation gave the "
            f"p-value for {counted(int(rough.sum()), 'pair')}."
        )


def about_omnibus(omnibus: Outcome, pairs: pd.DataFrame, settings: Settings) -> Iterator[str]:
    """Where the test of all candidates disagrees with the pairs, or with its own assumptions."""
    title, found = capital(OMNIBUS_TESTS[omnibus.test]), int(pairs["better"].notna().sum())
    if omnibus.test != settings.omnibus:
        yield f"{title} replaces {OMNIBUS_TESTS[settings.omnibus]}, as nothing varies between runs."
    significant = bool(at_least(settings.alpha, omnibus.pvalue))
    if significant and not found:
        yield f"{title} finds that some candidates differ, but no pair is significant."
    if found and not significant:
        guarded = settings.correction != "none" or len(pairs) == 1
        yield (
            f"{title} does not show a difference ({p_text(omnibus.pvalue)}), yet the tests of "
            f"pairs find {found:,}. "
            + ("Their error rate holds without it, so they stand. " if guarded else "")
            + "A reader who wants the overall test passed first would accept none."
        )
    robust = omnibus.details.get("greenhouse_geisser_pvalue", 0.0)
    if significant and robust > settings.alpha:
        yield (
            f"{title} assumes that all pairs' differences vary alike. With Greenhouse and "
            f"Geisser's correction for that, it is not significant ({p_text(robust)})."
        )


def against_the_means(
    pairs: pd.DataFrame, candidates: pd.DataFrame, settings: Settings
) -> tuple[tuple[str, ...], list[str]]:
    """Where the tests point away from the means or the ranks: for the verdict, and for notes."""
    if settings.test == "variance-f":
        return (), []
    sign, decided, warnings = -1 if settings.minimize else 1, winners_and_losers(pairs), []
    for name, gains in ("mean", sign * candidates["mean"]), ("mean rank", -candidates["rank"]):
        level = dict(zip(candidates.index, tie_groups(gains), strict=True))
        if against := [f"{a} over {b}" for a, b in decided if level[a] < level[b]]:
            warnings.append(
                f"The test favours {listing(against, most=3)}, although the {name} points the "
                f"other way: ranks go by who wins most {settings.unit}s, and a mean by how much."
            )
    if settings.pair_test.measure != "rank" or settings.by_means:
        return tuple(warnings), []
    mean = candidates["mean"].to_dict()
    gaps = difference(*np.array([(mean[a], mean[b]) for a, b in pairs.index]).T)

    def cases(chosen: Flags) -> str:
        pair_gaps = zip(compress(pairs.index, chosen), gaps[chosen], strict=True)
        return listing((f"{number(gap)} for {a} less {b}" for (a, b), gap in pair_gaps), most=3)

    why, notes = f"speaks of the typical {settings.unit}.", []
    if not settings.fixed:
        test = option("test", "paired-t" if settings.design.paired else "welch")
        why += f" If the mean is what matters, use {test}."
    if settings.rope is not None and not settings.takes_t_posterior:
        hidden = (pairs["p_equivalent"] > 0.5).to_numpy() & ~at_least(settings.rope, abs(gaps))
        if hidden.any():
            more = f"The means differ by more than the rope, {cases(hidden)}"
            warnings.insert(0, f"{more}: the test of equivalence {why}")
    if (outside := ~(at_least(gaps, pairs["low"]) & at_least(pairs["high"], gaps))).any():
        notes.append(f"The mean difference, {cases(outside)}, is outside the interval, which {why}")
    return tuple(warnings), notes


def about_rope(samples: Samples, rope: float | None) -> Iterator[str]:
    """A rope in the wrong units makes everything look equivalent."""
    if rope and 0 < (span := float(np.ptp(np.concatenate(list(samples.values()))))) <= rope:
        yield (
            f"The rope, {number(rope)}, covers the whole range of the values, {number(span)}. "
            "Check that it is in the metric's units."
        )


def fewest_units(level: float, paired: bool) -> int:
    """How many runs each candidate needs before an exact rank test can give so small a p-value."""
    return next(n for n in count(2) if 2 / (2**n if paired else math.comb(2 * n, n)) <= level)


def _too_few(outcomes: list[Outcome], k: int, n: int, settings: Settings) -> Iterator[str]:
    """Whether even the most lopsided results, with these ties, would miss α."""
    floors = np.array([outcome.floor for outcome in outcomes])
    best = float(corrected(floors, k, settings).min())
    if at_least(settings.alpha, best):
        return
    after = f", or {number(best, 3)} after correction" if best > floors.min() else ""
    note = (
        f"Too few {settings.unit}s for any result to be significant: on these {n:,}, the smallest "
        f"p-value that the test could give is {number(floors.min(), 3)}{after}."
    )
    if settings.test not in ON_MEAN_RANKS:
        shared = settings.correction in ("hochberg", "bh", "none")
        level = settings.alpha / (1 if shared else len(floors))
        needed = fewest_units(level, settings.pair_test.paired)
        note += f" It takes at least {needed} {settings.unit}s, not counting those that tie."
    yield Note(note, Kind.TOO_FEW)


def _named(pairs: Iterable[Any]) -> str:
    return listing((f"{a} against {b}" for a, b in pairs), most=3)
