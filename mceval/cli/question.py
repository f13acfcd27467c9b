"""The arguments that `decide`, `check`, `plan`, `table` and `report` share."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mceval.cli.options import (
    CriteriaOption,
    DesignOption,
    DrawsOption,
    SeedOption,
    TestFractionOption,
    ThresholdOption,
    thresholds_given,
)
from mceval.cli.reading import Reading
from mceval.criteria.file import CriteriaFile
from mceval.decision.choice import DRAWS


@dataclass(frozen=True, kw_only=True)
class Question(Reading):
    """The results, the requirements, and how to allow for sampling error."""

    criteria: CriteriaOption
    design: DesignOption = None
    test_fraction: TestFractionOption = None
    threshold: ThresholdOption = None
    draws: DrawsOption = DRAWS
    seed: SeedOption = 0

    def inputs(self) -> tuple[list[pd.DataFrame], CriteriaFile]:
        """The results and the criteria, which each command's function takes first."""
        return self.with_criteria(self.criteria, self.design)

    def options(self) -> dict[str, Any]:
        """The keyword arguments that all of those functions take."""
        return {
            "design": self.design,
            "test_fraction": self.test_fraction,
            "draws": self.draws,
            "seed": self.seed,
            "missing": self.missing,
            "threshold": thresholds_given(self.threshold),
        }
