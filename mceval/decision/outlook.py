"""What to expect of the pick on new data."""

from dataclasses import dataclass

import numpy as np

from mceval.decision.pick import Pick
from mceval.decision.posterior import Posterior
from mceval.decision.simulation import KEPT_DRAWS, central_interval
from mceval.decision.weights import Weights, draw_weights

KEPT_VALUES, FEWEST_DRAWS = 2_000_000, 400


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


def outlook(posterior: Posterior, pick: Pick, weights: Weights) -> Outlook:
    """The pick's own figures, less what it owes to having been chosen."""
    evidence, own = posterior.evidence, pick.first
    size = min(posterior.draws, KEPT_DRAWS, max(KEPT_VALUES // pick.merit.size, FEWEST_DRAWS))
    rng = posterior.stream("outlook")
    draws = posterior.draw(size, rng)
    fair = posterior.corrected(draws, pick.weights, pick.eligible, own)
    scores = (fair.merit * draw_weights(evidence.scale.weights, weights, size, rng)).sum(axis=1)
    # As changes, so that a pick with no selection bias keeps the figures in its row exactly.
    change = (fair.merit - draws.merit[:, own]).mean(axis=0) @ pick.weights
    cef, feasible = np.clip([pick.scores[own] + change, pick.feasible[own] + fair.surer], 0, 1)
    cef = min(cef, feasible)
    low, high = central_interval(scores).tolist()
    means = dict(zip(evidence.scale.names, fair.means.tolist(), strict=True))
    return Outlook(float(cef), (low, high), float(feasible), means)
