"""The verdict: who, with what values; how sure the limits are; the real rival; and what next.

It is short enough to repeat to a colleague. Sentences that do not fit become notes.
"""

from collections.abc import Iterator
from typing import Literal, get_args

from mceval.answers.cautions import doubts_about, perfect_but_uncounted, unstated_range
from mceval.answers.next_step import next_steps
from mceval.answers.reasons import how_surely, in_units
from mceval.answers.rival import (
    ALLOWANCE,
    about_rival,
    by_ranks,
    cheaper,
    real_rival,
    safer,
    why_not_best,
)
from mceval.base.answer import MOST_WORDS
from mceval.base.notes import Kind, Note
from mceval.base.typable import typed
from mceval.base.words import listing, percent
from mceval.criteria.criterion import assumption
from mceval.criteria.violation import summarize
from mceval.decision.choice import Choice
from mceval.decision.doubts import second_opinion
from mceval.decision.optimism import Outlook
from mceval.decision.simulation import LEVEL
from mceval.scoring.observed import nearest_miss, nearest_misses

MOST_VALUES = 3
UNLIKELY = 0.45  # to meet the limits: below this, the verdict says that the pick will fail
MORE = "Mind the notes."
_OVER = {"stated": "", "ordered": "Over all weights in your order, ", "any": "Over all weights, "}

# What a sentence speaks of, the most needed first. An aside is never in the verdict.
Topic = Literal["answer", "limits", "warning", "next", "rival", "aside"]
TOPICS = get_args(Topic)
Sentence = tuple[Topic, str]


class Verdict:
    """Of all its `sentences`, `text` has what fits, `notes` what does not, and then `asides`."""

    def __init__(self, choice: Choice) -> None:
        (topic, first), *rest = ((topic, text) for topic, text in _sentences(choice) if text)
        if assumed := assumption(choice.evidence.criteria):
            first = f"{first.removesuffix('.')}, {assumed}."
        self.sentences, self.notes = [(topic, first), *rest], list[Note]()
        self.asides = [Note(text) for about, text in rest if about == "aside"]
        room, kept, closing = MOST_WORDS - len(first.split()), [], ""
        if any(about == "warning" for about, _ in rest):
            room -= len(MORE.split())
        for about, text in sorted(rest, key=lambda sentence: TOPICS.index(sentence[0])):
            if about == "aside":
                break
            if len(text.split()) <= room and not closing:
                kept.append(text)
                room -= len(text.split())
            elif about == "warning":
                self.notes.append(Note(text, Kind.QUESTION))
                closing = MORE
            else:
                self.notes.append(Note(text))
        self.text = " ".join([first, *(text for _, text in rest if text in kept), closing]).rstrip()


def _sentences(choice: Choice) -> Iterator[Sentence]:
    outlook, warnings = choice.outlook, []
    if not (choice.best and outlook):
        yield from _nothing_qualifies(choice)
    if outlook:
        yield "answer", _pick(choice)
        uncounted = perfect_but_uncounted(choice.evidence, choice.pick.first)
        if outlook.p_feasible < UNLIKELY or uncounted:
            warnings.append(_limits(choice, outlook))
        else:
            yield "limits", _limits(choice, outlook)
        warnings += [*doubts_about(choice), unstated_range(choice), safer(choice), _missed(choice)]
    elif second_opinion(choice):
        warnings += doubts_about(choice)[:1]
    gaps = choice.evidence.treatment
    if gaps and choice.by_dataset:
        gaps = f"This rests on {choice.evidence.n:,} data sets: {gaps[0].lower()}{gaps[1:]}"
    warnings = list(filter(None, [*warnings, gaps]))
    yield from (("warning", text) for text in warnings)
    if outlook and choice.best:
        if not (second_opinion(choice) or _unshown(choice)):
            yield "rival", about_rival(choice)
        if choice.posterior.draws == 1 and choice.usable_flips:  # nothing else shows fragility
            yield "rival", f"{choice.usable_flips[0]}."
        yield "rival", cheaper(choice, real_rival(choice))
    first, *others = next_steps(choice, warned=bool(warnings))
    yield "next", first
    if outlook:
        yield "rival", by_ranks(choice)
        asides = *others, _expectation(choice, outlook), _shortlist(choice), why_not_best(choice)
        yield from (("aside", text) for text in asides)


def _nothing_qualifies(choice: Choice) -> Iterator[Sentence]:
    if choice.best:
        name = choice.best[0]
        chance = how_surely(choice, choice.pick.feasible[choice.names.index(name)])
        yield "answer", "Nothing has a real chance to qualify."
        yield "limits", f"{name} meets the limits as observed, but truly does so {chance}."
        return
    if better := choice.other_threshold:
        yield "answer", "Nothing qualifies at this threshold."
        yield "answer", better
        return
    yield "answer", "Nothing qualifies: every candidate breaks a limit."
    if len((miss := nearest_miss(choice.evidence)).split()) > MOST_WORDS - 30:
        yield "answer", f"The nearest miss is {nearest_misses(choice.evidence)[0]}."
        yield "aside", miss
    else:
        yield "answer", miss
    if choice.by_dataset:
        yield "limits", f"Nobody meets the limits on any of the {choice.evidence.n} data sets."
    elif choice.design:
        chance = percent(choice.tally.none)
        yield "limits", f"The probability that nobody truly qualifies is {chance}."


def _pick(choice: Choice) -> str:
    names, own = choice.pick.names, choice.pick.first
    cut = choice.evidence.labelling.thresholds.get(names[0])
    at = "" if cut is None else f", at the threshold {typed(cut)}"
    if not choice.best:
        long_shot = f"If the limits must stand, the best bet is {listing(names, 3, 'or')}{at}."
        return long_shot if choice.names[1:] else ""
    over = _OVER[choice.weights]
    if names[1:]:
        who = f"{listing(names, 4)} tie for the pick: {choice.names[own]} has"
    elif choice.names[1:]:
        who = f"{'pick' if over else 'Pick'} {names[0]}{at}:"
    else:
        who = f"{names[0]} is the only candidate{at}:"
    return f"{over}{who} {_values(choice, own)}{' on average' if choice.by_dataset else ''}."


def _values(choice: Choice, own: int) -> str:
    """Those of the measured criteria that count most."""
    criteria = choice.evidence.criteria
    measured = [m for m, c in enumerate(criteria) if c.values is None] or range(len(criteria))
    counting = [m for m in measured if criteria[m].weight or criteria[m].sides] or measured

    def rank(m: int) -> tuple[bool, bool, float]:
        """The weightiest criterion comes first, and then those with limits."""
        weight = criteria[m].weight
        return weight < max(c.weight for c in criteria), not criteria[m].sides, -weight

    foremost = sorted(sorted(counting, key=rank)[:MOST_VALUES])
    return ", ".join(f"{criteria[m].called} {in_units(choice, m, own)}" for m in foremost)


def _limits(choice: Choice, outlook: Outlook) -> str:
    if not choice.limited or choice.design is None:
        return ""
    own, evidence = choice.pick.first, choice.evidence
    who = "It" if len(choice.pick.names) == 1 and _pick(choice) else choice.names[own]
    if doubted := perfect_but_uncounted(evidence, own):
        return (
            f"{who} met the limit on {listing(doubted)} with the same perfect value in every row, "
            "and without counts of cases there is no telling how sure that is."
        )
    if (unshown := _unshown(choice)) and outlook.p_feasible >= UNLIKELY:
        return f"These results cannot show whether the limit on {listing(unshown)} is met."
    count = int(evidence.scale.limited.sum())
    which = {1: "its limit", 2: "both limits"}.get(count, f"all {count} limits")
    where = " on a new data set" if choice.by_dataset else ""
    text = f"{who} meets {which}{where} with probability {percent(outlook.p_feasible)}"
    corrected = outlook.p_feasible < choice.pick.feasible[own] - ALLOWANCE and not choice.by_dataset
    if corrected:
        text += f", allowing for the choice among {len(choice.names):,}"
    if outlook.p_feasible < UNLIKELY:
        return f"{text}: more likely than not, it fails."
    if choice.certified:
        return f"{text}, and is certified{' on these' if choice.by_dataset else ''}."
    among = f" among {len(choice.names):,}" if choice.names[1:] and not corrected else ""
    return f"{text}, {'but' if outlook.p_feasible >= LEVEL else 'and'} is not certified{among}."


def _unshown(choice: Choice) -> list[str]:
    """The limited criteria on which the pick's estimate is in doubt, and has no exact test."""
    if not (choice.limited and choice.design):
        return []
    estimates = zip(
        choice.evidence.criteria, choice.evidence.estimates[choice.pick.first], strict=True
    )
    return [c.called for c, e in estimates if e.doubt and not e.count and c.sides]


def _missed(choice: Choice) -> str:
    failing = [name for name in choice.pick.names if choice.evidence.violations[name]]
    if not (failing and choice.best):
        return ""
    how = "does not qualify everywhere" if choice.by_dataset else "misses as observed"
    return f"But {failing[0]} {how}: {summarize(choice.evidence.violations[failing[0]])}."


def _expectation(choice: Choice, outlook: Outlook) -> str:
    own = choice.pick.first
    if len(choice.names) == 1:
        return ""
    if choice.posterior.draws == 1:
        return f"The pick has a CEF of {outlook.cef:.4f}."
    here, new = f"{choice.pick.scores[own]:.3f}", f"{outlook.cef:.3f}"
    text = f"The pick's expected CEF is {here}"
    if new != here:
        text += f" on these results, and {new} on new data, once corrected for selection bias"
    regret = "under 0.001" if choice.loss[own] < 0.001 else f"{choice.loss[own]:.3f}"
    return f"{text}. Its expected regret, the gap to whoever is truly best, is {regret}."


def _shortlist(choice: Choice) -> str:
    if choice.posterior.draws == 1 or not set(choice.shortlist) - set(choice.pick.names):
        return ""
    given = ", if any qualifies" if choice.tally.none > 1 - LEVEL else ""
    return f"With probability {LEVEL:.0%} the best is {listing(choice.shortlist, 6, 'or')}{given}."
