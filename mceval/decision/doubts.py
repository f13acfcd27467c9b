"""Whether a pick holds under every reading of the results."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.decision.choice import Choice
from mceval.decision.simulation import KEPT_DRAWS, LEVEL
from mceval.estimates.designs.design import Grouping
from mceval.estimates.evidence import Evidence
from mceval.estimates.measuring import measure
from mceval.estimates.readings import second_readings
from mceval.results.cases import FAILURE_RATE

MOST_RIVALS = 20


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """The `choice` under a `grouping` of the units, which does not bear out the first."""

    grouping: Grouping
    choice: Choice


@lru_cache(maxsize=1)  # a report asks several times
def second_opinion(choice: Choice) -> SecondOpinion | None:
    """A reading that the rows speak for, and that changes the pick or takes away its sureness."""
    evidence, pick = choice.evidence, choice.pick
    if not pick.names:
        return None
    name = choice.names[pick.first]
    others = [c for c in np.argsort(-pick.scores, stable=True) if not pick.chosen[c]]
    rivals = [choice.names[c] for c in others[:MOST_RIVALS]]
    for reading in second_readings(evidence):
        limited = np.flatnonzero(evidence.scale.limited).tolist()
        weighted = np.flatnonzero(evidence.scale.weights).tolist()
        claims = [(m, [name]) for m in limited] + [
            (m, [name, rival]) for m in weighted for rival in rivals
        ]
        if any(reading.matters(column, *names) for column, names in claims):
            other = _again(choice, reading.evidence)
            if not _bears_out(choice, other):
                return SecondOpinion(reading.grouping, other)
    return None


def ask_about_failures(choice: Choice) -> None:
    """Raise if the pick may owe its place to failed rows or infinite values that do not count."""
    evidence, failed = choice.evidence, choice.evidence.uncounted_failures
    for each in evidence.measurements:
        names = each.infinite.intersection(choice.pick.names)
        if names and each.criterion.weight and not evidence.by_dataset:
            raise InputError(
                f"The mean {each.criterion.source} of {min(names)} is infinite, and it may be the "
                f"pick only because {option('missing', 'worst')} made that finite. Write what such "
                "a result costs, or take a percentile."
            )
    if not (failing := [name for name in choice.pick.names if name in failed]):
        return
    if not (evidence.parts or any(each.statistic.predicted for each in evidence.measurements)):
        worst = measure(evidence.given, evidence.criteria, evidence.design, "worst", None)
        if _bears_out(choice, _again(choice, worst)):
            return
    counts = (
        f"{name} failed in {failed[name][0]:,} of {failed[name][1]:,} rows" for name in failing
    )
    raise InputError(
        f"{listing(counts, most=3)}, and may be the pick only because those are left out. Say how "
        f"they count: add a criterion {FAILURE_RATE}, or {option('missing', 'worst')} for the "
        f"worst value seen, or {option('missing', 'drop')} to keep the cases where nobody failed."
    )


def _again(choice: Choice, evidence: Evidence) -> Choice:
    draws = min(choice.posterior.draws, KEPT_DRAWS)
    return Choice.of(evidence, draws, choice.posterior.seed, choice.weights)


def _bears_out(first: Choice, second: Choice) -> bool:
    """It has the same pick, and is still sure of whatever the first was sure of."""
    if not set(first.pick.names) & set(second.pick.names):
        return False
    before, after = (choice.sureness(first.pick.names) for choice in (first, second))
    return not ((before >= LEVEL) & (after < LEVEL)).any()
