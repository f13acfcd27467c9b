"""Folders that earlier versions wrote still resume. Their own rows are the expected values."""

import json
import shutil
import sys
from dataclasses import field, make_dataclass
from pathlib import Path

import pytest
import sklearn
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import make_scorer
from sklearn.naive_bayes import GaussianNB

import mceval
from mceval import InputError
from mceval.base.journal_folder import read_journal
from mceval.classifiers import read_saved_runs
from mceval.classifiers.rules import CEFRuleClassifier
from tests.released.saved_experiments import SMALL, X, Y, criteria, first, race, run, search, second

SAVED = Path(__file__).with_name("saved")
FIRST = ("scorer", "refit", "unnamed", "frozen", "closure")
FOLDERS = [f"{version}/{name}" for version in ("0.1.0", "0.2.0") for name in FIRST]
FOLDERS.append("0.2.0/additions")

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def copied(name, tmp_path):
    if name.endswith("closure") and sys.version_info[:2] != (3, 11):
        pytest.skip("the folder holds a digest of Python 3.11's bytecode")
    folder = shutil.copytree(SAVED / name, tmp_path / "runs")
    header = json.loads((folder / "experiment.json").read_text())
    if "libraries" in header["experiment"]:
        # Another scikit-learn rightly makes it another experiment, and the pin will move.
        header["experiment"]["libraries"]["sklearn"] = sklearn.__version__
        (folder / "experiment.json").write_text(json.dumps(header))
    return folder


def experiment(name, **changes):
    if name.endswith("additions"):
        return second(criteria(**{"margin": 0.1} | changes))["additions"]
    return first(criteria(**changes))[Path(name).name]


def contents(folder):
    return [(folder / name).read_bytes() for name in ("experiment.json", "rows.jsonl")]


def reused(folder, *arguments):
    """How many rows a run takes from the folder."""
    counts = []
    run(folder, *arguments, progress=lambda done, _: counts.append(done))
    return counts[0]


@pytest.mark.parametrize("name", FOLDERS)
def test_an_old_folder_opens_whole_and_resumes(name, tmp_path):
    """This also fails if a default changes, or what a learner or a scorer computes."""
    folder = copied(name, tmp_path)
    whole, (header, rows) = read_saved_runs(folder), contents(folder)
    lines = rows.splitlines(keepends=True)
    assert (len(whole), whole.attrs["notes"]) == (len(lines), ())
    (folder / "rows.jsonl").write_bytes(lines[0])
    assert reused(folder, *experiment(name)) == 1
    assert reused(folder, *experiment(name)) == len(lines)
    measured = whole.columns.drop(["fit_time", "predict_time", "model_size"])
    assert_frame_equal(read_saved_runs(folder)[measured], whole[measured])
    assert contents(folder)[0] == header
    assert contents(folder)[1].startswith(lines[0])


@pytest.mark.parametrize("change", [{"limit": 0.6}, {"margin": 0.2}], ids=["old field", "new one"])
@pytest.mark.parametrize("name", FOLDERS)
def test_an_old_folder_refuses_other_criteria(name, change, tmp_path):
    folder = copied(name, tmp_path)
    before = contents(folder)
    with pytest.raises(InputError, match="holds a different experiment"):
        run(folder, *experiment(name, **change))
    assert contents(folder) == before


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_an_old_folder_refuses_another_way_to_refit(version, tmp_path):
    with pytest.raises(InputError, match=r"experiment: candidates / search / refit / by [^/]*$"):
        run(copied(f"{version}/refit", tmp_path), {"search": search(criteria(), by="expected")})


def test_saved_names_follow_their_candidates_but_never_replace_the_users(tmp_path):
    folder, [learners] = copied("0.2.0/unnamed", tmp_path), experiment("unnamed")
    names = read_saved_runs(folder)["candidate"].tolist()[:2]
    assert run(folder, learners[::-1])["candidate"].tolist()[:2] == names[::-1]
    with pytest.raises(InputError, match="is gone"):
        run(folder, {f"CEFRuleClassifier({n})": each for n, each in enumerate(learners)})


def test_an_old_race_resumes_and_pays_for_nothing_twice(tmp_path):
    folder = copied("0.2.0/race", tmp_path)
    saved = read_journal(folder)[1]
    had = set(zip(saved["candidate"], saved["case"].astype(int), strict=True))
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        race(folder, seed=1)
    (resumed, paid), (fresh, needed) = race(folder), race(None)
    assert len(had) == 40
    assert sorted([*had, *paid]) == sorted(needed)
    assert_frame_equal(resumed.to_frame(), fresh.to_frame())


def test_an_old_race_takes_the_cases_that_it_resumes_with_and_refuses_others(tmp_path):
    folder = copied("0.2.0/race", tmp_path)
    before = contents(folder)

    def resume(gold):
        cases = [{"id": case, "gold": gold} for case in range(30)]
        needs = [mceval.Criterion("accuracy", "max", range=(0, 1))]
        options = {"batch": 10, "budget": 40, "folder": folder, "progress": False}
        return mceval.race(
            lambda *_: pytest.fail("paid twice"), ["a", "bb"], needs, cases, **options
        )

    assert "no record of what its cases held" in resume(1).notes[-1]
    assert "Saved evaluations" in resume(1).notes[-1]
    with pytest.raises(InputError, match="'gold' has changed"):
        resume(0)
    assert contents(folder) == before


def test_a_frozen_learner_resumes_though_it_now_lists_a_limit_broken_on_held_out_data(tmp_path):
    needs = [mceval.Criterion("tpr", "max", limit=0.75), mceval.Criterion("fpr", "min")]
    before = CEFRuleClassifier(needs, check_held_out=False, **SMALL).fit(X, Y)
    before.set_params(check_held_out=True)  # as the versions with no such check left it
    now = clone(before).fit(X, Y)
    assert (len(before.violations_), len(now.violations_)) == (0, 1)
    run(tmp_path, {"frozen": FrozenEstimator(before)})
    assert reused(tmp_path, {"frozen": FrozenEstimator(now)}) == 2


def test_the_version_of_mceval_does_not_matter(tmp_path, monkeypatch):
    run(tmp_path, *experiment("scorer"))
    assert json.loads(contents(tmp_path)[0])["version"] == 2
    monkeypatch.setattr(mceval, "__version__", "9.0.0")
    assert reused(tmp_path, *experiment("scorer")) == 2


def inside_a_digest(module, defaults, **settings):
    """An experiment whose scorer holds a dataclass, as some version of mceval might define it."""
    fields = [(name, object, default) for name, default in defaults.items()]
    kind = make_dataclass("Rule", fields)
    kind.__module__ = module
    scorer = make_scorer(lambda truth, said, rule: 1.0, rule=kind(**settings))
    return {"bayes": GaussianNB()}, {"own": scorer}


def test_a_class_can_move_and_gain_fields(tmp_path):
    run(tmp_path, *inside_a_digest("mceval.here", {"size": 1}))
    grown = {"size": 1, "depth": 2, "tags": field(default_factory=list)}
    assert reused(tmp_path, *inside_a_digest("mceval.there", grown)) == 2
    with pytest.raises(InputError, match="scorers / own"):
        run(tmp_path, *inside_a_digest("mceval.there", {"size": 1, "depth": 2}, depth=3))


def test_a_changed_default_is_another_experiment_until_the_old_value_is_stated(tmp_path):
    run(tmp_path, *inside_a_digest("mceval.here", {"size": 1}))
    with pytest.raises(InputError, match="scorers / own"):
        run(tmp_path, *inside_a_digest("mceval.here", {"size": 2}))
    assert reused(tmp_path, *inside_a_digest("mceval.here", {"size": 2}, size=1)) == 2


class Mine(CEFRuleClassifier):
    pass


@pytest.mark.parametrize("kind", [CEFRuleClassifier, Mine])
def test_a_learner_can_gain_a_parameter(kind, tmp_path):
    run(tmp_path, {"rules": kind(criteria(), **SMALL)})
    header = json.loads(contents(tmp_path)[0])
    # This is the folder of a version that had no `n_neighbors`.
    header["experiment"]["vocabulary"]["parameters"]["CEFRuleClassifier"].remove("n_neighbors")
    del header["experiment"]["candidates"]["rules"]["n_neighbors"]
    (tmp_path / "experiment.json").write_text(json.dumps(header))
    assert reused(tmp_path, {"rules": kind(criteria(), **SMALL)}) == 2
    with pytest.raises(InputError, match="rules / n_neighbors is new"):
        run(tmp_path, {"rules": kind(criteria(), n_neighbors=5, **SMALL)})
