"""The t-tests: paired, corrected for overlapping splits, Welch's, and 5×2cv.

Each divides a mean difference by its standard error. Where the differences do not vary, that is
x/0, and "p = 0" from three runs would be absurd. An exact rank test answers in its place.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats, difference
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.rank_sum import mann_whitney
from mceval.significance.ranks import denoised, deviations, differences, sample
from mceval.significance.signed_rank import sign_test


@dataclass(frozen=True)
class MeanDifference:
    """A mean difference, its standard error and the degrees of freedom of that error."""

    mean: float
    error: float
    df: float

    def __neg__(self) -> "MeanDifference":
        return replace(self, mean=-self.mean)

    def interval(self, alpha: float = 0.05) -> tuple[float, float]:
        """The 1 − alpha confidence interval; undefined if the values do not vary."""
        if not self.error:
            return math.nan, math.nan
        half = -float(scipy.special.stdtrit(self.df, alpha / 2)) * self.error
        return self.mean - half, self.mean + half

    def below(self, value: float) -> float:
        """The posterior probability that the difference is less than this."""
        if not self.error:
            return float(self.mean < value)
        return float(scipy.special.stdtr(self.df, (value - self.mean) / self.error))

    def test(self, name: str) -> Outcome:
        """The two-sided t-test against a difference of 0."""
        t = self.mean / self.error if self.mean else 0.0
        pvalue = 2 * float(scipy.special.stdtr(self.df, -abs(t)))
        return Outcome(name, t, pvalue, "parametric", sign_of(t), details={"df": self.df})


def paired_difference(a: ArrayLike, b: ArrayLike, overlap: float = 0.0) -> MeanDifference:
    """The mean of a − b, with the variance s² × (1/n + overlap) of Nadeau and Bengio (2003)."""
    if not 0 <= overlap < math.inf:
        raise InputError(f"The overlap is n_test / n_train, so it cannot be {overlap}.")
    d, scale = differences(a, b, least=2)
    error = spread(d, scale) * math.sqrt(1 / len(d) + overlap)
    return MeanDifference(float(denoised(d.mean(), scale.mean())), error, len(d) - 1.0)


def unpaired_difference(a: ArrayLike, b: ArrayLike) -> MeanDifference:
    """The difference of the means of two unrelated samples."""
    x, y = sample(a, least=2), sample(b, least=2)
    errors = spread(x) / math.sqrt(len(x)), spread(y) / math.sqrt(len(y))
    return unrelated(float(difference(x.mean(), y.mean())), errors, (len(x) - 1, len(y) - 1))


def unrelated(gap: float, errors: tuple[float, float], df: tuple[float, float]) -> MeanDifference:
    """The difference of two unrelated estimates, with Welch and Satterthwaite's df."""
    error = math.hypot(*errors)
    share = (errors[0] / error) ** 2 if error else 0.5
    inverse = share**2 / df[0] + (1 - share) ** 2 / df[1]
    return MeanDifference(gap, error, 1 / inverse if inverse else math.inf)


def spread(values: Floats, scale: Floats | None = None) -> float:
    """The sample standard deviation, and exactly 0 where only float noise varies."""
    return math.hypot(*deviations(values, scale).tolist()) / math.sqrt(len(values) - 1)


def paired_t(a: ArrayLike, b: ArrayLike) -> Outcome:
    """The paired t-test. It takes the pairs to be independent of each other."""
    found = paired_difference(a, b)
    return sign_test(a, b) if found.mean and not found.error else found.test("paired-t")


def corrected_t(a: ArrayLike, b: ArrayLike, overlap: float) -> Outcome:
    """The corrected resampled t-test, for splits of one data set; overlap is n_test / n_train."""
    found = paired_difference(a, b, overlap)
    return sign_test(a, b) if found.mean and not found.error else found.test("corrected-t")


def welch_t(a: ArrayLike, b: ArrayLike) -> Outcome:
    """Welch's t-test, for unrelated runs whose variances may differ."""
    found = unpaired_difference(a, b)
    return mann_whitney(a, b) if found.mean and not found.error else found.test("welch")


def five_by_two_t(a: ArrayLike, b: ArrayLike) -> Outcome:
    """Dietterich's (1998) 5×2cv t-test, on ten values ordered by run and then by fold.

    Its numerator is the difference on the first fold alone.
    """
    d, error = _five_by_two(a, b)
    if d.any() and not error:
        return sign_test(a, b)
    return MeanDifference(float(d[0]), error, 5.0).test("5x2cv")


def five_by_two_f(a: ArrayLike, b: ArrayLike) -> Outcome:
    """Alpaydin's (1999) combined 5×2cv F-test, which uses all ten differences."""
    d, error = _five_by_two(a, b)
    if d.any() and not error:
        return sign_test(a, b)
    f = float(np.mean((d / error) ** 2)) if error else 0.0
    pvalue = float(scipy.special.fdtrc(10, 5, f))
    direction = sign_of(paired_difference(np.ravel(a), np.ravel(b)).mean)
    return Outcome("5x2cv-f", f, pvalue, "parametric", direction, details={"df": 10, "df_error": 5})


def _five_by_two(a: ArrayLike, b: ArrayLike) -> tuple[Floats, float]:
    """The ten differences, and the root of the mean variance between the two folds of a run."""
    d, scale = differences(np.ravel(a), np.ravel(b))
    if len(d) != 10:
        raise InputError(f"A 5×2cv test needs 5 runs of 2 folds, not {len(d)} values.")
    within = map(spread, d.reshape(5, 2), scale.reshape(5, 2))
    return d, math.hypot(*within) / math.sqrt(5)
