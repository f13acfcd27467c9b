"""Corrections for testing many pairs at once.

All but Benjamini–Hochberg hold the family-wise Type I error rate to α. That one holds the
expected share of such errors among the significant results to α.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from mceval.base.errors import InputError, choose
from mceval.base.tolerance import Floats

CORRECTIONS = {
    "holm": "Holm's correction",
    "shaffer": "Shaffer's static correction",
    "hochberg": "Hochberg's correction",
    "bh": "the Benjamini–Hochberg correction",
    "bonferroni": "Bonferroni's correction",
    "none": "no correction",
}


def find_correction(name: str) -> str:
    """The correction that `name` spells."""
    found = choose(name, [*CORRECTIONS, "benjamini-hochberg"], "correction")
    return found if found in CORRECTIONS else "bh"


def adjust(pvalues: ArrayLike, correction: str = "holm") -> Floats:
    """Adjusted p-values, to be compared with α as they stand.

    Args:
        pvalues: One for each test. Shaffer's correction needs those of all pairs.
        correction: ``holm``, ``shaffer``, ``hochberg``, ``bh``, ``bonferroni`` or ``none``.
    """
    correction = find_correction(correction)
    p = np.asarray(pvalues, dtype=float)
    if p.ndim != 1 or not ((p >= 0) & (p <= 1)).all():
        raise InputError("A correction needs a flat list of p-values between 0 and 1.")
    order, m = np.argsort(p, kind="stable"), len(p)
    left = np.arange(m, 0, -1)
    factors = {"bh": m / left[::-1], "bonferroni": m, "none": 1}.get(correction, left)
    scaled = p[order] * (_could_be_true(m) if correction == "shaffer" else factors)
    if correction in ("hochberg", "bh"):  # step up, from the largest p-value
        rising = np.minimum.accumulate(scaled[::-1])[::-1]
    else:
        rising = np.maximum.accumulate(scaled)
    return np.asarray(np.minimum(rising, 1.0)[np.argsort(order)])


@lru_cache(maxsize=4)
def _could_be_true(m: int) -> tuple[int, ...]:
    """The most of the m pairs that can still be alike after 0, 1, 2 … were shown to differ.

    Being alike is transitive, so only some numbers of pairs can be (Shaffer 1986): a group of j
    alike candidates brings j(j − 1)/2. Bit t of `possible[i]` says that i candidates allow t.
    """
    k = (1 + math.isqrt(1 + 8 * m)) // 2
    if math.comb(k, 2) != m:
        raise InputError(f"Shaffer's correction needs the p-values of all pairs, and got {m}.")
    possible = [1] + [0] * k
    for i in range(1, k + 1):
        for j in range(1, i + 1):
            possible[i] |= possible[i - j] << math.comb(j, 2)
    return tuple((possible[k] & ((2 << left) - 1)).bit_length() - 1 for left in range(m, 0, -1))
