"""The chosen learner, fitted to all the texts, as a `Model`."""

import numpy as np
from scipy.special import expit, logit

from mceval.base.tolerance import Floats
from mceval.screening.corpus import Corpus
from mceval.screening.examples import Examples
from mceval.screening.learners import Features, fit
from mceval.screening.model import VERSION, Model
from mceval.screening.trial import Trial

DECIMALS = 4
STRANGE = 0.02  # the share of the training texts themselves that may be too unfamiliar to judge
# Texts from one template are all very familiar, and a new one need not be quite as much so.
OF_THE_MEDIAN, LEAST_FAMILIAR = 0.6, 0.05
OF_THE_SHORTEST, FEWEST_WORDS = 0.8, 3


def fit_model(
    examples: Examples,
    corpus: Corpus,
    trial: Trial,
    learner: str,
    threshold: float,
    about: str,
) -> Model:
    """The scale of its scores, its threshold and its doubts are those of the cross-validation."""
    everything = np.ones(len(corpus.positive), dtype=bool)
    features = Features.of(corpus, everything)
    weights, intercept = fit(learner, corpus, features, everything)
    slope, shift = trial.scales[learner]
    entries = np.column_stack([features.idf, slope * weights]).round(DECIMALS).tolist()
    return Model(
        examples.positive,
        examples.negative,
        about,
        learner,
        _midway(threshold, trial.cases[learner].to_numpy()),
        round(slope * intercept + shift, DECIMALS),
        fewest_words(corpus),
        least_familiar(trial.familiar),
        dict(zip(features.terms, map(tuple, entries), strict=True)),
        round(features.least_length, DECIMALS),
        VERSION,
    )


def fewest_words(corpus: Corpus) -> int:
    """Somewhat fewer different words than the shortest twentieth of the texts have."""
    short = np.quantile((corpus.words > 0).sum(axis=1), 0.05)
    return max(int(OF_THE_SHORTEST * short), FEWEST_WORDS)


def least_familiar(familiar: Floats) -> float:
    """What nearly every held-out text reached."""
    usual = min(np.quantile(familiar, STRANGE), OF_THE_MEDIAN * np.median(familiar))
    return round(max(float(usual), LEAST_FAMILIAR), DECIMALS)


def _midway(threshold: float, scores: Floats) -> float:
    """`decide` names the top of a gap between two scores. For new texts, its middle is safer."""
    ends = np.array([scores[scores < threshold].max(), scores[scores >= threshold].min()])
    return round(float(expit(logit(ends.clip(1e-6, 1 - 1e-6)).mean())), 6)
