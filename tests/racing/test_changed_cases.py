"""A saved race belongs to what its cases hold. The reference is the same race with no folder."""

import os
import subprocess
import sys
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mceval
from mceval import Criterion, InputError

ANSWERS = {"yes": 1, "no": 0}


@dataclass
class Question:
    text: str


class Plain:
    def __init__(self, value):
        self.value = value


# Each pair is a cell and a correction of it.
CELLS = [
    (1, 2),
    (1, "1"),
    (1, True),
    (0.1, 0.1 + 1e-16),
    (float("nan"), 0.0),
    (None, ""),
    (float("inf"), -float("inf")),
    ([1, [2, None]], [1, [None, 2]]),
    ({"a": [1], 2: "b"}, {"a": [2], 2: "b"}),
    ({"a", "b", "c", "d"}, {"a", "b", "c", "e"}),
    (np.arange(5000), np.where(np.arange(5000) == 2500, 0, np.arange(5000))),
    (pd.Timestamp("2020-01-01", tz="UTC"), pd.Timestamp("2020-01-01", tz="Europe/Paris")),
    (pd.Timedelta(1, "ns"), pd.Timedelta(2, "ns")),
    (date(2020, 1, 1), date(2020, 1, 2)),
    (Decimal("0.1"), Decimal("0.2")),
    (b"\xff", b"\xfe"),
    (Path("a.png"), Path("b.png")),
    (Question("Why?"), Question("How?")),
    (Plain({"a", "b"}), Plain({"a", "c"})),
    (lambda answer: answer > 1, lambda answer: answer > 2),
]


def records(gold=1, **fields):
    return [{"id": case, "gold": gold, **fields} for case in range(40)]


def race(cases, folder, **options):
    """The race, and how many evaluations it paid for."""
    paid = []

    def evaluate(names, batch):
        batch = batch.reset_index().to_dict("records") if hasattr(batch, "columns") else batch
        rows = [
            {"candidate": name, "case": case["id"], "right": int(ANSWERS[name] == case["gold"])}
            for name in names
            for case in batch
        ]
        paid.extend(rows)
        return rows

    needs = [Criterion("right", "max", range=(0, 1))]
    found = mceval.race(evaluate, ANSWERS, needs, cases, folder=folder, progress=False, **options)
    return found, len(paid)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json*")}


@pytest.mark.parametrize(
    "form", [list, pd.DataFrame, lambda cases: pd.DataFrame(cases).set_index("gold")]
)
def test_corrected_answers_refuse_the_folder_and_leave_it_whole(form, tmp_path):
    assert race(form(records(1)), tmp_path)[0].pick == ("yes",)
    assert race(form(records(0)), None)[0].pick == ("no",)
    before = files(tmp_path)
    with pytest.raises(InputError, match="different cases: 'gold' has changed"):
        race(form(records(0)), tmp_path)
    assert files(tmp_path) == before
    assert race(form(records(1)), tmp_path)[1] == 0


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_one_changed_cell_of_any_kind_is_found(form, tmp_path):
    fields = {f"field {place}": old for place, (old, _) in enumerate(CELLS)}
    race(form(records(**fields)), tmp_path)
    for name, (_, new) in zip(fields, CELLS, strict=True):
        cases = records(**fields)
        cases[17][name] = new
        with pytest.raises(InputError, match=f"cases: '{name}' has changed\\."):
            race(form(cases), tmp_path)


def test_new_missing_and_exchanged_values_are_changes(tmp_path):
    cases = pd.DataFrame(records()).assign(prompt=range(40))
    race(cases, tmp_path)
    with pytest.raises(InputError, match="'prompt' is gone and 'hint' is new"):
        race(cases.rename(columns={"prompt": "hint"}), tmp_path)
    with pytest.raises(InputError, match="'prompt' has changed"):
        race(cases.assign(prompt=range(39, -1, -1)), tmp_path)


def test_order_and_storage_play_no_part(tmp_path):
    cases = records(asked=datetime(2020, 1, 1), topic="law", tags={"a": 1, "b": [2]})
    cases[3]["hint"] = "Look again."
    race(cases, tmp_path)
    table = pd.DataFrame(cases)
    for same in [
        [dict(reversed(case.items())) | {"tags": {"b": [2], "a": 1}} for case in cases[::-1]],
        table.sample(frac=1, random_state=0).reset_index(drop=True).iloc[:, ::-1],
        table.astype({"gold": "int8", "topic": "category", "asked": "datetime64[s]"}),
        table.convert_dtypes(),
        table.set_index("id"),
    ]:
        resumed, paid = race(same, tmp_path)
        assert paid == 0
        assert "Saved evaluations" in resumed.notes[-1]


def test_another_process_resumes(tmp_path):
    cases = "records(**{str(place): pair for place, pair in enumerate(CELLS)})"
    code = f"exec(open({__file__!r}).read()); print(race({cases}, {str(tmp_path)!r})[1] > 0)"
    paid = [
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        ).strip()
        for seed in ("1", "2")
    ]
    assert paid == ["True", "False"]


def test_cases_can_be_mended_until_something_is_saved(tmp_path):
    with pytest.raises(KeyError, match="gold"):
        race([{"id": case, "glod": 1} for case in range(40)], tmp_path)
    assert race(records(), tmp_path)[0].pick == ("yes",)


def test_a_damaged_record_is_refused_and_a_deleted_one_is_made_again(tmp_path):
    race(records(), tmp_path)
    (tmp_path / "cases.json").write_text("{")
    with pytest.raises(InputError, match="damaged record"):
        race(records(), tmp_path)
    (tmp_path / "cases.json").unlink()
    resumed, paid = race(records(remark="harmless"), tmp_path)
    assert paid == 0
    assert "no record of what its cases held" in resumed.notes[-1]
