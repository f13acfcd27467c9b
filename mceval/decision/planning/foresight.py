"""The loss to expect of the pick that more evidence would lead to.

What the draws leave open splits in two: a part that the new evidence will show, and a part that
will stay open. Imagine the first, pick again, and see what the second costs. That is preposterior
analysis (Raiffa and Schlaifer, 1961).
"""

from dataclasses import replace

import numpy as np

from mceval.base.tolerance import Flags, Floats
from mceval.criteria.scale import Scale
from mceval.decision.choice import Choice
from mceval.decision.planning.growth import Growth
from mceval.decision.posterior import Sampled

VALUES, MOST_FUTURES, FEWEST_FUTURES, INNER_DRAWS = 3_000_000, 2_000, 100, 100
LOSS = 0.005  # of CEF: a choice that costs no more is settled
HOPELESS = 0.001  # a probability of being best
NEGLIGIBLE, LIKELY = 0.1, 0.05  # of the loss that is aimed at; the probability of being best


class Foresight:
    """The same imagined futures serve every size, so that the curve is smooth."""

    def __init__(self, choice: Choice) -> None:
        self.evidence, self.by_dataset, posterior = (
            choice.evidence,
            choice.by_dataset,
            choice.posterior,
        )
        if not self.by_dataset:
            posterior = Sampled(choice.evidence, posterior.draws, posterior.seed, apart=True)
        draws = posterior.draw(10_000, posterior.stream("plan"))
        self.draws = draws.merit if self.by_dataset else draws.means
        self.criteria, self.rescaled = list(self.evidence.criteria), list[str]()
        ranges = {} if self.by_dataset else _ranges_for_equals(choice, self.draws)
        for column, ends in ranges.items():
            self.criteria[column] = replace(
                self.criteria[column], range=ends, limit=None, target=None
            )
            self.rescaled.append(self.criteria[column].name)
        self.centre, self.losses = np.median(self.draws, axis=0), dict[float, float]()
        self.scores = self._scores(self.draws)
        # Whoever never comes near the top matters only as the end of a range.
        near = (self.scores >= self.scores.max(axis=1, keepdims=True)).any(axis=0)
        extremes = np.union1d(self.centre.argmin(axis=0), self.centre.argmax(axis=0))
        self.taken = np.union1d(np.flatnonzero(near), extremes)

    def loss(self, gain: float) -> float:
        """The pick's expected loss once the precision is `gain` times what it is."""
        if gain not in self.losses:
            self.losses[gain] = self._now() if gain == 1 else self._later(gain)
        return min(self.losses[gain], self._now())

    def less_loss(self, gain: float, _units: float) -> float:
        """The same as an `Outcome`, of which more is better."""
        return -self.loss(gain)

    def behind(self) -> Floats:
        """Each candidate's expected loss today."""
        return np.asarray((self.scores.max(axis=1, keepdims=True) - self.scores).mean(axis=0))

    def worth_running(self, aim: float, p_best: Floats, chosen: Flags) -> Flags:
        """All but the unlikely, of which as many go as cost next to nothing together."""
        kept, top = np.ones(len(p_best), dtype=bool), self.scores.max(axis=1)
        for own in np.lexsort([-self.behind(), p_best]):
            if p_best[own] < LIKELY and not chosen[own]:
                kept[own] = False
                rest = self.scores[:, kept].max(axis=1, initial=0)
                kept[own] = (top - rest).mean() > NEGLIGIBLE * aim
        return kept

    def _now(self) -> float:
        return float(self.behind().min())

    def _later(self, gain: float) -> float:
        centre = self.centre[self.taken]
        noise = self.draws[:, self.taken] - centre
        futures = int(np.clip(VALUES // (INNER_DRAWS * centre.size), FEWEST_FUTURES, MOST_FUTURES))
        # A loss comes of the few futures that end near a tie, so try many and look closer at those.
        shown = centre + np.sqrt(1 - 1 / gain) * noise[: 5 * futures]
        rest = noise[::-1] / np.sqrt(gain)
        probes = self._scores(shown[:, None] + np.concatenate([3 * rest[:3], -3 * rest[:3]]))
        close = shown[np.ptp(probes.argmax(axis=-1), axis=1) > 0]
        total, seen = 0.0, close[:futures]
        for start in range(0, len(seen), 20):
            turn = start * 5 % (len(rest) - INNER_DRAWS)
            half = rest[turn : turn + INNER_DRAWS // 2]
            scores = self._scores(seen[start : start + 20, None] + np.concatenate([half, -half]))
            total += float(
                (scores.max(axis=2).mean(axis=1) - scores.mean(axis=1).max(axis=1)).sum()
            )
        return total / max(len(seen), 1) * len(close) / len(shown)

    def _scores(self, values: Floats) -> Floats:
        """… × candidates, from … × candidates × criteria."""
        scale = self.evidence.scale
        if self.by_dataset:
            return np.asarray(values.clip(0, 1) @ scale.weights)
        values = values.clip(*_ends(scale))
        own = replace(Scale.of(self.criteria, values), limit=scale.limit, target=scale.target)
        return np.asarray(own.merit(values) @ scale.weights * own.qualifies(values))


def _ends(scale: Scale) -> Floats:
    return np.array([c.range or (-np.inf, np.inf) for c in scale.criteria]).T


def _ranges_for_equals(choice: Choice, draws: Floats) -> dict[int, tuple[float, float]]:
    """A range for each criterion that has none, and on which no contenders are shown to differ.

    By the candidates' own extremes, the least difference would be the whole scale, and two equal
    candidates would need evidence without end. Nor must a hopeless one change the plan, by
    stretching that scale.
    """
    found, rates = {}, choice.evidence.rate_ends
    contenders = choice.tally.best >= HOPELESS
    contenders |= contenders.sum() < 2
    for column, criterion in enumerate(choice.evidence.criteria):
        means, own = choice.means[:, column], draws[:, contenders, column]
        seen = means[contenders]
        reversed_ = (own[:, seen.argmin()] >= own[:, seen.argmax()]).mean()
        if criterion.range is None and criterion.weight and reversed_ > 0.025 and means.any():
            found[column] = rates.get(column) or (min(means.min(), 0.0), max(means.max(), 0.0))
    return found


def what_it_takes(
    choice: Choice, ahead: Foresight, growth: Growth, aim: float
) -> tuple[int | None, float | None, tuple[str, ...]]:
    """A plan's `enough`, `more_data` and `keep`, for a choice made with the stated weights."""
    enough, times = growth.needed(ahead.less_loss, -aim)
    leads = choice.pick.chosen | (np.arange(len(choice.names)) == ahead.behind().argmin())
    kept = ahead.worth_running(aim, choice.tally.best, leads & choice.pick.eligible)
    keep = tuple(choice.names[c] for c in np.argsort(-choice.pick.scores, stable=True) if kept[c])
    return enough, times, keep
