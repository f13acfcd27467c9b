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
    moves = []
    if shuffled:
        moves = _byte_tables(
            np.argsort(Dice(n, f"order/{name}", range(n)).below(2**31), kind="stable")
        )
    fitness = _Tables(n, k, dict(_merged(table)), moves)
    return Problem(f"{name}-shuffled" if shuffled else name, n, fitness, optimum=optimum(table))


def side_by_side(problems: Sequence[Problem], runs: int) -> Problem:
    """One problem for a batch that holds `runs` runs on each of these landscapes."""
    each = [problem.fitness for problem in problems if isinstance(problem.fitness, _Tables)]
    if len(each) < len(problems) or len({(t.n, t.k, len(t.moves)) for t in each}) != 1:
        raise InputError(
            "Only NK landscapes with the same n and k, all shuffled or all plain, can run together."
        )
    sums = {first: np.stack([t.sums[first] for t in each]) for first in each[0].sums}
    moves = [np.stack(same) for same in zip(*(t.moves for t in each), strict=True)]
    fitness = _Tables(each[0].n, each[0].k, sums, moves, np.repeat(np.arange(len(each)), runs))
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


def _merged(table: Integers) -> list[tuple[int, Fitness]]:
    """Sums of neighbouring rows, so that one look-up serves many genes: (first gene, sums)."""
    n, k = len(table), table.shape[1].bit_length() - 2
    genes = min(_WINDOW, n) - k
    merged = []
    for first in range(0, n, genes):
        sums = np.zeros(2**k, dtype=np.int32)
        for row in table[first : first + genes].astype(np.int32):
            sums = (row.reshape(2, -1, 1) + sums.reshape(2**k, -1)).ravel()
        merged.append((first, sums))
    return merged


@dataclass(frozen=True, eq=False)
class _Tables:
    """A landscape's fitness function. With `owners`, each table has a row for each landscape."""

    n: int
    k: int
    sums: dict[int, Fitness]  # by first gene
    moves: list[Integers]  # for each byte of a shuffled genome
    owners: Integers | None = None  # each run's landscape

    def __call__(self, genomes: Integers) -> Fitness:
        if self.moves:
            stored, genomes = genomes, np.zeros(np.shape(genomes), dtype=np.int64)
            for i, table in enumerate(self.moves):
                genomes += self._take(table, stored >> 8 * i & 255)
        total = np.zeros(np.shape(genomes), dtype=np.int32)
        for first, sums in self.sums.items():
            total += self._take(sums, _window(genomes, first, sums.shape[-1], self.n))
        return total

    def _take(self, table: Fitness, places: Integers) -> Fitness:
        return table.take(places if self.owners is None else places + self.owners * table.shape[1])


def _window(genomes: Integers, first: int, size: int, n: int) -> Integers:
    """What the genes from `first` on spell, as a place in a table of this size."""
    window = genomes >> first
    if size > 1 << (n - first):
        window |= genomes << (n - first)  # the ring closes
    window &= size - 1
    return window


def _byte_tables(order: Integers) -> list[Integers]:
    """For each byte of a genome, where its bits go if bit i moves to `order[i]`."""
    parts = np.split(order, range(8, len(order), 8))
    return [unpack(np.arange(256), len(part)) @ (1 << part) for part in parts]
