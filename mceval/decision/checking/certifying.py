"""Which of many candidates meet every limit, with the family-wise error rate held.

This is Learn then Test (Angelopoulos et al., 2021). A candidate must clear all its bounds, so its
p-value is the largest of theirs. Holm's method then corrects for the number of candidates.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from mceval.base.errors import InputError
from mceval.decision.checking.bounds import Bound, bounds_of, outcome_of
from mceval.decision.checking.refusals import sound_design
from mceval.estimates.evidence import Evidence


def certify(bounds: Mapping[str, Sequence[Bound]], confidence: float) -> pd.DataFrame:
    """By candidate: its `outcome`, its `weakest` criterion, and that one's p-value, `adjusted`."""
    from mceval.significance.corrections import adjust  # most decisions start without it

    weakest = [max(own, key=lambda b: (b.p_cleared, -b.probability)) for own in bounds.values()]
    rows = [(bound.criterion.name, bound.observed, bound.p_cleared) for bound in weakest]
    index = pd.Index(list(bounds), name="candidate")
    frame = pd.DataFrame(rows, index, ["weakest", "observed", "p_value"])
    frame["adjusted"] = adjust(frame["p_value"], "holm")
    fails = [outcome_of(own, confidence) == "fail" for own in bounds.values()]
    frame.insert(0, "outcome", ["fail" if failed else "undecided" for failed in fails])
    frame.loc[frame["adjusted"] <= 1 - confidence, "outcome"] = "pass"
    return frame


def are_certified(evidence: Evidence, names: Sequence[str], confidence: float) -> bool:
    """Whether `check` certifies all of these, among the candidates of the evidence."""
    try:
        design = sound_design(evidence, names, None)
    except InputError:
        return False
    worst = max(b.p_cleared for own in bounds_of(evidence, design, names).values() for b in own)
    # Only between Bonferroni's level and the plain one do the other candidates' p-values matter.
    if not (1 - confidence) / len(evidence.candidates) < worst <= 1 - confidence:
        return worst <= 1 - confidence
    outcomes = certify(bounds_of(evidence, design, evidence.candidates), confidence)["outcome"]
    return bool((outcomes[list(names)] == "pass").all())
