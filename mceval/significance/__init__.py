"""Which differences between candidates are more than chance.

`compare` picks and runs the tests for a results table. The single tests take plain arrays, and
return an `Outcome`.
"""

from mceval.estimates.designs.design import Design
from mceval.significance.comparing import compare
from mceval.significance.comparison import Comparison
from mceval.significance.corrections import adjust
from mceval.significance.f_tests import anova, repeated_measures_anova, variance_f
from mceval.significance.friedman import friedman, iman_davenport
from mceval.significance.outcome import Outcome
from mceval.significance.rank_sum import kruskal_wallis, mann_whitney
from mceval.significance.signed_rank import mcnemar, sign_test, wilcoxon
from mceval.significance.t_tests import corrected_t, five_by_two_f, five_by_two_t, paired_t, welch_t

__all__ = [
    "Comparison",
    "Design",
    "Outcome",
    "adjust",
    "anova",
    "compare",
    "corrected_t",
    "five_by_two_f",
    "five_by_two_t",
    "friedman",
    "iman_davenport",
    "kruskal_wallis",
    "mann_whitney",
    "mcnemar",
    "paired_t",
    "repeated_measures_anova",
    "sign_test",
    "variance_f",
    "welch_t",
    "wilcoxon",
]
