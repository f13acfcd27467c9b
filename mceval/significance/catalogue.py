"""The tests that `compare` offers, and what it must know about each."""

from dataclasses import dataclass
from typing import Final, Literal

Measure = Literal["rank", "mean", "sd", "estimate"]


@dataclass(frozen=True)
class PairTest:
    """A test of two candidates.

    Attributes:
        title: Its name in a sentence.
        measure: The column of the candidates' table that is nearest to what it compares.
        paired: Whether it needs the same blocks for both candidates.
        omnibus: The test of all candidates at once that goes with it, or ``none``.
        estimate: The estimate of the difference that goes with it.
        effect: Its effect size, or "".
        allows_overlap: Whether it is made for overlapping splits of one data set.
    """

    title: str
    measure: Measure
    paired: bool
    omnibus: str
    estimate: str
    effect: str
    allows_overlap: bool = False


_SHIFT: Final = "Hodges–Lehmann estimate"
_SIGNED_RANK: Final = ("rank", True, "friedman", _SHIFT, "the rank-biserial correlation")
_SPREAD = ("ratio of the variances", "the log ratio of the standard deviations")
_MEAN = ("mean difference", "Cohen's d(z)")

TESTS = {
    "wilcoxon": PairTest("the Wilcoxon signed-rank test", *_SIGNED_RANK),
    "sign": PairTest("the sign test", "rank", True, "friedman", "median difference", "Cohen's g"),
    "paired-t": PairTest("the paired t-test", "mean", True, "rm-anova", *_MEAN),
    "corrected-t": PairTest("the corrected resampled t-test", "mean", True, "none", *_MEAN, True),
    "5x2cv": PairTest("the 5×2cv t-test", "mean", True, "none", *_MEAN, True),
    "5x2cv-f": PairTest("the combined 5×2cv F-test", "mean", True, "none", *_MEAN, True),
    "mcnemar": PairTest("McNemar's test", "mean", True, "friedman", "mean difference", "Cohen's g"),
    "nemenyi": PairTest("the Nemenyi test", *_SIGNED_RANK),
    "bonferroni-dunn": PairTest("the Bonferroni–Dunn test", *_SIGNED_RANK),
    "mean-ranks": PairTest("the z-test on mean ranks", *_SIGNED_RANK),
    "mann-whitney": PairTest(
        "the Mann–Whitney test", "rank", False, "kruskal-wallis", _SHIFT, "Cliff's delta"
    ),
    "welch": PairTest("Welch's t-test", "mean", False, "anova", "mean difference", "Hedges' g"),
    "variance-f": PairTest("the F-test of variances", "sd", False, "none", *_SPREAD),
    "cluster-t": PairTest("the cluster-robust t-test", "estimate", False, "none", "difference", ""),
    "stratified-t": PairTest("the stratified t-test", "estimate", False, "none", "difference", ""),
    "mover": PairTest("the inverted MOVER interval", "estimate", False, "none", "difference", ""),
    "z": PairTest("the z-test", "estimate", False, "none", "difference", ""),
}
ON_MEAN_RANKS = ("nemenyi", "bonferroni-dunn", "mean-ranks")
SELF_CORRECTING = ("nemenyi", "bonferroni-dunn")

OMNIBUS_TESTS = {
    "friedman": "Friedman's test",
    "iman-davenport": "the Iman–Davenport test",
    "rm-anova": "repeated-measures ANOVA",
    "kruskal-wallis": "the Kruskal–Wallis test",
    "anova": "one-way ANOVA",
}
PAIRED_OMNIBUS = ("friedman", "iman-davenport", "rm-anova")
