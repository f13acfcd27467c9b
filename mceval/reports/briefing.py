"""The report's first screen: what to pick, how sure, who the rival is, and what to do next.

It holds every sentence of the verdict, each under the question that it answers.
"""

from collections import defaultdict
from dataclasses import dataclass

from mceval.answers import Decision
from mceval.answers.cautions import thin_evidence
from mceval.answers.verdict import Topic
from mceval.base.words import counted
from mceval.decision.planning.foresight import LOSS
from mceval.decision.simulation import LEVEL

OPEN = 2 / 3  # with worse odds than two to one, the choice is open


@dataclass(frozen=True)
class Briefing:
    """Plain text throughout. `answers` are by question."""

    basis: str
    headline: str
    values: str  # the rest of the headline's sentence
    details: list[str]
    warnings: list[str]
    answers: dict[str, list[str]]


def briefing(decision: Decision) -> Briefing:
    """The decision as its reader would ask about it."""
    choice, said = decision._choice, defaultdict[Topic, list[str]](list)
    for topic, text in decision._verdict.sentences:
        said[topic].append(text)
    warnings = [*(note for note in choice.evidence.notes if note.could_reverse), *said["warning"]]
    sure = f"How sure? {_gist(decision, warned=bool(warnings))}".strip()
    rival = "Does it matter which?" if decision.pick[1:] else "Is it the best? Who is its rival?"
    asked = {sure: said["limits"], rival: said["rival"], "What to do next": said["next"]}
    answers = {ask: texts for ask, texts in asked.items() if texts or ask == sure}
    over = choice.evidence.over or "with one result each"  # not always what the files held
    basis, (first, *details) = f"{counted(len(choice.names), 'candidate')}, {over}", said["answer"]
    return Briefing(basis, *_at_the_colon(first, decision.pick), details, warnings, answers)


def _at_the_colon(sentence: str, names: tuple[str, ...]) -> tuple[str, str]:
    """The parts up to and after the first colon that is not in a name."""
    masked = sentence
    for name in sorted(names, key=len, reverse=True):
        masked = masked.replace(name, name.replace(":", " "))
    end = len(masked.partition(": ")[0]) + 1
    return sentence[:end], sentence[end:].strip()


def _gist(decision: Decision, *, warned: bool) -> str:
    """A word for the chance that the headline is right."""
    choice, outlook = decision._choice, decision.outlook
    if decision.design is None:
        return "No telling."
    if outlook and decision.best and (len(choice.names) > 1 or choice.limited):
        sure = min(outlook.p_feasible, float(choice.tally.best[choice.pick.chosen].sum()))
        cheap = choice.loss[choice.pick.first] <= LOSS and outlook.p_feasible >= LEVEL
    elif not (decision.best or choice.by_dataset):
        sure, cheap = choice.tally.none, False
    else:
        return ""
    thin = thin_evidence(choice.evidence)
    # That one of those who tie is the best can be certain, while it matters which.
    if sure < OPEN or (decision.best and decision.pick[1:] and not cheap):
        if cheap and not (warned or thin):
            return "Not very, but it matters little."
        safe = outlook and decision.best and choice.limited and outlook.p_feasible >= OPEN
        return (
            "Not very sure that it is the best." if safe and not decision.pick[1:] else "Not very."
        )
    if warned:
        return "Mind the warning."
    if thin:
        return "The evidence is thin."
    return "Quite sure." if sure >= LEVEL else "Fairly sure."
