"""The network, against scikit-learn's checks and metrics and against known optima."""

import itertools

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, precision_score, recall_score, roc_auc_score, roc_curve
from sklearn.utils.estimator_checks import check_estimator

from mceval import Criterion, InputError
from mceval.classifiers import CEFNetClassifier

SMALL = {"n_hidden": 4, "max_iter": 80, "random_state": 0}


def needs(tpr=0.7, fpr=0.3):
    return [Criterion("tpr", "max", 2, limit=tpr), Criterion("fpr", "min", 3, limit=fpr)]


def bells(negatives=500, positives=500):
    """The quantiles of two unit normal distributions, at 0 and at 2."""
    x = [norm.ppf((np.arange(n) + 0.5) / n, at) for n, at in ((negatives, 0), (positives, 2))]
    return np.concatenate(x)[:, None], np.repeat([0, 1], [negatives, positives])


def test_it_passes_check_estimator_and_offers_no_probabilities():
    outcomes = check_estimator(CEFNetClassifier(**SMALL), on_skip=None)
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40
    assert not hasattr(CEFNetClassifier(), "predict_proba")


@pytest.mark.parametrize(
    "criteria",
    [
        needs(),
        needs(tpr=0.95, fpr=0.5),
        [Criterion("tpr", "max"), Criterion("fpr", "min", 0, limit=0.1)],
        [Criterion("tpr", "max", range=(0.7, 1)), Criterion("fpr", "min", range=(0, 0.4))],
    ],
)
@pytest.mark.parametrize("positives", [500, 60])
def test_it_comes_near_the_best_threshold(criteria, positives):
    """By Neyman and Pearson's lemma, no classifier of two such bells beats the best threshold."""
    X, y = bells(positives=positives)
    says = X.ravel() >= X
    every = {"tpr": says[:, y == 1].mean(axis=1), "fpr": says[:, y == 0].mean(axis=1)}
    total, allowed = 0, True
    for c in criteria:
        merit = np.interp(every[c.name], c.range or (0, 1), (0, 1)[:: c.sign])
        total += c.weight * merit / sum(each.weight for each in criteria)
        allowed &= c.limit is None or c.sign * every[c.name] >= c.sign * c.limit
    model = CEFNetClassifier(criteria, alpha=0.1, check_held_out=False, random_state=0).fit(X, y)
    assert model.measures_["cef"] > np.max(total * allowed) - 0.06


def test_it_learns_what_no_line_can():
    X = np.array(list(itertools.product([-2, -1, 1, 2], repeat=2)) * 5)
    y = X[:, 0] * X[:, 1] > 0
    assert CEFNetClassifier(alpha=0.01, random_state=0).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("label", ["benign", "malignant"])
def test_its_measures_are_the_real_ones_for_either_positive_class(label, tmp_path):
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X, y = X.iloc[:, :4], y.map({0: "malignant", 1: "benign"})
    path = tmp_path / "needs.toml"
    path.write_text('[criteria.TPR]\ngoal="max"\nlimit=0.97\n[criteria.precision]\ngoal="max"')
    model = CEFNetClassifier(path, pos_label=label, check_held_out=False, **SMALL).fit(X, y)
    actual, says = y == label, model.predict(X) == label
    tpr, precision = recall_score(actual, says), precision_score(actual, says)
    assert tpr >= 0.97
    assert model.measures_ == pytest.approx(
        {
            "accuracy": accuracy_score(actual, says),
            "tpr": tpr,
            "fpr": 1 - recall_score(~actual, ~says),
            "precision": precision,
            "cef": (tpr + precision) / 2,
        }
    )
    assert roc_auc_score(y, model.decision_function(X)) > 0.9


@pytest.mark.parametrize("strict", [("tpr", "max", 0, None, 1), ("fpr", "min", 0, None, 0)])
def test_a_limit_that_some_threshold_meets_is_met_despite_outliers(strict):
    X, y = bells(100, 100)
    y[[0, -1]] = 1, 0
    criteria = [Criterion("accuracy", "max"), Criterion(*strict)]
    assert CEFNetClassifier(criteria, check_held_out=False, **SMALL).fit(X, y).violations_ == ()


def test_a_range_out_of_reach_still_gives_a_useful_classifier():
    X, y = bells(100, 100)
    model = CEFNetClassifier([Criterion("accuracy", "max", range=(0.99, 1))], **SMALL).fit(X, y)
    assert model.score(X, y) == pytest.approx(norm.cdf(1), abs=0.02)


def test_a_strict_limit_on_noisy_labels_keeps_half_of_what_a_line_reaches():
    X, y = make_classification(400, 5, flip_y=0.1, random_state=0)
    fpr, tpr, _ = roc_curve(y, LogisticRegression().fit(X, y).decision_function(X))
    criteria = [Criterion("tpr", "max"), Criterion("fpr", "min", 0, limit=0.01)]
    model = CEFNetClassifier(criteria, check_held_out=False, random_state=0).fit(X, y)
    assert model.measures_["cef"] > tpr[fpr <= 0.01].max() / 2


def test_units_change_nothing_and_a_constant_feature_is_ignored():
    X, y = bells(50, 50)
    due = CEFNetClassifier(needs(), **SMALL).fit(X, y).predict(X)
    for other in (X * 1e-200, X * 1e200, X + 1e9):
        assert (CEFNetClassifier(needs(), **SMALL).fit(other, y).predict(other) == due).all()
    model = CEFNetClassifier(needs(), **SMALL).fit(np.c_[X, np.full(100, 0.1)], y)
    low, high = model.decision_function([[1, 0.1], [1, 1e300]])
    assert low == high


def test_limits_that_cannot_be_met_give_a_warning():
    X, y = [[0]] * 5 + [[1]] * 5, [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]
    with pytest.warns(ConvergenceWarning, match="No network that meets every limit"):
        model = CEFNetClassifier(needs(tpr=0.9), **SMALL).fit(X, y)
    assert model.violations_
    assert model.measures_["cef"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_hidden": 0}, "n_hidden is 0"),
        ({"max_iter": 3}, "max_iter is 3"),
        ({"alpha": -1}, "alpha is -1"),
        ({"alpha": float("nan")}, "alpha is nan"),
        ({"pos_label": "sick"}, "'ill' and 'well'"),
        ({"criteria": needs()}, "must be the positive class"),
        ({"criteria": [Criterion("Conditions", "min")]}, "only CEFRuleClassifier"),
        ({"criteria": [Criterion("acuracy", "max")]}, "Did you mean 'accuracy'"),
        ({"criteria": [Criterion("accuracy", "max", range=(0, 100))]}, "fraction"),
        ({"criteria": [Criterion("accuracy", "max", worst_of="ward")]}, "in the worst ward"),
        ({"criteria": [Criterion("accuracy", "max", column="f1")]}, "plain accuracy"),
        ({"criteria": [Criterion("accuracy", "max", limit=(0.5, 0.9))]}, "one side only"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        CEFNetClassifier(**options).fit([[0], [1]], ["ill", "well"])


def test_one_wild_value_is_named():
    X, y = make_classification(200, 4, random_state=0)
    X[7, 2] = 1e6
    with pytest.warns(UserWarning, match="column 2 lie so far out"):
        CEFNetClassifier(**SMALL).fit(X, y)
