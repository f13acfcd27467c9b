"""Figures as files that repeat byte for byte."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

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


def picture(figure: Figure, kind: str) -> bytes:
    """The figure as PNG, PDF or SVG, with no date or version in it."""
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, dpi=DPI, metadata=_NO_STAMP[kind], bbox_inches="tight")
    return buffer.getvalue()


def draw_to(path: PathLike, draw: Callable[[], object]) -> None:
    """Draw one figure in the study's look, and write it."""
    with plt.rc_context(STYLE):
        draw()
        write_atomically(path, picture(plt.gcf(), picture_format(path)))
        plt.close()
