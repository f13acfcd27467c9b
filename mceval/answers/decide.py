"""`decide`: gather the evidence, simulate, and say what to beware of."""

from typing import cast, get_args

from mceval.answers.decision import Decision
from mceval.base.errors import choose
from mceval.criteria.file import Criteria, load, read_criteria
from mceval.decision.choice import DRAWS, Choice, check_draws
from mceval.decision.doubts import ask_about_failures
from mceval.decision.simulation import Weights
from mceval.estimates.gathering import gather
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
    missing: Missing | None = None,
    threshold: Threshold = None,
) -> Decision:
    """Which candidate to pick, how sure that is, and what would change it.

    Args:
        results: A results table, or anything that `read_results` reads; or a list of them, each
            with other metrics of the same candidates.
        criteria: The path of a criteria file, or some `Criterion` objects. A file's `[results]`
            table says how to read `results`, and gives the arguments that you leave out.
        weights: Draw with the "stated" weights, all that keep them "ordered", or "any".
        design: "cases", "datasets", "suite", "resampled", "paired" or "independent". Needed only
            where the table cannot tell.
        test_fraction: The share of the data that each run tests on, if the table has no sizes.
        draws: The number of Monte Carlo draws.
        seed: Seeds the draws.
        missing: What to do about gaps: "error", which is the default, "drop" or "worst".
        threshold: With true labels and scores: the score from which a case counts as positive, a
            dictionary of them by candidate, or "best" for each one's best under the criteria.

    Returns:
        A `Decision`. Print it, or read its `verdict`, `pick` and `outlook`; `to_frame()` has a row
        for each candidate.

    Raises:
        InputError: If the results, the criteria and the design do not fit together.
    """
    weights = cast(Weights, choose(weights, get_args(Weights), "kind of weights called"))
    check_draws(draws, seed)
    stated = load(criteria)
    results, options = stated.applied(
        results, design=design, test_fraction=test_fraction, missing=missing, threshold=threshold
    )
    evidence = gather(results, read_criteria(stated), **options)
    choice = Choice(evidence, int(draws), int(seed), weights)
    ask_about_failures(choice)
    return Decision(evidence.design, evidence.n, weights, choice.posterior.draws, int(seed), choice)
