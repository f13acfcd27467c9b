"""Seeded runs of algorithms on problems, under one budget of fitness evaluations."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, product

import numpy as np
import pandas as pd

from mceval.base.checks import whole
from mceval.base.errors import InputError, choose
from mceval.base.tolerance import at_least
from mceval.evolution.algorithms import ALGORITHMS, BY_NAME, Algorithm
from mceval.evolution.dice import Dice, Integers
from mceval.evolution.landscape import side_by_side
from mceval.evolution.problem import BudgetSpent, Evaluator, Fitness, Problem

MOST_EVALUATIONS = 10_000_000  # in one run, and in one batch of runs: 80 MB of log
MOST_RUNS = 1_000_000
_BATCH = 500  # larger batches fall out of the processor's cache
_MOST_TOGETHER = 30  # landscapes in one batch, for the same reason
_PATIENCE = 10_000  # generations without an evaluation

Problems = Problem | Iterable[Problem]
Algorithms = Mapping[str, Algorithm] | Iterable[str] | str | None


def run(
    problems: Problems,
    algorithms: Algorithms = None,
    *,
    runs: int = 100,
    budget: int = 2000,
    seed: int = 0,
    together: bool = False,
) -> pd.DataFrame:
    """Run each algorithm on each problem, and log every improvement.

    A run depends only on the seed, its own number, and the names of its algorithm and problem.
    Adding runs, algorithms or problems changes none of the others.

    Args:
        problems: One problem, or several with different names.
        algorithms: Your own, by name, names from `ALGORITHMS`, or "ILS". By default, the
            five in `ALGORITHMS`.
        runs: The number of independent runs of each algorithm on each problem.
        budget: The fitness evaluations that each run may spend, at most ten million.
        seed: Seeds every run.
        together: Let several problems share a batch, which is faster when `runs` is small. They
            must be NK landscapes of one kind. The results are the same, if the algorithm treats
            each run on its own.

    Returns:
        A row for each time a run beat its best so far, and one for its last evaluation. The
        columns are candidate, dataset, run, evaluations (spent so far) and fitness (the best so
        far, as a share of the optimum where that is known). `measure` and `outcomes` read it.
    """
    listed = _listed(problems)
    tables: dict[str, list[pd.DataFrame]] = {problem.name: [] for problem in listed}
    for group, name, algorithm, numbers in batches(listed, algorithms, runs, budget, together):
        logs = perform(group, name, algorithm, numbers, budget, seed).log
        for problem, log in zip(group, np.hsplit(logs, len(group)), strict=True):
            best = np.maximum.accumulate(log, axis=0).T
            logged = np.diff(best, prepend=-np.inf) > 0
            logged[:, -1] = True
            which, when = np.nonzero(logged)
            keys = {"candidate": name, "dataset": problem.name, "run": numbers.start + which}
            fitness = best[which, when] / (problem.optimum or 1)
            table = pd.DataFrame({**keys, "evaluations": when + 1, "fitness": fitness})
            tables[problem.name].append(table)
    return pd.concat(chain.from_iterable(tables.values()), ignore_index=True)


def batches(
    problems: Problems, algorithms: Algorithms, runs: int, budget: int, together: bool = False
) -> Iterator[tuple[list[Problem], str, Algorithm, range]]:
    """Each problem with each algorithm, in batches of runs that are fast and fit in memory."""
    listed, runs = _listed(problems), whole("runs", runs, 1, MOST_RUNS)
    size = min(_BATCH, MOST_EVALUATIONS // whole("budget", budget, 1, MOST_EVALUATIONS))
    sharing = min(max(size // runs, 1), _MOST_TOGETHER) if together else 1
    groups = [listed[first : first + sharing] for first in range(0, len(listed), sharing)]
    for group, (name, algorithm) in product(groups, by_name(algorithms).items()):
        for first in range(0, runs, size):
            yield group, name, algorithm, range(first, min(first + size, runs))


def perform(
    problems: Problems,
    name: str,
    algorithm: Algorithm,
    runs: range,
    budget: int,
    seed: int,
    observe: Callable[[Integers, Evaluator], object] | None = None,
) -> Evaluator:
    """One batch: these runs on each problem, side by side. `observe` sees each generation."""
    group, seed = _listed(problems), whole("seed", seed, 0)
    batch = side_by_side(group, len(runs)) if len(group) > 1 else group[0]
    dice = Dice(batch.n, [f"run/{seed}/{each.name!r}/{name!r}" for each in group], runs)
    evaluate = Evaluator(batch, budget, dice.runs)
    idle = spent = 0
    with suppress(BudgetSpent):
        generations = algorithm(evaluate, dice, batch.n)
        if not isinstance(generations, Iterator):
            raise InputError(f"The algorithm {name!r} must yield its population each generation.")
        for population in generations:
            idle, spent = idle + 1 if spent == evaluate.spent else 0, evaluate.spent
            if idle > _PATIENCE:
                raise InputError(f"The algorithm {name!r} loops without calling evaluate.")
            if observe:
                observe(population, evaluate)
    for problem, log in zip(group, np.hsplit(evaluate.log, len(group)), strict=True):
        _check_log(problem, name, log)
    return evaluate


def by_name(algorithms: Algorithms) -> dict[str, Algorithm]:
    if algorithms is None:
        return dict(ALGORITHMS)
    if isinstance(algorithms, Iterable) and not isinstance(algorithms, Mapping):
        typed = [algorithms] if isinstance(algorithms, str) else list(algorithms)
        if all(isinstance(name, str) for name in typed):
            names = [choose(name, BY_NAME, "algorithm") for name in typed]
            algorithms = {name: BY_NAME[name] for name in names}
    if not (isinstance(algorithms, Mapping) and algorithms) or not all(
        isinstance(name, str) and callable(algorithm) for name, algorithm in algorithms.items()
    ):
        raise InputError('Give each algorithm a name, as in {"mine": my_algorithm}.')
    return dict(algorithms)


def _listed(problems: Problems) -> list[Problem]:
    listed = list(problems) if isinstance(problems, Iterable) else [problems]
    if not listed or not all(isinstance(problem, Problem) for problem in listed):
        raise InputError("Give one or more problems, from nk_landscape or Problem.")
    if len({problem.name for problem in listed}) < len(listed):
        raise InputError("Two problems have the same name, so their runs would be mixed up.")
    return listed


def _check_log(problem: Problem, name: str, log: Fitness) -> None:
    if not len(log):
        raise InputError(f"The algorithm {name!r} ended without calling evaluate.")
    lowest, highest = log.min(), log.max()
    if not np.isfinite([lowest, highest]).all():
        raise InputError(
            f"The fitness function of {problem.name!r} gave a missing or infinite value. "
            "Give a bad genome a low finite fitness instead."
        )
    if problem.optimum is not None and not at_least(problem.optimum, highest):
        raise InputError(
            f"{name!r} found a fitness of {highest:g} on {problem.name!r}, above its stated "
            f"optimum of {problem.optimum:g}. Correct the optimum, or leave it out."
        )
