"""Without --details, every answer fits a screen and says how to see the rest."""

import json

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

RNG = np.random.default_rng(0)
METRICS = [f"a_rather_long_metric_{number}" for number in range(7)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    names = [f"Pipeline(RobustScaler, {'树' * 30}, depth={number})" for number in range(45)]
    table = pd.DataFrame([(n, r) for n in names for r in range(6)], columns=["candidate", "fold"])
    table[METRICS] = RNG.uniform(0.6, 0.9, (len(table), len(METRICS)))
    folder = tmp_path_factory.mktemp("large")
    table.to_csv(folder / "results.csv", index=False)
    text = "".join(f'[criteria.{name}]\ngoal = "max"\nlimit = 0.65\n' for name in METRICS)
    (folder / "needs.toml").write_text(text)
    return [folder / "results.csv", "--criteria", folder / "needs.toml"], names


@pytest.mark.parametrize(
    "command", ["score", "decide", "check", "check --new", "plan", "table", "compare --metric"]
)
def test_it_fits_40_lines_of_100_columns(cli, files, command):
    (arguments, names), (name, *flag) = files, command.split()
    arguments = [
        *arguments,
        *flag,
        *[names[0]] * (flag == ["--new"]),
        *METRICS[: flag == ["--metric"]],
    ]
    arguments += ["--draws", 1000] if name in ("decide", "plan") else []
    lines = cli(name, *arguments).out.splitlines()
    assert len(lines) <= 40
    assert max(map(cell_len, lines)) <= 100
    assert "--details" in lines[-1]


def test_the_details_and_the_json_have_every_candidate(cli, files):
    arguments, names = files
    details = cli("decide", *arguments, "--draws", 1000, "--details").out
    assert all(name in details for name in names)
    fields = json.loads(cli("decide", *arguments, "--draws", 1000, "--format", "json").out)
    assert len(fields["candidates"]) == len(names)
    assert len(fields["verdict"].split()) <= 90


def test_a_label_stands_for_the_name(cli, table1, tmp_path):
    (needs := tmp_path / "c.toml").write_text('[criteria.tpr]\ngoal = "max"\nlabel = "Recall"')
    assert ": Recall 0." in cli("decide", table1, "--criteria", needs).out.replace(" has", ":")
    assert "Recall ↑" in cli("table", table1, "--criteria", needs).out
