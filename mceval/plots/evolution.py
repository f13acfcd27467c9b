"""Figures of a stochastic optimizer's runs: progress, measures and populations."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mceval.base.errors import choose
from mceval.evolution import Measures, estimates
from mceval.plots.style import BLUE, GREEN, INK, ORANGE, PALETTE, PINK, axes, moved_apart, plain

SHARE = "share of the optimum"

_COLOURS = {"myEA": BLUE, "GA": GREEN, "UMDA": PINK, "(1+1) EA": INK, "hill-climber": ORANGE}
_FEW = 20  # runs that the eye can follow one by one


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each candidate. The five algorithms named above keep theirs in every figure."""
    listed = list(dict.fromkeys(names))
    taken = {_COLOURS.get(name) for name in listed}
    spare = [colour for colour in PALETTE if colour not in taken]
    others = [name for name in listed if name not in _COLOURS]
    return {name: _COLOURS.get(name) or spare[others.index(name) % len(spare)] for name in listed}


def progress(
    curves: pd.DataFrame,
    *,
    show: Literal["mean", "runs", "bands", "interval"] = "mean",
    ylabel: str = f"best fitness so far ({SHARE})",
    ax: Axes | None = None,
) -> Axes:
    """Curves from `best_so_far`: their mean, every run, or the median and the middle 80%.

    "interval" is the mean with its 95% confidence interval at each moment. Curves of True and
    False, such as `curves >= target`, then give the success rate with its exact interval.
    """
    kinds = ("mean", "runs", "bands", "interval")
    ax, kind = axes(ax), choose(show, kinds, "way to show curves called")
    x, names, ends = curves.columns, curves.index.get_level_values("candidate"), {}
    for name, colour in colours(names).items():
        own = curves[names == name].to_numpy()
        centre = own.mean(axis=0) if kind in ("mean", "interval") else np.median(own, axis=0)
        if kind == "runs":
            width, alpha = (1, 0.8) if len(own) <= _FEW else (0.5, 0.35)
            ax.plot(x, own.T, color=colour, lw=width, alpha=alpha, drawstyle="steps-post")
        else:
            ax.plot(x, centre, color=colour)
        if kind in ("bands", "interval"):
            low, high = np.quantile(own, [0.1, 0.9], axis=0) if kind == "bands" else _limits(own)
            ax.fill_between(x, low, high, color=colour, alpha=0.2, lw=0)
        ends[name] = centre[-1]
    ax.set(xlabel=plain(x.name), ylabel=ylabel)
    ax.margins(x=0)
    if ax.get_xscale() == "linear":
        ax.locator_params(axis="x", integer=True)
    label_ends(ax, ends)
    return ax


def _limits(runs: NDArray[Any]) -> NDArray[Any]:
    """The low and high ends of the 95% interval of each column's mean, as `measure` finds them."""
    estimate = estimates.proportion if runs.dtype == bool else estimates.mean
    return np.transpose([estimate(column, 0.95)[1:] for column in runs.T])


def intervals(
    measures: Measures, name: str, *, label: str = "", like: str = "", ax: Axes | None = None
) -> Axes:
    """One measure of each candidate, with its interval. An arrow marks a side with no bound.

    If the candidates are settings of one algorithm, name it in `like`, and they share its colour.
    """
    name = choose(name, measures.to_frame().columns, "measure")
    table = measures.estimates.xs(name, level="measure")
    ax = axes(ax, height=0.9 + 0.3 * len(table))
    candidates = table.index.get_level_values("candidate")
    colour = colours(candidates)
    if like:
        colour = {each: _COLOURS.get(each, colours([like])[like]) for each in candidates}
    for y, (candidate, row) in enumerate(zip(candidates, table.to_numpy(), strict=True)):
        estimate, low, high = row
        known = row[np.isfinite(row)]
        if not len(known):
            ax.text(0.5, y, "undefined", transform=ax.get_yaxis_transform(), ha="center")
            continue
        ax.plot([known.min(), known.max()], [y, y], color=colour[candidate])
        marks = [(estimate, "o", np.isfinite(estimate))]
        marks += [(known.min(), "<", low == -np.inf), (known.max(), ">", high == np.inf)]
        for x, marker, wanted in marks:
            if wanted:
                ax.plot(x, y, marker, color=colour[candidate], ms=5)
    rows = table.index.to_frame().to_numpy()
    ax.set_yticks(range(len(table)), [plain(": ".join(row)) for row in rows])
    ax.set(xlabel=label or name, ylim=(len(table) - 0.5, -0.5))
    return ax


def diversity(generations: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The mean diversity of each candidate's population, from `generations`."""
    ax, ends = axes(ax), {}
    for name, colour in colours(generations["candidate"]).items():
        own = generations[generations["candidate"] == name]
        curve = own.groupby("evaluations")["diversity"].mean()
        ax.plot(curve, color=colour)
        ends[name] = curve.iloc[-1]
    ax.set(xlabel="evaluations", ylabel="diversity (share of genes that differ)", ylim=(0, None))
    label_ends(ax, ends)
    return ax


def population(generations: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The fitness distribution of the first run in `generations`: range, quartiles and median."""
    ax, keys = axes(ax), ["candidate", "dataset", "run"]
    own = generations[(generations[keys] == generations[keys].iloc[0]).all(axis=1)]
    x, [colour] = own["evaluations"], colours(own["candidate"]).values()
    ax.fill_between(x, own["worst"], own["best"], color=colour, alpha=0.15, lw=0)
    ax.fill_between(x, own["lower_quartile"], own["upper_quartile"], color=colour, alpha=0.3, lw=0)
    ax.plot(x, own["median"], color=colour)
    ax.set(xlabel="evaluations", ylabel=f"fitness ({SHARE})")
    ends = {name: own[name].iloc[-1] for name in ("best", "median", "worst")}
    label_ends(ax, ends, colour=dict.fromkeys(ends, colour))
    return ax


def label_ends(
    ax: Axes, ends: Mapping[str, float], colour: Mapping[str, str] | None = None
) -> None:
    """Name each line at the right edge, level with its end, and moved apart where names crowd."""
    colour = colour or colours(ends)
    ax.get_ylim()  # settles the automatic limits, which the transform needs
    to_axes = ax.transScale + ax.transLimits
    if ax.get_yscale() == "log":  # a line that ends at 0 leaves by the bottom
        ends = {name: max(y, ax.get_ylim()[0]) for name, y in ends.items()}
    heights = {name: to_axes.transform((1, y))[1] for name, y in ends.items() if np.isfinite(y)}
    names = sorted(heights, key=heights.__getitem__)
    gap = 12 / 72 * ax.figure.dpi / ax.bbox.height  # one line of text
    placed = moved_apart(np.array([heights[name] for name in names]), gap)
    edge = ax.get_yaxis_transform()  # in data units, so that a later change of limits does no harm
    for name, height in zip(names, placed, strict=True):
        y = to_axes.inverted().transform((1, height))[1]
        ax.text(1.015, y, plain(name), transform=edge, color=colour[name], va="center")
