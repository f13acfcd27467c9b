"""Whether one row of numbers is a statistic of the others, to the digits that are written."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from mceval.base.tolerance import Flags, Floats
from mceval.results.reader.columns import holds_labels, is_text, roughly
from mceval.results.table import KEYS, SIZES, group_codes, keys_of

# A sample shows it as well as the whole, and keeps a large table quick.
MOST_METRICS, MOST_CELLS, MOST_PAIRED = 8, 300, 30


def numbers_by(cells: pd.DataFrame, key: str, names: Sequence[str]) -> Floats:
    """A sample of the numbers, with a row for each of the key's names."""
    place = group_codes(cells, [other for other in keys_of(cells) if other != key])
    level = pd.Index(names).get_indexer(cells[key].cat.categories)[cells[key].cat.codes]
    rows = (place < MOST_CELLS) & (level >= 0)
    columns = [c for c in cells if c not in KEYS + SIZES and not is_text(cells[c])]
    columns = [c for c in columns if not holds_labels(cells[c])][:MOST_METRICS]
    values = np.full((len(names), int(place[rows].max(initial=0)) + 1, len(columns)), np.nan)
    for position, name in enumerate(columns):
        values[level[rows], place[rows], position] = roughly(cells[name][rows])
    values[np.abs(values) > 1e100] = np.nan  # their squares would overflow
    return values.reshape(len(names), -1)


def agrees(row: Floats, others: Floats, kinds: Collection[str]) -> bool:
    """Whether `row` is, in all its cells, one statistic of these kinds."""
    seen = ~np.isnan(row) & (np.count_nonzero(~np.isnan(others), axis=0) > 1)
    if not seen.any():
        return False
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)
        return any(cells.all() for cells in _fits(row[seen], others[:, seen], kinds))


def is_telling(row: Floats, others: Floats) -> bool:
    """Whether the digits are so many that a result would hardly equal a statistic by chance."""
    # A tie that recurs, such as at the 0 of candidates that fail, counts once.
    is_floor = pd.Series(row).duplicated().to_numpy() & (others == row).any(axis=0)
    others = others[:, ~is_floor & ~np.isnan(row) & ~np.isnan(others).any(axis=0)]
    if others.shape[0] < 2 or others.shape[1] < 2:
        return False
    # Columns go together, so the later ones count only for how they differ from the first.
    first = others[:, :1]
    reach = np.minimum(np.ptp(others, axis=0), [np.inf, *np.ptp(others - first, axis=0)[1:]])
    width = 4 * np.maximum(_rounding(others, coarsest=-9), 1e-12)
    return bool(np.prod(width / np.maximum(reach, width)) < 1e-3)


def sums_up(cells: pd.DataFrame, column: str, others: Sequence[str]) -> bool:
    """Whether a column is the mean, the sum, the spread or an extreme of the others."""
    values = np.array([roughly(cells[name].iloc[:MOST_CELLS]) for name in (*others, column)])
    values[np.isinf(values)] = np.nan
    return agrees(values[-1], values[:-1], ("mean", "total", "spread", "extreme"))


def _fits(row: Floats, others: Floats, kinds: Collection[str]) -> Iterator[Flags]:
    rounding, own = _rounding(others), _rounding(row[None])
    # 0.80 has lost its zero by now, so its neighbours tell how many digits were written.
    own = np.where(rounding >= 5e-5, np.minimum(own, rounding), own)
    for expected, carried in _statistics(others, kinds):
        miss = np.abs(np.abs(row) - np.abs(expected))
        fits = miss <= own + carried * rounding + 1e-9 * np.abs(row)
        if 2 * np.count_nonzero(np.isfinite(expected)) > len(row):
            yield fits[np.isfinite(expected)]


def _statistics(values: Floats, kinds: Collection[str]) -> Iterator[tuple[Floats, Floats | float]]:
    """Each with the multiple of the values' rounding that it carries over."""
    count = np.count_nonzero(~np.isnan(values), axis=0).astype(float)
    if "mean" in kinds:
        yield np.nanmean(values, axis=0), 1
        yield np.nanmedian(values, axis=0), 1
        yield np.exp(np.nanmean(np.log(values), axis=0)), 1
    if "total" in kinds:
        yield np.nansum(values, axis=0), len(values) ** 0.5
        yield count, 0
    if "extreme" in kinds:
        yield np.nanmin(values, axis=0), 0
        yield np.nanmax(values, axis=0), 0
    if "spread" in kinds:
        yield np.nanmax(values, axis=0) - np.nanmin(values, axis=0), 2
        for ddof in (0, 1):
            deviation = np.nanstd(values, axis=0, ddof=ddof)
            yield from ((each, 1) for each in (deviation, deviation**2, deviation / count**0.5))
    if "difference" in kinds:
        last = values[-MOST_PAIRED:]
        for a, b in permutations(last, 2):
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
