"""The formulas behind the run measures. Each gives an estimate with its confidence interval.

NaN stands for "undefined", and infinity for "these runs set no bound".
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtrit

from mceval.base.tolerance import Flags, Floats, at_least, equal
from mceval.estimates import binomial


class Estimate(NamedTuple):
    estimate: float
    low: float
    high: float


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def proportion(hits: Flags, level: float) -> Estimate:
    """The share of hits, with Clopper and Pearson's exact interval."""
    low, high = binomial.interval(hits.sum(), len(hits), level)
    return Estimate(float(hits.mean()), float(low), float(high))


def mean(values: Floats, level: float, floor: float = -math.inf) -> Estimate:
    """The mean with Student's interval. Values that never vary give no interval."""
    if not len(values):
        return UNDEFINED
    centre = float(values.mean())
    if equal(values.min(), values.max()):
        return Estimate(centre, math.nan, math.nan)
    error = values.std(ddof=1) / math.sqrt(len(values))
    margin = float(stdtrit(len(values) - 1, (1 + level) / 2) * error)
    return Estimate(centre, max(centre - margin, floor), centre + margin)


def expected_running_time(evaluations: Floats, success: Flags, level: float) -> Estimate:
    """All evaluations spent ÷ successes: the expected cost of restarting until a run succeeds.

    That is AES + (1 − SR)/SR × the cost of a failure. Each of the three parts is moved to the end
    of its own interval, and the shifts are added in quadrature (Zou and Donner, 2008). Unlike a
    bootstrap, this allows for failures when every run succeeded, and for successes when none did.
    """
    longest = float(evaluations.max())
    rate = proportion(success, level)
    win, loss = (_cost(evaluations[which], longest, level) for which in (success, ~success))
    if not success.any():
        return Estimate(math.inf, (1 / rate.high - 1) * loss.estimate, math.inf)
    failures = Estimate(*(1 / p - 1 for p in (rate.estimate, rate.high, rate.low)))

    def shift(end: int) -> float:
        return math.hypot(
            win[end] - win.estimate,
            (failures[end] - failures.estimate) * loss.estimate,
            (loss[end] - loss.estimate) * failures.estimate,
        )

    centre = float(evaluations.sum() / success.sum())
    return Estimate(centre, max(centre - shift(1), 0.0), centre + shift(2))


def best_of(values: Floats, n: int, level: float) -> Estimate:
    """The median of the highest of n values, with an exact interval from order statistics.

    The highest of n is below x with chance F(x)ⁿ, so its median is F's quantile 0.5^(1/n).
    """
    count, quantile = len(values), 0.5 ** (1 / n)
    if count < n:
        return UNDEFINED
    ordered = np.concatenate([[-np.inf], np.sort(values), [np.inf]])
    below = bdtr(np.arange(count + 1), count, quantile)
    low, high = np.searchsorted(below, [(1 - level) / 2, (1 + level) / 2])
    return Estimate(*ordered[[math.ceil(count * quantile), low, high + 1]].tolist())


def effort(
    evaluations: Floats, success: Flags, restart: float, confidence: float, level: float
) -> Estimate:
    """The evaluations that reach the target with this confidence, restarting after `restart`.

    After j failed runs and t more evaluations, the chance of no success is (1 − SR)ʲ(1 − F(t)),
    where F(t) is the share of runs that succeed by t. The interval puts F's own limits in its
    place. Koza (1992) also picks the best moment to restart from the same runs, which biases his
    figure downward (Christensen and Oppacher, 2002).
    """
    times = np.concatenate([[0], np.sort(evaluations[success])])
    solved = np.arange(len(times))

    def needed(shares: Floats) -> float:
        if shares[-1] == 0:
            return math.inf
        miss, risk = 1 - shares, 1 - confidence
        failed = math.floor(math.log(risk) / math.log(miss[-1])) if miss[-1] else 0
        if failed and at_least(risk, miss[-1] ** failed):
            failed -= 1  # that many whole runs are exactly enough
        enough = at_least(risk, miss[-1] ** failed * miss)
        return float(failed * restart + times[enough.argmax()])

    low, high = binomial.interval(solved, len(success), level)
    return Estimate(needed(solved / len(success)), needed(high), needed(low))


def _cost(evaluations: Floats, longest: float, level: float) -> Estimate:
    """The mean cost of some runs, which is never undefined and never above the longest run."""
    if not len(evaluations):
        return Estimate(longest, longest, longest)
    centre, low, high = mean(evaluations, level, floor=0)
    if len(evaluations) == 1 and centre < longest:
        return Estimate(centre, 0, longest)
    if math.isnan(low):
        return Estimate(centre, centre, centre)
    return Estimate(centre, low, min(high, longest))
