"""The criteria file that `mceval init` prints."""

import re
import tomllib

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mceval import InputError, read_results, score
from mceval.results.reader.measures import guess_goal
from mceval.results.table import metrics_of
from mceval.starter.proposal import starter, toml_key


def goals(text):
    return {name: table["goal"] for name, table in tomllib.loads(text)["criteria"].items()}


@pytest.mark.parametrize(
    ("goal", "names"),
    [
        (
            "max",
            "Accuracy|val/acc|F1|R2|test_neg_log_loss|True_positive_rate|images per second|x ↑",
        ),
        ("min", "RMSE|logloss|TT (Sec)|score_time|FPR|Percent_incorrect|TrainTime|error_rate"),
        ("max", "mean_reciprocal_rank|rank_correlation|survival_time"),
        ("min", "accuracy_drop|toxicity_score|davies_bouldin_score|mean rank"),
        (None, "x1|exp|models"),
    ],
)
def test_goals_follow_the_usual_meaning_of_a_name(goal, names):
    assert {guess_goal(name) for name in names.split("|")} == {goal}


def test_settings_spreads_and_labels_are_not_criteria():
    columns = {"model": ["a", "b"], "acc": ["1 ± 1", "2 ± 2"], "time": [1, 2], "f1": ["1", "x"]}
    text = starter(read_results(columns | {name: [3, 4] for name in ("depth", "seed", "foo")}))
    assert goals(text) == {"acc": "max", "time": "min"}
    assert "criteria.seed" not in text
    assert "'x' is not a number" in text
    switched_on = re.sub(r"^# (?=\[|goal|weight|values|otherwise)", "", text, flags=re.MULTILINE)
    assert list(goals(switched_on)) == ["acc", "time", "acc_spread", "depth", "foo", "explainable"]


def test_without_numbers_there_is_nothing_to_start_from():
    with pytest.raises(InputError, match="'x' is not a number"):
        starter(read_results({"model": ["a", "b"], "acc": ["1", "x"]}))


@given(st.text(min_size=1))
def test_any_name_is_one_line_of_toml(name):
    assert tomllib.loads(f"{toml_key(name)} = 1") == {name: 1}
    assert toml_key(name).isprintable()


def test_hostile_names_reach_score_intact(tmp_path):
    names = ['a"]\n[criteria.b', "x.y # z", "back\\slash", "\x1b[31m料"]
    table = read_results(pd.DataFrame({"model": ['"\n', "b"]} | {name: [1, 2] for name in names}))
    (path := tmp_path / "criteria.toml").write_text(
        text := starter(table, dict.fromkeys(metrics_of(table), "max")), encoding="utf-8"
    )
    assert len(goals(text)) == 4
    assert score(table, path, methods=["cef"]).to_frame()["cef"]["b"] == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("automl_benchmark.csv", "acc time_train_s time_infer_s"),
        ("autogluon_leaderboard.csv", "score_test fit_time pred_time_test"),
        (
            "weka_cv.csv",
            "Percent_correct Area_under_ROC Elapsed_Time_training Elapsed_Time_testing",
        ),
    ],
)
def test_large_exports_start_with_a_few_criteria(public_data, name, expected):
    assert list(goals(starter(read_results(public_data / "exports" / name)))) == expected.split()


def written(columns, goals=None):
    return tomllib.loads(starter(read_results({"model": ["a", "b"]} | columns), goals))["criteria"]


def test_a_cost_has_no_weight_and_a_rate_has_its_natural_range():
    assert written({"accuracy": [71, 60], "kappa": [0.4, 0.2], "cost": [0.16, 0.01]}) == {
        "accuracy": {"goal": "max", "weight": 1, "range": [0, 100]},
        "kappa": {"goal": "max", "weight": 1, "range": [-1, 1]},
        "cost": {"goal": "min", "weight": 0},
    }


def test_among_costs_alone_the_time_decides():
    found = written({"memory": [1, 2], "time": [4, 3]})
    assert {name: own["weight"] for name, own in found.items()} == {"time": 1, "memory": 0}


def test_a_stated_goal_leaves_the_other_unknown_columns_off():
    columns = {"igd_plus": [0.1, 0.2], "islands": [3, 5], "time": [4, 3]}
    assert [own["goal"] for own in written(columns).values()] == ["?", "?", "min"]
    assert written(columns, {"IGD_plus": "min"}) == {
        "igd_plus": {"goal": "min", "weight": 1},
        "time": {"goal": "min", "weight": 0},
    }
    assert written(columns, {"time": "min"}) == {"time": {"goal": "min", "weight": 1}}


def test_the_wall_time_of_a_busy_command_is_no_total_of_its_cpu_times(tmp_path):
    rows = [
        f"{name},{t},0.01,{t},{t - 0.25},0.25,0.5,9" for name, t in (("a", 1), ("b", 2), ("c", 4))
    ]
    path = tmp_path / "times.csv"
    path.write_text("\n".join(["command,mean,stddev,median,user,system,min,max", *rows]))
    assert goals(starter(read_results(path))) == {"mean": "min"}
