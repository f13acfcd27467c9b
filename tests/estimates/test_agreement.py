"""The commands take their numbers from the same estimates, so they agree under every design."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import mceval
from mceval import Criterion

DRAWS, NOISE = 20_000, 0.015  # over four standard errors
# By design: the keys of its rows, and its options.
DESIGNS = {
    "paired": ({"run": range(12)}, {"design": "paired"}),
    "independent": ({"run": range(12)}, {"design": "independent"}),
    "resampled": ({"fold": range(12)}, {}),
    "cases": ({"case": range(40)}, {}),
    "tries": ({"case": range(20), "trial": range(3)}, {}),
    "clusters": ({"cluster": range(12), "item": range(4)}, {}),
    "suite": ({"dataset": [*"pqr"], "run": range(6)}, {"design": "suite"}),
    "datasets": ({"dataset": [*"pqrstu"], "run": range(4)}, {}),
}
VALUES = {
    "normal": lambda rng, n: rng.normal(10, 1, n),
    "skewed": lambda rng, n: rng.lognormal(0, 0.8, n),
    "binary": lambda rng, n: (rng.random(n) < 0.8).astype(float),
}


def results(keys, values, seed):
    levels = {"candidate": [*"abc"], **keys}
    rows = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    rows["x"] = VALUES[values](np.random.default_rng(seed), len(rows))
    if "item" not in rows:
        return mceval.read_results(rows)
    rows["case"] = rows["cluster"] * 4 + rows.pop("item")
    return mceval.read_results(rows, cluster="cluster")


@pytest.mark.parametrize("design", DESIGNS)
@settings(max_examples=5)
@given(
    st.sampled_from(list(VALUES)),
    st.sampled_from(["mean", "iqm", "p75"]),
    st.sampled_from(["max", "min"]),
    st.integers(0, 1000),
)
def test_the_commands_agree(design, values, statistic, goal, seed):
    keys, options = DESIGNS[design]
    table, statistic = results(keys, values, seed), "mean" if values == "binary" else statistic
    limit = {"normal": 10.2, "skewed": 1.4, "binary": 0.75}[values]
    criterion = Criterion("x", goal, limit=limit, margin=0.1, statistic=statistic)
    decision = mceval.decide(table, criterion, draws=DRAWS, **options)
    cells = mceval.table(table, criterion, seed=seed, **options).to_frame()
    assert np.array_equal(cells[["estimate", "low", "high"]], decision.intervals())

    checked = mceval.check(table, criterion, "a", "b", **options)
    limited, within = checked.to_frame().to_dict("records")
    stricter = mceval.check(table, criterion, "a", "b", confidence=0.999, **options).to_frame()
    assert stricter["probability"].tolist() == [limited["probability"], within["probability"]]
    assert limited["observed"] == decision.means()["x"]["a"]
    assert within["observed"] == pytest.approx(-decision.means()["x"].diff()["b"])
    if design != "datasets":  # there decide asks about one data set, and check about all
        assert limited["probability"] == pytest.approx(decision.p_meets()["x"]["a"], abs=NOISE)
    if checked.outcome == "undecided":
        assert mceval.plan(table, criterion, "a", "b", **options).enough == checked.enough
    assert checked.n == decision.n

    settings = {"minimize": goal == "min", "statistic": statistic, "rope": 0.1, **options}
    compared = mceval.compare(table, "x", **settings)
    observed = compared.candidates.get("estimate", compared.candidates["mean"]).sort_index()
    assert observed.tolist() == pytest.approx(decision.means()["x"].tolist())
    if "estimate" in compared.candidates:
        intervals = compared.candidates[["low", "high"]].sort_index()
        assert np.allclose(intervals, cells[["low", "high"]])
    if "are those that hold if" in compared.verdict:  # they are of a second reading, as it says
        assert design == "suite"
    elif "estimate" in compared.candidates or (design == "resampled" and values != "binary"):
        pair = compared.pair("a", "b")
        worse = pair["p_b_better" if pair.name[0] == "a" else "p_a_better"]
        assert within["probability"] == pytest.approx(1 - worse, abs=1e-6)


@pytest.mark.parametrize("design", ["paired", "cases", "resampled"])
def test_a_plan_and_a_race_start_from_what_decide_finds(design):
    keys, options = DESIGNS[design]
    [key], table = keys, results(keys, "normal", 1)
    criterion = Criterion("x", "max", range=(0, 20))
    decision = mceval.decide(table, criterion, **options)
    loss = mceval.plan(table, criterion, **options).steps["expected_loss"].iloc[0]
    assert loss == pytest.approx(decision.to_frame()["expected_loss"].min(), rel=0.1)

    def evaluate(names, batch):
        return table[table["candidate"].isin(names) & table[key].astype(int).isin(batch)]

    options = {"test_fraction": 1 / 12} if design == "resampled" else options
    whole = {"batch": len(keys[key]), "loss": 0, "progress": False}
    race = mceval.race(evaluate, [*"abc"], criterion, keys[key], **whole, **options)
    assert race.pick == decision.pick
    assert np.allclose(race.to_frame()["x"].sort_index(), decision.means()["x"])


@pytest.mark.parametrize("statistic", ["p95", "median", "mean"])
def test_skewed_latencies_give_one_answer_as_runs_and_as_cases(statistic):
    latencies = stats.lognorm(1).ppf((np.arange(15) + 0.5) / 15)
    table = pd.DataFrame({"candidate": "a", "run": range(15), "latency": latencies})
    criterion = Criterion("latency", "min", limit=6, statistic=statistic)
    paired, cases = (mceval.decide(table, criterion, design=d) for d in ("paired", "cases"))
    assert np.allclose(paired.intervals(), cases.intervals())
    assert paired.p_none == pytest.approx(cases.p_none, abs=0.005)
    assert paired.intervals()["low"].item() > 0


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.99])
def test_the_exact_test_stands_beside_the_probability(confidence):
    table = pd.DataFrame({"candidate": "a", "case": range(30), "right": [0] + [1] * 29})
    found = mceval.check(table, Criterion("right", "max", limit=0.86), "a", confidence=confidence)
    [row] = found.to_dict()["checks"]
    assert row["probability"] == pytest.approx(stats.beta.sf(0.86, 29.5, 1.5), abs=1e-4)
    assert row["p_value"] == pytest.approx(stats.binomtest(29, 30, 0.86, "greater").pvalue)
    assert found.outcome == ("pass" if confidence == 0.9 else "undecided")


def test_the_interval_across_data_sets_is_students():
    table = results({"dataset": [*"pqrstu"]}, "skewed", 3).assign(x=lambda rows: rows["x"] + 9)
    found = mceval.table(table, Criterion("x", "max")).to_frame().iloc[0]
    expected = stats.ttest_1samp(table["x"][:6], 0).confidence_interval()
    assert [found["low"], found["high"]] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("limit", [None, 0.78])
def test_a_difference_within_monte_carlo_error_is_a_tie(seed, limit):
    """Their times are the same but for the order, and on the same cases."""
    rng = np.random.default_rng(0)
    right, time = np.arange(100) < 80, rng.lognormal(0, 1, 100)
    table = pd.concat(
        pd.DataFrame(
            {"candidate": name, "case": rng.permutation(100), "right": right, "time": time}
        )
        for name in "ab"
    )
    criteria = [
        Criterion("right", "max", range=(0, 1), limit=limit),
        Criterion("time", "min", range=(0, 10)),
    ]
    decision = mceval.decide(table, criteria, seed=seed)
    assert decision.pick == ("a", "b")
    assert not decision.flips


def test_both_verdicts_say_why_ranks_and_the_mean_disagree():
    gains = {"steady": [*range(1, 12), -90], "lucky": [0] * 12}
    table = pd.DataFrame(gains).rename_axis("run").melt(ignore_index=False, var_name="candidate")
    table = table.reset_index().rename(columns={"value": "gain"})
    compared = mceval.compare(table, "gain", design="paired", minimize=False)
    decision = mceval.decide(table, Criterion("gain", "max", range=(-100, 100)), design="paired")
    assert (compared.better("steady", "lucky"), decision.pick) == ("steady", ("lucky",))
    assert "ranks go by who wins most runs" in compared.verdict
    assert "A test of ranks prefers steady" in decision.verdict
