"""`plan`: how much more evidence would settle the choice, or a check."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, cast

import pandas as pd

from mceval.answers.amounts import SPLITS, amount
from mceval.answers.cautions import cautions, doubts_about, thin_evidence
from mceval.answers.check import POWER, Check, check, how_much
from mceval.answers.decide import decide
from mceval.base.answer import Answer
from mceval.base.checks import share
from mceval.base.errors import InputError
from mceval.base.options import NAME, option
from mceval.base.words import chance, listing, number, percent
from mceval.criteria.criterion import assumption
from mceval.criteria.file import Criteria
from mceval.decision.choice import DRAWS, Choice
from mceval.decision.doubts import second_opinion
from mceval.decision.planning.foresight import LOSS, Foresight
from mceval.decision.planning.growth import MOST_TIMES, Need, Outcome
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing
from mceval.results.read import Source


@dataclass(frozen=True, repr=False, eq=False)
class Plan(Answer):
    """How much evidence is enough, and who is still worth running.

    Attributes:
        keep: The candidates that are still worth running.
        measure: What the curve shows: "expected_loss", or for a check "power".
        goal: The value of it that counts as enough.
        steps: The curve, indexed by `n`.
        notes: What to know before trusting it.
    """

    keep: tuple[str, ...]
    measure: str
    goal: float
    steps: pd.DataFrame
    notes: tuple[str, ...]
    _needs: Sequence[Need]
    _verdict: str

    @property
    def unit(self) -> str:
        """What is counted: "case", "cluster", "run", "split", "data set" or "test set"."""
        return self._needs[0].growth.design.unit

    @property
    def have(self) -> int:
        """How many there are; the fewest, if the candidates differ."""
        return self._needs[0].growth.have

    @property
    def enough(self) -> int | None:
        """The total that is enough, and at least `have`; None if no number is."""
        return self._needs[0].enough

    @property
    def more_data(self) -> float | None:
        """Where no number of splits is enough, how many times as much data would be."""
        return self._needs[0].times

    @property
    def evidence(self) -> list[dict[str, object]]:
        """Those four for each table that must grow, with its `source`. They are the first's."""
        return [
            {"source": need.growth.source, "unit": need.growth.design.unit}
            | {"have": need.growth.have, "enough": need.enough, "more_data": need.times}
            for need in self._needs
        ]

    @property
    def verdict(self) -> str:
        """How many more, and of whom."""
        return self._verdict

    def to_frame(self) -> pd.DataFrame:
        """The curve. For splits, `with_more_data` is its value if the data grew as n does."""
        return self.steps.copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval plan --format json` prints."""
        plain = ("verdict", "unit", "have", "enough", "more_data", "evidence", "measure", "goal")
        return {key: getattr(self, key) for key in plain} | {
            "keep": list(self.keep),
            "steps": self.steps.reset_index().to_dict("records"),
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The curve."""
        what, steps = "The pick's expected regret", self.steps
        if self.measure == "power":
            what, steps = "The probability that the check settles", steps.map(chance)
        title = f"{what}, with n {self.unit}s {self._needs[0].growth.design.counting}."
        if "with_more_data" in steps:
            title += " with_more_data has today's splits, of a data set that grows as n does."
        return {title: steps.reset_index()}


def plan(
    results: Source,
    criteria: Criteria,
    new: str | None = None,
    baseline: str | None = None,
    *,
    loss: float = LOSS,
    power: float = POWER,
    confidence: float = 0.95,
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing | None = None,
    threshold: Threshold = None,
) -> Plan:
    """How many runs, data sets, cases or clusters would settle the choice; with `new`, the check.

    Args:
        results: A results table, or anything that `read_results` reads.
        criteria: The path of a criteria file, or some `Criterion` objects.
        new: The candidate to `check`, with `baseline` and `confidence` as there.
        loss: The choice is settled once the pick's expected regret, in CEF, is down to this.
        power: The probability with which the check is to settle, if what was observed is true.
        design: As in `decide`, as are `test_fraction`, `draws`, `seed`, `missing` and `threshold`.

    Raises:
        InputError: If the results, the criteria and the design do not fit together.
    """
    loss, power = share(option("loss"), loss), share(option("power"), power)
    options: dict[str, Any] = {"design": design, "test_fraction": test_fraction, "draws": draws}
    options |= {"seed": seed, "missing": missing, "threshold": threshold}
    if new is not None:
        gate = check(results, criteria, new, baseline, confidence=confidence, **options)
        return _for_check(cast(Check, gate), power)
    if baseline is not None:
        raise InputError(f"{option('baseline')} is for a check. Add {option('new', NAME)}.")
    return _for_choice(decide(results, criteria, **options)._choice, loss)


def _for_check(gate: Check, goal: float) -> Plan:
    sizing = gate._sizing
    needs = sizing.needs(goal)
    if gate.outcome == "undecided":
        verdict = f"The check of {gate.new} is undecided. {how_much(gate, goal)}"
    else:
        verdict = f"The check of {gate.new} is settled already: it {'passes' if gate else 'fails'}."
        if any(need.factor != 1 for need in needs):
            verdict += f" A new experiment might not be. {how_much(gate, goal)}"
    keep = tuple(name for name in (gate.new, gate.baseline) if name is not None)
    steps = _steps(needs[0], partial(sizing.power, sizing.first), "power")
    return Plan(keep, "power", goal, steps, gate.notes, needs, verdict)


def _for_choice(choice: Choice, aim: float) -> Plan:
    if choice.design is None:
        raise InputError(
            "Each candidate has one row, which cannot show how much a result varies, nor so how "
            "much more is needed. Start with five runs, or a few dozen cases."
        )
    ahead = Foresight(choice)
    needs, keep = ahead.needs(aim), ahead.worth_running(aim)
    outcome = ahead.outcome([need.growth for need in needs])
    steps = (-_steps(needs[0], outcome, "expected_loss") + 0.0).cummin()
    notes: list[str] = [*cautions(choice.evidence)]
    if ahead.rescaled:
        notes.append(
            f"No contenders differ significantly in {listing(ahead.rescaled)}, so their extremes "
            "make no scale. The loss here is on one from 0 to the largest value, or to a perfect "
            "rate, and so is not that of decide. State a range."
        )
    first, *rest = _sentences(choice, ahead, needs, aim, keep)
    first = ", ".join(filter(None, [first, assumption(choice.evidence.criteria)]))
    verdict = " ".join([f"{first}.", *filter(None, rest)])
    return Plan(keep, "expected_loss", aim, steps, tuple(notes), needs, verdict)


def _sentences(
    choice: Choice, ahead: Foresight, needs: Sequence[Need], aim: float, keep: tuple[str, ...]
) -> list[str]:
    now, pick = ahead.loss(), listing(choice.pick.names, 4, "or")
    if pick and ahead.rescaled:
        pick = choice.names[int(ahead.behind.argmin())]
    costs = "under 0.001" if now < 0.001 else number(now, 2)
    warnings = doubts_about(choice)
    if thin := thin_evidence(choice.evidence):
        warnings.append(f"But so few {thin}s make a rough guide, so gather more and plan again.")
    if choice.other_threshold:
        return ["Nothing qualifies at this threshold", choice.other_threshold]
    if now <= aim and not pick:
        if second_opinion(choice):
            return ["Nothing seems to have a real chance to qualify", warnings[0]]
        return ["Nothing has a real chance to qualify, and more evidence will hardly change that"]
    if now <= aim:
        lead = "Picking" if warnings else "You have enough: picking"
        good = list(compress(choice.names, ahead.behind <= aim))
        said = [f"{lead} {pick} costs {costs} of CEF on average, within {aim:g}"]
        if len(good) > 1 and not warnings:
            either = "any" if good[2:] else "either"
            said.append(f"{listing(good, 4)} are so close that {either} will do.")
        # The choice can be plain while the limits are not, as when there is no other.
        name, feasible = choice.names[choice.pick.first], choice.pick.feasible[choice.pick.first]
        if feasible < 0.95 and not choice.by_dataset:
            said.append(
                f"But {name} meets the limits with probability only {percent(feasible)}: to "
                f"settle that, plan with {option('new', name)}."
            )
        return said + warnings
    today = f"Picking {pick} today" if pick else "Giving up today"
    said = [f"{today} costs {costs} of CEF on average"]
    if takes := amount(needs):
        said += [f"To bring that down to {aim:g} takes {takes}.", SPLITS if needs[0].times else ""]
    else:
        said.append(f"Not even {MOST_TIMES:,} times the evidence would bring that down to {aim:g}.")
    if keep and (dropped := [name for name in choice.names if name not in keep]):
        said.append(f"Keep running {listing(keep, 6)}, and drop {listing(dropped, 4)}.")
    return said + warnings


def _steps(need: Need, outcome: Outcome, name: str) -> pd.DataFrame:
    growth, sizes = need.growth, need.growth.sizes(need.enough)
    columns = {name: [growth.at(outcome, n) for n in sizes]}
    if growth.design.overlap:
        columns["with_more_data"] = [outcome(n / growth.have, 1) for n in sizes]
    return pd.DataFrame(columns, pd.Index(sizes, name="n"))
