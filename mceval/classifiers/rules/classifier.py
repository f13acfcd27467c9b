"""The rule learner as a scikit-learn classifier."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from mceval.base.checks import flag, whole
from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats
from mceval.classifiers.aims import bind, fitness
from mceval.classifiers.learner import CEFClassifier
from mceval.classifiers.rules.cuts import Cuts
from mceval.classifiers.rules.measures import measure_criteria
from mceval.classifiers.rules.objective import RANGES, Integers, Objective
from mceval.classifiers.rules.ruleset import Condition, RuleSet
from mceval.classifiers.rules.search import evolve, prune
from mceval.classifiers.safety import Predict
from mceval.criteria.file import Criteria
from mceval.criteria.scale import Scale

_COUNTS = {
    "max_rules": (1, 20),
    "max_conditions": (1, 20),
    "n_thresholds": (1, 1000),
    "n_neighbors": (1, 100),
    "population_size": (2, 10_000),
    "n_generations": (0, 10_000),
}
MOST_BITS = 4 * 10**9  # 500 MB of packed answers


class CEFRuleClassifier(CEFClassifier):
    """A two-class rule set, evolved to maximize CEF on the training data.

    The search often ends right at a limit, and new data then break it. So ``fit`` also judges each
    limit on a rate by cross-validation.

    Args:
        criteria: Criteria, or the path of a criteria file. Each names one of accuracy, tpr, fpr,
            precision, similarity and simplicity (range 0..1 by default), or conditions (0..20).
            By default, those of ``measure_function``.
        pos_label: The class that the rules describe. By default the second in sorted order; with
            tpr, fpr or precision it must be stated, unless the labels are 0 and 1 or −1 and 1.
        confidence: A level such as 0.9. The search then aims at stricter limits, until
            cross-validation shows the stated ones to hold with this confidence, and warns if it
            cannot. That takes 6 to 26 searches.
        check_held_out: False skips the cross-validation of the limits, which takes 3 more fits
            and never changes the model. With ``confidence`` it has no effect.
        max_rules: The most rules in the set.
        max_conditions: The most conditions in one rule.
        n_thresholds: The most thresholds to try on one feature.
        n_neighbors: How many neighbours of each example similarity looks at.
        population_size: How many rule sets survive, and how many are bred, in each generation.
        n_generations: How many generations to breed.
        graded: If True, a rule set that breaks a limit scores minus its distance to the limits,
            which leads the search towards them. If False it scores CEF's flat 0.
        random_state: A seed. The same seed and data give the same rules on any machine.

    Attributes:
        rules_: The ``RuleSet``. Print it to read it. Features take a DataFrame's column names.
        measures_: Its metrics on the training data, and their ``cef``.
        violations_: The limits that it breaks on the training data, then those that held-out
            predictions break. If there are any, ``fit`` gives a ``ConvergenceWarning``.
        safety_: With ``confidence``, a DataFrame of the held-out evidence on each limit.
        history_: A DataFrame of the best rule set's metrics and ``fitness`` in each generation.
        classes_: The two labels, sorted.
    """

    _model, _remedy = "rule set", "Allow more rules, conditions or generations"

    def __init__(
        self,
        criteria: Criteria | None = None,
        *,
        pos_label: Any = None,
        confidence: float | None = None,
        check_held_out: bool = True,
        max_rules: int = 4,
        max_conditions: int = 4,
        n_thresholds: int = 32,
        n_neighbors: int = 3,
        population_size: int = 400,
        n_generations: int = 100,
        graded: bool = True,
        random_state: int | RandomState | None = None,
    ) -> None:
        self.criteria = criteria
        self.pos_label = pos_label
        self.confidence = confidence
        self.check_held_out = check_held_out
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.n_thresholds = n_thresholds
        self.n_neighbors = n_neighbors
        self.population_size = population_size
        self.n_generations = n_generations
        self.graded = graded
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Evolve the rules for numeric examples X, with no missing values, and labels y."""
        for name, (low, high) in _COUNTS.items():
            whole(name, getattr(self, name), low, high)
        flag("graded", self.graded)
        scale = bind(measure_criteria() if self.criteria is None else self.criteria, RANGES)
        values, positive, classes, index = self._examples(X, y, self.pos_label, scale.names)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(values.shape[1])])
        random = check_random_state(self.random_state)

        def learn(X: Floats, positive: Flags, aim: Scale, random: RandomState) -> Predict:
            objective, _, genome = self._search(X, positive, aim, random)
            return RuleSet(_decode(genome, objective.cuts, names), True, False).covers

        def keep(aim: Scale) -> dict[str, float]:
            objective, best, genome = self._search(values, positive, aim, random)
            rules = _decode(genome, objective.cuts, names)
            self.rules_ = RuleSet(rules, *classes[[index, 1 - index]].tolist())
            self.classes_, self.history_ = classes, _history(best, objective)
            return {name: float(x[0]) for name, x in objective.measure(genome[None]).items()}

        self._train(learn, keep, values, positive, scale, random)
        return self

    def _search(
        self, X: Floats, positive: Flags, aim: Scale, random: RandomState
    ) -> tuple[Objective, Integers, Integers]:
        """The objective, the best genome of each generation, and the last of them pruned."""
        cuts = Cuts.of(X, positive, self.n_thresholds)
        shape = (self.population_size, self.max_rules, self.max_conditions)
        if len(X) * (2 * len(cuts) + math.prod(shape)) > MOST_BITS:
            raise InputError(
                f"{len(X):,} examples with {len(cuts):,} thresholds and a population of "
                f"{self.population_size:,} need over {MOST_BITS // 8_000_000} MB. Use fewer "
                "examples or features, or lower n_thresholds or population_size."
            )
        objective = Objective(X, positive, cuts, aim, self.n_neighbors, self.graded)
        best = evolve(objective, shape, self.n_generations, random)
        return objective, best, prune(best[-1], objective)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The positive label where a rule holds, and the other label elsewhere."""
        values = self._features(X)
        index = self.classes_.tolist().index(self.rules_.positive)
        return np.asarray(self.classes_[np.where(self.rules_.covers(values), index, 1 - index)])


def _decode(genome: Integers, cuts: Cuts, names: Any) -> tuple[tuple[Condition, ...], ...]:
    def condition(code: int) -> Condition:
        cut, above = divmod(code - 1, 2)
        feature = int(cuts.feature[cut])
        return Condition(feature, bool(above), float(cuts.threshold[cut]), str(names[feature]))

    in_use = [rule[rule > 0].tolist() for rule in genome if rule.any()]
    rules = [tuple(sorted(map(condition, rule))) for rule in in_use]
    return tuple(sorted(rules, key=lambda rule: (len(rule), rule)))


def _history(best: Integers, objective: Objective) -> pd.DataFrame:
    blocks = np.array_split(best, 1 + len(best) // 128)  # no more memory than a generation takes
    history = pd.concat([pd.DataFrame(objective.measure(b)) for b in blocks], ignore_index=True)
    values = history[objective.scale.names].to_numpy()
    history["fitness"] = fitness(values, objective.scale, graded=objective.graded)
    return history.rename_axis("generation")
