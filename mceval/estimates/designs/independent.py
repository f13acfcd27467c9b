"""Unrelated runs, of which each candidate may have its own number."""

from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.estimates.designs.runs import Runs, check_one_dataset
from mceval.estimates.student import Draw, student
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

    def samples(self, grid: Grid) -> list[Floats]:
        values = grid.table[list(grid.metrics)].to_numpy(dtype=float)
        rows = grid.table.groupby("candidate").indices
        runs = [values[rows[name]] for name in grid.candidates]
        return [own[np.lexsort(own.T)] for own in runs]

    def draws(self, samples: list[Floats]) -> Draw:
        # Random numbers go by the values, so that neither names nor row order change a result.
        turns = sorted(range(len(samples)), key=lambda c: samples[c].tolist())
        each = [student(own) for own in samples]

        def draw(size: int, rng: np.random.Generator) -> Floats:
            means = np.empty((size, len(samples), samples[0].shape[1]), order="F")
            for c in turns:
                means[:, c] = each[c](size, rng)
            return means

        return draw

    def how_drawn(self, n: int) -> str:
        return (
            "Each candidate's expected metrics were drawn from the Student-t posterior of its own "
            f"unrelated runs (at least {n})."
        )
