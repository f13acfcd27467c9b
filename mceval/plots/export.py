"""Figures as files that repeat byte for byte."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from mceval.base.errors import InputError
from mceval.base.files import PathLike, write_atomically
from mceval.plots.style import STYLE

DPI = 150
_NO_STAMP: dict[str, dict[str, str | None]] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
}


def picture_format(path: PathLike) -> str:
    """The format that a file name asks for."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _NO_STAMP:
        raise InputError(f"Cannot draw to {path}. End its name in .png, .pdf or .svg.")
    return kind


def picture(figure: Figure, kind: str, box: Bbox | str = "tight") -> bytes:
    """The figure as PNG, PDF or SVG, with no date or version in it."""
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, dpi=DPI, metadata=_NO_STAMP[kind], bbox_inches=box)
    return buffer.getvalue()


def png_and_pdf(figure: Figure) -> tuple[bytes, bytes]:
    """Both from one layout, as measuring the texts takes longer than drawing them."""
    figure.set_dpi(DPI)
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    box = figure.get_tightbbox().padded(plt.rcParams["savefig.pad_inches"])
    for ax in figure.axes:
        # Else each drawing measures every tick's label again, to place that of the axis.
        for axis in (ax.xaxis, ax.yaxis):
            to_axes = axis.label.get_transform() - ax.transAxes
            axis.set_label_coords(*to_axes.transform(axis.label.get_position()))
    # With any engine, even "none", savefig would first draw the whole figure for nothing.
    with plt.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
        return picture(figure, "png", box), picture(figure, "pdf", box)


def draw_to(path: PathLike, draw: Callable[[], object]) -> None:
    """Draw one figure in the study's look, and write it."""
    with plt.rc_context(STYLE):
        draw()
        write_atomically(path, picture(plt.gcf(), picture_format(path)))
        plt.close()
