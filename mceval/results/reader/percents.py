"""Percentages beside fractions in one column, where 62 would beat 0.91."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from mceval.base.errors import choose
from mceval.base.words import number
from mceval.results.facts import Goal, facts_of
from mceval.results.reader.advice import UnclearError, Way
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_rate, meaning
from mceval.results.reader.names import VALUE_NAMES, is_counter, is_setting, plain, words
from mceval.results.reader.sheet import Sheet
from mceval.results.table import metrics_of, unit_of
from mceval.results.units import unit_in


def on_one_scale(sheet: Sheet, layout: Layout) -> Sheet:
    """With the columns `percent` as fractions. Raise if another seems to mix the two."""
    metrics = metrics_of(sheet.cells)
    for name in (choose(typed, metrics, "metric") for typed in layout.percent):
        values = sheet.cells[name]
        sheet = sheet.assign({name: values.mask(values > 1, values / 100)})
        sheet = sheet.remarking(f"{name} above 1 divided by 100")
    for name in metrics:
        is_merit = (known := meaning(name)) and known.kind in ("merit", "vague")
        is_score = _is_a_share(name) or is_merit or plain(name) in VALUE_NAMES
        is_settled = name in sheet.units or unit_in(name) or layout.keeps(name)
        if is_score and not is_settled and _is_mixed(sheet.cells, name):
            raise _question(sheet.cells[name], sheet.place, layout)
    return sheet


def require_one_scale(table: pd.DataFrame, goals: Mapping[str, Goal]) -> None:
    """A column of unknown meaning shows itself to be a score only once it is maximized."""
    facts = facts_of(table)
    if not facts.summary:
        return  # made from a table that was read, and without the answers given for that one
    layout = Layout(keep=facts.kept)
    maximized = {name.casefold() for name, goal in goals.items() if goal == "max"}
    for name in (c for c in metrics_of(table) if c.casefold() in maximized and not layout.keeps(c)):
        is_known = meaning(name) or unit_of(table, name) or is_setting(name) or is_counter(name)
        if not is_known and _is_mixed(table, name) and (table[name] % 1 > 0).any():
            raise _question(table[name], lambda at: table["candidate"][at], layout)


def _question(
    values: "pd.Series[float]", place: Callable[[int], str], layout: Layout
) -> UnclearError:
    name, rows = str(values.name), (int(values.where(values <= 1).argmax()), int(values.argmax()))
    low, high = (f"{number(values.iloc[row])} ({place(values.index[row])})" for row in rows)
    ways = [
        Way({"percent": [*layout.percent, name]}, "if only those above 1 are percentages"),
        Way({"keep": [*layout.keep, name]}, "if all are on one scale"),
    ]
    return UnclearError(f"The column {name!r} holds both {low} and {high}.", ways)


def _is_a_share(name: str) -> bool:
    return is_rate(name) or bool({"wer", "cer"} & set(words(name).split()))


def _is_mixed(cells: pd.DataFrame, name: str) -> bool:
    values = cells[name].to_numpy()
    if not (1 < np.fmax.reduce(values) <= 100 and np.fmin.reduce(values) >= 0):
        return False
    below, above = values[values <= 1].max(initial=0), values[values > 1]
    # As percentages, those above 1 would lie nearer to the others than they do now.
    is_break = above.min() > 10 * below
    if above.max() < 10 and above.min() <= 2 and not is_break:
        return False
    if _is_a_share(name):
        return bool(below and (values % 1 > 0).any() and (is_break or is_rate(name)))
    # A score may be of any size, so here each candidate must keep to one of the two scales.
    sizes = cells[name].groupby(cells["candidate"], observed=True).agg(["min", "max"])
    in_fractions = (sizes["min"] >= 0.1) & (sizes["max"] <= 1)
    return bool(in_fractions.any() and (in_fractions | (sizes["min"] >= 10)).all())
