"""An answer of any kind, "nobody" and "either" too, must hold under a second reading."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion
from mceval.base.words import beside_limit
from mceval.reports.screenful import screenful

RNG = np.random.default_rng(0)


def exactly(mean, sd, n):
    return mean + sd * stats.zscore(RNG.normal(size=n), ddof=1)


def stacked(key, **candidates):
    parts = (pd.DataFrame({"candidate": name, **own}) for name, own in candidates.items())
    return pd.concat(part.assign(**{key: range(len(part))}) for part in parts)


def with_failures(failed):
    """A takes 80 ms on the 180 easy cases and B 100. The last 20 take nine times as long."""
    slow = np.where(np.arange(200) >= 180, 9, 1)
    a, b = ({"ms": exactly(ms, 10, 200) * slow} for ms in (80, 100))
    table = stacked("case", A=a | {"failed": False}, B=b | {"failed": failed})
    return mceval.read_results(table, failed="failed")


FAILURES = [Criterion("ms", "min", range=(0, 1000)), Criterion("failure_rate", "min", 0, limit=0.2)]


@pytest.mark.parametrize("command", [mceval.decide, mceval.plan])
def test_failing_on_the_hard_cases_wins_nothing(command):
    verdict = command(with_failures(np.arange(200) >= 180), FAILURES).verdict
    assert "undecided" in verdict
    assert "the pick is A" in verdict
    assert "Go ahead" not in verdict


def test_failures_that_reverse_nothing_raise_no_doubt():
    found = mceval.decide(with_failures(np.arange(200) % 20 == 0), FAILURES)
    assert found.pick == ("A",)
    assert "undecided" not in found.verdict


REPO = np.repeat([*"uvwxyz"], 60)
SHIFTS = np.array([0.9, -0.7, 0.4, -0.8, 0.6, -0.4])
CLUSTERED = stacked(
    "case",
    A={"repo": REPO, "score": exactly(5.01, 0.2, 360) + np.repeat(SHIFTS, 60)},
    B={"repo": REPO, "score": exactly(5, 0.2, 360) - np.repeat(SHIFTS, 60) / 2},
)


@pytest.mark.parametrize("command", [mceval.decide, mceval.plan])
@pytest.mark.parametrize("limit", [None, 5.2])
def test_either_and_nobody_must_survive_the_clusters(command, limit):
    verdict = command(CLUSTERED, Criterion("score", "max", range=(0, 10), limit=limit)).verdict
    assert "undecided" in verdict
    assert not any(sure in verdict for sure in ("Go ahead", "will do", "Relax a limit"))


def test_equivalence_is_that_of_the_clusters():
    means = CLUSTERED.pivot_table("score", "repo", "candidate")
    gaps = means.A - means.B
    posterior = stats.t(5, gaps.mean(), gaps.sem())
    found = mceval.compare(CLUSTERED, "score", rope=0.2).pair("A", "B")
    assert found.p_equivalent == pytest.approx(posterior.cdf(0.2) - posterior.cdf(-0.2))
    assert found.p_a_better == pytest.approx(posterior.sf(0.2))


def test_an_infinite_mean_wins_no_test_of_runs():
    a = np.r_[exactly(50, 3, 16), [np.inf] * 4]
    runs = stacked("run", A={"ms": a}, B={"ms": exactly(80, 3, 20)})
    found = mceval.compare(runs, "ms", design="paired", missing="worst")
    assert found.better("A", "B") is None
    assert "undecided" in found.verdict
    assert "infinite" in found.verdict


def test_a_rival_that_loses_on_most_data_sets_is_not_called_worse_on_average():
    table = stacked("dataset", A={"accuracy": [0.5] + [0.91] * 7}, B={"accuracy": [0.9] * 8})
    verdict = mceval.decide(table, Criterion("accuracy", "max")).verdict
    assert "worse on accuracy (on 7 of 8 data sets, though not on average)" in verdict


def test_a_nearest_miss_is_named_however_many_limits_it_breaks():
    names = [f"metric_{i}" for i in range(12)]
    table = stacked("run", A=dict.fromkeys(names, (0.7,)), B=dict.fromkeys(names, (0.6,)))
    found = mceval.decide(table, [Criterion(name, "max", limit=0.8) for name in names])
    assert "The nearest miss is A." in found.verdict


@pytest.mark.parametrize(
    ("value", "limit", "text"),
    [
        (0.8125, 0.8125, "0.8125"),
        (0.89996, 0.9, "0.89996"),
        (12.76, 12.77, "12.76"),
        (0.1 + 0.2, 0.3, "0.3"),
        (0.8761, 0.7, "0.876"),
        (0.8761, np.inf, "0.876"),
    ],
)
def test_a_value_is_printed_on_its_own_side_of_a_limit(value, limit, text):
    assert beside_limit(value, limit, 3) == text


def test_long_names_stay_apart_on_one_screen_and_hidden_columns_are_named():
    sizes, columns = ("8B", "70B", "405B"), [f"measurement_{i}" for i in range(9)]
    name = "meta-llama/Llama-3.1-Instruct-{}-finetuned-lora-rank16-lr0.0001-epoch3".format
    table = stacked("run", **{name(s): dict.fromkeys(columns, (len(s),)) for s in sizes})
    screen = screenful(mceval.decide(table, [Criterion(column, "max") for column in columns]))
    rows = [line for line in screen.splitlines() if line.lstrip().startswith("[")]
    assert [row.split()[1] for row in rows] == ["405B", "70B", "8B"]
    assert "measurement_8." in screen.splitlines()[-2]
