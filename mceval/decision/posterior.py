"""What the candidates' true statistics might be, given the results, and the CEF of each draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from mceval.base.tolerance import Flags, Floats
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.decision.optimism import Noise
from mceval.estimates.draws import JointDraws
from mceval.estimates.evidence import Evidence
from mceval.estimates.measurement import attainable
from mceval.estimates.sample import likely_variance

BATCH_VALUES = 400_000  # small enough to stay in the processor's cache
REPLICATES = 4_000  # draws that show the Monte Carlo error


@dataclass(frozen=True, eq=False)
class Draws:
    """A batch of draws. An array that is the same in every draw has a first axis of length 1.

    Attributes:
        means: Draws × candidates × criteria, in the metrics' own units.
        merit: The same, normalized, and 0 where a limit is broken. Weighted, it sums to the CEF.
        eligible: Draws × candidates: who can win.
        earned: Candidates × criteria: the merit to expect.
        meets: Candidates × criteria: the share of the batch in which each limit is met.
        feasible: For each candidate, the share in which all are.
    """

    means: Floats
    merit: Floats
    eligible: Flags
    earned: Floats
    meets: Floats
    feasible: Floats

    @classmethod
    def of(cls, evidence: Evidence, means: Floats) -> Self:
        """Score each table of means. A range that is not stated follows that table's extremes."""
        scale = Scale.of(evidence.criteria, means)
        meets = scale.meets(means)
        qualifies = np.asarray(meets.all(axis=-1))
        merit = scale.merit(means) * qualifies[..., None]
        shares = merit.mean(axis=0), meets.mean(axis=0), qualifies.mean(axis=0)
        return cls(means, merit, qualifies, *shares)


@dataclass(frozen=True, eq=False)
class BiasCorrected:
    """One candidate without its selection bias.

    Attributes:
        merit: Draws × criteria.
        surer: What to add to its probability of qualifying. As a rule, it is negative.
        means: The value to expect of each criterion.
    """

    merit: Floats
    surer: float
    means: Floats


class Posterior:
    """One row a candidate: the values are taken as exact. Subclasses add what sampling leaves open.

    Attributes:
        tables: How many tables of means `scenarios` yields.
        exact: Whether those are the observed means, with no noise added.
    """

    tables = 1
    exact = True

    def __init__(self, evidence: Evidence, draws: int, seed: int) -> None:
        self.evidence, self.draws, self.seed = evidence, draws, seed

    def draw(self, size: int, rng: np.random.Generator) -> Draws:
        return Draws.of(self.evidence, self.evidence.means)

    def scenarios(self) -> Iterator[Floats]:
        """The tables of means whose average CEF is the expected CEF, the same at every call.

        They depend on no weight and no limit, so they show exactly what another one would do.
        """
        yield self.evidence.means

    def monte_carlo_noise(self) -> Floats:
        """… × candidates × criteria, varying as the expected merit does from seed to seed."""
        return np.zeros_like(self.evidence.means[:1])

    def pooled(self, values: Floats) -> Floats:
        """Averages over the draws, made equal for candidates that only chance told apart."""
        return values

    def corrected(self, draws: Draws, weights: Floats, eligible: Flags, own: int) -> BiasCorrected:
        """The candidate `own` in these draws, less what it owes to having been chosen."""
        return BiasCorrected(draws.merit[:, own], 0.0, self.evidence.means[0, own])

    def sizes(self, draws: int | None = None) -> list[int]:
        """The draws in each batch: an even number, as they come in mirrored pairs."""
        batch = 2 * max(100, BATCH_VALUES // self.evidence.means[0].size // 2)
        whole, rest = divmod(draws or self.draws, batch)
        return [batch] * whole + ([rest] if rest else [])

    def stream(self, purpose: str) -> np.random.Generator:
        """Random numbers of its own for each purpose, so that none disturbs another."""
        return np.random.default_rng([self.seed, *purpose.encode()])


class Sampled(Posterior):
    """Each draw is one of the estimates, jointly. For `apart`, see `JointDraws`."""

    exact = False

    def __init__(self, evidence: Evidence, draws: int, seed: int, *, apart: bool = False) -> None:
        super().__init__(evidence, draws, seed)
        self.tables, self._joint = draws, JointDraws(evidence.estimates, apart=apart)

    def draw(self, size: int, rng: np.random.Generator) -> Draws:
        return Draws.of(self.evidence, self._joint(size, rng))

    def scenarios(self) -> Iterator[Floats]:
        rng = self.stream("draws")
        return (self._joint(size, rng) for size in self.sizes())

    def monte_carlo_noise(self) -> Floats:
        merit = self.draw(self.sizes(REPLICATES)[0], self.stream("noise")).merit
        return noise_of_mean(merit, self.draws)

    def pooled(self, values: Floats) -> Floats:
        twins = self._joint.twins
        totals = np.zeros((twins.max() + 1, *values.shape[1:]))
        np.add.at(totals, twins, values)
        return np.asarray((totals.T / np.bincount(twins)).T[twins])

    def corrected(self, draws: Draws, weights: Floats, eligible: Flags, own: int) -> BiasCorrected:
        evidence = self.evidence
        real = np.array([_real_share(evidence.on(m)) for m in range(len(evidence.criteria))])
        noise = Noise.of(draws.means, real)
        centres = evidence.means[0] - [[e.bias for e in own] for own in evidence.estimates]
        nudged = noise.added_to(centres)
        scale = Scale.of(evidence.criteria, nudged)
        # The choice goes by expected CEF: the worth, times the chance of meeting each limit.
        expected = np.einsum("dcm,m->dc", scale.merit(nudged), weights)
        room, met = scale.room(nudged), scale.meets(nudged)
        for m in np.flatnonzero(scale.limited):
            error = noise.error[:, m] / np.sqrt(real[m])
            chance = scipy.special.ndtr(room[..., m] / np.where(error > 0, error, 1))
            expected *= np.where(error > 0, chance, met[..., m])
        # Copies of one candidate were not chosen between.
        firsts = np.unique(self._joint.twins, return_index=True)[1]
        bias = noise.optimism(expected, eligible & np.isin(np.arange(len(eligible)), firsts), own)
        bias[evidence.steady[own]] = 0  # equal values hold no sampling error for a choice to favour
        means = draws.means.copy(order="K")
        means[:, own] -= bias
        for column in np.flatnonzero(evidence.perfect[own]).tolist():
            # It may truly be all but perfect, so its misses are multiplied, and not added to.
            end = evidence.means[0, own, column]
            misses = draws.means[:, own, column] - end
            means[:, own, column] = end + misses * max(1 - bias[column] / misses.mean(), 1)
        after = Draws.of(evidence, within_range(evidence, means))
        typical = within_range(evidence, centres - bias)[own]
        for column, estimate in enumerate(evidence.estimates[own]):
            if estimate.ends:
                typical[column] = np.clip(round(typical[column], 14), *estimate.ends)
        surer = after.feasible[own] - draws.feasible[own]
        return BiasCorrected(after.merit[:, own], surer, typical)


def _real_share(evidence: Evidence) -> float:
    """Of the variance. One that errs on the safe side would overstate the selection bias."""
    overlap = evidence.design.overlap if evidence.design else 0.0
    return likely_variance(evidence.n, overlap) / (1 / evidence.n + overlap)


def noise_of_mean(batch: Floats, draws: int) -> Floats:
    """From a batch of mirrored pairs, values that vary as the mean of so many draws does."""
    return np.asarray(np.mean(np.split(batch, 2), axis=0) / np.sqrt(draws / 2))


def stated_ranges(criteria: Sequence[Criterion]) -> Floats:
    """(low, high) × criteria; infinite where none is stated."""
    return np.array([c.range or (-np.inf, np.inf) for c in criteria]).T


def within_range(evidence: Evidence, means: Floats) -> Floats:
    """Draws that were moved, kept to the stated ranges as the estimates are."""
    observed = evidence.means.mean(axis=0)
    low, high = np.array([attainable(criterion) for criterion in evidence.criteria]).T
    return np.clip(means, np.minimum(low, observed), np.maximum(high, observed))
