"""A statistic in the group where it is worst."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted, listing
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistic import Statistic
from mceval.results.table import Codes, group_codes


@dataclass(frozen=True)
class Worst(Statistic):
    """The groups are those of `column`, and are taken as fixed: the cases within them vary.

    The worst of several noisy groups looks worse than it is. So the hopeful end of the curve is
    widened by the number of groups that could be the worst, as in Šidák's correction. The other
    end needs none: to meet a limit, each group must.
    """

    inner: Statistic
    column: str
    sign: int

    def counts(self, rows: pd.DataFrame) -> Flags:
        return self.inner.counts(rows) & rows[self.column].notna().to_numpy()

    def estimate(self, rows: pd.DataFrame, sample: Sample) -> Estimate:
        groups = rows.groupby(self.column, observed=True).indices.values()
        parts = [self._of_group(rows, sample, np.asarray(members)) for members in groups]
        gains = self.sign * np.array([part.value for part in parts])
        worst = parts[int(gains.argmin())]
        errors = np.array([np.ptp(part.interval(0.68)) / 2 for part in parts])
        noise = np.hypot(errors, errors[gains.argmin()])
        close = 2 * scipy.special.ndtr((gains.min() - gains) / np.where(noise > 0, noise, 1e-300))

        def curve(chance: Floats) -> Floats:
            hope = chance if self.sign > 0 else 1 - chance
            each = hope ** (1 / (1 + (close.sum() - 1) * hope**2))
            curves = [self.sign * p.curve(each if self.sign > 0 else 1 - each) for p in parts]
            return np.asarray(self.sign * np.min(curves, axis=0))

        influence = close @ np.array([part.direction for part in parts])
        own = np.sqrt(close**2 @ [max(1 - p.direction @ p.direction, 0) for p in parts])
        return replace(worst, curve=curve, influence=influence, own=float(own), df=None)

    def _of_group(self, rows: pd.DataFrame, sample: Sample, members: Codes) -> Estimate:
        part = sample[members]
        if part.size > 1:
            return self.inner.estimate(rows.iloc[members], part)
        # One cluster cannot show how clusters vary, so its cases are what is sampled.
        cases = np.unique(part.case, return_inverse=True)[1]
        found = self.inner.estimate(rows.iloc[members], Sample(cases, cases, int(cases.max()) + 1))
        found = replace(found, influence=np.zeros(sample.count), own=1.0)
        if cases.any() or found.ends:
            return found
        # Nor can one case show how cases vary, so all the candidate's cases do.
        whole, wider = self.inner.estimate(rows, sample), np.sqrt(sample.size)
        return replace(found, curve=lambda c: found.value + (whole.curve(c) - whole.value) * wider)


def large_groups(
    table: pd.DataFrame, column: str, least: int, case: Codes
) -> tuple["pd.Series[str]", str]:
    """The column without the groups in which some candidate has too few cases; and a note."""
    rows = pd.DataFrame({"group": table[column].array, "who": group_codes(table, ["candidate"])})
    sizes = rows.assign(case=case).groupby(["group", "who"], observed=True)["case"].nunique()
    fewest = sizes.groupby("group", observed=True).min()
    small, blank = list(fewest.index[fewest < least]), int(table[column].isna().sum())
    if len(small) == len(fewest):
        largest = f" The largest has {fewest.max():,}." if len(fewest) else ""
        raise InputError(
            f"No group of {column} has {counted(least, 'case')}.{largest} Lower min_group."
        )
    notes = [f"{counted(blank, 'row')} with no {column} are in no group."] * bool(blank)
    if small:
        which = listing(small) if len(small) < 10 else f"{len(small):,} groups"
        notes.append(
            f"The worst {column} is of {len(fewest) - len(small):,} of {len(fewest):,} groups. "
            f"Left out, with under {least:,} cases: {which}."
        )
    elif (tiny := int((fewest < 5).sum())) and least == 1:
        notes.append(
            f"Of the groups of {column}, {tiny:,} have under 5 cases, and one of those will look "
            "worst by chance. Set min_group to leave them out."
        )
    return table[column].mask(table[column].isin(small)), " ".join(notes)
