"""Figures of the learners: where rules hold, how a search goes, and how a model generalizes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mceval.base.errors import InputError
from mceval.plots.candidate_rows import key_below, row_axes
from mceval.plots.style import BAD, GOOD, INK, NEUTRAL, axes, plain

if TYPE_CHECKING:
    from mceval.classifiers.rules import RuleSet

COVERED = "#F9DFA8"


def rule_regions(
    rules: "RuleSet", X: pd.DataFrame, y: ArrayLike, ax: Axes | None = None, *, key: bool = True
) -> Axes:
    """Examples with two features, over the boxes in which a rule holds."""
    if X.shape[1] != 2 or any(c.feature > 1 for rule in rules.rules for c in rule):
        raise InputError("Regions can be drawn for two features only. Fit the rules on two.")
    ax = axes(ax)
    positive = np.asarray(np.asarray(y) == rules.positive)
    marks = [
        ax.scatter(X.iloc[rows, 0], X.iloc[rows, 1], s=9, color=colour, marker=marker, linewidths=0)
        for rows, colour, marker in ((~positive, NEUTRAL, "o"), (positive, GOOD, "^"))
    ]
    view = np.array([ax.get_xlim(), ax.get_ylim()])
    for rule in rules.rules:
        box = view.copy()
        for condition in rule:
            sides = box[condition.feature]
            sides[0 if condition.above else 1] = np.clip(condition.threshold, *sides)
        (left, right), (bottom, top) = box
        area = Rectangle((left, bottom), right - left, top - bottom, zorder=0)
        area.set(facecolor=COVERED, linewidth=0)  # where boxes overlap, an edge means nothing
        ax.add_patch(area)
    ax.set(xlim=view[0], ylim=view[1], xlabel=plain(X.columns[0]), ylabel=plain(X.columns[1]))
    if key:
        handles = [*marks, Patch(facecolor=COVERED, label=" a rule holds")]
        for mark, label in zip(marks, (rules.negative, rules.positive), strict=True):
            mark.set_label(f" {plain(label)}")  # a label that starts with "_" would be hidden
        key_below(ax, handles, columns=1, drop=34)
    return ax


def search_progress(
    graded: Sequence[pd.DataFrame], plain_cef: Sequence[pd.DataFrame], ax: Axes | None = None
) -> Axes:
    """The best fitness of each run by generation, from the `history_` of fitted learners.

    Shortfalls are small beside CEF, so the axis is stretched below 0.
    """
    ax = axes(ax, 3.4)
    ends = []
    for histories, colour, name in ((graded, GOOD, "graded"), (plain_cef, BAD, "plain CEF")):
        for history in histories:
            ax.plot(history["fitness"], color=colour, lw=1, alpha=0.7, drawstyle="steps-post")
        last = np.array([history["fitness"].iloc[-1] for history in histories])
        label = f"{name}:\n{(last > 0).sum()} of {len(last)} qualify"
        ends.append((float(np.median(last)), label, colour))
    # The higher label stands above its lines and the lower one below, so they cannot collide.
    for (height, label, colour), side in zip(sorted(ends), ("top", "bottom"), strict=True):
        ax.text(1.01, height, label, color=colour, va=side, transform=ax.get_yaxis_transform())
    ax.margins(x=0)
    ax.set(xlabel="generation", ylabel="fitness of the best rule set")
    if (lowest := min(history["fitness"].min() for history in (*graded, *plain_cef))) < 0:
        _stretch_below_zero(ax, 1.05 * lowest)
    return ax


def _stretch_below_zero(ax: Axes, lowest: float) -> None:
    """Give the part from `lowest` to 0 twice the height of the part from 0 to 1."""
    by = -2 / lowest
    ax.set_yscale(
        "function",
        functions=(lambda y: np.where(y < 0, y * by, y), lambda y: np.where(y < 0, y / by, y)),
    )
    below = [tick for tick in MaxNLocator(4, steps=[1, 2, 5]).tick_values(lowest, 0) if tick < 0]
    ax.set_yticks([*below, 0, 0.5, 1])
    ax.set_ylim(lowest, 1.05)
    ax.text(0.99, 0.03, "the scale is stretched below 0", ha="right", transform=ax.transAxes)


def against_a_limit(
    values: Mapping[str, ArrayLike], limit: float, label: str, ax: Axes | None = None
) -> Axes:
    """A row of dots for each set of runs, and its mean, against a lower limit."""
    ax = row_axes(ax, values, row=0.45, margin=1.1)
    for row, runs in enumerate(map(np.sort, values.values())):
        heights = row + 0.09 * (np.arange(len(runs)) % 5 - 2)  # equal values stay apart
        ax.scatter(runs, heights, s=14, color=[GOOD if v >= limit else BAD for v in runs])
        ax.plot([runs.mean()] * 2, [row - 0.32, row + 0.32], color=INK, lw=2)
    ax.scatter([], [], s=14, color=GOOD, label="meets the limit")
    ax.scatter([], [], s=14, color=BAD, label="breaks it")
    ax.scatter([], [], s=90, color=INK, marker="|", linewidths=2, label="mean")
    ax.axvline(limit, color=BAD, linestyle="--", lw=1, label=f"limit {limit:g}")
    ax.set_xlabel(plain(label))
    key_below(ax, columns=4, drop=34)
    return ax


def leads(
    intervals: pd.DataFrame, title: str, ax: Axes | None = None, *, of: str = "the weighted sum"
) -> Axes:
    """A row for each `lead`, with its interval from `low` to `high`; coloured where `shown`."""
    ax = row_axes(ax, map(str, intervals.index))
    colours = np.where(intervals["shown"], np.where(intervals["lead"] > 0, GOOD, BAD), NEUTRAL)
    rows = np.arange(len(intervals))
    ax.hlines(rows, intervals["low"], intervals["high"], colors=list(colours), lw=1.2)
    ax.scatter(intervals["lead"], rows, s=16, color=list(colours), zorder=3)
    ax.axvline(0, color=INK, lw=0.8)
    ax.set(title=plain(title), xlabel=plain(f"mean difference in {of}"))
    return ax
