"""The flags that every command that reads results shares."""

import io
import json
import sys

import pandas as pd

from mceval import read_results
from mceval.cli.reading import Reading

TEXT = 'net,k,where,acc\nx,1,iris,"1,000"\nx,2,iris,3\ny,1,iris,2\ny,1,wine,2\n'


def test_flags_and_standard_input_reach_the_reader(cli, tmp_path, monkeypatch):
    criteria = tmp_path / "criteria.toml"
    criteria.write_text('[criteria.acc]\ngoal = "max"\nrange = [0, 1000]')
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    flags = "--candidate net --candidate k --dataset where --decimal point --format json"
    done = cli("score", "-", "--criteria", criteria, *flags.split(), "--exclude", "y / 1")
    scores = {c["candidate"]: c["cef"] for c in json.loads(done.out)["candidates"]}
    assert scores == {"x / 1": 1, "x / 2": 0.003}
    assert done.err.startswith("Read 2 candidates × 1 data set; metrics: acc;")


def test_bad_input_exits_with_2_and_prints_no_result(cli, tmp_path):
    done = cli("init", tmp_path / "absent.csv")
    assert (done.code, done.out) == (2, "")
    assert "absent.csv: cannot read" in done.err


def test_the_options_survive_json(tmp_path):
    (path := tmp_path / "runs.csv").write_text(TEXT)
    reading = Reading([path], candidate=["net", "k"], dataset=["where"], missing="drop")
    options = json.loads(json.dumps(reading.settings()))
    assert options.pop("missing") == "drop"
    assert options == {"candidate": ["net", "k"], "dataset": ["where"]}
    pd.testing.assert_frame_equal(read_results(path, **options), reading.tables(options)[0])
