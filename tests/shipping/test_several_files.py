"""Each criterion keeps the rows, the design and the uncertainty of its own file."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import cases

RNG = np.random.default_rng(0)
RIGHT = cases(a=RNG.random(2000) < 0.9, b=RNG.random(2000) < 0.8).rename(columns={"x": "accuracy"})
SECONDS = {"b": RNG.normal(0.5, 0.1, 8), "a": RNG.normal(0.95, 0.1, 8)}
TIMES = cases(**SECONDS).rename(columns={"case": "run", "x": "seconds"})
SIZES = pd.DataFrame({"candidate": ["b", "a"], "size_mb": [20, 80]})
FILES, TOLD = [RIGHT, TIMES, SIZES], {"design": "independent"}
NEEDS = [
    Criterion("seconds", "min", weight=0, limit=1.0),
    Criterion("accuracy", "max", range=(0, 1), limit=0.7),
    Criterion("size_mb", "min", weight=0, limit=100),
]


def test_each_criterion_has_the_estimate_that_its_file_gives_alone():
    decision = mceval.decide(FILES, NEEDS, **TOLD)
    meets = stats.ttest_1samp(SECONDS["a"], 1.0, alternative="greater").pvalue
    assert decision.p_meets().loc["a"].tolist() == pytest.approx([meets, 1, 1], abs=0.005)
    alone = mceval.decide(RIGHT, NEEDS[1]).intervals().loc["a", "accuracy"]
    assert decision.intervals().loc["a", "accuracy"].tolist() == alone.tolist()
    assert decision.intervals().loc["a", "size_mb"].tolist() == [80, 80, 80]
    assert mceval.check(FILES, NEEDS, "a", **TOLD).to_frame()["probability"][
        "seconds"
    ] == pytest.approx(meets, abs=1e-3)


def test_the_order_of_the_files_changes_nothing():
    first, second = (mceval.decide(f, NEEDS, draws=2000, **TOLD) for f in (FILES, FILES[::-1]))
    pd.testing.assert_frame_equal(first.to_frame().sort_index(), second.to_frame().sort_index())


def test_plan_names_the_evidence_to_get_more_of():
    for found in (mceval.plan(FILES, NEEDS, "a", **TOLD), mceval.plan(FILES, NEEDS, **TOLD)):
        assert (found.unit, found.have, len(found.evidence)) == ("run", 8, 1)
        assert found.enough > 8
    assert (
        mceval.plan(FILES, NEEDS, "a", **TOLD).enough
        == mceval.plan(TIMES, NEEDS[0], "a", **TOLD).enough
    )


@pytest.mark.parametrize(("renamed", "expected"), [(False, 0.5), (True, 0.25)])
def test_files_are_paired_only_where_they_share_case_names(renamed, expected):
    """Both limits are at the observed mean of the same values, so they hold together or apart."""
    x = RNG.normal(size=400)
    first, second = cases(a=np.append(x, x.mean())), cases(a=x).rename(columns={"x": "y"})
    second["case"] += 1000 * renamed
    needs = [Criterion(name, "max", limit=x.mean()) for name in "xy"]
    chance = mceval.decide([first, second], needs).to_frame()["p_feasible"].item()
    assert chance == pytest.approx(expected, abs=0.02)


def test_a_timing_is_as_uncertain_beside_many_data_sets():
    scores = cases(a=RNG.uniform(0.8, 0.9, 30), b=RNG.uniform(0.75, 0.8, 30))
    scores = scores.rename(columns={"case": "dataset", "x": "accuracy"})
    decision = mceval.decide([scores, TIMES, SIZES], NEEDS, **TOLD)
    meets = stats.ttest_1samp(SECONDS["a"], 1.0, alternative="greater").pvalue
    assert decision.p_meets()["seconds"]["a"] == pytest.approx(meets, abs=0.015)
    assert decision.to_frame()["p_best"]["a"] == pytest.approx(meets, abs=0.03)


def test_a_candidate_that_a_file_spells_differently_is_named():
    with pytest.raises(InputError, match="bb"):
        mceval.decide([RIGHT, SIZES.replace("b", "bb")], NEEDS[1:])


def test_a_candidate_that_gaps_rule_out_of_one_file_leaves_all():
    found = mceval.decide([RIGHT, SIZES.replace(80, np.nan)], NEEDS[1:], missing="drop")
    assert list(found.means().index) == ["b"]


@pytest.mark.parametrize("command", ["score", "decide", "check", "plan", "table", "compare"])
def test_every_command_takes_them(cli, tmp_path, command):
    paths = [tmp_path / f"{name}.csv" for name in ("answers", "timings", "sizes")]
    for table, path in zip(FILES, paths, strict=True):
        table.to_csv(path, index=False)
    (needs := tmp_path / "ship.toml").write_text(
        '[results]\ndesign = "independent"\n[criteria.accuracy]\ngoal = "max"\nlimit = 0.7\n'
        '[criteria.seconds]\ngoal = "min"\nlimit = 1\n[criteria.size_mb]\ngoal = "min"\n'
    )
    more = ["--metric", "seconds"] if command == "compare" else []
    done = cli(command, *paths, "--criteria", needs, "--format", "json", *more)
    assert done.code == 0, done.err
    assert "timings.csv" in done.err
    assert json.loads(done.out)


def test_a_case_has_its_cluster_in_every_file():
    level = np.repeat(RNG.normal(size=10), 20)
    scores = mceval.read_results(cases(a=level).assign(team=np.arange(200) // 20), cluster="team")
    times = cases(a=np.append(level, 0)).rename(columns={"x": "seconds"})
    found = mceval.decide([scores, times], Criterion("seconds", "min"), draws=100).intervals()
    assert (found["high"] - found["low"]).item() > 2 * 1.96 * level.std() / np.sqrt(10)


def test_a_limit_on_a_constant_alone_is_checked():
    needs = [replace(NEEDS[1], limit=None), replace(NEEDS[2], limit=50)]
    assert mceval.check([RIGHT, SIZES], needs).certified == ("b",)
    assert mceval.decide([RIGHT, SIZES], needs).certified
    assert mceval.plan([RIGHT, SIZES], needs, "b").enough == 2000


def test_a_failure_rate_holds_in_each_file():
    times = cases(a=np.ones(100), b=np.ones(100)).rename(columns={"x": "seconds"})
    failed = [RIGHT["case"] == 0, (times["candidate"] == "a") & (times["case"] < 50)]
    files = [
        mceval.read_results(t.assign(failed=f), failed="failed")
        for t, f in zip([RIGHT, times], failed, strict=True)
    ]
    found = mceval.check(files, [NEEDS[1], Criterion("failure_rate", "min", limit=0.1)])
    assert found.to_frame()["outcome"].to_dict() == {"a": "fail", "b": "pass"}


def test_beside_data_sets_a_plan_asks_for_more_timings_too():
    scores = cases(a=RNG.uniform(0.85, 0.9, 30), b=RNG.uniform(0.7, 0.75, 30))
    scores = scores.rename(columns={"case": "dataset", "x": "accuracy"})
    needs = [replace(NEEDS[0], limit=SECONDS["a"].mean() + 0.02), NEEDS[1]]
    found = mceval.plan([scores, TIMES], needs, draws=2000, **TOLD)
    assert [need["enough"] > 8 for need in found.evidence if need["unit"] == "run"] == [True]
