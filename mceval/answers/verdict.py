"""The verdict: the pick, whether it will meet the limits, and what being wrong would cost."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from mceval.answers.cautions import asks_perfection, perfect_but_uncounted
from mceval.answers.reasons import RISKIER, contrast, how_surely, worth_of
from mceval.answers.trade_offs import cheaper, unstated_range
from mceval.base.tolerance import equal
from mceval.base.typable import typed
from mceval.base.words import counted, distinct_numbers, listing, number, percent
from mceval.criteria.criterion import assumption
from mceval.criteria.violation import summarize
from mceval.decision.choice import Choice
from mceval.decision.doubts import second_opinion
from mceval.decision.marks import better_by_ranks
from mceval.decision.outlook import Outlook
from mceval.decision.simulation import LEVEL
from mceval.scoring.observed import nearest_miss, warnings_about

OPEN = 2 / 3  # with worse odds than two to one, the verdict says that the choice is open
AS_GOOD = 0.002  # of expected CEF
UNLIKELY = 0.45  # to meet the limits: below this, the verdict says that the pick will fail
_OVER = {"stated": "", "ordered": "over all weights in your order, ", "any": "over all weights, "}


# What a sentence speaks of. A page sets each topic in its own place.
Topic = Literal["answer", "sure", "warning", "rival", "others", "next"]


def verdict(choice: Choice) -> str:
    """A few sentences, the most needed first."""
    return " ".join(text for _, text in sentences(choice))


def sentences(choice: Choice) -> list[tuple[Topic, str]]:
    """The verdict in its parts."""
    (topic, first), *rest = ((topic, text) for topic, text in _parts(choice) if text)
    if assumed := assumption(choice.evidence.criteria):
        first = f"{first.removesuffix('.')}, {assumed}."
    return [(topic, first), *rest]


def _parts(choice: Choice) -> Iterator[tuple[Topic, str]]:
    evidence, own = choice.evidence, choice.pick.first
    if not (choice.best and choice.outlook):
        yield from _nothing_qualifies(choice)
    if outlook := choice.outlook:
        yield "answer", _pick(choice)
        doubted = outlook.p_feasible < UNLIKELY or perfect_but_uncounted(evidence, own)
        yield "warning" if doubted else "sure", _limits(choice, outlook)
        for warning in doubts_about(choice):
            yield "warning", warning
        yield "sure", _expectation(choice, outlook)
        yield "rival", _rival(choice)
        yield "warning", unstated_range(choice)
        if not second_opinion(choice):
            yield "sure", _how_sure(choice)
        yield "others", _why_not_best(choice, outlook)
        yield "others", _by_ranks(choice)
        yield "others", cheaper(choice)
        yield "warning", _safer(choice)
        yield from _but(choice)
    yield "warning", _gaps(choice)


def doubts_about(choice: Choice) -> list[str]:
    """Sentences on whatever could reverse the pick, or what is said of it."""
    sentences = warnings_about(choice.evidence, choice.names[choice.pick.first])
    if not (second := second_opinion(choice)):
        return sentences
    names, others = choice.pick.names, second.choice.pick.names
    if set(names) & set(others):
        feasible, best = map(percent, second.choice.sureness(names))
        claims = [f"meets the limits with probability {feasible}"] if choice.limited else []
        claims += [f"is the best with probability {best}"] if len(choice.names) > 1 else []
        then = f"{listing(names, 3, 'or')} {listing(claims)}"
    else:
        then = f"the pick is {listing(others, 3, 'or')}" if others else "there is no pick"
    grouping = second.grouping
    return [
        *sentences,
        f"But that is undecided: if {grouping.condition}, {then}. {grouping.remedy}",
    ]


def _nothing_qualifies(choice: Choice) -> Iterator[tuple[Topic, str]]:
    if choice.best:
        chance = how_surely(choice, choice.pick.feasible[choice.names.index(choice.best[0])])
        more = "" if asks_perfection(choice.evidence) else ", or test on more cases"
        yield "answer", "Nothing has a real chance to qualify."
        truly = f"but truly does so {chance}"
        yield "sure", f"{choice.best[0]} meets the limits on the observed means, {truly}."
        yield "next", f"Relax a limit{more}."
        return
    yield "answer", "Nothing qualifies: every candidate breaks a limit."
    yield "answer", nearest_miss(choice.evidence)
    if choice.design and not choice.by_dataset:
        none = percent(choice.tally.none)
        yield "sure", f"The probability that nobody truly qualifies is {none}."


def _pick(choice: Choice) -> str:
    names, over = choice.pick.names, _OVER[choice.weights]
    cut = choice.evidence.labelling.thresholds.get(names[0])
    at = "" if cut is None else f", at the threshold {typed(cut)}"
    if len(choice.names) == 1:
        return f"{names[0]} is the only candidate{at}." if choice.best else ""
    lead = over + ("" if choice.best else "if the limits must stand, ")
    if len(names) > 1:
        return _sentence(lead, f"{listing(names)} tie for the pick")
    return _sentence(lead, f"pick {names[0]}{at}") if lead else f"Pick {names[0]}{at}."


def _sentence(lead: str, rest: str) -> str:
    """With a capital on the lead, but never on a candidate's name."""
    return f"{lead[:1].upper()}{lead[1:]}{rest}."


def _limits(choice: Choice, outlook: Outlook) -> str:
    if not choice.limited or choice.design is None:
        return ""
    own = choice.pick.first
    who = "It" if len(choice.pick.names) == 1 and _pick(choice) else choice.names[own]
    if doubted := perfect_but_uncounted(choice.evidence, own):
        return (
            f"{who} met the limit on {listing(doubted)} with the same perfect value in every row, "
            "and without counts of cases there is no telling how sure that is."
        )
    estimates = zip(choice.evidence.criteria, choice.evidence.estimates[own], strict=True)
    unshown = [c.name for c, e in estimates if e.doubt and not e.count and c.limit is not None]
    if unshown and outlook.p_feasible >= UNLIKELY:
        return f"These results cannot show whether the limit on {listing(unshown)} is met."
    where = " on a new data set" if choice.by_dataset else ""
    text = f"{who} meets every limit{where} with probability {percent(outlook.p_feasible)}"
    if outlook.p_feasible < choice.pick.feasible[own] - 0.015 and not choice.by_dataset:
        text += f", allowing for its having been chosen from {len(choice.names):,}"
    if outlook.p_feasible < UNLIKELY and choice.best:
        text += ": more likely than not, it fails"
    return f"{text}."


def _expectation(choice: Choice, outlook: Outlook) -> str:
    if choice.posterior.draws == 1:
        return f"{'Each has' if len(choice.pick.names) > 1 else 'It has'} CEF {outlook.cef:.4f}."
    text = f"Expect a {'mean ' * choice.by_dataset}CEF of {outlook.cef:.3f}"
    if len(choice.names) == 1:
        return f"{text}."
    loss = choice.loss[choice.pick.first]
    short = "under 0.001" if loss < 0.001 else f"{loss:.3f}"
    return f"{text}; not knowing the truly best costs {short} on average."


def close_rival(choice: Choice) -> int | None:
    """The best of those that tie with the pick, or all but do, and yet differ from it."""
    pick, own = choice.pick, choice.names.index(choice.pick.names[0])
    close = pick.chosen | (pick.eligible & (pick.scores >= pick.scores[own] - AS_GOOD))
    close &= ~equal(choice.means, choice.means[own]).all(axis=1)
    return int(np.where(close, pick.scores, -1).argmax()) if close.any() else None


def _rival(choice: Choice) -> str:
    pick, own = choice.pick, choice.names.index(choice.pick.names[0])
    if (rival := close_rival(choice)) is None:
        either = "either" if len(pick.names) == 2 else "any"
        level = f"They are equal on every criterion, so {either} will do."
        return level if len(pick.names) > 1 else ""
    name, how = choice.names[rival], contrast(choice, worth_of(choice), rival, own)
    if not pick.chosen[rival]:
        return f"{name} is nearly as good a pick{how and ', '}{how}."
    if how:
        return f"They differ: {name} is {how}."
    either = "" if cheaper(choice) else ", so either will do"
    return f"They differ in nothing that the criteria reward{either}."


def _how_sure(choice: Choice) -> str:
    if choice.posterior.draws == 1:
        return "Without repeated runs, there is no telling how sure that is."
    chances, pick = choice.tally.best, choice.pick
    if pick.chosen.all() or not choice.best:
        return ""
    own = float(chances[pick.chosen].sum())
    lead = "The choice is open: " * (own < OPEN)
    text = f"{lead}{listing(pick.names, 3, 'or')} is the best with probability {percent(own)}"
    if chances.max() > chances[pick.chosen].max() + 3 * choice.error:
        text += f", against {percent(chances.max())} for {choice.shortlist[0]}"
    if others := [name for name in choice.shortlist if name not in pick.names]:
        sure = f"{LEVEL:.0%} sure" + " if any qualifies" * (choice.tally.none > 1 - LEVEL)
        text += f"; to be {sure}, keep {listing(others, most=4)} in the running too"
    return f"{text}."


def _why_not_best(choice: Choice, outlook: Outlook) -> str:
    if not choice.best or set(choice.best) & set(choice.pick.names):
        return ""
    best, own, feasible = (
        choice.names.index(choice.best[0]),
        choice.pick.first,
        choice.pick.feasible,
    )
    if not choice.cef[best]:
        return f"{choice.best[0]} qualifies on the observed means, but scores 0 on what has weight."
    scores = " against ".join(distinct_numbers(choice.cef[best], choice.cef[own], 3))
    at = "on the observed means" if choice.weights == "stated" else "at the stated weights"
    if feasible[best] < min(feasible[own], outlook.p_feasible) - RISKIER:
        why = f"meets the limits {how_surely(choice, feasible[best])}"
    elif feasible[best] < feasible[own] - RISKIER:
        both = f"{percent(feasible[best])} against {percent(feasible[own])}"
        why = f"is less likely to meet the limits ({both}, by these results alone)"
    elif choice.weights != "stated":
        why = "does worse over the others"
    else:
        gap = number(choice.pick.scores[own] - choice.pick.scores[best], 2)
        why = f"is {gap} behind once the uncertainty of those means is counted"
    return f"{choice.best[0]} scores higher {at} ({scores}), but {why}."


def _by_ranks(choice: Choice) -> str:
    """Where `compare` would prefer the runner-up, on a criterion that the pick wins by its mean."""
    evidence, name = choice.evidence, choice.names[choice.pick.first]
    rivals = [choice.names[c] for c in choice.order if not choice.pick.chosen[c]]
    if not (rivals and evidence.design):
        return ""
    weighted = np.flatnonzero(evidence.scale.weights).tolist()
    on = [
        evidence.scale.names[m] for m in weighted if better_by_ranks(evidence, m, name, rivals[0])
    ]
    if not on:
        return ""
    return (
        f"A test of ranks prefers {rivals[0]} on {listing(on)}, as it wins most "
        f"{evidence.design.unit}s; the pick goes by the mean, which counts by how much."
    )


def _safer(choice: Choice) -> str:
    """A long shot can have the highest expected CEF, above all where a safe candidate scores 0."""
    feasible = choice.pick.feasible
    if not feasible[choice.pick.first] < 0.5 < feasible.max():
        return ""
    safe = int(np.where(feasible > 0.5, choice.pick.scores, -1).argmax())
    return (
        f"If the limits matter most, take {choice.names[safe]}, which meets them "
        f"{'on a data set ' * choice.by_dataset}with probability {percent(feasible[safe])} "
        "but scores less."
    )


def _but(choice: Choice) -> Iterator[tuple[Topic, str]]:
    if not choice.best:
        return
    if failing := [name for name in choice.pick.names if choice.evidence.violations[name]]:
        how = "does not qualify everywhere" if choice.by_dataset else "misses on the observed means"
        yield (
            "warning",
            f"But {failing[0]} {how}: {summarize(choice.evidence.violations[failing[0]])}.",
        )
    # Where there are draws, the sentences above already say how fragile the pick is.
    elif choice.posterior.draws == 1 and choice.flips:
        yield "others", f"{choice.flips[0]}."


def _gaps(choice: Choice) -> str:
    """What the verdict rests on, where that is not what the files held."""
    done = choice.evidence.grid.treatment
    if done and choice.by_dataset:
        return (
            f"This rests on {counted(choice.evidence.n, 'data set')}: {done[0].lower()}{done[1:]}"
        )
    return done
