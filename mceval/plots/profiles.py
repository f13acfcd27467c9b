"""Performance profiles on a fixed suite."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from mceval.plots.candidate_rows import entitle, key_below, short_name
from mceval.plots.style import PALETTE, axes, plain
from mceval.significance import Comparison


def performance_profiles(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """The share of runs that are better than each value, for the eight leading candidates.

    A curve that lies above another everywhere is better by any statistic.
    """
    profiles, settings = comparison.profiles(), comparison.settings
    ax, names = axes(ax), comparison.candidates.index
    for name, colour in zip(names, PALETTE, strict=False):
        own = profiles.loc[name]
        ax.fill_between(own.index, own["low"], own["high"], color=colour, alpha=0.2, linewidth=0)
        ax.plot(own["share"], color=colour, label=f" {short_name(name)}")
    title = f"Bands are {100 * (1 - settings.alpha):g}% intervals at each value."
    if len(names) > len(PALETTE):
        title += f" The best {len(PALETTE)} of {len(names):,} candidates."
    entitle(ax, title)
    side = "below" if settings.minimize else "above"
    ax.set(xlabel=plain(settings.metric), ylabel=f"share of runs {side} that", ylim=(0, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    key_below(ax, columns=2)
    return ax
