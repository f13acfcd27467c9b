"""`mceval compare`, as a user types it."""

import io
import json
import shutil
import subprocess

import pandas as pd
import pytest

import mceval

NAMES = ["a_b & 50%", "cost $5_$", "=1+1"]


@pytest.fixture
def results(tmp_path):
    """Each candidate beats the one before on all 8 data sets, so every p is 2/2⁸."""
    rows = [(name, f"d{i}", i + j * (i + 1) / 10) for j, name in enumerate(NAMES) for i in range(8)]
    path = tmp_path / "results.csv"
    pd.DataFrame(rows, columns=["candidate", "dataset", "f1_score"]).to_csv(path, index=False)
    return path


def test_json_has_the_documented_fields(cli, results):
    found = json.loads(cli("compare", results, "--rope", 0.1, "--format", "json").out)
    assert (found["design"], found["n"], found["omnibus"]["test"]) == ("datasets", 8, "friedman")
    assert [(c["candidate"], c["rank"]) for c in found["candidates"]] == [
        (NAMES[2], 1),
        (NAMES[1], 2),
        (NAMES[0], 3),
    ]
    for pair in found["pairs"]:
        assert (pair["pvalue"], pair["adjusted"], pair["better"]) == (2 / 256, 6 / 256, pair["a"])
        assert pair["p_a_better"] + pair["p_equivalent"] + pair["p_b_better"] == pytest.approx(1)
    assert found["notes"] == []


def test_the_methods_paragraph_names_test_reason_n_and_correction(cli, results):
    text = " ".join(cli("compare", results, "--methods").out.split())
    for fact in "Wilcoxon", "Because the results cover 8 data sets", "n = 8", "Holm, 1979":
        assert fact in text
    assert f"mceval {mceval.__version__}" in text
    assert text in " ".join(cli("compare", results, "--details").out.split())


def test_csv_holds_the_pairs_and_no_formula(cli, results):
    pairs = pd.read_csv(io.StringIO(cli("compare", results, "--format", "csv").out))
    assert pairs["better"].tolist() == ["'=1+1", "'=1+1", "cost $5_$"]


def test_a_wide_file_needs_no_metric(cli, tmp_path):
    (tmp_path / "wide.csv").write_text("dataset,A,B\nx,2,1\ny,4,2\nz,6,3\n")
    found = json.loads(cli("compare", tmp_path / "wide.csv", "--wide", "--format", "json").out)
    assert (found["omnibus"], found["pairs"][0]["pvalue"], found["pairs"][0]["low"]) == (
        None,
        1 / 4,
        None,
    )


@pytest.mark.parametrize("kind", ["diagram", "matrix", "posterior"])
def test_plots_are_written(cli, results, tmp_path, kind):
    cli("compare", results, "--rope", 0.1, "--plot", tmp_path / "x.pdf", "--plot-kind", kind)
    assert (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF")


def test_the_diagram_has_a_classic_layout(cli, results, tmp_path):
    for layout in "rows", "classic":
        cli("compare", results, "--plot", tmp_path / f"{layout}.png", "--plot-layout", layout)
    assert (tmp_path / "rows.png").read_bytes() != (tmp_path / "classic.png").read_bytes()


@pytest.mark.parametrize(
    "flags",
    [("--plot", "x.bmp"), ("--plot-kind", "matrix"), ("--plot-layout", "classic"), ("--alpha", 2)],
)
def test_bad_flags_exit_2_and_print_no_result(cli, results, flags):
    done = cli("compare", results, *flags)
    assert (done.code, done.out) == (2, "")
    assert "Error" in done.err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(cli, results, tmp_path):
    command = "compare", results, "--rope", 0.1, "--format", "latex"
    body = cli(*command).out + "\n" + cli(*command, "--methods").out
    page = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-500:]
    assert body.count(r"\toprule") == 3


@pytest.mark.parametrize("others", [0, 1])
def test_the_verdict_says_when_a_significant_lead_is_too_small_to_matter(cli, tmp_path, others):
    """oak leads elm on all 8 data sets, so p = 2/2⁸, but never by more than 0.0008."""
    elm = [0.7 + i / 100 for i in range(8)]
    columns = {"oak": [x + (i + 1) / 10_000 for i, x in enumerate(elm)], "elm": elm}
    columns |= {"fir": [x - 0.3 for x in elm]} if others else {}
    pd.DataFrame(columns).rename_axis("dataset").to_csv(path := tmp_path / "wide.csv")

    def verdict(*flags):
        return json.loads(cli("compare", path, "--format", "json", *flags).out)["verdict"]

    said = verdict("--rope", 0.01)
    assert "higher than elm" in said
    assert "is too small to matter" in said
    assert "practically equivalent, within ±0.01, with probability over 99%" in said
    assert "over fir" not in said
    assert "matter" not in verdict("--rope", 0.00001) + verdict()


def test_of_many_pairs_the_tables_show_the_leaders_and_csv_has_all(cli, root):
    command = "compare", root / "data/runs/reuters.csv", "--metric", "accuracy"
    text = cli(*command, "--rope", 1, "--format", "markdown").out
    tables = [part.splitlines()[2:] for part in text.split("\n\n") if part.startswith("|")]
    assert list(map(len, tables)) == [15, 14, 14]
    assert len({row.split("|")[1] for row in (tables[0][0], *tables[1], *tables[2])}) == 1
    assert "For all 105 pairs, use --format csv." in text
    assert len(pd.read_csv(io.StringIO(cli(*command, "--format", "csv").out))) == 105
