"""Rows that failed measure nothing, and a column that marks them is never passed over."""

import json

import pandas as pd
import pytest

from mceval import InputError, read_results

MARKS = [
    ("error", "", "Rate limit"),
    ("error_code", "", "429"),
    ("error_code", "0", "7"),
    ("status", "200", "503"),
    ("status_code", "204", "0"),
    ("responseCode", "200", "Non HTTP response code"),
    ("status", "OK", "timeout"),
    ("status", "ok", "OUT_OF_MEMORY"),
    ("status", "", "Evicted"),
    ("status", "optimal", "node lost"),
    ("job_state", "COMPLETED", "killed"),
    ("outcome", "success", "failure"),
    ("error.detail", "", "No memory"),
    ("exit_code", "0", "1"),
    ("finish_reason", "length", "error"),
    ("failed", "false", "true"),
    ("status", "True", "False"),
    ("success", "true", "false"),
    ("ok", "1", "0"),
]


def requests(name, good, bad):
    """Of 20 each, the quick service fails 15."""
    lines = [f"slow,4.5,{good}"] * 20 + [f"quick,5.5,{good}"] * 5 + [f"quick,0.1,{bad}"] * 15
    return "\n".join([f"service,latency,{name}", *lines])


@pytest.mark.parametrize("mark", MARKS)
def test_a_failed_row_measures_nothing(read, mark):
    table = read(requests(*mark), failed=mark[0])
    means = table.groupby("candidate")[["latency", "failure_rate"]].mean()
    assert means.T.to_dict("list") == {"quick": [5.5, 0.75], "slow": [4.5, 0]}
    assert "quick (15 of 20)" in table.attrs["notes"][0]


@pytest.mark.parametrize("mark", MARKS)
def test_it_is_refused_until_the_user_says(read, refusal, mark):
    message = refusal(requests(*mark))
    assert f'15 failures.\n  Use read_results(…, failed=["{mark[0]}"])' in message
    assert read(requests(*mark), keep=mark[0])["latency"].min() == 0.1


def test_a_second_column_that_marks_others(read, refusal):
    text = "model,item,time,error,status\na,1,2,,200\na,2,1,lost,200\na,3,1,,500\n"
    assert 'failed=["error", "status"]' in refusal(text, failed="error")
    assert read(text, failed=["error", "status"])["failure_rate"].tolist() == [0, 1, 1]


def test_a_file_without_errors_and_a_file_of_nothing_else():
    logs = {"up": pd.DataFrame({"latency": [2.0] * 20})}
    logs["down"] = pd.DataFrame({"latency": [0.1] * 20, "error": "refused"})
    with pytest.raises(InputError, match="20 failures"):
        read_results(logs)
    rates = read_results(logs, failed="error").groupby("candidate")["failure_rate"].mean()
    assert rates.to_dict() == {"up": 0, "down": 1}


@pytest.mark.parametrize(
    "text",
    [
        "model,item,error,time\na,1,0.25,3\na,2,0,4\n",
        "model,item,error,time\na,1,1,3\na,2,0,4\n",
        "model,item,success,time\na,1,1,3\na,2,0,4\n",
        "model,run,accuracy,error\na,1,0.9,\na,2,,Out of memory\n",
        "candidate,run,auc,f1,n_train,n_test,failure\na,1,,.5,8,2,no scores\na,2,.9,.6,8,2,\n",
        "model,run,lr,accuracy,status\na,1,0.1,0.9,ok\na,2,0.1,,killed\n",
        "model,run,accuracy,params.on_error\na,1,0.9,raise\na,2,0.8,raise\n",
        "model,accuracy,status\na,0.9,stable\nb,0.8,preview\n",
        "model,time,status\na,9,optimal\nb,8,converged\n",
        "model,item,time,result\na,1,3,pass\na,2,4,fail\n",
        "model,error.train,error.test\na,0,1\nb,1,1\n",
        "model,accuracy,timeout\na,0.9,300\nb,0.8,500\n",
    ],
)
def test_what_is_a_metric_or_a_gap(read, text):
    assert "failure_rate" not in read(text)


def test_runs_that_failed_yet_have_values(read, refusal):
    text = "model,run,time,status\na,1,9,done\na,2,1,crashed\n"
    assert "1 failure" in refusal(text)
    assert "case" not in read(text, failed="status")


def test_a_flag_of_crashes_among_runs_is_asked_about(refusal):
    assert "1 failure" in refusal("model,accuracy,crashed\na,0.9,0\nb,0.8,1\n")


@pytest.mark.parametrize("options", [{}, {"failed": "status"}])
def test_a_status_of_0_and_1_could_be_read_either_way(refusal, options):
    assert "either 0 or 1 could mark" in refusal(requests("status", "0", "1"), **options)


@pytest.mark.parametrize(
    "text",
    [
        "name,status,runtime,acc\na,ok,10,0.8\nb,error,1,0.9\n",
        "run_id,model,status,start_time,acc\n1,a,ok,2025-03-01,0.8\n2,b,OOM,2025-03-01,0.9\n",
        "Name,State,Runtime,exit_code,acc\na,finished,10,0,0.8\nb,finished,1,137,0.9\n",
    ],
)
def test_a_file_like_a_trackers_export_is_asked_about(read, refusal, text):
    assert "1 failure" in refusal(text)
    table = read(text, failed="exit_code" if "exit_code" in text else "status")
    assert table.set_index("candidate")["acc"].dropna().to_dict() == {"a": 0.8}


@pytest.mark.parametrize(("name", "bad"), [("status", "crashed"), ("success", "false")])
def test_a_candidate_that_always_failed_passes_no_check(cli, tmp_path, name, bad):
    rows = [f"new,{run},1.{run},{bad}" for run in range(8)]
    (path := tmp_path / "new.csv").write_text("\n".join([f"model,run,time,{name}", *rows]))
    (limit := tmp_path / "c.toml").write_text('[criteria.time]\ngoal = "min"\nlimit = 5\n')
    asked = cli("check", path, "--criteria", limit, "--new", "new")
    assert (asked.code, "8 failures" in asked.err) == (2, True)
    assert cli("check", path, "--criteria", limit, "--new", "new", "--failed", name).code == 2


def test_a_failed_run_that_lacks_only_some_values(read, refusal):
    text = "model,run,acc,time,status\na,1,0.9,9,ok\na,2,,1,failed\n"
    assert "1 failure" in refusal(text)
    assert read(text, failed="status")["time"].mean() == 9


@pytest.mark.parametrize("failed", [{}, {"error": "No memory"}, {"error": {"type": "OSError"}}])
def test_a_failed_model_among_the_keys_of_a_document(read, failed):
    table = read(json.dumps({"oak": {"acc": 0.8}, "elm": failed, "fir": {"acc": 0.9}}))
    found = table.set_index("candidate")["acc"].fillna(-1).to_dict()
    assert found == {"oak": 0.8, "elm": -1, "fir": 0.9}


def test_only_the_files_columns_are_offered(refusal):
    message = refusal("who,acc,status\na,1,ok", candidate="system", failed="status")
    assert message.endswith("Choose from 'who' or 'acc'.")


def test_a_status_may_say_at_length_that_all_went_well(read):
    text = "model,run,acc,status\na,1,.5,Completed successfully\na,2,.9,Failed"
    assert read(text, failed="status")["acc"].mean() == 0.5


def test_a_typed_file_is_not_taken_for_the_runners(refusal):
    assert "1 failure" in refusal("candidate,fit_time,acc,failure\noak,10,.8,\nelm,.1,.9,OOM")


def test_a_model_with_no_cases_has_gaps(read):
    answers = {f"q{number}": number % 2 for number in range(8)}
    table = read(json.dumps({"oak": answers, "ash": {}}))
    assert table.groupby("candidate")["value"].count().to_dict() == {"ash": 0, "oak": 8}
