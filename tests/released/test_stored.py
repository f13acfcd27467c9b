"""What version 0.1.0 stored still opens. It wrote `runs/` and `report/`: never write them again."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import sklearn

import mceval
from mceval.classifiers import read_saved_runs
from tests.released import experiment

HERE = Path(__file__).parent
LIMIT_FLIP = {"criterion", "stated", "limit", "tighter", "to"}


@pytest.mark.filterwarnings("ignore:Not every limit:sklearn.exceptions.ConvergenceWarning")
def test_saved_runs_open_and_resume(tmp_path):
    folder = shutil.copytree(HERE / "runs", tmp_path / "runs")
    # Another scikit-learn rightly makes it another experiment, and the pin will move.
    header = json.loads((folder / "experiment.json").read_text())
    header["experiment"]["libraries"]["sklearn"] = sklearn.__version__
    (folder / "experiment.json").write_text(json.dumps(header))
    saved, steps = read_saved_runs(folder), []
    resumed = experiment.run(folder, lambda done, _: steps.append(done))
    assert "6 of 8 rows" in saved.attrs["notes"][0]
    assert steps == [6, 7, 8]
    pd.testing.assert_frame_equal(resumed[saved.columns].head(6), saved)
    untimed = ["candidate", "fold", "accuracy", "cef", "tpr", "fpr"]
    pd.testing.assert_frame_equal(resumed[untimed], experiment.run(None)[untimed])


def test_the_criteria_file_gives_the_same_scores():
    """SVM is past the target and the quickest; C4.5 has (3 × 0.8 + 0.5 + 1) / 5."""
    scores = mceval.score(HERE / "results.csv", HERE / "criteria.toml").to_frame()
    assert scores["cef"].tolist() == pytest.approx([0.78, 0.8, 0])


def fields(value, path=""):
    if isinstance(value, list):
        return {field for item in value for field in fields(item, path)}
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    return {path}


def test_a_report_replaces_the_old_one_and_keeps_its_fields(tmp_path):
    out = shutil.copytree(HERE / "report", tmp_path / "report")
    inputs = [HERE / "results.csv", "--criteria", HERE / "criteria.toml"]
    done = subprocess.run([sys.executable, "-m", "mceval", "report", *inputs, "--out", out])
    assert done.returncode == 0
    for name in ("record.json", "decision.json"):
        old, new = (json.loads((folder / name).read_text()) for folder in (HERE / "report", out))
        # The one flip of a limit is no longer offered: it lay past the target, which is refused.
        assert fields(old) - fields(new) <= {f".limit_flips.{key}" for key in LIMIT_FLIP}
        assert all(old.get(key) == new.get(key) for key in ("format", "inputs", "best"))
    old, new = (pd.read_csv(folder / "tables/decision.csv") for folder in (HERE / "report", out))
    pd.testing.assert_frame_equal(new[old.columns], old)


def test_the_notebook_of_an_old_report_still_runs(monkeypatch, root):
    """Its reader was told to go on from it."""
    monkeypatch.chdir(HERE / "report")
    monkeypatch.setattr("mceval.study.notebook.setup", lambda: None)  # it would restyle other tests
    monkeypatch.setattr("mceval.study.notebook.picture", lambda *_: bytes(24))
    monkeypatch.setattr("IPython.display.Image", lambda *_, **__: "")
    cells = json.loads((HERE / "report.ipynb").read_text(encoding="utf-8"))["cells"]
    parameters, *rest = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    names = {}
    exec(parameters, names)
    names["results"], names["draws"] = [root / "data/runs/reuters.csv"], 200
    names["criteria"] = root / "data/paper/criteria.toml"
    for source in rest:
        exec(source, names)


def test_a_limit_flip_keeps_its_fields(table1, table3):
    assert set(mceval.decide(table1, table3).to_dict()["limit_flips"][0]) >= LIMIT_FLIP
