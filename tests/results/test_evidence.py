"""Several files that are separate evidence on the same candidates."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mceval import InputError, read_results
from mceval.results.facts import facts_of
from mceval.results.read import read_apart
from mceval.results.table import keys_of

MODELS = ["oak", "elm"]


def cases(count, **columns):
    rows = pd.MultiIndex.from_product([MODELS, range(count)], names=["model", "id"])
    values = {name: np.resize(own, len(rows)) for name, own in columns.items()}
    return rows.to_frame(index=False).assign(**values)


PREDICTIONS = cases(40, y_true=[0, 1], y_pred=[0, 1, 1])
TIMINGS = cases(6, latency=[0.5, 0.7, 0.2])
SIZES = pd.DataFrame({"model": MODELS, "size_mb": [3.5, 80]})


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(**tables):
        paths = [Path(f"{name.replace('__', '/')}.csv") for name in tables]
        for path, table in zip(paths, tables.values(), strict=True):
            path.parent.mkdir(exist_ok=True)
            table.to_csv(path, index=False)
        return paths

    return save


@pytest.mark.parametrize("options", [{}, {"design": "cases"}, {"case": "id", "positive": 1}])
def test_each_file_keeps_its_rows(saved, options):
    paths = saved(predictions=PREDICTIONS, timings=TIMINGS, sizes=SIZES)
    tables = read_apart(paths, options)
    assert list(map(len, tables)) == [80, 12, 2]
    assert keys_of(tables[2]) == ["candidate"]
    assert [facts_of(table).source for table in tables] == list(map(str, paths))
    with pytest.raises(InputError, match="Pass the list"):
        read_results(paths)


def test_tables_that_were_read_pass_through():
    tables = [read_results(table) for table in (PREDICTIONS, TIMINGS, SIZES)]
    found = read_apart(tables, {"design": "cases", "metric": "accuracy"})
    assert all(a is b for a, b in zip(found, tables, strict=True))
    assert list(map(len, read_apart(tables, {"exclude": "elm"}))) == [40, 6, 1]


def test_the_same_rows_stand_side_by_side(saved):
    paths = saved(a=cases(6, human=[1, np.nan]), b=TIMINGS)
    [table] = read_apart(paths, {})
    pd.testing.assert_frame_equal(table, read_results(paths))
    both, _ = read_apart([*paths, *saved(sizes=SIZES)], {})
    assert list(both) == ["candidate", "case", "human", "latency"]


@pytest.mark.parametrize("columns", [["acc"], ["memory"]])
def test_a_candidate_that_lacks_a_column_has_a_gap(saved, columns):
    runs = pd.DataFrame({"run": [1, 2], "acc": [0.5, 0.6], "time": [3, 4], "memory": [7, 8]})
    [table] = read_apart(saved(oak=runs.drop(columns="memory"), elm=runs[["run", *columns]]), {})
    assert table["time"].isna().tolist() == [False, False, True, True]


def test_a_file_for_each_candidate_and_kind(saved):
    own = {"said": PREDICTIONS[:40], "took": TIMINGS[:6]}
    files = {f"{k}__{model}": own[k].drop(columns="model") for k in own for model in MODELS}
    tables = read_apart(saved(**files, sizes=SIZES), {})
    assert [list(table["candidate"].unique()) for table in tables] == [MODELS] * 3


def test_a_setting_applies_where_its_column_is():
    timings = TIMINGS.assign(error=["timeout"] + [""] * 11)
    source = [PREDICTIONS.assign(ward=lambda rows: rows["id"] // 4), timings, SIZES]
    tables = read_apart(source, {"cluster": "ward", "failed": "error"})
    assert ["cluster" in table for table in tables] == [True, False, False]
    assert ["failure_rate" in table for table in tables] == [False, True, False]
    with pytest.raises(InputError, match="wing"):
        read_apart(source, {"cluster": "wing", "failed": "error"})


def test_a_candidate_that_one_file_lacks(saved):
    paths = saved(timings=TIMINGS, sizes=SIZES.replace("elm", "Elm-2"))
    with pytest.raises(InputError, match=r"'Elm-2'.* not in timings.csv.*'elm'.*exclude"):
        read_apart(paths, {})
    assert list(map(len, read_apart(paths, {"exclude": ["elm", "Elm-2"]}))) == [6, 1]
    with pytest.raises(InputError, match="ash"):
        read_apart(paths, {"exclude": ["elm", "Elm-2", "ash"]})


def test_row_numbers_pair_nothing():
    memory = cases(40, memory=[3.5, 4.5]).drop(columns="id")
    a, b = read_apart([PREDICTIONS.drop(columns="id"), memory], {"case": True})
    assert a["case"].nunique() == 40
    assert set(a["case"]).isdisjoint(b["case"])


def test_a_wide_table_is_named_by_its_file(saved):
    wide = pd.DataFrame({"run": [1, 2], "oak": [3.5, 4], "elm": [1, 2.5]})
    _, table = read_apart(saved(predictions=PREDICTIONS, latency=wide), {"metric": "accuracy"})
    assert list(table) == ["candidate", "run", "latency"]


def test_timings_of_more_cases_than_were_predicted():
    assert list(map(len, read_apart([PREDICTIONS, cases(50, latency=[1.5])], {}))) == [80, 100]


def test_a_candidate_whose_file_lacks_the_truth(saved):
    own = PREDICTIONS[:40].drop(columns="model")
    with pytest.raises(InputError, match="no true label in any row of elm"):
        read_apart(saved(oak=own, elm=own.drop(columns="y_true")), {})


def test_wide_tables_of_other_rows(saved):
    paths = saved(
        accuracy=pd.DataFrame({"dataset": ["x", "y"], "oak": [0.5, 0.6], "elm": [0.7, 0.9]}),
        latency=pd.DataFrame({"run": [1, 2], "oak": [3.5, 4], "elm": [1, 2.5]}),
    )
    assert [table.columns[-1] for table in read_apart(paths, {})] == ["accuracy", "latency"]


def test_a_column_in_common_beside_their_own():
    source = [cases(9, correct=[0, 1], tokens=[5, 7]), TIMINGS.assign(tokens=3)]
    assert list(map(len, read_apart(source, {}))) == [18, 12]


def test_a_column_that_is_mostly_blank(read):
    rows = cases(3000, judge=[3.5, 4], human=[np.nan] * 2999 + [4.25])
    assert read(rows.to_csv(index=False))["human"].dropna().tolist() == [4.25, 4.25]


@pytest.mark.parametrize("header", ["model_a,model_b,winner", "left,right,preference"])
def test_votes_are_refused(refusal, header):
    assert "win rate" in refusal(f"id,{header}\n1,oak,elm,oak\n2,elm,ash,tie\n")
