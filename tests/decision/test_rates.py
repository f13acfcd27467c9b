"""Rates against SciPy's beta distribution."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion
from tests.decision.tables import NOISE

READABLE = Criterion("readable", "max", limit=1)


def perfect(name="tpr", value=1.0, key="fold", **columns):
    return pd.DataFrame({"candidate": "a", key: range(10), name: value, **columns})


def all_right(cases, limit):
    return pytest.approx(stats.beta.sf(limit, cases + 1, 1), abs=NOISE)


def p_feasible(table, criterion, **options):
    return 1 - mceval.decide(table, criterion, **options).p_none


@pytest.mark.parametrize(
    ("name", "value", "columns", "cases"),
    [
        ("tpr", 1, {"tp": 5, "fn": 0}, 50),
        ("Test recall (%)", 100, {"TP": 5, "FN": 0, "FP": 0, "TN": 40}, 50),
        ("specificity", 1, {"tp": 5, "fn": 0, "fp": 0, "tn": 4}, 40),
        ("solved", 1, {"tp": 5, "fn": 0, "fp": 0, "tn": 4}, 40),
        ("true_positive_rate", 1, {"n_test": 10, "n_train": 90}, 50),
        ("accuracy", 1, {"n_test": 10}, 50),
        ("solved", 1, {"n_test": 10}, 50),
        ("solved", 1, {}, 10),
    ],
)
def test_a_perfect_rate_is_only_as_sure_as_its_cases(name, value, columns, cases):
    criterion = Criterion(name, "max", limit=0.98 * value)
    assert p_feasible(perfect(name, value, **columns), criterion) == all_right(cases, 0.98)


@pytest.mark.parametrize("whole", [1, 100])
def test_a_rate_of_0_is_in_the_unit_of_its_criterion(whole):
    criterion = Criterion("fpr", "min", range=(0, whole), limit=0.02 * whole)
    assert p_feasible(perfect("fpr", 0, fp=0, tn=4), criterion) == all_right(40, 0.98)


def test_splits_of_one_data_set_count_each_case_once():
    """Ten test sets of 17 positives, each 34% of the data, hold 50 different ones."""
    table, criterion = perfect(key="run", tp=17, fn=0), Criterion("tpr", "max", limit=0.98)
    assert p_feasible(table, criterion, test_fraction=0.34) == all_right(50, 0.98)
    assert p_feasible(table, criterion, design="paired") == all_right(170, 0.98)
    notes = mceval.decide(table, criterion, design="paired").notes
    assert "new cases in every run" in " ".join(notes)


def test_a_rivals_step_shows_how_few_the_positives_are():
    table = pd.concat([perfect(), perfect(value=[1] * 9 + [0.5], candidate="b")]).assign(n_test=900)
    frame = mceval.decide(table, Criterion("tpr", "max", limit=0.9)).to_frame()
    assert frame["p_feasible"]["a"] == all_right(20, 0.9)


def test_luck_does_not_rule_out_that_a_perfect_rate_is_high():
    """The luckier of two is 0.56 standard errors high, which is half as many misses again."""
    tp = pd.Series([2] * 9 + [1])
    rival = perfect(value=tp / 2, candidate="b", tp=tp, fn=2 - tp)
    table = pd.concat([perfect(tp=2, fn=0), rival])
    chance = mceval.decide(table, Criterion("tpr", "max", limit=0.99)).outlook.p_feasible
    assert stats.beta.sf(1 - 0.01 / 1.8, 21, 1) < chance < stats.beta.sf(0.99, 21, 1)


def test_runs_that_succeed_or_fail_are_the_cases():
    table = pd.concat([perfect("won", key="run"), perfect("won", [0, 1] * 5, "run", candidate="b")])
    frame = mceval.decide(table, Criterion("won", "max", limit=0.9), design="paired").to_frame()
    assert frame["p_feasible"]["a"] == all_right(10, 0.9)


def test_a_miss_never_makes_a_rate_surer():
    chances = []
    for misses in range(4):
        fn = pd.Series([1] * misses + [0] * (10 - misses))
        table = perfect(value=1 - fn / 5, tp=5 - fn, fn=fn)
        chances.append(p_feasible(table, Criterion("tpr", "max", limit=0.93), draws=20_000))
    assert chances == sorted(chances, reverse=True)


def test_runs_that_happen_to_agree_keep_their_binomial_error():
    table = perfect(value=0.9, tp=18, fn=2)
    found = p_feasible(table, Criterion("tpr", "max", limit=0.88))
    assert found == pytest.approx(stats.beta.sf(0.88, 180.5, 20.5), abs=0.02)


def test_what_some_always_have_and_others_never_is_a_property():
    table = pd.concat([perfect("readable"), perfect("readable", 0, candidate="b")]).assign(n_test=9)
    assert mceval.decide(table, READABLE).to_frame()["p_feasible"].tolist() == [1, 0]


def test_what_everybody_always_has_must_be_stated():
    table = perfect("readable", n_test=10, n_train=90)
    assert "`values`" in " ".join(mceval.decide(perfect("readable"), READABLE).notes)
    assert p_feasible(table, Criterion("legible", "max", limit=1, values={"a": 1})) == 1


@pytest.mark.parametrize("name", ["accuracy", "recall", "x"])
@pytest.mark.parametrize("sizes", [{}, {"n_test": 30}])
def test_the_name_of_a_rate_changes_nothing(name, sizes):
    def chance(column):
        table = perfect(column, [1, 1, 29 / 30, 1, 0.9] * 2, **sizes)
        return p_feasible(table, Criterion(column, "max", limit=0.95), draws=2000)

    assert chance(name) == chance("solved")


@pytest.mark.parametrize("sizes", [{}, {"n_test": 100}])
def test_a_perfect_rate_beats_one_that_is_nearly_so(sizes):
    rivals = {"b": [1] * 9 + [0.99], "c": [0.98, 0.99] * 5, "d": np.linspace(0.5, 0.7, 10)}
    tables = [perfect(value=values, candidate=name, **sizes) for name, values in rivals.items()]
    table = pd.concat([perfect(**sizes), *tables])
    assert mceval.decide(table, Criterion("tpr", "max", range=(0, 1))).pick == ("a",)


@pytest.mark.parametrize(
    ("name", "values", "top"),
    [
        ("error_count", [0, 3] * 5, None),
        ("fit_time", [0, 0.4] * 5, None),
        ("x", [0, 0.004] * 5, None),
        ("error", [0, 30] * 5, 500),
        ("time_per_request", [20] * 10, None),
        ("test_error", [2.46] * 10, None),
    ],
)
def test_n_test_changes_nothing_about_what_is_no_rate(name, values, top):
    criterion = Criterion(name, "min", range=top and (0, top), limit=np.mean(values) * 1.05)
    plain, sized = (perfect(name, values, **size) for size in ({}, {"n_test": 10}))
    assert p_feasible(sized, criterion, draws=500) == p_feasible(plain, criterion, draws=500)


def test_n_test_gives_runs_that_happen_to_agree_their_binomial_error():
    table = perfect("accuracy", 0.9, n_test=20)
    found = p_feasible(table, Criterion("accuracy", "max", limit=0.88))
    assert found == pytest.approx(stats.beta.sf(0.88, 90.5, 10.5), abs=0.02)


def test_without_counts_the_verdict_on_data_sets_gives_no_probability():
    criterion = Criterion("tpr", "max", limit=0.98)
    verdict = mceval.decide(perfect(key="dataset"), criterion, draws=100).verdict
    assert "no telling how sure" in verdict
    assert "99%" not in verdict


def test_no_sample_shows_a_rate_to_be_perfect():
    decision = mceval.decide(perfect(tp=5, fn=0), Criterion("tpr", "max", limit=1), draws=500)
    assert (decision.best, decision.pick) == (("a",), ())
    assert "asks for a perfect rate" in decision.notes[-1]
