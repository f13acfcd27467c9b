"""The weights and the limits at which the pick changes: a sensitivity analysis.

The weights are exact, as the expected CEF is linear in each. The limits are found by scoring the
same draws under each of many. Neither is sought for a criterion that tuned the thresholds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mceval.base.tolerance import TOLERANCE, Floats, at_least, difference, equal, tie_groups
from mceval.base.typable import typable, typed
from mceval.base.words import distinct_numbers, listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.decision.pick import TIE, Pick, has_a_chance, near_the_top
from mceval.decision.posterior import Posterior
from mceval.estimates.evidence import Evidence

EXTREME = 0.02
MOST_EXACT = 2_000  # observed values; more are treated as draws are
POWERS_OF_TEN = 8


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
        return f"{_wins(self.to)} if the weight of {self.criterion}{now} {way} {weight}{write}"


def _wins(names: tuple[str, ...]) -> str:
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
    for column, criterion in enumerate(evidence.scale.names):
        if criterion in evidence.labelling.tuned or not eligible.any():
            continue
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


@dataclass(frozen=True)
class LimitFlip:
    """The candidates `to` win once a limit is `tighter` than `limit`, or else relaxed to it.

    `write` is a short limit that does so, to put in the criteria file.
    """

    criterion: str
    stated: float
    limit: float
    tighter: bool
    to: tuple[str, ...]
    write: float | None = None

    @property
    def is_within_reach(self) -> bool:
        """Whether somebody might write it: it leaves a pick, and is not ten times off."""
        sizes = sorted([abs(self.stated), abs(self.limit if self.write is None else self.write)])
        return bool(self.to) and (sizes[1] <= 10 * sizes[0] or not self.stated)

    def __str__(self) -> str:
        way, write = "tightened" if self.tighter else "relaxed", self.write
        return (
            f"{_wins(self.to)} if the limit on {self.criterion}, now {typed(self.stated)}, is "
            f"{way} to {typed(self.limit if write is None else write)}"
        )


class _Sweep:
    """The limits to try on one criterion, loosest first, and the candidates' totals under each.

    They are kept as gains, the values times the criterion's sign, so that higher is tighter.
    """

    def __init__(self, posterior: Posterior, column: int, first: Floats) -> None:
        self.column, self.criterion = column, posterior.evidence.criteria[column]
        sign, gains = self.criterion.sign, self.criterion.sign * first[..., column].ravel()
        self.stated = sign * float(posterior.evidence.scale.limit[column])
        observed = posterior.evidence.means[..., column]
        self.loosest, self.tightest = _allowed(self.criterion, observed)
        self.exact = posterior.exact and len(gains) <= MOST_EXACT
        limits = gains if self.exact else _round_numbers(self.stated, gains)
        limits = limits[(limits >= self.loosest) & (limits <= self.tightest)]
        limits = np.concatenate([[self.stated, self.tightest], limits])
        kept = np.unique(tie_groups(limits), return_index=True)[1]
        self.limits, self.now = limits[kept], int(kept.argmin())
        self.totals = np.zeros((2, first.shape[1], len(self.limits) + 1))

    def add(self, means: Floats, worth: Floats, others_met: Floats) -> None:
        """Count each table's worth at the first limit that it fails to reach."""
        gains = self.criterion.sign * means[..., self.column]
        slack = TOLERANCE * np.abs(np.nan_to_num(self.limits, posinf=0))
        fails = np.searchsorted(self.limits - slack, gains, side="right")
        cells = (fails + np.arange(means.shape[1]) * (len(self.limits) + 1)).ravel()
        for total, amounts in zip(self.totals, (worth * others_met, others_met), strict=True):
            total += np.bincount(cells, amounts.ravel(), total.size).reshape(total.shape)

    def flips(self, posterior: Posterior, pick: Pick) -> list[LimitFlip]:
        """The nearest on each side. The arrays here are limits × candidates."""
        reached = np.cumsum(self.totals[..., :0:-1], axis=-1)[..., ::-1] / posterior.tables
        scores, feasible = (posterior.pooled(each).T for each in reached)
        # The tightest limit at which each candidate would qualify as observed, on some data set.
        means = posterior.evidence.means
        others_met = np.delete(posterior.evidence.scale.meets(means), self.column, -1).all(axis=-1)
        reach = np.where(others_met, self.criterion.sign * means[..., self.column], -np.inf).max(0)
        observed = at_least(reach, self.limits[:, None])
        eligible = has_a_chance(feasible, np.broadcast_to(observed, (len(means), *observed.shape)))
        chosen = near_the_top(scores, eligible)
        tolerance = np.maximum(pick.tolerance, _tolerance(posterior, *reached.swapaxes(1, 2)))
        clear = (near_the_top(scores, eligible, tolerance) == chosen).all(axis=1)
        changed = np.flatnonzero(clear & (chosen != pick.chosen).any(axis=1))
        # A relaxed limit is of no use while it still leaves nothing that qualifies.
        relaxed = changed[(changed < self.now) & observed[changed].any(axis=1)]
        nearest = [*changed[changed > self.now][:1].tolist(), *relaxed[-1:].tolist()]
        flips = (self._flip(place, posterior.evidence.named(chosen[place])) for place in nearest)
        return [flip for flip in flips if np.isfinite(flip.write or 0)]

    def _flip(self, place: int, to: tuple[str, ...]) -> LimitFlip:
        sign, tighter = self.criterion.sign, place > self.now
        limit = write = float(self.limits[place])
        if self.exact:
            # Nothing changes between two observed values, so any number between them will do.
            below = float(self.limits[place - 1]) if place else self.loosest
            limit = below if tighter else limit
            write = typable(below, write, past=True) if tighter else typable(write, below)
        stated, limit, write = (sign * gain + 0.0 for gain in (self.stated, limit, write))
        return LimitFlip(self.criterion.name, stated, limit, tighter, to, write)


def limit_flips(posterior: Posterior, pick: Pick) -> tuple[LimitFlip, ...]:
    """For each limit, the least tightening and the least relaxing that change the pick.

    The nearest comes first, measured as a share of the criterion's range.
    """
    evidence, sweeps = posterior.evidence, list[_Sweep]()
    fixed = ~np.isin(evidence.scale.names, evidence.labelling.tuned)
    one_sided = evidence.scale.limited & ~np.isfinite(evidence.scale.far_limit)
    limited = np.flatnonzero(one_sided & fixed).tolist()
    for means in posterior.scenarios() if limited else ():
        sweeps = sweeps or [_Sweep(posterior, column, means) for column in limited]
        scale = Scale.of(evidence.criteria, means)
        worth, broken = scale.merit(means) @ pick.weights, ~scale.meets(means)
        breaches = broken.sum(axis=-1)
        for sweep in sweeps:
            sweep.add(means, worth, (breaches == broken[..., sweep.column]).astype(float))
    flips = [flip for sweep in sweeps for flip in sweep.flips(posterior, pick)]
    widths = evidence.scale.high.max(axis=(0, 1)) - evidence.scale.low.min(axis=(0, 1))
    width = dict(zip(evidence.scale.names, widths.tolist(), strict=True))
    return tuple(sorted(flips, key=lambda f: abs(f.limit - f.stated) / (width[f.criterion] or 1)))


def _tolerance(posterior: Posterior, scores: Floats, feasible: Floats) -> Floats:
    """That of a tie with the leader, from the draws in which either breaks a limit."""
    if posterior.exact:
        return np.zeros_like(scores)
    error = scores * np.sqrt((1 - feasible).clip(0) / np.maximum(feasible, 1e-9) / posterior.tables)
    of_leader = np.take_along_axis(error, scores.argmax(axis=1, keepdims=True), axis=1)
    return np.asarray(TIE * (error + of_leader))


def _allowed(criterion: Criterion, observed: Floats) -> tuple[float, float]:
    """The loosest and the tightest limit worth stating in a criteria file, as gains."""
    lowest = 0.0 if min(observed.min(), *criterion.sides.values()) >= 0 else -np.inf
    ends = sorted(criterion.sign * end for end in criterion.range or (lowest, np.inf))
    target = np.inf if criterion.target is None else criterion.sign * criterion.target
    return ends[0], min(ends[1], target)


def _round_numbers(stated: float, gains: Floats) -> Floats:
    """Short numbers on both sides of the limit, whose distance from it has two digits."""
    reach = float(np.quantile(np.abs(gains - stated), 0.99, method="higher")) or abs(stated) or 1.0
    coarsest = int(np.floor(np.log10(reach)))
    finest = int(np.floor(np.log10(min(reach, abs(stated) or reach)))) - 2
    return np.array(
        [
            float(f"{round(stated / 10.0**power) + steps}e{power}")
            for power in range(max(finest, coarsest - POWERS_OF_TEN), coarsest + 1)
            for steps in range(-99, 100)
        ]
    )
