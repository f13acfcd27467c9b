"""What to know before trusting an answer's probabilities."""

from dataclasses import replace

import numpy as np

from mceval.base.notes import Kind, Note, as_note
from mceval.base.words import counted, listing, number, percent
from mceval.decision.choice import Choice
from mceval.decision.doubts import second_opinion, unsettles
from mceval.decision.simulation import Weights
from mceval.estimates.evidence import Evidence
from mceval.results.cases import has_cases
from mceval.scoring.cef import cef, leaders
from mceval.scoring.observed import warnings_about

EXACT = (
    "With one row a candidate there is no sampling part: the values are taken as exact, and the "
    "probabilities say nothing of how other data would come out."
)


def cautions(evidence: Evidence, weights: Weights = "stated") -> tuple[Note, ...]:
    """The notes of a decision."""
    notes: list[str] = [*evidence.notes]
    if evidence.by_dataset:
        notes.append(
            f"Each of the {evidence.n} data sets is scored alone and cef is the mean. p_feasible "
            "is the share of these on which a candidate truly meets the limits, as far as any runs "
            "within them can tell; p_best is the probability that its mean CEF is the highest over "
            "data sets like these."
        )
        if empty := int((~evidence.scale.qualifies(evidence.means).any(axis=1)).sum()):
            notes.append(f"On {empty} of the {evidence.n} data sets, no candidate qualifies.")
    notes += about_sampling(evidence) if evidence.design else [EXACT]
    if tuned := evidence.labelling.tuned:
        notes.append(
            f"Another weight or limit for {listing(tuned, last='or')} would move every threshold, "
            "so what it would change is not worked out. Try it."
        )
    if weights != "stated":
        notes.append(
            "The pick, the probabilities and the intervals range over the weights. best and cef "
            "use the stated ones."
        )
        if idle := [c.called for c in evidence.criteria if not c.weight]:
            notes.append(f"{counted(len(idle), 'weight')} stated as 0 stayed 0: {listing(idle)}.")
    return tuple(map(as_note, notes))


def about_rows(evidence: Evidence) -> list[Note]:
    """The notes on the rows and the criteria, for an answer that works out no CEF."""
    return [note for note in evidence.notes if note.kind not in (Kind.NO_RANGE, Kind.TARGET)]


def about_sampling(evidence: Evidence) -> list[Note]:
    """The notes on what the estimates rest on."""
    steady = [
        f"{criterion.called} of {listing(evidence.named(same), most=3)}"
        for part in evidence.experiments
        for criterion, same in zip(part.criteria, part.steady.T, strict=True)
        if part.design and criterion.values is None and same.any()
        # A column that varies for nobody and has no limit is a property, not a measurement.
        if criterion.limit is not None or not same.all()
    ]
    text = f"Some values show no variation: {'; '.join(steady)}. State a property with `values`."
    notes = [Note(text)] if steady else []
    notes += [*evidence.design_notes, *evidence.estimate_notes]
    for name in asks_perfection(evidence):
        text = f"The limit on {name} asks for a perfect rate, which no number of cases can show."
        notes.append(Note(f"{text} State how rare a miss must be instead."))
    return notes


def asks_perfection(evidence: Evidence) -> list[str]:
    """The rates whose limit allows no miss at all."""
    rates = ((evidence.criteria[column], ends) for column, ends in evidence.rate_ends.items())
    return [
        c.called for c, (low, high) in rates if c.worst_acceptable == (high if c.sign > 0 else low)
    ]


def perfect_but_uncounted(evidence: Evidence, own: int) -> list[str]:
    """The limited criteria on which a candidate is perfect, in nobody knows how many cases."""
    found = []
    for part, each in ((p, m) for p in evidence.experiments if p.design for m in p.measurements):
        estimate, limited = each.estimates[own], each.criterion.limit is not None
        is_counted = each.is_counted or has_cases(part.given)
        measured = not (is_counted or each.is_stated(estimate.value, part.n))
        if limited and measured and estimate.is_steady and each.equal_values.whole(estimate.value):
            found.append(each.criterion.called)
    return found


def thin_evidence(evidence: Evidence) -> str:
    """The unit of which there are too few to trust the probabilities, if there is one."""
    for part in evidence.experiments:
        if part.design and any(n.kind is Kind.FEW_UNITS for n in part.design.cautions(part.n)):
            return part.design.unit
    return ""


def doubts_about(choice: Choice) -> list[str]:
    """Sentences on whatever could reverse the pick, or what is said of it."""
    sentences = warnings_about(choice.evidence, choice.names[choice.pick.first])
    if not (second := second_opinion(choice)):
        return sentences
    names, others = choice.pick.names, second.choice.pick.names
    if not names:
        then = f"the probability that nobody qualifies is {percent(second.choice.tally.none)}"
    elif set(names) & set(others):
        feasible, best = map(percent, second.choice.sureness(names))
        claims = [f"meets the limits with probability {feasible}"] if choice.limited else []
        claims += [f"is the best with probability {best}"] if len(choice.names) > 1 else []
        if unsettles(choice, second.choice):
            regret = second.choice.loss[choice.pick.first]
            claims.append(f"has an expected regret of {number(regret, 2)}")
        then = f"{listing(names, 3, 'or')} {listing(claims)}"
    else:
        then = f"the pick is {listing(others, 3, 'or')}" if others else "there is no pick"
    return [f"But that is undecided: if {second.condition}, {then}. {second.remedy}", *sentences]


def unstated_range(choice: Choice) -> str:
    """Whether another would win if the ranges that nobody stated ran from 0, as a rate's does.

    The candidates' own extremes make the smallest difference count as much as the largest.
    """
    evidence, scale = choice.evidence, choice.evidence.scale
    free = [m for m, c in enumerate(evidence.criteria) if c.weight and c.range is None]
    is_traded = np.count_nonzero(scale.weights) > 1 or evidence.by_dataset
    if not (free and choice.best and is_traded):
        return ""
    low, high = scale.low.copy(), scale.high.copy()
    for m in free:
        widest = np.minimum(low[..., m], 0), np.maximum(high[..., m], 0)
        ends = evidence.rate_ends.get(m) if evidence.design else None
        low[..., m], high[..., m] = ends or widest
    scores = cef(evidence.means, replace(scale, low=low, high=high)).mean(axis=0)
    qualified = np.asarray(scale.qualifies(evidence.means).any(axis=0))
    winners = evidence.named(leaders(scores, qualified))
    if set(winners) in (set(choice.best), set(choice.pick.names)):
        return ""
    names = [scale.names[m] for m in free]
    ranges = listing(
        f"{name} from {number(low[..., m].min())} to {number(high[..., m].max())}"
        for name, m in zip(names, free, strict=True)
    )
    ranges = f"{listing(names)} measured from 0" if evidence.by_dataset else ranges
    return (
        f"But this rests on a range that nobody stated: with {ranges}, {listing(winners, most=3)} "
        f"would score highest. State the range of {listing(names)}."
    )
