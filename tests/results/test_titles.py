"""What stands around a table gives a goal only if it states one."""

import tomllib

import pandas as pd
import pytest

from mceval.starter.proposal import starter

ERRORS = "oak,elm\nsonar,0.12,0.19\nglass,0.25,0.31\n"
GROUPED = r"""\begin{tabular}{lcc}
\multirow{2}{*}{Method} & \multicolumn{2}{c}{Error} \\
 & Top-1 & Top-5 \\ \hline
elm & 25.2 & 8.1 \\
oak & 22.1 & 6.0 \\
\end{tabular}"""
CAPTIONED = r"""\caption{Test error (\%) on two benchmarks.}
\begin{tabular}{lcc}
Method & MNIST & SVHN \\ elm & 1.51 & 2.52 \\ oak & 1.12 & 2.13 \end{tabular}"""


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        (GROUPED, {"Error / Top-1": "?", "Error / Top-5": "?"}),
        (CAPTIONED, {"MNIST": "?", "SVHN": "?"}),
        (
            CAPTIONED.replace("on two benchmarks", "($\\downarrow$)"),
            {"MNIST": "min", "SVHN": "min"},
        ),
        (f"Table 2: Test error by method\ndataset,{ERRORS}", {"value": "?"}),
        (f"Lower is better\ndataset,{ERRORS}", {"value": "min"}),
        ("Lower is better\nmodel,score\noak,1\nelm,2", {"score": "min"}),
        ("Lower is better\nmodel,QWK,time\noak,.8,1\nelm,.7,2", {"QWK": "?", "time": "min"}),
    ],
)
def test_a_title(read, text, goals):
    written = tomllib.loads(starter(read(text)))["criteria"]
    assert {name: criterion["goal"] for name, criterion in written.items()} == goals


def test_the_names_of_an_index_on_a_row_of_their_own(read):
    rows = r" & & rmse \\ model & seed & \\ oak & 1 & 2.5 \\ elm & 1 & 3.5"
    assert list(read(rf"\begin{{tabular}}{{llr}}{rows}\end{{tabular}}")["rmse"]) == [2.5, 3.5]


@pytest.mark.parametrize("key", ["fold", "dataset"])
def test_a_pivot_of_two_metrics(read, key):
    runs = {"model": ["oak", "elm"] * 2, key: [1, 1, 2, 2], "rmse": [2, 3, 4, 5], "r2": 0.5}
    table = read(pd.DataFrame(runs).pivot(index=key, columns="model").to_csv())
    assert table.groupby("candidate")["rmse"].mean().to_dict() == {"oak": 3, "elm": 4}


def tabular(*rows):
    return r"\begin{tabular}{lccc}" + r" \\ ".join(rows) + r"\end{tabular}"


@pytest.mark.parametrize(
    "text",
    [
        "model,Recall,,Time\n,10,20,\noak,0.1,0.2,3",
        tabular(r"Method & \multicolumn{2}{c}{Recall} & Time", "& 10 & 20 &", "oak & .1 & .2 & 3"),
        tabular(r"& \multicolumn{2}{c}{Recall} &", "Method & 10 & 20 & Time", "oak & .1 & .2 & 3"),
        tabular(
            r"\multirow{2}{*}{Method} & \multicolumn{2}{c}{Recall} & \multirow{2}{*}{Time}",
            "& 10 & 20 &",
            "oak & .1 & .2 & 3",
        ),
    ],
)
def test_a_second_header_row_of_numbers(read, text):
    row = {"candidate": "oak", "Recall / 10": 0.1, "Recall / 20": 0.2, "Time": 3}
    assert read(text).to_dict("records") == [row]


def test_a_row_of_settings_with_a_name_of_its_own_is_no_candidate(refusal):
    text = "model,points,,\nshots,1,5,10\noak,61.2,70.4,72.9\nelm,58.3,66.1,70.2"
    assert "row 2 could hold results, or go on with the header" in refusal(text)


def test_a_group_names_only_the_columns_that_it_spans(read):
    text = tabular(r"& \multicolumn{2}{c}{Error} &", "Method & top1 & top5 & acc", "a & 3 & 2 & 97")
    row = {"candidate": "a", "Error / top1": 3, "Error / top5": 2, "acc": 97}
    assert read(text).to_dict("records") == [row]


def test_a_group_over_candidates_is_no_part_of_their_names(read):
    text = tabular(r"& \multicolumn{2}{c}{Accuracy}", "Dataset & oak & elm", "iris & .9 & .8")
    assert list(read(text)["candidate"]) == ["oak", "elm"]


@pytest.mark.parametrize("note", ["* trained twice,,", '"Note: on 2 GPUs, see below"'])
def test_a_footnote_is_no_candidate(read, note):
    table = read(f"model,acc,f1\noak,.8,.7\nelm,.7,.6\n{note}")
    assert list(table["candidate"]) == ["oak", "elm"]
    assert "footnotes" in table.attrs["notes"][-1]


@pytest.mark.parametrize("row", ["† oak,0.91†", "*oak large,OOM", "Note: in French,yes"])
def test_a_row_that_fills_other_columns_is_no_footnote(read, row):
    assert len(read(f"model,acc\nelm,.85\nash,.82\n{row}")) == 3


def test_a_group_does_not_reverse_a_goal(read):
    table = read("model,Loss,,\n,train,val,score\noak,.3,.4,92\nelm,.3,.4,61")
    written = tomllib.loads(starter(table))["criteria"]
    assert written["Loss / score"]["goal"] == "?"


def test_keys_and_marks_of_failure_keep_their_names_under_a_group(read, refusal):
    text = ",Run,,Scores,\nmodel,seed,exit_code,accuracy,f1\noak,1,0,.9,.8\noak,2,137,.1,.1"
    assert "'exit_code' seems to mark 1 failure" in refusal(text)
    table = read(text, failed="exit_code")
    assert (list(table["run"]), table["accuracy"].mean()) == (["1", "2"], 0.9)


def test_a_remark_in_a_nameless_last_column(read):
    table = read("model,accuracy,latency_ms,\nsvm,0.9,12,baseline\nknn,0.83,15,")
    assert list(table["accuracy"]) == [0.9, 0.83]
