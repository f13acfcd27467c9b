"""The probability that a check settles on more evidence, if what was observed is true."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import scipy

from mceval.decision.checking.bounds import Bound, outcome_of
from mceval.decision.planning.growth import Growth, Need
from mceval.estimates.estimate import Count
from mceval.estimates.evidence import Evidence


class Sizing:
    """How much evidence a check takes.

    Attributes:
        tables: Those that its outcome depends on, as they have the same, each with its bounds.
        first: The first of them.
        remedies: For any bounds that only a second reading keeps open, as more rows cannot help.
    """

    def __init__(self, evidence: Evidence, bounds: Sequence[Bound], confidence: float) -> None:
        self.confidence, outcome = confidence, outcome_of(bounds, confidence)
        self.is_open = outcome == "undecided"
        tables = {
            growth: [bound for bound in bounds if bound.criterion.name in growth.criteria]
            for growth in Growth.each_of(evidence)
        }
        checked = {growth: own for growth, own in tables.items() if own}
        same = {g: own for g, own in checked.items() if outcome_of(own, confidence) == outcome}
        self.tables = same or checked or tables
        self.first = next(iter(self.tables))
        undecided = [b for b in bounds if self.is_open and b.outcome(confidence) == "undecided"]
        sure = (b for b in undecided if max(b.probability, 1 - b.probability) >= confidence)
        self.remedies = list(dict.fromkeys(b.grouping.remedy for b in sure if b.grouping))

    def power(self, growth: Growth, gain: float, units: float) -> float:
        """With several tables to settle, as if each were as likely to be settled as this one."""
        return _power(self.tables[growth], self.confidence, gain, units) ** len(self.tables)

    def needs(self, goal: float) -> list[Need]:
        """What each table takes, for a power of `goal`."""
        if self.remedies:
            return [Need(growth, None) for growth in self.tables]
        return [g.needed(partial(self.power, g), goal, not self.is_open) for g in self.tables]

    def total_if(self, share: float, confidence: float, goal: float) -> int | None:
        """The first's, were each open bound's true distance that quantile of what it may be."""
        bounds = [
            _if_truly(bound, share) if bound.outcome(self.confidence) == "undecided" else bound
            for bound in self.tables[self.first]
        ]
        each = goal ** (1 / len(self.tables))
        return self.first.needed(partial(_power, bounds, confidence), each, settled=False).enough


def _power(bounds: Sequence[Bound], confidence: float, gain: float, units: float) -> float:
    """With `gain` times the precision, from `units` times as many. Bounds count as independent."""
    chances = [_chances(each, confidence, gain, units) for each in bounds]
    passes, fails = np.reshape(chances, (-1, 2)).T
    return float(min(passes.prod() + 1 - (1 - fails).prod(), 1))


def _chances(bound: Bound, confidence: float, gain: float, units: float) -> tuple[float, float]:
    """That it is shown to be cleared, and that it is shown not to be."""
    gain, units = bound.gained(gain), bound.gained(units)
    if bound.each <= 1 - confidence and bound.outcome(confidence) == "fail":
        return 0.0, 1.0
    if gain < bound.least_gain:
        return 0.0, 0.0
    if bound.count:
        passes, fails = _binomial(bound.count, confidence, gain)
    else:
        passes, fails = _student(bound, confidence, gain, units)
    if bound.clusters:
        passes = min(passes, _despite_unseen(bound.clusters, confidence, gain))
    return passes * (bound.each >= confidence), fails


def _student(bound: Bound, confidence: float, gain: float, units: float) -> tuple[float, float]:
    """The power of a one-sided t-test, each way. Distances are in today's standard errors."""
    unit = bound.error or 1.0
    slack, unseen = bound.slack / unit, bound.unseen / unit / unit
    seen = (bound.error / unit - unseen) / gain
    error = math.sqrt(seen + unseen / gain**2)
    df = min((bound.df + 1) * units - 1, 1e6)
    if seen <= 1e-9 * error**2:  # nothing varies, so neither will the outcome
        reach = float(scipy.special.stdtrit(df, confidence)) * error
        return float(slack >= reach), float(slack < -reach)
    critical = float(scipy.special.stdtrit(df, confidence)) * error / math.sqrt(seen)
    shifts = np.clip(np.array([1, -1]) * slack / math.sqrt(seen), -1e3, 1e3)
    chances = scipy.stats.nct.sf(critical, df, shifts)
    known = np.where(np.isnan(chances), shifts > critical, chances)
    return float(known[0]), float(known[1])


def _binomial(count: Count, confidence: float, gain: float) -> tuple[float, float]:
    """The power of the exact test, each way."""
    n, binomial = max(round(count.cases * gain), 1), scipy.stats.binom
    most, fewest = (binomial.ppf(p, n, count.needed) for p in (confidence, 1 - confidence))
    return float(binomial.sf(most, n, count.good)), float(binomial.cdf(fewest - 1, n, count.good))


def _despite_unseen(count: Count, confidence: float, gain: float) -> float:
    """The chance of a share that is high enough for `Count.least_p`."""
    held, risk = max(count.held, count.units) * gain, 1 - confidence
    if count.needed ** (count.units * gain) > risk:
        return 0.0
    error = math.sqrt(count.good * (1 - count.good) / (count.cases * gain)) or 1e-300
    return float(scipy.special.ndtr((count.good - count.needed / (2 * risk) ** (1 / held)) / error))


def _if_truly(bound: Bound, share: float) -> Bound:
    """The bound as it would be, were its true distance that quantile of what it may be.

    A check settles on either side, so the distance follows a folded normal distribution.
    """
    slack = _true_distance(bound.slack, bound.error, share)

    def moved(count: Count | None) -> Count | None:
        if count is None:
            return None
        error = math.sqrt(count.needed * (1 - count.needed) / count.cases)
        good = count.needed + _true_distance(count.good - count.needed, error, share)
        return replace(count, good=min(max(good, 0), 1))

    observed = bound.bound + bound.sign * slack
    return replace(
        bound, observed=observed, count=moved(bound.count), clusters=moved(bound.clusters)
    )


def _true_distance(seen: float, error: float, share: float) -> float:
    """That quantile of it, on the side of the one that was seen."""
    if not error:
        return seen
    z = min(abs(seen) / error, 30.0)
    return seen + math.copysign(error, seen) * (float(scipy.stats.foldnorm.ppf(share, z)) - z)
