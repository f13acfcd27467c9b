"""Draw statistics and weights, and count who comes where: in batches, so that memory stays flat."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mceval.base.tolerance import TOLERANCE, Flags, Floats, tie_groups
from mceval.decision.posterior import Posterior

LEVEL = 0.95
KEPT_DRAWS = 20_000  # of the CEF, for its interval
# As stated, uniform over all that keep the stated order, or uniform over all.
Weights = Literal["stated", "ordered", "any"]


def draw_weights(stated: Floats, kind: Weights, size: int, rng: np.random.Generator) -> Floats:
    """Draws × criteria, each row summing to 1. A stated weight of 0 stays 0.

    Sorting a uniform point of the simplex folds its m! equal parts onto one, so it gives a
    uniform point of that part with no draw rejected. Criteria of equal stated weight then share
    their places in a random order.
    """
    if kind == "stated":
        return np.broadcast_to(stated, (size, len(stated)))
    used = np.flatnonzero(stated)
    points = rng.dirichlet(np.ones(len(used)), size)
    if kind == "ordered":
        points.sort(axis=1)
        used = used[np.argsort(stated[used], kind="stable")]
        levels = tie_groups(stated[used])
        for level in np.flatnonzero(np.bincount(levels) > 1):
            points[:, levels == level] = rng.permuted(points[:, levels == level], axis=1)
    weights = np.zeros((size, len(stated)))
    weights[:, used] = points
    return weights


def mean_weights(stated: Floats, kind: Weights) -> Floats:
    """The exact average of `draw_weights`. In order, the k-th largest of m has Σ 1/(m·i), i ≥ k."""
    if kind == "stated":
        return stated
    used = np.flatnonzero(stated)
    used = used[np.argsort(stated[used], kind="stable")]
    centroid = np.cumsum(1 / np.arange(len(used), 0, -1)) / len(used)
    levels = tie_groups(stated[used] if kind == "ordered" else np.ones(len(used)))
    weights = np.zeros(len(stated))
    weights[used] = (np.bincount(levels, centroid) / np.bincount(levels))[levels]
    return weights


@dataclass(frozen=True, eq=False)
class Tally:
    """Shares of the draws. The first axis of each array runs over the candidates.

    Attributes:
        qualified: Candidates × ranks: it qualifies, and comes at that rank.
        out: Candidates × ranks: it does not, and shares that rank with the others who are out.
        meets: Candidates × criteria: it meets that limit.
        feasible: It meets them all.
        none: Nobody does.
        cef_interval: Candidates × (low, high).
        scoring_interval: The same, of the draws in which it scores more than 0.
        earned: Candidates × criteria: the merit to expect.
        behind: How far its CEF is from the highest, on average.
    """

    qualified: Floats
    out: Floats
    meets: Floats
    feasible: Floats
    none: float
    cef_interval: Floats
    scoring_interval: Floats
    earned: Floats
    behind: Floats

    @property
    def best(self) -> Floats:
        return self.qualified[:, 0]

    def rank_interval(self) -> list[tuple[int, int]]:
        """The central interval of each candidate's rank."""
        reached, tail = np.cumsum(self.qualified + self.out, axis=1), (1 - LEVEL) / 2
        low = (reached > tail + 1e-9).argmax(axis=1)
        high = (reached >= 1 - tail - 1e-9).argmax(axis=1)
        return list(zip((low + 1).tolist(), (high + 1).tolist(), strict=True))


def simulate(posterior: Posterior, weights: Weights) -> Tally:
    """Score every candidate in each of the posterior's draws, with that draw's weights."""
    evidence, draws = posterior.evidence, posterior.draws
    _, candidates, criteria = evidence.means.shape
    for_means, for_weights = posterior.stream("draws"), posterior.stream("weights")
    steps = np.zeros((2, candidates, candidates + 1))
    meets, earned = np.zeros((2, candidates, criteria))
    (feasible, behind), none, start = np.zeros((2, candidates)), 0, 0
    kept = np.empty((candidates, min(draws, KEPT_DRAWS)))
    for size in posterior.sizes():
        batch = posterior.draw(size, for_means)
        drawn = draw_weights(evidence.scale.weights, weights, size, for_weights)
        if len(batch.merit) == 1:
            scores = (batch.merit[0] @ drawn.T).T
        else:
            scores = np.einsum("dcm,dm->dc", batch.merit, drawn)
        eligible = np.broadcast_to(batch.eligible, scores.shape)
        _count_ranks(scores, eligible, steps)
        earned += size * batch.earned
        meets += size * batch.meets
        feasible += size * batch.feasible
        behind += scores.max(axis=1).sum() - scores.sum(axis=0)
        none += size - int(np.count_nonzero(eligible.any(axis=1)))
        room = kept[:, start : start + size]
        room[:] = scores[: room.shape[1]].T
        start += size
    out, qualified = np.cumsum(steps[..., :-1], axis=-1) / draws
    for shares in (out, qualified):
        shares[shares < 1e-12] = 0  # what rounding leaves of steps that cancel
    return Tally(
        qualified=np.minimum(qualified, 1),
        out=out,
        meets=np.minimum(posterior.pooled(meets / draws), 1),
        feasible=np.minimum(posterior.pooled(feasible / draws), 1),
        none=none / draws,
        cef_interval=np.array([central_interval(own) for own in kept]),
        scoring_interval=np.array([central_interval(own[own > 0]) for own in kept]),
        earned=posterior.pooled(earned / draws),
        behind=behind / draws,
    )


def central_interval(draws: Floats) -> Floats:
    """The low and the high end; 0 to 0 if there is no draw."""
    tails = [(1 - LEVEL) / 2, (1 + LEVEL) / 2]
    return np.quantile(draws, tails, method="inverted_cdf") if len(draws) else np.zeros(2)


def _count_ranks(scores: Floats, eligible: Flags, steps: Floats) -> None:
    """Add each draw to `steps`, whose running sum over the last axis counts the ranks.

    k tied candidates each take 1/k of the k ranks that they span: a step up at the first of those
    ranks, and a step down after the last. Whoever is out ties below everyone who is in.
    """
    k = scores.shape[1]
    losses = np.ascontiguousarray(np.where(eligible, -scores, 1.0))
    order = np.argsort(losses, axis=1)
    losses.sort(axis=1)
    # Where each would step up if it tied with nobody, in `steps` flattened.
    cells = ((order + k * (losses <= 0)) * (k + 1) + np.arange(k)).ravel()
    before, after = losses[:, :-1], losses[:, 1:]
    opens = np.ones(losses.shape, dtype=bool)  # a group of tied candidates
    opens[:, 1:] = (after > before * (1 - TOLERANCE)) & (after != before)
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=len(cells))
    cells += np.repeat(starts, sizes) - np.arange(len(cells))
    sizes = np.repeat(sizes, sizes)
    np.add.at(steps.ravel(), cells, 1 / sizes)
    np.subtract.at(steps.ravel(), cells + sizes, 1 / sizes)
