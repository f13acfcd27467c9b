"""Several data sets: each is scored alone, and then the mean score is drawn.

A t interval over the scores is not enough. A candidate that met its limits on all three data sets
may well break one on a fourth, and its three scores show no sign of that. So each draw also
imagines one more data set, scores it, and gives it the weight that one more in k + 1 might have.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mceval.base.tolerance import Flags, Floats
from mceval.decision.optimism import Noise
from mceval.decision.posterior import (
    BiasCorrected,
    Draws,
    Posterior,
    noise_of_mean,
    stated_ranges,
    within_range,
)
from mceval.estimates.distributions import t_estimate
from mceval.estimates.draws import JointDraws
from mceval.estimates.estimate import certain
from mceval.estimates.evidence import Evidence

# The noise within the data sets is drawn once, and kept. These bound its memory and its time.
MOST_REPEATS, KEPT_VALUES, ROW_VALUES = 10_000, 2_000_000, 100_000_000


class AcrossDatasets(Posterior):
    """Each data set's expected merit, given its own runs; and draws of the mean of those."""

    def __init__(self, evidence: Evidence, draws: int, seed: int) -> None:
        super().__init__(evidence, draws, seed)
        parts = [evidence.on(m) for m in range(len(evidence.criteria))]
        # What another table measures is the same on every data set, and so is its error.
        self._shared = [m for m, part in enumerate(parts) if part.design and not part.by_dataset]
        self.exact = not any(measurement.within for measurement in evidence.measurements)
        pool = evidence.means[None] if self.exact else self._with_noise()
        self._pool = pool.reshape(-1, *pool.shape[2:])
        self._seen, self.tables = Draws.of(evidence, self._pool), len(self._pool)
        merit = self._seen.merit.reshape(pool.shape)
        self._somewhere = np.asarray(self._seen.eligible.reshape(pool.shape[:-1]).any(axis=1))
        # The observed means are noisy, and the pool is noisier still. Near a limit that biases both
        # scores, however many data sets there are, so the draws range from the one to the other.
        gap = evidence.earned().mean(axis=0) - self._seen.earned
        way = np.linspace(0, 1, len(pool))[:, None, None]
        self._repeats = merit.mean(axis=1)
        self._wobble = self._repeats - self._seen.earned + way * gap
        both = np.concatenate([merit.mean(axis=0), evidence.means], axis=-1)
        self._error = both.std(axis=0, ddof=1) / np.sqrt(len(both))
        self._averages, self._means = _mean_over_datasets(both), _mean_over_datasets(evidence.means)

    def _with_noise(self) -> Floats:
        """Draws × data sets × candidates × criteria."""
        evidence, rng, pool = self.evidence, self.stream("within"), []
        rows = len(evidence.grid.table) * len(evidence.criteria)
        repeats = min(
            self.draws, MOST_REPEATS, KEPT_VALUES // evidence.means.size, ROW_VALUES // rows
        )
        for d, means in enumerate(evidence.means):
            columns = [
                each.within[d] if each.within[1:] else list(map(certain, values))
                for each, values in zip(evidence.measurements, means.T.tolist(), strict=True)
            ]
            joint = JointDraws(list(zip(*columns, strict=True)))
            pool.append(joint(2 * max(1, repeats // 2), rng))
        tables = np.stack(pool, axis=1)
        if self._shared:
            tables[..., self._shared] = self._draw_shared(len(tables), rng)[:, None]
        return tables

    @cached_property
    def _draw_shared(self) -> JointDraws:
        return JointDraws([[own[m] for m in self._shared] for own in self.evidence.estimates])

    def monte_carlo_noise(self) -> Floats:
        if self.exact:
            return super().monte_carlo_noise()
        return noise_of_mean(self._repeats, len(self._repeats))

    def draw(self, size: int, rng: np.random.Generator) -> Draws:
        seen, k = self._seen, len(self.evidence.means)
        merit, means = np.split(self._averages(size, rng), 2, axis=-1)
        repeat = rng.integers(len(self._wobble), size=size)
        merit = np.clip(merit + self._wobble[repeat], 0, 1)
        another = Draws.of(self.evidence, self._another(size, rng))
        merit += rng.beta(1, k, (size, 1, 1)) * (another.merit - merit)
        # To be the best in a draw, a candidate must qualify on some data set in that draw.
        eligible = self._somewhere[repeat] | another.eligible
        if self._shared:
            means[..., self._shared] = self._draw_shared(size, rng)
        means = within_range(self.evidence, means)
        return Draws(means, merit, eligible, seen.earned, seen.meets, seen.feasible)

    def _another(self, size: int, rng: np.random.Generator, lower_by: Floats | int = 0) -> Floats:
        """The means on one more data set, which varies √(k + 1) times as much as their average."""
        average, k = self.evidence.means.mean(axis=0), len(self.evidence.means)
        drawn = average - lower_by + np.sqrt(k + 1) * (self._means(size, rng) - average)
        if self._shared:
            drawn[..., self._shared] = self._draw_shared(size, rng)
        # Unlike an average, one data set can reach an end of the range, and meet a limit there.
        return np.asarray(drawn.clip(*stated_ranges(self.evidence.criteria)))

    def scenarios(self) -> Iterator[Floats]:
        yield self._pool

    def corrected(self, draws: Draws, weights: Floats, eligible: Flags, own: int) -> BiasCorrected:
        (k, _, criteria), rng = self.evidence.means.shape, self.stream("bias")
        # The wide tails of a few data sets would overstate the bias: take the plain standard error.
        z = Noise.of(self._averages(len(draws.merit), rng)).z
        noise = Noise(z / np.where(z.any(axis=0), z.std(axis=0), 1), self._error)
        nudged = noise.added_to(np.tile(draws.earned, 2))[..., :criteria]
        in_merit, bias = np.split(noise.optimism(nudged @ weights, eligible, own), 2)
        tries = (self._another(len(nudged), self.stream("bias"), by)[:, own] for by in (0, bias))
        chance, fair = (self.evidence.scale.qualifies(another).mean() for another in tries)
        # After s passes in k, any distribution puts that chance from s/(k + 1) to (s + 1)/(k + 1).
        share = draws.feasible[own]
        return BiasCorrected(
            np.clip(draws.merit[:, own] - in_merit, 0, 1),
            np.clip(chance - share, -share / (k + 1), (1 - share) / (k + 1)) + fair - chance,
            within_range(self.evidence, self.evidence.means.mean(axis=0) - bias)[own],
        )


def _mean_over_datasets(values: Floats) -> JointDraws:
    """The multivariate t posterior of the mean of data sets × candidates × columns."""
    return JointDraws([[t_estimate(column) for column in own] for own in values.transpose(1, 2, 0)])
