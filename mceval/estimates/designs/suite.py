"""A fixed suite of data sets or tasks, on each of which the runs vary (Agarwal et al., 2021)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self, final

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.notes import Kind, Note
from mceval.base.options import COLUMN, option, reading
from mceval.base.words import counted
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design, Grouping
from mceval.estimates.designs.resampled import Resampled
from mceval.estimates.designs.runs import FEW_RUNS, datasets_in
from mceval.estimates.sample import Samples
from mceval.estimates.strata import stratify
from mceval.results.grid import Goal, Grid, Missing

SEEDS_MATTER = 0.15  # this level trades false winners under a shift against power without one
UNLIKE = 10  # times that the typical value of one data set may be that of another


@final
class Suite(Design, name="suite"):
    """No table can show that its data sets are all that matter, so this design must be stated."""

    counting = "of each candidate on each data set"
    default_test = "stratified-t"
    why_that_test = "we took only the runs within each data set as a sample"

    @property
    def unit(self) -> str:
        return "split" if self.overlap else "run"

    @property
    def paired(self) -> bool:
        """The candidates share the splits of a data set, but a seed means nothing to another."""
        return bool(self.overlap)

    @classmethod
    def stated(cls, table: pd.DataFrame, test_fraction: float | None) -> Self:
        count, repeated = datasets_in(table)
        if count == 1:
            raise InputError(
                f"{option('design', 'suite')} needs several data sets or tasks, and these results "
                f"have one. Name their column with {reading(dataset=COLUMN)}, or state another "
                "design: paired or independent."
            )
        if not repeated:
            raise InputError(
                f"{option('design', 'suite')} needs several runs on each data set, as nothing else "
                "varies in it. Leave it out, to take the data sets as a sample."
            )
        splits = Resampled.shown_by(table, test_fraction)
        reason = f"the {counted(count, 'data set')} were stated to be a fixed suite"
        return cls("suite", reason, splits.overlap if splits else 0.0)

    def complete(self, table: pd.DataFrame, goals: Mapping[str, Goal], missing: Missing) -> Grid:
        grid = super().complete(table, goals, missing)
        sizes = grid.table.groupby(["candidate", "dataset"], sort=False).size()
        if len(too_few := sizes.index[sizes < 2]):
            candidate, dataset = too_few[0]
            raise InputError(
                f"{candidate} has one run on {dataset}, which cannot show how much it varies there "
                f"({counted(len(too_few), 'pair')} of candidate and data set in all). Add runs, or "
                f"leave {option('design', 'suite')} out. {grid.treatment}".strip()
            )
        return grid

    def refusal(self, criterion: Criterion, table: pd.DataFrame) -> str:
        """A mean takes one scale, which raw scores of different tasks seldom share."""
        if not criterion.is_mean or criterion.range or criterion.values is not None:
            return super().refusal(replace(criterion, worst_of=None, min_group=1), table)
        column = table[criterion.source].where(np.isfinite(table[criterion.source]))
        means = column.groupby([table["dataset"], table["candidate"]]).mean()
        gains = criterion.sign * means.unstack().dropna()
        sizes = gains.abs().max(axis=1)
        large = sizes > UNLIKE * sizes.median()
        if not large.any():
            return ""
        leader, rival = gains.mean().idxmax(), gains[~large].mean().idxmax()
        if (wins := int((gains[rival] > gains[leader]).sum())) <= len(gains) / 2:
            return ""
        return (
            f"{criterion.source} is over {UNLIKE} times as large on {sizes.idxmax()} as on most "
            f"data sets, so {leader} has the best mean although {rival} is better on {wins} of "
            f"{len(gains)}. Normalize each data set, take the statistic iqm, or leave "
            f"{option('design')} out. If they do share a scale, state its range."
        )

    def about_criterion(self, criterion: Criterion, grid: Grid) -> list[Note]:
        rows, column = grid.table, criterion.source
        low, high = rows[column].abs().groupby(rows["dataset"]).max().quantile([0.1, 0.9])
        if criterion.worst_of or criterion.range or not 0 < UNLIKE**2 * low < high:
            return []
        note = (
            f"{column} is over {UNLIKE**2} times as large on some data sets as on others, so a few "
            "of them decide. If they are on different scales, normalize each first."
        )
        return [Note(note, Kind.QUESTION)]

    def groupings(self, grid: Grid, given: pd.DataFrame) -> list[Grouping]:
        """One trained model may have met every data set, so that its seed shifts them all."""
        if self.overlap or "run" not in grid.table:
            return []
        runs = grid.table.groupby("candidate")["run"].nunique().min()
        if runs == grid.table["candidate"].value_counts().min():  # no seed comes twice
            return []
        samples = stratify(grid.table, 0.0, as_wholes=True)
        condition = "a seed shifts all data sets together, as it seems to"
        remedy = (
            "More seeds would settle it. If each data set has runs of its own, name them apart."
        )
        return [Grouping("run", runs, samples, SEEDS_MATTER, condition, remedy)]

    def samples(self, grid: Grid) -> Samples:
        return stratify(grid.table, self.overlap)

    def sizes(self, grid: Grid, samples: Samples) -> list[int]:
        runs = grid.table.groupby(["candidate", "dataset"]).size()
        return list(runs.groupby("candidate").min()[list(samples)])

    def over(self, n: int, grid: Grid) -> str:
        sizes = grid.table.groupby(["candidate", "dataset"]).size()
        some = counted(n, self.unit) + (" or more" if sizes.max() > n else "")
        return f"over {some} on each of {grid.table['dataset'].nunique():,} fixed data sets"

    def how_drawn(self, n: int) -> str:
        return (
            f"Each statistic was taken over all of a candidate's {self.unit}s, with equal weight "
            "for each data set of the suite (Agarwal et al., 2021). It was drawn with the variance "
            f"of the {self.unit}s within the data sets, at least {n:,} on each"
            + (", corrected for overlap as by Nadeau and Bengio." if self.overlap else ".")
        )

    def cautions(self, n: int) -> list[Note]:
        scope = (
            f"The intervals are for new {self.unit}s on these data sets, and say nothing of other "
            "data sets."
        )
        few = f"With only {n} {self.unit}s on a data set, a rare kind of failure may not be seen."
        return [Note(scope), Note(few, Kind.FEW_UNITS)] if n < FEW_RUNS else [Note(scope)]
