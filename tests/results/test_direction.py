"""Which way is better, and what `init` switches on. The winner can be read off each table."""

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
        ("negated-errors", {"root_mean_squared_error": "max"}, "oak"),
        ("speed-in-ms", {"mAP": "max", "Speed (ms)": "min"}, "fast"),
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


def test_an_unknown_way_is_in_the_first_sentence(compared, sample):
    arguments = sample("lower-is-better.csv"), "--metric", "makespan"
    assert "(assuming that higher is better)" in compared(*arguments)["verdict"].split(".")[0]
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
        ("neg_log_likelihood|neg_mean_squared_error|score (lower is better)", 1, "min"),
        ("rmse|test_log_loss|neg_log_loss|mae|score|log_likelihood|r2", -1, "max"),
        ("aic|energy|nll", -1, "min"),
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
        ("model,pos,foo\na,1,.3\nb,2,.1\nc,3,.2", ["foo"]),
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


def test_times_together_do_not_outweigh_the_quality(read):
    text = starter(read("model,acc,fit_time,predict_time\na,.9,2,2\nb,.5,1,1"))
    assert [c["weight"] for c in tomllib.loads(text)["criteria"].values()] == [2, 1, 1]


def test_a_blind_guess_follows_the_file_until_it_is_confirmed(read, tmp_path):
    table, path = read("model,makespan\na,10\nb,20"), tmp_path / "c.toml"
    path.write_text(text := starter(table))
    assert "assuming that higher makespan is better" in decide(table, path).notes[0]
    path.write_text(text.replace("guessed = true", ""))
    assert not any("assuming" in note for note in decide(table, path).notes)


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
    ("name", "goal", "is_guessed"),
    [
        ("test_score", "max", False),
        ("risk_score", "max", True),
        ("1-accuracy", "min", False),
        ("one_minus_auc", "min", False),
        # compare has always taken these to be better when higher, and was right.
        ("memory_bandwidth", "max", True),
        ("cost_effectiveness", "max", True),
    ],
)
def test_words_that_change_a_known_one(read, name, goal, is_guessed):
    found = written(read(f"model,{name}\na,0.3\nb,0.6"))[name]
    assert (found["goal"], found.get("guessed", False)) == (goal, is_guessed)


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("accuracy,n_correct,n_questions\na,.9,90,100\nb,.8,160,200", ["accuracy"]),
        ("rank,mean_score\na,1,.9\nb,2,.8", ["mean_score"]),
        ("score,score_lower,score_upper\na,.9,.8,.95\nb,.8,.7,.99", ["score"]),
        ("leaves,shrink,utility\na,31,.1,.913\nb,63,.3,.872", ["utility"]),
        ("elo,votes\na,1253,31245\nb,1104,90311", ["elo"]),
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


def test_decide_starts_with_the_way_that_it_assumed(unedited, sample):
    verdict = unedited(sample("rope-verdict.csv"))[1]["verdict"]
    assert verdict.startswith("Pick oak, assuming that higher value is better. ")


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("log10_error", "oak"),
        ("log RMSE", "oak"),
        ("error (dB)", "oak"),
        ("log_loss", "elm"),
        ("mean_squared_log_error", "elm"),
    ],
)
def test_a_logarithm_is_below_zero_without_being_negated(unedited, tmp_path, name, best):
    (path := tmp_path / "runs.csv").write_text(f"model,{name}\noak,-8\nelm,-3\n")
    assert unedited(path)[1]["best"] == [best]


@pytest.mark.parametrize(
    ("values", "goal"),
    [((4.1, 9.3, 0.2), "min"), ((0.2, 0.3, 0.1), "min"), ((0.8, 0.7, 0.9), "max")],
)
def test_a_short_study(unedited, tmp_path, values, goal):
    rows = "".join(f"{n},{value},{n},COMPLETE\n" for n, value in enumerate(values))
    (path := tmp_path / "trials.csv").write_text(f"number,value,params_x,state\n{rows}")
    goals, found = unedited(path)
    assert (goals, found["best"]) == ({"value": goal}, ["trial 2 (x=2)"])


@pytest.mark.parametrize(
    ("name", "is_assumed"),
    [("accuracy_difference", True), ("f1_degradation", True), ("accuracy_validation", False)],
)
def test_a_noun_after_a_merit_leaves_the_way_open(unedited, tmp_path, name, is_assumed):
    (path := tmp_path / "runs.csv").write_text(f"model,{name}\noak,0.2\nelm,0.1\n")
    assert ("assuming" in unedited(path)[1]["verdict"]) == is_assumed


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


@pytest.mark.parametrize(
    ("name", "is_assumed"),
    [("attack success rate", True), ("jailbreak_success", True), ("test success rate", False)],
)
def test_a_success_may_be_an_opponents(unedited, tmp_path, name, is_assumed):
    (path := tmp_path / "runs.csv").write_text(f"model,{name}\noak,0.2\nelm,0.1\n")
    assert ("assuming" in unedited(path)[1]["verdict"]) == is_assumed


def test_a_bare_name_beside_its_validation_twin_is_taken_on_the_training_data(read):
    text = "model,loss,accuracy,val_loss,val_accuracy\noak,.4,.85,.42,.84\nelm,.01,.99,.9,.8"
    assert list(written(read(text))) == ["val_loss", "val_accuracy"]
    assert list(written(read("model,acc,val_acc\noak,.8,.84\nelm,.9,"))) == ["acc"]


@pytest.mark.parametrize(
    "text",
    [
        "Arena Elo,MT-bench,MMLU\noak,1253,8.96,86.4\nelm,1150,9.0,70.0",
        "MMLU,GSM8K,HumanEval\noak,70,81,60\nelm,71.5,30,12",
        "MMLU,GSM8K,DROP\noak,70.1,80.5,60.2\nelm,71.5,30.2,12.2",
        "MMLU,GSM8K,SQuAD F1\noak,70.1,80.5,60.2\nelm,61.5,30.2,62.2",
        "A,B,D,E,F,G,H\noak,70.1,50.5,30.2,15.3,2.1,44.4,8\nelm,71,50.6,2.2,6.4,1.8,30.1,7.2",
    ],
)
def test_every_column_of_a_leaderboard_counts(unedited, tmp_path, text):
    (path := tmp_path / "runs.csv").write_text(f"model,{text}")
    goals, found = unedited(path)
    assert goals == dict.fromkeys(text.split("\n")[0].split(","), "max")
    assert found["best"] == ["oak"]


def test_an_error_of_both_signs_and_a_price_are_guesses(read):
    for text in ("mean_error\na,0.1\nb,-2.5", "$/1M tokens\na,2.5\nb,15"):
        [found] = written(read(f"model,{text}")).values()
        assert (found["goal"], found["guessed"]) == ("min", True)


def test_what_changes_from_run_to_run_is_no_setting(read):
    text = (
        "model,run,foo,bar,leak\na,1,.51,12.3,.1\na,2,.55,11.9,.1\nb,1,.6,15.5,.3\nb,2,.66,14.2,.3"
    )
    assert list(written(read(text))) == ["foo", "bar"]


def test_passes_and_failures_are_the_measure_beside_a_count(read):
    rows = ["a,1,1,31", "a,2,0,172", "a,3,1,12", "b,1,0,5", "b,2,0,44", "b,3,1,17"]
    assert list(written(read("\n".join(["model,run,resolved,calls", *rows])))) == ["resolved"]
