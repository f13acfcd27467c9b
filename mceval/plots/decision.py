"""Figures of a decision. With many candidates, each shows the contenders only."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from mceval.answers import Decision
from mceval.base.tolerance import equal
from mceval.base.words import listing
from mceval.plots.candidate_rows import key_below, row_axes, short_name
from mceval.plots.style import BAD, GOOD, GREEN, INK, ORANGE, PALE, PINK, SKY, axes, plain

MOST_SHOWN = 20
_WINNERS = (GOOD, ORANGE, GREEN, PINK, SKY, INK)


def contenders(decision: Decision) -> pd.DataFrame:
    """The rows of up to 20 candidates: the pick, its likeliest rivals, and the nearest misses."""
    frame = decision.to_frame().round(12).iloc[decision._choice.order]
    frame["first"] = frame.index.isin([*decision.pick, *decision.best])
    keys = ["first", "p_best"] if decision.best else ["first"]
    kept = frame.sort_values(keys, ascending=False, kind="stable").head(MOST_SHOWN)
    return frame[frame.index.isin(kept.index)]


def cef_intervals(decision: Decision, ax: Axes | None = None) -> Axes:
    """Where each true CEF may lie: high if the limits are met, and 0 if not.

    Each of the two blocks is as thick as it is likely, and they balance at the expected CEF.
    """
    frame = contenders(decision)
    ax, rows = row_axes(ax, frame.index, width=5.5, row=0.27, margin=1.5), np.arange(len(frame))
    low, high = frame["cef_low_if_in"], frame["cef_high_if_in"]
    # Across data sets a broken limit lowers the mean score, and does not take it to 0.
    across = decision._choice.by_dataset
    out = np.zeros(len(frame)) if across else 1 - frame["p_feasible"].to_numpy()
    ax.barh(rows, (high - low).clip(lower=0.004), 0.8 * (1 - out), low, color=SKY, linewidth=0)
    ax.barh(rows, 0.03, 0.8 * out, -0.03, color=BAD, linewidth=0)
    interval = "95% interval" if across else "95% interval, if it qualifies"
    key: list[Artist] = [Patch(color=SKY, label=interval)]
    key += [Patch(color=BAD, label="breaks a limit")] if out.any() else []
    key += ax.plot(frame["expected_cef"], rows, "D", color=INK, ms=4.5, label="expected CEF")
    key += ax.plot(frame["cef"], rows, "o", mfc="none", mec=INK, ms=7, label="observed CEF")
    for label, name in zip(ax.get_yticklabels(), frame.index, strict=True):
        label.set_fontweight("bold" if name in decision.pick else "normal")
    thickness = "; a block is as thick as it is likely" if out.any() else ""
    ax.set(xlim=(-0.03, 1.02), xlabel=f"{'mean CEF' if across else 'CEF'}{thickness}")
    printed = next(iter(decision.tables().values())).set_index("candidate").loc[frame.index]
    titles = {"p_best": "P(best)", "p_feasible": "P(qualifies)"}
    for x, column in zip((1.16, 1.36), printed.filter(list(titles)), strict=False):
        for row, text in enumerate([titles[str(column)], *printed[column]], start=-1):
            ax.text(x, row, str(text), ha="right", va="center", size=8)
    key_below(ax, key, columns=2)
    return ax


def rank_probabilities(decision: Decision, ax: Axes | None = None) -> Axes:
    """How often each candidate comes at each rank, and how often it does not qualify."""
    chances = decision.p_rank().loc[contenders(decision).index]
    ranks = chances.drop(columns="out")
    shown = min(int(np.flatnonzero(ranks.any()).max(initial=0)) + 1, 15)
    table = ranks.iloc[:, :shown].rename(columns=str)
    if ranks.iloc[:, shown:].any(axis=None):
        table[f">{shown}"] = ranks.iloc[:, shown:].sum(axis=1)
    ax = row_axes(ax, table.index, row=0.26, margin=0.7)
    cells = np.column_stack([table, -chances["out"]])
    colours = LinearSegmentedColormap.from_list("", [BAD, "white", GOOD], N=255)
    edges = np.arange(cells.shape[1] + 1) - 0.5, np.arange(len(cells) + 1) - 0.5
    ax.pcolormesh(*edges, cells, cmap=colours, vmin=-1, vmax=1, edgecolors=PALE, linewidth=0.3)
    for row, column in np.argwhere(np.abs(cells) >= 0.005):
        share = abs(cells[row, column])
        ink = "white" if share > 0.7 else INK
        cell = ax.text(column, row, f"{100 * share:.0f}", ha="center", va="center", size=8)
        cell.set(color=ink, in_layout=False)  # it is inside the axes, and measuring takes time
    ax.set_xticks(range(cells.shape[1]), [*table.columns, "out"])
    ax.set_xlabel("rank (each cell is a probability in %; out means that it does not qualify)")
    return ax


def weight_sweep(decision: Decision, criterion: str, ax: Axes | None = None) -> Axes:
    """Each expected CEF as one weight runs from 0 to 1. Those that get picked are coloured."""
    ax, ends = axes(ax, height=3.0), decision.sweep(criterion, expected=True)
    ends = ends[ends.any(axis=1)]
    ax.plot([0, 1], ends.to_numpy().T, color=PALE, linewidth=1)
    flips = [flip for flip in decision.flips if flip.criterion.casefold() == criterion.casefold()]
    swept = next(c for c in decision.criteria if c.name.casefold() == criterion.casefold())
    stated = swept.weight / sum(c.weight for c in decision.criteria)
    now, level = decision.pick, ends @ np.array([1 - stated, stated])
    if decision.weights != "stated":  # the flips start from the stated weights all the same
        now = tuple(sorted(level.index[equal(level, level.max())]))
    # Colours go by all flips, so that a candidate keeps its own from one sweep to the next.
    everyone = list(dict.fromkeys([now, *(flip.to for flip in decision.flips)]))
    key = []
    for names in dict.fromkeys([now, *(flip.to for flip in flips)]):
        style, colour = divmod(everyone.index(names), len(_WINNERS))
        look = {"color": _WINNERS[colour], "linestyle": ("-", "--", ":")[style % 3]}
        ax.plot([0, 1], ends.reindex(list(names)).to_numpy().T, **look)  # type: ignore[arg-type]
        key.append(Line2D([], [], label=f" {short_name(listing(names, most=2))}", **look))  # type: ignore[arg-type]
    for flip in flips:
        height = (ends @ np.array([1 - flip.weight, flip.weight])).max()
        ax.plot(flip.weight, height, "o", color=INK, markersize=4)
    key.append(ax.axvline(stated, color=INK, linewidth=0.8, linestyle=":", label="stated weight"))
    if flips:
        key.append(Line2D([], [], marker="o", color=INK, ms=4, ls="", label="break-even weight"))
    # The winners are what matters, so the view starts a little below the lowest winning score.
    envelope = (ends.to_numpy() @ np.linspace([1, 0], [0, 1], 101).T).max(axis=0, initial=0)
    room = max(float(np.ptp(envelope)), 0.05)
    ax.set_ylim(max(0, envelope.min() - 0.8 * room), envelope.max() + 0.1 * room)
    score = "expected CEF" if decision.design else "CEF"
    ax.set(xlim=(0, 1), xlabel=f"weight of {plain(swept.called)}", ylabel=score)
    widest = max(len(line) for entry in key for line in str(entry.get_label()).split("\n"))
    key_below(ax, key, columns=3 if widest < 28 else 2)
    return ax


def first_places(shares: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Probabilities of being best, a row for each candidate and a bar for each column."""
    shares = shares[shares.max(axis=1) >= min(0.005, shares.to_numpy().max())]
    count = len(shares.columns)
    ax = row_axes(ax, shares.index, row=0.2 * count + 0.1)
    for number, (name, colour) in enumerate(zip(shares.columns, _WINNERS, strict=False)):
        rows = np.arange(len(shares)) + (number - (count - 1) / 2) * 0.8 / count
        bars = ax.barh(rows, shares[name], 0.75 / count, color=colour, label=plain(name))
        ax.bar_label(bars, fmt="{:.0%}", padding=2, size=8)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_xlabel("probability of being best")
    key_below(ax, columns=count)
    return ax
