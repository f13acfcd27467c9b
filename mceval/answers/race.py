"""`race`: check the input before paying, run the rounds, and say what to beware of."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import pandas as pd
from tqdm import tqdm

from mceval.answers.race_result import Race
from mceval.base.checks import share, whole
from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.journal import Progress
from mceval.base.options import option
from mceval.criteria.file import Criteria, load, read_criteria
from mceval.criteria.settings import overruled
from mceval.decision.checking.refusals import require_confidence
from mceval.decision.racing.calls import Evaluate, Ledger
from mceval.decision.racing.look import InterimAnalysis
from mceval.decision.racing.rounds import Rounds
from mceval.decision.racing.schedule import Cases, Clusters, Schedule, distinct_names
from mceval.estimates.predictions import PREDICTED, SYNONYMS
from mceval.estimates.threshold import Threshold
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import Names
from mceval.results.table import folded

MAX_CANDIDATES, MAX_CONFIDENCE = 200, 0.999  # beyond these the draws could not show the tails


def race(
    evaluate: Evaluate,
    candidates: Iterable[Any],
    criteria: Criteria,
    cases: Cases,
    *,
    batch: int | None = None,
    budget: int | None = None,
    confidence: float = 0.95,
    loss: float = 0.01,
    cluster: Clusters = None,
    design: str | None = None,
    test_fraction: float | None = None,
    truth: str | None = None,
    positive: object = None,
    failed: str | None = None,
    keep: Names = None,
    threshold: Threshold = None,
    missing: Missing | None = None,
    seed: int = 0,
    folder: PathLike | None = None,
    n_jobs: int | None = None,
    progress: Progress = True,
) -> Race:
    """Evaluate in batches, drop who can no longer be the pick, and stop when the choice is settled.

    Args:
        evaluate: Called as `evaluate(names, batch)`, with some candidates and some cases. It
            returns a DataFrame or records: for each pair a row with the candidate, the case and
            the metrics.
        candidates: Their names.
        criteria: The path of a criteria file, or some `Criterion` objects. A file's `[results]`
            table gives the arguments that you leave out, from `cluster` to `missing`.
        cases: The names of the cases, the seeds of the runs, or how many there are; or a DataFrame
            or records, named by `case`, `id` or the like. They are shuffled.
        batch: The cases in one call, rounded up to whole clusters. By default a fiftieth, from 5
            to 50.
        budget: The most evaluations to use. One is one candidate on one case.
        confidence: With which the whole race keeps the best, and is right when it says "settled".
        loss: The shortfall in CEF that does not matter. Of two so close, either will do.
        cluster: The cases that belong together: a dict from case to cluster, a list in the order
            of the cases, or a column of them.
        design: "cases", "paired" or "independent", which race alike; or "resampled", for splits
            of one data set.
        test_fraction: The share of the data that each split tests on, if the rows have no sizes.
        truth: As in `read_results`, as are `positive`, `keep` and `failed`. A column called
            "failed" needs no naming.
        threshold: As in `decide`, as is `missing`.
        seed: Seeds the order of the cases, and the draws.
        folder: Where to save each evaluation, and resume from. It is refused if the cases, or
            what they hold, have changed.
        n_jobs: The number of workers, as in joblib.
        progress: True for a bar on standard error, or a function to call with the evaluations
            used and the most that could be.

    Raises:
        InputError: If an argument is wrong, or `evaluate` returns the wrong rows. Any error
            during the race has the rows of its finished rounds as `error.results`.
    """
    if not callable(evaluate):
        raise InputError("The first argument of race is a function: evaluate(names, batch).")
    whole(option("seed"), seed, 0)
    for name, value in {"batch": batch, "budget": budget}.items():
        if value is not None:
            whole(option(name), value, 1)
    require_confidence(confidence, MAX_CONFIDENCE)
    share(option("loss"), loss, zero=True)
    if n_jobs == 0:
        raise InputError("n_jobs is 0. Give a number of workers, or -1 for one on each core.")
    named, stated = _named(candidates), load(criteria)
    given: dict[str, object] = {
        "cluster": cluster,
        "design": design,
        "test_fraction": test_fraction,
    }
    given |= {"truth": truth, "positive": positive, "failed": failed, "keep": keep}
    settings = overruled(stated.settings, given | {"missing": missing, "threshold": threshold})
    requirements, truth = read_criteria(stated), settings.get("truth")
    schedule = Schedule.of(cases, settings.get("cluster"), batch, seed)
    analysis = InterimAnalysis(requirements, list(named), schedule, settings)
    columns = [c.source for c in requirements if c.values is None] + ([truth] if truth else [])
    needed = [name for name in columns if folded(name) not in (*PREDICTED, *SYNONYMS, FAILURE_RATE)]
    description = {"kind": "race", "seed": int(seed), "batches of cases": schedule.digest()}
    marker = settings.get("failed", "failed")
    ledger = Ledger(evaluate, named, schedule, needed, marker, description, folder, n_jobs)
    full = len(named) * len(schedule.names)
    most = full if budget is None else min(int(budget), full)
    hidden = callable(progress) or not progress
    bar = tqdm(total=most, unit="evaluation", mininterval=0.5, disable=hidden)

    def report(spent: int) -> object:
        return progress(spent, most) if callable(progress) else bar.update(spent - bar.n)

    try:
        with bar:
            rounds = Rounds(ledger, analysis, most, confidence, loss, seed, report)
            stopped = rounds.run()
    except BaseException as error:
        if ledger.have:
            vars(error)["results"] = ledger.rows
            error.add_note("The rows that were paid for are in this error's `results`.")
        raise
    return Race.of(rounds, stopped)


def _named(candidates: Iterable[Any]) -> dict[str, Any]:
    given = [] if isinstance(candidates, str | Real) else list(candidates)
    if not 2 <= len(given) <= MAX_CANDIDATES or not all(map(pd.api.types.is_scalar, given)):
        raise InputError(
            f"As {option('candidates')}, give a list of 2 to {MAX_CANDIDATES} names. evaluate can "
            "look the models up by them."
        )
    return dict(zip(distinct_names(given, "candidates"), given, strict=True))
