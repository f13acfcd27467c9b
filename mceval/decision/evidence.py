"""From results and criteria to a posterior, where every kind of decision starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import NAME, option, reading
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.decision.over_datasets import OverDatasets
from mceval.decision.over_runs import OverEstimates, OverRuns
from mceval.decision.posterior import Posterior
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.detection import choose_design
from mceval.estimates.designs.stated_means import has_errors
from mceval.estimates.field import Field, assemble
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing

DRAWS = 100_000
MIN_DRAWS, MAX_DRAWS = 100, 100_000_000
MAX_CANDIDATES = 2_000


@dataclass(frozen=True, eq=False)
class Evidence:
    """The design, or None with one row a candidate; how many units; and what they leave open."""

    design: Design | None
    n: int
    posterior: Posterior

    @property
    def field(self) -> Field:
        return self.posterior.field


def gather(
    table: pd.DataFrame,
    criteria: Sequence[Criterion],
    *,
    design: str | None = None,
    test_fraction: float | None = None,
    missing: Missing = "error",
    threshold: Threshold = None,
    draws: int = DRAWS,
    seed: int = 0,
) -> Evidence:
    """Settle the design, measure the criteria, and set up the draws. See `table_for`."""
    if not isinstance(draws, Integral) or not MIN_DRAWS <= draws <= MAX_DRAWS:
        raise InputError(
            f"{option('draws')} is {draws!r}. Choose from {MIN_DRAWS} to {MAX_DRAWS:,}."
        )
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"{option('seed')} is {seed!r}. Choose a whole number, 0 or more.")
    if (count := table["candidate"].nunique()) > MAX_CANDIDATES:
        raise InputError(
            f"A decision takes up to {MAX_CANDIDATES:,} candidates, and these results have "
            f"{count:,}. Narrow them down with `mceval score` first."
        )
    stated = (design, test_fraction) != (None, None)
    sampled = stated or has_errors(table) or table["candidate"].duplicated().any()
    chosen = choose_design(table, design, test_fraction) if sampled else None
    overlap = chosen.overlap_within(table, test_fraction) if chosen else 0.0
    if chosen and not (chosen.by_dataset or chosen.estimated):
        table = _as_one_dataset(table)
    field = assemble(table, criteria, missing=missing, design=chosen, threshold=threshold)
    if chosen and chosen.estimated and not field.measured.estimates:
        chosen = None  # the standard errors are of other metrics
    n, draws, seed = _sample_size(field, chosen), int(draws), int(seed)
    if chosen and len(field.grid.table) != len(table):
        chosen = chosen.recounted(field.grid.table)
    if chosen is None:
        posterior = Posterior(field, 1, seed)
    elif chosen.estimated:
        posterior = OverEstimates(field, draws, seed)
    else:
        kind = OverDatasets if chosen.by_dataset else OverRuns
        posterior = kind(field, chosen, overlap, draws, seed)
    return Evidence(chosen, n, posterior)


def _as_one_dataset(table: pd.DataFrame) -> pd.DataFrame:
    """A wide file calls its rows data sets; the stated design says that they are runs."""
    if "dataset" not in table or table["dataset"].nunique() == 1:
        return table
    return table.assign(run=table["dataset"]).drop(columns="dataset")


def _sample_size(field: Field, design: Design | None) -> int:
    if design is None:
        return 1
    if design.estimated:
        return min(field.measured.units, default=1)
    if design.by_dataset and len(field.means) < 2:
        raise InputError("Only one data set is left once the gaps are dropped. Pass its rows.")
    sizes = dict(zip(field.grid.candidates, map(len, design.samples(field.grid)), strict=True))
    if short := [name for name, size in sizes.items() if size < 2]:
        raise InputError(
            f"There is one run of {listing(short)}, and one run cannot show how much a result "
            f"varies. Add runs, or leave it out with {reading(exclude=NAME)}. "
            f"{field.grid.treatment}".strip()
        )
    return min(sizes.values())
