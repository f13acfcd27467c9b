"""Every learner in cross-validation, and the model that is fitted by what that showed."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from mceval.base.tolerance import Flags, Floats
from mceval.screening.clauses import clauses_of
from mceval.screening.corpus import Corpus
from mceval.screening.doubt import doubt, familiar
from mceval.screening.examples import Examples
from mceval.screening.learners import BASELINE, LEARNERS, Features, fit
from mceval.screening.model import VERSION, Model
from mceval.screening.terms import terms_of, words_of

FLATTEST, TIMED, DECIMALS = 1e-3, 50, 4
STRANGE = 0.02  # the share of the training texts themselves that may be too unfamiliar to judge
# Texts from one template are all very familiar, and a new one need not be quite as much so.
OF_THE_MEDIAN, LEAST_FAMILIAR = 0.6, 0.05
OF_THE_SHORTEST, FEWEST_WORDS = 0.8, 3


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`cases` has a row for each text and a column for each learner; `scales` made its scores.

    `doubted` marks the texts that would get "cannot tell", unless a clause is flagged.
    """

    cases: pd.DataFrame
    scales: dict[str, tuple[float, float]]
    seconds: float
    fewest_words: int
    least_familiar: float
    doubted: Flags

    def model(
        self, examples: Examples, corpus: Corpus, learner: str, threshold: float, about: str
    ) -> Model:
        """The learner, fitted to all the texts."""
        everything = np.ones(len(corpus.positive), dtype=bool)
        features = Features.of(corpus, everything)
        weights, intercept = fit(learner, corpus, features, everything)
        slope, shift = self.scales[learner]
        entries = np.column_stack([features.idf, slope * weights]).round(DECIMALS).tolist()
        return Model(
            examples.positive,
            examples.negative,
            about,
            learner,
            _midway(threshold, self.cases[learner].to_numpy()),
            round(slope * intercept + shift, DECIMALS),
            self.fewest_words,
            self.least_familiar,
            dict(zip(features.terms, map(tuple, entries), strict=True)),
            round(features.least_length, DECIMALS),
            VERSION,
        )


def cross_validate(examples: Examples, corpus: Corpus, seed: int) -> CrossValidation:
    """Score each text by a fit that never saw it, not even for its vocabulary."""
    texts = examples.table["text"]
    starts = np.searchsorted(corpus.text_of, np.arange(len(texts)))
    length = np.log(corpus.words.sum(axis=1))[:, None]
    margins = {name: np.zeros(len(texts)) for name in [*LEARNERS, BASELINE]}
    judged: dict[object, tuple[list[str], set[str]]] = {}  # each text's words, and its fit's terms
    for taught, held_out in corpus.folds(seed):
        features = Features.of(corpus, taught)
        terms = set(features.terms)
        judged |= {name: (words_of(text), terms) for name, text in texts[held_out].items()}
        for name in LEARNERS:
            weights, intercept = fit(name, corpus, features, taught)
            strongest = np.maximum.reduceat(features.values @ weights + intercept, starts)
            margins[name][held_out] = strongest[held_out]
        baseline = LogisticRegression(class_weight="balanced")
        baseline.fit(length[taught], corpus.positive[taught])
        margins[BASELINE][held_out] = baseline.decision_function(length[held_out])
    scales = {name: platt(each, corpus.positive) for name, each in margins.items()}
    keys = {"case": examples.table.index, "cluster": corpus.group, "y_true": corpus.positive * 1}
    scores = {name: expit(a * margins[name] + b).round(6) for name, (a, b) in scales.items()}
    shortest = np.quantile((corpus.words > 0).sum(axis=1), 0.05)
    fewest = max(int(OF_THE_SHORTEST * shortest), FEWEST_WORDS)
    known = [familiar(*each) for each in judged.values()]
    usual = min(np.quantile(known, STRANGE), OF_THE_MEDIAN * np.median(known))
    least = round(max(float(usual), LEAST_FAMILIAR), DECIMALS)
    doubted = np.array([doubt(*judged[name], fewest, least) is not None for name in texts.index])
    cases = pd.DataFrame(keys | scores)
    return CrossValidation(cases, scales, _seconds_to_read(examples), fewest, least, doubted)


def platt(margins: Floats, positive: Flags) -> tuple[float, float]:
    """The slope and shift that make log-odds of the margins, were both labels as common.

    The targets are Platt's (1999), which keep a few perfect results from implying certainty. The
    slope stays positive, so the order of the texts is never changed by a look at their labels.
    """
    own = np.where(positive, positive.sum(), (~positive).sum())
    right = (own + 1) / (own + 2)
    target, spread = np.where(positive, right, 1 - right), float(margins.std()) or 1.0
    fitted = LogisticRegression(C=1e6).fit(
        np.tile(margins / spread, 2)[:, None],
        np.repeat([1, 0], len(margins)),
        sample_weight=np.concatenate([target / own, (1 - target) / own]) * len(margins),
    )
    slope, shift = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    return (slope / spread, shift) if slope > FLATTEST else (FLATTEST / spread, 0.0)


def _midway(threshold: float, scores: Floats) -> float:
    """`decide` names the top of a gap between two scores. For new texts, its middle is safer."""
    ends = np.array([scores[scores < threshold].max(), scores[scores >= threshold].min()])
    return round(float(expit(logit(ends.clip(1e-6, 1 - 1e-6)).mean())), 6)


def _seconds_to_read(examples: Examples) -> float:
    """Finding the clauses and their terms is nearly all the work, whichever learner weighs them."""
    texts = examples.table["text"].iloc[:: max(len(examples.table) // TIMED, 1)]
    began = time.process_time()
    for text in texts:
        for start, end in clauses_of(text):
            terms_of(text[start:end])
    return round((time.process_time() - began) / len(texts), 2)  # in hundredths, as in the paper
