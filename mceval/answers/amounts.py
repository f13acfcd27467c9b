"""An amount of evidence in words."""

from collections.abc import Sequence

from mceval.base.words import counted, listing
from mceval.decision.planning.growth import Need

SPLITS = "More splits of the same data cannot remove its own sampling error."


def amount(needs: Sequence[Need], *, briefly: bool = False) -> str:
    """What it takes, to follow "it takes"; "" if nothing is enough."""
    if not all(need.enough or need.times for need in needs):
        return ""
    return listing(_amount(need, briefly) for need in needs)


def _amount(need: Need, briefly: bool) -> str:
    growth, design, enough, times = need.growth, need.growth.design, need.enough, need.times or 1
    where = f" in {growth.source}" if growth.source else ""
    if enough and growth.have == 1:
        return f"a test set {enough:,} times as large{where}"
    if enough:
        more = f" ({enough - growth.have:,} more)" if growth.is_even and not briefly else ""
        counting = "" if where and design.counting == "in all" else f" {design.counting}"
        return f"about {counted(enough, design.unit)}{counting}{where}{more}"
    if growth.size:
        return f"a data set of about {round(times * growth.size):,} cases{where}"
    return f"{times:,.6g} times as much data{where}"
