"""The value with a given share of the rows below it, interpolated as NumPy does."""

import math
from dataclasses import replace

import numpy as np

from mceval.base.tolerance import Floats, at_least
from mceval.base.words import counted
from mceval.criteria.statistic_names import noun, percent_in
from mceval.estimates.distributions import effective_cases, percentile_quantile
from mceval.estimates.estimate import Count, Estimate
from mceval.estimates.sample import Sample
from mceval.estimates.statistics.statistic import OfColumn

MIDDLE = 1.0
UNSEEN = 0.05  # a percentile is shown if it lies beyond every case with at most this probability


class Percentile(OfColumn, name="median"):
    """With tries, it is of the single tries, and each case is a cluster of them."""

    @property
    def q(self) -> float:
        return (percent_in(self.criterion.statistic) or 50) / 100

    def estimate(self, values: Floats, sample: Sample) -> Estimate:
        if sample.has_tries and self.criterion.repeats == "mean":
            sample = replace(sample, case=np.arange(len(values)))
        return super().estimate(values, sample)

    def of(self, values: Floats, sample: Sample) -> Estimate:
        q, ordered = self.q, np.sort(sample.even(values))
        value = float(np.quantile(ordered, q))
        # Clusters widen it as much as they widen the share of cases beyond it (Woodruff, 1952).
        above = values > value if q >= 0.5 and ordered[-1] > value else values >= value
        share, spread = sample.mean(above.astype(float))
        n = min(effective_cases(share, spread), math.inf if sample.stratified else len(values))
        # A large cluster that was not drawn would shift the middle most.
        middle = spread.uneven * q * (1 - q)
        n *= 1 - MIDDLE * middle
        # A test must hold for a sample without one too. So for a median of very uneven clusters
        # it assumes the worst: that each cluster lies on one side as a whole.
        tested = n * min(1, spread.units / n) ** (4 * middle)

        def count(limit: float, sign: int) -> Count:
            """A percentile is within a limit if that share of the cases is."""
            good = float(at_least(sign * ordered, sign * limit).mean())
            needed = q if sign < 0 else 1 - q
            return Count(good, needed, tested, spread.df_of_clusters, spread.units, spread.held)

        quantile, half_a_case = percentile_quantile(ordered, q, n), math.sqrt(0.5) / n
        found = Estimate(value, quantile, spread.influence, half_a_case)
        # The runs on a suite are no plain sample, so they have no exact test.
        return self._doubted(found if sample.stratified else replace(found, count=count), values, n)

    def _doubted(self, found: Estimate, values: Floats, n: float) -> Estimate:
        column, title = self.criterion.source, noun(self.criterion.statistic)
        if self.levels.ends and np.isin(values, self.levels.ends).all():
            doubt = (
                f"{column} has two values, so its {title} only says which is the more common. For "
                "the rate, take the mean."
            )
            return replace(found, doubt=doubt)
        near = max(self.q, 1 - self.q)
        needed = math.ceil(math.log(UNSEEN) / math.log(near))
        if round(n) >= needed:
            return found
        worth = f", worth {counted(round(n), 'independent one')}," if round(n) < len(values) else ""
        doubt = (
            f"{counted(len(values), 'value')}{worth} cannot show the {title} of {column}, which "
            f"takes {needed:,}. With probability {near**n:.0%} it lies "
            f"{'above' if self.q >= 0.5 else 'below'} them all, and how far is a guess."
        )
        return replace(found, doubt=doubt, growth_needed=needed / n)
