"""The table of results as LaTeX floats that fit the page, and need only booktabs."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd

from mceval.base.answer import Marked
from mceval.reports.escape import latex_text

Column: TypeAlias = "pd.Series[Any]"

# What an article's page holds at this size: digits in a line, and lines in a float.
WIDTH, LINES = 74, 42
GAP, LONGEST_NAME = 1.75, 26  # the same between two columns, and in a line of a name
BOLD, SCRIPT = 1.15, 0.86  # the widths of those types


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
    name_width = max(map(_name_width, [*names, str(names.name)]))
    stacked = name_width + sum(_width(column, False) for column in columns) > WIDTH
    stacked &= any(cell.interval for column in columns for cell in column)
    heights = [max(1 + stacked, 1 + len(name) // (LONGEST_NAME - 4)) for name in names]
    room = max(LINES - len(caption) // WIDTH, LINES // 2)
    floats: list[str] = []
    widths = [_width(column, stacked) for column in columns]
    for across in runs_that_fit(widths, WIDTH - name_width):
        for down in runs_that_fit(heights, room):
            part = [column.iloc[down] for column in columns[across]]
            title = "Continued from the table before." if floats else caption
            floats.append(_float(names.iloc[down], part, title, stacked))
    return "\n\n".join(floats)


def _width(column: Column, stacked: bool) -> float:
    widths = [_name_width(str(column.name))]
    for cell in column:
        value = _length(cell.head(str, "{}")) * (BOLD if cell.mark == "best" else 1)
        interval = SCRIPT * _length(f"({cell.interval})") if cell.interval else 0
        widths.append(max(value, interval) if stacked else value + 1 + interval)
    return GAP + max(widths)


def _name_width(name: str) -> float:
    return _length(name) if len(name) <= LONGEST_NAME else LONGEST_NAME


def _length(text: str) -> float:
    """About how many digits wide the text is in Computer Modern."""
    narrow = sum(letter in " .,:;()[]-fijlrt" for letter in text)
    wide = sum(letter.isupper() or letter in "mw±%&+=<>" for letter in text)
    return 1.03 * len(text) - 0.37 * narrow + 0.55 * wide


def runs_that_fit(sizes: Sequence[float], room: float) -> list[slice]:
    """The fewest runs of items, in order, that each fit the room."""
    starts, used = [0], 0.0
    for place, size in enumerate(sizes):
        if used and used + size > room:
            starts, used = [*starts, place], 0
        used += size
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def _float(names: Column, columns: list[Column], caption: str, stacked: bool) -> str:
    rows = [[_name(str(column.name)) for column in (names, *columns)]]
    for name, *cells in zip(names, *columns, strict=True):
        rows.append([_name(name), *(_cell(cell, stacked) for cell in cells)])
    values = names.index.tolist().count("values") if "ranks" in names.index else 0
    tabular = latex_tabular(rows, "@{}" + "l" * len(rows[0]) + "@{}", rule_after=values)
    lines = [r"\begin{table}[htbp]", r"\centering\small\setlength{\tabcolsep}{4pt}"]
    lines += [rf"\caption{{{latex_text(caption)}}}", r"\smallskip", tabular, r"\end{table}"]
    return "\n".join(lines)


def latex_tabular(rows: list[list[str]], columns: str, rule_after: int = 0) -> str:
    """Cells of LaTeX under their head. `rule_after` counts the rows above a second rule, if any."""
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    if rule_after:
        body.insert(rule_after, r"\midrule")
    rules = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *rules, r"\end{tabular}"])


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
