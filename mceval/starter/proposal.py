"""A criteria file to start from, for the metrics in a results table."""

import re
import textwrap
from collections.abc import Mapping, Sequence

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import COLUMN, option
from mceval.base.words import listing, number, printable
from mceval.criteria.settings import Settings
from mceval.results.cases import FAILURE_RATE, has_cases, has_predictions
from mceval.results.facts import Faults, Goal, facts_of
from mceval.results.reader.measures import meaning
from mceval.results.table import metrics_of
from mceval.starter.metrics import SHARED, Metric, describe
from mceval.starter.shortlist import switched_on

Tables = Sequence[pd.DataFrame]

_OPENING = """\
# What you want of a candidate. Check each goal, set the weights, and add limits for what you will
# not accept. Numbers are in the metric's own units. Each criterion takes:
#
#   goal = "max"      or "min"
#   weight = 3        its importance, relative to the others; with 0, only its limit counts
#   range = [0, 1]    low, high; without it, the candidates' own lowest and highest means serve
#   limit = 0.8       the worst value that you accept; a candidate beyond it does not qualify
#   target = 0.95     anything better counts as fully good
#   margin = 0.02     for `mceval check`: how much worse than the baseline you accept"""
_OF_CASES = """\
#
# These rows are cases, so it may also take:
#
#   column = "latency"    the column, so that the criterion can have any name
#   statistic = "p95"     in place of the mean: median, iqm, or a percentile
#   worst_of = "topic"    the worst group of that column; min_group = 20 leaves out smaller ones
#   repeats = "all"       or "any": how the tries of one case combine, in place of their mean"""
_CLOSING = """\
# For a property that no column holds, give each candidate's value:
#
# [criteria.explainable]
# goal = "max"
# values = {{ {} = 1 }}
# otherwise = 0"""


def starter(
    tables: pd.DataFrame | Tables,
    goals: Mapping[str, Goal] | None = None,
    settings: Settings | None = None,
) -> str:
    """The text of a criteria file: a few metrics switched on, and the rest commented out.

    `goals` are those that the user has stated, and `settings` go in its `[results]` table.
    """
    tables = [tables] if isinstance(tables, pd.DataFrame) else tables
    described, active = proposed(tables, goals or {})
    opening = f"{_OPENING}\n{_OF_CASES}" if any(map(has_cases, tables)) else _OPENING
    parts = [_results(tables, settings or {}), opening]
    parts += [_criterion(metric, weight) for metric, weight in active]
    names = {metric.name for metric, _ in active}
    if rest := [metric for metric in described if metric.name not in names]:
        parts.append("# The other columns of numbers. To use one, take the # off its lines.")
        parts += [textwrap.indent(_criterion(metric, 1), "# ") for metric in rest]
    parts += [_comment(f"Not read: {message}") for _, message in _unread(tables).values()]
    parts.append(_CLOSING.format(toml_key(tables[0]["candidate"].iloc[0])))
    return "\n\n".join(parts) + "\n"


def proposed(
    tables: Tables, goals: Mapping[str, Goal]
) -> tuple[list[Metric], list[tuple[Metric, int]]]:
    """Every metric, and those to switch on with their weights."""
    faults = [message for _, message in _unread(tables).values()]
    if not any(metrics_of(table) or has_predictions(table) for table in tables):
        problem = "The results hold no column of numbers to make a criterion of."
        raise InputError(" ".join([problem, *faults[:1]]))
    described = describe(tables, goals)
    try:
        active = switched_on(described)
    except InputError as error:
        raise InputError(faults[0] if faults else str(error)) from None
    if not goals and all(metric.way.is_cost for metric, _ in active):
        # What is left would decide without the measure itself.
        for name, (cell, message) in _unread(tables).items():
            is_cost = (known := meaning(name)) and known.kind in ("time", "cost")
            if not (is_cost or cell.startswith("±") or name in _asides(tables)):
                raise InputError(message)
    return described, active


def _unread(tables: Tables) -> Faults:
    return {name: fault for table in tables for name, fault in facts_of(table).unread.items()}


def _asides(tables: Tables) -> list[str]:
    return [name for table in tables for name in facts_of(table).asides]


def cautions(tables: Tables, goals: Mapping[str, Goal]) -> list[str]:
    """What to know before that file is used as it is."""
    (described, active), notes = proposed(tables, goals), []
    names = [metric.name for metric, _ in active]
    weighted = [metric for metric, weight in active if weight]
    if open_goals := [metric.name for metric in weighted if not metric.way.known]:
        notes.append(
            f"The results do not show which way is better for {listing(open_goals)}. Write each "
            f'goal in place of its "?", or run this again with {option("maximize", COLUMN)} or '
            f"{option('minimize', COLUMN)}."
        )
    unknown = [m.name for m in described if not (m.way.known or m.objection or m.name in names)]
    if unknown and not goals:
        notes.append(f"Switched off, as their meaning is not known: {listing(unknown)}.")
    if all(m.way.is_cost for m in weighted) and not (goals or _asides(tables)):
        notes.append(
            f"No column measures quality, so only {listing(m.name for m in weighted)} will decide. "
            "If the candidates also differ in how well they work, add a column for that."
        )
    if free := [metric.name for metric, weight in active if not weight]:
        notes.append(f"The weight of {listing(free)} is 0. To count it, set a limit or a weight.")
    if shared := [metric.name for metric in described if metric.objection == SHARED]:
        notes.append(f"Switched off, as several files have it: {listing(shared)}.")
    for metric in (metric for metric in described if metric.surrogate and not metric.objection):
        notes.append(
            f"{metric.name} is mostly blank. If its cases were chosen at random, and "
            f"{metric.surrogate} stands in for it, take the # off its line `surrogate`."
        )
    if gappy := [m.name for m, _ in active if m.gaps.any() and not m.surrogate]:
        # Dropping the runs that failed would leave their rate nothing to count.
        policies = ["worst"] if FAILURE_RATE in names else ["drop", "worst"]
        remedy = listing((option("missing", policy) for policy in policies), last="or")
        notes.append(f"Some rows lack {listing(gappy, last='or')}. Fill them in, or add {remedy}.")
    return notes


def _results(tables: Tables, settings: Settings) -> str:
    lines = ["[results]"]
    for facts in map(facts_of, tables):
        what = f"Read {facts.source} as" if len(tables) > 1 else "Read as"
        lines.append(_comment(f"{what} {facts.summary}"))
    return "\n".join([*lines, *(f"{key} = {_toml(value)}" for key, value in settings.items())])


def _comment(text: str) -> str:
    return textwrap.indent(textwrap.fill(printable(text), 96), "# ")


def _toml(value: object) -> str:
    if isinstance(value, list):
        return _toml(value[0]) if len(value) == 1 else f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{toml_key(key)} = {_toml(own)}' for key, own in value.items())} }}"
    return _quoted(value) if isinstance(value, str) else str(value).lower()


def toml_key(name: str) -> str:
    """A name as TOML wants it: bare if it can be, and else quoted."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def _quoted(text: str) -> str:
    """With what is invisible escaped."""
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else _code(c) for c in text)
    return f'"{"".join(escaped)}"'


def _code(character: str) -> str:
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


def _criterion(metric: Metric, weight: int) -> str:
    means, way = metric.means, metric.way
    remarks = []
    if means.count():
        remarks.append(f"means from {number(means.min())} to {number(means.max())} {metric.unit}")
    if metric.objection:
        remarks.append(metric.objection)
    elif metric.gaps.any():
        remarks.append(f"missing in {metric.gaps.sum():,} of {len(metric.gaps):,} rows")
    lines = [f"[criteria.{toml_key(metric.name)}]  # {'; '.join(map(str.strip, remarks))}"]
    if metric.name == "bias" and not way.known:
        lines += ['goal = "min"', "weight = 0  # 0 is best, so give it limit = [LOW, HIGH]"]
    elif way.known:
        lines += [f'goal = "{way.goal}"  # {way.reason}', f"weight = {weight}"]
    else:
        lines += [f'goal = "?"  # {way.reason}: write "max" or "min"', f"weight = {weight}"]
    if metric.surrogate:
        lines.append(f"# surrogate = {_quoted(metric.surrogate)}  # stands in where it is blank")
    if metric.range:
        lines.append(f"range = {list(metric.range)}")
    return "\n".join(map(printable, lines))
