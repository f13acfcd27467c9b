"""Tests on paired values that assume no distribution: Wilcoxon's, the sign test and McNemar's.

If two candidates do not differ, each difference is as likely to be positive as negative. So the
p-value is a count: the share of the 2ⁿ ways to sign the differences that are as lopsided as ours.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from mceval.base.errors import InputError, choose
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.significance.outcome import Computed, Outcome, sign_of
from mceval.significance.ranks import Integers, differences, doubled_ranks

Zeros = Literal["drop", "pratt", "split"]

# Counting takes time in n³. Past this many differences the normal curve is close.
MOST_EXACT = 300
TOGETHER = 32  # pairs at a time: few enough for their counts to stay in the processor's cache


def wilcoxon(a: ArrayLike, b: ArrayLike, *, zeros: str = "drop") -> Outcome:
    """Wilcoxon's signed-rank test, exact with ties up to 300 non-zero differences.

    The statistic is the smaller of the sums of the positive and of the negative ranks.

    Args:
        a: The first candidate's values.
        b: The second's, in the same order.
        zeros: ``drop`` ranks only the non-zero differences. ``pratt`` ranks the zeros too and
            then leaves them out. ``split`` gives half of their ranks to each side, which moves
            the statistic but leaves Pratt's p-value, since a zero has no sign to flip.
    """
    zeros = choose(zeros, get_args(Zeros), "way to treat zero differences called")
    d, scale = differences(a, b)
    return wilcoxon_of_ranks(signed_ranks(d[None], scale[None], zeros), zeros)[0]


def signed_ranks(d: Floats, scale: Floats, zeros: str = "drop") -> Integers:
    """Twice the rank of each difference by its size, with its sign. A row is one pair."""
    twice = doubled_ranks(np.where(d == 0, -np.inf, np.abs(d)), scale)
    if zeros == "drop":
        twice -= 2 * (d == 0).sum(axis=1, keepdims=True)
    return np.sign(d).astype(np.intp) * twice


def wilcoxon_of_ranks(signed: Integers, zeros: str) -> list[Outcome]:
    """Wilcoxon's test of each row of `signed_ranks`."""
    twice = np.sort(np.abs(signed))
    positive, negative = signed.clip(min=0).sum(axis=1), -signed.clip(max=0).sum(axis=1)
    tails = _lower_tails(twice, np.minimum(positive, negative))
    sums, outcomes = np.array([positive, negative]).T / 2, []
    for (plus, minus), tail, row in zip(sums.tolist(), tails.tolist(), twice, strict=True):
        n = int(np.count_nonzero(row))
        split = math.comb(len(row) - n + 1, 2) / 2 if zeros == "split" else 0
        computed: Computed = "exact" if n <= MOST_EXACT or row[-n] == row[-1] else "approximate"
        found = min(plus, minus) + split, min(1.0, 2 * tail), computed, sign_of(plus - minus)
        details = {"positive": plus, "negative": minus}
        outcomes.append(Outcome("wilcoxon", *found, min(1.0, 2.0 ** (1 - n)), details))
    return outcomes


def sign_test(a: ArrayLike, b: ArrayLike) -> Outcome:
    """The exact sign test, with ties dropped. The statistic counts the places where a > b."""
    d, _ = differences(a, b)
    above, below = int((d > 0).sum()), int((d < 0).sum())
    pvalue = min(1.0, 2 * _binomial_tail(min(above, below), above + below))
    floor = min(1.0, 2.0 ** (1 - above - below))
    return Outcome("sign", float(above), pvalue, "exact", sign_of(above - below), floor)


def mcnemar(a: ArrayLike, b: ArrayLike, *, truth: ArrayLike | None = None) -> Outcome:
    """McNemar's exact test of two classifiers on the same test cases.

    It is the sign test on the cases that just one of them gets right, and the statistic counts
    those that only the first does.

    Args:
        a: The first classifier's predictions; or, without `truth`, 1 where it is right, else 0.
        b: The same for the second.
        truth: The true labels.
    """
    x, y = np.asarray(a), np.asarray(b)
    if truth is not None:
        labels = np.asarray(truth)
        if not x.shape == y.shape == labels.shape:
            raise InputError("McNemar's test needs one prediction of each classifier for a label.")
        if not any(
            np.isin(predicted.astype(object), labels.astype(object)).any() for predicted in (x, y)
        ):
            raise InputError("No prediction is one of the true labels. Code both in the same way.")
        x, y = x == labels, y == labels
    if not (((x == 0) | (x == 1)).all() and ((y == 0) | (y == 1)).all()):
        raise InputError(
            "McNemar's test needs a row for each test case, with 1 where the prediction is right "
            f"and 0 where it is wrong. For other values, use {option('test', 'sign')} or "
            f"{option('test', 'wilcoxon')}."
        )
    return replace(sign_test(x, y), test="mcnemar")


@lru_cache(maxsize=64)
def critical_sum(n: int, alpha: float) -> int:
    """How many rank sums 0, 1, 2 … are significant at `alpha`, for n differences with no ties."""
    if n > MOST_EXACT:
        spread = math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
        return max(0, int(n * (n + 1) / 4 + scipy.special.ndtri(alpha / 2) * spread + 0.5))
    chances = _subset_counts(np.arange(1, n + 1)[None], n * (n + 1) // 4)[0].cumsum() / 2.0**n
    return int(np.searchsorted(chances, alpha / 2, side="right"))


def _lower_tails(twice: Integers, totals: Integers) -> Floats:
    """For each row of rising ranks, the chance that a random subset sums to at most its total."""
    unit = np.gcd.reduce(twice, axis=1).clip(min=1)
    steps, totals, sizes = twice // unit[:, None], totals // unit, np.count_nonzero(twice, axis=1)
    steps, tails = np.pad(steps, ((0, 0), (1, 0))), np.empty(len(steps))  # no half may be empty
    for row in np.flatnonzero(sizes > MOST_EXACT):
        own = steps[row].astype(float)
        if own[-1] == 1:
            tails[row] = _binomial_tail(totals[row], sizes[row])
        else:
            tails[row] = scipy.special.ndtr((2 * totals[row] - own.sum()) / math.sqrt(own @ own))
    # Rows with like totals go together, as no larger sum needs counting.
    exact = sorted(np.flatnonzero(sizes <= MOST_EXACT), key=totals.__getitem__)
    for start in range(0, len(exact), TOGETHER):
        rows = exact[start : start + TOGETHER]
        own, most = steps[rows, -max(2, sizes[rows].max()) :], totals[rows].max()
        # Two tables of half the ranks are quicker to fill than one, and a dot product joins them.
        first, second = _subset_counts(own[:, ::2], most), _subset_counts(own[:, 1::2], most)
        for row, counts, at_most in zip(rows, first, second.cumsum(axis=1), strict=True):
            total = totals[row]
            tails[row] = counts[: total + 1] @ at_most[total::-1] / 2.0 ** own.shape[1]
    return tails


def _subset_counts(steps: Integers, most: int) -> Floats:
    """How many subsets of each row have each sum, up to `most`.

    They are the coefficients of the product of all (1 + x^step), so a step adds a shifted copy.
    """
    if len(steps) > 1 and (steps == steps[0]).all():  # as without ties
        return _subset_counts(steps[:1], most).repeat(len(steps), axis=0)
    ends = np.minimum(steps.cumsum(axis=1).max(axis=0), most) + 1
    margin, rows = steps.max(), np.arange(len(steps))  # zeros in front, to shift in
    counts = np.zeros((len(steps), margin + most + 1))
    counts[:, margin] = 1.0
    shifted = sliding_window_view(counts, ends[-1], axis=1)
    with np.errstate():  # which puts NumPy's buffer size back
        np.setbufsize(256)  # with a larger one, it would copy the rows before it adds them
        for start, end in zip(margin - steps.T, ends.tolist(), strict=True):
            counts[:, margin : margin + end] += shifted[rows, start, :end]
    return counts[:, margin:]


def _binomial_tail(k: int, n: int) -> float:
    """The chance of at most k heads in n fair tosses; in whole numbers while that is quick."""
    if n <= 64:
        return sum(math.comb(n, i) for i in range(k + 1)) / 2.0**n
    return float(scipy.special.betainc(n - k, k + 1, 0.5))
