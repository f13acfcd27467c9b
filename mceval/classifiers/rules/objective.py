"""The fitness of many rule sets at once.

A genome is an array of rules × slots. A slot holds 0 (empty), 2c + 1 (at or below cut c) or 2c + 2
(above it). Each condition's answers on the training set are packed 64 to a word, so a rule is an
AND of words, a rule set an OR, and a confusion matrix two bit counts. The code `ALWAYS` is true of
every example, and counts as no condition.
"""

import numpy as np
from numpy.typing import NDArray

from mceval.base.tolerance import Flags, Floats
from mceval.classifiers.aims import FRACTION, RATES, fitness
from mceval.classifiers.rules.cuts import Cuts
from mceval.classifiers.rules.measures import UNREADABLE, neighbour_pairs, simplicity
from mceval.criteria.scale import Scale

Integers = NDArray[np.int64]
Words = NDArray[np.uint64]

ALWAYS = -1
RANGES = dict.fromkeys([*RATES, "similarity", "simplicity"], FRACTION) | {
    "conditions": (0, UNREADABLE)
}


class Objective:
    """One training set and the criteria, ready to judge genomes."""

    def __init__(
        self, X: Floats, positive: Flags, cuts: Cuts, scale: Scale, n_neighbors: int, graded: bool
    ) -> None:
        self.cuts, self.scale, self.graded = cuts, scale, graded
        self.positives = X[positive]
        groups = [np.flatnonzero(positive), np.flatnonzero(~positive)]
        if "similarity" in self.scale.names:
            groups += neighbour_pairs(X, n_neighbors)
        self._sizes = [len(rows) for rows in groups]
        tables = [_answers(X[rows], cuts) for rows in groups]
        ends = np.cumsum([table.shape[1] for table in tables]).tolist()
        self._parts = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self._answers = np.hstack(tables)

    def measure(self, genomes: Integers) -> dict[str, Floats]:
        """Each metric of each genome. Similarity is there only if a criterion asks for it."""
        slots = genomes.transpose(2, 1, 0)  # reductions are fastest along the first axis
        holds = np.bitwise_and.reduce(self._answers.take(slots, axis=0))
        holds[~slots.any(axis=0)] = 0  # a rule with no conditions is no rule
        covered = np.bitwise_or.reduce(holds)
        on_positives, on_negatives, *on_pairs = (covered[:, part] for part in self._parts)
        positives, negatives, *pairs = self._sizes
        tp, fp = _count(on_positives), _count(on_negatives)
        conditions = np.count_nonzero(genomes > 0, axis=(1, 2)).astype(float)
        metrics = {
            "accuracy": (tp + negatives - fp) / (positives + negatives),
            "tpr": tp / positives,
            "fpr": fp / negatives,
            "precision": tp / np.maximum(tp + fp, 1),
            "simplicity": simplicity(conditions),
            "conditions": conditions,
        }
        if pairs:
            metrics["similarity"] = 1 - _count(on_pairs[0] ^ on_pairs[1]) / pairs[0]
        return metrics

    def judge(self, genomes: Integers) -> Floats:
        """A row for each genome: its fitness as a whole number, then its TPR, FPR and size."""
        metrics = self.measure(genomes)
        values = np.column_stack([metrics[name] for name in self.scale.names])
        # The last bits of a weighted sum vary by machine, and must not decide who survives.
        # The odd offset keeps simple fractions away from the edge of a step.
        steps = np.floor(fitness(values, self.scale, graded=self.graded) * 2**30 + 1 / np.pi)
        return np.column_stack([steps, metrics["tpr"], metrics["fpr"], metrics["conditions"]])


def _answers(X: Floats, cuts: Cuts) -> Words:
    """Conditions × words. The spare bits of the last word are 0 in every row."""
    table = np.zeros((2 * len(cuts) + 2, 8 * -(-len(X) // 64)), dtype=np.uint8)
    used = table[:, : -(-len(X) // 8)]
    used[0] = used[ALWAYS] = np.packbits(np.ones(len(X), dtype=bool))
    for feature in np.unique(cuts.feature):
        own = np.flatnonzero(cuts.feature == feature)
        used[2 * own + 2] = np.packbits(X[:, feature] > cuts.threshold[own, None], axis=1)
    used[1:-1:2] = used[2::2] ^ used[0]
    return table.view(np.uint64)


def _count(words: Words) -> Floats:
    return np.asarray(np.bitwise_count(words).sum(axis=1, dtype=float))
