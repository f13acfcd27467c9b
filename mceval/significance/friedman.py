"""Friedman's test on a table of blocks × candidates, and the post-hoc tests on its mean ranks.

Candidates are ranked within each block. If they do not differ, every order within a block is as
likely. The formulas follow Demšar (2006), with the usual correction for ties.
"""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mceval.base.tolerance import Floats
from mceval.significance.outcome import PERMUTATIONS, Computed, Outcome, sign_of
from mceval.significance.ranks import Integers, blocks, doubled_ranks, in_fixed_order

FEW_BLOCKS = 10  # with fewer blocks that are not all tied, χ² is too rough
MOST_STATES = 200_000
MOST_PERMUTED = 300  # candidates; with more, χ² is close however few the blocks


def friedman(values: ArrayLike, *, tie_correction: bool = True, seed: int = 0) -> Outcome:
    """Friedman's test, with Iman and Davenport's F and Kendall's W among its details.

    With fewer than 10 informative blocks the p-value is exact or, where there are too many
    orders to count, comes from 19,999 seeded permutations. Otherwise it comes from χ².
    """
    twice = doubled_ranks(blocks(values))
    n, k = twice.shape
    centred = twice - (k + 1)
    informative = centred[centred.any(axis=1)]
    if not len(informative):
        return Outcome("friedman", 0.0, 1.0, "exact", details={"df": k - 1})
    observed = int(np.sum(centred.sum(axis=0) ** 2))
    total = int(np.sum(centred**2)) if tie_correction else n * k * (k * k - 1) // 3
    statistic = (k - 1) * observed / total
    # All blocks in perfect agreement leave F nothing to divide by.
    f = (n - 1) * observed / (n * total - observed) if n * total > observed else math.inf
    f_pvalue = float(scipy.special.fdtrc(k - 1, (k - 1) * (n - 1), f))
    details = {
        "df": k - 1,
        "kendall_w": statistic / (n * (k - 1)),
        "iman_davenport": f,
        "iman_davenport_pvalue": f_pvalue if f < math.inf else math.nan,
    }
    if len(informative) < FEW_BLOCKS and k <= MOST_PERMUTED:
        pvalue, computed = _counted(informative, observed, seed)
    else:
        pvalue, computed = float(scipy.special.chdtrc(k - 1, statistic)), "approximate"
    return Outcome("friedman", statistic, pvalue, computed, details=details)


def iman_davenport(values: ArrayLike, *, tie_correction: bool = True, seed: int = 0) -> Outcome:
    """Iman and Davenport's F, a less conservative form of Friedman's statistic.

    F rises with Friedman's statistic, so the two share any exact or permutation p-value.
    """
    n, k = blocks(values).shape
    found = friedman(values, tie_correction=tie_correction, seed=seed)
    f = found.details.get("iman_davenport", 0.0)
    approximate = found.computed == "approximate" and f < math.inf
    pvalue = found.details["iman_davenport_pvalue"] if approximate else found.pvalue
    details = {"df": k - 1, "df_error": (k - 1) * (n - 1), "friedman": found.statistic}
    return replace(found, test="iman-davenport", statistic=f, pvalue=pvalue, details=details)


def rank_error(k: int, n: int) -> float:
    """The standard error of a difference in mean rank, with k candidates and n blocks."""
    return math.sqrt(k * (k + 1) / (6 * n))


def mean_rank_z(name: str, gap: float, k: int, n: int) -> Outcome:
    """The z-test of a difference in mean rank, before any correction."""
    z, largest = gap / rank_error(k, n), (k - 1) / rank_error(k, n)
    pvalue, floor = (2 * scipy.special.ndtr([-abs(z), -largest])).tolist()
    return Outcome(name, z, pvalue, "approximate", sign_of(z), floor)


def nemenyi(pvalues: ArrayLike, k: int) -> Floats:
    """Nemenyi's p-values, from those of the z-tests: the range of k means allows for all pairs."""
    p, place = np.unique(np.asarray(pvalues, dtype=float), return_inverse=True)
    q = -math.sqrt(2) * scipy.special.ndtri(np.maximum(p, 1e-300) / 2)
    adjusted = scipy.stats.studentized_range.sf(q, k, np.inf)
    # SciPy's integral is noise far out in the tail, where Bonferroni's bound is all but exact.
    bound = np.minimum(1.0, p * math.comb(k, 2))
    return np.asarray(np.where(bound < 1e-9, bound, np.clip(adjusted, p, bound))[place])


def critical_difference(k: int, n: int, *, alpha: float = 0.05, baseline: bool = False) -> float:
    """The smallest significant gap in mean rank: Nemenyi's, or Bonferroni–Dunn's to a baseline."""
    if baseline:
        return -float(scipy.special.ndtri(alpha / (2 * (k - 1)))) * rank_error(k, n)
    q = float(scipy.stats.studentized_range.ppf(1 - alpha, k, np.inf))
    return q / math.sqrt(2) * rank_error(k, n)


def _counted(centred: Integers, observed: int, seed: int) -> tuple[float, Computed]:
    """The chance that rank sums spread as far as `observed`, over all orders within blocks."""
    rows = np.array(in_fixed_order(list(centred)))
    if (exact := _rank_sums(rows)) is not None:
        sums, ways = exact
        return float(ways[(sums**2).sum(axis=1) >= observed].sum() / ways.sum()), "exact"
    rng = np.random.default_rng(seed)
    sums = np.zeros((PERMUTATIONS, rows.shape[1]), dtype=np.intp)
    for row in rows:
        sums += rng.permuted(np.tile(row, (PERMUTATIONS, 1)), axis=1)
    extreme = int(((sums**2).sum(axis=1) >= observed).sum())
    return (extreme + 1) / (PERMUTATIONS + 1), "permutation"


def _rank_sums(rows: Integers) -> tuple[Integers, Floats] | None:
    """Each possible set of rank sums and the number of ways to it, or None if too many."""
    k = rows.shape[1]
    sums = rows[:1]
    ways: Floats = np.ones(1)
    for row in rows[1:]:
        if len(sums) * math.factorial(k) > MOST_STATES:
            return None
        orders = np.array(sorted(set(permutations(row.tolist()))))
        # The statistic ignores who has which sum, so sorted sums merge many states into one.
        grown = np.sort((sums[:, None] + orders).reshape(-1, k))
        codes = grown @ (2 * k * len(rows)) ** np.arange(k)
        _, first, state = np.unique(codes, return_index=True, return_inverse=True)
        sums, ways = grown[first], np.bincount(state, np.repeat(ways, len(orders))).astype(float)
    return sums, ways
