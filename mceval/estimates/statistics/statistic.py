"""What every statistic must say about itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
from mceval.criteria.statistic_names import TITLES
from mceval.estimates.estimate import Ends, Estimate
from mceval.estimates.predictions import OF_LABELS, by_row, predicted_metric
from mceval.estimates.sample import Sample
from mceval.results.cases import has_cases
from mceval.results.table import Codes, group_codes

STATISTICS: dict[str, type["Statistic"]] = {}
MOST, NEARLY_ALL = 0.5, 0.8
USUAL = [(0.0, 1.0), (0.0, 100.0)]


class Statistic(ABC):
    """A summary of one candidate's rows, of one column or of several.

    Attributes:
        criterion: The criterion that asks for it.
        table: The results as they were given, with the rows of all candidates.
        metric: The metric of predictions that the criterion names, if it names no column.
    """

    def __init_subclass__(cls, name: str = "", title: str = "") -> None:
        if name:
            STATISTICS[name] = cls
            TITLES.setdefault(name, title or name)

    def __init__(self, criterion: Criterion, table: pd.DataFrame) -> None:
        self.criterion, self.table = criterion, table
        self.metric = predicted_metric(table, criterion.source)

    @property
    def names(self) -> list[str]:
        """The columns, or the metrics of predictions, that it takes."""
        return [self.criterion.source]

    @property
    def predicted(self) -> list[str]:
        """Those that are metrics of predictions."""
        return [metric for name in self.names if (metric := predicted_metric(self.table, name))]

    @property
    def columns(self) -> list[str]:
        """The columns that it needs, and in which a missing value is a gap."""
        return [name for name in self.names if not predicted_metric(self.table, name)]

    @property
    def has_own_error(self) -> bool:
        """Whether one row says how far it may be off, by its counts or its standard error."""
        return False

    def read(self, rows: pd.DataFrame) -> Floats:
        """Rows × the numbers that it takes of each. A row with a NaN does not count."""
        return np.column_stack([self.column(rows, name) for name in self.names])

    def column(self, rows: pd.DataFrame, name: str) -> Floats:
        """Each row's value of a column, or of a metric of predictions."""
        metric = predicted_metric(self.table, name)
        return by_row(rows, metric) if metric else rows[name].to_numpy(dtype=float)

    @abstractmethod
    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        """Its value on those of a candidate's rows that count, and what it might truly be."""


@dataclass(frozen=True)
class Levels:
    """Whether a whole column is drawn as a rate: between two ends, at which most values lie.

    Student's t takes twenty equal values for certain, and three rare costs for all there can be. A
    rate's Beta distribution allows for the cases that were not seen.

    Attributes:
        ends: Its stated range, or 0 and 1, or 0 and 100, if its values are outcomes between them.
        is_rate: Whether most of the column lies at those ends.
        averages: Whether each value may be the mean of many outcomes, as that of a run is.
    """

    ends: Ends | None = None
    is_rate: bool = False
    averages: bool = False

    @classmethod
    def of(cls, values: Floats, candidate: Codes, stated: Ends | None, *, averages: bool) -> Self:
        known, owner = values[np.isfinite(values)], candidate[np.isfinite(values)]
        if not known.size:
            return cls()
        low, high = float(known.min()), float(known.max())
        # Zeros alone do not show their unit, but a range may.
        options = [stated, *USUAL] if stated in USUAL else [*USUAL, stated]
        ends = next((e for e in options if e and e[0] <= low and high in e), None)
        at_ends, last = np.isin(known, ends or ()), np.empty(owner.max() + 1)
        last[owner] = known
        is_property = low < high and (known == last[owner]).all()
        if averages and (is_property or not at_ends.all()):
            return cls(averages=True)  # the accuracies of folds may reach 1, and are no outcomes
        return cls(ends, bool(at_ends.mean() >= MOST), averages)

    def ends_for(self, values: Floats) -> Ends | None:
        """The ends between which one candidate's mean is drawn; None for Student's t."""
        if self.ends and (self.is_rate or np.mean(np.isin(values, self.ends)) >= MOST):
            return self.ends
        is_rare = values.min() == 0 < values.max() and np.mean(values == 0) >= NEARLY_ALL
        return (0.0, float(values.max())) if is_rare and not self.averages else None


class OfColumn(Statistic):
    """A summary of one value for each case, once its tries are combined."""

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        repeats = self.criterion.repeats
        if repeats != "mean" and not np.isin(values[:, 0], self.levels.ends or ()).all():
            raise InputError(
                f'Criterion {self.criterion.name!r}: repeats = "{repeats}" needs tries that are 0 '
                f"or 1, and {self.criterion.source} has other values."
            )
        return self.of(*sample.by_case(values[:, 0], repeats))

    @abstractmethod
    def of(self, values: Floats, sample: Sample) -> Estimate:
        """The estimate from one value for each case."""

    @cached_property
    def levels(self) -> Levels:
        if self.metric in OF_LABELS:
            return Levels((0.0, 1.0), is_rate=True)
        owners = group_codes(self.table, ["candidate"])
        values, averages = self.column(self.table, self.criterion.source), not has_cases(self.table)
        return Levels.of(values, owners, self.criterion.range, averages=averages)
