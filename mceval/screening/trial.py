"""Every learner on the same folds: a score for each text, from a fit that never saw it."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from mceval.base.tolerance import Flags, Floats
from mceval.screening.clauses import clauses_of
from mceval.screening.corpus import Corpus
from mceval.screening.doubt import familiar
from mceval.screening.examples import Examples
from mceval.screening.learners import BASELINE, LEARNERS, Features, fit
from mceval.screening.terms import terms_of, words_of

FLATTEST, TIMED = 1e-3, 50


@dataclass(frozen=True, eq=False)
class Trial:
    """`cases` has a row for each text and a column for each learner; `scales` made its scores."""

    cases: pd.DataFrame
    scales: dict[str, tuple[float, float]]
    seconds: float
    familiar: Floats


def try_learners(examples: Examples, corpus: Corpus, seed: int) -> Trial:
    """Cross-validate. The vocabulary, too, comes from the training part alone."""
    texts = examples.table["text"]
    starts = np.searchsorted(corpus.text_of, np.arange(len(texts)))
    length = np.log(corpus.words.sum(axis=1))[:, None]
    margins = {name: np.zeros(len(texts)) for name in [*LEARNERS, BASELINE]}
    known = np.zeros(len(texts))
    for taught, held_out in corpus.folds(seed):
        features = Features.of(corpus, taught)
        terms = set(features.terms)
        known[held_out] = [familiar(words_of(text), terms) for text in texts[held_out]]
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
    return Trial(pd.DataFrame(keys | scores), scales, _seconds_to_read(examples), known)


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


def _seconds_to_read(examples: Examples) -> float:
    """Finding the clauses and their terms is nearly all the work, whichever learner weighs them."""
    texts = examples.table["text"].iloc[:: max(len(examples.table) // TIMED, 1)]
    began = time.process_time()
    for text in texts:
        for start, end in clauses_of(text):
            terms_of(text[start:end])
    return round((time.process_time() - began) / len(texts), 2)  # in hundredths, as in the paper
