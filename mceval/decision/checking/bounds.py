"""Each limit and margin, with the probability that it is cleared and a test of that.

The probability of a limit is the estimate's own, as in `decide`, and that of a margin comes from
the difference that `compare` takes. A release gate must also keep its Type I error rate, so each
has a conservative one-sided test beside it: an exact one for counts, and for a mean a t-test that
allows for skew.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import scipy

from mceval.base.tolerance import Floats, at_least, difference
from mceval.criteria.criterion import Criterion
from mceval.decision.planning.growth import gain_of
from mceval.estimates.designs.design import Design, Grouping
from mceval.estimates.distributions import mean_estimate
from mceval.estimates.estimate import ONE_ERROR, Count, Estimate
from mceval.estimates.evidence import Evidence
from mceval.estimates.measurement import Measurement
from mceval.estimates.readings import second_readings
from mceval.estimates.sample import Spread

if TYPE_CHECKING:  # only a margin needs that package, and `decide` starts faster without it
    from mceval.significance.on_estimates import Differences

Outcome = Literal["pass", "fail", "undecided"]
WARY, CLUSTER_WARY = 1, 3  # what a test adds to the stretch of an interval, in such stretches


@dataclass(frozen=True)
class Bound:
    """One limit or margin.

    Attributes:
        criterion: Whose it is.
        kind: "limit" or "margin".
        sign: 1 if `observed` must be at least the `bound`, and −1 if at most.
        bound: The worst acceptable `observed`.
        observed: The new candidate's value; for a margin, less the baseline's.
        probability: That it is truly cleared.
        error: The standard error of `observed`.
        df: That error's degrees of freedom.
        p_values: Of the tests that it is cleared, and that it is broken; None for one in doubt.
        unseen: The part of its variance that stands for cases never seen, and falls as 1/n².
        count: The same as a count, if it is one.
        each: With several data sets, the probability that the limit is met on the weakest.
        least_gain: The gain in precision before which it cannot settle.
        grouping: The second reading that its test comes from, if any.
        clusters: If the cases are clustered, what the new candidate's rate must be, as a count.
        gained: From the gain in precision that a plan counts, to its own.
    """

    criterion: Criterion
    kind: Literal["limit", "margin"]
    sign: int
    bound: float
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
    clusters: Count | None = None
    gained: Callable[[float], float] = float  # which leaves it as it is

    @property
    def slack(self) -> float:
        """By how much it is cleared, as observed."""
        return self.sign * float(difference(self.observed, self.bound))

    @property
    def p_value(self) -> float | None:
        """That of the test for the likelier side."""
        return self.p_values[self.probability < 0.5]

    @property
    def p_cleared(self) -> float:
        """The least Type I error rate at which it passes."""
        return 1.0 if self.p_values[0] is None else max(self.p_values[0], 1 - self.probability)

    def outcome(self, confidence: float) -> Outcome:
        """The probability and the test must agree."""
        if self.p_value is None or self.p_value > 1 - confidence:
            return "undecided"
        if self.probability >= confidence:
            return "pass"
        return "fail" if 1 - self.probability >= confidence else "undecided"

    def about(self, new: str, baseline: str | None) -> list[str]:
        """The candidates that it rests on."""
        return [new, baseline] if baseline and self.kind == "margin" else [new]

    def counted(self, count: Count) -> Self:
        return replace(
            self,
            count=count,
            p_values=count.p_values(),
            clusters=count if count.is_clustered else None,
        )

    def tested(self, cleared: float = 1.0) -> Self:
        """With p-values from its probability, or from a lower one that it is `cleared`."""
        return replace(self, p_values=(1 - min(self.probability, cleared), self.probability))


def outcome_of(bounds: Sequence[Bound], confidence: float) -> Outcome:
    """`pass` if every bound is cleared with the confidence, `fail` if one is broken with it."""
    outcomes = {bound.outcome(confidence) for bound in bounds}
    return "fail" if "fail" in outcomes else "pass" if outcomes == {"pass"} else "undecided"


def bounds_of(
    evidence: Evidence, design: Design, names: Sequence[str], baseline: str | None = None
) -> dict[str, list[Bound]]:
    """By candidate, the limits and any margins, each with the test that is hardest to pass."""
    found: dict[str, list[Bound]] = {name: [] for name in names}
    for column, criterion in enumerate(evidence.criteria):
        if criterion.limit is None and (criterion.margin is None or baseline is None):
            continue
        own = evidence.on(column)
        bounds = _bounds(own, own.design or design, names, baseline)
        for reading in second_readings(own):
            others = _bounds(reading.evidence, own.design or design, names, baseline)
            for place, ((name, first), (_, second)) in enumerate(zip(bounds, others, strict=True)):
                other = replace(second, probability=first.probability, grouping=reading.grouping)
                before, after = (1.0 if b.p_value is None else b.p_value for b in (first, other))
                if after > before and reading.matters(0, *first.about(name, baseline)):
                    bounds[place] = name, other
        for name, bound in bounds:
            found[name].append(replace(bound, gained=gain_of(own, *bound.about(name, baseline))))
    return found


def _bounds(
    evidence: Evidence, design: Design, names: Sequence[str], baseline: str | None
) -> list[tuple[str, Bound]]:
    """Of the evidence on one criterion."""
    [criterion] = evidence.criteria
    sides = criterion.sides.items()
    found = [(name, _limit(evidence, name, *side)) for name in names for side in sides]
    if criterion.margin is not None and baseline is not None:
        from mceval.significance.on_estimates import Differences

        differences = Differences(evidence, design, 0)
        for name in names:
            margin = _margin(differences, name, baseline)
            found.append((name, _with_unseen_clusters(margin, differences.estimates[name])))
    return found


def _limit(evidence: Evidence, new: str, sign: int, limit: float) -> Bound:
    [measurement], own = evidence.measurements, evidence.candidates.index(new)
    estimate = measurement.estimates[own]
    df, chance = estimate.df or math.inf, estimate.p_meets(limit, sign)
    error = float(estimate.half_width / scipy.special.stdtrit(df, ONE_ERROR))
    bound = Bound(
        measurement.criterion, "limit", sign, float(limit), estimate.value, chance, error, df
    )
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
    return _on_each_dataset(bound, evidence, own) if evidence.by_dataset else bound


def _on_each_dataset(bound: Bound, evidence: Evidence, own: int) -> Bound:
    """The limit must hold on average, and on each.

    A pass takes every data set, so it needs no correction. A fail takes any one, and gets Šidák's.
    """
    if within := evidence.measurements[0].within:
        each = min(one[own].p_meets(bound.bound, bound.sign) for one in within)
    else:
        each = float(at_least(bound.sign * evidence.means[:, own], bound.sign * bound.bound).all())
    (cleared, broken), anywhere = bound.p_values, 1 - (1 - each) ** evidence.n
    cleared = None if cleared is None else max(cleared, 1 - each)
    p_values = cleared, anywhere if broken is None else min(broken, anywhere)
    return replace(bound, each=each, probability=min(bound.probability, each), p_values=p_values)


def _margin(differences: "Differences", new: str, baseline: str) -> Bound:
    from mceval.significance.t_tests import MeanDifference

    criterion, found = differences.criterion, differences.between(new, baseline)
    first, second = differences.estimates[new], differences.estimates[baseline]
    gain = found if criterion.sign > 0 else -found
    chance = 1 - gain.below(-(criterion.margin or 0) * (1 + 1e-12))
    observed = found.mean
    if differences.test == "mcnemar" or first.bias or second.bias:
        observed = float(difference(first.value, second.value))
    if isinstance(found, MeanDifference):
        error, df = found.error, found.df
        unseen = min(error**2, 2 * (first.own**2 + second.own**2)) if first.ends else 0.0
    else:
        error, df, unseen = float(np.ptp(found.interval(0.1))) / 3.29, math.inf, 0.0
    worst = -criterion.sign * (criterion.margin or 0) + 0.0
    bound = Bound(
        criterion, "margin", criterion.sign, worst, observed, chance, error, df, unseen=unseen
    )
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


def _with_unseen_clusters(margin: Bound, new: Estimate) -> Bound:
    """A cluster on which only the new candidate fails uses up a margin, as it would a limit."""
    cleared, broken = margin.p_values
    count = new.count and new.count(new.value - margin.sign * margin.slack, margin.sign)
    if cleared is None or not (count and count.is_clustered):
        return margin
    return replace(
        margin, clusters=count, p_values=(max(cleared, float(count.least_p()[0])), broken)
    )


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
    if not won:  # with no margin it cannot pass, and the sign test says whether it fails
        return replace(bound, p_values=(1.0, max(bound.probability, 0.5**lost)))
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
    df, stretch = bound.df, WARY
    if clustered and CLUSTER_WARY:
        df, stretch = max(df / 2, 1), CLUSTER_WARY
    spread = Spread(bound.sign * influence, df, 1, 1, uneven=stretch)
    return mean_estimate(bound.slack, spread).p_meets(0, 1) if spread.error else 1.0
