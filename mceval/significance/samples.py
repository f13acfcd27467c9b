"""The values that a named test takes, and each candidate's standing on them."""

import math

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats, tie_groups
from mceval.significance.ranks import denoised, ranks
from mceval.significance.settings import Settings
from mceval.significance.t_tests import spread

Samples = dict[str, Floats]


def standings(samples: Samples, settings: Settings) -> pd.DataFrame:
    """The mean, spread and mean rank of each candidate, best first.

    Ranks run from 1 for the best: within each block, or among all runs if they are unrelated.
    """
    names, values = list(samples), list(samples.values())
    sign = 1.0 if settings.minimize else -1.0
    if not settings.design.paired:
        ends = np.cumsum([len(x) for x in values])[:-1]
        ranked = list(map(np.sort, np.split(ranks(sign * np.concatenate(values)), ends)))
    else:
        ranked = list(ranks(sign * np.column_stack(values)).T)
    columns = {
        "mean": denoised(
            [math.fsum(x / len(x)) for x in values], [np.abs(x).mean() for x in values]
        ),
        "sd": np.array([spread(x) for x in values]),
        "median": np.array([np.median(x) for x in values]),
        "rank": np.array([r.mean() for r in ranked]),
        "n": np.array([len(x) for x in values]),
    }
    places = {key: tie_groups(columns[key]) for key in ("rank", "sd")}
    places["mean"] = tie_groups(sign * columns["mean"])
    measures = [settings.pair_test.measure, "rank", "mean", "sd"]
    # Names come last, so that renaming a candidate can only swap two that have the same numbers.
    order = sorted(
        range(len(names)),
        key=lambda i: ([places[key][i] for key in measures], ranked[i].tolist(), names[i]),
    )
    return pd.DataFrame(columns, index=pd.Index(names, name="candidate")).iloc[order]


def check_five_by_two(table: pd.DataFrame, test: str) -> None:
    """Raise unless the rows are what a 5×2cv test needs."""
    keyed = "run" in table and "fold" in table
    if not keyed or table.groupby("run")["fold"].nunique().tolist() != [2] * 5:
        raise InputError(
            f"{option('test', test)} needs 5 runs of 2-fold cross-validation, in columns run and "
            f"fold. For any other resampling, leave {option('test')} out."
        )
