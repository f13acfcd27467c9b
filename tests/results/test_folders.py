"""A folder or a file for each candidate."""

import pytest

from mceval import InputError, read_results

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
    with pytest.raises(InputError, match=r'candidate="folder"\)'):
        read_results(path)
    table = read_results(path, candidate="folder")
    assert table.to_numpy().tolist() == [["elm", 0.5, 2], ["oak", 0.75, 3]]


def test_files_of_one_column(folder):
    path = folder({"oak.csv": "acc\n0.75\n0.5\n", "elm.csv": "acc\n0.25\n0.125\n"})
    with pytest.raises(InputError, match='candidate="file", run="row"'):
        read_results(path)
    assert list(read_results(path, candidate="file", run="row")["acc"]) == [0.25, 0.125, 0.75, 0.5]


@pytest.mark.parametrize("form", ["{}_seed{}.json", "{}/seed{}/eval.json"])
def test_many_files_of_one_header(folder, form):
    runs = {
        (name, str(seed)): level + seed / 64 for name, level in LEVELS.items() for seed in range(8)
    }
    path = folder({form.format(*key): f'{{"acc": {value}}}' for key, value in runs.items()})
    assert read_results(path).set_index(["candidate", "run"])["acc"].to_dict() == runs
    assert read_results(path, candidate="file")["candidate"].nunique() == 16


def test_a_bad_cell_among_many_files_is_found_in_its_own(folder):
    files = {f"m{n}.csv": f"fold,acc\n1,0.5\n2,{'oops' if n == 7 else 0.25}" for n in range(12)}
    table = read_results(folder(files))
    assert len(table) == 24
    assert "m7.csv, row 3, column 'acc': 'oops'" in table.attrs["notes"][0]


def test_many_files_of_cases_and_of_wide_tables(folder):
    cases = {f"m{n}.csv": f"item,correct\na,1\nb,{n % 2}" for n in range(12)}
    means = read_results(folder(cases)).groupby("candidate")["correct"].mean()
    assert means.to_dict() == {f"m{n}": (1 + n % 2) / 2 for n in range(12)}
    wide = {f"m{n}.csv": f"dataset,fold1,fold2\niris,{n},{n + 1}" for n in range(12)}
    means = read_results(folder(wide)).groupby("candidate")["value"].mean()
    assert means.to_dict() == {f"m{n}": n + 0.5 for n in range(12)}


@pytest.mark.parametrize(
    ("seeded", "bare"), [("oak_seed{}.json", "elm.json"), ("oak/seed{}/e.json", "elm/e.json")]
)
def test_a_file_without_a_seed_is_one_run(folder, seeded, bare):
    files = {seeded.format(1): '{"acc": 0.25}', seeded.format(2): '{"acc": 1}'}
    table = read_results(folder(files | {bare: '{"acc": 0.75}'}))
    assert table.groupby("candidate")["acc"].mean().to_dict() == {"oak": 0.625, "elm": 0.75}


def test_a_file_without_a_seed_may_sum_up_the_seeds(folder):
    values = {"oak_seed1": 0.25, "oak_seed2": 1, "oak": 0.625, "elm_seed1": 0.5}
    path = folder({f"{name}.json": f'{{"acc": {value}}}' for name, value in values.items()})
    with pytest.raises(InputError, match="'unnumbered' could be a run"):
        read_results(path)
    assert sorted(read_results(path, exclude="unnumbered")["acc"]) == [0.25, 0.5, 1]


def test_files_beside_the_results(folder):
    path = folder({"runs.csv": "model,run,acc\noak,1,0.75", "config.json": '{"lr": 0.1}'})
    table = read_results(path)
    assert table.to_numpy().tolist() == [["oak", "1", 0.75]]
    assert "config.json" in table.attrs["notes"][0]
    with pytest.raises(InputError, match=r"machine.json: .* leave out a file that has no results"):
        read_results(folder({"machine.json": '{"cores": 8}'}))


def test_epochs_are_offered_only_as_checkpoints(cli, folder, advised):
    path = folder({"oak.csv": "epoch,loss\n1,0.75\n2,0.25", "elm.csv": "epoch,loss\n1,1\n2,0.5"})
    assert advised(cli("init", path).err) == [["--candidate", "file", "--candidate", "epoch"]]
    table = read_results(path, candidate=["file", "epoch"])
    assert table["candidate"][table["loss"].idxmin()] == "oak / 2"


def test_a_candidate_may_be_called_meta(folder):
    table = read_results(folder({"meta.json": '{"acc": 0.75}', "oak.json": '{"acc": 0.5}'}))
    assert list(table["candidate"]) == ["meta", "oak"]


def test_sections_of_a_report_may_share_some_keys(folder):
    text = '{"train": {"loss": 1}, "config": {"lr": 0.1}, "test": {"loss": 2, "accuracy": 0.5}}'
    table = read_results(folder({"elm.json": text, "oak.json": text}))
    assert (list(table["candidate"]), list(table["test.loss"])) == (["elm", "oak"], [2, 2])
