"""What `check` refuses, so that bad input never passes."""

from collections.abc import Sequence

import numpy as np

from mceval.base.checks import share
from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Floats
from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.estimates.designs.design import Design
from mceval.estimates.estimate import Ends
from mceval.estimates.evidence import Evidence
from mceval.estimates.statistics.statistic import USUAL
from mceval.results.case_grid import failures
from mceval.results.cases import FAILURE_RATE


def require_confidence(confidence: object, most: float = 1.0) -> None:
    """At one half or less, a limit could be both met and broken."""
    if not 0.5 < share(option("confidence"), confidence) <= most:
        raise InputError(
            f"{option('confidence')} is {confidence!r}, but must lie between 0.5 and {most:g}."
        )


def require_bounds(criteria: tuple[Criterion, ...], baseline: str | None) -> None:
    margins = any(c.margin is not None for c in criteria)
    if baseline is not None and not margins:
        raise InputError(
            "No criterion has a margin, so nothing would be checked against the baseline. Add how "
            "much worse is acceptable, as margin = 0.02."
        )
    if baseline is None and all(c.limit is None for c in criteria):
        remedy = f"name the margins' {option('baseline')}" if margins else "a margin and a baseline"
        raise InputError(f"There is nothing to check. Give a criterion a limit, or {remedy}.")


def sound_design(evidence: Evidence, names: Sequence[str], baseline: str | None) -> Design:
    """The design, if these candidates can be checked."""
    if lost := [name for name in (*names, baseline) if name and name not in evidence.candidates]:
        raise InputError(
            f"{listing(lost)} has too few results to check. {' '.join(evidence.notes)}"
        )
    if evidence.design is None:
        raise InputError(
            f"{names[0]} has one row, which cannot show how much a result varies. Give a row for "
            "each case, run or data set, or a standard error."
        )
    for part in evidence.experiments:
        counted = [c for c in part.criteria if c.source == FAILURE_RATE]
        checked = any(c.limit is not None or (baseline and c.margin is not None) for c in counted)
        for name, (failed, rows) in failures(part.given).items():
            if name in names and not checked:
                raise InputError(
                    f"{name} failed in {failed:,} of {rows:,} rows, and nothing checks that. Add a "
                    f"criterion {FAILURE_RATE} with a limit or a margin."
                )
    if baseline and evidence.filled[:, evidence.candidates.index(baseline)].any():
        raise InputError(
            f"The gaps of {baseline} were filled with the worst value, which would flatter the "
            f"others. Use {option('missing', 'drop')}."
        )
    for column, criterion in enumerate(evidence.criteria):
        ends = evidence.rate_ends.get(column)
        usual = ends if ends in USUAL else None
        _require_breakable(criterion, criterion.range or usual, evidence.means[..., column])
    return evidence.design


def _require_breakable(criterion: Criterion, ends: Ends | None, means: Floats) -> None:
    """A bound that nothing could break is in other units, as 2 for 2%."""
    size, margin = float(np.abs(means).max()), criterion.margin or 0
    if ends:
        worst, limit = ends[:: criterion.sign][0], criterion.worst_acceptable
        one_sided = limit is not None and not criterion.sides.get(-criterion.sign)
        idle_limit = one_sided and criterion.sign * ((limit or 0) - worst) <= 0
        idle_margin, seen = margin >= ends[1] - ends[0], f"run from {ends[0]:g} to {ends[1]:g}"
    else:
        idle_limit, seen = False, f"are at most {number(size)}"
        idle_margin = size > 0 and (margin >= 10 * size or size <= 1 <= margin)
    if idle_limit or idle_margin:
        what = f"limit {limit:g}" if idle_limit else f"margin {margin:g}"
        raise InputError(
            f"Criterion {criterion.name!r}: nothing would break the {what}, as the values {seen}. "
            f"Write it in their units{'' if ends else ', or state a range if you do mean it'}."
        )
