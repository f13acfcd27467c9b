"""What to do next about a decision: go ahead, gather more, or look again at the question."""

from mceval.base.words import listing
from mceval.decision.cautions import asks_perfection
from mceval.decision.facts import Facts
from mceval.decision.foresight import Foresight
from mceval.decision.growth import Growth
from mceval.decision.planning import LOSS, what_it_takes
from mceval.decision.simulation import LEVEL
from mceval.decision.verdict import sentences
from mceval.estimates.designs.design import Design

MOST_PLANNED = 1_500  # candidates × criteria; a plan holds 10,000 draws of them all
MEASURE = "Five runs of each, or a few dozen cases, would show how much of this is luck."


def next_steps(facts: Facts) -> list[str]:
    """A few sentences. The sizes in them are those of `plan`."""
    topics = sentences(facts)
    if said := [text for topic, text in topics if topic == "next"]:
        return said
    warned = any(topic == "warning" for topic, _ in topics)
    if not facts.best:
        return _without_a_qualifier(facts)
    steps = ["First look into the warning above."] * warned
    if facts.weights != "stated":
        steps.append(
            "Agree on how much each criterion matters, and decide again with those weights. "
            "Only then can the evidence that is still needed be worked out."
        )
    if facts.design is None:
        return [*steps, f"Measure again before you commit. {MEASURE}"]
    if facts.weights != "stated":
        return steps
    if len(facts.names) == 1:
        return [*steps, _go_ahead(facts, warned)]
    if facts.means.size > MOST_PLANNED:
        return [*steps, "Narrow the field to the leaders. mceval plan then says how much to run."]
    return [*steps, *_planned(facts, facts.design, warned)]


def _without_a_qualifier(facts: Facts) -> list[str]:
    steps = ["Decide whether a limit can be relaxed, or find a better candidate."]
    if facts.design is None:
        return [*steps, MEASURE]
    return [*steps, "If the limits must stand, test further first."] if facts.pick.names else steps


def _planned(facts: Facts, design: Design, warned: bool) -> list[str]:
    ahead = Foresight(facts)
    if ahead.rescaled:
        # The plan then has a scale of its own, on which the pick may not even lead.
        return [
            f"State a range for {listing(ahead.rescaled)} in the criteria, and decide again. "
            "Without one, a difference that may be luck counts as the whole scale."
        ]
    growth, steps = Growth.of(facts.evidence, design), []
    enough, times, worth_running = what_it_takes(facts, ahead, growth, LOSS)
    if enough == growth.have:
        return [
            "More of the same evidence would hardly improve the choice.",
            _go_ahead(facts, warned),
        ]
    aim = f"an average cost of {LOSS:g} in CEF"
    if needs := growth.needs(enough, times):
        steps.append(f"Settling the choice, to {aim}, takes {needs}.")
    else:
        steps.append(f"No practical amount of evidence would settle the choice to {aim}.")
    # Nobody is dropped here whom the verdict keeps in the running.
    keep = dict.fromkeys([*worth_running, *facts.shortlist])
    if needs and len(keep) < len(facts.names):
        steps.append(f"Keep testing only {listing(keep, most=6)}.")
    return steps


def _go_ahead(facts: Facts, warned: bool) -> str:
    pick, outlook = listing(facts.pick.names, 3, "or"), facts.outlook
    if asks_perfection(facts.posterior):
        return "State how rare a miss must be, as no test can show a perfect rate."
    if facts.limited and outlook and outlook.p_feasible < LEVEL:
        return f"Before you rely on {pick}, test it against the limits on new data."
    if facts.by_dataset:
        return f"Try {pick} on your own data, as the results are averages over other data sets."
    return f"{'If the warning does not matter to you, go' if warned else 'Go'} ahead with {pick}."
