"""The field of candidates: results and criteria, checked against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats, at_least, equal
from mceval.base.typable import typable, typed
from mceval.base.words import distinct_numbers, listing, number
from mceval.criteria.criterion import LARGEST, Criterion
from mceval.criteria.scale import Scale
from mceval.estimates.binding import bind
from mceval.estimates.bounds import check_units, doubtful_goals
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.suite import Suite
from mceval.estimates.measured import Measured
from mceval.estimates.on_cases import measure_cases
from mceval.estimates.on_runs import measure_runs
from mceval.estimates.on_suite import measure_suite
from mceval.estimates.threshold import Threshold, checked
from mceval.results.cases import has_cases
from mceval.results.grid import Grid, Missing
from mceval.results.table import Codes, unit_of


@dataclass(frozen=True)
class Violation:
    """A limit that a candidate's mean breaks. `dataset` is "" unless there are several.

    `filled` says that the mean rests on gaps that were filled in, and not on measurements alone.
    """

    criterion: str
    value: float
    limit: float
    dataset: str = ""
    filled: bool = False

    @property
    def by(self) -> float:
        """How far the value is from the limit, in the criterion's units."""
        return abs(self.value - self.limit)

    def __str__(self) -> str:
        value, limit = distinct_numbers(self.value, self.limit)
        side = "above" if self.value > self.limit else "below"
        place = f" on {self.dataset}" if self.dataset else ""
        place += ", with its gaps filled in" if self.filled else ""
        return f"{self.criterion} {value} is {number(self.by)} {side} the limit {limit}{place}"

    def to_dict(self) -> dict[str, object]:
        return {**vars(self), "dataset": self.dataset or None, "by": self.by}


@dataclass(frozen=True, eq=False)
class Field:
    """A complete grid, its means (data sets × candidates × criteria), and their scale.

    `means` are the criteria's statistics, which need not be means.
    """

    grid: Grid
    means: Floats
    filled: Flags  # the means that rest on a filled gap
    scale: Scale
    notes: tuple[str, ...]
    measured: Measured
    doubts: tuple[str, ...]  # the notes on goals and units
    units: Mapping[str, str]  # by criterion; "" where the results state none

    def named(self, chosen: Flags) -> tuple[str, ...]:
        """The candidates that a mask picks, sorted by name."""
        return tuple(sorted(compress(self.grid.candidates, chosen)))

    def cells(self) -> Codes:
        """For each row, the place of its mean in data sets × candidates, flattened."""
        table, candidates = self.grid.table, self.grid.candidates
        places = pd.Index(candidates).get_indexer(pd.Index(table["candidate"]))
        if "dataset" not in table:
            return places
        datasets = pd.Index(self.grid.datasets).get_indexer(pd.Index(table["dataset"]))
        return datasets * len(candidates) + places

    def earned(self) -> Floats:
        """The merits that CEF adds up: as `means`, normalized, and 0 wherever a limit is broken."""
        return self.scale.merit(self.means) * self.scale.qualifies(self.means)[..., None]

    def violations(self) -> dict[str, tuple[Violation, ...]]:
        """The limits that each candidate breaks."""
        candidates, datasets = self.grid.candidates, self.grid.datasets
        found: dict[str, list[Violation]] = {name: [] for name in candidates}
        for d, c, m in np.argwhere(~self.scale.meets(self.means)):
            value, limit = float(self.means[d, c, m]), float(self.scale.limit[m])
            place = datasets[d] if len(datasets) > 1 else ""
            broken = Violation(
                self.grid.metrics[m], value, limit, place, bool(self.filled[d, c, m])
            )
            found[candidates[c]].append(broken)
        return {name: tuple(broken) for name, broken in found.items()}

    def nearest_miss(self) -> str:
        """Who breaks the limits by the least, and all the limits that would let it qualify."""
        shortfall = self.scale.shortfall(self.means).mean(axis=0)
        first, *rest = self.named(equal(shortfall, shortfall.min()))
        broken, relaxed = self.violations()[first], []
        for criterion in self.scale.criteria:
            if values := [miss.value for miss in broken if miss.criterion == criterion.name]:
                worst = criterion.sign * min(criterion.sign * value for value in values)
                end = criterion.range[:: criterion.sign][0] if criterion.range else None
                limit = typable(worst, -criterion.sign * np.inf if end is None else end)
                relaxed.append(f"on {criterion.name} to {typed(limit)}")
        where = " everywhere" * (len(self.means) > 1)
        level = f" {listing(rest, most=3)} came as near." if rest else ""
        return (
            f"The nearest miss is {first}: {summarize(broken)}. To let it qualify{where}, relax "
            f"the limit {listing(relaxed, most=len(relaxed))}.{level}"
        )


def summarize(violations: Sequence[Violation]) -> str:
    """The violations in one line. Of many on one criterion, only the worst is given in full."""
    parts = []
    for criterion in dict.fromkeys(broken.criterion for broken in violations):
        same = [broken for broken in violations if broken.criterion == criterion]
        worst, *rest = sorted(same, key=lambda broken: -broken.by)
        elsewhere = listing((broken.dataset for broken in rest), most=2)
        parts.append(f"{worst} (also broken on {elsewhere})" if rest else str(worst))
    return "; ".join(parts)


def assemble(
    table: pd.DataFrame,
    criteria: Sequence[Criterion],
    *,
    missing: Missing = "error",
    design: Design | None = None,
    threshold: Threshold = None,
) -> Field:
    """Find each criterion's column, fill or refuse the gaps, and settle the ranges."""
    table, bound = bind(table, criteria)
    threshold = checked(threshold, table)
    measured = measure(table, bound, design, missing, threshold)
    grid, means = measured.grid, measured.means
    scale = Scale.of(bound, means)
    _check_ranges(grid, means, scale)
    by_column = [replace(c, name=c.source) for c in bound]
    doubts = doubtful_goals(table, by_column) + check_units(table, by_column, means)
    notes = grid.notes + doubts + _range_notes(bound, means) + _target_notes(grid, means, scale)
    units = {c.name: unit_of(table, c.source) for c in bound}
    return Field(grid, means, measured.filled, scale, notes, measured, doubts, units)


def measure(
    table: pd.DataFrame,
    criteria: Sequence[Criterion],
    design: Design | None,
    missing: Missing,
    threshold: Threshold,
) -> Measured:
    """The statistics of criteria that are spelled as the columns are."""
    if has_cases(table):
        return measure_cases(table, criteria, missing, threshold)
    if isinstance(design, Suite):
        return measure_suite(table, criteria, missing, design)
    return measure_runs(table, criteria, missing, design is not None and design.shares_runs)


def _check_ranges(grid: Grid, means: Floats, scale: Scale) -> None:
    for _, c, m in np.argwhere(np.abs(means) > LARGEST)[:1]:
        raise InputError(
            f"The mean {grid.metrics[m]} of {grid.candidates[c]} is beyond ±{LARGEST:g}, too large "
            "to compute with. If it stands for a failure, leave the cell empty."
        )
    for d, c, m in np.argwhere(~(at_least(means, scale.low) & at_least(scale.high, means)))[:1]:
        low, high = scale.low[d, 0, m], scale.high[d, 0, m]
        value, _ = distinct_numbers(means[d, c, m], np.clip(means[d, c, m], low, high))
        place = f" on {grid.datasets[d]}" if grid.datasets[d] else ""
        what = f"The mean {grid.metrics[m]}" if scale.criteria[m].is_mean else grid.metrics[m]
        raise InputError(
            f"{what} of {grid.candidates[c]}{place} is {value}, outside the "
            f"criterion's range [{low:g}, {high:g}]. Check the units (percent or fraction?), "
            "or widen the range."
        )


def _target_notes(grid: Grid, means: Floats, scale: Scale) -> tuple[str, ...]:
    notes, on_target = [], equal(means, scale.target)
    past = (scale.sign * means > scale.sign * scale.target) & ~on_target
    short_of_1 = np.asarray((on_target & (scale.merit(means) < 1)).any(axis=0))
    for m, name in enumerate(scale.names):
        if means.shape[1] > 1 and past[..., m].all():
            notes.append(
                f"Every candidate is past the target of {name}, {scale.target[m]:g}, so it "
                "separates nobody. Is the target in the units of the results?"
            )
        if level := listing(compress(grid.candidates, short_of_1[:, m])):
            notes.append(
                f"Exactly on the target of {name}: {level}. Only a better value counts as 1; "
                "ease the target a little if that one should."
            )
    return tuple(notes)


def _range_notes(criteria: Sequence[Criterion], means: Floats) -> tuple[str, ...]:
    free = [c.name for c in criteria if c.range is None and c.weight > 0]
    if not free:
        return ()
    where = " on each data set" if len(means) > 1 else ""
    alone = " With one candidate, that gives it 1." if means.shape[1] == 1 else ""
    return (
        f"No range is stated for {listing(free)}, so the candidates' own lowest and highest "
        f"means{where} serve: scores then depend on who else is in the table.{alone}",
    )
