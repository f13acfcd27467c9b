"""Two models: one resolves 71% of the cases, and the other 60% at a sixteenth of the cost."""

import pandas as pd
import pytest

from mceval import Criterion, decide

CASES = pd.DataFrame(
    [
        {"model": model, "item": item, "resolved": item < solved, "cost": cost}
        for model, solved, cost in (("large", 71, 0.64), ("small", 60, 0.04))
        for item in range(100)
    ]
)
RESOLVED = Criterion("resolved", "max", range=(0, 1))


def test_a_cost_without_weight_is_named():
    found = decide(CASES, [RESOLVED, Criterion("cost", "min", weight=0)], draws=1000)
    assert found.pick == ("large",)
    assert "small is cheaper (cost 0.04 against 0.64)" in found.verdict


def test_a_cost_with_a_limit_is_settled():
    found = decide(CASES, [RESOLVED, Criterion("cost", "min", weight=0, limit=1)], draws=1000)
    assert "cheaper" not in found.verdict


def test_in_a_tie_the_cheaper_is_named():
    table = {"model": ["slow", "fast"], "acc": [0.9, 0.9], "time": [9, 1]}
    verdict = decide(table, [Criterion("acc", "max"), Criterion("time", "min", weight=0)]).verdict
    assert "fast is cheaper (time 1 against 9)" in verdict
    assert "either will do" not in verdict


@pytest.mark.parametrize(("weight", "decides"), [(1, True), (0.5, True), (0.05, False)])
def test_a_range_that_nobody_stated(weight, decides):
    # From 0, small loses 0.11 on resolved and gains 15/16 of the weight on cost.
    criteria = [Criterion("resolved", "max"), Criterion("cost", "min", weight=weight)]
    assert ("a range that nobody stated" in decide(CASES, criteria, draws=1000).verdict) == decides
