"""What an algorithm is asked to solve."""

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
