"""Tries that differ as wholes, as the seeds of a training do.

Tries as a rule are noise within a case, and average out over the cases. But if one seed is better
on all cases, more cases do not average that out: only more seeds do.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from mceval.base.tolerance import Floats, difference
from mceval.estimates.estimate import Estimate

# How surely the runs must be shown to differ. Seeds are expected to, and other tries are not.
LEVELS = {"seeds": 0.5, "tries": 0.02}
MOST_RUNS = 20  # are enough to show how runs vary
AS_WHOLES = (
    "Some candidates' runs differ as wholes, as seeds of training do. Their intervals allow for "
    "that, and only more runs narrow it."
)


def with_runs(estimate: Estimate, each: Sequence[Estimate], runs: int, level: float) -> Estimate:
    """Widened by the variance between `each` run's estimate, less what the cases explain of it."""
    if len(each) < 2:
        return estimate
    values, df = np.array([one.value for one in each]), len(each) - 1
    between = float(np.sum(difference(values, values.mean()) ** 2)) / df
    noise = _noise(each)
    units = max(int(np.count_nonzero(each[0].influence)) - 1, 1)
    if between <= max(float(scipy.special.fdtri(df, df * units, 1 - level)), 1) * noise:
        return estimate
    error = float(np.sqrt((between - noise) / runs))
    low, middle, high = estimate.quantile(np.array([0.1587, 0.5, 0.8413])).tolist()

    def quantile(chance: Floats) -> Floats:
        t = scipy.special.stdtrit(df, chance)
        wider = middle + np.sign(t) * np.hypot(estimate.quantile(chance) - middle, t * error)
        return np.asarray(np.clip(wider, *(estimate.ends or (-np.inf, np.inf))))

    influence = estimate.direction * (high - low) / 2
    own = float(np.sqrt(max((high - low) ** 2 / 4 - influence @ influence, 0) + error**2))
    widened = replace(estimate, quantile=quantile, influence=influence, own=own)
    return replace(widened, df=None, count=None, remark=AS_WHOLES)


def _noise(each: Sequence[Estimate]) -> float:
    """The variance between the runs that comes of chance within the cases."""
    errors = np.array([np.ptp(one.interval(0.6827)) / 2 for one in each])
    pulls = np.array([one.direction for one in each]) * errors[:, None]
    alone = np.maximum(errors**2 - np.sum(pulls**2, axis=1), 0)
    return float(pulls.var(axis=0, ddof=1).sum() + alone.mean())
