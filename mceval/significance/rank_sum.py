"""Tests on unrelated runs that assume no distribution: Mann–Whitney and Kruskal–Wallis.

If the candidates do not differ, every way to deal the pooled ranks out among them is as likely.
"""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.significance.outcome import PERMUTATIONS, Computed, Outcome, sign_of
from mceval.significance.ranks import Integers, doubled_ranks, in_fixed_order, sample

# Additions spent on one exact p-value: enough for 52 runs against 52, or more with many ties.
MOST_WORK = 5e7
FEW_RUNS = 5
MOST_PERMUTED = 1000


def mann_whitney(a: ArrayLike, b: ArrayLike) -> Outcome:
    """The Mann–Whitney test, exact with ties up to about 50 runs each.

    The statistic U counts the pairs of runs with a > b, and half of those that tie. The p-value
    is the chance of a U at least as far from its mean. Larger samples get the normal
    approximation with corrections for ties and continuity, unless most of their values tie.
    """
    x, y = sample(a), sample(b)
    n, m = len(x), len(y)
    twice = doubled_ranks(np.concatenate([x, y]))
    excess = int(twice[:n].sum()) - n * (n + m + 1)
    null = _distances(tuple(np.sort(twice).tolist()), min(n, m))
    computed: Computed = "exact"
    if null is None:
        variance = n * m / (n + m - 1) * twice.var()
        z = max(0, abs(excess) - 1) / math.sqrt(variance)
        pvalue, floor, computed = 2 * float(scipy.special.ndtr(-z)), 0.0, "approximate"
    else:
        distance, tail = null
        pvalue, floor = float(tail[np.searchsorted(distance, abs(excess))]), float(tail[-1])
    statistic = (excess + n * m) / 2
    return Outcome("mann-whitney", statistic, pvalue, computed, sign_of(excess), floor)


def kruskal_wallis(samples: Iterable[ArrayLike], *, seed: int = 0) -> Outcome:
    """The Kruskal–Wallis test, corrected for ties.

    The p-value comes from χ², or by permutation where some candidate has fewer than 5 runs.
    """
    groups = [sample(values) for values in samples]
    if len(groups) < 2:
        raise InputError("The Kruskal–Wallis test needs two or more samples.")
    total = sum(map(len, groups))
    pooled = doubled_ranks(np.concatenate(groups)) - (total + 1)
    parts = np.split(pooled, np.cumsum([len(group) for group in groups])[:-1])
    ordered = in_fixed_order(parts)
    sizes = np.array([len(part) for part in ordered])
    starts, centred = sizes.cumsum() - sizes, np.concatenate(ordered).astype(float)
    details = {"df": len(groups) - 1.0}
    if not centred.any():
        return Outcome("kruskal-wallis", 0.0, 1.0, "exact", details=details)

    def h(dealt: Floats) -> Floats:
        between = (np.add.reduceat(dealt, starts, axis=-1) ** 2 / sizes).sum(axis=-1)
        return np.asarray((total - 1) * between / (centred @ centred))

    statistic = float(h(centred))
    if sizes.min() >= FEW_RUNS or total > MOST_PERMUTED:
        pvalue = float(scipy.special.chdtrc(len(groups) - 1, statistic))
        return Outcome("kruskal-wallis", statistic, pvalue, "approximate", details=details)
    deals = math.factorial(total) // math.prod(map(math.factorial, sizes.tolist()))
    pvalue = scipy.stats.permutation_test(
        np.split(centred, starts[1:]),
        lambda *parts, axis: h(np.concatenate(parts, axis=axis)),
        vectorized=True,
        n_resamples=PERMUTATIONS,
        batch=2000,
        alternative="greater",
        rng=seed,
    ).pvalue
    computed: Computed = "exact" if deals <= PERMUTATIONS else "permutation"
    return Outcome("kruskal-wallis", statistic, float(pvalue), computed, details=details)


@lru_cache(maxsize=64)
def _distances(pooled: tuple[int, ...], n: int) -> tuple[Integers, Floats] | None:
    """How far n of these doubled ranks can sum from their mean, and the chance of that or more.

    The commonest rank stays out of the table, since only the number drawn of it matters. That
    keeps the worst case for the normal curve, many runs of which most tie, within reach.
    """
    twice = np.array(pooled)
    common = int(np.bincount(twice).argmax())
    others = twice[twice != common]
    if not len(others):
        return np.zeros(1, dtype=np.intp), np.ones(1)
    unit = int(np.gcd.reduce(others - others[0])) or 1
    steps, most = (others - others[0]) // unit, min(n, len(others))
    width = int(steps[-most:].sum()) + 1
    if width > 1 and (len(steps) * most * width > MOST_WORK or len(steps) > 1000):
        return None
    drawn = np.arange(max(0, n - (len(twice) - len(others))), most + 1)
    counts = _counts(steps, int(drawn[0]), most) if width > 1 else np.ones((len(drawn), 1))
    chance_drawn = scipy.stats.hypergeom.pmf(drawn, len(twice), len(others), n)
    chances = counts * (chance_drawn / counts.sum(axis=1))[:, None]
    row, column = np.nonzero(counts)
    sums = column * unit + drawn[row] * others[0] + (n - drawn[row]) * common
    distance, place = np.unique(np.abs(sums - n * (len(twice) + 1)), return_inverse=True)
    tail = np.bincount(place, chances[row, column])[::-1].cumsum()[::-1]
    return distance, tail / tail[0]


def _counts(steps: Integers, least: int, most: int) -> Floats:
    """How many subsets of the rising `steps` have each size, from least to most, and each sum."""
    counts = np.zeros((most + 1, int(steps[-most:].sum()) + 1))
    counts[0, 0] = 1.0
    for done, step in enumerate(steps.tolist()):
        # Only these sizes can exist yet and still grow to `least`.
        low, high = max(0, least - (len(steps) - done)), min(done + 1, most)
        reach = int(steps[done - high + 1 : done].sum()) + 1
        counts[low + 1 : high + 1, step : step + reach] += counts[low:high, :reach]
    return counts[least:]
