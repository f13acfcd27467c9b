"""The table of pairs: each one's test and size, corrected for their number."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats, at_least
from mceval.base.words import listing
from mceval.significance.bayes import Posterior, all_chances
from mceval.significance.corrections import adjust
from mceval.significance.effects import Size
from mceval.significance.friedman import nemenyi
from mceval.significance.outcome import Outcome
from mceval.significance.settings import Settings

CHANCES = ["p_a_better", "p_equivalent", "p_b_better"]
Samples = dict[str, Floats]
Pair = tuple[str, str]


class Row(NamedTuple):
    """One pair's test and size, and how often the first is above, level with and below."""

    outcome: Outcome
    size: Size
    tally: tuple[int, ...]


def named_pairs(names: list[str], baseline: str | None) -> list[Pair]:
    """All pairs, or each against the baseline."""
    if baseline is None:
        return list(combinations(names, 2))
    return [(name, baseline) for name in names if name != baseline]


def pair_table(
    rows: Mapping[Pair, Row], posteriors: Mapping[Pair, Posterior], k: int, settings: Settings
) -> pd.DataFrame:
    """The rows of k candidates' pairs, with the p-values corrected and the better one named."""
    outcomes, sizes, tallies = zip(*rows.values(), strict=True)
    sign = -1 if settings.minimize else 1
    columns: dict[str, Any] = {
        field: [getattr(outcome, field) for outcome in outcomes]
        for field in ("test", "computed", "statistic", "pvalue")
    }
    columns["adjusted"] = corrected(np.array(columns["pvalue"]), k, settings)
    ways = [each.direction for each in outcomes] * at_least(settings.alpha, columns["adjusted"])
    better = [
        pair[int(way > 0) == settings.lower_wins] if way else None
        for pair, way in zip(rows, ways, strict=True)
    ]
    columns["better"] = pd.Series(better, dtype=object)
    columns |= zip(Size._fields, np.array(sizes).T, strict=True)
    counts = np.array([tally[::sign] or [np.nan] * 3 for tally in tallies])
    columns |= zip(("wins", "ties", "losses"), counts.T, strict=True)
    if settings.rope is not None:
        chances = all_chances([*posteriors.values()], settings.rope, settings.draws, settings.seed)
        columns |= zip(CHANCES, np.array(chances).T[::-sign], strict=True)
    return pd.DataFrame(columns).set_axis(pd.MultiIndex.from_tuples([*rows], names=["a", "b"]))


def corrected(pvalues: Floats, candidates: int, settings: Settings) -> Floats:
    """The p-values of the pairs, adjusted as the settings ask."""
    if settings.correction == "nemenyi":
        return nemenyi(pvalues, candidates)
    return adjust(pvalues, settings.correction)


def winners_and_losers(pairs: pd.DataFrame) -> list[Pair]:
    """The pairs that differ significantly, the better candidate first."""
    verdicts = zip(pairs.index, pairs["better"].tolist(), strict=True)
    return [(a, b) if better == a else (b, a) for (a, b), better in verdicts if better is not None]


def favoured(pairs: pd.DataFrame) -> str:
    """The first few of those in words: 'A over B and A over C'."""
    return listing((f"{a} over {b}" for a, b in winners_and_losers(pairs)), most=3)
