"""Gaps. Expected means are worked out from the small tables here, or by enumeration."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mceval import InputError, read_results
from mceval.results.grid import complete

ACC = {"acc": "max"}
LACKING = "model,dataset,acc\na,iris,9\nb,iris,8\nc,iris,7\na,wine,3\nb,wine,4\n"
FAILED = "model,run,acc,time,error\na,1,,5,No memory\na,2,4,1,\nb,1,2,3,\nb,2,6,1,\n"


def test_the_error_says_who_lacks_what(read):
    with pytest.raises(
        InputError, match=r"runs.csv has .* 5 of the 6(?s:.*)c lacks 1 data set \(wine"
    ):
        complete(read(LACKING), ACC)
    with pytest.raises(InputError, match=r"b lacks 1 fold \(first: data set iris, fold 2\)"):
        complete(read("model,dataset,fold,acc\na,iris,1,1\na,iris,2,1\nb,iris,1,1"), ACC)
    with pytest.raises(InputError, match=r"row 2, column 'acc'.* That run failed: No memory"):
        complete(read(FAILED, keep="error"), ACC)
    with pytest.raises(InputError, match=r"row 3, column 'acc': acc is -inf"):
        complete(read("model,acc\na,1\nb,-inf"), ACC)


@pytest.mark.parametrize(
    ("text", "options", "means", "note"),
    [
        (LACKING, {"missing": "drop"}, [[9, 8, 7]], "Dropped 1 data set (wine)"),
        (LACKING, {"missing": "worst"}, [[9, 8, 7], [3, 4, 3]], "1 of 6 rows: c (1)"),
        (FAILED, {"missing": "drop"}, [[4, 4]], "Dropped 1 run with a missing"),
        (FAILED, {"missing": "drop", "paired": True}, [[4, 6]], "Dropped 1 run (first: run 1)"),
        (FAILED, {"missing": "worst"}, [[3, 4]], "not measured"),
        ("model,run,acc\na,1,1\na,2,3\nb,1,5", {}, [[2, 5]], "b has 1 row and a has 2"),
        ("model,acc\na,1\nb,\nc,3", {"missing": "drop"}, [[1, 3]], "Dropped b, for lack of acc"),
        ("model,acc\na,1\nb,-inf\nc,3", {"missing": "worst"}, [[1, 1, 3]], "b (1)"),
        (LACKING + "a,zoo,\n", {"missing": "worst"}, [[9, 8, 7], [3, 4, 3]], "(zoo). It is left"),
    ],
)
def test_each_policy_says_what_it_did(read, text, options, means, note):
    grid = complete(read(text, keep="error"), ACC, **options)
    table = grid.table if "dataset" in grid.table else grid.table.assign(dataset="")
    found = table.pivot_table("acc", "dataset", "candidate")[grid.candidates]
    assert found.to_numpy().tolist() == means
    assert note in grid.notes[0]


def test_worst_follows_the_goal_and_keeps_what_was_measured(read):
    grid = complete(read(FAILED, keep="error"), {"acc": "min", "time": "min"}, missing="worst")
    assert grid.table.groupby("candidate")[["acc", "time"]].mean().to_numpy().tolist() == [
        [5, 3],
        [4, 2],
    ]


def test_a_filled_row_takes_its_split_sizes_from_the_others(read):
    table = read("model,fold,n_train,n_test,acc\na,1,9,1,5\na,2,8,2,6\nb,1,9,1,7")
    grid = complete(table, ACC, missing="worst", paired=True)
    assert grid.table.iloc[-1].tolist() == ["b", "2", 8, 2, 5]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("model,dataset,acc\na,iris,1\nb,wine,2", {"missing": "drop"}, "share no results"),
        ("model,run,acc\na,1,1\nb,2,2", {"paired": True}, 'design="independent"'),
        ("model,acc\na,1\nb,inf", {"missing": "worst"}, "best end of the scale"),
        ("model,acc\na,inf\nb,", {"missing": "drop"}, "No candidate has a finite value"),
        ("model,acc\na,1", {"missing": "dorp"}, "Did you mean 'drop'"),
    ],
)
def test_what_no_policy_can_mend(read, text, options, cause):
    with pytest.raises(InputError, match=cause):
        complete(read(text), ACC, **options)


@given(st.sets(st.integers(0, 17), max_size=6), st.booleans(), st.permutations(range(18)))
def test_drop_and_worst_agree_with_enumeration(gone, as_nan, order):
    blocks = list(itertools.product("xy", "123"))
    keys = [(name, *block) for name in "abc" for block in blocks]
    known = {key: float(7 * i % 19) for i, key in enumerate(keys) if i not in gone}
    shared = [block for block in blocks if all((name, *block) in known for name in "abc")]
    assume(shared and all(any((name, *block) in known for name in "abc") for block in blocks))
    rows = [(*keys[i], known.get(keys[i], np.nan)) for i in order if as_nan or i not in gone]
    table = read_results(pd.DataFrame(rows, columns=["candidate", "dataset", "run", "acc"]))
    worst = {d: min(value for key, value in known.items() if key[1] == d) for d in "xy"}
    for missing, kept in (("drop", shared), ("worst", blocks)):
        grid = complete(table, ACC, missing=missing, paired=True)
        assert grid.candidates == list(table["candidate"].unique())
        expected = [
            [known.get((c, *block), worst[block[0]]) for c in grid.candidates] for block in kept
        ]
        found = grid.table.pivot(index=["dataset", "run"], columns="candidate", values="acc")
        assert found[grid.candidates].to_numpy().tolist() == expected
        assert bool(grid.notes) == bool(gone)
