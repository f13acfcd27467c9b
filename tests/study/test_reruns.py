"""With other parameters, notebooks 01 to 05 disown no lesson, and conclude from their results."""

import nbformat
import pandas as pd
import pytest
from scipy import stats

from mceval.study import catalog
from mceval.study.batch import run_batch
from mceval.study.cells import GUARD, read_notebook, stale_claims
from mceval.study.run import run_study


def rerun(number, folder, **parameters):
    """All that the notebook printed and concluded."""
    typed = {name: str(value) for name, value in parameters.items()}
    [path] = (run_study(folder, [number], typed, False, 1) / "notebooks").glob("*.ipynb")
    notebook = read_notebook(path)
    assert not stale_claims(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return " ".join(o.get("text") or o.data.get("text/html", "") for o in outputs)


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        # In Table 1 only NaiveBayesNominal is within both, and SMO has the lowest FPR.
        ({"tpr_limit": 0.85, "fpr_limit": 0.15, "good_share": 0}, ["1 of 15", "accurate is SMO"]),
        ({"tpr_limit": 1, "good_share": 0.5}, ["0 of 15", "accurate is NaiveBayesNominal"]),
        ({"tpr_limit": 1, "good_share": 0.999}, ["When 99.9% of", "would score 99.9%"]),
    ],
)
def test_01(parameters, said, tmp_path):
    text = rerun("01", tmp_path, **parameters)
    assert all(words in text for words in [*said, "nobody who is out is more accurate"])


@pytest.mark.parametrize(("weight", "winner"), [(0, "NaiveBayesNominal."), (100, "J48 and PART.")])
def test_02_reproduces_the_paper_whatever_the_readers_weights(weight, winner, tmp_path):
    text = rerun("02", tmp_path, exp_weight=weight, algorithm="KStar")
    assert f"The highest CEF goes to {winner}" in text
    assert text.count("<td>False</td>") == 2


@pytest.mark.parametrize(("limit", "winner"), [(0.15, "NaiveBayesNominal"), (0.01, "nobody")])
def test_03(limit, winner, tmp_path):
    assert f"CEF chooses {winner}" in rerun("03", tmp_path, fpr_limit=limit, returns="variable")


@pytest.mark.parametrize(
    ("first", "second", "alpha"),
    [("NaiveBayesNominal", "IBk", 0.2), ("RandomForest", "PART", 0.001)],
)
def test_04(first, second, alpha, tmp_path):
    runs = pd.read_csv(catalog.HOME / "data/runs/reuters.csv")
    runs = runs.pivot(index="run", columns="candidate", values="accuracy")
    d = runs[first] - runs[second]
    p = 2 * stats.t.sf(abs(d.mean()) / (d.var() * (1 / 10 + 34 / 66)) ** 0.5, 9)
    settings = {"first": first, "second": second, "alpha": alpha, "rope": 5}
    text = rerun("04", tmp_path, **settings, experiments=100, seed=7)
    assert (
        f"Now p = {p:.3f}, and the difference is {'not ' if p > alpha else ''}significant" in text
    )


def test_04_does_not_blame_the_corrected_test_for_one_error_in_fifty(tmp_path):
    # A sound test at this level errs in one of 50 experiments 5% of the time: 1 - 0.999**50.
    text = rerun("04", tmp_path, alpha=0.001, experiments=50, seed=1)
    assert "at most 2.0%, so it is above its nominal level, but within Monte Carlo error" in text


@pytest.mark.parametrize(("limit", "said"), [(0.1, "above the limit"), (0.01, "names nobody")])
def test_05(limit, said, tmp_path):
    assert said in rerun("05", tmp_path, fpr_limit=limit, draws=2000, seed=7)


def test_a_stale_claim_is_marked_where_it_stands_and_in_the_terminal(tmp_path, capsys):
    source = "from mceval.study.notebook import claim\nclaim('one is two', 1 == 2)"
    cell = nbformat.v4.new_code_cell(source, metadata={"tags": [GUARD]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "99-stale.ipynb")
    (folder := tmp_path / "run").mkdir()
    [output] = run_batch({path: {}}, folder, {})[path].cells[0].outputs
    assert (output.name, output.text.strip()[-10:]) == ("stderr", "one is two")
    assert "no longer holds: one is two" in " ".join(capsys.readouterr().err.split())
