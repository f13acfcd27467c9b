"""Held-out limits and the safety distance, against SciPy, scikit-learn and known populations."""

import pickle
import warnings
from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from mceval import Criterion, InputError
from mceval.classifiers import CEFNetClassifier
from mceval.classifiers.aims import FRACTION, RATES, bind
from mceval.classifiers.rules import CEFRuleClassifier
from mceval.classifiers.safety import CrossValidation

SCREENING = [Criterion("tpr", "max", 1, limit=0.85), Criterion("fpr", "min", 3, limit=0.6)]
RANGES = dict.fromkeys(RATES, FRACTION)
each_learner = pytest.mark.parametrize(
    "learner",
    [
        partial(CEFNetClassifier, n_hidden=2, max_iter=60, random_state=0),
        partial(
            CEFRuleClassifier, max_rules=1, population_size=30, n_generations=8, random_state=0
        ),
    ],
    ids=["network", "rules"],
)


def bells(n, seed=0, apart=2):
    y = np.arange(n) % 2 == 1
    return (np.random.RandomState(seed).normal(size=n) + apart * y)[:, None], y


def edge(X, positive, aim):
    """The threshold of a learner that stops right at its limit on TPR."""
    return np.quantile(X[positive, 0], 1 - aim.limit[0], method="lower")


def at_the_edge(X, positive, aim, random):
    return lambda examples: examples[:, 0] >= edge(X, positive, aim)


def test_a_limit_holds_about_as_often_as_stated_where_a_coin_toss_decided_before():
    scale, held = bind(SCREENING, RANGES), []
    for seed in range(100):
        X, y = bells(300, seed)
        aim, _ = CrossValidation(at_the_edge, X, y, scale, seed).keep_distance(0.9)
        held.append([norm.sf(edge(X, y, each), loc=2) >= 0.85 for each in (scale, aim)])
    without, with_distance = np.mean(held, axis=0)
    assert without < 0.65
    assert with_distance >= 0.85


def test_the_evidence_comes_from_examples_that_the_model_never_saw():
    def memorize(X, positive, aim, random):
        return lambda examples: np.isin(examples[:, 0], X[positive, 0])

    folds = CrossValidation(memorize, *bells(100), bind(SCREENING, RANGES), 0)
    _, evidence = folds.keep_distance(0.9)
    assert evidence.loc["tpr", ["training", "held_out", "shown"]].tolist() == [1, 0, False]


def test_each_rate_is_bounded_on_its_own_cases():
    X, y = bells(200)
    says = X[:, 0] > 0.7
    limits = [Criterion(name, "max", limit=0.5) for name in ("accuracy", "tpr", "precision")]
    scale = bind([*limits, Criterion("fpr", "min", limit=0.5)], RANGES)
    folds = CrossValidation(lambda *_: lambda X: X[:, 0] > 0.7, X, y, scale, 0)
    aim, evidence = folds.keep_distance(0.95)
    outcomes = {"accuracy": says == y, "tpr": says[y], "precision": y[says], "fpr": says[~y]}
    for name, hits in outcomes.items():
        interval = binomtest(hits.sum(), len(hits)).proportion_ci(0.9)
        due = interval.high if name == "fpr" else interval.low
        assert evidence.bound[name] == pytest.approx(due)
    assert aim.limit.tolist() == [0.5] * 4


@each_learner
def test_both_learners_keep_a_distance_and_answer_to_the_stated_limits(learner):
    X, y = bells(400)
    model = learner(SCREENING, confidence=0.95).fit(X, y)
    assert model.safety_.shown.all()
    assert model.safety_.trained_for["tpr"] > 0.85
    assert model.predict(norm.ppf(np.arange(1, 1000) / 1000, 2)[:, None]).mean() >= 0.85
    tpr, fpr = (model.predict(X[y == label]).mean() for label in (True, False))
    assert model.measures_["cef"] == pytest.approx((tpr + 3 * (1 - fpr)) / 4)
    assert not hasattr(model.set_params(confidence=None).fit(X, y), "safety_")


@each_learner
def test_too_few_examples_are_said_to_be_so(learner):
    """0.85¹⁴ is above 0.1, and 0.85¹⁵ below."""
    with pytest.warns(ConvergenceWarning, match="takes 15 positive examples, not 14"):
        model = learner(SCREENING, confidence=0.9).fit(*bells(28, apart=50))
    assert model.safety_.shown.tolist() == [False, True]
    assert learner(SCREENING, confidence=0.9).fit(*bells(30, apart=50)).safety_.shown.all()


@each_learner
@pytest.mark.parametrize(
    ("limit", "apart", "message"), [(0.85, 0, "may truly be"), (1, 50, "No sample can show")]
)
def test_limits_out_of_reach_are_not_shown(learner, limit, apart, message):
    criteria = [Criterion("tpr", "max", limit=limit), SCREENING[1]]
    with pytest.warns(ConvergenceWarning) as caught:
        model = learner(criteria, confidence=0.9).fit(*bells(100, apart=apart))
    assert message in str(caught[-1].message)
    assert not model.safety_.shown.all()


def test_a_limit_on_size_gets_no_distance():
    criteria = [*SCREENING, Criterion("conditions", "min", 0, limit=1)]
    model = CEFRuleClassifier(criteria, confidence=0.9, n_generations=2, random_state=0)
    assert list(model.fit(*bells(60, apart=50)).safety_.index) == ["tpr", "fpr"]
    assert model.rules_.size == 1


def fit_quietly(model, X, y):
    with warnings.catch_warnings(action="error"):
        return model.fit(X, y)


@pytest.mark.parametrize("confidence", [None, 0.9])
@pytest.mark.parametrize(
    "learner",
    [
        partial(CEFNetClassifier, max_iter=60),
        partial(CEFRuleClassifier, population_size=100, n_generations=40),
    ],
    ids=["network", "rules"],
)
def test_limits_that_are_met_by_fitting_noise_are_listed_as_broken(learner, confidence):
    """The labels are independent of the features, so any model's true TPR equals its FPR."""
    X, y = np.random.RandomState(0).normal(size=(60, 20)), np.arange(60) % 2
    needs = [Criterion("tpr", "max", limit=0.7), Criterion("fpr", "min", limit=0.3)]
    with pytest.warns(ConvergenceWarning, match="(?i)held.out"):
        model = learner(needs, confidence=confidence, random_state=0).fit(X, y)
    assert model.measures_["cef"] > 0
    assert {violation.dataset for violation in model.violations_} == {"held-out data"}


def test_held_out_violations_are_those_of_scikit_learns_cross_validation():
    X, y = bells(90, apart=1)
    nearest = KNeighborsClassifier(1)
    limits = [Criterion("tpr", "max", limit=0.9), Criterion("precision", "max", limit=0.9)]
    limits += [Criterion("fpr", "min", limit=0.1), Criterion("accuracy", "max", limit=0.1)]

    def learn(X, positive, aim, random):
        return nearest.fit(X, positive).predict

    with pytest.warns(ConvergenceWarning, match="3-fold cross-validation"):
        found = CrossValidation(learn, X, y, bind(limits, RANGES), 0).check(())
    says = cross_val_predict(nearest, X, y, cv=StratifiedKFold(3, shuffle=True, random_state=0))
    due = {"tpr": recall_score(y, says), "precision": precision_score(y, says)}
    due["fpr"] = recall_score(~y, says)
    assert {each.criterion: each.value for each in found} == pytest.approx(due)


@each_learner
def test_limits_that_hold_give_no_warning(learner):
    assert fit_quietly(learner(SCREENING), *bells(100, apart=50)).violations_ == ()


@each_learner
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_check_changes_neither_the_model_nor_the_callers_generator(learner):
    outcomes = []
    for checked in (True, False):
        random = np.random.RandomState(0)
        model = learner(SCREENING, check_held_out=checked, random_state=random).fit(*bells(100))
        outcomes.append([*model.predict(bells(1000, seed=1)[0]), random.rand()])
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    ("criteria", "checked", "searches"),
    [
        (SCREENING, True, 4),
        (SCREENING, False, 1),
        ([Criterion("tpr", "max"), Criterion("conditions", "min", limit=2)], True, 1),
    ],
)
def test_only_a_limit_on_a_rate_costs_more_fits(criteria, checked, searches):
    sizes = []

    class Counting(CEFRuleClassifier):
        def _search(self, X, *more):
            sizes.append(len(X))
            return super()._search(X, *more)

    model = Counting(criteria, check_held_out=checked, n_generations=2, random_state=0)
    model.fit(*bells(60, apart=50))
    assert sizes == [60, 40, 40, 40][:searches]


@each_learner
@pytest.mark.parametrize(
    ("positives", "message"),
    [(1, "none can be held out"), (2, "5 positive examples, not 2"), (4, "examples, not 4")],
)
def test_a_class_too_small_to_judge_a_limit_is_said_to_be_so(learner, positives, message):
    """A TPR of 0.85 more often than not finds 4 positives of 4, but not 5 of 5."""
    X, y = bells(40, apart=50)
    few, enough = (~y | (y.cumsum() <= count) for count in (positives, 5))
    with pytest.warns(ConvergenceWarning, match=message):
        model = learner(SCREENING).fit(X[few], y[few])
    assert model.score(X[few], y[few]) == 1
    assert fit_quietly(learner(SCREENING), X[enough], y[enough]).violations_ == ()


@each_learner
def test_a_learner_pickled_before_the_check_existed_has_it_on(learner):
    old = learner()
    del old.__dict__["check_held_out"]
    assert pickle.loads(pickle.dumps(old)).get_params()["check_held_out"] is True
    with pytest.raises(InputError, match="check_held_out is 'no'"):
        learner(check_held_out="no").fit(*bells(20))


def test_a_rule_learner_pickled_before_the_option_existed_has_it_off():
    old = CEFRuleClassifier()
    del old.__dict__["confidence"]
    assert pickle.loads(pickle.dumps(old)).get_params()["confidence"] is None


@each_learner
@pytest.mark.parametrize(
    ("criteria", "confidence", "n", "message"),
    [
        (SCREENING, 90, 20, "confidence is 90"),
        (SCREENING, True, 20, "confidence is True"),
        (SCREENING, "high", 20, "confidence is 'high'"),
        (None, 0.9, 20, "state none"),
        (SCREENING, 0.9, 9, "only 4 examples"),
    ],
)
def test_bad_settings_are_named(learner, criteria, confidence, n, message):
    with pytest.raises(InputError, match=message):
        learner(criteria, confidence=confidence).fit(*bells(n))
