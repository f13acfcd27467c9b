"""Fixtures for the readers' tests."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from mceval import InputError, read_results
from mceval.results.table import find_metric


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save text or bytes as runs.csv, and read it."""
    monkeypatch.chdir(tmp_path)

    def run(content, **options):
        path = tmp_path / "runs.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_results(path.name, **options)

    return run


@pytest.fixture
def refusal(read):
    """The error from reading the content, or from then asking for the metric `ask`."""

    def run(content, ask="acc", **options):
        with pytest.raises(InputError) as caught:
            find_metric(read(content, **options), ask)
        return str(caught.value)

    return run


@pytest.fixture
def sample():
    """The path of a small file in a shape that is easy to misread."""
    return lambda name: Path(__file__).parent / "misread" / name


@pytest.fixture
def unedited(cli, tmp_path):
    """The goals that `init` writes, and the JSON of `decide` with that file and no flag."""

    def run(*arguments, decide=()):
        made = cli("init", *arguments)
        assert made.code == 0, made.err
        (path := tmp_path / "unedited.toml").write_text(made.out, encoding="utf-8")
        done = cli("decide", arguments[0], *decide, "--criteria", path, "--format", "json")
        assert done.code == 0, done.err
        goals = {name: table["goal"] for name, table in tomllib.loads(made.out)["criteria"].items()}
        return goals, json.loads(done.out)

    return run


@pytest.fixture
def compared(cli):
    """The JSON of `compare`."""

    def run(*arguments):
        done = cli("compare", *arguments, "--format", "json")
        assert done.code == 0, done.err
        return json.loads(done.out)

    return run


@pytest.fixture
def advised():
    """The flags of each way that a question offers."""
    pattern = r"Use (--.+?) (?:if|to) "
    return lambda message: [shlex.split(flags) for flags in re.findall(pattern, message)]
