"""When experiments stop: at a small p-value, at the size that a plan gives, or in a race."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from mceval.answers import Plan, Race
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
    count = drawn.shape[1]
    ax.set_title(f"Of {count} experiments, {ever} fell below the line, and {last} ended below it")
    ax.set(yscale="log", xlabel="cases so far", ylabel="p-value", xlim=(0, drawn.index[-1]))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    return ax


def plan_curve(plan: Plan, ax: Axes | None = None) -> Axes:
    """What more evidence would bring, the goal, and where the two meet."""
    ax, steps = axes(ax, height=3.2), plan.steps
    ax.plot(steps.index, steps[plan.measure], "o-", color=GOOD, ms=3, label=f"more {plan.unit}s")
    ax.set_xscale("log")  # before the top axis is made, or that would lose its ticks
    scales = [ax.xaxis]
    if "with_more_data" in steps:
        have, label = plan.have, f"more data, in {plan.have:,} splits (top axis)"
        ax.plot(steps.index, steps["with_more_data"], "s-", color=ORANGE, ms=3, label=label)
        top = ax.secondary_xaxis(
            "top", functions=(lambda n: np.divide(n, have), lambda times: np.multiply(times, have))
        )
        top.set_xlabel("times as much data")
        scales.append(top.xaxis)
    ax.axhline(plan.goal, color=BAD, linewidth=0.8, linestyle="--", label="goal")
    if plan.enough:
        label = f"enough: {plan.enough:,}"
        ax.axvline(plan.enough, color=INK, linewidth=0.8, linestyle=":", label=label)
    ax.set(xlabel=f"{plan.unit}s in all (now {plan.have:,})", ylim=(0, None))
    wide = steps.index[-1] > 300 * steps.index[0]
    for scale in scales:
        scale.set_major_locator(LogLocator(subs=[1] if wide else [1, 2, 5]))
        scale.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        scale.set_minor_formatter(NullFormatter())
    if plan.measure == "power":
        ax.set(ylabel="probability that the check settles", ylim=(0, 1.02))
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    else:
        ax.set_ylabel("the pick's expected regret (CEF)")
    ax.legend(loc="upper left", bbox_to_anchor=(0, -0.24), ncols=3, borderaxespad=0)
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
