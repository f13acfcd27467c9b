"""The figures of a comparison say what its tests say, and their labels do not collide."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

from mceval import InputError
from mceval.plots.critical_difference import critical_difference
from mceval.plots.pairwise import pairwise_matrix
from mceval.plots.posteriors import posterior, posterior_bars
from mceval.significance import compare


def compared(values, names, **options):
    wide = pd.DataFrame(values, columns=names).rename_axis(index="run", columns="candidate")
    return compare(wide.stack().reset_index(name="score"), **{"design": "paired", **options})


def test_no_bar_covers_a_pair_that_differs():
    rows = [[3, 2, 1]] * 60 + [[2, 1, 9]] * 10 + [[1, 9, 8]] * 10
    found = compared(rows, list("ABC"))
    assert [found.better(*pair) for pair in ("AB", "BC", "AC")] == ["A", "B", None]
    drawn = [line for line in critical_difference(found).lines if line.get_gid()]
    assert [(line.get_gid(), list(line.get_ydata())) for line in drawn] == [("link", [0, 2])]
    cells = pairwise_matrix(found).collections[0].get_array().filled(9)
    assert cells.tolist() == [[9, 1, 0], [-1, 9, 1], [0, -1, 9]]


@pytest.mark.parametrize("minimize", [False, True])
def test_the_classic_layout_joins_the_same_candidates_with_the_best_on_the_right(minimize):
    # A and B take turns, and so do C and D: their mean ranks are 1.5 and 3.5.
    rows = np.array([[5, 6, 1, 2], [6, 5, 2, 1]] * 15) * (-1 if minimize else 1)
    found = compared(rows, list("ABCD"), test="nemenyi", minimize=minimize)
    ax = critical_difference(found, layout="classic")
    bars = [line.get_xdata() for line in ax.lines if line.get_gid() == "bar"]
    assert [np.mean(bar) for bar in bars] == pytest.approx([1.5, 3.5])
    assert all(np.ptp(bar) > 0 for bar in bars)
    assert ax.xaxis_inverted()
    at = {text.get_text(): text.get_position()[0] for text in ax.texts}
    assert max(at["A"], at["B"]) < 1 < 4 < min(at["C"], at["D"])
    assert "CD = 0.856" in at  # Demšar's q for 4 candidates is 2.569, times √(4 × 5 / (6 × 30))


@pytest.mark.parametrize("k", [3, 20])
def test_long_names_stay_apart_in_the_classic_layout(k):
    names = [f"cost $5_$ <b>{i}</b> " + "a long list of options " * 3 for i in range(k)]
    values = np.random.default_rng(0).normal(np.arange(k) / 4, 1, (20, k))
    ax = critical_difference(compared(values, names, test="nemenyi"), layout="classic")
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in (*ax.texts, ax.xaxis.label)]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(0 <= box.x0 < box.x1 <= ax.figure.bbox.x1 for box in boxes)


def test_the_matrix_prints_no_p_value_of_one():
    # A and B take turns, and both beat C ten times: Holm gives 3 × 2 / 2¹⁰ for each of those.
    found = compared([[5, 6, 1], [6, 5, 1]] * 5, list("ABC"), test="wilcoxon")
    cells = {text.get_position(): text.get_text() for text in pairwise_matrix(found).texts}
    assert cells == {(2, 0): "▲\n.0059", (2, 1): "▲\n.0059", (0, 2): "▼\n.0059", (1, 2): "▼\n.0059"}


@pytest.mark.parametrize("k", [2, 15, 60])
def test_long_names_stay_apart_and_inside_the_figure(k):
    names = [f"cost $5_$ <b>{i}</b> " + "a long list of options " * 3 for i in range(k)]
    values = np.random.default_rng(0).normal(np.arange(k) / 4, 1, (20, k))
    found = compared(values, names, rope=0.5, draws=1000)
    for draw in critical_difference, pairwise_matrix, posterior_bars:
        ax = draw(found)
        ax.figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
        assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes))
        assert min(box.x0 for box in boxes) >= 0


@pytest.mark.parametrize("options", [{}, {"design": "resampled", "test_fraction": 0.1}])
@pytest.mark.parametrize(("minimize", "winner"), [(False, "B"), (True, "A")])
def test_the_posterior_credits_the_right_candidate(options, minimize, winner):
    values = np.random.default_rng(0).normal([0, 9], 1, (15, 2))
    found = compared(values, list("AB"), rope=0.5, draws=1000, minimize=minimize, **options)
    for pair in "AB", "BA":
        key = [text.get_text() for text in posterior(found, *pair).get_legend().get_texts()]
        assert f"{winner} better: >99.9%" in key


def test_a_posterior_needs_a_rope():
    with pytest.raises(InputError, match="needs rope"):
        posterior_bars(compared([[1, 2], [3, 5]], list("AB")))
