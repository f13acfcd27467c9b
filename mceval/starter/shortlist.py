"""Which metrics `init` switches on, and with what weight. It invents no trade-off."""

import re
from collections.abc import Callable
from dataclasses import replace

from mceval.base.errors import InputError
from mceval.base.options import COLUMN, option
from mceval.base.words import listing
from mceval.results.cases import FAILURE_RATE
from mceval.results.reader.measures import is_time
from mceval.results.reader.names import plain, words
from mceval.starter.metrics import SHARED, Metric

MOST_ACTIVE, MOST_UNKNOWN = 6, 50
_OBJECTIVES = ("value", "objective", "fitness", "result", "metricvalue")

# Where there are many metrics, one of each kind is switched on: the first that matches.
_QUALITIES = [
    [
        r"(test )?(percent correct|accuracy|acc)",
        r"score test|test score",
        r".*\b(accuracy|acc)\b.*",
    ],
    [r"(test )?(area under roc|auc|roc auc|auroc)"],
]
_TIMES = [
    [r".*\b(train|training|fit|tt)\b.*"],
    [r".*\b(infer|inference|pred|predict|test|testing|latency|score)\b.*"],
]


def switched_on(metrics: list[Metric]) -> list[tuple[Metric, int]]:
    """Each measure of quality with weight 1, and each cost with 0, unless there are only costs."""
    failures = [m for m in metrics if m.name == FAILURE_RATE and m.means.any()]
    failures = [m for m in failures if m.objection != SHARED]
    filled = [m for m in metrics if m.name != FAILURE_RATE and not m.gaps.all()]
    measures = [m for m in filled if not m.objection]
    if not (measures or failures):
        found = listing(f"{m.name} ({m.objection or 'empty'})" for m in metrics)
        raise InputError(
            f"None of the columns of numbers says which candidate is better: {found}. If one "
            f"does, name it with {option('maximize', COLUMN)} or {option('minimize', COLUMN)}."
        )
    qualities = _qualities(measures)
    costs = _narrowed([m for m in measures if m.way.is_cost and m.way.known], lambda m: m.varies)
    if len(measures) > MOST_ACTIVE:
        times = [m for m in costs if is_time(m.name)]
        few = _first_of(_TIMES, times) or (times or costs)[:1]
        # A file that was given for its costs keeps one of them.
        few += {m.table: m for m in costs[::-1] if m.table not in {f.table for f in few}}.values()
        costs = few + [m for m in costs if m.is_stated and m not in few]
    if not qualities:
        # No exchange rate between a time and a size is known, so one of them decides.
        stated = [m for m in costs if m.is_stated]
        qualities = stated or _narrowed(costs, lambda m: is_time(m.name))[:1]
    lead = min(qualities, key=lambda m: m.gaps.sum(), default=None)
    weights = dict.fromkeys(qualities, 1) | {m: 0 for m in costs if m not in qualities}
    active = [(m, weight) for m, weight in weights.items() if m.is_stated or _is_as_full(m, lead)]
    if lead and lead.gaps.any():
        # A candidate whose runs all failed has no values, and so needs no criterion against it.
        failures = [m for m in failures if not m.means.isin([0, 1]).all()]
    return active + [_failures(m, [m for m, weight in active if weight]) for m in failures]


def _is_as_full(metric: Metric, lead: Metric | None) -> bool:
    if lead and lead.table == metric.table:
        return bool((metric.gaps <= lead.gaps).all())
    return not metric.gaps.any()


def _qualities(measures: list[Metric]) -> list[Metric]:
    """Those of known meaning, and any that is called the objective; or else the unknown ones."""
    others = [m for m in measures if not (m.way.is_cost and m.way.known)]
    stated = [m for m in others if m.is_stated]
    others = _narrowed([m for m in others if m not in stated], lambda m: m.varies)
    known = [m for m in others if m.way.known]
    # A rank or a number of right answers only repeats the measure that it stands beside.
    known = _narrowed(known, lambda m: not re.match(r"(n|num|number|rank)\b", words(m.name)))
    if len(measures) > MOST_ACTIVE:
        known = _first_of(_QUALITIES, known) or known[:MOST_ACTIVE]
    unknown = [m for m in others if not m.way.known]
    if any(m.is_stated for m in measures):
        return stated + known
    objectives = [m for m in unknown if plain(m.name) in _OBJECTIVES or m.way.negated]
    return objectives + known or unknown[:MOST_UNKNOWN]


def _failures(rate: Metric, weighted: list[Metric]) -> tuple[Metric, int]:
    """A failure counts as the worst result. Without ranges, nothing that worked makes up for it."""
    if all(m.range for m in weighted):
        return rate, max(1, len(weighted))
    return replace(rate, range=None), len(weighted) + 1


def _narrowed(metrics: list[Metric], test: Callable[[Metric], bool]) -> list[Metric]:
    """Those that pass, unless none does."""
    return list(filter(test, metrics)) or metrics


def _first_of(kinds: list[list[str]], metrics: list[Metric]) -> list[Metric]:
    picks = [
        next((m for pattern in kind for m in metrics if re.fullmatch(pattern, words(m.name))), None)
        for kind in kinds
    ]
    return list(dict.fromkeys(filter(None, picks)))
