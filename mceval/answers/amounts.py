"""An amount of evidence in words."""

from mceval.base.words import counted
from mceval.decision.planning.growth import Growth


def needs(growth: Growth, enough: int | None, times: float | None) -> str:
    """What it takes, to follow "it takes"; "" if nothing is enough."""
    if enough and growth.have == 1:
        return f"a test set {enough:,} times as large"
    if enough:
        return (
            f"about {counted(enough, growth.unit)} {growth.counting}, {enough - growth.have:,} more"
        )
    if not times:
        return ""
    cases = f", about {round(times * growth.size):,} cases" if growth.size else ""
    return (
        f"{times:,.6g} times as much data{cases}: more splits of the same data cannot "
        "remove its own sampling error"
    )
