"""Many small files with one header as a single sheet, since pandas takes milliseconds a step."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.results.reader.sheet import Sheet

FEWEST = 10  # below it, reading each file alone is as quick


def alike(sheets: list[Sheet]) -> list[list[Sheet]]:
    """The sheets in groups that could be stacked, in the order of their first files."""
    groups = defaultdict[Hashable, list[Sheet]](list)
    kinds = [
        (type(s), *s.columns, s.separator, s.has_commas, s.remarks, *s.units.items(), *s.faults)
        for s in sheets
    ]
    for kind, sheet in zip(kinds, sheets, strict=True):
        groups[kind].append(sheet)
    # What benchmarking tools wrote is read in the light of the other files.
    large = {kind for kind, group in groups.items() if len(group) >= FEWEST and not group[0].design}
    return [
        groups[kind] if kind in large else [sheet]
        for kind, sheet in zip(kinds, sheets, strict=True)
        if kind not in large or sheet is groups[kind][0]
    ]


def stacked(sheets: list[Sheet]) -> Sheet:
    """One sheet whose rows still know their files."""
    file = np.repeat(np.arange(len(sheets)), [len(sheet.cells) for sheet in sheets])
    starts = np.searchsorted(file, np.arange(len(sheets)))

    def where(index: int, column: str) -> str:
        sheet = sheets[int(file[index])]
        return sheet.where(sheet.cells.index[index - starts[file[index]]], column)

    return replace(
        sheets[0],
        name="The set of files",
        cells=pd.concat([sheet.cells for sheet in sheets], ignore_index=True),
        where=where,
        notes=tuple(dict.fromkeys(note for sheet in sheets for note in sheet.notes)),
        goals={name: goal for sheet in sheets for name, goal in sheet.goals.items()},
        stack=(tuple(sheets), file),
    )
