"""`mceval report` as a user runs it, with names that try to be code."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from io import BytesIO

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mceval
from mceval import plots
from mceval.base.answer import as_text
from mceval.base.words import number
from mceval.plots.export import DPI, picture, png_and_pdf
from mceval.plots.style import STYLE
from mceval.reports.formats import render
from mceval.study.batch import run_batch
from mceval.study.report import run_here

CRITERIA = """[criteria."<i>$a_$"]\ngoal = "max"\nrange = [0, 1]\nlimit = 0.5
[criteria."=time"]\ngoal = "min"\n"""


def report(folder, *arguments, **options):
    command = [sys.executable, "-m", "mceval", "report", "--criteria", "c.toml", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, hostile_names):
    folder = tmp_path_factory.mktemp("report")
    keys = pd.MultiIndex.from_product([hostile_names, range(5)], names=["candidate", "fold"])
    values = np.random.default_rng(0).uniform(0.3, 0.9, (len(keys), 2))
    pd.DataFrame(values, keys, ["<i>$a_$", "=time"]).to_csv(folder / "r{1}.csv")
    (folder / "c.toml").write_text(CRITERIA)
    done = report(folder, "r{1}.csv", "--out", "out", "--draws", "2000", "--seed", "3")
    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stderr.splitlines()] == ["Read", "Wrote"]
    return folder


def test_the_page(folder, browser, hostile_names):
    probe = """{
        text: d.body.textContent,
        first: d.querySelector("header").innerText.replace(/\\s+/g, " "),
        injected: d.querySelectorAll("b, i, script").length,
        images: [...d.images].map((i) => i.naturalWidth > 0 && i.src.startsWith("data:")),
        sideways: d.documentElement.scrollWidth > d.documentElement.clientWidth}"""
    [page] = browser([(folder / "out/report.html").as_uri()], probe, 375)
    verdict = json.loads((folder / "out/decision.json").read_text())["verdict"]
    assert all(sentence in page["first"] for sentence in verdict.split(". "))
    assert all(name in page["text"] for name in [*hostile_names, "<i>$a_$"])
    assert (page["injected"], page["sideways"]) == (0, False)
    assert page["images"] == [True] * len(list(folder.glob("out/figures/*.pdf")))
    assert str(folder) not in page["text"]


def test_the_numbers_are_those_of_decide_table_and_compare(folder):
    page = BeautifulSoup((folder / "out/report.html").read_text(), "html.parser")
    inputs, options = (folder / "r{1}.csv", folder / "c.toml"), {"draws": 2000, "seed": 3}
    decision, table = mceval.decide(*inputs, **options), mceval.table(*inputs, **options)
    rows = [[cell.get_text() for cell in row(["th", "td"])] for row in page("tr")]
    assert (folder / "out/decision.json").read_text() == render(decision, "json")
    # The page shows what was observed once, in the main table; and it rounds CEF and the outlook.
    scores, _, *reasons, outlook = decision.tables().values()
    scores = scores.assign(**scores[["cef", "expected_cef"]].map("{:.3f}".format))
    outlook = outlook.set_index("criterion").map(number).reset_index()
    for part in (scores, *reasons, outlook):
        assert all(row in rows for row in as_text(part).to_numpy().tolist())
    assert (folder / "out/tables/main.csv").read_text() == render(table, "csv")
    assert table.caption in page.select_one("#results").get_text()
    shown = {row.bdi.get_text(): row("td") for row in page.select(".results tbody tr")}
    for name, *cells in table.tables()[""].itertuples(index=False):
        for cell, td in zip(cells, shown[name], strict=True):
            assert td.get_text().startswith(f"{cell.head(str, '{}')} {cell.interval}")
            assert bool(td.strong) == (cell.mark == "best")
    lead = mceval.compare(inputs[0], "=time", minimize=True, seed=3).verdict.split(". The design")
    assert lead[0] in page.get_text()


def test_the_notebook_is_valid_and_a_kernel_gives_the_same_text(folder, tmp_path):
    def text(notebook):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return [output.data.get("text/html", "a figure") for output in outputs]

    path = folder / "out/report.ipynb"
    nbformat.validate(kept := nbformat.read(path, as_version=4))
    [injected] = [cell for cell in kept.cells if cell.id == "injected-parameters"]
    exec(injected.source, {}, parameters := {})
    shutil.copy(folder / "out/record.json", tmp_path)
    assert text(run_batch({path: parameters}, tmp_path, {})[path]) == text(kept)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_leaves_nothing_behind(folder, tmp_path):
    command = [sys.executable, "-m", "mceval", "report", "r{1}.csv", "--criteria", "c.toml"]
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*command, "--out", "stopped"], cwd=folder, env=scratch) as process:
        while not list(tmp_path.glob("*/decision.json")) and process.poll() is None:
            time.sleep(0.05)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert not [*tmp_path.glob("mceval-*"), *folder.glob("stopped")]


def test_the_record(folder):
    record = json.loads((folder / "out/record.json").read_text())
    expected = hashlib.sha256((folder / "r{1}.csv").read_bytes()).hexdigest()
    assert record["inputs"][0] == {"file": "r{1}.csv", "sha256": expected}
    assert (record["seed"], record["versions"]["numpy"]) == (3, np.__version__)


def test_no_cell_of_a_csv_is_a_formula(folder):
    tables = [pd.read_csv(path, header=None, dtype=str) for path in folder.glob("out/tables/*.csv")]
    assert len(tables) >= 6
    assert not any(str(cell).startswith("=") for table in tables for cell in table.to_numpy().flat)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_tables_compile(folder, tmp_path):
    body = "\n\n".join(path.read_text() for path in folder.glob("out/tables/*.tex"))
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(head + body + r"\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-800:]


def test_bad_input_leaves_the_earlier_report(folder):
    before = (folder / "out/report.html").read_bytes()
    done = report(folder, "r{1}.csv", "--out", "out", "--design", "datasets")
    assert (done.returncode, (folder / "out/report.html").read_bytes()) == (2, before)


def test_a_second_report_from_a_pipe_with_one_row_and_nothing_that_qualifies(folder):
    shutil.copytree(folder / "out", folder / "again")
    done = report(folder, "-", "--out", "again", input="candidate,<i>$a_$,=time\nx,0.2,1\n")
    assert done.stdout.startswith("Nothing qualifies"), done.stderr
    assert (folder / "again/piped-results.parquet").exists()
    assert not list(folder.glob("again/*/*tests-*"))
    assert not list(folder.glob("again/figures/*ranks*"))


def test_parameters_reach_a_notebook_as_they_are(tmp_path):
    first = nbformat.v4.new_code_cell("given = None", metadata={"tags": ["parameters"]})
    second = nbformat.v4.new_code_cell(
        "import pathlib; pathlib.Path('seen').write_text(ascii(given))"
    )
    nbformat.write(nbformat.v4.new_notebook(cells=[first, second]), tmp_path / "n.ipynb")
    given = {"it's\n森": -np.inf, "b": ["{x}", '"', None, 0.1]}
    run_here(tmp_path / "n.ipynb", {"given": given}, tmp_path)
    assert (tmp_path / "seen").read_text() == ascii(given)


def test_one_layout_gives_the_same_png_and_a_pdf_with_its_font(table1, table3):
    decision = mceval.decide(table1, table3)
    with plt.rc_context(STYLE):
        first, second = (plots.score_shares(decision.shares()).figure for _ in range(2))
        png, pdf = png_and_pdf(first)
        pixels, expected = (plt.imread(BytesIO(each)) for each in (png, picture(second, "png")))
    assert np.array_equal(pixels, expected)
    assert b"/FontFile2" in pdf  # embedded TrueType


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm is not installed")
@pytest.mark.parametrize("text", ["AVATAR To Wave", "سلام", "x\u0304 q\u0323"])
def test_the_quick_pdf_keeps_kerning_joined_letters_and_accents(text):
    def page(draw):
        with plt.rc_context(STYLE):
            figure, ax = plt.subplots(figsize=(3, 1))
            ax.text(0.1, 0.4, text, size=20)
            ax.set_axis_off()
            printed = subprocess.check_output(["pdftoppm", "-png"], input=draw(figure))
        return plt.imread(BytesIO(printed))

    def whole_font(figure):
        figure.set_dpi(DPI)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        return picture(figure, "pdf", bbox_inches=figure.get_tightbbox().padded(0.1))

    assert np.array_equal(page(lambda figure: png_and_pdf(figure)[1]), page(whole_font))


def test_the_notebook_of_a_released_report_still_runs(root, table3, tmp_path):
    """Its reader was told to go on from it. Never write that copy again."""
    shutil.copy(root / "tests/released/report/record.json", tmp_path)
    results = root / "data/paper/table1.csv"
    parameters = {"results": [str(results)], "criteria": str(table3)}
    run_here(root / "tests/reports/released.ipynb", parameters, tmp_path)
    written = json.loads((tmp_path / "decision.json").read_text())
    assert tuple(written["pick"]) == mceval.decide(results, table3).pick
