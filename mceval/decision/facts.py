"""What the sentences about a decision are made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mceval.base.tolerance import Floats, tie_groups
from mceval.decision.evidence import Evidence
from mceval.decision.flips import Flip, weight_flips
from mceval.decision.outlook import Outlook, outlook
from mceval.decision.pick import Pick
from mceval.decision.posterior import Posterior
from mceval.decision.simulation import LEVEL, Tally
from mceval.decision.weights import Weights
from mceval.estimates.designs.design import Design
from mceval.estimates.field import Field, Violation
from mceval.scoring.cef import cef, winners


@dataclass(frozen=True, eq=False)
class Facts:
    """The draws' tally and the pick, and what follows from them. Arrays run over the candidates."""

    design: Design | None
    n: int
    weights: Weights
    posterior: Posterior
    tally: Tally
    pick: Pick

    @property
    def field(self) -> Field:
        return self.posterior.field

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.design, self.n, self.posterior)

    @property
    def by_dataset(self) -> bool:
        return self.design is not None and self.design.by_dataset

    @property
    def limited(self) -> bool:
        """Whether any criterion has a limit."""
        return bool(np.isfinite(self.field.scale.limit).any())

    @cached_property
    def names(self) -> list[str]:
        return self.field.grid.candidates

    @cached_property
    def best(self) -> tuple[str, ...]:
        return winners(self.field)

    @cached_property
    def cef(self) -> Floats:
        return np.asarray(cef(self.field.means, self.field.scale).mean(axis=0))

    @cached_property
    def means(self) -> Floats:
        """Candidates × criteria, averaged over any data sets."""
        return np.asarray(self.field.means.mean(axis=0))

    @cached_property
    def order(self) -> list[int]:
        """The pick, and then the others by expected CEF; the nearest misses first, of those out."""
        pick, shortfall = self.pick, self.field.scale.shortfall(self.field.means).mean(axis=0)
        keys = [tie_groups(-pick.scores), -pick.feasible, tie_groups(shortfall)]
        # With nobody inside the limits, the scores are crumbs that say little.
        keys = keys if self.best else [keys[-1], *keys[:-1]]
        return [int(own) for own in np.lexsort([*keys[::-1], ~pick.chosen])]

    @cached_property
    def violations(self) -> dict[str, tuple[Violation, ...]]:
        return self.field.violations()

    @cached_property
    def loss(self) -> Floats:
        """The leader's from the draws, and the others' by how far they are behind the leader."""
        scores = self.pick.scores
        return np.asarray(self.tally.behind[scores.argmax()] + scores.max() - scores)

    @cached_property
    def outlook(self) -> Outlook | None:
        return outlook(self.posterior, self.pick, self.weights) if self.pick.names else None

    @cached_property
    def flips(self) -> tuple[Flip, ...]:
        flips = weight_flips(self.field, self.pick)
        return tuple(flip for flip in flips if flip.criterion not in self.field.measured.tuned)

    @property
    def usable_flips(self) -> tuple[Flip, ...]:
        """Where the weights are drawn, changing a stated one would not do what a flip says."""
        return self.flips if self.weights == "stated" else ()

    @cached_property
    def shortlist(self) -> tuple[str, ...]:
        chances = self.tally.best
        needed = LEVEL if chances.sum() >= LEVEL else LEVEL * chances.sum()
        ordered = np.sort(chances)[::-1]
        last = ordered[np.argmax(np.cumsum(ordered) >= needed - 1e-9)]
        kept = np.flatnonzero((chances > 0) & (chances >= last - 1e-9))
        return tuple(
            name for _, name in sorted((-chances[c].round(9), self.names[c]) for c in kept)
        )

    @cached_property
    def error(self) -> float:
        """The largest standard error that the number of draws leaves in any probability."""
        tally, posterior = self.tally, self.posterior
        ranks = np.append(tally.qualified, tally.none)
        variance = (ranks * (1 - ranks)).max() / posterior.draws * (posterior.draws > 1)
        limits = np.append(tally.meets, tally.feasible)
        of_limits = (limits * (1 - limits)).max() / posterior.tables * (not posterior.exact)
        return float(np.sqrt(max(variance, of_limits)))
