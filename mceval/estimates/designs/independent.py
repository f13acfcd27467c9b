"""Unrelated runs, of which each candidate may have its own number."""

from typing import Self, final

import numpy as np
import pandas as pd

from mceval.estimates.designs.runs import SKEW_FROM, Runs, check_one_dataset
from mceval.estimates.sample import Sample, Samples, split_by_candidate
from mceval.results.grid import Grid


@final
class Independent(Runs, name="independent"):
    """No table can show that its runs are unrelated, so this design must be stated."""

    unit = "run"
    paired = False
    default_test = "mann-whitney"
    why_that_test = "we used a rank test for unpaired samples, which does not need normal values"
    bayesian_t = "a Bayesian t-test (flat priors, Welch's approximation to the posterior)"

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        check_one_dataset(table, "independent")
        return cls("independent", "the runs were stated to be unrelated")

    def samples(self, grid: Grid) -> Samples:
        # The runs go by their values, so that neither their names nor their order change a result.
        order = np.lexsort(grid.table[list(grid.metrics)].to_numpy(dtype=float).T)
        run = np.argsort(order)
        whole = Sample(run, run, len(run), skew_from=SKEW_FROM)
        return split_by_candidate(grid.table, whole, paired=False)

    def over(self, n: int, grid: Grid) -> str:
        more = " or more" if grid.table["candidate"].value_counts().nunique() > 1 else ""
        return f"{super().over(n, grid)}{more} of each candidate"
