"""The stages in which a network climbs from a gentle smooth CEF to a sharp one."""

import numpy as np
from scipy.special import expit

from mceval.base.tolerance import Flags, Floats
from mceval.classifiers.aims import FRACTION, RATES, broken_limits, cef_of, cells, fitness, rates
from mceval.classifiers.network.layers import Network, Objective
from mceval.classifiers.network.smooth import LogSmoothCEF
from mceval.criteria.scale import Scale

RANGES = dict.fromkeys(RATES, FRACTION)
SOFTNESS = (0.4, 0.1, 0.025)
STAGES = 1 + len(SOFTNESS)


def train(
    X: Floats, positive: Flags, scale: Scale, n_hidden: int, alpha: float, max_iter: int, seed: int
) -> tuple[Network, int]:
    """The trained network, and the number of steps that it took."""

    def measured(network: Network) -> dict[str, float]:
        return rates(cells(positive, network.scores(X) > 0))

    network = Network.untrained(X, n_hidden, np.random.RandomState(seed))
    steps = max_iter // STAGES
    # A smooth step is flat far from 0, so it gives up on examples that start far on the wrong side,
    # and from random weights it often ends with one label for all. Cross-entropy never gives up.
    balanced = 0.5 / np.where(positive, positive.sum(), (~positive).sum())
    network, taken = network.climb(X, log_likelihood(positive, balanced), alpha, steps)
    start = network = _best_shift(network, X, positive, scale)
    for softness in SOFTNESS:
        objective = LogSmoothCEF(positive, scale, softness)
        if objective.is_flat(network.scores(X)):
            break  # the penalty alone would pull every weight to 0
        network, more = network.climb(X, objective, alpha, steps)
        taken += more
        # A strict limit can hang on examples where the step is flat. The bias fetches them back.
        if broken_limits(measured(network), scale):
            network = _best_shift(network, X, positive, scale)
    # Under a strict limit and noisy labels, the smooth rates may only allow one label for all.
    before, after = (cef_of(measured(each), scale) for each in (start, network))
    return start if after < before / 2 else network, taken


def _best_shift(network: Network, X: Floats, positive: Flags, scale: Scale) -> Network:
    """The network with the output bias of the highest real CEF, or else of the least shortfall."""
    scores = network.scores(X)
    levels = np.unique(scores)
    cuts = np.concatenate([levels[:1] - 1, (levels[1:] + levels[:-1]) / 2, levels[-1:] + 1])
    cuts = cuts[np.argsort(np.abs(cuts))]  # of equally good ones, the least move wins
    fn, tn = (np.searchsorted(np.sort(scores[own]), cuts, "right") for own in (positive, ~positive))
    counts = np.column_stack([positive.sum() - fn, (~positive).sum() - tn, fn, tn])
    parts, wholes = np.array([RATES[name] for name in scale.names]).transpose(1, 2, 0)
    values = counts @ parts / np.maximum(counts @ wholes, 1)
    return network.shifted(-cuts[np.argmax(fitness(values, scale))])


def log_likelihood(positive: Flags, weights: Floats) -> Objective:
    """Minus the cross-entropy, as a weighted sum over the examples."""

    def objective(scores: Floats) -> tuple[float, Floats]:
        losses = np.logaddexp(0, np.where(positive, -scores, scores))
        return -float(weights @ losses), weights * (positive - expit(scores))

    return objective
