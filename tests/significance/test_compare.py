"""`compare` on whole tables: published answers, known traps, properties and refusals."""

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from mceval import Criterion, InputError, read_results
from mceval import table as paper_table
from mceval.decision.marks import tested as usual_test
from mceval.estimates.gathering import gather
from mceval.plots.critical_difference import undecided_groups
from mceval.significance import adjust, compare
from mceval.significance.friedman import iman_davenport

CHANCES = ["p_a_better", "p_equivalent", "p_b_better"]
FOLDS = np.array([0.03, 0.01, 0.02, -0.01, 0.04, 0, 0.02, 0.01, 0.03, 0])
DESIGNS = [{"design": "paired"}, {"design": "independent"}, {"test_fraction": 0.2}]
grids = st.lists(st.tuples(*[st.integers(0, 6)] * 3), min_size=2, max_size=12).map(np.array)


def table(key="run", **values):
    rows = [(name, f"{i:02}", float(x)) for name, xs in values.items() for i, x in enumerate(xs)]
    return pd.DataFrame(rows, columns=["candidate", key, "score"])


def test_demsar_2006_as_r_computes_it():
    """The AUCs, in thousandths, are those printed in Table 6 of Demšar, JMLR 7 (2006)."""
    printed = {
        "C4.5": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
        "C4.5+m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
        "C4.5+cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975, 946],
        "C4.5+m+cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
    }
    results = table("dataset", **{name: np.divide(auc, 1000) for name, auc in printed.items()})
    found = compare(results)
    assert found.candidates["rank"].tolist() == approx([1.9286, 2, 2.9286, 3.1429], abs=1e-4)
    assert (found.omnibus.statistic, found.omnibus.pvalue) == approx((10.9524, 0.011986), rel=1e-4)
    assert found.pair("C4.5", "C4.5+m")[["pvalue", "adjusted"]].tolist() == approx(
        [0.0073242, 0.043945], rel=1e-4
    )
    assert found.pairs.better.dropna().tolist() == ["C4.5+m"]
    plain = iman_davenport(pd.DataFrame(found.samples), tie_correction=False)
    assert (plain.details["friedman"], plain.statistic) == approx((9.857, 3.987), abs=1e-3)
    assert compare(results, test="nemenyi").pair("C4.5", "C4.5+m+cf").adjusted == approx(
        0.061683, abs=1e-6
    )


def test_garcia_2008(public_data):
    results = read_results(public_data / "published/garcia2008_accuracy.csv", wide=True)
    for correction, rejected in ("holm", 5), ("shaffer", 6):
        found = compare(results, test="mean-ranks", correction=correction)
        assert found.pairs.better.notna().sum() == rejected
    assert found.omnibus.statistic == approx(39.9128, abs=1e-4)
    assert compare(results, test="nemenyi").critical_difference == approx(1.1136, abs=1e-4)


def test_benavoli_2017(public_data):
    folder = public_data / "published"
    runs = read_results(folder / "benavoli2017_runs.csv", dataset="dataset_id")
    found = compare(runs, "percent_correct", rope=1)
    for a, b, *expected in pd.read_csv(folder / "benavoli2017_signed_rank.csv").to_numpy():
        row = found.pair(a, b)
        assert row[CHANCES].tolist()[:: 1 if row.name[0] == a else -1] == approx(expected, abs=0.01)
    for key, _, p in pd.read_csv(folder / "benavoli2017_corrected_t.csv").to_numpy():
        one = runs[(runs.dataset == str(key)) & runs.candidate.isin(["nbc", "aode"])]
        assert compare(one, "percent_correct").pairs.pvalue.item() == approx(p, abs=1e-3)


def test_random_table_matches_scikit_posthocs():
    x = np.random.default_rng(0).normal(np.arange(4) / 3, 1, (20, 4))
    results = table("dataset", **dict(zip("abcd", x.T, strict=True)))
    holm = scikit_posthocs.posthoc_wilcoxon(results, "score", "candidate", p_adjust="holm")
    nemenyi = scikit_posthocs.posthoc_nemenyi_friedman(pd.DataFrame(x, columns=list("abcd")))
    for test, theirs in ("wilcoxon", holm), ("nemenyi", nemenyi):
        ours = compare(results, test=test).pairs.adjusted
        assert ours.tolist() == approx([theirs.loc[pair] for pair in ours.index])


def test_overlapping_folds_get_the_corrected_test():
    # The expected values were computed apart from mceval, with SciPy's t distribution.
    results = table("fold", A=0.8 + FOLDS, B=[0.8] * 10)
    row = compare(results, rope=0.01).pair("A", "B")
    assert (row.statistic, row.pvalue) == approx((2.064742, 0.068949), abs=1e-6)
    assert row[CHANCES].tolist() == approx([0.7457, 0.2506, 0.0037], abs=1e-4)
    assert row.better is None
    naive = compare(results, test="paired-t")
    assert naive.pairs.pvalue.item() == approx(0.014956, abs=1e-6)
    assert "overlap" in naive.notes[0]


@pytest.mark.parametrize(
    ("a", "b", "p", "better"),  # p by enumeration in exact fractions
    [
        (range(60, 100, 5), range(59, 88, 4), 1 / 128, "A"),
        ([0.2, 0.4, 0.8, 0.5, 0.7, 0.9, 0.2], [0.1, 0.3, 0.7, 0.3, 0.4, 0.5, 0.3], 5 / 64, None),
        ([0.1 + 0.2] * 9, [0.3] * 9, 1, None),
        ([1, 1, 2, -3, 4, 5], [0] * 6, 3 / 16, None),
        ([1] * 4 + [0] * 10, [0] * 14, 1 / 8, None),
        ([*range(1, 12), -90], [0] * 12, 140 / 4096, "A"),
    ],
)
def test_wilcoxon_traps(a, b, p, better):
    results = pd.concat([table("dataset", A=a), table("dataset", B=b)[::-1]])
    found = compare(results)
    assert (found.pairs.pvalue.item(), found.better("A", "B")) == (approx(p), better)
    assert ("other way" in found.verdict) == (-90 in a)


@pytest.mark.parametrize("design", [*DESIGNS, {"design": "paired", "test": "paired-t"}])
@pytest.mark.parametrize("values", [[0.0] * 5, [0.1, 0.7, 0.3, 0.9] * 10])
def test_identical_candidates_are_never_a_verdict(design, values):
    found = compare(table(A=values, B=values, C=values), rope=0.01, draws=1000, **design)
    assert found.pairs.adjusted.tolist() == [1, 1, 1]
    assert found.omnibus is None or found.omnibus.pvalue == 1
    assert found.pairs.p_a_better.tolist() == found.pairs.p_b_better.tolist()
    assert any("identical" in note for note in found.notes)
    assert "equal" not in repr(found) + found.methods


def test_a_constant_difference_gets_an_exact_test_and_not_p_zero():
    found = compare(table("fold", A=[0.3, 0.7, 0.9], B=[0.2, 0.6, 0.8]), rope=0.01)
    row = found.pair("A", "B")
    assert (row.test, row.pvalue, row.better) == ("sign", 1 / 4, None)
    assert np.isnan(row.low)
    assert row.p_a_better < 0.999
    assert "sign test" in found.methods
    welch = compare(table(A=[2] * 3, B=[1] * 3), design="independent", test="welch")
    assert welch.pairs.pvalue.item() == approx(2 / 20)


def test_notes_on_too_few_blocks_and_on_an_omnibus_test_that_disagrees():
    notes = " ".join(compare(table("dataset", A=[3] * 5, B=[2] * 5, C=[1] * 5)).notes)
    assert "at least 7 data sets" in notes  # 3 × 2/2⁷ ≤ 0.05 < 3 × 2/2⁶
    assert "no pair is significant" in notes
    a = np.arange(10.0)
    found = compare(table("dataset", A=a + 0.01, B=a, C=a + np.tile([5, -5], 5)))
    assert found.omnibus.pvalue > 0.05
    assert found.better("A", "B") == "A"
    assert "so they stand" in found.notes[0]


@pytest.mark.parametrize(
    "test",
    [
        "wilcoxon",
        "sign",
        "paired-t",
        "nemenyi",
        "bonferroni-dunn",
        "mean-ranks",
        "mann-whitney",
        "welch",
    ],
)
def test_every_test_follows_the_goal(test):
    noise = np.random.default_rng(0).normal(size=(3, 20))
    results = table(low=noise[0], mid=noise[1] + 5, high=noise[2] + 10)
    for minimize, winner, wins in (False, "high", 20), (True, "mid", 0):
        row = compare(
            results,
            design="paired",
            test=test,
            baseline="mid",
            minimize=minimize,
            rope=1,
            draws=1000,
        ).pair("high", "mid")
        assert (row.better, row.wins, round(row.difference), round(row.p_a_better)) == (
            winner,
            wins,
            5,
            wins / 20,
        )


def test_the_special_tests_through_compare():
    right = table(A=[1] * 20, B=[1] * 12 + [0] * 8)
    assert compare(right, design="paired", test="mcnemar").pairs.pvalue.item() == 2 / 2**8
    spread = table(wild=np.arange(20) * 10, calm=np.arange(20))
    assert compare(spread, design="independent", test="variance-f").better("wild", "calm") == "calm"
    halves = table(A=FOLDS, B=[0] * 10).assign(run=np.arange(20) % 10 // 2, fold=np.arange(20) % 2)
    t = 0.03 / np.sqrt(np.mean(np.array([0.02, 0.03, 0.04, 0.01, 0.03]) ** 2 / 2))
    assert compare(halves[::-1], test="5x2cv").pairs.statistic.item() == approx(t)


@given(grids, st.sampled_from(DESIGNS), st.sampled_from([1e-9, 0.1, 1e15]))
def test_order_names_units_and_direction_change_no_number(x, design, unit):
    options = {"draws": 1000, **design}
    found = compare(table(a=x[:, 0], b=x[:, 1], c=x[:, 2]), rope=1, **options)
    y = -unit * x
    other = table(z=y[:, 0], y=y[:, 1], x=y[:, 2]).sample(frac=1, random_state=0)
    other = compare(other, minimize=True, rope=unit, **options)
    columns = ["pvalue", "adjusted", "wins", "ties", "losses", *CHANCES]
    assert other.pairs[columns].to_numpy() == approx(found.pairs[columns].to_numpy(), abs=1e-9)
    assert found.omnibus is None or other.omnibus.pvalue == approx(found.omnibus.pvalue)


@given(st.integers(0, 1000))
def test_groups_show_every_undecided_pair_and_no_other(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(np.arange(7), rng.choice([0.1, 6], 7), (12, 7))
    found = compare(table("dataset", **dict(zip("abcdefg", x.T, strict=True))))
    bars, links = undecided_groups(found)
    drawn = {
        (i, j) for first, last in bars for j in range(first, last + 1) for i in range(first, j)
    }
    drawn |= {(anchor, other) for anchor, others in links for other in others}
    names = found.candidates.index
    assert {(names[i], names[j]) for i, j in drawn} == set(
        found.pairs.index[found.pairs.better.isna()]
    )


RUNS = table(A=[1, 2, 3], B=[2, 2, 5])


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (RUNS, {}, 'design="paired"'),
        (RUNS, {"design": "resampled"}, "Add test_fraction"),
        (RUNS, {"design": "datasets"}, "several data sets"),
        (RUNS, {"test_fraction": 34}, "between 0 and 1"),
        (RUNS, {"design": "paired", "test_fraction": 0.3}, "Leave one"),
        (RUNS, {"design": "independent", "test": "wilcoxon"}, "needs paired runs"),
        (RUNS, {"design": "paired", "test": "corrected-t"}, 'design="resampled"'),
        (RUNS, {"design": "paired", "test": "wilcoxn"}, "Did you mean 'wilcoxon'"),
        (RUNS, {"design": "paired", "test": "anova"}, 'omnibus="anova"'),
        (RUNS, {"design": "paired", "test": "mcnemar"}, "test case"),
        (RUNS, {"design": "paired", "test": "bonferroni-dunn"}, "baseline=NAME"),
        (RUNS, {"design": "paired", "baseline": "Z"}, "no candidate 'Z'"),
        (RUNS, {"test_fraction": 0.5, "test": "5x2cv"}, "5 runs of 2-fold"),
        (RUNS, {"alpha": 5}, "^alpha is 5"),
        (RUNS, {"rope": float("nan")}, "^rope is nan"),
        (RUNS.assign(other=[1.5, 2, 3, 4, 5, 6]), {}, "metric=NAME"),
        (table(A=[1], B=[2]), {}, "one run"),
        (table(A=[1, 2], B=[2]), {"design": "independent"}, "one run of B"),
        (table(A=[1, 2]), {}, "two or more candidates"),
        (table("dataset", A=[1, np.inf], B=[2, 3]), {}, 'missing="drop"'),
        (table("dataset", **{f"c{i}": [i, 1] for i in range(301)}), {}, "baseline=NAME"),
    ],
)
def test_bad_input_names_the_remedy(results, options, message):
    with pytest.raises(InputError, match=message):
        compare(results, **options)


def test_dropping_a_fold_keeps_the_overlap_of_all_folds():
    found = compare(table("fold", A=[*FOLDS[:9], np.nan], B=[0] * 10), missing="drop")
    assert (found.n, found.design.overlap) == (9, approx(1 / 9))
    assert "Dropped" in found.notes[0]


def test_a_constant_difference_on_overlapping_splits_is_flagged():
    found = compare(table("fold", A=[0.2, 0.3, 0.8], B=[0.1, 0.2, 0.7]), rope=0.01)
    assert list(found.pair("A", "B")[["test", "pvalue", "better"]]) == ["sign", 0.25, None]
    assert any("does not vary" in note and "overlap" in note for note in found.notes)
    assert "Bayesian signed-rank" in found.methods


def test_the_verdict_names_a_decided_pair_that_the_leader_is_not_in():
    found = compare(table("dataset", A=[9] * 7 + [-9] * 3, B=[2] * 10, C=[1] * 10))
    assert "A has the best mean rank" in found.verdict
    assert "B is better than C" in found.verdict


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"A": [3] * 8, "B": [2] * 8, "C": [1] * 8}, "ranking by mean rank is robust"),
        ({"A": [3] * 8, "B": [1, 2] * 4, "C": [2, 1] * 4}, "A's first place is robust, but not"),
        ({"A": [3, 2] * 4, "B": [2, 3] * 4, "C": [1] * 8}, "A places 1 to 2"),
        ({"A": [3] * 5, "B": [2] * 5}, "too few to tell whether the ranking is robust"),
        ({"A": [3] * 5, "B": [2] * 5}, "for any result to be significant"),  # 2/2⁵ is over 0.05
        ({"A": [3] * 4 + [2] * 3, "B": [2] * 7}, "no test confirms its lead"),  # p = 2/2⁴
    ],
)
def test_the_verdict_says_whether_the_ranking_is_robust(values, said):
    assert said in compare(table("dataset", **values)).verdict
    assert "robust" not in compare(table(**values), design="paired").verdict


def test_the_places_are_those_of_the_table():
    values = np.random.default_rng(0).normal(np.arange(12) / 4, 1, (15, 12))
    results = table("dataset", **dict(zip("abcdefghijkl", values.T, strict=True)))
    ranks = paper_table(results, Criterion("score", "max"), by="dataset", seed=3).ranks
    found = compare(results, seed=3).places
    pd.testing.assert_frame_equal(found.sort_index(), ranks.droplevel("criterion"))


@pytest.mark.parametrize("words", [1, 6])
def test_what_the_verdict_has_no_room_for_goes_to_the_notes(words):
    """Each beats the next on 19 of 20 data sets, and loses far more on the last."""
    values = {"long " * (words - 1) + f"m{k}": [-k / 100] * 19 + [50 * k] for k in range(8)}
    found = compare(table("dataset", **values), minimize=False, rope=1, draws=1000)
    assert len(found.verdict.split()) <= 90
    for term in "statistically significant", "family-wise Type I error", "robust", "the notes":
        assert term in found.verdict
    said = " ".join([found.verdict, *found.notes])
    for warning in "too small to matter", "more than the rope", "points the other way":
        assert said.count(warning) == 1


def test_only_compare_advises_another_test():
    results = table("dataset", A=[*range(1, 12), -900], B=[0] * 12)
    assert 'use test="paired-t"' in repr(compare(results))
    elsewhere = repr(usual_test(gather(results, [Criterion("score", "max")]), 0, "A"))
    assert "outside the interval" in elsewhere
    assert "paired-t" not in elsewhere


def test_the_methods_paragraph_counts_the_runs_and_cites_the_tests():
    one = table(A=[1, 2, 3], B=[2, 4, 7], C=[3, 1, 1])
    results = pd.concat([one.assign(dataset="x"), one.assign(dataset="y")[:-1]])
    for fact in "2 to 3 runs on each data set", "Wilcoxon, 1945", "Friedman, 1937", "Demšar, 2006":
        assert fact in compare(results).methods


def test_the_methods_paragraph_tells_of_gaps():
    found = compare(table("dataset", A=[1, 2, 3], B=[2, 4]), missing="drop")
    assert found.methods.endswith("left 4 of 5 rows.")


def test_adjusting_leaves_the_callers_pvalues_alone():
    pvalues = pd.Series([0.04, 0.01])
    assert adjust(pvalues).tolist() == [0.04, 0.02]
    assert pvalues.tolist() == [0.04, 0.01]
