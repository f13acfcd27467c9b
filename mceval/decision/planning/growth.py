"""What more evidence buys, and the least of it that is enough."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Floats
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.evidence import Evidence
from mceval.results.table import SIZES

MOST_TIMES = 10_000  # beyond this many times the evidence, the answer is that none is enough
MOST_SPLITS = 100  # and this many times the splits leave nothing more to gain

# From the gain in precision, and that in the number of units, to what is to be reached.
Outcome = Callable[[float, float], float]


@dataclass(frozen=True)
class Growth:
    """Every candidate has `have` units or more. Any splits are of one data set of `size` cases.

    Where the evidence is in several tables, `source` names the one that grows, and `criteria` are
    those that rest on it.
    """

    design: Design
    have: int
    size: int | None
    source: str
    criteria: tuple[str, ...]
    is_even: bool

    @classmethod
    def each_of(cls, evidence: Evidence) -> Iterator[Self]:
        """One for each table that is a sample, the main one first."""
        for part in sorted(evidence.experiments, key=lambda part: part.grid is not evidence.grid):
            if design := part.design:
                sizes = part.grid.table.reindex(columns=list(SIZES)).dropna().sum(axis=1)
                is_split = design.overlap and len(part.grid.datasets) == 1 and len(sizes)
                size = round(sizes.median()) if is_split else None
                source, names = part.source if evidence.parts else "", tuple(part.scale.names)
                have, most = part.measurements[0].fewest_and_most
                yield cls(design, have, size, source, names, have == most)

    def at(self, outcome: Outcome, n: int) -> float:
        """With n units. However many splits there are, the error of the data set itself stays."""
        overlap = self.design.overlap
        return outcome((1 / self.have + overlap) / (1 / n + overlap), n / self.have)

    def needed(
        self, outcome: Outcome, goal: float, settled: bool = True, likely: int = 1
    ) -> "Need":
        """The least that brings the outcome to the goal: more than now, unless `settled`.

        If it is `likely` to take more than so many times the units, the search starts there.
        """
        most = self.have * (MOST_SPLITS if self.design.overlap else MOST_TIMES)
        start = self.have * likely
        if likely == 1 or start >= most or self.at(outcome, start) >= goal:
            start = self.have + (not settled)
        enough = _least(lambda n: self.at(outcome, n) >= goal, start, most)
        if enough or not self.design.overlap:
            return Need(self, enough)
        tenths = _least(lambda tenths: outcome(tenths / 10, 1) >= goal, 11, 10 * MOST_TIMES)
        return Need(self, None, tenths and tenths / 10)

    def sizes(self, enough: int | None) -> list[int]:
        """Where to show the curve: from here to some way past enough."""
        last = max(2 * enough, 4 * self.have) if enough else 100 * self.have
        rounded = (int(float(f"{n:.2g}")) for n in np.geomspace(self.have, last, 9)[1:])
        return sorted({self.have, enough or self.have, *(n for n in rounded if n > self.have)})


@dataclass(frozen=True)
class Need:
    """The units that are `enough`; or where no splits are, how many `times` as much data is."""

    growth: Growth
    enough: int | None
    times: float | None = None

    @property
    def factor(self) -> float:
        """By how much the evidence must grow; infinite if nothing is enough."""
        return self.enough / self.growth.have if self.enough else self.times or np.inf


def gain_of(evidence: Evidence, *names: str) -> Callable[[float], float]:
    """From a gain in precision of whatever has the fewest units, to that of these candidates.

    The evidence is on one criterion. Any part of the variance that rests on more units, as one
    candidate's or one data set's may, stays as it is until the others have caught up.
    """
    [measurement] = evidence.measurements
    fewest, most = measurement.fewest_and_most
    if fewest == most:
        return lambda gain: gain
    starts = np.concatenate([measurement.given[name][1].replicates for name in names]) / fewest
    own = [measurement.estimates[evidence.candidates.index(name)] for name in names]
    unit = max(e.half_width for e in own) or 1.0
    parts = np.concatenate([(e.half_width / unit) ** 2 * _shares(e) for e in own])
    parts += 1e-18  # where nothing varies, all count alike
    return lambda gain: float(parts.sum() / np.sum(parts * (starts / np.maximum(starts, gain))))


def _shares(estimate: Estimate) -> Floats:
    """Each unit's share of the variance. What no unit shows is spread over all."""
    seen = estimate.direction**2
    return np.asarray(seen + (1 - seen.sum()) / len(seen))


def _least(suffices: Callable[[int], bool], start: int, most: int) -> int | None:
    """By doubling, and then halving the gap, to three digits."""
    if suffices(start):
        return start
    low, high = start, 2 * start
    while not suffices(high):
        if high >= most:
            return None
        low, high = high, min(2 * high, most)
    step = 10 ** max(len(str(low)) - 3, 0)
    low, high = low // step, -(-high // step)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if suffices(middle * step) else (middle, high)
    return int(high * step)
