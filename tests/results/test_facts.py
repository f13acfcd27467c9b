"""What the reader learns about a table stays with it, whatever pandas does to the rows."""

import io

import pandas as pd
import pytest

from mceval import read_results
from mceval.results.facts import Facts, facts_of

PREDICTIONS = "model,id,y_true,score,time\n" + "".join(
    f"{model},{case},{label},{score},850ms\n"
    for model in ("oak", "elm")
    for case, label, score in ((1, "spam", 0.9), (2, "ham", 0.2))
)


def through_parquet(table):
    return pd.read_parquet(io.BytesIO(table.to_parquet()))


@pytest.mark.parametrize(
    "step",
    [
        pd.DataFrame.copy,
        lambda table: table[table["candidate"] == "oak"],
        lambda table: pd.concat([table[:2], table[2:]]),
        through_parquet,
    ],
)
def test_facts_outlast(step):
    table = step(read_results(io.StringIO(PREDICTIONS), positive="spam"))
    assert facts_of(table).positive == "spam"
    assert facts_of(table).units == {"time": "s"}
    assert table.attrs["summary"].startswith("2 candidates × 2 cases")


def test_a_table_that_was_never_read_has_no_facts():
    table = pd.DataFrame({"model": ["oak"], "time": [1.0]})
    table.attrs["units"] = "furlongs"
    assert facts_of(table) == Facts()
