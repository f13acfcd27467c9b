"""Whether a pick holds under every reading of the results."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.decision.choice import Choice
from mceval.decision.planning.foresight import LOSS
from mceval.decision.simulation import KEPT_DRAWS, LEVEL
from mceval.estimates.evidence import Evidence
from mceval.estimates.measuring import measure
from mceval.estimates.readings import second_readings, where_all_worked
from mceval.results.cases import FAILURE_RATE

MOST_LEADERS = 20


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """The `choice` under a `condition` that does not bear out the first, and how to settle that."""

    condition: str
    remedy: str
    choice: Choice


@lru_cache(maxsize=1)  # a report asks several times
def second_opinion(choice: Choice) -> SecondOpinion | None:
    """A reading that the rows speak for, and that changes the pick or takes away its sureness."""
    for condition, remedy, evidence in _readings(choice):
        if not _bears_out(choice, other := _again(choice, evidence)):
            return SecondOpinion(condition, remedy, other)
    return None


def _readings(choice: Choice) -> Iterator[tuple[str, str, Evidence]]:
    evidence, leaders = choice.evidence, [choice.names[c] for c in choice.order[:MOST_LEADERS]]
    limited = np.flatnonzero(evidence.scale.limited).tolist()
    if choice.pick.names:
        name = choice.names[choice.pick.first]
        rivals = [rival for rival in leaders if rival != name]
        claims = [(m, [name]) for m in limited]
        claims += product(np.flatnonzero(evidence.scale.weights), ([name, r] for r in rivals))
        if shared := where_all_worked(evidence, [name, *rivals[:1]]):
            condition = "the cases on which a leader failed are left out for everyone"
            remedy = f"Give {FAILURE_RATE} more weight, or write what a failure costs."
            yield condition, remedy, shared
    else:
        claims = [(m, [name]) for m in limited for name in leaders]
    for reading in second_readings(evidence):
        if any(reading.matters(column, *names) for column, names in claims):
            yield reading.grouping.condition, reading.grouping.remedy, reading.evidence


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
    return Choice(evidence, draws, choice.posterior.seed, choice.weights)


def _bears_out(first: Choice, second: Choice) -> bool:
    """It has the same pick or none, and is still sure of whatever the first was sure of."""
    names = first.pick.names
    if not names:
        return second.tally.none >= LEVEL or first.tally.none < LEVEL
    if not set(names) & set(second.pick.names):
        return False
    before, after = first.sureness(names), second.sureness(names)
    # A pick that is not surely the best may still be good enough, if its expected regret is small.
    dearer = before[1] < LEVEL and unsettles(first, second)
    return not (dearer or ((before >= LEVEL) & (after < LEVEL)).any())


def unsettles(first: Choice, second: Choice) -> bool:
    """Whether the first pick's expected regret was small, and is not in the second."""
    return bool(first.loss[first.pick.first] <= LOSS < second.loss[first.pick.first])
