"""Tables that keep every number in view, on a phone and on paper.

One that is too wide for paper goes on in another, under the same names. One that is too wide for a
phone is shown there as cards, with a line for each value. The style sheet does that.
"""

import re

from bs4 import BeautifulSoup, Tag

from mceval.reports.paper_table import runs_that_fit

# Widths are in characters. A table is cards on the screens that hold fewer than it needs.
PAPER, CARDS = 104, {60: "large-phone", 48: "phone", 38: "small-phone"}
BOLD, SMALL, PADDING = 1.1, 0.85, 1.5
NAME, PROSE = 17, 24  # a name or a sentence wraps to no less than that


def fitted(html: str) -> str:
    """The same HTML, with each table cut to fit and marked for the style sheet."""
    return re.sub(r"(?s)<table.*?</table>", lambda match: _fitted(match[0]), html)


def _fitted(html: str) -> str:
    table = BeautifulSoup(html, "html.parser").find_all("table")[0]
    rows = table.find_all("tr")
    names, *columns = zip(*(row.find_all(["th", "td"]) for row in rows), strict=True)
    name = BOLD * min(max(len(cell.get_text()) for cell in names), NAME)
    table["style"], tables = f"--name: {0.6 * name:.1f}em", []
    widths = [round(_mark(*column) + PADDING) for column in columns]
    for part in runs_that_fit(widths, round(PAPER - name - PADDING)):
        width = name + PADDING + sum(widths[part])
        table["data-cards"] = next((where for most, where in CARDS.items() if width > most), "")
        for row, *cells in zip(rows, names, *columns[part], strict=True):
            row.clear()
            row.extend(cells)
        tables.append(f'<div class="room"></div>{table}')
    return "\n".join(tables)


def _mark(heading: Tag, *cells: Tag) -> float:
    """Tell each cell its heading, and whether it is prose. Gives the column's least width."""
    title = heading.get_text("\n" if heading.small else "")
    for cell in cells:
        cell["data-heading"] = title
    if any(len(cell.get_text()) > PROSE and not cell.small for cell in cells):
        for cell in cells:
            cell["class"] = "prose"
        return 2 * PROSE
    if _longest_word(heading) > PROSE:
        heading["class"] = "prose"
    return max(BOLD * min(_longest_word(heading), PROSE), *map(_longest_word, cells), 0)


def _longest_word(cell: Tag) -> float:
    small = {word for part in cell.find_all("small") for word in part.get_text().split()}
    words = cell.get_text(" ").split()
    return max((len(word) * (SMALL if word in small else 1) for word in words), default=0)
