"""The result of `race`."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mceval.base.answer import Answer
from mceval.base.options import option
from mceval.base.words import counted, listing, number
from mceval.decision.racing.rounds import Stop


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
    stopped: Stop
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
    _unit: str
    _unsure_limits: tuple[str, ...]
    _warnings: tuple[str, ...]

    @property
    def settled(self) -> bool:
        """Whether the pick surely will do, or surely nobody meets the limits."""
        return self.stopped == "settled"

    @property
    def verdict(self) -> str:
        share = 100 * self.evaluations / self.full
        cost = f"It took {self.evaluations:,} of {counted(self.full, 'evaluation')} ({share:.3g}%)."
        return " ".join([self._settled() if self.settled else self._open(), *self._warnings, cost])

    def _settled(self) -> str:
        sure = f"With {number(100 * self.confidence)}% confidence"
        if not self.left:
            return f"Settled: nobody qualifies. {sure}, each candidate breaks a limit."
        near = f"within {number(self.loss)} CEF of the best"
        if len(self.will_do) > 1:
            any_ = "either" if len(self.will_do) == 2 else "any of these"
            return (
                f"Settled: {any_} will do, {listing(self.will_do, last='or')}. {sure}, each meets "
                f"your criteria {near}."
            )
        if len(self.left) == 1:
            return f"Settled: pick {self.left[0]}. {sure}, it is the best by your criteria."
        others = listing(name for name in self.left if name not in self.will_do)
        return f"Settled: pick {self.will_do[0]}. {sure}, it is {near}. {others} may be as good."

    def _open(self) -> str:
        cause = "the budget is spent" if self.stopped == "budget" else f"the {self._unit}s ran out"
        sentences = [f"Not settled: {cause}."]
        aside = [name for name in self.left if self._table.iloc[:, 0][name] == "set aside"]
        others = [name for name in self.left if name not in (*self.pick, *aside)]
        if not self.pick:
            sentences.append(f"There is no pick yet. Not ruled out: {listing(self.left)}.")
        else:
            rest = f", but {listing(others)} could still be the best" if others else ""
            sentences.append(f"The best guess is {listing(self.pick, last='or')}{rest}.")
        if self._unsure_limits:
            sentences.append(f"It may break the limit on {listing(self._unsure_limits)}.")
        if aside and self.pick:
            sentences.append(f"Set aside as less likely, but not ruled out: {listing(aside, 3)}.")
        if self.stopped == "budget":
            sentences.append(f"A larger {option('budget')} may settle it.")
        return " ".join(sentences)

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
