"""The data sets of an experiment, checked before anything is fitted."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch, indexable
from sklearn.utils.multiclass import type_of_target

from mceval.base.errors import InputError
from mceval.base.words import listing
from mceval.classifiers.metrics import positive_class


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


def as_datasets(given: object, pos_label: Any, classifying: bool) -> dict[str, Dataset]:
    """The data sets by name. `pos_label` stays None only where no one class is the positive."""
    named = given if isinstance(given, Mapping) and not _is_bunch(given) else {"data": given}
    check_names(named, "data set")
    checked = {}
    for name, data in named.items():
        try:
            checked[str(name)] = _checked(_as_dataset(data), pos_label, classifying)
        except ValueError as error:
            raise InputError(f"Data set {name!r}: {error}") from None
    return checked


def check_names(named: Mapping[Any, object], what: str) -> None:
    """Names become keys of the results table, so they must be there, and differ as text."""
    names = [str(name).strip() for name in named]
    if not names:
        raise InputError(f"There is no {what}. Give at least one.")
    if "" in names or len(set(names)) < len(names):
        raise InputError(f"Give each {what} a name of its own, not {listing(map(repr, named))}.")


def has_classes(y: Any) -> bool:
    """Whether each example belongs to one class."""
    return type_of_target(y) in ("binary", "multiclass")


def _is_bunch(data: object) -> bool:
    return isinstance(data, Bunch) and "data" in data and "target" in data


def _holds_data(value: object) -> bool:
    """Whether what stands in the place of y is a second data set."""
    is_pair = isinstance(value, tuple) and len(value) == 2 and np.ndim(value[0]) > 0
    return is_pair or _is_bunch(value) or isinstance(value, Dataset)


def _as_dataset(data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if _is_bunch(data):
        return Dataset(data.data, data.target)
    if isinstance(data, tuple | list) and len(data) == 2 and not _holds_data(data[1]):
        return Dataset(*data)
    raise InputError(
        f"expected (X, y), a Dataset or what a scikit-learn loader returns, not a "
        f"{type(data).__name__}. Give several in a dict, by name."
    )


def _checked(data: Dataset, pos_label: Any, classifying: bool) -> Dataset:
    if data.X is None or data.y is None or np.ndim(data.y) == 0:
        raise InputError("it needs both X and y, with a row for each example.")
    X, y, groups = indexable(data.X, data.y, data.groups)
    if missing := int(np.sum(pd.isna(np.asarray(y, dtype=object)))):
        raise InputError(f"y lacks {missing:,} of its labels. Drop those examples.")
    data = replace(data, X=X, y=y, groups=groups)
    if not (classifying and has_classes(y)):
        return replace(data, pos_label=None)
    stated = pos_label if data.pos_label is None else data.pos_label
    return replace(data, pos_label=positive_class(np.unique(y).tolist(), stated))
