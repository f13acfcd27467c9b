"""One look at the rows so far: draws of what the running candidates' statistics might truly be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, cast, get_args

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, TooFewError, UnitsError, choose
from mceval.base.options import Blank, option
from mceval.base.tolerance import Floats, equal
from mceval.criteria.criterion import Criterion
from mceval.criteria.settings import Settings
from mceval.decision.posterior import stated_ranges, within_range
from mceval.decision.racing.calls import KEYS
from mceval.decision.racing.schedule import Schedule, as_name, column_of
from mceval.estimates.binding import bind, named_statistic
from mceval.estimates.draws import JointDraws
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import gather
from mceval.estimates.readings import second_readings
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE
from mceval.results.grid import Missing
from mceval.results.read import read_results
from mceval.results.reader.layout import listed
from mceval.results.table import folded

DESIGNS = ("cases", "paired", "independent", "resampled")
READING = ("truth", "positive", "failed", "keep", "percent")
UNSEEN = 2.0  # how many standard deviations out a case that was not yet met is taken to lie


@dataclass(frozen=True, eq=False)
class Look:
    """What the rows so far show.

    Attributes:
        draws: Draws × candidates × criteria.
        steady: Whether some measured value has never varied.
        broken: The candidates that cannot be measured, as every row of theirs failed.
    """

    evidence: Evidence
    draws: Floats
    steady: bool
    broken: list[str]

    @property
    def may_spike(self) -> bool:
        """Whether one rare case could move some mean by any amount."""
        rates, criteria = self.evidence.rate_ends, self.evidence.criteria
        return any(
            c.values is None and c.statistic == "mean" and column not in rates
            for column, c in enumerate(criteria)
        )


@dataclass(eq=False)
class InterimAnalysis:
    """Reads the rows as `decide` would. Whatever can be checked before paying is checked here."""

    criteria: Sequence[Criterion]
    names: Sequence[str]
    schedule: Schedule
    settings: Settings

    def __post_init__(self) -> None:
        design, missing = self.settings.get("design"), self.settings.get("missing", "error")
        self.design = design and choose(design, DESIGNS, "design for a race called")
        self.missing = cast(Missing, choose(missing, get_args(Missing), "way to treat gaps called"))
        self.test_fraction = self.settings.get("test_fraction")
        if not isinstance(self.settings.get("failed", ""), str):
            raise InputError(f"A race takes the name of one column as {option('failed')}.")
        if self.test_fraction is not None and self.design not in (None, "resampled"):
            raise InputError(
                f"{option('test_fraction')} describes {option('design', 'resampled')}, not "
                f"{self.design}. Leave one of them out."
            )
        self.groups: dict[str, dict[str, str]] = {}
        self.criteria = [self._fixed(criterion, self.names) for criterion in self.criteria]

    def _fixed(self, criterion: Criterion, names: Sequence[str]) -> Criterion:
        """The criterion, made to mean the same whoever is left and however few the cases."""
        named_statistic(criterion)
        if criterion.values is not None:
            table, _ = bind(pd.DataFrame({"candidate": names}), [criterion])
            return replace(criterion, values=dict(zip(names, table[criterion.name], strict=True)))
        if criterion.worst_of is None:
            return criterion
        if (column := column_of(self.schedule.fields, criterion.worst_of)) is None:
            raise InputError(
                f"Criterion {criterion.name!r}: the worst {criterion.worst_of} may be one that the "
                f"race has not met. Give {option('cases')} as a DataFrame with that column."
            )
        groups = pd.Series(column, self.schedule.names).dropna().map(as_name)
        groups = groups[groups.map(groups.value_counts()) >= criterion.min_group]
        if groups.empty:
            raise InputError(
                f"No group of {criterion.worst_of} has {criterion.min_group:,} cases. Lower "
                "min_group."
            )
        name = f"{criterion.worst_of} of {criterion.name}"
        self.groups[name] = {str(case): f"{group} " for case, group in groups.items()}
        return replace(criterion, worst_of=name, min_group=1)

    def look(self, rows: pd.DataFrame, draws: int, rng: np.random.Generator) -> Look:
        """Raises `TooFewError` while some criterion cannot be measured yet."""
        names = set(rows["candidate"])
        criteria = [
            replace(c, values={name: c.values[name] for name in names}) if c.values else c
            for c in self.criteria
        ]
        table, design = self._table(rows)
        failed = failures(table)
        hopeless = [name for name, (some, rows) in failed.items() if some == rows]
        # A race cannot stop to ask how failed rows count, and they must improve nobody.
        uncounted = all(folded(c.source) != FAILURE_RATE for c in criteria)
        as_worst = uncounted and self.missing == "error" and len(failed) > len(hopeless)
        measure = partial(
            gather,
            table,
            design=design,
            test_fraction=self.test_fraction,
            missing="worst" if as_worst else self.missing,
            threshold=self.settings.get("threshold"),
        )
        try:
            evidence = measure(criteria)
        except UnitsError:
            raise
        except InputError:
            # On few cases an AUC may fall below 0.5 by chance. Wrong units are still refused.
            evidence = measure([replace(c, range=None) for c in criteria])
            if _out_of_range(evidence, criteria):
                raise
        for reading in second_readings(evidence):
            claims = product(range(len(criteria)), evidence.candidates)
            if any(reading.matters(column, name) for column, name in claims):
                evidence = reading.evidence
        means = JointDraws(evidence.estimates)(draws, rng)
        steady = equal(means.min(axis=0), means.max(axis=0))
        measured = [criterion.values is None for criterion in criteria]
        broken = [name for name in hopeless if as_worst or name not in evidence.candidates]
        return Look(evidence, _apart(evidence, means, rng), bool(steady[:, measured].any()), broken)

    def _table(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
        key, schedule = next(key for key in KEYS if key in rows), self.schedule
        asked = any(folded(c.source) == FAILURE_RATE for c in self.criteria)
        marked = "failed" in rows or (asked and FAILURE_RATE not in rows)
        more: dict[str, Any] = {"failed": "failed"} if marked else {}
        more |= {name: self.settings[name] for name in READING if name in self.settings}
        if "failed" in more and folded(more["failed"]) not in map(folded, rows.columns):
            rows = rows.assign(**{more["failed"]: False})  # records may name it only if one fails
        more["keep"] = [*rows["candidate"].unique(), *listed(more.get("keep"))]
        if more.get("failed") in more["keep"]:
            del more["failed"]
        sized = key != "case" and {"n_train", "n_test"} <= set(map(folded, rows.columns))
        stated = self.design == "resampled" or self.test_fraction is not None
        if stated or (self.design is None and (sized or (key != "case" and "fold" in rows))):
            if schedule.clusters or self.groups:
                raise InputError(
                    f"Splits of one data set take no {option('cluster')} and no worst_of."
                )
            if not sized and self.test_fraction is None and key != "run":
                raise InputError(
                    "Splits of one data set overlap, and the rows do not say how far. Add "
                    f"{option('test_fraction', Blank('F'))}, or return n_train and n_test."
                )
            runs = rows.rename(columns={key: "run"})
            return read_results(runs, candidate="candidate", run="run", **more), "resampled"
        # Runs are read as cases too, which is valid whether or not a seed pairs them.
        rows = rows.rename(columns={key: "case"})
        for name, groups in self.groups.items():
            rows[name] = rows["case"].map(groups)
            if rows[name].nunique() < len(set(groups.values())):
                raise TooFewError(f"Some {name.split(' of ')[0]} has had no case yet.")
        if schedule.clusters:
            rows["cluster"] = rows["case"].map(pd.Series(schedule.clusters, schedule.names))
            more["cluster"] = "cluster"
        truth = folded(more.get("truth", "truth"))
        if any(folded(name) == truth and rows[name].nunique() < 2 for name in rows.columns):
            raise TooFewError("The cases so far all have the same true label.")
        return read_results(rows, candidate="candidate", case="case", **more), "cases"


def _out_of_range(evidence: Evidence, criteria: Sequence[Criterion]) -> bool:
    """Whether some statistic is further outside its stated range than chance explains."""
    low, high = evidence.intervals
    least, most = stated_ranges(criteria)
    means = evidence.means[0]
    everyone = ((means < least) | (means > most)).all(axis=0)
    return bool(everyone.any() or ((2 * high - means < least) | (2 * low - means > most)).any())


def _apart(evidence: Evidence, means: Floats, rng: np.random.Generator) -> Floats:
    """Candidates that agreed on every case so far may differ on the next.

    `decide` draws them as one. Here each gets noise of its own, as large as one unusual case would
    make; and perfect rates, which show nothing of how they go together, are drawn alone.
    """
    n, perfect, ends = evidence.n, evidence.perfect, evidence.rate_ends
    for c, m in np.argwhere(perfect):
        means[:, c, m] = rng.permutation(means[:, c, m])
    low, high = np.quantile(means[:500], [0.16, 0.84], axis=0)
    noise = UNSEEN * (high - low) / 2 / np.sqrt(n)
    for m, (least, most) in ends.items():
        if not evidence.measurements[m].is_counted:  # a row is one case
            noise[:, m] = np.where(perfect[:, m], 0, (most - least) / n)
    half = len(means) // 2
    shift = noise * rng.standard_normal(means[:half].shape, dtype=np.float32)
    means[:half] += shift
    means[half:] -= shift  # the draws come in mirrored pairs
    for m, (least, most) in ends.items():
        hair = 1e-6 * (most - least)
        means[..., m] = means[..., m].clip(least + hair, most - hair)
    return within_range(evidence, means)
