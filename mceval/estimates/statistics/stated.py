"""Values that come with no sample: a stated property, or a mean with its standard error."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.estimates.distributions import rate_estimate
from mceval.estimates.estimate import Estimate, certain
from mceval.estimates.sample import Sample, Spread
from mceval.estimates.statistics.statistic import Statistic
from mceval.results.cases import STDERR
from mceval.results.direction import direction

PAIRING_LOST = (
    "With only means and standard errors, the pairing of the cases is lost: differences "
    "look less sure than they are, if the candidates stumble on the same cases. A row for "
    "each case would keep it."
)


class Constant(Statistic):
    """A property of the candidate, which every row of it repeats."""

    def read(self, rows: pd.DataFrame) -> Floats:
        """A row that failed, or that fills a gap, has the stated value too."""
        stated = self.table.groupby("candidate")[self.columns].first()
        return stated.loc[rows["candidate"]].to_numpy(dtype=float)

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        return certain(float(values[0, 0]), sample.count)


class StatedMean(Statistic):
    """It is normal with the stated error, or a Beta distribution if all means are from 0 to 1."""

    has_own_error = True

    def read(self, rows: pd.DataFrame) -> Floats:
        column = self.criterion.source + STDERR
        sound = rows[column].between(0, np.inf, inclusive="left")
        if not sound.all() and rows["candidate"].is_unique:
            raise InputError(
                f"{column} of {rows['candidate'][~sound].iloc[0]} is missing or negative. Give "
                "every candidate a standard error, or remove that column to take the means as "
                "exact."
            )
        return np.column_stack([super().read(rows), rows[column].where(sound, 0.0)])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        found = self._of(*values[0].tolist())
        return replace(found, influence=np.zeros(sample.count), remark=PAIRING_LOST)

    def _of(self, mean: float, error: float) -> Estimate:
        lowest, whole, fewest = self._as_rates
        if not error and mean in (0, whole) and fewest:
            # A perfect rate is saved with an error of 0, so its cases come from the others' errors.
            return rate_estimate(mean / whole, Spread.binomial(fewest), (0, whole))
        if whole == 1 and lowest >= 0 and 0 < error**2 < mean * (1 - mean) and not self._is_cost:
            found = rate_estimate(mean, Spread.binomial(mean * (1 - mean) / error**2))
            return replace(found, own=error, df=np.inf)

        def quantile(chance: Floats) -> Floats:
            return np.asarray(mean + error * scipy.special.ndtri(chance))

        return Estimate(mean, quantile, np.zeros(0), error, np.inf)

    @cached_property
    def _is_cost(self) -> bool:
        return direction(self.table, self.criterion.source).is_cost

    @cached_property
    def _as_rates(self) -> tuple[float, float, float]:
        """The lowest mean, 1 or 100, and the fewest cases that any error implies; else 0."""
        means, errors = (self.table[self.criterion.source + end] for end in ("", STDERR))
        whole = 1.0 if means.max() <= 1 else 100.0
        cases = (means * (whole - means) / errors**2)[errors > 0]
        return float(means.min()), whole, min(cases[cases > 0], default=0.0)
