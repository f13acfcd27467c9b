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
from mceval.reports.glossary import basics

OPEN = 2 / 3  # with worse odds than two to one, the choice is open


@dataclass(frozen=True)
class Briefing:
    """Plain text throughout. `answers` are by question."""

    basis: str
    headline: str
    details: list[str]
    warnings: list[str]
    answers: dict[str, list[str]]
    basics: str


def briefing(decision: Decision) -> Briefing:
    """The decision as its reader would ask about it."""
    choice, said = decision._choice, defaultdict[Topic, list[str]](list)
    for topic, text in decision._verdict.sentences:
        said[topic].append(text)
    warnings = [*(note for note in choice.evidence.notes if note.could_reverse), *said["warning"]]
    sure = f"How sure? {_gist(decision, warned=bool(warnings))}".strip()
    rival = "Who is the real rival?" if len(decision.pick) == 1 else "Does it matter which?"
    answers = {
        sure: said["limits"],
        rival: said["rival"],
        "What to do next": said["next"],
    }
    headline, *details = said["answer"]
    return Briefing(
        _basis(decision),
        headline,
        details,
        warnings,
        {ask: texts for ask, texts in answers.items() if texts or ask == sure},
        basics(by_dataset=choice.by_dataset, limited=choice.limited, sampled=bool(decision.design)),
    )


def _basis(decision: Decision) -> str:
    """What was used, which is not always what the files held."""
    over = decision._choice.evidence.over or "with one result each"
    return f"{counted(len(decision._choice.names), 'candidate')}, {over}"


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
        return "Not very, but it matters little." if cheap and not (warned or thin) else "Not very."
    if warned:
        return "Mind the warning."
    if thin:
        return "The evidence is thin."
    return "Quite sure." if sure >= LEVEL else "Fairly sure."
