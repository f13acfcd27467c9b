"""What the results show of every candidate on every criterion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from mceval.base.notes import Kind, Note
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.criteria.violation import Violation
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Ends, Estimates
from mceval.estimates.measurement import Measurement, cells_of
from mceval.estimates.pairing import on_common_units
from mceval.estimates.threshold import Labelling
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.facts import facts_of
from mceval.results.grid import Grid
from mceval.results.table import Codes, unit_of


@dataclass(frozen=True, eq=False)
class Evidence:
    """A measurement of each criterion. Nothing is estimated until it is asked for.

    If the criteria come from several tables, each is one of the `parts`, with its own design. The
    other attributes then describe the main one.

    Attributes:
        design: None where the values are taken as they were observed.
        given: The rows before any gaps were dealt with.
        grid: The rows that were used.
        datasets: Those that are each scored alone; one, unless there are several such.
        sizes: How many units each candidate has.
        notes: What to know about the rows and the criteria.
    """

    design: Design | None
    given: pd.DataFrame
    grid: Grid
    datasets: list[str]
    sizes: list[int]
    measurements: Sequence[Measurement]
    labelling: Labelling
    notes: tuple[Note, ...]
    parts: tuple["Evidence", ...] = ()

    @property
    def experiments(self) -> tuple["Evidence", ...]:
        """The evidence of each table."""
        return self.parts or (self,)

    def on(self, column: int) -> "Evidence":
        """That of one criterion alone, with the rows and the design that it rests on."""
        measurement = self.measurements[column]
        part = next(each for each in self.experiments if measurement.criterion in each.criteria)
        return replace(part, measurements=[measurement])

    @property
    def unit(self) -> str:
        """That of its first criterion, unless the criterion's name says it already."""
        criterion = self.criteria[0]
        unit, name = unit_of(self.given, criterion.source), criterion.called.casefold()
        is_said = f"({unit.casefold()})" in name or name.endswith(unit.casefold())
        return "" if is_said or criterion.per else unit

    @property
    def over(self) -> str:
        """What the estimates were taken over, for a caption."""
        return listing(
            design.over(part.n, part.grid)
            + (f" for {listing(c.called for c in part.criteria)}" if self.parts else "")
            for part in self.experiments
            if (design := part.design)
        )

    @property
    def source(self) -> str:
        """What to call its table: the file's name, or else by its criteria."""
        name = facts_of(self.given).source
        return name if "." in name else f"the results for {listing(self.scale.names, 3)}"

    @cached_property
    def candidates(self) -> list[str]:
        return self.grid.candidates

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(measurement.criterion for measurement in self.measurements)

    @property
    def n(self) -> int:
        """The number of units; the fewest, where the candidates differ."""
        return min(self.sizes)

    @property
    def by_dataset(self) -> bool:
        return len(self.datasets) > 1

    @cached_property
    def means(self) -> Floats:
        """Data sets × candidates × criteria: the observed statistics, which need not be means."""
        values = (measurement.values for measurement in self.measurements)
        return np.stack(np.broadcast_arrays(*values), axis=-1)

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.criteria, self.means)

    @cached_property
    def estimates(self) -> Estimates:
        """Candidates × criteria; with several data sets, of the mean over them."""
        if self.parts:
            return list(zip(*on_common_units(self.measurements), strict=True))
        return list(zip(*(each.estimates for each in self.measurements), strict=True))

    @cached_property
    def intervals(self) -> Floats:
        """(low, high) × candidates × criteria: the central 95% of each estimate."""
        return np.moveaxis(np.array([[e.interval() for e in own] for own in self.estimates]), 2, 0)

    @cached_property
    def steady(self) -> Flags:
        """Candidates × criteria: the values that nothing shows to vary."""
        return np.array([[estimate.is_steady for estimate in own] for own in self.estimates])

    @cached_property
    def rate_ends(self) -> dict[int, Ends]:
        """For each criterion that is a rate, by its place, the lowest and highest it can be."""
        return {m: ends for m, each in enumerate(self.measurements) if (ends := each.ends)}

    @property
    def perfect(self) -> Flags:
        """Candidates × criteria: the rates that were observed at one of their ends."""
        return np.array([[e.value in (e.ends or ()) for e in own] for own in self.estimates])

    @cached_property
    def filled(self) -> Flags:
        """As `means`: those that rest on more values than were measured."""
        filled = np.zeros(self.means.shape, dtype=bool)
        for m, criterion in enumerate(self.criteria):
            own, column = self.on(m), criterion.source
            if own.grid.treatment and criterion.values is None and column in own.given:
                used = own._count_finite(own.grid.table, column)
                filled[..., m] = used > own._count_finite(own.given, column)
        return filled

    @cached_property
    def doubts(self) -> dict[str, list[str]]:
        """What the samples cannot show, each with the candidates that it is about."""
        found: dict[str, list[str]] = {}
        for measurement in self._estimated:
            for name, estimate in zip(self.candidates, measurement.estimates, strict=True):
                if estimate.doubt:
                    found.setdefault(estimate.doubt, []).append(name)
        return found

    @property
    def design_notes(self) -> list[Note]:
        """What to know of samples of these designs and sizes."""
        return [note for p in self.experiments if p.design for note in p.design.cautions(p.n)]

    @property
    def estimate_notes(self) -> list[Note]:
        """The remarks on the estimates, and the doubts."""
        within = (on_one for each in self._estimated for on_one in each.within)
        remarks = dict.fromkeys(e.remark for on_one in within for e in on_one if e.remark)
        return [Note(remark) for remark in remarks] + [
            Note(f"For {listing(names, most=3)}, {doubt}", Kind.ESTIMATE)
            for doubt, names in self.doubts.items()
        ]

    @cached_property
    def uncounted_failures(self) -> dict[str, tuple[int, int]]:
        """By candidate: how many of its rows failed and play no part, and of how many."""
        found: dict[str, tuple[int, int]] = {}
        for grid in (part.grid for part in self.experiments):
            uncounted = FAILURE_RATE in grid.table and FAILURE_RATE not in grid.metrics
            if uncounted and grid.table.reindex(columns=list(grid.metrics)).isna().any(axis=None):
                found |= failures(grid.table)
        return found

    @property
    def treatment(self) -> str:
        """What was done about gaps, if anything."""
        return " ".join(filter(None, (part.grid.treatment for part in self.experiments)))

    def named(self, chosen: Flags) -> tuple[str, ...]:
        """The candidates that a mask picks, sorted by name."""
        return tuple(sorted(compress(self.candidates, chosen)))

    def earned(self) -> Floats:
        """The merits that CEF adds up: as `means`, normalized, and 0 wherever a limit is broken."""
        return self.scale.merit(self.means) * self.scale.qualifies(self.means)[..., None]

    @cached_property
    def violations(self) -> dict[str, tuple[Violation, ...]]:
        """The limits that each candidate breaks."""
        found: dict[str, list[Violation]] = {name: [] for name in self.candidates}
        names, limits = self.scale.names, self.scale.nearest_limit(self.means)
        for d, c, m in np.argwhere(~self.scale.meets(self.means)):
            value, limit = float(self.means[d, c, m]), float(limits[d, c, m])
            place = self.datasets[d] if self.by_dataset else ""
            filled, label = bool(self.filled[d, c, m]), self.criteria[m].label
            broken = Violation(names[m], value, limit, place, filled, label)
            found[self.candidates[c]].append(broken)
        return {name: tuple(broken) for name, broken in found.items()}

    @property
    def _estimated(self) -> list[Measurement]:
        """Without a design, a mean needs no estimate."""
        return [each for each in self.measurements if self.design or not each.criterion.is_mean]

    def _count_finite(self, table: pd.DataFrame, column: str) -> Codes:
        """Data sets × candidates."""
        cells = cells_of(table, self.datasets, self.candidates)
        known = np.isfinite(table[column].to_numpy(dtype=float)) & (cells >= 0)
        counts = np.bincount(cells[known], minlength=len(self.datasets) * len(self.candidates))
        return counts.reshape(len(self.datasets), -1)
