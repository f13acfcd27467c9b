"""What to know before trusting a decision's probabilities."""

from collections.abc import Sequence

import numpy as np

from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.decision.posterior import Posterior
from mceval.decision.rates import named_as_rate
from mceval.decision.weights import Weights
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.stated_means import PAIRING_LOST


def cautions(posterior: Posterior, design: Design | None, n: int, weights: Weights) -> list[str]:
    """The notes of a decision."""
    field = posterior.field
    if design is None:
        notes = [
            "With one row a candidate there is no sampling part: the values are taken as exact, "
            "and the probabilities say nothing of how other data would come out."
        ]
    else:
        notes = about_sampling(posterior, design, n, design.about_scores(n))
        empty = int((~field.scale.qualifies(field.means).any(axis=1)).sum())
        if design.by_dataset and empty:
            notes.append(f"On {empty} of the {n} data sets, no candidate qualifies.")
    if tuned := field.measured.tuned:
        notes.append(
            f"Another weight or limit for {listing(tuned, last='or')} would move every threshold, "
            "so what it would change is not worked out. Try it."
        )
    return [*field.notes, *notes, *_weight_notes(posterior, weights)]


def about_sampling(
    posterior: Posterior, design: Design, n: int, scores: Sequence[str] = ()
) -> list[str]:
    """The notes on what the draws rest on, with any on the `scores` in their place."""
    measured = posterior.field.measured
    notes = [*_steady_notes(posterior), *scores, *design.cautions(n)]
    notes += [PAIRING_LOST] * (measured.errors is not None)
    if not (design.by_dataset or design.overlap):
        notes += _fresh_case_notes(posterior, n)
    return [*notes, *measured.doubt_notes(), *_rate_notes(posterior)]


def perfect_but_uncounted(posterior: Posterior, own: int) -> list[str]:
    """The limited criteria on which a candidate looks like a rate that never missed."""
    field = posterior.field
    return [
        criterion.name
        for criterion, same, value in zip(
            field.scale.criteria,
            _taken_as_certain(posterior)[own],
            field.means[:, own].mean(axis=0),
            strict=True,
        )
        if same and criterion.limit is not None and named_as_rate(criterion.name, loosely=True)
        if value in (0, 1, 100)
    ]


def asks_perfection(posterior: Posterior) -> list[str]:
    """The rates whose limit allows no miss at all."""
    scale = posterior.field.scale
    return [
        scale.names[column]
        for column, (low, high) in posterior.rate_ends().items()
        if scale.limit[column] == (high if scale.sign[column] > 0 else low)
    ]


def _taken_as_certain(posterior: Posterior) -> Flags:
    """Candidates × criteria: the certain values that were measured, and not stated."""
    return posterior.certain & [
        criterion.values is None for criterion in posterior.field.scale.criteria
    ]


def _steady_notes(posterior: Posterior) -> list[str]:
    field = posterior.field
    cases = [
        f"{criterion.name} of {listing(field.named(same), most=3)}"
        for criterion, same in zip(
            field.scale.criteria, _taken_as_certain(posterior).T, strict=True
        )
        # A column that varies for nobody and has no limit is a property, not a measurement.
        if same.any() and (criterion.limit is not None or not same.all())
    ]
    if not cases:
        return []
    if field.measured.estimates:
        return [f"Some values show no variation, and are taken as certain: {'; '.join(cases)}."]
    return [
        f"Some values are the same in every run, and are taken as certain: {'; '.join(cases)}. "
        "If one is a rate on a small test set, such as 17 of 17, its true value may well be worse, "
        "and p_feasible is then too high. Add the columns tp, fp, tn and fn, or n_test."
    ]


def _fresh_case_notes(posterior: Posterior, n: int) -> list[str]:
    return [
        f"A perfect {posterior.field.scale.names[rate.column]} was taken to rest on "
        f"{rate.cases[rate.perfect].max():,.0f} different cases. If the runs share one test set, "
        "it is far less sure than that."
        for rate in posterior.rates
        if (rate.cases[rate.perfect] > n).any()
    ]


def _rate_notes(posterior: Posterior) -> list[str]:
    scale, notes = posterior.field.scale, []
    if assumed := [scale.names[rate.column] for rate in posterior.rates if rate.assumed]:
        notes.append(
            f"The cases behind {listing(assumed)} were estimated, as at most half of n_test. If a "
            "class is much rarer, add the columns tp, fp, tn and fn."
        )
    return notes + [
        f"The limit on {name} asks for a perfect rate, which no number of cases can show. State "
        "how rare a miss must be instead."
        for name in asks_perfection(posterior)
    ]


def _weight_notes(posterior: Posterior, weights: Weights) -> list[str]:
    if weights == "stated":
        return []
    notes = [
        "The pick, the probabilities and the intervals range over the weights. best and cef use "
        "the stated ones."
    ]
    scale = posterior.field.scale
    if unused := [scale.names[i] for i in np.flatnonzero(scale.weights == 0)]:
        notes.append(f"{counted(len(unused), 'weight')} stated as 0 stayed 0: {listing(unused)}.")
    return notes
