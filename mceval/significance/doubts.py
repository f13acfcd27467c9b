"""A significant difference must survive every doubt that could reverse it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.tolerance import Flags, Floats, at_least
from mceval.base.words import listing
from mceval.estimates.readings import second_readings
from mceval.significance.comparison import Comparison
from mceval.significance.on_estimates import Differences
from mceval.significance.pairs import corrected, winners_and_losers


def withholding_doubted(found: Comparison, differences: Differences) -> Comparison:
    """Without the winners that a second reading, or their own estimate, puts in doubt."""
    if found.pairs["better"].isna().all():
        return found
    settings, column = found.settings, differences.column
    for reading in second_readings(differences.evidence):
        second, pvalues = Differences(reading.evidence, differences.design, column), []
        for (a, b), pvalue in zip(found.pairs.index, found.pairs["pvalue"], strict=True):
            grouped = pvalue <= settings.alpha and reading.matters(column, a, b)
            pvalues.append(max(pvalue, second.between(a, b).test("").pvalue if grouped else 0))
        adjusted = corrected(np.array(pvalues), len(found.candidates), settings)
        why = f"if {reading.grouping.condition}. {reading.grouping.remedy}"
        found = _withheld(found, ~at_least(settings.alpha, adjusted), why, adjusted)
    if settings.pair_test.measure != "estimate":
        return found
    # The interval of a percentile allows for its unseen tail already.
    doubted = [n for n, e in differences.estimates.items() if e.doubt and not e.growth_needed]
    return _withheld(found, found.pairs["better"].isin(doubted).to_numpy(), "with that doubt.")


def _withheld(
    found: Comparison, lost: Flags, why: str, adjusted: Floats | None = None
) -> Comparison:
    pairs = found.pairs.copy()
    if not (lost := lost & pairs["better"].notna().to_numpy()).any():
        return found
    leads = listing((f"{a} over {b}" for a, b in winners_and_losers(pairs[lost])), most=3)
    winners = [None if gone else name for gone, name in zip(lost, pairs["better"], strict=True)]
    pairs["better"] = pd.Series(winners, pairs.index, dtype=object)
    if adjusted is not None:
        pairs["adjusted"] = np.where(lost, adjusted, pairs["adjusted"])
    warning = f"The lead of {leads} would be significant, but is not {why}"
    return replace(found, pairs=pairs, _warnings=(*found._warnings, warning))
