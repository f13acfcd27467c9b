"""Expected values come from scipy.stats.binomtest, and for fractional counts from closed forms."""

import numpy as np
import pytest
from scipy.stats import binomtest

from mceval.estimates.binomial import interval, lower_bound, p_value, upper_bound

TRIALS = [1, 2, 7, 40]


@pytest.mark.parametrize("n", TRIALS)
@pytest.mark.parametrize("rate", [0, 0.03, 0.5, 0.9, 1])
def test_the_p_value_is_scipys(n, rate):
    exact = [binomtest(k, n, rate, alternative="greater").pvalue for k in range(n + 1)]
    assert p_value(np.arange(n + 1), n, rate) == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize("n", TRIALS)
@pytest.mark.parametrize("confidence", [0.5, 0.9, 0.99])
def test_the_bounds_are_scipys(n, confidence):
    def exact(alternative):
        tests = [binomtest(k, n, alternative=alternative) for k in range(n + 1)]
        return np.array([test.proportion_ci(confidence) for test in tests]).T

    counts = np.arange(n + 1)
    assert lower_bound(counts, n, confidence) == pytest.approx(exact("greater")[0])
    assert upper_bound(counts, n, confidence) == pytest.approx(exact("less")[1])
    assert np.array(interval(counts, n, confidence)) == pytest.approx(exact("two-sided"))


@pytest.mark.parametrize("n", [0.4, 12.5])
def test_fractional_counts(n):
    """All of n trials succeed with probability pⁿ, and none does with probability (1 − p)ⁿ."""
    assert p_value(n, n, 0.8) == pytest.approx(0.8**n)
    assert lower_bound(n, n, 0.95) == pytest.approx(0.05 ** (1 / n))
    assert upper_bound(0, n, 0.95) == pytest.approx(1 - 0.05 ** (1 / n))
    assert p_value(n / 3, n, lower_bound(n / 3, n, 0.95)) == pytest.approx(0.05)


def test_no_trials_rule_out_no_rate():
    assert (p_value(0, 0, 0.3), *interval(0, 0, 0.95)) == (1, 0, 1)


def test_a_missing_count_gives_a_missing_answer():
    assert np.isnan([p_value(np.nan, 5, 0.3), *interval(np.nan, 5, 0.95)]).all()
