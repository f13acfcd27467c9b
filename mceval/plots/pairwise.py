"""The verdict on every pair of candidates, as a matrix."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from mceval.base.words import number
from mceval.plots.candidate_rows import entitle, key_below, row_axes
from mceval.plots.style import BAD, GOOD, INK, PALE
from mceval.significance import Comparison
from mceval.significance.wording import caption

MOST_WITH_NUMBERS = 16


def pairwise_matrix(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Whether each row's candidate is better or worse than each column's, or not significantly so.

    Columns carry the numbers of the rows, so long names take room only once. Up to 16
    candidates, each cell shows its adjusted p-value, unless that is 1, as a correction makes most
    of them; past that, a mark that survives printing in grey. Pairs that were not tested stay
    white.
    """
    names = list(comparison.candidates.index)
    k, place = len(names), {name: i for i, name in enumerate(names)}
    cell = 0.38 if k <= MOST_WITH_NUMBERS else max(0.17, 5.5 / k)
    numbered = [f"{name} ({i + 1})" for i, name in enumerate(names)]
    ax = row_axes(ax, numbered, width=cell * k + 0.6, row=cell, margin=1.2)
    verdicts, adjusted = np.full((2, k, k), np.nan)
    for a, b, better, p in comparison.pairs[["better", "adjusted"]].reset_index().to_numpy():
        i, j = place[a], place[b]
        verdicts[i, j] = (better == a) - (better == b)
        verdicts[j, i], adjusted[i, j], adjusted[j, i] = -verdicts[i, j], p, p
    edges = np.arange(k + 1) - 0.5
    colours = ListedColormap([BAD, PALE, GOOD])
    ax.pcolormesh(edges, edges, verdicts, cmap=colours, vmin=-1, vmax=1, edgecolor="white", lw=0.5)
    if k <= MOST_WITH_NUMBERS:
        for i, j in np.argwhere(~np.isnan(verdicts)).tolist():
            mark = {1: "▲\n", 0: "", -1: "▼\n"}[int(verdicts[i, j])]
            text = mark + _short(adjusted[i, j], comparison.settings.alpha)
            if text != "1":
                colour = "white" if mark else INK
                ax.text(j, i, text, ha="center", va="center", size=6.5, color=colour)
    else:
        for verdict, marker in (1, "^"), (-1, "v"):
            rows, columns = np.nonzero(verdicts == verdict)
            ax.plot(columns, rows, marker, color="white", markersize=3, markeredgewidth=0)
    ax.set_xticks(range(k), [str(i + 1) for i in range(k)], size=7)
    ax.tick_params(axis="x", length=0)
    ax.spines["bottom"].set_visible(False)
    shown = "\ncells give the adjusted p-value, unless it is 1" if k <= MOST_WITH_NUMBERS else ""
    ax.set_xlabel(f"candidate, numbered as in the rows{shown}", loc="left")
    entitle(ax, *caption(comparison))
    better, worse, _ = comparison.settings.words
    key = [("^", GOOD, f"row is {better}"), ("v", BAD, f"row is {worse}")]
    for marker, colour, label in [*key, ("s", PALE, "not significant")]:
        ax.plot([], [], marker, color=colour, label=label)
    key_below(ax, columns=3, drop=43 if shown else 32)
    return ax


def _short(p: float, alpha: float) -> str:
    """A p-value in a few characters, which never seems to be on the other side of α."""
    if p < 0.001 <= alpha:
        return "<.001"
    text = number(p, 2)
    if p > alpha >= float(text) or p < alpha < float(text):
        return f"{'>' if p > alpha else '<'}{number(alpha).removeprefix('0')}"
    return text.removeprefix("0") if p else text
