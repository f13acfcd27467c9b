"""Files on which a guess would decide the answer. Each winner can be read off its file."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from mceval import Criterion, InputError, decide, read_results
from mceval.results.reader import files

ASKED = Path(__file__).parent / "asked"


@pytest.mark.parametrize(
    ("name", "answer", "shape"),
    [
        ("percent-and-fraction", "--percent accuracy", "3 candidates × 4 data sets"),
        ("truth-with-suffix", "--truth true_3c", "2 candidates × 20 cases"),
        ("wide-with-words", "--wide --case filename --case domain", "3 candidates × 12 cases"),
        ("run-name-holds-dataset", "--candidate model --candidate pool", "4 candidates × 3 data"),
        ("grid-without-names", "--candidate row", "24 candidates"),
        ("fitness-and-settings", "--candidate row", "5 candidates"),
        ("two-columns-name-the-problem", "--dataset depth --dataset backend", "2 candidates × 6"),
        ("free-text-as-candidate", "--case query_id --case episode", "3 candidates × 12 cases"),
    ],
)
def test_a_question_shows_the_columns_and_offers_the_answer(cli, advised, name, answer, shape):
    asked = cli("init", path := ASKED / f"{name}.csv")
    assert (asked.code, asked.out) == (2, "")
    assert "The columns are " in asked.err
    assert answer.split() in (ways := advised(asked.err))
    assert len(ways) <= 4
    assert cli("init", path, *answer.split()).err.startswith(f"Read {shape}")


def test_the_trials_of_a_search_are_offered_as_rows(cli, advised):
    ways = advised(cli("init", ASKED / "fitness-and-settings.csv").err)
    assert ways == [["--candidate", "row"], ["--candidate", "file", "--run", "row"]]


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("lr,mmlu,arc\n0.1,0.61,0.52\n0.01,0.64,0.55", 'candidate=["lr"]'),
        ("lr,fitness\n0.012345,0.61\n0.054321,0.64", 'candidate=["lr"]'),
        ("alpha,beta,gamma\n0.61,0.62,0.63\n0.71,0.72,0.74", "wide=True"),
    ],
)
def test_settings_and_columns_are_offered_where_they_fit(refusal, text, way):
    assert way in refusal(text)


@pytest.mark.parametrize(
    ("arguments", "best"),
    [
        ("percent-and-fraction.csv --percent accuracy", "oak"),
        ("two-header-rows.tex", "oak"),
        ("bold-minimum.tex --minimize value", "oak"),
        ("skill-score-cancels.csv --minimize brier_ipcw", "oak"),
        ("objective-left-off.csv --minimize Value", "1"),
        ("fitness-and-settings.csv --candidate row --maximize fitness", "2"),
        ("flag-called-candidate.csv", "elm"),
        ("nested-leaderboard.json --sheet boards.main.results", "oak"),
    ],
)
def test_the_answer_is_typed_once(unedited, arguments, best):
    name, *flags = arguments.split()
    assert unedited(ASKED / name, *flags)[1]["best"] == [best]


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("bold-minimum.tex", "value"),
        ("skill-score-cancels.csv", "brier_ipcw"),
        ("objective-left-off.csv", "Value"),
    ],
)
def test_a_goal_that_is_left_open_is_refused_by_name(cli, tmp_path, name, metric):
    (criteria := tmp_path / "c.toml").write_text(cli("init", ASKED / name).out, encoding="utf-8")
    for command in ("score", "decide", "plan", "table"):
        done = cli(command, ASKED / name, "--criteria", criteria)
        assert done.code == 2
        assert f"""Criterion {metric!r}: its goal is still "?".""" in done.err


@pytest.mark.parametrize(
    ("name", "count"), [("router.csv", 4), ("weight-as-candidate.csv", 2), ("k6-summary.json", 1)]
)
def test_the_candidates_are_the_real_ones(name, count):
    assert read_results(ASKED / name)["candidate"].nunique() == count


def test_true_labels_with_a_suffix():
    table = read_results(ASKED / "truth-with-suffix.csv", truth="true_3c")
    right = (table["truth"] == table["prediction"]).groupby(table["candidate"]).mean()
    assert right.to_dict() == {"oak": 0.85, "elm": 0.75}


def test_a_column_of_scores_that_is_not_named_like_the_others(read, refusal):
    text = (ASKED / "weight-as-candidate.csv").read_text().replace("test_weight", "income")
    assert "'income' could be predictions" in refusal(text)
    assert set(read(text, exclude="income")["candidate"]) == {"oak", "elm"}


def test_candidates_in_columns_of_percents_and_of_fractions(read, refusal):
    text = "dataset,oak,ash\nnorth,0.91,62\nsouth,0.88,58.5\n"
    assert "holds both 0.91" in refusal(text)
    assert list(read(text, percent="value")["value"]) == [0.91, 0.62, 0.88, 0.585]
    assert list(read("model,acc (%)\na,0.8\nb,45")["acc (%)"]) == [0.8, 45]


@pytest.mark.parametrize("name", ["exact_match", "pass@1", "resolved", "mAP", "top1", "test_score"])
def test_a_score_of_any_name_in_percents_and_in_fractions(read, refusal, name):
    text = f"model,{name}\noak,0.91\nelm,62\n"
    assert "holds both 0.91" in refusal(text)
    assert list(read(text, percent=name)[name]) == [0.91, 0.62]
    assert list(read(f"model,{name}\noak,0.91\nash,4.5\nelm,62\n")[name]) == [0.91, 4.5, 62]


@pytest.mark.parametrize("key", ["dataset", "seed", "case"])
def test_a_maximized_column_of_unknown_meaning_in_percents_and_in_fractions(
    cli, advised, unedited, tmp_path, key
):
    rows = [f"oak,{n},{0.9 + n / 999}\nelm,{n},{60.5 + n / 7}" for n in range(8)]
    (path := tmp_path / "r.csv").write_text("\n".join([f"model,{key},mmlu", *rows]))
    (criteria := tmp_path / "c.toml").write_text('[criteria.mmlu]\ngoal = "max"')
    design = ["--design", "paired"] if key == "seed" else []
    for command, *flags in (
        ["init", "--maximize", "mmlu", *design],
        ["compare", "--maximize", *design],
        ["decide", "--criteria", criteria, *design],
        ["score", "--criteria", criteria],
    ):
        asked = cli(command, path, *flags)
        assert (asked.code, asked.out) == (2, "")
        assert advised(asked.err) == [["--percent", "mmlu"], ["--keep", "mmlu"]]
    for answer, best in (("--percent", "oak"), ("--keep", "elm")):
        assert unedited(path, "--maximize", "mmlu", answer, "mmlu", *design)[1]["best"] == [best]


@pytest.mark.parametrize(
    ("name", "low", "goal"),
    [("C", 0.5, "max"), ("wins", 1, "max"), ("speedup", 0.9, "max"), ("drift", 0.5, "min")],
)
def test_other_columns_may_lie_on_both_sides_of_1(read, name, low, goal):
    table = read(f"model,acc,{name}\noak,0.9,{low}\nelm,0.8,60\n")
    assert decide(table, Criterion(name, goal)).pick == ("elm" if goal == "max" else "oak",)


def test_each_metric_takes_its_own_column_of_units(read):
    table = read("model,time,time_unit,load_time,load_time_unit\noak,1,s,900,ms\nelm,5,ms,2,s\n")
    assert list(table["time"]) == [1, 0.005]
    assert list(table["load_time"]) == [0.9, 2]
    summary = read_results(ASKED.parent / "exports" / "jmh-gc.csv").attrs["summary"]
    assert "gc.alloc.rate (MB/sec), gc.alloc.rate.norm (B/op)" in summary


def test_what_cannot_be_read_is_told_what_to_save(tmp_path):
    with pytest.raises(InputError, match="Export the table of runs"):
        read_results(ASKED / "chart-export.csv")
    (path := tmp_path / "results.rda").write_bytes(gzip.compress(b"RDX3\nX\n"))
    with pytest.raises(InputError, match=r"write\.csv"):
        read_results(path)


def as_tar(content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("runs.csv")).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def as_zip(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("runs.csv", content)
    return buffer.getvalue()


PACKINGS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
    "zip": as_zip,
    "tar": as_tar,
    "tar.gz": lambda content: gzip.compress(as_tar(content), compresslevel=0),
}


@pytest.mark.parametrize("suffix", PACKINGS)
def test_a_packed_file_that_is_cut_or_damaged(tmp_path, suffix):
    values = np.random.default_rng(0).random(20_000)
    text = "model,run,loss\n" + "".join(f"a,{run},{value}\n" for run, value in enumerate(values))
    (path := tmp_path / f"runs.csv.{suffix}").write_bytes(whole := PACKINGS[suffix](text.encode()))
    assert len(read_results(path)) == 20_000
    middle = len(whole) // 2
    broken = [whole[:middle]]
    if suffix != "tar":
        broken.append(whole[:-3])
    if suffix not in ("tar", "zst"):  # these two were written without a checksum of the content
        broken.append(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
    for content in broken:
        path.write_bytes(content)
        with pytest.raises(InputError, match="cannot unpack it"):
            read_results(path)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_packed_file_of_several_streams(tmp_path, suffix):
    first, second = map(PACKINGS[suffix], (b"model,loss\nelm,2\n", b"oak,1\n"))
    (path := tmp_path / f"runs.csv.{suffix}").write_bytes(first + second)
    assert list(read_results(path)["loss"]) == [2, 1]
    for rest in (second[:1], second[:-3], b"?" + second[1:]):
        path.write_bytes(first + rest)
        with pytest.raises(InputError, match="cannot unpack it"):
            read_results(path)


def test_padding_between_streams_hides_none_of_them(tmp_path):
    streams = map(lzma.compress, (b"model,loss\nelm,2\n", b"oak,1\n"))
    (path := tmp_path / "runs.csv.xz").write_bytes(b"".join(own + bytes(16) for own in streams))
    assert list(read_results(path)["loss"]) == [2, 1]


@pytest.mark.parametrize("suffix", ["bz2", "xz"])
def test_unpacking_stops_just_past_the_limit(tmp_path, suffix):
    (path := tmp_path / f"runs.csv.{suffix}").write_bytes(PACKINGS[suffix](b"1" * 600) * 3)
    assert [len(files.read(path, most)) for most in (599, 600, 1000, 1800)] == [
        600,
        601,
        1001,
        1800,
    ]


def test_a_candidate_that_always_scores_the_floor_is_no_summary():
    scores = {
        "tree": [0.8123, 0, 0.7741, 0],
        "rules": [0, 0.6934, 0.7215, 0.8402],
        "bayes": [0.7519, 0.7088, 0, 0.6677],
        "network": [0, 0, 0, 0],
    }
    table = pd.DataFrame(scores).rename_axis("run").reset_index().melt("run", var_name="candidate")
    assert set(read_results(table)["candidate"]) == set(scores)


def test_zeros_may_pad_a_gzip_file(tmp_path):
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"model,acc\na,0.5") + bytes(512))
    assert list(read_results(path)["acc"]) == [0.5]


@pytest.mark.parametrize("name", ["error_rate", "wer"])
def test_small_percents_beside_fractions(read, refusal, name):
    text = f"model,{name}\noak,0.03\nelm,1.5"
    assert "holds both 0.03" in refusal(text)
    assert list(read(text, percent=name)[name]) == [0.03, 0.015]
    assert list(read(text.replace("0.03", "0.9"))[name]) == [0.9, 1.5]


@pytest.mark.parametrize(("name", "values"), [("wer", [0.9, 2.4, 3.5]), ("cer", [0.8, 4.4, 12.5])])
def test_plain_percentages_may_start_below_1(read, name, values):
    rows = (f"m{place},{value}" for place, value in enumerate(values))
    assert list(read("\n".join([f"model,{name}", *rows]))[name]) == values
