"""Several data sets: against Student's t, and against the whole of a published benchmark."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion
from tests.decision.tables import FPR, FPRS, runs


def test_many_data_sets_give_the_t_interval():
    values = np.random.default_rng(0).uniform(0.2, 0.4, 60)
    row = mceval.decide(runs("dataset", a=values), replace(FPR, limit=None)).to_frame().iloc[0]
    expected = stats.t.interval(0.95, 59, 1 - values.mean(), stats.sem(values))
    assert [row["cef_low"], row["cef_high"]] == pytest.approx(expected, abs=0.001)
    assert row["expected_cef"] == pytest.approx(1 - values.mean())


def test_p_feasible_is_the_share_of_data_sets():
    decision = mceval.decide(runs("dataset", a=[0.1, 0.1, 0.1, 0.5], b=[0.2] * 4), FPR, draws=500)
    assert decision.to_frame()["p_feasible"].tolist() == pytest.approx([0.75, 1])
    assert "only 4 data sets" in " ".join(decision.notes)


@pytest.mark.parametrize("values", [[0.2, 0.25, 0.29], [0.2, 0.22, 0.26]])
def test_three_narrow_passes_do_not_promise_a_fourth(values):
    """It passes as the predictive t says, but is the worst of four only one time in four."""
    outlook = mceval.decide(runs("dataset", a=values), FPR).outlook
    another = stats.t.cdf(0.3, 2, np.mean(values), np.std(values, ddof=1) * np.sqrt(1 + 1 / 3))
    assert outlook.p_feasible == pytest.approx(max(another, 3 / 4), abs=0.01)
    assert outlook.cef_interval[0] < 0.5


def test_the_outlook_expects_no_more_than_the_chance_to_qualify():
    criterion = replace(FPR, target=0.3)
    outlook = mceval.decide(runs("dataset", a=[0.2, 0.25, 0.29]), criterion).outlook
    assert outlook.cef == outlook.p_feasible < 0.95


def test_the_noise_within_a_data_set_counts():
    """Each has the ten folds whose plain t meets the limit with probability 0.934."""
    table = pd.concat(runs(a=FPRS, copy=FPRS).assign(dataset=name) for name in "xyz")
    decision = mceval.decide(table.sample(frac=1, random_state=0), FPR)
    assert decision.to_frame()["p_feasible"].tolist() == pytest.approx([0.934] * 2, abs=0.008)
    assert decision.pick == ("a", "copy")


def test_a_perfect_rate_on_each_data_set_is_not_certain():
    table = runs("dataset", a=[0, 0, 0]).assign(fp=0, tn=20)
    frame = mceval.decide(table, replace(FPR, limit=0.05)).to_frame()
    assert frame["p_feasible"]["a"] == pytest.approx(stats.beta.cdf(0.05, 1, 21), abs=0.008)


def test_the_verdict_names_the_safe_rival_of_a_long_shot():
    table = runs("dataset", long=[0.1, 0.5, 0.5], safe=[0.1] * 3).assign(x=[2] * 3 + [1] * 3)
    criteria = [replace(FPR, weight=0), Criterion("x", "max")]
    assert "take safe" in mceval.decide(table, criteria, draws=500).verdict


def test_the_verdict_says_where_the_pick_fails():
    results = runs("dataset", a=[0.1, 0.1, 0.5], b=[0.2, 0.6, 0.6])
    assert "0.2 above the limit 0.3 on 2" in mceval.decide(results, FPR, draws=500).verdict


def test_intervals_from_three_data_sets_hold_the_mean_of_all_54_as_often_as_t(public_data):
    table = pd.read_csv(public_data / "published/benavoli2017_runs.csv")
    means = table.groupby(["dataset_id", "classifier"])["percent_correct"].mean()
    truth, held, plain = means.groupby("classifier").mean() / 100, [], []
    accuracy = Criterion("percent_correct", "max", range=(0, 100))
    for seed in range(30):
        some = means.loc[np.random.default_rng(seed).choice(54, 3, replace=False) + 1]
        some = some.rename_axis(["dataset", "candidate"]).reset_index()
        frame = mceval.decide(some, accuracy, draws=1000).to_frame()
        held.append(truth[frame.index].between(frame["cef_low"], frame["cef_high"]).mean())
        own = some.groupby("candidate")["percent_correct"]
        plain.append((abs(own.mean() - 100 * truth) <= own.sem() * stats.t.ppf(0.975, 2)).mean())
    assert np.mean(held) == pytest.approx(np.mean(plain), abs=0.04)


def test_an_unstated_range_can_decide_between_data_sets_too():
    """By their own extremes, a's three slight wins outweigh b's two great ones."""
    table = runs("dataset", a=[0.1, 0.1, 0.1, 0.9, 0.9], b=[0.101, 0.101, 0.101, 0.2, 0.2])
    decision = mceval.decide(table, Criterion("fpr", "min"))
    assert decision.pick == ("a",)
    assert "range that nobody stated" in decision.verdict
