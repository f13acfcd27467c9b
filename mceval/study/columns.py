"""Tables on the site and the slides, with each column of numbers lined up on its decimal points."""

import re

from bs4 import BeautifulSoup, Tag

_NUMBER = re.compile(r"[-+−<>]? ?\d[\d,]*(\.\d+)?(e[-+]?\d+)?%?")
_GAPS = ("", "NaN", "<NA>", "None", "inf", "-", "–", "—")


def lined_up(html: str) -> str:
    """The same HTML, with the numbers of its tables aligned."""
    return re.sub(r"(?s)<table.*?</table>", lambda found: _table(found[0]), html)


def _table(html: str) -> str:
    table = BeautifulSoup(html, "html.parser")
    columns: dict[int, list[Tag]] = {}
    for row in table.select("tr:not(:has([colspan]))"):
        # From the right, as a label on the left may span several rows.
        for place, cell in enumerate(reversed(row.select("th, td"))):
            columns.setdefault(place, []).append(cell)
    for cells in columns.values():
        values = [cell for cell in cells if cell.name == "td" and cell.text.strip() not in _GAPS]
        numbers = [found for cell in values if (found := _NUMBER.fullmatch(cell.text.strip()))]
        if not values or len(numbers) < len(values):
            continue
        for cell in cells:
            cell["style"] = "text-align: right; font-variant-numeric: tabular-nums"
        tails = [len(found[1]) - 0.5 if found[1] else 0 for found in numbers]  # a point is narrow
        for cell, tail in zip(values, tails, strict=True):
            if room := max(tails) - tail:
                (cell.p or cell).append(table.new_tag("span", style=f"padding-left: {room}ch"))
    return str(table)
