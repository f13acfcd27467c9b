"""What `decide` computes: the draws' tally, the pick, and what follows from them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mceval.base.checks import whole
from mceval.base.options import option
from mceval.base.tolerance import Floats, tie_groups
from mceval.decision.across_datasets import AcrossDatasets
from mceval.decision.checking.certifying import are_certified
from mceval.decision.flips import Flip, weight_flips
from mceval.decision.optimism import Outlook
from mceval.decision.pick import Pick
from mceval.decision.posterior import Posterior, Sampled
from mceval.decision.simulation import (
    KEPT_DRAWS,
    LEVEL,
    Weights,
    central_interval,
    draw_weights,
    mean_weights,
    simulate,
)
from mceval.estimates.evidence import Evidence
from mceval.scoring.cef import cef, winners
from mceval.scoring.observed import other_threshold
from mceval.scoring.pareto import Dominance, affordable_draws

DRAWS = 100_000
MIN_DRAWS, MAX_DRAWS = 100, 100_000_000
KEPT_VALUES, FEWEST_DRAWS = 2_000_000, 400  # for the outlook


def check_draws(draws: object, seed: object) -> None:
    """Raise unless both are whole numbers in their ranges."""
    whole(option("draws"), draws, MIN_DRAWS, MAX_DRAWS)
    whole(option("seed"), seed, 0)


class Choice:
    """The simulation and its pick. Arrays run over the candidates.

    Attributes:
        limited: Whether any criterion has a limit.
        means: Candidates × criteria, averaged over any data sets.
    """

    def __init__(self, evidence: Evidence, draws: int, seed: int, weights: Weights) -> None:
        self.evidence, self.weights, scale = evidence, weights, evidence.scale
        self.names, self.design = evidence.candidates, evidence.design
        self.by_dataset, self.limited = evidence.by_dataset, bool(scale.limited.any())
        self.means: Floats = evidence.means.mean(axis=0)
        self.cef: Floats = cef(evidence.means, scale).mean(axis=0)
        self.best = winners(evidence)
        if self.design is None:  # only the weights may be drawn
            self.posterior = Posterior(evidence, 1 if weights == "stated" else draws, seed)
        else:
            self.posterior = (AcrossDatasets if self.by_dataset else Sampled)(evidence, draws, seed)
        self.tally = tally = simulate(self.posterior, weights)
        noise, average = self.posterior.monte_carlo_noise(), mean_weights(scale.weights, weights)
        observed = scale.qualifies(evidence.means)
        self.pick = Pick(self.names, tally.earned, noise, average, tally.feasible, observed)

    @cached_property
    def order(self) -> list[int]:
        """The pick, and then the others by expected CEF; the nearest misses first, of those out."""
        pick, shortfall = self.pick, self.evidence.scale.shortfall(self.evidence.means).mean(axis=0)
        keys = [tie_groups(-pick.scores), -pick.feasible, tie_groups(shortfall)]
        keys = [np.where(pick.chosen, 0, key) for key in keys]  # a tie keeps the results' order
        # With nobody inside the limits, the scores are crumbs that say little.
        keys = keys if self.best else [keys[-1], *keys[:-1]]
        return [int(own) for own in np.lexsort([*keys[::-1], ~pick.chosen])]

    def sureness(self, names: Sequence[str]) -> Floats:
        """The probabilities that each of these candidates qualifies, and that one is the best."""
        among = np.isin(self.names, names)
        return np.array([self.tally.feasible[among].min(), self.tally.best[among].sum()])

    @cached_property
    def loss(self) -> Floats:
        """The leader's from the draws, and the others' by how far they are behind the leader."""
        scores = self.pick.scores
        return np.asarray(self.tally.behind[scores.argmax()] + scores.max() - scores)

    @cached_property
    def outlook(self) -> Outlook | None:
        """The pick's own figures, less what it owes to having been chosen."""
        posterior, pick, scale = self.posterior, self.pick, self.evidence.scale
        if not pick.names:
            return None
        size = min(posterior.draws, KEPT_DRAWS, max(KEPT_VALUES // pick.merit.size, FEWEST_DRAWS))
        own, rng = pick.first, posterior.stream("outlook")
        draws = posterior.draw(size, rng)
        fair = posterior.corrected(draws, pick.weights, pick.eligible, own)
        scores = (fair.merit * draw_weights(scale.weights, self.weights, size, rng)).sum(axis=1)
        # As changes, so that a pick with no selection bias keeps the figures in its row exactly.
        change = (fair.merit - draws.merit[:, own]).mean(axis=0) @ pick.weights
        figures = [pick.scores[own] + change, pick.feasible[own] + fair.surer]
        expected, feasible = np.clip(figures, 0, 1).tolist()
        low, high = central_interval(scores).tolist()
        means = dict(zip(scale.names, fair.means.tolist(), strict=True))
        return Outlook(min(expected, feasible), (low, high), feasible, means)

    @cached_property
    def certified(self) -> bool | None:
        """Whether `check` certifies the pick. None without a pick, a limit or a design."""
        if not (self.pick.names and self.limited and self.design):
            return None
        return are_certified(self.evidence, self.pick.names, LEVEL)

    @cached_property
    def other_threshold(self) -> str:
        """A sentence, if nobody qualifies at the threshold used but somebody would at another."""
        return other_threshold(self.evidence, self.names)

    @cached_property
    def worth(self) -> Floats:
        """Candidates × criteria: what each observed value would add to CEF, but for the limits."""
        merit = self.evidence.scale.merit(self.evidence.means).mean(axis=0)
        return np.asarray(merit * self.pick.weights)

    @cached_property
    def flips(self) -> tuple[Flip, ...]:
        return weight_flips(self.evidence, self.pick)

    @cached_property
    def dominance(self) -> Dominance:
        """Of the criteria's statistics, averaged over any data sets."""
        posterior, rng = self.posterior, self.posterior.stream("pareto")
        draws = min(affordable_draws(self.means, KEPT_DRAWS), posterior.draws)
        batches = (posterior.draw(size, rng).means for size in posterior.sizes(draws))
        return Dominance.of(self.means, batches, self.evidence.scale.sign)

    @property
    def usable_flips(self) -> tuple[Flip, ...]:
        """Those within reach. Where the weights are drawn, changing a stated one does nothing."""
        return tuple(f for f in self.flips if f.is_within_reach and self.weights == "stated")

    @cached_property
    def shortlist(self) -> tuple[str, ...]:
        chances = self.tally.best
        needed = LEVEL if chances.sum() >= LEVEL else LEVEL * chances.sum()
        ordered = np.sort(chances)[::-1]
        last = ordered[np.argmax(np.cumsum(ordered) >= needed - 1e-9)]
        kept = np.flatnonzero((chances > 0) & (chances >= last - 1e-9))
        in_order = sorted((-chances[c].round(9), self.names[c]) for c in kept)
        return tuple(name for _, name in in_order)

    @cached_property
    def error(self) -> float:
        """The largest standard error that the number of draws leaves in any probability."""
        tally, posterior = self.tally, self.posterior
        ranks = np.append(tally.qualified, tally.none)
        variance = (ranks * (1 - ranks)).max() / posterior.draws * (posterior.draws > 1)
        limits = np.append(tally.meets, tally.feasible)
        of_limits = (limits * (1 - limits)).max() / posterior.tables * (not posterior.exact)
        return float(np.sqrt(max(variance, of_limits)))
