"""A mean from a few labels and a surrogate for all cases, by prediction-powered inference.

    estimate = λ · mean(surrogate, unlabelled) + mean(label − λ · surrogate, labelled)

The second term measures the surrogate's bias and removes it, so any λ is valid. The weight is tuned
to make the variance least (PPI++: Angelopoulos, Duchi and Zrnic, 2023), and is 0 for a surrogate
that says nothing of the labels.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, TooFewError
from mceval.base.options import reading
from mceval.base.tolerance import Flags, Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates import binomial
from mceval.estimates.distributions import mean_estimate, rate_estimate
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.means import Mean
from mceval.estimates.statistics.statistic import Statistic
from mceval.results.facts import facts_of
from mceval.results.table import folded

FEWEST = 10  # labelled units, below which λ cannot be tuned and the labels stand alone
UNSEEN = 3  # whole errors of a pass-or-fail judge; with none in n cases, 3/n is the 95% bound
NOT_RANDOM = 1e-6  # the p-value below which the labelled cases are plainly no random sample


class WithSurrogate(Statistic):
    """A blank label is no gap."""

    def __init__(self, criterion: Criterion, table: pd.DataFrame) -> None:
        super().__init__(criterion, table)
        self.labels_alone = Mean(criterion, table)
        labels = self.column(table, criterion.source)
        counts = pd.Series(np.isfinite(labels)).groupby(table["candidate"].array).sum()
        if np.isinf(labels).any() or counts.min() < 2:
            raise InputError(
                f"Criterion {criterion.name!r} needs finite values of {criterion.source} for each "
                f"candidate, to correct {criterion.surrogate} with, and {counts.idxmin()} has "
                f"{counts.min()}. Label 30 or more of its cases, chosen at random."
            )

    @property
    def names(self) -> list[str]:
        return [str(self.criterion.surrogate)]

    def read(self, rows: pd.DataFrame) -> Floats:
        labels = self.column(rows, self.criterion.source)
        return np.column_stack([super().read(rows), np.nan_to_num(labels), ~np.isnan(labels)])

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        surrogate, label, known = values[:, 0], values[:, 1], values[:, 2] == 1
        few, many = sample[known], sample[~known]
        if few.size < 2:
            raise TooFewError(
                f"Criterion {self.criterion.name!r}: the values of {self.criterion.source} must "
                "come from two or more clusters, and from every group of worst_of."
            )
        if np.ptp(sample.weights) and np.intersect1d(few.case, many.case).size:
            raise InputError(
                "Cases have uneven numbers of tries, and only some tries of one have a value of "
                f"{self.criterion.source}, so it is unclear what was sampled. Label whole cases."
            )
        self._require_random(surrogate, known, sample)
        alone = self.labels_alone.estimate(label[known, None], few)
        if min(few.size, many.size) < FEWEST or not (weight := _weight(surrogate, label, known)):
            return alone
        low, high = alone.ends or (0.0, 1.0)
        corrected, spread = few.mean((label - weight * surrogate)[known] / (high - low))
        predicted, rest = many.mean(weight * surrogate[~known] / (high - low))
        # One degree of freedom went into λ.
        influence = spread.influence * np.sqrt((few.size - 1) / (few.size - 2)) + rest.influence
        # A judge that agreed with every label so far still errs, so allow for a few unseen errors.
        miss = np.sqrt(UNSEEN) * np.ptp(surrogate) if alone.ends else 2 * surrogate.std()
        unseen = float(weight * miss / (high - low) / few.size)
        spread = replace(spread, influence=np.append(influence, unseen), df=max(spread.df - 1, 1))
        value = (corrected + predicted) * (high - low)
        if alone.ends:
            found = rate_estimate(np.clip((value - low) / (high - low), 0, 1), spread, alone.ends)
        else:
            found = mean_estimate(value, spread)
        found = replace(found, influence=found.influence[:-1], own=unseen * (high - low))
        return min(found, alone, key=lambda estimate: float(np.ptp(estimate.interval())))

    def _require_random(self, surrogate: Floats, known: Flags, sample: Sample) -> None:
        source = self.criterion.source
        is_vouched_for = folded(source) in map(folded, facts_of(self.table).kept)
        if is_vouched_for or _p_random(surrogate, known, sample) >= NOT_RANDOM:
            return
        raise InputError(
            f"The cases that have a value of {source} are plainly no random sample: they differ "
            f"from the rest in {self.criterion.surrogate}, so the correction would be biased. "
            f"Label cases that are chosen at random. If these were, add {reading(keep=source)}."
        )


def _weight(surrogate: Floats, label: Floats, known: Flags) -> float:
    """λ, kept from 0 to 1."""
    if not (np.ptp(surrogate[known]) and np.ptp(label[known])):
        return 0.0
    covariance = np.cov(label[known], surrogate[known], ddof=0)[0, 1]
    return float(np.clip((1 - known.mean()) * covariance / surrogate.var(ddof=1), 0, 1))


def _p_random(surrogate: Floats, known: Flags, sample: Sample) -> float:
    """The least p-value of binomial tests that high, low and middling cases have their share.

    Where whole clusters were labelled, the labels count as that many fewer.
    """
    excess = known - known.mean()
    together = np.sum(np.bincount(sample.unit, excess) ** 2) / (excess @ excess or 1)
    n = known.sum() / max(together, 1)
    low, middle, high = np.quantile(surrogate, [0.25, 0.5, 0.75])
    kinds = [way * surrogate > way * cut for way in (1, -1) for cut in (low, middle, high)]
    kinds.append(kinds[0] & kinds[-1])
    every = np.array([*kinds, *(~kind for kind in kinds)])
    return float(binomial.p_value(n * every[:, known].mean(axis=1), n, every.mean(axis=1)).min())
