"""Why a candidate is not the pick, in the units of its metrics."""

import numpy as np

from mceval.base.tolerance import Floats, difference, equal
from mceval.base.words import distinct_numbers, listing, number, percent
from mceval.criteria.violation import summarize
from mceval.decision.choice import Choice

RISKIER = 0.03  # a smaller gap in the probability of qualifying goes unmentioned


def reasons(choice: Choice, most: int = 4) -> dict[str, str]:
    """For each candidate but the pick: where it loses and gains, and the limits that it breaks.

    Of its losses, and of its gains, about `most` are named.
    """
    pick, found = choice.pick, {}
    leader = choice.names.index(pick.names[0]) if pick.names else None
    worth = worth_of(choice)
    for own, (name, broken) in enumerate(choice.evidence.violations.items()):
        clauses, chance = [], float(pick.feasible[own])
        if leader is not None and pick.eligible[own]:
            gap = number(float(difference(pick.scores[leader], pick.scores[own])), 3)
            score = "CEF" if choice.posterior.draws == 1 else "expected CEF"
            how = contrast(choice, worth, own, leader, most)
            clauses.append(f"trails {pick.names[0]} by {gap} in {score}{how and ', '}{how}")
        if broken:
            clauses.append(f"breaks a limit: {summarize(broken)}")
        elif leader is None or chance < pick.feasible[leader] - RISKIER or not pick.eligible[own]:
            clauses.append(f"meets the limits {how_surely(choice, chance)}")
        if not pick.chosen[own]:
            found[name] = "; ".join(clauses)
    return found


def how_surely(choice: Choice, chance: float) -> str:
    """To follow "meets the limits"."""
    only = "only " * bool(0.01 <= chance < 0.9) + percent(chance)
    if choice.by_dataset and choice.posterior.exact:
        return f"on {only} of the data sets"
    return f"{'on a data set ' * choice.by_dataset}with probability {only}"


def worth_of(choice: Choice) -> Floats:
    """Candidates × criteria: what each observed value would add to CEF, were there no limits."""
    return np.asarray(
        choice.evidence.scale.merit(choice.evidence.means).mean(axis=0) * choice.pick.weights
    )


def contrast(choice: Choice, worth: Floats, own: int, other: int, most: int = 4) -> str:
    """'losing on tpr (0.78 against 1) and gaining on exp (1 against 0)', the weightiest first."""
    scale, mine, theirs = choice.evidence.scale, choice.means[own], choice.means[other]
    ahead = scale.sign * difference(mine, theirs) * ~equal(worth[own], worth[other])
    order, parts = np.argsort(-np.abs(worth[own] - worth[other]), kind="stable"), []
    for verb, way in (("losing", -1), ("gaining", 1)):
        values = [
            f"{scale.names[m]} ({' against '.join(distinct_numbers(mine[m], theirs[m], 3))})"
            for m in order
            if way * ahead[m] > 0
        ]
        parts += [f"{verb} on {listing(values, most)}"] if values else []
    return ", and ".join(parts) + " on average" * (bool(parts) and choice.by_dataset)
