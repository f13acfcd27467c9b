"""Every learner in cross-validation, and the model that is fitted by what that showed."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from mceval.base.tolerance import Flags, Floats
from mceval.screening.corpus import Corpus
from mceval.screening.doubt import Wording
from mceval.screening.learners import BASELINE, LEARNERS, Features
from mceval.screening.model import VERSION, Model
from mceval.screening.terms import words_of

FLATTEST, DECIMALS = 1e-3, 4
STRANGE = 0.02  # the share of the training texts themselves that may be too unfamiliar to judge
# Texts from one template are all very familiar, and a new one need not be quite as much so.
OF_THE_MEDIAN, LEAST_FAMILIAR = 0.6, 0.05
OF_THE_SHORTEST, FEWEST_WORDS = 0.8, 3


class CrossValidation:
    """Scores each text by a fit that never saw it, not even for its vocabulary.

    `cases` has a row for each text and a column for each learner; `scales` made its scores.
    `doubted` marks the texts that would get "cannot tell", unless a clause is flagged.
    """

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus, table, positive = corpus, corpus.examples.table, corpus.positive
        counts = corpus.counts[:, ~corpus.is_pair]
        length = np.log(counts.sum(axis=1))[:, None]
        starts = np.unique(corpus.text_of, return_index=True)[1]
        margins = {name: np.zeros(len(table)) for name in [*LEARNERS, BASELINE]}
        wordings: dict[int, Wording] = {}  # each text, as the fit that judged it knew it
        for taught, held_out in corpus.folds(seed):
            features, rows = Features(corpus, taught), np.flatnonzero(held_out)
            terms = set(features.terms)
            wordings |= {
                int(row): Wording(words_of(table["text"].iloc[row]), terms) for row in rows
            }
            for name in LEARNERS:
                weights, intercept = features.fit(name)
                strongest = np.maximum.reduceat(features.values @ weights + intercept, starts)
                margins[name][rows] = strongest[rows]
            baseline = LogisticRegression(class_weight="balanced")
            baseline.fit(length[taught], positive[taught])
            margins[BASELINE][rows] = baseline.decision_function(length[rows])

        self.scales = {name: platt(each, positive) for name, each in margins.items()}
        keys = {"case": table.index, "cluster": corpus.group, "y_true": positive * 1}
        scores = {name: expit(a * margins[name] + b) for name, (a, b) in self.scales.items()}
        self.cases = pd.DataFrame(keys | scores).round(6)

        shortest = np.quantile((counts > 0).sum(axis=1), 0.05)
        known = [wording.familiar for wording in wordings.values()]
        usual = min(np.quantile(known, STRANGE), OF_THE_MEDIAN * np.median(known))
        self.bars = (
            max(int(OF_THE_SHORTEST * shortest), FEWEST_WORDS),
            round(max(float(usual), LEAST_FAMILIAR), DECIMALS),
        )
        self.doubted = np.array([bool(wordings[row].doubt(*self.bars)) for row in sorted(wordings)])

    def model(self, learner: str, threshold: float, about: str) -> Model:
        """The learner, fitted to all the texts."""
        features = Features(self.corpus, np.ones_like(self.corpus.positive))
        weights, intercept = features.fit(learner)
        slope, shift = self.scales[learner]
        entries = np.column_stack([features.idf, slope * weights]).round(DECIMALS).tolist()
        return Model(
            self.corpus.examples.positive,
            self.corpus.examples.negative,
            about,
            learner,
            _midway(threshold, self.cases[learner].to_numpy()),
            round(slope * intercept + shift, DECIMALS),
            *self.bars,
            dict(zip(features.terms, map(tuple, entries), strict=True)),
            round(features.least_length, DECIMALS),
            VERSION,
        )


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
