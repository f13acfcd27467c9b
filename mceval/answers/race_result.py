"""The result of `race`, and its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from mceval.base.answer import Answer
from mceval.base.notes import Kind
from mceval.base.options import option
from mceval.base.words import counted, listing, number
from mceval.scoring.observed import warnings_about

if TYPE_CHECKING:  # only a race loads them
    from mceval.decision.racing.rounds import Rounds, Stop


@dataclass(frozen=True, repr=False, eq=False)
class Race(Answer):
    """Who won a race, whether that is settled, and what it cost.

    Attributes:
        pick: Who leads, by the rule of `decide`: several in a tie, nobody if none has a real chance
            to meet the limits. It is only the best guess unless the race is `settled`.
        stopped: "settled"; or what ran out first, "budget" or "cases".
        will_do: If it is settled, those that meet the limits and are within `loss` of the best.
        left: Those that are not ruled out, leader first.
        evaluations: How many were used. One is one candidate on one case.
        full: How many it takes to evaluate every candidate on every case.
        confidence: With which the race as a whole is right.
        loss: The shortfall in CEF that does not matter.
        seed: The seed of the order and of the draws.
        results: Every row that `evaluate` returned.
        notes: What to know before trusting it.
    """

    pick: tuple[str, ...]
    stopped: "Stop"
    will_do: tuple[str, ...]
    left: tuple[str, ...]
    evaluations: int
    full: int
    confidence: float
    loss: float
    seed: int
    results: pd.DataFrame
    notes: tuple[str, ...]
    _table: pd.DataFrame
    _verdict: str

    @classmethod
    def of(cls, rounds: "Rounds", stopped: "Stop") -> Self:
        """The result of rounds that have stopped."""
        standing, standings, ledger = rounds.standing, rounds.standings, rounds.ledger
        table, full = _table(rounds, stopped), len(ledger.candidates) * len(ledger.schedule.names)
        left = tuple(table.index[: int((standings.running | standings.waiting).sum())])
        said = [_settled(rounds, left)] if stopped == "settled" else _open(rounds, stopped, left)
        if look := rounds.look:
            for name in standing.pick + standing.will_do:
                said += warnings_about(look.evidence, name)
        share = 100 * ledger.spent / full
        said.append(f"It took {ledger.spent:,} of {counted(full, 'evaluation')} ({share:.3g}%).")
        return cls(
            standing.pick,
            stopped,
            standing.will_do if stopped == "settled" else (),
            left,
            ledger.spent,
            full,
            float(rounds.confidence),
            float(rounds.loss),
            int(rounds.seed),
            ledger.rows,
            tuple(_notes(rounds)),
            table,
            " ".join(dict.fromkeys(said)),
        )

    @property
    def settled(self) -> bool:
        """Whether the pick surely will do, or surely nobody meets the limits."""
        return self.stopped == "settled"

    @property
    def verdict(self) -> str:
        return self._verdict

    def to_frame(self) -> pd.DataFrame:
        """Each candidate's status, its evaluations, and its statistics on the cases it had."""
        return self._table.copy()

    def to_dict(self) -> dict[str, Any]:
        rows = self._table.astype(object).where(self._table.notna(), None)
        return {
            "verdict": self.verdict,
            "settled": self.settled,
            "stopped": self.stopped,
            **{key: list(getattr(self, key)) for key in ("pick", "will_do", "left")},
            **{k: getattr(self, k) for k in ("evaluations", "full", "confidence", "loss", "seed")},
            "candidates": [
                {
                    "candidate": name,
                    **dict(zip(rows.columns[:2], row[:2], strict=True)),
                    "means": dict(zip(rows.columns[2:], row[2:], strict=True)),
                }
                for name, *row in rows.itertuples(name=None)
            ],
            "notes": list(self.notes),
        }


def _settled(rounds: "Rounds", left: tuple[str, ...]) -> str:
    sure, will_do = f"With {number(100 * rounds.confidence)}% confidence", rounds.standing.will_do
    if not left:
        return f"Settled: nobody qualifies. {sure}, each candidate breaks a limit."
    near = f"within {number(rounds.loss)} CEF of the best"
    if len(will_do) > 1:
        any_, names = "any of these" if will_do[2:] else "either", listing(will_do, last="or")
        return f"Settled: {any_} will do, {names}. {sure}, each meets your criteria {near}."
    if len(left) == 1:
        return f"Settled: pick {left[0]}. {sure}, it is the best by your criteria."
    others = listing(name for name in left if name not in will_do)
    return f"Settled: pick {will_do[0]}. {sure}, it is {near}. {others} may be as good."


def _open(rounds: "Rounds", stopped: "Stop", left: tuple[str, ...]) -> list[str]:
    pick, standings = rounds.standing.pick, rounds.standings
    are_cases = "case" in rounds.ledger.rows and rounds.analysis.design in (None, "cases")
    ran_out = f"the {'cases' if are_cases else 'runs'} ran out"
    sentences = [f"Not settled: {'the budget is spent' if stopped == 'budget' else ran_out}."]
    waiting = set(standings.named(standings.waiting)) - set(pick)
    if not pick:
        sentences.append(f"There is no pick yet. Not ruled out: {listing(left)}.")
    else:
        others = [name for name in left if name not in (*pick, *waiting)]
        rest = f", but {listing(others)} could still be the best" if others else ""
        sentences.append(f"The best guess is {listing(pick, last='or')}{rest}.")
    if unsure := rounds.standing.unsure_limits:
        sentences.append(f"It may break the limit on {listing(unsure)}.")
    if pick and (aside := [name for name in left if name in waiting]):
        sentences.append(f"Set aside as less likely, but not ruled out: {listing(aside, 3)}.")
    if stopped == "budget":
        sentences.append(f"A larger {option('budget')} may settle it.")
    return sentences


def _table(rounds: "Rounds", stopped: "Stop") -> pd.DataFrame:
    """Those that are running come first, then those that wait; each by how long they lasted."""
    standings, standing, ledger = rounds.standings, rounds.standing, rounds.ledger
    status = standings.why | dict.fromkeys(standings.named(standings.waiting), "set aside")
    status |= dict.fromkeys(standings.named(standings.running), "still in")
    status |= dict.fromkeys(standing.pick, "pick" if stopped == "settled" else "leads")
    if stopped == "settled":
        status |= {name: "will do" for name in standing.will_do if name not in standing.pick}
    index = pd.Index(list(ledger.candidates), name="candidate")
    used = np.array([ledger.cases(name) for name in index])
    own = {"status": [status[name] for name in index], "evaluations": used}
    means = pd.DataFrame(standings.means, index, [c.name for c in standings.criteria])
    table = pd.concat([pd.DataFrame(own, index), means], axis=1)
    keys = (-standings.expected, -used, ~standings.waiting, ~standings.running)
    return table.iloc[np.lexsort(keys)]


def _notes(rounds: "Rounds") -> Iterator[str]:
    criteria, ledger = rounds.standings.criteria, rounds.ledger
    if rounds.blind:
        yield f"The candidates could not be judged. {rounds.blind}"
    if free := [c.name for c in criteria if c.range is None and c.weight > 0]:
        yield (
            f"No range is stated for {listing(free)}, so the extremes of all candidates serve, "
            "also of those that were dropped on few cases. That leaves the scale uncertain, and "
            "stretches a small gap between equals: a race with stated ranges settles sooner."
        )
    if rounds.standing.unsure_limits and rounds.standings.waiting.any():
        yield (
            "Near a limit, one that was set aside may be the safer choice, and the pick of decide "
            "on all the cases. Evaluate all of `left` before you rely on this guess."
        )
    if look := rounds.look:
        yield from (note for note in look.evidence.notes if note.kind is not Kind.NO_RANGE)
        yield from look.evidence.estimate_notes
        if look.steady:
            yield "Some value was the same in every row of a candidate, and was taken as certain."
        yield from look.evidence.design_notes
    if ledger.reused:
        yield (
            f"Saved evaluations from {ledger.folder} were used. If evaluate or a candidate has "
            "changed since, choose another folder."
        )
        if ledger.unchecked:
            yield (
                "The folder had no record of what its cases held, so they were taken to be these. "
                "If they have changed, choose another folder. From now on a change is refused."
            )
