"""Finding the header among titles, remarks and empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any

from mceval.base.errors import InputError
from mceval.results.reader.columns import label
from mceval.results.reader.failures import may_mark
from mceval.results.reader.limits import check_size
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.names import (
    CASE_NAMES,
    SEED_NAMES,
    TASK_NAMES,
    is_key_name,
    is_setting,
    is_spread,
    plain,
)
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet, column_names
from mceval.results.units import is_unit

HEAD = 100
_KEYS = {*SEED_NAMES, *CASE_NAMES, *TASK_NAMES}

Rows = Sequence[Sequence[Any]]


def find_header(rows: Rows) -> tuple[int, list[str]]:
    """The number of rows before the data, and the names of the columns.

    The header is the row above the first full row of numbers that best covers the columns in use.
    """
    check_size(1, max(map(len, rows[:HEAD]), default=0))
    cells = [[label(cell) for cell in row] for row in rows[:HEAD]]
    filled = {i: {j for j, cell in enumerate(row) if cell} for i, row in enumerate(cells)}
    filled = {i: columns for i, columns in filled.items() if columns and not is_remark(cells[i])}
    if not filled:
        raise InputError("there is no table in it. Check that the export finished.")
    numeric = {i for i in filled if any(map(is_number, cells[i]))}
    usage = Counter(j for i in numeric or filled for j in filled[i])
    used = {j for j, count in usage.items() if 2 * count >= len(numeric or filled)} or set(usage)
    # A header can hold numbers too, so the data start only after a row that is more than a title.
    first = next((i for i in filled if len(filled[i]) > 1 or len(used) <= 2), min(filled))
    later = [i for i in filled if i > first]
    data = next((i for i in later if i in numeric and used <= filled[i]), len(cells))

    def merit(i: int) -> tuple[bool, bool, bool, int]:
        covers = used - {min(used)} <= filled[i]
        named = any(map(is_key_name, cells[i]))
        if covers and i in numeric and i != first and not named:
            covers = not any(is_key_name(cell) for row in cells[:i] for cell in row)
        return covers, named, i not in numeric, len(filled[i] & used)

    top = max((i for i in filled if i < data), key=merit)
    # Excel's copy of a `groupby` has the index's names on a row of their own, with no numbers.
    top = next((i for i in (top - 2, top - 1) if i >= 0 and _is_statistics(cells[i + 1])), top)
    header, below = cells[top], cells[top + 1 : top + 3]
    if below and _is_statistics(below[0]):
        return _with_statistics(top, header, below)
    if below and _is_second_header(header, below[0]):
        top, header = top + 1, below[0]
    elif list(map(_is_series, below)) == [True, False] and _spans(header, _numbers(below[0])):
        raise InputError(
            f"row {top + 2} could hold results, or go on with the header. Give each column its "
            "own name, in one header row."
        )
    is_second = bool(top) and _is_second_header(cells[top - 1], header)
    if not is_second and _is_data(header, [cells[i] for i in filled if i > top]):
        raise InputError(
            f"the header seems to be missing, as row {top + 1} looks like the rows below it. "
            "Add a header that names the columns, such as model,dataset,accuracy."
        )
    # So has pandas' LaTeX, where each of the two rows leaves the other's columns empty.
    is_split = header[0] and all(bool(a) != bool(b) for a, b in zip_longest(cells[top - 1], header))
    # A lone name may be a title, unless None marks the cells that it spans.
    is_plain = (None in rows[top - 1] and "" in rows[top - 1]) or sum(map(bool, cells[top - 1])) > 1
    is_grouped = is_plain and _spans(cells[top - 1], header) and not cells[top - 1][0]
    repeats = len(set(header) - {""}) < sum(map(bool, header))
    if top and (is_split or is_second or is_grouped or repeats):
        header = _under_groups(rows[top - 1], header)
        # A pivot has its columns' name in the corner, and its rows' name alone below that.
        if below and not any(below[0][1:]) and any(map(is_key_name, below[0])):
            top, header = top + 1, [below[0][0], *header[1:]]
    return top + 1, column_names([unmarked(name) for name in header])


def under_title(sheet: Sheet, rows: Rows, skipped: int) -> Sheet:
    """With the text of the rows above its header, and a word on where its data start."""
    title = " ".join(filter(None, (label(cell) for row in rows[: skipped - 1] for cell in row)))
    sheet = replace(sheet, title=title)
    return sheet.remarking(f"data from row {skipped + 1}") if skipped > 1 else sheet


def _is_data(header: list[str], below: list[list[str]]) -> bool:
    """Whether it has numbers where the rows below do, and those are no settings in their order."""
    numbers = list(filter(is_number, header))
    if not (numbers and below) or any(map(is_key_name, header)):
        return False
    pairs = [pair for row in below if row != header for pair in zip(header, row, strict=False)]
    if any(name == cell and name not in (*numbers, "") for name, cell in pairs):
        return True
    is_alike = all(name in numbers or not is_number(cell) for name, cell in pairs)
    return all(header) and is_alike and not _is_series(header)


def _is_series(row: list[str]) -> bool:
    """Settings are round, as 0.1, 0.25 and 1 are, and far apart. Years are in order too."""
    numbers = list(dict.fromkeys(filter(is_number, row)))
    values = [float(text) for text in numbers if re.fullmatch(r"\d+(\.0*\d?5?)?(e-?\d+)?", text)]
    is_rising = len(numbers) == len(set(values)) > 1 and values == sorted(values)
    return is_rising and (not 2 <= values[0] <= 1900 or values[-1] >= 2 * values[0])


def _numbers(row: list[str]) -> list[str]:
    return [cell if is_number(cell) else "" for cell in row]


def _spans(header: list[str], row: list[str]) -> bool:
    """Whether a name in the header also stands over the next column that the row fills."""
    filled = [above for above, cell in zip_longest(header[1:], row[1:]) if cell]
    return any(name and not following for name, following in pairwise(filled))


def _is_second_header(header: list[str], row: list[str]) -> bool:
    """Whether the row names the columns that the header spans, and has no result of its own."""
    if not (header and row) or any(is_unit(cell.strip("()[]")) for cell in row if cell):
        return False
    if any(map(is_number, row)):
        is_stub = row[0] in ("", header[0]) if header[0] else is_key_name(row[0])
        return is_stub and _spans(header, _numbers(row))
    spans = any(name and not above for above, name in zip_longest(header[1:], row[1:]))
    return spans and bool(header[0]) and row[0] in ("", header[0])


def _under_groups(row: Sequence[Any], header: list[str]) -> list[str]:
    """The names under a row of groups, with their group where that bears on what they measure.

    A group heads the columns up to the next. Where None marks a merged cell, a blank ends it too.
    """
    above = [label(cell) for cell in row] + [""] * len(header)
    groups = [above[0]]
    for place in range(1, len(header)):
        is_end = None in row and place < len(row) and row[place] == ""
        groups.append(above[place] or ("" if is_end else groups[-1]))
    # One group over all the columns is a title, unless they are named like other metrics.
    titles = set(groups[1:]) - {"", groups[0]}
    are_metrics = any(map(guess_goal, [*header, *(titles if len(titles) > 1 else ())]))
    counts, names = Counter(header), []
    for name, group, own in zip(header, groups, above, strict=False):
        is_vague = counts[name] > 1 or is_number(name)
        is_vague |= are_metrics and group in titles and not _stands_alone(name, group)
        names.append(
            f"{group} / {name}" if is_vague and group and name not in ("", group) else name or own
        )
    return names


def _stands_alone(name: str, group: str) -> bool:
    """Whether a column has a part of its own to play, or a goal that its group does not dispute."""
    goal = guess_goal(name)
    has_a_part = is_key_name(name) or plain(name) in _KEYS or is_setting(name) or may_mark(name)
    return guess_goal(group) in (None, goal) if goal else has_a_part


def is_remark(row: Sequence[str]) -> bool:
    """Whether a row is a comment, a code fence or a ruled line."""
    texts = [cell for cell in row if cell]
    if texts and all(re.fullmatch(r":?(-{2,}|={3,}):?", cell) for cell in texts):
        return True
    return len(texts) == 1 and bool(re.match(r"#(?!\d)|```|sep=", texts[0]))


def unmarked(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return text[1:] if text[:1] == "'" and text[1:].lstrip().startswith(tuple("-=+@")) else text


def _is_statistics(row: Sequence[str]) -> bool:
    others = ("", "mean", "median", "min", "max", "count")
    return "mean" in row and all(cell in others or is_spread(cell) for cell in row)


def _with_statistics(top: int, header: list[str], below: list[list[str]]) -> tuple[int, list[str]]:
    """The header of `groupby().agg(["mean", "std"])`: metrics, statistics, and index names."""
    names, group = [], ""
    for name, statistic in zip_longest(header, below[0], fillvalue=""):
        group = name or group
        names.append(name if not statistic else f"{group}_{statistic}".removesuffix("_mean"))
    if len(below) > 1 and not any(map(is_number, below[1])):
        names = [name or own for name, own in zip(names, below[1] + names, strict=False)]
        top += 1
    return top + 2, column_names(names)
