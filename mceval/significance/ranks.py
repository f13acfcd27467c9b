"""Ranks and differences in which float noise neither makes nor breaks a tie."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mceval.base.errors import InputError
from mceval.base.tolerance import TOLERANCE, Floats, difference, tie_groups

Integers = NDArray[np.intp]


def sample(values: ArrayLike, least: int = 1) -> Floats:
    """One candidate's runs as a flat array of finite numbers."""
    x = np.asarray(values, dtype=float)
    if x.ndim != 1 or len(x) < least or not np.isfinite(x).all():
        raise InputError(f"This test needs a flat list of {least} or more finite values.")
    return x


def blocks(values: ArrayLike) -> Floats:
    """A table of finite numbers, with a row for each block and a column for each candidate."""
    x = np.asarray(values, dtype=float)
    if x.ndim != 2 or min(x.shape) < 2 or not np.isfinite(x).all():
        raise InputError("This test needs finite values in two or more rows and columns.")
    return x


def differences(a: ArrayLike, b: ArrayLike, least: int = 1) -> tuple[Floats, Floats]:
    """a − b, and the size of the numbers behind each difference, which sets its noise."""
    x, y = sample(a, least), sample(b, least)
    if len(x) != len(y):
        raise InputError(f"A paired test needs paired values, but got {len(x)} and {len(y)}.")
    return difference(x, y), np.maximum(np.abs(x), np.abs(y))


def doubled_ranks(values: ArrayLike, scale: ArrayLike | None = None) -> Integers:
    """Twice the rank along the last axis. Ties share their mean rank, so twice it is whole."""
    groups = tie_groups(values, scale)
    n = groups.shape[-1]
    rows = groups.reshape(-1, n)
    rows = rows + n * np.arange(len(rows))[:, None]
    counts = np.bincount(rows.ravel(), minlength=rows.size).reshape(-1, n)
    twice = 2 * counts.cumsum(axis=1) - counts + 1
    return np.asarray(twice.ravel()[rows].reshape(groups.shape))


def ranks(values: ArrayLike) -> Floats:
    """Ranks along the last axis, from 1 for the smallest value. Ties share their mean rank."""
    return doubled_ranks(values) / 2


def in_fixed_order(centred: list[Integers]) -> list[list[int]]:
    """Sets of centred ranks in one standard form, to be shuffled by a permutation test.

    Its draws then do not depend on the order of rows or candidates, nor on which end is best.
    """
    return min(sorted(sorted((sign * part).tolist()) for part in centred) for sign in (1, -1))


def denoised(values: ArrayLike, scale: ArrayLike) -> Floats:
    """Exactly 0 for what is only the rounding error of sums of numbers as large as `scale`."""
    x = np.asarray(values, dtype=float)
    return np.where(np.abs(x) <= TOLERANCE * np.asarray(scale), 0.0, x)


def deviations(values: Floats, scale: Floats | None = None) -> Floats:
    """Each value less the mean; all exactly 0 if only float noise sets the values apart."""
    size = np.abs(values if scale is None else scale)
    noise = TOLERANCE * size / 2
    if (values - noise).max() <= (values + noise).min():
        return np.zeros_like(values)
    return np.asarray(values - values.mean())
