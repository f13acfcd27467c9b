"""`check`: may the new candidate be released?"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import pandas as pd

from mceval.answers.amounts import SPLITS, amount
from mceval.answers.cautions import about_rows, about_sampling
from mceval.answers.certification import Certification
from mceval.answers.methods import designs
from mceval.base.answer import Answer
from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, Blank, option
from mceval.base.words import chance, distinct_numbers, listing, number, percent
from mceval.criteria.criterion import assumption
from mceval.criteria.file import Criteria, load
from mceval.decision.checking.bounds import Bound, Outcome, bounds_of, outcome_of
from mceval.decision.checking.power import if_truly, power
from mceval.decision.checking.refusals import (
    bounded,
    require_bounds,
    require_confidence,
    sound_design,
)
from mceval.decision.choice import DRAWS, check_draws
from mceval.decision.planning.growth import MOST_TIMES, Growth, Need
from mceval.estimates.designs.design import Design
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import gather
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.scoring.observed import other_threshold
from mceval.significance.wording import p_text

POWER = 0.8
ACROSS = "A limit must hold on each data set, and on average. A margin is about the average."
SECOND_LOOK = (
    "A second look at the same confidence, with more evidence, nearly doubles the chance of "
    "a false pass. If you may look twice, halve the risk at both: 0.975 for 0.95."
)
RANGE = (0.9, 0.1)  # the quantiles of the true distance from a bound that `enough_range` spans
SECOND_RISK = 0.1  # of the first look's risk, is what an unplanned second look may add


@dataclass(frozen=True, repr=False, eq=False)
class Check(Answer):
    """Whether a new candidate meets every limit and margin. It is true only if it passes.

    Attributes:
        new: The candidate.
        baseline: The one that margins are measured from, or None.
        confidence: How sure each check must be.
        notes: What to know before trusting it.
    """

    new: str
    baseline: str | None
    confidence: float
    notes: tuple[str, ...]
    _design: Design
    _bounds: tuple[Bound, ...]
    _evidence: Evidence

    def __bool__(self) -> bool:
        return self.outcome == "pass"

    @property
    def outcome(self) -> Outcome:
        """`pass` if every check holds with the confidence, `fail` if one is broken with it."""
        return outcome_of(self._bounds, self.confidence)

    @property
    def design(self) -> Design:
        """Its `name` and the `reason` for it. Of several tables, the first that is undecided."""
        return self._first.design or self._design

    @property
    def n(self) -> int:
        """The number of data sets, runs, cases or clusters, in the same table."""
        return self._first.n

    @cached_property
    def enough(self) -> int | None:
        """If undecided, the total that would settle it 80% of the time, if any would."""
        undecided = self.outcome == "undecided" and not self._remedies
        return self._needs(POWER)[0].enough if undecided else None

    @cached_property
    def enough_range(self) -> tuple[int, int] | None:
        """With `enough`, an 80% interval for the total that it truly takes."""
        if self.enough is None:
            return None
        low, high = (self._needed_if(share, self.confidence) for share in RANGE)
        most = MOST_TIMES * self._growth.have
        return min(low or most, self.enough), max(high or most, self.enough)

    @cached_property
    def second_look(self) -> tuple[int, float] | None:
        """If undecided, a total to top up to once, and the stricter confidence to check it at."""
        confidence = round(1 - SECOND_RISK * (1 - self.confidence), 12)
        total = self._needed_if(0.5, confidence) if self.enough else None
        return (total, confidence) if total else None

    @property
    def verdict(self) -> str:
        """The outcome, the checks behind it, and what would settle it."""
        outcome, criteria = self.outcome, self._evidence.scale.criteria
        behind = [h for h in self._bounds if h.outcome(self.confidence) == outcome]
        if outcome == "pass":
            least = min(h.probability for h in behind)
            sure = "over 99%" if least > 0.99 else f"{int(100 * least)}% or more"
            within = f"is within every margin of {self.baseline}"
            kinds = {"limit": "meets every limit", "margin": within}
            what = listing(kinds[kind] for kind in kinds if kind in {h.kind for h in behind})
            first = f"Pass: {self.new} {what}, each with probability {sure}"
        else:
            first = f"{outcome.capitalize()}: {'; '.join(map(self._clause, behind[:2]))}"
            if rest := [bound.criterion.called for bound in behind[2:]]:
                first += f"; and likewise for {listing(rest, 3)}"
        sentences = [", ".join(filter(None, [first, assumption(criteria)])) + "."]
        if outcome == "fail":
            sentences.append(other_threshold(self._evidence, [self.new]))
        if self.baseline is None and any(c.margin is not None for c in criteria):
            sentences.append(f"No margin was checked, for lack of {option('baseline', NAME)}.")
        sentences.append(self._evidence.treatment)
        if outcome == "undecided":
            sentences.append(self._how_much(POWER))
        return " ".join(filter(None, sentences))

    def to_frame(self) -> pd.DataFrame:
        """A row for each check. For a margin, `observed` and `bound` are new less baseline.

        `probability` is that it holds. `p_value` is of a conservative one-sided test that it holds
        or, where that is the likelier, that it is broken. To pass or to fail takes both.
        """
        fields = ["kind", "observed", "bound", "probability", "p_value"]
        rows = [[getattr(bound, field) for field in fields] for bound in self._bounds]
        index = pd.Index([bound.criterion.name for bound in self._bounds], name="criterion")
        outcomes = [bound.outcome(self.confidence) for bound in self._bounds]
        return pd.DataFrame(rows, index, fields).assign(outcome=outcomes)

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval check --format json` prints."""
        look = self.second_look
        return {
            "outcome": self.outcome,
            "verdict": self.verdict,
            "checks": self.to_frame().reset_index().to_dict("records"),
            **{key: getattr(self, key) for key in ("new", "baseline", "confidence", "n", "enough")},
            "enough_range": self.enough_range and list(self.enough_range),
            "second_look": look and dict(zip(("n", "confidence"), look, strict=True)),
            "design": self.design.name,
            "unit": self.design.unit,
            "threshold": self._evidence.labelling.thresholds.get(self.new),
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The checks."""
        frame = self.to_frame().reset_index()
        signs = ["≥" if h.sign > 0 else "≤" for h in self._bounds]
        frame["bound"] = [f"{s} {number(b, 6)}" for s, b in zip(signs, frame["bound"], strict=True)]
        less = f" A margin is about {self.new} less {self.baseline}." if self.baseline else ""
        sure = f"A check holds or is broken at a confidence of {number(100 * self.confidence, 6)}%."
        title = f"{designs(self._evidence)} {sure}{less}"
        frame = frame.assign(probability=frame["probability"].map(chance))
        return {title: frame.rename(columns={"bound": "must be"})}

    def _clause(self, bound: Bound) -> str:
        name = bound.criterion.called
        fails = bound.probability <= 1 - self.confidence and min(bound.slack, bound.each - 0.5) < 0
        p = 1 - bound.probability if fails else bound.probability
        rounds_up = p < self.confidence <= round(p, 2)
        seems, sure = "", f" with probability {chance(p) if rounds_up else percent(p)}"
        if p >= self.confidence and bound.outcome(self.confidence) == "undecided":
            seems, sure = " apparently", f", but {self._withheld(bound)}"
        if bound.kind == "margin":
            margin, how = number(abs(bound.bound)), "more than" if fails else "no more than"
            return f"{self.new} is{seems} {how} {margin} worse than {self.baseline} in {name}{sure}"
        value, limit = distinct_numbers(bound.observed, bound.bound)
        verb, where = "breaks" if fails else "meets", f"(observed {value})"
        if self._evidence.on(self._evidence.criteria.index(bound.criterion)).by_dataset:
            where = "on some data set" if fails else "on every data set"
        return f"{self.new}{seems} {verb} the limit {limit} on {name} {where}{sure}"

    def _withheld(self, bound: Bound) -> str:
        if bound.grouping:
            return f"that is not significant if {bound.grouping.condition}"
        if bound.p_value is None:
            return "the results cannot show it, as a note says"
        test = "the exact test" if bound.count else "a more conservative test"
        return f"{test} does not confirm it ({p_text(bound.p_value, 1 - self.confidence)})"

    def _how_much(self, goal: float) -> str:
        if self.outcome == "undecided" and self._remedies:
            return " ".join(self._remedies)
        if takes := amount(needs := self._needs(goal)):
            sure = f"with probability {number(100 * goal)}%"
            text = f"If what was observed is true, to settle it {sure} takes {takes}."
            more = SPLITS if needs[0].times else self._next_step() if goal == POWER else ""
            return f"{text} {more}".strip()
        if any(bound.least_gain == math.inf for bound in self._bounds):
            return "Clear up that doubt first."
        if any(h.each < self.confidence for h in self._bounds):
            return "More data sets cannot settle a limit on these: add runs where it is close."
        return "It is too close to its bound for more evidence to settle it. Is the bound right?"

    @property
    def _remedies(self) -> list[str]:
        """For the checks that only a second reading keeps open, as more such rows cannot help."""
        bounds = (b for b in self._bounds if b.outcome(self.confidence) == "undecided")
        sure = (b for b in bounds if max(b.probability, 1 - b.probability) >= self.confidence)
        return list(dict.fromkeys(b.grouping.remedy for b in sure if b.grouping))

    def _next_step(self) -> str:
        if not (self.enough_range and self.second_look) or self._growth.have == 1 or self._open[1:]:
            return ""
        (low, high), (total, confidence) = self.enough_range, self.second_look
        return (
            f"It may truly take from {low:,} to {high:,}. Next, go on to {total:,} and check once "
            f"more with {option('confidence', Blank(confidence))}, as a second look needs."
        )

    def _needed_if(self, share: float, confidence: float) -> int | None:
        """The total, were each open bound's true distance that quantile of what it may be."""
        bounds = [
            if_truly(bound, share) if bound.outcome(self.confidence) == "undecided" else bound
            for bound in self._bounds_in(self._growth)
        ]
        goal = POWER ** (1 / len(self._open))
        return self._growth.needed(partial(power, bounds, confidence), goal, settled=False).enough

    def _needs(self, goal: float) -> list[Need]:
        settled = self.outcome != "undecided"
        return [each.needed(partial(self._power, each), goal, settled) for each in self._open]

    def _power(self, growth: Growth, gain: float, units: float) -> float:
        """With several tables to settle, as if each were as likely to be settled as this one."""
        alone = power(self._bounds_in(growth), self.confidence, gain, units)
        return alone ** len(self._open)

    def _bounds_in(self, growth: Growth) -> list[Bound]:
        return [bound for bound in self._bounds if bound.criterion.name in growth.criteria]

    @cached_property
    def _open(self) -> list[Growth]:
        """The tables with the check's own outcome, which are those that it depends on."""
        growths = [each for each in Growth.each_of(self._evidence) if self._bounds_in(each)]
        outcomes = [outcome_of(self._bounds_in(each), self.confidence) for each in growths]
        same = [each for each, own in zip(growths, outcomes, strict=True) if own == self.outcome]
        return same or growths or Growth.each_of(self._evidence)

    @property
    def _growth(self) -> Growth:
        return self._open[0]

    @property
    def _first(self) -> Evidence:
        return self._evidence.on(self._evidence.scale.names.index(self._growth.criteria[0]))


def check(
    results: Source,
    criteria: Criteria,
    new: str | None = None,
    baseline: str | None = None,
    *,
    confidence: float = 0.95,
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing | None = None,
    threshold: Threshold = None,
) -> Check | Certification:
    """Whether `new` meets every limit, and is within each criterion's margin of `baseline`.

    Without `new`, which candidates are: the answer is then a `Certification`, and allows for how
    many were tried. Either is true only if it passes, so a test can `assert mceval.check(...)`.

    Args:
        results: A results table, or anything that `read_results` reads.
        criteria: The path of a criteria file, or some `Criterion` objects.
        new: The candidate to check, if it was chosen before these results were seen.
        baseline: The candidate that it may be a `margin` worse than.
        confidence: How sure each check must be, to pass or to fail.
        design: As in `decide`, as are `test_fraction`, `missing` and `threshold`. Nothing is
            drawn, so `draws` and `seed` change nothing.

    Raises:
        InputError: If the input is bad, or there is nothing to check.
    """
    require_confidence(confidence)
    stated = load(criteria)
    require_bounds(stated.criteria, baseline)
    check_draws(draws, seed)
    results, options = stated.applied(
        results, design=design, test_fraction=test_fraction, missing=missing, threshold=threshold
    )
    only = [] if new is None else list(filter(None, [new, baseline]))
    evidence = gather(results, bounded(stated.criteria, options["threshold"]), only=only, **options)
    if evidence.design is None:  # the limits may be on constants, beside a table that is a sample
        evidence = gather(results, [replace(c, weight=0) for c in stated], only=only, **options)
    names = list(evidence.given["candidate"].unique())
    baseline = None if baseline is None else choose(baseline, names, "candidate")
    names = names if new is None else [choose(new, names, "candidate")]
    if not (names := [name for name in names if name != baseline]):
        raise InputError(f"{baseline} is both the new candidate and the baseline. Name two.")
    measured = [name for name in names if new or name in evidence.candidates]
    chosen = sound_design(evidence, measured, baseline)
    bounds = bounds_of(evidence, chosen, measured, baseline)
    notes: tuple[str, ...] = (*about_rows(evidence), *about_sampling(evidence))
    if evidence.by_dataset:
        notes += (ACROSS,)
    if new is None:
        return Certification(baseline, float(confidence), notes, names, bounds, evidence)
    [(new, own)] = bounds.items()
    if outcome_of(own, confidence) == "undecided":
        notes += (SECOND_LOOK,)
    return Check(new, baseline, float(confidence), notes, chosen, tuple(own), evidence)
