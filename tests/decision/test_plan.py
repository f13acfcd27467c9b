"""`plan` against statsmodels' power functions, and against the exact loss of two normal means."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from statsmodels.stats.power import TTestIndPower, TTestPower

import mceval
from mceval import Criterion
from tests.cases.tables import cases


def noise(n, seed=0):
    """With a mean of 0, a standard deviation of 1, and no skew."""
    half = np.random.default_rng(seed).normal(size=n // 2)
    return stats.zscore(np.concatenate([half, -half]), ddof=1)


def runs(**columns):
    return cases(**columns).rename(columns={"case": "run"})


@pytest.mark.parametrize("power", [0.8, 0.95])
@pytest.mark.parametrize("limit", [9.7, 10.3])
def test_the_runs_for_a_limit_are_those_of_statsmodels(power, limit):
    needs = Criterion("x", "max", limit=limit)
    found = mceval.plan(runs(new=10 + noise(6)), needs, "new", power=power, design="paired")
    expected = TTestPower().solve_power(0.3, alpha=0.05, power=power, alternative="larger")
    assert (found.unit, found.have, found.enough) == ("run", 6, pytest.approx(expected, rel=0.03))


def test_the_unrelated_runs_for_a_margin_are_those_of_statsmodels():
    table, needs = runs(new=noise(40), old=noise(40, 1)), Criterion("x", "max", margin=0.25)
    found = mceval.plan(table, needs, "new", "old", design="independent")
    expected = TTestIndPower().solve_power(0.25, alpha=0.05, power=0.8, alternative="larger")
    assert found.enough == pytest.approx(expected, rel=0.04)


def test_with_clusters_it_counts_clusters():
    table = cases(new=np.repeat(noise(20), 5), old=np.zeros(100) - 9)
    table["cluster"] = table["case"] // 5
    found = mceval.plan(table, Criterion("x", "max", limit=-0.2), "new")
    expected = TTestPower().solve_power(0.2, alpha=0.05, power=0.8, alternative="larger")
    assert (found.unit, found.have, found.enough) == ("cluster", 20, pytest.approx(expected, 0.03))


def test_a_perfect_rate_needs_as_many_as_the_exact_test():
    assert (
        mceval.plan(cases(new=np.ones(20)), Criterion("x", "max", limit=0.95), "new").enough == 59
    )


def test_more_splits_do_not_stand_in_for_more_data():
    table = runs(new=10 + noise(10)).assign(n_train=66, n_test=34)
    found = mceval.plan(table, Criterion("x", "max", limit=9.5), "new")
    effect = TTestPower().solve_power(nobs=10, alpha=0.05, power=0.8, alternative="larger")
    assert found.enough is None
    assert found.more_data == pytest.approx((effect / 0.5) ** 2 * (1 + 10 * 34 / 66), rel=0.04)
    assert f"a data set of about {round(100 * found.more_data):,} cases" in found.verdict


def test_runs_are_counted_for_each_candidate():
    table = runs(new=10 + noise(10), old=10 + noise(10, 1))
    found = mceval.plan(table, Criterion("x", "max", limit=9.7), "new", design="independent")
    assert f"{found.enough} runs of each candidate" in found.verdict


def test_the_expected_loss_is_that_of_two_normal_means():
    table = cases(a=5.05 + noise(400), b=5 + noise(400, 1))
    error = stats.sem(noise(400) - noise(400, 1))
    found = mceval.plan(table, Criterion("x", "max", range=(0, 10)), loss=0.0001)

    def exact(n):
        left, shown = error * np.sqrt(400 / n), error * np.sqrt(1 - 400 / n)

        def loss(gap):
            z = abs(gap) / left
            return (
                left * (stats.norm.pdf(z) - z * stats.norm.sf(z)) * stats.norm.pdf(gap, 0.05, shown)
            )

        return integrate.quad(loss, -0.6, 0.6, points=[0])[0] / 10

    curve = found.steps["expected_loss"].iloc[1:]
    assert curve.tolist() == pytest.approx([exact(n) for n in curve.index], rel=0.15)
    assert exact(found.enough) == pytest.approx(0.0001, rel=0.15)


@pytest.mark.parametrize("stated", [(0, 10), None])
def test_between_equals_either_will_do(stated):
    table = cases(a=5 + noise(400), b=5 + noise(400, 1))
    found = mceval.plan(table, Criterion("x", "max", range=stated), loss=0.01)
    assert found.enough == 400
    assert "either will do" in found.verdict


def test_the_hopeless_are_not_worth_running(cli, tmp_path):
    table = cases(a=5 + noise(20), b=4.9 + noise(20, 1), c=2 + noise(20, 2))
    table.to_csv(path := tmp_path / "cases.csv", index=False)
    (criteria := tmp_path / "c.toml").write_text('[criteria.x]\ngoal = "max"\nrange = [0, 10]')
    found = cli(
        "plan", path, "--criteria", criteria, "--format", "json", "--plot", tmp_path / "p.png"
    )
    answer = json.loads(found.out)
    assert (answer["keep"], answer["have"], answer["steps"][0]["n"]) == (["a", "b"], 20, 20)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_the_public_results_give_the_reference_answers(public_data):
    asked = public_data / "cases/swebench.csv", Criterion("resolved", "max", margin=0.02)
    found = mceval.check(*asked, "gpt-5", "sonnet-4")
    assert found.to_frame()["probability"].iloc[0] == pytest.approx(0.89, abs=0.005)
    assert mceval.plan(*asked, "gpt-5", "sonnet-4").enough == pytest.approx(2_070, rel=0.01)


def test_three_cases_do_not_show_two_to_be_equal():
    assert mceval.plan(cases(a=[1] * 3, b=[1] * 3), Criterion("x", "max", range=(0, 1))).enough > 30


def test_a_margin_on_a_tail_waits_for_the_cases_that_show_it():
    slow = Criterion("x", "min", statistic="p99", margin=40)
    table = cases(new=10 + noise(40), old=10 + noise(40, 1))
    assert mceval.plan(table, slow, "new", "old").enough >= np.log(0.05) / np.log(0.99)


def test_a_plain_choice_does_not_hide_an_unsure_limit():
    found = mceval.plan(cases(a=5 + noise(20)), Criterion("x", "max", limit=5))
    assert "meets the limits with probability only 50%" in found.verdict


def uneven(**columns):
    return pd.concat(runs(**{name: values}) for name, values in columns.items())


def test_a_short_baseline_does_not_shrink_the_runs_for_a_limit():
    table = uneven(new=0.1 + noise(200), old=noise(10) - 9)
    needs = Criterion("x", "max", limit=0, margin=1)
    found = mceval.plan(table, needs, "new", "old", design="independent")
    expected = TTestPower().solve_power(0.1, alpha=0.05, power=0.8, alternative="larger")
    assert (found.have, found.enough) == (10, pytest.approx(expected, rel=0.03))


def test_a_hopeless_candidate_with_few_runs_does_not_shrink_the_plan():
    close = {"a": noise(200), "b": noise(200, 1) - 0.02}
    needs, options = Criterion("x", "max", range=(-9, 9)), {"design": "independent", "loss": 5e-4}
    alone = mceval.plan(uneven(**close), needs, **options).enough
    beside = mceval.plan(uneven(**close, c=noise(10) - 8), needs, **options).enough
    assert 200 < beside == pytest.approx(alone, rel=0.2)


def test_a_plan_counts_the_cases_that_failed():
    """Only one case in four works, so it takes four times as many."""
    table = cases(new=np.repeat(0.2 + noise(50), 4))
    table["failed"] = table["case"] % 4 > 0
    table.loc[table["failed"], "x"] = np.nan
    needs = [Criterion("x", "max", limit=0), Criterion("failure_rate", "min", limit=0.95)]
    found = mceval.plan(mceval.read_results(table, failed="failed"), needs, "new")
    expected = TTestPower().solve_power(0.2, alpha=0.05, power=0.8, alternative="larger")
    assert (found.have, found.enough) == (200, pytest.approx(4 * expected, rel=0.05))


def test_more_runs_of_a_steady_baseline_do_not_settle_a_margin():
    table = uneven(new=noise(200), old=0.01 * noise(10, 1))
    found = mceval.plan(
        table, Criterion("x", "max", margin=0.08), "new", "old", design="independent"
    )
    expected = TTestPower().solve_power(0.08, alpha=0.05, power=0.8, alternative="larger")
    assert found.enough == pytest.approx(expected, rel=0.03)


def test_more_runs_of_the_quiet_tasks_do_not_settle_a_suite():
    """The mean of the two tasks has half the noisy one's error."""
    tasks = {"quiet": 1e-3 * noise(4), "noisy": noise(50)}
    table = pd.concat(runs(new=values).assign(dataset=name) for name, values in tasks.items())
    found = mceval.plan(table, Criterion("x", "max", limit=-0.05), "new", design="suite")
    expected = TTestPower().solve_power(0.1, alpha=0.05, power=0.8, alternative="larger")
    assert (found.have, found.enough) == (4, pytest.approx(expected, rel=0.04))
