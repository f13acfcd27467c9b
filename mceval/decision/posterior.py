"""What the candidates' expected metrics might be, given the results: one world for each draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mceval.base.tolerance import Flags, Floats, equal
from mceval.criteria.scale import Scale
from mceval.decision.rates import Rate
from mceval.estimates.field import Field

BATCH_VALUES = 400_000  # small enough to stay in the processor's cache
KEPT_VALUES, FEWEST_KEPT = 6_000_000, 2_000  # for the intervals: values in all, and draws


@dataclass(frozen=True, eq=False)
class Worlds:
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
    def of(cls, field: Field, means: Floats) -> Self:
        """Score each table of means. A range that is not stated follows that table's extremes."""
        scale = Scale.of(field.scale.criteria, means)
        meets = scale.meets(means)
        qualifies = np.asarray(meets.all(axis=-1))
        merit = scale.merit(means) * qualifies[..., None]
        shares = merit.mean(axis=0), meets.mean(axis=0), qualifies.mean(axis=0)
        return cls(means, merit, qualifies, *shares)


@dataclass(frozen=True, eq=False)
class Sobered:
    """One candidate without its luck.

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
        rates: The criteria whose counts of cases are used.
        tables: How many tables of means `scenarios` yields.
        exact: Whether those are the observed means, with no noise added.
    """

    rates: tuple[Rate, ...] = ()
    tables = 1
    exact = True

    def __init__(self, field: Field, draws: int, seed: int) -> None:
        self.field, self.draws, self.seed = field, draws, seed

    def draw(self, size: int, rng: np.random.Generator) -> Worlds:
        return Worlds.of(self.field, self.field.means)

    def scenarios(self) -> Iterator[Floats]:
        """The tables of means whose average CEF is the expected CEF, the same at every call.

        They depend on no weight and no limit, so they show exactly what another one would do.
        """
        yield self.field.means

    def pooled(self, values: Floats) -> Floats:
        """Averages over the draws, made equal for candidates that only chance told apart."""
        return values

    def sobered(self, worlds: Worlds, weights: Floats, eligible: Flags, own: int) -> Sobered:
        """The candidate `own` in these worlds, less what it owes to having been chosen."""
        return Sobered(worlds.merit[:, own], 0.0, self.field.means[0, own])

    def intervals(self) -> Floats:
        """(low, high) × candidates × criteria: the central 95% of each statistic."""
        rng, table = self.stream("intervals"), self.field.grid.table
        draws = min(self.draws, max(KEPT_VALUES // self.field.means[0].size, FEWEST_KEPT))
        means = np.concatenate([self.draw(size, rng).means for size in self.sizes(draws)])
        low, high = np.quantile(means, [0.025, 0.975], axis=0)
        # Student's t knows no bounds, but a time or a cost is never negative.
        observed, scale = self.field.means.mean(axis=0), self.field.scale
        lowest = [table[c.name].min() if c.is_mean else np.inf for c in scale.criteria]
        floor = np.where(np.minimum(lowest, observed.min(axis=0)) >= 0, 0.0, -np.inf)
        return np.array([np.minimum(np.maximum(low, floor), observed), np.maximum(high, observed)])

    def rate_ends(self) -> dict[int, tuple[float, float]]:
        """For each criterion that is a rate, by its place, the lowest and highest it can be."""
        return {rate.column: (0.0, rate.whole) for rate in self.rates}

    def perfect(self) -> Flags:
        """Candidates × criteria: the rates that were observed at one of their ends."""
        found = np.zeros(self.field.means.shape[1:], dtype=bool)
        for column, ends in self.rate_ends().items():
            found[:, column] = np.isin(self.field.means[0, :, column], ends)
        return found

    @cached_property
    def certain(self) -> Flags:
        """Candidates × criteria: the values that never vary, and that no count widens."""
        grid = self.field.grid
        groups = grid.table.groupby("candidate", sort=False)[list(grid.metrics)]
        steady = equal(groups.min().to_numpy(), groups.max().to_numpy())
        steady[:, list(self.rate_ends())] = False
        return steady

    def sizes(self, draws: int | None = None) -> list[int]:
        """The draws in each batch: an even number, as they come in mirrored pairs."""
        batch = 2 * max(100, BATCH_VALUES // self.field.means[0].size // 2)
        whole, rest = divmod(draws or self.draws, batch)
        return [batch] * whole + [rest] * bool(rest)

    def stream(self, purpose: str) -> np.random.Generator:
        """Random numbers of its own for each purpose, so that none disturbs another."""
        return np.random.default_rng([self.seed, *purpose.encode()])


def within_range(
    field: Field, means: Floats, observed: Floats | None = None, hair: float = 1e-9
) -> Floats:
    """Student's t knows no bounds, but a stated range does.

    An expectation stays a hair from an end that its observed mean is away from: one crash in five
    runs rules out a crash rate of 0.
    """
    observed = field.means.mean(axis=0) if observed is None else observed
    low, high = np.array([c.range or (-np.inf, np.inf) for c in field.scale.criteria]).T
    gap = hair * np.where(np.isfinite(low), high - low, 0)
    return np.clip(means, np.minimum(low + gap, observed), np.maximum(high - gap, observed))


def twins_of(samples: list[Floats], rates: tuple[Rate, ...]) -> NDArray[np.intp]:
    """A number for each candidate, shared by those with the same results.

    The numbers go by the values, so that neither names nor row order change a result.
    """
    keys = [
        (*own.mean(axis=0), own.tobytes(), *(rate.cases[:, c].tobytes() for rate in rates))
        for c, own in enumerate(samples)
    ]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys])
