"""What `check` refuses, so that bad input never passes."""

from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.decision.evidence import Evidence
from mceval.estimates.designs.design import Design
from mceval.estimates.threshold import Threshold
from mceval.results.case_grid import failures
from mceval.results.cases import CASE, FAILURE_RATE, are_paired, has_cases
from mceval.results.facts import facts_of, with_facts
from mceval.results.table import count_groups, keys_of, metrics_of


def require_share(name: str, value: object, least: float = 0.0) -> None:
    """Raise unless the option lies between `least` and 1."""
    if isinstance(value, bool) or not (isinstance(value, Real) and least < float(value) < 1):
        raise InputError(f"{option(name)} is {value!r}, but must lie between {least:g} and 1.")


def bounded(criteria: tuple[Criterion, ...], threshold: Threshold) -> list[Criterion]:
    """Those with a bound. The others, and the weights, matter only to the best threshold."""
    if str(threshold).strip().casefold() == "best" and any(c.weight for c in criteria):
        return list(criteria)
    return [replace(c, weight=1) for c in criteria if (c.limit, c.margin) != (None, None)]


def require_bounds(criteria: tuple[Criterion, ...], baseline: str | None) -> None:
    margins = any(c.margin is not None for c in criteria)
    if baseline is not None and not margins:
        raise InputError(
            "No criterion has a margin, so nothing would be checked against the baseline. Add how "
            "much worse is acceptable, as margin = 0.02."
        )
    if baseline is None and all(c.limit is None for c in criteria):
        remedy = (
            f"name the {option('baseline')} of the margins"
            if margins
            else "a margin and a baseline"
        )
        raise InputError(f"There is nothing to check. Give a criterion a limit, or {remedy}.")


def sound_design(evidence: Evidence, given: pd.DataFrame, new: str, baseline: str | None) -> Design:
    """`given` is the table before any gaps were dropped, and its failed rows with them."""
    field = evidence.field
    if lost := [name for name in (new, baseline) if name and name not in field.grid.candidates]:
        raise InputError(f"{listing(lost)} has too few results to check. {' '.join(field.notes)}")
    if evidence.design is None:
        raise InputError(
            f"{new} has one row, which cannot show how much a result varies. Give a row for each "
            "case, run or data set, or a standard error."
        )
    failed, rows = failures(given).get(new, (0, 0))
    counted = [c for c in field.scale.criteria if c.source == FAILURE_RATE]
    if failed and not any(
        c.limit is not None or (baseline and c.margin is not None) for c in counted
    ):
        raise InputError(
            f"{new} failed in {failed:,} of {rows:,} rows, and nothing checks that. Add a "
            f"criterion {FAILURE_RATE} with a limit or a margin."
        )
    if baseline and field.filled[:, field.grid.candidates.index(baseline)].any():
        raise InputError(
            f"The gaps of {baseline} were filled with the worst value, which would flatter {new}. "
            f"Use {option('missing', 'drop')}."
        )
    for column, criterion in enumerate(field.scale.criteria):
        ends = evidence.posterior.rate_ends().get(column)
        usual = ends if ends in ((0, 1), (0, 100)) else None
        _require_breakable(criterion, criterion.range or usual, field.means[..., column])
    return evidence.design


def _require_breakable(
    criterion: Criterion, ends: tuple[float, float] | None, means: Floats
) -> None:
    """A bound that nothing could break is in other units, as 2 for 2%."""
    size, margin, limit = float(np.abs(means).max()), criterion.margin or 0, criterion.limit
    worst, best = (ends or (0.0, 0.0))[:: criterion.sign]
    if ends and limit is not None and criterion.sign * (limit - worst) <= 0:
        what = f"limit {limit:g}"
    elif (
        margin >= abs(best - worst)
        if ends
        else size > 0 and (margin >= 10 * size or size <= 1 <= margin)
    ):
        what = f"margin {margin:g}"
    else:
        return
    seen = f"run from {ends[0]:g} to {ends[1]:g}" if ends else f"are at most {number(size)}"
    raise InputError(
        f"Criterion {criterion.name!r}: nothing would break the {what}, as the values {seen}. "
        f"Write it in their units{'' if ends else ', or state a range if you do mean it'}."
    )


def rows_for(table: pd.DataFrame, names: list[str], design: str | None) -> pd.DataFrame:
    """The rows of these candidates; or of all, if only the others can show what these lack."""
    unpaired = design == "independent" or (has_cases(table) and not are_paired(table))
    keys = [key for key in keys_of(table)[1:] if not (unpaired and key in ("run", CASE))]
    own = table[table["candidate"].isin(names)]
    worked = own[own[FAILURE_RATE] != 1] if FAILURE_RATE in own else own
    blank = worked[metrics_of(table)].isna()
    lacking = count_groups(own, ["candidate", *keys]) < len(names) * count_groups(table, keys)
    if lacking or (blank.any() & ~blank.all()).any():
        return table
    others = [name for name in table["candidate"].unique() if name not in names]
    facts = facts_of(table)
    return with_facts(own, replace(facts, excluded=[*facts.excluded, *others]))
