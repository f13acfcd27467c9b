"""Rows that are rates, and how many test cases stand behind them.

Ten runs of 17 out of 17 have no spread, and Student's t would take that rate to be exactly 1. The
counts say otherwise. So the rate gets at least the binomial variance of its distinct cases.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mceval.base.tolerance import Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates.distributions import no_surer_than_perfect, rate_estimate, student_t
from mceval.estimates.estimate import Estimate
from mceval.estimates.sample import Sample, Spread
from mceval.results.cases import has_cases
from mceval.results.direction import direction

# The cells of a confusion matrix that count for a rate and against it, by the rate's names.
RATES = {
    "tpr recall sensitivity fnr": ("tp", "fn"),
    "fpr specificity tnr": ("tn", "fp"),
    "precision ppv": ("tp", "fp"),
    "npv": ("tn", "fn"),
    "f1": ("tp tp", "fp fn"),
    "accuracy acc error": ("tp tn", "fp fn"),
}
ROUNDING = 0.0051  # a rate may have been saved with two decimals
FRESH = (
    "A perfect rate was taken to rest on new cases in every run. If the runs share one test set, "
    "it is far less sure than that."
)


@dataclass(frozen=True)
class Denominator:
    """A column's `whole`, 1 or 100; each row's `cases`; and a remark if those are estimated."""

    whole: float
    cases: Callable[[pd.DataFrame], Floats]
    remark: str = ""


def counted_rate(values: Floats, cases: Floats, sample: Sample, of: Denominator) -> Estimate:
    """The Beta distribution of the distinct cases, or Student's t of the runs if that is wider."""
    share, spread = sample.mean(values / of.whole)
    n = float(cases.mean()) * spread.cases
    beta = rate_estimate(share, Spread.binomial(n), (0.0, of.whole))
    error = of.whole * spread.error
    middle = float(beta.quantile(np.array([0.5]))[0])
    lacking = of.whole**2 * share * (1 - share) / n - error**2

    def quantile(chance: Floats) -> Floats:
        counted, seen = beta.quantile(chance) - middle, error * student_t(spread.df, chance)
        rate = middle + np.where(abs(counted) > abs(seen), counted, seen)
        return of.whole * no_surer_than_perfect(rate / of.whole, chance, share, n)

    fresh = share in (0, 1) and len(values) > 1 and not sample.overlap
    return Estimate(
        float(np.clip(values.mean(), values.min(), values.max())),
        quantile,
        of.whole * spread.influence,
        own=max(beta.own, np.sqrt(max(lacking, 0))),
        df=spread.df if spread.error else np.inf,
        ends=beta.ends,
        count=beta.count if lacking >= 0 else None,
        remark=f"{of.remark} {FRESH}".strip() if fresh else of.remark,
    )


def denominator_of(table: pd.DataFrame, criterion: Criterion) -> Denominator | None:
    """What the columns tp, fp, tn and fn, or else n_test, say of this column's cases."""
    if has_cases(table) or not ("n_test" in table or _confusion(table)):
        return None
    table = table[np.isfinite(table[criterion.source])]
    values = table[criterion.source].to_numpy(dtype=float)
    if not values.size or values.min() < 0 or values.max() > 100:
        return None
    top = max(values.max(), *criterion.sides.values(), criterion.range[1] if criterion.range else 0)
    # Zeros alone do not show their unit, but the criterion may.
    whole = 100.0 if (values.max() or top) > 1 else 1.0
    if matches := list(_matches(table, values, whole, criterion.source)):
        return min(matches, key=lambda match: match[0])[1]
    if top > whole or "n_test" not in table or table["n_test"].isna().all():
        return None
    return _from_test_size(table, criterion, values / whole, whole)


def _matches(
    table: pd.DataFrame, values: Floats, whole: float, column: str
) -> Iterator[tuple[tuple[float, bool, float], Denominator]]:
    """The formulas that give this column from the counts, each with a rank.

    Perfect results fit several. Then a usual name tells which is meant, or else the fewest cases.
    """
    counts, words = _confusion(table), set(re.findall(r"[^\W_]+", column.casefold()))
    for names, cells in RATES.items():
        if not set(" ".join(cells).split()) <= set(counts):
            continue
        hits, cases = _by_formula(counts, cells)
        if not (known := np.isfinite(cases)).any() or (hits[known] % 1).any():
            continue
        share = hits[known] / cases[known]
        # Percentages that are all under 1 look like fractions until the counts are asked.
        for unit in dict.fromkeys([whole, 100.0] if values.any() else [whole]):
            gaps = np.abs(values[known] / unit - np.stack([share, 1 - share]))
            if (gaps <= ROUNDING / unit**0.5).mean(axis=1).max() >= 0.9:
                misfit = round(float(gaps.mean(axis=1).min()), 9)
                rank = misfit, words.isdisjoint(names.split()), float(cases[known].mean())
                yield rank, Denominator(unit, partial(_cases_by_formula, cells))


def _confusion(table: pd.DataFrame) -> dict[str, Floats]:
    """Those of the columns tp, fp, tn and fn that it has, in any letter case."""
    numeric = (str(name) for name, dtype in table.dtypes.items() if dtype.kind in "fiu")
    cells = (name for name in numeric if name.casefold() in ("tp", "fp", "tn", "fn"))
    return {name.casefold(): table[name].to_numpy(dtype=float) for name in cells}


def _by_formula(counts: dict[str, Floats], cells: tuple[str, str]) -> tuple[Floats, Floats]:
    """Each row's hits and cases; NaN where it lacks them."""
    hits, misses = (np.sum([counts[cell] for cell in side.split()], axis=0) for side in cells)
    return hits, np.where((hits >= 0) & (misses >= 0) & (hits + misses >= 1), hits + misses, np.nan)


def _cases_by_formula(cells: tuple[str, str], rows: pd.DataFrame) -> Floats:
    return _positive(_by_formula(_confusion(rows), cells)[1])


def _from_test_size(
    table: pd.DataFrame, criterion: Criterion, rate: Floats, whole: float
) -> Denominator | None:
    """Where Student's t would be too sure of shares of the test set. Their name plays no part."""
    steady = table.groupby("candidate")[criterion.source].nunique() == 1
    perfect = (rate == 0) | (rate == 1)
    if not (perfect.any() or steady.any()) or direction(table, criterion.source).is_cost:
        return None
    if steady.all() and perfect.all() and np.ptp(rate):
        return None  # a property that some have and others lack
    if whole == 100 and rate.max() < 1 and criterion.range != (0, 100):
        return None  # nothing says that these are percentages
    tested = _positive(table["n_test"].to_numpy(dtype=float))
    if ((rate > 0) & (rate * tested < 0.5)).any():
        return None  # less than one case
    # It may be the rate of one class. That is taken to be half of the cases, unless the rate moves
    # in steps that show it to be more, or fewer.
    steps = np.diff(np.unique(rate.round(9)))
    most = 1 / steps.min() if len(steps) > (1 if steady.all() else 0) else np.inf
    share = 1.0 if 0.75 * tested.max() < most < np.inf else 0.5
    remark = (
        f"{criterion.source} was taken as a rate, whose cases were estimated from n_test. If it is "
        "of a rare class, add the columns tp, fp, tn and fn."
    )

    def cases(rows: pd.DataFrame) -> Floats:
        return np.minimum(share * _positive(rows["n_test"].to_numpy(dtype=float)), most)

    return Denominator(whole, cases, remark)


def _positive(cases: Floats) -> Floats:
    """With the usual number in the rows that give none."""
    known = np.isfinite(cases) & (cases > 0)
    return np.where(known, cases, np.median(cases[known]) if known.any() else 1.0)
