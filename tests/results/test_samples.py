"""Whole files. The expected values stand in the files, or were published with them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mceval import InputError, read_results
from mceval.results.grid import complete
from mceval.results.table import metrics_of

FORMS = Path(__file__).parent / "forms"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "spreadsheet",
            {
                "candidate": ["Forest", "Tree", "Naïve Bayes"],
                "Accuracy": [0.912, 0.874, 0.803],
                "Time (s)": [1.5, 0.02, 0.01],
            },
        ),
        (
            "mean_and_spread",
            {
                "dataset": ["sonar", "sonar", "wine", "wine"],
                "accuracy": [0.812, 0.845, 0.951, 0.978],
                "accuracy_spread": [0.021, 0.017, 0.012, 0.009],
            },
        ),
        (
            "transposed",
            {
                "candidate": ["Full", "Adapter"],
                "Accuracy": [91.2, 90.4],
                "Parameters": [12480310, 96200],
            },
        ),
        ("mlflow", {"candidate": ["shallow", "deep"], "Duration": [0.85, 2.5]}),
        ("pycaret", {"candidate": ["Extra Trees", "Ridge"], "TT (Sec)": [0.08, 0.01]}),
        ("names", {"candidate": ["NA", "None", "007"] * 2, "run": list("111222")}),
    ],
)
def test_each_form_reads_right_and_again_the_same(name, expected):
    table = read_results(FORMS / f"{name}.csv")
    assert table[list(expected)].dropna().to_dict("list") == expected
    again = read_results(table)
    pd.testing.assert_frame_equal(again, table)
    assert {**again.attrs, "summary": ""} == {**table.attrs, "summary": ""}


def test_the_failed_mlflow_run_is_named_or_dropped():
    table = read_results(FORMS / "mlflow.csv")
    with pytest.raises(InputError, match=r"row 4, column 'rmse': rmse is missing for huge"):
        complete(read_results(table[::-1]), {"rmse": "min"})
    assert complete(table, {"rmse": "min"}, missing="drop").candidates == ["shallow", "deep"]
    assert list(table["failure_rate"]) == [0, 0, 1]


@pytest.mark.parametrize(
    ("name", "shape", "means"),
    [
        (
            "weka_cv.csv",
            "2 candidates × 14 data sets × 10 runs × 10 folds;",
            {"J48 -B": 85.0439, "J48": 83.2586},
        ),
        (
            "weka_holdout.arff",
            "2 candidates × 3 data sets × 10 runs;",
            {"NaiveBayes": 91.2283, "J48": 87.9506},
        ),
    ],
)
def test_weka_exports(public_data, name, shape, means):
    table = read_results(public_data / "exports" / name)
    assert table.attrs["summary"].startswith(shape)
    found = table.groupby("candidate")["Percent_correct"].mean().to_dict()
    assert found == pytest.approx(means, abs=5e-5)
    assert table[["n_train", "n_test"]].gt(0).all(axis=None)
    assert not {"Date_time", "Key_Scheme_version_ID"} & set(metrics_of(table))


def test_the_automl_benchmark_and_its_gaps(public_data):
    path = public_data / "exports" / "automl_benchmark.csv"
    table = read_results(path)
    with pytest.raises(InputError, match=r"3,549 of the 4,680(?s:.*)autogluon_4h lacks 1 data set"):
        complete(table, {"acc": "max"})
    by_pandas = pd.read_csv(path).pivot_table("acc", ["dataset", "fold"], "framework")
    worst = by_pandas.min(axis=1).groupby("dataset").transform("min")
    filled = by_pandas.apply(lambda column: column.fillna(worst))
    for missing, expected in (("drop", by_pandas.dropna()), ("worst", filled)):
        grid = complete(table, {"acc": "max"}, missing=missing)
        means = expected.groupby("dataset").mean()[grid.candidates]
        found = grid.table.pivot_table("acc", "dataset", "candidate")[grid.candidates]
        np.testing.assert_allclose(found, means)
        assert "GCPTables_1h" in grid.notes[0]


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("exports/autogluon_leaderboard", {}, "4 candidates;"),
        ("published/demsar2006_auc", {}, "4 candidates × 14 data sets;"),
        ("published/garcia2008_accuracy", {"wide": True}, "5 candidates × 30 data sets;"),
        ("published/benavoli2017_runs", {"dataset": "dataset_id"}, "5 candidates × 54 data sets"),
        ("published/benavoli2017_signed_rank", {"candidate": ["a", "b"]}, "10 candidates;"),
        (
            "published/benavoli2017_corrected_t",
            {"candidate": "file", "dataset": "dataset_id"},
            "1 candidate × 54 data sets; metrics: p;",
        ),
        (
            "published/cec2017_errors",
            {"dataset": ["benchmark", "dimension"]},
            "14 candidates × 116 data sets;",
        ),
        ("published/charnes1981_schools", {"candidate": "firm"}, "70 candidates;"),
        ("published/pydea_super_efficiency", {}, "11 candidates;"),
    ],
)
def test_public_files(public_data, name, options, shape):
    assert read_results(public_data / f"{name}.csv", **options).attrs["summary"].startswith(shape)
