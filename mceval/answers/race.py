"""`race`: check the input before paying, run the rounds, and say what to beware of."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any, get_args

import numpy as np
import pandas as pd

from mceval.answers.race_result import Race
from mceval.base.checks import share, whole
from mceval.base.errors import InputError, choose
from mceval.base.files import PathLike
from mceval.base.journal import Progress
from mceval.base.notes import Kind
from mceval.base.options import option
from mceval.base.words import listing
from mceval.criteria.file import Criteria, read_criteria
from mceval.decision.checking.refusals import require_confidence
from mceval.decision.racing.calls import Evaluate, Ledger
from mceval.decision.racing.look import InterimAnalysis
from mceval.decision.racing.rounds import Rounds, Stop
from mceval.decision.racing.schedule import Cases, Clusters, Schedule, distinct_names
from mceval.estimates.predictions import OF_LABELS, OF_SCORES
from mceval.estimates.threshold import Threshold
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import Names
from mceval.results.table import folded
from mceval.scoring.observed import warnings_about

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
    missing: Missing = "error",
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
        criteria: The path of a criteria file, or some `Criterion` objects.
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
        truth: As in `read_results`.
        positive: As in `read_results`.
        failed: As in `read_results`. A column called "failed" needs no naming.
        keep: As in `read_results`.
        threshold: As in `decide`.
        missing: As in `decide`.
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
    choose(missing, get_args(Missing), "way with gaps called")
    named, requirements = _named(candidates), read_criteria(criteria)
    schedule = Schedule.of(cases, cluster, batch, seed)
    reading = {"truth": truth, "positive": positive, "failed": failed, "keep": keep}
    reading = {key: value for key, value in reading.items() if value is not None}
    analysis = InterimAnalysis(
        requirements, list(named), schedule, design, test_fraction, missing, threshold, reading
    )
    derived = {folded(name) for name in (*OF_LABELS, *OF_SCORES, FAILURE_RATE)}
    needed = [c.source for c in requirements if not c.values and folded(c.source) not in derived]
    needed += [truth] if truth else []
    description = {"kind": "race", "seed": int(seed), "batches of cases": schedule.digest()}
    ledger = Ledger(
        evaluate, named, schedule, needed, failed or "failed", description, folder, n_jobs
    )
    full = len(named) * len(schedule.names)
    most = full if budget is None else min(int(budget), full)
    try:
        with _reporting(progress, most) as report:
            rounds = Rounds(ledger, analysis, most, confidence, loss, seed, report)
            stopped = rounds.run()
    except BaseException as error:
        if ledger.have:
            vars(error)["results"] = ledger.rows
            error.add_note("The rows that were paid for are in this error's `results`.")
        raise
    table, standing, standings = _table(rounds, stopped), rounds.standing, rounds.standings
    return Race(
        standing.pick,
        stopped,
        standing.will_do if stopped == "settled" else (),
        tuple(table.index[: int((standings.running | standings.waiting).sum())]),
        ledger.spent,
        full,
        float(confidence),
        float(loss),
        int(seed),
        ledger.rows,
        tuple(_notes(rounds)),
        table,
        analysis.unit(ledger.rows),
        standing.unsure_limits,
        tuple(dict.fromkeys(_warnings(rounds))),
    )


def _named(candidates: Iterable[Any]) -> dict[str, Any]:
    given = [] if isinstance(candidates, str | Real) else list(candidates)
    if not 2 <= len(given) <= MAX_CANDIDATES or not all(map(pd.api.types.is_scalar, given)):
        raise InputError(
            f"As {option('candidates')}, give a list of 2 to {MAX_CANDIDATES} names. evaluate can "
            "look the models up by them."
        )
    return dict(zip(distinct_names(given, "candidates"), given, strict=True))


@contextmanager
def _reporting(progress: Progress, most: int) -> Iterator[Callable[[int], object]]:
    if callable(progress):
        yield lambda spent: progress(spent, most)
    elif progress:
        from tqdm import tqdm

        with tqdm(total=most, unit="evaluation", mininterval=0.5) as bar:
            yield lambda spent: bar.update(spent - bar.n)
    else:
        yield lambda spent: None


def _table(rounds: Rounds, stopped: Stop) -> pd.DataFrame:
    """Those that are running come first, then those that wait; each by how long they lasted."""
    standings, standing, ledger = rounds.standings, rounds.standing, rounds.ledger
    status = standings.why | dict.fromkeys(standings.named(standings.waiting), "set aside")
    status |= dict.fromkeys(standings.named(standings.running), "still in")
    status |= dict.fromkeys(standing.pick, "pick" if stopped == "settled" else "leads")
    if stopped == "settled":
        status |= {name: "will do" for name in standing.will_do if name not in standing.pick}
    index = pd.Index(list(ledger.candidates), name="candidate")
    used = np.array([ledger.cases(name) for name in index])
    own = {"status": [status[name] for name in index], "evaluations": used}
    means = pd.DataFrame(standings.means, index, [c.name for c in standings.criteria])
    table = pd.concat([pd.DataFrame(own, index), means], axis=1)
    keys = (-standings.expected, -used, ~standings.waiting, ~standings.running)
    return table.iloc[np.lexsort(keys)]


def _warnings(rounds: Rounds) -> Iterator[str]:
    if rounds.look:
        for name in dict.fromkeys(rounds.standing.pick + rounds.standing.will_do):
            yield from warnings_about(rounds.look.evidence, name)


def _notes(rounds: Rounds) -> Iterator[str]:
    criteria, ledger = rounds.standings.criteria, rounds.ledger
    if rounds.blind:
        yield f"The candidates could not be judged. {rounds.blind}"
    if free := [c.name for c in criteria if c.range is None and c.weight > 0]:
        yield (
            f"No range is stated for {listing(free)}, so the extremes of all candidates serve, "
            "also of those that were dropped on few cases. That leaves the scale uncertain, and "
            "stretches a small gap between equals: a race with stated ranges settles sooner."
        )
    if rounds.standing.unsure_limits and rounds.standings.waiting.any():
        yield (
            "Near a limit, one that was set aside may be the safer choice, and the pick of decide "
            "on all the cases. Evaluate all of `left` before you rely on this guess."
        )
    if look := rounds.look:
        yield from (note for note in look.evidence.notes if note.kind is not Kind.NO_RANGE)
        yield from look.evidence.estimate_notes
        if look.steady:
            yield "Some value was the same in every row of a candidate, and was taken as certain."
        yield from look.evidence.design_notes
    if ledger.reused:
        yield (
            f"Saved evaluations from {ledger.folder} were used. If evaluate or a candidate has "
            "changed since, choose another folder."
        )
        if ledger.unchecked:
            yield (
                "The folder had no record of what its cases held, so they were taken to be these. "
                "If they have changed, choose another folder. From now on a change is refused."
            )
