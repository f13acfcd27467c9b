"""Which tables are read as cases, and what names each case."""

import pandas as pd
import pytest

from mceval import read_results
from mceval.results.cases import standard_errors
from mceval.results.facts import facts_of
from mceval.results.read import as_table


def rows(header, make, count=4, models="ab"):
    return "\n".join([header, *(make(m, i) for m in models for i in range(count))]) + "\n"


@pytest.mark.parametrize("name", ["case", "item", "instance_id", "Doc ID", "task_id", "id"])
def test_a_usual_name(read, name):
    table = read(rows(f"model,{name},correct", lambda m, i: f"{m},q{i},{i % 2}"))
    assert list(table) == ["candidate", "case", "correct"]
    assert table.attrs["summary"].startswith("2 candidates × 4 cases; metrics: correct")


@pytest.mark.parametrize("name", ["trial", "epoch", "attempt", "seed", "run"])
def test_tries_are_runs(read, name):
    text = rows(f"model,task_id,{name},reward", lambda m, i: f"{m},{i // 2},{i % 2},{i % 2}", 6)
    table = read(text)
    assert list(table) == ["candidate", "run", "case", "reward"]
    assert table.attrs["summary"].startswith("2 candidates × 3 cases × 2 tries;")


def test_rows_with_no_key_share_no_case():
    requests = pd.DataFrame({"model": list("aabbb"), "latency": [1.0, 2, 3, 4, 5]})
    for table in (read_results(requests, case=True), as_table(requests, design="cases")):
        assert table["case"].is_unique
        assert table.attrs["summary"].startswith("2 candidates × 2 to 3 unpaired cases;")


def test_a_column_for_each_candidate(read):
    table = read("question_id,topic,gpt,claude\nq1,law,1,0\nq2,law,1,1\nq3,art,0,0\n", metric="hit")
    assert table.groupby("candidate")["hit"].sum().to_dict() == {"gpt": 2, "claude": 1}
    assert set(table.loc[table["case"] == "q3", "topic"]) == {"art"}


def test_rows_of_right_and_wrong_need_no_key(read):
    table = read(rows("gpt,claude", lambda _, i: f"{i % 2},1", 20, "x"))
    assert table.attrs["summary"].startswith("2 candidates × 20 cases;")


def test_any_words_that_all_candidates_share_are_a_key(read):
    table = read(rows("model,riddle,correct", lambda m, i: f"{m},r{i},{i % 2}", 20))
    assert table.attrs["summary"].startswith("2 candidates × 20 cases;")


def test_many_latencies_are_requests(read):
    table = read(rows("service,latency", lambda m, i: f"{m},{i}.5", 20))
    assert table.attrs["summary"].startswith("2 candidates × 20 unpaired cases;")


def test_other_rows_with_no_key_are_refused_with_the_option(refusal):
    assert 'case="none"' in refusal(rows("model,bleu", lambda m, i: f"{m},{i}.5", 20))


def test_what_describes_the_cases_of_one_file_is_no_candidate(read, refusal):
    text = rows("instance_id,repo,resolved", lambda _, i: f"q{i},r{i % 2},1", 6, "x")
    assert set(read(text)["candidate"]) == {"runs"}
    assert 'candidate="arm"' in refusal(text.replace("repo", "arm"))


@pytest.mark.parametrize(
    ("header", "make", "key"),
    [
        ("model,task,accuracy", lambda m, i: f"{m},{i},0.{i + 11}", "dataset"),
        ("model,task_id,fold,solved", lambda m, i: f"{m},{i // 2},{i % 2},1", "fold"),
        ("model,seed,image,accuracy", lambda m, i: f"{m},{i},v{i % 2},0.{i + 11}", "run"),
        ("model,run,solved", lambda m, i: f"{m},{i},{i % 2}", "run"),
    ],
)
def test_what_is_no_table_of_cases(read, header, make, key):
    table = read(rows(header, make, 30))
    assert key in table
    assert "case" not in table
    assert list(table["candidate"].unique()) == ["a", "b"]


@pytest.mark.parametrize("count", [3, 19, 20, 200])
@pytest.mark.parametrize(("header", "value"), [("task_id,f1", "0.{}1"), ("task,solved", "{}")])
def test_no_count_says_whether_tasks_are_cases(read, refusal, count, header, value):
    text = rows(f"model,{header}", lambda m, i: f"{m},{i},{value.format(i % 2)}", count)
    name = header.partition(",")[0]
    assert all(f'{key}="{name}"' in refusal(text) for key in ("case", "dataset"))
    assert read(text, case=name)["case"].nunique() == count
    assert read(text, dataset=name)["dataset"].nunique() == count


@pytest.mark.parametrize("count", [3, 19, 20])
def test_no_count_says_whether_rows_are_cases(read, refusal, count):
    assert "case" in read(rows("service,latency", lambda m, i: f"{m},{i}.5", count))
    assert "case" in read(rows("model,task_id,solved", lambda m, i: f"{m},{i},{i % 2}", count))
    text = rows("prompt,dataset,bleu", lambda m, i: f"p{i},{m},{i}.5", count)
    assert 'candidate=["prompt"]' in refusal(text)


def test_a_slip_or_a_total_leaves_them_cases(read):
    text = rows("model,task_id,reward", lambda m, i: f"{m},{i},{i % 2}", 12)
    assert "case" in read(text.replace("a,3,1", "a,3,oops"))
    assert len(read(text + "Total,,12\n")) == 24


def test_a_total_of_every_column_is_asked_about(refusal):
    text = rows("model,request,latency", lambda m, i: f"{m},{i},{i}.5")
    assert "'Total' could be a candidate" in refusal(text + "Total,12,16\n")


def test_an_id_that_was_saved_as_a_float(read):
    assert list(read("model,item,correct\na,7,1\na,07,0\nb,7.0,1")["case"]) == ["7", "07", "7"]


def test_two_columns_that_could_be_the_case(read, refusal):
    text = rows("model,prompt,doc_id,correct", lambda m, i: f"{m},p{i % 2},{i // 2},1", 8)
    assert 'candidate=["model", "prompt"]' in refusal(text)
    assert read(text, case="doc_id", candidate=["model", "prompt"])["candidate"].nunique() == 4


@pytest.mark.parametrize(
    ("column", "options"), [("passage", {"cluster": "passage"}), ("dataset", {}), ("fold", {})]
)
def test_ids_that_start_anew(read, column, options):
    text = rows(f"model,{column},qid,correct", lambda m, i: f"{m},{i // 3},{i % 3},1", 6)
    assert read(text, **options).groupby("case").size().tolist() == [2] * 6


def test_groups_are_suggested_and_then_kept(read):
    text = rows("model,item,patient_id,correct", lambda m, i: f"{m},{i},{i // 2},1", 6)
    assert 'cluster="patient_id"' in read(text).attrs["notes"][0]
    table = read(text, cluster="patient_id")
    assert table["cluster"].tolist() == table["patient_id"].tolist() == list("001122" * 2)
    assert not table.attrs["notes"]


def test_a_case_has_one_cluster(refusal):
    text = "model,item,owner,correct\na,1,x,1\na,2,y,1\nb,1,y,0\nb,2,y,1\n"
    assert "Case 1 has two clusters" in refusal(text, cluster="owner")
    assert "the cluster is empty" in refusal(text.replace("x", ""), cluster="owner")


def test_training_cases_are_not_pooled_with_the_others(read, refusal):
    text = rows("model,item,split,correct", lambda m, i: f"{m},{i},{'test' if i else 'train'},1")
    assert 'dataset="split", exclude=["train"]' in refusal(text)
    assert read(text, dataset="split", exclude="train")["case"].nunique() == 3
    assert read(text, keep="split")["case"].nunique() == 4


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("model,item,trial,site,reward\na,1,1,7,1\na,1,2,7,0\na,2,1,8,1\n", {"cluster": "site"}),
        ("model,time,error\na,1,\na,0,lost\nb,2,\nb,3,\n", {"failed": "error"}),
        ("gold,length,svm,knn\nx,9,.9,.8\ny,7,.2,.3\n", {"truth": "gold", "positive": "x"}),
        ("y_true,prob_a,prob_b,prob_c\na,.8,.1,.1\nb,.1,.7,.2\nc,.2,.2,.6\n", {}),
    ],
)
def test_reading_again_changes_nothing(read, text, options):
    table = read(text, **options)
    again = read_results(table)
    pd.testing.assert_frame_equal(again, table)
    assert facts_of(again).positive == facts_of(table).positive
    assert as_table(table, design="cases") is table


def test_standard_errors(read):
    table = read("model,acc,acc_stderr,cost,f1_stderr\na,0.7,0.04,3,0.1\nb,0.8,0.03,2,0.1\n")
    assert standard_errors(table) == {"acc": "acc_stderr"}


@pytest.mark.parametrize("header", ["task_id,f1", "task,solved"])
def test_a_stated_design_says_what_tasks_are(tmp_path, header):
    (path := tmp_path / "r.csv").write_text(
        rows(f"model,{header}", lambda m, i: f"{m},{i},{i % 2}")
    )
    assert "case" not in as_table(path, design="datasets")
    assert "case" in as_table(path, design="cases")
