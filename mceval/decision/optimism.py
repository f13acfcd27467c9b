"""The winner's curse: how much better a candidate looks for having been chosen.

Add a little more noise to the results, choose again, and see how much of that noise the new winner
owes its place to. As many standard errors, scaled up to the whole noise, are taken to be in the
real winner's results. This is the bootstrap's correction for bias (for a search, Tsamardinos et
al., 2018), with draws in the place of resampled folds.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mceval.base.tolerance import Flags, Floats

# The share of a standard error that is added. The results hold one already, so with a whole one
# the choice would be made in far more noise than it really was.
ADDED = 0.5
FEW = 20  # rivals
FARTHEST = 4.0  # Student's t from two or three runs has no mean or no variance until it is cut


@dataclass(frozen=True)
class Outlook:
    """What to expect of the pick on new data, allowing for its having been chosen.

    Attributes:
        cef: Its expected CEF, in which a broken limit counts as 0.
        cef_interval: The central 95% interval of its true CEF.
        p_feasible: The probability that it meets every limit; across data sets, on a new one.
        means: Each criterion's value, in its own units.
    """

    cef: float
    cef_interval: tuple[float, float]
    p_feasible: float
    means: dict[str, float]


@dataclass(frozen=True, eq=False)
class Noise:
    """How draws × candidates × columns vary: their `error`, and each draw in such errors, `z`."""

    z: Floats
    error: Floats

    @classmethod
    def of(cls, draws: Floats, share: Floats | float = 1.0) -> Self:
        """With only this `share` of the draws' variance taken to be real."""
        places = (np.array([0.16, 0.5, 0.84]) * len(draws)).astype(int)
        low, middle, high = np.sort(draws, axis=0)[places]  # several times as fast as np.quantile
        error = (high - low) / 2
        z = np.clip((draws - middle) / np.where(error > 0, error, np.inf), -FARTHEST, FARTHEST)
        return cls(z - z.mean(axis=0), error * np.sqrt(share))

    def added_to(self, values: Floats) -> Floats:
        """The values with a little more noise, once for each draw."""
        return values + ADDED * self.z * self.error

    def optimism(self, scores: Floats, rivals: Flags, own: int) -> Floats:
        """The selection bias of `own`, given the `rivals`' scores in each draw of `added_to`.

        With few rivals the estimate is erratic, so it is never more than the luckiest would have,
        were they all truly equal. That bound would bias a large search, and there it fades.
        """
        z, winners = self.z.T[:, rivals].T, scores[:, rivals].argmax(axis=1)
        bias = z[np.arange(len(z)), winners].mean(axis=0) / ADDED
        most = z.max(axis=1).mean(axis=0) * max(1, (1 - FEW / 2 / z.shape[1]) / ADDED)
        return np.asarray(np.clip(bias, -most, most) * self.error[own])
