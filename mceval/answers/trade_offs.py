"""The trade-offs that the criteria leave open: a cost without weight, and a range not stated."""

from dataclasses import replace

import numpy as np

from mceval.answers.reasons import contrast, in_units
from mceval.base.words import listing, number
from mceval.decision.choice import Choice
from mceval.results.direction import direction
from mceval.scoring.cef import cef, leaders

SAVING = 0.1  # a smaller share of the pick's cost goes unmentioned


def cheaper(choice: Choice, known: int | None = None) -> str:
    """The best candidate that costs clearly less than the pick, where that cost does not count.

    Of the one that is `known` to the reader, only the saving is told.
    """
    evidence, pick = choice.evidence, choice.pick
    for column, c in enumerate(evidence.criteria):
        is_idle = not c.weight and c.limit is None and c.goal == "min"
        given = evidence.on(column).given
        if not (is_idle and c.source in given and direction(given, c.source).is_cost):
            continue
        costs = choice.means[:, column]
        own = int(np.where(pick.chosen, costs, -np.inf).argmax())
        rivals = np.flatnonzero(pick.eligible & (costs < costs[own] - SAVING * abs(costs[own])))
        if len(rivals):
            scores = np.where(pick.chosen, np.inf, pick.scores)  # those that tie are level
            rival = int(min(rivals, key=lambda other: (-scores[other], costs[other])))
            saving = in_units(choice, column, rival, own)
            how = "" if rival == known else contrast(choice, rival, own, most=1)
            return (
                f"{choice.names[rival]} is cheaper ({c.called} {saving}){how and ', but '}{how}: "
                f"if {c.called} matters, give it a limit or a weight."
            )
    return ""


def unstated_range(choice: Choice) -> str:
    """Whether another would win if the ranges that nobody stated ran from 0, as a rate's does.

    The candidates' own extremes make the smallest difference count as much as the largest.
    """
    evidence, scale = choice.evidence, choice.evidence.scale
    free = [m for m, c in enumerate(evidence.criteria) if c.weight and c.range is None]
    if not (free and choice.best) or np.count_nonzero(scale.weights) < 2:
        return ""
    low, high = scale.low.copy(), scale.high.copy()
    for m in free:
        widest = np.minimum(low[..., m], 0), np.maximum(high[..., m], 0)
        ends = evidence.rate_ends.get(m) if evidence.design else None
        low[..., m], high[..., m] = ends or widest
    scores = cef(evidence.means, replace(scale, low=low, high=high)).mean(axis=0)
    qualified = np.asarray(scale.qualifies(evidence.means).any(axis=0))
    winners = evidence.named(leaders(scores, qualified))
    if set(winners) in (set(choice.best), set(choice.pick.names)):
        return ""
    names = [scale.names[m] for m in free]
    ranges = listing(
        f"{name} from {number(low[..., m].min())} to {number(high[..., m].max())}"
        for name, m in zip(names, free, strict=True)
    )
    ranges = f"{listing(names)} measured from 0" if evidence.by_dataset else ranges
    return (
        f"But this rests on a range that nobody stated: with {ranges}, {listing(winners, most=3)} "
        f"would score highest. State the range of {listing(names)}."
    )
