"""A design and a statistic that the library has never heard of reach every command."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval import Criterion
from mceval.criteria.statistic_names import TITLES
from mceval.estimates.designs.design import DESIGNS, Design
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.sample import Sample, split_by_candidate
from mceval.estimates.statistics.statistic import STATISTICS, Statistic

# A series in which each of 8 days has a level of its own, and 24 hourly rows.
RNG = np.random.default_rng(0)
DAYS = {"a": np.linspace(4, 6, 8), "b": np.linspace(6.6, 4.4, 8)}
HOURS = pd.concat(
    pd.DataFrame({"candidate": name, "run": range(192), "load": np.repeat(levels, 24)})
    for name, levels in DAYS.items()
).assign(tokens=np.tile(RNG.integers(1, 9, 192), 2))
LOAD = Criterion("load", "min", range=(0, 20), limit=5.4, margin=0.2)


@pytest.fixture
def _days():
    class Days(Design, name="days"):
        """The method of batch means, for a series whose neighbours depend on each other."""

        unit, paired = "day", True

        @classmethod
        def stated(cls, table, test_fraction):
            return cls("days", "the rows are hours")

        def samples(self, grid):
            hour = grid.table["run"].astype(int).to_numpy()
            whole = Sample(hour, hour // 24, hour.max() // 24 + 1)
            return split_by_candidate(grid.table, whole, paired=True)

    yield
    del DESIGNS["days"]


@pytest.fixture
def _weighted():
    class Weighted(Statistic, name="weighted", title="mean by tokens"):
        """It takes two columns."""

        @property
        def names(self):
            return [self.criterion.source, "tokens"]

        def estimate(self, values, sample):
            return mean_estimate(*sample.mean(values[:, 0], values[:, 1]))

    yield
    del STATISTICS["weighted"], TITLES["weighted"]


@pytest.mark.usefixtures("_days")
def test_a_new_design_reaches_every_command(cli, tmp_path):
    """The days' means are the units, so SciPy's t-tests of those eight give every answer."""
    meets = stats.ttest_1samp(DAYS["a"], 5.4, alternative="greater").pvalue
    decision = mceval.decide(HOURS, LOAD, design="days")
    assert decision.p_meets()["load"]["a"] == pytest.approx(meets, abs=0.005)
    assert "over 8 days" in decision.methods
    checked = mceval.check(HOURS, LOAD, "a", "b", design="days").to_frame()
    within = stats.ttest_rel(DAYS["a"], DAYS["b"] + 0.2, alternative="greater").pvalue
    assert checked["probability"].tolist() == pytest.approx([meets, within], abs=1e-4)
    table = mceval.table(HOURS, LOAD, design="days")
    interval = stats.ttest_1samp(DAYS["a"], 0).confidence_interval()
    assert table.to_frame().iloc[0][["low", "high"]].tolist() == pytest.approx(interval)
    assert "over 8 days" in table.caption
    plan = mceval.plan(HOURS, LOAD, "a", design="days")
    assert (plan.unit, plan.have) == ("day", 8)
    HOURS.to_csv(path := tmp_path / "hours.csv", index=False)
    found = cli("compare", path, "--metric", "load", "--design", "days", "--format", "json")
    [pair] = json.loads(found.out)["pairs"]
    assert pair["pvalue"] == pytest.approx(stats.ttest_rel(*DAYS.values()).pvalue)


@pytest.mark.usefixtures("_weighted")
@pytest.mark.parametrize("design", ["paired", "independent", "cases"])
def test_a_new_statistic_reaches_every_command(design):
    criterion = Criterion("load", "min", limit=5.4, statistic="weighted")
    a = HOURS[HOURS["candidate"] == "a"]
    expected = pytest.approx(np.average(a["load"], weights=a["tokens"]))
    table = mceval.table(HOURS, criterion, design=design)
    assert table.to_frame()["estimate"].iloc[0] == expected
    assert "the mean by tokens of load" in table.caption
    assert mceval.decide(HOURS, criterion, design=design).means()["load"]["a"] == expected
    assert (
        mceval.check(HOURS, criterion, "a", design=design).to_frame()["observed"].item() == expected
    )
    compared = mceval.compare(HOURS, "load", statistic="weighted", design=design)
    assert compared.candidates["estimate"]["a"] == expected
    assert mceval.score(HOURS, criterion).violations["b"][0].value > 5.4


def test_an_unknown_statistic_is_refused_by_name():
    with pytest.raises(mceval.InputError, match=r"'load'.*'mode'.*mean, median, iqm"):
        mceval.score(HOURS, Criterion("load", "min", statistic="mode"))


def test_a_design_must_say_whether_it_is_paired():
    class Vague(Design):
        pass

    assert "paired" in Vague.__abstractmethods__
