"""The verdict: the pick, whether it will meet the limits, and what being wrong would cost."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from mceval.base.tolerance import equal
from mceval.base.typable import typed
from mceval.base.words import counted, distinct_numbers, listing, number, percent
from mceval.criteria.criterion import assumption
from mceval.decision.cautions import asks_perfection, perfect_but_uncounted
from mceval.decision.facts import Facts
from mceval.decision.outlook import Outlook
from mceval.decision.reasons import RISKIER, contrast, how_surely, worth_of
from mceval.decision.simulation import LEVEL
from mceval.estimates.field import summarize

OPEN = 2 / 3  # with worse odds than two to one, the verdict says that the choice is open
AS_GOOD = 0.002  # of expected CEF
UNLIKELY = 0.45  # to meet the limits: below this, the verdict says that the pick will fail
_OVER = {"stated": "", "ordered": "over all weights in your order, ", "any": "over all weights, "}


# What a sentence speaks of. A page sets each topic in its own place.
Topic = Literal["answer", "sure", "warning", "rival", "others", "next"]


def verdict(facts: Facts) -> str:
    """A few sentences, the most needed first."""
    return " ".join(text for _, text in sentences(facts))


def sentences(facts: Facts) -> list[tuple[Topic, str]]:
    """The verdict in its parts."""
    (topic, first), *rest = ((topic, text) for topic, text in _parts(facts) if text)
    if assumed := assumption(facts.field.scale.criteria):
        first = f"{first.removesuffix('.')}, {assumed}."
    return [(topic, first), *rest]


def _parts(facts: Facts) -> Iterator[tuple[Topic, str]]:
    field, own = facts.field, facts.pick.first
    if not (facts.best and facts.outlook):
        yield from _nothing_qualifies(facts)
    if outlook := facts.outlook:
        yield "answer", _pick(facts)
        doubted = outlook.p_feasible < UNLIKELY or perfect_but_uncounted(facts.posterior, own)
        yield "warning" if doubted else "sure", _limits(facts, outlook)
        for warning in field.measured.warnings(facts.names[own], field.scale.criteria):
            yield "warning", warning
        yield "sure", _expectation(facts, outlook)
        yield "rival", _rival(facts)
        yield "sure", _how_sure(facts)
        yield "others", _why_not_best(facts, outlook)
        yield "warning", _safer(facts)
        yield from _but(facts)
    yield "warning", _gaps(facts)


def _nothing_qualifies(facts: Facts) -> Iterator[tuple[Topic, str]]:
    if facts.best:
        chance = how_surely(facts, facts.pick.feasible[facts.names.index(facts.best[0])])
        more = ", or test on more cases" * (not asks_perfection(facts.posterior))
        yield "answer", "Nothing has a real chance to qualify."
        truly = f"but truly does so {chance}"
        yield "sure", f"{facts.best[0]} meets the limits on the observed means, {truly}."
        yield "next", f"Relax a limit{more}."
        return
    yield "answer", "Nothing qualifies: every candidate breaks a limit."
    yield "answer", facts.field.nearest_miss()
    if facts.design and not facts.by_dataset:
        none = percent(facts.tally.none)
        yield "sure", f"The probability that nobody truly qualifies is {none}."


def _pick(facts: Facts) -> str:
    names, over = facts.pick.names, _OVER[facts.weights]
    cut = facts.field.measured.thresholds.get(names[0])
    at = "" if cut is None else f", at the threshold {typed(cut)}"
    if len(facts.names) == 1:
        return f"{names[0]} is the only candidate{at}." if facts.best else ""
    lead = over + ("" if facts.best else "if the limits must stand, ")
    if len(names) > 1:
        return _sentence(lead, f"{listing(names)} tie for the pick")
    return _sentence(lead, f"pick {names[0]}{at}") if lead else f"Pick {names[0]}{at}."


def _sentence(lead: str, rest: str) -> str:
    """With a capital on the lead, but never on a candidate's name."""
    return f"{lead[:1].upper()}{lead[1:]}{rest}."


def _limits(facts: Facts, outlook: Outlook) -> str:
    if not facts.limited or facts.design is None:
        return ""
    own = facts.pick.first
    who = "It" if len(facts.pick.names) == 1 and _pick(facts) else facts.names[own]
    if doubted := perfect_but_uncounted(facts.posterior, own):
        return (
            f"{who} met the limit on {listing(doubted)} with the same perfect value in every run, "
            "and without counts of cases there is no telling how sure that is."
        )
    where = " on a new data set" * facts.by_dataset
    text = f"{who} meets every limit{where} with probability {percent(outlook.p_feasible)}"
    if outlook.p_feasible < facts.pick.feasible[own] - 0.015 and not facts.by_dataset:
        text += f", allowing for its having been chosen from {len(facts.names):,}"
    if outlook.p_feasible < UNLIKELY and facts.best:
        text += ": more likely than not, it fails"
    return f"{text}."


def _expectation(facts: Facts, outlook: Outlook) -> str:
    if facts.posterior.draws == 1:
        return f"{'Each has' if len(facts.pick.names) > 1 else 'It has'} CEF {outlook.cef:.4f}."
    text = f"Expect a {'mean ' * facts.by_dataset}CEF of {outlook.cef:.3f}"
    if len(facts.names) == 1:
        return f"{text}."
    loss = facts.loss[facts.pick.first]
    short = "under 0.001" if loss < 0.001 else f"{loss:.3f}"
    return f"{text}; not knowing the truly best costs {short} on average."


def _rival(facts: Facts) -> str:
    """How a candidate that ties with the pick, or all but does, differs from it."""
    pick, own = facts.pick, facts.names.index(facts.pick.names[0])
    close = pick.eligible & (pick.scores >= pick.scores[own] - AS_GOOD)
    close[own] = False
    same = np.asarray(equal(facts.means, facts.means[own]).all(axis=1))
    if not (close & ~same).any():
        either = "either" if len(pick.names) == 2 else "any"
        level = f"They are equal on every criterion, so {either} will do."
        return level if len(pick.names) > 1 else ""
    rival = int(np.where(close & ~same, pick.scores, -1).argmax())
    name, how = facts.names[rival], contrast(facts, worth_of(facts), rival, own)
    if not pick.chosen[rival]:
        return f"{name} is nearly as good a pick{how and ', '}{how}."
    if how:
        return f"They differ: {name} is {how}."
    return "They differ in nothing that the criteria reward, so either will do."


def _how_sure(facts: Facts) -> str:
    if facts.posterior.draws == 1:
        return "Without repeated runs, there is no telling how sure that is."
    chances, pick = facts.tally.best, facts.pick
    if pick.chosen.all() or not facts.best:
        return ""
    own = float(chances[pick.chosen].sum())
    lead = "The choice is open: " * (own < OPEN)
    text = f"{lead}{listing(pick.names, 3, 'or')} is the best with probability {percent(own)}"
    if chances.max() > chances[pick.chosen].max() + 3 * facts.error:
        text += f", against {percent(chances.max())} for {facts.shortlist[0]}"
    if others := [name for name in facts.shortlist if name not in pick.names]:
        sure = f"{LEVEL:.0%} sure" + " if any qualifies" * (facts.tally.none > 1 - LEVEL)
        text += f"; to be {sure}, keep {listing(others, most=4)} in the running too"
    return f"{text}."


def _why_not_best(facts: Facts, outlook: Outlook) -> str:
    if not facts.best or set(facts.best) & set(facts.pick.names):
        return ""
    best, own, feasible = facts.names.index(facts.best[0]), facts.pick.first, facts.pick.feasible
    if not facts.cef[best]:
        return f"{facts.best[0]} qualifies on the observed means, but scores 0 on what has weight."
    scores = " against ".join(distinct_numbers(facts.cef[best], facts.cef[own], 3))
    at = "on the observed means" if facts.weights == "stated" else "at the stated weights"
    if feasible[best] < min(feasible[own], outlook.p_feasible) - RISKIER:
        why = f"meets the limits {how_surely(facts, feasible[best])}"
    elif feasible[best] < feasible[own] - RISKIER:
        both = f"{percent(feasible[best])} against {percent(feasible[own])}"
        why = f"is less likely to meet the limits ({both}, by these results alone)"
    elif facts.weights != "stated":
        why = "does worse over the others"
    else:
        gap = number(facts.pick.scores[own] - facts.pick.scores[best], 2)
        why = f"is {gap} behind once the uncertainty of those means is counted"
    return f"{facts.best[0]} scores higher {at} ({scores}), but {why}."


def _safer(facts: Facts) -> str:
    """A long shot can have the highest expected CEF, above all where a safe candidate scores 0."""
    feasible = facts.pick.feasible
    if not feasible[facts.pick.first] < 0.5 < feasible.max():
        return ""
    safe = int(np.where(feasible > 0.5, facts.pick.scores, -1).argmax())
    return (
        f"If the limits matter most, take {facts.names[safe]}, which meets them "
        f"{'on a data set ' * facts.by_dataset}with probability {percent(feasible[safe])} "
        "but scores less."
    )


def _but(facts: Facts) -> Iterator[tuple[Topic, str]]:
    if not facts.best:
        return
    if failing := [name for name in facts.pick.names if facts.violations[name]]:
        how = "does not qualify everywhere" if facts.by_dataset else "misses on the observed means"
        yield "warning", f"But {failing[0]} {how}: {summarize(facts.violations[failing[0]])}."
    # Where there are draws, the sentences above already say how fragile the pick is.
    elif facts.posterior.draws == 1 and facts.flips:
        yield "others", f"{facts.flips[0]}."


def _gaps(facts: Facts) -> str:
    """What the verdict rests on, where that is not what the files held."""
    done = facts.field.grid.treatment
    if done and facts.by_dataset:
        return f"This rests on {counted(facts.n, 'data set')}: {done[0].lower()}{done[1:]}"
    return done
