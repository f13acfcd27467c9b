"""The exact binomial test, and the confidence bounds that invert it (Clopper and Pearson, 1934).

Of n trials at the rate p, at least k succeed with probability I_p(k, n − k + 1), the regularized
incomplete beta function. That form also takes fractional counts, such as an effective sample size.
All arguments broadcast, and successes lie between 0 and the number of trials.
"""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mceval.base.tolerance import Floats


def p_value(successes: ArrayLike, trials: ArrayLike, rate: ArrayLike) -> Floats:
    """The probability of at least so many successes, if the true rate is `rate`."""
    k, n, p = _floats(successes, trials, rate)
    return np.where(k <= 0, 1.0, scipy.special.betainc(k, n - k + 1, p))


def lower_bound(successes: ArrayLike, trials: ArrayLike, confidence: ArrayLike) -> Floats:
    """The one-sided lower confidence bound on the rate. It is 0 if nothing succeeded."""
    k, n, level = _floats(successes, trials, confidence)
    return np.where(k <= 0, 0.0, scipy.special.betaincinv(k, n - k + 1, 1 - level))


def upper_bound(successes: ArrayLike, trials: ArrayLike, confidence: ArrayLike) -> Floats:
    """The one-sided upper confidence bound on the rate. It is 1 if nothing failed."""
    k, n, level = _floats(successes, trials, confidence)
    return np.where(k >= n, 1.0, scipy.special.betaincinv(k + 1, n - k, level))


def interval(successes: ArrayLike, trials: ArrayLike, confidence: float) -> tuple[Floats, Floats]:
    """The two-sided confidence interval, with equal tails."""
    one_sided = (1 + confidence) / 2
    return lower_bound(successes, trials, one_sided), upper_bound(successes, trials, one_sided)


def _floats(*values: ArrayLike) -> list[Floats]:
    return [np.asarray(value, dtype=float) for value in values]
