"""The critical-difference diagram: with a row for each candidate, or as Demšar (2006) drew it."""

from typing import Any, Literal, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from mceval.base.errors import choose
from mceval.base.tolerance import Floats
from mceval.base.words import number
from mceval.plots.candidate_rows import entitle, key_below, row_axes, row_labels
from mceval.plots.style import GOOD, INK, NEUTRAL, PALE, WIDTH, axes, moved_apart, plain
from mceval.significance import Comparison
from mceval.significance.wording import caption

Layout = Literal["rows", "classic"]
# Both hold places in the table of candidates.
Bars = list[tuple[int, int]]  # the first and last of each longest stretch in which no pair differs
Links = list[tuple[int, list[int]]]  # a candidate, and its undecided partners that no bar covers

SCALE_WIDTH, LANE_WIDTH, CLOSEST = 3.6, 0.13, 0.07  # inches
_BAR: dict[str, Any] = {"color": NEUTRAL, "linewidth": 4, "solid_capstyle": "round"}
_LINK: dict[str, Any] = {"color": NEUTRAL, "lw": 1, "ls": ":", "marker": "o", "ms": 4.5, "mfc": "w"}


def critical_difference(
    comparison: Comparison, ax: Axes | None = None, *, layout: Layout = "rows"
) -> Axes:
    """The candidates in order, with bars that join those that do not differ significantly.

    No bar covers a pair that differs. An undecided pair that no bar can cover gets a dotted line,
    from a filled dot at one candidate to a ring at the other. The scale is the mean rank, or the
    mean where a t-test compared means. The "classic" `layout` has the scale on top, with the best
    on the right, and half of the names on each side.
    """
    classic = choose(layout, get_args(Layout), "layout") == "classic"
    bars, links = undecided_groups(comparison)
    lanes = _lanes(bars, links)
    draw = _two_sided if classic else _in_rows
    ax, along, across = draw(comparison, ax, max(lanes, default=0) + 1)

    def join(places: Floats, lane: int, **look: Any) -> None:
        points = np.full(len(places), across[lane]), places
        ax.plot(*(points[::-1] if classic else points), **look)

    overhang = np.array([0, 0] if classic else [-0.15, 0.15])
    for lane, ends in zip(lanes, bars, strict=False):
        join(along[list(ends)] + overhang, lane, gid="bar", **_BAR)
    for lane, (anchor, others) in zip(lanes[len(bars) :], links, strict=True):
        join(along[sorted([anchor, *others])], lane, gid="link", **_LINK)
        join(along[[anchor]], lane, marker="o", color=INK, markersize=4.5)
    entitle(ax, *caption(comparison))
    key = [Line2D([], [], label="not significantly different", **_BAR)] if bars else []
    if links:
        key.append(Line2D([], [], label="● not significantly different from each ○", **_LINK))
    if not key:
        key.append(Line2D([], [], linestyle="", label="Every tested pair differs."))
    key_below(ax, key, columns=2, drop=4 if classic else 36)
    return ax


def undecided_groups(comparison: Comparison) -> tuple[Bars, Links]:
    """The bars and links that show every undecided pair, and no other.

    "Not shown to differ" is not transitive, and tests of pairs need not follow the order of the
    mean ranks. So bars alone would either cover a pair that differs or hide one that does not.
    """
    place = {name: i for i, name in enumerate(comparison.candidates.index)}
    open_pairs = comparison.pairs.index[comparison.pairs["better"].isna()]
    if (baseline := comparison.settings.baseline) is not None:
        partners = [place[a] for a, _ in open_pairs]
        return [], [(place[baseline], partners)] if partners else []
    undecided = np.zeros((len(place), len(place)), dtype=bool)
    for a, b in open_pairs:
        undecided[place[a], place[b]] = True  # a always stands above b
    bars: Bars = []
    links, last = [], 0
    for first in range(len(place)):
        last = max(last, first)
        while last + 1 < len(place) and undecided[first : last + 1, last + 1].all():
            last += 1
        if last > max(first, bars[-1][1] if bars else 0):
            bars.append((first, last))
        if beyond := [j for j in range(last + 1, len(place)) if undecided[first, j]]:
            links.append((first, beyond))
    return bars, links


def _in_rows(comparison: Comparison, ax: Axes | None, lanes: int) -> tuple[Axes, Floats, Floats]:
    """Draw the candidates. Gives the axes, the y of each candidate, and the x of each lane."""
    table, baseline = comparison.candidates, comparison.settings.baseline
    ax = row_axes(ax, table.index, width=SCALE_WIDTH + 1 + LANE_WIDTH * lanes)
    values, texts, low, high = _scale(ax, comparison)
    if (gap := comparison.critical_difference) is not None:
        start = values[0] if baseline is None else table["rank"][baseline]
        ax.axvspan(max(low, start - gap), min(high, start + gap), color=PALE, alpha=0.6, zorder=0)
        shaded = f"; shaded: within the critical difference, {number(gap, 3)}"
        ax.xaxis.label.set_text(ax.get_xlabel() + shaded)
    rows, step = np.arange(len(table), dtype=float), (high - low) * LANE_WIDTH / SCALE_WIDTH
    ax.plot(values, rows, "o", color=GOOD, markersize=5)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    beside = ax.transData + ScaledTranslation(5 / 72, 0, ax.figure.dpi_scale_trans)
    for x, y, text in zip(values, rows, texts, strict=True):
        ax.text(x, y, text, transform=beside, va="center", size=8, bbox=backing, in_layout=False)
    right = high + step * (5 + lanes)
    ax.hlines(rows, low, right, color=PALE, linewidth=0.6, zorder=0)
    ax.set_xlim(low - step, right)
    return ax, rows, high + step * (5 + np.arange(lanes))


def _two_sided(comparison: Comparison, ax: Axes | None, lanes: int) -> tuple[Axes, Floats, Floats]:
    """The same, but it gives the x of each candidate, and the y of each lane in inches."""
    labels, name_width, row = row_labels(comparison.candidates.index, 0.22)
    k, gap = len(labels), comparison.critical_difference
    half, depths = (k + 1) // 2, 0.25 + LANE_WIDTH * np.arange(lanes)
    bottom = depths[-1] + row * (half + 0.5)
    width = max(SCALE_WIDTH, 2 * CLOSEST * k)
    ax = axes(ax, bottom + 1.4, max(WIDTH, width + 1.2 + 2 * name_width))
    values, texts, low, high = _scale(ax, comparison)
    if values[0] < values[-1]:
        low, high = high, low
    inch = (high - low) / width
    # Lines that would coincide are drawn apart, so that it is plain where each bar ends.
    xs = moved_apart(values[::-1] / inch, CLOSEST)[::-1] * inch
    edges = np.array([min(low / inch, *xs / inch) - 0.45, max(high / inch, *xs / inch) + 0.45])
    for place, (label, text, value, x) in enumerate(zip(labels, texts, values, xs, strict=True)):
        side = 1 if place < half else -1
        y = depths[-1] + row * (min(place, k - 1 - place) + 1)
        edge, (inner, outer) = edges[int(side > 0)] * inch, ("right", "left")[::side]
        ax.plot([value, x, x, edge], [0, 0.14, y, y], color=INK, linewidth=0.7)
        ax.text(edge, y - 0.02, text, ha=inner, size=7, va="bottom")
        ax.text(edge + 0.06 * side * inch, y, label, ha=outer, va="center")
    if gap is not None:  # a ruler above the scale, which ends at its best end
        start = high - np.sign(inch) * min(gap, abs(high - low))
        ax.plot([start, high], [-0.3, -0.3], "|-", color=GOOD, clip_on=False)
        ax.text(high, -0.36, f"CD = {number(gap, 3)}", ha="right", color=GOOD)
        ax.xaxis.labelpad = 14
    ax.set(xlim=edges * inch, ylim=(bottom, 0), yticks=[])
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[:].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(low, high))
    return ax, xs, depths


def _scale(ax: Axes, comparison: Comparison) -> tuple[Floats, list[str], float, float]:
    """Draw the axis. Gives the candidates' values on it, the same as text, and its two ends."""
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
    ax.set_xticks(ticks, [number(tick, 8) for tick in ticks])
    ax.spines["bottom"].set_bounds(low, high)
    label = {
        "rank": f"mean rank{'' if blocked else ' among all runs'} (1 is {settings.words.best})",
        "mean": f"mean {settings.metric}",
        "estimate": settings.subject or settings.metric,
        "sd": f"standard deviation of {settings.metric}",
    }[measure]
    ax.set_xlabel(plain(label), loc="left")
    texts = [f"{value:.2f}" if measure == "rank" else number(value) for value in values]
    return values, texts, float(low), float(high)


def _lanes(bars: Bars, links: Links) -> list[int]:
    """A lane for each bar and then each link. Those that are far enough apart share one."""
    lanes: list[int] = []
    for spans in bars, [(min(a, *others), max(a, *others)) for a, others in links]:
        offset, ends = max(lanes, default=-1) + 1, list[int]()
        for first, last in spans:
            free = next((lane for lane, end in enumerate(ends) if end < first - 1), len(ends))
            ends[free : free + 1] = [last]
            lanes.append(offset + free)
    return lanes
