"""The probability that each limit and margin is cleared.

Limits go by the draws of `decide`, and margins on cases by the difference of `compare`. A gate must
also keep its error rate, so a pass needs a more wary method to agree: an exact test for counts, and
a stretched interval for skewed means.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
import scipy

from mceval.base.tolerance import Floats, at_least, difference
from mceval.criteria.criterion import Criterion
from mceval.decision.evidence import Evidence
from mceval.decision.hurdles import Count, Hurdle
from mceval.estimates.curves import mean_estimate
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.estimation import case_values
from mceval.estimates.sample import Sample, Spread
from mceval.estimates.statistic import UNSEEN, Percentile, of_column
from mceval.significance.effects import whole_of
from mceval.significance.on_suite import contest_of
from mceval.significance.t_tests import MeanDifference

SHAKY = 0.75  # the most that a margin on a percentile of too few cases is granted, either way
ONE_ERROR = 0.8413  # the share of a normal distribution that lies below one standard error


def hurdles_of(
    evidence: Evidence, design: Design, new: str, baseline: str | None, confidence: float
) -> list[Hurdle]:
    """The limits, and with a baseline the margins."""
    judge, found = _Judge(evidence, design, new), []
    for column, criterion in enumerate(evidence.field.scale.criteria):
        if criterion.limit is not None:
            found.append(judge.limit(column, criterion))
        if criterion.margin is not None and baseline is not None:
            found.append(judge.margin(column, criterion, baseline))
    return [_no_bolder(hurdle, confidence) for hurdle in found]


def _no_bolder(hurdle: Hurdle, confidence: float) -> Hurdle:
    """With the wary probability, where only that one withholds a pass or a fail."""
    chance = min(hurdle.probability, hurdle.each)
    least, most = hurdle.count.exact() if hurdle.count else (hurdle.wary, 0.0)
    if chance >= confidence > least:
        chance = max(least, 0.5)
    elif chance <= 1 - confidence < most and hurdle.each > 1 - confidence:
        chance = min(most, 0.5)
    return replace(hurdle, probability=chance)


class _Judge:
    def __init__(self, evidence: Evidence, design: Design, new: str) -> None:
        self.posterior, self.field, self.design = evidence.posterior, evidence.field, design
        self.n, self.new, self.own = evidence.n, new, self.field.grid.candidates.index(new)
        self.means, self.estimates = self.field.means.mean(axis=0), self.field.measured.estimates

    @cached_property
    def draws(self) -> Floats:
        rng = self.posterior.stream("worlds")
        return np.concatenate([self.posterior.draw(n, rng).means for n in self.posterior.sizes()])

    @cached_property
    def runs(self) -> list[Floats]:
        return self.design.samples(self.field.grid)

    def limit(self, column: int, criterion: Criterion) -> Hurdle:
        draws, value = self.draws[:, self.own, column], float(self.means[self.own, column])
        chance = float(self.field.scale.meets(self.draws[:, self.own])[:, column].mean())
        estimate = self.estimates[self.own][column] if self.estimates else None
        df = (estimate.df or math.inf) if estimate else self.n - 1
        hurdle = Hurdle(criterion, "limit", value, chance, _error(draws, df), df)
        if self._is_flawless(self.own, column):
            whole = 100 if max(value, criterion.limit or 0) > 1 else 1
            return replace(hurdle, count=_count(criterion, value, (0, whole), self.n))
        if estimate:
            clustered = self.design.unit == "cluster"
            wary = 1.0 if estimate.df is None else _if_skewed(hurdle, estimate.influence, clustered)
            return replace(hurdle, count=self._count_of_cases(estimate, criterion), wary=wary)
        if self.design.by_dataset:
            tables = next(self.posterior.scenarios()).reshape(-1, *self.field.means.shape)
            each = self.field.scale.meets(tables)[:, :, self.own, column].all(axis=1).mean()
            return replace(hurdle, each=float(each))
        wary = _if_skewed(hurdle, _influence(self.runs[self.own][:, column]))
        return replace(hurdle, count=self._count_of_runs(hurdle, column), wary=wary)

    def margin(self, column: int, criterion: Criterion, baseline: str) -> Hurdle:
        other = self.field.grid.candidates.index(baseline)
        gap = float(difference(self.means[self.own, column], self.means[other, column]))
        hurdle = Hurdle(criterion, "margin", gap, 0.5, 0.0, math.inf)
        if self._is_flawless(self.own, column) and not gap:
            whole = 100.0 if max(self.means[other, column], criterion.margin or 0) > 1 else 1.0
            return _counted(hurdle, Count(1.0, 1 - (criterion.margin or 0) / whole, self.n))
        if self.estimates:
            return self._margin_of_estimates(hurdle, column, other)
        mine, theirs = (criterion.sign * self.draws[:, c, column] for c in (self.own, other))
        if column in self.posterior.rate_ends() and (mine == theirs).all():
            theirs = np.roll(theirs, 1)  # equal rates on a few cases need not be truly equal
        chance = float(at_least(mine + (criterion.margin or 0), theirs).mean())
        a, b = (self.runs[c][:, column] for c in (self.own, other))
        if not self.design.paired:
            error = math.hypot(_error(mine, len(a) - 1), _error(theirs, len(b) - 1))
            hurdle = replace(hurdle, probability=chance, error=error, df=2 * self.n - 2)
            return replace(
                hurdle, wary=_if_skewed(hurdle, np.append(_influence(a), -_influence(b)))
            )
        error = _error(difference(mine, theirs), self.n - 1)
        hurdle = replace(hurdle, probability=chance, error=error, df=self.n - 1)
        if criterion.values is None and (whole := whole_of(a, b)):
            return self._of_answers(hurdle, a, b, abs(whole))
        return replace(hurdle, wary=_if_skewed(hurdle, _influence(difference(a, b))))

    def _margin_of_estimates(self, hurdle: Hurdle, column: int, other: int) -> Hurdle:
        criterion, baseline = hurdle.criterion, self.field.grid.candidates[other]
        first, second = self.estimates[self.own][column], self.estimates[other][column]
        contest = contest_of(self.field.measured, criterion, self.design)
        found = contest.difference(self.new, baseline)
        gain = found if criterion.sign > 0 else -found
        hurdle = replace(hurdle, probability=1 - gain.below(-(criterion.margin or 0) * (1 + 1e-12)))
        if contest.test != "mcnemar":
            hurdle = replace(hurdle, observed=found.mean)
        if not isinstance(found, MeanDifference):
            low, high = found.interval(0.1)
            hurdle = replace(hurdle, error=(high - low) / 3.29)
            if not (first.doubt or second.doubt):
                return hurdle
            # A guessed tail neither passes nor fails anyone.
            q, cases = _share_below(criterion), min(first.cases, second.cases) or self.n
            needed = math.ceil(math.log(UNSEEN) / math.log(max(q, 1 - q)))
            chance = float(np.clip(hurdle.probability, 1 - SHAKY, SHAKY))
            return replace(hurdle, probability=chance, least_gain=needed / cases)
        unseen = min(found.error**2, 2 * (first.own**2 + second.own**2) * bool(first.ends))
        hurdle = replace(hurdle, error=found.error, df=found.df, unseen=unseen)
        if contest.test == "mcnemar":
            a, b = contest.samples[self.new], contest.samples[baseline]
            return self._of_answers(hurdle, a, b, float(np.ptp(first.ends or (0, 1))))
        if self.field.measured.shared:
            pulls = difference(first.influence, second.influence)
        else:
            pulls = np.append(first.influence, -second.influence)
        return replace(hurdle, wary=_if_skewed(hurdle, pulls))

    def _of_answers(self, hurdle: Hurdle, a: Floats, b: Floats, whole: float) -> Hurdle:
        """With one more lost case imagined. If no case was won, that is the exact test."""
        gains, margin = hurdle.criterion.sign * (a - b), (hurdle.criterion.margin or 0) / whole
        won, lost, n = int(np.sum(gains > 0)), int(np.sum(gains < 0)), len(gains)
        if not won and margin:
            return replace(hurdle, count=Count(1 - lost / n, 1 - margin, n))
        shares = self.posterior.stream("wary").standard_gamma(
            [won, lost + 1, n - won - lost], (100_000, 3)
        )
        return replace(
            hurdle, wary=float(np.mean(shares @ [1, -1, 0] >= -margin * shares.sum(axis=1)))
        )

    def _is_flawless(self, own: int, column: int) -> bool:
        """Whether it may be a rate that never missed, with no count of cases to say how sure."""
        measured = self.field.scale.criteria[column].values is None
        certain = self.posterior.certain[own, column]
        return bool(measured and certain and self.means[own, column] in (0, 1, 100))

    def _count_of_cases(self, estimate: Estimate, criterion: Criterion) -> Count | None:
        if not estimate.cases or (criterion.worst_of and not estimate.ends):
            return None
        if estimate.ends:
            return _count(criterion, estimate.value, estimate.ends, estimate.cases)
        # A percentile is within a limit if that share of the cases is.
        values = case_values(self.field.measured, criterion).get(self.new)
        if values is None:  # the runs on a suite are no plain sample
            return None
        q = _share_below(criterion)
        gains = criterion.sign * values[~np.isnan(values)]
        good = at_least(gains, criterion.sign * (criterion.limit or 0))
        return Count(float(good.mean()), q if criterion.sign < 0 else 1 - q, estimate.cases)

    def _count_of_runs(self, hurdle: Hurdle, column: int) -> Count | None:
        for rate in self.posterior.rates:
            # Where the runs vary more than their counts explain, Student's t is the judge.
            binomial = (rate.lacking > 0) | rate.perfect | (rate.cases == self.n)
            if rate.column == column and binomial[0, self.own]:
                cases = float(rate.cases[0, self.own])
                return _count(hurdle.criterion, hurdle.observed, (0, rate.whole), cases)
        return None


def _counted(hurdle: Hurdle, count: Count) -> Hurdle:
    return replace(hurdle, count=count, probability=max(count.exact()[0], 0.5))


def _share_below(criterion: Criterion) -> float:
    statistic = of_column(criterion.statistic, criterion.source)
    return statistic.q if isinstance(statistic, Percentile) else 0.5


def _influence(values: Floats) -> Floats:
    return Sample.of(len(values)).mean(values)[1].influence


def _if_skewed(hurdle: Hurdle, influence: Floats, clustered: bool = False) -> float:
    """The probability with the side of any outliers stretched twice as far as for an interval.

    One large cluster that was not drawn may hold the whole tail. So for clusters the stretch is
    doubled again, and the degrees of freedom are halved.
    """
    df, stretch = (max(hurdle.df / 2, 1), 3) if clustered else (hurdle.df, 1)
    spread = Spread(hurdle.criterion.sign * influence, df, 1, 1, uneven=stretch)
    if not spread.error:
        return 1.0
    chances = np.asarray(scipy.special.ndtr(np.linspace(-5, 5, 201)), dtype=float)
    return float(1 - np.interp(0, mean_estimate(hurdle.slack, spread).curve(chances), chances))


def _count(criterion: Criterion, value: float, ends: tuple[float, float], cases: float) -> Count:
    worst, best = ends[:: criterion.sign]
    good, needed = np.clip((np.array([value, criterion.limit]) - worst) / (best - worst), 0, 1)
    return Count(float(good), float(needed), cases)


def _error(draws: Floats, df: float) -> float:
    """The scale of the Student distribution that is as wide as these draws."""
    low, high = np.quantile(draws, [1 - ONE_ERROR, ONE_ERROR])
    return float(difference(high, low) / 2 / scipy.special.stdtrit(df, ONE_ERROR))
