"""One criterion for every candidate: its statistic, on the samples that the design makes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import TOLERANCE, Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design
from mceval.estimates.distributions import t_estimate
from mceval.estimates.equal_values import EqualValues
from mceval.estimates.estimate import Ends, Estimate, certain
from mceval.estimates.sample import Sample, Samples
from mceval.estimates.statistics.means import Mean
from mceval.estimates.statistics.statistic import OfColumn, Statistic
from mceval.estimates.whole_runs import LEVELS, MOST_RUNS, with_runs
from mceval.results.case_grid import CaseGrid
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Grid
from mceval.results.table import Codes

INFINITE = "the mean of {} is infinite, and no finite value can stand in for that."


@dataclass(frozen=True, eq=False)
class Measurement:
    """Lists run over the candidates, in the order of `given`.

    Attributes:
        given: Each candidate's sample of all its rows in the grid, whether or not they count here.
    """

    statistic: Statistic
    grid: Grid
    given: Samples

    @property
    def criterion(self) -> Criterion:
        return self.statistic.criterion

    @cached_property
    def samples(self) -> Samples:
        """Of the rows that count. A failed row has no value, and a negative case has no TPR."""
        counts = np.asarray(~np.isnan(self._columns).any(axis=1))
        if counts.all():
            return self.given
        given = self.given.items()
        return {name: (rows[counts[rows]], own[counts[rows]]) for name, (rows, own) in given}

    @cached_property
    def estimates(self) -> list[Estimate]:
        found = []
        for name, (rows, sample) in self.samples.items():
            estimate = self._estimate(rows, sample)
            if name in self.infinite:
                doubt = INFINITE.format(self.criterion.source)
                estimate = replace(estimate, doubt=doubt, count=None)
            if self.criterion.values is None and sample.size > 1 and estimate.is_certain:
                estimate = self.equal_values.estimate(estimate, sample.size)
                estimate = _kept_to_range(estimate, self.criterion)
            found.append(estimate)
        return found

    @cached_property
    def infinite(self) -> set[str]:
        """Whose mean is infinite, and is finite here only because that was filled in as a gap."""
        table, source = self.statistic.table, self.criterion.source
        if not self.grid.treatment or self.criterion.statistic != "mean" or source not in table:
            return set()
        finite = (table[source].abs() < np.inf).groupby(table["candidate"]).sum()
        used = self.grid.table[source].groupby(self.grid.table["candidate"]).count()
        names = table["candidate"][table[source].abs() == np.inf].unique()
        return {name for name in names if used.get(name, 0) > finite[name]}

    @cached_property
    def fewest_and_most(self) -> tuple[int, int]:
        """Of the units that a candidate has, on any data set of a suite. Failed ones count."""
        counts = np.concatenate([sample.replicates for _, sample in self.given.values()])
        return int(counts.min()), int(counts.max())

    @cached_property
    def equal_values(self) -> EqualValues:
        return EqualValues(self.statistic)

    def is_stated(self, value: float, n: int) -> bool:
        """Whether a value that never varied is a property, and no measurement."""
        perfect = self.statistic.has_own_error and self.equal_values.whole(value)
        return self.criterion.values is not None or (n == 1 and not perfect)

    @property
    def values(self) -> Floats:
        """Data sets × candidates, with one data set."""
        return np.array([[estimate.value for estimate in self.estimates]])

    @property
    def within(self) -> list[list[Estimate]]:
        """The estimates on each data set."""
        return [self.estimates]

    @property
    def ends(self) -> Ends | None:
        """The lowest and the highest that it can be, if it is a rate."""
        return next((e.ends for on_one in self.within for e in on_one if e.ends), None)

    @property
    def is_bias(self) -> bool:
        """Whether it is the mean of the signed errors, of which 0 is best."""
        return self.statistic.metric in ("bias", "error") and self.criterion.is_mean

    @property
    def has_a_best(self) -> bool:
        """Not if it should lie between two limits, or near 0."""
        return len(self.criterion.sides) < 2 and not self.is_bias

    @property
    def is_counted(self) -> bool:
        """Whether its rows are rates of a known number of test cases."""
        return isinstance(self.statistic, Mean) and self.statistic.denominator is not None

    @property
    def stratified(self) -> bool:
        return any(sample.stratified for _, sample in self.given.values())

    def by_case(self) -> dict[str, Floats]:
        """Each candidate's value in each case or run, NaN where it has none; or else nothing."""
        if not isinstance(self.statistic, OfColumn) or self.stratified:
            return {}
        found = {}
        for name, (rows, sample) in self.samples.items():
            values, cases = sample.by_case(self._columns[rows, 0], self.criterion.repeats)
            found[name] = np.full(self.given[name][1].case.max() + 1, np.nan)
            found[name][cases.case] = values
        return found

    def on_shared_cases(self, a: str, b: str) -> list[Estimate]:
        """The two candidates' estimates on the cases that count for both; none if too few do."""
        both = np.intersect1d(self.samples[a][1].case, self.samples[b][1].case)
        found = []
        for rows, sample in self.samples[a], self.samples[b]:
            kept = np.isin(sample.case, both)
            with suppress(InputError):  # they may all have one label
                if sample[kept].size > 1:
                    found.append(self._estimate(rows[kept], sample[kept]))
        return found if len(found) == 2 else []

    def where_all_worked(self, names: Sequence[str]) -> Self:
        """On the cases where none of these candidates failed; itself, if too few are left."""
        failed = (self.grid.table[FAILURE_RATE] == 1).to_numpy()
        chosen = (self.given[name] for name in names)
        lost, given = np.concatenate([own.case[failed[rows]] for rows, own in chosen]), Samples()
        for name, (rows, sample) in self.given.items():
            kept = ~np.isin(sample.case, lost)
            given[name] = rows[kept], sample[kept]
        shared = replace(self, given=given)
        if not len(lost) or any(sample.size < 2 for _, sample in shared.samples.values()):
            return self
        try:
            return shared if shared.estimates else self
        except InputError:  # they may all have one label
            return self

    def about_tries(self) -> list[str]:
        """Notes on uneven tries. With "all" or "any" of them, that is an error."""
        name, repeats = self.criterion.name, self.criterion.repeats
        if repeats == "mean" and not any(own.has_tries for _, own in self.samples.values()):
            return []
        tries = np.concatenate([np.bincount(own.case) for _, own in self.samples.values()])
        fewest, most = int(tries[tries > 0].min(initial=tries.sum())), int(tries.max(initial=0))
        if most == 1:
            return [f"Each case has one try, so repeats changes nothing in {name}."]
        if fewest == most:
            return []
        if repeats == "mean":
            return [f"Cases have from {fewest} to {most} tries. In a mean, each case counts once."]
        raise InputError(
            f"Criterion {name!r}: cases have from {fewest} to {most} tries that gave a result, and "
            f'"{repeats}" of more tries is another question. Give every case as many; if a try '
            "that failed is a wrong answer, save it as one."
        )

    @cached_property
    def _columns(self) -> Floats:
        return self.statistic.read(self.grid.table)

    def _estimate(self, rows: Codes, sample: Sample) -> Estimate:
        found = self.statistic.estimate(self._columns[rows], sample)
        if sample.size < 2 and not self.statistic.has_own_error:
            found = certain(found.value, sample.count)
        elif sample.has_tries and self.criterion.repeats == "mean" and "run" in self.grid.table:
            found = self._with_runs(found, rows, sample)
        return _kept_to_range(replace(found, frame=sample.frame), self.criterion)

    def _with_runs(self, estimate: Estimate, rows: Codes, sample: Sample) -> Estimate:
        run, names = self.grid.table["run"].iloc[rows].factorize(sort=True)
        each = []
        for own in (run == turn for turn in range(min(len(names), MOST_RUNS))):
            if sample[own].size > 1:
                with suppress(InputError):  # one run may hold a single label
                    each.append(self.statistic.estimate(self._columns[rows[own]], sample[own]))
        seeded = isinstance(self.grid, CaseGrid) and self.grid.seeded
        return with_runs(estimate, each, len(names), LEVELS["seeds" if seeded else "tries"])


class Cells:
    """A grid's rows by data set and candidate."""

    def __init__(self, grid: Grid, design: Design) -> None:
        self.grid, self.design = grid, design
        self.candidates, self.datasets = grid.candidates, grid.datasets
        self.codes = cells_of(grid.table, self.datasets, self.candidates)

    @cached_property
    def samples(self) -> list[list[tuple[Codes, Sample]]]:
        """Data sets × candidates."""
        found, dataset = [], self.codes // len(self.candidates)
        for rows in map(np.asarray, pd.Series(dataset).groupby(dataset).indices.values()):
            samples = self.design.samples(replace(self.grid, table=self.grid.table.iloc[rows]))
            found.append([(rows[samples[name][0]], samples[name][1]) for name in self.candidates])
        return found


@dataclass(frozen=True, eq=False)
class ByDataset(Measurement):
    """The statistic is taken on each data set alone, and then the data sets are the units."""

    cells: Cells

    @cached_property
    def values(self) -> Floats:
        if not self.criterion.is_mean:
            return np.array([[estimate.value for estimate in on_one] for on_one in self.within])
        # All at once, as there may be a hundred thousand.
        column = self.statistic.column(self.grid.table, self.criterion.source)
        values = pd.DataFrame({"mean": column, "size": abs(column)})
        means, sizes = values.groupby(self.cells.codes).mean().to_numpy().T
        # Values that cancel leave float noise, which no relative tolerance could tell from 0.
        means = np.where(np.abs(means) <= TOLERANCE * sizes, 0.0, means)
        return means.reshape(-1, len(self.cells.candidates))

    @cached_property
    def within(self) -> list[list[Estimate]]:
        """Empty if nothing says how far the value on one data set may be off."""
        is_single = self.criterion.is_mean and self.values.size == len(self.cells.codes)
        if is_single and not self.statistic.has_own_error:
            return []
        return [[self._estimate(*own) for own in on_one] for on_one in self.cells.samples]

    @cached_property
    def estimates(self) -> list[Estimate]:
        """Of the mean over data sets like these: the textbook's t interval."""
        found, lowest = [], 0 if self.values.min() >= 0 else -np.inf
        for c, values in enumerate(self.values.T):
            doubts = [] if self.criterion.is_mean else [on_one[c].doubt for on_one in self.within]
            estimate = replace(t_estimate(values), doubt=min(filter(None, doubts), default=""))
            found.append(_kept_to_range(estimate.within(lowest, np.inf), self.criterion))
        return found

    @cached_property
    def fewest_and_most(self) -> tuple[int, int]:
        return len(self.values), len(self.values)

    @property
    def ends(self) -> Ends | None:
        return super().ends if self.is_counted else None

    def by_case(self) -> dict[str, Floats]:
        return dict(zip(self.cells.candidates, self.values.T.copy(), strict=True))


def cells_of(table: pd.DataFrame, datasets: list[str], candidates: list[str]) -> Codes:
    """For each row, its place in data sets × candidates, flattened; or −1 if it has none there."""
    place = pd.Index(candidates).get_indexer(pd.Index(table["candidate"]))
    if datasets == [""]:
        return place
    dataset = pd.Index(datasets).get_indexer(pd.Index(table["dataset"]))
    return np.where(np.minimum(place, dataset) < 0, -1, dataset * len(candidates) + place)


def attainable(criterion: Criterion) -> Ends:
    """Its range, less an end that is also its limit: one crash rules out a crash rate of 0."""
    if criterion.range is None:
        return -np.inf, np.inf
    (low, high), limit = criterion.range, criterion.worst_acceptable
    hair = 1e-9 * (high - low)
    return low + hair if limit == low else low, high - hair if limit == high else high


def _kept_to_range(estimate: Estimate, criterion: Criterion) -> Estimate:
    """Student's t knows no bounds, but a stated range does."""
    return estimate.within(*attainable(criterion)) if criterion.range else estimate
