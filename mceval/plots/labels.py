"""Direct labels for points, each put where it covers no other label or point."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from mceval.base.words import listing
from mceval.plots.candidate_rows import short_name
from mceval.plots.naming import labels_in_use
from mceval.plots.style import INK

_NEAR = 5  # points from the marker; a label farther off gets a leader line
_DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (0.8, 0.8), (0.8, -0.8), (-0.8, 0.8), (-0.8, -0.8)]
_REACHES = (_NEAR, 12, 20, 30, 42, 56, 72, 90)
_OFFSETS = [(x * reach, y * reach) for reach in _REACHES for x, y in _DIRECTIONS]
# A far place is better than one that is taken, and worse than one that a line crosses.
_TOLLS = np.repeat([0.7 * (reach > 42) for reach in _REACHES], len(_DIRECTIONS))


def label_points(ax: Axes, names: Sequence[str], x: Sequence[float], y: Sequence[float]) -> None:
    """Name each point; those in one place share a label. Call it last, once the limits are set.

    A point whose name is empty gets no label, and the other labels keep clear of it. Nor does one
    whose label would cover another, wherever it went.
    """
    given = pd.DataFrame({"name": map(labels_in_use().briefly, names), "x": x, "y": y}).round(12)
    points = given.groupby(["x", "y"], sort=False)["name"].agg(
        lambda same: listing(filter(None, same), most=2)
    )
    figure = ax.get_figure(root=True)
    if figure and (layout := figure.get_layout_engine()):  # settle it before anything is measured
        layout.execute(figure)
    ax.apply_aspect()
    pixels, point = ax.transData.transform(points.index.tolist()), ax.figure.dpi / 72
    taken = [text.get_window_extent() for text in ax.texts]
    taken += [legend.get_window_extent()] if (legend := ax.get_legend()) else []
    drawn = (line for line in ax.lines if line.get_linestyle() != "None")
    lines = [line.get_transform().transform_path(line.get_path()) for line in drawn]
    distances = np.linalg.norm(pixels[:, None] - pixels, axis=-1)
    for index in np.argsort(-(distances < 40 * point).sum(axis=1), kind="stable"):  # crowded first
        spot, label = points.index[index], short_name(points.iloc[index])
        if not label:
            continue
        text = ax.annotate(label, spot, (0, 0), textcoords="offset points", size=8, color=INK)
        text.set(ha="center", va="center", in_layout=False)
        box = text.get_window_extent()
        shifts = np.array(_OFFSETS) * point + np.sign(_OFFSETS) * box.size / 2
        places = [box.translated(*shift).padded(point) for shift in shifts]
        # A label that touches another point could be read as that point's.
        others = [Bbox([at - 6 * point, at + 6 * point]) for at in np.delete(pixels, index, axis=0)]
        best = _best(places, taken, others, lines, ax.bbox)
        if best is None:
            text.remove()
            continue
        text.set_position(shifts[best] / point)
        taken.append(places[best])
        if max(map(abs, _OFFSETS[best])) > _NEAR:
            line = {"arrowstyle": "-", "color": INK, "linewidth": 0.5, "shrinkA": 1}
            ax.annotate("", spot, _OFFSETS[best], textcoords="offset points", arrowprops=line)


def _best(
    places: list[Bbox], taken: list[Bbox], points: list[Bbox], lines: list[Path], frame: Bbox
) -> int | None:
    """The first place that clashes least, of those that cover no other text."""
    best, least = None, np.inf
    for index, (place, toll) in enumerate(zip(places, _TOLLS, strict=True)):
        if toll >= least or place.count_overlaps(taken):
            continue
        outside = not (frame.contains(*place.min) and frame.contains(*place.max))
        crossed = sum(line.intersects_bbox(place, filled=False) for line in lines)
        if (clash := toll + place.count_overlaps(points) + 2 * outside + 0.3 * crossed) < least:
            best, least = index, clash
    return best
