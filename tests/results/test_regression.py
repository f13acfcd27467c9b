"""True values and predictions that are measurements."""

import numpy as np
import pandas as pd
import pytest

from mceval import InputError, read_results
from mceval.results.cases import is_regression

Y, NOISE = np.random.default_rng(0).normal([[50], [0]], [[10], [2]], (2, 40)).round(3)
RIDGE, TREE = (Y + NOISE).round(3), (Y - 2 * NOISE).round(3)


def long(truth="y_true", predicted="y_pred", y=Y):
    return pd.concat(
        pd.DataFrame({"model": name, "id": range(40), truth: y, predicted: own, "pred_time": 0.5})
        for name, own in (("ridge", RIDGE), ("tree", TREE))
    )


@pytest.mark.parametrize(
    "source",
    [
        long(),
        long("actual", "predicted"),
        long("target", "pred"),
        long("actual_price", "predicted_price"),
        long().assign(score=0.3),
        long().drop(columns="id"),
        pd.DataFrame({"y_true": Y, "ridge": RIDGE, "tree": TREE}),
        pd.DataFrame({"id": range(40), "actual": Y, "ridge_pred": RIDGE, "pred_tree": TREE}),
        {
            "ridge": pd.DataFrame({"y_true": Y, "y_pred": RIDGE}),
            "tree": pd.DataFrame({"y_true": Y.astype("float32"), "y_pred": TREE}),
        },
    ],
)
def test_every_shape_gives_floats(source):
    table = read_results(source)
    assert is_regression(table)
    assert "score" not in table
    assert table["candidate"].tolist() == ["ridge"] * 40 + ["tree"] * 40
    assert table["case"].nunique() == 40
    assert table["truth"].to_numpy() == pytest.approx(np.r_[Y, Y])
    assert table["prediction"].tolist() == [*RIDGE, *TREE]
    pd.testing.assert_frame_equal(read_results(table), table)


def test_one_model_with_fractions_makes_it_a_regression():
    own = {"ridge": RIDGE, "tree": TREE.round()}
    files = {name: pd.DataFrame({"y_true": Y.round(), "y_pred": own[name]}) for name in own}
    for source in (files, pd.DataFrame({"y_true": Y.round(), **own})):
        assert read_results(source)["prediction"].tolist() == [*RIDGE, *TREE.round()]


def test_whole_numbers_stay_labels():
    counts = pd.DataFrame({"y_true": Y * 1000, "ridge": RIDGE * 1000, "tree": TREE * 1000}).round()
    table = read_results(counts)
    assert not is_regression(table)
    assert table["prediction"].tolist()[:40] == [str(round(value * 1000)) for value in RIDGE]
    assert table.attrs["notes"] == []


def test_decimal_commas_a_gap_and_a_bad_cell(read, refusal):
    text = "y_true;a;b\n1,5;1,25;2\n;3;3\n2,5;2,75;\n4;3,5;3\n"
    table = read(text)
    assert table["truth"].tolist() == [1.5, 2.5, 4] * 2
    assert table["prediction"].fillna(-1).tolist() == [1.25, 2.75, 3.5, 2, -1, 3]
    assert "row 4, column 'a'" in refusal(text.replace("2,75", "oops"))


def test_what_is_only_suspected_is_asked():
    wide = pd.DataFrame({"target": Y, "ridge": RIDGE, "tree": TREE})
    with pytest.raises(InputError, match='truth="target"'):
        read_results(wide)
    with pytest.raises(InputError, match=r"'area' could be predictions"):
        read_results(wide.assign(area=Y * 30), truth="target")


def test_ratings_and_classes_are_told_apart():
    ratings = np.arange(40) % 3 + 1
    models = {f"model_{k}": ratings + k * NOISE / 20 for k in (1, 2, 3)}
    assert is_regression(read_results({"y_true": ratings, **models}))
    classes = pd.DataFrame({"y_true": ratings, "svm": ratings, "knn": 2, "ease": 2 + NOISE / 9})
    with pytest.raises(InputError, match="'ease' could be predictions"):
        read_results(classes)
    assert not is_regression(read_results(classes, exclude="ease"))


def test_a_failed_row_keeps_its_truth():
    table = read_results(long().assign(failed=[1] + [0] * 79), failed="failed")
    assert (table["truth"][0], table["prediction"].count()) == (Y[0], 79)
