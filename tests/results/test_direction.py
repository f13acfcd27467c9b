"""Which way is better, and what `init` switches on. The winner can be read off each table."""

import re
import tomllib

import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from mceval import Criterion, InputError, compare, decide, read_criteria
from mceval.classifiers import run_experiment
from mceval.starter.proposal import starter


@pytest.mark.parametrize(
    ("name", "goals", "best"),
    [
        ("only-stderr-on", {"win_rate": "max"}, "oak"),
        ("only-time-on", {"metric_value": "min", "train_time": "min"}, "oak"),
        ("disjoint-metrics", {"acc": "max"}, "oak"),
    ],
)
def test_init_then_decide(unedited, sample, name, goals, best):
    written, found = unedited(sample(f"{name}.csv"))
    assert (written, found["best"]) == (goals, [best])


def test_compare_takes_the_way_that_init_would(compared, sample):
    path = sample("lower-is-better.csv")
    assert compared(path, "--metric", "rmse")["verdict"].startswith(
        "oak is better than elm in rmse (lower is better)"
    )
    forced = compared(path, "--metric", "rmse", "--maximize")
    assert forced["pairs"][0]["better"] == "elm"
    assert "If lower is, use --minimize" in forced["notes"][0]


def test_where_the_way_is_unknown_nobody_is_better(cli, compared, sample):
    arguments = sample("lower-is-better.csv"), "--metric", "makespan"
    assert compared(*arguments)["verdict"].startswith("elm is higher than oak in makespan: ")
    shown = " ".join(cli("compare", *arguments, "--rope", 1).out.split())
    assert not re.search("better|best|worse", shown.replace("which way is better", ""))
    assert "makespan (lower is better)" in compared(*arguments, "--minimize")["verdict"]


def test_two_metrics_are_refused(cli, sample):
    done = cli("compare", sample("lower-is-better.csv"), "--metric", "rmse", "--metric", "makespan")
    assert (done.code, done.out) == (2, "")


def test_a_lead_within_the_rope(compared, sample):
    assert (
        "practically equivalent" in compared(sample("rope-verdict.csv"), "--rope", 0.01)["verdict"]
    )


@pytest.mark.parametrize(
    ("names", "sign", "goal"),
    [
        ("d2_log_loss_score|test_d2_brier_score|error_reduction|time_saved|drop_f1", 1, "max"),
        ("recall_at_fpr|tpr@1%fpr|accuracy_per_cost|rank1_acc|Speed (img/s)|x (req/s)", 1, "max"),
        ("true_neg_rate|effect_size|cost (higher is better)|explained_variance", 1, "max"),
        ("false_neg_rate|classif.ce|time_to_accuracy|Speed (ms/img)|p99_ms|x (MB)", 1, "min"),
        ("neg_log_likelihood|score (lower is better)", 1, "min"),
        ("neg_log_loss|neg_mean_squared_error|score|log_likelihood|r2", -1, "max"),
    ],
)
def test_init_and_compare_agree(read, names, sign, goal):
    for name in names.split("|"):
        rows = [
            f"{m},d{d},{sign * (d + k) / 10}"
            for d in range(6)
            for m, k in ("a1", "b3")
            for k in [int(k)]
        ]
        table = read("\n".join([f"model,dataset,{name}", *rows]))
        assert tomllib.loads(starter(table))["criteria"][name]["goal"] == goal, name
        assert compare(table).better("a", "b") == "ab"[(goal == "max") == (sign > 0)], name


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("model,solved,time\na,5,1\nb,9,2", ["solved", "time"]),
        ("model,n_solved,n_runs,seconds\na,5,10,1\nb,9,20,2", ["n_solved", "seconds"]),
        ("model,elo,lr,elo_sd,n\na,900,.1,30,5\nb,1200,.2,20,9", ["elo"]),
        ("model,Score,Score Error\na,90,1\nb,70,2", ["Score"]),
        ("model,foo,tp,fp,tn,fn\na,.5,1,2,3,4\nb,.7,4,3,2,1", ["foo"]),
        ("model,value,acc,foo\na,1,.3,5\nb,2,.1,6", ["value", "acc"]),
        ("model,train_acc,test_acc\na,1,.7\nb,.9,.8", ["test_acc"]),
        ("model,AccuracySD,Accuracy\na,.01,.7\nb,.02,.8", ["Accuracy"]),
        ("name,mean,stddev,min,max\na,2,.1,1,3\nb,5,.2,4,7", ["mean"]),
        ("Method,Mean,Error\na,900 ns,2 ns\nb,20 us,1 us", ["Mean"]),
        ("model,acc,f1,time\na,.9,,1\nb,.8,.7,2", ["acc", "time"]),
        ("model,acc,time\na,.9,1\nb,.8,2\nc,,3", ["acc", "time"]),
    ],
)
def test_the_measure_of_quality_is_switched_on(read, text, on):
    assert list(tomllib.loads(starter(read(text)))["criteria"]) == on


def test_a_spread_alone_is_refused(read):
    with pytest.raises(InputError, match="a spread"):
        starter(read("model,stderr\na,1\nb,2"))


def test_minimizing_a_negated_error_earns_a_note(sample):
    found = decide(sample("negated-errors.csv"), Criterion("root_mean_squared_error", "min"))
    assert "looks negated" in found.notes[0]


def test_deeply_nested_criteria(tmp_path):
    (path := tmp_path / "c.toml").write_text(f"[criteria.a]\nrange = {'[' * 2000}{']' * 2000}")
    with pytest.raises(InputError, match=r"nested too deeply|not valid TOML"):
        read_criteria(path)


def written(table):
    return tomllib.loads(starter(table))["criteria"]


@pytest.mark.parametrize(
    ("names", "values", "goal"),
    [
        ("test_score|accuracy_validation|test success rate", (0.3, 0.6), "max"),
        ("1-accuracy|one_minus_auc|Speed (ms)", (0.3, 0.6), "min"),
        ("risk_score|memory_bandwidth|cost_effectiveness|f1_degradation|top1", (0.3, 0.6), "?"),
        ("attack success rate|jailbreak_success|makespan|fitness|battery (h)", (0.3, 0.6), "?"),
        ("neg_mean_squared_error", (0.3, 0.6), "?"),
        ("rmse|log_loss|log10_error|aic", (-8, -3), "?"),
        ("mean_error", (0.1, -2.5), "?"),
    ],
)
def test_a_goal_is_known_or_left_open(read, names, values, goal):
    for name in names.split("|"):
        assert written(read(f"model,{name}\na,{values[0]}\nb,{values[1]}"))[name]["goal"] == goal, (
            name
        )


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("accuracy,n_correct,n_questions\na,.9,90,100\nb,.8,160,200", ["accuracy"]),
        ("accuracy,precision\na,.9,16\nb,.8,32", ["accuracy"]),
        ("rank,mean_score\na,1,.9\nb,2,.8", ["mean_score"]),
        ("score,score_lower,score_upper\na,.9,.8,.95\nb,.8,.7,.99", ["score"]),
        ("law,math,Avg\na,61.2,40.4,50.8\nb,70.1,30.3,50.2", ["law", "math"]),
        ("tp,fp,tn,fn,fit_time\na,40,5,45,10,3\nb,30,2,48,20,1", ["fit_time"]),
    ],
)
def test_what_only_goes_with_the_measure_stays_off(read, text, on):
    assert list(written(read(f"model,{text}"))) == on


@pytest.mark.parametrize("header", ["tp,fp", "lr,epochs", "acc_std,n"])
def test_counts_settings_and_spreads_alone_are_refused(read, header):
    with pytest.raises(InputError, match="None of the columns of numbers"):
        starter(read(f"model,{header}\na,40,5\nb,30,2"))


def test_the_runners_counts_are_ordinary_columns(read):
    candidates = {"bayes": GaussianNB(), "guess": DummyClassifier()}
    made = run_experiment(candidates, load_breast_cancer(return_X_y=True), cv=3, progress=False)
    counts, table = ["tp", "fp", "tn", "fn", "n_train", "n_test"], read(made.to_csv(index=False))
    assert table[counts].to_numpy().tolist() == made[counts].to_numpy().tolist()
    assert "accuracy" in written(table)
    assert not set(counts) & set(written(table))


def test_compare_needs_no_name_for_the_one_measure(compared, sample):
    assert compared(sample("paper-table.tex"), "--minimize")["metric"] == "value"


@pytest.mark.parametrize(
    "header",
    [
        "Train Acc,Validation Acc",
        "train/f1,eval/f1",
        "r2_train,r2_cv",
        "train_f1,f1",
        "in_sample_r2,out_of_sample_r2",
    ],
)
def test_a_model_that_overfits_loses(unedited, tmp_path, header):
    (path := tmp_path / "runs.csv").write_text(f"model,{header}\nelm,0.99,0.5\noak,0.8,0.75\n")
    assert unedited(path)[1]["best"] == ["oak"]


def test_a_bare_name_beside_its_validation_twin_is_taken_on_the_training_data(read):
    text = "model,loss,accuracy,val_loss,val_accuracy\noak,.4,.85,.42,.84\nelm,.01,.99,.9,.8"
    assert list(written(read(text))) == ["val_loss", "val_accuracy"]
    assert list(written(read("model,acc,val_acc\noak,.8,.84\nelm,.9,"))) == ["acc"]


def test_every_column_of_a_leaderboard_is_asked_about(read):
    found = written(read("model,Arena Elo,MT-bench,DROP\noak,1253,8.96,86.4\nelm,1150,9.0,70.0"))
    assert [criterion["goal"] for criterion in found.values()] == ["?"] * 3


def test_passes_and_failures_are_the_measure_beside_a_count(read):
    rows = ["a,1,1,31", "a,2,0,172", "a,3,1,12", "b,1,0,5", "b,2,0,44", "b,3,1,17"]
    assert list(written(read("\n".join(["model,run,resolved,calls", *rows])))) == ["resolved"]
