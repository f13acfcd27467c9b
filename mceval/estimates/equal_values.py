"""A few equal values are weak evidence, and no constant."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.estimates.estimate import Count, Estimate
from mceval.estimates.statistics.statistic import USUAL, Statistic

FEW_EQUAL = 10  # so many equal values leave under 0.1% on each side


@dataclass(frozen=True, eq=False)
class EqualValues:
    """What the rest of a statistic's column says of a value that has not been seen."""

    statistic: Statistic

    def estimate(self, steady: Estimate, n: int) -> Estimate:
        """The estimate from n equal values, with what was not seen.

        By the sign test, they would all lie on one side of the median with probability 2⁻ⁿ. That
        much is spread over each side, as far as the value is from 0. And if nobody ever did better,
        an unseen share of cases may be worse, by as much as the nearest rival's values are apart.
        """
        sign, value = self.statistic.criterion.sign, steady.value
        tail, worse = 0.5**n if n < FEW_EQUAL else 1e-300, 0.0
        low, mean, high = self._ranges
        if (low < high).any() and (sign * value >= sign * self._ranges).all():
            worse = float((high - low)[np.where(low < high, abs(mean - value), np.inf).argmin()])
        ends = 0 if (low >= 0).all() else -np.inf, self.whole(value) or np.inf

        def quantile(chance: Floats) -> Floats:
            beyond = np.maximum(1 - np.minimum(chance, 1 - chance) / tail, 0) * (abs(value) or 1)
            unseen = 1 - (chance if sign > 0 else 1 - chance) ** (1 / (n + 1))  # Beta(1, n + 1)
            found = value + np.sign(chance - 0.5) * beyond - sign * unseen * worse
            return np.asarray(found.clip(*ends))

        return replace(steady, quantile=quantile)

    def count(self, value: float, slack: float, n: int) -> Count:
        """For the exact test that unseen values are too rare to use up the slack of a bound.

        One may be as far off as the values of any candidate are apart, or else as the value is
        from 0; or at the other end of a rate. At the least, as in the sign test, such values
        must be shown to be a minority.
        """
        low, _, high = self._ranges
        reach = self.whole(value) or float((high - low).max(initial=0)) or abs(value)
        needed = max(1 - abs(slack) / reach, 0.5) if reach > 0 else 0.5
        return Count(1, needed, n) if slack >= 0 else Count(0, 1 - needed, n)

    def whole(self, value: float) -> float:
        """1 or 100, if the value may be a rate that never missed; else 0."""
        if (self._ranges < 0).any():
            return 0.0
        top = self._ranges.max(initial=self.statistic.criterion.worst_acceptable or 0)
        return next((end for _, end in USUAL if value in (0, end) and top <= end), 0.0)

    @cached_property
    def _ranges(self) -> Floats:
        """(lowest, mean, highest) × candidates."""
        table, source = self.statistic.table, self.statistic.criterion.source
        values = table[source] if source in table else pd.Series(np.nan, table.index)
        finite = values.where(np.isfinite(values)).groupby(table["candidate"])
        return finite.agg(["min", "mean", "max"]).dropna().to_numpy(dtype=float).T
