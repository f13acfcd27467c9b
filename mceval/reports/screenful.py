"""An answer cut to one screen: its verdict, the top of its main table, and its weightiest notes."""

import pandas as pd
from rich.cells import cell_len, set_cell_size

from mceval.base.answer import Answer
from mceval.base.labels import Labels
from mceval.base.notes import as_note
from mceval.base.options import option
from mceval.base.words import counted, listing, printable
from mceval.reports.formats import PROSE_WIDTH, text_table, wrapped

LINES, NOTE_LINES, FEWEST_ROWS, LONGEST_CELL = 40, 10, 5, 44


def screenful(answer: Answer) -> str:
    """At most 40 lines of 100 columns. The last says what `--details` would add."""
    verdict, table, notes = wrapped(answer.verdict), answer.summary(), list[str]()
    free = LINES - _height(verdict) - 7  # the header, its rule, the last lines, and blank ones
    for note in sorted(answer.notes, key=lambda note: not as_note(note).could_reverse):
        text, room = wrapped(f"Note: {note}"), free - FEWEST_ROWS
        if not as_note(note).could_reverse:
            room = min(NOTE_LINES, room)
        if _height(*notes, text) <= room:
            notes.append(text)
    shown = _narrowed(table.head(max(free - _height(*notes), 0)))
    left_out = {"more row": len(table) - len(shown), "more note": len(answer.notes) - len(notes)}
    rest = [counted(count, what) for what, count in left_out.items() if count]
    last = f"Add {option('details')} for {listing([*rest, 'all the working'])}."
    if hidden := [printable(str(name)) for name in table.columns[shown.shape[1] :]]:
        count = counted(len(hidden), "more column")
        last = _cut(f"No room for {count}: {listing(hidden)}.", PROSE_WIDTH) + f"\n{last}"
    return "\n\n".join(filter(None, [verdict, text_table(shown), "\n".join(notes), last])) + "\n"


def _height(*texts: str) -> int:
    return sum(text.count("\n") + 1 for text in texts)


def _narrowed(table: pd.DataFrame) -> pd.DataFrame:
    """With long names and texts shortened, and without the columns that still do not fit."""
    if _width(table) > PROSE_WIDTH:
        labels = Labels.of(map(str, [*table.iloc[:, 0], *table.columns])).by_name

        def short(cell: object) -> object:
            return _cut(labels.get(cell, cell), LONGEST_CELL) if isinstance(cell, str) else cell

        table = table.map(short).rename(columns=short)
    while _width(table) > PROSE_WIDTH and table.shape[1] > 1:
        table = table.iloc[:, :-1]
    return table


def _width(table: pd.DataFrame) -> int:
    return max(map(cell_len, text_table(table).splitlines()))


def _cut(text: str, most: int) -> str:
    """Without its middle, if it takes more than `most` columns."""
    if cell_len(text := printable(text)) <= most:
        return text
    start, end = (set_cell_size(text[::way], (most - 1) // 2)[::way] for way in (1, -1))
    return f"{start}…{end}"
