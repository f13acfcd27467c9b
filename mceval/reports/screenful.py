"""An answer cut to one screen: its verdict, the top of its main table, and its weightiest notes."""

from textwrap import shorten

import pandas as pd
from rich.cells import cell_len, set_cell_size

from mceval.base.answer import Answer, cell_text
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
        text = wrapped(f"Note: {note}")
        room = (
            free - FEWEST_ROWS
            if as_note(note).could_reverse
            else min(NOTE_LINES, free - FEWEST_ROWS)
        )
        if _height(*notes, text) <= room:
            notes.append(text)
    shown = _narrowed(table.head(max(free - _height(*notes), 0)))
    left_out = {"more row": len(table) - len(shown), "more note": len(answer.notes) - len(notes)}
    rest = [counted(count, what) for what, count in left_out.items() if count]
    last = f"Add {option('details')} for {listing([*rest, 'all the working'])}."
    if hidden := [printable(str(name)) for name in table.columns[shown.shape[1] :]]:
        count = counted(len(hidden), "more column")
        last = shorten(f"No room for {count}: {listing(hidden)}.", PROSE_WIDTH) + f"\n{last}"
    return "\n\n".join(filter(None, [verdict, text_table(shown), "\n".join(notes), last])) + "\n"


def _height(*texts: str) -> int:
    return sum(text.count("\n") + 1 for text in texts)


def _narrowed(table: pd.DataFrame) -> pd.DataFrame:
    """With long names and texts shortened, and without the columns that still do not fit."""
    if _width(table) > PROSE_WIDTH:
        names = table.loc[:, table.columns.isin(["candidate", "a", "b"])].to_numpy().ravel()
        labels = Labels.of(map(str, [*names, *table.columns])).by_name
        table = table.map(lambda cell: labels.get(cell, cell) if isinstance(cell, str) else cell)
        table = table.rename(columns=labels)
        table = table.map(_shortened).rename(columns=_shortened)
    while _width(table) > PROSE_WIDTH and table.shape[1] > 1:
        table = table.iloc[:, :-1]
    return table


def _width(table: pd.DataFrame) -> int:
    return max(map(cell_len, text_table(table).splitlines()))


def _shortened(cell: object) -> object:
    if not isinstance(cell, str) or cell_len(text := cell_text(cell)) <= LONGEST_CELL:
        return cell
    start, end = (set_cell_size(text[::way], LONGEST_CELL // 2)[::way] for way in (1, -1))
    return f"{start}…{end}"
