"""Tables whose shape is not plain. Every flag that a message advises is run."""

import pytest

from mceval import InputError, read_results
from mceval.results.facts import facts_of


def test_an_unnamed_first_column(cli, advised, unedited, sample):
    path = sample("wide-unnamed-first-column.csv")
    wide, _, rows = advised(cli("init", path).err.partition("Error")[2])
    assert (wide, unedited(path, *wide, "--maximize", "value")[1]["best"]) == (["--wide"], ["oak"])
    assert cli("init", path, *rows, "--exclude", "Wins").err.startswith("Read 3 candidates")
    assert "--wide" in cli("compare", path).err


def test_columns_of_model_and_metric(unedited, sample):
    table = read_results(sample("model-tilde-metric.csv"))
    assert table.attrs["summary"].startswith("2 candidates × 3 folds; metrics: Accuracy and Kappa")
    assert unedited(sample("model-tilde-metric.csv"))[1]["best"] == ["oak"]


@pytest.mark.parametrize(
    "header",
    [
        "dataset,oak_acc,oak_time,elm_acc,elm_time",
        "dataset,acc.oak,time.oak,acc.elm,time.elm",
        ",oak,,elm,\ndataset,acc,time,acc,time",
    ],
)
def test_other_ways_to_cross_them(read, header):
    table = read(f"{header}\nx,.9,5,.8,7\ny,.6,2,.5,3")
    assert table[table["candidate"] == "elm"][["acc", "time"]].to_numpy().tolist() == [
        [0.8, 7],
        [0.5, 3],
    ]


def test_training_and_test_are_not_candidates(read):
    table = read("fold,train_acc,train_loss,test_acc,test_loss\n1,.9,.1,.8,.2\n2,.9,.2,.7,.3")
    assert list(table["candidate"]) == ["runs"] * 2


def test_one_candidate_named_like_a_metric(read):
    assert list(read("dataset,oak,elm,Time-Net\nx,81,80,70")["candidate"]) == [
        "oak",
        "elm",
        "Time-Net",
    ]
    assert "wide=True" in facts_of(read("dataset,oak_acc,elm_acc\nx,.8,.7\ny,.9,.8")).doubt


def test_a_file_for_each_model(sample):
    table = read_results([sample("per-model-oak.csv"), sample("per-model-elm.csv")])
    assert table.attrs["summary"].startswith("2 candidates × 3 data sets × 3 runs;")
    assert list(table.groupby("candidate")["value"].mean()) == pytest.approx([0.73, 0.83])


def test_a_column_for_each_fold(read):
    table = read("model,Fold 1,Fold 2,Mean\na,.9,.7,.8\nb,.4,.6,.5", metric="acc")
    assert list(table["acc"]) == [0.9, 0.7, 0.4, 0.6]


def test_metrics_in_a_column_of_any_name(read):
    table = read("model,what,value\na,accuracy,.9\na,rmse,2\nb,accuracy,.8\nb,rmse,3")
    assert list(table["rmse"]) == [2, 3]


def test_the_name_of_a_run_yields_to_the_model(sample):
    assert set(read_results(sample("run-name-and-model.csv"))["candidate"]) == {"oak", "elm"}


def test_settings_alone(cli, advised, unedited, sample):
    flags = advised(cli("init", sample("settings-only.csv")).err)[0]
    assert unedited(sample("settings-only.csv"), *flags)[1]["best"] == ["0.1 / 6"]


@pytest.mark.parametrize(
    "text",
    [
        "model,method,acc\na,x,1\nb,y,2",
        "model,method,acc\na,x,1\na,y,2\nb,x,3",
        "task,threads,score\nx,1,5\nx,2,6\ny,1,7\ny,2,8",
        "model,lr,depth,acc\na,.1,1,.5\na,.1,2,.6\na,.2,1,.7",
        "dataset,k,acc\nx,1,.5\nx,2,.6\ny,1,.7\ny,2,.8",
        "model,acc\na,1\nb,2\na,3",
        "p,q,acc\n1,1,.5\n1,2,.6\n2,1,.7",
    ],
)
def test_all_advice_works(cli, advised, tmp_path, text):
    (path := tmp_path / "r.csv").write_text(text)
    ways = advised(cli("init", path).err)
    assert ways
    assert [cli("init", path, *flags).code for flags in ways] == [0] * len(ways)


@pytest.mark.parametrize(
    "text", [None, "oak,81\nelm,74\nfir,66", "sonar,0.81,0.74\nglass,0.66,0.61"]
)
@pytest.mark.parametrize("wide", [False, True])
def test_a_missing_header(read, sample, text, wide):
    with pytest.raises(InputError, match="header seems to be missing"):
        read(text or sample("no-header.csv").read_text(), wide=wide)


def test_numbers_may_head_columns(read):
    table = read("lambda,0.1,0.5\niris,0.3,0.4\nwine,0.2,0.6", wide=True)
    assert list(table["candidate"][:2]) == ["0.1", "0.5"]


def test_a_leaderboard_is_read_with_a_word_on_the_other_way(read):
    text = "model,law,math,code\noak,61,40,52\nelm,70,30,55"
    assert 'wide=True, candidate="model"' in read(text).attrs["notes"][0]
    assert set(read(text, wide=True, candidate="model")["dataset"]) == {"law", "math", "code"}
    assert not read("model,acc,f1\noak,61,40\nelm,70,30").attrs["notes"]


def test_a_column_for_each_error_does_not_hide_the_candidates(read):
    text = "dataset,svm,knn,svm_err,knn_err\nx,.2,.3,.01,.02\ny,.25,.31,.011,.02\nz,.4,.5,.02,.03"
    assert "wide=True" in facts_of(read(text)).doubt


def test_measurements_are_not_offered_as_candidates(refusal):
    assert 'candidate=["svm"]' not in refusal("svm,knn\n0.9,0.8\n0.7,0.6\n0.75,0.61")


@pytest.mark.parametrize(
    "text",
    [
        "game,dqn,rainbow,random\npong,18,20,-20\nbreakout,300,380,1.7\nqbert,10000,16000,160\n",
        "model,MNIST,CIFAR-100\noak,0.4,21.2\nelm,0.6,25.2\n",
    ],
)
def test_unknown_columns_on_other_scales_are_pointed_to_wide(cli, tmp_path, text):
    (path := tmp_path / "runs.csv").write_text(text)
    assert "--wide" in cli("init", path).err
