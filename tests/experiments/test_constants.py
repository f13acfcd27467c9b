"""Each tuned constant is there for a reason, and one of these tests fails without it."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import mceval
from experiments import constants
from mceval import Criterion

OF_CASES = [each for each in constants.ABLATIONS if each[2].args[-1:] in (("case",), ("cluster",))]


@pytest.mark.parametrize(("constant", "off", "measure"), OF_CASES, ids=[c for c, *_ in OF_CASES])
def test_it_lowers_an_error_rate_on_real_data(constant, off, measure):
    with patch.object(constants, "SAMPLES", 300 if measure.args[-1] == "case" else 100):
        found = constants.ablation(constant, off, measure)
    better = 1 if measure.func is constants.coverage else -1
    assert better * found["with"] > better * found["without"]


def runs(values):
    table = pd.DataFrame(values).add_prefix("c").rename_axis("run")
    return table.melt(ignore_index=False, var_name="candidate", value_name="x").reset_index()


def outlook(values):
    criterion = Criterion("x", "max", range=(-10, 10))
    return mceval.decide(runs(values), criterion, design="paired", draws=2000).outlook.means["x"]


def test_the_winner_of_a_large_search_among_equals_loses_most_of_its_bias():
    """The best of 100 equals is 2.5 standard errors too high."""
    rng = np.random.default_rng(0)
    left = np.mean([outlook(rng.normal(0, np.sqrt(30), (30, 100))) for _ in range(6)])
    assert abs(left) < 0.25


def test_the_winner_of_two_loses_no_more_than_the_luckier_of_two_equals_has():
    """That is 1/√π standard errors."""
    values = np.random.default_rng(0).normal(size=(200, 2))
    values = (values - values.mean(axis=0)) / values.std(axis=0) * np.sqrt(200) + [0.01, 0]
    assert 0.01 - outlook(values) == pytest.approx(1 / np.sqrt(np.pi), abs=0.06)


def test_a_long_shot_does_not_beat_the_safe_one_of_two():
    noise = np.linspace(-0.05, 0.05, 10)
    table = runs(np.column_stack([0.7 + noise, 0.9 + noise]))
    table["cost"] = np.concatenate([0.5 + noise, 1.012 + noise])
    criteria = [Criterion("x", "max"), Criterion("cost", "min", 0, limit=1)]
    decision = mceval.decide(table, criteria, design="paired")
    assert 0.05 < decision.to_frame()["p_feasible"]["c1"] < 0.25
    assert decision.pick == ("c0",)
