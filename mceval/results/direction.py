"""Which way is better for a metric, where that is stated or known. It is never guessed."""

from dataclasses import dataclass

import pandas as pd

from mceval.results.facts import Goal, facts_of
from mceval.results.reader.measures import Meaning, meaning, stated_goal
from mceval.results.reader.names import VALUE_NAMES, names_a_metric, words
from mceval.results.table import unit_of
from mceval.results.units import factor, is_duration, is_size, is_throughput, is_unit


@dataclass(frozen=True)
class Direction:
    """The goal, and why. Unless it is `known`, "max" only orders the values from high to low."""

    goal: Goal
    reason: str
    known: bool = True
    is_cost: bool = False  # a time, a size or a price, as against the quality of the result
    negated: bool = False  # named as an error or a time, yet never above 0


def direction(table: pd.DataFrame, metric: str) -> Direction:
    """By what its name or its tool states; or else by its usual name, or its unit."""
    named, unit = meaning(metric), unit_of(table, metric)
    is_cost = bool(named and named.kind in ("time", "cost", "rate")) or _is_of_a_cost(unit)
    is_cost = is_cost or metric.endswith("tokens")
    if goal := stated_goal(metric):
        return Direction(goal, "as its name states", is_cost=is_cost)
    if goal := facts_of(table).goals.get(metric):
        return Direction(goal, "as its file or its tool has it", is_cost=is_cost)
    if named and named.kind != "vague":
        return _by_name(named, table[metric])
    if called := _called(table, metric):
        found = [
            _by_name(own, table[metric][rows]) if (own := meaning(name)) else _unknown()
            for name, rows in called.items()
        ]
        is_one = len({(each.goal, each.known) for each in found}) == 1
        return found[0] if is_one else _unknown("it mixes several metrics")
    if is_throughput(unit):
        return Direction("max", f"by its unit, {unit}", is_cost=True)
    if _is_of_a_cost(unit):
        # What lasts for hours may as well be a battery as a computation.
        is_short = (factor(unit, "s") or 0) < 60
        return Direction("min", f"by its unit, {unit}", is_cost=True) if is_short else _unknown()
    # A speed is as often a time taken as a rate, and a top-1 as often an error as an accuracy.
    if named and "score" in words(metric).split():
        return _by_name(named, table[metric])
    return _unknown()


def _is_of_a_cost(unit: str) -> bool:
    return is_duration(unit) or is_size(unit) or is_throughput(unit)


def _unknown(why: str = "the name does not tell", negated: bool = False) -> Direction:
    return Direction("max", why, known=False, negated=negated)


def _by_name(named: Meaning, values: "pd.Series[float]") -> Direction:
    """The usual meaning, unless other words may change it or the values contradict it."""
    below, above = bool((values < 0).any()), bool((values > 0).any())
    if not all(is_unit(word) or is_unit(word.upper()) for word in named.rest):
        return _unknown()
    if named.kind in ("error", "time", "loss", "cost"):
        if named.goal == "min" and below and not above:
            return _unknown("it may have been negated", negated=named.kind in ("error", "time"))
        if named.goal == "max" and above and not below:
            return _unknown("it is named as negated, yet is never below 0")
        if named.kind == "error" and below and above:
            return _unknown("it has both signs, so 0 may be best")
    is_cost = named.kind in ("time", "cost", "rate")
    return Direction(named.goal, "by its usual meaning", is_cost=is_cost)


def _called(table: pd.DataFrame, metric: str) -> dict[str, "pd.Series[bool]"]:
    """For a column such as `score`, the names that a column such as `eval_metric` gives it."""
    if not set(words(metric).split()) & {*VALUE_NAMES, "metric"}:
        return {}
    for name in table.columns:
        if table[name].dtype.kind != "f" and names_a_metric(str(name)):
            return {str(each): table[name] == each for each in table[name].dropna().unique()[:20]}
    return {}
