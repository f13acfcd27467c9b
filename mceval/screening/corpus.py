"""The clauses as counts of terms, and folds in which nobody is judged on what it has seen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedGroupKFold

from mceval.base.errors import InputError, TooFewError
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted
from mceval.results.table import Codes
from mceval.screening.clauses import clauses_of
from mceval.screening.examples import Examples
from mceval.screening.terms import terms_of

Matrix = Any  # sparse

FOLDS, FEWEST_GROUPS, MOST_TERMS = 5, 5, 20_000
NEAR_COPY = 0.6  # the share of two texts' pairs of words that both have
EXCERPT = 0.98  # the share of a text's pairs that a longer one has
SHORTEST_EXCERPT = 20  # pairs; a stock phrase stands in every text, and would chain them all
BLOCK = 500


@dataclass(frozen=True, eq=False)
class Corpus:
    """`clauses` has a row for each clause, and `text_of` says which text that is from.

    `singles` has a row for each clause that was given on its own. The other rows are texts. The
    columns are `terms`, but `copies` has one for each text.
    """

    clauses: Matrix
    text_of: Codes
    singles: Matrix
    single_positive: Flags
    counts: Matrix
    terms: Any
    is_pair: Flags
    positive: Flags
    group: Codes
    copies: Matrix

    @classmethod
    def of(cls, examples: Examples) -> Self:
        """Raises unless each label has enough texts that are independent of each other."""
        table = examples.table
        positive = (table["label"] == examples.positive).to_numpy()
        _require_enough(examples, positive, np.arange(len(table)))
        counter = CountVectorizer(analyzer=terms_of, dtype=np.int32)
        parts = [[text[start:end] for start, end in clauses_of(text)] for text in table["text"]]
        text_of = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        rows = sparse.csr_array(counter.fit_transform(chain(*parts, examples.clauses["text"])))
        clauses, singles = rows[: len(text_of)], rows[len(text_of) :]
        single_positive = (examples.clauses["label"] == examples.positive).to_numpy(dtype=bool)
        counts = _sums(clauses, text_of)
        terms = counter.get_feature_names_out()
        is_pair = np.array([" " in term for term in terms])
        copies = near_copies(counts[:, is_pair])
        group = _groups(pd.factorize(table["group"])[0], copies, counts[:, is_pair])
        _require_enough(examples, positive, group)
        return cls(
            clauses,
            text_of,
            singles,
            single_positive,
            counts,
            terms,
            is_pair,
            positive,
            group,
            copies,
        )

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
        users[self.singles.indices] = len(rows)
        common = np.argsort(-users, kind="stable")[:MOST_TERMS]
        common = np.sort(common[users[common] > 1])
        if not self.is_pair[common].any():
            raise InputError("The texts share no pair of words, so there is nothing to learn.")
        return common

    @property
    def words(self) -> Matrix:
        """The counts of single words."""
        return self.counts[:, ~self.is_pair]


def _sums(rows: Matrix, key: Codes) -> Matrix:
    """The sum of the rows that have each key."""
    return sparse.csr_array((np.ones(len(key)), (key, np.arange(len(key))))) @ rows


def near_copies(pairs: Matrix) -> Matrix:
    """Which texts resemble which, by Jaccard's index."""
    return _related(pairs, lambda both, a, b: both / np.maximum(a + b - both, 1) >= NEAR_COPY)


def _excerpts(pairs: Matrix) -> Matrix:
    """Which texts are a part of which. Jaccard's index misses that where the part is small."""
    return _related(pairs, lambda both, a, _: (both >= EXCERPT * a) & (a >= SHORTEST_EXCERPT))


def _related(pairs: Matrix, test: Callable[[Floats, Floats, Floats], Flags]) -> Matrix:
    """`test` takes the number of pairs that two texts share, and the number that each has."""
    present = (pairs > 0).astype(np.float64)
    sizes, blocks = present.sum(axis=1), []
    for start in range(0, len(sizes), BLOCK):
        both = (present[start : start + BLOCK] @ present.T).toarray()
        blocks.append(sparse.csr_array(test(both, sizes[start : start + BLOCK, None], sizes)))
    return sparse.vstack(blocks, format="csr")


def _groups(named: Codes, copies: Matrix, pairs: Matrix) -> Codes:
    """The named groups; and among the other texts, each chain of near copies and excerpts.

    Named groups are not joined by their copies, as one common template would chain most of them.
    """
    group, loose = named.copy(), named < 0
    if loose.any():
        links = copies[loose][:, loose] + _excerpts(pairs[loose])
        _, family = connected_components(links, directed=False)
        group[loose] = named.max() + 1 + family
    return group


def _require_enough(examples: Examples, positive: Flags, group: Codes) -> None:
    for label, rows in ((examples.positive, positive), (examples.negative, ~positive)):
        if (groups := len(set(group[rows]))) < FEWEST_GROUPS:
            have, remedy = counted(int(rows.sum()), "text"), ""
            if groups < rows.sum():
                have += f" in {counted(groups, 'group')}"
                remedy = " One subfolder is one group. So is a text with its near copies and parts."
            problem = (
                f"Too few to judge a model on: {label} has {have}. Each label needs at least "
                f"{FEWEST_GROUPS} that are independent, and 50 to say much.{remedy}"
            )
            raise TooFewError(" ".join([problem, *examples.notes]))
