"""What mceval's own classifiers share: two classes, and limits judged on held-out data."""

import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mceval.base.checks import flag
from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted, listing
from mceval.classifiers.aims import broken_limits, cef_of
from mceval.classifiers.metrics import positive_class
from mceval.classifiers.safety import CrossValidation, Learn
from mceval.criteria.scale import Scale


class BinaryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier for two classes and numeric features."""

    def _examples(
        self, X: ArrayLike, y: ArrayLike, pos_label: Any = None, metrics: Sequence[str] = ()
    ) -> tuple[Floats, Flags, NDArray[Any], int]:
        """The checked features, which rows are positive, the classes, and the positive's place."""
        values, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        listed, index = classes.tolist(), 1
        if len(listed) != 2:
            raise InputError(
                f"Only binary classification is supported. y holds "
                f"{counted(len(listed), 'class', 'classes')}: {listing(map(repr, listed))}. "
                "Give the class to detect and the rest, as in y == label."
            )
        if pos_label is not None or {"tpr", "fpr", "precision"} & set(metrics):
            index = listed.index(positive_class(listed, pos_label))
        return values, codes == index, classes, index

    def _features(self, X: ArrayLike) -> Floats:
        """The checked features of examples to predict."""
        check_is_fitted(self, "classes_")
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class CEFClassifier(BinaryClassifier):
    """One that trains for criteria, and says which of their limits it breaks."""

    # A model that an earlier version pickled lacks these parameters, and must still load.
    confidence: float | None = None
    check_held_out: bool = True
    _model: str  # what to call the fitted model in a warning
    _remedy: str  # what to try if it breaks a limit in training

    def _train(
        self,
        learn: Learn,
        keep: Callable[[Scale], dict[str, float]],
        X: Floats,
        positive: Flags,
        scale: Scale,
        random: RandomState,
    ) -> None:
        """`learn` trains on a fold. `keep` trains the model itself, and returns its metrics."""
        flag("check_held_out", self.check_held_out)
        self.__dict__.pop("safety_", None)  # an earlier fit's
        aim = scale
        if self.confidence is not None:
            folds = CrossValidation(learn, X, positive, scale, random)
            aim, evidence = folds.keep_distance(self.confidence)
        measures = keep(aim)
        self.measures_ = measures | {"cef": cef_of(measures, scale)}
        if broken := broken_limits(measures, scale):
            warnings.warn(
                f"No {self._model} that meets every limit was found: {listing(broken)} on the "
                f"training data. {self._remedy}, or relax a limit.",
                ConvergenceWarning,
                stacklevel=3,
            )
        if self.confidence is not None:
            broken, self.safety_ = folds.conclude(evidence, broken, self.confidence)
        elif self.check_held_out:
            # On a copy, as the caller may go on to draw other models from this generator.
            broken = CrossValidation(learn, X, positive, scale, deepcopy(random)).check(broken)
        self.violations_ = broken
