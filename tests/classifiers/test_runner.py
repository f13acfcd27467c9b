"""Expected values come from scikit-learn's cross_validate on the same splits."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn import model_selection as ms
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    confusion_matrix,
    log_loss,
    make_scorer,
    recall_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import mceval
from mceval import InputError
from mceval.classifiers import Dataset, Payoffs, run_experiment

X, Y = (part[::3] for part in load_breast_cancer(return_X_y=True))
X = X[:, :5]
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)
TIMES = ["fit_time", "predict_time"]


def run(candidates=TREE, datasets=(X, Y), **options):
    return run_experiment(candidates, datasets, **{"cv": 3, "progress": False} | options)


def peer(scoring, estimator=TREE, X=X, y=Y, cv=3, **options):
    return ms.cross_validate(estimator, X, y, cv=cv, scoring=scoring, **options)["test_score"]


@pytest.mark.parametrize(
    ("cv", "runs", "folds"),
    [
        (3, "111", "123"),
        (ms.RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=1), "1122", "1212"),
        (ms.StratifiedShuffleSplit(2, test_size=0.34, random_state=1), "12", ""),
        (ms.TimeSeriesSplit(2), "11", "12"),
        ([(np.arange(100), np.arange(120, 190))], "1", "1"),
    ],
)
def test_every_column_agrees_with_cross_validate(cv, runs, folds):
    table = run(cv=cv, scoring=["accuracy", "roc_auc"], payoffs=Payoffs(fn=-10, fp=-1))

    def value(model, X, y):
        return (confusion_matrix(y, model.predict(X)) * [[0, -1], [-10, 0]]).sum() / len(y)

    expected = {
        "accuracy": peer("accuracy", cv=cv),
        "roc_auc": peer("roc_auc", cv=cv),
        "tpr": peer("recall", cv=cv),
        "fpr": 1 - peer(make_scorer(recall_score, pos_label=0), cv=cv),
        "expected_value": peer(value, cv=cv),
        "n_test": peer(lambda model, X, y: len(y), cv=cv),
        "n_train": peer(lambda model, X, y: model.tree_.n_node_samples[0], cv=cv),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, atol=1e-15, err_msg=name)
    assert ("".join(table["run"]), "".join(table.get("fold", ""))) == (runs, folds)
    assert (table[TIMES] > 0).all(axis=None)
    assert table.attrs["notes"] == ()


def test_the_table_goes_straight_into_score():
    table = run({"tree": TREE, "guess": DummyClassifier()})
    scores = mceval.score(table, [mceval.Criterion("accuracy", "max", range=(0, 1))]).to_frame()
    assert scores.loc["tree", "cef"] == pytest.approx(peer("accuracy").mean())


def test_size_is_close_to_the_pickles():
    table = run(KNeighborsClassifier())
    pickled = peer(lambda model, X, y: len(pickle.dumps(model)), KNeighborsClassifier())
    np.testing.assert_allclose(table["model_size"], pickled, rtol=0.1)


class GlobalGuesser(DummyClassifier):
    def predict(self, X):
        return np.random.randint(2, size=len(X))  # noqa: NPY002


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(ExtraTreeClassifier()),
        GlobalGuesser(),
        ms.GridSearchCV(TREE, {"max_depth": [1, 3]}, cv=ms.ShuffleSplit(1)),
    ],
)
def test_what_is_unseeded_follows_the_seed_and_a_copy_ties(estimator):
    cv, before = ms.KFold(3, shuffle=True), repr(estimator)
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    first, again, other = (
        run({"a": estimator, "b": estimator}, cv=cv, seed=seed).drop(columns=TIMES)
        for seed in (0, 0, 1)
    )
    assert_frame_equal(first, again, check_exact=True)
    assert list(first["accuracy"][::2]) == list(first["accuracy"][1::2])
    assert list(first["accuracy"]) != list(other["accuracy"])
    assert (cv.random_state, repr(estimator)) == (None, before)
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


def test_a_data_sets_numbers_do_not_depend_on_the_others():
    alone = run(ExtraTreeClassifier(), {"b": (X, Y)})
    together = run(ExtraTreeClassifier(), {"a": load_iris(), "b": (X, Y)})
    assert list(together["accuracy"][3:]) == list(alone["accuracy"])


class Mute(GaussianNB):
    def predict(self, X):
        raise SystemExit("no\nanswer")


def test_a_candidate_that_raises_fails_alone():
    candidates = {"bad": SVC(C=-1), "mute": Mute(), "svm": SVC(), "tree": TREE}
    table = run(candidates, scoring=["accuracy", "neg_log_loss"])
    bad, mute, svm, tree = (table[table["candidate"] == name] for name in candidates)
    assert bad["failure"].str.startswith("fit: InvalidParameterError: The 'C' parameter").all()
    assert bad[["accuracy", "tpr", *TIMES]].isna().all(axis=None)
    assert set(mute["failure"]) == {"predict: SystemExit: no answer"}
    assert svm["failure"].str.match("neg_log_loss: AttributeError: SVC .*predict_proba").all()
    assert list(svm["accuracy"]) == list(peer("accuracy", SVC()))
    assert list(tree["neg_log_loss"]) == list(peer("neg_log_loss"))
    assert table.attrs["notes"][0].startswith("bad failed in 3 of 3 rows. fit:")


@pytest.mark.parametrize("answer", ["1", 0.5, np.nan, 2])
def test_a_prediction_that_is_no_class_is_a_failure_not_a_negative(answer):
    class Stranger(GaussianNB):
        def predict(self, X):
            return np.full(len(X), answer)

    table = run(Stranger())
    assert table["failure"].str.endswith(f"{answer!r} is not one of the classes").all()
    assert table[["accuracy", "tpr", "fpr"]].isna().all(axis=None)


def test_named_scorers_follow_the_positive_class():
    names = np.where(Y == 0, "malignant", "benign")
    scoring = ["recall", "roc_auc", "average_precision"]
    for y, label in ((Y, 0), (names, "malignant")):
        table = run(GaussianNB(), (X, y), pos_label=label, scoring=scoring)
        precision = make_scorer(average_precision_score, response_method="predict_proba")
        for name, scorer in [
            ("tpr", "recall"),
            *zip(scoring, [*scoring[:2], precision], strict=True),
        ]:
            np.testing.assert_allclose(table[name], peer(scorer, GaussianNB(), y=1 - Y))


def test_a_column_holds_what_its_name_says():
    loss = make_scorer(log_loss, greater_is_better=False, response_method="predict_proba")
    table = run(scoring={"a": loss, "b": "neg_log_loss", "neg_c": loss})
    assert list(table["a"]) == list(table["b"]) == list(-table["neg_c"])
    assert list(table["neg_c"]) == list(peer("neg_log_loss"))
    assert "undone in a and b" in table.attrs["notes"][0]


def test_a_scorer_of_ones_own_gets_the_real_model():
    table = run(make_pipeline(TREE), scoring={"leaves": lambda m, X, y: m[-1].get_n_leaves()})
    assert list(table["leaves"]) == list(peer(lambda m, X, y: m.get_n_leaves()))


def test_more_classes_give_mean_rates_and_say_so():
    iris = load_iris()
    table = run(datasets=iris)
    np.testing.assert_allclose(table["tpr"], peer("recall_macro", X=iris.data, y=iris.target))
    assert "means over the classes" in table.attrs["notes"][0]
    one = run(datasets=Dataset(iris.data, iris.target, pos_label=2))
    recall = make_scorer(recall_score, labels=[2], average="macro")
    np.testing.assert_allclose(one["tpr"], peer(recall, X=iris.data, y=iris.target))


def test_leave_one_out_leaves_a_rate_undefined_not_zero():
    y = np.arange(10) % 2
    table = run(datasets=(X[:10], y), cv=ms.LeaveOneOut())
    assert list(table["fpr"].isna()) == list(y == 1)
    assert "tpr is undefined in 5 rows: the test set lacks a class." in table.attrs["notes"]


FRAME = pd.DataFrame(X, columns=list("abcde"), index=np.arange(len(X))[::-1])


@pytest.mark.parametrize(
    ("estimator", "X", "y"),
    [
        (make_pipeline(make_column_transformer(("passthrough", ["b"])), TREE), FRAME, Y == 1),
        (TREE, sparse.coo_matrix(X), pd.Series(Y, index=FRAME.index, dtype="category")),
        (TREE, X.tolist(), Y.tolist()),
        (SVC(kernel="precomputed"), X[:, :2] @ X[:, :2].T / 100, Y),
        (Ridge(), *load_diabetes(return_X_y=True)),
    ],
)
def test_any_form_of_data_runs_and_resumes(estimator, X, y, tmp_path):
    table = run(estimator, (X, y), folder=tmp_path)
    np.testing.assert_allclose(table.iloc[:, 4], peer(None, estimator, X, y))
    assert ("tpr" in table) != isinstance(estimator, Ridge)
    assert_frame_equal(run(estimator, (X, y), folder=tmp_path), table, check_exact=True)


def test_groups_reach_the_splitter():
    groups, cv = np.arange(len(Y)) % 7, ms.GroupKFold(3)
    table = run(datasets=Dataset(X, Y, groups=groups), cv=cv)
    assert list(table["accuracy"]) == list(peer("accuracy", cv=cv, groups=groups))


def test_testing_on_training_examples_is_noted():
    everyone = np.arange(len(Y))
    assert "also trained on" in run(cv=iter([(everyone, everyone)])).attrs["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": {}}, "no candidate"),
        ({"candidates": {"a": SVC}}, r"SVC\(\)"),
        ({"candidates": {"a": "svm"}}, "not a scikit-learn estimator"),
        ({"candidates": [TREE, TREE]}, "look alike"),
        ({"candidates": {1: TREE, "1": TREE}}, "name of its own"),
        ({"datasets": X}, r"expected \(X, y\)"),
        ({"datasets": [(X, Y), (X, Y)]}, "in a dict"),
        ({"datasets": (X, Y[1:])}, "inconsistent numbers"),
        ({"datasets": (X, np.where(Y, 1, np.nan))}, "lacks .* labels"),
        ({"datasets": (X, Y * 0)}, "two classes"),
        ({"datasets": (X, Y + 1)}, "pos_label=2"),
        ({"datasets": load_iris(), "payoffs": Payoffs(fn=-1)}, "need a positive class"),
        ({"pos_label": "yes"}, "the classes are 0 and 1"),
        ({"scoring": "acuracy"}, "Did you mean 'accuracy'"),
        ({"scoring": accuracy_score}, "make_scorer"),
        ({"scoring": {"TPR": "recall"}}, "makes the column"),
        ({"cv": 1000}, "Data set 'data': it cannot be split"),
        ({"cv": ms.GroupKFold(2)}, "groups"),
        ({"cv": []}, "no splits"),
        ({"cv": [([0, 1], [999])]}, "cannot be split"),
        ({"cv": [([0, 1], [2])], "datasets": {1: (X, Y), 2: (X[1:], Y[1:])}}, "One list of splits"),
        ({"seed": -1}, "whole number"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_input_is_refused_before_anything_is_saved(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        run(**options, folder=tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


def test_the_counts_are_scikit_learns_and_leave_a_scorer_its_name():
    expected = confusion_matrix(Y, ms.cross_val_predict(TREE, X, Y, cv=3)).ravel()
    assert run()[["tn", "fp", "fn", "tp"]].sum().tolist() == expected.tolist()
    assert run(scoring={"tp": "accuracy"})["tp"].tolist() == peer("accuracy").tolist()
    assert run(scoring={"tp": lambda *_: 1 / 0})["tp"].isna().all()
    assert "tp" not in run(datasets=load_iris(return_X_y=True))


def test_the_multiprocessing_backend():
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        table = run()
    assert_frame_equal(table.drop(columns=TIMES), run().drop(columns=TIMES))


@pytest.mark.parametrize("labels", [("ill", "well"), (2, 5)])
@pytest.mark.parametrize("positive", [0, 1])
def test_the_brier_score_is_about_the_positive_class(labels, positive):
    stated = ms.cross_val_score(GaussianNB(), X, Y, cv=ms.KFold(3), scoring="neg_brier_score")
    options = {"scoring": {"brier": "neg_brier_score"}, "pos_label": labels[positive]}
    table = run(GaussianNB(), (X, np.array(labels)[Y]), cv=ms.KFold(3), **options)
    np.testing.assert_allclose(table["brier"], -stated)
