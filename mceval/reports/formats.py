"""Any result as a terminal table, JSON, CSV, Markdown or LaTeX."""

import json
import math
import textwrap
from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mceval.base.answer import Answer, as_text
from mceval.base.words import printable
from mceval.reports.escape import latex_text, markdown_text, spreadsheet_text
from mceval.reports.paper_table import latex_floats, latex_tabular

Format = Literal["table", "json", "csv", "markdown", "latex"]

PROSE_WIDTH = 100


def render(answer: Answer, form: Format) -> str:
    """The whole answer as text. CSV has room for the main table alone."""
    if form == "json":
        return json_text(answer.to_dict())
    if form == "csv":
        return csv_table(answer.to_frame().reset_index())
    caption = getattr(answer, "caption", "") if form != "table" else ""
    if form == "latex" and caption:
        notes = (_latex_comment(f"Note: {note}") for note in answer.notes)
        return "\n".join([latex_floats(answer.tables()[""], caption), *notes]) + "\n"
    prose, table = {
        "table": (wrapped, text_table),
        "markdown": (markdown_text, markdown_table),
        "latex": (_latex_comment, latex_table),
    }[form]
    parts = [prose(caption or answer.verdict)]
    for title, frame in answer.tables().items():
        parts += [prose(title), table(frame)]
    parts += [prose(f"Note: {note}") for note in answer.notes]
    return "\n\n".join(filter(None, parts)) + "\n"


def json_text(fields: object) -> str:
    """Strict JSON at full precision: null stands for the infinite and the undefined."""
    return json.dumps(_strict(fields), indent=2, allow_nan=False) + "\n"


def csv_table(table: pd.DataFrame) -> str:
    """Full precision, with text that no spreadsheet takes for a formula."""
    cells = table.astype(object).map(spreadsheet_text).rename(columns=spreadsheet_text)
    return cells.to_csv(index=False, lineterminator="\n")


def text_table(table: pd.DataFrame) -> str:
    """Aligned columns. Nothing is cut or wrapped, however narrow the terminal."""
    rows, right = _rows(table), _right_aligned(table)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])

    def padded(text: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(text))
        return space + text if to_right else text + space

    return "\n".join("  ".join(map(padded, row, widths, right)).rstrip() for row in rows)


def markdown_table(table: pd.DataFrame) -> str:
    """A pipe table."""
    rows = _rows(table, markdown_text, "**{}**")
    rows.insert(1, ["--:" if right else ":--" for right in _right_aligned(table)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def latex_table(table: pd.DataFrame) -> str:
    """A `tabular` that needs the booktabs package."""
    columns = "".join("r" if right else "l" for right in _right_aligned(table))
    return latex_tabular(_rows(table, latex_text, r"\textbf{{{}}}"), columns)


def _latex_comment(text: str) -> str:
    return textwrap.indent(wrapped(text), "% ")


def _rows(
    table: pd.DataFrame, safe: Callable[[str], str] = str, bold: str = "*{}*"
) -> list[list[str]]:
    text = as_text(table, safe, bold)
    return [list(text.columns), *text.to_numpy().tolist()]


def _right_aligned(table: pd.DataFrame) -> list[bool]:
    return [
        column.dtype.kind in "fiu"
        or bool(column.astype(str).str.fullmatch(r"[<>-]?[\d.,]+(e-\d+|%)?").all())
        for _, column in table.items()
    ]


def wrapped(text: str) -> str:
    """Prose for a terminal, in which a Chinese character takes two columns."""
    lines = Text(printable(text)).wrap(Console(width=PROSE_WIDTH), PROSE_WIDTH)
    return "\n".join(line.plain.rstrip() for line in lines)


def _strict(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value
