"""Several data sets: each is scored alone, and then the mean score is drawn.

A t interval over the scores is not enough. A candidate that met its limits on all three data sets
may well break one on a fourth, and its three scores show no sign of that. So each draw also
imagines one more data set, scores it, and gives it the weight that one more in k + 1 might have.
"""

from collections.abc import Iterator

import numpy as np

from mceval.base.tolerance import Flags, Floats
from mceval.decision.optimism import Noise
from mceval.decision.pick import has_a_chance
from mceval.decision.posterior import Posterior, Sobered, Worlds, twins_of, within_range
from mceval.decision.rates import find_rates
from mceval.decision.within import noise_within
from mceval.estimates.designs.design import Design
from mceval.estimates.field import Field

# The noise within the data sets is drawn once, and kept. These bound its memory and its time.
MOST_REPEATS, KEPT_VALUES, ROW_VALUES = 10_000, 2_000_000, 100_000_000


class OverDatasets(Posterior):
    """Each data set's expected merit, given its own runs; and draws of the mean of those."""

    def __init__(self, field: Field, design: Design, overlap: float, draws: int, seed: int) -> None:
        super().__init__(field, draws, seed)
        samples, self.rates = design.samples(field.grid), find_rates(field, overlap)
        single = len(field.grid.table) == field.means[..., 0].size
        self.exact = single and not self.rates and field.measured.errors is None
        pool = field.means[None] if self.exact else self._with_noise(samples, overlap)
        self._pool = pool.reshape(-1, *pool.shape[2:])
        self._seen, self.tables = Worlds.of(field, self._pool), len(self._pool)
        merit = self._seen.merit.reshape(pool.shape)
        # The observed means are noisy, and the pool is noisier still. Near a limit that biases both
        # scores, however many data sets there are, so the draws range from the one to the other.
        gap = field.earned().mean(axis=0) - self._seen.earned
        way = np.linspace(0, 1, len(pool))[:, None, None]
        self._wobble = merit.mean(axis=1) - self._seen.earned + way * gap
        both = np.concatenate([merit.mean(axis=0), field.means], axis=-1)
        self._error = both.std(axis=0, ddof=1) / np.sqrt(len(both))
        self._averages = design.draws(list(both.swapaxes(0, 1)))
        self._means = design.draws(samples)

    def _with_noise(self, samples: list[Floats], overlap: float) -> Floats:
        field, rng = self.field, self.stream("within")
        rows = len(field.grid.table) * len(field.grid.metrics)
        repeats = min(self.draws, MOST_REPEATS, KEPT_VALUES // field.means.size, ROW_VALUES // rows)
        pool = field.means + noise_within(field, overlap, 2 * max(1, repeats // 2), rng)
        if (errors := field.measured.errors) is not None:
            noise = rng.standard_normal((len(pool) // 2, *errors.shape)) * errors
            pool += np.concatenate([noise, -noise])
        for rate in self.rates:
            rate.widen(pool, twins_of(samples, self.rates), rng)
        return within_range(field, pool, field.means)

    def draw(self, size: int, rng: np.random.Generator) -> Worlds:
        seen, k = self._seen, len(self.field.means)
        merit, means = np.split(self._averages(size, rng), 2, axis=-1)
        merit = np.clip(merit + self._wobble[rng.integers(len(self._wobble), size=size)], 0, 1)
        another = Worlds.of(self.field, self._another(size, rng)).merit
        merit += rng.beta(1, k, (size, 1, 1)) * (another - merit)
        eligible = has_a_chance(self.field, seen.feasible)[None]
        means = within_range(self.field, means)
        return Worlds(means, merit, eligible, seen.earned, seen.meets, seen.feasible)

    def _another(self, size: int, rng: np.random.Generator, lower_by: Floats | int = 0) -> Floats:
        """The means on one more data set, which varies √(k + 1) times as much as their average."""
        average, k = self.field.means.mean(axis=0), len(self.field.means)
        drawn = average - lower_by + np.sqrt(k + 1) * (self._means(size, rng) - average)
        # Unlike an average, one data set can reach an end of the range, and meet a limit there.
        return within_range(self.field, drawn, hair=0)

    def scenarios(self) -> Iterator[Floats]:
        yield self._pool

    def sobered(self, worlds: Worlds, weights: Floats, eligible: Flags, own: int) -> Sobered:
        (k, _, criteria), rng = self.field.means.shape, self.stream("luck")
        # The wide tails of a few data sets would overstate the luck: take the plain standard error.
        z = Noise.of(self._averages(len(worlds.merit), rng)).z
        noise = Noise(z / np.where(z.any(axis=0), z.std(axis=0), 1), self._error)
        nudged = noise.added_to(np.tile(worlds.earned, 2))[..., :criteria]
        in_merit, luck = np.split(noise.optimism(nudged @ weights, eligible, own), 2)
        another = self._another(len(nudged), rng, luck)
        chance = self.field.scale.qualifies(another[:, own]).mean()
        return Sobered(
            np.clip(worlds.merit[:, own] - in_merit, 0, 1),
            (chance - worlds.feasible[own]) / (k + 1),
            within_range(self.field, self.field.means.mean(axis=0) - luck)[own],
        )
