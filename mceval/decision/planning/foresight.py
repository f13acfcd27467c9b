"""The loss to expect of the pick that more evidence would lead to.

What the draws leave open splits in two: a part that the new evidence will show, and a part that
will stay open. Imagine the first, pick again, and see what the second costs. That is preposterior
analysis (Raiffa and Schlaifer, 1961).
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mceval.base.tolerance import Floats
from mceval.criteria.scale import Scale
from mceval.decision.choice import Choice
from mceval.decision.planning.growth import Growth, Need, Outcome, gain_of
from mceval.decision.posterior import Sampled, stated_ranges

VALUES, MOST_FUTURES, FEWEST_FUTURES, INNER_DRAWS = 3_000_000, 2_000, 100, 100
LOSS = 0.005  # of CEF: a choice that costs no more is settled
HOPELESS = 0.001  # a probability of being best
NEGLIGIBLE, LIKELY = 0.1, 0.05  # of the loss that is aimed at; the probability of being best


class Foresight:
    """The same imagined futures serve every size, so that the curve is smooth.

    Each candidate's expected regret today is in `behind`.
    """

    def __init__(self, choice: Choice) -> None:
        self.choice, self.evidence, posterior = choice, choice.evidence, choice.posterior
        self.by_dataset = choice.by_dataset
        if not self.by_dataset:
            posterior = Sampled(choice.evidence, posterior.draws, posterior.seed, apart=True)
        draws = posterior.draw(10_000, posterior.stream("plan"))
        self.draws = draws.merit if self.by_dataset else draws.means
        self.criteria = list(self.evidence.criteria)
        ranges = {} if self.by_dataset else _ranges_for_equals(choice, self.draws)
        for m, ends in ranges.items():
            self.criteria[m] = replace(self.criteria[m], range=ends, limit=None, target=None)
        self.rescaled = [self.criteria[m].name for m in ranges]
        self.centre = np.median(self.draws, axis=0)
        self.losses: dict[tuple[int, tuple[str, ...]], float] = {}
        self.scores = self._scores(self.draws)
        self.behind: Floats = (self.scores.max(axis=1, keepdims=True) - self.scores).mean(axis=0)
        self._now = float(self.behind.min())
        # Whoever never comes near the top matters only as the end of a range.
        near = (self.scores >= self.scores.max(axis=1, keepdims=True)).any(axis=0)
        extremes = np.union1d(self.centre.argmin(axis=0), self.centre.argmax(axis=0))
        self.taken = np.union1d(np.flatnonzero(near), extremes)

    def loss(self, gain: float = 1, criteria: tuple[str, ...] = ()) -> float:
        """The pick's expected regret once these criteria have `gain` times their precision.

        It is simulated at each doubling. Between two, it follows a power of the gain.
        """
        doublings, part = divmod(np.log2(max(gain, 1)), 1)
        loss = self._doubled(int(doublings), criteria)
        after = max(self._doubled(int(doublings) + 1, criteria), 1e-6 * loss) if part else loss
        return float(loss ** (1 - part) * after**part)

    def _doubled(self, times: int, criteria: tuple[str, ...]) -> float:
        if times and (times, criteria) not in self.losses:
            gains = np.where(np.isin(self.evidence.scale.names, criteria), 2.0**times, 1.0)
            own = [[f(gain) for f, gain in zip(row, gains, strict=True)] for row in self._gains]
            self.losses[times, criteria] = self._later(np.array(own))
        return min(self.losses.get((times, criteria), 1.0), self._now)

    @cached_property
    def _gains(self) -> list[list[Callable[[float], float]]]:
        """Candidates × criteria."""
        columns = [self.evidence.on(m) for m in range(len(self.criteria))]
        return [[gain_of(own, self.choice.names[c]) for own in columns] for c in self.taken]

    def outcome(self, growths: Sequence[Growth]) -> Outcome:
        """The loss, negated so that more is better, as these tables grow together."""
        criteria = tuple(name for growth in growths for name in growth.criteria)
        return lambda gain, _: -self.loss(gain, criteria)

    def needs(self, aim: float) -> list[Need]:
        """Of the one table that takes the least growth; or of all, if none is enough alone."""
        main, *others = growths = list(Growth.each_of(self.evidence))
        # A loss falls about as fast as the evidence grows, or slower.
        likely = 2 ** int(np.log2(max(self._now / aim, 1)))
        alone = [each.needed(self.outcome([each]), -aim, likely=likely) for each in growths]
        least = min(alone, key=lambda need: need.factor)
        # Across data sets, the draws do not show which table a candidate owes a broken limit to.
        if not others or (least.factor < np.inf and not self.by_dataset):
            return [least]
        first = main.needed(self.outcome(growths), -aim)
        gain = main.at(lambda gain, _: gain, first.enough) if first.enough else first.factor
        return [first, *(growth.needed(lambda own, _: own, gain) for growth in others)]

    def worth_running(self, aim: float) -> tuple[str, ...]:
        """All but the unlikely, of which as many go as cost next to nothing together."""
        pick, p_best, behind = self.choice.pick, self.choice.tally.best, self.behind
        leads = (pick.chosen | (np.arange(len(behind)) == behind.argmin())) & pick.eligible
        kept, top = np.ones(len(p_best), dtype=bool), self.scores.max(axis=1)
        for own in np.lexsort([-behind, p_best]):
            if p_best[own] < LIKELY and not leads[own]:
                kept[own] = False
                rest = self.scores[:, kept].max(axis=1, initial=0)
                kept[own] = (top - rest).mean() > NEGLIGIBLE * aim
        return tuple(pick.candidates[c] for c in np.argsort(-pick.scores, stable=True) if kept[c])

    def _later(self, gain: Floats) -> float:
        centre = self.centre[self.taken]
        noise = self.draws[:, self.taken] - centre
        futures = int(np.clip(VALUES // (INNER_DRAWS * centre.size), FEWEST_FUTURES, MOST_FUTURES))
        # A loss comes of the few futures that end near a tie, so try many and look closer at those.
        shown = centre + np.sqrt(1 - 1 / gain) * noise[: 5 * futures]
        rest = noise[::-1] / np.sqrt(gain)
        probes = self._scores(_around(shown, 3 * rest[:3]))
        close = shown[np.ptp(probes.argmax(axis=-1), axis=1) > 0]
        total, seen = 0.0, close[:futures]
        for start in range(0, len(seen), 20):
            turn = start * 5 % (len(rest) - INNER_DRAWS)
            half = rest[turn : turn + INNER_DRAWS // 2]
            scores = self._scores(_around(seen[start : start + 20], half))
            best, picked = scores.max(axis=2).mean(axis=1), scores.mean(axis=1).max(axis=1)
            total += float(np.sum(best - picked))
        return total / max(len(seen), 1) * len(close) / len(shown)

    def _scores(self, values: Floats) -> Floats:
        """… × candidates, from … × candidates × criteria."""
        scale = self.evidence.scale
        if self.by_dataset:
            return np.asarray(values.clip(0, 1) @ scale.weights)
        if any(criterion.range for criterion in scale.criteria):
            values = values.clip(*stated_ranges(scale.criteria))
        ranges = Scale.of(self.criteria, values)
        own = replace(scale, low=ranges.low, high=ranges.high)
        worth = np.einsum("...m,m->...", own.merit(values), scale.weights)
        return np.asarray(worth * own.qualifies(values))


def _around(centres: Floats, noise: Floats) -> Floats:
    """Centres × draws × candidates × criteria, with each noise both added and taken off.

    The draws lie side by side in memory, which speeds up every later step.
    """
    both = np.concatenate([noise, -noise])
    return np.asarray(np.add(centres[:, None], both, order="F"))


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
