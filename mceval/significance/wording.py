"""A comparison in words: the verdict, and the methods paragraph for a paper.

A test can fail to find a difference but cannot show that there is none, so nothing here calls two
candidates the same. Only a Bayesian test with a rope can call them practically equivalent.
"""

from typing import TYPE_CHECKING

from mceval.base.tolerance import at_least, equal
from mceval.base.words import counted, distinct_numbers, listing, number, percent
from mceval.estimates.designs.design import Design
from mceval.significance.catalogue import OMNIBUS_TESTS, TESTS
from mceval.significance.corrections import CORRECTIONS
from mceval.significance.friedman import PERMUTATIONS
from mceval.significance.outcome import Outcome
from mceval.significance.pairs import takes_t_posterior, winners_and_losers
from mceval.significance.settings import tests_estimates

if TYPE_CHECKING:
    from mceval.significance.comparison import Comparison

_SOURCES = {
    "corrected-t": "Nadeau and Bengio, 2003",
    "cluster-t": "a jackknife variance, with the degrees of freedom of Bell and McCaffrey, 2002",
    "stratified-t": "the variance within each data set, and Satterthwaite's degrees of freedom",
    "mover": "Zou and Donner, 2008",
    "5x2cv": "Dietterich, 1998",
    "5x2cv-f": "Alpaydin, 1999",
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


def verdict(comparison: "Comparison", warnings: tuple[str, ...]) -> str:
    """Who is better than whom, and by which test."""
    settings, pairs = comparison.settings, comparison.pairs
    subject = _subject(comparison)
    if len(pairs) == 1:
        (a, b), winner = pairs.index[0], pairs["better"].iloc[0]
        finding = f"{a} and {b} are not shown to differ"
        if winner is not None:
            finding = f"{winner} is {settings.words.better} than {b if winner == a else a}"
        parts = [f"{finding} in {subject}: {p_text(pairs['adjusted'].iloc[0], settings.alpha)}."]
    else:
        found = int(pairs["better"].notna().sum())
        parts = [
            f"{f'{found:,}' if found else 'None'} of {len(pairs):,} pairs "
            f"{'are' if found > 1 else 'is'} shown to differ in {subject} "
            f"at α = {number(settings.alpha)}.",
            _standing(comparison),
        ]
    parts += [*_too_small(comparison), *warnings]
    if comparison.omnibus:
        parts.append(f"Over all candidates, {_omnibus(comparison.omnibus, settings.alpha)}.")
    parts.append(
        f"The design is {settings.design.name}, because {settings.design.reason}; pairs were "
        f"tested with {settings.pair_test.title}{_correction(comparison, ' and ')}."
    )
    return " ".join(parts)


def methods(comparison: "Comparison") -> str:
    """What was done and why, in the past tense and with no results but the omnibus test's."""
    settings, design, test = comparison.settings, comparison.design, comparison.settings.pair_test
    sizes = sorted({int(comparison.candidates["n"].min()), int(comparison.candidates["n"].max())})
    n = f"n = {' to '.join(f'{size:,}' for size in sizes)} {settings.unit}s"
    parts = [
        f"We compared {counted(len(comparison.candidates), 'candidate')} on "
        f"{_subject(comparison)}"
        + f", over {n}{'' if design.paired else ' each'}" * (comparison.n > 1)
        + ".",
    ]
    default = design.default_test
    own = tests_estimates(design) and (test.measure == "estimate" or settings.test == "mcnemar")
    if settings.test == default or test.allows_overlap or own:
        parts.append(f"Because {design.reason}, {design.why_that_test}.")
    elif test.measure == "estimate":
        parts.append(f"{capital(design.reason)}.")
    else:
        parts.append(
            f"{capital(design.reason)}. We chose {test.title} in place of "
            f"{TESTS[default].title}, the default for such a design."
        )
    if comparison.omnibus:
        parts.append(f"Over all candidates, {_omnibus(comparison.omnibus, settings.alpha)}.")
    who = f"all {len(comparison.pairs):,} pairs" if len(comparison.pairs) > 1 else "the pair"
    if settings.baseline is not None:
        who = f"each other candidate against the baseline {settings.baseline}"
    parts.append(
        f"We tested {who} with {test.title}{_variant(comparison)}, two-sided at "
        f"α = {number(settings.alpha)}{_correction(comparison, ', with ')}."
    )
    if len(swapped := comparison.pairs["test"][comparison.pairs["test"] != settings.test]):
        parts.append(
            f"For {counted(len(swapped), 'pair')} whose difference did not vary, we used "
            f"{TESTS[swapped.iloc[0]].title} instead."
        )
    effect = f", and {test.effect}" * bool(test.effect)
    parts.append(f"We report the {settings.estimate} with its {interval_name(comparison)}{effect}.")
    if settings.rope is not None:
        parts.append(
            f"We also ran {bayesian_test(comparison)}, with a region of practical equivalence of "
            f"±{number(settings.rope)}."
        )
        if len(swapped) and takes_t_posterior(settings):
            parts.append("Where a difference did not vary, it was the Bayesian signed-rank test.")
    return " ".join(parts)


def caption(comparison: "Comparison") -> tuple[str, str]:
    """Two lines for the top of a figure: what was compared, and how."""
    settings = comparison.settings
    against = "" if settings.baseline is None else f", against {settings.baseline}"
    size = f", {counted(comparison.n, settings.unit)}" * (comparison.n > 1)
    test = capital(settings.pair_test.title.removeprefix("the "))
    return (
        f"{_subject(comparison)}{size}{against}",
        f"{test}{_correction(comparison, ', ')}, α = {number(settings.alpha)}",
    )


def how_tested(comparison: "Comparison") -> str:
    """The test and its level, as a table's marks take them: corrected for all pairs."""
    settings = comparison.settings
    correction = _correction(comparison, " with ")
    if settings.baseline is not None:
        correction = f" with {CORRECTIONS['bonferroni']}"
    over = f"{correction} over all pairs" * bool(correction)
    return f"{settings.pair_test.title} at α = {number(settings.alpha)}{over}"


def interval_name(comparison: "Comparison") -> str:
    """'95% confidence interval', and a warning where there are several."""
    name = f"{number(100 * (1 - comparison.settings.alpha), 6)}% confidence interval"
    return name + (" (not corrected for the number of pairs)" if len(comparison.pairs) > 1 else "")


def bayesian_test(comparison: "Comparison") -> str:
    """The name of the Bayesian test that the design calls for."""
    settings = comparison.settings
    if not takes_t_posterior(settings):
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


def _standing(comparison: "Comparison") -> str:
    """How the baseline, or else the leader, fares against the others."""
    settings, table = comparison.settings, comparison.candidates
    name = table.index[0] if settings.baseline is None else settings.baseline
    winners = {other: comparison.better(name, other) for other in table.index if other != name}
    words = settings.words
    groups = {
        f"{words.better} than": [other for other, winner in winners.items() if winner == name],
        f"{words.worse} than": [other for other, winner in winners.items() if winner == other],
        "not shown to differ from": [other for other, winner in winners.items() if winner is None],
    }
    fares = "; it is ".join(
        f"{how} {listing(names, most=5)}" for how, names in groups.items() if names
    )
    if settings.baseline is not None:
        return f"The baseline {name} is {fares}."
    measure = settings.pair_test.measure
    best = {
        "rank": "top mean rank" if settings.assumed else "best mean rank",
        "mean": f"{words.best} mean",
        "sd": "lowest variance",
    }.get(measure, f"{words.best} value")
    has = "shares" if equal(*table[measure].iloc[:2]) else "has"
    rest = [
        f"{a} is {words.better} than {b}"
        for a, b in winners_and_losers(comparison.pairs)
        if name not in (a, b)
    ]
    others = f" Among the others, {listing(rest)}." if 0 < len(rest) <= 3 else ""
    return f"{name} {has} the {best}. It is {fares}.{others}"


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
    if len(pairs) == 1:
        return [
            f"But the difference is {how}too small to matter: they are {within} {percent(least)}."
        ]
    named = listing((f"{a} over {b}" for a, b in winners_and_losers(small)), most=3)
    lead, bound = (
        (f"lead of {named} is", "") if len(small) == 1 else (f"leads of {named} are", " or more")
    )
    bound = "" if least > 0.99 else bound
    return [f"But the {lead} {how}too small to matter: {within} {percent(least)}{bound}."]


def _omnibus(outcome: Outcome, alpha: float) -> str:
    df = ", ".join(
        f"{outcome.details[key]:.0f}" for key in ("df", "df_error") if key in outcome.details
    )
    facts = [
        f"{_SYMBOLS.get(outcome.test, 'F')}({df}) = {number(outcome.statistic).replace('inf', '∞')}"
    ]
    how = {"exact": "exact ", "permutation": "permutation "}.get(outcome.computed, "")
    facts.append(how + p_text(outcome.pvalue, alpha))
    if outcome.computed == "permutation":
        facts[-1] += f" from {PERMUTATIONS:,} draws"
    if outcome.test == "friedman" and outcome.computed == "approximate":
        f, p = outcome.details["iman_davenport"], outcome.details["iman_davenport_pvalue"]
        facts[-1] += f"; Iman–Davenport F = {number(f)}, {p_text(p, alpha)}" if p >= 0 else ""
    finds = "found a difference" if at_least(alpha, outcome.pvalue) else "was not significant"
    return f"{OMNIBUS_TESTS[outcome.test]} {finds} ({', '.join(facts)})"


def _variant(comparison: "Comparison") -> str:
    """The particulars that another analyst needs to get the same p-values."""
    settings, computed = comparison.settings, set(comparison.pairs["computed"])
    facts = [_SOURCES[settings.test]] if settings.test in _SOURCES else []
    if settings.test == "corrected-t":
        facts.append(f"ratio of test to training size {number(settings.design.overlap, 3)}")
    if settings.test in ("wilcoxon", "mann-whitney", "sign", "mcnemar"):
        ways = {"exact": "exact", "approximate": "normal approximation"}
        facts.append(" or, for large samples, ".join(ways[way] for way in ways if way in computed))
    if settings.test == "wilcoxon":
        facts.append(_ZEROS[settings.zeros])
    if settings.test == "sign":
        facts.append("ties dropped")
    if (gap := comparison.critical_difference) is not None:
        facts.append(f"critical difference {number(gap, 3)}")
    return f" ({'; '.join(facts)})" if facts else ""


def _correction(comparison: "Comparison", joint: str) -> str:
    if len(comparison.pairs) == 1 or comparison.settings.correction == "nemenyi":
        return ""
    return joint + CORRECTIONS[comparison.settings.correction]
