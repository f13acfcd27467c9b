"""Values that come with no sample: a stated property, or a mean with its standard error."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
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

    def __init__(self, criterion: Criterion, table: pd.DataFrame) -> None:
        super().__init__(criterion, table)
        means, errors = table[criterion.source], table[criterion.source + STDERR]
        self.whole = 1.0 if means.max() <= 1 else 100.0
        is_cost = direction(table, criterion.source).is_cost
        self.are_rates = self.whole == 1 and means.min() >= 0 and not is_cost
        cases = (means * (self.whole - means) / errors**2)[errors > 0]
        self.fewest_cases = min(cases[cases > 0], default=0.0)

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
        whole, fewest = self.whole, self.fewest_cases
        if not error and mean in (0, whole) and fewest:
            # A perfect rate is saved with an error of 0, so its cases come from the others' errors.
            return rate_estimate(mean / whole, Spread.binomial(fewest), (0, whole))
        if self.are_rates and 0 < error**2 < mean * (1 - mean):
            found = rate_estimate(mean, Spread.binomial(mean * (1 - mean) / error**2))
            return replace(found, own=error, df=np.inf)

        def quantile(chance: Floats) -> Floats:
            return np.asarray(mean + error * scipy.special.ndtri(chance))

        return Estimate(mean, quantile, np.zeros(0), error, np.inf)
