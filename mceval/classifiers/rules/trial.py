"""The trial of notebook 10: learning for the requirements against choosing afterwards.

It lives in the package so that the notebook can rerun a slice of what data/objective/ holds.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from sklearn import datasets as shipped
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from mceval.base.errors import InputError, choose
from mceval.classifiers.metrics import false_positive_rate, true_positive_rate
from mceval.classifiers.refit import best_by_cef
from mceval.classifiers.rules.classifier import CEFRuleClassifier
from mceval.classifiers.runner import run_experiment
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import Criteria, read_criteria

FOLDS, REPEATS, INNER_FOLDS = 5, 3, 3
MARGIN = 0.05
RULE_SHAPES = ((1, 1), (1, 2), (2, 2), (2, 3), (4, 4))  # rules × conditions
TREE_LEAVES = (2, 3, 4, 6, 8, 12)
POSITIVE_WEIGHTS = (1, 2, 4, 8, 16)
COLUMNS = ["candidate", "dataset", "run", "fold", "n_train", "n_test"]
COLUMNS += ["accuracy", "tpr", "fpr", "conditions"]


def problems() -> dict[str, tuple[pd.DataFrame, "pd.Series[int]"]]:
    """One two-class problem from each of five data sets that ship with scikit-learn."""
    frames = {"return_X_y": True, "as_frame": True}
    sources: dict[str, Any] = {
        "breast cancer": (shipped.load_breast_cancer(**frames), lambda y: y == 0),  # malignant
        "diabetes": (shipped.load_diabetes(scaled=False, **frames), lambda y: y > y.median()),
        "digits": (shipped.load_digits(**frames), lambda y: y == 8),
        "iris": (shipped.load_iris(**frames), lambda y: y == 1),  # versicolor
        "wine": (shipped.load_wine(**frames), lambda y: y == 1),
    }
    return {name: (X, positive(y).astype(int)) for name, ((X, y), positive) in sources.items()}


def conditions(model: Any, X: object = None, y: object = None) -> int:
    """A scorer for size. A tree's split counts once, though several of its paths pass it."""
    model = getattr(model, "best_estimator_", model)
    return int(model.rules_.size if hasattr(model, "rules_") else model.get_n_leaves() - 1)


def stricter(criteria: Criteria, margin: float) -> list[Criterion]:
    """The criteria with each limit moved by `margin` towards the better end."""
    return [
        replace(c, limit=round(c.sides[c.sign] + c.sign * margin, 12)) if c.sides else c
        for c in read_criteria(criteria)
    ]


def contenders(criteria: Criteria, seed: int) -> dict[str, Any]:
    """The five ways to a readable classifier. Those that choose do so inside the training part."""
    needs = read_criteria(criteria)
    for_accuracy = CEFRuleClassifier([Criterion("accuracy", "max")])
    shapes = [{"max_rules": [rules], "max_conditions": [each]} for rules, each in RULE_SHAPES]
    trees = {
        "max_leaf_nodes": TREE_LEAVES,
        "class_weight": [{0: 1, 1: weight} for weight in POSITIVE_WEIGHTS],
    }
    choosing = {
        "scoring": {
            "tpr": make_scorer(true_positive_rate),
            "fpr": make_scorer(false_positive_rate),
            "conditions": conditions,
        },
        "refit": best_by_cef(needs, if_none="nearest"),
        "cv": StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=seed),
        "error_score": "raise",
    }
    # The trial holds out data of its own, so the learners need not.
    return {
        "CEF rules": CEFRuleClassifier(needs, check_held_out=False),
        "CEF rules, margin": CEFRuleClassifier(stricter(needs, MARGIN), check_held_out=False),
        "accuracy rules": for_accuracy,
        "chosen rules": GridSearchCV(for_accuracy, shapes, **choosing),
        "chosen tree": GridSearchCV(DecisionTreeClassifier(), trees, **choosing),
    }


def run_trial(
    criteria: Criteria,
    *,
    candidates: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    repeats: int = REPEATS,
    seed: int = 0,
    progress: bool = False,
    training: bool = False,
) -> pd.DataFrame:
    """Held-out results of repeated cross-validation. A slice gives the same rows as the whole.

    `training` adds the TPR and FPR on the training part, which only the rule learner records.
    """
    trained = {f"train_{name}": partial(_in_training, name) for name in ("tpr", "fpr") if training}
    with warnings.catch_warnings():
        # A learner that misses a limit in training still hands in its nearest miss.
        warnings.simplefilter("ignore", ConvergenceWarning)
        table = run_experiment(
            _only(contenders(criteria, seed), candidates, "candidate"),
            _only(problems(), datasets, "data set"),
            cv=RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed),
            scoring={"accuracy": "accuracy", "conditions": conditions, **trained},
            seed=seed,
            progress=progress,
        )
    if failures := [message for message in table["failure"] if message]:
        raise InputError(f"A fit failed, so the trial is incomplete. {failures[0]}")
    whole = dict.fromkeys(["run", "fold", "n_train", "n_test", "conditions"], int)
    return table[[*COLUMNS, *trained]].astype(whole)


def _in_training(name: str, model: CEFRuleClassifier, X: object, y: object) -> float:
    return model.measures_[name]


def _only(everything: dict[str, Any], names: Sequence[str] | None, what: str) -> dict[str, Any]:
    chosen = [choose(name, everything, what) for name in names or everything]
    return {name: everything[name] for name in chosen}
