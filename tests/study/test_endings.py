"""What a run leaves on the terminal and on the disk."""

import os
import signal
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest

from mceval.reports.formats import csv_table

BATCH = """
import sys
from pathlib import Path
from mceval.study.batch import run_batch
from mceval.study.folder import scratch_folder

with scratch_folder() as name:
    run_batch({Path(sys.argv[1]): {}}, Path(name), {})
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_in_a_long_cell_leaves_no_scratch_folder(tmp_path):
    started, temporary = tmp_path / "started", tmp_path / "temporary"
    temporary.mkdir()
    cell = nbformat.v4.new_code_cell(f"open({str(started)!r}, 'w'); __import__('time').sleep(600)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "long.ipynb")
    command = [sys.executable, "-c", BATCH, tmp_path / "long.ipynb"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.1)
        assert list(temporary.glob("mceval-*"))
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert not list(temporary.glob("mceval-*"))


def test_report_spells_out_terminal_escapes(cli, tmp_path):
    (tmp_path / "r.csv").write_text("model,acc\na\x1b[2Jb,0.9\nc,0.5")
    (tmp_path / "c.toml").write_text('[criteria.acc]\ngoal = "max"')
    done = cli(
        "report", tmp_path / "r.csv", "--criteria", tmp_path / "c.toml", "--out", tmp_path / "o"
    )
    assert "\x1b" not in done.out + done.err
    assert r"a\x1b[2Jb" in done.out


def test_joiners_stay_and_overrides_do_not():
    names = ["درخت\u200cها", "a\u202eb"]
    assert csv_table(pd.DataFrame({"name": names})).split() == ["name", names[0], r"a\u202eb"]
