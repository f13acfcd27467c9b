"""The limits at which the pick changes, found by scoring the same draws under each of many."""

from dataclasses import dataclass

import numpy as np

from mceval.base.tolerance import TOLERANCE, Floats, at_least, tie_groups
from mceval.base.typable import typable, typed
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.decision.flips import wins
from mceval.decision.pick import TIE, Pick, has_a_chance, near_the_top
from mceval.decision.posterior import Posterior
from mceval.estimates.evidence import Evidence
from mceval.scoring.cef import leaders

MOST_EXACT = 2_000  # observed values; more are treated as draws are
POWERS_OF_TEN = 8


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
            f"{wins(self.to)} if the limit on {self.criterion}, now {typed(self.stated)}, is "
            f"{way} to {typed(self.limit if write is None else write)}"
        )


class _Ladder:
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
        rungs = gains if self.exact else _round_numbers(self.stated, gains)
        rungs = rungs[(rungs >= self.loosest) & (rungs <= self.tightest)]
        rungs = np.concatenate([[self.stated, self.tightest], rungs])
        kept = np.unique(tie_groups(rungs), return_index=True)[1]
        self.rungs, self.now = rungs[kept], int(kept.argmin())
        self.totals = np.zeros((2, first.shape[1], len(self.rungs) + 1))

    def add(self, means: Floats, worth: Floats, others_met: Floats) -> None:
        """Count each table's worth at the first rung that it fails to reach."""
        gains = self.criterion.sign * means[..., self.column]
        slack = TOLERANCE * np.abs(np.nan_to_num(self.rungs, posinf=0))
        fails = np.searchsorted(self.rungs - slack, gains, side="right")
        cells = (fails + np.arange(means.shape[1]) * (len(self.rungs) + 1)).ravel()
        for total, amounts in zip(self.totals, (worth * others_met, others_met), strict=True):
            total += np.bincount(cells, amounts.ravel(), total.size).reshape(total.shape)

    def flips(self, posterior: Posterior, pick: Pick) -> list[LimitFlip]:
        reached = np.cumsum(self.totals[..., :0:-1], axis=-1)[..., ::-1] / posterior.tables
        scores, feasible = map(posterior.pooled, reached)
        # The tightest limit at which each candidate would qualify as observed, on some data set.
        means, found = posterior.evidence.means, []
        others_met = np.delete(posterior.evidence.scale.meets(means), self.column, -1).all(axis=-1)
        reach = np.where(others_met, self.criterion.sign * means[..., self.column], -np.inf).max(0)
        for way in (range(self.now + 1, len(self.rungs)), range(self.now - 1, -1, -1)):
            for rung in way:
                observed = np.broadcast_to(at_least(reach, self.rungs[rung]), pick.observed.shape)
                eligible = has_a_chance(feasible[:, rung], observed)
                chosen = leaders(scores[:, rung], eligible)
                tolerance = np.maximum(pick.tolerance, _tolerance(posterior, *reached[..., rung]))
                clear = (near_the_top(scores[:, rung], eligible, tolerance) == chosen).all()
                # A relaxed limit is of no use while it still leaves nothing that qualifies.
                useful = rung > self.now or observed[0].any()
                if clear and useful and (chosen != pick.chosen).any():
                    found += self._flip(rung, posterior.evidence.named(chosen))
                    break
        return found

    def _flip(self, rung: int, to: tuple[str, ...]) -> list[LimitFlip]:
        sign, tighter = self.criterion.sign, rung > self.now
        limit = write = float(self.rungs[rung])
        if self.exact:
            # Nothing changes between two observed values, so any number between them will do.
            below = float(self.rungs[rung - 1]) if rung else self.loosest
            limit = below if tighter else limit
            write = typable(below, write, past=True) if tighter else typable(write, below)
        stated, limit, write = (sign * gain + 0.0 for gain in (self.stated, limit, write))
        flip = LimitFlip(self.criterion.name, stated, limit, tighter, to, write)
        return [flip] if np.isfinite(write) else []


def limit_flips(posterior: Posterior, pick: Pick) -> tuple[LimitFlip, ...]:
    """For each limit, the least tightening and the least relaxing that change the pick.

    The nearest comes first, measured as a share of the criterion's range.
    """
    evidence, ladders = posterior.evidence, list[_Ladder]()
    fixed = ~np.isin(evidence.scale.names, evidence.labelling.tuned)
    one_sided = evidence.scale.limited & ~np.isfinite(evidence.scale.far_limit)
    limited = np.flatnonzero(one_sided & fixed).tolist()
    for means in posterior.scenarios() if limited else ():
        ladders = ladders or [_Ladder(posterior, column, means) for column in limited]
        scale = Scale.of(evidence.criteria, means)
        worth, broken = scale.merit(means) @ pick.weights, ~scale.meets(means)
        breaches = broken.sum(axis=-1)
        for ladder in ladders:
            ladder.add(means, worth, (breaches == broken[..., ladder.column]).astype(float))
    flips = [flip for ladder in ladders for flip in ladder.flips(posterior, pick)]
    return tuple(sorted(flips, key=lambda flip: _distance(evidence, flip)))


def _tolerance(posterior: Posterior, scores: Floats, feasible: Floats) -> Floats:
    """That of a tie with the leader, from the draws in which either breaks a limit."""
    variance = scores**2 * (1 - feasible).clip(0) / np.maximum(feasible, 1e-9) / posterior.tables
    if posterior.exact:
        return np.zeros_like(scores)
    return np.asarray(TIE * (np.sqrt(variance) + np.sqrt(variance[scores.argmax()])))


def _distance(evidence: Evidence, flip: LimitFlip) -> float:
    column = evidence.scale.names.index(flip.criterion)
    width = float(evidence.scale.high[..., column].max() - evidence.scale.low[..., column].min())
    return abs(flip.limit - flip.stated) / (width or 1)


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
