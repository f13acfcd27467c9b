"""Each limit and margin, with the probability that it is cleared and a test of that.

The probability of a limit is the estimate's own, as in `decide`, and that of a margin comes from
the difference that `compare` takes. A release gate must also keep its Type I error rate, so each
has a conservative one-sided test beside it: an exact one for counts, and for a mean a t-test that
allows for skew.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import scipy

from mceval.base.tolerance import Floats, difference
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design, Grouping
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.estimate import Count, Estimate
from mceval.estimates.evidence import Evidence
from mceval.estimates.measurement import Measurement
from mceval.estimates.readings import second_readings
from mceval.estimates.sample import Spread
from mceval.significance.on_estimates import Differences
from mceval.significance.t_tests import MeanDifference

Outcome = Literal["pass", "fail", "undecided"]
WARY, CLUSTER_WARY = 1, 3  # what a test adds to the stretch of an interval, in such stretches
ONE_ERROR = 0.8413  # the share of a normal distribution that lies below one standard error


@dataclass(frozen=True)
class Bound:
    """One limit or margin.

    Attributes:
        criterion: Whose it is.
        kind: "limit" or "margin".
        observed: The new candidate's value; for a margin, less the baseline's.
        probability: That it is truly cleared.
        error: The standard error of `observed`.
        df: That error's degrees of freedom.
        p_values: Of the tests that it is cleared, and that it is broken; None for one in doubt.
        unseen: The part of its variance that stands for cases never seen, and falls as 1/n².
        count: The same as a count, if it is one.
        each: With several data sets, the probability that the limit is met on all of them.
        least_gain: The gain in precision before which it cannot settle.
        grouping: The second reading that its test comes from, if any.
    """

    criterion: Criterion
    kind: Literal["limit", "margin"]
    observed: float
    probability: float
    error: float
    df: float
    p_values: tuple[float | None, float | None] = (None, None)
    unseen: float = 0.0
    count: Count | None = None
    each: float = 1.0
    least_gain: float = 0.0
    grouping: Grouping | None = None

    @property
    def bound(self) -> float:
        """The worst acceptable `observed`."""
        c = self.criterion
        return float(c.limit or 0) if self.kind == "limit" else -c.sign * (c.margin or 0) + 0.0

    @property
    def slack(self) -> float:
        """By how much it is cleared, as observed."""
        return self.criterion.sign * float(difference(self.observed, self.bound))

    @property
    def p_value(self) -> float | None:
        """That of the test for the likelier side."""
        return self.p_values[self.probability < 0.5]

    def outcome(self, confidence: float) -> Outcome:
        """The probability and the test must agree."""
        if self.p_value is None or self.p_value > 1 - confidence:
            return "undecided"
        if self.probability >= confidence:
            return "pass"
        return "fail" if 1 - self.probability >= confidence else "undecided"

    def counted(self, count: Count) -> Self:
        return replace(self, count=count, p_values=count.p_values())

    def tested(self, cleared: float = 1.0) -> Self:
        """With p-values from its probability, or from a lower one that it is `cleared`."""
        return replace(self, p_values=(1 - min(self.probability, cleared), self.probability))


def bounds_of(evidence: Evidence, design: Design, new: str, baseline: str | None) -> list[Bound]:
    """The limits, and with a baseline the margins, each with the test that is hardest to pass."""
    bounds = _bounds(evidence, design, new, baseline)
    for reading in second_readings(evidence):
        for place, second in enumerate(_bounds(reading.evidence, design, new, baseline)):
            first, column = bounds[place], evidence.criteria.index(second.criterion)
            names = [new, baseline] if baseline and first.kind == "margin" else [new]
            other = replace(second, probability=first.probability, grouping=reading.grouping)
            before, after = (1.0 if b.p_value is None else b.p_value for b in (first, other))
            if after > before and reading.matters(column, *names):
                bounds[place] = other
    return bounds


def _bounds(evidence: Evidence, design: Design, new: str, baseline: str | None) -> list[Bound]:
    found = []
    for column, measurement in enumerate(evidence.measurements):
        if measurement.criterion.limit is not None:
            found.append(_limit(evidence, column, new))
        if measurement.criterion.margin is not None and baseline is not None:
            found.append(_margin(Differences(evidence, design, column), new, baseline))
    return found


def _limit(evidence: Evidence, column: int, new: str) -> Bound:
    measurement, own = evidence.measurements[column], evidence.candidates.index(new)
    criterion, estimate = measurement.criterion, measurement.estimates[own]
    limit, sign, df = float(criterion.limit or 0), criterion.sign, estimate.df or math.inf
    width = np.ptp(estimate.quantile(np.array([1 - ONE_ERROR, ONE_ERROR])))
    error = float(width / 2 / scipy.special.stdtrit(df, ONE_ERROR))
    bound = Bound(criterion, "limit", estimate.value, estimate.p_meets(limit, sign), error, df)
    if estimate.count:
        bound = bound.counted(estimate.count(limit, sign))
    elif estimate.doubt:
        bound = _doubted(bound, estimate)
    elif estimate.is_steady:
        bound = _unvarying(bound, measurement, estimate.value, evidence.n)
    elif estimate.df is None or evidence.by_dataset:
        bound = bound.tested()
    else:
        clustered = measurement.samples[new][1].has_clusters
        bound = bound.tested(_if_skewed(bound, estimate.influence, clustered))
    return _on_each_dataset(bound, evidence, column, own) if evidence.by_dataset else bound


def _on_each_dataset(bound: Bound, evidence: Evidence, column: int, own: int) -> Bound:
    """The limit must hold on average, and on each."""
    if within := evidence.measurements[column].within:
        each = math.prod(one[own].p_meets(bound.bound, bound.criterion.sign) for one in within)
    else:
        each = float(evidence.scale.meets(evidence.means)[:, own, column].all())
    cleared, broken = bound.p_values
    cleared = None if cleared is None else max(cleared, 1 - each)
    p_values = cleared, each if broken is None else min(broken, each)
    return replace(bound, each=each, probability=min(bound.probability, each), p_values=p_values)


def _margin(differences: Differences, new: str, baseline: str) -> Bound:
    criterion, found = differences.criterion, differences.between(new, baseline)
    first, second = differences.estimates[new], differences.estimates[baseline]
    gain = found if criterion.sign > 0 else -found
    chance = 1 - gain.below(-(criterion.margin or 0) * (1 + 1e-12))
    observed = found.mean
    if differences.test == "mcnemar" or first.bias or second.bias:
        observed = float(difference(first.value, second.value))
    if not isinstance(found, MeanDifference):
        error = float(np.ptp(found.interval(0.1))) / 3.29
        bound = Bound(criterion, "margin", observed, chance, error, math.inf)
    else:
        unseen = min(found.error**2, 2 * (first.own**2 + second.own**2)) if first.ends else 0.0
        bound = Bound(criterion, "margin", observed, chance, found.error, found.df, unseen=unseen)
    if first.doubt or second.doubt:
        return _doubted(bound, first, second)
    tied = first.frame == second.frame and not difference(first.influence, second.influence).any()
    if (first.is_steady and second.is_steady) or (tied and not (first.own or second.own)):
        return _unvarying(bound, differences.measurement, first.value, differences.evidence.n)
    if not isinstance(found, MeanDifference):
        return bound.tested()
    if differences.test == "mcnemar":
        gains = criterion.sign * (differences.samples[new] - differences.samples[baseline])
        return _of_answers(bound, gains, abs(differences.whole))
    if first.frame == second.frame:
        return bound.tested(_if_skewed(bound, difference(first.influence, second.influence)))
    return bound.tested(_if_skewed(bound, np.append(first.influence, -second.influence)))


def _doubted(bound: Bound, new: Estimate, baseline: Estimate | None = None) -> Bound:
    """An estimate that is in doubt may truly be worse, so it wins nothing."""
    cleared, broken = bound.tested().p_values
    doubted = [e for e in (new, baseline) if e and e.doubt]
    if any(e.growth_needed for e in doubted):  # a guessed tail neither passes nor fails anyone
        return replace(bound, least_gain=max(e.growth_needed for e in doubted))
    p_values = None if new.doubt else cleared, None if baseline and baseline.doubt else broken
    bound = replace(bound, p_values=p_values)
    return replace(bound, least_gain=math.inf) if bound.p_value is None else bound


def _of_answers(bound: Bound, gains: Floats, whole: float) -> Bound:
    """With one more lost case imagined. If no case was won, that is the exact test."""
    won, lost, n = int(np.sum(gains > 0)), int(np.sum(gains < 0)), len(gains)
    margin = (bound.criterion.margin or 0) / whole
    if not won and margin:
        return bound.counted(Count(1 - lost / n, 1 - margin, n))
    if not won:
        return bound.tested(0.0)
    # The shares won, lost and tied are Dirichlet. Average over the share that is not tied.
    untied, tied = np.ones(1), n - won - lost
    if tied:
        untied = scipy.special.betaincinv(won + lost + 1, tied, (np.arange(1000) + 0.5) / 1000)
    least_won = np.clip((1 - margin / untied) / 2, 0, 1)
    return bound.tested(float(scipy.special.betaincc(won, lost + 1, least_won).mean()))


def _unvarying(bound: Bound, measurement: Measurement, value: float, n: int) -> Bound:
    if measurement.is_stated(value, n):
        return bound.tested()
    return bound.counted(measurement.equal_values.count(value, bound.slack, n))


def _if_skewed(bound: Bound, influence: Floats, clustered: bool = False) -> float:
    """The probability with the side of any outliers stretched twice as far as for an interval.

    One large cluster that was not drawn may hold the whole tail. So for clusters the stretch is
    doubled again, and the degrees of freedom are halved.
    """
    df, stretch = (
        (max(bound.df / 2, 1), CLUSTER_WARY) if clustered and CLUSTER_WARY else (bound.df, WARY)
    )
    spread = Spread(bound.criterion.sign * influence, df, 1, 1, uneven=stretch)
    return mean_estimate(bound.slack, spread).p_meets(0, 1) if spread.error else 1.0
