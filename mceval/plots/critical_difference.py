"""The critical-difference diagram, with a row for each candidate."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mceval.base.words import number
from mceval.plots.candidate_rows import entitle, key_below, row_axes
from mceval.plots.style import GOOD, INK, NEUTRAL, PALE, plain
from mceval.significance import Comparison
from mceval.significance.groups import Groups, undecided_groups
from mceval.significance.wording import caption

__all__ = ["critical_difference"]

SCALE_WIDTH, LANE_WIDTH = 3.6, 0.13  # inches
_BAR: dict[str, Any] = {"color": NEUTRAL, "linewidth": 4, "solid_capstyle": "round"}
_LINK: dict[str, Any] = {
    "markerfacecolor": "white",
    "color": NEUTRAL,
    "linewidth": 1,
    "linestyle": ":",
    "marker": "o",
    "markersize": 4.5,
}


def critical_difference(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """The candidates in order, with bars that join those that are not shown to differ.

    No bar covers a pair that differs. An undecided pair that no bar can cover gets a dotted line,
    from a filled dot at one candidate to a ring at the other. The scale is the mean rank, or the
    mean where a t-test compared means.
    """
    groups = undecided_groups(comparison)
    lanes = _lanes(groups)
    count = max(lanes, default=0) + 1
    ax = row_axes(ax, comparison.candidates.index, width=SCALE_WIDTH + 1 + LANE_WIDTH * count)
    low, high = _draw_scale(ax, comparison)
    step = (high - low) * LANE_WIDTH / SCALE_WIDTH
    xs = [high + step * (5 + lane) for lane in lanes]
    for x, (first, last) in zip(xs, groups.bars, strict=False):
        ax.plot([x, x], [first - 0.15, last + 0.15], gid="bar", **_BAR)
    for x, (anchor, others) in zip(xs[len(groups.bars) :], groups.links, strict=True):
        rows = sorted([anchor, *others])
        ax.plot([x] * len(rows), rows, gid="link", **_LINK)
        ax.plot(x, anchor, "o", color=INK, markersize=4.5)
    right = high + step * (5 + count)
    ax.hlines(range(len(comparison.candidates)), low, right, color=PALE, linewidth=0.6, zorder=0)
    ax.set_xlim(low - step, right)
    entitle(ax, *caption(comparison))
    key = [Line2D([], [], label="not shown to differ", **_BAR)] if groups.bars else []
    if groups.links:
        key.append(Line2D([], [], label="● not shown to differ from each ○", **_LINK))
    if not key:
        key.append(Line2D([], [], linestyle="", label="Every tested pair differs."))
    key_below(ax, key, columns=2, drop=36)
    return ax


def _draw_scale(ax: Axes, comparison: Comparison) -> tuple[float, float]:
    """A dot and a number for each candidate, on an axis that ends before the bars begin."""
    settings, table = comparison.settings, comparison.candidates
    measure = settings.pair_test.measure
    values = table[measure].to_numpy()
    blocked = measure == "rank" and settings.design.paired
    low, high = (1.0, float(len(table))) if blocked else (values.min(), values.max())
    locator = MaxNLocator(7 if blocked else 4, integer=blocked, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(*locator.nonsingular(low, high)))
    if blocked:
        ticks = np.unique([low, *ticks[(ticks > low) & (ticks <= high)]])
    else:
        low, high = ticks[0], ticks[-1]
    if (gap := comparison.critical_difference) is not None:
        start = values[0] if settings.baseline is None else table["rank"][settings.baseline]
        ax.axvspan(max(low, start - gap), min(high, start + gap), color=PALE, alpha=0.6, zorder=0)
    ax.plot(values, range(len(table)), "o", color=GOOD, markersize=5)
    for row, value in enumerate(values):
        text = f"{value:.2f}" if measure == "rank" else number(value)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        ax.annotate(
            text,
            (value, row),
            (5, 0),
            textcoords="offset points",
            va="center",
            size=8,
            bbox=backing,
        )
    ax.set_xticks(ticks, [number(tick, 8) for tick in ticks])
    ax.spines["bottom"].set_bounds(low, high)
    label = {
        "rank": f"mean rank{'' if blocked else ' among all runs'} (1 is {settings.words.best})",
        "mean": f"mean {settings.metric}",
        "estimate": settings.subject or settings.metric,
        "sd": f"standard deviation of {settings.metric}",
    }[measure]
    if gap is not None:
        label += f"; shaded: within the critical difference, {number(gap, 3)}"
    ax.set_xlabel(plain(label), loc="left")
    return float(low), float(high)


def _lanes(groups: Groups) -> list[int]:
    """A column for each bar and then each link. Those that are far enough apart share one."""
    spans = [[*groups.bars], [(min(a, *others), max(a, *others)) for a, others in groups.links]]
    lanes: list[int] = []
    for kind in spans:
        offset, ends = max(lanes, default=-1) + 1, list[int]()
        for first, last in kind:
            free = next((lane for lane, end in enumerate(ends) if end < first - 1), len(ends))
            ends[free : free + 1] = [last]
            lanes.append(offset + free)
    return lanes
