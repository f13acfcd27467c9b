"""The criteria of a training, and the learner that `decide` keeps under them, if any."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mceval.answers import Decision, check, decide
from mceval.base.errors import InputError, choose
from mceval.base.tolerance import at_least
from mceval.base.words import listing
from mceval.criteria import Criterion
from mceval.estimates.predictions import OF_LABELS
from mceval.results import read_results
from mceval.screening.cross_validation import CrossValidation
from mceval.screening.learners import BASELINE, LEARNERS

# Table 3 of Lavesson and Davidsson.
PAPER = (
    Criterion("tpr", "max", weight=2, range=(0, 1), limit=0.70),
    Criterion("fpr", "min", weight=3, range=(0, 1), limit=0.30),
    Criterion("exp", "max", weight=1, range=(0, 1)),
    Criterion("tet", "min", weight=1, range=(0, 9.2), limit=1.0),
)
GOALS = dict.fromkeys([*OF_LABELS, "auc", "exp"], "max")
GOALS |= dict.fromkeys(["fpr", "log_loss", "brier", "tet"], "min")
# Scores from cross-validation vary more than independent ones, and the best of several is tested.
BEATS_GUESSING = 0.999
BEATS_LENGTH, TELLING_LENGTH = 0.95, 0.65


def checked(criteria: Sequence[Criterion]) -> list[Criterion]:
    """Refuses, before any learning, a criterion that no learner will have a value for."""
    found = []
    for criterion in criteria:
        if criterion.values is None:
            try:
                metric = choose(criterion.source, GOALS, "metric")
            except InputError as error:
                raise InputError(f"Criterion {criterion.name!r}: {error}") from None
            if not criterion.is_mean:
                raise InputError(f"Criterion {criterion.name!r}: here it takes no statistic.")
            criterion = replace(criterion, column=None if metric == criterion.name else metric)
        rate = next((rate for rate in PAPER[:2] if rate.name == criterion.name.lower()), None)
        if rate and (criterion.values or criterion.source != rate.name):
            raise InputError(f"Criterion {criterion.name!r} is not that rate. Rename it.")
        if criterion.values is None and criterion.goal != GOALS[criterion.source]:
            raise InputError(
                f'Criterion {criterion.name!r} would reward the worse learner. Write goal = "'
                f'{GOALS[criterion.source]}".'
            )
        found.append(criterion)
    if all(criterion.values or criterion.source in ("exp", "tet") for criterion in found):
        raise InputError("No criterion asks that the labels be right. Add tpr and fpr.")
    if (asked := _on_threshold(found)) and (asked == {"tpr"} or asked <= {"fpr", "precision"}):
        raise InputError(
            f"With {listing(sorted(asked))} alone, the best model would give nearly every text "
            "the same label. Ask for both tpr and fpr."
        )
    return found


def _on_threshold(criteria: Sequence[Criterion]) -> set[str]:
    """The metrics asked for that depend on where the threshold lies."""
    return {c.source for c in criteria if c.weight or c.limit is not None} & set(OF_LABELS)


def _completed(criteria: Sequence[Criterion], seconds: float) -> list[Criterion]:
    """With each learner's `exp` and `tet`, and with both rates, which are always reported."""
    explains = dict.fromkeys(LEARNERS, 1.0) | {BASELINE: 0.0}
    known = {"exp": explains, "tet": dict.fromkeys(explains, seconds)}
    found = [
        replace(c, column=None, values=known[c.source])
        if c.values is None and c.source in known
        else c
        for c in criteria
    ]
    unasked = [rate for rate in PAPER[:2] if all(rate.name != c.source for c in criteria)]
    return found + [replace(rate, weight=0, limit=None) for rate in unasked]


def choose_learner(
    trial: CrossValidation, criteria: Sequence[Criterion], seed: int
) -> tuple[Decision, str | None, tuple[str, ...]]:
    """The pick, with what to beware of, if it meets the limits and beats guessing; else why not."""
    results = read_results(trial.cases, keep="score")  # even if worse than guessing
    needs = _completed(criteria, trial.corpus.seconds)
    threshold = "best" if _on_threshold(criteria) else 0.5
    decision = decide(results, needs, threshold=threshold, seed=seed)
    learner = next((name for name in LEARNERS if name in decision.pick), None)
    by_auc = decide(results, Criterion("auc", "max", range=(0, 1), limit=0.5), seed=seed)
    auc = by_auc.means()["auc"]
    tested = learner or str(auc[list(LEARNERS)].idxmax())
    remarks = _about_length(results, tested, auc, seed)
    if by_auc.p_meets()["auc"][tested] < BEATS_GUESSING:
        refusal = (
            f"No learner is significantly better than guessing: {tested} has an AUC of "
            f"{auc[tested]:.2f}, and with this many groups that may be sampling error. Check the "
            "labels, or add texts."
        )
    elif not set(LEARNERS) & _qualified(decision):
        refusal = "No learner that reads clauses meets the limits. Add texts, or relax the limits."
    elif learner is None:
        refusal = f"The criteria favour {BASELINE}, the baseline, over every learner of clauses."
    elif trial.cases[learner].ge(decision.thresholds[learner]).nunique() == 1:
        refusal = "The criteria are best met by giving every text the same label. Set some limits."
    else:
        return decision, learner, remarks
    return decision, None, (refusal, *remarks)


def _qualified(decision: Decision) -> set[str]:
    means = decision.means()
    for c in decision.criteria:
        for way, limit in c.sides.items():
            means = means[at_least(way * means[c.name].to_numpy(), way * limit)]
    return set(means.index)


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
