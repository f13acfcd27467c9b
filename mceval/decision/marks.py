"""Who has the best value of a criterion, and who is not significantly worse."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, equal
from mceval.estimates.evidence import Evidence
from mceval.significance import Comparison
from mceval.significance.cautions import fewest_units
from mceval.significance.comparing import usual_comparison

MOST_PAIRED = 60  # past this many candidates, each is tested against the leader alone
# A report asks for each test twice. An entry goes when its evidence does.
_TESTED = WeakKeyDictionary[Evidence, dict[tuple[int, str | None], Comparison | str]]()


def tested(evidence: Evidence, column: int, leader: str) -> Comparison | str:
    """What `compare` finds of the criterion at that place, or why it cannot be tested."""
    baseline = leader if len(evidence.candidates) > MOST_PAIRED else None
    if (column, baseline) not in (known := _TESTED.setdefault(evidence, {})):
        known[column, baseline] = _tested(evidence.on(column), baseline)
    return known[column, baseline]


def _tested(evidence: Evidence, baseline: str | None) -> Comparison | str:
    if (design := evidence.design) is None or len(evidence.candidates) == 1:
        return f"With one {'candidate' if design else 'row a candidate'} there is nothing to test."
    if evidence.steady.all():
        return "No candidate's value ever varies, so there is nothing to test."
    try:
        return usual_comparison(evidence, design, 0, baseline)
    except InputError as refusal:
        return f"Not tested. {refusal}"


def marks_of(evidence: Evidence, column: int) -> tuple[Flags, Flags | None, Comparison | None]:
    """The best, those that tie with it, and the test that says so.

    In place of those that tie there is None, if no results of this size could be significant.
    """
    gains = evidence.criteria[column].sign * evidence.means[..., column].mean(axis=0)
    names, best = evidence.candidates, np.asarray(equal(gains, gains.max()))
    test = tested(evidence, column, names[best.argmax()])
    if isinstance(test, str):
        return best, best, None
    # The best was chosen by these results, so any pair could have been tested: all count.
    settings = test.settings
    level = settings.alpha / math.comb(len(names), 2)
    if settings.baseline is None:
        tops = evidence.named(best)
        worse = [any(c != top and test.better(top, c) == top for top in tops) for c in names]
    else:
        pairs = test.pairs[test.pairs["better"] == settings.baseline]
        shown = {a for a, _ in pairs.index[pairs["pvalue"] <= level]}
        worse = [name in shown for name in names]
    counts = settings.pair_test.measure == "rank" or settings.test == "mcnemar"
    if counts and not any(worse) and test.n < fewest_units(level, settings.pair_test.paired):
        return best, None, test
    # Two values that never vary need no test to tell them apart.
    steady = evidence.steady[:, column]
    return best, ~(np.array(worse) | (steady & steady[best].any())), test
