"""What was observed, in the tables and sentences that `score` and `decide` share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.options import option
from mceval.base.tolerance import equal
from mceval.base.typable import typable, typed
from mceval.base.words import distinct_numbers, listing, number
from mceval.criteria.violation import summarize
from mceval.estimates.estimate import Estimate
from mceval.estimates.evidence import Evidence
from mceval.estimates.measuring import measure
from mceval.results.cases import FAILURE_RATE
from mceval.scoring.cef import cef

OBSERVED = "What was observed, with 95% intervals"


def observed_table(evidence: Evidence) -> pd.DataFrame:
    """Each candidate's estimates with their 95% intervals, and its threshold, as text."""
    cells = [[_with_interval(estimate) for estimate in own] for own in evidence.estimates]
    index = pd.Index(evidence.candidates, name="candidate")
    table = pd.DataFrame(cells, index, evidence.scale.names)
    if thresholds := evidence.labelling.thresholds:
        table["at threshold"] = [typed(thresholds[n]) if n in thresholds else "" for n in index]
    return table


def observed_fields(evidence: Evidence, own: int) -> dict[str, Any]:
    """The same of one candidate, for JSON. Without a design there is none of it."""
    if evidence.design is None:
        return {}
    estimates = dict(zip(evidence.scale.names, evidence.estimates[own], strict=True))
    return {
        "means": {name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: list(estimate.interval()) for name, estimate in estimates.items()},
        "threshold": evidence.labelling.thresholds.get(evidence.candidates[own]),
    }


def warnings_about(evidence: Evidence, name: str) -> list[str]:
    """What a verdict that favours this candidate must not keep quiet about."""
    counting = [m for m in evidence.measurements if m.criterion.weight or m.criterion.sides]
    doubts = replace(evidence, measurements=counting).doubts
    sentences = [f"But {doubt}" for doubt, names in doubts.items() if name in names][:1]
    failed, rows = evidence.uncounted_failures.get(name, (0, 0))
    if failed:
        sentences.append(
            f"But {name} failed in {failed:,} of {rows:,} rows, which no criterion counts: add one "
            f"for {FAILURE_RATE}."
        )
    return sentences


def other_threshold(evidence: Evidence, names: Sequence[str]) -> str:
    """A sentence, if none of these qualifies at the threshold used but some would at another."""
    meets, among = evidence.scale.meets(evidence.means)[0], np.isin(evidence.candidates, names)
    part = next((p for p in evidence.experiments if p.labelling.is_fixed), None)
    if part is None or meets[among].all(axis=1).any():
        return ""
    tuned = measure(part.given, part.criteria, part.design, "drop", "best", names)
    elsewhere = ~np.isin(evidence.scale.names, part.scale.names)
    fit = set(evidence.named(among & meets[:, elsewhere].all(axis=1)))
    fit &= set(tuned.named(tuned.scale.qualifies(tuned.means)[0]))
    best_first = [tuned.candidates[c] for c in np.argsort(-cef(tuned.means, tuned.scale)[0])]
    cuts = tuned.labelling.thresholds
    found = [f"{name} at {typed(cuts[name])}" for name in best_first if name in fit & cuts.keys()]
    if not found:
        return ""
    return (
        f"At another threshold, {listing(found, most=2)} would meet the limits on these cases. Add "
        f"{option('threshold', 'best')}."
    )


def nearest_misses(evidence: Evidence) -> tuple[str, ...]:
    """Who breaks the limits by the least."""
    shortfall = evidence.scale.shortfall(evidence.means).mean(axis=0)
    return evidence.named(equal(shortfall, shortfall.min()))


def nearest_miss(evidence: Evidence) -> str:
    """The first of those, and all the limits that would let it qualify."""
    first, *rest = nearest_misses(evidence)
    broken, relaxed = evidence.violations[first], []
    for criterion in evidence.criteria:
        misses = [miss for miss in broken if miss.criterion == criterion.name]
        for way, limit in criterion.sides.items():
            if values := [way * miss.value for miss in misses if miss.limit == limit]:
                end = (criterion.range or (-np.inf, np.inf))[::way][0]
                relaxed.append(f"on {criterion.called} to {typed(typable(way * min(values), end))}")
    where = " everywhere" if evidence.by_dataset else ""
    level = f" {listing(rest, most=3)} came as near." if rest else ""
    return (
        f"The nearest miss is {first}: {summarize(broken)}. To let it qualify{where}, relax "
        f"the limit {listing(relaxed, most=len(relaxed))}.{level}"
    )


def _with_interval(estimate: Estimate) -> str:
    low, high = estimate.interval()
    if low == high:
        return number(estimate.value)
    return f"{number(estimate.value)} ({' to '.join(distinct_numbers(low, high, 3))})"
