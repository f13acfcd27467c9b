"""What every result has in common: a verdict, a table, notes, and a way to show itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.words import number, printable

MOST_WORDS = 90  # of a verdict


@dataclass(frozen=True)
class Marked:
    """A cell with a value, an interval or "", and the mark "best", "tied" or None."""

    value: str
    interval: str
    mark: str | None

    def head(self, safe: Callable[[str], str], bold: str) -> str:
        """The value and its mark. `bold` has braces where the best value goes."""
        value = safe(self.value)
        if self.mark == "best":
            return bold.format(value)
        return value + safe("†") if self.mark else value

    def whole(self, safe: Callable[[str], str] = str, bold: str = "*{}*") -> str:
        """The same, followed by the interval."""
        return self.head(safe, bold) + (safe(f" ({self.interval})") if self.interval else "")


class Answer(ABC):
    """The base of the frozen results. Declare each as `@dataclass(frozen=True, repr=False)`."""

    notes: tuple[str, ...]

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The answer in a few plain sentences."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The main table, at full precision."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The fields that `--format json` prints."""

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables to show a reader, by title. Their index is not shown."""
        return {"": self.to_frame().reset_index()}

    def summary(self) -> pd.DataFrame:
        """The one table for an answer that must fit a screen, the most important rows first."""
        return next(iter(self.tables().values()))

    def __repr__(self) -> str:
        parts = [printable(self.verdict)]
        for title, table in self.tables().items():
            parts.append(f"{printable(title)}\n{as_text(table).to_string(index=False)}".strip("\n"))
        parts.append("\n".join(f"Note: {printable(note)}" for note in self.notes))
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        return as_html(getattr(self, "caption", self.verdict), self.tables(), self.notes)


def as_html(
    verdict: str, tables: Mapping[str, pd.DataFrame], notes: Iterable[str], text: str = ""
) -> str:
    """A verdict, a paragraph, tables under their titles, and notes, with all text escaped."""
    parts = [_paragraph("strong", verdict), _paragraph("span", text)]
    for title, table in tables.items():
        cells = as_text(table, partial(escape, quote=False), "<strong>{}</strong>")
        parts += [_paragraph("em", title), cells.to_html(index=False, border=0, escape=False)]
    parts += [_paragraph("small", f"Note: {note}") for note in notes]
    # Jupyter would typeset whatever stands between two dollar signs in a name.
    html = "\n".join(filter(None, parts)).replace("$", "<span>$</span>")
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{html}\n</div>'


def _paragraph(tag: str, text: str) -> str:
    return text and f"<p><{tag}>{escape(text)}</{tag}></p>"


def as_text(
    table: pd.DataFrame, safe: Callable[[str], str] = str, bold: str = "*{}*"
) -> pd.DataFrame:
    """Every cell as the text that a reader sees, made `safe` for the output's language."""
    cells = [
        [v.whole(safe, bold) if isinstance(v, Marked) else safe(cell_text(v)) for v in row]
        for row in table.astype(object).to_numpy()
    ]
    return pd.DataFrame(cells, columns=[safe(printable(str(name))) for name in table.columns])


def cell_text(value: object) -> str:
    """One cell: four decimals where that keeps two digits, and a dash for the undefined."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return "; ".join(map(cell_text, value))
    if value is None or value is pd.NA or value != value:
        return "–"
    if isinstance(value, float | np.floating):
        value = float(value)
        if np.isinf(value):
            return "∞" if value > 0 else "-∞"
        if value == 0 or 1e-3 <= abs(value) < 100:
            return f"{value + 0.0:.4f}"
        return f"{value:.1e}" if abs(value) < 1e-3 else number(value)
    return printable(str(value))
