"""The safety distance, against SciPy's exact intervals and populations whose truth is known."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.exceptions import ConvergenceWarning

from mceval import Criterion, InputError
from mceval.classifiers import CEFNetClassifier
from mceval.classifiers.aims import FRACTION, RATES, bind
from mceval.classifiers.rules import CEFRuleClassifier
from mceval.classifiers.safety import keep_distance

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


def at_the_edge(X, positive, aim):
    return lambda examples: examples[:, 0] >= edge(X, positive, aim)


def test_a_limit_holds_about_as_often_as_stated_where_a_coin_toss_decided_before():
    scale, held = bind(SCREENING, RANGES), []
    for seed in range(100):
        X, y = bells(300, seed)
        aim, _ = keep_distance(at_the_edge, X, y, scale, 0.9, seed)
        held.append([norm.sf(edge(X, y, each), loc=2) >= 0.85 for each in (scale, aim)])
    without, with_distance = np.mean(held, axis=0)
    assert without < 0.65
    assert with_distance >= 0.85


def test_the_evidence_comes_from_examples_that_the_model_never_saw():
    def memorize(X, positive, aim):
        return lambda examples: np.isin(examples[:, 0], X[positive, 0])

    _, evidence = keep_distance(memorize, *bells(100), bind(SCREENING, RANGES), 0.9, 0)
    assert evidence.loc["tpr", ["training", "held_out", "shown"]].tolist() == [1, 0, False]


def test_each_rate_is_bounded_on_its_own_cases():
    X, y = bells(200)
    says = X[:, 0] > 0.7
    limits = [Criterion(name, "max", limit=0.5) for name in ("accuracy", "tpr", "precision")]
    scale = bind([*limits, Criterion("fpr", "min", limit=0.5)], RANGES)
    aim, evidence = keep_distance(lambda *_: lambda X: X[:, 0] > 0.7, X, y, scale, 0.95, 0)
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
