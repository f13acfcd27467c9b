"""How far a ranking by mean rank depends on which data sets happened to be chosen."""

import math

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.significance.ranks import doubled_ranks

RESAMPLES, FEWEST_RESAMPLES, MOST_CELLS = 10_000, 1000, 5_000_000
BATCH = 50  # resamples at a time, to bound the memory
FEWEST_DATASETS = 6  # on fewer, one of two equals would win them all more than 5% of the time


def places(losses: Floats, names: list[str], seed: int) -> pd.DataFrame:
    """Each candidate's `mean_rank`, `wins`, and 95% interval from `rank_low` to `rank_high`.

    `losses` is data sets × candidates, and the lowest wins. The interval is a percentile bootstrap
    of the candidate's place by mean rank, over the data sets. Candidates that tie take up all the
    places that they share. Only whole numbers are added, so every processor gives the same result.
    """
    twice = doubled_ranks(losses)
    n, k = twice.shape
    totals = twice.sum(axis=0)
    # An order of the data sets that comes from their ranks, so that names do not steer the draws.
    rows = twice[np.lexsort([twice @ (twice**2).sum(axis=0), twice @ totals])].astype(float)
    rng, sums = np.random.default_rng(seed), []
    count = min(max(MOST_CELLS // (n + k), FEWEST_RESAMPLES), RESAMPLES) // BATCH * BATCH
    for _ in range(count // BATCH):
        drawn = rng.integers(n, size=(BATCH, n)) + n * np.arange(BATCH)[:, None]
        sums.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(BATCH, n) @ rows)
    resampled = pd.DataFrame(np.concatenate(sums))
    first, last = (np.sort(resampled.rank(1, end), axis=0).astype(int) for end in ("min", "max"))
    tail = math.ceil(count / 40)  # 2.5% at each end
    columns = {
        "mean_rank": totals / (2 * n),
        "rank_low": first[tail - 1],
        "rank_high": last[-tail],
        "wins": (twice == twice.min(axis=1, keepdims=True)).sum(axis=0),
    }
    return pd.DataFrame(columns, pd.Index(names, name="candidate"))


def place_text(low: int, high: int) -> str:
    """'2', or '1 to 3'."""
    return f"{low}" if low == high else f"{low} to {high}"
