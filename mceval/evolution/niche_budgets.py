"""The niche study over budgets: fewer runs, fifty times as long, read at nine moments.

A long run of one algorithm on one instance spends its time on Python's loop. So a cell's instances
share one batch. Each run keeps its own dice, and is the very run that `run` would make.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from mceval.base.files import PathLike
from mceval.base.journal import Progress, run_tasks
from mceval.evolution.algorithms import BY_NAME, Algorithm
from mceval.evolution.landscape import nk_landscape
from mceval.evolution.niche import NEIGHBOURS, SIZES, over_runs
from mceval.evolution.problem import BudgetSpent, Evaluator
from mceval.evolution.runner import perform

BUDGETS = (200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
INSTANCES = range(30)
RUNS = 10
CELLS = tuple(product(SIZES, NEIGHBOURS))
_LOOK = 1000  # evaluations between two looks at whether every run has found its optimum


def budget_sums(
    cells: Iterable[tuple[int, int]] = CELLS,
    *,
    algorithms: Mapping[str, Algorithm] = BY_NAME,
    instances: Sequence[int] = INSTANCES,
    budgets: Sequence[int] = BUDGETS,
    folder: PathLike | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> pd.DataFrame:
    """Sums over runs for each instance, algorithm and budget. With a folder, it resumes."""
    tasks = {
        f"n{n}-k{k}-{name}": (n, k, name, algorithm, instances, budgets)
        for (n, k), (name, algorithm) in product(cells, algorithms.items())
    }
    description: dict[str, object] = {"study": "niche budgets", "runs": RUNS}
    if folder is not None:
        # As in `niche_runs`, a few results stand for the code.
        trials = (_sums(max(SIZES), 4, *named, [0], [2000]) for named in algorithms.items())
        sample = [int(trial["best"].sum()) for trial in trials]
        description |= {"instances": [*instances], "budgets": [*budgets], "fingerprint": sample}
    return run_tasks(
        _sums, tasks, description=description, folder=folder, n_jobs=n_jobs, progress=progress
    )


def per_budget(sums: pd.DataFrame) -> pd.DataFrame:
    """The sums as a table of means for `duels`, with each instance as a data set."""
    return sums[["candidate", "n", "k", "budget"]].assign(**over_runs(sums))


def _sums(
    n: int,
    k: int,
    name: str,
    algorithm: Algorithm,
    instances: Sequence[int],
    budgets: Sequence[int],
) -> pd.DataFrame:
    problems = [nk_landscape(n, k, instance=instance) for instance in instances]
    optima = np.array([problem.optimum for problem in problems], dtype=np.int64)
    solved, seen = np.zeros(len(problems) * RUNS, dtype=bool), 0

    def stop_once_solved(_: object, evaluate: Evaluator) -> None:
        """Once every run has its optimum, no further evaluation can change a best fitness."""
        nonlocal seen, solved
        if evaluate.spent >= seen + _LOOK:
            solved |= evaluate.log[seen:].max(axis=0) == np.repeat(optima, RUNS)
            seen = evaluate.spent
            if solved.all():
                raise BudgetSpent

    log = perform(problems, name, algorithm, range(RUNS), max(budgets), 0, stop_once_solved).log
    tables = []
    for budget in budgets:
        best = log[:budget].max(axis=0).astype(np.int64).reshape(-1, RUNS)
        keys = {"n": n, "k": k, "instance": instances, "candidate": name, "budget": budget}
        sums = {"best": best.sum(axis=1), "success": (best == optima[:, None]).sum(axis=1)}
        tables.append(pd.DataFrame({**keys, "optimum": optima, **sums, "runs": RUNS}))
    return pd.concat(tables, ignore_index=True)
