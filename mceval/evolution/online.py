"""On-line measures: what a population does during a run, and which operator earns its keep.

Watching costs no budget and draws no random numbers, so these are the very runs that `run` logs.
"""

from functools import partial

import numpy as np
import pandas as pd

from mceval.base.checks import whole
from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.evolution.dice import Integers
from mceval.evolution.problem import Evaluator, Problem, unpack
from mceval.evolution.runner import Algorithms, Problems, batches, perform

MOST_ROWS = 2_000_000  # for one algorithm on one problem

_QUANTILES = {"worst": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "best": 1}


def generations(
    problems: Problems,
    algorithms: Algorithms = None,
    *,
    runs: int = 10,
    budget: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """The diversity and the fitness distribution of every generation. Arguments are as in `run`.

    Returns:
        A row for each candidate, run and generation (from 0), with the evaluations spent so far,
        the diversity, and the population's mean, worst, lower_quartile, median, upper_quartile and
        best fitness. Diversity is the share of genes in which two members differ, on average: 0.5
        at random, and 0 for copies or a single member.
    """
    if whole("runs", runs, 1) * whole("budget", budget, 1) > MOST_ROWS:
        raise InputError(f"Watch fewer or shorter runs: runs × budget may be {MOST_ROWS:,}.")
    tables = []
    for [problem], name, algorithm, numbers in batches(problems, algorithms, runs, budget):
        seen: list[tuple[int, Floats]] = []
        perform(problem, name, algorithm, numbers, budget, seed, partial(_observe, problem, seen))
        if not seen:
            raise InputError(f"{name!r} completes no generation in {budget:,} evaluations.")
        spent, values = zip(*seen, strict=True)
        table = {
            "candidate": name,
            "dataset": problem.name,
            "run": np.repeat(numbers, len(seen)),
            "generation": np.tile(range(len(seen)), len(numbers)),
            "evaluations": np.tile(spent, len(numbers)),
        }
        columns = np.stack(values, axis=-1).reshape(len(values[0]), -1)
        table |= zip(["diversity", "mean", *_QUANTILES], columns, strict=True)
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def improvements(
    problems: Problems,
    algorithms: Algorithms = None,
    *,
    runs: int = 100,
    budget: int = 2000,
    periods: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """What each operator cost and achieved, in each of `periods` equal parts of the budget.

    An improvement is an evaluation that beats the run's best so far, and it is credited to the
    operator named in that call of `evaluate`. The other arguments are as in `run`.

    Returns:
        A row for each candidate, run, period (from 1) and operator, with its evaluations, its
        improvements and their total gain. A run's gains sum to its best fitness less its first.
    """
    whole("periods", periods, 1, min(whole("budget", budget, 1), 100))
    tables = []
    for [problem], name, algorithm, numbers in batches(problems, algorithms, runs, budget):
        evaluator = perform(problem, name, algorithm, numbers, budget, seed)
        best = np.maximum.accumulate(evaluator.log, axis=0) / (problem.optimum or 1)
        gains = np.diff(best, axis=0, prepend=best[:1])
        period = np.arange(len(best)) * periods // budget + 1
        steps = pd.DataFrame({"period": period, "operator": evaluator.operators})
        for (when, operator), group in steps.groupby(["period", "operator"], sort=False):
            own = gains[group.index]
            keys = {"candidate": name, "dataset": problem.name, "run": numbers, "period": when}
            sums = {"evaluations": len(own), "improvements": (own > 0).sum(0), "gain": own.sum(0)}
            tables.append(pd.DataFrame({**keys, "operator": operator, **sums}))
    return pd.concat(tables, ignore_index=True)


def diversity(population: Integers, n: int) -> Floats:
    """The mean Hamming distance between two members ÷ n, for each run of a size × runs array."""
    size = len(population)
    ones = unpack(population, n).sum(axis=0)
    differing: Floats = (ones * (size - ones)).mean(axis=-1) / max(size * (size - 1) / 2, 1)
    return differing


def _observe(
    problem: Problem, seen: list[tuple[int, Floats]], population: Integers, evaluate: Evaluator
) -> None:
    if getattr(population, "dtype", None) != np.int64 or not population.ndim:
        raise InputError("To be watched, an algorithm must yield its population's genomes alone.")
    members = population.reshape(-1, population.shape[-1])
    fitness = problem.fitness(members) / (problem.optimum or 1)
    if len(members) == 1:  # spares thousands of slow calls to np.quantile
        spread = np.repeat(fitness, len(_QUANTILES), axis=0)
    else:
        spread = np.quantile(fitness, list(_QUANTILES.values()), axis=0)
    columns = np.vstack([diversity(members, problem.n), fitness.mean(axis=0), spread])
    seen.append((evaluate.spent, columns))
