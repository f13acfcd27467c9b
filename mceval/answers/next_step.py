"""What to do next about a decision: go ahead, gather more, or look again at the question."""

from mceval.answers.amounts import SPLITS, amount
from mceval.answers.cautions import asks_perfection, doubts_about, thin_evidence
from mceval.base.words import listing
from mceval.decision.choice import Choice
from mceval.decision.doubts import second_opinion
from mceval.decision.planning.foresight import LOSS, Foresight
from mceval.decision.simulation import LEVEL

MOST_PLANNED = 1_500  # candidates × criteria; a plan holds 10,000 draws of them all


def next_steps(choice: Choice, *, warned: bool) -> list[str]:
    """The step to take, and then any that may follow. The sizes in them are those of `plan`."""
    if any(note.could_reverse for note in choice.evidence.notes):
        return ["First settle the doubt in the notes, as it may change the answer."]
    if choice.other_threshold:
        return [""]
    if asks_perfection(choice.evidence):
        return ["State how rare a miss must be, as no test can show a perfect rate."]
    if not (choice.best and choice.pick.names) and not second_opinion(choice):
        test = ", or test further" if choice.best or choice.pick.names else ""
        return [f"Relax a limit or find a better candidate{test}."]
    if doubts_about(choice):
        return ["Clear that up first, as it may change the answer."]
    if len(choice.names) == 1 and not choice.limited:
        return ["State a limit or add a rival, as nothing has been put to the test."]
    if choice.design is None:
        return ["One result each cannot show the sampling error, so measure again."]
    if choice.weights != "stated":
        return ["Agree on the weights, and decide again with those."]
    if choice.means.size > MOST_PLANNED:
        return ["Narrow the field to the leaders, and plan will say how much more to run."]
    return _to_settle(choice) or [_if_settled(choice, warned)]


def _to_settle(choice: Choice) -> list[str]:
    """Nothing, if the choice is settled."""
    if len(choice.names) == 1:
        return []
    ahead = Foresight(choice)
    if ahead.rescaled:  # the plan then has a scale of its own, on which the pick may not even lead
        return [f"State a range for {listing(ahead.rescaled)}, or sampling error sets its scale."]
    if ahead.loss() <= LOSS:
        return []
    if not (takes := amount(needs := ahead.needs(LOSS), briefly=True)):
        return ["No practical amount of evidence would settle the choice."]
    steps = [f"To settle the choice takes {takes}."]
    if needs[0].times:
        steps.append(SPLITS)
    # Nobody is dropped here who is on the shortlist.
    keep = dict.fromkeys([*ahead.worth_running(LOSS), *choice.shortlist])
    if len(keep) < len(choice.names):
        steps.append(f"Keep testing only {listing(keep, most=6)}.")
    return steps


def _if_settled(choice: Choice, warned: bool) -> str:
    """A plan weighs only what a wrong choice would cost, and takes the probabilities on trust."""
    pick, outlook = listing(choice.pick.names, 3, "or"), choice.outlook
    if thin := thin_evidence(choice.evidence):
        return f"Gather more {thin}s before you commit."
    if choice.by_dataset:
        return f"Try {pick} on your own data before you commit."
    if outlook and choice.limited and not (choice.certified and outlook.p_feasible >= LEVEL):
        return f"Check {pick} against the limits on new data before you commit."
    go = "If you accept that caveat, go" if warned else "Go"
    sure = choice.tally.best[choice.pick.chosen].sum() >= LEVEL
    return f"{go} ahead with {pick}{'' if sure else ': if it is not the best, little is lost'}."
