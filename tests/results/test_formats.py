"""Packed files, folders, LaTeX and JSON. Expected tables are written out from the input."""

import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mceval import InputError, read_results
from mceval.reports.formats import latex_table
from mceval.results.reader import limits

EXPECTED = {"candidate": ["oak", "elm"], "acc": [0.5, 0.75]}
FRAME = pd.DataFrame(EXPECTED)
RECORDS = [{"model": "oak", "acc": 0.5}, {"model": "elm", "acc": 0.75}]


@pytest.mark.parametrize("packing", ["gz", "bz2", "xz", "zip", "zst", "tar", "tar.gz"])
def test_every_packing_that_pandas_writes(tmp_path, packing):
    for name, acc in zip(*EXPECTED.values(), strict=True):
        pd.DataFrame({"fold": [1], "acc": [acc]}).to_csv(tmp_path / f"{name}.csv.{packing}")
    assert read_results(tmp_path)[::-1][list(EXPECTED)].to_dict("list") == EXPECTED


def test_the_unpacked_size_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"fold,acc\n1,1" + b"\n" * 600))
    assert len(read_results(tmp_path)) == 1
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(b"fold,acc\n1,1" + b"\n" * 600))
    (tmp_path / "c.csv.gz").write_bytes(gzip.compress(b"fold,acc\n1,1" + b"\n" * 1000))
    for source in (tmp_path, tmp_path / "c.csv.gz"):
        with pytest.raises(InputError, match="limit of 1,000 bytes"):
            read_results(source)


def test_a_packed_file_that_was_cut_short(tmp_path):
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(FRAME.to_csv().encode())[:-9])
    with pytest.raises(InputError, match="cannot unpack"):
        read_results(path)


def test_a_folder_for_each_model(tmp_path):
    for name, acc in zip(*EXPECTED.values(), strict=True):
        (tmp_path / name).mkdir()
        history = [{"step": 1, "loss": 2}, {"step": 2, "loss": 1}]
        (tmp_path / name / "metrics.json").write_text(json.dumps({"acc": acc, "log": history}))
    (tmp_path / "README.md").write_text("Our runs")
    (tmp_path / ".hidden.csv").write_text("x")
    table = read_results(tmp_path)
    assert table[::-1][list(EXPECTED)].to_dict("list") == EXPECTED
    assert table.attrs["notes"][0].endswith("README.md.")


def test_folders_of_several_files(tmp_path):
    for name in ("oak/1", "oak/2", "elm/1", "elm/2"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.json").write_text('{"acc": 0.5}')
    with pytest.raises(InputError, match='candidate="folder", run="file"'):
        read_results(tmp_path)
    table = read_results(tmp_path, candidate="folder", run="file")
    assert list(table["candidate"] + table["run"]) == ["elm1", "elm2", "oak1", "oak2"]


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="holds no file of results"):
        read_results(tmp_path)


def test_a_papers_table(sample):
    table = read_results(sample("paper-table.tex"))
    assert table.to_numpy().tolist() == [
        ["oak", "bowl", 0.2, 0.1],
        ["elm", "bowl", 0.1, 0.1],
        ["oak", "ridge", 3, 0.4],
        ["elm", "ridge", 2, 0.3],
    ]


PAPER = r"""
\begin{table}[t] \caption{Results, 1 of 2} \resizebox{\linewidth}{!}{%
\begin{tabular}{@{}l p{2cm} *{4}{c}@{}} \toprule
 & & \multicolumn{2}{c}{Na\"ive~\cite{a,b}} & \multicolumn{2}{c}{$\alpha$-Net} \\
\cmidrule(lr){3-4} \cmidrule(lr){5-6}
Dataset & Run & Acc & Loss & Acc & Loss \\ \midrule % a & remark \\
\multirow{2}{*}{R\&D} & 1 & $91.2_{\pm 0.3}$ & $1.5\times10^{-3}$
 & {\bf 93}$^\dagger$ & \underline{$-$2} \\[2pt]
 & 2 & \cellcolor{gray!20}90 & -- & \best{94} & 1{,}000.5 \\
\bottomrule
\end{tabular}} \end{table}
"""


def test_latex_as_papers_write_it(read):
    table = read(PAPER).fillna(-9)
    assert table[["candidate", "dataset", "run", "Acc", "Loss"]].to_numpy().tolist() == [
        ["Naïve", "R&D", "1", 91.2, 0.0015],
        ["α-Net", "R&D", "1", 93, -2],
        ["Naïve", "R&D", "2", 90, -9],
        ["α-Net", "R&D", "2", 94, 1000.5],
    ]


def test_several_latex_tables_or_half_of_one(read, refusal):
    two = PAPER + FRAME.to_latex(index=False)
    assert "the tables 1 and 2" in refusal(two)
    assert read(two, sheet="2").to_dict("list") == EXPECTED
    assert r"no \end{tabular}" in refusal(PAPER[:200])
    assert "braces" in refusal(PAPER.replace("{94}", "{94"))


@given(st.lists(st.text("ab&%$#_{}\\~^<>|[]*αΩ", max_size=6), min_size=1, max_size=3, unique=True))
def test_our_own_latex_reads_back(names):
    written = {"candidate": [f"x{name}" for name in names], "acc": [-0.5] * len(names)}
    assert read_results(io.StringIO(latex_table(pd.DataFrame(written)))).to_dict("list") == written


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_json(orient="split"),
        FRAME.set_index("candidate").to_json(orient="split"),
        FRAME.to_json(orient="table"),
        '"model" "acc"\n"1" "oak" 0.5\n"2" "elm" 0.75\n',
        "acc\tf1\noak\t0.5\t1\nelm\t0.75\t1\n",
        "model   acc\noak     0.5\nelm    0.75\n",
        "| model | acc |\n|--|--|\n| `oak` | *0.5* |\n| **elm** | **0.75** |",
    ],
)
def test_more_ways_to_save_a_table(read, text):
    assert read(text)[list(EXPECTED)].to_dict("list") == EXPECTED


def test_a_groupby_in_excel_reads_as_its_csv(read):
    runs = pd.DataFrame({"model": list("aabb"), "acc": [0.5, 0.7, 0.1, 0.2]})
    summary, file = runs.groupby("model")[["acc"]].agg(["mean", "std"]), io.BytesIO()
    summary.to_excel(file)
    for table in (read(file.getvalue()), read(summary.to_csv())):
        assert dict(zip(table["candidate"], table["acc"], strict=True)) == pytest.approx(
            {"a": 0.6, "b": 0.15}
        )


def test_parquet_with_lists_and_structs(read):
    frame = FRAME.assign(sizes=[[1, 2], [3]], more=[{"f1": 0.1}, {"f1": 0.2}])
    assert list(read(frame.to_parquet())["more.f1"]) == [0.1, 0.2]


@pytest.mark.parametrize(
    ("whole", "path"),
    [
        ({"name": "suite", "version": 1.5, "runs": RECORDS}, "runs"),
        ({"runs": RECORDS}, "runs"),
        ({"host": {"cpus": 2}, "out": {"runs": RECORDS, "n": 2}}, "out.runs"),
        ({"meta": {"n": 2}, "scores": {"oak": {"acc": 0.5}, "elm": {"acc": 0.75}}}, "scores"),
    ],
)
def test_json_of_no_known_shape_is_refused_with_its_lists(read, refusal, whole, path):
    assert f'sheet="{path}"' in refusal(json.dumps(whole))
    assert read(json.dumps(whole), sheet=path).to_dict("list") == EXPECTED


def test_jmh_as_json_reads_as_its_csv(read, sample):
    runs = [
        {
            "benchmark": row["Benchmark"],
            "mode": row["Mode"],
            "params": {"size": str(row["Param: size"])},
            "primaryMetric": {"score": row["Score"], "scoreUnit": row["Unit"]},
        }
        for row in pd.read_csv(sample("benchmark-and-param.csv")).to_dict("records")
    ]
    table = read(json.dumps(runs))
    assert list(table["Score"]) == [90.5, 8.5, 70.5, 6.5]
    assert list(table["dataset"]) == ["10", "100"] * 2


@pytest.mark.parametrize(
    ("whole", "path"),
    [
        ({"host": "x", "cpus": 2, "rows": [["model", "acc"], ["oak", 0.5], ["elm", 0.75]]}, "rows"),
        ({"config": {"lr": 1}, "out": {"model": ["oak", "elm"], "acc": [0.5, 0.75]}}, "out"),
        ({"host": "x", "cpus": 2, "oak": {"acc": 0.5}, "elm": {"acc": 0.75}}, "."),
        ([{"cpus": 2, "all": [{"name": "oak", "acc": 0.5}, {"name": "elm", "acc": 0.75}]}], "all"),
    ],
)
def test_no_table_in_json_is_flattened_into_one_candidate(read, refusal, whole, path):
    assert f'sheet="{path}"' in refusal(json.dumps(whole))
    assert read(json.dumps(whole), sheet=path).to_numpy().tolist() == [["oak", 0.5], ["elm", 0.75]]


def test_only_a_list_that_can_be_read_is_advised(refusal):
    runs = [{"model": "oak", "acc": 0.5}, {"model": "elm", "acc": 0.75}]
    message = refusal(json.dumps({"host": "x", "caches": [{"size": 32}] * 3, "runs": runs}))
    assert "'caches' (3 entries)" in message
    assert 'sheet="runs"' in message
    assert 'sheet="caches"' not in message


def test_one_models_file_may_hold_lists_of_settings(read):
    whole = {"model_name": "oak", "out": {"qa": {"acc": 0.5}}, "steps": [{"name": "a"}] * 2}
    assert list(read(json.dumps(whole))["out.qa.acc"]) == [0.5]


def test_the_json_that_pandas_writes_by_default(read):
    frame = pd.DataFrame({"acc": [0.5, 0.75], "time": [1, 2]}, index=["oak", "elm"])
    assert read(frame.to_json()).to_numpy().tolist() == [["oak", 0.5, 1], ["elm", 0.75, 2]]


def test_init_does_not_pass_over_a_list_of_scores(cli, tmp_path):
    rows = [{"model": "a", "acc": [0.9, 0.8], "time": 3}, {"model": "b", "acc": [0.5], "time": 1}]
    (path := tmp_path / "runs.json").write_text(json.dumps(rows))
    assert (done := cli("init", path)).code == 2
    assert "is a list" in " ".join(done.err.split())


def test_a_groupby_in_a_workbook_keeps_its_last_name(tmp_path):
    runs = pd.DataFrame({"model": list("aabb"), "acc": [1, 3, 4, 4]})
    runs.groupby("model")[["acc"]].agg(["mean", "var"]).to_excel(tmp_path / "runs.xlsx")
    assert list(read_results(tmp_path / "runs.xlsx")["acc_var"]) == [2, 0]


def tabular(columns, body):
    return rf"\begin{{tabular}}{{{columns}}}{body}\end{{tabular}}"


@pytest.mark.parametrize(
    "text",
    [
        tabular("lr@{.}l", r"Model & \multicolumn{2}{c}{acc}\\ a & 91&25\\ b & 0&001"),
        tabular("lc", r"Model & acc\\ \multicolumn{2}{l}{Ours}\\ a & 91.25$^{a}$\\ b & $10^{-3}$"),
        tabular("lc", r"Model & acc\\ a & 91.25\footnotemark[1]\\ b & 0.001"),
        "Model & acc \\\\\n\\midrule\na & 91.25 \\\\\nb & 0.001 \\\\\n",
        pd.DataFrame({"model": ["a", "b"], "acc": [91.25, 0.001]}).to_latex(longtable=True),
    ],
)
def test_latex_as_it_prints(read, text):
    assert read(text, keep="acc")[["candidate", "acc"]].to_numpy().tolist() == [
        ["a", 91.25],
        ["b", 0.001],
    ]


@pytest.mark.parametrize("cell", [r"\result{91.2}{3}", r"\frac{1}{2}", r"91{\tiny 300}"])
def test_latex_markup_never_joins_two_numbers(refusal, cell):
    assert "is not a number" in refusal(tabular("lc", rf"Model & acc\\ a & {cell}\\ b & 80"))
