"""Independent runs, in which the candidates share instances or seeds."""

from typing import Self, final

import pandas as pd

from mceval.estimates.designs.runs import Runs, check_one_dataset


@final
class Paired(Runs, name="paired"):
    """No table can show that its runs are independent, so this design must be stated."""

    unit = "run"
    paired = True
    bayesian_t = ""
    default_test = "wilcoxon"
    why_that_test = (
        "we took each run as one block and used a rank test, which does not need normal values"
    )

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        check_one_dataset(table, "paired")
        return cls("paired", "the runs were stated to be independent and paired")
