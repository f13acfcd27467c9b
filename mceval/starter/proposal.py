"""A criteria file to start from, for the metrics in a results table."""

import re
import textwrap

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing, number, printable
from mceval.results.cases import FAILURE_RATE, has_cases, has_predictions
from mceval.results.facts import facts_of
from mceval.results.reader.measures import meaning
from mceval.results.table import metrics_of
from mceval.starter.case_shortlist import offered, switched_on
from mceval.starter.shortlist import Metric

_OPENING = """\
# What you want of a candidate. Every goal is a guess from the results: check each one.
# Then set the weights, and add limits for what you will not accept. Numbers are in the metric's
# own units. Each criterion takes:
#
#   goal = "max"      or "min"
#   weight = 3        its importance, relative to the others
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


def starter(table: pd.DataFrame) -> str:
    """The text of a criteria file: a few metrics switched on, and the rest commented out."""
    metrics, unread = metrics_of(table), facts_of(table).unread
    if not (metrics or has_predictions(table)):
        fault = f" {next(iter(unread.values()))[1]}" if unread else ""
        raise InputError(f"The results hold no column of numbers to make a criterion of.{fault}")
    if doubt := facts_of(table).doubt:
        # Criteria of one's own name the metrics, and so settle it. Here nothing does.
        raise InputError(doubt)
    described = offered(table)
    try:
        active = switched_on(table, described)
    except InputError as error:
        raise InputError(next(iter(unread.values()))[1] if unread else str(error)) from None
    if unread and all(metric.objection or metric.way.is_cost for metric in active):
        # What is left would decide without the measure itself.
        lost = [name for name in unread if name not in facts_of(table).asides]
        for name in lost:
            known, is_spread = meaning(name), unread[name][0].startswith("±")
            if active[0].objection or not (is_spread or (known and known.kind in ("time", "cost"))):
                raise InputError(unread[name][1])
    # However many times and sizes there are, together they do not outweigh the quality.
    costs = sum(metric.way.is_cost for metric in active)
    weight = max(1, -(-costs // max(1, len(active) - costs)))
    weights = {m.name: 1 if m.way.is_cost else weight for m in active}
    if weights.pop(FAILURE_RATE, 0):  # no speed or quality in what worked makes up for failing
        weights[FAILURE_RATE] = sum(weights.values()) + 1
    opening = f"{_OPENING}\n{_OF_CASES}" if has_cases(table) else _OPENING
    parts = [opening, *(_criterion(m, weights[m.name]) for m in active)]
    if rest := [metric for metric in described if metric not in active]:
        parts.append("# The other columns of numbers. To use one, take the # off its lines.")
        parts += [textwrap.indent(_criterion(metric, 1), "# ") for metric in rest]
    for _, message in unread.values():
        parts.append(textwrap.indent(textwrap.fill(printable(f"Not read: {message}"), 96), "# "))
    parts.append(_CLOSING.format(toml_key(table["candidate"].iloc[0])))
    return "\n\n".join(parts) + "\n"


def cautions(table: pd.DataFrame) -> list[str]:
    """What to know before that file is used as it is."""
    active, notes = switched_on(table, offered(table)), []
    if all(metric.way.is_cost for metric in active) and not facts_of(table).asides:
        notes.append(
            f"No column measures quality, so only {listing(m.name for m in active)} will decide. "
            "If the candidates also differ in how well they work, add a column for that."
        )
    if blind := [metric for metric in active if not metric.way.known]:
        goals = listing(f"{metric.way.goal} for {metric.name}" for metric in blind)
        notes.append(f"The results do not show which way is better. Check the goal: {goals}.")
    if gappy := [metric.name for metric in active if metric.gaps.any()]:
        notes.append(
            f"Some rows lack {listing(gappy, last='or')}. Fill them in, or give the other commands "
            f"{option('missing', 'drop')} or {option('missing', 'worst')}."
        )
    return notes


def toml_key(name: str) -> str:
    """A name as TOML wants it: bare if it can be, else quoted, with what is invisible escaped."""
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return name
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else _code(c) for c in name)
    return f'"{"".join(escaped)}"'


def _code(character: str) -> str:
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


def _criterion(metric: Metric, weight: int) -> str:
    means, way = metric.means, metric.way
    seen = f"means from {number(means.min())} to {number(means.max())}" if means.count() else ""
    seen += f" {metric.unit}" if seen and metric.unit else ""
    lines = [
        f"[criteria.{toml_key(metric.name)}]  # {'; '.join(filter(None, (seen, metric.remark)))}",
        f'goal = "{way.goal}"  # {way.reason}',
        "" if way.known else "guessed = true  # delete this line once the goal is right",
        f"weight = {weight}",
    ]
    return "\n".join(map(printable, filter(None, lines)))
