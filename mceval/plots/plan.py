"""The curve of a plan."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from mceval.answers import Plan
from mceval.plots.style import BAD, GOOD, INK, ORANGE, axes

__all__ = ["plan_curve"]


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
        ax.set_ylabel("the pick's expected loss of CEF")
    ax.legend(loc="upper left", bbox_to_anchor=(0, -0.24), ncols=3, borderaxespad=0)
    return ax
