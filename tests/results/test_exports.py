"""Files that the real tools wrote. The expected values are the tools' own summaries."""

import io
import json
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV, RandomizedSearchCV
from sklearn.tree import DecisionTreeClassifier

from mceval import Criterion, InputError, check, compare, read_results
from mceval.results.table import keys_of
from mceval.starter.proposal import starter

EXPORTS = Path(__file__).parent / "exports"
IRIS = load_iris(return_X_y=True)


def means(source, metric, by="candidate"):
    return read_results(source).groupby(by)[metric].mean().to_dict()


def document(name):
    return json.loads((EXPORTS / name).read_text())


@pytest.mark.parametrize(
    ("name", "goals", "best"),
    [
        ("hyperfine.json", {"time": "min"}, "short"),
        ("hyperfine.csv", {"mean": "min"}, "short"),
        ("hyperfine.md", {"Mean [ms]": "min"}, "short"),
        ("pytest-benchmark.json", {"time": "min"}, "test_short"),
        ("pytest-benchmark.csv", {"mean": "min"}, "test_sort.py::test_short"),
        ("google.json --exclude BM_broken", {"real_time": "min"}, "BM_quick"),
        ("google.csv --exclude BM_broken", {"real_time": "min"}, "BM_quick"),
        ("google-skipped.csv", {"real_time": "min"}, "s_fast"),
        ("google-statistics.json", {"real_time": "min"}, "c_fast"),
        ("jmh-sample.csv", {"Score": "min"}, "a.B.steady"),
        ("jmh-gc.csv", {"Score": "max"}, "a.B.fast"),
        ("jmh-modes.csv", {"Score thrpt": "max", "Score avgt": "min"}, "a.B.fast"),
        ("jmh-raw.json", {"Score": "min"}, "a.B.fast"),
        ("mlr3-regression.csv", {"regr.sse": "min"}, "regr.lm"),
        ("mlr3-same-id.csv", {"classif.ce": "min"}, "classif.rpart #1"),
        ("caret-boot632.csv", {"Accuracy": "max", "Kappa": "max"}, "mtry=2"),
        ("tidymodels.csv", {"rmse": "min", "rsq": "max"}, "Preprocessor1_Model2"),
        ("mteb", {"main_score": "max"}, "oak"),
        ("locust.csv", {"Average Response Time": "min"}, "/oak"),
        ("google-aggregates.json", {"real_time": "min"}, "BM_quick/100"),
        ("optuna.csv --maximize value", {"value": "max"}, "trial 5 (depth=4, lr=0.1137)"),
        ("mlflow.csv", {"acc": "max"}, "oak"),
        ("caret-resamples.csv", {"Accuracy": "max", "Kappa": "max"}, "knn"),
        ("caret-results.csv", {"Accuracy": "max", "Kappa": "max"}, "k=9"),
        ("mlr3-score.csv", {"classif.ce": "min"}, "classif.rpart"),
        ("mlr3-aggregate.csv", {"classif.ce": "min"}, "classif.rpart"),
        ("../misread/trials.csv --maximize value", {"value": "max"}, "trial 1 (depth=6)"),
        ("../misread/nested-benchmarks.json", {"mean": "min"}, "elm"),
        ("../misread/results-list.json", {"time": "min"}, "elm"),
        ("../misread/context-and-list.json", {"real_time": "min"}, "elm"),
        ("../misread/benchmark-and-param.csv", {"Score": "max"}, "oak"),
    ],
)
def test_init_then_decide(unedited, name, goals, best):
    file, *flags = name.split()
    written, found = unedited(EXPORTS / file, *flags)
    assert (written, found["best"]) == (goals, [best])


def test_hyperfine_runs():
    stated = {r["command"]: r["mean"] for r in document("hyperfine.json")["results"]}
    assert means(EXPORTS / "hyperfine.json", "time") == pytest.approx(stated)
    # Four runs that all beat four others: 2 of the 70 orders are as extreme.
    assert compare(EXPORTS / "hyperfine.json").pairs["pvalue"].iloc[0] == pytest.approx(2 / 70)
    assert means(EXPORTS / "hyperfine-failed.json", "failure_rate")["false"] == 1


def test_pytest_benchmark_rounds():
    stated = {
        b["name"]: b["stats"]["mean"] for b in document("pytest-benchmark.json")["benchmarks"]
    }
    assert means(EXPORTS / "pytest-benchmark.json", "time") == pytest.approx(stated)


def test_google_benchmark_repetitions_in_two_units():
    stated = {
        tuple(b["run_name"].split("/")): b["real_time"] * {"ns": 1e-9, "us": 1e-6}[b["time_unit"]]
        for b in document("google.json")["benchmarks"]
        if b.get("aggregate_name") == "mean"
    }
    table = read_results(EXPORTS / "google.json", exclude="BM_broken")
    assert means(table, "real_time", ["candidate", "dataset"]) == pytest.approx(stated)
    swapped = read_results(EXPORTS / "google.json", candidate="argument", dataset="function name")
    assert set(swapped["candidate"]) == {"100", "1000"}
    assert means(EXPORTS / "google.json", "failure_rate")["BM_broken"] == 1


def test_optuna_trials_that_did_not_finish():
    table = read_results(EXPORTS / "optuna.csv")
    assert list(table["number"]) == [0, 1, 3, 5, 6]
    assert "1 failed and 1 pruned of 7 trials" in table.attrs["notes"][0]
    two = tomllib.loads(starter(read_results(EXPORTS / "optuna-two.csv")))["criteria"]
    assert [(name, c["goal"]) for name, c in two.items()] == [
        ("values_accuracy", "max"),
        ("values_latency", "min"),
    ]


def test_optunas_export_states_no_direction():
    written = tomllib.loads(starter(read_results(EXPORTS / "optuna.csv")))["criteria"]
    assert written == {"value": {"goal": "?", "weight": 1}}


@pytest.mark.parametrize("spell", ["{}", "[-1.0, {}]"])
def test_optunas_trials_that_break_a_constraint(read, spell):
    trials = pd.read_csv(EXPORTS / "optuna-constrained.csv")
    trials["system_attrs_constraints"] = trials.pop("system_attrs_constraints:memory").map(
        spell.format
    )
    table = read(trials.to_csv())
    assert table["candidate"][table["value"].idxmax()] == "trial 14 (depth=3)"  # its best_trial


@pytest.mark.parametrize(
    ("names", "metric", "failing", "share"),
    [
        ("hyperfine-old.json hyperfine-new.json", "time", "new", 1),
        ("google-flaky.json", "real_time", "f_flaky/iterations:2000", 0.5),
        ("mlflow-failed.csv", "accuracy", "new", 0.5),
        ("wandb-preempted.csv", "accuracy", "new", 0.5),
    ],
)
def test_runs_that_a_tool_marks_as_failed_pass_no_check(names, metric, failing, share):
    table = read_results([EXPORTS / name for name in names.split()])
    own = table[table["candidate"] == failing]
    assert own["failure_rate"].mean() == own[metric].isna().mean() == share
    with pytest.raises(InputError, match="That run failed"):
        check(table, Criterion(metric, "min", limit=10**4), failing, design="independent")


def test_a_command_may_be_meant_to_exit_with_an_error():
    table = read_results(EXPORTS / "hyperfine-new.json", keep="exit_code")
    assert table["time"].mean() == pytest.approx(
        document("hyperfine-new.json")["results"][0]["mean"]
    )


def test_jmhs_forks_are_runs():
    table = read_results(EXPORTS / "jmh-raw.json")
    stated = {run["benchmark"]: run["primaryMetric"]["score"] for run in document("jmh-raw.json")}
    assert (len(table), means(table, "Score")) == (10, pytest.approx(stated))


def test_jmhs_secondary_results_are_metrics():
    assert means(EXPORTS / "jmh-sample.csv", "p0.99") == {"a.B.steady": 13, "a.B.spiky": 114}
    assert means(EXPORTS / "jmh-gc.csv", "gc.count") == {"a.B.fast": 6, "a.B.slow": 1000}


def test_files_that_time_the_same_tests_are_versions():
    names = ["pytest-benchmark-v1", "pytest-benchmark-v2"]
    stated = {
        (name, test["name"]): test["stats"]["mean"]
        for name in names
        for test in document(f"{name}.json")["benchmarks"]
    }
    paths = [EXPORTS / f"{name}.json" for name in names]
    assert means(paths, "time", ["candidate", "dataset"]) == pytest.approx(stated)


def test_tidymodels_standard_errors_and_resamples(read):
    assert list(read_results(EXPORTS / "tidymodels.csv")["rmse_stderr"]) == [0.2754, 0.27, 0.2727]
    rows = [
        f"Repeat{run},Fold{fold},{k},rmse,standard,{k + fold},Model{k}"
        for k in (1, 2)
        for run in (1, 2)
        for fold in (1, 2, 3)
    ]
    table = read("\n".join(["id,id2,k,.metric,.estimator,.estimate,.config", *rows]))
    assert table.attrs["summary"].startswith("2 candidates × 2 runs × 3 folds")
    assert means(table, "rmse") == {"Model1": 3, "Model2": 4}


def test_mtebs_newer_folders(tmp_path):
    for model, level in (("oak", 0.75), ("elm", 0.5)):
        (folder := tmp_path / model / f"revision-of-{model}").mkdir(parents=True)
        (folder / "model_meta.json").write_text(json.dumps({"name": model}))
        for task in range(6):
            subsets = [
                {"hf_subset": name, "main_score": level + d}
                for name, d in (("en", 0.125), ("de", -0.125))
            ]
            scores = {"dev": [{"main_score": 0}], "test": subsets}
            result = {"task_name": f"T{task}", "mteb_version": "1.38.0", "scores": scores}
            (folder / f"T{task}.json").write_text(json.dumps(result))
    assert read_results(tmp_path).attrs["summary"].startswith("2 candidates × 6 data sets")
    assert means(tmp_path, "main_score") == {"oak": 0.75, "elm": 0.5}


@pytest.mark.parametrize("tasks", [3, 12])
def test_mtebs_results_on_other_subsets_are_gaps(cli, tmp_path, tasks):
    for model, first, rest in (("oak", "en de", "en de"), ("elm", "sw yo", "de en")):
        (tmp_path / model).mkdir()
        for task in range(tasks):
            names = (rest if task else first).split()
            scores = {"test": [{"hf_subset": name, "main_score": 0.5} for name in names]}
            result = {"task_name": f"T{task}", "mteb_version": "1.38.0", "scores": scores}
            (tmp_path / model / f"T{task}.json").write_text(json.dumps(result))
    table = read_results(tmp_path)
    assert list(table.columns) == ["candidate", "dataset", "main_score"]
    found = table.groupby("dataset")["candidate"].agg(set)
    assert found["T0 (2 subsets) with de, en"] == {"oak"}
    assert found["T0 (2 subsets) with sw, yo"] == {"elm"}
    assert found["T1 (2 subsets)"] == {"oak", "elm"}
    done = cli("compare", tmp_path)
    assert done.code == 2
    assert "--missing" in done.err


@pytest.mark.parametrize("name", ["caret-resamples.csv", "caret-write-table.txt"])
def test_caret_resamples(name):
    assert (
        read_results(EXPORTS / name).attrs["summary"].startswith("2 candidates × 2 runs × 3 folds")
    )
    stated = {"tree": 0.9431239, "knn": 0.9665306}
    assert means(EXPORTS / name, "Accuracy") == pytest.approx(stated, abs=1e-7)


def test_bootstrap_samples_are_not_folds():
    assert "fold" not in read_results(EXPORTS / "caret-boot.csv")


def test_mlr3_scores_average_to_its_aggregate():
    stated = pd.read_csv(EXPORTS / "mlr3-aggregate.csv", index_col=["learner_id", "task_id"])
    found = means(EXPORTS / "mlr3-score.csv", "classif.ce", ["candidate", "dataset"])
    assert found == pytest.approx(stated["classif.ce"].to_dict())


def test_mlflow_settings_are_keys_and_its_apostrophe_is_no_fault(read):
    summary = read_results(EXPORTS / "mlflow.csv").attrs["summary"]
    assert summary.startswith("2 candidates × 2 data sets × 2 runs")
    assert list(read("Name,r2\na,'-0.05\nb,0.3")["r2"]) == [-0.05, 0.3]


def test_the_export_that_wandb_documents(read):
    summaries = [{"acc": 0.9, "_runtime": 5, "loss": float("nan")}, {"acc": 0.8, "_runtime": 1}]
    frame = pd.DataFrame(
        {"summary": summaries, "config": [{"lr": 1}, {"lr": 2}], "name": ["a", "b"]}
    )
    for table in (read_results(frame), read(frame.to_csv())):
        assert table[["candidate", "acc"]].to_numpy().tolist() == [["a", 0.9], ["b", 0.8]]
        assert list(tomllib.loads(starter(table))["criteria"]) == ["acc"]


@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
def test_a_search_on_a_negated_error(unedited, tmp_path, save):
    scoring = {"rmse": "neg_root_mean_squared_error"}
    search = GridSearchCV(Ridge(), {"alpha": [0.01, 1, 100]}, scoring=scoring, refit="rmse")
    search.fit(*load_diabetes(return_X_y=True))
    getattr(pd.DataFrame(search.cv_results_), save)(tmp_path / "search")
    assert unedited(tmp_path / "search")[1]["best"] == [f"alpha={search.best_params_['alpha']}"]


def test_halving_counts_its_last_round():
    tree = DecisionTreeClassifier(random_state=0)
    search = HalvingGridSearchCV(tree, {"max_depth": range(1, 7)}, cv=3, random_state=0).fit(*IRIS)
    found = means(search, "test_score")
    assert len(found) == search.n_candidates_[-1]
    assert found[f"max_depth={search.best_params_['max_depth']}"] == pytest.approx(
        search.best_score_
    )


def test_settings_drawn_twice_or_spelled_alike(read):
    from scipy.stats import randint

    tree = DecisionTreeClassifier(random_state=0)
    twice = RandomizedSearchCV(tree, {"max_depth": randint(1, 3)}, n_iter=5, cv=2, random_state=0)
    alike = GridSearchCV(tree, {"max_features": [1, 1.0]}, cv=2)
    for search, name, values in ((twice, "max_depth", (1, 2)), (alike, "max_features", (1, 1.0))):
        saved = pd.DataFrame(search.fit(*IRIS).cv_results_).to_csv()
        for table in (read_results(search), read(saved)):
            assert set(table["candidate"]) == {f"{name}={value}" for value in values}
            assert len(table) == 4


@pytest.mark.parametrize(
    "name", ["optuna", "google", "hyperfine", "caret-results", "mlr3-score", "mlflow"]
)
def test_an_export_that_went_through_a_spreadsheet(read, name):
    original = read_results(EXPORTS / f"{name}.csv")
    cells = pd.read_csv(EXPORTS / f"{name}.csv", skiprows=9 * (name == "google"))
    again = read(cells.rename(columns=str.title).to_csv(sep=";", decimal=",", index=False))
    assert again.attrs["summary"].split(";")[0] == original.attrs["summary"].split(";")[0]
    written = [tomllib.loads(starter(table).lower())["criteria"] for table in (original, again)]
    assert written[0] == written[1]


def test_init_does_not_go_on_without_the_measure(read):
    with pytest.raises(InputError, match="'oops' is not a number"):
        starter(read((EXPORTS / "optuna.csv").read_text().replace("0.64919276921155", "oops")))
    with pytest.raises(InputError, match="'oops' is not a number"):
        starter(read("model,acc,time\na,0.9,1\nb,oops,2"))


def test_spaces_at_the_ends_of_rs_lines(read):
    text = (EXPORTS / "caret-write-table.txt").read_text()
    pd.testing.assert_frame_equal(read(text.replace("\n", "  \n \n")), read(text))


def test_optuna_with_few_attributes(read):
    trials = pd.read_csv(EXPORTS / "optuna.csv")[["value", "params_depth", "params_lr", "state"]]
    table = read(trials.to_csv())
    assert table["candidate"][table["value"].idxmax()] == "trial 5 (depth=4, lr=0.1137)"


def test_a_row_of_dashes_does_not_hide_mlflows_keys(read):
    header, rows = (EXPORTS / "mlflow.csv").read_text().split("\n", 1)
    table = read(f"{header}\n,,,,,-,-,,,,,\n{rows}")
    assert table.attrs["summary"].startswith("2 candidates × 2 data sets × 2 runs")


@pytest.mark.parametrize("is_filled", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        "google",
        "jmh-modes",
        "jmh-gc",
        "hyperfine",
        "pytest-benchmark",
        "optuna",
        "mlflow",
        "mlr3-score",
        "caret-results",
        "caret-resamples",
        "tidymodels",
        "locust",
    ],
)
def test_a_total_under_a_tools_table_is_no_candidate(read, name, is_filled):
    text = (Path(__file__).parent / "exports" / f"{name}.csv").read_text()
    rows = pd.read_csv(io.StringIO(text[max(0, text.find("name,iterations")) :]))
    total = rows.iloc[-1].to_dict() if is_filled else {}
    total |= rows.sum(numeric_only=True, min_count=1).to_dict() | {rows.columns[0]: "Total"}
    added = pd.concat([rows, pd.DataFrame([total])]).to_csv(index=False)
    try:
        table = read(added)
    except InputError as question:
        assert 'exclude=["Total"]' in str(question)  # noqa: PT017
        table = read(added, exclude="Total")
    keys = keys_of(plain := read(text))
    assert table[keys].to_dict("list") == plain[keys].to_dict("list")


def test_a_locust_endpoint_that_never_answered_has_no_time():
    table = read_results(EXPORTS / "locust.csv")
    assert list(table["candidate"]) == ["/oak", "/elm", "/ash"]
    assert "no request succeeded: /fir" in table.attrs["notes"][0]
    dead = pd.read_csv(EXPORTS / "locust.csv")
    runs = read_results({"1": dead, "2": dead.assign(**{"Failure Count": 0})}, run="file")
    own = runs[runs["candidate"] == "/fir"]
    assert list(own["Average Response Time"].fillna(-1)) == [-1, 4.5]
    assert list(own["failure_rate"]) == [1, 0]


def test_locusts_failures_become_a_criterion(read):
    table = read((EXPORTS / "locust.csv").read_text().replace("/fir,90,90", "/fir,90,45"))
    assert list(table["failure_rate"]) == [0, 0, 0, 0.5]
    assert tomllib.loads(starter(table))["criteria"]["failure_rate"]["goal"] == "min"


def test_hyperfines_files_may_be_reruns_or_versions(cli, advised, tmp_path):
    for name, times in (("monday", [1, 2]), ("tuesday", [3, 6])):
        results = [{"command": "a", "times": times}, {"command": "b", "times": [9, 9]}]
        (tmp_path / f"{name}.json").write_text(json.dumps({"results": results}))
    ways = [" ".join(flags) for flags in advised(cli("init", tmp_path).err)]
    assert ways[:2] == ["--candidate file --dataset command", "--run run --run file"]
    assert means(read_results(tmp_path, run=["run", "file"]), "time") == {"a": 3, "b": 9}


def test_tidymodels_standard_error_of_a_single_metric(read):
    rows = pd.read_csv(EXPORTS / "tidymodels.csv").query("`.metric` == 'rmse'")
    assert list(read(rows.to_csv(index=False))["rmse_stderr"]) == [0.2754, 0.27, 0.2727]


@pytest.mark.parametrize("revision", ["", "8b3219a"])
def test_mtebs_models_below_their_organizations(tmp_path, revision):
    for model, level in (("north/oak", 0.75), ("north/elm", 0.5), ("south/fir", 0.25)):
        (folder := tmp_path / model / revision).mkdir(parents=True)
        result = {
            "task_name": "T",
            "mteb_version": "1",
            "scores": {"test": [{"main_score": level}]},
        }
        (folder / "T.json").write_text(json.dumps(result))
    assert means(tmp_path, "main_score") == {"north/oak": 0.75, "north/elm": 0.5, "south/fir": 0.25}


def test_a_benchmarks_errors_may_count_like_its_other_runs():
    table = read_results(EXPORTS / "google-flaky.json", keep="error_occurred")
    assert len(table) == table["real_time"].count() == 12
