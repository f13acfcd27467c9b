"""When experiments stopped: at a small p-value, or by falling behind in a race."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter

from mceval.answers import Race
from mceval.plots.candidate_rows import row_axes
from mceval.plots.style import BAD, GOOD, INK, NEUTRAL, ORANGE, axes, plain

MOST_PATHS = 20
GOING_ON = ("pick", "will do", "leads", "still in")


def pvalue_paths(pvalues: pd.DataFrame, level: float, *, ax: Axes | None = None) -> Axes:
    """Each experiment's p-value as its cases come in, marked where it first falls below `level`.

    A column is an experiment, and the index counts the cases. The first twenty are drawn.
    """
    ax, drawn = axes(ax, height=3.6), pvalues.iloc[:, :MOST_PATHS]
    for _, path in drawn.items():
        below = path[path < level]
        if below.empty:
            ax.plot(path, color=NEUTRAL, linewidth=0.6, alpha=0.5)
        else:
            ax.plot(path, color=BAD, linewidth=1.0, zorder=3)
            ax.scatter(below.index[:1], below.iloc[:1], 26, BAD, edgecolors=INK, zorder=4)
    ax.axhline(level, color=INK, linewidth=0.8, linestyle="--")
    ax.text(1.005, level, f"p = {level:g}", transform=ax.get_yaxis_transform(), va="center")
    ever, last = (drawn < level).any().sum(), (drawn.iloc[-1] < level).sum()
    ax.set_title(f"Of {drawn.shape[1]} experiments, {ever} dip below the line and {last} end there")
    ax.set(yscale="log", xlabel="cases so far", ylabel="p-value", xlim=(0, drawn.index[-1]))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    return ax


def race_lanes(race: Race, *, ax: Axes | None = None) -> Axes:
    """A lane for each candidate, as long as its evaluations, with how its race ended."""
    table = race.to_frame().iloc[:, :2]
    table = table.sort_values("evaluations", ascending=False, kind="stable")
    ax, whole = row_axes(ax, table.index, margin=0.9), race.full
    colours = [
        GOOD if status in GOING_ON else ORANGE if status == "set aside" else NEUTRAL
        for status in table["status"]
    ]
    ax.barh(range(len(table)), table["evaluations"], 0.6, color=colours)
    for lane, (status, used) in enumerate(table.itertuples(index=False)):
        ax.annotate(plain(status), (used, lane), (4, 0), textcoords="offset points", va="center")
    ax.set_title(f"{race.evaluations:,} of {whole:,} evaluations ({race.evaluations / whole:.0%})")
    ax.set(xlabel="evaluations of the candidate", xlim=(0, whole / len(table)))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return ax
