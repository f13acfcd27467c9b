"""The rivals of the pick: the likeliest, the cheaper and the safer, and what each would trade."""

import numpy as np

from mceval.answers.reasons import RISKIER, contrast, how_surely, in_units
from mceval.base.tolerance import difference, equal
from mceval.base.words import distinct_numbers, listing, number, percent
from mceval.decision.choice import Choice
from mceval.decision.planning.foresight import LOSS
from mceval.estimates.evidence import Evidence
from mceval.results.direction import direction

UNLIKELY = 0.005  # to be the best: among such rivals, the next in order is the real one
SAVING = 0.1  # a smaller share of the pick's cost goes unmentioned
ALLOWANCE = 0.015  # for selection bias: a smaller one goes unmentioned


def real_rival(choice: Choice) -> int | None:
    """In a tie, one of it that differs. Else whoever is likeliest to be the best, but the pick."""
    pick, own = choice.pick, choice.pick.first
    others = [c for c in choice.order if not equal(choice.means[c], choice.means[own]).all()]
    if tied := [c for c in others if pick.chosen[c]]:
        return tied[0]
    others = [c for c in choice.order if not pick.chosen[c]]
    return max(others, key=lambda c: max(choice.tally.best[c].round(2), UNLIKELY), default=None)


def about_rival(choice: Choice) -> str:
    """How likely each is to be the best, what the rival offers, and what it risks."""
    pick, own, rival = choice.pick, choice.pick.first, real_rival(choice)
    either = ", so either will do" if choice.loss[own] <= LOSS else " so far"
    if pick.names[1:] and (rival is None or not pick.chosen[rival]):
        return f"They are equal on every criterion{either}."
    if rival is None:
        return ""
    name, chances = choice.names[rival], choice.tally.best
    trade, risk = contrast(choice, rival, own, most=1), _risk(choice, rival)
    if pick.chosen[rival]:
        level = f"They differ in nothing that has weight{'' if cheaper(choice) else either}."
        return f"{name} is {trade}." if trade else level
    what = f"is {trade}" if trade else risk or "has the same score as observed"
    if trade and risk:
        is_worse = (difference(choice.worth[rival], choice.worth[own]) < 0).any()
        what += f", {'and' if is_worse else 'but'} {risk}"
    if choice.posterior.draws == 1:
        return f"The runner-up, {name}, {what}."
    if chances[rival] > chances[own] + 3 * choice.error:
        kind = "the safe choice" if risk else "the best on average"
        odds = f"{percent(chances[rival])} against {percent(chances[own])}"
        return f"It is {kind}, not the likeliest winner: that is {name} ({odds}), which {what}."
    odds = f" ({percent(chances[rival])})" if chances[rival] >= 0.01 else ""
    sure = percent(chances[own])
    how = f"with probability {sure}" if choice.design else f"under {sure} of those weights"
    return f"It is the best {how}{_before_allowance(choice)}. Its rival, {name}{odds}, {what}."


def _before_allowance(choice: Choice) -> str:
    """To be the best is to qualify too, so the likelier of the two needs a word."""
    own, outlook = choice.pick.first, choice.outlook
    if not outlook or choice.tally.best[own] < outlook.p_feasible + ALLOWANCE:
        return ""
    return " on average over data sets" if choice.by_dataset else ", before that allowance"


def _risk(choice: Choice, rival: int) -> str:
    feasible, evidence = choice.pick.feasible, choice.evidence
    if feasible[rival] >= feasible[choice.pick.first] - RISKIER:
        return ""
    if choice.outlook and feasible[rival] >= choice.outlook.p_feasible - RISKIER:
        both = f"{percent(feasible[rival])} against {percent(feasible[choice.pick.first])}"
        return f"is less likely to meet the limits ({both}, before that allowance)"
    limit = f"the limit on {evidence.criteria[int(choice.tally.meets[rival].argmin())].called}"
    if choice.design is None or feasible[rival] < 0.01:
        return f"breaks {limit}"
    if choice.tally.meets[rival].min() > feasible[rival] + RISKIER:
        limit = "a limit"
    where = " on a data set" if choice.by_dataset else ""
    return f"breaks {limit}{where} with probability {percent(1 - feasible[rival])}"


def why_not_best(choice: Choice) -> str:
    """Why the highest observed CEF, which is the paper's rule, is not the pick."""
    if not choice.best or set(choice.best) & set(choice.pick.names):
        return ""
    name, own, feasible = choice.best[0], choice.pick.first, choice.pick.feasible
    if not choice.cef[best := choice.names.index(name)]:
        return f"{name} qualifies as observed, but scores 0 on what has weight."
    scores = " against ".join(distinct_numbers(choice.cef[best], choice.cef[own], 3))
    at = "as observed" if choice.weights == "stated" else "at the stated weights"
    if feasible[best] < feasible[own] - RISKIER:
        why = f"meets the limits {how_surely(choice, feasible[best])}"
    elif choice.weights != "stated":
        why = "does worse over the others"
    else:
        gap = number(choice.pick.scores[own] - choice.pick.scores[best], 2)
        why = f"is {gap} behind once the uncertainty of those means is counted"
    return f"{name} scores higher {at} ({scores}), but {why}."


def by_ranks(choice: Choice) -> str:
    """Where `compare` would prefer the runner-up, on a criterion that the pick wins by its mean."""
    evidence, name = choice.evidence, choice.names[choice.pick.first]
    rival = next((choice.names[c] for c in choice.order if not choice.pick.chosen[c]), None)
    parts = [evidence.on(m) for m in np.flatnonzero(evidence.scale.weights).tolist()]
    against = [part for part in parts if rival and _is_ranked_lower(part, name, rival)]
    if not (against and against[0].design):
        return ""
    names, unit = listing(part.criteria[0].called for part in against), against[0].design.unit
    return (
        f"A test of ranks prefers {rival} on {names}, as it wins most {unit}s; the pick goes by "
        "the mean, which counts by how much."
    )


def _is_ranked_lower(evidence: Evidence, name: str, rival: str) -> bool:
    design, [measurement] = evidence.design, evidence.measurements
    if not (design and design.default_test in ("wilcoxon", "mann-whitney")):
        return False
    from mceval.significance import mann_whitney, wilcoxon  # most decisions start without it

    if not (measurement.criterion.is_mean and (values := measurement.by_case())):
        return False
    own, theirs = (measurement.criterion.sign * values[each] for each in (name, rival))
    if own.mean() <= theirs.mean():
        return False
    test = wilcoxon(own, theirs) if design.paired else mann_whitney(own, theirs)
    return test.direction < 0 and test.pvalue <= 0.05


def safer(choice: Choice) -> str:
    """A long shot can have the highest expected CEF, above all where a safe candidate scores 0."""
    feasible = choice.pick.feasible
    if not feasible[choice.pick.first] < 0.5 < feasible.max():
        return ""
    safe = int(np.where(feasible > 0.5, choice.pick.scores, -1).argmax())
    return (
        f"If the limits matter most, take {choice.names[safe]}, which meets them "
        f"{how_surely(choice, feasible[safe])} but scores less."
    )


def cheaper(choice: Choice, known: int | None = None) -> str:
    """The best candidate that costs clearly less than the pick, where that cost does not count.

    Of the one that is `known` to the reader, only the saving is told.
    """
    evidence, pick = choice.evidence, choice.pick
    for column, c in enumerate(evidence.criteria):
        is_idle = not c.weight and c.limit is None and c.goal == "min"
        given = evidence.on(column).given
        if not (is_idle and c.source in given and direction(given, c.source).is_cost):
            continue
        costs = choice.means[:, column]
        own = int(np.where(pick.chosen, costs, -np.inf).argmax())
        rivals = np.flatnonzero(pick.eligible & (costs < costs[own] - SAVING * abs(costs[own])))
        if len(rivals):
            scores = np.where(pick.chosen, np.inf, pick.scores)  # those that tie are level
            rival = int(min(rivals, key=lambda other: (-scores[other], costs[other])))
            saving = in_units(choice, column, rival, own)
            how = "" if rival == known else contrast(choice, rival, own, most=1)
            return (
                f"{choice.names[rival]} is cheaper ({c.called} {saving}){how and ', but '}{how}: "
                f"if {c.called} matters, give it a limit or a weight."
            )
    return ""
