"""Rows and columns that sum up the others. The p-values are 2 / 2ⁿ, for n wins out of n."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from mceval import Criterion, InputError, decide, read_results, score
from mceval.starter.proposal import starter

WIDE = "dataset,oak,elm\nsonar,81.2,80.1\nglass,72.5,66.0\nseeds,93.1,90.4\nyeast,64.4,63.9\n"
FOUR = ["sonar", "glass", "seeds", "yeast"]
FOLDS = "fold,a,b\n1,0.90,0.86\n2,0.92,0.87\n3,0.91,0.88\n"


def names(table, key):
    return list(table[key].unique())


def test_a_data_set_may_be_called_std(compared, sample):
    found = compared(sample("dataset-named-std.csv"))
    assert (found["n"], found["pairs"][0]["pvalue"]) == (6, pytest.approx(1 / 32))


def test_a_bold_row_of_wins(compared, sample):
    found = compared(sample("bold-summary-rows.md"), "--wide")
    assert (found["n"], found["pairs"][0]["pvalue"]) == (5, pytest.approx(1 / 16))


def test_words_among_folds(compared, sample):
    found = compared(sample("deviation-row.csv"), "--wide", "--design", "paired")
    assert (found["n"], found["candidates"][0]["mean"]) == (5, pytest.approx(0.916))


def test_aggregates_of_each_candidate(unedited, sample):
    _, found = unedited(sample("aggregate-rows.csv"))
    assert (found["best"], len(found["candidates"])) == (["oak"], 2)


def test_columns_of_spreads(compared, sample):
    found = compared(sample("spread-columns.csv"), "--minimize")
    assert [c["candidate"] for c in found["candidates"]] == ["svm", "knn"]


@pytest.mark.parametrize(
    "rows",
    [
        "Average,77.8,75.1",
        "Avg. rank,1.00,2.00",
        "#Best,4,0",
        "W/T/L,4/0/0,0/0/4",
        "Total,311.2,300.4",
        "Min,64.4,63.9\nMax,93.1,90.4",
        "Median,76.85,73.05",
        "Std. dev.,12.3,12.5",
        "Mean ± SD,77.8 ± 12.3,75.1 ± 12.5",
        "Count,4,4",
    ],
)
def test_rows_whose_name_and_values_agree(read, rows):
    table = read(WIDE + rows)
    assert names(table, "dataset") == FOUR
    assert "; without " in table.attrs["summary"]


@pytest.mark.parametrize("name", ["std", "sum", "rank", "wins", "mean", "all", "max", "Mean shift"])
def test_a_name_alone_drops_nothing(read, name):
    assert name in names(read(WIDE.replace("seeds", name)), "dataset")
    assert name in names(read(f"model,acc\nknn,0.91\n{name},0.62\nsvm,0.85"), "candidate")


@pytest.mark.parametrize(
    ("text", "key", "name"),
    [
        (WIDE + "Average,91.9,88.3", "dataset", "Average"),
        (WIDE + "Mittelwert,77.8,75.1", "dataset", "Mittelwert"),
        (WIDE + "Average over the four,77.8,75.1", "dataset", "Average over the four"),
        (WIDE + "std,51.3,48.8", "dataset", "std"),
        (FOLDS + "holdout,0.88,0.84", "fold", "holdout"),
        ("model,acc\noak,0.81\nelm,0.85\nOracle,0.97", "candidate", "Oracle"),
        ("model,FID\nDALLE,27.5\nGLIDE,12.2\nImagen,17.3\nSD,4.6", "candidate", "SD"),
        ("method,rmse\nMedian,4\nKNN,3\nMICE,5", "candidate", "Median"),
        ("model,recall\nMF,.0433\nNGCF,.0579\nOurs,.0649\nImprov.,.5", "candidate", "Improv."),
        ("dataset,svm,svm_std\nx,.80,.83\ny,.9,.91", "candidate", "svm_std"),
        ("model,rmse\nsvm,10\nsvm_std,1.2\nknn,8", "candidate", "svm_std"),
        ("model,solved,points\na,12,30\nb,15,41\nSumme,27,71", "candidate", "Summe"),
        ("model,acc\na,0.812\nb,0.853\nSumme,1.665", "candidate", "Summe"),
        (FOLDS + "Streuung,0.07,0.06", "fold", "Streuung"),
        ("model,acc\na,0.9\nb,0.7\nbest,0.9", "candidate", "best"),
        ("dataset,a,a_std,b\nx,.30,.12,.2\ny,.40,.15,.3", "candidate", "a_std"),
    ],
)
def test_what_is_unclear_is_asked_and_either_answer_works(read, text, key, name):
    with pytest.raises(InputError, match=f'(?s)exclude=\\["{name}"\\].*keep=\\["{name}"\\]'):
        read(text)
    assert name not in names(read(text, exclude=name), key)
    kept = read(text, keep=name)
    assert name in names(kept, key) == names(read_results(kept), key)


def test_the_user_may_overrule_either_way(read):
    assert names(read(WIDE + "Average,77.8,75.1", keep="average"), "dataset") == [*FOUR, "Average"]
    assert names(read(WIDE + "Average,77.8,75.1", exclude="Average"), "dataset") == FOUR
    assert names(read(WIDE, exclude="yeast"), "dataset") == FOUR[:3]


@pytest.mark.parametrize(
    "header",
    ["a,a_sd,b,b_sd", "a mean,a (std),b mean,b (std)", "mean_a,std_a,mean_b,std_b", "a,a ±,b,b ±"],
)
def test_spreads_however_they_are_named(read, header):
    table = read(f"dataset,{header}\nx,.8,.01,.7,.02\ny,.9,.02,.6,.03")
    assert table.groupby("candidate")["value"].max().to_dict() == {"a": 0.9, "b": 0.7}


def test_ways_to_pool_are_candidates(read):
    assert len(read("model,acc\npool_mean,0.8\npool_max,0.9\npool_min,0.7")) == 3


def test_a_candidate_may_lie_at_the_mean_of_the_others(read):
    assert (
        read(SCORES.assign(router=SCORES.mean(axis=1).round(2)).to_csv())["candidate"].nunique()
        == 4
    )


def test_a_seed_column_and_blocks_of_rows(read):
    seeds = read("model,seed,acc\na,1,.5\na,2,.7\na,mean,.6\nb,1,.1\nb,2,.3\nb,mean,.2")
    assert list(seeds["acc"]) == [0.5, 0.7, 0.1, 0.3]
    text = "dataset,a,b\nx,1,2\ny,3,4\nAverage,2,3\nz,5,6\nw,9,8\nAverage,7,7"
    with pytest.raises(InputError, match="'Average' could be a data set"):
        read(text)
    blocks = read(text, exclude="Average")
    assert names(blocks, "dataset") == list("xyzw")


@pytest.mark.parametrize("seed", range(15))
def test_random_tables_lose_their_summaries_and_nothing_else(read, seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(5, 12), rng.integers(3, 6)
    values = rng.uniform(50, 90, (shape[0], 1)) + rng.normal(0, 3, shape)
    rows = [f"set {letter}" for letter in "abcdefghijkl"[: shape[0]]]
    frame = pd.DataFrame(values, rows, ["oak", "elm", "fir", "ash", "yew"][: shape[1]])
    full = frame.assign(Average=frame.mean(axis=1))
    full.loc["Mean"], full.loc["Std"] = full.mean(), full.std()
    full.loc["Mean rank"] = [*rankdata(-values, axis=1).mean(axis=0), np.nan]
    for written in (frame, full):
        table = read(written.to_csv(index_label="dataset", float_format="%.2f"))
        np.testing.assert_allclose(table["value"], values.ravel(), atol=0.005)


@pytest.mark.parametrize(
    "text",
    [
        "dataset,a,sd,b,sd.1\nx,.8,.01,.7,.02",
        "dataset,instances,a,b\nx,150,.8,.7",
        "dataset,Größe,a,b\nx,150,.8,.7\ny,30,.8,.7\nz,9,.8,.7",
        pd.DataFrame({"a": [0.7, 0.9], "b": [0.6, 0.8]}).describe().to_csv(),
    ],
)
def test_statistics_and_counts_beside_the_results(read, text):
    table = read(text)
    [metric] = tomllib.loads(starter(table))["criteria"]
    assert table.groupby("candidate")[metric].mean().to_dict() == pytest.approx(
        {"a": 0.8, "b": 0.7}
    )


def test_a_column_that_names_the_statistic_is_asked_about(read, refusal):
    text = "model,stat,acc\na,mean,.8\na,std,.01\nb,mean,.7\nb,std,.02"
    assert 'candidate=["model", "stat"]' in refusal(text)
    assert read(text, candidate=["model", "stat"]).to_numpy().tolist() == [["a", 0.8], ["b", 0.7]]


ROWS = {
    "iris": [95.3, 94.1, 96.0],
    "wine": [98.2, 71.4, 97.5],
    "glass": [66.1, 69.2, 78.8],
    "sonar": [77.9, 82.4, 83.0],
    "heart": [84.1, 65.3, 81.9],
    "vote": [96.2, 92.7, 95.8],
}
SCORES = pd.DataFrame(ROWS, index=["svm", "knn", "forest"]).T.rename_axis("dataset")


def with_rows(rows):
    added = pd.DataFrame(rows, index=SCORES.columns).T
    return pd.concat([SCORES, added]).round(2).rename_axis("dataset").to_csv()


@pytest.mark.parametrize(
    "rows",
    [
        {"平均": SCORES.mean(), "標準偏差": SCORES.std()},
        {"Σ": SCORES.sum()},
        {"Mediana": SCORES.median()},
        {"Anzahl": SCORES.count()},
        {"Spanne": SCORES.max() - SCORES.min()},
        {"Highest": SCORES.max(), "Lowest": SCORES.min()},
    ],
    ids=lambda rows: next(iter(rows)),
)
def test_any_statistic_under_any_name_is_asked_about(read, refusal, rows):
    assert "could be a data set" in refusal(with_rows(rows))
    assert set(read(with_rows(rows), exclude=list(rows))["dataset"]) == set(ROWS)
    assert set(rows) <= set(read(with_rows(rows), keep=list(rows))["dataset"])


def test_a_mean_above_the_rows_is_asked_about(read):
    mean = SCORES.mean().round(2).to_frame("Durchschnitt").T
    with pytest.raises(InputError, match="'Durchschnitt' could be a data set"):
        read(pd.concat([mean, SCORES]).rename_axis("dataset").to_csv())


@pytest.mark.parametrize("statistic", ["max", "sum"])
def test_an_ensemble_may_really_equal_a_statistic(read, statistic):
    text = SCORES.assign(ensemble=SCORES.agg(statistic, axis=1).round(1)).to_csv()
    with pytest.raises(InputError, match="'ensemble' could be a candidate"):
        read(text)
    assert read(text, keep="ensemble")["candidate"].nunique() == 4


def test_round_numbers_fit_a_statistic_by_luck(read):
    table = read("model,size,time\noak,100,10\nelm,200,20\nfir,600,60\nyew,300,30")
    assert len(table) == 4


@pytest.mark.parametrize(
    ("twins", "asked"),
    [
        ({"lo": 0.97, "hi": 1.03}, True),
        ({"tuned": 1.01}, False),
        ({"small": 0.9, "large": 1.02}, False),
    ],
)
def test_a_twin_for_every_candidate(read, twins, asked):
    parts = [(SCORES * ratio).round(2).add_suffix(f"_{suffix}") for suffix, ratio in twins.items()]
    text = pd.concat([SCORES, *parts], axis=1).to_csv()
    if asked:
        with pytest.raises(InputError, match="could be a candidate"):
            read(text)
    else:
        assert read(text)["candidate"].nunique() == 3 + 3 * len(twins)


def test_aggregates_with_no_spread_among_them(read):
    text = "name,time\noak_mean,10\noak_p99,15\noak_min,9\nelm_mean,12\nelm_p99,13\nelm_min,8"
    with pytest.raises(InputError, match="'oak_p99', 'oak_min', 'elm_p99' and 'elm_min' could"):
        read(text)


def test_folds_beside_their_mean_are_stacked_on_request(read):
    text = "model,fold1,fold2,fold3,Mean\na,.9,.92,.97,.93\nb,.8,.85,.81,.82"
    assert list(read(text)["Mean"]) == [0.93, 0.82]
    assert "wide=True" in read(text).attrs["notes"][0]
    assert list(read(text, wide=True)["value"]) == [0.9, 0.92, 0.97, 0.8, 0.85, 0.81]


def test_what_was_kept_stays_in_a_decisions_results(read):
    table = read("model,acc,f1\nsvm,.8,.7\nknn,.7,.62\nrf,.9,.87\nAverage,.8,.73", keep="Average")
    criteria = [Criterion("acc", "max")]
    assert len(score(decide(table, criteria).results, criteria).to_frame()) == 4


def test_a_last_candidate_that_stands_out_is_no_summary(read):
    assert len(read("model,time,memory\noak,30.5,25.5\nelm,34.1,29.2\nfir,2.2,7.1\n")) == 3


def test_a_slow_benchmark_called_sum_is_not_dropped(read, refusal):
    text = "dataset,oak,elm\nscan,1.2,1.4\nsort,2.5,2.1\njoin,3.1,3.3\nsum,45.2,51.7\n"
    assert "'sum' could be a data set" in refusal(text)
    assert names(read(text, keep="sum"), "dataset") == ["scan", "sort", "join", "sum"]


def test_a_lead_is_no_candidate(read):
    text = "dataset,elm,oak,diff\nsonar,80.1,81.2,1.1\nglass,66.0,72.5,6.5\nseeds,90.4,93.1,2.7\n"
    assert names(read(text), "candidate") == ["elm", "oak"]
    assert len(read("model,rmse,mae\nelm,3.0,2.5\noak,2.8,2.2\nΔ,-0.2,-0.3\n")) == 2


SVM, FOREST = SCORES["svm"], SCORES["forest"]


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    ("name", "values", "is_named"),
    [
        ("diff", FOREST - SVM, True),
        ("diff", (FOREST - SVM).abs(), True),
        ("rel. %", 100 * (FOREST - SVM) / SVM, True),
        ("Abstand", FOREST - SVM, False),
        ("Faktor", FOREST / SVM, False),
    ],
)
def test_a_comparison_of_two_candidates(read, refusal, name, values, is_named, place):
    (frame := SCORES.copy()).insert(place, name, values.round(2))
    if is_named:
        assert names(read(frame.to_csv()), "candidate") == list(SCORES)
    else:
        assert f"{name!r} could be a candidate" in refusal(frame.to_csv())


def test_a_difference_beside_a_gap(read):
    frame = SCORES.assign(diff=(FOREST - SVM).round(1), svm=SVM.iloc[1:])
    assert names(read(frame.to_csv()), "candidate") == list(SCORES)


def test_a_small_part_of_a_total_is_no_difference(read, refusal):
    text = "dataset,oak,elm,{}\nw,.11,5.27,5.38\nx,.32,7.14,7.46\ny,.25,9.9,10.15\nz,.4,6.61,7.01"
    assert names(read(text.format("Total")), "candidate") == ["oak", "elm"]
    assert "'Summe' could be a candidate" in refusal(text.format("Summe"))


@pytest.mark.parametrize(("name", "options"), [("All", {}), ("Gesamt", {"exclude": "Gesamt"})])
@pytest.mark.parametrize("models", [["svm", "knn"], ["svm", "knn", "forest"]])
def test_the_margins_of_a_pivot_table(read, name, options, models):
    runs = SCORES[models].melt(var_name="model", ignore_index=False).reset_index()
    # With more runs in some cells, the margins are not the means of the cells.
    runs = pd.concat([runs, runs[:2], runs[:3], runs[-1:]], ignore_index=True)
    pivot = runs.pivot_table("value", "dataset", "model", margins=True, margins_name=name).round(2)
    *lines, last = pivot.to_csv().splitlines()
    for text in (
        pivot.to_csv(),
        "\n".join([*lines, "", last]),
        pivot.assign(remark="x").to_csv(),
        pivot.reset_index().to_csv(),
        pivot.iloc[:, ::-1].to_csv(),
    ):
        found = read(text, **options).pivot_table("value", "dataset", "candidate")
        assert found.to_dict() == SCORES[models].to_dict()


def test_single_digits_fit_a_statistic_by_luck(read):
    text = "dataset,a,b,c\niris,5,4,2\nwine,8,7,14\nglass,2,2,3\nzoo,0,1,1\nyeast,2,2,2\nvote,0,1,1"
    assert len(read(text)) == 18


def test_a_candidate_and_a_data_set_may_share_a_name(read):
    text = SCORES.rename(index={"vote": "mixed"}, columns={"forest": "mixed"}).to_csv()
    assert len(read(text, keep="mixed")) == SCORES.size


def test_a_copy_of_the_worst_is_no_summary_even_with_a_gap(read):
    rows = [
        "oak,0.9134,0.8712,3",
        "elm,0.7231,0.6345,",
        "fir,0.8423,0.7919,5",
        "yew,0.7231,0.6345,",
    ]
    assert len(read("\n".join(["model,accuracy,f1,depth", *rows]))) == 4


def test_the_standard_library_of_c_plus_plus_is_no_spread(read):
    text = "name,time\nsort,100\nstd::sort,12\nfind,50\nstd::find,4"
    assert names(read(text), "candidate") == ["sort", "std::sort", "find", "std::find"]
    written = tomllib.loads(starter(read("model,std::sort time\ngcc,12\nclang,14")))["criteria"]
    assert written["std::sort time"]["goal"] == "min"
