"""Finding the header among titles, remarks and empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from mceval.base.errors import InputError
from mceval.results.reader.columns import label
from mceval.results.reader.limits import check_size
from mceval.results.reader.names import is_key_name, is_spread
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import column_names
from mceval.results.units import is_unit

HEAD = 100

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
    if _is_data(header, [cells[i] for i in filled if i > top]):
        raise InputError(
            f"the header seems to be missing, as row {top + 1} looks like the rows below it. "
            "Add a header that names the columns, such as model,dataset,accuracy."
        )
    # So has pandas' LaTeX, where each of the two rows leaves the other's columns empty.
    is_split = header[0] and all(bool(a) != bool(b) for a, b in zip_longest(cells[top - 1], header))
    is_second = bool(top) and _is_second_header(cells[top - 1], header)
    if top and (is_split or is_second or len(set(header) - {""}) < sum(map(bool, header))):
        header = _under_groups(cells[top - 1], header)
        # A pivot has its columns' name in the corner, and its rows' name alone below that.
        if below and not any(below[0][1:]) and any(map(is_key_name, below[0])):
            top, header = top + 1, [below[0][0], *header[1:]]
    return top + 1, column_names([unmarked(name) for name in header])


def title_above(rows: Rows) -> str:
    """The text of the rows that stand above a table."""
    return " ".join(filter(None, (label(cell) for row in rows for cell in row)))


def _is_data(header: list[str], below: list[list[str]]) -> bool:
    """Whether it has numbers where the rows below do, and those are no settings in their order."""
    numbers = list(filter(is_number, header))
    if not (numbers and below) or any(map(is_key_name, header)):
        return False
    pairs = [pair for row in below if row != header for pair in zip(header, row, strict=False)]
    if any(name == cell and name not in (*numbers, "") for name, cell in pairs):
        return True
    # Settings are round, as 0.1, 0.25 and 1 are, and far apart. Years are in order too.
    values = [float(text) for text in numbers if re.fullmatch(r"\d+(\.0*\d?5?)?(e-?\d+)?", text)]
    is_series = len(numbers) == len(set(values)) > 1 and values == sorted(values)
    if is_series and (not 2 <= values[0] <= 1900 or values[-1] >= 2 * values[0]):
        return False
    return all(header) and all(name in numbers or not is_number(cell) for name, cell in pairs)


def _is_second_header(header: list[str], row: list[str]) -> bool:
    """Whether the row names the columns that the header spans, and has no result of its own."""
    pairs = list(zip_longest(header, row, fillvalue=""))
    spans = any(name and not above for above, name in pairs[1:])
    is_words = not any(is_number(cell) or is_unit(cell.strip("()[]")) for cell in row if cell)
    return spans and is_words and any(header[:1]) and not any(row[:1])


def _under_groups(groups: list[str], header: list[str]) -> list[str]:
    """Names that repeat under a row of groups, each of which heads the columns up to the next."""
    repeated = {name for name, count in Counter(header).items() if name and count > 1}
    names, group = [], ""
    for above, name in zip([*groups, *[""] * len(header)], header, strict=False):
        group = above or group
        names.append(f"{group} / {name}" if name in repeated and group else name or above)
    return names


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
