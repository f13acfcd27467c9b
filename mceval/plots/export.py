"""Figures as files that repeat byte for byte."""

import unicodedata
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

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


def picture(figure: Figure, kind: str, **options: Any) -> bytes:
    """The figure as PNG, PDF or SVG, with no date or version in it."""
    buffer, options = BytesIO(), {"bbox_inches": "tight"} | options
    figure.savefig(buffer, format=kind, dpi=DPI, metadata=_NO_STAMP[kind], **options)
    return buffer.getvalue()


def png_and_pdf(figure: Figure) -> tuple[bytes, bytes]:
    """Both from one layout, as measuring the texts takes longer than drawing them."""
    figure.set_dpi(DPI)
    # Each axis measures all of its ticks' labels to place its own, unless that place is fixed.
    axes = [axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]
    for axis in axes:
        if not axis.label.get_text():
            axis.set_label_coords(0, 0)
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    box = figure.get_tightbbox().padded(plt.rcParams["savefig.pad_inches"])
    for axis in axes:
        to_axes = axis.label.get_transform() - axis.axes.transAxes
        axis.set_label_coords(*to_axes.transform(axis.label.get_position()))
    # With any engine, even "none", savefig would first draw the whole figure for nothing.
    with plt.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
        # A figure's flat colours pack as small at level 3 as at the default, in half the time.
        png = picture(figure, "png", bbox_inches=box, pil_kwargs={"compress_level": 3})
        with TemporaryDirectory(prefix="mceval-", ignore_cleanup_errors=True) as fonts:
            _use_lean_fonts(figure, Path(fonts))
            return png, picture(figure, "pdf", bbox_inches=box)


def _use_lean_fonts(figure: Figure, folder: Path) -> None:
    """Set the texts in copies of their fonts without the tables for shaping, kept in `folder`.

    Cutting those tables down to the letters in use takes half of the time of writing a PDF. DejaVu
    has its kerning in another table too, so only combining marks and right-to-left text need them.
    """
    for text in filter(Text.get_visible, figure.findobj(Text)):
        font = Path(findfont(text.get_fontproperties()))
        shaped = {"NSM", "R", "AL"} & set(map(unicodedata.bidirectional, text.get_text()))
        if font.name.startswith("DejaVu") and not shaped:
            if not (copy := folder / font.name).exists():
                copy.write_bytes(_without_shaping(font))
            properties = text.get_fontproperties().copy()  # matplotlib's cache holds the original
            properties.set_file(copy)
            text.set_fontproperties(properties)


@cache
def _without_shaping(path: Path) -> bytes:
    with TTFont(path, recalcTimestamp=False) as font:
        for table in {"GDEF", "GPOS", "GSUB", "MATH"} & set(font.keys()):
            del font[table]
        font.save(file := BytesIO())
    return file.getvalue()


def draw_to(path: PathLike, draw: Callable[[], object]) -> None:
    """Draw one figure in the study's look, and write it."""
    with plt.rc_context(STYLE):
        draw()
        write_atomically(path, picture(plt.gcf(), picture_format(path)))
        plt.close()
