"""The experiments in `saved/`, which hold mceval's objects in every place that a description can.

The version that a folder is named after wrote it, by running this file with the folder as its
argument. Never write one again. This file must stay importable by those versions.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB

import mceval
from mceval import Criterion, classifiers
from mceval.classifiers import Payoffs, best_by_cef, cef_scorer, run_experiment
from mceval.classifiers.rules import CEFRuleClassifier

Y = np.arange(40) % 2
X = np.column_stack([np.arange(40) % 7 + 3 * Y, np.arange(40) % 5]).astype(float)
SMALL = {"population_size": 20, "n_generations": 3, "random_state": 0}


def criteria(limit=0.5, **more):
    return [Criterion("tpr", "max", 2, limit=limit, **more), Criterion("fpr", "min")]


def search(criteria, **options):
    scoring = {"tpr": "recall", "fpr": make_scorer(classifiers.false_positive_rate)}
    refit = best_by_cef(criteria, if_none="nearest", **options)
    return GridSearchCV(GaussianNB(), {"var_smoothing": [0.1]}, scoring=scoring, refit=refit, cv=2)


def frozen(criteria):
    """A fitted model that breaks a limit, and so holds a Violation."""
    strict = [*criteria, Criterion("accuracy", "max", limit=1)]
    with warnings.catch_warnings(action="ignore"):
        return FrozenEstimator(CEFRuleClassifier(strict, **SMALL).fit(X, Y))


def closure(criteria, error=mceval.InputError):
    """A scorer of the user's own, with a Criterion and a class that has moved in its closure."""

    def score(model, X, y):
        if not criteria:
            raise error
        return criteria[0].weight * model.score(X, y)

    return score


def run(folder, candidates, scoring="accuracy", progress=False):
    return run_experiment(
        candidates, (X, Y), cv=2, scoring=scoring, folder=folder, progress=progress
    )


def first(criteria):
    """Each experiment's candidates and scorers, in what version 0.1.0 had."""
    scorer = cef_scorer(criteria, payoffs=Payoffs(fn=-2))
    return {
        "scorer": [{"tuned": TunedThresholdClassifierCV(GaussianNB(), scoring=scorer, cv=2)}],
        "refit": [{"search": search(criteria)}],
        "unnamed": [[CEFRuleClassifier(criteria, max_rules=n, **SMALL) for n in (1, 4)]],
        "frozen": [{"frozen": frozen(criteria)}],
        "closure": [{"bayes": GaussianNB()}, {"own": closure(criteria)}],
    }


def second(criteria):
    """One more, with what version 0.2.0 added."""
    guessed = mceval.read_criteria(Path(__file__).with_name("guessed.toml"))
    candidates = {
        "network": classifiers.CEFNetClassifier(criteria, n_hidden=2, random_state=0),
        "safe": CEFRuleClassifier(criteria, confidence=0.5, **SMALL),
        "search": search(criteria, by="expected"),
    }
    return {"additions": [candidates, {"cef": cef_scorer(guessed)}]}


def race(folder, budget=None, seed=0):
    """The race, and each evaluation that it paid for."""
    paid = []

    def evaluate(names, batch):
        pairs = [(name, case) for name in names for case in batch]
        paid.extend(pairs)
        return [{"model": m, "case": c, "accuracy": int(c % 5 != len(m))} for m, c in pairs]

    needs = [Criterion("accuracy", "max", range=(0, 1))]
    options = {"batch": 10, "budget": budget, "seed": seed, "folder": folder, "progress": False}
    return mceval.race(evaluate, ["a", "bb"], needs, range(30), **options), paid


if __name__ == "__main__":
    out, experiments = Path(sys.argv[1]), first(criteria())
    if out.name != "0.1.0":
        experiments |= second(criteria(margin=0.1))
        race(out / "race", budget=40)
    for name, arguments in experiments.items():
        run(out / name, *arguments)
