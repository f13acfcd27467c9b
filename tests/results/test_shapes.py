"""Shapes, keys and several files. Expected tables are written out from the input."""

from pathlib import Path

import pandas as pd
import pytest

from mceval import InputError, read_results
from mceval.results.grid import complete

TWO_METRICS = {"candidate": ["a", "b"], "acc": [0.5, 0.75], "time": [2, 0.85]}
GRID = {
    "candidate": ["a", "b", "a", "b"],
    "dataset": ["iris", "iris", "wine", "wine"],
    "auc": [0.1, 0.2, 0.3, 0.4],
}


@pytest.mark.parametrize(
    "text",
    [
        "Model,Metric,Value\na,acc,0.5\na,time,2s\nb,time,850ms\nb,acc,0.75",
        "setup,variable,value\na,acc,0.5\nb,acc,0.75\na,time,2\nb,time,0.85",
        "metric,a,b\nacc,0.5,0.75\ntime,2s,850ms",
        ",a,b\nacc,0.5,0.75\ntime,2,0.85",
        ",acc,time\na,0.5,2\nb,0.75,0.85",
        "Netz,acc,time\na,0.5,2\nb,0.75,0.85",
        "model,method,acc,time\nnet,a,0.5,2\nnet,b,0.75,0.85",
        ",acc,acc,time,time\n,mean,std,mean,std\nmodel,,,,\na,0.5,0.1,2,1\nb,0.75,0.1,0.85,1",
    ],
)
def test_shapes_of_means(read, text):
    assert read(text)[list(TWO_METRICS)].to_dict("list") == TWO_METRICS


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Data set,a,b\niris,.1,.2\nwine,.3,.4", {}),
        ("dataset,type,a,b\niris,small,.1,.2\nwine,big,.3,.4\nAverage rank,,2,1", {}),
        (",a,b\niris,.1,.2\nwine,.3,.4", {"wide": True}),
        (",Domain,a,b\n0,iris,.1,.2\n1,wine,.3,.4", {"wide": True}),
        ("model,iris,wine\na,.1,.3\nb,.2,.4", {"wide": True, "candidate": "model"}),
        ("dataset,metric,a,b\niris,auc,.1,.2\nwine,auc,.3,.4", {}),
        ("TASK,Algorithm,auc\niris,a,.1\niris,b,.2\nwine,a,.3\nwine,b,.4", {}),
    ],
)
def test_shapes_of_a_grid(read, text, options):
    table = read(text, metric="auc", **options).sort_values(["dataset", "candidate"])
    assert table[list(GRID)].to_dict("list") == GRID


def test_columns_of_metrics_are_not_taken_for_candidates(read):
    assert list(read("dataset,acc,foo\niris,1,2\nwine,3,4")["candidate"]) == ["runs"] * 2
    assert list(read("dataset,foo,bar\niris,1,2\nwine,3,4", metric="foo")["foo"]) == [1, 3]


def test_candidates_may_be_named_by_numbers(read):
    assert list(read("Results\ndataset;0.1;0.5\niris;1;2")["candidate"]) == ["0.1", "0.5"]
    assert list(read("model,acc\n#1,\n#2,3")["candidate"]) == ["#1", "#2"]


def test_wide_rows_may_be_folds_or_unnamed(read):
    assert list(read("fold,a,b\n1,.1,.2\n2,.3,.4")["fold"]) == list("1122")
    assert list(read("a,b\n.1,.2\n.3,.4", wide=True)["dataset"]) == list("1122")
    assert list(read("a,b\n1,2\n3,4", wide=True, run="row")["run"]) == list("1122")


def test_a_long_table_keeps_spreads_seeds_and_each_data_sets_own_metric(read):
    table = read("model,seed,metric,mean,sd\na,7,acc,1,.1\na,7,f1,2,.2\na,8,acc,3,.3\na,8,f1,4,.4")
    assert table[["run", "f1", "f1_sd"]].to_numpy().tolist() == [["7", 2, 0.2], ["8", 4, 0.4]]
    mixed = read("model,dataset,metric,score\na,iris,auc,1\na,wine,r2,2")
    assert list(mixed["score"]) == [1, 2]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("model,method,acc\na,x,1\nb,y,2", {}, "'model' and 'method' could each be the candidate"),
        ("model,task,problem,acc\na,x,p,1\na,y,q,2", {}, "could each be the data set"),
        ("k,acc\n1,0.5\n3,0.6", {}, 'candidate=["k"]) if each setting'),
        ("model,acc\na,1", {"candidate": "modle"}, "Did you mean 'model'?"),
        ("model,acc\na,1\nb,2\na,3", {}, "runs.csv, row 2 and row 4 are duplicates: both are a."),
        ("model,run,acc\na,1,1\na,1.0,2", {}, "both are a, run 1."),
        ("model,dim,acc\na,10,1\na,30,2", {}, 'candidate=["model", "dim"]'),
        ("model,split,acc\na,train,1\na,test,2", {}, "told apart by 'split'"),
        ("model,metric,value\na,acc,1\na,acc,2", {}, "both are a, acc."),
        ("model,run,acc\na,1,1\n,2,2", {}, "row 3, column 'model': the candidate is empty"),
        ("model,run,acc\na,1,1\na,,2", {}, "row 3, column 'run': the run is empty"),
        ("model,metric,value\na,acc,1\na,,2", {}, "row 3, column 'metric'"),
        ("dataset,a,b\niris,1,2\nwine,3,x", {"metric": "acc"}, "row 3, column 'b': 'x'"),
        ("metric,a,b\nf1,1,2\nacc,3,x", {}, "row 3, column 'b': 'x'"),
        ("model,metric,value\na,acc,1\nb,acc,x", {}, "row 3, column 'value': 'x'"),
        ("model,metric,value,unit\na,acc,1,%\nb,acc,2,", {}, "row 3, column 'unit'"),
        ("metric,a,b\ndataset,iris,\nacc,1,2", {}, "row 2, column 'b': the data set is empty"),
        ("model,n_train,n_test,acc\na,9,x,1", {}, "row 2, column 'n_test': 'x'"),
        ("model,iris,wine\na,1,2", {"wide": True}, 'candidate="model") if the other'),
        ("model,acc\na,1", {"exclude": "b"}, "no candidate 'b'"),
        ("model,acc\na,1", {"exclude": "a"}, "leaves no candidate"),
    ],
)
def test_doubt_about_the_keys_is_an_error_with_a_remedy(refusal, text, options, cause):
    assert cause in refusal(text, **options)


def test_flags_override_and_join(read):
    text = "model,k,dataset,dataset_id,acc\nknn,1,credit,7,1\nknn,3,credit,8,2"
    table = read(text, candidate=["MODEL", "k"], dataset="dataset_id")
    assert table[["candidate", "dataset"]].to_numpy().tolist() == [
        ["knn / 1", "7"],
        ["knn / 3", "8"],
    ]
    assert table.attrs["summary"] == (
        "2 candidates × 2 data sets, in 2 rows; metrics: acc; "
        "candidate from model + k, data set from dataset_id"
    )
    pd.testing.assert_frame_equal(read_results(table), table)
    assert list(read("model,acc\na,1\nb,2\na,3", run="row")["run"]) == list("112")


def test_a_seed_is_the_run_only_where_one_is_needed(read):
    assert "run" not in read("model,seed,acc\na,1,1\nb,2,2")
    assert list(read("model,seed,epochs,acc\na,1,12,1\na,2,15,2")["run"]) == ["1", "2"]


def test_seeds_are_not_pooled_across_settings(read, refusal, files):
    text = "model,seed,lr,acc\na,1,0.1,1\na,2,0.2,2"
    assert 'candidate=["model", "lr"]' in refusal(text)
    assert list(read(text, keep="lr")["run"]) == ["1", "2"]
    runs = {f"{name}_seed{n}.csv": f"lr,acc\n0.{n},0.5" for name in "ab" for n in (1, 2)}
    with pytest.raises(InputError, match=r'(?s)differ in lr.*candidate="file"'):
        files(runs)


def test_likely_slips_earn_a_note(read):
    table = read("model,acc\nSVM,1\nsvm,2\nmean,3", keep="mean")
    assert list(table["candidate"]) == ["SVM", "svm", "mean"]
    assert ["two candidates" in note for note in table.attrs["notes"]] == [True]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(contents, **options):
        for name, text in contents.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        return read_results(list(contents), **options)

    return run


def test_files_are_candidates_data_sets_runs_or_metrics(files):
    one, two = "dataset,auc\niris,.1\nwine,.3", "DATASET;AUC\niris;0,2\nwine;0,4"
    for names in (["a.csv", "b.csv"], ["a/results.csv", "b/results.csv"]):
        table = files(dict(zip(names, (one, two), strict=True))).sort_values("auc")
        assert table.to_dict("list") == GRID
    by_dataset = {"iris.csv": "model,auc\na,.1\nb,.2", "wine.csv": "model,auc\na,.3\nb,.4"}
    assert files(by_dataset, dataset="file").to_dict("list") == GRID
    with pytest.raises(
        InputError, match=r'(?s)iris.csv, row 2 and wine.csv, row 2 .* dataset="file"'
    ):
        files(by_dataset)
    seeds = files({"x.csv": "model,seed,acc\na,1,1", "y.csv": "model,seed,acc\na,2,1"})
    assert list(seeds["run"]) == ["1", "2"]
    beside = files({"x.csv": "model,acc\na,.5\nb,.75", "y.csv": "model,time\nb,.85\na,2"})
    assert beside.to_dict("list") == TWO_METRICS


def test_files_that_do_not_fit_together(files):
    units = files({"x.csv": "model,acc\na,0.9", "y.csv": "model,acc\nb,91%"})
    assert "y.csv, row 2, column 'acc': '91%' is not in the same unit" in units.attrs["notes"][0]
    with pytest.raises(InputError, match=r"y.csv: it names no run, but x.csv does"):
        files({"x.csv": "model,run,acc\na,1,1", "y.csv": "model,acc\nb,1"})
    lacking = files({"x.csv": "model,acc,f1\na,1,1", "y.csv": "model,acc\nb,1"})
    with pytest.raises(InputError, match=r"y.csv, which has no column 'f1'"):
        complete(lacking, {"f1": "max"})


def test_each_file_keeps_its_own_decimal_mark(files):
    table = files({"a.csv": "fold,time\n1,1.234\n2,2.5", "b.csv": "fold;time\n1;1,234\n2;0,5"})
    assert list(table["time"]) == [1.234, 2.5, 1.234, 0.5]


def test_a_total_under_one_of_several_files_is_asked_about(files):
    contents = {"x.csv": "model,wins\na,3\nb,4\nTotal,7", "y.csv": "model,wins\nc,5\nd,1"}
    with pytest.raises(InputError, match="'Total' could be a candidate"):
        files(contents)
    assert list(files(contents, exclude="Total")["wins"]) == [3, 4, 5, 1]
