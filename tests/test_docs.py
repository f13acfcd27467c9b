"""Run the commands and the code in the README and the manual."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import yaml

from mceval import read_criteria

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:sh|python|toml)")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    shutil.copy(ROOT / "data/runs/reuters.csv", tmp_path / "results.csv")
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    commands = [line for line in lines if line.startswith("mceval ")]
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    # As in a notebook, with no file for worker processes to import and so run again.
    code = "exec(open('example.py', encoding='utf-8').read())"
    for command in [*commands, f'python -c "{code}"']:
        environment = os.environ | {"PATH": PATH, "MPLBACKEND": "agg"}
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True
        )
        assert done.returncode == 0, (command, done.stderr.decode())
    for block in blocks(page, "toml"):
        (tmp_path / "example.toml").write_text(block, encoding="utf-8")
        assert read_criteria(tmp_path / "example.toml")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console")], ids=lambda page: page.name
)
def test_quoted_output_is_what_the_program_prints(page, tmp_path):
    """A block has one command and its output, where … stands for anything and spacing is free."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    rows = [
        f"{name},iris,{run},0.{run}{len(name)}" for name in ("a", "bb", "ccc") for run in (1, 2)
    ]
    (tmp_path / "runs.csv").write_text("\n".join(["learner,task,iteration,score", *rows]))
    for block in blocks(page, "toml")[:1]:
        (tmp_path / "criteria.toml").write_text(block, encoding="utf-8")
    environment = os.environ | {"PATH": PATH, "MPLBACKEND": "agg"}
    if page.name == "shipping.md":  # it makes its own files
        subprocess.run([sys.executable, "-c", blocks(page, "python")[0]], cwd=tmp_path, check=True)
    for block in blocks(page, "console"):
        command, quoted = block.replace("\\\n", "").removeprefix("$ ").split("\n", 1)
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, check=True
        )
        printed = " ".join((done.stderr + done.stdout).decode().split())
        pieces = [re.escape(" ".join(piece.split())) for piece in quoted.split("…")]
        assert re.search(".*".join(pieces), printed), (command, printed)
    for block in blocks(page, "yaml"):
        [step], summary = yaml.safe_load(block), tmp_path / "summary.md"
        # This is how GitHub runs a step with `shell: bash`.
        bash = [step["shell"], "-eo", "pipefail", "-c", step["run"]]
        run = partial(
            subprocess.run, bash, cwd=tmp_path, env=environment | {"GITHUB_STEP_SUMMARY": summary}
        )
        assert (run().returncode, "Pass: ridge meets" in summary.read_text("utf-8")) == (0, True)
        (tmp_path / "sizes.csv").write_text("model,size_kb\nridge,900\nforest,1\nneighbours,1")
        assert run().returncode == 1
        (tmp_path / "sizes.csv").unlink()
        assert (run().returncode, "Error: " in summary.read_text("utf-8")) == (2, True)


def test_the_race_ends_as_its_page_says(tmp_path, monkeypatch):
    page, names = ROOT / "docs/race.md", {}
    shutil.copytree(ROOT / "data/cases", tmp_path / "data/cases")
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python")[0], names)
    race = names["race"]
    assert f"uses {race.evaluations:,} of the {race.full:,} possible" in page.read_text("utf-8")
    assert race.stopped == "cases"
    assert "The best guess is logistic, but topics could still be the best." in race.verdict


@each_page
def test_the_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor and target.suffix == ".md":
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


@each_page
def test_the_make_targets_exist(page):
    """They take minutes, so they are not run from here; CI runs those that test."""
    targets = re.search(r"\.PHONY: (.*)", (ROOT / "Makefile").read_text())[1].split()
    named = re.findall(r"(?m)(?:^|`)make ([a-z-]+)(?=[ `\n])", page.read_text(encoding="utf-8"))
    assert set(named) <= set(targets)


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[[^]]+\]\(docs/([\w-]+\.md)\)", PAGES[0].read_text("utf-8"))
    assert sorted(listed) == [page.name for page in PAGES[1:]]


def test_the_teachers_map_names_real_sections():
    text = (ROOT / "docs/teaching.md").read_text("utf-8").partition("## Where the paper")[2]
    rows = re.findall(r"\| \[(\d\d)\]\S+: ([^|]+) \|", text)
    assert len(rows) == text.count(".ipynb)") > 0
    for number, sections in rows:
        [notebook] = ROOT.glob(f"notebooks/{number}-*.ipynb")
        for section in sections.split("; "):
            assert f"## {section}" in notebook.read_text("utf-8"), (number, section)
