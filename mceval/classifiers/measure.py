"""One row of the results: a candidate fitted on one training set and measured on its test set."""

import math
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.utils import _safe_indexing, get_tags  # the first is public, despite its name

from mceval.classifiers.candidates import seeded_copy
from mceval.classifiers.columns import FAILURE, Scorer
from mceval.classifiers.datasets import Keys, Split, seeded_globals
from mceval.classifiers.metrics import Confusion, Payoffs, labels_of

MAX_MESSAGE = 1000
# Left out of a model's size: they are not learnt, and their pickles vary from process to process.
_NOT_STATE = (type, FunctionType, np.dtype, np.random.RandomState, np.random.Generator)


@dataclass(frozen=True, eq=False)
class Protocol:
    """What is measured on one data set. `classes` is empty unless it has labels to predict."""

    scorers: dict[str, Scorer]
    classes: list[Any]
    pos_label: Any
    columns: list[str]
    payoffs: Payoffs | None
    sklearn_config: dict[str, Any]


def measure(
    keys: Keys, estimator: Any, X: Any, y: Any, split: Split, seed: int, protocol: Protocol
) -> dict[str, list[Any]]:
    """The row, as columns of one value. Whatever could not be measured is NaN, with the reason."""
    measured: dict[str, float] = {}
    failures: list[str] = []
    test = split.test
    train = np.delete(np.arange(len(y)), test) if split.train is None else split.train
    with config_context(**protocol.sklearn_config), seeded_globals(seed), _caught("fit", failures):
        X_train, X_test = _rows(X, train), _rows(X, test)
        y_train, y_test = _rows(y, train), _rows(y, test)
        if get_tags(estimator).input_tags.pairwise:
            X_train, X_test = (_safe_indexing(part, train, axis=1) for part in (X_train, X_test))
        model = seeded_copy(estimator, seed)
        start = perf_counter()
        model.fit(X_train, y_train)
        fit_time = perf_counter() - start
        with _caught("predict", failures):
            measured = _test(model, X_test, y_test, protocol, failures) | {"fit_time": fit_time}
    row = {name: measured.get(name, math.nan) for name in protocol.columns}
    sizes = {"n_train": float(len(train)), "n_test": float(len(test))}
    cells = {**keys, **row, **sizes, FAILURE: "; ".join(failures)}
    return {name: [value] for name, value in cells.items()}


def _rows(data: Any, rows: Any) -> Any:
    # Working out what kind of data it has takes scikit-learn a tenth of the time of a quick fit.
    return data[rows] if type(data) is np.ndarray else _safe_indexing(data, rows)


def _test(model: Any, X: Any, y: Any, protocol: Protocol, failures: list[str]) -> dict[str, float]:
    row = {"model_size": model_size(model)}
    remembering = _Remembering(model)
    if protocol.classes or hasattr(model, "predict"):
        start = perf_counter()
        predicted = remembering.predict(X)
        row["predict_time"] = perf_counter() - start
        if protocol.classes:
            row |= _outcomes(y, predicted, protocol)
    for name, scorer in protocol.scorers.items():
        if scorer.is_accuracy and protocol.classes:
            # The labels are checked already, and checking them again costs as much as a quick fit.
            row[name] = float(np.mean(labels_of(y) == labels_of(predicted)))
            continue
        row[name] = math.nan  # and never a count of the same name, should the scorer fail
        with _caught(name, failures):
            value = scorer.score(remembering if scorer.only_predicts else model, X, y)
            row[name] = scorer.sign * float(value) + 0.0
    return row


def _outcomes(y: Any, predicted: Any, protocol: Protocol) -> dict[str, float]:
    actual, predicted = labels_of(y), labels_of(predicted)
    if strangers := set(predicted.tolist()).difference(protocol.classes):
        raise ValueError(f"the prediction {min(map(repr, strangers))} is not one of the classes")
    if protocol.pos_label is None:
        # No class is the positive one, so each takes its turn.
        tables = [Confusion.of(actual, predicted, label) for label in np.unique(actual)]
        return {
            "tpr": float(np.mean([counts.tpr for counts in tables])),
            "fpr": float(np.mean([counts.fpr for counts in tables])),
        }
    counts = Confusion.of(actual, predicted, protocol.pos_label)
    value = {} if protocol.payoffs is None else {"expected_value": counts.value(protocol.payoffs)}
    return {"tpr": counts.tpr, "fpr": counts.fpr, **value, **counts._asdict()}


@contextmanager
def _caught(step: str, failures: list[str]) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            raise error.__context__ from None  # the user stopped the run: the candidate is sound
        message = " ".join(str(error).split())[:MAX_MESSAGE]
        failures.append(f"{step}: {type(error).__name__}: {message}".removesuffix(": "))


class _Remembering:
    """A fitted model that predicts one test set once, however many scorers ask.

    scikit-learn's own multi-metric cache cannot be handed the prediction that was timed.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._answers: dict[str, Any] = {}

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that scikit-learn's error messages name the model."""
        return type(self._model)

    def __sklearn_tags__(self) -> Any:
        return self._model.__sklearn_tags__()

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._model, name)
        if name not in ("predict", "predict_proba", "decision_function"):
            return found

        def respond(X: Any) -> Any:
            if name not in self._answers:
                self._answers[name] = found(X)
            return self._answers[name]

        respond.__name__ = name  # scikit-learn tells the kinds of response apart by this
        return respond


def model_size(model: object) -> float:
    """About the bytes of the pickled model, without its code; NaN if it cannot be pickled."""
    sizes: list[int] = []
    pickler = _StatePickler(SimpleNamespace(write=lambda data: sizes.append(len(data))), protocol=4)
    pickler.texts = set()
    try:
        pickler.dump(model)
    except Exception:
        return math.nan
    return float(sum(sizes) + sum(map(len, pickler.texts)))


class _StatePickler(pickle.Pickler):
    """Plain pickle shares equal strings only if they are one object, which varies by process."""

    texts: set[str]

    def persistent_id(self, obj: object) -> tuple[()] | None:
        if type(obj) is str:
            self.texts.add(obj)
        elif not isinstance(obj, _NOT_STATE):
            return None
        return ()
