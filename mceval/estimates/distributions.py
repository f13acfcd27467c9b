"""What a mean, a rate and a percentile might truly be, given how they depend on the units."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import scipy

from mceval.base.tolerance import Floats, at_least
from mceval.estimates.estimate import Count, Ends, Estimate, Quantile
from mceval.estimates.sample import Sample, Spread

STRETCH, FARTHEST = 0.5, 3.0  # of the long side of a skewed mean; in standard errors
TAIL = 1.5  # how much wider than the last few cases the tail beyond them is taken to be
MOST_RANKS = 600


def mean_estimate(value: float, spread: Spread, positive: bool = False) -> Estimate:
    """Student's t, with the side of the outliers stretched.

    A sample that missed its share of a long tail has both a low mean and a small error, so plain t
    falls short on that side. The stretch grows with the skew, as in Johnson (1978); and
    with uneven clusters, as a few large ones that were not drawn may hold much of that tail.

    If no value is below 0, Markov's inequality bounds the low side: a mean of μ gives one as large
    as that observed with probability at most μ / observed.
    """
    error, skew = spread.error, spread.skew * (1 + spread.uneven)

    def quantile(chance: Floats) -> Floats:
        t = student_t(spread.df, chance)
        stretch = 1 + STRETCH * np.clip(skew * t, 0, abs(skew) * FARTHEST)
        found = np.asarray(value + error * t * stretch)
        return np.maximum(found, chance * value) if positive else found

    return Estimate(value, quantile, spread.influence, df=spread.df_of_a_difference)


def t_estimate(values: Floats) -> Estimate:
    """The mean of a few values, with the textbook's t interval."""
    return mean_estimate(*Sample.of(len(values), skew_from=np.inf).mean(values))


def student_t(df: float, chance: Floats) -> Floats:
    """Student's quantiles. They are slow, and most estimates ask for the same ones."""
    return _student_t(round(df, 9), chance.tobytes())


@lru_cache(maxsize=64)
def _student_t(df: float, chances: bytes) -> Floats:
    return np.asarray(scipy.special.stdtrit(df, np.frombuffer(chances)))


def rate_estimate(share: float, spread: Spread, ends: Ends = (0.0, 1.0)) -> Estimate:
    """A Beta distribution, with Jeffreys' half a case on each side, and a whole one if perfect."""
    (low, high), n, units = ends, effective_cases(share, spread), min(spread.units, spread.most)
    added = 1.0 if share in (0, 1) else 0.5

    def beta(chance: Floats) -> Floats:
        return np.asarray(
            scipy.special.betaincinv(n * share + added, n * (1 - share) + added, chance)
        )

    def quantile(chance: Floats) -> Floats:
        return low + (high - low) * no_surer_than_perfect(beta(chance), chance, share, units)

    def count(limit: float, sign: int) -> Count:
        needed = float(np.clip((limit - low) / (high - low), 0, 1))
        shares = (share, needed) if sign > 0 else (1 - share, 1 - needed)
        return Count(*shares, n, spread.df_of_clusters, units, spread.held)

    value, half_a_case = low + (high - low) * share, np.sqrt(0.5) / n
    influence, own = (high - low) * spread.influence, (high - low) * float(half_a_case)
    found = Estimate(value, quantile, influence, own, spread.df_of_a_difference, ends, count)
    if at_least(units, n):
        return found
    seen = replace(found, quantile=lambda chance: low + (high - low) * beta(chance)).half_width
    return replace(found, shared=float(np.sqrt(max(found.half_width**2 - seen**2, 0))))


def no_surer_than_perfect(rate: Floats, chance: Floats, share: float, units: float) -> Floats:
    """A rate's quantiles, kept between those of a rate that held in none of its units, and in all.

    A few stray misses suggest that the cases of a cluster are independent. But they cannot rule
    out a rare cluster that fails as a whole, any more than no misses can. The misses lower that
    bound, by less than one unit, so that a flawed candidate comes after a flawless one.
    """

    def at_most(chance: Floats, missed: float) -> Floats:
        perfect = chance ** (1 / (units + 1))
        return np.asarray(perfect * (1 - (1 - chance) * missed / (1 + missed * units)))

    return rate.clip(1 - at_most(1 - chance, share), at_most(chance, 1 - share))


def effective_cases(share: float, spread: Spread) -> float:
    """How many independent cases would tell as much about this rate (Korn and Graubard, 1998).

    A rare event hardly shows how it clusters. So the fewer units show it, the nearer the answer is
    to the worst: that each case, and then each cluster, succeeds or fails as a whole.
    """
    seen = spread.error**2 * spread.df / (spread.df + 1) / (share * (1 - share) or 1)
    contributors = spread.contributors
    n = (contributors + 1) / (contributors * seen + 1 / spread.cases)
    n *= (spread.units / spread.cases) ** (1 / (spread.minority + 1))
    plain, clustered = scipy.special.stdtrit([max(spread.cases - 1, spread.df), spread.df], 0.975)
    n = max(n * (plain / clustered) ** 2, min(spread.units, 1 / (seen or 1e-300)))
    return float(min(n, spread.most))


def percentile_quantile(ordered: Floats, q: float, n: float) -> Quantile:
    """The exact distribution from the order statistics, for sorted values that are worth n cases.

    Of n values, the share of the population below the k-th follows Beta(k, n + 1 − k), whatever
    the distribution. That gives the probability that the percentile lies below each value.
    """
    size = len(ordered)
    reach = 7 * np.sqrt(q * (1 - q) / n) + 12 / n
    ranks = np.linspace(max(q - reach, 0), min(q + reach, 1), MOST_RANKS) * (size - 1)
    places = np.unique(ranks.round().astype(np.intp))
    k = (places + 0.5) / size * n + 0.5
    below = np.clip(scipy.special.betainc(n + 1 - k, k, 1 - q), 1e-300, 1 - 1e-16)
    floor = 0.0 if ordered[0] >= 0 else -np.inf

    def quantile(chance: Floats) -> Floats:
        values = np.interp(scipy.special.ndtri(chance), scipy.special.ndtri(below), ordered[places])
        if places[-1] == size - 1:
            values += _beyond(ordered, 1 - q, n + 1 - k[-1], k[-1], chance)
        if places[0] == 0:
            values -= _beyond(-ordered[::-1], q, k[0], n + 1 - k[0], 1 - chance)
        return np.asarray(np.maximum(values, floor))

    return quantile


def _beyond(ordered: Floats, tail: float, a: float, b: float, chance: Floats) -> Floats:
    """How far past the last value the percentile lies, where more than `tail` is left out there.

    The cases say nothing of that region, so a tail as heavy as Cauchy's is assumed.
    """
    few = int(np.ceil(np.sqrt(len(ordered))))
    width = ordered[-few:].mean() - ordered[max(-few - 1, -len(ordered))]
    left, past = np.zeros(len(chance)), chance > scipy.special.betainc(a, b, tail)
    left[past] = scipy.special.betaincinv(a, b, chance[past])
    return np.asarray(TAIL * width * (np.maximum(left / tail, 1) - 1))


def average_of_rates(parts: list[tuple[float, Spread]], units: int) -> Estimate:
    """The mean of several classes' rates, which between them have so many `units`.

    One that is perfect on a few cases may be far from it. But the mean of k rates is worth at least
    k times the cases of the smallest, as far as the classes do not share their units.
    """
    shares, spreads = zip(*parts, strict=True)
    share, spread = float(np.mean(shares)), Spread.average(list(spreads), units)
    found = rate_estimate(share, spread)
    if len(parts) == 1:
        return found
    sizes, unseen = [effective_cases(*part) for part in parts], 0.0
    for (own, part), n in zip(parts, sizes, strict=True):
        added = 1.0 if own in (0, 1) else 0.5
        mean = (n * own + added) / (n + 2 * added)
        square = mean * (1 - mean) / (n + 2 * added + 1) + (mean - own) ** 2
        unseen += max(square - part.error**2, 0) / len(parts) ** 2
    variance = spread.error**2 + unseen or 1e-300
    most = max(share * (1 - share) / variance, len(parts) * min(sizes))
    wider = rate_estimate(share, replace(spread, most=min(most, spread.most)))
    return replace(wider, own=max(found.own, unseen**0.5))
