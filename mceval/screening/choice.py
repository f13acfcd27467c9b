"""Which learner to keep, if any: `decide` on the scores from cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from mceval.answers import Decision, check, decide
from mceval.base.tolerance import at_least
from mceval.criteria import Criterion
from mceval.results import read_results
from mceval.screening import requirements
from mceval.screening.cross_validation import CrossValidation
from mceval.screening.learners import BASELINE, LEARNERS

# Scores from cross-validation vary more than independent ones, and the best of several is tested.
BEATS_GUESSING = 0.999
BEATS_LENGTH, TELLING_LENGTH = 0.95, 0.65


@dataclass(frozen=True, eq=False)
class Choice:
    """Without a `learner`, the `remarks` say why. With one, they say what to beware of."""

    decision: Decision
    learner: str | None
    remarks: tuple[str, ...]


def choose_learner(trial: CrossValidation, criteria: Sequence[Criterion], seed: int) -> Choice:
    """The pick, if it meets the limits and beats guessing."""
    results = read_results(trial.cases, keep="score")  # even if worse than guessing
    explains = dict.fromkeys(LEARNERS, 1.0) | {BASELINE: 0.0}
    seconds = dict.fromkeys(explains, trial.seconds)
    needs = requirements.completed(criteria, {"exp": explains, "tet": seconds})
    threshold = "best" if requirements.on_threshold(criteria) else 0.5
    decision = decide(results, needs, threshold=threshold, seed=seed)
    learner = next((name for name in LEARNERS if name in decision.pick), None)
    auc = _auc(results, seed)
    tested = learner or str(auc.loc[list(LEARNERS), "auc"].idxmax())
    remarks = _about_length(results, tested, auc["auc"], seed)
    if auc["p"][tested] < BEATS_GUESSING:
        refusal = (
            f"No learner is significantly better than guessing: {tested} has an AUC "
            f"of {auc['auc'][tested]:.2f}, and "
            "with this many groups that may be sampling error. Check the labels, or add texts."
        )
    elif not set(LEARNERS) & _qualified(decision):
        refusal = "No learner that reads clauses meets the limits. Add texts, or relax the limits."
    elif learner is None:
        refusal = f"The criteria favour {BASELINE}, the baseline, over every learner of clauses."
    elif trial.cases[learner].ge(decision.thresholds[learner]).nunique() == 1:
        refusal = "The criteria are best met by giving every text the same label. Set some limits."
    else:
        return Choice(decision, learner, remarks)
    return Choice(decision, None, (refusal, *remarks))


def _qualified(decision: Decision) -> set[str]:
    means = decision.means()
    for c in decision.criteria:
        for way, limit in c.sides.items():
            means = means[at_least(way * means[c.name].to_numpy(), way * limit)]
    return set(means.index)


def _auc(results: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each learner's `auc`, and the probability `p` that it is truly above a half."""
    found = decide(results, Criterion("auc", "max", range=(0, 1), limit=0.5), seed=seed)
    return found.means().assign(p=found.p_meets()["auc"])


def _about_length(
    results: pd.DataFrame, learner: str, auc: "pd.Series[float]", seed: int
) -> tuple[str, ...]:
    no_worse = Criterion("auc", "max", margin=0)
    if auc[BASELINE] < TELLING_LENGTH or (
        auc[learner] > auc[BASELINE]
        and check(results, no_worse, learner, BASELINE, confidence=BEATS_LENGTH, seed=seed)
    ):
        return ()
    return (
        f"The length of a text alone gives an AUC of {auc[BASELINE]:.2f}, and the wording, with "
        f"{auc[learner]:.2f}, is not significantly better. The texts may differ mainly in length.",
    )
