"""The weights at which the pick changes. They are exact, as the expected CEF is linear in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mceval.base.tolerance import TOLERANCE, Floats, difference, equal
from mceval.base.typable import typable, typed
from mceval.base.words import distinct_numbers, listing
from mceval.decision.pick import Pick
from mceval.estimates.evidence import Evidence

EXTREME = 0.02


@dataclass(frozen=True)
class Flip:
    """The candidates `to` win once a weight is `lower` than `weight`, or else higher.

    `stated` and `weight` are shares of all the weights. `write` is a weight just past the flip, to
    put in the criteria file while the others stay as they are.
    """

    criterion: str
    stated: float
    weight: float
    lower: bool
    to: tuple[str, ...]
    write: float | None = None

    @property
    def is_within_reach(self) -> bool:
        """Whether somebody might write it: it leaves both sides a fiftieth of all the weight."""
        return EXTREME <= self.weight <= 1 - EXTREME or abs(self.weight - self.stated) < EXTREME

    def __str__(self) -> str:
        stated, weight = distinct_numbers(self.stated, self.weight)
        now = f", now {stated} of the total," if stated != weight else ""
        way = "falls below" if self.lower else "rises above"
        write = "" if self.write is None else f" (write weight = {typed(self.write)})"
        return f"{wins(self.to)} if the weight of {self.criterion}{now} {way} {weight}{write}"


def wins(names: tuple[str, ...]) -> str:
    if not names:
        return "there is no pick"
    return f"{listing(names, most=4)} {'wins' if len(names) == 1 else 'win'}"


def sweep_ends(evidence: Evidence, merit: Floats, column: int) -> tuple[Floats, Floats]:
    """Each candidate's CEF when one criterion has weight 0, and when it has weight 1.

    With the other weights kept in proportion, CEF runs in a straight line between the two.
    """
    others = evidence.scale.weights.copy()
    others[column] = 0
    return merit @ others / others.sum() if others.any() else merit[:, column], merit[:, column]


def weight_flips(evidence: Evidence, pick: Pick) -> tuple[Flip, ...]:
    """Every weight at which the winner changes, the nearest to its stated value first."""
    eligible, flips = pick.eligible, []
    today = replace(pick, weights=evidence.scale.weights).names
    for column, criterion in enumerate(evidence.scale.names if eligible.any() else []):
        at_0, at_1 = (end[eligible] for end in sweep_ends(evidence, pick.merit, column))
        stated = float(evidence.scale.weights[column])
        now = at_0 + stated * (at_1 - at_0)
        others = sum(c.weight for c in evidence.criteria if c.name != criterion)
        for end, scores in ((0.0, at_0), (1.0, at_1)):
            changes = list(_takeovers(now, scores))
            shares = [*(stated + way * (end - stated) for way, _ in changes), end]
            for (share, beyond), (_, winners) in zip(pairwise(shares), changes, strict=True):
                to = tuple(sorted(np.array(pick.candidates, dtype=object)[eligible][winners]))
                # Just past the flip the two may still tie within Monte Carlo error.
                for part in (0, 1 / 64, 1 / 16, 1 / 4, 1 / 2):
                    ends = (share + part * (beyond - share), beyond)
                    start, stop = (others * s / (1 - s) if s < 1 else np.inf for s in ends)
                    write = typable(start, stop, past=True)
                    if (names := _pick_with(evidence, pick, column, write)) == to:
                        break
                if names != today:
                    flips.append(Flip(criterion, stated, share, end == 0, names, write))
    return tuple(sorted(flips, key=lambda flip: abs(flip.weight - flip.stated)))


def _pick_with(evidence: Evidence, pick: Pick, column: int, weight: float) -> tuple[str, ...]:
    weights = np.array([c.weight for c in evidence.criteria], dtype=float)
    weights[column] = weight
    return replace(pick, weights=weights / weights.sum()).names


def _takeovers(start: Floats, end: Floats) -> Iterator[tuple[float, list[int]]]:
    """Follow the highest of the lines from `start` to `end`: where it changes, and to which."""
    way, winners = 0.0, np.flatnonzero(equal(start, start.max()))
    level = winners
    while True:
        # Of the lines that are level here, those that end highest go on alone.
        ahead = level[equal(end[level], end[level].max())]
        if not np.array_equal(ahead, winners):
            yield way, ahead.tolist()
        winners, leader = ahead, ahead[0]
        lead, gain = start[leader] - start, difference(end, end[leader])
        rivals = np.flatnonzero(gain > 0)
        if not len(rivals):
            return
        crossings = lead[rivals] / (lead[rivals] + gain[rivals])
        way = max(way, float(crossings.min()))
        level = rivals[crossings <= way + TOLERANCE]
