"""The pick, its loss and its outlook, against integrals of Student's t and known truths."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion
from tests.decision.tables import FPR, FPRS, NOISE, runs

READABLE = Criterion("readable", "max", 0.25, (0, 1), values={"lucky": 1}, otherwise=0)
FREE = replace(FPR, limit=None)
CLOSE_CALL = runs(lucky=np.add(FPRS, 0.02), safe=np.subtract(FPRS, 0.1))


def belief(values):
    return stats.t(9, np.mean(values), np.std(values, ddof=1) * np.sqrt(1 / 10 + 1 / 9))


def test_the_pick_is_not_the_one_that_scraped_past_a_limit():
    decision = mceval.decide(CLOSE_CALL, [FPR, READABLE])
    lucky, safe = belief(np.add(FPRS, 0.02)), belief(np.subtract(FPRS, 0.1))
    expected = [
        lucky.expect(lambda fpr: (1.25 - fpr) / 1.25, ub=0.3),
        safe.expect(lambda fpr: (1 - fpr) / 1.25, ub=0.3),
    ]
    frame = decision.to_frame()
    assert (decision.best, decision.pick) == (("lucky",), ("safe",))
    assert frame["expected_cef"].tolist() == pytest.approx(expected, abs=NOISE)
    # Wherever lucky qualifies, it is 0.25 ahead on one criterion and 0.12 behind on the other.
    loss = lucky.cdf(0.3) * (0.25 - 0.12) / 1.25
    assert frame["expected_loss"]["safe"] == pytest.approx(loss, abs=0.001)
    assert decision.verdict.startswith("Pick safe: fpr 0.176. It meets its limit with probability")
    assert "It is the safe choice, not the likeliest winner: that is lucky" in decision.verdict
    assert f"the limit on fpr with probability {lucky.sf(0.3):.0%}" in decision.verdict
    assert "lucky scores higher as observed (0.763 against 0.659)" in " ".join(decision.notes)
    assert "better on readable (1 against 0) but worse on fpr (0.296 against 0.176)" in (
        decision.why_not("lucky")
    )
    assert decision.why_not("safe") == "safe is the pick."


def test_without_limits_the_draws_cannot_move_the_pick():
    for seed in range(5):
        ahead = runs(a=FPRS, b=np.subtract(FPRS[::-1], 1e-7))
        decision = mceval.decide(ahead, replace(FREE, range=(-9, 9)), draws=200, seed=seed)
        assert decision.pick == decision.best == ("b",)
        assert "limit" not in decision.verdict + mceval.score(ahead, FREE).verdict


@pytest.mark.parametrize("design", ["paired", "independent"])
def test_equal_results_tie_and_either_will_do(design):
    decision = mceval.decide(runs("run", a=FPRS, b=FPRS), FPR, design=design, draws=500)
    assert decision.pick == ("a", "b")
    # Unrelated runs that agree may yet part.
    assert ("either will do" in decision.verdict) == (design == "paired")


def test_a_tie_says_how_the_two_differ():
    results = pd.DataFrame({"candidate": ["a", "b"], "x": [7, 3], "y": [2, 5]})
    verdict = mceval.decide(results, [Criterion("x", "max"), Criterion("y", "max")]).verdict
    assert "b is better on y (5 against 2) but worse on x (3 against 7)" in verdict


def test_means_alone_give_the_papers_winners_and_pareto_set(table1, table3):
    decision = mceval.decide(table1, table3)
    frame = decision.to_frame()
    assert decision.pick == decision.best
    assert frame["expected_cef"].tolist() == pytest.approx(frame["cef"].tolist())
    assert frame["expected_loss"]["SMO"] == pytest.approx(0.8086 - 0.7471, abs=1e-4)
    front = "DecisionStump HyperPipes J48 KStar NaiveBayes NaiveBayesNominal PART SMO"
    assert frame["p_pareto"].to_dict() == {name: name in front.split() for name in frame.index}
    assert decision.outlook.means == {"tpr": 0.72, "fpr": 0.26, "exp": 1, "tet": 0}


def test_drawn_weights_count_at_their_exact_average(table1, table3):
    """In the paper's order they average 13, 25, 5 and 5 forty-eighths."""
    decision = mceval.decide(table1, table3, weights="ordered", draws=100)
    assert decision.pick == ("NaiveBayesNominal",)
    assert decision.outlook.cef == pytest.approx((38 * 0.88 + 5) / 48, abs=0.001)
    assert "weight" not in decision.why_not("SMO")


def test_on_one_criterion_the_pareto_set_is_the_best():
    other = np.add(FPRS[::-1], 0.01)
    frame = mceval.decide(runs(a=FPRS, b=other), FREE).to_frame()
    ahead = belief(other - FPRS).sf(0)
    assert frame["p_pareto"].tolist() == pytest.approx([ahead, 1 - ahead], abs=0.012)


def test_a_long_shot_is_named_as_one_and_a_hopeless_one_is_not():
    near, far = (mceval.decide(runs(a=np.add(FPRS, by)), FPR) for by in (0.035, 0.1))
    assert (near.best, near.pick, far.pick, far.outlook) == ((), ("a",), (), None)
    assert near.verdict.startswith("Nothing qualifies")
    assert near.outlook.p_feasible == pytest.approx(belief(FPRS).cdf(0.265), abs=NOISE)


def test_a_safe_candidate_that_scores_0_is_not_passed_over_in_silence():
    criteria = [replace(FPR, weight=0), replace(READABLE, range=None)]
    for by, pick in ((0.03, "lucky"), (0.055, "safe"), (0.08, "safe")):  # 39%, 9% and 2%
        decision = mceval.decide(runs(lucky=np.add(FPRS, by), safe=[0.1] * 10), criteria)
        assert decision.pick == (pick,)
        assert ("take safe" in decision.verdict) == (pick == "lucky")
        assert "0 against 0" not in decision.verdict


def test_the_outlook_takes_the_luck_out_of_a_search():
    """Every one of 100 simulated settings truly has 0.3. The luckiest shows about 0.25."""
    rng, seen, promised = np.random.default_rng(0), [], []
    for _ in range(8):
        table = runs("run", **{f"s{i}": rng.normal(0.3, 0.06, 10) for i in range(100)})
        decision = mceval.decide(table, FREE, design="paired", draws=1000)
        seen.append(decision.means()["fpr"].min())
        promised.append(decision.outlook.means["fpr"])
    assert np.mean(seen) < 0.26
    assert np.mean(promised) == pytest.approx(0.3, abs=0.015)


def test_two_candidates_owe_no_more_to_luck_than_the_better_of_two_equals():
    """The larger of two standard normal values averages 1/√π. Copies were not chosen between."""
    a = np.random.default_rng(0).normal(0.3, 0.05, 200)
    close, copies = (
        mceval.decide(runs("run", a=a, b=a + gap), FREE, design="independent").outlook.means["fpr"]
        for gap in (1e-6, 0)
    )
    assert (close - a.mean()) / stats.sem(a) == pytest.approx(np.pi**-0.5, abs=0.03)
    assert copies == pytest.approx(a.mean())


def test_no_limit_below_0_is_offered_for_a_cost():
    costs = runs("run", a=[1, 30, 2], b=[40, 41, 42])
    decision = mceval.decide(costs, Criterion("fpr", "min", limit=50), design="paired", draws=2000)
    assert [flip.write for flip in decision.limit_flips if flip.write < 0] == []


def test_a_clear_winner_owes_nothing_to_luck():
    outlook = mceval.decide(runs(a=FPRS, b=np.add(FPRS, 0.2)), FREE).outlook
    low, high = belief(FPRS).interval(0.95)
    assert outlook.means["fpr"] == pytest.approx(np.mean(FPRS))
    assert outlook.cef_interval == pytest.approx((1 - high, 1 - low), abs=0.003)


@pytest.mark.parametrize("design", ["paired", "independent"])
def test_many_runs_give_the_t_posterior(design):
    a, gain = np.random.default_rng(0).normal([[0.3], [0]], [[0.05], [0.01]], (2, 3000))
    frame = mceval.decide(runs("run", a=a, b=a + gain), FPR, design=design).to_frame()
    expected = [stats.ttest_1samp(v, 0.3, alternative="greater").pvalue for v in (a, a + gain)]
    assert frame["p_feasible"].tolist() == pytest.approx(expected, abs=NOISE)
    test = stats.ttest_rel if design == "paired" else stats.ttest_ind
    frame = mceval.decide(runs("run", a=a, b=a + gain), FREE, design=design).to_frame()
    assert frame["p_best"]["a"] == pytest.approx(
        test(a, a + gain, alternative="greater")[1], 0, NOISE
    )


def test_the_command_gives_the_pick_and_its_outlook(cli, root):
    inputs = root / "data/runs/reuters.csv", "--criteria", root / "data/paper/criteria.toml"
    found = json.loads(cli("decide", *inputs, "--draws", 2000, "--format", "json").out)
    assert (found["pick"], found["best"]) == (["SMO"], ["DecisionStump"])
    assert set(found["outlook"]) == {"cef", "cef_interval", "p_feasible", "means"}
    means = pd.read_csv(inputs[0]).groupby("candidate")[["tpr", "fpr", "exp", "tet"]].mean()
    for row in found["candidates"]:
        assert row["means"] == pytest.approx(means.loc[row["candidate"]].to_dict())
        assert {"expected_cef", "expected_loss", "p_pareto"} <= set(row)


def test_the_verdict_compares_chances_on_one_basis():
    a, b = [0.184, 0.163, 0.221, 0.152, 0.208], [0.21, 0.181, 0.158, 0.184, 0.206]
    table = runs("run", a=a, b=b, c=[0.195, 0.19, 0.202, 0.212, 0.191])
    chances = (f"{stats.ttest_1samp(v, 0.2, alternative='greater').pvalue:.0%}" for v in (a, b))
    verdict = mceval.decide(table, replace(FPR, limit=0.2), design="paired").verdict
    assert f"less likely to meet the limits ({' against '.join(chances)}," in verdict


def test_equal_runs_lose_nothing_for_having_been_chosen():
    """By the sign test, the truth is lower with probability 1/4, spread evenly from 0 to 0.9."""
    table = pd.DataFrame({"candidate": list("aabb"), "run": [1, 2] * 2})
    table["x"] = [0.9, 0.9, 0.85, 0.88]
    decision = mceval.decide(table, Criterion("x", "max", limit=0.8), design="paired")
    assert decision.pick == ("a",)
    assert decision.outlook.p_feasible == pytest.approx(1 - 0.25 * 0.8 / 0.9, abs=0.01)


@pytest.mark.parametrize("design", ["paired", "independent"])
def test_a_stated_value_with_weight_has_a_verdict_where_runs_are_tested_by_ranks(design):
    results = runs("run", lucky=FPRS, other=FPRS[::-1])
    assert mceval.decide(results, [FREE, READABLE], design=design).verdict.startswith("Pick lucky")


def test_a_decision_loads_neither_the_race_nor_the_significance_tests():
    code = (
        "import sys, mceval\n"
        "rows = {'candidate': [*'aaabbb'], 'fold': [1, 2, 3] * 2, 'x': [7, 8, 9, 1, 3, 2]}\n"
        "mceval.decide(rows, mceval.Criterion('x', 'max'), draws=100).verdict\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"mceval.decision.racing", "mceval.significance", "scipy.sparse"}
