"""Expected values are eq. 4.6 by hand, on scikit-learn's metrics."""

import pickle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import TunedThresholdClassifierCV

from mceval import Criterion, InputError
from mceval.classifiers import Payoffs, cef_scorer


class Echo(ClassifierMixin, BaseEstimator):
    """Its only feature is its prediction, or its probability of the second class."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.asarray(X)[:, 0]

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])


Y = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0])
PREDICTED = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0])  # TPR 3/4, FPR 2/5


def scored(criteria, y=Y, predicted=PREDICTED, **options):
    scorer = pickle.loads(pickle.dumps(cef_scorer(criteria, **options)))
    return scorer(Echo().fit(None, [0, 1]), np.asarray(predicted)[:, None], y)


def rates(tpr=None, fpr=None):
    return [Criterion("TPR", "max", 2, limit=tpr), Criterion("fpr", "min", 3, limit=fpr)]


def test_cef_with_inclusive_limits_and_a_plateau_beyond():
    assert scored(rates(0.75, 0.4)) == pytest.approx(0.4 * 0.75 + 0.6 * 0.6)
    assert scored(rates(0.75, 0.4), graded=True) == pytest.approx(0.66)
    assert scored(rates(0.8, 0.3)) == 0
    assert scored(rates(0.8, 0.3), graded=True) == pytest.approx(-0.05 - 0.1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("recall", metrics.recall_score(Y, PREDICTED)),
        ("sensitivity", 3 / 4),
        ("fnr", 1 / 4),
        ("specificity", 3 / 5),
        ("tnr", 3 / 5),
        ("precision", metrics.precision_score(Y, PREDICTED)),
        ("f1", metrics.f1_score(Y, PREDICTED)),
        ("accuracy", metrics.accuracy_score(Y, PREDICTED)),
        ("error", 3 / 9),
        ("balanced_accuracy", metrics.balanced_accuracy_score(Y, PREDICTED)),
        ("expected_value", 1 - 12 / 9 / 10),
    ],
)
def test_each_built_in_metric(name, expected):
    assert scored(Criterion(name, "max"), payoffs=Payoffs(fn=-10, fp=-1)) == pytest.approx(expected)


def test_a_metric_of_ones_own_and_another_positive_class():
    mcc = Criterion("mcc", "max", range=(-1, 1))
    assert scored(mcc, metrics={"mcc": metrics.matthews_corrcoef}) == pytest.approx(
        (1 + metrics.matthews_corrcoef(Y, PREDICTED)) / 2
    )
    assert scored(Criterion("tpr", "max"), pos_label=0) == pytest.approx(3 / 5)


def test_a_metric_of_ones_own_answers_for_what_its_criterion_asks():
    worst = Criterion("tpr", "max", range=(0, 1), worst_of="ward")
    assert scored(worst, metrics={"tpr": metrics.precision_score}) == pytest.approx(3 / 5)


def test_predicting_no_positive_scores_zero_not_nan():
    assert scored(Criterion("precision", "max"), predicted=[0] * 9) == 0


def tuned(criteria, y, **options):
    X = np.linspace(0, 1, 11)[:, None]
    search = TunedThresholdClassifierCV(
        Echo().fit(X, y),
        scoring=cef_scorer(criteria, **options),
        thresholds=np.arange(0.05, 1, 0.1),
        cv="prefit",
        refit=False,
    )
    return search.fit(X, y)


def test_a_tuned_threshold_is_the_best_that_qualifies():
    # By enumeration: a cut at 0.25 has TPR 1 and FPR 1/2; one at 0.65 has 4/5 and 0.
    y = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1])
    assert tuned(rates(), y).best_threshold_ == pytest.approx(0.65)
    strict = tuned(rates(tpr=0.9), y)
    assert (strict.best_threshold_, strict.best_score_) == pytest.approx((0.25, 0.4 + 0.6 / 2))
    named = np.where(y == 1, "sick", "healthy")
    assert tuned(rates(tpr=0.9), named, pos_label="sick").best_threshold_ == pytest.approx(0.25)
    nearest = tuned(rates(0.9, 0.1), y, graded=True)
    assert (nearest.best_threshold_, nearest.best_score_) == pytest.approx((0.65, -0.1))


@pytest.mark.parametrize(
    ("criterion", "options", "message"),
    [
        (Criterion("fit_time", "min"), {}, "best_by_cef"),
        (Criterion("readable", "max", values={"a": 1}), {}, "best_by_cef"),
        (Criterion("acuracy", "max"), {}, "Did you mean 'accuracy'"),
        (Criterion("tpr", "max", range=(0, 100), limit=70), {}, "fraction"),
        (Criterion("tpr", "max", limit=70), {}, "outside the range"),
        (Criterion("tpr", "max", worst_of="ward"), {}, "in the worst ward"),
        (Criterion("tpr", "max", statistic="p5"), {}, "only plain tpr"),
        (Criterion("tpr", "max", column="precision"), {}, "only plain tpr"),
        (Criterion("error", "min", per="cost"), {}, "only plain error"),
        (Criterion("accuracy", "max", repeats="all"), {}, "only plain accuracy"),
        (Criterion("expected_value", "max"), {}, "payoffs"),
        (Criterion("own", "max"), {"metrics": {"own": metrics.f1_score}}, "needs a range"),
        (
            Criterion("own", "max", range=(0, 0.1)),
            {"metrics": {"own": metrics.f1_score}},
            "Check the units",
        ),
        (Criterion("fpr", "min"), {"y": np.ones(9, dtype=int)}, "lacks a class"),
    ],
)
def test_bad_input_names_its_cause(criterion, options, message):
    with pytest.raises(InputError, match=message):
        scored(criterion, **options)
