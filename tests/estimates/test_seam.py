"""A design that the library has never heard of reaches every command."""

import json

import pandas as pd
import pytest
from scipy import stats

import mceval
from mceval.estimates.designs.design import DESIGNS, Design
from mceval.estimates.designs.independent import Independent

A, B = [0.1, 0.2, 0.3, 0.4, 0.5], [0.11, 0.22, 0.31, 0.42, 0.51]
RUNS = pd.DataFrame({"candidate": [*"aaaaabbbbb"], "run": [*range(5)] * 2, "gain": A + B})


@pytest.fixture
def _requests():
    class Requests(Design, name="requests"):
        unit, paired, default_test, why_that_test = "request", False, "welch", "we used Welch's"
        samples, draws = Independent.samples, Independent.draws

        @classmethod
        def stated(cls, table, test_fraction):
            return cls("requests", "each row is a request")

        def how_drawn(self, n):
            return f"We drew from {n} requests."

        def cautions(self, n):
            return []

    yield
    del DESIGNS["requests"]


@pytest.mark.usefixtures("_requests")
def test_an_unpaired_design_is_never_paired(cli, tmp_path):
    """Paired by position, b would win every run, and be best with a probability over 99%."""
    decision = mceval.decide(RUNS, mceval.Criterion("gain", "max"), design="requests")
    assert decision.to_frame()["p_best"]["b"] == pytest.approx(0.55, abs=0.02)
    assert "5 requests" in decision.methods
    RUNS.to_csv(tmp_path / "runs.csv", index=False)
    found = json.loads(
        cli("compare", tmp_path / "runs.csv", "--design", "requests", "--format", "json").out
    )
    assert found["pairs"][0]["pvalue"] == pytest.approx(stats.ttest_ind(A, B, equal_var=False)[1])
    assert "n = 5 requests each" in found["methods"]


def test_a_design_must_say_whether_it_is_paired():
    class Vague(Design):
        pass

    assert "paired" in Vague.__abstractmethods__
