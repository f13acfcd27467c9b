"""Prediction-powered inference, against ppi-python 0.2.3 and on the ratings of SummEval."""

import json

import numpy as np
import pandas as pd
import pytest

import mceval
from mceval import Criterion, InputError
from mceval.estimates.gathering import gather
from tests.cases.tables import cases, observed

RNG = np.random.default_rng(0)
HUMAN = RNG.normal(3, 1, 1000)
JUDGES = {
    "good": HUMAN + 0.7 + RNG.normal(0, 0.5, 1000),
    "small": HUMAN / 4 + RNG.normal(0, 0.1, 1000),
    "noise": RNG.normal(size=1000),
}
# ppi_mean_pointestimate and ppi_mean_ci, with the first 100 cases labelled.
PEER = {
    "good": (2.97902832, 2.87504234, 3.0830143),
    "small": (3.03855855, 2.89582535, 3.18129174),
    "noise": (3.08109669, 2.89252259, 3.2696708),
}


def rated(judge="good", labelled=None):
    labelled = np.arange(1000) < 100 if labelled is None else labelled
    return cases(a=np.where(labelled, HUMAN, np.nan)).assign(judge=JUDGES[judge])


@pytest.mark.parametrize("judge", JUDGES)
def test_the_estimate_is_ppi_pythons(judge):
    value, low, high = observed(rated(judge), surrogate="judge").loc["a"]
    assert value == pytest.approx(PEER[judge][0])
    # Student's t and the allowance for skew make it a little wider than the normal interval.
    assert 1 <= (high - low) / (PEER[judge][2] - PEER[judge][1]) < 1.08


@pytest.mark.parametrize(
    "chosen",
    [
        JUDGES["good"] > np.quantile(JUDGES["good"], 0.96),
        JUDGES["good"] < np.quantile(JUDGES["good"], 0.04),
        abs(JUDGES["good"] - 3.7) < 0.06,
    ],
)
def test_labels_that_follow_the_judge_get_a_question(chosen):
    with pytest.raises(InputError, match="plainly no random sample"):
        observed(rated(labelled=chosen), surrogate="judge")
    vouched = mceval.read_results(rated(labelled=chosen), keep="x")
    assert len(observed(vouched, surrogate="judge")) == 1


def test_labelling_whole_clusters_is_random_and_counts_as_few():
    level = np.repeat(RNG.normal(size=50), 20)
    table = cases(a=np.where(np.arange(1000) < 240, level, np.nan))
    table = table.assign(judge=level + RNG.normal(size=1000), team=np.arange(1000) // 20)
    _, low, high = observed(mceval.read_results(table, cluster="team"), surrogate="judge").loc["a"]
    assert high - low > 2 * 1.96 * level[:240].std() / np.sqrt(50)


def test_a_candidate_without_labels_is_named():
    table = pd.concat([rated(), rated().assign(candidate="b", x=np.nan)])
    with pytest.raises(InputError, match="b has 0"):
        observed(table, surrogate="judge")


def test_compare_pairs_the_labels_and_undoes_the_judges_bias(cli, tmp_path):
    """The judge flatters b, which the labels show to be 0.1 worse on every case."""
    a = rated()
    b = a.assign(candidate="b", x=a["x"] - 0.1, judge=a["judge"] + 1)
    pd.concat([a, b]).to_csv(path := tmp_path / "rated.csv", index=False)
    options = "--metric x --surrogate judge --maximize --format json"
    [pair] = json.loads(cli("compare", path, *options.split()).out)["pairs"]
    assert (pair["better"], pair["difference"]) == ("a", pytest.approx(0.1))


@pytest.mark.parametrize("judge", ["judge", "weak_judge"])
def test_it_holds_the_truth_of_summeval_and_is_no_wider_than_the_labels_alone(public_data, judge):
    full = pd.read_csv(public_data / "cases" / "summeval.csv")
    rng, truth, draws = np.random.default_rng(0), full.groupby("system")["human"].mean(), []
    for name, rows in full.groupby("system"):
        for turn in range(40):
            drawn = rows.iloc[rng.integers(100, size=300)].assign(system=f"{name} {turn}")
            drawn = drawn.assign(case=range(300), human=drawn["human"].where(np.arange(300) < 30))
            draws.append(drawn)
    table = mceval.read_results(pd.concat(draws), candidate="system")
    evidence = gather(table, [Criterion("human", "max", surrogate=judge)])
    low, high = evidence.intervals[..., 0]
    true = truth[[name.split()[0] for name in evidence.candidates]].to_numpy()
    assert np.mean((low <= true) & (true <= high)) >= 0.93
    alone = gather(table.dropna(), [Criterion("human", "max")]).intervals[..., 0]
    assert (high - low <= np.ptp(alone, axis=0) + 1e-9).all()


def test_a_judge_that_seldom_errs_passes_no_more_than_it_should():
    """It overlooks a fifth of the bad answers, so that 30 labels often show no error at all."""
    rng, shape = np.random.default_rng(0), (400, 200)
    good = rng.random(shape) < 0.8
    labels = np.where(np.arange(200) < 30, good, np.nan)
    table = cases(**{f"c{number}": own for number, own in enumerate(labels)})
    table["judge"] = (good | (rng.random(shape) < 0.2)).ravel() * 1.0
    found = mceval.check(table, Criterion("x", "max", limit=0.8, surrogate="judge")).to_frame()
    assert (found["p_value"] <= 0.05).mean() <= 0.06


def test_labels_on_some_of_uneven_tries_get_a_question():
    table = rated().assign(case=np.arange(1000) % 600, run=np.arange(1000) // 600)
    with pytest.raises(InputError, match="Label whole cases"):
        observed(table, surrogate="judge")
