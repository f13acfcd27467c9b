"""The table with a row for each data set, and the intervals of the places."""

import io
import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

import mceval
from mceval import Criterion, InputError
from mceval.base.digits import with_spread
from mceval.reports.formats import render

GAIN = Criterion("gain", "max")


def rows(values, names="abcdefghijkl"):
    """From data sets × candidates, or data sets × candidates × runs."""
    cells = np.ndenumerate(np.atleast_3d(values))
    found = [(names[c], f"d{d}", run, float(x)) for (d, c, run), x in cells]
    return pd.DataFrame(found, columns=["candidate", "dataset", "run", "gain"])


def ranks(table, criterion=GAIN, **options):
    found = mceval.table(table, criterion, by="dataset", **options)
    return {own.pop("candidate"): own for own in found.to_dict()["ranks"]}


@pytest.mark.parametrize(
    ("file", "expected"),  # as R computes them
    [
        ("demsar2006_auc", [3.1429, 2.0, 2.9286, 1.9286]),
        ("garcia2008_accuracy", [2.1, 3.25, 2.2, 4.3333, 3.1167]),
    ],
)
def test_published_mean_ranks(public_data, file, expected):
    path = public_data / "published" / f"{file}.csv"
    wide = pd.read_csv(path, index_col=0)
    found = ranks(mceval.read_results(path, wide=True), Criterion("value", "max"))
    assert [found[name]["mean_rank"] for name in wide] == pytest.approx(expected, abs=1e-4)
    wins = wide.eq(wide.max(axis=1), axis=0).sum()
    assert [found[name]["wins"] for name in wide] == list(wins)


@pytest.mark.parametrize("seed", range(6))
def test_the_places_are_those_of_all_possible_resamples(seed):
    values = np.random.default_rng(seed).integers(0, 5, (6, 4)) + np.arange(4)
    sums = rankdata(-values, axis=1)[list(product(range(6), repeat=6))].sum(axis=1)
    first, last = (rankdata(sums, method, axis=1) for method in ("min", "max"))
    found = ranks(rows(values))
    for c, name in enumerate("abcd"):
        low, high = found[name]["rank_interval"]
        # 10,000 resamples find a tail of 2.5% to within 0.5%, which is three standard errors.
        assert low in np.quantile(first[:, c], [0.02, 0.03], method="inverted_cdf")
        assert high in np.quantile(last[:, c], [0.97, 0.98], method="inverted_cdf")


def test_copies_share_their_places_and_wins():
    found = ranks(rows([[0.1 + 0.2, 0.3, 0.1 * d / 8] for d in range(8)]))
    assert [(own["mean_rank"], own["rank_interval"], own["wins"]) for own in found.values()] == [
        (1.5, [1, 2], 8),
        (1.5, [1, 2], 8),
        (3, [3, 3], 0),
    ]


def test_order_names_and_direction_change_no_place():
    table = rows(np.random.default_rng(0).normal(np.arange(12) / 4, 1, (15, 12)))
    other = table.sample(frac=1, random_state=0)
    other = other.assign(gain=-other["gain"], dataset=other["dataset"].str[::-1])
    assert ranks(other, Criterion("gain", "min")) == ranks(table)


@pytest.mark.parametrize("design", [None, "suite"])
def test_the_cells_are_numpys(design):
    values = np.random.default_rng(0).normal(size=(3, 2, 5))
    cells = mceval.table(rows(values), GAIN, by="dataset", design=design).to_frame()
    means, by_candidate = values.mean(axis=2).T, values.transpose(1, 0, 2)
    assert list(cells["estimate"]) == pytest.approx(means.ravel())
    assert list(cells["sd"]) == pytest.approx(by_candidate.std(axis=2, ddof=1).ravel())
    assert list(cells["mark"] == "best") == list((means == means.max(axis=0)).ravel())


def test_predictions_are_scored_on_each_data_set():
    table = rows(np.random.default_rng(0).random((3, 2, 30)))
    table = table.rename(columns={"run": "case", "gain": "score"}).assign(truth=table["run"] % 2)
    results = mceval.read_results(table, truth="truth")
    found = mceval.table(results, Criterion("auc", "max"), by="dataset")
    parts = table.groupby(["candidate", "dataset"])
    expected = [roc_auc_score(own["truth"], own["score"]) for _, own in parts]
    assert list(found.to_frame()["estimate"]) == pytest.approx(expected)
    assert found.to_frame()["sd"].isna().all()


@pytest.mark.parametrize(
    ("means", "sds", "expected"),
    [
        ([92.04, 70.66, 80], [4.83, 0.764, 7.8], ["92.0 ± 4.8", "70.66 ± 0.76", "80.0 ± 7.8"]),
        ([0.5004, 0.4996], [0.2, 0.2], ["0.5004 ± 0.2000", "0.4996 ± 0.2000"]),
        ([0.763, 0.7, 1.0], [np.nan] * 3, ["0.763", "0.700", "1.000"]),
        ([1075.0, 200.0], [0.0, 0.0], ["1,075 ± 0", "200 ± 0"]),
    ],
)
def test_digits(means, sds, expected):
    assert with_spread(means, sds, means[0]) == expected


def test_every_format(cli, tmp_path):
    table = rows([[[1, 2, 3], [4, 6, 8]], [[1, 3, 5], [7, 8, 9]]], ["<b>_&", "=x"])
    table.assign(wait=table["gain"]).to_csv(results := tmp_path / "r.csv", index=False)
    criteria = tmp_path / "c.toml"
    criteria.write_text('[criteria.gain]\ngoal="max"\nweight=2\n[criteria.wait]\ngoal="min"\n')

    def printed(form):
        return cli(
            "table", results, "--criteria", criteria, "--by", "dataset", "--format", form
        ).out

    assert "*6.0 ± 2.0*" in printed("table")
    assert "too narrow" in printed("markdown")
    assert "| d0 | **6.0 ± 2.0** | 2.0 ± 1.0 |" in printed("markdown")
    latex = printed("latex")
    assert (latex.count(r"\begin{table}"), latex.count("\\midrule\nmean rank")) == (2, 2)
    assert r"data set & =x & \textless{}b\textgreater{}\_\& \\" in latex
    assert list(pd.read_csv(io.StringIO(printed("csv"))).iloc[-2]) == [
        *("'=x", "d1", "gain", 8, 1, "best", 1, 1, 1, 2)
    ]
    fields = json.loads(printed("json"))
    own = {"candidate": "=x", "criterion": "gain"}
    assert fields["cells"][0] == own | {"dataset": "d0", "estimate": 6, "sd": 2, "mark": "best"}
    assert fields["ranks"][0] == own | {"mean_rank": 1, "rank_interval": [1, 1], "wins": 2}
    html = mceval.table(results, criteria, by="dataset")._repr_html_()
    assert "<strong>6.0 ± 2.0</strong>" in html
    assert "<b>" not in html


def test_names_like_the_headings_are_only_names():
    found = mceval.table(rows([[1, 2], [3, 5]], ["criterion", "data set"]), GAIN, by="dataset")
    assert r"data set & data set & criterion \\" in render(found, "latex")


@pytest.mark.parametrize("design", [None, "paired"])
def test_one_data_set_is_an_error(design):
    with pytest.raises(InputError, match="needs several data sets"):
        mceval.table(rows([[[1, 2, 3], [4, 6, 8]]]), GAIN, by="dataset", design=design)
