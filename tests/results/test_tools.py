"""Tools' own exports. scikit-learn's are made by scikit-learn; the rest follow their formats."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.tree import DecisionTreeClassifier

from mceval import read_results
from mceval.results.table import metrics_of

WEKA = (
    "Key_Dataset,Key_Run,Key_Scheme,Key_Scheme_options,Date_time,"
    "Number_of_training_instances,Number_of_testing_instances,Percent_correct,Summary\n"
)
SCHEMES = [
    ("trees.J48", "-C 0.25 -M 2", "J48 -C 0.25"),
    ("trees.J48", "-C 0.5 -M 2", "J48 -C 0.5"),
    ("lazy.IBk", r"-K 1 -A \"weka.core.Distance -R 1,2\"", "IBk"),
    ("meta.Bagging", "-W weka.classifiers.trees.J48", "Bagging -W J48"),
    ("meta.Bagging", "-W weka.classifiers.rules.OneR", "Bagging -W OneR"),
]
ROWS = [
    f"'my, data',1,weka.classifiers.{s},'{o}',2.0E7,66.0,34.0,75,'it\\'s'\n" for s, o, _ in SCHEMES
]


def test_weka_names_keep_only_the_options_that_differ_even_across_files(read, tmp_path):
    table = read(WEKA + "".join(ROWS))
    assert list(table["candidate"]) == [name for *_, name in SCHEMES]
    assert table.loc[0, ["dataset", "n_train", "n_test"]].tolist() == ["my, data", 66, 34]
    assert metrics_of(table) == ["Percent_correct"]
    paths = [tmp_path / f"{number}.csv" for number in range(2)]
    for path, row in zip(paths, ROWS, strict=False):
        path.write_text(WEKA + row)
    assert list(read_results(paths)["candidate"]) == ["J48 -C 0.25", "J48 -C 0.5"]


def test_a_search_live_and_saved(read):
    grid = [{"max_depth": [1, None]}, {"ccp_alpha": [0.5]}]
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=3)
    results = search.fit(*load_iris(return_X_y=True)).cv_results_
    frame = pd.DataFrame(results)
    for table in (*map(read_results, (results, search, frame)), read(frame.to_csv())):
        means = table.groupby("candidate", sort=False)["test_score"].mean()
        assert list(means.index) == ["max_depth=1", "max_depth=None", "ccp_alpha=0.5"]
        np.testing.assert_allclose(means, results["mean_test_score"])
        assert list(table["fold"]) == list("012" * 3)
        assert "give test_fraction" in table.attrs["notes"][0]
        pd.testing.assert_frame_equal(read_results(table), table)
    assert read_results({"x": search, "y": results})["candidate"].iloc[-1] == "y ccp_alpha=0.5"


def test_a_bad_split_is_named_by_its_own_column(refusal):
    text = "param_C,split0_test_f1,split1_test_f1\n1,0.5,0.6\n10,0.7,x"
    assert "row 3, column 'split1_test_f1': 'x'" in refusal(text, ask="test_f1")


def test_cross_validate_live_and_saved(read, refusal):
    def scores(depth, **options):
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        return cross_validate(tree, *load_iris(return_X_y=True), cv=3, **options)

    plain = {"stump": scores(1), "tree": scores(3)}
    rich = {**plain, "tree": scores(3, return_estimator=True, return_indices=True)}
    stacked = pd.concat({name: pd.DataFrame(part) for name, part in plain.items()})
    for table in (*map(read_results, (plain, rich, stacked)), read(stacked.to_csv())):
        assert list(table["candidate"]) == ["stump"] * 3 + ["tree"] * 3
        assert list(table["fold"]) == list("012" * 2)
        assert list(table["test_score"]) == list(stacked["test_score"])
    assert list(read_results(rich["tree"])["n_test"]) == [50] * 3
    assert "duplicates" in refusal(stacked.iloc[[0, 0, 3]].to_csv())


@pytest.mark.parametrize(
    "text",
    [
        "run_id,status,start_time,metrics.rmse,params.model,tags.mlflow.runName\n"
        "f3,FINISHED,2025-03-01,0.5,rf,a\n9c,FAILED,2025-03-02,0.25,svm,b",
        '"Name","State","Notes","Created","Runtime","Sweep","model","rmse"\n'
        '"a","finished","-","2025-03-01","12","","rf","0.5"\n'
        '"b","crashed","-","2025-03-02","3","","svm","0.25"',
    ],
)
def test_trackers_name_runs_and_say_which_failed(read, text):
    table = read(text)
    assert table.set_index("candidate")["failure_rate"].to_dict() == {"a": 0, "b": 1}
    assert list(table["rmse"].dropna()) == [0.5]


def test_pycaret_tables(read):
    assert list(read(",Model,AUC\nlr,Logistic,0.9\ndt,Tree,0.8")["candidate"]) == [
        "Logistic",
        "Tree",
    ]
    folds = read("Fold,AUC\n0,0.9\n1,0.7\nMean,0.8\nStd,0.1")
    assert list(folds["AUC"]) == [0.9, 0.7]
    assert "'Mean' and 'Std'" in folds.attrs["notes"][0]
