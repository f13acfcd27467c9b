"""A fixed suite: the data sets are given, and only the runs within them vary."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mceval
from mceval import Criterion, InputError

MEAN, IQM = Criterion("reward", "max"), Criterion("reward", "max", statistic="iqm")


def suite(**runs):
    """From each candidate's data sets × runs."""
    rows = [
        (name, f"task {task:02}", run, value)
        for name, tasks in runs.items()
        for task, values in enumerate(tasks)
        for run, value in enumerate(values)
    ]
    return pd.DataFrame(rows, columns=["candidate", "dataset", "run", "reward"])


def noisy(seed, tasks=12, runs=6, shift=0.0):
    return (
        np.arange(tasks)[:, None] + shift + np.random.default_rng(seed).normal(size=(tasks, runs))
    )


def cells(table, *criteria):
    return mceval.table(table, criteria, design="suite").to_frame().droplevel("criterion")


def test_the_statistic_is_taken_over_all_rows():
    oak, elm = noisy(0) ** 2, noisy(1)
    table = suite(oak=oak, elm=elm)
    assert cells(table, IQM)["estimate"]["oak"] == pytest.approx(stats.trim_mean(oak.ravel(), 0.25))
    median = Criterion("reward", "max", statistic="median")
    assert cells(table, median)["estimate"]["elm"] == pytest.approx(np.median(elm))


def test_the_difference_has_the_error_of_the_runs_within_data_sets():
    oak, elm = noisy(0), noisy(1, shift=0.3)
    pair = mceval.compare(suite(oak=oak, elm=elm), "reward", design="suite").pairs.iloc[0]
    error = np.sqrt(np.sum(stats.sem([oak, elm], axis=2) ** 2)) / 12
    assert pair["statistic"] == pytest.approx(abs(oak.mean() - elm.mean()) / error)


def test_the_interquartile_mean_has_the_error_of_a_stratified_bootstrap():
    """The bootstrap's variance is short by (n − 1) / n."""
    oak = noisy(2, tasks=30, runs=10)

    def iqm(*tasks, axis):
        return stats.trim_mean(np.concatenate(tasks, axis), 0.25, axis=axis)

    peer = stats.bootstrap(tuple(oak), iqm, n_resamples=4000, method="percentile", rng=0)
    found = cells(suite(oak=oak, elm=noisy(3, 30, 10)), IQM).loc["oak"]
    expected = 2 * 1.97 * peer.standard_error * np.sqrt(10 / 9)
    assert found["high"] - found["low"] == pytest.approx(expected, rel=0.05)


def test_more_runs_on_an_easy_data_set_win_nothing():
    table = suite(oak=[[1, 2], [9, 10] * 10], elm=[[2, 3] * 10, [10, 11]])
    assert cells(table, MEAN)["estimate"].to_dict() == pytest.approx({"oak": 5.5, "elm": 6.5})
    assert cells(table, IQM)["mark"]["elm"] == "best"


def test_a_seed_that_is_good_on_every_data_set_counts_once():
    seeds = np.array([-2.0, -1, 0, 1, 2])
    oak = noisy(4, 30, 5) + 3 * seeds
    found = cells(suite(oak=oak, elm=noisy(5, 30, 5)), MEAN).loc["oak"]
    low, high = stats.ttest_1samp(oak.mean(axis=0), 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx((low, high), abs=0.15)


def test_folds_are_paired_and_allow_for_their_overlap():
    oak, elm = noisy(0, runs=5), noisy(1, runs=5)
    table = suite(oak=oak, elm=elm).rename(columns={"run": "fold"})
    pair = mceval.compare(table, "reward", design="suite").pairs.iloc[0]
    error = np.sqrt(np.sum((oak - elm).var(axis=1, ddof=1) * (1 / 5 + 1 / 4))) / 12
    assert pair["statistic"] == pytest.approx(abs(oak.mean() - elm.mean()) / error)


@pytest.mark.parametrize("minimize", [False, True])
def test_improvement_is_the_mean_of_mann_whitney(minimize):
    oak, elm = noisy(0).round(), noisy(1, runs=4, shift=0.5).round()
    found = mceval.compare(suite(oak=oak, elm=elm), "reward", design="suite", minimize=minimize)
    above = stats.mannwhitneyu(elm, oak, axis=1).statistic.mean() / 24
    pair = found.pairs.iloc[0]
    assert pair.name == (("oak", "elm") if minimize else ("elm", "oak"))
    assert pair["p_improvement"] == pytest.approx(above)
    assert pair["p_improvement_low"] < above < pair["p_improvement_high"]


def test_winning_every_one_of_a_few_runs_is_not_certain():
    table = suite(oak=[[5, 6], [15, 16]], elm=[[1, 2], [11, 12]])
    pair = mceval.compare(table, "reward", design="suite").pairs.iloc[0]
    assert (pair["p_improvement"], pair["p_improvement_low"] < 0.6) == (1, True)


def test_a_profile_counts_the_runs_above_each_threshold():
    found = mceval.compare(suite(oak=noisy(0), elm=noisy(1)), "reward", design="suite")
    profile = found.profiles([2, 7]).loc["oak"]
    assert list(profile["share"]) == pytest.approx([(noisy(0) > t).mean() for t in (2, 7)])
    line = mceval.plots.performance_profiles(found).get_lines()[0]
    leader = {"oak": noisy(0), "elm": noisy(1)}[found.candidates.index[0]]
    assert line.get_ydata() == pytest.approx([(leader > t).mean() for t in line.get_xdata()])


@given(st.integers(0, 10_000))
def test_the_order_of_the_rows_plays_no_part(seed):
    table = suite(oak=noisy(seed, 4, 3), elm=noisy(seed + 1, 4, 3)).drop(index=seed % 24)
    again = cells(table.sample(frac=1, random_state=seed), IQM)
    pd.testing.assert_frame_equal(cells(table, IQM), again, check_like=True)


def test_every_command_takes_it(cli, tmp_path):
    suite(oak=noisy(0, shift=1), elm=noisy(1)).to_csv(tmp_path / "r.csv", index=False)
    criteria = tmp_path / "c.toml"
    criteria.write_text('[criteria.reward]\ngoal="max"\nstatistic="median"\nlimit=3\nmargin=0.5')
    given = tmp_path / "r.csv", "--criteria", criteria, "--design", "suite", "--format", "json"
    assert json.loads(cli("decide", *given).out)["pick"] == ["oak"]
    assert cli("check", *given, "--new", "oak", "--baseline", "elm").code == 0
    assert json.loads(cli("plan", *given).out)["have"] == 6


def test_the_worst_data_set_and_a_property():
    table = suite(oak=noisy(0), elm=noisy(1)).assign(size=lambda t: 5.0 + (t.candidate == "oak"))
    assert cells(table, Criterion("reward", "max", worst_of="dataset"))["estimate"]["oak"] == (
        pytest.approx(noisy(0).mean(axis=1).min())
    )
    assert list(cells(table, Criterion("size", "min")).loc["elm"]) == [5, 5, 5, "best"]


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([[1, 2, 3]], "several data sets"),
        ([[1], [2], [4]], "several runs"),
        ([[1, 2], [4]], "one run on task 01"),
    ],
)
def test_what_is_no_suite_is_refused(runs, message):
    with pytest.raises(InputError, match=message):
        cells(suite(oak=runs, elm=runs), MEAN)


def test_atari_as_rliable_has_it(public_data):
    """Its interval for IQN is 1.711 to 1.798, from a variance that is a fifth short."""
    table = mceval.read_results(public_data / "published" / "atari.csv", dataset="game")
    found = cells(table, Criterion("hns", "max", statistic="iqm"))
    expected = {"IQN": 1.7566, "Rainbow": 1.6926, "Quantile (JAX)": 1.1464, "DQN": 0.7543}
    assert found["estimate"][list(expected)].to_dict() == pytest.approx(expected, abs=5e-5)
    assert list(found.loc["IQN", ["low", "high"]]) == pytest.approx([1.711, 1.798], abs=0.013)


@pytest.mark.parametrize("design", ["suite", "datasets"])
def test_dropping_gaps_never_drops_the_failures_that_are_counted(design):
    table = suite(oak=noisy(0), elm=noisy(1)).assign(error=lambda t: np.where(t.run < 2, "oom", ""))
    rows, needs = (
        mceval.read_results(table, failed="error"),
        [MEAN, Criterion("failure_rate", "min")],
    )
    with pytest.raises(InputError, match="would remove 48 failed rows"):
        mceval.table(rows, needs, design=design, missing="drop")
    with pytest.raises(InputError, match="nothing checks that"):
        mceval.check(
            rows, Criterion("reward", "max", limit=1), "oak", design=design, missing="drop"
        )
    found = mceval.table(rows, needs, design=design, missing="worst").to_frame()
    assert found["estimate"]["oak", "failure_rate"] == pytest.approx(1 / 3)


def test_one_short_data_set_does_not_shrink_the_plan():
    oak, elm = (5 + stats.zscore(noisy(seed, 10, 20), 1, ddof=1) for seed in (0, 1))
    table = suite(oak=[[4, 5, 6], *oak[1:]], elm=elm)
    needs = Criterion("reward", "max", margin=0.1)
    found = mceval.plan(table, needs, "oak", "elm", design="suite", draws=1_000)
    expected = 2 / 10 * (stats.norm.ppf([0.95, 0.8]).sum() / 0.1) ** 2
    assert found.enough == pytest.approx(expected, rel=0.25)
    assert "on each data set" in found.verdict


def test_four_successes_are_no_certainty():
    found = cells(suite(oak=[[1, 1], [1, 1]], elm=[[0, 0], [0, 0]]), MEAN)
    assert found["low"]["oak"] < 0.6
    table = suite(oak=[[200, 200], [0, 0]], elm=[[0, 0], [90, 0]])
    assert "cannot show how sure" in mceval.decide(table, MEAN, design="suite", draws=100).verdict
