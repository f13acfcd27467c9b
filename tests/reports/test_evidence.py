"""The statistics that a report sets beside its decision."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mceval
from mceval import Criterion
from mceval.reports import evidence

GAINS = np.array([0.03, 0.01, 0.02, -0.01, 0.04, 0, 0.02, 0.01, 0.03, 0])
FOLDS = pd.DataFrame(
    {
        "candidate": np.repeat(["a", "b"], 10),
        "fold": [*range(10)] * 2,
        "accuracy": [*(0.8 + GAINS), *[0.8] * 10],
        "time": [*(2 + GAINS), *[1] * 10],
        "size": np.repeat([3, 4], 10),
    }
)
CRITERIA = [Criterion("accuracy", "max", 2), Criterion("time", "min"), Criterion("size", "min")]


def compared(results, **options):
    return dict(evidence.criterion_tests(mceval.decide(results, CRITERIA, draws=100, **options)))


@pytest.mark.parametrize(
    ("options", "pvalue"), [({}, 0.068949), ({"test_fraction": 1e-12}, 0.014956)]
)
def test_each_test_has_the_decisions_overlap(options, pvalue):
    """The corrected and the plain t-test of these differences, from SciPy's t distribution."""
    assert compared(FOLDS, **options)["accuracy"].pairs["pvalue"].item() == pytest.approx(
        pvalue, abs=1e-6
    )


@pytest.mark.parametrize("design", [None, "paired", "independent"])
def test_each_test_has_its_criterions_direction(design):
    found = compared(FOLDS, design=design)
    assert found["time"].better("a", "b") == "b"
    assert found["accuracy"].candidates.index[0] == "a"
    assert found["time"].design.name == (design or "resampled")
    assert "nothing to test" in found["size"]


def test_the_means_and_the_weights():
    decision = mceval.decide(FOLDS, CRITERIA, draws=100)
    means = evidence.observed_means(decision, pd.Index(["b", "a"]))
    np.testing.assert_allclose(means, [[0.8, 1, 4], [0.815, 2.015, 3]])
    assert evidence.requirements(decision)["weight"].tolist() == [0.5, 0.25, 0.25]


@pytest.mark.parametrize(
    ("goal", "limit", "words"),
    [
        ("max", 0.7, "at least 0.7"),
        ("min", 0.7, "at most 0.7"),
        ("min", (-2, 2), "-2 to 2"),
        ("min", (1, np.inf), "at least 1"),
        ("min", None, ""),
    ],
)
def test_a_limit_says_its_side(goal, limit, words):
    assert evidence.limit_in_words(Criterion("x", goal, limit=limit)) == words


def test_a_label_that_two_criteria_share_names_neither():
    labelled = [replace(c, label=label) for c, label in zip(CRITERIA, "ABB", strict=True)]
    decision = mceval.decide(FOLDS, labelled, draws=100)
    assert evidence.called(decision) == {"accuracy": "A", "time": "time", "size": "size"}
