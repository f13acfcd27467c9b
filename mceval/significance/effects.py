"""How large a difference is: an estimate with its interval, and a standard effect size.

Each kind of test has the estimate that belongs to it, so that the two point the same way. A mean
can be negative where a rank test rightly finds that the first candidate usually wins.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from mceval.base.tolerance import Floats, difference, tie_groups
from mceval.significance import t_tests
from mceval.significance.ranks import Integers, denoised, differences
from mceval.significance.signed_rank import critical_sum
from mceval.significance.t_tests import MeanDifference, spread

# Past this many averages or differences of two values, bisection finds the wanted ones.
MOST_LISTED = 2_000_000


class Size(NamedTuple):
    """The difference a − b, the ends of its confidence interval, and a unit-free effect size."""

    difference: float
    low: float
    high: float
    effect: float


def mean_size(a: Floats, b: Floats, alpha: float, overlap: float = 0.0) -> Size:
    """The mean of the paired differences, its t interval, and Cohen's d_z."""
    found, deviation = t_tests.paired_difference(a, b, overlap), spread(*differences(a, b))
    return Size(found.mean, *found.interval(alpha), _ratio(found.mean, deviation))


def welch_size(a: Floats, b: Floats, alpha: float) -> Size:
    """The difference of the means, Welch's interval, and Hedges' g."""
    found, df = t_tests.unpaired_difference(a, b), len(a) + len(b) - 2
    pooled = math.hypot(*(spread(x) * math.sqrt((len(x) - 1) / df) for x in (a, b)))
    g = _ratio(found.mean, pooled) * (1 - 3 / (4 * df - 1))
    return Size(found.mean, *found.interval(alpha), g)


def signed_rank_sizes(d: Floats, scale: Floats, signed: Integers, alpha: float) -> list[Size]:
    """For each row of differences: Hodges and Lehmann's estimate, its interval, and the effect.

    The estimate is the median of the averages of any two differences, zeros included. The effect
    is the rank-biserial correlation of the `signed` ranks, (W₊ − W₋) / (W₊ + W₋).
    """
    n = d.shape[1]
    cut = critical_sum(n, alpha)
    places = _places(n * (n + 1) // 2, cut)
    if n * n <= MOST_LISTED:
        i, j = np.triu_indices(n)
        found = [_nth(half.take(i) + half.take(j), places) for half in d / 2]
    else:
        found = [_nth_sums(half, half, np.arange(n), places) for half in np.sort(d) / 2]
    balance = signed.sum(axis=1) / np.abs(signed).sum(axis=1).clip(min=1)
    sizes = np.column_stack([_estimate(np.array(found), cut, scale), balance])
    return list(map(Size._make, sizes.tolist()))


def sign_size(a: Floats, b: Floats, alpha: float) -> Size:
    """The median difference, its exact interval, and Cohen's g: the share of wins less ½."""
    d, scale = differences(a, b)
    cut = int(np.sum(scipy.special.bdtr(np.arange(len(d)), len(d), 0.5) <= alpha / 2))
    found = _estimate(np.sort(d)[_places(len(d), cut)], cut, scale)
    return Size._make([*found.tolist(), _cohen_g(d)])


def whole_of(*samples: Floats) -> float:
    """The one value other than 0, if the samples hold both and no more, as right and wrong do."""
    low, high = min(x.min() for x in samples), max(x.max() for x in samples)
    two = 0 in (low, high) and all(((x == low) | (x == high)).all() for x in samples)
    return float(low + high) if two else 0.0


def share_difference(a: Floats, b: Floats, whole: float, paired: bool) -> MeanDifference:
    """The difference of two shares, with a case added each way so that it holds on few.

    Paired, that is the interval of Bonett and Price (2012); unpaired, of Agresti and Caffo (2000).
    """
    x, y = a != 0, b != 0
    hits = (x & ~y, y & ~x) if paired else (x, y)
    p, q = ((int(hit.sum()) + 1) / (len(hit) + 2) for hit in hits)
    if paired:
        variance = (p + q - (p - q) ** 2) / (len(a) + 2)
    else:
        variance = p * (1 - p) / (len(a) + 2) + q * (1 - q) / (len(b) + 2)
    return MeanDifference(whole * (p - q), abs(whole) * math.sqrt(variance), math.inf)


def proportion_size(a: Floats, b: Floats, alpha: float, whole: float = 1.0) -> Size:
    """The difference of two paired shares, its interval, and Cohen's g."""
    low, high = share_difference(a, b, whole, paired=True).interval(alpha)
    most, d = abs(whole), a - b
    return Size(float(d.mean()), max(-most, low), min(most, high), _cohen_g(d))


def shift_size(a: Floats, b: Floats, alpha: float) -> Size:
    """The median difference between a run of a and one of b, its interval, and Cliff's delta."""
    total, cut = len(a) * len(b), _critical_u(*sorted((len(a), len(b))), alpha)
    if total <= MOST_LISTED:
        found = _nth(difference(a[:, None], b).ravel(), _places(total, cut))
    else:
        found = _nth_sums(a, np.sort(-b), np.zeros(len(a), dtype=np.intp), _places(total, cut))
    above, _, below = tally(a, b, paired=False)
    found = _estimate(found, cut, np.abs(np.concatenate([a, b])))
    return Size._make([*found.tolist(), (above - below) / total])


def spread_size(a: Floats, b: Floats, alpha: float) -> Size:
    """The ratio of the variances, its F interval, and the log of the standard deviations' ratio."""
    if not (spread(a) and spread(b)):
        return Size(*[math.nan] * 4)
    ratio = (spread(a) / spread(b)) ** 2
    low, high = ratio / scipy.special.fdtri(len(a) - 1, len(b) - 1, [1 - alpha / 2, alpha / 2])
    return Size(ratio, float(low), float(high), math.log(ratio) / 2)


def tally(a: Floats, b: Floats, *, paired: bool) -> tuple[int, int, int]:
    """How often a is above, level with and below b: in each block, or in all pairs of runs."""
    if paired:
        d = difference(a, b)
        above, below = int(np.count_nonzero(d > 0)), int(np.count_nonzero(d < 0))
        return above, len(d) - above - below, below
    groups = tie_groups(np.concatenate([a, b]))
    x, y = groups[: len(a)], np.sort(groups[len(a) :])
    above, not_below = int(y.searchsorted(x).sum()), int(y.searchsorted(x, "right").sum())
    return above, not_below - above, len(a) * len(b) - not_below


def _ratio(value: float, unit: float) -> float:
    if not value:
        return 0.0
    return value / unit if unit else math.nan


def _cohen_g(d: Floats) -> float:
    return _ratio(float(np.sign(d).sum()), 2.0 * int(np.count_nonzero(d)))


def _places(count: int, cut: int) -> list[int]:
    """Where the two middle values and the two ends of the interval stand among sorted values."""
    return [(count - 1) // 2, count // 2, max(cut, 1) - 1, count - max(cut, 1)]


def _estimate(found: Floats, cut: int, scale: Floats) -> Floats:
    """The median and its interval, which has no ends if there are too few runs to cut any off."""
    typical = np.sort(scale)[..., [(scale.shape[-1] - 1) // 2]]
    ends = found[..., 2:] if cut else np.zeros_like(found[..., 2:]) + np.array([-np.inf, np.inf])
    return denoised(np.concatenate([found[..., :2].mean(-1, keepdims=True), ends], -1), typical)


def _nth(values: Floats, places: list[int]) -> Floats:
    """The values at `places` in rising order. Only the stretch between those is sorted."""
    low, high = min(places), max(places)
    values.partition(low)
    values[low:].partition(high - low)
    values[low:high].sort()
    return values[places]


def _nth_sums(x: Floats, y: Floats, first: Integers, places: list[int]) -> Floats:
    """The values at `places` among all sorted x[i] + y[j] with j ≥ first[i], for a sorted y."""
    found = []
    for place in places:
        low, high = x.min() + y[0], x.max() + y[-1]
        for _ in range(80):
            middle = (low + high) / 2
            count = np.maximum(y.searchsorted(middle - x, "right") - first, 0).sum()
            low, high = (low, middle) if count > place else (middle, high)
        found.append(high)
    return denoised(found, 1e-6 * (np.abs(x).max() + np.abs(y).max()))


@lru_cache(maxsize=64)
def _critical_u(n: int, m: int, alpha: float) -> int:
    """How many values 0, 1, 2 … of Mann and Whitney's U are significant, with no ties."""
    if n * n * m > 200_000:
        deviation = math.sqrt(n * m * (n + m + 1) / 12)
        return max(0, int(n * m / 2 + scipy.special.ndtri(alpha / 2) * deviation + 0.5))
    # The coefficients of a Gaussian binomial, in whole numbers, as floats would cancel.
    counts = [1] + [0] * (n * m // 2)
    for i in range(1, n + 1):
        for u in range(len(counts) - 1, m + i - 1, -1):
            counts[u] -= counts[u - m - i]
        for u in range(i, len(counts)):
            counts[u] += counts[u - i]
    chances = np.cumsum(np.array(counts, dtype=float)) / float(math.comb(n + m, n))
    return int(np.sum(chances <= alpha / 2))
