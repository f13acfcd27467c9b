"""CEF, the candidate evaluation function: eq. 4.6 of Lavesson and Davidsson.

    CEF(c) = Σ wᵢ mᵢ(c)  if c meets every limit, else 0

Each mᵢ is normalized to 0..1, and counts as 1 past its target. The weights sum to 1.
"""

import numpy as np

from mceval.base.tolerance import Flags, Floats, equal
from mceval.criteria.scale import Scale
from mceval.estimates.evidence import Evidence


def cef(values: Floats, scale: Scale) -> Floats:
    """The CEF of raw values whose last axis runs over the criteria. High is best."""
    return np.where(scale.qualifies(values), scale.merit(values) @ scale.weights, 0.0)


def leaders(scores: Floats, eligible: Flags) -> Flags:
    """The eligible candidates with the highest score. One that qualifies may score 0 and lead."""
    return eligible & equal(scores, scores.max(where=eligible, initial=0))


def winners(evidence: Evidence) -> tuple[str, ...]:
    """Who has the highest mean CEF over the data sets, of those that qualify on any."""
    means, scale = evidence.means, evidence.scale
    scores, qualifies = cef(means, scale), scale.qualifies(means)
    return evidence.named(leaders(scores.mean(axis=0), np.asarray(qualifies.any(axis=0))))
