"""Figures with a row for each candidate, which stay readable with many rows and long names."""

import textwrap
from collections.abc import Iterable, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from mceval.base.errors import InputError
from mceval.base.labels import Labels
from mceval.base.words import printable
from mceval.plots.naming import labels_in_use
from mceval.plots.style import WIDTH, axes, plain

MOST_ROWS = 120
LINE, MOST_LINES = 44, 3  # characters in a line of a name, and lines in a name
LETTER, LINE_HEIGHT = 0.07, 0.17  # inches


def short_name(name: str) -> str:
    """A name wrapped to three lines. A longer one loses its middle, as its end tells it apart."""
    text, room = printable(labels_in_use().in_figure(name)), LINE * MOST_LINES
    if len(text) > room:
        text = f"{text[: room // 2 - 1]}…{text[-room // 2 :]}"
    lines = textwrap.wrap(text, LINE)
    if len(lines) > MOST_LINES:
        lines = [text[start : start + LINE] for start in range(0, len(text), LINE)]
    return "\n".join(map(plain, lines))


def row_labels(names: Iterable[str], row: float) -> tuple[list[str], float, float]:
    """The names as labels, the width of the widest in inches, and a row of at least this height."""
    names = list(names)
    if len(names) > MOST_ROWS:
        raise InputError(
            f"A figure has room for {MOST_ROWS} candidates, not {len(names):,}. Draw the best few."
        )
    labels = [short_name(name) for name in names]
    if len(set(labels)) < len(set(names)):  # they differ only in what was cut
        labels = [short_name(label) for label in map(Labels.of(names).in_figure, names)]
    longest = max(len(line) for label in labels for line in label.split("\n"))
    lines = max(label.count("\n") + 1 for label in labels)
    return labels, LETTER * longest, max(row, 0.05 + LINE_HEIGHT * lines)


def row_axes(
    ax: Axes | None,
    names: Iterable[str],
    *,
    width: float = 5.0,
    row: float = 0.22,
    margin: float = 1.3,
) -> Axes:
    """Axes with the names down the left side at y = 0, 1, 2 …, the first on top.

    A new figure leaves `width` inches beside the names, at least `row` inches for each row, and
    `margin` inches for what stands above and below them.
    """
    labels, widest, row = row_labels(names, row)
    ax = axes(ax, margin + row * len(labels), max(WIDTH, width + widest))
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0, left=False)
    ax.spines[["left", "right", "top"]].set_visible(False)
    return ax


def entitle(ax: Axes, *lines: str) -> None:
    """A title of several lines, each of which may hold a user's text."""
    short = labels_in_use().in_figure
    wrapped = (part for line in lines for part in textwrap.wrap(printable(short(line)), 76))
    # To find a height that clears a scale on top, matplotlib measures every label at each drawing.
    height = None if ax.xaxis.get_label_position() == "top" else 1
    ax.set_title("\n".join(map(plain, wrapped)), loc="left", fontsize=9, y=height)


def key_below(ax: Axes, handles: Sequence[Artist] = (), *, columns: int, drop: float = 36) -> None:
    """A legend that starts `drop` points under the axes, however tall they are."""
    below = ax.transAxes + ScaledTranslation(0, -drop / 72, ax.figure.dpi_scale_trans)
    ax.legend(
        handles=handles or ax.get_legend_handles_labels()[0],
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=below,
        ncols=columns,
        frameon=False,
        borderaxespad=0,
        borderpad=0,
        columnspacing=1.2,
    )
