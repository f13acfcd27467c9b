"""Why a candidate is not the pick, in the units of its metrics."""

import numpy as np

from mceval.base.tolerance import difference
from mceval.base.words import beside_limit, distinct_numbers, listing, number, percent
from mceval.criteria.violation import summarize
from mceval.decision.choice import Choice

RISKIER = 0.03  # a smaller gap in the probability of qualifying goes unmentioned


def reasons(choice: Choice) -> dict[str, str]:
    """For each candidate but the pick: where it loses and gains, and the limits that it breaks."""
    pick, found = choice.pick, {}
    leader = choice.names.index(pick.names[0]) if pick.names else None
    for own, (name, broken) in enumerate(choice.evidence.violations.items()):
        clauses, chance = [], float(pick.feasible[own])
        if leader is not None and pick.eligible[own]:
            gap = number(float(difference(pick.scores[leader], pick.scores[own])), 3)
            score = "CEF" if choice.posterior.draws == 1 else "expected CEF"
            how = contrast(choice, own, leader)
            clauses.append(f"trails {pick.names[0]} by {gap} in {score}{how and ', being '}{how}")
        if broken:
            clauses.append(f"breaks a limit: {summarize(broken)}")
        elif leader is None or chance < pick.feasible[leader] - RISKIER or not pick.eligible[own]:
            clauses.append(f"meets the limits {how_surely(choice, chance)}")
        if not pick.chosen[own]:
            found[name] = "; ".join(clauses)
    return found


def how_surely(choice: Choice, chance: float) -> str:
    """To follow "meets the limits"."""
    only = f"only {percent(chance)}" if 0.01 <= chance < 0.5 else percent(chance)
    if choice.by_dataset and choice.posterior.exact:
        return f"on {only} of the data sets"
    return f"{'on a data set ' if choice.by_dataset else ''}with probability {only}"


def in_units(choice: Choice, column: int, own: int, other: int | None = None) -> str:
    """'0.88 s', with enough digits to tell it from its limit; or '0.88 against 0.91 s'."""
    value = choice.means[own, column]
    if other is None:
        limit = choice.evidence.scale.nearest_limit(choice.means)[own, column]
        text = beside_limit(value, limit, 3)
    else:
        text = " against ".join(distinct_numbers(value, choice.means[other, column], 3))
    return f"{text} {choice.evidence.on(column).unit}".strip()


def contrast(choice: Choice, own: int, other: int, most: int = 4) -> str:
    """'better on exp (1 against 0) but worse on tpr (0.78 against 1)', the weightiest first."""
    criteria, gain = choice.evidence.criteria, difference(choice.worth[own], choice.worth[other])
    order, parts = np.argsort(-np.abs(gain), kind="stable").tolist(), []
    for word, way in (("better", 1), ("worse", -1)):
        columns = [m for m in order if way * gain[m] > 0][:most]
        values = [f"{criteria[m].called} ({_how(choice, m, own, other, way)})" for m in columns]
        parts += [f"{word} on {listing(values)}"] if values else []
    return " but ".join(parts)


def _how(choice: Choice, column: int, own: int, other: int, way: int) -> str:
    """The two values. Each data set has a scale of its own, so their means may point elsewhere."""
    values, sign = choice.evidence.means[..., column], choice.evidence.criteria[column].sign
    gains = way * sign * (values[:, own] - values[:, other])
    if not choice.by_dataset or gains.mean() > 0:
        return in_units(choice, column, own, other)
    return f"on {(gains > 0).sum()} of {len(gains)} data sets, though not on average"
