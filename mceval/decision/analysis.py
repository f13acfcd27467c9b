"""`decide`: gather the evidence, simulate, and say what to beware of."""

from dataclasses import replace
from typing import cast, get_args

from mceval.base.errors import choose
from mceval.criteria.file import Criteria, first_metric, read_criteria
from mceval.decision.cautions import cautions
from mceval.decision.evidence import DRAWS, Evidence, gather
from mceval.decision.facts import Facts
from mceval.decision.pick import Pick
from mceval.decision.posterior import Posterior
from mceval.decision.result import Decision
from mceval.decision.simulation import simulate
from mceval.decision.weights import Weights, mean_weights
from mceval.estimates.designs.detection import table_for
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing
from mceval.results.read import Source


def decide(
    results: Source,
    criteria: Criteria,
    *,
    weights: Weights = "stated",
    design: str | None = None,
    test_fraction: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    missing: Missing = "error",
    threshold: Threshold = None,
) -> Decision:
    """Which candidate to pick, how sure that is, and what would change it.

    Args:
        results: A results table, or anything that `read_results` reads.
        criteria: The path of a criteria file, or some `Criterion` objects.
        weights: Draw with the "stated" weights, all that keep them "ordered", or "any".
        design: "cases", "datasets", "suite", "resampled", "paired" or "independent". Needed only
            where the table cannot tell.
        test_fraction: The share of the data that each run tests on, if the table has no sizes.
        draws: The number of Monte Carlo draws.
        seed: Seeds the draws.
        missing: What to do about gaps: "error", "drop" or "worst".
        threshold: With true labels and scores: the score from which a case counts as positive, or
            "best" for each candidate's best under the criteria.

    Returns:
        A `Decision`. Print it, or read its `verdict`, `pick` and `outlook`; `to_frame()` has a row
        for each candidate.

    Raises:
        InputError: If the results, the criteria and the design do not fit together.
    """
    weights = cast(Weights, choose(weights, get_args(Weights), "kind of weights called"))
    requirements = read_criteria(criteria)
    table, design = table_for(results, first_metric(requirements), design, test_fraction)
    evidence = gather(
        table,
        requirements,
        design=design,
        test_fraction=test_fraction,
        missing=missing,
        threshold=threshold,
        draws=draws,
        seed=seed,
    )
    if evidence.design is None and weights != "stated":  # only the weights are drawn
        evidence = replace(evidence, posterior=Posterior(evidence.field, int(draws), int(seed)))
    facts = facts_of(evidence, weights)
    chosen, n, posterior = evidence.design, evidence.n, evidence.posterior
    notes = tuple(cautions(posterior, chosen, n, weights))
    return Decision(chosen, n, weights, posterior.draws, posterior.seed, notes, facts)


def facts_of(evidence: Evidence, weights: Weights = "stated") -> Facts:
    """Simulate, and pick."""
    field, tally = evidence.field, simulate(evidence.posterior, weights)
    pick = Pick.of(field, tally.earned, mean_weights(field.scale.weights, weights), tally.feasible)
    return Facts(evidence.design, evidence.n, weights, evidence.posterior, tally, pick)
