"""The data sets of an experiment: checked, and split once for all candidates."""

import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import BaseShuffleSplit, check_cv
from sklearn.utils import Bunch, indexable
from sklearn.utils.multiclass import type_of_target

from mceval.base.errors import InputError
from mceval.base.words import listing
from mceval.classifiers.metrics import positive_class

Indices = NDArray[np.intp]
Keys = dict[str, str]  # cells that name a row of the results


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data set that needs more said about it than ``(X, y)``.

    Attributes:
        X: The examples, in any form that the estimators take.
        y: Their labels.
        groups: A group for each example, for splitters such as ``GroupKFold``.
        pos_label: This data set's positive class. It overrides the experiment's.
    """

    X: Any
    y: Any
    _: KW_ONLY
    groups: Any = None
    pos_label: Any = None


@dataclass(frozen=True, eq=False)
class Split:
    """One training set and its test set, with the run and fold that name them in the table."""

    keys: Keys
    test: Indices
    # None stands for all the rest, or leave-one-out would need memory for n² indices.
    train: Indices | None

    @property
    def overlaps(self) -> bool:
        return self.train is not None and bool(np.isin(self.test, self.train).any())


@dataclass(frozen=True, eq=False)
class SplitData:
    """A checked data set. `pos_label` is None only where no one class is the positive."""

    X: Any
    y: Any
    classes: list[Any]  # empty unless there are labels to predict
    pos_label: Any
    splits: list[Split]


def as_datasets(
    given: object, cv: Any, pos_label: Any, classifying: bool, seed: int
) -> dict[str, SplitData]:
    """The data sets by name, each with its splits."""
    named = given if isinstance(given, Mapping) and not _is_bunch(given) else {"data": given}
    check_names(named, "data set")
    if is_listed := isinstance(cv, Iterable) and not hasattr(cv, "split"):
        cv = list(cv)
    checked = {}
    for name, data in named.items():
        try:
            checked[str(name)] = _checked(_as_dataset(data), cv, pos_label, classifying, seed)
        except ValueError as error:
            raise InputError(f"Data set {name!r}: {error}") from None
    if is_listed and len({len(data.y) for data in checked.values()}) > 1:
        raise InputError("One list of splits cannot fit data sets of two sizes. Use a splitter.")
    return checked


def check_names(named: Mapping[Any, object], what: str) -> None:
    """Names become keys of the results table, so they must be there, and differ as text."""
    names = [str(name).strip() for name in named]
    if not names:
        raise InputError(f"There is no {what}. Give at least one.")
    if "" in names or len(set(names)) < len(names):
        raise InputError(f"Give each {what} a name of its own, not {listing(map(repr, named))}.")


def _is_bunch(data: object) -> bool:
    return isinstance(data, Bunch) and "data" in data and "target" in data


def _as_dataset(data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if _is_bunch(data):
        return Dataset(data.data, data.target)
    if isinstance(data, tuple | list) and len(data) == 2:
        X, y = data
        # What stands in the place of y may be a second data set.
        is_pair = isinstance(y, tuple) and len(y) == 2 and np.ndim(y[0]) > 0
        if not (is_pair or isinstance(y, Bunch | Dataset)):
            return Dataset(X, y)
    raise InputError(
        f"expected (X, y), a Dataset or what a scikit-learn loader returns, not a "
        f"{type(data).__name__}. Give several in a dict, by name."
    )


def _checked(data: Dataset, cv: Any, pos_label: Any, classifying: bool, seed: int) -> SplitData:
    if data.X is None or data.y is None or np.ndim(data.y) == 0:
        raise InputError("it needs both X and y, with a row for each example.")
    X, y, groups = indexable(data.X, data.y, data.groups)
    if missing := int(np.sum(pd.isna(np.asarray(y, dtype=object)))):
        raise InputError(f"y lacks {missing:,} of its labels. Drop those examples.")
    classes, positive = [], None
    if classifying and type_of_target(y) in ("binary", "multiclass"):
        classes = np.unique(y).tolist()
        positive = positive_class(classes, pos_label if data.pos_label is None else data.pos_label)
    try:
        splits = _splits(check_cv(cv, y, classifier=classifying), X, y, groups, seed)
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"it cannot be split: {error}") from None
    return SplitData(X, y, classes, positive, splits)


def _splits(splitter: Any, X: Any, y: Any, groups: Any, seed: int) -> list[Split]:
    splitter = deepcopy(splitter)  # the caller's is left as it was
    if is_unseeded_splitter(splitter):
        splitter.random_state = seed
    everyone = np.arange(len(y))
    parts = []
    with seeded_globals(seed):
        for train_rows, test_rows in splitter.split(X, y, groups):
            if not (len(train_rows) and len(test_rows)):
                raise InputError("a split has an empty training or test set.")
            train, test = everyone[np.asarray(train_rows)], everyone[np.asarray(test_rows)]
            is_rest = np.array_equal(train, np.delete(everyone, test))
            parts.append((test, None if is_rest else train))
    if not parts:
        raise InputError("cv gave no splits. If it is a generator, it may be used up.")
    # Each holdout is a run of its own; other splitters make folds, once in each repeat.
    if isinstance(splitter, BaseShuffleSplit):
        return [Split({"run": str(i + 1)}, *part) for i, part in enumerate(parts)]
    folds = len(parts) // getattr(splitter, "n_repeats", 1)
    return [
        Split({"run": str(i // folds + 1), "fold": str(i % folds + 1)}, *part)
        for i, part in enumerate(parts)
    ]


def is_unseeded_splitter(value: object) -> bool:
    """Whether this splitter could give other splits each time."""
    return hasattr(value, "split") and getattr(value, "random_state", 0) is None


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed the global generators for code that takes no seed, and put them back afterwards."""
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
