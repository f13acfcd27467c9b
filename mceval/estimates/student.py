"""Student's t posterior of a table of means.

With n units X and their mean x̄, a draw is

    x̄ + √(1/n + overlap) · z(X − x̄) / √χ²

where z is a standard normal vector over the units and χ² has n − 1 degrees of freedom. Each entry
then follows the posterior of the design's t-test. One z serves the whole table, so whatever moves
together over the units (paired candidates, TPR and FPR) moves together in the draws.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mceval.base.tolerance import Floats, difference

Draw = Callable[[int, np.random.Generator], Floats]

MANY_UNITS = 50


def student(runs: Floats, overlap: float = 0.0) -> Draw:
    """Draws of the expectation of `runs`, whose first axis becomes the draws."""
    n, mean = len(runs), runs.mean(axis=0)
    deviations = _fewest_rows(difference(runs, mean))

    def draw(size: int, rng: np.random.Generator) -> Floats:
        half = (size + 1) // 2
        spread = np.sqrt((1 / n + overlap) / rng.chisquare(n - 1, half))
        z = mirrored(rng.standard_normal((len(deviations), half)) * spread, size)
        # Transposed so that the draws lie side by side in memory, which speeds up every later step.
        return np.asarray(np.tensordot(deviations.T, z, axes=1).T + mean)

    return draw


def likely_variance(n: ArrayLike, overlap: float) -> Floats:
    """The likely variance of a mean of n runs, as a share of one run's.

    Nadeau and Bengio's 1/n + overlap errs on the safe side, by about twice. Splits tell about as
    much as testing every case once does, and never more than n independent runs.
    """
    return np.asarray(np.maximum(1 / np.asarray(n), overlap / (1 + overlap)))


def mirrored(noise: Floats, size: int) -> Floats:
    """The noise and its negative, along the last axis: chance then cannot move the average."""
    return np.concatenate([noise, -noise], axis=-1)[..., :size]


def _fewest_rows(deviations: Floats) -> Floats:
    """Rotate many units into one row for each column, so that a draw costs the same for any n.

    z is as normal after a rotation as before it, so the draws keep their distribution. Many
    rotations would do. That of the polar decomposition gives the same rows on every processor.
    """
    flat = deviations.reshape(len(deviations), -1)
    if len(flat) <= max(MANY_UNITS, flat.shape[1]):
        return deviations
    size = np.abs(flat).max(axis=0)
    unitless = flat / np.where(size > 0, size, 1)
    # The columns go by their values, so that neither names nor row order change a result.
    order = np.argsort(np.sqrt(np.arange(len(flat))) @ unitless)
    left, _, right = np.linalg.svd(unitless[:, order], full_matrices=False)
    return np.tensordot((left @ right).T, deviations, axes=1)
