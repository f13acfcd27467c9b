"""What repeating a run shows: how far results scatter, and how often a test errs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from mceval.plots.candidate_rows import key_below, row_axes
from mceval.plots.style import BAD, GOOD, INK, NEUTRAL, axes, plain


def run_dots(runs: pd.DataFrame, label: str, ax: Axes | None = None) -> Axes:
    """Every value in a table of runs × candidates, with the best of each run marked."""
    runs = runs[runs.mean().sort_values(ascending=False, kind="stable").index]
    ax = row_axes(ax, runs.columns, row=0.26)
    values = runs.to_numpy()
    # Each run has its own height within the row, so that tied values do not hide each other.
    heights = np.arange(values.shape[1]) + np.linspace(-0.27, 0.27, len(values))[:, None]
    best = values == values.max(axis=1, keepdims=True)
    ax.plot(values[~best], heights[~best], "o", color=NEUTRAL, markersize=2.5, label="one run")
    ax.plot(values[best], heights[best], "o", color=GOOD, markersize=4, label="best in its run")
    ax.plot(values.mean(axis=0), range(values.shape[1]), "|", color=INK, ms=12, label="mean")
    ax.set_xlabel(plain(label))
    ax.grid(axis="y", linewidth=0.3)
    key_below(ax, columns=3)
    return ax


def false_positive_curves(rates: pd.DataFrame, alpha: float, ax: Axes | None = None) -> Axes:
    """Each test's share of Type I errors by number of runs. The last column is the sound test."""
    ax = axes(ax, 3.4)
    for name, style in zip(rates.columns, ("o-", "s--", "o-"), strict=True):
        colour = GOOD if name == rates.columns[-1] else BAD
        ax.plot(rates[name], style, color=colour, markersize=4, label=plain(name))
    ax.axhline(
        alpha, color=NEUTRAL, linewidth=1, linestyle=":", label=f"nominal level: α = {alpha:g}"
    )
    ax.set(xlabel="runs on the same data set", ylabel="Type I errors", ylim=(0, None))
    ax.set_xticks(rates.index)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left", ncols=2)
    ax.set_ylim(0, 1.3 * max(rates.to_numpy().max(), alpha))
    return ax
