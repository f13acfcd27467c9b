"""Criteria as arrays: normalization, limits and targets, on any stack of metric values.

Every method takes raw values whose last axis runs over the criteria.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import TOLERANCE, Flags, Floats, equal
from mceval.criteria.criterion import Criterion


@dataclass(frozen=True, eq=False)
class Scale:
    """The criteria with their ranges settled. An absent limit or target is an infinite one.

    `limit` is on the side that the goal calls worse, and `far_limit` on the other.
    """

    criteria: tuple[Criterion, ...]
    sign: Floats
    weights: Floats
    low: Floats
    high: Floats
    limit: Floats
    far_limit: Floats
    target: Floats

    @classmethod
    def of(cls, criteria: Sequence[Criterion], means: Floats) -> Self:
        """Where a criterion states no range, the candidates' lowest and highest means serve.

        `means` is candidates × criteria. With data sets as a leading axis, each has its own range.
        """
        low, high = means.min(axis=-2, keepdims=True), means.max(axis=-2, keepdims=True)
        for column, criterion in enumerate(criteria):
            if criterion.range:
                low[..., column], high[..., column] = criterion.range
        weights = np.array([c.weight for c in criteria], dtype=float)
        return cls(
            criteria=tuple(criteria),
            sign=np.array([c.sign for c in criteria], dtype=float),
            weights=weights / (weights.sum() or 1),
            low=low,
            high=high,
            limit=np.array([c.sides.get(c.sign, -c.sign * np.inf) for c in criteria]),
            far_limit=np.array([c.sides.get(-c.sign, c.sign * np.inf) for c in criteria]),
            target=np.array([c.sign * np.inf if c.target is None else c.target for c in criteria]),
        )

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in self.criteria]

    @property
    def limited(self) -> Flags:
        """Which criteria have a limit."""
        return np.isfinite(self.limit) | np.isfinite(self.far_limit)

    @property
    def best(self) -> Floats:
        return np.where(self.sign > 0, self.high, self.low)

    @property
    def worst(self) -> Floats:
        return np.where(self.sign > 0, self.low, self.high)

    def normalize(self, values: Floats) -> Floats:
        """Map the worst end of each range to 0 and the best to 1. An empty range gives 1."""
        empty = equal(self.low, self.high)
        width = np.where(empty, 1.0, self.best - self.worst)
        shares = values - self.worst
        shares /= width
        np.clip(shares, 0, 1, out=shares)
        shares += 0.0  # or else −0 would be printed
        return np.where(empty, 1.0, shares) if empty.any() else shares

    def merit(self, values: Floats) -> Floats:
        """The normalized values as CEF counts them: 1 for anything better than the target."""
        if not np.isfinite(self.target).any():
            return self.normalize(values)
        beyond = self.sign * values > self.sign * self.target + _slack(self.target)
        return np.where(beyond, 1.0, self.normalize(values))

    def meets(self, values: Floats) -> Flags:
        """Whether each value is within its limits."""
        low, high = np.sort([self.limit, self.far_limit], axis=0)
        return np.asarray((values >= low - _slack(low)) & (values <= high + _slack(high)))

    def nearest_limit(self, values: Floats) -> Floats:
        """For each value, the limit that it breaks or is closest to."""
        is_nearer = abs(values - self.far_limit) < abs(values - self.limit)
        return np.where(is_nearer, self.far_limit, self.limit)

    def room(self, values: Floats) -> Floats:
        """How far each value is inside its limits; negative if it is outside."""
        return np.minimum(self.sign * (values - self.limit), self.sign * (self.far_limit - values))

    def qualifies(self, values: Floats) -> Flags:
        """Whether every limit is met."""
        return np.asarray(self.meets(values).all(axis=-1))

    def shortfall(self, values: Floats) -> Floats:
        """How far the limits are broken in all; 0 if none is.

        Each miss counts as a share of its stated range, or else of its limit. The candidates' own
        spread serves only for a limit of 0, as it would make the smallest miss look like the worst.
        """
        excess = np.where(self.meets(values), 0.0, -self.room(values))
        limit = self.nearest_limit(values)
        by_limit = np.array([c.range is None for c in self.criteria]) & self.limited & (limit != 0)
        unit = np.where(by_limit, np.abs(limit), self.high - self.low)
        return np.asarray((excess / np.where(unit > 0, unit, 1.0)).sum(axis=-1))


def _slack(bound: Floats) -> Floats:
    return TOLERANCE * np.abs(np.where(np.isfinite(bound), bound, 0.0))
