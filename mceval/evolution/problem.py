"""What an algorithm is asked to solve, and the only door to its fitness function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mceval.base.checks import finite, whole
from mceval.base.errors import InputError
from mceval.evolution.dice import Integers

MOST_BITS = 63

Fitness = NDArray[Any]


@dataclass(frozen=True)
class Problem:
    """A function of n bits to maximize.

    A genome is one integer, whose bit i is gene i, so that one NumPy operation handles whole
    populations of many runs.

    Attributes:
        name: Names the data set in the results, and helps to seed its runs.
        n: The number of bits, at most 63.
        fitness: Maps an array of genomes, of any shape, to an array of numbers of that shape.
        optimum: The highest fitness, which must be positive, or None if it is not known.
    """

    name: str
    n: int
    fitness: Callable[[Integers], Fitness] = field(repr=False)
    optimum: float | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole("n", self.n, 1, MOST_BITS))
        if not isinstance(self.name, str) or not callable(self.fitness):
            raise InputError("Write Problem(name, n, fitness), with a function for the fitness.")
        if self.optimum is not None and finite("optimum", self.optimum) <= 0:
            raise InputError(
                f"optimum is {self.optimum}, but results are given as shares of it. "
                "Add a constant to the fitness to make it positive, or leave the optimum out."
            )


def unpack(genomes: Integers, n: int) -> Integers:
    """The genes as 0s and 1s, along a new last axis of length n."""
    return np.asarray(genomes)[..., None] >> np.arange(n) & 1


class BudgetSpent(BaseException):
    """Ends a run. It is no `Exception`, so that an algorithm cannot swallow it by accident."""


class Evaluator:
    """Evaluates genomes for a batch of runs, and logs each fitness in the order it was asked for.

    An algorithm is given this object and never the problem, so no labour can stay hidden.
    """

    def __init__(self, problem: Problem, budget: int, runs: int) -> None:
        self.spent = 0
        self.operators: list[str] = []  # what made the genome of each evaluation
        self._problem = problem
        self._log = np.empty((budget, runs))

    def __call__(self, genomes: Integers, operator: str = "other") -> Fitness:
        """The fitness of one genome for each run, or of a population (size × runs).

        `operator` names what made the genomes. If the budget ends within a population, its first
        members still count, and the run stops there.
        """
        budget, runs = self._log.shape
        self._check(genomes, runs)
        fitness = np.asarray(self._problem.fitness(genomes))
        if fitness.shape != genomes.shape:
            raise InputError(
                f"The fitness function of {self._problem.name!r} turned genomes of shape "
                f"{genomes.shape} into shape {fitness.shape}. Return one number for each genome."
            )
        asked = fitness.reshape(-1, runs)
        paid = asked[: budget - self.spent]
        self._log[self.spent : self.spent + len(paid)] = paid
        self.operators += [operator] * len(paid)
        self.spent += len(paid)
        if len(paid) < len(asked):
            raise BudgetSpent
        return fitness

    @property
    def log(self) -> Fitness:
        """Every fitness so far, as evaluations × runs."""
        return self._log[: self.spent]

    def _check(self, genomes: Integers, runs: int) -> None:
        if getattr(genomes, "dtype", None) != np.int64 or genomes.shape[-1:] != (runs,):
            raise InputError(
                f"evaluate takes an int64 array of genomes whose last axis is the {runs} runs, "
                "such as dice.bits() or dice.bits(size)."
            )
        if np.bitwise_or.reduce(genomes, axis=None) >> self._problem.n:
            raise InputError(
                f"A genome has a bit set beyond its {self._problem.n} genes. "
                "After ~ or <<, cut it to length with & (2**n - 1)."
            )
