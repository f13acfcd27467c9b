"""The methods paragraph of a comparison, for a paper: what was tested, how, and the sources."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from mceval.base.tolerance import at_least
from mceval.base.words import counted, number
from mceval.estimates.designs.design import Design
from mceval.results.grid import Grid
from mceval.significance.catalogue import OMNIBUS_TESTS, TESTS
from mceval.significance.outcome import PERMUTATIONS
from mceval.significance.settings import tests_estimates
from mceval.significance.wording import capital, correction_of, p_text, subject_of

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


def paragraph(comparison: "Comparison", grid: Grid) -> str:
    """What was done and why, in the past tense and with no results but the omnibus test's."""
    settings, design, test = comparison.settings, comparison.design, comparison.settings.pair_test
    n = f", over n = {_span(comparison.candidates['n'], settings.unit)}"
    over = "" if comparison.n == 1 else n if design.paired else f"{n} each"
    parts = [
        f"With mceval {version('mceval')}, we compared "
        f"{counted(len(comparison.candidates), 'candidate')} on {subject_of(comparison)}{over}."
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
    correction = correction_of(comparison, ", with ")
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
