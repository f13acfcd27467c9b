"""DEA against published results, exact fractions, and the paper's ratio form solved by SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import mceval
from mceval import Criterion, InputError
from mceval.scoring import dea
from mceval.scoring.dea_program import Program

ACCURACY_AND_TIME = [Criterion("accuracy", "max"), Criterion("time", "min")]


def ratio_form(x, y, variable):
    """One multiplier program a candidate, with every row."""
    n, m = x.shape
    rows = np.hstack([-x, y, np.ones((n, 1))])
    bounds = [(0, None)] * (m + y.shape[1]) + [(None, None) if variable else (0, 0)]
    solved = [
        linprog(-np.r_[0 * a, b, 1], rows, np.zeros(n), [np.r_[a, 0 * b, 0]], [1], bounds)
        for a, b in zip(x, y, strict=True)
    ]
    return [-one.fun for one in solved]


def awkward(seed):
    """Small whole numbers: many zeros, ties, copies and degenerate programs."""
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 4, (14, 3)) * 1.0, rng.integers(0, 4, (14, 2)) * 1.0
    return x[x.any(axis=1)], y[x.any(axis=1)]


@pytest.mark.parametrize("returns", ["constant", "variable"])
@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_the_ratio_form_in_any_units(seed, returns):
    x, y = awkward(seed)
    found = dea.efficiency(x * [1e-9, 1, 1e12], y * [1e15, 1e-6], returns)
    assert found == pytest.approx(ratio_form(x, y, returns == "variable"), abs=1e-7)


@pytest.mark.parametrize("returns", ["constant", "variable"])
@pytest.mark.parametrize("seed", range(3))
def test_weights_peers_and_slacks_prove_the_efficiency(seed, returns):
    x, y = awkward(seed)
    for row in range(len(x)):
        program = Program(x[row], y[row], x, y, returns == "variable")
        theta, weights, intercept = program.envelop()
        shares, slacks = program.slacks(theta)
        v, u = weights[:3], weights[3:]
        assert (y @ u + intercept <= x @ v + 1e-7).all()
        assert y[row] @ u + intercept == pytest.approx(theta, abs=1e-7)
        assert x[row] @ v == pytest.approx(1)
        assert shares @ x + slacks[:3] == pytest.approx(theta * x[row], abs=1e-6)
        assert shares @ y - slacks[3:] == pytest.approx(y[row], abs=1e-6)


def test_many_candidates_with_values_over_many_orders_of_magnitude():
    """With one input and one output, efficiency is the ratio over the best ratio."""
    x, y = 10 ** np.random.default_rng(0).uniform(-4, 4, (2, 500, 1))
    assert dea.efficiency(x, y) == pytest.approx((y / x).ravel() / (y / x).max(), abs=1e-7)


def test_a_weakly_efficient_candidate_has_slack():
    table = pd.DataFrame({"candidate": [*"ab"], "time": 1.0, "size": [1, 3], "accuracy": 1.0})
    criteria = [*ACCURACY_AND_TIME, Criterion("size", "min")]
    b = mceval.score(table, criteria, dea_details=True).dea_details.iloc[1]
    assert (b.super_efficiency, b.peers) == (pytest.approx(1), pytest.approx({"a": 1}))
    assert b.slacks == pytest.approx({"time": 0, "size": 2, "accuracy": 0}, abs=1e-7)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e15])
def test_units_change_nothing(unit):
    table = pd.DataFrame({"candidate": [*"abc"], "accuracy": [0.9, 0.8, 0.6], "time": [4, 2, 1]})
    found = mceval.score(table.assign(time=table["time"] * unit), ACCURACY_AND_TIME)
    assert found.to_frame()["dea"].tolist() == pytest.approx([3 / 8, 2 / 3, 1])


@pytest.mark.parametrize(
    ("times", "criteria", "cause"),
    [
        ([1, 2], ACCURACY_AND_TIME[:1], 'goal = "min"'),
        ([1, 2], ACCURACY_AND_TIME[1:], 'goal = "max"'),
        ([1, -2], ACCURACY_AND_TIME, "b has time = -2"),
        ([0, 2], ACCURACY_AND_TIME, "a has 0 on every"),
    ],
)
def test_undefined_is_an_error_alone_and_a_note_among_all(times, criteria, cause):
    table = pd.DataFrame({"candidate": ["a", "b"], "accuracy": [0.9, 0.8], "time": times})
    with pytest.raises(InputError, match=cause):
        mceval.score(table, criteria, methods=["dea"])
    among_all = mceval.score(table, criteria)
    assert among_all.to_frame()["dea"].isna().all()
    assert any(cause in note for note in among_all.notes)


def test_charnes_cooper_and_rhodes_1981(public_data):
    """As R's Benchmarking package gives them."""
    schools = pd.read_csv(public_data / "published/charnes1981_schools.csv", sep=";")
    x, y = (schools.filter(regex=f"^{letter}").to_numpy(float) for letter in "xy")
    constant = dea.efficiency(x, y)
    assert ((constant == 1).sum(), (dea.efficiency(x, y, "variable") == 1).sum()) == (19, 27)
    assert [constant.min(), constant.mean()] == pytest.approx([0.7883, 0.9378], abs=5e-5)


@pytest.mark.parametrize(("returns", "column"), [("constant", "crs"), ("variable", "vrs")])
def test_pydea_super_efficiency(public_data, returns, column):
    table = pd.read_csv(public_data / "published/pydea_super_efficiency.csv")
    expected = table[f"super_{column}_input"].replace("Infeasible", "inf").astype(float)
    table = table.filter(regex="^[IO]").assign(candidate=table["dmu"])
    criteria = [Criterion(name, "min" if "I" in name else "max") for name in table.columns[:5]]
    found = mceval.score(table, criteria, returns=returns, dea_details=True).dea_details
    assert found["super_efficiency"].tolist() == pytest.approx(expected.tolist(), abs=1e-6)


@pytest.mark.parametrize("smallest", [1e-12, 1e-16, 1e-30])
def test_a_span_past_the_solver_gives_the_right_values_or_none(smallest):
    times = np.array([smallest, 1e-8, 3.2])
    table = pd.DataFrame({"candidate": [*"abc"], "accuracy": [0.9, 0.95, 0.99], "time": times})
    found = mceval.score(table, ACCURACY_AND_TIME)
    expected = table["accuracy"] / times / (0.9 / smallest)
    refused = any("DEA is undefined" in note for note in found.notes)
    assert refused or found.to_frame()["dea"].tolist() == pytest.approx(list(expected), abs=1e-7)
