"""The look that all figures share. A colour means the same in every one."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes

from mceval.base.tolerance import Floats
from mceval.base.words import printable
from mceval.plots.naming import labels_in_use

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
PINK, SKY, RED = "#CC79A7", "#56B4E9", "#D55E00"
GREY, PALE, INK = "#8A8A8A", "#E4E4E4", "#222222"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, INK, GREY)

GOOD = BLUE  # qualifies, better, the sound method
BAD = RED  # a limit, whatever breaks one, worse, the misleading method
NEUTRAL = GREY  # context, or not shown to differ
REGION = "#E3F0F8"  # the acceptable region

WIDTH = 7.0  # inches: the text width of a page

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.figsize": (WIDTH, 3.8),
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # embedded TrueType, as publishers ask
    "svg.hashsalt": "mceval",
}


def use_style() -> None:
    """Give every later figure the study's look."""
    plt.rcParams.update(STYLE)


def axes(ax: Axes | None, height: float = 3.8, width: float = WIDTH) -> Axes:
    """The caller's axes, or those of a new figure of this size in inches."""
    return ax or plt.subplots(figsize=(width, height), layout="constrained")[1]


def plain(text: object) -> str:
    """A user's text as matplotlib must be given it, so that dollar signs start no formula."""
    return printable(labels_in_use().in_figure(str(text))).replace("$", r"\$")


def moved_apart(rising: Floats, gap: float) -> Floats:
    """Positions near these that are at least `gap` apart."""
    steps = gap * np.arange(len(rising))
    rest = rising - steps
    pushed_up, pushed_down = np.maximum.accumulate(rest), np.minimum.accumulate(rest[::-1])[::-1]
    return np.asarray((pushed_up + pushed_down) / 2 + steps)


def signed(value: float, form: str = "{:.3g}") -> str:
    """The number in this format, with the minus sign that the axes have."""
    return form.format(value).replace("-", "−")
