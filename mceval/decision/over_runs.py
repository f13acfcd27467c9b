"""Runs on one data set, or the cases of one test set: the statistics are drawn, and then scored."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mceval.base.tolerance import Flags, Floats, equal
from mceval.criteria.scale import Scale
from mceval.decision.optimism import Noise
from mceval.decision.posterior import Posterior, Sobered, Worlds, twins_of, within_range
from mceval.decision.rates import find_rates
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import joint, twins_among
from mceval.estimates.field import Field
from mceval.estimates.student import Draw, likely_variance
from mceval.results.table import Codes


class Drawn(Posterior):
    """Each world is one draw of the candidates' statistics."""

    exact = False
    _means: Draw
    _twins: Codes
    _real = 1.0  # the share of the draws' variance that is likely to be real

    def draw(self, size: int, rng: np.random.Generator) -> Worlds:
        return Worlds.of(self.field, self._drawn(size, rng))

    def scenarios(self) -> Iterator[Floats]:
        rng = self.stream("worlds")
        return (self._drawn(size, rng) for size in self.sizes())

    def pooled(self, values: Floats) -> Floats:
        totals = np.zeros((self._twins.max() + 1, *values.shape[1:]))
        np.add.at(totals, self._twins, values)
        return np.asarray((totals.T / np.bincount(self._twins)).T[self._twins])

    def sobered(self, worlds: Worlds, weights: Floats, eligible: Flags, own: int) -> Sobered:
        noise = Noise.of(worlds.means, self._real)
        nudged = noise.added_to(self.field.means)
        scale = Scale.of(self.field.scale.criteria, nudged)
        # The choice goes by expected CEF: the worth, times the chance of meeting each limit.
        with np.errstate(divide="ignore", invalid="ignore"):
            margin = scale.sign * (nudged - scale.limit) * np.sqrt(self._real) / noise.error
        chances = np.where(noise.error > 0, _normal_cdf(margin), scale.meets(nudged))
        expected = scale.merit(nudged) @ weights * chances.prod(axis=-1)
        # Copies of one candidate were not chosen between.
        first = np.isin(np.arange(len(eligible)), np.unique(self._twins, return_index=True)[1])
        luck = noise.optimism(expected, eligible & first, own)
        means = worlds.means.copy()
        means[:, own] -= luck
        for column in np.flatnonzero(self.perfect()[own]).tolist():
            # It may truly be all but perfect, so its misses are multiplied, and not added to.
            end = self.field.means[0, own, column]
            misses = worlds.means[:, own, column] - end
            means[:, own, column] = end + misses * max(1 - luck[column] / misses.mean(), 1)
        after = Worlds.of(self.field, within_range(self.field, means))
        typical = within_range(self.field, self.field.means[0] - luck)[own]
        for column, ends in self.rate_ends().items():
            typical[column] = np.clip(round(typical[column], 14), *ends)
        return Sobered(after.merit[:, own], after.feasible[own] - worlds.feasible[own], typical)

    def _drawn(self, size: int, rng: np.random.Generator) -> Floats:
        means = self._means(size, rng)
        for rate in self.rates:
            rate.widen(means, self._twins, rng)
        return within_range(self.field, means)


class OverRuns(Drawn):
    """The design's draws, widened where a criterion is a rate."""

    def __init__(self, field: Field, design: Design, overlap: float, draws: int, seed: int) -> None:
        super().__init__(field, draws, seed)
        samples = design.samples(field.grid)
        self.tables, self.rates = draws, find_rates(field, overlap)
        self._means, self._twins = design.draws(samples), twins_of(samples, self.rates)
        n = len(samples[0])  # a variance that errs on the safe side would overstate the luck
        self._real = float(likely_variance(n, overlap)) / (1 / n + overlap)


class OverEstimates(Drawn):
    """Each statistic brings its own curve, and rates need no widening.

    Candidates with the same results share their draws, and so tie. Without `twins`, the cases that
    were not seen can still set them apart.
    """

    def __init__(self, field: Field, draws: int, seed: int, twins: bool = True) -> None:
        super().__init__(field, draws, seed)
        self.tables, self._estimates = draws, field.measured.estimates
        self._twins = twins_among(self._estimates, field.measured.shared and twins)
        self._means = joint(self._estimates, self._twins, field.measured.shared)

    def intervals(self) -> Floats:
        return np.moveaxis(np.array([[e.interval() for e in own] for own in self._estimates]), 2, 0)

    def rate_ends(self) -> dict[int, tuple[float, float]]:
        return {m: e.ends for own in self._estimates for m, e in enumerate(own) if e.ends}

    @cached_property
    def certain(self) -> Flags:
        return np.array([[equal(*e.interval(0.999)) for e in own] for own in self._estimates])


def _normal_cdf(z: Floats) -> Floats:
    """To within 0.01, and without loading SciPy."""
    return np.asarray((1 + np.tanh(0.851 * z)) / 2)
