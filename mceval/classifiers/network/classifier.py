"""The network as a scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from mceval.base.checks import finite, whole
from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import listing
from mceval.classifiers.aims import bind, cells, rates
from mceval.classifiers.learner import CEFClassifier
from mceval.classifiers.network.training import RANGES, STAGES, train
from mceval.classifiers.safety import Predict
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import Criteria
from mceval.criteria.scale import Scale

_ACCURACY = [Criterion("accuracy", "max")]


class CEFNetClassifier(CEFClassifier):
    """A two-class neural network, trained by back-propagation to maximize a smooth CEF.

    It has one hidden layer, and standardizes the features itself. Its scores are not
    probabilities. It trains for the limits, and then judges them by cross-validation.

    Args:
        criteria: Criteria, or the path of a criteria file. Each names one of accuracy, tpr, fpr
            and precision (range 0..1 by default). By default, accuracy alone.
        pos_label: The positive class. By default the second in sorted order; with tpr, fpr or
            precision it must be stated, unless the labels are 0 and 1 or −1 and 1.
        confidence: A level such as 0.9. The network then trains for stricter limits, until
            cross-validation shows the stated ones to hold with this confidence, and warns if it
            cannot. That takes 6 to 26 fits.
        check_held_out: False skips the cross-validation of the limits, which takes 3 more fits
            and never changes the model. With ``confidence`` it has no effect.
        n_hidden: The number of hidden units.
        alpha: The penalty on large weights: alpha × Σ weight² / 2n is taken off the objective.
        max_iter: The most steps of the optimizer, over all four stages.
        random_state: A seed for the first weights and the folds.

    Attributes:
        measures_: The real metrics on the training data, and their ``cef``.
        violations_: The limits that it breaks on the training data, then those that held-out
            predictions break. If there are any, ``fit`` gives a ``ConvergenceWarning``.
        safety_: With ``confidence``, a DataFrame of the held-out evidence on each limit.
        n_iter_: The steps that the optimizer took.
        classes_: The two labels, sorted.
    """

    _model, _remedy = "network", "Lower alpha, allow more hidden units or steps"

    def __init__(
        self,
        criteria: Criteria | None = None,
        *,
        pos_label: Any = None,
        confidence: float | None = None,
        check_held_out: bool = True,
        n_hidden: int = 16,
        alpha: float = 1.0,
        max_iter: int = 200,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.criteria = criteria
        self.pos_label = pos_label
        self.confidence = confidence
        self.check_held_out = check_held_out
        self.n_hidden = n_hidden
        self.alpha = alpha
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on numeric examples X, with no missing values, and labels y."""
        whole("n_hidden", self.n_hidden, 1, 1000)
        whole("max_iter", self.max_iter, STAGES, 1_000_000)
        if (alpha := finite("alpha", self.alpha)) < 0:
            raise InputError(f"alpha is {self.alpha!r}. Give a finite number, 0 or more.")
        scale = bind(_ACCURACY if self.criteria is None else self.criteria, RANGES)
        values, positive, classes, index = self._examples(X, y, self.pos_label, scale.names)
        _warn_of_wild_values(values)
        random = check_random_state(self.random_state)
        settings = (self.n_hidden, alpha, self.max_iter, random.randint(2**31 - 1))

        def learn(X: Floats, positive: Flags, aim: Scale, _: object) -> Predict:
            network = train(X, positive, aim, *settings)[0]
            return lambda examples: network.scores(examples) > 0

        def keep(aim: Scale) -> dict[str, float]:
            self._network, self.n_iter_ = train(values, positive, aim, *settings)
            self.classes_, self._sign = classes, 1 if index else -1
            return rates(cells(positive, self._network.scores(values) > 0))

        self._train(learn, keep, values, positive, scale, random)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score that is above 0 for ``classes_[1]``, as in scikit-learn, whatever pos_label."""
        values = self._features(X)
        return self._sign * self._network.scores(values)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each example."""
        scores = self.decision_function(X)
        # A score of exactly 0 is negative, as it was in training.
        second = scores > 0 if self._sign > 0 else scores >= 0
        return np.asarray(self.classes_[second.astype(int)])


def _warn_of_wild_values(values: Floats) -> None:
    """Standardizing divides by the spread, so one huge value makes all the others look alike."""
    size = np.abs(values).max(axis=0)
    unitless = values / np.where(size > 0, size, 1)
    usual = np.ptp(np.quantile(unitless, [0.05, 0.95], axis=0), axis=0)
    if (wild := np.flatnonzero((usual > 0) & (unitless.std(axis=0) > 10 * usual))).size:
        warnings.warn(
            f"A few values in column {listing(wild)} lie so far out that the network can hardly "
            "tell the others apart. Correct or clip them, or take logarithms.",
            stacklevel=3,
        )
