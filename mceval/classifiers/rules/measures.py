"""A measure function of training accuracy, similarity and simplicity.

    accuracy   = the share of the examples that get their own label
    similarity = the share of (example, near neighbour) pairs that get the same label
    simplicity = max(0, 1 − conditions / 20)
    MF         = (4 accuracy + similarity + simplicity) / 6

The three ideas are those of Andersson, Davidsson and Lindén (1999). The formulas and the weights
are mceval's own. All three run from 0 to 1, so this MF is also a CEF with no limits.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.utils import check_array

from mceval.base.checks import whole
from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.classifiers.metrics import checked_confusion, labels_of
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import read_criteria

Indices = NDArray[np.intp]

PARTS = ("accuracy", "similarity", "simplicity")
WEIGHTS = (4, 1, 1)
UNREADABLE = 20  # the number of conditions at which simplicity reaches 0
MOST_ANCHORS = 2000  # keeps the neighbour search linear in the number of examples
_DISTANCES_AT_ONCE = 2_000_000


def measure_function(
    X: ArrayLike,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    conditions: int,
    *,
    weights: Sequence[float] = WEIGHTS,
    n_neighbors: int = 3,
) -> dict[str, float]:
    """Judge any classifier by its fit, its smoothness and its size, with no test set.

    Args:
        X: The training examples, as numbers.
        y_true: Their labels.
        y_pred: The labels that the classifier gives them.
        conditions: Its size: the conditions of a rule set, or the splits of a tree.
        weights: Those of accuracy, similarity and simplicity. They are scaled to sum to 1.
        n_neighbors: How many neighbours of each example similarity looks at.

    Returns:
        ``accuracy``, ``similarity``, ``simplicity`` and their weighted mean ``mf``, each in 0..1.
    """
    whole("conditions", conditions, 0, 10**9)
    whole("n_neighbors", n_neighbors, 1, 100)
    shares = np.array([criterion.weight for criterion in measure_criteria(weights)], dtype=float)
    try:
        values = check_array(X, dtype=np.float64, ensure_min_samples=2)
    except ValueError as error:
        raise InputError(f"X must be a table of numbers. {error}") from None
    actual, predicted = labels_of(y_true), labels_of(y_pred)
    if len(values) != len(actual):
        raise InputError(f"There are {len(values)} examples but {len(actual)} labels.")
    checked_confusion(actual, predicted, actual[0], None)
    example, neighbour = neighbour_pairs(values, n_neighbors)
    parts = {
        "accuracy": float(np.mean(predicted == actual)),
        "similarity": float(np.mean(predicted[example] == predicted[neighbour])),
        "simplicity": float(simplicity(conditions)),
    }
    return parts | {"mf": float(np.average(list(parts.values()), weights=shares))}


def measure_criteria(weights: Sequence[float] = WEIGHTS) -> tuple[Criterion, ...]:
    """The measure function as criteria."""
    if np.shape(weights) != (len(PARTS),):
        raise InputError("Give three weights: for accuracy, similarity and simplicity.")
    named = zip(PARTS, weights, strict=True)
    return read_criteria([Criterion(name, "max", weight, (0, 1)) for name, weight in named])


def simplicity(conditions: ArrayLike) -> Floats:
    """1 for no conditions, falling in equal steps to 0."""
    return np.asarray(np.maximum(0.0, 1 - np.divide(conditions, UNREADABLE)))


def neighbour_pairs(X: Floats, n_neighbors: int) -> tuple[Indices, Indices]:
    """The rows of each pair of an example and one of its nearest others.

    Distance is the sum of the differences in rank, feature by feature. It ignores units, as rules
    do, and is exact, so every machine finds the same neighbours. Of equally near rows the first
    wins. Past `MOST_ANCHORS` rows, evenly spaced ones stand for all.
    """
    n = len(X)
    ranks = rankdata(X, axis=0)
    count, k = min(n, MOST_ANCHORS), min(n_neighbors, n - 1)
    anchors = np.arange(count) * n // count
    nearest = []
    for block in np.array_split(anchors, min(count, 1 + count * n // _DISTANCES_AT_ONCE)):
        # Ranks are multiples of 1/2. Adding the row makes every key differ.
        keys = 2 * n * cdist(ranks[block], ranks, "cityblock") + np.arange(n)
        keys[np.arange(len(block)), block] = np.inf
        nearest.append(np.sort(np.argpartition(keys, k - 1, axis=1)[:, :k], axis=1))
    return np.repeat(anchors, k), np.concatenate(nearest).ravel()
