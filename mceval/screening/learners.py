"""The learners that `train` tries. Each gives a weight to every term, by which to score clauses.

Only texts have labels. A positive text has at least one positive clause, and a negative text has
none: this is multiple-instance learning (Dietterich, Lathrop and Lozano-Pérez, 1997).
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from mceval.base.tolerance import Flags, Floats
from mceval.results.table import Codes
from mceval.screening.corpus import Corpus, Matrix

Line = tuple[Floats, float]  # the weights and the intercept

BASELINE = "word-count"
C = 50  # as in scikit-learn: the inverse of the penalty on the weights
EVERY_CLAUSE = 0.2  # the weight of the loss on single clauses, against 1 for that on texts
FEWEST_TERMS = 10  # a shorter clause is scaled as if it had so many, or a heading would outshout it


class Features:
    """The tf-idf `values` of every clause, with the terms and scales of the `taught` texts."""

    def __init__(self, corpus: Corpus, taught: Flags) -> None:
        self.corpus, self.taught = corpus, taught
        columns = corpus.vocabulary(taught)
        counts = corpus.clauses[:, columns]
        rows = np.isin(corpus.text_of, np.flatnonzero(taught))
        scaler = TfidfTransformer(norm=None, sublinear_tf=True).fit(counts[rows])
        self.terms, self.idf = list(corpus.terms[columns]), scaler.idf_
        self.least_length = float(self.idf.mean() * FEWEST_TERMS**0.5)
        values = sparse.csr_array(scaler.transform(counts))
        lengths = np.sqrt(values.power(2).sum(axis=1)).clip(min=self.least_length)
        self.values: Matrix = sparse.csr_array(values / lengths[:, None])

    def fit(self, learner: str) -> Line:
        """What the learner makes of the taught texts and the single clauses."""
        corpus = self.corpus
        positive = np.append(corpus.positive, corpus.single_positive)
        used = np.append(self.taught, np.ones_like(corpus.single_positive))
        sizes = np.bincount(corpus.text_of)
        return LEARNERS[learner](self.values[used[corpus.text_of]], sizes[used], positive[used])


def logistic(values: Matrix, sizes: Codes, positive: Flags) -> Line:
    """Multiple-instance logistic regression. The texts have `sizes` clauses each, in order.

    A text's log-odds are the log-sum-exp of its clauses', which is a smooth maximum.
    That alone is content with one telling clause in each positive text, and learns
    little of the others. So each of its clauses also counts a little as a positive example, as in
    the supervised learners of Ray and Craven (2005). Both labels weigh the same.
    """
    starts, sign = np.cumsum(sizes) - sizes, np.where(positive, 1, -1)
    of_text = len(positive) / 2 / np.where(positive, positive.sum(), (~positive).sum())
    of_clause = np.repeat(np.where(positive, EVERY_CLAUSE * of_text / sizes, 0), sizes)
    # The search takes smaller steps for common terms, and so needs about a third as many.
    squares = sparse.csr_array(values).power(2).T @ np.repeat(1 / sizes, sizes)
    unit = 1 / np.sqrt(1 + np.append(squares, len(sizes)))

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        weights, intercept = (unit * point)[:-1], unit[-1] * point[-1]
        clauses = values @ weights + intercept
        texts = np.logaddexp.reduceat(clauses, starts)
        loss = of_text @ np.logaddexp(0, -sign * texts) + of_clause @ np.logaddexp(0, -clauses)
        share = np.exp(clauses - np.repeat(texts, sizes))
        slope = share * np.repeat(-sign * of_text * expit(-sign * texts), sizes)
        slope -= of_clause * expit(-clauses)
        gradient = np.append(values.T @ slope + weights / C, slope.sum())
        return float(loss + weights @ weights / (2 * C)), unit * gradient

    start = np.zeros(values.shape[1] + 1)
    line = unit * minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-9).x
    return line[:-1], float(line[-1])


def bayes(values: Matrix, sizes: Codes, positive: Flags) -> Line:
    """Naive Bayes, with each clause given the label of its text."""
    fitted = MultinomialNB(alpha=0.1).fit(values, np.repeat(positive, sizes))
    return fitted.feature_log_prob_[1] - fitted.feature_log_prob_[0], 0.0


# Of two that tie, the first is taken.
LEARNERS = {"logistic-pairs": logistic, "bayes-pairs": bayes}
