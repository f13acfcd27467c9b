"""What to do next about a decision: go ahead, gather more, or look again at the question."""

from dataclasses import dataclass
from typing import Self

from mceval.answers.amounts import needs
from mceval.answers.cautions import asks_perfection
from mceval.answers.verdict import doubts_about, sentences
from mceval.base.notes import Kind, Note
from mceval.base.words import listing
from mceval.decision.choice import Choice
from mceval.decision.planning.foresight import LOSS, Foresight, what_it_takes
from mceval.decision.planning.growth import Growth
from mceval.decision.simulation import LEVEL
from mceval.estimates.designs.design import Design

MOST_PLANNED = 1_500  # candidates × criteria; a plan holds 10,000 draws of them all
MEASURE = "Five runs of each, or a few dozen cases, would show how much of this is luck."


@dataclass(frozen=True)
class Advice:
    """What the probabilities do not allow for, and the steps that follow from it all.

    Attributes:
        doubts: Notes that the question may be put wrongly: a goal, a unit, or scores of two scales.
        thin: The note, if any, that the sample is too small to trust its probabilities.
        unsettled: Whether the plan finds the evidence wanting.
        steps: What to do next. The sizes in them are those of `plan`.
    """

    doubts: list[Note]
    thin: list[Note]
    unsettled: bool
    steps: list[str]

    @classmethod
    def of(cls, choice: Choice) -> Self:
        evidence, design, topics = choice.evidence, choice.design, sentences(choice)
        doubts = [note for note in evidence.notes if note.could_reverse]
        cautions = design.cautions(evidence.n) if design else []
        thin = [note for note in cautions if note.kind is Kind.FEW_UNITS]
        warned, wanting = any(topic == "warning" for topic, _ in topics), _wanting(choice)
        if doubts or (choice.best and choice.pick.names and doubts_about(choice)):
            steps = ["First clear up the warning above, and decide again. The answer may change."]
        elif len(choice.names) == 1 and not choice.limited:
            steps = ["State a limit or add a rival, as nothing has been put to the test."]
        elif said := [text for topic, text in topics if topic == "next"]:
            steps = said
        elif not choice.best:
            steps = _without_a_qualifier(choice)
        else:
            steps = ["First look into the warning above."] if warned else []
            steps += wanting or _with_a_pick(choice, warned=warned, thin=bool(thin))
        return cls(doubts, thin, bool(wanting), steps)


def _without_a_qualifier(choice: Choice) -> list[str]:
    steps = ["Decide whether a limit can be relaxed, or find a better candidate."]
    if choice.design is None:
        return [*steps, MEASURE]
    return [*steps, "If the limits must stand, test further first."] if choice.pick.names else steps


def _wanting(choice: Choice) -> list[str]:
    """What it takes to settle the choice; nothing if it is settled, or cannot be planned for."""
    design, rivals = choice.design, len(choice.names) > 1 and choice.means.size <= MOST_PLANNED
    if not (design and rivals and choice.best and choice.pick.names and choice.weights == "stated"):
        return []
    ahead = Foresight(choice)
    if ahead.rescaled:
        # The plan then has a scale of its own, on which the pick may not even lead.
        return [
            f"State a range for {listing(ahead.rescaled)} in the criteria, and decide again. "
            "Without one, a difference that may be luck counts as the whole scale."
        ]
    growth, aim = Growth.of(choice.evidence, design), f"an average cost of {LOSS:g} in CEF"
    enough, times, worth_running = what_it_takes(choice, ahead, growth, LOSS)
    if enough == growth.have:
        return []
    if not (amount := needs(growth, enough, times)):
        return [f"No practical amount of evidence would settle the choice to {aim}."]
    steps = [f"Settling the choice, to {aim}, takes {amount}."]
    # Nobody is dropped here whom the verdict keeps in the running.
    keep = dict.fromkeys([*worth_running, *choice.shortlist])
    if len(keep) < len(choice.names):
        steps.append(f"Keep testing only {listing(keep, most=6)}.")
    return steps


def _with_a_pick(choice: Choice, *, warned: bool, thin: bool) -> list[str]:
    """A plan weighs only what a wrong choice would cost, and takes the probabilities on trust."""
    sure, steps = choice.tally.best[choice.pick.chosen].sum() >= LEVEL, []
    if choice.weights != "stated":
        steps.append(
            "Agree on how much each criterion matters, and decide again with those weights. Only "
            "then can the evidence that is still needed be worked out."
        )
    if choice.design is None:
        steps.append(f"Measure again before you commit. {MEASURE}")
    if choice.weights != "stated" and sure and choice.pick.names == choice.best:
        steps.append("Few weights, if any, would change the pick.")
    if choice.design is None or steps:
        return steps
    if choice.means.size > MOST_PLANNED:
        return ["Narrow the field to the leaders. mceval plan then says how much to run."]
    return _if_settled(choice, choice.design, warned=warned, thin=thin, sure=bool(sure))


def _if_settled(
    choice: Choice, design: Design, *, warned: bool, thin: bool, sure: bool
) -> list[str]:
    pick, outlook = listing(choice.pick.names, 3, "or"), choice.outlook
    unsure_of_limits = choice.limited and outlook and outlook.p_feasible < LEVEL
    if asks_perfection(choice.evidence):
        steps = ["State how rare a miss must be, as no test can show a perfect rate."]
    elif unsure_of_limits:
        steps = [f"Before you rely on {pick}, test it against the limits on new data."]
    elif choice.by_dataset:
        steps = [f"Try {pick} on your own data, as the results are averages over other data sets."]
    else:
        go = "If the warning does not matter to you, go" if warned else "Go"
        steps = [] if thin else [f"{go} ahead with {pick}."]
    if thin:
        return [*steps, f"Gather more {design.unit}s before you commit."]
    if len(choice.names) == 1 or (unsure_of_limits and not choice.by_dataset):
        return steps
    steps.insert(0, "More of the same evidence would hardly improve the choice.")
    return steps if sure else [*steps, "If it is not the best, little is lost."]
