"""Workers, kills and identity. The reference is the same experiment, run once in this process."""

import os
import signal
import subprocess
import sys

import joblib
import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import fbeta_score, make_scorer
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from mceval import Criterion, InputError
from mceval.base.identity import Describer
from mceval.classifiers import Payoffs, cef_scorer, read_saved_runs, run_experiment

TIMES = ["fit_time", "predict_time"]

# All that is awkward to recognize in another process: lambdas, a class of the user's own, a set,
# a fitted model, SciPy's distributions, and estimators and splitters without a seed.
SCRIPT = """
import sys
import numpy as np
from scipy.stats import randint
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import ExtraTreeClassifier
from mceval import Criterion
from mceval.classifiers import cef_scorer, run_experiment

class Mine(GaussianNB):
    def fit(self, X, y):
        assert "a" in {"a", "b", "c", "d"}
        return super().fit(X, y)

X, y = load_iris(return_X_y=True, as_frame=True)
y = (y == 1).map({True: "yes", False: "no"})

def experiment(**options):
    candidates = {
        "forest": RandomForestClassifier(3),
        "mine": make_pipeline(FunctionTransformer(lambda X: np.log(X)), Mine()),
        "frozen": FrozenEstimator(ExtraTreeClassifier(random_state=0).fit(X, y)),
        "search": RandomizedSearchCV(
            ExtraTreeClassifier(), {"max_depth": randint(1, 9)}, n_iter=2, cv=2),
        "broken": RandomForestClassifier(-1),
    }
    scoring = {"f1": "f1", "cef": cef_scorer(Criterion("tpr", "max"), pos_label="yes")}
    return run_experiment(candidates, {"iris": (X, y)}, cv=StratifiedKFold(3, shuffle=True),
                          scoring=scoring, pos_label="yes", **{"progress": False} | options)

def wait_after_seven(done, total):
    if done == 7:
        print("waiting", flush=True)
        sys.stdin.read()

if __name__ == "__main__":
    experiment(folder=sys.argv[1], progress=wait_after_seven)
"""


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "experiment.py"
    path.write_text(SCRIPT)
    return path


@pytest.fixture(scope="module")
def experiment(script):
    namespace = {"__name__": "a_notebook"}
    exec(script.read_text(), namespace)
    return namespace["experiment"]


@pytest.fixture(scope="module")
def reference(experiment):
    table = experiment().drop(columns=TIMES)
    assert list(table["failure"] != "") == list(table["candidate"] == "broken")
    return table


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_after_kill_9_another_process_finishes_the_job(script, experiment, reference, tmp_path):
    with subprocess.Popen(
        [sys.executable, script, tmp_path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONHASHSEED": "123"},
    ) as child:
        try:
            assert child.stdout.readline() == b"waiting\n"
        finally:
            child.send_signal(signal.SIGKILL)
    saved, counts = read_saved_runs(tmp_path), []
    assert saved.attrs["notes"][0] == "The experiment is unfinished: 7 of 15 rows."
    table = experiment(folder=tmp_path, progress=lambda done, total: counts.append(done))
    assert counts == list(range(7, 16))
    assert_frame_equal(table[:7], saved, check_exact=True)
    assert_frame_equal(table.drop(columns=TIMES), reference, check_exact=True)
    assert_frame_equal(read_saved_runs(tmp_path), table, check_exact=True)
    assert (tmp_path / "rows.jsonl").read_text().count("\n") == 15


def test_two_workers_give_the_same_numbers(experiment, reference, tmp_path):
    table = experiment(n_jobs=2, folder=tmp_path)
    assert_frame_equal(table.drop(columns=TIMES), reference, check_exact=True)


def test_a_local_dask_cluster_gives_the_same_numbers(experiment, reference, tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path / "dask",
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        table = experiment(folder=tmp_path / "runs")
        where = run(scoring={"pid": lambda model, X, y: os.getpid()}, cv=20)
        assert set(where["pid"]) == set(client.run(os.getpid).values())
    assert_frame_equal(table.drop(columns=TIMES), reference, check_exact=True)
    assert_frame_equal(read_saved_runs(tmp_path / "runs"), table, check_exact=True)


X, Y = load_iris(return_X_y=True)
Y = (Y == 1).astype(int)
NUDGED = X.copy()
NUDGED[75, 2] += 1e-12


def pipeline(function=np.log, **parameters):
    tree = DecisionTreeClassifier(**{"max_features": 1} | parameters)
    return {"p": make_pipeline(FunctionTransformer(function), tree)}


def run(**changes):
    options = {
        "candidates": pipeline(),
        "datasets": {"iris": (X, Y)},
        "cv": 2,
        "scoring": {"f": make_scorer(fbeta_score, beta=2)},
        "payoffs": Payoffs(fn=-2),
    }
    return run_experiment(**options | changes, progress=False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"candidates": pipeline(max_depth=3)}, "p / .* max_depth was None and is now 3"),
        ({"candidates": pipeline(max_features=1.0)}, "max_features was 1 and is now 1.0"),
        ({"candidates": pipeline(np.sqrt)}, "func was 'log' and is now 'sqrt'"),
        ({"candidates": {"q": pipeline()["p"]}}, "p is gone and candidates / q is new"),
        ({"datasets": {"iris": (NUDGED, Y)}}, "data sets / iris / X was"),
        ({"datasets": {"iris": (X, 1 - Y)}}, "data sets / iris / y was"),
        ({"cv": StratifiedKFold(2, shuffle=True)}, "splits / iris / digest"),
        ({"cv": 3}, "count was 2 and is now 3"),
        ({"scoring": {"f": make_scorer(fbeta_score, beta=3)}}, "scorers / f"),
        ({"payoffs": Payoffs(fn=-3)}, "payoffs / fn was -2.0 and is now -3.0"),
        ({"pos_label": 0}, "pos_label was 1 and is now 0"),
        ({"seed": 1}, "seed was 0 and is now 1"),
    ],
)
def test_another_experiment_is_refused(tmp_path, change, message):
    run(folder=tmp_path)
    with pytest.raises(InputError, match=message):
        run(folder=tmp_path, **change)


class Interrupted(MLPClassifier):
    def _backprop(self, *arguments):
        raise KeyboardInterrupt


def test_a_fit_cut_short_by_ctrl_c_is_not_saved(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(candidates=pipeline() | {"network": Interrupted()}, folder=tmp_path)
    assert list(read_saved_runs(tmp_path)["candidate"]) == ["p"]


def described(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return Describer()(namespace["it"])


@pytest.mark.parametrize(
    "source",
    [
        "it = lambda x: x + {}",
        "it = lambda x: [y * {} for y in x]",
        "it = lambda x: dict(key{}=x)",
        "it = lambda x, k={}: x * k",
        "COSTS = dict(miss={})\nit = lambda x: COSTS['miss']",
        "def inner(): return {}\ndef it(): return inner() + it()",
        "it = (lambda k: lambda x: x * k)({})",
        "import functools\nit = functools.partial(round, ndigits={})",
        "import functools\n@functools.cache\ndef it(): return {}",
        "class Base:\n def fit(self): return {}\nclass it(Base): pass",
        "class it:\n cut = {}",
        "import numpy\nit = numpy.random.RandomState({})",
        "import scipy.stats\nit = scipy.stats.uniform(0, {})",
        "import scipy.sparse\nit = scipy.sparse.eye(3) * {}",
        "import pandas\nit = pandas.DataFrame(dict(a{}=['x', None]))",
        "import pandas\nit = pandas.Series(['x', {}])",
    ],
)
def test_code_and_values_are_known_by_content(source):
    moved = f"\n# a comment\n{source}"
    assert described(source.format(2)) == described(moved.format(2))
    assert described(source.format(2)) != described(source.format(3))


def test_a_tally_is_not_part_of_the_code():
    source = (
        "calls = {0}\nclass it:\n n = {0}\n def fit(self):\n  global calls\n  calls += 1; it.n += 1"
    )
    assert described(source.format(2)) == described(source.format(3))


def test_what_get_params_hides_is_seen():
    describe = Describer()
    frozen = [FrozenEstimator(StandardScaler().fit(data)) for data in (X, X, X + 1)]
    assert describe(frozen[0]) == describe(frozen[1]) != describe(frozen[2])
    assert describe(StandardScaler()) != describe(StandardScaler().set_output(transform="pandas"))
    scorers = [cef_scorer(Criterion("tpr", "max", limit=limit)) for limit in (0.7, 0.7, 0.8)]
    assert describe(scorers[0]) == describe(scorers[1]) != describe(scorers[2])
