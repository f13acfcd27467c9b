"""One small table in every container and dialect, and files that are not tables."""

import io
import json
import sys
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mceval import InputError, read_criteria, read_results
from mceval.reports.formats import csv_table
from mceval.results.facts import facts_of
from mceval.results.grid import complete
from mceval.results.reader import files, limits
from mceval.results.reader.formats import delimited

CLEAN = "model,run,acc\nNaïve,1,0.5\nNaïve,2,0.75\nsvm,1,0.875\nsvm,2,1\n"
EXPECTED = {
    "candidate": ["Naïve", "Naïve", "svm", "svm"],
    "run": ["1", "2", "1", "2"],
    "acc": [0.5, 0.75, 0.875, 1],
}
FRAME = pd.DataFrame(EXPECTED).astype({"run": float})
ARFF = (
    "% remark\n@RELATION r\n@attribute model string\n@ATTRIBUTE 'run' real\n"
    "@attribute acc real\n@data\n"
    "'Naïve',1,0.5\n% remark, again\nNaïve, 2, 0.75\n\nsvm,1,0.875\nsvm,2,1\n"
)


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(**pages):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    return book


SAME = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{repr(end): CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n  \n")},
    **{repr(sep): CLEAN.replace(",", sep) for sep in (";", "\t", "|", " , ")},
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "title": "Results, 3 May, 2025\n\n" + CLEAN.replace(",", ";"),
    "details": "Author,Ann\nSeed,42\n" + CLEAN,
    "comments": "# made by x, y, z\n" + CLEAN + "# end\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": ",,Quality\n" + CLEAN,
    "units": CLEAN.replace("acc\n", "acc\n,,share\n"),
    "offset": ",,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "total": CLEAN + "Total,,3.125\n",
    "header twice": CLEAN.replace("svm,1", "model,run,acc\nsvm,1"),
    "padded quotes": 'run, model, acc\n1, "Naïve", .5\n2, "Naïve", .75\n1,svm,.875\n02.0,svm,1',
    "two accents": CLEAN.replace("ï", "i\u0308", 1),
    "markdown": "|model|run|acc|\n|:--|--|--:|\n"
    + "".join(f"|{x}|\n" for x in CLEAN.split()[1:]).replace(",", "|"),
    "pandas index": FRAME.to_csv(),
    "pandas index twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json array": FRAME.to_json(orient="records", indent=2),
    "json columns": FRAME.to_json(),
    "arff": ARFF,
    "parquet": saved(FRAME.to_parquet),
    "parquet index": saved(FRAME.set_index(["candidate", "run"]).to_parquet),
    "xlsx": saved(lambda file: FRAME.to_excel(file, startrow=2, startcol=1)),
    "xlsx merged": saved(FRAME.set_index(["candidate", "run"]).to_excel),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_to_save_it_gives_the_same_table(read, name):
    table = read(SAME[name])
    assert table[list(EXPECTED)].to_dict("list") == EXPECTED
    assert list(table.select_dtypes("number")) == ["acc"]


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.set_index("candidate"),
        FRAME.set_index("candidate", drop=False),
        FRAME.set_index(["candidate", "run"])["acc"],
        FRAME.set_axis([7, 7, 3, 3]).convert_dtypes(),
        FRAME.astype("category"),
        FRAME.astype(object),
        EXPECTED,
        FRAME.to_dict("records"),
        [FRAME[:1], FRAME[1:]],
        io.StringIO(CLEAN),
    ],
)
def test_objects_in_memory(source):
    assert read_results(source).to_dict("list") == EXPECTED


def test_the_result_is_the_callers_own_and_its_summary_is_fresh():
    table = read_results(FRAME)
    table.loc[0, "acc"] = 9
    assert FRAME["acc"][0] == 0.5
    part = read_results(table[table["candidate"] == "svm"])
    assert part.attrs["summary"] == "1 candidate × 2 runs; metrics: acc"
    assert json.loads(json.dumps(part.attrs)) == part.attrs


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("cp1252"))))
    assert read_results("-").to_dict("list") == EXPECTED


def test_nested_json_is_flattened(read):
    table = read('{"model": "a", "metrics": {"f1": 0.5}, "params": {"C": [1, 2]}}\n')
    assert table.to_dict("list") == {"candidate": ["a"], "f1": [0.5], "params.C": ["[1, 2]"]}


def test_a_workbook_keeps_percentages_as_shown_and_asks_which_sheet(read, refusal):
    rows = [["model", "acc", "size"], ["a", 0.912, 1.234], ["b", 0.07, "0,5"]]
    book = workbook(notes=[["Read me"], ["Version", 2]], iris=rows)
    for cell in book["iris"]["B"]:
        cell.number_format = "0.0%"
    table = read(saved(book.save))
    assert table.to_dict("list") == {
        "candidate": ["a", "b"],
        "acc": [91.2, 7],
        "size": [1.234, 0.5],
    }
    two = saved(workbook(iris=rows, wine=rows).save)
    assert "'iris' and 'wine' could each" in refusal(two)
    assert list(read(two, sheet=["IRIS", "wine"], dataset="file")["dataset"][1:3]) == [
        "iris",
        "wine",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("model,acc\n", "no rows of results"),
        ("just some words\nand more\n", "found no table"),
        ("a," * 30_000, "limit of 20,000 columns"),
        ("a,0.9\nb,0.8\n", "Add a header"),
        ("model,acc,acc\na,1,2\n", "2 columns are named 'acc'"),
        ("model,acc\na,0,9\nb,0,8\n", "row 2 has 3 cells under a header of 2"),
        ('model,acc\na,0.9\n"b,0.8\nc,0.7\n', "quotation mark on line 3"),
        ('model,acc,note\na,0.9,"x\nb,0.8,y', "quotation mark on line 2"),
        ('{"model": "a", "acc": 1}\n{"model": "b", "acc"\n', "starts on line 2"),
        ('{"model": "a", "acc": 1}\n3\n', "line 2 is not an object"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse ARFF"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        (b"PAR1 cut short", "not a readable Parquet"),
        (b"\xd0\xcf\x11\xe0", "xls"),
        (b"\x1f\x8b\x08", "Unpack it"),
        (CLEAN.encode("utf-16-le"), "Save it as UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_no_table_is_refused_by_name(refusal, content, cause):
    message = refusal(content)
    assert message.startswith("runs.csv")
    assert cause in message


@pytest.mark.parametrize("source", ["no-such-file.csv", ".", 3, None, [], {}, pd.DataFrame()])
def test_what_is_no_source_is_refused(source):
    with pytest.raises(InputError):
        read_results(source)


def test_a_short_row_is_noted(read):
    assert "starting with row 3" in read("model,acc,time\na,1,2\nb,3\n").attrs["notes"][0]


def test_input_past_a_limit_is_refused_before_it_is_unpacked(tmp_path, refusal, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 1,000,000,000 bytes"):
        read_results(tmp_path / "huge.csv")
    small = io.BytesIO(saved(FRAME.to_excel))
    with zipfile.ZipFile(small, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(limits.MAX_WORKBOOK_BYTES))
    assert "bytes in an unpacked workbook" in refusal(small.getvalue())
    monkeypatch.setattr(limits, "MAX_WORKBOOK_CELLS", 10_000)
    sparse = workbook(results=[["model", "acc"], ["a", 1]])
    sparse["results"]["XFD9"] = 1
    assert "cells in a sheet" in refusal(saved(sparse.save))
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    for name in ("clean", "parquet", "json lines", "arff"):
        assert "limit of 3 rows" in refusal(SAME[name])


@pytest.mark.parametrize(
    ("cell", "value"),
    [("0.25", 0.25), (" 1 ", 1), ("n/a", np.nan), ("inf", np.inf), ("oops", None)],
)
@pytest.mark.parametrize("large", [0, delimited.LARGE])
def test_a_cell_far_down_a_column_of_plain_numbers(read, monkeypatch, cell, value, large):
    monkeypatch.setattr(delimited, "LARGE", large)
    rows = [f"m{i % 2},{i // 2},{0.1234 + i:.4f}" for i in range(300)]
    table = read("\n".join(["model,run,acc", *rows, "", f"m0,150,{cell}", "m1,150,1"]))
    if value is None:
        assert "row 303" in table.attrs["notes"][0]
    else:
        np.testing.assert_array_equal(table["acc"][299:], [299.1234, value, 1])
    table.loc[0] = table.loc[1]
    assert table["acc"][0] == table["acc"][1]


@pytest.mark.parametrize(
    ("cell", "value"), [("0,25", 0.25), ("1,234", 1.234), ("1.234,5", 1234.5), ("1.234", None)]
)
@pytest.mark.parametrize("large", [0, delimited.LARGE])
def test_a_cell_far_down_a_column_of_decimal_commas(read, monkeypatch, cell, value, large):
    monkeypatch.setattr(delimited, "LARGE", large)
    rows = [f"m{i % 2};{i // 2};{i},5;{i};2.000" for i in range(300)]
    table = read("\n".join(["model;run;acc;n;size", *rows, f"m0;150;{cell};1;1", "m1;150;1;1;1"]))
    assert "acc" in facts_of(table).unread if value is None else table["acc"][300] == value
    assert ("size" in facts_of(table).unread) == (cell != "1.234,5")


@pytest.mark.parametrize("name", ["title", "padded quotes", "markdown", "json lines", "arff"])
@pytest.mark.parametrize("letter", "iï")
def test_a_file_that_is_mapped_into_memory(read, monkeypatch, name, letter):
    monkeypatch.setattr(files, "MAPPED", 0)
    assert list(read(SAME[name].replace("ï", letter))["acc"]) == EXPECTED["acc"]


def test_rows_are_counted_as_a_spreadsheet_counts_them(read):
    table = read('Title\n\nmodel,acc,note\na,1,"two\nlines"\n\nb,?,\n')
    with pytest.raises(InputError, match=r"runs.csv, row 6, column 'acc': acc is missing for b"):
        complete(table, {"acc": "max"})


@given(
    st.lists(
        st.text("ab07 ,;|\"'=+-@#é料%", min_size=1, max_size=6).map(
            lambda text: f"{text}x".strip()
        ),
        min_size=1,
        max_size=5,
        unique=True,
    ).filter(lambda names: not any(name.startswith("'") for name in names)),
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=5, max_size=5),
)
def test_our_own_csv_reads_back_exactly(names, values):
    written = {"candidate": names, "-cef": values[: len(names)]}
    text = csv_table(pd.DataFrame(written))
    assert read_results(io.BytesIO(text.encode())).to_dict("list") == written


def test_damage_ends_in_a_table_or_a_message():
    rng = np.random.default_rng(0)
    tables = 0
    for content in SAME.values():
        for _ in range(4):
            damaged = bytearray(content.encode() if isinstance(content, str) else content)
            at = rng.integers(len(damaged))
            damaged[at : at + rng.integers(4)] = rng.choice([b'"', b",", b"\n", b"\xff", b"{", b""])
            with suppress(InputError):
                tables += "candidate" in read_results(io.BytesIO(damaged))
    assert 0 < tables < 4 * len(SAME)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_criteria_file_is_decoded_in_the_same_way(tmp_path, encoding, end):
    path = tmp_path / "criteria.toml"
    path.write_bytes(end.join(['[Criteria."Größe"]', 'Goal\xa0= "MIN"']).encode(encoding))
    assert [(c.name, c.goal) for c in read_criteria(path)] == [("Größe", "min")]
