"""The report's first screen: what to pick, how sure, why not the runner-up, and what to do next.

It holds every sentence of the verdict, each under the question that it answers.
"""

from collections import defaultdict
from dataclasses import dataclass

from mceval.answers import Decision
from mceval.answers.reasons import reasons
from mceval.answers.verdict import OPEN, Topic, close_rival, sentences
from mceval.base.words import counted
from mceval.decision.planning.foresight import LOSS
from mceval.decision.simulation import LEVEL
from mceval.reports.advice import Advice
from mceval.reports.glossary import basics
from mceval.scoring.observed import nearest_misses

THIN = "The evidence is thin."
MAY_PART = "That is on these results, and more may part them."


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
    for topic, text in sentences(choice):
        said[topic].append(text)
    advice = Advice.of(choice)
    warnings = [*advice.doubts, *said["warning"]]
    gist = _gist(decision, advice, warned=bool(warnings))
    answers = {
        f"How sure? {gist}".strip(): [
            *said["sure"],
            *_more_on_how_sure(decision),
            *(advice.thin if gist == THIN else ()),
        ],
        _question(decision): [
            *said["rival"],
            *([MAY_PART] if _open_tie(decision, advice) else ()),
            *_runner_up(decision),
            *said["others"],
        ],
        "What to do next": advice.steps,
    }
    headline, *details = said["answer"]
    return Briefing(
        _basis(decision),
        headline,
        details,
        warnings,
        {question: texts for question, texts in answers.items() if texts},
        basics(by_dataset=choice.by_dataset, limited=choice.limited, sampled=bool(decision.design)),
    )


def _basis(decision: Decision) -> str:
    """What was used, which is not always what the files held."""
    choice, design = decision._choice, decision.design
    who = counted(len(choice.names), "candidate")
    if design is None:
        return f"{who}, with one result each"
    return f"{who}, {design.over(decision.n, choice.evidence.grid)}"


def _gist(decision: Decision, advice: Advice, *, warned: bool) -> str:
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
    if sure < OPEN or _open_tie(decision, advice):
        cheap = cheap and not (warned or advice.thin or advice.unsettled)
        return "Not very, but it matters little." if cheap else "Not very."
    if warned:
        return "Mind the warning."
    if advice.thin:
        return THIN
    return "Quite sure." if sure >= LEVEL else "Fairly sure."


def _open_tie(decision: Decision, advice: Advice) -> bool:
    """That one of those who tie is the best can be certain, while it matters which."""
    choice = decision._choice
    if not (decision.design and decision.best and len(decision.pick) > 1):
        return False
    return advice.unsettled or bool(choice.loss[choice.pick.first] > LOSS)


def _more_on_how_sure(decision: Decision) -> list[str]:
    if decision.design is None and (decision.draws > 1 or not decision.pick):
        only = " Any probability here is over the weights alone." * bool(decision.pick)
        return [f"Without repeated runs, there is no telling how much of this is luck.{only}"]
    if decision._choice.by_dataset and not (decision.pick or decision.best):
        return [f"Nobody meets the limits on any of the {counted(decision.n, 'data set')}."]
    if decision.best and decision.pick and not set(decision.shortlist[:1]) <= set(decision.pick):
        return ["The pick is the best bet on average, which need not be the likeliest winner."]
    return []


def _question(decision: Decision) -> str:
    if not (decision.best and decision.pick):
        return "Who comes next?"
    return "Why not the runner-up?" if len(decision.pick) == 1 else "Does it matter which?"


def _runner_up(decision: Decision) -> list[str]:
    """Why the next in line loses, unless the verdict has just said so."""
    choice = decision._choice
    others = [choice.names[own] for own in choice.order if not choice.pick.chosen[own]]
    if decision.best and not decision.pick:
        others.remove(decision.best[0])
    if not decision.best:
        others = [name for name in others if name != nearest_misses(choice.evidence)[0]]
    if not others or (decision.pick and close_rival(choice) == choice.names.index(others[0])):
        return []
    return [f"{others[0]} {reasons(choice, most=2)[others[0]]}."]
