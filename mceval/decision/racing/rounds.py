"""The rounds of a race: evaluate, look, drop, and stop.

The evaluations go to the likely winners first, and the unlikely wait. If the likely ones cannot be
told apart, nothing that is spent on the others would settle the race. If they can, those that
waited go on from where they stopped, until they too are ruled out.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mceval.base.errors import InputError, TooFewError
from mceval.base.options import option
from mceval.decision.racing import boundary
from mceval.decision.racing.calls import Ledger
from mceval.decision.racing.look import InterimAnalysis, Look
from mceval.decision.racing.standings import Standing, Standings

Stop = Literal["settled", "budget", "cases"]

STEADY_UNITS = 20  # before a value that never varied is taken as certain
SPIKE_UNITS = 59  # before a kind of case that is one in twenty has surely been met
# Draws: those expected beyond the strictest level, the fewest, and the most values to keep.
IN_THE_TAIL, FEWEST_DRAWS, MOST_VALUES = 5, 2_000, 10_000_000


@dataclass(eq=False)
class Rounds:
    """A race under way.

    Attributes:
        reached: The batches that the latest look took in.
        blind: Why that look could not measure the criteria, if so.
    """

    ledger: Ledger
    analysis: InterimAnalysis
    budget: int
    confidence: float
    loss: float
    seed: int
    report: Callable[[int], object]

    def __post_init__(self) -> None:
        schedule, names = self.ledger.schedule, list(self.ledger.candidates)
        first = schedule.first_look
        self.looks, criteria = boundary.looks_from(first, schedule.batches), self.analysis.criteria
        if (least := self.ledger.price(names, first)) > self.budget:
            raise InputError(
                f"{option('budget')} is {self.budget:,}, but the first look at every candidate "
                f"takes {least:,} evaluations. Raise it, or lower {option('batch')}."
            )
        most = MOST_VALUES // (len(names) * len(criteria))
        draws = max(min(int(IN_THE_TAIL / self._level(len(names))), most), FEWEST_DRAWS)
        self.draws = draws - draws % 2
        self.standings = Standings(names, criteria, self.draws, self.loss)
        self.standing, self.reached, self.blind = Standing(), 0, ""
        self.look: Look | None = None

    def run(self) -> Stop:
        stopped = self._go_on(setting_aside=True)
        if stopped != "settled" or not self.standings.waiting.any():
            return stopped
        now, before = self.standings, deepcopy(self.standings)
        standing, look, reached = self.standing, self.look, self.reached
        self.reached = min(self.ledger.have[name] for name in now.named(now.waiting))
        now.running, now.waiting = now.running | now.waiting, np.zeros_like(now.waiting)
        stopped = self._go_on(setting_aside=False)
        still_lead = before.running.any() and now.running[before.running].all()
        if stopped != "settled" and self.reached < reached and still_lead:
            # The budget ended while the others caught up, so the earlier look saw more.
            before.waiting, before.why = now.running & ~before.running, now.why
            before.means[~before.running] = now.means[~before.running]
            self.standings, self.standing, self.look = before, standing, look
        return stopped

    def _go_on(self, setting_aside: bool) -> Stop:
        """Until it is settled among those that are running, or something runs out."""
        ledger, standings, schedule = self.ledger, self.standings, self.ledger.schedule
        judged: list[str] = []
        while True:
            running, room = standings.named(standings.running), self.budget - ledger.spent
            wanted = next((n for n in self.looks if n > self.reached), self.reached)
            # At the last batch, only a candidate that was brought back calls for another look.
            least = self.reached + (set(running) <= set(judged) or not judged)
            sizes = range(wanted, least - 1, -1)
            if not (batches := next((n for n in sizes if ledger.price(running, n) <= room), 0)):
                pick, will_do = set(self.standing.pick), set(self.standing.will_do)
                if judged and pick and pick <= will_do:
                    return "settled"
                return "budget" if ledger.price(running, schedule.batches) else "cases"
            ledger.buy(running, batches, self.report)
            self.reached, judged = batches, running
            if not self._judge(running):
                continue
            if len(self.standing.will_do) == standings.running.sum():
                return "settled"
            if setting_aside and batches < schedule.batches:
                seen = float(schedule.ends[batches] / schedule.ends[-1])
                unlikely = (1 - self.confidence) / np.sqrt(len(standings.names)) / 2
                standings.set_aside(seen, unlikely, self._affordable())
                if set(self.standing.will_do) >= set(standings.named(standings.running)):
                    return "settled"

    def _judge(self, running: list[str]) -> bool:
        """Look at the rows, and say whether they were enough to drop anyone."""
        schedule, standings = self.ledger.schedule, self.standings
        rng = np.random.default_rng([self.seed, self.reached])
        rows = self.ledger.rows_of(running, self.reached)
        try:
            self.look = self.analysis.look(rows, self.draws, rng)
        except TooFewError as error:
            self.standing, self.blind = Standing(), str(error)
            return False
        self.blind = ""
        standings.record(self.look)
        early = schedule.units[self.reached] < STEADY_UNITS and self.reached < schedule.batches
        if early and self.look.steady:
            self.standing = Standing(standings.judge(-1).pick)
            return False
        for name in () if early else self.look.broken:
            standings.drop(name, "failed in every row")
        young = schedule.units[self.reached] < min(SPIKE_UNITS, schedule.units[-1] / 3)
        self.standing = standings.judge(
            self._level(int((standings.running | standings.waiting).sum())),
            only_limits=bool(self.look.evidence.doubts) or (young and self.look.may_spike),
        )
        return True

    def _level(self, left: int) -> float:
        """The best can be lost to any rival, or to any limit, at any look."""
        ways = left - 1 + sum(len(criterion.sides) for criterion in self.analysis.criteria)
        return boundary.level((1 - self.confidence) / max(ways, 1), self.looks)

    def _affordable(self) -> int:
        """How many can go on, if the looks that two could still reach share the budget evenly."""
        ends, room = self.ledger.schedule.ends, self.budget - self.ledger.spent
        steps = [int(ends[n] - ends[self.reached]) for n in self.looks if n > self.reached]
        if self.standings.running.sum() * steps[-1] <= room:
            return len(self.standings.names)
        return room // max(sum(2 * step <= room for step in steps), 1) // steps[0]
