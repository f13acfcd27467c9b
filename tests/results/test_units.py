"""Units in cells, in headers and in columns of their own; and limits in other units."""

import io
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mceval import Criterion, InputError, compare, decide, read_results
from mceval.results.units import unit_in


def test_a_column_of_units(unedited, sample):
    assert list(read_results(sample("unit-column.csv"))["real_time"]) == [9e-7, 2e-3, 1.5e-5]
    assert unedited(sample("unit-column.csv"))[1]["best"] == ["oak"]


def test_a_unit_spelled_out_in_the_header(sample):
    slow = Criterion("Latency (milliseconds)", "min", limit=500)
    assert decide(sample("unit-in-header.csv"), slow).best == ()


def test_a_fraction_against_percent_cells(sample):
    table = read_results(sample("percent-cells.xlsx"))
    with pytest.raises(InputError, match="Write limit = 95"):
        decide(table, Criterion(table.columns[1], "max", limit=0.95))


@pytest.mark.parametrize("change", [lambda text: text, lambda text: text.replace("0,9", "9")])
def test_points_between_thousands(read, sample, change):
    text, size = change(sample("thousands-points.csv").read_text()), Criterion("size", "min")
    with pytest.raises(InputError, match=r"could be 12\.480 or 12480"):
        decide(read(text), size)
    assert decide(read(text, decimal="comma"), size).best == ("small",)


def test_three_decimals_are_not_always_in_doubt(read):
    assert list(read("model,acc\na,85.120\nb,100")["acc"]) == [85.12, 100]
    assert list(read("model,time\na,12.480\nb,9.500")["time"]) == [12.48, 9.5]
    assert list(read("model,f,time\na,0.5,12.480\nb,0.7,300")["time"]) == [12.48, 300]


def test_three_decimals_beside_a_whole_number(read, refusal):
    table = read("model,rmse\na,12.345\nb,600")
    assert list(table["rmse"]) == [12.345, 600]
    assert "read as decimal" in table.attrs["notes"][0]
    assert list(read("model,time\na,12.340\nb,600\nc,600")["time"]) == [12.34, 600, 600]
    assert "12.345 or 12345" in refusal("model;time\na;12.345\nb;600", "time")
    assert "12.345 or 12345" in refusal("model,params\na,12.345\nb,600", "params")


@pytest.mark.parametrize(
    ("unit", "headers"),
    [
        ("ms", "t (ms)|t [ms]|t_ms|t in ms|time/ms|latency_ms_p95|t (p95, ms)|t (in ms)"),
        ("%", "acc (%)|acc %|Percent_correct|acc_pct"),
        ("tokens/s", "tokens/s|Speed (tokens/s)|tokens_per_s"),
        ("", "MS-SSIM|time_min|second_pass|s|Height (m)|precision (k)|w/o|accuracy|train/loss"),
    ],
)
def test_units_in_headers(unit, headers):
    assert {unit_in(header) for header in headers.split("|")} == {unit}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("model,x (MB)\na,1.5 GB\nb,300\nc,500kB", [1500, 300, 0.5]),
        ("model,x (M)\na,7B\nb,350M", [7000, 350]),
        ("model,x (Minutes)\na,90 Sec\nb,2h", [1.5, 120]),
        ("model,x\na,900 ns/op\nb,2 ms/op", [900, 2e6]),
        ("model,acc,x,Einheit\na,.9,900,ms\nb,.8,2,s", [0.9, 2]),
        ("model,x,unit\na,900,ms\nb,2,ms", [900, 2]),
        ("model,x,x_unit,y,y_unit\na,2,MiB,1,s\nb,512,KiB,1,ms", [2048, 512]),
        ("model,x,units\na,5,ops/s\nb,2,ops/ms", [5, 2000]),
        ("model,metric,value,unit\na,x,900,ms\na,y,1,%\nb,x,2,s\nb,y,2,%", [0.9, 2]),
        ("metric,unit,a,b\nx,ms,900,2", [900, 2]),
        ("dataset,a (ms),b (s)\nd,900,2", [0.9, 2]),
        ("model,x,size\na,900,S\nb,2,M", [900, 2]),
    ],
)
def test_a_unit_counts_wherever_it_stands(read, text, expected):
    table = read(text, metric="x")
    assert list(table[next(name for name in table if name[0] == "x")]) == expected


def test_units_that_measure_different_things(refusal):
    assert "row 3, column 'unit'" in refusal("model,x,unit\na,5,ops/s\nb,2,ms/op", ask="x")


def test_a_space_as_wide_as_a_percent_sign_is_no_percentage(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["model", "acc"])
    book.active.append(["a", 0.5])
    book.active["B2"].number_format = "0.0_%"
    book.save(file)
    assert list(read(file.getvalue())["acc"]) == [0.5]


@given(st.lists(st.tuples(st.integers(1, 999), st.integers(0, 3)), min_size=2, max_size=6))
def test_every_way_to_state_units_gives_the_same_times(times):
    rows = [(f"m{i}", n, ("s", "ms", "us", "ns")[k]) for i, (n, k) in enumerate([(1, 0), *times])]
    exact = [1, *(float(Fraction(n, 1000**k)) for n, k in times)]
    for header, form in (("model,time,unit", "{},{},{}"), ("model,time", "{},{} {}")):
        text = "\n".join([header, *(form.format(*row) for row in rows)])
        assert list(read_results(io.StringIO(text))["time"]) == exact


@pytest.mark.parametrize(
    ("column", "goal", "bounds", "remedy"),
    [
        ("acc|91|60", "max", {"limit": 0.95}, "limit = 95"),
        ("acc|91|60", "max", {"limit": 0.95, "range": (0, 100)}, "limit = 95"),
        ("acc|.91|.6", "max", {"limit": 95}, "limit = 0.95"),
        ("acc|.91|.6", "max", {"range": (0, 100)}, "in fractions"),
        ("fpr|.22|.4", "min", {"limit": 30}, "limit = 0.3"),
        ("error (%)|3|8", "min", {"limit": 0.05}, "limit = 5"),
        ("wait|850ms|1200ms", "min", {"limit": 500}, "write 0.5 for 500 ms"),
        ("wait|850ms|1200ms", "min", {"range": (0, 2000)}, "write 2 for 2000 ms"),
        ("wait|45ms|850ms", "min", {"limit": 60}, "write 0.06 for 60 ms"),
        ("params|7M|125M", "min", {"limit": 1e7}, "limit = 10"),
        ("size (MB)|25|250", "min", {"limit": 5e7}, "limit = 50"),
        ("wait (ms)|850|1200", "min", {"limit": 1}, "limit = 1000"),
    ],
)
def test_a_bound_in_other_units_is_refused(read, column, goal, bounds, remedy):
    name, a, b = column.split("|")
    with pytest.raises(InputError, match=remedy):
        decide(read(f"model,{name}\na,{a}\nb,{b}"), Criterion(name, goal, **bounds))


@pytest.mark.parametrize(
    ("column", "goal", "bounds", "best"),
    [
        ("error (%)|0.3|8", "min", {"limit": 0.5}, ("a",)),
        ("error (%)|3|8", "min", {"limit": 1}, ()),
        ("error (%)|3|8", "min", {"limit": 0.05, "range": (0, 10)}, ()),
        ("acc (%)|.91|.6", "max", {"range": (0, 100)}, ("a",)),
        ("time|0.02|0.5", "min", {"limit": 60}, ("a",)),
        ("time (s)|0.2|0.5", "min", {"limit": 600}, ("a",)),
        ("wait|850ms|1200ms", "min", {"limit": 10}, ("a",)),
        ("wait|120ms|850ms", "min", {"limit": 60}, ("a",)),
        ("reward|91|60", "max", {"limit": 0.5}, ("a",)),
    ],
)
def test_a_bound_that_is_only_loose_or_strict_stands(read, column, goal, bounds, best):
    name, a, b = column.split("|")
    assert decide(read(f"model,{name}\na,{a}\nb,{b}"), Criterion(name, goal, **bounds)).best == best


def test_a_row_of_units(read):
    assert compare(read("model,fold,speed\n,,[ms]\na,1,5\na,2,6\nb,1,9\nb,2,8")).settings.minimize


def test_the_order_of_the_rows_does_not_choose_the_unit(read):
    rows = ["a,2,GB", "b,900,MB"]
    for order in (rows, rows[::-1]):
        table = read("\n".join(["model,memory,unit", *order]))
        assert table.set_index("candidate")["memory"].to_dict() == {"a": 2000, "b": 900}


def test_units_are_converted_only_once(read):
    table = read("model,latency,unit\na,900,\N{MICRO SIGN}s\nb,2,ms")
    for again in (table, read_results(table), read(table.to_csv(index=False))):
        assert list(again["latency"]) == [0.0009, 0.002]


def test_a_row_of_units_and_a_stroke_in_the_header(read):
    assert list(read("dataset,a,b\n-,ms,s\nx,900,2\ny,500,3")["value"]) == [0.9, 2, 0.5, 3]
    assert list(read("model,Time/min\na,30s\nb,2min")["Time/min"]) == [0.5, 2]


def test_units_that_contradict_each_other(refusal):
    clash = refusal("model,latency (ms),unit\na,3,s\nb,20,ms", ask="latency (ms)")
    assert "row 2, column 'unit': 's' is not the unit" in clash
    assert "'USD' is not the unit" in refusal("model,cost,currency\na,9,JPY\nb,2,USD", "cost")
