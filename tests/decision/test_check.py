"""`check` against one-sided tests of SciPy, and its exit codes."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases

RNG = np.random.default_rng(0)
NEW, OLD = 10 + RNG.normal(size=12) + RNG.normal(0, 0.3, (2, 12))
RUNS = cases(new=NEW, old=OLD).rename(columns={"case": "run"})


@pytest.mark.parametrize("goal", ["max", "min"])
@pytest.mark.parametrize("design", ["paired", "independent", "cases"])
def test_a_margin_is_a_one_sided_t_test(goal, design):
    sign = 1 if goal == "max" else -1
    shifted = sign * NEW + 0.2, sign * OLD
    test = stats.ttest_ind if design == "independent" else stats.ttest_rel
    found = mceval.check(RUNS, Criterion("x", goal, margin=0.2), "new", "old", design=design)
    expected = test(*shifted, alternative="less").pvalue
    # Unrelated runs each keep their own variance, which is a little more cautious.
    assert found.to_frame()["probability"]["x"] == pytest.approx(expected, abs=0.015)


def test_a_limit_on_splits_allows_for_their_overlap():
    found = mceval.check(RUNS, Criterion("x", "max", limit=9.3), "new", test_fraction=0.25)
    t = (NEW.mean() - 9.3) / (NEW.std(ddof=1) * np.sqrt(1 / 12 + 1 / 3))
    assert found.to_frame()["probability"]["x"] == pytest.approx(stats.t.cdf(t, 11), abs=0.005)


@pytest.mark.parametrize(("n", "limit"), [(20, 0.8), (50, 0.9), (45, 0.95)])
def test_a_rate_at_its_limit_passes_and_fails_no_more_than_it_should(n, limit):
    needs, chances = Criterion("x", "max", limit=limit), {"pass": 0, "fail": 0, "undecided": 0}
    for right in range(n - 12, n + 1):
        found = mceval.check(cases(new=np.arange(n) < right), needs, "new", draws=4_000)
        chances[found.outcome] += stats.binom.pmf(right, n, limit)
    assert chances["pass"] <= 0.05
    assert 0 < chances["fail"] <= 0.05


def test_a_percentile_of_too_few_cases_does_not_pass():
    slow = Criterion("x", "min", statistic="p95", limit=1_000)
    found = mceval.check(cases(new=RNG.random(20)), slow, "new")
    assert (found.outcome, found.enough) == ("undecided", 59)
    assert mceval.check(cases(new=RNG.random(59)), slow, "new")


def test_the_same_answers_on_few_cases_do_not_pass_a_margin():
    table, needs = cases(new=[1] * 19 + [0], old=[1] * 19 + [0]), Criterion("x", "max", margin=0.02)
    for design in ("cases", "paired"):
        assert mceval.check(table, needs, "new", "old", design=design).outcome == "undecided"


def test_a_limit_must_hold_on_every_data_set():
    table = cases(new=[*NEW, 6]).rename(columns={"case": "dataset"})
    assert mceval.check(table, Criterion("x", "max", limit=7), "new").outcome == "fail"
    assert mceval.check(table, Criterion("x", "max", limit=5), "new").outcome == "pass"


def test_the_gaps_of_others_play_no_part():
    table = cases(new=NEW, old=OLD, other=OLD[:5])
    assert mceval.check(table, Criterion("x", "max", weight=0, margin=1), "NEW", "old")


def test_a_failed_assert_says_why():
    with pytest.raises(AssertionError, match="Fail: new breaks the limit 20 on x"):
        assert mceval.check(cases(new=NEW), Criterion("x", "max", limit=20), "new")


@pytest.mark.parametrize(
    ("table", "keys", "names", "message"),
    [
        (cases(new=NEW, old=OLD), {}, ["new"], "nothing to check"),
        (cases(new=NEW, old=OLD), {"margin": 1}, ["new"], "nothing to check"),
        (cases(new=NEW, old=OLD), {"limit": 1}, ["new", "old"], "No criterion has a margin"),
        (cases(new=NEW, old=OLD), {"margin": 1}, ["new", "new"], "both"),
        (cases(new=NEW, old=OLD), {"limit": 1}, ["nwe"], "nwe"),
        (pd.DataFrame({"model": ["new", "old"], "x": [3, 2]}), {"limit": 1}, ["new"], "one row"),
    ],
)
def test_bad_input_never_passes(table, keys, names, message):
    with pytest.raises(InputError, match=message):
        mceval.check(table, Criterion("x", "max", **keys), *names)


def test_failures_that_nothing_checks_never_pass():
    table = mceval.read_results(cases(new=NEW).assign(error=["", "boom"] * 6), failed="error")
    with pytest.raises(InputError, match="failed in 6 of 12 rows"):
        mceval.check(table, Criterion("x", "max", limit=1), "new")


@pytest.mark.parametrize(
    ("limit", "outcome", "code"), [(5, "pass", 0), (15, "fail", 1), (NEW.mean(), "undecided", 3)]
)
def test_each_outcome_has_its_exit_code(cli, tmp_path, limit, outcome, code):
    cases(new=NEW).to_csv(path := tmp_path / "cases.csv", index=False)
    (criteria := tmp_path / "c.toml").write_text(f'[criteria.x]\ngoal = "max"\nlimit = {limit}')
    found = cli("check", path, "--criteria", criteria, "--new", "new", "--format", "json")
    answer = json.loads(found.out)
    assert (found.code, answer["outcome"], answer["checks"][0]["outcome"]) == (
        code,
        outcome,
        outcome,
    )
    assert cli("check", path, "--criteria", criteria, "--new", "newer").code == 2


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ([0, 1] * 6, {"margin": 2}),
        ([0, 1] * 6, {"margin": 0.1, "limit": 1}),
        (NEW, {"margin": 500}),
    ],
)
def test_a_bound_that_nothing_could_break_is_refused(values, keys):
    with pytest.raises(InputError, match="nothing would break"):
        mceval.check(cases(new=values, old=values), Criterion("x", "min", **keys), "new", "old")


def test_what_only_the_others_ran_is_a_gap_of_the_new():
    table, needs = cases(new=NEW[:8], other=OLD), Criterion("x", "max", limit=5)
    with pytest.raises(InputError, match="new lacks 4 cases"):
        mceval.check(table, needs, "new")


def test_the_gaps_of_the_baseline_do_not_help():
    table, needs = cases(new=NEW, old=OLD[:8]), Criterion("x", "max", margin=1)
    with pytest.raises(InputError, match="would flatter the others"):
        mceval.check(table, needs, "new", "old", missing="worst")


def test_a_few_flawless_runs_pass_nothing():
    table = cases(new=[1] * 5, old=[1] * 5).rename(columns={"case": "run"})
    needs = Criterion("x", "max", limit=0.99, margin=0.02)
    found = mceval.check(table, needs, "new", "old", design="paired")
    assert found.to_frame()["outcome"].tolist() == ["undecided"] * 2


def test_against_a_perfect_baseline_a_margin_keeps_its_error_rate():
    needs, passes = Criterion("x", "max", margin=0.02), 0
    for lost in range(5):
        table = cases(new=np.arange(200) >= lost, old=np.ones(200))
        passes += bool(mceval.check(table, needs, "new", "old")) * stats.binom.pmf(lost, 200, 0.02)
    assert 0 < passes <= 0.05


@pytest.mark.parametrize(("above", "warned"), [(0, True), (5, False), (-5, False)])
def test_advice_to_top_up_comes_with_the_price_of_a_second_look(above, warned):
    need = Criterion("x", "max", limit=NEW.mean() + above)
    for ask in (mceval.check, mceval.plan):
        notes = ask(RUNS, need, "new", design="paired").notes
        assert any("second look" in note for note in notes) == warned


def clustered(**answers):
    """400 cases in 20 clusters."""
    table = cases(**answers)
    return table.assign(cluster=table["case"] // 20)


@pytest.mark.parametrize("statistic", ["mean", "p10"])
@pytest.mark.parametrize("misses", [1, 4, 10])
def test_stray_misses_make_no_rate_surer_than_a_perfect_one(statistic, misses):
    """Twenty good clusters come with probability 0.9²⁰ if one in ten is wholly bad."""
    flawed = np.ones(400) if statistic == "mean" else 1.0 + np.arange(400) % 20
    flawed[:: 400 // misses] = 0
    need = Criterion("x", "max", limit=0.9, statistic=statistic)
    found = mceval.check(clustered(a=flawed), need, "a")
    assert found.to_frame()["p_value"].item() == pytest.approx(0.9**20)
    assert found.enough >= np.log(0.05) / np.log(0.9)


def test_a_flawless_candidate_comes_before_one_with_stray_misses():
    table = clustered(flawless=np.ones(400), flawed=1.0 * (np.arange(400) % 100 > 0))
    decision = mceval.decide(table, Criterion("x", "max", range=(0, 1), limit=0.9))
    chances = decision.to_frame()["p_feasible"]
    assert decision.pick == ("flawless",)
    assert chances["flawed"] < chances["flawless"] == pytest.approx(1 - 0.9**21, abs=0.005)


def test_rare_clusters_that_fail_as_wholes_do_not_pass_falsely():
    rng, need = np.random.default_rng(0), Criterion("x", "max", limit=0.93)
    right = np.repeat(rng.random((60, 20)) > 0.07, 20, axis=1) & (rng.random((60, 400)) > 0.01)
    assert sum(bool(mceval.check(clustered(a=1.0 * own), need, "a")) for own in right) <= 3


@pytest.mark.parametrize(("lost", "outcome"), [(4, "undecided"), (5, "fail")])
def test_with_no_margin_and_no_case_won_the_sign_test_decides(lost, outcome):
    table = cases(new=1.0 * (np.arange(50) >= lost), old=np.ones(50))
    found = mceval.check(table, Criterion("x", "max", margin=0), "new", "old")
    assert (found.outcome, found.to_frame()["p_value"].item()) == (outcome, 0.5**lost)


def test_the_size_of_the_values_does_not_change_what_it_takes():
    def enough(unit):
        need = Criterion("x", "max", limit=(NEW.mean() - 0.1) * unit, margin=0.1 * unit)
        return mceval.check(RUNS.assign(x=RUNS["x"] * unit), need, "new", design="paired").enough

    assert enough(1e200) == enough(1) > len(NEW)


def test_the_verdict_on_many_open_checks_fits_90_words():
    names = [f"the score of part {part}" for part in "abcde"]
    table = RUNS.assign(**dict.fromkeys(names, RUNS["x"]))
    needs = [Criterion(name, "max", limit=NEW.mean() - 0.1, margin=0.01) for name in names]
    found = mceval.check(table, needs, "new", "old", design="paired")
    assert found.outcome == "undecided"
    assert len(found.verdict.split()) <= 90


def tried(**answers):
    """20 cases, each with 20 tries."""
    table = cases(**answers)
    return table.assign(case=table["case"] // 20, run=table["case"] % 20)


@pytest.mark.parametrize("grouped", [clustered, tried])
def test_clusters_that_only_the_new_candidate_fails_do_not_pass_a_margin_falsely(grouped):
    rng, need = np.random.default_rng(0), Criterion("x", "max", margin=0.05 * 0.95)
    old, new = 1.0 * (rng.random((2, 60, 400)) > 0.05)
    new *= np.repeat(rng.random((60, 20)) > 0.05, 20, axis=1)
    tables = (grouped(new=a, old=b) for a, b in zip(new, old, strict=True))
    assert sum(bool(mceval.check(table, need, "new", "old")) for table in tables) <= 3


def test_common_stray_misses_do_not_rule_out_a_cluster_that_fails():
    """Every cluster has 80% right. If one in 16 failed wholly, that would be the limit, 75%."""
    table, need = clustered(a=1.0 * (np.arange(400) % 5 > 0)), Criterion("x", "max", limit=0.75)
    found = mceval.check(table, need, "a")
    assert found.to_frame()["p_value"].item() == pytest.approx((15 / 16) ** 20 / 2)
    assert found.enough >= np.log(0.1) / np.log(15 / 16)


def test_a_clear_gap_between_high_rates_on_clusters_is_found():
    luck = np.random.default_rng(0).random(10_000)
    table = cases(a=1.0 * (luck < 0.99), b=1.0 * (luck < 0.97))
    table["cluster"] = table["case"] // 500
    by_cluster = table.pivot_table("x", "cluster", "candidate")
    expected = stats.ttest_rel(by_cluster["a"], by_cluster["b"]).statistic
    assert mceval.compare(table, "x").pairs["statistic"].item() == pytest.approx(expected, 0.02)
    decision = mceval.decide(table, Criterion("x", "max", range=(0, 1)))
    assert decision.to_frame()["p_best"]["a"] > 0.9


def labelled(classes, per_cluster, **misses):
    """2,000 cases, of which each candidate gets so many wrong."""
    truth, wrong = np.arange(2000) % classes, np.random.default_rng(0).permutation(2000)
    parts = [
        {"candidate": name, "case": range(2000), "cluster": np.arange(2000) // per_cluster}
        | {"truth": truth.astype(str), "prediction": ((truth + (wrong < n)) % classes).astype(str)}
        for name, n in misses.items()
    ]
    return pd.concat(map(pd.DataFrame, parts))


@pytest.mark.parametrize("metric", ["f1", "tpr"])
@pytest.mark.parametrize(("classes", "per_cluster"), [(4, 100), (100, 1)])
def test_more_misses_never_make_a_mean_over_classes_look_better(metric, classes, per_cluster):
    table = labelled(classes, per_cluster, **{f"m{n}": n for n in (0, 1, 2, 5, 30, 60)})
    lows = mceval.table(table, Criterion(metric, "max")).to_frame()["low"].droplevel(1)
    assert lows[["m0", "m1", "m2", "m5", "m30", "m60"]].is_monotonic_decreasing


def test_classes_that_share_their_clusters_count_them_once():
    found = mceval.check(labelled(4, 100, a=0), Criterion("f1", "max", limit=0.93), "a")
    assert found.to_frame()["p_value"].item() == pytest.approx(0.93**20)


def test_many_data_sets_that_are_each_a_little_above_a_limit_do_not_fail_it():
    above = np.tile(0.705 + 0.05 * stats.zscore(np.arange(10), ddof=1), 12)
    table = pd.DataFrame({"candidate": "a", "dataset": np.arange(120) // 10, "x": above})
    found = mceval.check(
        table.assign(run=np.arange(120) % 10), Criterion("x", "max", limit=0.7), "a"
    )
    assert found.outcome == "undecided"
    assert found.to_frame()["probability"].item() == pytest.approx(stats.t.cdf(0.1**0.5, 9), 1e-3)
