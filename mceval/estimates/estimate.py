"""A statistic of one candidate, with what it might truly be; and draws of many such at once.

Each estimate brings its own curve, so a rate stays within 0 and 1 and a percentile keeps its long
side. A Student copula then ties the curves together: estimates that the same units push the same
way rise and fall together in the draws. No case is resampled, so a draw costs the same for any n.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import scipy

from mceval.base.tolerance import Floats, tie_groups
from mceval.estimates.student import Draw, mirrored
from mceval.results.table import Codes

Curve = Callable[[Floats], Floats]

STEPS, BEND, RAREST = 256, 2.0, 1e-9  # of the tables that stand in for the curves
MANY = 1_000  # degrees of freedom, where no units were counted


@dataclass(frozen=True, eq=False)
class Estimate:
    """One statistic of one candidate's cases.

    Attributes:
        value: What was observed.
        curve: From a probability to the value that the truth lies below with that probability.
        influence: How far each unit moves it. If `df` is given, the squares add up to its variance.
        own: On the same scale, the noise that no unit shows, such as a miss that was never seen.
        df: The degrees of freedom, if a difference of two such follows Student's t.
        ends: The lowest and the highest that it can be, if it is a rate.
        doubt: Why the cases cannot show it, if so.
        cases: For a rate or a percentile, how many independent cases would tell as much.
    """

    value: float
    curve: Curve
    influence: Floats
    own: float = 0.0
    df: float | None = None
    ends: tuple[float, float] | None = None
    doubt: str = ""
    cases: float = 0.0

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The central interval, stretched if need be to hold what was observed."""
        low, high = self.curve(np.array([1 - level, 1 + level]) / 2).tolist()
        return min(low, self.value), max(high, self.value)

    @property
    def direction(self) -> Floats:
        """The influence, scaled so that the product of two estimates' is their correlation."""
        size = max(float(np.abs(self.influence).max(initial=0)), self.own)
        if not size:
            return self.influence
        scaled = self.influence / size
        return np.asarray(scaled / np.sqrt(scaled @ scaled + (self.own / size) ** 2))


Estimates = Sequence[Sequence[Estimate]]  # candidates × criteria


def certain(value: float, units: int = 0) -> Estimate:
    """A value that does not depend on the sample."""
    return Estimate(value, lambda chance: np.full(len(chance), value), np.zeros(units), df=np.inf)


def normal(value: float, error: float) -> Estimate:
    """A value with a known standard error, and no units to share."""
    return Estimate(
        value,
        lambda chance: value + error * scipy.special.ndtri(chance),
        np.zeros(0),
        error,
        np.inf,
    )


def twins_among(estimates: Estimates, shared: bool) -> Codes:
    """A number for each candidate, the same for those with the same results on the same units.

    The numbers go by the values, so that neither names nor row order change a result.
    """
    # Rounding differs between processors, so values that differ by no more than that are equal.
    values = np.array([[(e.value, *e.interval()) for e in own] for own in estimates])
    ranks = tie_groups(values.T, scale=1000 * values.T).T.tolist()
    keys = [
        (ranks[c], [(e.direction.round(9) + 0.0).tobytes() for e in own] if shared else c)
        for c, own in enumerate(estimates)
    ]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    opens = [False, *(keys[a] != keys[b] for a, b in pairwise(order))]
    return np.cumsum(opens)[np.argsort(order)]


def joint(estimates: Estimates, twins: Codes, shared: bool) -> Draw:
    """Draws × candidates × criteria. Unless the units are `shared`, each candidate draws alone."""
    distinct = [estimates[c] for c in np.unique(twins, return_index=True)[1]]
    blocks = [[e for own in distinct for e in own]] if shared else distinct
    copulas = [_copula(block) for block in blocks]

    def draw(size: int, rng: np.random.Generator) -> Floats:
        values = np.concatenate([copula(size, rng) for copula in copulas])
        # Transposed so that the draws lie side by side in memory, which speeds up every later step.
        return np.ascontiguousarray(values.reshape(len(distinct), -1, size)[twins].swapaxes(0, 1)).T

    return draw


def _copula(estimates: Sequence[Estimate]) -> Draw:
    """Estimates × draws, for estimates on the same units."""
    loadings = np.array([estimate.direction for estimate in estimates])
    own = _root(1 - np.sum(loadings**2, axis=1, keepdims=True))
    df = loadings.shape[1] - 1 if loadings.shape[1] > 1 else MANY
    if loadings.shape[1] > len(estimates):
        # Eigenvectors are not unique, but the symmetric square root is.
        sizes, axes = np.linalg.eigh(loadings @ loadings.T)
        loadings = axes * _root(sizes) @ axes.T
    # Each curve is looked up in a table, whose steps are even in t / (|t| + BEND).
    bent = np.linspace(-1, 1, STEPS + 1) * (1 - RAREST)
    chances = np.clip(scipy.special.stdtr(df, BEND * bent / (1 - abs(bent))), RAREST, 1 - RAREST)
    table = np.array([estimate.curve(chances) for estimate in estimates])
    slopes, starts = np.diff(table, append=table[:, -1:]), np.arange(len(table)) * (STEPS + 1)

    def draw(size: int, rng: np.random.Generator) -> Floats:
        half = (size + 1) // 2
        normal = loadings @ rng.standard_normal((loadings.shape[1], half))
        normal += own * rng.standard_normal((len(own), half))
        t = normal * np.sqrt(df / rng.chisquare(df, half))
        place = (mirrored(t / (abs(t) + BEND), size) + 1) * (STEPS / 2)
        step = place.astype(np.intp)
        cells = step + starts[:, None]
        return np.asarray(table.take(cells) + (place - step) * slopes.take(cells))

    return draw


def _root(variances: Floats) -> Floats:
    """Standard deviations, without the 1e-8 that a rounding error of 1e-16 would become."""
    return np.sqrt(np.where(variances > 1e-10, variances, 0))
