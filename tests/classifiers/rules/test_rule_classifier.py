"""The rule learner, against exhaustive search, planted rules and scikit-learn's metrics."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.utils.estimator_checks import check_estimator

from mceval import Criterion, InputError
from mceval.classifiers import aims
from mceval.classifiers.rules import (
    CEFRuleClassifier,
    Condition,
    RuleSet,
    classifier,
    measure_function,
)

ACCURACY = [Criterion("accuracy", "max")]
QUICK = {"population_size": 60, "n_generations": 20, "random_state": 0}


def needs(tpr=0.7, fpr=0.3):
    return [
        Criterion("tpr", "max", 2, limit=tpr),
        Criterion("fpr", "min", 3, limit=fpr),
        Criterion("conditions", "min", 1),
    ]


def noisy(seed, n=150):
    random = np.random.RandomState(seed)
    X = random.randint(6, size=(n, 3))
    return X, (X[:, 0] + X[:, 1] + random.randint(4, size=n) > 7).astype(int)


@pytest.fixture(scope="module")
def planted():
    X = pd.DataFrame(itertools.product(range(6), repeat=4), columns=["age", "dose", "bmi", "day"])
    return X, np.where((X.age > 3) | ((X.dose <= 1) & (X.bmi > 2)), "ill", "well")


def test_it_passes_check_estimator():
    outcomes = check_estimator(CEFRuleClassifier(**QUICK), on_skip=None)
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


def test_it_finds_planted_rules_and_prints_them(planted):
    model = CEFRuleClassifier(needs(), pos_label="ill", random_state=0).fit(*planted)
    assert str(model.rules_).splitlines() == [
        "IF age > 3.5 THEN ill",
        "IF dose <= 1.5 AND bmi > 2.5 THEN ill",
        "OTHERWISE well",
    ]
    assert list(model.predict(planted[0])) == list(planted[1])
    assert model.measures_["cef"] == pytest.approx((2 + 3 + 17 / 20) / 6)


@pytest.mark.parametrize("seed", range(4))
def test_it_reaches_the_optimum_of_exhaustive_search(seed):
    X, y = noisy(seed)
    tests = [side for j in range(3) for t in range(5) for side in (X[:, j] > t, X[:, j] <= t)]
    rules = np.array(
        [np.zeros(len(y), bool), *tests, *(a & b for a, b in itertools.combinations(tests, 2))]
    )
    size = np.array([0] + [1] * 30 + [2] * 435)
    covered = rules[:, None] | rules[None]
    tpr, fpr = covered[..., y == 1].mean(axis=-1), covered[..., y == 0].mean(axis=-1)
    score = (2 * tpr + 3 * (1 - fpr) + 1 - (size[:, None] + size) / 20) / 6
    best = score[(tpr >= 0.8) & (fpr <= 0.3)].max()
    model = CEFRuleClassifier(needs(tpr=0.8), max_rules=2, max_conditions=2, random_state=0)
    model.set_params(check_held_out=False)
    assert model.fit(X, y).measures_["cef"] == pytest.approx(best)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([20, 63, 64, 65, 128, 200]))
def test_bit_counts_agree_with_plain_metrics_of_the_predictions(seed, n):
    X, y = noisy(seed, n)
    y[:2] = 0, 1
    model = CEFRuleClassifier(**QUICK).fit(X, y)
    predicted = model.predict(X)
    plain = measure_function(X, y, predicted, model.rules_.size)
    plain["cef"] = plain.pop("mf")
    assert model.measures_ == pytest.approx(
        plain
        | {
            "accuracy": accuracy_score(y, predicted),
            "tpr": recall_score(y, predicted),
            "fpr": 1 - recall_score(y, predicted, pos_label=0),
            "precision": precision_score(y, predicted, zero_division=0),
            "conditions": model.rules_.size,
        }
    )
    assert (model.history_.fitness.diff().dropna() > -1e-9).all()


def test_the_printed_rules_are_the_model():
    X, y = load_breast_cancer(return_X_y=True)
    model = CEFRuleClassifier(ACCURACY, **QUICK).fit(X, y)
    table = pd.DataFrame(X).add_prefix("x")
    lines = str(model.rules_).splitlines()[:-1]
    query = " or ".join(line[3:].removesuffix(" THEN 1").replace("AND", "and") for line in lines)
    assert list(table.eval(query)) == list(model.predict(X) == 1)


def test_the_shortfall_leads_off_the_plateau(planted):
    strict = CEFRuleClassifier(needs(1, 0), pos_label="ill", n_generations=30, random_state=0)
    assert strict.set_params(check_held_out=False).fit(*planted).violations_ == ()
    assert strict.history_.fitness.iloc[0] < 0 < strict.history_.fitness.iloc[-1]
    with pytest.warns(ConvergenceWarning):
        strict.set_params(graded=False).fit(*planted)
    assert (strict.history_.fitness == 0).all()


def test_limits_that_cannot_be_met_give_the_nearest_miss_and_a_warning():
    X, y = [[0]] * 5 + [[1]] * 5, [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]
    with pytest.warns(ConvergenceWarning, match="tpr 0.8 is 0.1 below the limit 0.9"):
        model = CEFRuleClassifier(needs(tpr=0.9), **QUICK).fit(X, y)
    assert str(model.rules_) == "IF x0 > 0.5 THEN 1\nOTHERWISE 0"
    assert model.measures_["cef"] == 0


def test_constant_features_give_the_larger_class():
    for y in ([0, 0, 0, 1], [1, 1, 1, 0]):
        model = CEFRuleClassifier(**QUICK).fit([[7]] * 4, y)
        assert list(model.predict([[7], [99]])) == [y[0]] * 2
        assert str(model.rules_) == f"ALWAYS {y[0]}"


def test_units_and_last_bits_change_nothing(monkeypatch):
    X, y = noisy(0)
    model = CEFRuleClassifier(needs(), **QUICK)
    due = model.fit(X, y).predict(X)
    rules = model.rules_
    assert list(model.fit(X * [1e-9, 1, 1e15], y).predict(X * [1e-9, 1, 1e15])) == list(due)
    exact, random = aims.cef, np.random.RandomState(0)
    monkeypatch.setattr(
        aims, "cef", lambda v, s: exact(v, s) * (1 + random.uniform(-4e-16, 4e-16, len(v)))
    )
    assert model.fit(X, y).rules_ == rules


def test_criteria_come_from_a_file_in_any_letter_case(tmp_path):
    path = tmp_path / "needs.toml"
    path.write_text(
        '[criteria.Accuracy]\ngoal="max"\n[criteria.CONDITIONS]\ngoal="min"\nweight=0\nlimit=2'
    )
    assert CEFRuleClassifier(path, **QUICK).fit(*noisy(0)).rules_.size == 2


def test_names_stay_text():
    rules = RuleSet(((Condition(0, False, 1000.0, "a\x1b[2J"),),), "y\nes", "no")
    assert str(rules) == "IF a\\x1b[2J <= 1000 THEN y\\nes\nOTHERWISE no"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_rules": 0}, "max_rules is 0"),
        ({"n_generations": 1.5}, "whole number"),
        ({"graded": "no"}, "True or False"),
        ({"pos_label": "sick"}, "'ill' and 'well'"),
        ({"criteria": needs()}, "must be the positive class"),
        ({"criteria": [Criterion("acuracy", "max")]}, "Did you mean 'accuracy'"),
        ({"criteria": [Criterion("accuracy", "max", range=(0, 100))]}, "fraction"),
        ({"criteria": [Criterion("accuracy", "max", limit=80)]}, "outside the range"),
        ({"criteria": [Criterion("accuracy", "max", values={"a": 1})]}, "name candidates"),
        ({"criteria": [Criterion("tpr", "max"), Criterion("TPR", "max")]}, "stated 2 times"),
    ],
)
def test_bad_settings_are_named(planted, options, message):
    with pytest.raises(InputError, match=message):
        CEFRuleClassifier(**options).fit(*planted)


def test_too_much_data_is_refused(planted, monkeypatch):
    monkeypatch.setattr(classifier, "MOST_BITS", 8_000_000)
    with pytest.raises(InputError, match="1,296 examples with 20 thresholds"):
        CEFRuleClassifier().fit(*planted)
