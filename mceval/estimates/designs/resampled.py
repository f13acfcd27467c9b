"""Splits of one data set: folds or holdouts, whose training sets overlap."""

from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import counted, number
from mceval.estimates.designs.runs import Runs, check_one_dataset
from mceval.results.grid import Grid
from mceval.results.table import SIZES, keys_of


@final
class Resampled(Runs, name="resampled"):
    """A stated fraction, split sizes or folds show this design, and give its overlap."""

    unit = "split"
    paired = True
    default_test = "corrected-t"
    why_that_test = (
        "the runs are not independent and a plain t-test would find too many differences"
    )
    bayesian_t = "the Bayesian correlated t-test (Corani and Benavoli, 2015)"

    @classmethod
    def shown_by(cls, table: pd.DataFrame, test_fraction: float | None) -> Self | None:
        if test_fraction is not None:
            reason = f"each run tests on {number(100 * test_fraction)}% of the same data set"
            return cls("resampled", reason, test_fraction / (1 - test_fraction))
        if all(size in table for size in SIZES) and len(sizes := table[list(SIZES)].dropna()):
            values = sizes.to_numpy(dtype=float)
            if not (np.isfinite(values) & (values > 0)).all():
                raise InputError(
                    "The split sizes n_train and n_test must be positive. Correct them, or give "
                    f"{option('test_fraction')}."
                )
            train, test = values.mean(axis=0).tolist()
            reason = (
                f"the runs split the same data set into {number(train)} training and "
                f"{number(test)} test cases"
            )
            return cls("resampled", reason, test / train)
        if "fold" in table:
            # Folds may be numbered on through the repetitions, so count them within a run.
            within = [key for key in keys_of(table) if key != "fold"]
            folds = int(table.groupby(within)["fold"].nunique().max())
            if folds > 1:
                reason = f"the runs come from {folds}-fold cross-validation of one data set"
                return cls("resampled", reason, 1 / (folds - 1))
        return None

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        check_one_dataset(table, "resampled")
        if shown := cls.shown_by(table, test_fraction):
            return shown
        raise InputError(
            f"{option('design', 'resampled')} needs the share of the data that each run tests on. "
            f"Add {option('test_fraction')} (0.34 for a 66/34 split), or columns fold, or n_train "
            "and n_test."
        )

    def over(self, n: int, grid: Grid) -> str:
        return f"over {counted(n, self.unit)} of one data set"
