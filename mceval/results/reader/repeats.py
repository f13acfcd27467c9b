"""Two rows with one key: say where they are, and what would tell them apart."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mceval.base.words import counted, listing
from mceval.results.cases import CASE, CLUSTER
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.columns import count_distinct, varies
from mceval.results.reader.keys import FILE, NONE, ROW
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.names import is_setting, is_unnamed, words
from mceval.results.reader.sheet import Sheet
from mceval.results.table import KEYS, NOUNS, group_codes, key_text


def refuse_repeats(
    sheet: Sheet, keys: Sequence[str], place: Callable[[int], str] | None = None
) -> None:
    """Raise if two rows agree on all of `keys`. `place` names a row of several joined sheets."""
    cells = sheet.cells
    codes = group_codes(cells, list(keys))
    if not (extra := len(cells) - int(codes.max(initial=-1)) - 1):
        return
    second = int(pd.Series(codes).duplicated().argmax())
    first = int(np.argmax(codes == codes[second]))
    a, b = ((place or sheet.place)(cells.index[position]) for position in (first, second))
    file = a.rpartition(", ")[0]
    same_file = b.startswith(f"{file}, ") and a != b
    row = cells.iloc[second]
    key = ", ".join([key_text(row), *(str(row[name]) for name in keys if name not in KEYS)])
    apart = telling(cells, list(keys)) if same_file else []
    more = f" In all, {counted(extra, 'row')} repeat an earlier one." if extra > 1 else ""
    differ = f" The rows are told apart by {listing(map(repr, apart))}." if apart else ""
    raise UnclearError(
        f"{a} and {b.removeprefix(f'{file}, ') if same_file else b} are duplicates: both are "
        f"{key}.{more}{differ}",
        list(_ways(sheet, apart, same_file)),
        "" if apart else "If it is a slip, delete one." if same_file else "Name each file once.",
    )


def telling(cells: pd.DataFrame, keys: list[str]) -> list[str]:
    """The fewest columns that measure nothing, and together with `keys` tell all rows apart."""
    sizes = {}
    for name in [str(name) for name in cells if name not in keys][:200]:
        fractional = cells[name].dtype.kind == "f" and (cells[name].fillna(0) % 1).any()
        measured = name[0] == " " or guess_goal(name) or fractional
        if (is_setting(name) or not measured) and not is_unnamed(name):
            sizes[name] = count_distinct(cells, [name])
    varied = sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)
    # A column that no two rows share would tell any table's rows apart, so it comes last.
    recurring = [name for name in varied if sizes[name] < len(cells)]
    options = [
        *combinations(recurring, 1),
        *combinations(recurring[:8], 2),
        *combinations(recurring[:6], 3),
        *combinations([name for name in varied if name not in recurring], 1),
    ]
    fitting = (own for own in options if count_distinct(cells, [*keys, *own]) == len(cells))
    found = next(fitting, ())
    return [str(name) for name in cells if name in found]


def _ways(sheet: Sheet, apart: list[str], same_file: bool) -> Iterator[Way]:
    def own(key: str) -> list[str]:
        return list(sheet.origins.get(key, [key] if key in sheet.cells else []))

    has_cases = CASE in sheet.cells
    if not same_file:
        yield Way({"dataset": FILE}, "if each file is a data set")
        yield Way({"run": FILE}, "if each is a run")
        yield Way({"candidate": [FILE, *own("candidate")]}, "if each has candidates of its own")
    elif not apart:
        settings = [c for c in sheet.columns if is_setting(c) and varies(sheet.cells[c])]
        if settings:
            joined = [name for name in (*own("candidate"), *settings) if name != FILE]
            yield Way({"candidate": joined}, "if each setting is a candidate")
        yield Way({"run": ROW}, "if they are tries" if has_cases else "if they are repeated runs")
        yield Way({CASE: NONE}, "if each row is a case of its own, such as a request")
    elif has_cases:
        yield Way({CASE: [*own(CASE), *apart]}, "if that is part of the case")
        yield Way({CLUSTER: apart}, "if it groups the cases, whose ids start anew")
        yield Way({"run": apart}, "if they are tries of one case")
        yield Way({"candidate": [*own("candidate"), *apart]}, "if it is part of the candidate")
    else:
        is_dataset = all(words(name).startswith(("dataset", "data set", "task")) for name in apart)
        for key in ("dataset",) if is_dataset else KEYS[:3]:
            yield Way({key: [*own(key), *apart]}, f"if that is part of the {NOUNS[key]}")
        yield Way({CASE: apart}, "if it names the cases of one test set")
