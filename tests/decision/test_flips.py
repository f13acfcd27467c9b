"""Flips against algebra by hand, and against scoring again with the changed criteria."""

import re
import tomllib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mceval
from mceval import Criterion

CRITERIA = [
    Criterion("x", "max", 3, (0, 1), limit=0.2),
    Criterion("y", "min", 2, (0, 1), limit=0.7),
    Criterion("z", "max", 1, (0, 1)),
]


def test_the_papers_nearest_flip(table1, table3):
    """NaiveBayesNominal leads by 0.74/6 on the rest: w = (1 − w)·0.74/6, so w = 0.74/6.74."""
    decision = mceval.decide(table1, table3)
    flip = decision.flips[0]
    assert (flip.criterion, flip.to) == ("exp", ("NaiveBayesNominal",))
    assert flip.weight == pytest.approx(0.74 / 6.74)
    assert "falls below 0.1098" in decision.why_not("naivebayesnominal")
    assert "worse on exp" in decision.why_not("NaiveBayesNominal")
    assert "TPR 0.54 is 0.16 below" in decision.why_not("DecisionStump")


def test_the_papers_nearest_limit(table1, table3):
    flip = mceval.decide(table1, table3).limit_flips[0]
    assert (flip.criterion, flip.limit, flip.tighter) == ("tpr", 0.72, True)
    assert flip.to == ("NaiveBayesNominal",)


def test_a_tie_breaks_at_the_stated_weight():
    results = pd.DataFrame({"candidate": ["a", "b"], "x": [1, 0], "y": [0, 1]})
    flips = mceval.decide(results, [Criterion("x", "max"), Criterion("y", "max")]).flips
    assert {(flip.weight, flip.to) for flip in flips} == {(0.5, ("a",)), (0.5, ("b",))}
    assert str(flips[0]) == "b wins if the weight of x falls below 0.5 (write weight = 0.99)"


def random_results(seed):
    """Tenths, for ties and lines that cross in one point; on one data set or on three."""
    index = pd.MultiIndex.from_product([[*"abcde"], range(1 + seed % 2 * 2)])
    values = np.random.default_rng(seed).integers(0, 11, (len(index), 3)) / 10
    return pd.DataFrame(values, index, [*"xyz"]).reset_index(names=["candidate", "dataset"])


def best(results, column, **change):
    criteria = [replace(c, **change) if c is CRITERIA[column] else c for c in CRITERIA]
    return mceval.decide(results, criteria, draws=100).pick


@pytest.mark.parametrize("seed", range(8))
def test_weight_flips_foretell_the_winner(seed):
    results = random_results(seed)
    decision, column = mceval.decide(results, CRITERIA, draws=100), seed % 3
    own = CRITERIA[column]
    flips = [flip for flip in decision.flips if flip.criterion == own.name]
    beside = [flip.weight + step for flip in flips for step in (-1e-7, 1e-7)]
    for weight in [1e-7, 1 - 1e-7, *beside]:
        down = weight < own.weight / 6
        passed = [f.to for f in flips if f.lower == down and (weight < f.weight) == down]
        found = best(results, column, weight=weight / (1 - weight) * (6 - own.weight))
        assert found == (passed[-1] if passed else decision.pick)


@pytest.mark.parametrize("seed", range(5, 12))
def test_limit_flips_are_the_nearest(seed):
    results = random_results(seed)
    decision = mceval.decide(results, CRITERIA, draws=100)
    assert decision.limit_flips
    for flip in decision.limit_flips:
        column = "xy".index(flip.criterion)
        tighter = min(max(flip.limit + CRITERIA[column].sign * 1e-6, 0), 1)
        at, past = best(results, column, limit=flip.limit), best(results, column, limit=tighter)
        if tighter != flip.limit:
            assert (at, past) == (
                (decision.pick, flip.to) if flip.tighter else (flip.to, decision.pick)
            )


def messy_results(seed):
    """Means, folds or data sets of folds; in units from millionths to millions, of either sign."""
    rng, unit = np.random.default_rng(seed), 10.0 ** (seed % 5 * 3 - 6)
    levels = {"candidate": [*"abcd"], "dataset": range(1 + seed % 3 // 2 * 2)}
    levels["fold"] = range(1 if seed % 3 == 0 else 4)
    index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    values = rng.uniform(0.1, 0.8, (4, 3)).repeat(len(index) // 4, 0)
    values = (values + rng.uniform(0, 0.2, values.shape)) * [unit, -unit, 1]
    criteria = [
        Criterion("x", "max", 30, (0, unit), limit=0.3 * unit, target=0.7 * unit),
        Criterion("y", "min", 25, limit=-unit / 3),
        Criterion("z", "max", 10),
    ]
    return pd.DataFrame(values, index, [*"xyz"]).reset_index(), criteria


def retyped(criteria, name, key, text):
    return [
        replace(c, **{key: tomllib.loads(f"n = {text}")["n"]}) if c.name == name else c
        for c in criteria
    ]


@pytest.mark.parametrize("seed", range(9))
def test_every_printed_threshold_does_what_it_says(seed):
    results, criteria = messy_results(seed)
    decision = mceval.decide(results, criteria, draws=400)
    assert decision.limit_flips
    for flip in (*decision.flips, *decision.limit_flips):
        key = "limit" if hasattr(flip, "limit") else "weight"
        changed = retyped(criteria, flip.criterion, key, str(flip).split()[-1].rstrip(")"))
        assert mceval.decide(results, changed, draws=400).pick == flip.to


@pytest.mark.parametrize("seed", range(6))
def test_the_nearest_miss_qualifies_once_all_its_limits_are_typed_in(seed):
    results, (x, y, z) = messy_results(seed)
    criteria = [replace(x, limit=x.range[1], target=None), replace(y, limit=-x.range[1]), z]
    verdict = mceval.decide(results, criteria, draws=100).verdict
    name = re.search(r"nearest miss is (\w)", verdict)[1]
    for criterion, text in re.findall(r"on (\w) to (\S*\d)", verdict):
        criteria = retyped(criteria, criterion, "limit", text)
    assert not mceval.score(results, criteria, methods="cef").violations[name]


def test_no_limit_is_offered_past_the_target():
    results = pd.DataFrame({"candidate": ["a", "b"], "x": [0.8, 0.9], "y": [1, 0]})
    criteria = [Criterion("x", "max", limit=0.5, target=0.7), Criterion("y", "max")]
    assert mceval.decide(results, criteria).limit_flips == ()
