"""What a single test returns."""

from dataclasses import dataclass, field
from typing import Literal

PERMUTATIONS = 19_999
Computed = Literal["exact", "permutation", "approximate", "parametric", "undefined"]


@dataclass(frozen=True)
class Outcome:
    """The result of one two-sided test.

    Attributes:
        test: The test that was run. It is a rank test where a t- or F-test was asked for and the
            values have no variance to divide by.
        statistic: The test's statistic, in SciPy's convention where SciPy has the test.
        pvalue: The chance of a result at least this extreme if the candidates do not differ.
        computed: Where the p-value comes from: ``exact`` counting, a seeded random
            ``permutation``, an ``approximate`` large-sample formula, or the ``parametric``
            distribution of normal data. It is ``undefined``, with p = 1, where no test applies.
        direction: 1 if the statistic finds the first sample larger, −1 if smaller, else 0.
        floor: The smallest p-value that the test could give with this many runs and ties.
        details: Degrees of freedom, and companions of the statistic.
    """

    test: str
    statistic: float
    pvalue: float
    computed: Computed
    direction: int = 0
    floor: float = field(default=0.0, repr=False)
    details: dict[str, float] = field(default_factory=dict)


def sign_of(value: float) -> int:
    """1, 0 or −1."""
    return int(value > 0) - int(value < 0)
