"""The two things called an F-test: the analysis of variance, and the ratio of two variances."""

import math
from collections.abc import Iterable

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mceval.base.errors import InputError
from mceval.base.tolerance import difference
from mceval.significance.friedman import friedman
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.rank_sum import kruskal_wallis
from mceval.significance.ranks import blocks, denoised, deviations, sample
from mceval.significance.t_tests import spread


def anova(samples: Iterable[ArrayLike], *, seed: int = 0) -> Outcome:
    """One-way ANOVA: the variance between the candidates' means over that within their runs.

    It takes the runs to be unrelated and normal, with one common variance. If no candidate's
    runs vary, the Kruskal–Wallis test answers instead.
    """
    groups = [sample(values, least=2) for values in samples]
    if len(groups) < 2:
        raise InputError("ANOVA needs two or more samples.")
    within = sum(float(np.sum(deviations(group) ** 2)) for group in groups)
    if not within:
        return kruskal_wallis(groups, seed=seed)
    grand = np.concatenate(groups).mean()
    between = sum(len(group) * float(difference(group.mean(), grand)) ** 2 for group in groups)
    df, df_error = len(groups) - 1, sum(map(len, groups)) - len(groups)
    f = (between / df) / (within / df_error)
    details = {"df": df, "df_error": df_error, "eta_squared": between / (between + within)}
    pvalue = float(scipy.special.fdtrc(df, df_error, f))
    return Outcome("anova", f, pvalue, "parametric", details=details)


def repeated_measures_anova(values: ArrayLike, *, seed: int = 0) -> Outcome:
    """ANOVA on a table of blocks × candidates, with each block's own level taken out.

    The p-value assumes sphericity: that the difference of every pair has the same variance. The
    details hold Greenhouse and Geisser's epsilon and their p-value, which does not. If no
    difference varies, Friedman's test answers instead.
    """
    x = blocks(values)
    n, k = x.shape
    centred = x - x.mean(axis=1, keepdims=True)
    effects = denoised(centred.mean(axis=0), np.abs(x).mean())
    residuals = denoised(centred - effects, np.abs(x).max())
    error = float(np.sum(residuals**2))
    if not error:
        return friedman(x, seed=seed)
    df, df_error = k - 1, (k - 1) * (n - 1)
    f = (n * float(effects @ effects) / df) / (error / df_error)
    epsilon = 1 / (df * float(np.sum((np.linalg.svdvals(residuals) ** 2 / error) ** 2)))
    pvalue, robust = (float(scipy.special.fdtrc(e * df, e * df_error, f)) for e in (1, epsilon))
    details = {"df": df, "df_error": df_error, "epsilon": epsilon}
    details["greenhouse_geisser_pvalue"] = robust
    return Outcome("rm-anova", f, pvalue, "parametric", details=details)


def variance_f(a: ArrayLike, b: ArrayLike) -> Outcome:
    """The F-test of whether two unrelated samples vary as much: F = s²(a) / s²(b).

    It leans hard on normality. If either sample is constant, it is undefined and p is 1.
    """
    x, y = sample(a, least=2), sample(b, least=2)
    of_x, of_y = spread(x), spread(y)
    if not (of_x and of_y):
        return Outcome("variance-f", math.nan, 1.0, "undefined")
    f, df, df_error = (of_x / of_y) ** 2, len(x) - 1, len(y) - 1
    below, above = (float(p(df, df_error, f)) for p in (scipy.special.fdtr, scipy.special.fdtrc))
    pvalue = min(1.0, 2 * min(below, above))
    details = {"df": float(df), "df_error": float(df_error)}
    return Outcome("variance-f", f, pvalue, "parametric", sign_of(below - above), details=details)
