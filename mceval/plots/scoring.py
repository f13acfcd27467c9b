"""Figures of scores: what they are made of, how methods reorder them, and DEA's frontier."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mceval.plots.candidate_rows import key_below, row_axes, short_name
from mceval.plots.labels import label_points
from mceval.plots.style import GOOD, GREEN, INK, NEUTRAL, ORANGE, PINK, SKY, axes, plain
from mceval.scoring.dea import efficiency

# Parts of a whole are neither good nor bad, so they do without those two colours.
_PARTS = (SKY, ORANGE, GREEN, PINK, NEUTRAL)
_HATCHES = ("", "////", "....", "xxxx")
_LINES = (GOOD, ORANGE, GREEN, PINK, INK)


def score_shares(shares: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each candidate's CEF as a bar, split into what each criterion adds."""
    totals = shares.sum(axis=1).round(12).sort_values(ascending=False, kind="stable")
    shares, ax = shares.loc[totals.index], row_axes(ax, totals.index)
    rows, starts, key = range(len(shares)), shares.cumsum(axis=1) - shares, []
    for number, name in enumerate(shares.columns):
        hatch, colour = divmod(number, len(_PARTS))
        bars = ax.barh(rows, shares[name], 0.7, starts[name], color=_PARTS[colour], ec="white")
        for bar in bars:
            bar.set(hatch=_HATCHES[hatch % len(_HATCHES)], label=f" {short_name(name)}")
        key.append(bars[0])
    for row, total in enumerate(totals):
        ax.text(total + 0.01, row, f"{total:.3f}", va="center", size=8)
    ax.set(xlim=(0, 1.08), xlabel="CEF, and what each criterion adds to it")
    key_below(ax, key, columns=4 if max(map(len, shares.columns)) < 16 else 2)
    return ax


def rank_moves(ranks: pd.DataFrame, follow: Sequence[str] = (), ax: Axes | None = None) -> Axes:
    """A line for each candidate through its ranks, one column of `ranks` after another.

    A line is level where the rank stays, so tied candidates meet in one point.
    """
    ranks = ranks.sort_values(list(ranks.columns), kind="stable")
    ax, columns = row_axes(ax, ranks.index, row=0.26, margin=0.6), range(len(ranks.columns))
    colours, edge = dict(zip(follow, _LINES, strict=False)), -0.1 * len(columns)
    for row, (label, name) in enumerate(zip(ax.get_yticklabels(), ranks.index, strict=True)):
        colour, strong = colours.get(name, NEUTRAL), name in colours
        heights = ranks.loc[name].to_numpy() - 1
        ax.plot([edge, 0], [row, heights[0]], ":", color=colour, lw=1)
        [line] = ax.plot(columns, heights, color=colour, lw=0.6)
        if strong:  # ever shorter dashes, so that a line shows through those on top of it
            place = list(colours).index(name)
            line.set(linewidth=2, zorder=3 + place / 10, dashes=(6 / place, 1.5) if place else ())
        label.set(color=colour if strong else INK, weight="bold" if strong else "normal")
    box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": NEUTRAL}
    for column, method in enumerate(ranks.columns):
        for rank, count in Counter(ranks[method]).items():
            text = f"{rank:.0f} ({count} tied)" if count > 1 else f"{rank:.0f}"
            tag = ax.text(column, rank - 1, text, ha="center", va="center", size=8, bbox=box)
            tag.set(zorder=4, in_layout=False)
    ax.set_xticks(columns, [plain(method) for method in ranks.columns])
    ax.set(xlim=(edge, len(columns) - 0.75), xlabel="rank (1 is best)")
    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def dea_frontier(means: pd.DataFrame, x: str, y: str, example: str, ax: Axes | None = None) -> Axes:
    """DEA with one input `x` and one output `y`: both frontiers, and how `example` is measured."""
    ax, inputs, outputs = axes(ax, height=3.8), means[[x]].to_numpy(), means[[y]].to_numpy()
    right, top = 1.15 * inputs.max(), 1.12 * outputs.max()
    slope = (outputs / inputs).max()
    ax.plot([0, top / slope], [0, top], color=GOOD, label="frontier, constant returns")
    hull = means[efficiency(inputs, outputs, "variable") == 1].sort_values([x, y])
    corners = [hull[x].iloc[0], *hull[x], right], [0, *hull[y], hull[y].iloc[-1]]
    ax.plot(*corners, "--", color=ORANGE, label="frontier, variable returns")
    used, made = np.asarray(means.loc[example, [x, y]])
    measured = f"{plain(example)} would need only {made / slope / used:.0%} of its input there"
    ax.plot([made / slope, used], [made, made], ":", color=INK, linewidth=1, label=measured)
    ax.plot(inputs, outputs, "o", color=INK, markersize=4)
    ax.set(xlim=(0, right), xlabel=f"input: {plain(x)}")
    ax.set(ylim=(0, top), ylabel=f"output: {plain(y)}")
    ax.legend(loc="lower right")
    names = [name if name in (*hull.index, example) else "" for name in means.index]
    label_points(ax, names, list(means[x]), list(means[y]))
    return ax
