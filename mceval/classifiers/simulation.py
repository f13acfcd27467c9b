"""Experiments in which the truth is known, so that the error of an estimate can be measured."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr
from scipy.stats import mannwhitneyu

from mceval.base.tolerance import Floats

Labels = NDArray[np.intp]


@dataclass(frozen=True)
class TwoClouds:
    """Two equally common classes: unit normal clouds whose centres are `distance` apart."""

    features: int
    distance: float

    @property
    def centre(self) -> Floats:
        """The centre of class 1. That of class 0 is its mirror image."""
        return np.full(self.features, self.distance / 2 / np.sqrt(self.features))

    @property
    def bayes_error(self) -> float:
        """The lowest error that any classifier can have."""
        return float(ndtr(-self.distance / 2))

    def draw(self, n: int, samples: int, seed: int) -> tuple[Floats, Labels]:
        """X as samples × n × features, and the labels that all samples share: half of each."""
        y = np.arange(n) % 2
        noise = np.random.default_rng(seed).standard_normal((samples, n, self.features))
        return noise + np.outer(2 * y - 1, self.centre), y

    def error(self, weights: Floats, cut: Floats) -> Floats:
        """The exact error of each rule "class 1 if weights · x > cut"."""
        spread, at_centre = np.linalg.norm(weights, axis=-1), weights @ self.centre
        misses, false_alarms = ndtr((cut - at_centre) / spread), ndtr((-at_centre - cut) / spread)
        return np.asarray((misses + false_alarms) / 2)


def nearest_mean(X: Floats, y: Labels) -> tuple[Floats, Floats]:
    """The weights and cut of scikit-learn's `NearestCentroid`, for all samples at once."""
    negative, positive = X[:, y == 0].mean(axis=1), X[:, y == 1].mean(axis=1)
    weights = positive - negative
    return weights, (weights * (positive + negative) / 2).sum(axis=-1)


def estimate_errors(
    population: TwoClouds, splitters: Mapping[str, Any], *, n: int, samples: int, seed: int
) -> pd.DataFrame:
    """A row for each sample of `n` examples, and a column for each way to estimate the error.

    The column "true" is the exact error of the nearest-mean classifier trained on the whole
    sample, and "training set" its error on that sample. Each splitter adds its mean test error.
    """
    X, y = population.draw(n, samples, seed)

    def test_error(train: Labels, test: Labels) -> Floats:
        weights, cut = nearest_mean(X[:, train], y[train])
        predicted = np.einsum("snf,sf->sn", X[:, test], weights) > cut[:, None]
        return np.asarray((predicted != y[test]).mean(axis=1))

    everyone = np.arange(n)
    errors = {
        "true": population.error(*nearest_mean(X, y)),
        "training set": test_error(everyone, everyone),
    }
    # The examples of a class are exchangeable, so one drawing of the splits serves all samples.
    for name, splitter in splitters.items():
        errors[name] = np.mean([test_error(*split) for split in splitter.split(X[0], y)], axis=0)
    return pd.DataFrame(errors)


def sample_aucs(
    y: ArrayLike, scores: Mapping[str, ArrayLike], sizes: Iterable[int], *, samples: int, seed: int
) -> pd.DataFrame:
    """Each model's AUC on many test sets of each size, indexed by that size.

    Test sets are drawn with replacement from the scored examples, whose own AUC is therefore the
    truth. They keep the share of positives (label 1), and all models meet the same ones.
    """
    rng, positive = np.random.default_rng(seed), np.asarray(y) == 1
    tables = []
    for size in sizes:
        p = int(np.clip(round(size * positive.mean()), 1, size - 1))
        positives = rng.choice(np.flatnonzero(positive), (samples, p))
        negatives = rng.choice(np.flatnonzero(~positive), (samples, size - p))
        aucs = {}
        for name, values in scores.items():
            # The AUC is Mann and Whitney's U over the number of pairs.
            both = np.asarray(values)[positives], np.asarray(values)[negatives]
            u = mannwhitneyu(*both, axis=1, method="asymptotic").statistic
            aucs[name] = u / (p * (size - p))
        tables.append(pd.DataFrame(aucs, index=pd.Index([size] * samples, name="test set size")))
    return pd.concat(tables)


def pure_noise(count: int, n: int, features: int, seed: int) -> dict[str, tuple[Floats, Labels]]:
    """Data sets in which the features say nothing of the class, so every true accuracy is 0.5."""
    X, y = TwoClouds(features, distance=0).draw(n, count, seed)
    return {f"noise {index + 1}": (sample, y) for index, sample in enumerate(X)}
