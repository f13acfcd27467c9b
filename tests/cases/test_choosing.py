"""Deciding and comparing on cases, from the table to the verdict."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases

RNG = np.random.default_rng(0)
HARDNESS = RNG.normal(size=80)
A, B = 10 + 5 * HARDNESS + RNG.normal(size=(2, 80)) + np.array([[0.2], [0]])
# 79 cases that only a gets right, and 25 that only b does.
RIGHT = cases(
    a=np.repeat([1, 1, 0, 0], [274, 79, 25, 122]), b=np.repeat([1, 0, 1, 0], [274, 79, 25, 122])
)
MORE = Criterion("x", "max")


def p_best(table, criteria=MORE, **options):
    return mceval.decide(table, criteria, **options).to_frame()["p_best"]


def test_paired_cases_are_drawn_together():
    expected = stats.ttest_rel(A, B, alternative="less").pvalue
    assert p_best(cases(a=A, b=B))["a"] == pytest.approx(expected, abs=0.02)


def test_cases_that_nobody_shares_are_drawn_apart():
    table = cases(a=A, b=B).assign(case=range(160))
    expected = stats.ttest_ind(A, B, equal_var=False, alternative="less").pvalue
    assert p_best(table)["a"] == pytest.approx(expected, abs=0.02)
    pair = mceval.compare(table, "x").pair("a", "b")
    assert pair["pvalue"] == pytest.approx(stats.ttest_ind(A, B, equal_var=False).pvalue)


def test_criteria_that_move_together_are_drawn_together():
    table = cases(a=A).assign(y=A)
    both = [Criterion(name, "max", limit=A.mean()) for name in "xy"]
    assert mceval.decide(table, both).to_frame()["p_feasible"]["a"] == pytest.approx(0.5, abs=0.01)


def test_names_and_row_order_change_nothing():
    table = cases(a=A, b=B, c=A)
    other = table.sample(frac=1, random_state=0).replace({"candidate": {"b": "0"}})
    tail = Criterion("x", "max", statistic="p90")
    first, second = p_best(table, tail), p_best(other, tail).rename({"0": "b"})
    assert second.to_dict() == pytest.approx(first.to_dict(), abs=1e-4)
    assert first["a"] == first["c"]


def test_right_and_wrong_answers_get_mcnemars_test():
    comparison = mceval.compare(RIGHT, "x", rope=0.02)
    pair = comparison.pair("a", "b")
    assert pair["test"] == "mcnemar"
    assert pair["pvalue"] == pytest.approx(mcnemar([[274, 79], [25, 122]]).pvalue)
    assert pair["p_equivalent"] < 0.001


@pytest.mark.parametrize("design", ["cases", "paired", "datasets", "independent"])
def test_no_design_hides_a_difference_among_ties(design):
    table = RIGHT if design == "cases" else RIGHT.rename(columns={"case": "run"})
    table = table.rename(columns={"run": "dataset"}) if design == "datasets" else table
    pair = mceval.compare(table, "x", design=design, rope=0.02).pair("a", "b")
    assert pair["difference"] == pytest.approx(0.108)
    assert 0.04 < pair["low"] < 0.108 < pair["high"] < 0.17
    assert pair["p_equivalent"] < 0.01


def test_grades_that_mostly_tie_are_compared_by_their_means():
    table = cases(a=[3] * 80 + [5] * 20, b=[3] * 100).rename(columns={"case": "run"})
    pair = mceval.compare(table, "x", design="paired", rope=0.1).pair("a", "b")
    expected = stats.ttest_1samp([0] * 80 + [2] * 20, 0).confidence_interval()
    assert [pair["low"], pair["high"]] == pytest.approx(expected)


def test_a_rope_that_denies_the_means_says_so():
    table = cases(a=[*A[:-2], 500, 600], b=A + RNG.normal(0, 0.01, 80))
    found = mceval.compare(table.rename(columns={"case": "run"}), "x", design="paired", rope=1)
    assert "The means differ by more than the rope" in found.verdict


def test_the_same_answers_on_few_cases_are_not_shown_equivalent():
    pair = mceval.compare(cases(a=np.ones(20), b=np.ones(20)), "x", rope=0.02).pair("a", "b")
    assert pair["pvalue"] == 1
    assert pair["p_equivalent"] < 0.5


def test_clusters_are_tested_by_their_own_means():
    table = cases(a=A, b=B)
    table["cluster"] = table["case"] // 4
    expected = stats.ttest_rel(A.reshape(-1, 4).mean(axis=1), B.reshape(-1, 4).mean(axis=1))
    comparison = mceval.compare(table, "x")
    assert comparison.pair("a", "b")["pvalue"] == pytest.approx(expected.pvalue)
    assert comparison.n == 20
    with pytest.raises(InputError, match="plain mean over independent cases"):
        mceval.compare(table, "x", test="wilcoxon")


def test_a_difference_of_percentiles_is_near_the_bootstraps():
    a, b = np.random.default_rng(1).lognormal([[0.3], [0]], 0.5, (2, 3_000))
    pair = mceval.compare(cases(a=a, b=b), "x", statistic="p90").pair("a", "b")

    def gap(a, b, axis):
        return np.percentile(a, 90, axis=axis) - np.percentile(b, 90, axis=axis)

    found = stats.bootstrap((a, b), gap, paired=True, method="percentile", n_resamples=999, rng=0)
    assert pair["difference"] == pytest.approx(gap(a, b, 0))
    assert [pair["low"], pair["high"]] == pytest.approx(found.confidence_interval, abs=0.03)


@pytest.fixture
def requests():
    """`flaky` refuses 130 of 150 requests at once, and is quick with the others."""
    refused = np.arange(300) < 130
    latency = np.where(refused, 0.01, np.repeat([2.0, 3.0], 150) + np.linspace(0, 1, 300))
    table = pd.DataFrame({"service": np.repeat(["flaky", "steady"], 150), "latency": latency})
    return table.assign(error_code=np.where(refused, "429", ""))


def test_failed_rows_count_as_failures_and_as_nothing_else(requests):
    table, quick = mceval.read_results(requests, failed="error_code"), Criterion("latency", "min")
    decision = mceval.decide(table, [quick, Criterion("failure_rate", "min", limit=0.05)])
    assert decision.pick == ("steady",)
    expected = [requests["latency"][130:150].mean(), 130 / 150]
    assert decision.means().loc["flaky"].tolist() == pytest.approx(expected)
    assert "flaky failed in 130 of 150 rows, which no" in mceval.score(table, quick).verdict
    with pytest.raises(mceval.InputError, match="flaky failed in 130 of 150 rows"):
        mceval.decide(table, quick)
    assert "flaky in 130 of 150" in mceval.compare(table, "latency").verdict


def test_the_unedited_criteria_do_not_pick_what_fails(cli, tmp_path, requests):
    requests.to_csv(path := tmp_path / "requests.csv", index=False)
    (criteria := tmp_path / "c.toml").write_text(cli("init", path, "--failed", "error_code").out)
    found = cli("decide", path, "--failed", "error_code", "--criteria", criteria)
    assert found.out.startswith("Pick steady:")


def test_init_takes_the_outcome_and_not_the_count_beside_it(cli, tmp_path):
    table = RIGHT.rename(columns={"x": "fixed"}).assign(api_calls=np.arange(1_000) % 37)
    table.to_csv(tmp_path / "cases.csv", index=False)
    lines = cli("init", tmp_path / "cases.csv", "--maximize", "fixed").out.splitlines()
    assert [line.split()[0] for line in lines if line.startswith("[c")] == ["[criteria.fixed]"]


def test_a_missing_case_is_a_gap():
    table = cases(a=A, b=B[:-5])
    with pytest.raises(InputError, match="b lacks 5 cases"):
        mceval.decide(table, MORE)
    dropped, filled = (mceval.decide(table, MORE, missing=way) for way in ("drop", "worst"))
    assert (dropped.n, dropped.means()["x"]["a"]) == pytest.approx((75, A[:-5].mean()))
    assert filled.means()["x"]["b"] == pytest.approx(np.mean([*B[:-5], *[table["x"].min()] * 5]))


def test_means_with_standard_errors_are_drawn_apart():
    table = pd.DataFrame({"model": ["a", "b"], "acc": [0.7, 0.66], "acc_stderr": [0.02, 0.03]})
    z, decision = 0.04 / np.hypot(0.02, 0.03), mceval.decide(table, Criterion("acc", "max"))
    assert decision.to_frame()["p_best"]["a"] == pytest.approx(stats.norm.cdf(z), abs=0.01)
    assert any("the pairing of the cases is lost" in note for note in decision.notes)
    assert mceval.compare(table).pair("a", "b")["pvalue"] == pytest.approx(2 * stats.norm.sf(z))


def test_standard_errors_count_within_several_data_sets():
    table = pd.DataFrame({"model": "a", "dataset": [*"pqr"], "acc": 0.7, "acc_stderr": 0.02})
    decision = mceval.decide(table, Criterion("acc", "max", limit=0.68))
    assert decision.to_frame()["p_feasible"]["a"] == pytest.approx(stats.norm.cdf(1), abs=0.01)


def test_a_report_of_predictions(cli, tmp_path):
    truth = HARDNESS > 0
    table = pd.DataFrame({"id": range(80), "y_true": truth, "a": A, "b": B})
    table.to_csv(path := tmp_path / "scores.csv", index=False)
    (criteria := tmp_path / "c.toml").write_text(
        '[criteria.tpr]\ngoal = "max"\n[criteria.fpr]\ngoal = "min"\nlimit = 0.3\n'
    )
    flags = path, "--criteria", criteria, "--threshold", "best", "--draws", 2_000
    assert cli("report", *flags, "--out", tmp_path / "out").code == 0
    written = json.loads((tmp_path / "out" / "decision.json").read_text())
    assert written == json.loads(cli("decide", *flags, "--format", "json").out)


def test_the_public_results_give_the_reference_answers(public_data):
    swe, tau = (public_data / "cases" / name for name in ("swebench.csv", "taubench.csv"))
    needs = [Criterion("resolved", "max", 3, (0, 1), 0.62), Criterion("cost", "min", limit=0.5)]
    assert p_best(swe, needs).tolist() == pytest.approx([0.76, 0.16, 0.05, 0], abs=0.01)
    for design in (None, "paired"):
        decision = mceval.decide(tau, Criterion("reward", "max", limit=0.35), design=design)
        assert decision.to_frame()["p_feasible"].iloc[0] == pytest.approx(0.91, abs=0.01)
