"""`check`: may the new candidate be released?"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from mceval.answers.amounts import SPLITS, amount
from mceval.answers.cautions import about_rows, about_sampling
from mceval.answers.certification import Certification
from mceval.answers.methods import designs
from mceval.base.answer import MOST_WORDS, Answer
from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, Blank, option
from mceval.base.words import chance, distinct_numbers, listing, number, percent
from mceval.criteria.criterion import assumption
from mceval.criteria.file import Criteria, load
from mceval.decision.checking.bounds import Bound, Outcome, bounds_of, outcome_of
from mceval.decision.checking.power import Sizing
from mceval.decision.checking.refusals import require_bounds, require_confidence, sound_design
from mceval.decision.choice import DRAWS, check_draws
from mceval.decision.planning.growth import MOST_TIMES
from mceval.estimates.designs.design import Design
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import gather
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.scoring.observed import other_threshold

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
        return self._sizing.first.design

    @property
    def n(self) -> int:
        """The number of data sets, runs, cases or clusters, in the same table."""
        return self._evidence.on(self._evidence.scale.names.index(self._sizing.first.criteria[0])).n

    @cached_property
    def enough(self) -> int | None:
        """If undecided, the total that would settle it 80% of the time, if any would."""
        return self._sizing.needs(POWER)[0].enough if self.outcome == "undecided" else None

    @cached_property
    def enough_range(self) -> tuple[int, int] | None:
        """With `enough`, an 80% interval for the total that it truly takes."""
        if self.enough is None:
            return None
        low, high = (self._sizing.total_if(share, self.confidence, POWER) for share in RANGE)
        most = MOST_TIMES * self._sizing.first.have
        return min(low or most, self.enough), max(high or most, self.enough)

    @cached_property
    def second_look(self) -> tuple[int, float] | None:
        """If undecided, a total to top up to once, and the stricter confidence to check it at."""
        confidence = round(1 - SECOND_RISK * (1 - self.confidence), 12)
        total = self._sizing.total_if(0.5, confidence, POWER) if self.enough else None
        return (total, confidence) if total else None

    @property
    def verdict(self) -> str:
        """The outcome, the checks behind it, and what would settle it."""
        outcome, criteria, sentences = self.outcome, self._evidence.scale.criteria, []
        if outcome == "fail":
            sentences.append(other_threshold(self._evidence, [self.new]))
        if self.baseline is None and any(c.margin is not None for c in criteria):
            sentences.append(f"No margin was checked, for lack of {option('baseline', NAME)}.")
        sentences.append(self._evidence.treatment)
        if outcome == "undecided":
            sentences.append(how_much(self, POWER))
        full, brief = (" ".join(filter(None, [self._finding(n), *sentences])) for n in (2, 1))
        return full if len(full.split()) <= MOST_WORDS else brief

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

    def _finding(self, most: int) -> str:
        """The outcome, with a clause on each of the first `most` checks that are behind it."""
        behind = [h for h in self._bounds if h.outcome(self.confidence) == self.outcome]
        if self.outcome == "pass":
            least = min(h.probability for h in behind)
            sure = "over 99%" if least > 0.99 else f"{int(100 * least)}% or more"
            within = f"is within every margin of {self.baseline}"
            kinds = {"limit": "meets every limit", "margin": within}
            what = listing(kinds[kind] for kind in kinds if kind in {h.kind for h in behind})
            text = f"Pass: {self.new} {what}, each with probability {sure}"
        else:
            text = f"{self.outcome.capitalize()}: {'; '.join(map(self._clause, behind[:most]))}"
            if rest := [f"the {h.kind} on {h.criterion.called}" for h in behind[most:]]:
                text += f"; and likewise for {listing(rest, most)}"
        return ", ".join(filter(None, [text, assumption(self._evidence.criteria)])) + "."

    def _clause(self, bound: Bound) -> str:
        name = bound.criterion.called
        fails = bound.probability <= 1 - self.confidence and min(bound.slack, bound.each - 0.5) < 0
        p = 1 - bound.probability if fails else bound.probability
        rounds_up = p < self.confidence <= round(p, 2)
        seems, sure = "", f" with probability {chance(p) if rounds_up else percent(p)}"
        if p >= self.confidence and bound.outcome(self.confidence) == "undecided":
            seems, sure = " apparently", f", but {_withheld(bound, self.confidence)}"
        if bound.kind == "margin":
            margin, how = number(abs(bound.bound)), "more than" if fails else "no more than"
            return f"{self.new} is{seems} {how} {margin} worse than {self.baseline} in {name}{sure}"
        value, limit = distinct_numbers(bound.observed, bound.bound)
        verb, where = "breaks" if fails else "meets", f"(observed {value})"
        if self._evidence.on(self._evidence.criteria.index(bound.criterion)).by_dataset:
            where = "on its weakest data set" if bound.each <= bound.probability else "on average"
        return f"{self.new}{seems} {verb} the limit {limit} on {name} {where}{sure}"

    @cached_property
    def _sizing(self) -> Sizing:
        return Sizing(self._evidence, self._bounds, self.confidence)


def _withheld(bound: Bound, confidence: float) -> str:
    if bound.grouping:
        return f"that is not significant if {bound.grouping.condition}"
    if bound.p_value is None:
        return "the results cannot show it, as a note says"
    from mceval.significance.wording import p_text  # most answers start without that package

    if bound.clusters and bound.p_value <= bound.clusters.least_p()[int(bound.probability < 0.5)]:
        return "the sample is too small to rule out a rare part that is unlike the rest"
    test = "the exact test" if bound.count else "a more conservative test"
    return f"{test} does not confirm it ({p_text(bound.p_value, 1 - confidence)})"


def how_much(gate: Check, goal: float) -> str:
    """What would settle the check with that probability, or why nothing would."""
    sizing = gate._sizing
    if sizing.remedies:
        return " ".join(sizing.remedies)
    if not (takes := amount(needs := sizing.needs(goal))):
        if any(bound.least_gain == math.inf for bound in gate._bounds):
            return "Clear up that doubt first."
        if any(bound.each < gate.confidence for bound in gate._bounds):
            return "More data sets cannot settle a limit on these: add runs where it is close."
        return "It is too close to its bound for more evidence to settle it. Is the bound right?"
    sure = f"with probability {number(100 * goal)}%"
    text = f"If what was observed is true, to settle it {sure} takes {takes}."
    if needs[0].times:
        return f"{text} {SPLITS}"
    is_usual = goal == POWER and len(needs) == 1 and sizing.first.have > 1
    if not (is_usual and gate.enough_range and gate.second_look):
        return text
    (low, high), (total, confidence) = gate.enough_range, gate.second_look
    span = f" If not, it may take {low:,} to {high:,}."
    return (
        f"{text}{span if low < high else ''} A fair next try is {total:,}, checked with "
        f"{option('confidence', Blank(confidence))}, as a second look needs."
    )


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
    needed = [replace(c, weight=0) for c in stated if (c.limit, c.margin) != (None, None)]
    if str(options["threshold"]).strip().casefold() == "best" and any(c.weight for c in stated):
        needed = list(stated)  # the other criteria, and the weights, matter only to that threshold
    evidence = gather(results, needed, only=only, **options)
    if evidence.design is None:  # the limits may be on constants, beside a table that is a sample
        evidence = gather(results, [replace(c, weight=0) for c in stated], only=only, **options)
    names = list(evidence.given["candidate"].unique())
    baseline = None if baseline is None else choose(baseline, names, "candidate")
    names = names if new is None else [choose(new, names, "candidate")]
    if not (names := [name for name in names if name != baseline]):
        raise InputError(f"{baseline} is both the new candidate and the baseline. Name two.")
    measured = [name for name in names if new or name in evidence.candidates]
    bounds = bounds_of(evidence, sound_design(evidence, measured, baseline), measured, baseline)
    notes: tuple[str, ...] = (*about_rows(evidence), *about_sampling(evidence))
    if evidence.by_dataset:
        notes += (ACROSS,)
    if new is None:
        return Certification(baseline, float(confidence), notes, names, bounds, evidence)
    [(new, own)] = bounds.items()
    if outcome_of(own, confidence) == "undecided":
        notes += (SECOND_LOOK,)
    return Check(new, baseline, float(confidence), notes, tuple(own), evidence)
