"""`mceval init`."""

import io
import json
import sys
import tomllib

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
