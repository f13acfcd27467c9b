"""The posteriors of the Bayesian tests: one pair in full, or one candidate against all others."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import chance, number
from mceval.plots.candidate_rows import entitle, key_below, row_axes, short_name
from mceval.plots.style import BAD, GOOD, INK, NEUTRAL, PALE, axes, plain
from mceval.significance import Comparison
from mceval.significance.bayes import signed_rank_draws
from mceval.significance.differences import Difference, Recovered
from mceval.significance.pairs import CHANCES
from mceval.significance.wording import caption

MOST_DOTS = 5000
_CORNERS = np.array([[0, 0], [0.5, math.sqrt(3) / 2], [1, 0]])


def posterior(comparison: Comparison, a: str, b: str, ax: Axes | None = None) -> Axes:
    """The posterior for two candidates of a comparison that was made with a rope.

    A Bayesian t-test gives the density of the difference a − b. The signed-rank test gives a
    triangle of draws, each nearest to the corner of the region that holds most weight in it.
    """
    settings, rope = comparison.settings, _rope(comparison)
    a, b = (choose(name, comparison.samples, "candidate") for name in (a, b))
    chances = _chances(comparison, a, b)
    found = comparison._posterior(a, b)
    # From the region below the rope to the one above it.
    order = slice(None, None, 1 if settings.minimize else -1)
    better = settings.words.better
    texts = [f"{short_name(a)} {better}", "practically equivalent", f"{short_name(b)} {better}"]
    labels = [f"{text}: {chance(p)}" for text, p in zip(texts, chances, strict=True)][order]
    colours = [GOOD, NEUTRAL, BAD][order]
    if not isinstance(found, tuple):
        ax = axes(ax, 3.2)
        _density(ax, found, rope, colours)
        subject = plain(settings.subject or settings.metric)
        ax.set_xlabel(f"difference in {subject}, first candidate less second")
    else:
        ax = axes(ax, 4.4, 5.0)
        draws = signed_rank_draws(*found, rope, draws=settings.draws, seed=settings.seed)
        _triangle(ax, draws[:MOST_DOTS], colours, better)
    entitle(ax, f"{a} against {b}", f"{caption(comparison)[0]}, rope ±{number(rope)}")
    key = [Patch(color=colour, label=label) for colour, label in zip(colours, labels, strict=True)]
    key_below(ax, key, columns=1, drop=6 if isinstance(found, tuple) else 36)
    return ax


def posterior_bars(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """The three probabilities for each candidate against the baseline, or else the leader."""
    rope, names = _rope(comparison), list(comparison.candidates.index)
    reference = comparison.settings.baseline or names[0]
    names.remove(reference)
    ax = row_axes(ax, names, margin=1.5)
    chances = np.array([_chances(comparison, name, reference) for name in names])
    better, worse, _ = comparison.settings.words
    regions = {f"row is {better}": GOOD, "practically equivalent": PALE, f"row is {worse}": BAD}
    lefts = chances.cumsum(axis=1) - chances
    for (label, colour), left, width in zip(regions.items(), lefts.T, chances.T, strict=True):
        bars = ax.barh(range(len(names)), width, left=left, color=colour, label=label)
        texts = [chance(p) if p >= 0.08 else "" for p in width]
        ax.bar_label(bars, texts, label_type="center", size=7, color=INK if colour == PALE else "w")
    ax.set(xlim=(0, 1), xlabel="posterior probability")
    subject = caption(comparison)[0].removesuffix(f", against {reference}")
    entitle(ax, f"Each candidate against {reference}", f"{subject}, rope ±{number(rope)}")
    key_below(ax, columns=3)
    return ax


def _rope(comparison: Comparison) -> float:
    if comparison.settings.rope is None:
        raise InputError(
            f"A posterior needs {option('rope')}: the largest difference too small to matter."
        )
    return comparison.settings.rope


def _chances(comparison: Comparison, a: str, b: str) -> list[float]:
    """That a is better, that the two are equivalent, and that b is better."""
    chances = [float(p) for p in comparison.pair(a, b)[CHANCES]]
    return chances if (a, b) in comparison.pairs.index else chances[::-1]


def _density(ax: Axes, found: Difference, rope: float, colours: list[str]) -> None:
    wide, near = (np.array(found.interval(alpha)) - found.mean for alpha in (0.002, 0.32))
    reach = np.nan_to_num(np.clip(wide, 8 * near[0], 8 * near[1]))
    body = found.mean + np.linspace(reach[0], reach[1], 400)
    ends = min(body[0], -1.3 * rope), max(body[-1], 1.3 * rope)
    x = np.unique([*body, *np.linspace(*ends, 200), -rope, rope])
    # The curve of a percentile has a kink at every case, which a wider step smooths over.
    step = (float(np.ptp(reach)) or rope or 1) / (12 if isinstance(found, Recovered) else 200)
    y = np.array([found.below(at + step) - found.below(at - step) for at in x]) / (2 * step)
    for inside, colour in zip((x <= -rope, np.abs(x) <= rope, x >= rope), colours, strict=True):
        ax.fill_between(x[inside], y[inside], color=colour, linewidth=0)
    for edge in (-rope, rope):
        ax.axvline(edge, color=INK, linewidth=0.8, linestyle="--")
    ax.set(ylabel="posterior density", yticks=[], ylim=(0, None))


def _triangle(ax: Axes, draws: Floats, colours: list[str], better: str) -> None:
    x, y = (draws @ _CORNERS).T
    shades = [colours[region] for region in draws.argmax(axis=1)]
    ax.scatter(x, y, s=5, c=shades, alpha=0.4, linewidths=0, rasterized=True, zorder=3)
    ax.plot(*_CORNERS[[0, 1, 2, 0]].T, color=INK, linewidth=0.8)
    for corner, other, colour in zip(_CORNERS, np.roll(_CORNERS, 1, axis=0), colours, strict=True):
        border = np.array([(corner + other) / 2, _CORNERS.mean(axis=0)])
        ax.plot(*border.T, color=INK, linewidth=0.5)
        word = {GOOD: f"first {better}", NEUTRAL: "equivalent", BAD: f"second {better}"}[colour]
        offset = (0, 9 if corner[1] else -9)
        ax.annotate(word, corner, offset, textcoords="offset points", ha="center", va="center")
    ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.08, 0.96))
    ax.set_axis_off()
