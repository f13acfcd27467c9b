"""The estimators of an experiment: named, checked, and seeded where they are not."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags

from mceval.base.errors import InputError
from mceval.classifiers.datasets import check_names, is_unseeded_splitter


def as_candidates(given: Any) -> dict[str, Any]:
    """Unfitted copies of the estimators by name, from a dict, a list or a single estimator."""
    if not isinstance(given, Mapping):
        estimators = list(given) if isinstance(given, list | tuple) else [given]
        kinds = Counter(type(estimator) for estimator in estimators)
        given = {
            type(e).__name__ if kinds[type(e)] == 1 else " ".join(repr(e).split()): e
            for e in estimators
        }
        if len(given) < len(estimators):
            raise InputError("Two candidates look alike. Give them in a dict, by name.")
    check_names(given, "candidate")
    return {str(name): _unfitted(str(name), estimator) for name, estimator in given.items()}


def _unfitted(name: str, given: Any) -> Any:
    if isinstance(given, type):
        raise InputError(f"Candidate {name!r} is a class. Make one of it: {given.__name__}().")
    if not all(hasattr(given, method) for method in ("fit", "get_params", "__sklearn_tags__")):
        raise InputError(
            f"Candidate {name!r} is not a scikit-learn estimator. Give a dict from names to "
            "estimators; a class of your own should inherit from BaseEstimator."
        )
    try:
        get_tags(given)
        return clone(given)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise InputError(f"scikit-learn cannot copy candidate {name!r}: {error}") from None


def seeded_copy(estimator: Any, seed: int) -> Any:
    """A copy to fit, with `seed` wherever the user left a random_state as None."""
    model = clone(estimator)
    for name, value in model.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            model.set_params(**{name: seed})
        elif is_unseeded_splitter(value):
            value.random_state = seed
    return model
