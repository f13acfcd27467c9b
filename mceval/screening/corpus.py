"""The clauses as counts of terms, and folds in which nobody is judged on what it has seen."""

import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedGroupKFold

from mceval.base.errors import InputError, TooFewError
from mceval.base.tolerance import Flags
from mceval.base.words import counted
from mceval.results.table import Codes
from mceval.screening.clauses import clauses_of
from mceval.screening.examples import Examples
from mceval.screening.terms import clause_terms

Matrix = Any  # sparse

FOLDS, FEWEST_GROUPS, MOST_TERMS = 5, 5, 20_000
NEAR_COPY = 0.6  # the share of two texts' pairs of words that both have
EXCERPT = 0.98  # the share of a text's pairs that a longer one has
SHORTEST_EXCERPT = 20  # pairs; a stock phrase stands in every text, and would chain them all
SINGLE_WEIGHT = 3  # a clause with a label of its own counts as so many texts
BLOCK = 500


class Corpus:
    """Raises unless each label has enough texts that are independent of each other.

    `clauses` counts the `terms` of each clause, and `text_of` says which text that is from. The
    clauses that were given singly follow the texts, as if they were short ones.
    """

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        table, singles = examples.table, pd.concat([examples.clauses] * SINGLE_WEIGHT)
        self.positive: Flags = (table["label"] == examples.positive).to_numpy()
        self.single_positive: Flags = (singles["label"] == examples.positive).to_numpy(dtype=bool)
        self._require_enough(np.arange(len(table)))

        # Finding the clauses and their terms is nearly all the work, whichever learner weighs them.
        began = time.process_time()
        texts = [[text[start:end] for start, end in clauses_of(text)] for text in table["text"]]
        texts += [[clause] for clause in singles["text"]]
        counter = CountVectorizer(analyzer=clause_terms, dtype=np.int32)
        self.clauses = sparse.csr_array(counter.fit_transform(chain(*texts)))
        self.seconds = round((time.process_time() - began) / len(table), 2)  # as in the paper
        self.text_of = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        self.terms = counter.get_feature_names_out()
        self.is_pair = np.array([" " in term for term in self.terms])
        counts = _sums(self.clauses, self.text_of)
        self.counts, self.single_terms = counts[: len(table)], counts[len(table) :].indices
        self.copies, excerpts = relatives(self.counts[:, self.is_pair])
        self.group = _groups(pd.factorize(table["group"])[0], self.copies + excerpts)
        self._require_enough(self.group)

    def folds(self, seed: int) -> Iterator[tuple[Flags, Flags]]:
        """Rows to learn from and rows to judge. They share no group and no near copy."""
        # The groups are shuffled here, as older versions of the splitter lose the balance in it.
        group = np.random.default_rng(seed).permutation(self.group.max() + 1)[self.group]
        for _, rows in StratifiedGroupKFold(FOLDS).split(group, self.positive, group):
            if not len(rows):
                continue
            held_out = np.isin(np.arange(len(group)), rows)
            taught = ~held_out & (self.copies @ held_out.astype(int) == 0)
            if min(self.positive[taught].sum(), (~self.positive[taught]).sum()) < 2:
                raise TooFewError(
                    "Nearly all the texts of a label are near copies of each other, so none is "
                    "left to judge a model on. Add texts that are worded differently."
                )
            yield taught, held_out

    def vocabulary(self, rows: Flags) -> Codes:
        """The terms of the single clauses, and those that most groups use, but no group's own."""
        users = np.asarray((_sums(self.counts[rows], self.group[rows]) > 0).sum(axis=0))
        users[self.single_terms] = len(rows)
        common = np.argsort(-users, kind="stable")[:MOST_TERMS]
        common = np.sort(common[users[common] > 1])
        if not self.is_pair[common].any():
            raise InputError("The texts share no pair of words, so there is nothing to learn.")
        return common

    def _require_enough(self, group: Codes) -> None:
        examples = self.examples
        for label in (examples.positive, examples.negative):
            own = group[examples.table["label"] == label]
            if (groups := len(set(own))) < FEWEST_GROUPS:
                problem = (
                    f"Too few to judge a model on: {label} has {counted(len(own), 'text')} in "
                    f"{counted(groups, 'group')}. Each label needs {FEWEST_GROUPS} groups, and 50 "
                    "to say much. A group is a subfolder, or a text with its near copies and parts."
                )
                raise TooFewError(" ".join([problem, *examples.notes]))


def _sums(rows: Matrix, key: Codes) -> Matrix:
    """The sum of the rows that have each key."""
    return sparse.csr_array((np.ones(len(key)), (key, np.arange(len(key))))) @ rows


def relatives(pairs: Matrix) -> tuple[Matrix, Matrix]:
    """Which texts are near copies of which, by Jaccard's index, and which are excerpts of which."""
    present = (pairs > 0).astype(np.float64)
    sizes, copies, excerpts = present.sum(axis=1), [], []
    for start in range(0, len(sizes), BLOCK):
        both = (present[start : start + BLOCK] @ present.T).toarray()
        own = sizes[start : start + BLOCK, None]
        copies.append(sparse.csr_array(both / np.maximum(own + sizes - both, 1) >= NEAR_COPY))
        excerpts.append(sparse.csr_array((both >= EXCERPT * own) & (own >= SHORTEST_EXCERPT)))
    return sparse.vstack(copies, format="csr"), sparse.vstack(excerpts, format="csr")


def _groups(named: Codes, related: Matrix) -> Codes:
    """The named groups; and among the other texts, each chain of related ones.

    Named groups are not joined by their copies, as one common template would chain most of them.
    """
    group, loose = named.copy(), named < 0
    _, family = connected_components(related[loose][:, loose], directed=False)
    group[loose] = named.max() + 1 + family
    return group
