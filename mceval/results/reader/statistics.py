"""Whether one row of numbers is a statistic of the others, to the digits that are written."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.results.reader.columns import TOP, roughly

MOST_PAIRED = 30  # rows whose differences are looked at


def agrees(row: Floats, others: Floats, kinds: Collection[str]) -> bool:
    """Whether `row` is, in all its cells, one statistic of these kinds."""
    seen = np.isfinite(row) & (np.isfinite(others).sum(axis=0) > 1)
    row, others = row[seen], others[:, seen]
    rounding, own = _rounding(others), _rounding(row[None])
    # 0.80 has lost its zero by now, so its neighbours tell how many digits were written.
    own = np.where(rounding >= 5e-5, np.minimum(own, rounding), own) + 1e-9 * np.abs(row)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for expected, carried in _statistics(others, kinds) if seen.any() else ():
            fits = np.abs(np.abs(row) - np.abs(expected)) <= own + carried * rounding
            if 2 * (known := np.isfinite(expected)).sum() > len(row) and fits[known].all():
                return True
    return False


def is_telling(row: Floats, others: Floats) -> bool:
    """Whether the digits are so many that a result would hardly equal a statistic by chance."""
    # A tie that recurs, such as at the 0 of candidates that fail, counts once.
    is_floor = pd.Series(row).duplicated().to_numpy() & (others == row).any(axis=0)
    others = others[:, ~is_floor & ~np.isnan(row) & ~np.isnan(others).any(axis=0)]
    if min(others.shape) < 2:
        return False
    # Columns go together, so the later ones count only for how they differ from the first.
    first = others[:, :1]
    reach = np.minimum(np.ptp(others, axis=0), [np.inf, *np.ptp(others - first, axis=0)[1:]])
    width = 4 * np.maximum(_rounding(others, coarsest=-9), 1e-12)
    return bool(np.prod(width / np.maximum(reach, width)) < 1e-3)


def is_sum(row: Floats, others: Floats) -> bool:
    """Whether it is their exact sum, in two unrelated columns or to three digits."""
    seen = np.isfinite(row) & (np.count_nonzero(np.nan_to_num(others), axis=0) > 1)
    row, others = row[seen], np.nan_to_num(others[:, seen])
    if not (seen.any() and np.allclose(row, others.sum(axis=0), rtol=1e-9, atol=0)):
        return False
    is_long = (np.abs(row) >= 200 * _rounding(others, coarsest=-9)).any()
    return bool(is_long or np.linalg.matrix_rank(others) > 1)


def sums_up(cells: pd.DataFrame, column: str, others: Sequence[str]) -> bool:
    """Whether a column is the mean, the sum, the spread or an extreme of the others."""
    values = np.array([roughly(cells[name].iloc[:TOP]) for name in (*others, column)])
    return agrees(values[-1], values[:-1], ("mean", "total", "spread", "extreme"))


def _statistics(values: Floats, kinds: Collection[str]) -> Iterator[tuple[Floats, Floats | float]]:
    """Each with the multiple of the values' rounding that it carries over."""
    count = np.count_nonzero(~np.isnan(values), axis=0).astype(float)
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    if "mean" in kinds:
        yield np.nanmean(values, axis=0), 1
        yield np.nanmedian(values, axis=0), 1
        yield np.exp(np.nanmean(np.log(values), axis=0)), 1
    if "total" in kinds:
        yield from ((np.nansum(values, axis=0), len(values) ** 0.5), (count, 0))
    if "extreme" in kinds:
        yield from ((low, 0), (high, 0))
    if "spread" in kinds:
        yield high - low, 2
        for deviation in (np.nanstd(values, axis=0, ddof=ddof) for ddof in (0, 1)):
            yield from ((each, 1) for each in (deviation, deviation**2, deviation / count**0.5))
    for a, b in permutations(values[-MOST_PAIRED:], 2) if "difference" in kinds else ():
        slack = (np.abs(a) + np.abs(b)) / b**2
        yield from ((a - b, 2), (a / b, slack), (100 * (a - b) / b, 100 * slack))


def _rounding(rows: Floats, coarsest: int = 0) -> Floats:
    """For each column, half a unit of the last decimal place that it uses."""
    half = np.zeros(rows.shape[1])
    rows = np.nan_to_num(rows).clip(-1e15, 1e15)
    for places in range(9, coarsest - 1, -1):
        is_round = np.abs(rows - rows.round(places)) <= 1e-12 * np.abs(rows)
        half[is_round.all(axis=0)] = 0.5 * 10.0**-places
    return half
