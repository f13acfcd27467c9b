"""`check` on all candidates, and a threshold for each."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import recall_score
from statsmodels.stats.multitest import multipletests

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases

RIGHT = {"a": 196, "b": 190, "c": 188, "d": 180, "e": 160}
TABLE = cases(**{name: np.arange(200) < right for name, right in RIGHT.items()})
NEEDS = Criterion("x", "max", limit=0.9)


def test_it_is_holms_method_on_exact_binomial_tests():
    exact = [stats.binomtest(k, 200, 0.9, "greater").pvalue for k in RIGHT.values()]
    found = mceval.check(TABLE, NEEDS)
    assert found.to_frame()["adjusted"][:3].tolist() == pytest.approx(
        multipletests(exact, method="holm")[1][:3]
    )
    assert found.to_frame()["outcome"].tolist() == [
        "pass",
        "pass",
        "undecided",
        "undecided",
        "fail",
    ]
    assert (found.certified, bool(found)) == (("a", "b"), True)
    assert mceval.check(TABLE, NEEDS, "c")  # alone it would have passed


def test_the_weakest_limit_gives_the_p_value():
    table = TABLE.assign(safe=np.tile(np.arange(200) < 183, 5) * 1.0)
    found = mceval.check(table, [NEEDS, Criterion("safe", "max", limit=0.9)])
    assert found.to_frame()["p_value"]["a"] == pytest.approx(stats.binom.sf(182, 200, 0.9))
    assert found.outcome == "undecided"


@pytest.mark.parametrize(("names", "certified"), [("abcde", True), ("cde", False)])
def test_decide_says_whether_its_pick_is_certified(names, certified):
    table = TABLE[TABLE["candidate"].isin(list(names))]
    decision = mceval.decide(table, NEEDS, draws=2000)
    assert (
        decision.certified
        is certified
        is (decision.pick[0] in mceval.check(table, NEEDS).certified)
    )
    assert ("is certified" if certified else "is not certified") in decision.verdict


@pytest.mark.parametrize(("limit", "code"), [(0.9, 0), (0.97, 3), (0.999, 1)])
def test_the_exit_codes(cli, tmp_path, limit, code):
    TABLE.to_csv(path := tmp_path / "search.csv", index=False)
    (needs := tmp_path / "needs.toml").write_text(f'[criteria.x]\ngoal = "max"\nlimit = {limit}')
    done = cli("check", path, "--criteria", needs, "--format", "json")
    assert done.code == code
    assert [row["candidate"] for row in json.loads(done.out)["candidates"]] == list(RIGHT)


RNG = np.random.default_rng(0)
TRUTH = RNG.random(600) < 0.2
SCORES = {
    name: stats.norm.cdf(RNG.normal(gap * TRUTH - 3)) for name, gap in (("a", 3), ("b=1", 2.5))
}
SCORED = pd.concat(
    pd.DataFrame({"candidate": name, "case": range(600), "truth": TRUTH * 1, "score": own})
    for name, own in SCORES.items()
)
RATES = [Criterion("recall", "max", limit=0.8), Criterion("fpr", "min", limit=0.3)]


def test_each_candidate_has_its_own_threshold(cli, tmp_path):
    cuts = {"a": 0.05, "b=1": 0.02}
    expected = [recall_score(TRUTH, SCORES[name] >= cut) for name, cut in cuts.items()]
    assert mceval.decide(SCORED, RATES, threshold=cuts).means()["recall"].tolist() == pytest.approx(
        expected
    )
    SCORED.to_csv(path := tmp_path / "scores.csv", index=False)
    text = '[criteria.recall]\ngoal = "max"\n'
    (plain := tmp_path / "plain.toml").write_text(text)
    (stored := tmp_path / "stored.toml").write_text(
        f'{text}[results]\nthreshold = {{a = 0.05, "b=1" = 0.02}}'
    )
    for flags in ([plain, "--threshold", "a=0.05", "--threshold", "b=1=0.02"], [stored]):
        rows = json.loads(cli("score", path, "--format", "json", "--criteria", *flags).out)
        assert [row["means"]["recall"] for row in rows["candidates"]] == pytest.approx(expected)


def test_a_threshold_that_is_lacking_or_misspelt_is_named():
    with pytest.raises(InputError, match="none for b=1"):
        mceval.decide(SCORED, RATES, threshold={"a": 0.05})
    with pytest.raises(InputError, match="no candidate 'c'"):
        mceval.decide(SCORED, RATES, threshold={"c": 0.05})
    assert mceval.check(SCORED, RATES, "a", threshold={"a": 0.05})


@pytest.mark.parametrize("command", [mceval.decide, mceval.score, mceval.check])
def test_another_threshold_comes_before_relaxing_a_limit(command):
    verdict = command(SCORED, RATES).verdict
    assert "At another threshold, a at" in verdict
    assert "elax" not in verdict


def test_a_candidate_that_always_fails_keeps_nobody_else_from_being_certified():
    table = mceval.read_results(TABLE.assign(failed=TABLE["candidate"] == "e"), failed="failed")
    found = mceval.check(table, [NEEDS, Criterion("failure_rate", "min", limit=0.1)])
    assert (found.certified, len(found.to_frame())) == (("a", "b"), 5)


def test_dropped_gaps_are_in_the_verdict():
    assert "gaps were dropped" in mceval.check(TABLE[10:], NEEDS, missing="drop").verdict


def test_a_median_of_very_uneven_clusters_is_tested_as_if_each_lay_on_one_side():
    sizes = np.array([1] * 36 + [6] * 4)
    cluster = np.repeat(range(40), sizes)
    ms = np.random.default_rng(0).permutation(np.linspace(0, 1, 60))
    rows = pd.DataFrame({"candidate": "a", "case": range(60), "cluster": cluster, "ms": ms})
    needs = Criterion("ms", "min", statistic="median", limit=0.8)
    found = mceval.check(mceval.read_results(rows, cluster="cluster"), needs).to_frame()
    worth = sizes.sum() ** 2 // (sizes**2).sum()  # Kish's number of equal clusters: 20
    assert (
        found["p_value"].item() >= stats.binomtest(16, worth, alternative="greater").pvalue * 0.999
    )
