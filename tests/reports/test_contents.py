"""What whole reports say: of separate evidence, of thresholds, and of public results."""

import io
import json
import re
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import recall_score, root_mean_squared_error

from mceval.cli.report import report
from tests.reports import inputs


@pytest.fixture
def written(cli, tmp_path):
    def write(criteria, *arguments):
        (tmp_path / "c.toml").write_text(criteria)
        flags = "--criteria", tmp_path / "c.toml", "--out", tmp_path / "out", "--draws", 4000
        done = cli("report", *arguments, *flags)
        assert done.code == 0, done.err
        return BeautifulSoup((tmp_path / "out/report.html").read_text("utf-8"), "html.parser")

    return write


def rows(table):
    return [[" ".join(c.get_text().split()) for c in row(["th", "td"])] for row in table("tr")]


def part(page, title):
    return next(each for each in page.select(".part") if each.h3.get_text().startswith(title))


def test_several_files_with_a_regression_a_ratio_two_limits_and_a_surrogate(written, tmp_path):
    files = inputs.shipping()
    for name, table in files.items():
        table.to_csv(tmp_path / name, index=False)
    page = written(inputs.SHIPPING_FILE, *(tmp_path / name for name in files))
    fair, ratings = (
        files[n].query("candidate == 'fair'") for n in ("predictions.csv", "ratings.csv")
    )
    rmse = root_mean_squared_error(fair["y_true"], fair["y_pred"])
    assert page.h1.get_text().startswith(f"Pick fair: typical error {rmse:.2f}, bias ")
    head, pick, _, low = rows(page.select_one(".results"))
    assert head[2] == "bias limit: -2 to 2"
    assert not any(row("td")[1].strong for row in page.select(".results tbody tr"))
    assert "bias (lower is better)" not in page.get_text()
    assert "breaks limit by 2.9" in low[2]
    assert pick[5].startswith(f"{ratings['cost'].sum() / ratings['resolved'].sum():.2f}")
    assert {row[0]: row[-1] for row in rows(part(page, "What was asked for"))[1:]} == {
        "typical error (rmse)": "predictions.csv",
        "bias": "predictions.csv",
        "testing time (tet)": "timings.csv",
        "size_mb": "sizes.csv",
        "price (cost per resolved)": "ratings.csv",
        "human (human as estimated with judge)": "ratings.csv",
    }
    assert {"Certified", "Surrogate"} <= {term.get_text() for term in page.aside("dfn")}
    assert "No single weight" in part(page, "What would change").get_text()
    record = json.loads((tmp_path / "out/record.json").read_text())
    assert (record["format"], [each["file"] for each in record["inputs"]]) == (
        1,
        [*files, "c.toml"],
    )


def test_copies_of_what_was_piped_are_named_for_their_sources(written, tmp_path, monkeypatch):
    (tmp_path / "my sizes.csv").write_text("candidate,size_mb\na,20\nb,10")
    piped = b"candidate,fold,accuracy\na,1,0.8\na,2,0.9\nb,1,0.6\nb,2,0.75"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    criteria = '[criteria]\naccuracy = {goal = "max"}\nsize_mb = {goal = "min"}'
    page = written(criteria, "-", tmp_path / "my sizes.csv")
    assert sorted(path.name for path in tmp_path.glob("out/*.parquet")) == [
        "piped-results-1-standard-input.parquet",
        "piped-results-2-my-sizes.parquet",
    ]
    assert page.title.get_text() == "Decision on standard input and my sizes.csv"
    assert str(tmp_path) not in page.get_text()


def test_a_threshold_for_each_candidate(written, tmp_path):
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.5
    scores = {"a": truth + rng.normal(0, 0.4, 200), "b": 5 * truth + rng.normal(0, 3, 200)}
    pd.DataFrame({"id": range(200), "y_true": truth, **scores}).to_csv(
        tmp_path / "r.csv", index=False
    )
    criteria = '[criteria]\ntpr = {goal = "max", range = [0, 1]}\nfpr = {goal = "min", limit = 0.3}'
    page = written(criteria, tmp_path / "r.csv", "--threshold", "a=0.5", "--threshold", "b=2.5")
    _, a, b = rows(page.select_one(".results"))
    assert (a[0], b[0]) == ("pick a at threshold 0.5", "b at threshold 2.5")
    assert b[1].startswith(f"{recall_score(truth, scores['b'] >= 2.5):.2f}")
    record = json.loads((tmp_path / "out/record.json").read_text())
    assert record["threshold"] == {"a": 0.5, "b": 2.5}


def test_the_reuters_runs_link_their_two_expected_cefs_and_go_by_labels(written, root, table3):
    criteria = re.sub(r"(?m)^label = .*\n", "", table3.read_text())
    for name, label in {"tet": "testing time", "exp": "explainability"}.items():
        criteria = criteria.replace(f"[criteria.{name}]", f'[criteria.{name}]\nlabel = "{label}"')
    page = written(criteria, root / "data/runs/reuters.csv")
    head, pick, *_ = rows(part(page, "How does each candidate score"))
    assert (head[1], head[-1]) == ("expected CEF", "meets testing time")
    link = rf"expected CEF is {pick[1]} on these results, and 0\.\d+ on new data"
    assert re.search(link, part(page, "What to know").get_text())
    assert "CEF" not in page.header.get_text()
    for key in ("What was asked for", "How was this worked out"):  # they pair labels with names
        part(page, key).decompose()
    texts = [page.main.get_text(" "), *(image["alt"] for image in page("img"))]
    assert not re.search(r"\b(tet|exp)\b", " ".join(texts))
    assert not re.search(r"\b(luck|flips?|shown to)\b", page.main.get_text(" "))


def test_the_rival_on_swe_bench_is_the_one_that_just_misses_a_limit(written, public_data):
    criteria = """[criteria]
    resolved = {goal = "max", range = [0, 1], limit = 0.6}
    cost = {goal = "min", range = [0, 1], limit = 0.5}"""
    page = written(criteria, public_data / "cases/swebench.csv", "--keep", "repo")
    assert "gpt-5-mini" in page.select(".answers section")[1].get_text()
    # It resolves 299 of 500.
    assert "breaks limit by 0.002" in {r[0]: r[1] for r in rows(page.table)}["gpt-5-mini"]


def test_automl_keeps_two_digits_and_advises_only_flags_that_report_has(written, public_data):
    criteria = '[criteria]\nmetric_error = {goal = "min"}\ntime_infer_s = {goal = "min"}'
    results = public_data / "exports/automl_benchmark.csv"
    page = written(criteria, results, "--candidate", "framework", "--missing", "worst")
    assert "14" in [best.get_text() for best in page.table("strong")]  # the mean is 14.46
    for terms in page.select(".terms"):
        terms.decompose()
    flags = {flag.replace("-", "_") for flag in re.findall(r"--(\w[-\w]+)", page.main.get_text())}
    assert flags <= set(report.__annotations__)
