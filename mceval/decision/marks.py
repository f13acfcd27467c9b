"""Who has the best value of a criterion, and who is not significantly worse."""

import math

import numpy as np

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, equal
from mceval.estimates.evidence import Evidence
from mceval.significance import Comparison, mann_whitney, wilcoxon
from mceval.significance.catalogue import TESTS
from mceval.significance.comparing import usual_comparison

MOST_PAIRED = 60  # past this many candidates, each is tested against the leader alone


def tested(evidence: Evidence, column: int, leader: str) -> Comparison | str:
    """What `compare` finds of the criterion at that place, or why it cannot be tested."""
    design, count = evidence.design, len(evidence.candidates)
    if design is None or count == 1:
        return f"With one {'candidate' if design else 'row a candidate'} there is nothing to test."
    if evidence.steady[:, column].all():
        return "No candidate's value ever varies, so there is nothing to test."
    try:
        return usual_comparison(evidence, design, column, leader if count > MOST_PAIRED else None)
    except InputError as refusal:
        return f"Not tested. {refusal}"


def better_by_ranks(evidence: Evidence, column: int, name: str, rival: str) -> bool:
    """Whether the usual test is one of ranks, and finds the rival better despite its mean."""
    design, measurement = evidence.design, evidence.measurements[column]
    if not (
        design and measurement.criterion.is_mean and TESTS[design.default_test].measure == "rank"
    ):
        return False
    sign, values = measurement.criterion.sign, measurement.by_case()
    own, theirs = sign * values[name], sign * values[rival]
    if own.mean() <= theirs.mean():
        return False
    test = wilcoxon(own, theirs) if design.paired else mann_whitney(own, theirs)
    return test.direction < 0 and test.pvalue <= 0.05


def marks_of(evidence: Evidence, column: int) -> tuple[Flags, Flags, Comparison | None]:
    """The best, those that tie with it, and the test that says so."""
    gains = evidence.criteria[column].sign * evidence.means[..., column].mean(axis=0)
    names, best = evidence.candidates, np.asarray(equal(gains, gains.max()))
    test = tested(evidence, column, names[best.argmax()])
    if isinstance(test, str):
        return best, best, None
    # The best was chosen by these results, so any pair could have been tested: all count.
    if (baseline := test.settings.baseline) is None:
        tops = evidence.named(best)
        tied = [all(c == top or test.better(top, c) != top for top in tops) for c in names]
        return best, np.array(tied), test
    pairs = test.pairs[test.pairs["better"] == baseline]
    shown = pairs.index[pairs["pvalue"] * math.comb(len(names), 2) <= test.settings.alpha]
    return best, ~np.isin(names, [name for pair in shown for name in pair]), test
