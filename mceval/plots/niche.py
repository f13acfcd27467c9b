"""Figures of the niche study: who wins where, and how the measures scale with n."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mceval.base.errors import InputError
from mceval.evolution import estimates
from mceval.evolution.niche_map import LOSES, UNDECIDED, WINS
from mceval.plots.evolution import colours, label_ends
from mceval.plots.style import BAD, GOOD, INK, PALE, axes, plain, signed

_SHADES = LinearSegmentedColormap.from_list("lead", [BAD, "white", GOOD], N=255)
_WORDS = {WINS: "wins", LOSES: "loses", UNDECIDED: "undecided"}
_MARKS = {WINS: "W", LOSES: "L", UNDECIDED: "·"}


def niche_map(
    niches: pd.DataFrame,
    *,
    form: str = "{:+z.2%}",
    largest: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A tile for each cell of `niches`: the verdict, the lead in this format, and over whom.

    The depth of the colour is the size of the lead, and is full at `largest`: by default, the
    largest lead or deficit on the map. Give several maps the same one to compare them.
    """
    cells = niches.reset_index()
    if cells.duplicated(["n", "k"]).any():
        raise InputError('A map shows one budget. Choose it, as in .xs(2000, level="budget").')
    ax = axes(ax, height=4.0)
    sizes, neighbours = sorted(set(cells["n"])), sorted(set(cells["k"]))
    scale = _scale(ax, cells["lead"], largest, form)
    for n, k, rival, lead, verdict in cells[["n", "k", "rival", "lead", "verdict"]].to_numpy():
        x, y = sizes.index(n), neighbours.index(k)
        ink = _tile(ax, x, y, lead, scale)
        weight = "normal" if verdict == UNDECIDED else "bold"
        ax.text(x, y + 0.22, _WORDS[verdict], ha="center", va="center", weight=weight, color=ink)
        detail = f"{signed(lead, form)}\n{plain(rival)}" if lead else "level\n"
        ax.text(x, y - 0.14, detail, ha="center", va="center", size=8, color=ink)
    _frame(ax, [str(n) for n in sizes], [str(k) for k in neighbours])
    ax.set(xlabel="n (genes)", ylabel="k (ruggedness)")
    return ax


def budget_map(
    niches: pd.DataFrame,
    *,
    form: str = "{:+z.1%}",
    largest: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A row for each cell and a column for each budget, marked W for a win and L for a loss.

    `niches` comes from a table with budgets. The colours are those of `niche_map`.
    """
    tiles = niches.reset_index()
    cells = sorted(set(zip(tiles["k"], tiles["n"], strict=True)))
    budgets = sorted(set(tiles["budget"]))
    ax = axes(ax, height=1 + 0.19 * len(cells))
    scale = _scale(ax, tiles["lead"], largest, form)
    for n, k, budget, lead, verdict in tiles[["n", "k", "budget", "lead", "verdict"]].to_numpy():
        x, y = budgets.index(budget), cells.index((k, n))
        ink = _tile(ax, x, y, lead, scale)
        ax.text(x, y, _MARKS[verdict], ha="center", va="center_baseline", size=8, color=ink)
    for y in range(1, len(cells)):
        if cells[y][0] != cells[y - 1][0]:
            ax.axhline(y - 0.5, color=INK, lw=0.8)
    _frame(ax, [f"{budget:,}" for budget in budgets], [f"k = {k}, n = {n}" for k, n in cells])
    ax.tick_params(labelsize=8)
    ax.set(xlabel="budget (evaluations)")
    return ax


def _scale(ax: Axes, leads: "pd.Series[float]", largest: float | None, form: str) -> ScalarMappable:
    """Colours for leads, from a deficit of `largest` to a lead of as much, and their key."""
    reach = leads.abs().max()
    if largest is not None and not 0 < largest < np.inf:
        raise InputError(f"largest is {largest}. Give the positive lead that gets the full colour.")
    largest = largest or reach or 1
    scale = ScalarMappable(Normalize(-largest, largest), _SHADES)
    ax.figure.colorbar(
        scale,
        ax=ax,
        label="difference from the strongest rival",
        ticks=MaxNLocator(8, steps=[1, 2, 5, 10], symmetric=True),
        format=FuncFormatter(lambda lead, _: signed(lead, form) if lead else "0"),
        extend="both" if reach > largest else "neither",
        aspect=30,
        pad=0.02,
    )
    return scale


def _tile(ax: Axes, x: int, y: int, lead: float, scale: ScalarMappable) -> str:
    """Draw a tile, and return a colour in which text on it can be read."""
    depth = float(np.asarray(scale.norm(np.array([lead])))[0])
    ax.add_artist(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=_SHADES(depth), edgecolor=PALE))
    return "white" if depth > 0.9 else "black"


def _frame(ax: Axes, columns: list[str], rows: list[str]) -> None:
    ax.set_xticks(range(len(columns)), columns)
    ax.set_yticks(range(len(rows)), rows)
    ax.set(xlim=(-0.51, len(columns) - 0.49), ylim=(-0.51, len(rows) - 0.49))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def scale_up(
    table: pd.DataFrame,
    metric: str,
    *,
    label: str | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Each candidate's mean over instances against n, with a 95% band. Pass the rows of one k."""
    ax, ends, sizes = axes(ax), {}, np.unique(table["n"])
    for name, colour in colours(table["candidate"]).items():
        own = table[table["candidate"] == name]
        means = [estimates.mean(own[metric][own["n"] == n].to_numpy(), 0.95) for n in sizes]
        centre, low, high = np.transpose(means)
        ax.plot(sizes, centre, "o-", color=colour, ms=3)
        ax.fill_between(sizes, low, high, color=colour, alpha=0.2, lw=0)
        ends[name] = centre[-1]
    ax.set(xlabel="n (genes)", ylabel=plain(metric) if label is None else label, xticks=sizes)
    ax.set_yscale("log" if log else "linear")
    label_ends(ax, ends)
    return ax
