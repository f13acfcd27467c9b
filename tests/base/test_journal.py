"""Expected tables are built by calling the task directly, without the journal."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from mceval import InputError
from mceval.base.journal import run_tasks
from mceval.base.journal_folder import read_journal
from mceval.base.journal_rows import as_columns, decode, encode

TASKS = {f"task {n}": (n,) for n in range(12)}
DESCRIPTION = {"seed": 1, "grid": {"sizes": (2, 3)}}


def work(n):
    return pd.DataFrame(
        {"name": ["NA", "007"], "n": [n, n], "x": [n / 7, np.nan], "odd": [n % 2 == 1, False]}
    )


EXPECTED = pd.concat([work(n) for n in range(12)], ignore_index=True)


def run(folder, task=work, description=DESCRIPTION, **options):
    return run_tasks(task, TASKS, description=description, folder=folder, **options)


def resume(folder):
    """The table, and the tasks that had to run."""
    ran = []
    return run(folder, lambda n: ran.append(n) or work(n)), ran


def test_fresh_saved_and_resumed_tables_are_the_same(tmp_path):
    assert_frame_equal(run(None), EXPECTED, check_exact=True)
    assert_frame_equal(run(tmp_path), EXPECTED, check_exact=True)
    table, ran = resume(tmp_path)
    assert_frame_equal(table, EXPECTED, check_exact=True)
    assert ran == []


@given(st.lists(st.tuples(st.floats(), st.integers(-(2**63), 2**63 - 1), st.text()), min_size=1))
def test_a_line_is_strict_json_and_loses_nothing(rows):
    floats, ints, texts = map(list, zip(*rows, strict=True))
    line = encode("k", 3, as_columns({"f": floats, "i": ints, "t": texts}))
    json.loads(line, parse_constant=pytest.fail)
    assert line.count(b"\n") == 1
    key, position, columns = decode(line)
    assert (key, position) == ("k", 3)
    np.testing.assert_array_equal(columns["f"], floats)
    assert (columns["i"].tolist(), columns["t"].tolist()) == (ints, texts)


def test_a_file_cut_at_any_byte_resumes_with_nothing_lost_or_doubled(tmp_path):
    run(tmp_path)
    rows = tmp_path / "rows.jsonl"
    whole = rows.read_bytes()
    for cut in [*range(0, len(whole), 97), len(whole) - 1]:
        rows.write_bytes(whole[:cut])
        table, ran = resume(tmp_path)
        assert ran == list(range(whole[:cut].count(b"\n"), 12))
        assert rows.read_bytes() == whole
        assert_frame_equal(table, EXPECTED)


@pytest.mark.parametrize("damage", [b"\0\0\0", b"[]", b'{"task": "task 4"}', b"\xff"])
def test_a_damaged_line_is_run_again(tmp_path, damage):
    run(tmp_path)
    lines = (tmp_path / "rows.jsonl").read_bytes().split(b"\n")
    lines[4] = damage
    (tmp_path / "rows.jsonl").write_bytes(b"\n".join(lines))
    table, ran = resume(tmp_path)
    assert ran == [4]
    assert_frame_equal(table, EXPECTED)
    assert_frame_equal(read_journal(tmp_path)[1], EXPECTED)


CHILD = """
import sys
from mceval.base.journal import run_tasks

def work(n):
    if n == 5:
        print("waiting", flush=True)
        sys.stdin.read()
    return {"name": ["NA", "007"], "n": [n, n], "x": [n / 7, float("nan")],
            "odd": [n % 2 == 1, False]}

run_tasks(work, {f"task {n}": (n,) for n in range(12)},
          description={"seed": 1, "grid": {"sizes": [2, 3]}}, folder=sys.argv[1])
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_a_second_process_is_refused_and_a_killed_one_is_resumed(tmp_path):
    command = [sys.executable, "-c", CHILD, str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"waiting\n"
            with pytest.raises(InputError, match="Another run is saving"):
                run(tmp_path)
            assert_frame_equal(read_journal(tmp_path)[1], EXPECTED[:10])
        finally:
            child.send_signal(signal.SIGKILL)
    table, ran = resume(tmp_path)
    assert ran == list(range(5, 12))
    assert_frame_equal(table, EXPECTED)


def test_a_slow_task_holds_back_no_finished_one(tmp_path):
    def wait_for_the_rest(n, rows):
        deadline = time.monotonic() + 60
        while n == 150 and rows.read_bytes().count(b"\n") < 199:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return {"n": [n]}

    tasks = {str(n): (n, tmp_path / "rows.jsonl") for n in range(200)}
    table = run_tasks(wait_for_the_rest, tasks, description={}, folder=tmp_path, n_jobs=2)
    assert list(table["n"]) == list(range(200))
    assert json.loads((tmp_path / "rows.jsonl").read_bytes().splitlines()[-1])["task"] == "150"


def test_an_exception_keeps_what_was_finished_and_frees_the_folder(tmp_path):
    with pytest.raises(ZeroDivisionError):
        run(tmp_path, lambda n: work(n) if n < 3 else 1 / 0)
    assert resume(tmp_path)[1] == list(range(3, 12))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"seed": 1.0}, "seed was 1 and is now 1.0"),
        ({"grid": {"sizes": [2, 4]}}, "grid / sizes / 1 was 3 and is now 4"),
        ({"grid": {}}, "grid / sizes is gone"),
        ({"budget": 5}, "budget is new"),
    ],
)
def test_another_experiment_is_refused_with_what_differs(tmp_path, change, message):
    run(tmp_path)
    before = (tmp_path / "rows.jsonl").read_bytes()
    with pytest.raises(InputError, match=message):
        run(tmp_path, description=DESCRIPTION | change)
    assert (tmp_path / "rows.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.jsonl", "mine", "no experiment.json"),
        ("experiment.json", '{"mine": 1}', "did not write it"),
        ("experiment.json", "{", "damaged"),
        ("experiment.json", '{"format": "mceval-runs", "version": 3}', "format version 3"),
    ],
)
def test_files_that_are_not_ours_are_left_alone(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        run(tmp_path)
    assert (tmp_path / name).read_text() == content


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(InputError, match="Cannot save runs"):
        run(tmp_path / "runs.csv")


def test_progress_starts_from_what_was_saved(tmp_path, capsys):
    run_tasks(work, dict(list(TASKS.items())[:10]), description=DESCRIPTION, folder=tmp_path)
    seen = []
    run(tmp_path, progress=lambda *counts: seen.append(counts))
    assert seen == [(10, 12), (11, 12), (12, 12)]
    assert capsys.readouterr() == ("", "")
    run(None, progress=True)
    out, err = capsys.readouterr()
    assert out == ""
    assert "12/12" in err


def test_a_column_that_a_task_lacks_is_missing_there():
    table = run_tasks(lambda name: {name: [1.0]}, {"a": ("a",), "b": ("b",)}, description={})
    assert_frame_equal(table, pd.DataFrame({"a": [1.0, np.nan], "b": [np.nan, 1.0]}))


@pytest.mark.parametrize("rows", [{"a": [1, "x"]}, {"a": 1}, {"a": [[1, 2]]}])
def test_values_that_cannot_be_saved_are_refused(rows):
    with pytest.raises(TypeError, match="column 'a'"):
        run_tasks(lambda: rows, {"only": ()}, description={})
