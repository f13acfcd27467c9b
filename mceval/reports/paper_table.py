"""The table of results as LaTeX floats that fit the page, and need only booktabs."""

import re
from collections.abc import Sequence
from operator import add
from typing import Any, TypeAlias

import pandas as pd

from mceval.base.answer import Marked
from mceval.reports.escape import latex_text

Column: TypeAlias = "pd.Series[Any]"

# What an article's page holds at this size: characters in a line, and lines in a float.
WIDTH, LINES = 72, 42
GAP, LONGEST_NAME = 3, 26  # characters between two columns, and in a line of a name


def latex_floats(table: pd.DataFrame, caption: str) -> str:
    """A table that is too wide puts each interval under its value, and then goes on in another.

    If the rows have two names, the first says which table they belong to.
    """
    if isinstance(table.iloc[0, 1], Marked):
        return _floats(table, caption)
    parts: list[str] = []
    for name, part in table.groupby(table.iloc[:, 0].to_numpy(), sort=False):
        title = f"As the table before, for {name}." if parts else f"{caption} This one has {name}."
        parts.append(_floats(part.iloc[:, 1:], title))
    return "\n\n".join(parts)


def _floats(table: pd.DataFrame, caption: str) -> str:
    names, columns = table.iloc[:, 0], [column for _, column in table.iloc[:, 1:].items()]
    name_width = min(max(map(len, [*names, str(names.name)])), LONGEST_NAME)
    stacked = name_width + sum(_width(column, False) for column in columns) > WIDTH
    stacked &= any(cell.interval for column in columns for cell in column)
    heights = [max(1 + stacked, 1 + len(name) // (LONGEST_NAME - 4)) for name in names]
    room = max(LINES - len(caption) // WIDTH, LINES // 2)
    floats: list[str] = []
    for across in _parts([_width(column, stacked) for column in columns], WIDTH - name_width):
        for down in _parts(heights, room):
            part = [column.iloc[down] for column in columns[across]]
            title = "Continued from the table before." if floats else caption
            floats.append(_float(names.iloc[down], part, title, stacked))
    return "\n\n".join(floats)


def _width(column: Column, stacked: bool) -> int:
    values = [len(cell.value) + 1 for cell in column]
    intervals = [round(0.8 * len(cell.interval)) + 4 if cell.interval else 0 for cell in column]
    widest = max(*values, max(intervals) - 2) if stacked else max(map(add, values, intervals))
    return GAP + max(widest, min(len(str(column.name)), LONGEST_NAME))


def _parts(sizes: Sequence[int], room: int) -> list[slice]:
    """The fewest runs of items, in order, that each fit the room."""
    starts, used = [0], 0
    for place, size in enumerate(sizes):
        if used and used + size > room:
            starts, used = [*starts, place], 0
        used += size
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def _float(names: Column, columns: list[Column], caption: str, stacked: bool) -> str:
    rows = [
        [_name(name), *(_cell(cell, stacked) for cell in cells)]
        for name, *cells in zip(names, *columns, strict=True)
    ]
    head, *body = (
        " & ".join(row) + r" \\"
        for row in [[_name(str(column.name)) for column in (names, *columns)], *rows]
    )
    if (values := names.index.tolist().count("values")) and "ranks" in names.index:
        body.insert(values, r"\midrule")
    lines = [r"\begin{table}[htbp]", r"\centering\small", rf"\caption{{{latex_text(caption)}}}"]
    lines += [r"\smallskip", rf"\begin{{tabular}}{{{'l' * (1 + len(columns))}}}", r"\toprule"]
    return "\n".join(
        [*lines, head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    )


def _name(name: str) -> str:
    """A long name is wrapped: after a mark of punctuation, or else anywhere."""
    if len(name) <= LONGEST_NAME:
        return latex_text(name)
    pieces = re.findall(r"(?s)[^\W_]{1,16}[\W_]?|.", name)
    text = r"\allowbreak{}".join(map(latex_text, pieces))
    return rf"\parbox[t]{{{LONGEST_NAME / 2:g}em}}{{\raggedright {text}\strut}}"


def _numbers(text: str) -> str:
    """Each is escaped alone, so that a negative one gets a real minus sign."""
    return " ".join(map(latex_text, text.split(" ")))


def _cell(cell: Marked, stacked: bool) -> str:
    value = cell.head(_numbers, r"\textbf{{{}}}")
    if not cell.interval:
        return value
    interval = rf"{{\scriptsize ({_numbers(cell.interval)})}}"
    if stacked:
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{value}\\[-2pt]{interval}\end{{tabular}}"
    return f"{value} {interval}"
