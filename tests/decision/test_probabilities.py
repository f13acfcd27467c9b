"""The draws against Student's t from SciPy, exact geometry, and 2,000,000 plain NumPy draws."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import mceval
from mceval import Criterion, InputError
from mceval.decision.simulation import draw_weights, mean_weights
from tests.decision.tables import FPR, FPRS, NOISE, runs

GAINS = np.array([0.03, 0.01, 0.02, -0.01, 0.04, 0, 0.02, 0.01, 0.03, 0])


@pytest.mark.parametrize(("design", "expected"), [(None, 0.858), ("paired", 0.934)])
def test_overlapping_folds_widen_the_posterior(design, expected):
    decision = mceval.decide(runs(a=FPRS), FPR, design=design)
    assert decision.to_frame()["p_feasible"]["a"] == pytest.approx(expected, abs=NOISE)
    assert decision.p_none == pytest.approx(1 - expected, abs=NOISE)
    assert decision.p_meets()["fpr"]["a"] == pytest.approx(expected, abs=NOISE)


def test_the_interval_is_the_corrected_t_interval():
    row = mceval.decide(runs(a=FPRS), Criterion("fpr", "min", range=(0, 1))).to_frame().iloc[0]
    scale = np.std(FPRS, ddof=1) * np.sqrt(1 / 10 + 1 / 9)
    expected = stats.t.interval(0.95, 9, 1 - np.mean(FPRS), scale)
    assert [row["cef_low"], row["cef_high"]] == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("stated_range", [(0, 1), None])
def test_pairing_survives_so_p_best_is_the_one_sided_corrected_t(stated_range):
    """The two-sided corrected p-value of these differences is 0.068949."""
    decision = mceval.decide(runs(a=FPRS - GAINS, b=FPRS), Criterion("fpr", "min", 1, stated_range))
    assert decision.to_frame()["p_best"]["a"] == pytest.approx(1 - 0.068949 / 2, abs=NOISE)


def test_criteria_move_together():
    """Each limit is met half the time; if one rate mirrors the other, never both at once."""
    results = runs(a=[0.2, 0.4, 0.25, 0.35]).assign(tpr=[0.6, 0.8, 0.65, 0.75])
    decision = mceval.decide(results, [FPR, Criterion("tpr", "max", range=(0, 1), limit=0.7)])
    assert decision.p_meets().loc["a"].tolist() == pytest.approx([0.5, 0.5], abs=NOISE)
    assert decision.p_none == pytest.approx(1, abs=1e-4)


def test_unrelated_runs_may_differ_in_number():
    decision = mceval.decide(runs("run", a=FPRS, b=FPRS[:4]), FPR, design="independent")
    a, b = (1 - stats.ttest_1samp(v, 0.3, alternative="less").pvalue for v in (FPRS, FPRS[:4]))
    assert decision.to_frame()["p_feasible"].tolist() == pytest.approx([a, b], abs=NOISE)
    assert decision.p_none == pytest.approx((1 - a) * (1 - b), abs=NOISE)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [("any", [0.378, 0.378, 0.222, 0.022]), ("ordered", [0.204, 0.204, 0.577, 0.014])],
)
def test_the_papers_winner_is_fragile(table1, table3, weights, expected):
    decision = mceval.decide(table1, table3, weights=weights)
    found = decision.to_frame()["p_best"][["J48", "PART", "NaiveBayesNominal", "SMO"]]
    assert found.tolist() == pytest.approx(expected, abs=NOISE)
    assert set(decision.shortlist) == {"J48", "PART", "NaiveBayesNominal"}
    assert decision.pick == (("NaiveBayesNominal",) if weights == "ordered" else ("J48", "PART"))


def test_means_alone_claim_no_certainty(table1, table3):
    decision = mceval.decide(table1, table3)
    frame = decision.to_frame()
    assert decision.best == decision.shortlist == ("J48", "PART")
    assert frame["p_best"][["J48", "PART"]].tolist() == [0.5, 0.5]
    ranks = frame.loc[["J48", "JRip", "KStar"], ["rank_low", "rank_high"]]
    assert ranks.to_numpy().tolist() == [[1, 2], [3, 3], [11, 15]]
    assert "cannot show the sampling error" in decision.verdict
    assert "no sampling part" in decision.notes[0]


def test_ordered_weights_average_to_the_rank_order_centroid():
    """The k-th largest of m uniform weights has mean Σ 1/(m·i) over i from k to m."""
    stated = np.array([0, 1, 1, *range(2, 12)], dtype=float)
    drawn = draw_weights(stated / stated.sum(), "ordered", 50_000, np.random.default_rng(0))
    centroid = np.cumsum(1 / np.arange(12, 0, -1)) / 12
    centroid[:2] = centroid[:2].mean()
    assert drawn.mean(axis=0) == pytest.approx([0, *centroid], abs=0.001)
    assert mean_weights(stated, "ordered") == pytest.approx([0, *centroid])
    assert (np.diff(drawn[:, 2:]) >= 0).all()
    assert (drawn[:, 1] > drawn[:, 2]).mean() == pytest.approx(0.5, abs=0.01)


def test_nothing_qualifies():
    decision = mceval.decide(runs(a=[0.5], b=[0.4]), FPR, weights="any")
    assert (decision.best, decision.p_none, decision.shortlist) == ((), 1, ())
    assert "nearest miss is b" in decision.verdict
    assert str(decision.limit_flips[0]) == "b wins if the limit on fpr, now 0.3, is relaxed to 0.4"


def test_qualifying_with_a_cef_of_0_beats_being_out():
    results = runs(a=[0.2], b=[0.4]).assign(x=[0, 1])
    criteria = [Criterion("fpr", "min", 0, limit=0.3), Criterion("x", "max")]
    decision = mceval.decide(results, criteria)
    assert (decision.best, decision.to_frame()["p_best"].tolist()) == (("a",), [1, 0])


def test_a_rate_that_never_varies_is_flagged():
    notes = mceval.decide(runs(a=[0.25] * 10, b=FPRS), FPR).notes
    assert any("no variation" in note and "fpr of a." in note for note in notes)


def test_monte_carlo_error_matches_the_spread_over_seeds():
    decisions = [mceval.decide(runs(a=FPRS), FPR, draws=400, seed=seed) for seed in range(40)]
    spread = np.std([decision.p_none for decision in decisions], ddof=1)
    assert decisions[0].monte_carlo_error == pytest.approx(spread, rel=0.35)


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (runs("run", a=FPRS), {}, 'design="paired"'),
        (runs("run", a=FPRS, b=[0.1]), {"design": "independent"}, "one run of b"),
        (runs(a=FPRS, b=FPRS[:9]), {}, 'missing="drop"'),
        (runs(a=FPRS), {"draws": 0}, "draws is 0"),
        (runs(a=FPRS), {"seed": -1}, "seed is -1"),
        (runs(a=FPRS), {"weights": "orderd"}, "Did you mean 'ordered'"),
        (pd.DataFrame({"candidate": range(2001), "fpr": 0.1}), {}, "up to 2,000"),
    ],
)
def test_refusals(results, options, message):
    with pytest.raises(InputError, match=message):
        mceval.decide(results, FPR, **options)


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from(["paired", "independent", "datasets"]))
def test_order_names_and_units_change_nothing_and_shares_sum_to_1(seed, design):
    rng = np.random.default_rng(seed)
    key = "dataset" if design == "datasets" else "run"
    results = runs(key, **dict(zip("abc", rng.uniform(0.2, 0.4, (3, 6)), strict=True)))
    changed = results.sample(frac=1, random_state=seed).replace({"a": "z"})
    changed["fpr"] *= 1e-9
    tiny = Criterion("fpr", "min", range=(0, 1e-9), limit=0.3e-9)
    first = mceval.decide(results, FPR, design=design, draws=500)
    second = mceval.decide(changed, tiny, design=design, draws=500)
    np.testing.assert_allclose(second.to_frame().loc[[*"zbc"]], first.to_frame(), atol=1e-12)
    assert first.to_frame()["p_best"].sum() + first.p_none == pytest.approx(1)
    assert first.p_rank().sum(axis=1).tolist() == pytest.approx([1, 1, 1])


def test_a_copy_ties_in_every_draw():
    decision = mceval.decide(runs(a=FPRS, b=np.add(FPRS, GAINS), copy=FPRS), FPR)
    frame = decision.to_frame()
    assert decision.best == ("a", "copy")
    assert frame.loc["a"].tolist() == pytest.approx(frame.loc["copy"].tolist(), abs=1e-12)


def test_no_draw_leaves_a_stated_range():
    results = runs("run", a=[0, 0, 0, 1, 0])
    for limit, expected in ((1, 1), (0, 0)):
        rate = Criterion("fpr", "min", range=(0, 1), limit=limit)
        assert mceval.decide(results, rate, design="paired").p_none == 1 - expected


def test_of_equal_means_the_steadier_is_the_pick():
    results = runs("run", a=[0.19, 0.21, 0.2], b=[0, 0.4, 0.2])
    decision = mceval.decide(results, FPR, design="independent")
    assert (decision.best, decision.pick) == (("a", "b"), ("a",))
    assert "with probability 76%" in decision.why_not("b")  # t = √3/2 on 2 df


@pytest.mark.parametrize(
    ("missing", "sentence"), [("drop", "left 18 of 19 rows"), ("worst", "In 1 of 20 rows")]
)
def test_the_methods_paragraph_tells_of_gaps(missing, sentence):
    assert sentence in mceval.decide(runs(a=FPRS, b=FPRS[:9]), FPR, missing=missing).methods
