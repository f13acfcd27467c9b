"""`mceval decide`."""

import mceval
from mceval.cli.options import (
    CriteriaOption,
    DesignOption,
    DetailsOption,
    DrawsOption,
    FormatOption,
    SeedOption,
    TestFractionOption,
    ThresholdOption,
    WeightsOption,
    thresholds_given,
)
from mceval.cli.output import emit
from mceval.cli.reading import Reading, reads_results
from mceval.decision.choice import DRAWS


@reads_results
def decide(
    reading: Reading,
    criteria: CriteriaOption,
    weights: WeightsOption = "stated",
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    threshold: ThresholdOption = None,
    draws: DrawsOption = DRAWS,
    seed: SeedOption = 0,
    form: FormatOption = "table",
    details: DetailsOption = False,
) -> None:
    """Say which candidate to pick, how sure that is, and what would change it."""
    decision = mceval.decide(
        *reading.with_criteria(criteria, design),
        weights=weights,
        design=design,
        test_fraction=test_fraction,
        draws=draws,
        seed=seed,
        missing=reading.missing,
        threshold=thresholds_given(threshold),
    )
    emit(decision, form, details)
