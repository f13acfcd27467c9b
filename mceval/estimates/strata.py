"""One candidate's runs on a fixed suite, as a sample within each data set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import scipy

from mceval.base.tolerance import Flags, Floats, difference
from mceval.estimates.sample import Sample, Samples, Spread
from mceval.results.table import Codes

AS_WHOLES = 0.02


@dataclass(frozen=True, eq=False)
class Strata(Sample):
    """Each row is a unit, with the number of its data set, `stratum`, and of its `run`.

    Every data set has the same weight, however many runs it has. Runs are taken to rise and fall
    on all data sets together if a test shows that at this `level`.
    """

    stratum: Codes
    run: Codes
    level: float = AS_WHOLES

    stratified = True

    def __getitem__(self, chosen: Flags | Codes) -> Self:
        parts = {name: getattr(self, name)[chosen] for name in ("case", "unit", "stratum", "run")}
        return replace(self, **parts)

    @cached_property
    def runs(self) -> Codes:
        """For each row, how many runs its data set has."""
        return np.bincount(self.stratum)[self.stratum]

    @property
    def replicates(self) -> Codes:
        return self.runs

    @cached_property
    def shares(self) -> Floats:
        """Each row's weight. They add up to 1."""
        return np.asarray(1 / self.runs / np.sum(1 / self.runs))

    def even(self, values: Floats) -> Floats:
        """The means of equal slices of the weighted values, in order."""
        if np.ptp(self.runs) == 0:
            return values
        order, n = np.argsort(values), len(values)
        sums = np.cumsum([0, *(values * self.shares)[order]])
        slices = np.interp(np.linspace(0, 1, n + 1), np.cumsum([0, *self.shares[order]]), sums)
        return np.asarray(np.clip(np.diff(slices) * n, values.min(), values.max()))

    def mean(self, values: Floats, weights: Floats | None = None) -> tuple[float, Spread]:
        """Its variance is Σ w² s² (1/n + overlap), with Satterthwaite's degrees of freedom."""
        if weights is not None:
            raise NotImplementedError("A suite's data sets have equal weights.")
        mean = float(np.clip(values @ self.shares, values.min(), values.max()))
        runs, free = self.runs, np.maximum(self.runs - 1, 1)
        centres = np.bincount(self.stratum, values / runs)[self.stratum]
        pulls = difference(values, centres) * self.shares * np.sqrt(runs / free)
        influence, rows, df = np.zeros(self.count), 1 / float(self.shares @ self.shares), 1.0
        if size := np.abs(pulls).max():
            parts = np.bincount(self.stratum, (pulls / size) ** 2)
            df = float(parts.sum() ** 2 / np.sum(parts[self.stratum] ** 2 / free / runs))
            excess, df = self._as_wholes(pulls / size, df)
            influence[self.unit] = pulls * np.sqrt(excess * (1 + runs * self.overlap))
        return mean, Spread(influence, df if size else max(rows - 1, 1), rows, rows)

    def _as_wholes(self, pulls: Floats, df: float) -> tuple[float, float]:
        """The factor on the variance, and its df, where one trained model met every data set."""
        sums = np.bincount(self.run, pulls)
        ratio, free = float(sums @ sums / (pulls @ pulls)), len(np.unique(self.run)) - 1
        if self.overlap or free < 1 or ratio <= 1:
            return 1.0, df
        # Were the data sets unrelated, the ratio would average 1, and could be `most` at most.
        most = max(df / free, 1 + 1e-9)
        chance = scipy.special.betaincc(free / 2, (most - 1) * free / 2, min(ratio / most, 1))
        return (ratio, float(free)) if chance <= self.level else (1.0, df)


def stratify(table: pd.DataFrame, overlap: float, *, as_wholes: bool = False) -> Samples:
    """By candidate, its rows and their sample. Rows go by their keys, so paired ones line up."""
    stratum = table["dataset"].factorize(sort=True)[0]
    keys = [key for key in ("run", "fold") if key in table]
    in_order = table.groupby(["candidate", "dataset"]).cumcount()
    turns = table.groupby(keys).ngroup() if keys else in_order
    level = 1.0 if as_wholes else AS_WHOLES
    run, members = turns.to_numpy(), Samples()
    for name, own in table.groupby("candidate", sort=False).indices.items():
        rows, units = np.asarray(own)[np.lexsort([run[own], stratum[own]])], np.arange(len(own))
        frame = None if overlap else name  # splits are shared, but a seed means nothing to another
        keyed = units, units, len(own), stratum[rows], run[rows], level
        members[str(name)] = rows, Strata(*keyed, frame=frame, overlap=overlap)
    return members
