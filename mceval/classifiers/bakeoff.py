"""The entrants and the data sets of the bake-off: Domingos's five families of learners."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import datasets
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state

from mceval.base.tolerance import Floats
from mceval.classifiers.learner import BinaryClassifier

FAMILIES = {
    "Naive Bayes": "Bayesians",
    "Decision tree": "symbolists",
    "5 neighbours": "analogizers",
    "SVM": "analogizers",
    "Evolved line": "evolutionaries",
    "Neural network": "connectionists",
    "Majority": "baseline",
}


def learners() -> dict[str, Any]:
    """One untuned configuration of each learner, scaled where it needs that, and a baseline."""
    network = MLPClassifier((16,), learning_rate_init=0.01, tol=1e-3, max_iter=1000)
    return {
        "Naive Bayes": GaussianNB(),
        "Decision tree": DecisionTreeClassifier(max_depth=4),
        "5 neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(5)),
        "SVM": make_pipeline(StandardScaler(), SVC()),
        "Evolved line": make_pipeline(StandardScaler(), EvolvedLinearClassifier()),
        "Neural network": make_pipeline(StandardScaler(), network),
        "Majority": DummyClassifier(strategy="most_frequent"),
    }


def two_class_problems() -> dict[str, tuple[Floats, NDArray[np.intp]]]:
    """The five real data sets that scikit-learn ships with one target, each with 1 as positive."""
    positives = {
        "tumours": (datasets.load_breast_cancer, lambda y: y == 0),  # malignant
        "diabetes": (datasets.load_diabetes, lambda y: y > np.median(y)),  # faster progression
        "digits": (datasets.load_digits, lambda y: y % 2 == 1),  # odd
        "iris": (datasets.load_iris, lambda y: y == 1),  # versicolor
        "wine": (datasets.load_wine, lambda y: y == 1),  # the second cultivar
    }
    problems = {}
    for name, (load, is_positive) in positives.items():
        X, y = load(return_X_y=True)
        problems[name] = (X, is_positive(y).astype(np.intp))  # type: ignore[no-untyped-call]
    return problems


class EvolvedLinearClassifier(BinaryClassifier):
    """A linear rule for two classes, bred for training accuracy, as scikit-learn breeds none.

    It is a (μ/μ, λ) evolution strategy: each generation mutates one parent, and the mean of the
    fittest quarter of the offspring is the next parent. It expects scaled features.
    """

    def __init__(self, offspring: int = 40, generations: int = 60, random_state: Any = None):
        self.offspring = offspring
        self.generations = generations
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Evolve the weights."""
        features, positive, self.classes_, _ = self._examples(X, y)
        rng = check_random_state(self.random_state)
        inputs = np.column_stack([features, np.ones(len(features))])
        parent = np.zeros(inputs.shape[1])
        for _ in range(self.generations):
            # The step stays the same while the parent grows, so the search narrows by itself.
            children = parent + rng.standard_normal((self.offspring, len(parent)))
            correct = ((children @ inputs.T > 0) == positive).sum(axis=1)
            fittest = np.argsort(-correct, kind="stable")[: max(1, self.offspring // 4)]
            parent = children[fittest].mean(axis=0)
        self.coef_, self.intercept_ = parent[:-1], parent[-1]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Positive where the second class is predicted."""
        return np.asarray(self._features(X) @ self.coef_ + self.intercept_)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each example."""
        positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[positive.astype(int)])
