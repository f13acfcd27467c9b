"""A comparison in words: the verdict, and the names of its test for a caption.

A test can fail to find a difference but cannot show that there is none, so nothing here calls two
candidates the same. Only a Bayesian test with a rope can call them practically equivalent.
"""

from itertools import pairwise
from typing import TYPE_CHECKING

from mceval.base.answer import MOST_WORDS
from mceval.base.notes import Kind, as_note
from mceval.base.tolerance import at_least, equal
from mceval.base.words import counted, distinct_numbers, listing, number, percent
from mceval.significance.corrections import CORRECTIONS
from mceval.significance.pairs import favoured, winners_and_losers
from mceval.significance.places import FEWEST_DATASETS

if TYPE_CHECKING:
    from mceval.significance.comparison import Comparison


def capital(text: str) -> str:
    """The text with its first letter raised, and the others as they are."""
    return text[:1].upper() + text[1:]


def p_text(pvalue: float, alpha: float = 0.05) -> str:
    """'p = 0.012', with more digits where fewer would hide on which side of α it lies."""
    if pvalue < 1e-4 <= alpha:
        return "p < 0.0001"
    short = number(pvalue, 2)
    if equal(pvalue, alpha) or (float(short) - alpha) * (pvalue - alpha) > 0:
        return f"p = {short}"
    return f"p = {distinct_numbers(pvalue, alpha)[0]}"


def verdict(comparison: "Comparison", warnings: tuple[str, ...]) -> tuple[str, list[str]]:
    """Who is better than whom, and by which test; and the warnings that it has no room for.

    The finding, the leader and the robustness are always said. The warnings have the first claim
    to what room is left, and then how the leader fares, and the design.
    """
    design, more = comparison.design, "See also the notes."
    finding, leader, robust = _finding(comparison), _leader(comparison), _robustness(comparison)
    if any(as_note(note).kind is Kind.TOO_FEW for note in comparison._notes):
        finding += f" Too few {comparison.settings.unit}s differ for any result to be significant."
    room = MOST_WORDS - len(f"{finding} {leader} {robust}".split())

    def fitting(*versions: str) -> str:
        nonlocal room
        chosen = next((text for text in versions if len(text.split()) <= room), "")
        room -= len(chosen.split())
        return chosen

    given = [*_too_small(comparison), *warnings]
    pointer = fitting(more) if len(" ".join(given).split()) > room else ""
    said = [text for text in given if fitting(text)]
    fares = fitting(*(_fares(comparison, most) for most in (5, 3, 1, 0)))
    why = fitting(f"The design is {design.name}, because {design.reason}.")
    text = " ".join(filter(None, [finding, leader, fares, *said, robust, why, pointer]))
    return text, [capital(text.removeprefix("But ")) for text in given if text not in said]


def caption(comparison: "Comparison") -> tuple[str, str]:
    """Two lines for the top of a figure: what was compared, and how."""
    settings = comparison.settings
    against = "" if settings.baseline is None else f", against {settings.baseline}"
    size = f", {counted(comparison.n, settings.unit)}" if comparison.n > 1 else ""
    how = f"{capital(_test(comparison))}, α = {number(settings.alpha)}"
    return f"{subject_of(comparison)}{size}{against}", how


def how_tested(comparison: "Comparison") -> str:
    """The test and its level, as a table's marks take them: corrected for all pairs."""
    settings = comparison.settings
    correction = correction_of(comparison, " with ")
    if settings.baseline is not None:
        correction = f" with {CORRECTIONS['bonferroni']}"
    over = correction and f"{correction} over all pairs"
    return f"{settings.pair_test.title} at α = {number(settings.alpha)}{over}"


def subject_of(comparison: "Comparison") -> str:
    """What was compared, and which way is better if that is known."""
    settings = comparison.settings
    of = "the variance of " if settings.test == "variance-f" else ""
    way = "lower" if settings.lower_wins else "higher"
    subject = f"{of}{settings.subject or settings.metric}"
    return subject if settings.assumed else f"{subject} ({way} is better)"


def _finding(comparison: "Comparison") -> str:
    settings, pairs, subject = comparison.settings, comparison.pairs, subject_of(comparison)
    test, alpha = _test(comparison), number(settings.alpha)
    if len(pairs) == 1:
        how = f"({test}, {p_text(pairs['adjusted'].iloc[0], settings.alpha)})"
        for winner, loser in winners_and_losers(pairs):
            return (
                f"{winner} is {settings.words.better} than {loser} in {subject}: the "
                f"difference is statistically significant {how}."
            )
        a, b = pairs.index[0]
        withheld = pairs["adjusted"].iloc[0] <= settings.alpha
        outcome = "undecided" if withheld else "not statistically significant"
        return f"The difference of {a} and {b} in {subject} is {outcome} {how}."
    rate = {"bh": "false discovery rate", "none": "Type I error rate for each pair"}.get(
        settings.correction, "family-wise Type I error rate"
    )
    found = int(pairs["better"].notna().sum())
    return (
        f"The difference in {subject} is statistically significant for "
        f"{f'{found:,}' if found else 'none'} of {len(pairs):,} pairs ({test}, {rate} {alpha})."
    )


def _leader(comparison: "Comparison") -> str:
    settings, table = comparison.settings, comparison.candidates
    if len(table) == 2 or settings.baseline is not None:
        return ""
    measure, best = settings.pair_test.measure, settings.words.best
    top = {
        "rank": "top mean rank" if settings.assumed else "best mean rank",
        "mean": f"{best} mean",
        "sd": "lowest variance",
    }.get(measure, f"{best} value")
    return f"{table.index[0]} {'shares' if equal(*table[measure].iloc[:2]) else 'has'} the {top}."


def _fares(comparison: "Comparison", most: int) -> str:
    """How the baseline, or else the leader, fares. Of more than `most` rivals, they are counted."""
    settings, names = comparison.settings, list(comparison.candidates.index)
    if len(names) == 2:
        return ""
    name, (better, worse, _) = settings.baseline or names[0], settings.words
    decided = dict.fromkeys(winners_and_losers(comparison.pairs))
    beaten = [c for c in names if (name, c) in decided]
    above = [c for c in names if (c, name) in decided]
    apart = {name, *beaten, *above}
    groups = {
        f"significantly {better} than": beaten,
        f"significantly {worse} than": above,
        "not significantly different from": [c for c in names if c not in apart],
    }
    fares = ", and ".join(
        f"{how} {listing(own, most) if most else counted(len(own), 'other')}"
        for how, own in groups.items()
        if own
    )
    rest = [pair for pair in decided if name not in pair]
    also = listing(f"{a} is {better} than {b}" for a, b in rest if len(rest) <= min(most, 3))
    who = "It" if settings.baseline is None else f"The baseline {name}"
    return f"{who} is {fares}.{also and f' Among the others, {also}.'}"


def _robustness(comparison: "Comparison") -> str:
    """Whether the ranking would hold on other data sets like these."""
    if (places := comparison.places) is None:
        return ""
    if comparison.n < FEWEST_DATASETS:
        return f"{comparison.n} data sets are too few to tell whether the ranking is robust."
    first = str(places["mean_rank"].idxmin())
    if (last := places["rank_high"][first]) > 1:
        return (
            f"The ranking is not robust: over resampled data sets, {first} places "
            f"{places['rank_low'][first]} to {last} (95% interval)."
        )
    steps = list(pairwise(places["mean_rank"].sort_values().index))
    shown = set(winners_and_losers(comparison.pairs))
    if steps[0] not in shown:
        return f"{first} stays first over resampled data sets, but no test confirms its lead."
    if (places["rank_low"] == places["rank_high"]).all() and shown.issuperset(steps):
        return "The ranking by mean rank is robust to resampling the data sets."
    return f"Over resampled data sets, {first}'s first place is robust, but not the whole ranking."


def _too_small(comparison: "Comparison") -> list[str]:
    """A sentence on the significant differences that more likely than not lie within the rope."""
    settings, pairs = comparison.settings, comparison.pairs
    if settings.rope is None:
        return []
    small = pairs[pairs["better"].notna() & (pairs["p_equivalent"] > 0.5)]
    if small.empty:
        return []
    least = float(small["p_equivalent"].min())
    how = "" if at_least(least, 1 - settings.alpha) else "probably "
    within = f"practically equivalent, within ±{number(settings.rope)}, with probability"
    what = "difference" if len(pairs) == 1 else f"lead of {favoured(small)}"
    bound = " or more" if len(small) > 1 and least <= 0.99 else ""
    return [f"But the {what} is {how}too small to matter: {within} {percent(least)}{bound}."]


def _test(comparison: "Comparison") -> str:
    title = comparison.settings.pair_test.title.removeprefix("the ")
    return title + correction_of(comparison, ", ")


def correction_of(comparison: "Comparison", joint: str) -> str:
    """The correction's name after `joint`, if the pairs have one."""
    if len(comparison.pairs) == 1 or comparison.settings.correction == "nemenyi":
        return ""
    return joint + CORRECTIONS[comparison.settings.correction]
