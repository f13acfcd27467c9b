"""Draws of many estimates at once.

Each estimate brings its own distribution, so a rate stays within 0 and 1 and a percentile keeps its
long side. A Student copula ties together those that rest on the same units: if the units push two
estimates the same way, they rise and fall together in the draws. For plain means that is the
multivariate t posterior. Nothing is resampled, so a draw costs the same for any number of units.
"""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
import scipy

from mceval.base.tolerance import Floats, tie_groups
from mceval.estimates.estimate import Estimate, Estimates
from mceval.results.table import Codes

STEPS, BEND, RAREST = 256, 2.0, 1e-9  # of the tables that stand in for the quantile functions
MANY = 1_000  # degrees of freedom, where no units were counted


class JointDraws:
    """Called with a size and a generator, it gives draws × candidates × criteria.

    Candidates with the same results are `twins`, and have the same number there. On shared units
    they share their draws, and so tie; with `apart`, what was not seen can still tell them apart.
    """

    def __init__(self, estimates: Estimates, *, apart: bool = False) -> None:
        self.twins, self._shape = _twins_among(estimates), (len(estimates), len(estimates[0]))
        firsts: dict[Hashable, int] = {}
        frames: dict[Hashable, list[tuple[int, int]]] = {}
        self._copies, self._constants = [], []
        # In the twins' order, which goes by the values: neither names nor row order matter.
        for c in np.argsort(self.twins, stable=True).tolist():
            first = firsts.setdefault((self.twins[c], *(e.frame for e in estimates[c])), c)
            if first != c and not apart:
                self._copies.append((c, first))
                continue
            for m, estimate in enumerate(estimates[c]):
                if estimate.is_certain:
                    self._constants.append((m, c, estimate.value))
                else:
                    frames.setdefault(estimate.frame, []).append((m, c))
        self._copulas = [
            (tuple(np.transpose(cells)), _copula([estimates[c][m] for m, c in cells]))
            for cells in frames.values()
        ]

    def __call__(self, size: int, rng: np.random.Generator) -> Floats:
        # Transposed so that the draws lie side by side in memory, which speeds up every later step.
        values = np.empty((*self._shape[::-1], size))
        for cells, copula in self._copulas:
            values[cells] = copula(size, rng)
        for m, c, value in self._constants:
            values[m, c] = value
        for copy, first in self._copies:
            values[:, copy] = values[:, first]
        return values.T


def _twins_among(estimates: Estimates) -> Codes:
    # Rounding differs between processors, so values that differ by no more than that are equal.
    values = np.array([[(e.value, *e.interval()) for e in own] for own in estimates]).T
    ranks = tie_groups(values, scale=1000 * values).T.reshape(len(estimates), -1).tolist()
    keys = [
        (*places, *((e.direction.round(9) + 0.0).tobytes() for e in own))
        for places, own in zip(ranks, estimates, strict=True)
    ]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys])


def _copula(estimates: Sequence[Estimate]) -> Callable[[int, np.random.Generator], Floats]:
    """Estimates × draws."""
    loadings = np.array([estimate.direction for estimate in estimates])
    units = loadings.shape[1]
    df = units - 1 if units > 1 else MANY
    # A cluster that nobody has met would be the same one for all.
    shared = np.array([[e.shared and e.shared / max(e.half_width, e.shared)] for e in estimates])
    if shared.any():
        loadings = np.hstack([loadings * _root(1 - shared**2), shared])
    own = _root(1 - np.einsum("eu,eu->e", loadings, loadings))
    noisy = np.flatnonzero(own)
    if units > len(estimates):
        loadings = _square_root(loadings @ loadings.T)
    # Each quantile is looked up in a table, whose steps are even in t / (|t| + BEND).
    bent = np.linspace(-1, 1, STEPS + 1) * (1 - RAREST)
    chances = np.clip(scipy.special.stdtr(df, BEND * bent / (1 - abs(bent))), RAREST, 1 - RAREST)
    table = np.array([estimate.quantile(chances) for estimate in estimates])
    # Mirrored pairs keep chance from moving the average. The second reads the table backwards.
    table = np.stack([table, table[:, ::-1]]).reshape(2, -1)
    slopes, starts = np.diff(table, append=0), np.arange(len(estimates))[:, None] * (STEPS + 1)

    def draw(size: int, rng: np.random.Generator) -> Floats:
        half = (size + 1) // 2
        t = loadings @ rng.standard_normal((loadings.shape[1], half))
        t[noisy] += own[noisy, None] * rng.standard_normal((len(noisy), half))
        t *= np.sqrt(df / rng.chisquare(df, half))
        place = (t / (abs(t) + BEND) + 1) * (STEPS / 2)
        step = place.astype(np.intp)
        part, cells = place - step, step + starts
        pairs = [table[side].take(cells) + part * slopes[side].take(cells) for side in (0, 1)]
        return np.hstack(pairs)[:, :size]

    return draw


def _square_root(correlations: Floats) -> Floats:
    """The symmetric one. Unlike eigenvectors or a QR factor, it is the same on every processor."""
    sizes, axes = np.linalg.eigh(correlations)
    root = axes * _root(sizes) @ axes.T
    # Estimates that move as one get the very same row, so that equal values stay equal.
    as_one = (correlations > 1 - 1e-12) | np.eye(len(root), dtype=bool)
    return np.asarray(root[as_one.argmax(axis=1)])


def _root(variances: Floats) -> Floats:
    """Standard deviations, without the 1e-8 that a rounding error of 1e-16 would become."""
    return np.sqrt(np.where(variances > 1e-10, variances, 0))
