"""Races on made-up candidates whose truth is known."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import root_mean_squared_error

import mceval
from mceval import Criterion, InputError
from mceval.decision.racing import boundary

RIGHT = [Criterion("right", "max", range=(0, 1))]


class Bench:
    """Answers from fixed tables of candidates × cases, and remembers what it was asked."""

    def __init__(self, key="case", **columns):
        self.key, self.columns, self.calls = key, columns, []
        self.names = list(next(iter(columns.values())))
        self.size = len(next(iter(columns.values()))[self.names[0]])

    def __call__(self, names, batch):
        self.calls.append((names, batch))
        return [
            {"model": name, self.key: case} | {m: v[name][case] for m, v in self.columns.items()}
            for name in names
            for case in batch
        ]

    @property
    def paid(self):
        return [(name, case) for names, batch in self.calls for name in names for case in batch]

    def race(self, criteria=RIGHT, cases=None, **options):
        cases = self.size if cases is None else cases
        return mceval.race(self, self.names, criteria, cases, **{"progress": False} | options)


def coins(size=600, **rates):
    rng = np.random.default_rng(0)
    return {name: rng.random(size) < rate for name, rate in rates.items()}


def normals(size, spread, **means):
    rng = np.random.default_rng(1)
    return {name: rng.normal(mean, spread, size) for name, mean in means.items()}


@pytest.mark.parametrize(("looks", "height"), [(2, 2.178), (5, 2.413), (10, 2.555)])
def test_the_boundary_is_pococks(looks, height):
    """Pocock (1977), for 5% on two sides."""
    level = boundary.level(0.025, tuple(range(1, looks + 1)))
    assert stats.norm.isf(level) == pytest.approx(height, abs=0.003)


def test_uneven_looks_are_crossed_as_often_as_scipy_says():
    looks = np.array([1, 2, 3, 5, 7, 10])
    height = stats.norm.isf(boundary.level(0.01, tuple(looks)))
    together = np.sqrt(np.minimum.outer(looks, looks) / np.maximum.outer(looks, looks))
    never = stats.multivariate_normal(cov=together, seed=0).cdf([height] * len(looks))
    assert 1 - never == pytest.approx(0.01, abs=2e-4)


def test_a_clear_winner_is_settled_early_and_nothing_is_paid_twice():
    bench, seen = Bench(right=coins(oak=0.9, elm=0.6, ash=0.5, fir=0.3)), []
    race = bench.race(progress=lambda *counts: seen.append(counts))
    assert (race.pick, race.stopped, race.left) == (("oak",), "settled", ("oak",))
    assert len(set(bench.paid)) == len(bench.paid) == race.evaluations == len(race.results) < 600
    assert seen == sorted(seen)
    assert seen[-1] == (race.evaluations, 2400)
    assert race.verdict.startswith("Settled: pick oak.")
    assert json.loads(json.dumps(race.to_dict()))["candidates"][0]["status"] == "pick"


def test_limits_and_weights_choose_and_not_one_metric():
    bench = Bench(
        right=coins(oak=0.95, elm=0.8, ash=0.8), cost=normals(600, 0.3, oak=9, elm=2, ash=5)
    )
    race = bench.race([*RIGHT, Criterion("cost", "min", 0.5, range=(0, 10), limit=7)])
    assert race.will_do == ("elm",)
    assert race.to_frame().loc["oak", "status"] == "breaks the limit on cost"
    nobody = bench.race([*RIGHT, Criterion("cost", "min", 0, limit=1)])
    assert (nobody.pick, nobody.settled) == ((), True)
    assert "nobody qualifies" in nobody.verdict


def test_a_dropped_candidate_still_sets_the_scale():
    """With fir, oak scores (1 + 0.9) / 2 and elm (0.5 + 1) / 2. Without it they would tie."""
    bench = Bench(
        good=normals(200, 0.5, oak=10, elm=5, fir=0), cost=normals(200, 0.5, oak=1, elm=0, fir=10)
    )
    race = bench.race([Criterion("good", "max"), Criterion("cost", "min", 1.1)])
    assert race.will_do == ("oak",)


def test_of_equals_either_will_do():
    race = Bench(right=normals(2000, 0.03, oak=0.8, elm=0.8, ash=0.7)).race()
    assert sorted(race.will_do) == ["elm", "oak"]
    assert "either will do" in race.verdict
    assert race.evaluations < 2000


@pytest.mark.parametrize("rate", [1, 0.9])
def test_agreeing_on_a_few_cases_is_not_being_equal(rate):
    """If they differed on 2% of all cases, 100 would show none of those 13% of the time."""
    same = coins(100, oak=rate)["oak"]
    assert not Bench(right={"oak": same, "elm": same}).race().settled


def test_a_perfect_rate_on_a_few_runs_does_not_meet_a_limit():
    """A rate of 0.94 gives 30 of 30 16% of the time."""
    bench = Bench("seed", right=coins(30, oak=1, elm=0.2))
    race = bench.race([Criterion("right", "max", range=(0, 1), limit=0.95)])
    assert (race.pick, race.stopped) == (("oak",), "cases")
    assert "the runs ran out" in race.verdict
    assert "may break the limit on right" in race.verdict


def test_a_service_that_is_quick_but_for_rare_stalls_does_not_win():
    """Its true mean is 8.9, and twelve cases miss every stall 37% of the time."""
    wait = normals(600, 0.05, spiky=1, steady=2)
    wait["spiky"][np.arange(600) % 25 < 2] = 100
    needs = [Criterion("wait", "min", range=(0, 30))]
    for seed in range(12):
        assert "spiky" not in Bench(wait=wait).race(needs, seed=seed).will_do


def test_a_tail_that_was_not_seen_ranks_nobody():
    bench = Bench(wait=normals(30, 0.01, oak=1, elm=5))
    race = bench.race([Criterion("wait", "min", range=(0, 10), statistic="p99")])
    assert (race.settled, set(race.left)) == (False, {"oak", "elm"})


def test_a_range_in_percent_on_fractions_is_refused():
    bench = Bench(accuracy=coins(oak=0.9, elm=0.6))
    with pytest.raises(InputError, match="other units"):
        bench.race([Criterion("accuracy", "max", range=(0, 100))])


def test_a_percentile_of_a_few_cases_does_not_meet_a_limit():
    """All of 40 cases lie below the 99th percentile 67% of the time."""
    bench = Bench(right=coins(40, oak=0.9, elm=0.1), wait=normals(40, 1, oak=5, elm=5))
    slow = Criterion("slow", "min", 0, limit=9, column="wait", statistic="p99")
    assert not bench.race([*RIGHT, slow]).settled


@pytest.mark.parametrize("budget", [72, 100, 333, 1000])
def test_the_budget_is_never_exceeded(budget):
    bench = Bench(right=coins(a=0.8, b=0.8, c=0.79, d=0.78, e=0.6, f=0.5))
    race = bench.race(budget=budget)
    assert len(bench.paid) == race.evaluations <= budget
    assert race.stopped == "budget"
    assert race.verdict.startswith("Not settled: the budget is spent.")


def test_nothing_is_settled_while_somebody_waits():
    rates = {"oak": 0.9} | {f"elm {c}": 0.6 for c in range(7)}
    for budget in (300, 500, 700, 2000):
        race = Bench(right=coins(**rates)).race(budget=budget)
        assert race.pick == ("oak",)
        assert race.settled == (race.left == ("oak",))
    assert race.settled


def test_a_sorted_test_set_is_shuffled_by_the_seed_alone():
    early = np.arange(600) < 150
    benches = [Bench(right={"oak": ~early, "elm": early}) for _ in range(3)]
    assert benches[0].race().will_do == ("oak",)
    benches[1].race(cases=range(599, -1, -1))
    benches[2].race(seed=1)
    assert benches[0].paid == benches[1].paid != benches[2].paid


def test_clusters_go_whole_and_count_once():
    """oak wins 5 of 8 clusters, which a sign test cannot tell from chance."""
    cluster = np.arange(400) // 50
    bench = Bench(right={"oak": cluster < 5, "elm": cluster >= 5})
    assert not bench.race(cluster=cluster, batch=10).settled
    assert all(len(batch) == 50 and len(set(cluster[batch])) == 1 for _, batch in bench.calls)
    assert bench.race().settled


def test_splits_of_one_data_set_settle_less_than_new_runs():
    """The gap is 0.02 ± 0.004; by Nadeau and Bengio's correction, ± 0.03."""
    bench = Bench("run", right=normals(100, 0.03, oak=0.82, elm=0.8))
    assert bench.race(design="paired", loss=0).settled
    assert not bench.race(test_fraction=1 / 3, loss=0).settled
    with pytest.raises(InputError, match="test_fraction"):
        Bench("fold", right=normals(20, 0.03, oak=0.82, elm=0.8)).race()


def test_the_worst_group_is_waited_for():
    cases = pd.DataFrame({"id": range(400), "tongue": ["rare"] * 12 + ["common"] * 388})
    bench = Bench(right={"oak": np.arange(400) >= 12, "elm": coins(400, elm=0.75)["elm"]})
    fair = [Criterion("right", "max", range=(0, 1), worst_of="tongue", min_group=10)]

    def evaluate(names, batch):
        return bench(names, batch["id"].tolist())

    assert mceval.race(evaluate, bench.names, fair, cases, progress=False).pick == ("elm",)
    with pytest.raises(InputError, match="DataFrame with that column"):
        bench.race(fair)


def test_stated_values_outlast_a_dropped_candidate():
    clear = Criterion("clear", "max", range=(0, 1), values={"elm": 1, "fir": 0}, otherwise=0)
    race = Bench(right=coins(oak=0.9, elm=0.7, fir=0.1)).race([*RIGHT, clear])
    assert race.will_do == ("elm",)


def test_rare_positives_and_an_auc_below_its_range_by_chance():
    truth = np.arange(600) % 12 == 0
    noise = normals(600, 1, oak=0, elm=0)
    scores = {"oak": noise["oak"] + 3 * truth, "elm": noise["elm"] + 0.2 * truth}
    bench = Bench(score=scores, sick=dict.fromkeys(scores, truth.astype(int)))
    for seed in range(3):
        race = bench.race([Criterion("auc", "max", range=(0.5, 1))], truth="sick", seed=seed)
        assert race.will_do == ("oak",)


def test_wrong_units_are_refused_at_the_first_look():
    bench = Bench(right=normals(600, 2, oak=80, elm=70))
    with pytest.raises(InputError, match="percent or fraction") as caught:
        bench.race()
    assert len(caught.value.results) == len(bench.paid) == 24


@pytest.mark.parametrize("saving", [False, True])
def test_a_candidate_that_always_fails_is_dropped(saving, tmp_path):
    bench = Bench(right=coins(oak=0.9, elm=0.5, fir=0))

    def evaluate(names, batch):
        return [
            {"model": "fir", "case": r["case"], "failed": "timeout"} if r["model"] == "fir" else r
            for r in bench(names, batch)
        ]

    folder = tmp_path if saving else None
    race = mceval.race(evaluate, bench.names, RIGHT, 600, folder=folder, progress=False)
    assert race.will_do == ("oak",)
    assert race.to_frame().loc["fir", "status"] == "failed in every row"


def test_an_interrupted_race_resumes_and_pays_for_nothing_again(tmp_path):
    rates = coins(oak=0.85, elm=0.75, ash=0.5)
    bench, whole = Bench(right=rates), Bench(right=rates).race()

    def flaky(names, batch):
        if len(bench.calls) == 7:
            raise KeyboardInterrupt
        return [row | {"turns": ["hello", 1]} for row in bench(names, batch)]

    with pytest.raises(KeyboardInterrupt):
        mceval.race(flaky, bench.names, RIGHT, 600, folder=tmp_path, progress=False)
    assert bench.race(folder=tmp_path, budget=75).stopped == "budget"
    resumed = bench.race(folder=tmp_path)
    assert len(set(bench.paid)) == len(bench.paid)
    pd.testing.assert_frame_equal(resumed.to_frame(), whole.to_frame())
    assert "Saved evaluations" in resumed.notes[-1]
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        bench.race(folder=tmp_path, seed=1)


def test_workers_change_nothing():
    from joblib import parallel_config

    rates = coins(oak=0.85, elm=0.7, ash=0.5)
    with parallel_config("threading"):
        shared = Bench(right=rates).race(n_jobs=2)
    assert shared.to_dict() == Bench(right=rates).race().to_dict()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: None, "returned None"),
        (lambda rows: rows["right"].tolist(), "no column 'right'"),
        (lambda rows: rows.rename(columns={"right": "rigth"}), "Did you mean 'rigth'"),
        (lambda rows: rows.assign(model="yew"), "wrong candidates.* has yew"),
        (lambda rows: rows.assign(case=range(len(rows))), "wrong cases.* not asked for"),
        (lambda rows: rows.iloc[1:], "wrong cases.* lacks"),
        (lambda rows: rows.drop(columns="case"), "names the cases"),
        (lambda rows: rows.rename(columns={"case": "dataset"}), "each data set alone"),
    ],
)
def test_wrong_rows_are_refused_at_once_and_not_saved(spoil, message, tmp_path):
    bench = Bench(right=coins(oak=0.9, elm=0.3))

    def evaluate(names, batch):
        return spoil(pd.DataFrame(bench(names, batch)))

    with pytest.raises(InputError, match=message):
        mceval.race(evaluate, bench.names, RIGHT, 600, folder=tmp_path, progress=False)
    assert len(bench.calls) == 1
    assert (tmp_path / "rows.jsonl").read_text() == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 10}, "first look"),
        ({"batch": 0}, "batch is 0"),
        ({"confidence": 95}, "confidence is 95"),
        ({"loss": -1}, "loss is -1"),
        ({"design": "datasets"}, "no design for a race"),
        ({"cluster": "owner"}, "known before"),
        ({"cluster": {0: "a"}}, "has none for 1"),
        ({"cases": [1, 2, 3, 4, 5, 5]}, "'5' twice"),
        ({"cases": 3}, "at least 5"),
        ({"cases": [{"text": "?"}] * 9}, "needs a name"),
        ({"criteria": [Criterion("x", "max", values={"yew": 1})]}, "no candidate 'yew'"),
    ],
)
def test_bad_arguments_cost_nothing(options, message):
    bench = Bench(right=coins(oak=0.9, elm=0.3))
    with pytest.raises(InputError, match=message):
        bench.race(**options)
    assert not bench.calls


def test_five_cases_settle_nothing():
    """Two equals that never agree give five of five to one of them 6% of the time."""
    race = Bench(right={"oak": np.ones(100), "elm": np.zeros(100)}).race(batch=5)
    assert (race.will_do, race.evaluations) == (("oak",), 20)


def test_failed_rows_improve_nobody():
    bench = Bench(
        right=coins(oak=0.95, elm=0.6),
        failed={"oak": np.arange(600) % 3 > 0, "elm": np.zeros(600, dtype=bool)},
    )
    assert bench.race().will_do == ("elm",)
    assert bench.race([*RIGHT, Criterion("failure_rate", "min", 0, limit=0.2)]).will_do == ("elm",)


def test_a_regression_races_on_the_metrics_of_its_predictions():
    truth, errors = normals(200, 3, y=10)["y"], normals(200, 1, oak=0, elm=0)
    predicted = {"oak": truth + errors["oak"][::-1], "elm": truth + 3 * errors["elm"]}
    bench = Bench(prediction=predicted, y=dict.fromkeys(predicted, truth))
    race = bench.race([Criterion("rmse", "min", range=(0, 5))], truth="y")
    rows = race.results.query("candidate == 'oak'")
    assert race.will_do == ("oak",)
    assert race.to_frame()["rmse"]["oak"] == pytest.approx(
        root_mean_squared_error(rows["y"], rows["prediction"])
    )


def test_a_criteria_file_says_how_the_rows_are_read_as_it_does_for_decide(tmp_path):
    """At the file's threshold the timid model is always right, and at 0.5 only half of the time."""
    answer = np.arange(60) % 2
    scores = {"timid": 0.1 + 0.3 * answer, "bold": np.where(np.arange(60) < 6, 0.9, 0.9 * answer)}
    bench = Bench(score=scores, answer=dict.fromkeys(scores, answer))
    path = tmp_path / "criteria.toml"
    path.write_text(
        '[results]\ntruth = "answer"\nthreshold = 0.25\n'
        '[criteria.accuracy]\ngoal = "max"\nrange = [0, 1]\n'
    )
    found = bench.race(path, batch=60).to_frame()["accuracy"]
    assert found.to_dict() == pytest.approx({"timid": 1, "bold": 57 / 60})
    assert bench.race(path, batch=60, threshold=0.5).to_frame()["accuracy"]["timid"] == 0.5
