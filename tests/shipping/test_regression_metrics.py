"""Regression against scikit-learn, ratios against their sums, and limits on both sides."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases, observed

RNG = np.random.default_rng(0)
TRUTH = RNG.uniform(5, 50, 200)
SAID = {"fair": TRUTH + RNG.normal(0, 3, 200), "low": TRUTH + RNG.normal(-5, 1, 200)}
PEERS = {
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "mape": metrics.mean_absolute_percentage_error,
    "r2": metrics.r2_score,
    "bias": lambda truth, said: np.mean(said - truth),
}


def predictions(truth=TRUTH, said=SAID):
    rows = [
        pd.DataFrame({"model": name, "case": range(len(truth)), "y_true": truth, "y_pred": own})
        for name, own in said.items()
    ]
    table = pd.concat(rows, ignore_index=True)
    table["region"] = np.where(table["case"] % 2, "north", "south")
    return mceval.read_results(table, truth="y_true")


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("metric", PEERS)
def test_each_metric_is_scikit_learns(metric, whole):
    truth, said = TRUTH, SAID
    if whole:
        truth, said = TRUTH.round(), {name: own.round() for name, own in SAID.items()}
    found = observed(predictions(truth, said), metric, range=(-100, 100))
    for name, own in said.items():
        assert found["value"][name] == pytest.approx(PEERS[metric](truth, own))
        assert found["low"][name] < found["value"][name] < found["high"][name]


def test_percentiles_and_worst_groups_of_the_error():
    error, table = SAID["fair"] - TRUTH, predictions()
    tail = observed(table, "abs_error", goal="min", statistic="p90")["value"]["fair"]
    assert tail == pytest.approx(np.percentile(abs(error), 90))
    worst = observed(table, "rmse", goal="min", worst_of="region")["value"]["fair"]
    assert worst == pytest.approx(max(np.sqrt(np.mean(error[i::2] ** 2)) for i in (0, 1)))


def test_a_limit_on_rmse_is_that_on_mse():
    chances = [
        mceval.check(predictions(), Criterion(name, "min", limit=limit), "fair").to_frame()
        for name, limit in (("rmse", 3.2), ("mse", 3.2**2))
    ]
    assert chances[0]["probability"].item() == pytest.approx(chances[1]["probability"].item(), 1e-3)


def test_compare_tests_the_errors_in_pairs():
    [pair] = mceval.compare(predictions(), "mae").to_dict()["pairs"]
    expected = stats.ttest_rel(*(abs(own - TRUTH) for own in SAID.values())).pvalue
    assert (pair["better"], pair["pvalue"]) == ("fair", pytest.approx(expected))


def test_mape_with_a_truth_of_0_and_labels_of_a_measurement_are_errors():
    with pytest.raises(InputError, match="divides by the truth, which is 0 for fair, case 0"):
        observed(predictions(np.append(0, TRUTH[1:])), "mape")
    with pytest.raises(InputError, match="accuracy needs labels"):
        observed(predictions(), "accuracy")


@pytest.mark.parametrize("goal", ["min", "max"])
def test_a_bias_of_minus_5_breaks_a_limit_on_both_sides(goal):
    needs = [Criterion("rmse", "min"), Criterion("bias", goal, weight=0, limit=(-2, 2))]
    [broken] = mceval.score(predictions(), needs).violations["low"]
    assert (broken.limit, broken.by) == (-2, pytest.approx(-2 - PEERS["bias"](TRUTH, SAID["low"])))
    assert mceval.check(predictions(), needs, "low").outcome == "fail"
    assert mceval.check(predictions(), needs).certified == ("fair",)
    assert mceval.decide(predictions(), needs, draws=1000).pick == ("fair",)


@pytest.mark.parametrize("keys", [{"limit": 2, "weight": 0}, {}])
def test_a_bias_that_is_rewarded_for_its_sign_is_a_question(keys):
    with pytest.raises(InputError, match=r"limit = \[-2, 2\]"):
        mceval.score(predictions(), [Criterion("rmse", "min"), Criterion("bias", "min", **keys)])


def test_both_sides_make_two_one_sided_t_tests():
    x = np.array([-1.2, 0.4, 0.9, -0.3, 1.5, -0.8, 0.1, 0.6, -1.6, 0.4])
    needs, runs = (
        Criterion("x", "min", limit=[-0.5, 0.7]),
        cases(a=x).rename(columns={"case": "run"}),
    )
    above, below = (stats.ttest_1samp(x, end, alternative="less").pvalue for end in (-0.5, 0.7))
    checked = mceval.check(runs, needs, "a", design="paired").to_frame()
    assert checked["probability"].tolist() == pytest.approx([above, 1 - below], abs=1e-3)
    chance = mceval.decide(runs, needs, design="paired").to_frame()["p_feasible"].item()
    assert chance == pytest.approx(above - below, abs=0.005)


def test_nbsim_divides_by_the_width_between_the_bounds():
    table = pd.DataFrame({"candidate": ["a", "b"], "x": [3.0, 9.0]})
    scores = mceval.score(table, Criterion("x", "min", range=(0, 10), limit=(2, 6))).to_frame()
    assert scores["nbsim"].tolist() == [pytest.approx(3 / 4), np.inf]


@pytest.mark.parametrize("limit", [[2, -2], [1], [1, 2, 3], ["a", 2], [np.nan, 1]])
def test_a_bad_pair_of_limits_is_refused(limit):
    with pytest.raises(InputError, match="limit is"):
        Criterion("x", "min", limit=limit)


def test_a_ratio_is_of_the_sums_with_the_delta_methods_interval():
    cost, solved = RNG.gamma(4, 0.1, 2000), RNG.random(2000) < 0.6
    found = observed(cases(a=cost).assign(solved=solved * 1), goal="min", per="solved").loc["a"]
    assert found["value"] == pytest.approx(cost.sum() / solved.sum())
    peer = stats.bootstrap(
        (cost, solved), lambda c, s, axis: c.sum(axis) / s.sum(axis), paired=True, rng=0
    )
    assert [found["low"], found["high"]] == pytest.approx(peer.confidence_interval, rel=0.005)


def test_a_ratio_with_nothing_to_divide_by_is_an_error():
    with pytest.raises(InputError, match="divides by solved, which for b is always 0"):
        observed(cases(a=[1, 2], b=[1, 2]).assign(solved=[1, 0, 0, 0]), per="solved")


def test_a_table_calls_no_bias_the_best():
    needs = [Criterion("rmse", "min"), Criterion("bias", "min", weight=0)]
    marks = mceval.table(predictions(), needs).to_frame()["mark"].unstack()
    assert (marks["rmse"]["fair"], marks["bias"].notna().any()) == ("best", False)


@pytest.mark.parametrize(
    "criterion",
    [
        Criterion("bias", "min", limit=(-8, 8)),
        Criterion("error", "min", weight=0, limit=2),
        Criterion("bias", "min", weight=0, margin=0.5),
    ],
)
def test_a_larger_negative_bias_is_never_the_better_one(criterion):
    with pytest.raises(InputError, match="the best bias is 0"):
        mceval.decide(predictions(), [Criterion("rmse", "min"), criterion])


def test_every_try_counts_in_a_ratio():
    """One case is solved at once, and nine are tried five times in vain."""
    tries = [(0, 0, 1)] + [(case, run, 0) for case in range(1, 10) for run in range(5)]
    table = pd.DataFrame(tries, columns=["case", "run", "solved"]).assign(candidate="a", x=1.0)
    assert observed(table, goal="min", per="solved")["value"].item() == pytest.approx(46)


@pytest.mark.parametrize(("solved", "n", "limit"), [(20, 20, 1.02), (1, 50, 300)])
def test_a_ratio_on_few_events_gets_the_exact_test(solved, n, limit):
    table = cases(a=np.linspace(0.999, 1.001, n)).assign(solved=(np.arange(n) < solved) * 1)
    found = mceval.check(table, Criterion("x", "min", per="solved", limit=limit))
    assert found.to_frame()["p_value"].item() >= stats.binom.sf(solved - 1, n, 1 / limit) - 1e-9
    assert found.outcome == "undecided"
