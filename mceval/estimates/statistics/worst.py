"""A statistic in the group where it is worst."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.base.words import counted, listing
from mceval.criteria.criterion import Criterion
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.statistic import Statistic
from mceval.results.cases import FAILURE_RATE, case_keys, has_cases
from mceval.results.table import Codes, group_codes

BLANK = "(blank)"


class Worst(Statistic):
    """The groups are those of `worst_of`, and are taken as fixed: the cases within them vary.

    The worst of several noisy groups looks worse than it is. So the hopeful end of the interval
    is widened by the number of groups that could be the worst, as in Šidák's correction. The other
    end needs none: to meet a limit, each group must.
    """

    def __init__(self, inner: Statistic, rows: pd.DataFrame) -> None:
        super().__init__(inner.criterion, inner.table)
        self.inner, self.sign = inner, inner.criterion.sign
        groups, self.notes = _large_groups(rows, inner.criterion)
        self.groups, self.labels = groups.factorize(sort=True)

    @property
    def names(self) -> list[str]:
        return self.inner.names

    def read(self, rows: pd.DataFrame) -> Floats:
        values = self.inner.read(rows)
        counts = (self.groups >= 0) & ~np.isnan(values).any(axis=1)
        held = pd.Series(self.groups[counts]).groupby(rows["candidate"].array[counts]).unique()
        for name, own in held.items():
            if len(lacked := np.setdiff1d(self.groups[counts], own)):
                raise InputError(
                    f"Criterion {self.criterion.name!r}: {name} has no result where "
                    f"{self.criterion.worst_of} is {listing(self.labels[lacked], 4, 'or')}, so its "
                    "worst is not known. Add those cases, or leave that candidate out."
                )
        return np.column_stack([values, np.where(counts, self.groups, np.nan)])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        groups = pd.Series(values[:, -1]).groupby(values[:, -1]).indices.values()
        parts = [self._of_group(values[:, :-1], sample, np.asarray(rows)) for rows in groups]
        gains = self.sign * np.array([part.value for part in parts])
        worst = parts[int(gains.argmin())]
        errors = np.array([np.ptp(part.interval(0.68)) / 2 for part in parts])
        noise = np.hypot(errors, errors[gains.argmin()])
        close = 2 * scipy.special.ndtr((gains.min() - gains) / np.where(noise > 0, noise, 1e-300))

        def quantile(chance: Floats) -> Floats:
            hope = chance if self.sign > 0 else 1 - chance
            each = hope ** (1 / (1 + (close.sum() - 1) * hope**2))
            gains = [self.sign * p.quantile(each if self.sign > 0 else 1 - each) for p in parts]
            return np.asarray(self.sign * np.min(gains, axis=0))

        influence = close @ np.array([part.direction for part in parts])
        own = np.sqrt(close**2 @ [max(1 - p.direction @ p.direction, 0) for p in parts])
        found = replace(worst, quantile=quantile, influence=influence, own=float(own), df=None)
        return found if worst.ends else replace(found, count=None)

    def _of_group(self, values: Floats, sample: Sample, members: Codes) -> Estimate:
        part = sample[members]
        if part.size > 1:
            return self.inner.estimate(values[members], part)
        # One cluster cannot show how clusters vary, so its cases are what is sampled.
        cases = np.unique(part.case, return_inverse=True)[1]
        found = self.inner.estimate(values[members], Sample(cases, cases, int(cases.max()) + 1))
        found = replace(found, influence=np.zeros(sample.count), own=1.0)
        if cases.any() or found.ends:
            return found
        # Nor can one case show how cases vary, so all the candidate's cases do.
        whole, wider = self.inner.estimate(values, sample), np.sqrt(sample.size)
        return replace(
            found, quantile=lambda p: found.value + (whole.quantile(p) - whole.value) * wider
        )


def _large_groups(table: pd.DataFrame, criterion: Criterion) -> tuple["pd.Series[str]", list[str]]:
    """Each row's group, without those in which some candidate has too few cases; and notes."""
    name, least = str(criterion.worst_of), criterion.min_group
    case = group_codes(table, case_keys(table)) if has_cases(table) else np.arange(len(table))
    column = table[name]
    if FAILURE_RATE in table and column.dtype.kind == "f":
        # A failed row has lost its numbers, but the other rows of its case have not.
        column = column.fillna(column.groupby(case).transform("first"))
        if (column.isna() & (table[FAILURE_RATE] == 1)).any():
            raise InputError(
                f"Criterion {criterion.name!r}: {name} holds numbers, so it is a metric, which the "
                "failed rows lack. Write its groups as words, such as level 3."
            )
    if blank := int(column.isna().sum()):
        column = column.astype(object).fillna(BLANK).astype(str)
    rows = pd.DataFrame({"group": column.array, "who": group_codes(table, ["candidate"])})
    sizes = rows.assign(case=case).groupby(["group", "who"], observed=True)["case"].nunique()
    fewest = sizes.groupby("group", observed=True).min()
    small, notes = list(fewest.index[fewest < least]), []
    if len(small) == len(fewest):
        largest = f" The largest has {fewest.max():,}." if len(fewest) else ""
        raise InputError(
            f"No group of {name} has {counted(least, 'case')}.{largest} Lower min_group."
        )
    if blank:
        notes.append(f"The {counted(blank, 'row')} with no {name} make a group of their own.")
    if small:
        which = listing(small) if len(small) < 10 else f"{len(small):,} groups"
        notes.append(
            f"The worst {name} is of {len(fewest) - len(small):,} of {len(fewest):,} groups. "
            f"Left out, with under {least:,} cases: {which}."
        )
    elif (tiny := int((fewest < 5).sum())) and least == 1:
        notes.append(
            f"Of the groups of {name}, {tiny:,} have under 5 cases, and one of those will look "
            "worst by chance. Set min_group to leave them out."
        )
    return column.mask(column.isin(small)), notes
