"""Each test on plain arrays, against exact enumeration, SciPy, statsmodels and the other peers."""

from itertools import combinations, permutations, product

import baycomp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests

from mceval import InputError
from mceval.significance import adjust, bayes, effects, mcnemar, t_tests
from mceval.significance.bayes import DRAWS, all_chances, signed_rank_draws, t_chances
from mceval.significance.f_tests import anova, repeated_measures_anova, variance_f
from mceval.significance.friedman import critical_difference, friedman, iman_davenport
from mceval.significance.null import equal_learners
from mceval.significance.rank_sum import kruskal_wallis, mann_whitney
from mceval.significance.signed_rank import sign_test, signed_ranks, wilcoxon

small = st.integers(-4, 4)


def signed_rank_size(a, b, alpha):
    d, scale = (a - b)[None], np.maximum(abs(a), abs(b))[None]
    return effects.signed_rank_sizes(d, scale, signed_ranks(d, scale), alpha)[0]


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


@given(st.lists(small, min_size=1, max_size=10), st.sampled_from(["drop", "pratt", "split"]))
def test_wilcoxon_matches_enumeration_with_ties_and_zeros(values, zeros):
    d = np.array([v for v in values if v or zeros != "drop"])
    signed = stats.rankdata(abs(d)) * np.sign(d)
    sums = np.array([np.dot(signs, signed) for signs in product([-1, 1], repeat=len(d))])
    found = wilcoxon(values, [0] * len(values), zeros=zeros)
    assert found.pvalue == approx(np.mean(abs(sums) >= abs(signed.sum())))
    assert found.direction == np.sign(signed.sum())


@pytest.mark.parametrize(
    ("ours", "theirs"), [("drop", "wilcox"), ("pratt", "pratt"), ("split", "zsplit")]
)
def test_wilcoxon_statistic_matches_scipy(ours, theirs):
    d = np.array([0, 0, 1, 1, -2, 3, 3, -3, 5, 6])
    expected = stats.wilcoxon(d, zero_method=theirs, method="asymptotic").statistic
    assert wilcoxon(d, 0 * d, zeros=ours).statistic == expected


@pytest.mark.parametrize(("n", "method"), [(12, "exact"), (45, "exact"), (400, "asymptotic")])
def test_rank_tests_match_scipy_without_ties(n, method):
    a, b = normal(n, 2, n) + np.array([[0.2], [0]])
    assert wilcoxon(a, b).pvalue == approx(stats.wilcoxon(a, b, method=method).pvalue)
    assert wilcoxon(a, b).computed == ("exact" if method == "exact" else "approximate")
    ours, theirs = mann_whitney(a, b[2:]), stats.mannwhitneyu(a, b[2:], method=method)
    assert (ours.statistic, ours.pvalue) == approx(tuple(theirs))
    assert sign_test(a, b).pvalue == approx(stats.binomtest(int(sum(a > b)), n).pvalue)


@given(st.lists(small, min_size=1, max_size=6), st.lists(small, min_size=1, max_size=6))
def test_mann_whitney_matches_enumeration_with_ties(a, b):
    ranks = stats.rankdata(a + b) - (len(a + b) + 1) / 2
    sums = np.array([sum(dealt) for dealt in combinations(ranks, len(a))])
    assert mann_whitney(a, b).pvalue == approx(np.mean(abs(sums) >= abs(ranks[: len(a)].sum())))


def test_mann_whitney_on_many_successes_is_fishers_exact_test():
    found = mann_whitney([1] * 100, [1] * 96 + [0] * 4)
    assert found.pvalue == approx(stats.fisher_exact([[100, 0], [96, 4]]).pvalue)


@pytest.mark.parametrize("seed", range(3))
def test_parametric_tests_and_intervals_match_scipy_and_statsmodels(seed):
    x = normal(seed, 12, 4) + np.arange(4) / 3
    a, b = x[:, 0], x[:, 1]
    for ours, size, theirs in [
        (t_tests.paired_t(a, b), effects.mean_size(a, b, 0.05), stats.ttest_rel(a, b)),
        (
            t_tests.welch_t(a, b[3:]),
            effects.welch_size(a, b[3:], 0.05),
            stats.ttest_ind(a, b[3:], equal_var=False),
        ),
    ]:
        assert (ours.statistic, ours.pvalue) == approx((theirs.statistic, theirs.pvalue))
        assert size[1:3] == approx(tuple(theirs.confidence_interval()))
    assert anova(x.T).pvalue == approx(stats.f_oneway(*x.T).pvalue)
    long = pd.DataFrame(x).reset_index().melt("index")
    table = AnovaRM(long, "value", "index", ["variable"]).fit().anova_table
    assert repeated_measures_anova(x).pvalue == approx(table["Pr > F"].iloc[0])
    tied = x.round()
    assert friedman(tied).pvalue == approx(stats.friedmanchisquare(*tied.T).pvalue)
    assert kruskal_wallis(tied.T).pvalue == approx(stats.kruskal(*tied.T).pvalue)
    tail = stats.f.cdf(a.var() / b.var(), 11, 11)
    assert variance_f(a, b).pvalue == approx(2 * min(tail, 1 - tail))


def test_five_by_two_tests_follow_their_published_formulas():
    d = normal(0, 5, 2) + 1
    variances = ((d - d.mean(axis=1, keepdims=True)) ** 2).sum(axis=1)
    t, f = d[0, 0] / np.sqrt(variances.mean()), (d**2).sum() / (2 * variances.sum())
    assert t_tests.five_by_two_t(d, 0 * d).pvalue == approx(2 * stats.t.sf(abs(t), 5))
    assert t_tests.five_by_two_f(d, 0 * d).pvalue == approx(stats.f.sf(f, 10, 5))


def test_mcnemar_on_predictions_matches_statsmodels():
    truth, a, b = ["y"] * 30, ["y"] * 25 + ["n"] * 5, ["y"] * 15 + ["n"] * 12 + ["y"] * 3
    assert mcnemar(a, b, truth=truth).pvalue == approx(their_mcnemar([[15, 10], [3, 2]]).pvalue)
    with pytest.raises(InputError, match="true labels"):
        mcnemar(a, b, truth=[1] * 30)


@given(st.lists(st.tuples(small, small, small), min_size=2, max_size=4))
def test_small_friedman_matches_enumeration(rows):
    ranks = stats.rankdata(rows, axis=1)
    tables = np.array(list(product(*map(permutations, ranks))))
    expected = np.mean((tables.sum(axis=1) ** 2).sum(axis=1) >= (ranks.sum(axis=0) ** 2).sum())
    assert friedman(rows).pvalue == iman_davenport(rows).pvalue == approx(expected)


def test_permuted_friedman_and_small_kruskal_wallis_match_scipy_and_counting():
    x = normal(1, 5, 8) + np.arange(8) / 5
    theirs = stats.permutation_test(
        x.T,
        lambda *columns, axis: (stats.rankdata(columns, axis=0).sum(axis=-1) ** 2).sum(axis=0),
        permutation_type="samples",
        alternative="greater",
        rng=0,
    )
    assert friedman(x).computed == "permutation"
    assert friedman(x).pvalue == approx(theirs.pvalue, abs=0.02)
    assert kruskal_wallis([[1, 2], [3, 4], [5, 6]]).pvalue == approx(6 / 90)


def test_critical_differences_of_demsar_2006():
    assert critical_difference(4, 14) == approx(1.25, abs=0.005)
    assert critical_difference(4, 14, baseline=True) == approx(2.394 * (20 / 84) ** 0.5, abs=1e-3)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_corrections_match_statsmodels(p):
    for ours, theirs in ("hochberg", "simes-hochberg"), ("bh", "fdr_bh"), ("bonferroni", "b"):
        assert adjust(p, ours) == approx(multipletests(p, method=theirs, is_sorted=False)[1])


def test_holm_and_shaffer_multipliers():
    p = 1e-12 * 10.0 ** np.arange(10)
    assert adjust(p[::-1]) == approx(multipletests(p[::-1], method="holm")[1], abs=0)
    # Shaffer (1986): five candidates allow 0, 1, 2, 3, 4, 6 or 10 true hypotheses.
    assert adjust(p, "shaffer") / p == approx([10, 6, 6, 6, 6, 4, 4, 3, 2, 1])


def test_rank_intervals_end_where_scipys_tests_change_their_verdict():
    a, b = normal(3, 2, 14)
    for size, p in [
        (signed_rank_size, lambda shift: stats.wilcoxon(a - shift, b).pvalue),
        (effects.shift_size, lambda shift: stats.mannwhitneyu(a - shift, b, method="exact").pvalue),
        (effects.sign_size, lambda shift: stats.binomtest(int(sum(a - shift > b)), 14).pvalue),
    ]:
        _, low, high, _ = size(a, b, 0.05)
        assert max(p(low - 1e-9), p(high + 1e-9)) <= 0.05 < min(p(low + 1e-9), p(high - 1e-9))


@pytest.mark.parametrize("size", [signed_rank_size, effects.shift_size])
def test_bisection_finds_what_sorting_does(size, monkeypatch):
    a, b = normal(4, 2, 40)
    expected = size(a, b, 0.05)
    monkeypatch.setattr(effects, "MOST_LISTED", 0)
    assert size(a, b, 0.05) == approx(expected)


def test_bayesian_tests_match_baycomp():
    a, b = normal(5, 2, 20)
    ours = t_chances(t_tests.paired_difference(a, b, 1 / 9), 0.2)
    assert ours[::-1] == approx(baycomp.two_on_single(a, b, 0.2, runs=2))
    for x, y, rope in (a, b, 0.5), (a.round(), b.round(), 0.5), (a.round(), b.round(), 0):
        theirs = baycomp.SignedRankTest.sample(y, x, rope, nsamples=8000, random_state=0)
        ours, mirrored = all_chances([(x, y), (y, x)], rope, DRAWS, 0)
        assert ours == approx(np.bincount(theirs.argmax(axis=1), minlength=3) / 8000, abs=0.02)
        draws = signed_rank_draws(x, y, rope, DRAWS, 0)
        assert draws.mean(axis=0) == approx(theirs.mean(axis=0), abs=0.005)
        assert ours == mirrored[::-1]


def test_a_pairs_probabilities_do_not_depend_on_its_batch(monkeypatch):
    pairs = [tuple(normal(seed, 2, n)) for seed, n in enumerate([9, 12, 9, 9, 12])]
    alone = [all_chances([pair], 0.3, 1000, 0)[0] for pair in pairs]
    assert all_chances(pairs, 0.3, 1000, 0) == alone
    monkeypatch.setattr(bayes, "MOST_TERMS", 20)
    assert all_chances(pairs, 0.3, 1000, 0) == alone


def test_only_the_corrected_test_keeps_its_promise_on_equal_learners():
    rng = np.random.default_rng(0)
    nulls = [equal_learners(rng) for _ in range(400)]
    assert np.mean([a.mean() - b.mean() for a, b, _ in nulls]) == approx(0, abs=0.01)
    assert np.mean([t_tests.corrected_t(*null).pvalue <= 0.05 for null in nulls]) < 0.09
    assert np.mean([t_tests.paired_t(a, b).pvalue <= 0.05 for a, b, _ in nulls]) > 0.25
