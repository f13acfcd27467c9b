"""Which way is better for a metric. `init` and `compare` both ask here."""

from dataclasses import dataclass, replace

import pandas as pd

from mceval.base.words import listing
from mceval.results.facts import Goal, facts_of
from mceval.results.reader.measures import Meaning, goal_in_title, meaning, stated_goal
from mceval.results.reader.names import VALUE_NAMES, names_a_metric, words
from mceval.results.table import unit_of
from mceval.results.units import factor, is_duration, is_size, is_throughput, is_unit


@dataclass(frozen=True)
class Direction:
    """The goal, and why. Unless it is `known`, whoever uses it must say that it is assumed."""

    goal: Goal
    reason: str
    known: bool = True
    is_cost: bool = False  # a time, a size or a price, as against the quality of the result
    negated: bool = False


def direction(table: pd.DataFrame, metric: str) -> Direction:
    """By what the name states, what another column calls it, its name, its unit and its sign."""
    named, unit = meaning(metric), unit_of(table, metric)
    if goal := stated_goal(metric):
        is_cost = named.kind in ("time", "cost") if named else is_duration(unit)
        return Direction(goal, "as its name states", is_cost=is_cost)
    if goal := facts_of(table).goals.get(metric):
        return Direction(goal, "as its tool has it", is_cost=metric.endswith("tokens"))
    if named and named.kind != "vague":
        return _by_name(named, table[metric], "a guess from the name")
    if called := _called(table, metric):
        found = [
            _by_name(known, table[metric][rows], f"a guess, as it holds {name}")
            if (known := meaning(name))
            else Direction("max", f"a blind guess: it holds {name}", known=False)
            for name, rows in called.items()
        ]
        if len({each.goal for each in found}) > 1:
            return Direction("max", f"a blind guess: it mixes {listing(called)}", known=False)
        if found[0].known or not named:
            return found[0]
    if leaning := facts_of(table).leanings.get(metric):
        return Direction(leaning, "a guess from the search's trials", known=False)
    if is_throughput(unit):
        return Direction("max", f"a guess from its unit, {unit}", is_cost=True)
    if is_duration(unit) or is_size(unit):
        # What lasts for hours may as well be a battery as a computation.
        is_short = (factor(unit, "s") or 0) < 3600
        return Direction("min", f"a guess from its unit, {unit}", is_short, is_cost=True)
    for title in facts_of(table).titles.get(metric, ()):
        if (goal := goal_in_title(title)) == "min" and not (table[metric] < 0).any():
            return Direction(goal, f"a guess from {title.strip('. ')!r}", known=False)
        if goal:
            break
    if named:
        is_speed = "speed" in words(metric).split()  # as often a time taken as a rate
        is_plain = not is_speed and all(map(is_unit, named.rest))
        return Direction("max", "a guess from the name", known=is_plain, is_cost=is_speed)
    return Direction("max", "a blind guess: the name does not tell", known=False)


def _by_name(named: Meaning, values: "pd.Series[float]", reason: str) -> Direction:
    is_cost = named.kind in ("time", "cost", "rate")
    found = Direction(
        named.goal, reason, all(is_unit(w) or is_unit(w.upper()) for w in named.rest), is_cost
    )
    below, above = bool((values < 0).any()), bool((values > 0).any())
    if named.kind in ("error", "time") and below and not above:
        reason = "a guess: it is never above 0, so it was negated"
        return replace(found, goal="max", reason=reason, negated=True)
    if named.kind in ("error", "time") and above and not below and named.goal == "max":
        return replace(found, goal="min", reason="a guess: it is never below 0, so not negated")
    if named.kind == "error" and below and above:
        return replace(
            found, reason="a blind guess: it has both signs, so 0 may be best", known=False
        )
    if named.kind in ("loss", "cost") and named.goal == "min" and below and not above:
        return replace(found, reason="a blind guess: it may have been negated", known=False)
    return found


def _called(table: pd.DataFrame, metric: str) -> dict[str, "pd.Series[bool]"]:
    """For a column such as `score`, the names that a column such as `eval_metric` gives it."""
    if not set(words(metric).split()) & {*VALUE_NAMES, "metric"}:
        return {}
    for name in table.columns:
        if table[name].dtype.kind != "f" and names_a_metric(str(name)):
            return {str(each): table[name] == each for each in table[name].dropna().unique()[:20]}
    return {}
