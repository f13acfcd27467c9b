"""The table of results for a paper."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mceval
from mceval import Criterion
from mceval.base.digits import rounded
from mceval.reports.formats import render

NOISE = np.random.default_rng(0).normal(size=(70, 20))
NOISE -= NOISE.mean(axis=1, keepdims=True)


def runs(means, metrics=("gain",)):
    values = NOISE[: len(means)] + np.array(list(means.values()))[:, None]
    rows = pd.DataFrame(values, pd.Index(means, name="candidate")).rename_axis(columns="run")
    rows = rows.stack().rename(metrics[0]).reset_index()
    return rows.assign(**{name: rows[metrics[0]] * 10**k for k, name in enumerate(metrics)})


def marks(table):
    return table.to_frame()["mark"].droplevel("criterion").to_dict()


def test_the_intervals_are_students():
    found = mceval.table(runs({"oak": 9, "elm": 5}), Criterion("gain", "max"), design="paired")
    expected = stats.ttest_1samp(NOISE[0] + 9, 0).confidence_interval()
    assert list(found.to_frame().iloc[0, :3]) == pytest.approx([9, *expected], abs=0.005)


@pytest.mark.parametrize(
    ("goal", "expected"), [("max", ["best", "tied", None]), ("min", [None, None, "best"])]
)
@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_the_marks_follow_the_goal(goal, expected, statistic):
    criterion = Criterion("gain", goal, statistic=statistic)
    found = mceval.table(runs({"oak": 9, "ash": 8.7, "elm": 5}), criterion, design="independent")
    assert list(marks(found).values()) == expected
    assert ("Mann–Whitney" if statistic == "mean" else "MOVER") in found.caption


def test_it_agrees_with_compare_and_decide(root, table3):
    results = mceval.read_results(root / "data" / "runs" / "reuters.csv")
    found, decision = mceval.table(results, table3), mceval.decide(results, table3)
    pd.testing.assert_frame_equal(found.to_frame(), decision.table().to_frame())
    assert (found.to_frame().iloc[:, :3].to_numpy() == decision.intervals().to_numpy()).all()
    fpr, test = found.to_frame().xs("fpr", level=1)["mark"], mceval.compare(results, "fpr")
    best = test.candidates.index[0]
    beaten = [name for name in fpr.index.drop(best) if test.better(best, name)]
    assert (fpr[best], list(fpr.index[fpr.isna()])) == ("best", beaten)


def test_the_luckiest_of_many_equals_beats_nobody():
    rng, wrong = np.random.default_rng(1), 0
    for _ in range(6):
        table = runs({f"m{k}": rng.normal(0, 20**-0.5) for k in range(70)})
        found = mceval.table(table, Criterion("gain", "max"), design="cases", draws=100)
        wrong += None in marks(found).values()
    assert wrong <= 1  # at a true 5%, more would have a probability of 3%


def test_the_caption_says_where_the_marks_would_mislead():
    gain, table = Criterion("gain", "max"), runs({"oak": 90, "elm": 10})
    few = mceval.table(table[table["run"] < 3], gain, design="independent")
    assert (marks(few)["elm"], "could not show any" in few.caption) == (None, True)
    table["gain"] = [500.0, *range(1, 20), *(np.arange(20) * 1.01 + 1)]
    assert "finds it worse than elm" in mceval.table(table, gain, design="paired").caption


@pytest.mark.parametrize("count", [60, 70])
def test_no_dagger_is_given_where_no_result_could_be_significant(count):
    """On 10 runs Wilcoxon's p is 2/2¹⁰ at least, and there are 1,770 pairs or more."""
    table = runs({f"m{k}": 200 + 15 * k for k in range(count)}).query("run < 10")
    found = mceval.table(table, Criterion("gain", "min"), design="paired")
    assert {name: mark for name, mark in marks(found).items() if mark} == {"m0": "best"}
    assert "†" not in render(found, "table")
    assert "could not show any difference in gain" in found.caption


def test_values_that_never_vary_get_no_dagger_beside_some_that_do():
    table = runs({"oak": 0, "elm": 0, "ash": 600}).query("run < 4")
    table["gain"] = table["candidate"].map({"oak": 200, "elm": 1075}).fillna(table["gain"])
    found = mceval.table(table, Criterion("gain", "min"), test_fraction=0.3)
    assert marks(found) == {"oak": "best", "elm": None, "ash": None}


@pytest.mark.parametrize(
    ("weights", "order"),  # normalized, oak has 0 and 1, elm 1 and 0, and ash 0.8 and 0.5
    [((9, 1), "elm ash oak"), ((1, 9), "oak ash elm"), ((0, 0), "ash elm oak")],
)
def test_the_best_come_first_and_the_frame_keeps_its_order(weights, order):
    table = pd.DataFrame({"candidate": ["oak", "elm", "ash"], "gain": [1, 6, 5], "wait": [2, 4, 3]})
    gain, wait = (
        Criterion("gain", "max", weight=weights[0]),
        Criterion("wait", "min", weight=weights[1]),
    )
    found = mceval.table(table, [gain, wait])
    assert list(found.tables()[""]["candidate"]) == order.split()
    assert [cell["candidate"] for cell in found.to_dict()["cells"][::2]] == order.split()
    assert list(found.to_frame()["estimate"]) == [1, 2, 6, 4, 5, 3]


def test_single_results_get_no_interval_and_no_tie(cli, table1, table3):
    fields = json.loads(cli("table", table1, "--criteria", table3, "--format", "json").out)
    tpr = {cell["candidate"]: cell for cell in fields["cells"] if cell["criterion"] == "tpr"}
    own = {"candidate": "KStar", "criterion": "tpr", "estimate": 0.96, "low": None, "high": None}
    assert tpr.pop("KStar") == own | {"mark": "best"}
    assert {cell["mark"] for cell in tpr.values()} == {None}
    assert "may be sampling error" in fields["caption"]


def test_the_caption_counts_what_is_left_and_the_heading_has_the_unit():
    table = runs({"oak": 9, "elm": 5}).rename(columns={"run": "dataset"}).drop(index=[0, 1])
    table["wait"] = table.pop("gain").map("{:.2f} s".format)
    found = mceval.table(table, Criterion("wait", "min"), missing="drop")
    assert "over 18 data sets" in found.caption
    assert "18 data sets" in found.design.reason
    assert list(found.tables()[""]) == ["candidate", "wait (s) ↓"]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([(0.87149, 0.8521, 0.8893)], [("0.871", "0.852 to 0.889")]),
        ([(123456.0, 120100.0, 126800.0)], [("123,500", "120,100 to 126,800")]),
        ([(3.21e-9, 3.0e-9, 3.4e-9)], [("3.21e-09", "3.00e-09 to 3.40e-09")]),
        ([(0.5004, 0.3, 0.7), (0.4996, 0.3, 0.7)], [("0.5004",), ("0.4996",)]),
        ([(0.81, 0.28, 1.34), (30, 24, 36), (50, 44, 56)], [("0.81",), ("30",), ("50",)]),
        ([(1.757, 1.70, 1.81), (1.344, 1.315, 1.374)], [("1.76",), ("1.34",)]),
        ([(0.004, -0.3, 0.3), (7.0, 7.0, 7.0)], [("0.0040", "-0.30 to 0.30"), ("7", "")]),
        ([(14.6, -31.0, 60.2)], [("15", "-31 to 60")]),
    ],
)
def test_digits(column, expected):
    found = rounded(column, column[0][0])
    assert [own[: len(due)] for own, due in zip(found, expected, strict=True)] == expected


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e9))
def test_rounding_moves_a_value_by_little_of_its_interval(value, half):
    half = max(half, abs(value) * 1e-9)
    [(text, _)] = rounded([(value, value - half, value + half)], value)
    assert abs(float(text.replace(",", "")) - value) <= half / 7


@pytest.mark.parametrize(
    ("form", "bold"), [("table", "*9.0*"), ("markdown", "**9.0**"), ("latex", r"\textbf{9.0}")]
)
def test_the_best_stands_out(form, bold):
    found = mceval.table(runs({"<b>": 9, "elm": 5}), Criterion("gain", "max"), design="paired")
    assert bold in render(found, form)
    assert "<strong>9.0</strong>" in found._repr_html_()
    assert "<b>" not in found._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("large", [False, True])
def test_the_latex_compiles_and_fits_the_page(large, hostile_names, tmp_path):
    names = [*hostile_names, *(f"Pipeline(scale=robust,model={'x' * 60},c={k})" for k in range(40))]
    metrics = ["gain_1", "50% & up", "c", "d", "e", "f"][: 6 if large else 2]
    table = runs(dict(zip(names if large else hostile_names, range(-3, 99), strict=False)), metrics)
    found = mceval.table(table, [Criterion(m, "max") for m in metrics], design="cases", draws=100)
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(head + render(found, "latex") + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
    assert b"Overfull" not in done.stdout
    assert b"Float too large" not in done.stdout
