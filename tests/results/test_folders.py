"""A folder or a file for each candidate."""

import pytest

from mceval import InputError, read_results
from mceval.results.facts import facts_of

LEVELS = {"oak": 0.75, "elm": 0.5}


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, text in files.items():
            (path := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "all"

    return make


@pytest.mark.parametrize("form", ["{}_seed{}.json", "{}/seed{}/eval.json", "{}/run-{}.json"])
def test_numbered_files_are_runs_and_no_lucky_seed_wins(folder, form):
    runs = {("elm", "1"): 0.25, ("elm", "2"): 1.0, ("oak", "1"): 0.75, ("oak", "2"): 0.875}
    path = folder({form.format(*key): f'{{"acc": {value}}}' for key, value in runs.items()})
    assert read_results(path).set_index(["candidate", "run"])["acc"].to_dict() == runs
    assert read_results(path, candidate="file")["candidate"].nunique() == 4


@pytest.mark.parametrize("form", ["{}/{}.csv", "{}/{}/scores.csv"])
def test_folders_in_folders_are_asked_about(cli, folder, form):
    files = {
        form.format(name, data): f"fold,acc\n1,{level}\n2,{level}"
        for name, level in LEVELS.items()
        for data in ("iris", "wine")
    }
    asked = cli("init", path := folder(files))
    assert asked.code == 2
    assert "--candidate folder --dataset file" in " ".join(asked.err.split())
    table = read_results(path, candidate="folder", dataset="file")
    assert table.groupby("candidate")["acc"].mean().to_dict() == LEVELS
    assert set(table["dataset"]) == {"iris", "wine"}


def test_a_folders_files_stand_side_by_side(folder):
    files = {f"{name}/metrics.json": f'{{"acc": {level}}}' for name, level in LEVELS.items()}
    files |= {f"{name}/timing.json": f'{{"time": {4 * level}}}' for name, level in LEVELS.items()}
    path = folder(files)
    assert 'candidate="folder")' in facts_of(read_results(path)).doubt
    table = read_results(path, candidate="folder")
    assert table.to_numpy().tolist() == [["elm", 0.5, 2], ["oak", 0.75, 3]]


def test_files_of_one_column(folder):
    path = folder({"oak.csv": "acc\n0.75\n0.5\n", "elm.csv": "acc\n0.25\n0.125\n"})
    with pytest.raises(InputError, match='candidate="file", run="row"'):
        read_results(path)
    assert list(read_results(path, candidate="file", run="row")["acc"]) == [0.25, 0.125, 0.75, 0.5]
