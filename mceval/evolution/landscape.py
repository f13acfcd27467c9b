"""Kauffman's NK landscapes with adjacent neighbours, and their exact optima.

The n genes lie on a ring. Gene i contributes a random whole number that depends on itself and on
the k genes after it, and fitness is the sum of the contributions. As interactions are local,
dynamic programming finds the optimum (Wright, Thompson and Zhang, 2000).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mceval.base.checks import whole
from mceval.base.errors import InputError
from mceval.evolution.dice import Dice, Integers
from mceval.evolution.problem import MOST_BITS, Fitness, Problem, unpack

MOST_NEIGHBOURS = 10  # the optimum takes n × 4^k steps
LEVELS = 1_000_000  # a contribution is a whole number below this
_WINDOW = 14  # bits in one look-up; wider tables fall out of the processor's cache


def nk_landscape(n: int, k: int, *, instance: int = 0, shuffled: bool = False) -> Problem:
    """A random NK landscape with its exact optimum.

    Args:
        n: The number of genes, at most 63.
        k: How many other genes each one interacts with: 0 is smooth, more is more rugged.
            At most 10, and less than n.
        instance: The seed. The same n, k and instance give the same landscape on any machine.
        shuffled: Store the genes in a random order. The peaks and the optimum stay the same, but
            genes that interact are no longer next to each other in the genome.
    """
    n = whole("n", n, 1, MOST_BITS)
    k = whole("k", k, 0, min(n - 1, MOST_NEIGHBOURS))
    instance = whole("instance", instance, 0)
    name = f"n{n}-k{k}-{instance}"
    table = contributions(n, k, instance)
    lots = Dice(n, f"order/{name}", range(n)).below(2**31)
    fitness = _Tables(n, k, _merged(table), np.argsort(lots, kind="stable") if shuffled else None)
    return Problem(f"{name}-shuffled" if shuffled else name, n, fitness, optimum=optimum(table))


def side_by_side(problems: Sequence[Problem], runs: int) -> Problem:
    """One problem for a batch that holds `runs` runs on each of these landscapes."""
    each = [problem.fitness for problem in problems if isinstance(problem.fitness, _Tables)]
    if len(each) < len(problems) or len({(t.n, t.k, t.order is None) for t in each}) != 1:
        raise InputError(
            "Only NK landscapes with the same n and k, all shuffled or all plain, can run together."
        )
    sums = {first: np.stack([t.sums[first] for t in each]) for first in each[0].sums}
    owners = np.repeat(np.arange(len(each)), runs)
    orders = [t.order for t in each if t.order is not None]
    order = np.stack(orders)[owners] if orders else None
    fitness = _Tables(each[0].n, each[0].k, sums, order, owners)
    return Problem("batch", fitness.n, fitness)


def contributions(n: int, k: int, instance: int) -> Integers:
    """An instance's table. Row i, column c: what gene i adds when genes i … i + k spell c.

    Gene i is the lowest bit of c.
    """
    dice = Dice(n, f"landscape/{n}/{k}/{instance}", range(1))
    return dice.below(LEVELS, n, 2 ** (k + 1))[..., 0]


def optimum(table: Integers) -> int:
    """The highest fitness, by dynamic programming round the ring.

    `best[s, f]` is the highest sum so far when the first k genes spell f and the k genes now open
    spell s. Each step opens one more gene and settles the oldest. After n steps the open genes
    are the first k again, so only s = f counts.
    """
    states = table.shape[1] // 2
    best = np.where(np.eye(states, dtype=bool), 0, -(2**30)).astype(np.int32)
    for row in table.astype(np.int32):
        windows = np.concatenate([best, best]) + row[:, None]
        best = np.maximum(windows[0::2], windows[1::2])
    return int(best.diagonal().max())


def _merged(table: Integers) -> dict[int, Fitness]:
    """Sums of neighbouring rows, so that one look-up serves many genes, by their first."""
    n, k = len(table), table.shape[1].bit_length() - 2
    genes = min(_WINDOW, n) - k
    merged = {}
    for first in range(0, n, genes):
        sums = np.zeros(2**k, dtype=np.int32)
        for row in table[first : first + genes].astype(np.int32):
            sums = (row.reshape(2, -1, 1) + sums.reshape(2**k, -1)).ravel()
        merged[first] = sums
    return merged


@dataclass(frozen=True, eq=False)
class _Tables:
    """A landscape's fitness function. With `owners`, each table has a row for each landscape."""

    n: int
    k: int
    sums: dict[int, Fitness]  # by first gene
    order: Integers | None  # in a shuffled genome, bit i is gene order[i]
    owners: Integers | None = None  # each run's landscape

    def __call__(self, genomes: Integers) -> Fitness:
        if self.order is not None:
            genomes = np.vecdot(unpack(genomes, self.n), 1 << self.order)
        total = np.zeros(np.shape(genomes), dtype=np.int32)
        for first, sums in self.sums.items():
            # What the genes from `first` on spell is a place in their table.
            size, window = sums.shape[-1], genomes >> first
            if size > 1 << (self.n - first):
                window |= genomes << (self.n - first)  # the ring closes
            window &= size - 1
            total += sums.take(window if self.owners is None else window + self.owners * size)
        return total
