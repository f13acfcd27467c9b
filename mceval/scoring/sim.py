"""SIM, the simple and intuitive measure of Soares, Costa and Brazdil: eq. 2.2–2.4 of Lavesson and
Davidsson. It works on raw values, has no weights, and low is best.

    SIM(c)   = Π |mᵢ(c) − oᵢ|
    BSIM(c)  = SIM(c) if c is within all bounds, else ∞
    NBSIM(c) = BSIM(c) / Π (width of the bounds of criterion i)

The optimum oᵢ is the best end of the range. The bounds run from there to the limit, or to the
worst end if there is no limit. With a limit on each side, they are those two.
"""

import numpy as np

from mceval.base.tolerance import Floats, difference
from mceval.criteria.scale import Scale


def distances(values: Floats, scale: Scale) -> Floats:
    """How far each value is from its optimum."""
    return np.abs(difference(values, scale.best))


def sim(values: Floats, scale: Scale) -> Floats:
    """The product of the distances to the optimum."""
    return np.asarray(distances(values, scale).prod(axis=-1))


def bsim(values: Floats, scale: Scale) -> Floats:
    """SIM, or infinity if a limit is broken."""
    return np.where(scale.qualifies(values), sim(values, scale), np.inf)


def nbsim(values: Floats, scale: Scale) -> Floats:
    """BSIM as a share of the worst acceptable one; NaN where some bounds have no width."""
    worst = np.where(np.isfinite(scale.limit), scale.limit, scale.worst)
    best = np.where(np.isfinite(scale.far_limit), scale.far_limit, scale.best)
    widths = np.abs(difference(worst, best))
    shares = distances(values, scale) / np.where(widths > 0, widths, np.nan)
    return np.where(scale.qualifies(values), shares.prod(axis=-1), np.inf)
