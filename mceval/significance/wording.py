"""A comparison in words: the verdict, and the methods paragraph for a paper.

A test can fail to find a difference but cannot show that there is none, so nothing here calls two
candidates the same. Only a Bayesian test with a rope can call them practically equivalent.
"""

from importlib.metadata import version
from itertools import pairwise
from typing import TYPE_CHECKING

from mceval.base.answer import MOST_WORDS
from mceval.base.notes import Kind, as_note
from mceval.base.tolerance import at_least, equal
from mceval.base.words import counted, distinct_numbers, listing, number, percent
from mceval.estimates.designs.design import Design
from mceval.results.grid import Grid
from mceval.significance.catalogue import OMNIBUS_TESTS, TESTS
from mceval.significance.corrections import CORRECTIONS
from mceval.significance.outcome import PERMUTATIONS
from mceval.significance.pairs import favoured, winners_and_losers
from mceval.significance.places import FEWEST_DATASETS
from mceval.significance.settings import tests_estimates

if TYPE_CHECKING:
    import pandas as pd

    from mceval.significance.comparison import Comparison

_SOURCES = {
    "wilcoxon": "Wilcoxon, 1945",
    "sign": "Dixon and Mood, 1946",
    "paired-t": "Student, 1908",
    "mcnemar": "McNemar, 1947",
    "nemenyi": "Nemenyi, 1963",
    "bonferroni-dunn": "Dunn, 1961",
    "mean-ranks": "Demšar, 2006",
    "mann-whitney": "Mann and Whitney, 1947",
    "welch": "Welch, 1947",
    "corrected-t": "Nadeau and Bengio, 2003",
    "cluster-t": "a jackknife variance, with the degrees of freedom of Bell and McCaffrey, 2002",
    "stratified-t": "the variance within each data set, and Satterthwaite's degrees of freedom",
    "mover": "Zou and Donner, 2008",
    "5x2cv": "Dietterich, 1998",
    "5x2cv-f": "Alpaydin, 1999",
    "friedman": "Friedman, 1937",
    "iman-davenport": "Iman and Davenport, 1980",
    "kruskal-wallis": "Kruskal and Wallis, 1952",
    "holm": "Holm, 1979",
    "shaffer": "Shaffer, 1986",
    "hochberg": "Hochberg, 1988",
    "bh": "Benjamini and Hochberg, 1995",
    "bonferroni": "Dunn, 1961",
}
_ZEROS = {
    "drop": "zero differences dropped",
    "pratt": "zero differences ranked as by Pratt",
    "split": "the ranks of zero differences split",
}
_SYMBOLS = {"friedman": "χ²", "kruskal-wallis": "H"}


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


def methods(comparison: "Comparison", grid: Grid) -> str:
    """What was done and why, in the past tense and with no results but the omnibus test's."""
    settings, design, test = comparison.settings, comparison.design, comparison.settings.pair_test
    n = f", over n = {_span(comparison.candidates['n'], settings.unit)}"
    over = "" if comparison.n == 1 else n if design.paired else f"{n} each"
    parts = [
        f"With mceval {version('mceval')}, we compared "
        f"{counted(len(comparison.candidates), 'candidate')} on {_subject(comparison)}{over}."
    ]
    rows = grid.table
    cells = rows.groupby([key for key in ("candidate", "dataset") if key in rows])
    runs = " of ".join(_span(cells[key].nunique(), key) for key in ("run", "fold") if key in rows)
    if len(grid.datasets) > 1 and (runs or design.by_dataset):
        parts.append(f"Each candidate had {runs or 'one result'} on each data set.")
    elif runs and ("fold" in rows or settings.unit not in ("run", "split")):
        parts.append(f"Each candidate had {runs}.")
    default = design.default_test
    own = tests_estimates(design) and (test.measure == "estimate" or settings.test == "mcnemar")
    if settings.test == default or test.allows_overlap or own:
        advice = " (Demšar, 2006)" if design.by_dataset else ""
        parts.append(f"Because {design.reason}, {design.why_that_test}{advice}.")
    else:
        parts.append(f"{capital(design.reason)}.")
        if test.measure != "estimate":
            usual = f"{TESTS[default].title}, the default for such a design"
            parts.append(f"We chose {test.title} in place of {usual}.")
    parts.append(overall(comparison))
    who = f"all {len(comparison.pairs):,} pairs" if len(comparison.pairs) > 1 else "the pair"
    if settings.baseline is not None:
        who = f"each other candidate against the baseline {settings.baseline}"
    correction = _correction(comparison, ", with ")
    parts.append(
        f"We tested {who} with {test.title}{_variant(comparison)}, two-sided at "
        f"α = {number(settings.alpha)}{correction}{correction and _cited(settings.correction)}."
    )
    if len(swapped := comparison.pairs["test"][comparison.pairs["test"] != settings.test]):
        parts.append(
            f"For {counted(len(swapped), 'pair')} whose difference did not vary, we used "
            f"{TESTS[swapped.iloc[0]].title} instead."
        )
    effect = test.effect and f", and {test.effect}"
    parts.append(f"We report the {settings.estimate} with its {interval_name(comparison)}{effect}.")
    if settings.rope is not None:
        parts.append(
            f"We also ran {bayesian_test(comparison)}, with a region of practical equivalence of "
            f"±{number(settings.rope)}."
        )
        if len(swapped) and settings.takes_t_posterior:
            parts.append("Where a difference did not vary, it was the Bayesian signed-rank test.")
    return " ".join(filter(None, [*parts, grid.treatment]))


def caption(comparison: "Comparison") -> tuple[str, str]:
    """Two lines for the top of a figure: what was compared, and how."""
    settings = comparison.settings
    against = "" if settings.baseline is None else f", against {settings.baseline}"
    size = f", {counted(comparison.n, settings.unit)}" if comparison.n > 1 else ""
    how = f"{capital(_test(comparison))}, α = {number(settings.alpha)}"
    return f"{_subject(comparison)}{size}{against}", how


def how_tested(comparison: "Comparison") -> str:
    """The test and its level, as a table's marks take them: corrected for all pairs."""
    settings = comparison.settings
    correction = _correction(comparison, " with ")
    if settings.baseline is not None:
        correction = f" with {CORRECTIONS['bonferroni']}"
    over = correction and f"{correction} over all pairs"
    return f"{settings.pair_test.title} at α = {number(settings.alpha)}{over}"


def interval_name(comparison: "Comparison") -> str:
    """'95% confidence interval', and a warning where there are several."""
    name = f"{number(100 * (1 - comparison.settings.alpha), 6)}% confidence interval"
    return name + (" (not corrected for the number of pairs)" if len(comparison.pairs) > 1 else "")


def bayesian_test(comparison: "Comparison") -> str:
    """The name of the Bayesian test that the design calls for."""
    settings = comparison.settings
    if not settings.takes_t_posterior:
        return (
            f"the Bayesian signed-rank test (Benavoli et al., 2017; prior weight 0.5, "
            f"{settings.draws:,} draws, seed {settings.seed})"
        )
    if settings.pair_test.measure == "estimate" and not tests_estimates(settings.design):
        return Design.bayesian_t
    return settings.design.bayesian_t or "a Bayesian paired t-test (flat prior)"


def _subject(comparison: "Comparison") -> str:
    settings = comparison.settings
    of = "the variance of " if settings.test == "variance-f" else ""
    way = "lower" if settings.lower_wins else "higher"
    subject = f"{of}{settings.subject or settings.metric}"
    return subject if settings.assumed else f"{subject} ({way} is better)"


def _finding(comparison: "Comparison") -> str:
    settings, pairs, subject = comparison.settings, comparison.pairs, _subject(comparison)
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


def overall(comparison: "Comparison") -> str:
    """A sentence on the test of all candidates at once, if there was one."""
    if (outcome := comparison.omnibus) is None:
        return ""
    alpha = comparison.settings.alpha
    df = [f"{outcome.details[key]:.0f}" for key in ("df", "df_error") if key in outcome.details]
    size = number(outcome.statistic).replace("inf", "∞")
    how = f"{outcome.computed} " if outcome.computed in ("exact", "permutation") else ""
    facts = f"({', '.join(df)}) = {size}, {how}{p_text(outcome.pvalue, alpha)}"
    if outcome.computed == "permutation":
        facts += f" from {PERMUTATIONS:,} draws"
    if not how and (p := outcome.details.get("iman_davenport_pvalue", -1)) >= 0:
        f = number(outcome.details["iman_davenport"])
        facts += f"; Iman–Davenport F = {f}, {p_text(p, alpha)}"
    finds = "found a difference" if at_least(alpha, outcome.pvalue) else "was not significant"
    test = f"{OMNIBUS_TESTS[outcome.test]}{_cited(outcome.test)}"
    return f"Over all candidates, {test} {finds} ({_SYMBOLS.get(outcome.test, 'F')}{facts})."


def _cited(name: str) -> str:
    return f" ({_SOURCES[name]})" if name in _SOURCES else ""


def _span(counts: "pd.Series[int]", noun: str) -> str:
    """'10 runs', or '8 to 10 runs'."""
    most = counted(int(counts.max()), noun)
    return most if counts.min() == counts.max() else f"{counts.min():,} to {most}"


def _variant(comparison: "Comparison") -> str:
    """The particulars that another analyst needs to get the same p-values."""
    settings, computed = comparison.settings, set(comparison.pairs["computed"])
    facts = [_SOURCES[settings.test]] if settings.test in _SOURCES else []
    if settings.test == "corrected-t":
        facts.append(f"ratio of test to training size {number(settings.design.overlap, 3)}")
    if settings.test in ("wilcoxon", "mann-whitney", "sign", "mcnemar"):
        ways = {"exact": "exact", "approximate": "normal approximation"}
        facts.append(" or, for large samples, ".join(ways[way] for way in ways if way in computed))
    if settings.test in ("wilcoxon", "sign"):
        facts.append(_ZEROS[settings.zeros if settings.test == "wilcoxon" else "drop"])
    if (gap := comparison.critical_difference) is not None:
        facts.append(f"critical difference {number(gap, 3)}")
    return f" ({'; '.join(facts)})" if facts else ""


def _test(comparison: "Comparison") -> str:
    return comparison.settings.pair_test.title.removeprefix("the ") + _correction(comparison, ", ")


def _correction(comparison: "Comparison", joint: str) -> str:
    if len(comparison.pairs) == 1 or comparison.settings.correction == "nemenyi":
        return ""
    return joint + CORRECTIONS[comparison.settings.correction]
