"""The differences of estimates: the test where no textbook's fits, and a check on any other."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.tolerance import Flags, Floats, at_least, tie_groups
from mceval.base.words import listing
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.evidence import Evidence
from mceval.estimates.readings import Reading, second_readings
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.significance import cautions, effects
from mceval.significance.bayes import t_chances
from mceval.significance.comparison import Comparison
from mceval.significance.differences import Difference, Recovered, robust_difference
from mceval.significance.effects import Size
from mceval.significance.on_suite import SuiteRuns
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.pairs import (
    CHANCES,
    Row,
    Samples,
    corrected,
    favoured,
    named_pairs,
    pair_table,
)
from mceval.significance.ranks import ranks
from mceval.significance.settings import Settings, tests_estimates
from mceval.significance.signed_rank import mcnemar
from mceval.significance.t_tests import MeanDifference


class Differences:
    """The candidates' estimates of one criterion, and each case's value where it has one."""

    def __init__(self, evidence: Evidence, design: Design, column: int) -> None:
        self.evidence, self.design, self.column = evidence, design, column
        self.measurement, self.criterion = evidence.measurements[column], evidence.criteria[column]
        self.values = self.measurement.by_case()
        self.suite = SuiteRuns(self.measurement) if self.measurement.stratified else None

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return dict(zip(self.evidence.candidates, self.measurement.estimates, strict=True))

    @property
    def is_plain(self) -> bool:
        """Whether it is a mean over independent cases, none of which a candidate lacks."""
        if not self.values or self.criterion.statistic != "mean" or self.design.overlap:
            return False
        if any(sample.has_clusters for _, sample in self.measurement.given.values()):
            return False
        gaps = [np.isnan(own) for own in self.values.values()]
        return not self.design.paired or all((own == gaps[0]).all() for own in gaps)

    @property
    def has_named_test(self) -> bool:
        """The textbook's tests take one value from each run or data set."""
        one_each = self.criterion.is_mean or self.evidence.by_dataset
        return one_each and not tests_estimates(self.design)

    @property
    def default_test(self) -> str:
        return self.design.default_test if self.has_named_test else self.test

    @cached_property
    def test(self) -> str:
        """The test that fits."""
        estimates = self.estimates.values()
        if self.is_plain and self.design.paired and self.whole:
            return "mcnemar"
        # A stated rate has no df, and those of a suite rest on runs from many data sets.
        rates = not self.suite and any(e.ends and e.df != math.inf for e in estimates)
        unpaired = len({e.frame for e in estimates}) > 1
        if any(e.df is None for e in estimates) or (rates and unpaired):
            return "mover"
        return self.design.default_test if tests_estimates(self.design) else "cluster-t"

    @cached_property
    def whole(self) -> float:
        """The value of a right answer, if every answer is right or wrong; else 0."""
        ends = next(iter(self.estimates.values())).ends
        if not ends or self.measurement.is_counted:
            return 0.0
        return effects.whole_of(*self.samples.values(), np.array(ends))

    @cached_property
    def samples(self) -> Samples:
        """The cases' values, or else the estimate alone."""
        if self.suite:
            return self.suite.samples
        if not self.values:
            return {name: np.array([e.value]) for name, e in self.estimates.items()}
        return {name: own[~np.isnan(own)] for name, own in self.values.items()}

    def compared(self, settings: Settings) -> Comparison:
        """Every pair, by `test`."""
        candidates = self._standings(settings)
        samples = {name: self.samples[name] for name in candidates.index}
        found = {pair: self.between(*pair) for pair in named_pairs([*samples], settings.baseline)}
        rows = {pair: self._row(*pair, each, settings) for pair, each in found.items()}
        pairs, grid = pair_table(rows, found, len(samples), settings), self.evidence.grid
        notes = (
            *self.evidence.estimate_notes,
            *self.design.cautions(int(candidates["n"].min())),
            *cautions.about_corrections(settings, len(pairs)),
            *cautions.about_rope(samples, settings.rope if self.values else None),
        )
        grid = replace(grid, treatment=f"{self.evidence.labelling.method} {grid.treatment}".strip())
        warnings = tuple(self._warnings([*samples]))
        comparison = Comparison(
            settings, None, candidates, pairs, samples, notes, warnings, grid, found
        )
        return self.suite.added_to(comparison) if self.suite else comparison

    def _standings(self, settings: Settings) -> pd.DataFrame:
        rows = [(e.value, *e.interval(1 - settings.alpha)) for e in self.estimates.values()]
        index = pd.Index(self.estimates, name="candidate")
        frame = pd.DataFrame(rows, index, ["estimate", "low", "high"])
        values, losses = self.samples.values(), frame["estimate"] * (1 if settings.minimize else -1)
        frame["mean"] = [own.mean() for own in values]
        frame["sd"] = [own.std(ddof=1) if len(own) > 1 else math.nan for own in values]
        frame["median"] = [np.median(own) for own in values]
        frame["rank"], frame["n"] = ranks(losses), self.evidence.sizes
        places = tie_groups(losses)
        return frame.iloc[sorted(range(len(frame)), key=lambda i: (places[i], index[i]))]

    def between(self, a: str, b: str) -> Difference:
        """What a − b might truly be."""
        if self.test == "mcnemar":
            return effects.share_difference(
                self.samples[a], self.samples[b], self.whole, paired=True
            )
        first, second = self.estimates[a], self.estimates[b]
        if self.design.paired and self.measurement.given and {a, b} & set(self._failed):
            # Or else one that fails on the hard cases would be compared on the easy ones alone.
            first, second = self.measurement.on_shared_cases(a, b) or (first, second)
        if None in (first.df, second.df) or self.test == "mover":
            return Recovered.of(first, second)
        return robust_difference(first, second)

    @cached_property
    def _failed(self) -> dict[str, tuple[int, int]]:
        if self.criterion.source == FAILURE_RATE:
            return {}
        counted = FAILURE_RATE in self.evidence.grid.metrics
        return failures(self.evidence.grid.table) if counted else self.evidence.uncounted_failures

    def _row(self, a: str, b: str, found: Difference, settings: Settings) -> Row:
        tally = _tally(self.values[a], self.values[b], self.design.paired) if self.values else ()
        if settings.test == "mcnemar":
            x, y = self.samples[a], self.samples[b]
            size = effects.proportion_size(x, y, settings.alpha, self.whole)
            return Row(mcnemar(x > 0, y > 0), size, tally)
        if isinstance(found, MeanDifference) and not found.error:
            # The same difference in every unit gets the sign test's p-value, as t would be x/0.
            gap = found.mean
            pvalue = min(1.0, 2 * 0.5 ** len(self.estimates[a].influence)) if gap else 1.0
            outcome = Outcome(settings.test, math.nan, pvalue, "exact", sign_of(gap))
            return Row(outcome, Size(gap, gap, gap, math.nan), tally)
        low, high = found.interval(settings.alpha)
        if ends := self.estimates[a].ends:
            low, high = max(low, ends[0] - ends[1]), min(high, ends[1] - ends[0])
        return Row(found.test(settings.test), Size(found.mean, low, high, math.nan), tally)

    def _warnings(self, names: list[str]) -> Iterator[str]:
        if doubted := [self.estimates[name].doubt for name in names if self.estimates[name].doubt]:
            yield f"But {doubted[0]}"
        if failed := self._failed:
            counts = (f"{n} in {failed[n][0]:,} of {failed[n][1]:,}" for n in names if n in failed)
            yield f"But this leaves out the rows that failed: {listing(counts, most=3)}."
            if self.design.paired:
                yield "Each pair is tested on the cases where both worked, if they have such."


def withholding_doubted(found: Comparison, differences: Differences) -> Comparison:
    """Without the winners that a second reading, or their own estimate, puts in doubt."""
    settings, column = found.settings, differences.column
    if found.pairs["better"].isna().all() and settings.rope is None:
        return found
    for reading in second_readings(differences.evidence):
        second, pvalues = Differences(reading.evidence, differences.design, column), []
        for (a, b), pvalue in zip(found.pairs.index, found.pairs["pvalue"], strict=True):
            grouped = pvalue <= settings.alpha and reading.matters(column, a, b)
            pvalues.append(max(pvalue, second.between(a, b).test("").pvalue if grouped else 0))
        adjusted = corrected(np.array(pvalues), len(found.candidates), settings)
        why = f"if {reading.grouping.condition}. {reading.grouping.remedy}"
        found = _withheld(found, ~at_least(settings.alpha, adjusted), why, adjusted)
        if settings.rope is not None:
            found = _with_chances_of(found, reading, second, settings.rope)
    if not differences.evidence.by_dataset:
        infinite = found.pairs["better"].isin(differences.measurement.infinite).to_numpy()
        found = _withheld(found, infinite, "to be trusted, as the better one's mean is infinite.")
    if settings.pair_test.measure != "estimate":
        return found
    # The interval of a percentile allows for its unseen tail already.
    doubted = [n for n, e in differences.estimates.items() if e.doubt and not e.growth_needed]
    return _withheld(found, found.pairs["better"].isin(doubted).to_numpy(), "with that doubt.")


def _with_chances_of(
    found: Comparison, reading: Reading, second: Differences, rope: float
) -> Comparison:
    """With the Bayesian test of the second reading, for the pairs to which that matters."""
    pairs, way = found.pairs.copy(), 1 if found.settings.minimize else -1
    if not (moved := [pair for pair in pairs.index if reading.matters(second.column, *pair)]):
        return found
    pairs.loc[moved, CHANCES] = [t_chances(second.between(*pair), rope)[::way] for pair in moved]
    warning = f"The probabilities are those that hold if {reading.grouping.condition}."
    return replace(found, pairs=pairs, _warnings=(*found._warnings, warning))


def _withheld(
    found: Comparison, lost: Flags, why: str, adjusted: Floats | None = None
) -> Comparison:
    pairs = found.pairs.copy()
    if not (lost := lost & pairs["better"].notna().to_numpy()).any():
        return found
    warning = f"The advantage of {favoured(pairs[lost])} would be significant, but is not {why}"
    pairs.loc[lost, "better"] = None
    if adjusted is not None:
        pairs.loc[lost, "adjusted"] = adjusted[lost]
    return replace(found, pairs=pairs, _warnings=(*found._warnings, warning))


def _tally(a: Floats, b: Floats, paired: bool) -> tuple[int, int, int]:
    has_a, has_b = ~np.isnan(a), ~np.isnan(b)
    if paired:
        has_a = has_b = has_a & has_b
    return effects.tally(a[has_a], b[has_b], paired=paired)
