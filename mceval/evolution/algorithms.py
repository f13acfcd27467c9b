"""Six algorithms for strings of bits.

An algorithm is a generator function of `evaluate`, `dice` and n. It yields its population once a
generation, and loops for ever: `evaluate` stops it when the budget is spent. Every array has the
runs as its last axis, so code that reads like one run performs a whole batch.
"""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType

import numpy as np

from mceval.base.checks import whole
from mceval.evolution.dice import Dice, Integers
from mceval.evolution.operators import cross, fittest, pick, segment, survivor, tournament
from mceval.evolution.problem import Evaluator

MOST_MEMBERS = 2000

Generations = Iterator[Integers]
Algorithm = Callable[[Evaluator, Dice, int], Generations]


def my_ea(evaluate: Evaluator, dice: Dice, n: int, *, size: int = 4, width: int = 8) -> Generations:
    """A memetic algorithm that bets on neighbouring genes belonging together.

    Each member first tries a segment of another member. Then it redraws `width` neighbouring
    genes and repairs them, by trying one flip of each. Either child replaces it if no worse.
    """
    size, width = whole("size", size, 1, MOST_MEMBERS), whole("width", width, 1)
    population = dice.bits(size)
    fitness = evaluate(population, "start")
    while True:
        yield population
        if size > 1:
            others = (np.arange(size)[:, None] + 1 + dice.below(size - 1, size)) % size
            mask = segment(dice.below(n, size), 1 + dice.below(n // 2, size), n)
            child = cross(population, pick(population, others), mask)
            population, fitness = survivor(population, fitness, child, evaluate(child, "crossover"))

        start = dice.below(n, size)
        child = cross(population, dice.bits(size), segment(start, width, n))
        child_fitness = evaluate(child, "mutation")
        for step in range(width):
            trial = child ^ (1 << (start + step) % n)
            child, child_fitness = survivor(child, child_fitness, trial, evaluate(trial, "repair"))
        population, fitness = survivor(population, fitness, child, child_fitness)


def genetic(evaluate: Evaluator, dice: Dice, n: int, *, size: int = 30) -> Generations:
    """A generational genetic algorithm: tournaments of two, uniform crossover and bit flips.

    The fittest member lives on beside the children, and is not evaluated again.
    """
    population = dice.bits(whole("size", size, 2, MOST_MEMBERS))
    fitness = evaluate(population, "start")
    while True:
        yield population
        mothers = tournament(population, fitness, dice, size - 1)
        fathers = tournament(population, fitness, dice, size - 1)
        children = cross(mothers, fathers, dice.bits(size - 1)) ^ dice.flips(size - 1)
        elite = fitness.argmax(axis=0, keepdims=True)
        population = np.vstack([pick(population, elite), children])
        fitness = np.vstack([pick(fitness, elite), evaluate(children, "crossover and mutation")])


def umda(
    evaluate: Evaluator, dice: Dice, n: int, *, size: int = 128, rounds: int = 3
) -> Generations:
    """An estimation-of-distribution algorithm, after Mühlenbein's UMDA, with bit flips.

    Each gene of a child is 1 as often as it is among the 2**rounds fittest members. That is the
    same as copying each gene from a random one of them, which `rounds` coin tosses choose.
    """
    population = dice.bits(whole("size", size, 2 ** whole("rounds", rounds, 1, 6), MOST_MEMBERS))
    fitness = evaluate(population, "start")
    while True:
        yield population
        donors = fittest(population, fitness, 2**rounds)[:, None]
        for _ in range(rounds):
            donors = cross(donors[0::2], donors[1::2], dice.bits(size))
        population = donors[0] ^ dice.flips(size)
        fitness = evaluate(population, "sampling")


def one_plus_one(evaluate: Evaluator, dice: Dice, n: int) -> Generations:
    """The (1+1) EA: flip each gene with chance 1/n, and keep the child if it is no worse."""
    parent = dice.bits()
    fitness = evaluate(parent, "start")
    while True:
        for flips in dice.flips(100):  # drawn ahead, as one large draw is faster than many small
            yield parent
            child = parent ^ flips
            parent, fitness = survivor(parent, fitness, child, evaluate(child, "mutation"))


def hill_climber(evaluate: Evaluator, dice: Dice, n: int) -> Generations:
    """Try each flip in turn and keep any that helps. When none does, restart at random."""
    yield from _climb(evaluate, dice, n, lambda: dice.bits(n), from_best=False)


def iterated_local_search(evaluate: Evaluator, dice: Dice, n: int, *, kick: int = 4) -> Generations:
    """Climb as the hill-climber does. When stuck, flip `kick` genes of the best peak so far.

    After Lourenço, Martin and Stützle (2003). The kicked genes lie anywhere, so the order of the
    genes does not matter.
    """
    kick = min(whole("kick", kick, 1), n)
    yield from _climb(evaluate, dice, n, lambda: _scattered(dice, kick, n), from_best=True)


def _climb(
    evaluate: Evaluator, dice: Dice, n: int, jumps: Callable[[], Integers], *, from_best: bool
) -> Generations:
    """A stuck run takes one of the n `jumps`: as its new genome, or as flips of its best peak."""
    flips = 1 << np.argsort(dice.below(2**31, n), axis=0, kind="stable")  # in a random order
    here = dice.bits()
    fitness = evaluate(here, "start")
    best, best_fitness, failures = here, fitness, np.zeros_like(here)
    while True:
        for flip, jump in zip(flips, jumps(), strict=True):
            yield here
            stuck = failures == n
            trial = np.where(stuck, best ^ jump if from_best else jump, here ^ flip)
            trial_fitness = evaluate(trial, "flip or kick" if from_best else "flip or restart")
            move = stuck | (trial_fitness > fitness)
            here, fitness = np.where(move, trial, here), np.where(move, trial_fitness, fitness)
            failures = np.where(move, 0, failures + 1)
            if from_best:  # a climb only rises, so by the time it is stuck this is the best peak
                best, best_fitness = survivor(best, best_fitness, here, fitness)


def _scattered(dice: Dice, genes: int, n: int) -> Integers:
    """n masks for each run, each of `genes` different genes, by Floyd's way of sampling."""
    masks = np.zeros((n, dice.runs), dtype=np.int64)
    for last in range(n - genes, n):
        drawn = 1 << dice.below(last + 1, n)
        masks |= np.where(masks & drawn, 1 << last, drawn)
    return masks


# What `run` runs by default.
ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType(
    {
        "myEA": my_ea,
        "GA": genetic,
        "UMDA": umda,
        "(1+1) EA": one_plus_one,
        "hill-climber": hill_climber,
    }
)
BY_NAME: Mapping[str, Algorithm] = MappingProxyType({**ALGORITHMS, "ILS": iterated_local_search})
