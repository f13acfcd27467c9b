"""Where the candidates stand against the limits."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from mceval.criteria import Criterion
from mceval.criteria.scale import Scale
from mceval.plots.candidate_rows import key_below, row_axes
from mceval.plots.labels import label_points
from mceval.plots.style import BAD, GOOD, INK, REGION, axes, plain

_MARKS = {True: ("o", GOOD), False: ("X", BAD)}


def acceptable_region(
    means: pd.DataFrame, criteria: Sequence[Criterion], x: str, y: str, ax: Axes | None = None
) -> Axes:
    """The candidates in the plane of two criteria. Their marks tell of every limit, not just these.

    `means` has a row for each candidate. Axis limits that were set on `ax` are kept.
    """
    ax, by_name = axes(ax, height=4.8), {criterion.name: criterion for criterion in criteria}
    qualifies = _qualifies(means, criteria)
    for passes, (marker, colour) in _MARKS.items():
        ax.plot(means[x][qualifies == passes], means[y][qualifies == passes], marker, color=colour)
    for line, name in ((ax.axvline, x), (ax.axhline, y)):
        for limit in by_name[name].sides.values():
            line(limit, color=BAD, linewidth=0.8, linestyle="--")
    ax.margins(0.12)
    ax.set(xlim=ax.get_xlim(), xlabel=_title(by_name[x]))
    ax.set(ylim=ax.get_ylim(), ylabel=_title(by_name[y]))
    left, right = _span(by_name[x], ax.get_xlim())
    bottom, top = _span(by_name[y], ax.get_ylim())
    ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, color=REGION, zorder=0))
    key_below(ax, _key("qualifies", "breaks a limit"), columns=3)
    label_points(ax, list(means.index), list(means[x]), list(means[y]))
    return ax


def against_limit(means: "pd.Series[float]", criterion: Criterion, ax: Axes | None = None) -> Axes:
    """One criterion, with a row for each candidate and a mark for each data set.

    `means` is indexed by candidate, which repeats where there are several data sets.
    """
    names = list(means.index.unique())
    ax = row_axes(ax, names, margin=1.1)
    rows = pd.Index(names).get_indexer(means.index)
    meets = _qualifies(means.to_frame(criterion.name), [criterion])
    several = len(means) > len(names)
    for passes, (marker, colour) in _MARKS.items():
        chosen, size, alpha = meets == passes, 4 if several else 6, 0.5 if several else 1
        ax.plot(means[chosen], rows[chosen], marker, color=colour, ms=size, alpha=alpha, mew=0)
    key = _key("meets it", "breaks it") if criterion.limit is not None else []
    if several:
        medians = means.groupby(level=0, sort=False).median()
        key += ax.plot(medians, range(len(names)), "|", color=INK, ms=11, label="median data set")
    shown = np.append(means, list(criterion.sides.values()))
    if shown.min() > 0 and shown.max() > 100 * shown.min():
        ax.set_xscale("log")
    for limit in criterion.sides.values():
        ax.axvline(limit, color=BAD, linewidth=0.8, linestyle="--")
    if criterion.limit is not None:
        ax.set_xlim(ax.get_xlim())
        ax.axvspan(*_span(criterion, ax.get_xlim()), color=REGION, zorder=0)
    ax.set_xlabel(_title(criterion))
    if key:
        key_below(ax, key, columns=4)
    return ax


def _qualifies(means: pd.DataFrame, criteria: Sequence[Criterion]) -> np.ndarray:
    values = means[[criterion.name for criterion in criteria]].to_numpy(dtype=float)
    return Scale.of(criteria, values).qualifies(values)


def _span(criterion: Criterion, view: tuple[float, float]) -> tuple[float, float]:
    """The acceptable part of an axis."""
    return criterion.sides.get(1, view[0]), criterion.sides.get(-1, view[1])


def _title(criterion: Criterion) -> str:
    if len(criterion.sides) == 2 and not criterion.weight:  # then neither way is better
        return f"{plain(criterion.called)} (limit {criterion.limit_text})"
    limit = "" if criterion.limit is None else f"; limit {criterion.limit_text}"
    way = "higher" if criterion.sign > 0 else "lower"
    return f"{plain(criterion.called)} ({way} is better{limit})"


def _key(*labels: str) -> list[Line2D | Patch]:
    marks = [
        Line2D([], [], marker=marker, color=colour, linestyle="", label=label)
        for (marker, colour), label in zip(_MARKS.values(), labels, strict=True)
    ]
    return [*marks, Patch(color=REGION, label="acceptable region")]
