"""Cells as people type them. Each expected value is what the cell says."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mceval import InputError, read_results
from mceval.results.facts import facts_of
from mceval.results.table import find_metric, metrics_of


def column(cells, name="acc"):
    return "\n".join([f"model\t{name}", *(f"m{i}\t{cell}" for i, cell in enumerate(cells))])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "+2", " .5 ", "1E-3", "−4", "１２"], [1.234, 2, 0.5, 0.001, -4, 12]),
        (["0,912", "1,234", "1,5E-03"], [0.912, 1.234, 0.0015]),
        (["12,480,310", "96,200", "7"], [12480310, 96200, 7]),
        (["1,234.5", "2,000", "1.234"], [1234.5, 2000, 1.234]),
        (["1.234,5", "2.000", "1,234"], [1234.5, 2000, 1.234]),
        (["1 234,5", "12\u202f000", "1'234"], [1234.5, 12000, 1234]),
        (["91.2%", "7 %", "0"], [91.2, 7, 0]),
        (["850ms", "1.2min", "2 h", "3µs", "1m 30s", "0:01:12"], [0.85, 72, 7200, 3e-6, 90, 72]),
        (["0 days 00:00:01.5", "1 day, 0:00:00"], [1.5, 86400]),
        (["0.8 ± 0.1", "0.7+-0.2", "0.6 (±0.1)", r"0.5 $\pm$ 0.1"], [0.8, 0.7, 0.6, 0.5]),
        (["91.2 ± 0.3%", "(90 ± 1)%", "89% (2%)"], [91.2, 90, 89]),
        (["850 ± 20 ms", "1.5s ± 20ms"], [0.85, 1.5]),
        (["12 MB", "1.5MB"], [12, 1.5]),
        (["True", "false", "yes", "No"], [1, 0, 1, 0]),
        (["1", "?", "", "NA", "n/a", "-", "NaN", "#N/A"], [1] + [np.nan] * 7),
        (["inf", "-∞", "5%"], [np.inf, -np.inf, 5]),
    ],
)
def test_numbers(read, cells, expected):
    np.testing.assert_array_equal(read(column(cells))["acc"], expected)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        *[
            (["0.5", cell], f"{cell!r} is not a number")
            for cell in (
                *("oops", "0.9.1", "1,23,4", "<0.01", "#DIV/0!", "10²", "0x10", "1_0", "(1.5)"),
                *("1 2", "1:30", "12 (40%)", "0.8-0.9", "True", "2025-03-01", "0.9*"),
            )
        ],
        (["7", "1,234"], "could be 1.234 or 1234"),
        (["0.5", "1,234"], "could be 1.234 or 1234"),
        (["0,5", "1.234"], "could be 1.234 or 1234"),
        (["0.9", "91%"], "not in the same unit as '0.9'"),
        (["2s", "850"], "not in the same unit as '2s'"),
        (["12 MB", "1 GB"], "not in the same unit"),
    ],
)
def test_a_doubtful_cell_is_named_and_never_read(refusal, cells, cause):
    message = refusal(column(cells), ask="ACC")
    assert message.startswith("runs.csv, row 3, column 'acc': ")
    assert cause in message


def test_other_columns_and_the_flag_settle_the_decimal_mark(read, refusal):
    assert read("model;acc;time\na;0,9;1,234")["time"][0] == 1.234
    assert read("model;acc;time\na;1.234,5;1.234")["time"][0] == 1234
    assert "1.234 or 1234" in refusal("model;acc;time\na;0,9;1.234", ask="time")
    assert read("model;time\na;1,234", decimal="point")["time"][0] == 1234
    assert read("model;time\na;1,234", decimal="comma")["time"][0] == 1.234
    assert read("model;time\na;1.234", decimal="comma")["time"][0] == 1234


def test_durations_take_the_unit_in_the_columns_name(read):
    assert list(read(column(["850ms", "2s", "30"], "time (ms)"))["time (ms)"]) == [850, 2000, 30]
    assert list(read(column(["5m"], "runtime"))["runtime"]) == [300]
    assert list(read(column(["5m"], "parameters"))["parameters"]) == [5]
    frame = pd.DataFrame({"model": ["a"], "time": pd.to_timedelta(["90s"])})
    assert read_results(frame)["time"][0] == 90


def test_a_bad_cell_blocks_only_its_own_column_and_only_while_it_is_there(read):
    table = read("model,acc,time\na,0.5,1\nb,0.6,2\nc,oops,3\n")
    assert metrics_of(table) == ["time"]
    assert "unreadable: acc" in table.attrs["summary"]
    with pytest.raises(InputError, match=r"runs.csv, row 4, column 'acc': 'oops'"):
        find_metric(read_results(table), "acc")
    assert list(read_results(table[:2])["acc"]) == [0.5, 0.6]
    assert list(read("model,acc\na,0.5\nc,oops\n", exclude="C")["acc"]) == [0.5]


def test_labels_are_not_metrics_but_a_metric_named_like_one_is(read, refusal):
    text = "model,id,seed,version,acc_id,empty\na,1,4290341531,1.10,0.5,\n"
    assert metrics_of(read(text)) == ["acc_id"]
    assert "labels the rows" in refusal(text, ask="seed")
    assert "'empty' is empty" in refusal(text, ask="empty")
    assert "Did you mean 'acc_id'" in refusal(text, ask="acc_ix")


def test_a_metric_is_found_in_any_case_unless_two_would_do(read, refusal):
    assert find_metric(read("model,Time （s）\na,1"), "time(s)") == "Time （s）"
    assert find_metric(read("model,map,MAP\na,1,2"), "MAP") == "MAP"
    assert "could be 'map' or 'MAP'" in refusal("model,map,MAP\na,1,2", ask="mAP")


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.integers(0, 4),
)
def test_formatted_numbers_are_read_right_or_refused(integers, marks, places):
    values = [integer / 10**places for integer in integers]
    cells = [f"{value:,.{places}f}".translate(str.maketrans(",.", marks)) for value in values]
    stated = read_results(io.StringIO(column(cells)), decimal=marks[1])
    assert list(stated["acc"]) == values
    # With nothing to go by, 1.234 has a decimal point.
    if (marks, places) != (".,", 0):
        table = read_results(io.StringIO(column(cells)))
        assert "acc" in facts_of(table).unread or list(table["acc"]) == values
