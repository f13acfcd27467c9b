"""The `[results]` table of a criteria file."""

import json

import pytest

import mceval
from mceval import InputError
from mceval.criteria.settings import overruled

ROWS = [
    f"{net},{draw},{level + draw / 64}"
    for net, level in (("oak", 0.75), ("elm", 0.5), ("cheat", 0.875))
    for draw in range(6)
]
CRITERIA = '[criteria.acc]\ngoal = "max"\nrange = [0, 1]\nlimit = 0.6\n'
SETTINGS = (
    'candidate = "net"\nrun = "draw"\nexclude = ["cheat"]\ndesign = "paired"\nmissing = "drop"'
)


@pytest.fixture
def files(tmp_path):
    """The results, in which elm lacks one value, and criteria with these settings."""

    def make(settings=SETTINGS):
        rows = [row if row != "elm,0,0.5" else "elm,0," for row in ROWS]
        (tmp_path / "r.csv").write_text("\n".join(["net,draw,acc", *rows]))
        (tmp_path / "c.toml").write_text(f"[results]\n{settings}\n{CRITERIA}")
        return tmp_path / "r.csv", tmp_path / "c.toml"

    return make


def test_it_reaches_every_function(files):
    found = mceval.decide(*files())
    assert (found.pick, found.design.name, found.n) == (("oak",), "paired", 5)
    assert list(mceval.score(*files()).to_frame().index) == ["oak", "elm"]
    assert mceval.check(*files(), "oak").outcome == "pass"
    assert mceval.plan(*files()).have == 5
    assert len(mceval.table(*files()).to_frame()) == 2


@pytest.mark.parametrize(
    "command", ["score", "compare", "decide", "check --new oak", "plan", "table"]
)
def test_it_reaches_every_command(cli, files, command):
    results, criteria = files()
    done = cli(*command.split(), results, "--criteria", criteria)
    assert done.code == 0, done.err
    assert done.err.startswith("Read 2 candidates × 6 runs")


def test_it_reaches_the_report(cli, files, tmp_path):
    results, criteria = files()
    assert cli("report", results, "--criteria", criteria, "--out", tmp_path / "out").code == 0
    record = json.loads((tmp_path / "out" / "record.json").read_text())
    assert (record["design"], record["missing"]) == ("paired", "drop")
    assert record["reading"]["exclude"] == ["cheat"]


def test_a_flag_or_an_argument_overrules_it(cli, files):
    results, criteria = files()
    done = cli(
        "decide",
        results,
        "--criteria",
        criteria,
        "--dataset",
        "draw",
        "--design",
        "datasets",
    )
    assert done.err.startswith("Read 2 candidates × 6 data sets")
    assert done.out.startswith("Pick oak")
    assert mceval.decide(results, criteria, test_fraction=0.25).design.name == "resampled"
    with pytest.raises(InputError, match="acc is missing for elm"):
        mceval.decide(results, criteria, missing="error")


def test_an_exclusion_adds_to_those_of_the_file(cli, files):
    results, criteria = files()
    results.write_text(results.read_text() + "".join(f"\nash,{draw},0.7" for draw in range(6)))
    done = cli("decide", results, "--criteria", criteria, "--exclude", "elm")
    assert done.err.startswith("Read 2 candidates × 6 runs")
    assert done.out.startswith("Pick oak")


@pytest.mark.parametrize("key", ["exclude", "keep", "percent"])
def test_lists_of_names_add_up(key):
    assert overruled({key: "a"}, {key: ["b", "a"]}) == {key: ["a", "b"]}


def test_a_table_that_was_read_without_it_is_refused(files):
    results, criteria = files()
    with pytest.raises(InputError, match=r"exclude = .*read without that"):
        mceval.decide(mceval.read_results(results, candidate="net", run="draw"), criteria)
    table = mceval.read_results(results, candidate="net", run="draw", exclude="cheat")
    assert mceval.decide(table, criteria).pick == ("oak",)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('canddate = "net"', "Did you mean 'candidate'"),
        ('wide = "no"', "true or false"),
        ("candidate = 1.5", "a name in quotes"),
        ('test_fraction = "0.3"', "a number between 0 and 1"),
        ('run = "draw"\nRun = "net"', "sets run twice"),
    ],
)
def test_a_slip_is_named(files, settings, cause):
    with pytest.raises(InputError, match=cause):
        mceval.read_criteria(files(settings)[1])


def test_percentages_that_were_kept_as_they_are_do_not_beat_fractions(tmp_path):
    rows, criteria = {"model": ["oak", "elm"], "accuracy": [0.91, 62]}, tmp_path / "needs.toml"
    criteria.write_text('[results]\npercent = "accuracy"\n[criteria.accuracy]\ngoal = "max"\n')
    with pytest.raises(InputError, match=r"percent = .*read without that"):
        mceval.decide(mceval.read_results(rows, keep="accuracy"), criteria)
    for table in rows, mceval.read_results(rows, percent="accuracy"):
        assert mceval.decide(table, criteria).pick == ("oak",)
