"""A doubt that could reverse an answer changes it. Clean results are answered as before."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import mceval
from mceval import Criterion, InputError
from mceval.base.options import naming_flags


def cases(**values):
    parts = [{"candidate": name, "case": range(len(own)), "x": own} for name, own in values.items()]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def probability(found):
    return found.to_frame()["probability"].item()


@pytest.mark.parametrize("others", [{}, {"old": [5, 4, 3]}, {"old": [6, 4, 5]}])
def test_three_equal_ratings_are_weak_evidence(others):
    table, criterion = cases(new=[5, 5, 5], **others), Criterion("x", "max", limit=4.9)
    found = mceval.check(table, criterion, "new")
    assert found.outcome == "undecided"
    assert probability(found) < 0.9
    decided = mceval.decide(table, criterion).p_meets()["x"]["new"]
    assert probability(found) == pytest.approx(decided, abs=0.005)


@pytest.mark.parametrize(("n", "outcome"), [(2, "undecided"), (4, "undecided"), (5, "pass")])
def test_equal_values_get_the_sign_test(n, outcome):
    found = mceval.check(cases(new=[1] * n, old=[2] * n), Criterion("x", "min", limit=1.5), "new")
    assert found.to_frame()["p_value"].item() == pytest.approx(0.5**n)
    assert found.outcome == outcome


@pytest.mark.parametrize(("repeats", "outcome"), [(1, "undecided"), (100, "pass")])
def test_tied_cases_pass_a_margin_only_if_they_are_many(repeats, outcome):
    table = cases(new=[4, 5, 3] * repeats, old=[4, 5, 3] * repeats)
    found = mceval.check(table, Criterion("x", "max", margin=0.05), "new", "old")
    assert (found.outcome, probability(found) > 0.95) == (outcome, outcome == "pass")


@pytest.mark.parametrize("design", ["paired", "cases"])
def test_equal_values_are_not_drawn_towards_a_distant_rival(design):
    def found(limit, **values):
        criterion = Criterion("x", "min", limit=limit)
        return mceval.decide(cases(**values), criterion, design=design).p_meets()["x"]["a"]

    assert found(29, a=[30] * 3, b=[2, 20, 29]) < 0.5**3
    assert found(115, a=[100] * 3, b=[4000, 4010, 4005]) > 1 - 0.5**3
    assert found(100, a=[100] * 8 + [99, 98], b=[102, 103] * 5) == pytest.approx(
        found(1e5, a=[1e5] * 8 + [99e3, 98e3], b=[102e3, 103e3] * 5)
    )


def test_a_close_rival_makes_no_perfect_rate_sure():
    table, criterion = cases(a=[1, 1], b=[0.99, 0.98]), Criterion("x", "max", limit=0.97)
    found = mceval.check(table, criterion, "a", design="paired")
    assert found.to_frame()["p_value"].item() == pytest.approx(0.97**2)


def test_a_third_candidate_makes_no_dominated_one_win():
    table = cases(a=[1] * 5, near=[0.95, 0.96, 0.95, 0.94, 0.95], flaky=[1, 0, 1, 1, 1])
    assert mceval.decide(table, Criterion("x", "max", range=(0, 1)), design="paired").pick == ("a",)


def test_a_standard_error_of_0_proves_no_perfection():
    table = pd.DataFrame({"candidate": [*"ab"], "acc": [1.0, 1.0], "acc_stderr": 0.0})
    assert mceval.check(table, Criterion("acc", "max", limit=0.999), "a").outcome == "undecided"


def test_a_mean_that_is_never_negative_cannot_be_far_below_what_was_seen():
    """By Markov's inequality, a true mean of 0.01 shows one of 1 at most once in a hundred."""
    decision = mceval.decide(cases(new=[0, 0, 0], old=[0, 1, 2]), Criterion("x", "min", limit=0.01))
    assert decision.p_meets()["x"]["old"] == pytest.approx(0.01, abs=0.002)
    assert decision.pick == ("new",)


def test_rows_with_a_blank_group_are_a_group():
    table = cases(a=[1] * 100 + [0] * 20).assign(lang=["en", "de"] * 50 + [None] * 20)
    criterion = Criterion("x", "max", worst_of="lang", limit=0.8)
    assert mceval.check(table, criterion, "a").outcome == "fail"


def test_an_infinite_value_never_meets_a_limit():
    table = cases(a=[np.inf, 1.1, 1.5, 1.2, 2.0] * 20)
    tail = Criterion("x", "min", statistic="p95", limit=3)
    for spelling in ("worst", "Worst"):
        assert mceval.check(table, tail, "a", missing=spelling).outcome == "fail"
    with pytest.raises(InputError, match="its mean is infinite"):
        mceval.decide(table, Criterion("x", "min", limit=3), missing="worst")


@pytest.mark.parametrize("statistic", ["mean", "p95"])
def test_an_infinite_value_wins_nothing(statistic):
    table = cases(new=[*np.linspace(1, 1.2, 80), *[np.inf] * 20], old=np.linspace(1.5, 1.7, 100))
    criterion = Criterion("x", "min", margin=0.2, statistic=statistic)
    assert not mceval.check(table, criterion, "new", "old", missing="worst")
    options = {"minimize": True, "statistic": statistic, "missing": "worst"}
    assert mceval.compare(table, "x", **options).better("new", "old") != "new"
    with pytest.raises(InputError, match="is infinite") if statistic == "mean" else nullcontext():
        assert mceval.decide(table, criterion, missing="worst").pick == ("old",)


def with_failures(failing):
    """Both get the easy cases right, and steady a few of the hard ones too."""
    table = cases(steady=[1] * 150 + [1, 0, 0, 0, 0] * 10, flaky=[1] * 145 + [0] * 55)
    failed = (table["candidate"] == "flaky") & table["case"].isin(failing)
    return mceval.read_results(table.assign(error=failed), failed="error")


@pytest.mark.parametrize("command", [mceval.decide, mceval.plan])
def test_a_pick_that_is_owed_to_failed_rows_is_a_question(command):
    with pytest.raises(InputError, match="flaky failed in 50 of 200 rows"):
        command(with_failures(range(150, 200)), Criterion("x", "max", range=(0, 1)))


@pytest.mark.parametrize(
    ("failing", "missing"), [(range(150, 200), "worst"), (range(150, 200), "drop"), ([3], "error")]
)
def test_failed_rows_improve_nobody(failing, missing):
    criterion = Criterion("x", "max", range=(0, 1))
    assert mceval.decide(with_failures(failing), criterion, missing=missing).pick == ("steady",)


def by_repo(shift):
    """24 repositories of 40 cases, in each of which new is better or worse by up to `shift`."""
    rng = np.random.default_rng(0)
    repo, old = np.repeat(np.arange(24), 40), rng.normal(10, 1, 960)
    gain = 0.15 + shift * np.linspace(-1, 1, 24)[repo] + stats.zscore(rng.normal(size=960))
    return cases(new=old + gain, old=old).assign(repo=[f"r{r}" for r in repo] * 2)


def test_an_answer_must_survive_a_column_that_looks_like_clusters():
    table, criterion = by_repo(1.0), Criterion("x", "max", range=(0, 20), margin=0)
    gains = table.pivot_table("x", "repo", "candidate")
    assert stats.ttest_rel(gains["new"], gains["old"]).pvalue > 0.2
    assert mceval.check(table, criterion, "new", "old").outcome == "undecided"
    compared = mceval.compare(table, "x", minimize=False).pair("new", "old")
    assert compared["better"] is None
    assert compared["adjusted"] == pytest.approx(stats.ttest_rel(gains["new"], gains["old"]).pvalue)
    decision = mceval.decide(table, criterion)
    with naming_flags():
        assert "undecided" in mceval.decide(table, criterion).verdict
    assert "Go ahead" not in decision.verdict
    assert "undecided" in mceval.plan(table, criterion).verdict
    assert mceval.check(mceval.read_results(table, keep="repo"), criterion, "new", "old")


@pytest.mark.parametrize("name", ["doc_id", "document", "patient_no", "repo_url", "school"])
def test_groups_are_known_by_their_usual_names(name):
    table = by_repo(1.0).rename(columns={"repo": name})
    criterion = Criterion("x", "max", range=(0, 20), margin=0)
    assert mceval.check(table, criterion, "new", "old").outcome == "undecided"


def test_neither_a_rival_nor_a_criterion_nor_a_finer_cluster_hides_the_groups():
    table, criterion = by_repo(1.0), Criterion("x", "max", range=(0, 20), margin=0)
    twin = table[table["candidate"] == "new"].assign(candidate="twin", x=lambda rows: rows.x - 0.01)
    assert "undecided" in mceval.decide(pd.concat([table, twin]), criterion).verdict
    worst = Criterion("w", "max", column="x", worst_of="repo", limit=1)
    assert not mceval.check(table, [criterion, worst], "new", "old")
    finer = mceval.read_results(table.assign(pair=table["case"] // 2), cluster="pair")
    assert not mceval.check(finer, criterion, "new", "old")


def test_groups_that_do_not_differ_withhold_nothing():
    table, criterion = by_repo(0.0), Criterion("x", "max", range=(0, 20), margin=0)
    assert mceval.check(table, criterion, "new", "old")
    assert mceval.compare(table, "x", minimize=False).better("new", "old") == "new"
    assert "undecided" not in mceval.decide(table, criterion).verdict


def suite(values):
    """From candidates × data sets × seeds."""
    levels = {
        "candidate": [*"ab"],
        "dataset": range(values.shape[1]),
        "seed": range(values.shape[2]),
    }
    keys = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    return mceval.read_results(pd.DataFrame({"x": values.ravel()}, keys).reset_index())


def test_a_seed_that_shifts_every_task_makes_no_winner_among_equals():
    rng, winners = np.random.default_rng(0), 0
    for _ in range(60):
        table = suite(rng.normal(0, 1, (2, 20, 3)) + rng.normal(0, 0.5, (2, 1, 3)))
        winners += bool(mceval.compare(table, "x", minimize=False, design="suite").better("a", "b"))
    assert winners <= stats.binom.ppf(0.95, 60, 0.06)


def test_one_large_scale_must_not_decide_a_suite():
    values = np.random.default_rng(0).normal(0, 0.01, (2, 10, 5)) + np.reshape(
        [0.2, 0.9], (2, 1, 1)
    )
    values[:, 0] += [[90], [70]]
    with pytest.raises(InputError, match="b is better on 9 of 10"):
        mceval.decide(suite(values), Criterion("x", "max"), design="suite")
    assert mceval.decide(suite(values), Criterion("x", "max", range=(0, 100)), design="suite").pick


def scored(seed, n=120):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 2
    return pd.DataFrame({"candidate": "a", "truth": truth, "score": rng.normal(2.2 * truth, 1)})


@pytest.mark.parametrize("metric", ["tpr", "f1"])
def test_the_best_threshold_goes_by_neither_names_nor_order(metric):
    criteria = [Criterion(metric, "max", limit=0.78), Criterion("fpr", "min", 0, limit=0.2)]
    table, rng, frames = scored(0), np.random.default_rng(0), []
    for _ in range(4):
        rows = table.assign(case=rng.permutation(len(table))).sample(frac=1, random_state=rng)
        found = mceval.check(
            mceval.read_results(rows, truth="truth"), criteria, "a", threshold="best"
        )
        frames.append(found.to_frame()[["observed", "probability"]])
    assert all(np.allclose(frame, frames[0]) for frame in frames)
    says = table["score"] >= found.to_dict()["threshold"]
    (tn, fp), _ = metrics.confusion_matrix(table["truth"], says)
    score = metrics.recall_score if metric == "tpr" else metrics.f1_score
    assert list(frames[0]["observed"]) == pytest.approx([score(table["truth"], says), fp / 60])
    assert frames[0]["probability"]["fpr"] == pytest.approx(
        stats.beta.cdf(0.2, fp + 1, tn), abs=0.01
    )


@pytest.mark.parametrize("positives", [1, 2, 3])
@pytest.mark.parametrize("shift", [0.5, 2.0])
def test_the_interval_of_an_auc_holds_with_few_positives(positives, shift):
    rng, truth = np.random.default_rng(0), (np.arange(60) < positives).astype(int)
    rows = [
        pd.DataFrame({"candidate": f"c{c}", "case": range(60), "truth": truth}) for c in range(200)
    ]
    table = pd.concat(rows).assign(score=lambda rows: rng.normal(shift * rows["truth"], 1))
    scores = mceval.score(mceval.read_results(table, truth="truth"), Criterion("auc", "max"))
    low, high = np.array([c["intervals"]["auc"] for c in scores.to_dict()["candidates"]]).T
    true = stats.norm.cdf(shift / np.sqrt(2))
    assert np.mean((low <= true) & (true <= high)) >= 0.92


def test_a_doubted_log_loss_passes_nothing():
    truth = np.arange(100) % 2
    table = pd.DataFrame({"candidate": "a", "case": range(100), "truth": truth})
    table["score"] = abs(truth - np.where(np.arange(100) % 5, 1e-12, 0.3))
    results, criterion = (
        mceval.read_results(table, truth="truth"),
        Criterion("log_loss", "min", limit=0.2),
    )
    found = mceval.check(results, criterion, "a")
    assert (found.outcome, found.enough, found.to_dict()["checks"][0]["p_value"]) == (
        "undecided",
        None,
        None,
    )
    assert "cannot show whether" in mceval.decide(results, criterion).verdict


def test_a_relaxed_limit_lets_its_winner_qualify():
    table = cases(a=stats.norm.ppf(np.linspace(0.05, 0.95, 10), 0.86, 0.01))
    [flip] = mceval.decide(table, Criterion("x", "max", limit=0.95)).limit_flips
    assert mceval.decide(table, Criterion("x", "max", limit=flip.write)).best == ("a",)


def test_the_range_of_enough_is_that_of_the_power_formula():
    """For a z-test, n = ((1.645 + 0.842) s / distance)², and the distance is folded normal."""
    values = stats.zscore(stats.norm.ppf((np.arange(400) + 0.5) / 400), ddof=1) + 0.05
    found = mceval.check(cases(a=values), Criterion("x", "max", limit=0), "a")
    distances = stats.foldnorm.ppf([0.9, 0.1], 1, scale=0.05)
    assert found.enough_range == pytest.approx((2.487 / distances) ** 2, rel=0.02)
    assert found.second_look[1] == 0.995


def test_neither_a_hopeless_candidate_nor_the_seed_moves_a_plan_far():
    rng = np.random.default_rng(0)
    close = {"a": rng.normal(0.8, 0.3, 100), "b": rng.normal(0.78, 0.3, 100)}
    tables = cases(**close), cases(**close, c=rng.normal(0.5, 0.3, 100))
    sizes = [mceval.plan(t, Criterion("x", "max"), seed=s).enough for t in tables for s in (0, 1)]
    assert max(sizes) < 1.5 * min(sizes)


def test_a_doubt_on_a_criterion_that_cannot_count_stays_out_of_the_verdict():
    table = cases(a=np.linspace(5, 6, 12), b=np.linspace(1, 2, 12)).assign(ms=np.arange(24.0))
    needs = [Criterion("x", "max", range=(0, 9)), Criterion("ms", "min", 0, statistic="p99")]
    decision = mceval.decide(table, needs)
    assert "cannot show" in " ".join(decision.notes)
    assert "cannot show" not in decision.verdict
    assert "may change the answer" not in decision.verdict
