"""Tables of cases on which a plausible shortcut gives a confident wrong answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases, meets, observed


def failing(table, rows):
    return mceval.read_results(table.assign(error=np.where(rows, "timeout", "")), failed="error")


def test_failed_rows_keep_their_numbered_group():
    table = cases(a=np.arange(90) / 7, b=np.arange(90) / 7).assign(level=np.arange(180) % 3 + 1)
    table = failing(table, (table["candidate"] == "a") & (table["case"] % 6 == 2))
    found = observed(table, "failure_rate", goal="min", worst_of="level")["value"]
    assert found.to_dict() == {"a": 0.5, "b": 0}


def test_failed_rows_keep_their_try():
    table = pd.concat([cases(a=[0, 1] * 10).assign(trial=trial) for trial in range(3)])
    assert failing(table, np.arange(60) == 7)["run"].nunique() == 3


def test_a_group_that_a_candidate_lacks_is_not_skipped():
    table = cases(a=np.arange(40) / 7, b=np.arange(40) / 7).assign(language=["en", "zh"] * 40)
    table = failing(table, (table["candidate"] == "a") & (table["language"] == "zh"))
    with pytest.raises(InputError, match="a has no result where language is zh"):
        observed(table, worst_of="language")


def test_all_of_fewer_tries_is_not_all_of_them():
    table = pd.concat([cases(a=[0, 1] * 10).assign(trial=trial) for trial in range(3)])
    with pytest.raises(InputError, match="from 2 to 3 tries that gave a result"):
        observed(failing(table, np.arange(60) == 7), repeats="all")


def test_one_that_fails_on_the_slow_cases_is_not_the_faster():
    time = np.linspace(1, 9, 100)
    table = cases(a=1.2 * time, b=time)
    table = failing(table, (table["candidate"] == "a") & (table["case"] >= 50))
    found = mceval.compare(table, "x", minimize=True)
    assert found.better("a", "b") == "b"
    assert abs(found.pair("a", "b")["difference"]) == pytest.approx(0.2 * time[:50].mean())


def test_seeds_count_for_every_statistic():
    rng, truth = np.random.default_rng(0), np.arange(2_000) % 2
    scores = [rng.normal(gap * truth) for gap in (1.1, 2.2, 2.0)]
    rows = [
        pd.DataFrame(
            {"model": "a", "seed": seed, "case": range(2_000), "y_true": truth, "score": own}
        )
        for seed, own in enumerate(scores)
    ]
    by_seed = stats.ttest_1samp([roc_auc_score(truth, own) for own in scores], 0)
    found = observed(pd.concat(rows), "auc").loc["a"]
    assert found["low"] == pytest.approx(by_seed.confidence_interval().low, abs=0.02)


def test_a_small_class_that_is_perfect_leaves_the_average_unsure():
    truth = np.repeat(["cat", "dog", "fox"], [500, 500, 5])
    said = np.where((np.arange(1_005) % 20 == 0) & (truth != "fox"), "fox", truth)
    table = pd.DataFrame({"model": "a", "id": range(1_005), "y_true": truth, "prediction": said})
    # Five of five is likely enough where the fox's true rate is 0.7.
    assert observed(table, "tpr")["low"]["a"] < (0.95 + 0.95 + 0.7) / 3


@pytest.mark.parametrize(
    ("own", "other", "limit", "goal"),
    [
        (1, np.linspace(0.1, 0.9, 20), 0.99, "max"),
        (0, np.arange(20) % 5, 0.02, "min"),
        (1, [1, -1] * 10, 0.98, "max"),
    ],
)
def test_twenty_flawless_cases_are_not_certain_whatever_the_others_score(own, other, limit, goal):
    assert meets(cases(a=[own] * 20, b=other), limit, goal) < 0.25


def test_a_rate_that_never_varies_does_not_weaken_the_test():
    sizes = np.random.default_rng(0).geometric(0.4, 200)
    table = cases(a=np.arange(sizes.sum()) % 3 > 0, b=np.zeros(sizes.sum()))
    table["cluster"] = np.tile(np.repeat(np.arange(200), sizes), 2)
    assert mceval.compare(table, "x").pair("a", "b")["pvalue"] < 1e-10


def test_a_stated_rate_stays_below_one():
    table = pd.DataFrame({"model": ["a"], "acc": [0.95], "acc_stderr": [np.sqrt(0.95 * 0.05 / 20)]})
    assert observed(table, "acc")["high"]["a"] == pytest.approx(stats.beta.ppf(0.975, 19.5, 1.5))


def test_an_optimizers_problems_are_data_sets_once_that_is_said():
    rows = pd.MultiIndex.from_product([["a", "b"], range(24), range(5)])
    table = rows.to_frame(index=False, name=["algorithm", "problem_id", "seed"])
    table["cost"] = 2.0 ** table["problem_id"] + np.linspace(0, 1, 240)
    with pytest.raises(InputError, match="could name cases or data sets"):
        mceval.compare(table)
    assert mceval.compare(table, design="datasets").n == 24


def test_a_percentile_is_of_the_single_tries():
    rng = np.random.default_rng(0)
    table = pd.concat([cases(a=rng.exponential(size=200)).assign(trial=t) for t in range(8)])
    found = mceval.decide(table, Criterion("x", "min", statistic="p95"), draws=100).means()
    assert found["x"]["a"] == pytest.approx(table["x"].quantile(0.95))


@pytest.mark.parametrize(("bold", "warned"), [(0.0, True), (0.3, False)])
def test_a_log_loss_that_one_mistake_would_ruin_is_doubted(bold, warned):
    """A wrong 0 costs 36, or 0.9 a case here. A wrong 0.3 costs 1.2, or 0.03 a case."""
    truth = np.arange(40) % 2
    given = np.where(np.arange(40) < 30, 1 - bold, 0.35)
    scores = {"oak": np.where(truth, given, 1 - given), "elm": np.where(truth, 0.45, 0.6)}
    table = mceval.read_results(pd.DataFrame({"sick": truth} | scores), truth="sick")
    verdict = mceval.decide(table, [Criterion("log_loss", "min")], draws=1_000).verdict
    assert ("Use brier" in verdict) == warned
