"""Bayesian tests with a region of practical equivalence (Benavoli and others, 2017).

The rope is the largest difference that is too small to matter. Each test gives three
probabilities: that a − b lies below it, within it and above it.
"""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import NDArray

from mceval.base.tolerance import TOLERANCE, Floats
from mceval.significance.differences import Difference
from mceval.significance.outcome import sign_of
from mceval.significance.ranks import Integers, denoised, differences

DRAWS = 50_000
PRIOR = 0.5  # the weight of the imagined block, with a difference of 0, that is the prior
CHUNK = 125  # draws at a time: few enough for the products to stay in the processor's cache
MOST_TERMS = 1_000_000  # pairs × blocks at a time, to bound the memory

Chances = tuple[float, float, float]  # that a − b is below, within and above the rope
Singles = NDArray[np.float32]
Pair = tuple[Floats, Floats]
Posterior = Difference | Pair  # of a − b; or the values for the signed-rank test


def all_chances(posteriors: list[Posterior], rope: float, draws: int, seed: int) -> list[Chances]:
    """Each pair's, by its own kind of test. Signed-rank tests of one size share their draws."""
    chances, batches = {}, dict[tuple[int, int], dict[int, Pair]]()
    for i, posterior in enumerate(posteriors):
        if isinstance(posterior, tuple):
            n = len(posterior[0])
            batches.setdefault((n, i * n // MOST_TERMS), {})[i] = posterior
        else:
            chances[i] = t_chances(posterior, rope)
    for batch in batches.values():
        found = _signed_rank_chances([*batch.values()], rope, draws, seed)
        chances.update(zip(batch, found, strict=True))
    return [chances[i] for i in range(len(posteriors))]


def t_chances(found: Difference, rope: float) -> Chances:
    """The Bayesian t-test, whose posterior is Student's t about the mean difference.

    With the corrected standard error this is the correlated t-test of Corani and Benavoli (2015).
    """
    below, above = found.below(-rope), (-found).below(-rope)
    return below, max(0.0, 1 - below - above) if rope else 0.0, above


def _signed_rank_chances(pairs: list[Pair], rope: float, draws: int, seed: int) -> list[Chances]:
    """The Bayesian signed-rank test for each of several pairs with the same number of blocks.

    A draw gives each block a Dirichlet weight, and finds how much of the weight of all pairs of
    blocks has an average difference in each region. A region's probability is the share of draws
    in which it holds the most.
    """
    wins = np.zeros((2, len(pairs)))
    for below, above in _region_weights(pairs, rope, draws, seed):
        within = 1 - below - above
        wins[0] += ((below > above) & (below > within)).sum(axis=1)
        wins[1] += ((above > below) & (above > within)).sum(axis=1)
    # Symmetric differences favour neither side, whatever the luck of the draws.
    even = [_leaning(*differences(a, b)) == 0 for a, b in pairs]
    wins[:, even] = wins[:, even].mean(axis=0)
    return [(x / draws, (draws - x - y) / draws, y / draws) for x, y in wins.T.tolist()]


def signed_rank_draws(a: Floats, b: Floats, rope: float, draws: int, seed: int) -> Floats:
    """The draws behind one pair's probabilities: draws × (below, within, above)."""
    below, above = np.concatenate(list(_region_weights([(a, b)], rope, draws, seed)), axis=2)[:, 0]
    return np.column_stack([below, 1 - below - above, above]).astype(float).clip(0, 1)


def _region_weights(pairs: list[Pair], rope: float, draws: int, seed: int) -> Iterator[Singles]:
    """The weight below and above the rope, as 2 × pairs × draws, a chunk of draws at a time.

    The plain formula for the weight below is Σᵢ Σⱼ wᵢ wⱼ [dᵢ + dⱼ < −2 rope]. With the differences
    sorted, the inner sum is a running total of w. And as the weights are exchangeable, every pair
    can give its i-th smallest difference the same wᵢ. So the products of a weight and a running
    total are computed once for all pairs, and a pair only adds up n of them, not n².
    """
    n = len(pairs[0][0])
    terms, mirrored, alike = zip(*(_terms(a, b, rope) for a, b in pairs), strict=True)
    flipped, identical = np.flatnonzero(mirrored), np.flatnonzero(alike)
    cells = np.stack(terms, axis=1).reshape(2 * len(pairs), -1)
    used, column = np.unique(cells, return_inverse=True)
    row = np.repeat(np.arange(len(cells)), cells.shape[1])
    halves = np.full(cells.size, 0.5, dtype=np.float32)
    summing = scipy.sparse.csr_array((halves, (row, column.ravel())))
    block, count = np.divmod(used, n + 1)
    rng = np.random.default_rng(seed)
    # Fresh arrays for every chunk would cost more to obtain than to fill.
    memory = np.empty((2, len(used) * CHUNK), dtype=np.float32)
    for done in range(0, draws, CHUNK):
        size = min(CHUNK, draws - done)
        w = rng.dirichlet(np.append(np.ones(n), PRIOR), size).T.astype(np.float32, order="C")
        totals = np.zeros_like(w)
        np.cumsum(w[:n], axis=0, out=totals[1:])
        prior = w[n] ** 2  # the imagined block with itself: within the rope, or on it if it is 0
        w[n] *= 2  # with any other block it appears twice in the double sum
        products, factors = (own[: len(used) * size].reshape(-1, size) for own in memory)
        w.take(block, axis=0, out=products, mode="clip")
        products *= totals.take(count, axis=0, out=factors, mode="clip")
        weights = (summing @ products).reshape(2, len(pairs), size)
        weights[0] += 0 if rope else prior / 2
        weights[1] = 1 - weights[1] - (prior if rope else prior / 2)
        weights[:, flipped] = weights[::-1, flipped]
        weights[:, identical] = 0
        yield weights


def _terms(a: Floats, b: Floats, rope: float) -> tuple[Integers, bool, bool]:
    """Which products sum to the weight under each end of the rope, at a half each.

    An average that falls on an end counts a half. Also says whether a and b were swapped, which
    makes the result for b against a the exact mirror image, and whether they are identical.
    """
    d, scale = differences(a, b)
    mirrored = _leaning(d, scale) < 0
    d = -d if mirrored else d
    order = np.argsort(d, kind="stable")
    d, noise = d[order], TOLERANCE * (scale[order] + rope)
    blocks, own_noise = np.append(d, 0.0), np.append(noise, TOLERANCE * rope)
    room = np.array([[-2 * rope], [2 * rope]]) - blocks
    under = np.sort(d + noise).searchsorted(room - own_noise, "left")
    up_to = np.sort(d - noise).searchsorted(room + own_noise, "right")
    first = np.arange(len(blocks)) * len(blocks)
    return np.hstack([first + under, first + up_to]), mirrored, not d.any()


def _leaning(d: Floats, scale: Floats) -> int:
    """1 or −1, whichever way the differences first depart from their mirror image; else 0."""
    order = np.argsort(d, kind="stable")
    d, scale = d[order], scale[order]
    gaps = denoised(d + d[::-1], scale + scale[::-1])
    return sign_of(gaps[np.argmax(gaps != 0)])
