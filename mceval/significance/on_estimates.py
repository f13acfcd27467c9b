"""A comparison of statistics that come with their own errors: those of cases, or stated means."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats, tie_groups
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Estimate
from mceval.estimates.estimation import case_values
from mceval.estimates.measured import Measured
from mceval.estimates.on_cases import measure_cases
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.significance import cautions, effects
from mceval.significance.bayes import DRAWS, t_chances
from mceval.significance.comparison import Comparison
from mceval.significance.differences import Difference, Recovered, robust_difference
from mceval.significance.effects import Size
from mceval.significance.outcome import Outcome, sign_of
from mceval.significance.pairs import Row, named_pairs, pair_table
from mceval.significance.ranks import ranks
from mceval.significance.samples import Samples
from mceval.significance.settings import Settings
from mceval.significance.signed_rank import mcnemar
from mceval.significance.t_tests import MeanDifference


class Contest:
    """The candidates' estimates of one criterion, and each case's value where it has one."""

    def __init__(self, measured: Measured, criterion: Criterion, design: Design) -> None:
        column = measured.grid.metrics.index(criterion.name)
        own = (estimates[column] for estimates in measured.estimates)
        self.measured, self.criterion, self.design = measured, criterion, design
        self.estimates = dict(zip(measured.grid.candidates, own, strict=True))
        self.values = case_values(measured, criterion)

    @property
    def is_plain(self) -> bool:
        """Whether it is a mean over independent cases, none of which a candidate lacks."""
        if not self.values or self.criterion.statistic != "mean" or self.design.unit != "case":
            return False
        gaps = [np.isnan(own) for own in self.values.values()]
        return not self.design.paired or all((own == gaps[0]).all() for own in gaps)

    @cached_property
    def test(self) -> str:
        """The test that fits."""
        estimates = self.estimates.values()
        if self.is_plain and self.design.paired and self._whole:
            return "mcnemar"
        rates = [e.influence.size or e.value in e.ends for e in estimates if e.ends]
        lopsided = any(e.df is None for e in estimates) or (any(rates) and not self.measured.shared)
        return "mover" if lopsided else self.design.default_test

    @cached_property
    def _whole(self) -> float:
        """The value of a right answer, if every answer is right or wrong; else 0."""
        ends = next(iter(self.estimates.values())).ends
        return effects.whole_of(*self.samples.values(), np.array(ends)) if ends else 0.0

    @cached_property
    def samples(self) -> Samples:
        """The cases' values, or else the estimate alone."""
        if not self.values:
            return {name: np.array([e.value]) for name, e in self.estimates.items()}
        return {name: own[~np.isnan(own)] for name, own in self.values.items()}

    def usual_settings(self, baseline: str | None) -> Settings:
        """Those of `compare`, where nothing else is asked for."""
        c = self.criterion
        chosen = (c.name, c.goal == "min", self.design, self.test, "none", "holm", 0.05, baseline)
        subject = "" if c.title == c.name else c.title
        return Settings(*chosen, None, "drop", DRAWS, 0, statistic=c.statistic, subject=subject)

    def compared(self, settings: Settings) -> Comparison:
        """Every pair, by `test`."""
        candidates, samples = self._standings(settings), self.samples
        names = named_pairs(list(candidates.index), settings.baseline)
        found = {(a, b): self.difference(a, b) for a, b in names}
        rows = [self._row(a, b, found[a, b], settings) for a, b in names]
        rope = settings.rope
        chances = [] if rope is None else [t_chances(each, rope) for each in found.values()]
        pairs = pair_table(names, rows, chances, len(candidates), settings)
        notes = (
            *self.measured.grid.notes,
            *self.measured.doubt_notes(),
            *self.design.cautions(int(candidates["n"].min())),
            *cautions.about_corrections(settings, len(pairs)),
            *(cautions.about_rope(samples, rope) if rope and self.values else ()),
        )
        ordered = {name: samples[name] for name in candidates.index}
        treatment = f"{self.measured.method} {self.measured.grid.treatment}".strip()
        warnings = tuple(self._warnings(list(candidates.index)))
        return Comparison(
            settings, None, candidates, pairs, ordered, notes, treatment, found, warnings
        )

    def _standings(self, settings: Settings) -> pd.DataFrame:
        rows = [(e.value, *e.interval(1 - settings.alpha)) for e in self.estimates.values()]
        index = pd.Index(self.estimates, name="candidate")
        frame = pd.DataFrame(rows, index, ["estimate", "low", "high"])
        values, losses = self.samples.values(), frame["estimate"] * (1 if settings.minimize else -1)
        frame["mean"] = [own.mean() for own in values]
        frame["sd"] = [own.std(ddof=1) if len(own) > 1 else math.nan for own in values]
        frame["median"] = [np.median(own) for own in values]
        frame["rank"], frame["n"] = ranks(losses), self.measured.units or 1
        places = tie_groups(losses)
        return frame.iloc[sorted(range(len(frame)), key=lambda i: (places[i], index[i]))]

    def difference(self, a: str, b: str) -> Difference:
        """What a − b might truly be."""
        if self.test == "mcnemar":
            return effects.share_difference(
                self.samples[a], self.samples[b], self._whole, paired=True
            )
        first, second = self._where_both_worked(a, b) or (self.estimates[a], self.estimates[b])
        way = (
            Recovered.of
            if None in (first.df, second.df) or self.test == "mover"
            else robust_difference
        )
        return way(first, second, self.measured.shared)

    @cached_property
    def _failed(self) -> dict[str, tuple[int, int]]:
        return {} if self.criterion.source == FAILURE_RATE else failures(self.measured.grid.table)

    def _where_both_worked(self, a: str, b: str) -> list[Estimate]:
        """Or else one that fails on the hard cases would be compared on the easy ones alone."""
        if not (self.design.paired and {a, b} & set(self._failed)):
            return []
        table = self.measured.grid.measured()
        rows = table[table["candidate"].isin([a, b]) & (table[FAILURE_RATE] != 1)]
        try:
            found = measure_cases(rows, [self.criterion], "drop", None)
        except InputError:  # they share too few
            return []
        own = dict(zip(found.grid.candidates, found.estimates, strict=True))
        return [own[a][0], own[b][0]] if len(own) == 2 and found.shared else []

    def _row(self, a: str, b: str, found: Difference, settings: Settings) -> Row:
        tally = _tally(self.values[a], self.values[b], self.design.paired) if self.values else ()
        if settings.test == "mcnemar":
            x, y = self.samples[a], self.samples[b]
            size = effects.proportion_size(x, y, settings.alpha, self._whole)
            return Row(mcnemar(x > 0, y > 0), size, tally)
        if isinstance(found, MeanDifference) and not found.error:
            return Row(_unvarying(self.estimates[a], found, settings), _point(found.mean), tally)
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


def _tally(a: Floats, b: Floats, paired: bool) -> tuple[int, int, int]:
    has_a, has_b = ~np.isnan(a), ~np.isnan(b)
    if paired:
        has_a = has_b = has_a & has_b
    return effects.tally(a[has_a], b[has_b], paired=paired)


def _unvarying(a: Estimate, found: MeanDifference, settings: Settings) -> Outcome:
    """The same difference in every unit: the sign test's p-value, as t would be x/0."""
    units = len(a.influence) if found.mean else 0
    outcome = Outcome(settings.test, math.nan, min(1.0, 2 * 0.5**units), "exact")
    return replace(outcome, direction=sign_of(found.mean))


def _point(value: float) -> Size:
    return Size(value, value, value, math.nan)
