"""Logs that the real tools wrote. The expected values are the figures that they printed."""

import gzip
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from mceval import InputError, read_results
from mceval.results.direction import direction
from mceval.results.facts import facts_of
from mceval.results.reader import limits

LOGS = Path(__file__).parent / "evaluations"
HARNESS, INSPECT, PROMPTFOO = LOGS / "lm_eval", LOGS / "inspect", LOGS / "promptfoo"
ACCURACY = {
    ("toy/elm", "parity_large"): 0.5,
    ("toy/elm", "parity_small"): 0.5,
    ("toy/oak", "parity_large"): 0.25,
    ("toy/oak", "parity_small"): 0.6667,
}


def means(table, metric, by="candidate"):
    return approx(table.groupby(by)[metric].mean().dropna().to_dict(), abs=1e-4)


def notes(table):
    return " ".join(table.attrs["notes"])


def found(folder, pattern):
    return sorted(folder.rglob(pattern))


def edit(path, change, to=None):
    values = [json.loads(line) for line in path.read_text().splitlines()]
    for value in values:
        change(value)
    (to or path).write_text("\n".join(map(json.dumps, values)))
    return to or path


@pytest.fixture
def copy(tmp_path):
    return lambda folder: Path(shutil.copytree(folder, tmp_path / folder.name))


@pytest.mark.parametrize("pattern", ["", "samples*", "*.json*"])
def test_harness_samples(pattern):
    table = read_results(found(HARNESS / "parity", pattern) if pattern else HARNESS / "parity")
    assert means(table, "acc", ["candidate", "dataset"]) == ACCURACY
    assert means(table, "acc") == {"toy/elm": 0.5, "toy/oak": 0.5}  # the group's
    assert (len(table), table["case"].nunique()) == (20, 10)
    assert "f1" not in table
    assert "no mean over the cases: f1 and mcc" in notes(table)


def test_harness_results():
    table = read_results(found(HARNESS / "parity", "results*"))
    assert means(table, "acc", ["candidate", "dataset"]) == ACCURACY
    assert list(table["acc_stderr"]) == approx([0.2236, 0.2887, 0.2108, 0.25], abs=1e-4)
    assert "not their groups as well: parity" in notes(table)


def test_sheet_chooses_a_task_or_a_group():
    group = read_results(found(HARNESS / "parity", "results*"), sheet="parity")
    assert list(group["acc_stderr"]) == approx([0.1768, 0.1614], abs=1e-4)
    assert len(read_results(HARNESS / "parity", sheet="parity")) == 20
    assert len(read_results(HARNESS / "parity", sheet="parity_large")) == 8
    prose = read_results(HARNESS / "mixed", sheet="prose")
    assert means(prose, "word_perplexity") == {"toy/oak": 1.2528}


@pytest.mark.parametrize("is_old", [False, True])
def test_filters_are_metrics(copy, is_old):
    folder = copy(HARNESS / "mixed")
    for path in found(folder, "samples*") if is_old else ():
        edit(path, lambda sample: (sample.pop("filter"), sample.pop("metrics")))
    table = read_results(folder, sheet="laugh")
    assert len(table) == 4
    assert means(table, "exact_match,whole") == {"toy/oak": 0.25}
    assert means(table, "exact_match,first-letter") == {"toy/oak": 0.5}
    assert direction(table, "exact_match,whole").known


def test_what_is_no_mean_is_not_averaged(copy):
    table = read_results(HARNESS / "mixed")
    assert not {"perplexity", "word_perplexity", "bleu"} & set(table)
    assert "cases: perplexity" in notes(table)
    assert "toy/oak on bleu and toy/oak on prose" in notes(table)
    folder = copy(HARNESS / "mixed")
    [results] = found(folder, "results*")
    edit(results, lambda whole: whole["results"]["laugh"].update({"exact_match,whole": 0}))
    assert "exact_match,whole" not in read_results(folder)
    results.unlink()
    with pytest.raises(InputError, match="bleu and chrf cannot be averaged"):
        read_results(folder)


def test_samples_without_results(copy):
    folder = copy(HARNESS / "parity")
    for path in found(folder, "results*"):
        path.unlink()
    assert set(read_results(folder)["candidate"]) == {"toy__elm", "toy__oak"}
    for path in found(folder, "samples*"):
        path.rename(folder / path.name)
    assert read_results(folder)["candidate"].nunique() == 2


def test_fewer_samples_than_results(copy):
    folder = copy(HARNESS / "parity")
    for path in found(folder, "samples*small*"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    assert "only 3 of the 6 cases of parity_small" in notes(read_results(folder))


def test_other_documents_under_the_same_ids(copy):
    folder = copy(HARNESS / "parity")
    edit(found(folder, "samples*")[0], lambda sample: sample.update(doc_id=3 - sample["doc_id"]))
    with pytest.raises(InputError, match="case 0 of parity_large is not the same"):
        read_results(folder)


def test_a_model_without_samples_leaves_all_with_means(copy):
    folder = copy(HARNESS / "parity")
    for path in found(folder / "toy__elm", "samples*"):
        path.unlink()
    table = read_results(folder)
    assert "case" not in table
    assert means(table, "acc", ["candidate", "dataset"]) == ACCURACY
    assert "no samples for toy/elm" in notes(table)


def test_reruns(copy):
    both = [HARNESS / "parity", copy(HARNESS / "rerun")]
    table = read_results(both, sheet="parity_small", exclude="toy/elm")
    assert means(table, "acc", "run") == {"1": 0.6667, "2": 0.5}
    assert "pooled as tries" in notes(table)
    results = [path for folder in both for path in found(folder, "results*")]
    latest = read_results(results[::-1], sheet="parity_small")
    assert means(latest, "acc") == {"toy/elm": 0.5, "toy/oak": 0.5}
    assert "only the latest" in notes(latest)


def test_other_settings_are_other_candidates(copy):
    def change(whole):
        whole["configs"]["parity_small"]["num_fewshot"] = 5
        whole["config"]["model_args"]["api_key"] = "hidden"

    edit(found(rerun := copy(HARNESS / "rerun"), "results*")[0], change)
    table = read_results([HARNESS / "parity", rerun], sheet="parity_small")
    assert means(table, "acc") == {
        "toy/elm": 0.5,
        "toy/oak (num_fewshot=0)": 0.6667,
        "toy/oak (num_fewshot=5)": 0.5,
    }
    assert "different task.num_fewshot" in notes(table)


def test_the_user_names_the_candidates():
    sources = {"old": HARNESS / "parity" / "toy__oak", "new": HARNESS / "rerun"}
    assert means(read_results(sources, sheet="parity_small"), "acc") == {"old": 0.6667, "new": 0.5}
    table = read_results(list(sources.values()), sheet="parity_small", candidate="folder")
    assert means(table, "acc") == {"parity": 0.6667, "rerun": 0.5}


def test_inspect_epochs_and_scorers(copy):
    (folder := copy(INSPECT / "epochs")).joinpath("logs.json").write_text("{}")
    table = read_results(folder)
    assert (table["case"].nunique(), table["run"].nunique()) == (4, 2)
    assert means(table, "match") == {"mockllm/oak": 0.875, "mockllm/elm": 0.25}
    assert means(table, "rubric.grade") == {"mockllm/oak": 0.75, "mockllm/elm": 0.4375}
    assert means(table, "rubric.short") == {"mockllm/oak": 0.5, "mockllm/elm": 0.875}
    assert means(table, "total_tokens") == {"mockllm/oak": 76 / 8, "mockllm/elm": 84 / 8}
    assert facts_of(table).units["total_time"] == "s"
    assert "Inspect reports" not in notes(table)
    assert read_results(folder, cluster="metadata.page")["cluster"].nunique() == 3


def test_inspect_errors():
    table = read_results(INSPECT / "errors")
    assert list(table["failure_rate"]) == [0, 1, 0]
    assert means(table, "match") == {"mockllm/oak": 1}
    assert table["total_time"].count() == 2


@pytest.mark.parametrize(("name", "failed"), [("halted", [0, 0, 1]), ("cancelled", [0, 0])])
def test_inspect_unfinished(name, failed):
    table = read_results(INSPECT / name)
    assert list(table["failure_rate"]) == failed
    assert "did not finish" in notes(table)


def test_a_finished_log_supersedes_an_unfinished_one():
    table = read_results([INSPECT / "cancelled", INSPECT / "nosamples"])
    assert table[["match", "match_stderr"]].iloc[0].tolist() == approx([0.5, 0.288675], abs=1e-6)
    assert "another log did finish" in notes(table)


def test_inspect_reducer_and_cluster():
    table = read_results(INSPECT / "max")
    assert table.groupby("case")["paged"].max().mean() == approx(2 / 3)
    assert "Inspect reports 0.6667, as it reduces epochs by max" in notes(table)
    assert table["cluster"].nunique() == 4


def test_a_score_that_is_no_grade(tmp_path):
    def change(log):
        log["samples"][0]["scores"]["match"]["value"] = "good"

    table = read_results(edit(found(INSPECT / "errors", "*")[0], change, tmp_path / "log.json"))
    assert "match" not in table
    assert "not all numbers or grades: match" in notes(table)


def test_an_error_without_a_message(tmp_path):
    def change(log):
        log["samples"][1]["error"]["message"] = ""

    table = read_results(edit(found(INSPECT / "errors", "*")[0], change, tmp_path / "log.json"))
    assert list(table["failure_rate"]) == [0, 1, 0]


def test_an_eval_log_that_is_still_open(tmp_path):
    log = json.loads(found(INSPECT / "errors", "*")[0].read_text())
    with zipfile.ZipFile(path := tmp_path / "open.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_journal/start.json", json.dumps({"eval": log["eval"]}))
        archive.writestr("_journal/summaries/1.json", json.dumps(log["samples"][:1]))
    assert "status is 'started', after 1 sample." in notes(read_results(path))
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(InputError, match="cut off"):
        read_results(path)


def test_what_an_eval_log_unpacks_to_counts(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "large.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", "{}" + " " * 20_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="too large"):
        read_results(path)


@pytest.mark.parametrize("name", ["out.json", "out.jsonl"])
def test_promptfoo(name, tmp_path):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress((PROMPTFOO / name).read_bytes()))
    table = read_results(path)
    assert (table["case"].nunique(), table["run"].nunique()) == (3, 2)
    sums = table.groupby("candidate").sum(numeric_only=True)
    for column in json.loads((PROMPTFOO / "out.json").read_text())["results"]["prompts"]:
        own, stated = (
            sums.loc[f"{column['provider']} (prompt={column['label']})"],
            column["metrics"],
        )
        assert own["pass"] == stated["testPassCount"]
        assert own["failure_rate"] == stated["testErrorCount"]
        assert own["score"] == stated["score"]
        assert own["named"] == stated["namedScores"]["named"]
        assert own["cost"] == approx(stated["cost"])
        assert own["total_tokens"] == stated["tokenUsage"]["total"]
    assert table["latency_ms"].isna().sum() == 4  # 2 errors, 2 cache hits


def test_promptfoo_without_its_newer_fields(tmp_path):
    def change(result):
        for key in ("failureReason", "repeatGroupId", "repeatIndex"):
            del result[key]

    table = read_results(edit(PROMPTFOO / "out.jsonl", change, tmp_path / "old.jsonl"))
    assert (table["case"].nunique(), table["failure_rate"].sum()) == (3, 2)


def test_promptfoos_table_is_refused():
    with pytest.raises(InputError, match=r"promptfoo.s table.*as a \.json file"):
        read_results(PROMPTFOO / "out.csv")


def test_a_damaged_log(tmp_path):
    path = edit(PROMPTFOO / "out.jsonl", lambda r: r.update(provider=3), tmp_path / "bad.jsonl")
    with pytest.raises(InputError, match="looks like a log of promptfoo"):
        read_results(path)


@pytest.mark.parametrize(
    ("path", "goals", "best"),
    [
        (PROMPTFOO / "out.json", {"pass": "max", "failure_rate": "min"}, "echo (prompt=say)"),
        (INSPECT / "epochs", {"match": "max"}, "mockllm/oak"),
    ],
)
def test_init_then_decide(unedited, path, goals, best):
    written, answer = unedited(path)
    assert (written, answer["best"]) == (goals, [best])


def test_a_sample_that_was_scored_despite_its_error_counts(tmp_path):
    def change(log):
        log["samples"][1]["scores"] = {"match": {"value": "I"}}

    table = read_results(edit(found(INSPECT / "errors", "*")[0], change, tmp_path / "log.json"))
    assert (list(table["match"]), table["failure_rate"].sum()) == ([1, 0, 1], 0)


@pytest.mark.parametrize(
    ("plan", "name"),
    [
        (lambda n: {"steps": [{"solver": "system", "params": {"template": f"Be {n}."}}]}, "Be 1."),
        (lambda n: {"steps": [], "config": {"temperature": n}}, "temperature=1"),
    ],
)
def test_inspects_plan_tells_candidates_apart(tmp_path, plan, name):
    for n in range(2):
        source = found(INSPECT / "errors", "*")[0]
        edit(source, lambda log, n=n: log.update(plan=plan(n)), tmp_path / f"{n}.json")
    assert [name in each for each in read_results(tmp_path)["candidate"].unique()] == [False, True]


def test_inspect_states_no_direction_for_a_scorer_of_ones_own(tmp_path):
    text = found(INSPECT / "errors", "*")[0].read_text()
    (path := tmp_path / "log.json").write_text(text.replace('"match"', '"attack_success"'))
    assert not direction(read_results(path), "attack_success").known


def test_an_answer_that_the_grader_failed_on_is_not_wrong(tmp_path):
    def change(result):
        if not result["success"] and result["failureReason"] == 1:
            failure = {"pass": False, "metadata": {"graderError": True}}
            result["gradingResult"]["componentResults"] = [failure]

    table = read_results(edit(PROMPTFOO / "out.jsonl", change, tmp_path / "out.jsonl"))
    assert set(table["pass"].dropna()) == {1}
    assert table["failure_rate"].sum() == 2
    assert "The grader failed" in notes(table)


def test_a_run_with_a_limit_is_not_tested_against_a_whole_one(copy):
    paths = found(copy(HARNESS / "parity"), "results*")
    edit(paths[0], lambda whole: whole["n-samples"]["parity_small"].update(effective=2))
    with pytest.raises(InputError, match=r'(?s)toy/elm on 2 and toy/oak on 6.*keep=\["limit"\]'):
        read_results(paths)
    assert "different cases" in notes(read_results(paths, keep="limit"))
