"""What a comparison was asked to do, checked against the design before anything is computed."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from mceval.base.checks import whole
from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, option
from mceval.estimates.designs.design import Design
from mceval.significance.bayes import DRAWS
from mceval.significance.catalogue import (
    OMNIBUS_TESTS,
    PAIRED_OMNIBUS,
    SELF_CORRECTING,
    TESTS,
    PairTest,
)
from mceval.significance.corrections import find_correction

MOST_DRAWS = 1_000_000


class Comparatives(NamedTuple):
    """What to call the side that wins, the side that loses, and the first of all."""

    better: str
    worse: str
    best: str


@dataclass(frozen=True)
class Settings:
    """The arguments of `compare`, with every default resolved."""

    metric: str
    minimize: bool
    design: Design
    test: str
    omnibus: str
    correction: str
    alpha: float = 0.05
    baseline: str | None = None
    rope: float | None = None
    zeros: str = "drop"
    draws: int = DRAWS
    seed: int = 0
    assumed: bool = False  # nobody said which way is better, and the results do not show it
    statistic: str = "mean"
    by_means: bool = False  # ties are so many that a rank test's own estimate would mislead
    whole: float = 0.0  # with `by_means`, the value of a right answer if a wrong one is 0
    subject: str = ""  # the statistic and the metric in words, if not the metric's mean
    fixed: bool = False  # made for a command that offers no choice of test

    @property
    def estimate(self) -> str:
        """What the difference of a pair is."""
        return "mean difference" if self.by_means else self.pair_test.estimate

    @property
    def pair_test(self) -> PairTest:
        """What is known about the test of the pairs."""
        return TESTS[self.test]

    @property
    def unit(self) -> str:
        """What n counts."""
        cases = self.test == "mcnemar" and self.design.unit in ("run", "split")
        return "test case" if cases else self.design.unit

    @property
    def words(self) -> Comparatives:
        """Where nothing says which way is better, the candidates are only higher or lower."""
        if self.assumed:
            return Comparatives("higher", "lower", "highest")
        return Comparatives("better", "worse", "best")

    @property
    def lower_wins(self) -> bool:
        """Whether the smaller side of the tested statistic is the better one."""
        return self.minimize or self.test == "variance-f"

    @property
    def takes_t_posterior(self) -> bool:
        """Whether the Bayesian test is a t-test. On independent blocks it is one of ranks."""
        of_means = self.test == "paired-t" or self.pair_test.measure == "estimate"
        return bool(self.design.bayesian_t) or of_means or self.by_means


def tests_estimates(design: Design) -> bool:
    """Whether its usual test is of the difference of two estimates, and no textbook test."""
    return TESTS[design.default_test].measure == "estimate"


def check_numbers(alpha: float, rope: float | None, draws: int, seed: int) -> None:
    """Raise unless each is a number in its range."""
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise InputError(
            f"{option('alpha')} is {alpha!r}, but it must lie between 0 and 1, as 0.05 does."
        )
    if rope is not None and not (isinstance(rope, Real) and 0 <= rope < math.inf):
        raise InputError(
            f"{option('rope')} is {rope!r}, but it must be 0 or more: it is the largest "
            "difference, in the metric's units, that is too small to matter."
        )
    whole(option("draws"), draws, 1000, MOST_DRAWS)
    whole(option("seed"), seed, 0)


def choose_test(
    typed: str | None, design: Design, has_baseline: bool, has_rope: bool, default: str
) -> str:
    """The test of the pairs: the default, or the typed one if the design can feed it."""
    if typed is None:
        return default
    if str(typed).casefold() in OMNIBUS_TESTS:
        raise InputError(
            f"{typed} tests all candidates at once: ask for it with {option('omnibus', typed)}. "
            f"{option('test')} names the test of each pair."
        )
    test = choose(typed, TESTS, "test")
    if TESTS[test].measure == "estimate" and test != default:
        raise InputError(
            f"{option('test', test)} does not fit these results. Leave it out, for "
            f"{TESTS[default].title}."
        )
    if TESTS[test].paired:
        _need_pairing(option("test", test), design)
    if TESTS[test].allows_overlap and not design.overlap:
        raise InputError(
            f"{option('test', test)} is for splits of one data set "
            f"({option('design', 'resampled')}), but the design is {design.name}, because "
            f"{design.reason}. For a plain t-test, use {option('test', 'paired-t')}."
        )
    if test == "bonferroni-dunn" and not has_baseline:
        raise InputError(
            f"{option('test', test)} needs {option('baseline', NAME)}. For all pairs, use nemenyi."
        )
    if test == "variance-f" and has_rope:
        raise InputError(
            f"{option('rope')} is about differences in level, not in variance. Leave it out."
        )
    return test


def choose_omnibus(typed: str | None, test: str, design: Design, candidates: int) -> str:
    """The test of all candidates at once. Two need none, and none is valid on resampled runs."""
    if typed is None:
        needless = candidates == 2 or design.overlap or tests_estimates(design)
        return "none" if needless else TESTS[test].omnibus
    omnibus = choose(typed, [*OMNIBUS_TESTS, "none"], "omnibus test")
    if omnibus in PAIRED_OMNIBUS:
        _need_pairing(option("omnibus", omnibus), design)
    return omnibus


def choose_correction(typed: str, test: str, has_baseline: bool) -> str:
    """The correction that is really applied."""
    correction = find_correction(typed)
    if test in SELF_CORRECTING:
        own = "nemenyi" if test == "nemenyi" else "bonferroni"
        if correction not in ("holm", "none", own):
            raise InputError(
                f"{option('test', test)} corrects for many pairs by itself. For "
                f"{option('correction', correction)} on the same statistic, use "
                f"{option('test', 'mean-ranks')}."
            )
        return own
    # Any number of candidates can be like the baseline, so Shaffer's logic gains nothing there.
    return "holm" if correction == "shaffer" and has_baseline else correction


def _need_pairing(asked: str, design: Design) -> None:
    if not design.paired:
        raise InputError(
            f"{asked} needs paired runs, but the design is {design.name}. State "
            f"{option('design', 'paired')} if the candidates share instances or seeds; else leave "
            "it out."
        )
