"""Each statistic of cases and its interval, against SciPy, statsmodels and exact formulas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import mceval
from mceval import Criterion, InputError
from mceval.estimates.sample import Sample
from tests.cases.tables import cases, meets, observed

SKEWED = np.random.default_rng(0).lognormal(size=201)


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        ("mean", SKEWED.mean()),
        ("median", np.median(SKEWED)),
        ("iqm", stats.trim_mean(SKEWED, 0.25)),
        ("P95", np.percentile(SKEWED, 95)),
        ("p2.5", np.percentile(SKEWED, 2.5)),
    ],
)
def test_the_value_is_scipys(statistic, expected):
    assert observed(cases(a=SKEWED), statistic=statistic)["value"]["a"] == pytest.approx(expected)


def test_a_symmetric_mean_gets_students_interval():
    x = 10 + np.concatenate([SKEWED[:15], -SKEWED[:15]])
    found = observed(cases(a=x)).loc["a"]
    assert [found["low"], found["high"]] == pytest.approx(
        stats.ttest_1samp(x, 0).confidence_interval()
    )


def test_a_skewed_mean_is_stretched_on_its_long_side_alone():
    found, plain = observed(cases(a=SKEWED)).loc["a"], stats.ttest_1samp(SKEWED, 0)
    assert found["low"] == pytest.approx(plain.confidence_interval().low)
    assert found["high"] > plain.confidence_interval().high


@pytest.mark.parametrize("right", [1, 7, 19])
@pytest.mark.parametrize("whole", [1, 100])
def test_a_rate_gets_jeffreys_interval(right, whole):
    found = observed(cases(a=whole * (np.arange(20) < right))).loc["a"]
    expected = whole * np.array(proportion_confint(right, 20, method="jeffreys"))
    assert [found["low"], found["high"]] == pytest.approx(expected)


def test_twenty_of_twenty_is_not_certain():
    assert meets(cases(a=np.ones(20)), 0.95) == pytest.approx(1 - 0.95**21, abs=0.01)
    assert meets(cases(a=np.zeros(20)), 0.05, "min") == pytest.approx(1 - 0.95**21, abs=0.01)


def test_a_sliver_of_lost_credit_does_not_make_a_rate_certain():
    assert meets(cases(a=[*[1] * 19, 0.999]), 0.99) < 0.7


def test_a_percentile_meets_a_limit_as_the_binomial_says():
    limit = np.sort(SKEWED)[192]
    exact = stats.binom.cdf(192, len(SKEWED), 0.95)
    assert meets(cases(a=SKEWED), limit, "min", statistic="p95") == pytest.approx(exact, abs=0.01)


def test_too_few_cases_for_a_percentile_are_said_in_the_verdict():
    slow = Criterion("x", "min", statistic="p95", limit=SKEWED[:20].max())
    decision = mceval.decide(cases(a=SKEWED[:20]), slow)
    assert "20 values cannot show the 95th percentile of x, which takes 59" in decision.verdict
    assert decision.to_frame()["p_feasible"]["a"] == pytest.approx(1 - 0.95**20, abs=0.01)
    assert "cannot show" not in mceval.decide(cases(a=SKEWED[:59]), slow).verdict


def test_equal_clusters_give_the_variance_of_statsmodels():
    x, cluster = SKEWED[:200], np.arange(200) // 8
    fit = sm.OLS(x, np.ones(200)).fit(cov_type="cluster", cov_kwds={"groups": cluster})
    spread = Sample(np.arange(200), cluster, 25).mean(x)[1]
    assert (spread.error, spread.df) == pytest.approx((fit.bse[0], 24))


def test_the_influence_is_that_of_leaving_each_cluster_out():
    x, cluster = SKEWED[:30], np.repeat(np.arange(4), [2, 3, 10, 15])
    changes = [x.mean() - x[cluster != each].mean() for each in range(4)]
    spread = Sample(np.arange(30), cluster, 4).mean(x)[1]
    assert spread.influence == pytest.approx(np.sqrt(3 / 4) * np.array(changes))


def test_copies_within_a_cluster_tell_no_more():
    once, copied = cases(a=SKEWED[:30]), cases(a=np.repeat(SKEWED[:30], 5))
    copied["cluster"] = copied["case"] // 5
    pd.testing.assert_frame_equal(observed(copied), observed(once))


def tries(values):
    rows = pd.DataFrame(values).rename_axis(index="case", columns="trial").stack().rename("x")
    return rows.reset_index().assign(candidate="a")


def test_tries_combine_within_their_case():
    rng = np.random.default_rng(1)
    values = (rng.random((50, 4)) < rng.beta(0.5, 0.5, (50, 1))).astype(float)
    for repeats in ("mean", "all", "any"):
        combined = getattr(values, repeats)(axis=1)
        found = observed(tries(values), repeats=repeats)
        pd.testing.assert_frame_equal(found, observed(cases(a=combined)))
    t = (values.mean() - 0.4) / stats.sem(values.mean(axis=1))
    assert meets(tries(values), 0.4) == pytest.approx(stats.t.cdf(t, 49), abs=0.015)


def test_seeds_that_differ_as_wholes_widen_the_interval():
    values = np.random.default_rng(2).normal(size=(2_000, 3)) + np.array([9, 10, 11])
    found = observed(tries(values)).loc["a"]
    by_seed = stats.ttest_1samp(values.mean(axis=0), 0).confidence_interval()
    assert [found["low"], found["high"]] == pytest.approx(by_seed, abs=0.01)


@pytest.mark.parametrize(("goal", "worst"), [("max", "min"), ("min", "max")])
def test_the_worst_group_is_that_of_pandas(goal, worst):
    table = cases(a=SKEWED, b=SKEWED[::-1])
    table["topic"] = np.tile(np.repeat([*"pqrs"], [90, 60, 48, 3]), 2)
    means = table[table["topic"] != "s"].groupby(["candidate", "topic"])["x"].mean()
    found = observed(table, goal=goal, worst_of="Topic", min_group=20)["value"]
    assert found.to_dict() == pytest.approx(means.groupby("candidate").agg(worst).to_dict())


def test_a_group_that_is_plainly_worst_keeps_its_own_interval():
    x = np.concatenate([SKEWED[:40], SKEWED[40:80] + 100])
    table = cases(a=x).assign(topic=np.repeat(["hard", "easy"], 40))
    pd.testing.assert_frame_equal(observed(table, worst_of="topic"), observed(cases(a=x[:40])))


def test_a_statistic_of_runs_is_scored_too():
    runs = cases(a=SKEWED[:60], b=SKEWED[60:120]).rename(columns={"case": "run"})
    typical = Criterion("typical", "min", column="x", statistic="median")
    means = mceval.decide(runs, [typical, Criterion("x", "min")], design="independent").means()
    assert means.loc["b"].tolist() == pytest.approx(
        [np.median(SKEWED[60:120]), SKEWED[60:120].mean()]
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"statistic": "max"}, "No sample shows how extreme"),
        ({"statistic": 95}, "such as p95"),
        ({"min_group": 20}, "needs a column of groups"),
        ({"worst_of": "colour"}, "in `worst_of`"),
        ({"worst_of": "case", "min_group": 2}, "Lower min_group"),
        ({"repeats": "all"}, "needs tries that are 0 or 1"),
        ({"column": "failure_rate"}, "failed=COLUMN"),
    ],
)
def test_a_criterion_that_cannot_be_met_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        observed(cases(a=SKEWED), **keys)


@given(
    st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=30),
    st.sampled_from(["mean", "median", "iqm", "p95", "p1"]),
    st.integers(1, 4),
)
def test_any_cases_give_a_finite_interval_round_the_value(values, statistic, size):
    table = cases(a=[*values, 0.5, 2.5, 7.5])
    table = table.assign(cluster=table["case"] // size) if size > 1 else table
    found = observed(mceval.read_results(table, case="case"), statistic=statistic).loc["a"]
    assert -np.inf < found["low"] <= found["value"] <= found["high"] < np.inf
