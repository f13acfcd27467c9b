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
        (GROUPED, {"Top-1": "?", "Top-5": "?"}),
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
