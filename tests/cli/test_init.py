"""`mceval init`."""

import io
import json
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest


def test_its_output_can_be_scored_at_once(cli, tmp_path):
    results, criteria = tmp_path / "runs.csv", tmp_path / "criteria.toml"
    results.write_text("Model;Accuracy;Größe (size)\nbig;0,9;8\nsmall;0,9;1\nweak;0,5;1", "cp1252")
    made = cli("init", results)
    assert (made.code, made.err[:18]) == (0, "Read 3 candidates;")
    criteria.write_text(made.out, encoding="utf-8")
    scored = json.loads(cli("score", results, "--criteria", criteria, "--format", "json").out)
    assert {c["candidate"]: c["cef"] for c in scored["candidates"]} == {
        "big": 0.9,
        "small": 0.9,
        "weak": 0.5,
    }


def test_it_names_wide_values_and_warns_of_gaps(cli, tmp_path):
    results = tmp_path / "runs.csv"
    results.write_text("dataset,a,b\niris,1,2")
    made = cli("init", results, "--wide", "--metric", "rmse")
    assert tomllib.loads(made.out) == {
        "results": {"wide": True, "metric": "rmse"},
        "criteria": {"rmse": {"goal": "min", "weight": 1}},
    }
    results.write_text("model,dataset,acc\na,iris,1\na,wine,1\nb,iris,2")
    assert "b lacks 1 data set (wine)" in cli("init", results).err


TASKS = "model,task_id,makespan\n" + "".join(
    f"{model},{task},{level + task % 3}.5\n"
    for model, level in (("a", 9), ("b", 4))
    for task in range(8)
)


@pytest.fixture
def tasks(tmp_path):
    (path := tmp_path / "runs.csv").write_text(TASKS)
    return path


def test_at_a_terminal_it_asks(cli, tasks, monkeypatch):
    monkeypatch.setattr("mceval.cli.init._at_a_terminal", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("yes\n2\n2\n"))
    assert tomllib.loads(cli("init", tasks).out) == {
        "results": {"dataset": "task_id"},
        "criteria": {"makespan": {"goal": "min", "weight": 1}},
    }
    unanswered = cli("init", tasks)
    assert (unanswered.code, unanswered.out) == (2, "")


def test_in_a_script_it_never_waits(cli, tasks, monkeypatch):
    monkeypatch.setattr(sys, "stdin", answers := io.StringIO("1\n1\n"))
    assert cli("init", tasks).code == 2
    assert '"?"' in cli("init", tasks, "--case", "task_id").out
    assert answers.tell() == 0


def test_a_column_has_one_goal(cli, tasks):
    done = cli("init", tasks, "--maximize", "makespan", "--minimize", "Makespan")
    assert "both name" in done.err


def test_at_a_terminal_it_asks_for_the_design(cli, tmp_path, monkeypatch):
    (path := tmp_path / "runs.csv").write_text("model,run,acc\na,1,.5\na,2,.6\nb,1,.7\nb,2,.9")
    assert "--design paired" in cli("init", path).err
    monkeypatch.setattr("mceval.cli.init._at_a_terminal", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n34\n0.34\n"))
    assert tomllib.loads(cli("init", path).out)["results"] == {"test_fraction": 0.34}


def saved(folder, **tables):
    for name, table in tables.items():
        pd.DataFrame(table).to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in tables]


TRUTH = np.arange(60) * 37.25 + 1000
NOISE = np.resize([3.5, -7.25, 11, -2], 60)


@pytest.mark.parametrize("digits", [2, 0])
def test_one_file_of_criteria_for_several_of_results(cli, tmp_path, digits):
    predictions = {"y_true": TRUTH, "ridge": TRUTH + NOISE, "tree": TRUTH + 3 * NOISE}
    paths = saved(
        tmp_path,
        predictions=pd.DataFrame(predictions).round(digits),
        timings={"model": ["ridge", "tree"] * 3, "run": list("112233"), "time": [9, 1, 8, 2, 7, 4]},
        sizes={"model": ["tree", "ridge"], "size_mb": [4, 1], "depth": [8, 0]},
    )
    assert "--design independent" in cli("init", *paths).err
    made = cli("init", *paths, "--design", "independent")
    assert tomllib.loads(made.out) == {
        "results": {"design": "independent"},
        "criteria": {
            "rmse": {"goal": "min", "weight": 1},
            "time": {"goal": "min", "weight": 0},
            "size_mb": {"goal": "min", "weight": 0},
        },
    }
    assert all(f"# [criteria.{name}]" in made.out for name in ("mae", "bias"))
    (criteria := tmp_path / "ship.toml").write_text(made.out, encoding="utf-8")
    done = cli("decide", *paths, "--criteria", criteria, "--format", "json")
    assert json.loads(done.out)["best"] == ["ridge"]


def test_a_threshold_for_each_candidate(cli, tmp_path):
    scores = {"y_true": [0, 1, 0, 1], "svm": [0.1, 0.8, 0.3, 0.6], "k nn": [0.2, 0.5, 0.4, 0.9]}
    [path] = saved(tmp_path, scores=scores)
    made = cli("init", path, "--threshold", "svm=0.4", "--threshold", "k nn=0.45")
    assert 'threshold = { svm = 0.4, "k nn" = 0.45 }' in made.out
    assert "Did you mean 'svm'" in cli("init", path, "--threshold", "svn=0.4").err


def test_a_surrogate_is_shown_beside_a_column_that_is_mostly_blank(cli, tmp_path):
    human = np.where(np.arange(60) % 5, np.nan, TRUTH)
    rated = {"model": "a", "case": range(60), "length": NOISE, "judge": TRUTH + NOISE}
    [path] = saved(tmp_path, rated=rated | {"human": human})
    made = cli("init", path, "--maximize", "human")
    assert "--missing" not in made.err
    switched_on = tomllib.loads(made.out.replace("# surrogate", "surrogate"))
    assert switched_on["criteria"] == {"human": {"goal": "max", "weight": 1, "surrogate": "judge"}}
