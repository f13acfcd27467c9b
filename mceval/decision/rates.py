"""Rates, and how many cases stand behind them.

Ten runs of 17 out of 17 have no spread, and Student's t would take that rate to be exactly 1. The
counts say otherwise. So a rate's draws get at least the binomial variance of its N cases, and then
half a case is added on each side, as in Jeffreys' prior. That is too sure of a perfect rate, which
gets a whole case on each side and so follows Beta(N + 1, 1).
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mceval.base.tolerance import Flags, Floats
from mceval.criteria.criterion import Criterion
from mceval.estimates.field import Field
from mceval.estimates.student import likely_variance

# The cells of a confusion matrix that count for a rate and against it, by the rate's names.
RATES = {
    "tpr recall sensitivity fnr auc auroc": ("tp", "fn"),
    "fpr specificity tnr": ("tn", "fp"),
    "precision ppv": ("tp", "fp"),
    "npv": ("tn", "fn"),
    "f1": ("tp tp", "fp fn"),
    "accuracy acc": ("tp tn", "fp fn"),
}
_OF_ONE_CLASS, *_, _OF_ALL_CASES = RATES
# These name a rate only beside words that change nothing: test_error is one, max_error is not.
_OUTCOMES = {"error", "err", "correct", "success"}
_NEUTRAL = {"rate", "test", "val", "valid", "validation", "cv", "mean", "avg", "percent", "pct"}
ROUNDING = 0.0051  # a rate may have been saved with two decimals


@dataclass(frozen=True, eq=False)
class Rate:
    """One criterion that is a rate. The arrays are data sets × candidates.

    Attributes:
        column: Its place among the criteria.
        whole: 1, or 100 for a percentage.
        cases: How many different cases each mean rests on.
        lacking: The standard deviation that would bring the runs' own up to the binomial one.
        perfect: Whether the mean is 0 or the whole.
        assumed: Whether the cases of one class were estimated from `n_test`.
    """

    column: int
    whole: float
    cases: Floats
    lacking: Floats
    perfect: Flags
    assumed: bool

    def widen(self, means: Floats, twins: NDArray[np.intp], rng: np.random.Generator) -> None:
        """Add the counts' uncertainty to draws × … × candidates × criteria, in place."""
        rate = means[..., self.column] / self.whole
        # Drawn transposed, as the draws lie side by side in memory.
        shape = (int(twins.max()) + 1, *rate.shape[-2::-1])
        cases = self.cases[:, np.unique(twins, return_index=True)[1]].T
        seen = rng.standard_gamma(cases.reshape(*shape[:-1], 1), shape)[twins].T

        def half_a_case() -> Floats:
            return np.asarray((rng.standard_normal(shape) ** 2 / 2)[twins].T)  # Gamma(½)

        hit, miss = half_a_case(), half_a_case()
        if self.perfect.any():
            hit, miss = hit + self.perfect * half_a_case(), miss + self.perfect * half_a_case()
        if self.lacking.any():
            rate += rng.standard_normal(shape)[twins].T * self.lacking
        means[..., self.column] = self.whole * (seen * rate.clip(0, 1) + hit) / (seen + hit + miss)


def find_rates(field: Field, overlap: float) -> tuple[Rate, ...]:
    """The criteria that the table shows to be rates of a known number of cases."""
    table, found = field.grid.table, []
    for column, criterion in enumerate(field.scale.criteria):
        measured = criterion.values is None and criterion.is_mean
        if not measured or not (counted := _denominators(table, criterion)):
            continue
        whole, each, assumed = counted
        rows = pd.DataFrame({"rate": table[criterion.name] / whole, "each": each})
        cells = rows.groupby(field.cells())
        n, each_run, spread = (
            summary.to_numpy(dtype=float).reshape(field.means.shape[:2])
            for summary in (cells.size(), cells["each"].mean(), cells["rate"].var().fillna(0))
        )
        # Splits of one data set test the same cases again and again.
        cases = each_run * (np.minimum(n, 1 + 1 / overlap) if overlap else n)
        p = field.means[..., column] / whole
        drawn = spread * (likely_variance(n, overlap) if len(n) > 1 else 1 / n + overlap)
        lacking = np.sqrt(np.maximum(p * (1 - p) / cases - drawn, 0))
        found.append(Rate(column, whole, cases, lacking, (p == 0) | (p == 1), assumed))
    return tuple(found)


def named_as_rate(name: str, loosely: bool = False) -> str | None:
    """The entry of `RATES` that a column's name suggests: test_recall, True Positive Rate.

    `loosely`, any rate will do, though it may be a frame rate.
    """
    words = re.findall(r"[^\W_]+", name.casefold())
    initials = "".join(word[0] for word in words) if {"rate", "predictive"} & set(words) else ""
    spelt = {*words, initials}
    if found := next((names for names in RATES if spelt & set(names.split())), None):
        return _OF_ONE_CLASS if "balanced" in words else found
    outcome = _OUTCOMES & set(words) and set(words) <= _OUTCOMES | _NEUTRAL
    return _OF_ALL_CASES if outcome or (loosely and "rate" in words) else None


def _denominators(table: pd.DataFrame, criterion: Criterion) -> tuple[float, Floats, bool] | None:
    """The rate's whole, its cases in each row, and whether those are an estimate."""
    values = table[criterion.name].to_numpy(dtype=float)
    top = max(values.max(), criterion.limit or 0, criterion.range[1] if criterion.range else 0)
    if values.min() < 0 or values.max() > 100:
        return None
    # Zeros alone do not show their unit, but the criterion may.
    whole = 100.0 if (values.max() or top) > 1 else 1.0
    rate = values / whole
    at_an_end = (rate == 0) | (rate == 1)
    steady = table.groupby("candidate")[criterion.name].nunique() == 1
    varies = not steady.all()
    name = named_as_rate(criterion.source, loosely=varies and whole == 1)
    if not (name or varies):
        return None  # a property, such as whether a model can be read
    if matches := sorted(_matches(table, values, whole, name), key=lambda match: match[0]):
        return (*matches[0][1:], False)
    if top > whole:
        return None
    too_sure = at_an_end.any() or steady.any()
    if name and too_sure and "n_test" in table and table["n_test"].notna().any():
        tested = _positive(table["n_test"].to_numpy(dtype=float))
        if name == _OF_ALL_CASES:
            whole_cases = np.abs(rate - (rate * tested).round() / tested) <= ROUNDING / whole**0.5
            return (whole, tested, False) if whole_cases.mean() >= 0.9 else None
        # One class is taken to be half of the cases, unless the rate moves in larger steps.
        steps = np.diff(np.unique(rate.round(9)))
        most = 1 / steps.min() if len(steps) > (0 if varies else 1) else np.inf
        return whole, np.minimum(tested / 2, most), True
    if at_an_end.all() and varies:
        return whole, np.ones(len(rate)), False  # each run succeeds or fails
    return None


def _matches(
    table: pd.DataFrame, values: Floats, whole: float, name: str | None
) -> Iterator[tuple[tuple[bool, float], float, Floats]]:
    """The formulas that give this column from the counts: a rank, the whole, and the cases."""
    counts = {str(c).casefold(): table[c] for c in table if table[c].dtype.kind in "fiu"}
    for names, cells in RATES.items():
        if not set(" ".join(cells).split()) <= set(counts):
            continue
        hits, misses = (
            np.sum([counts[cell].to_numpy(dtype=float) for cell in side.split()], axis=0)
            for side in cells
        )
        cases = hits + misses
        known = np.isfinite(cases) & (hits >= 0) & (misses >= 0) & (cases >= 1)
        if not known.any() or (hits[known] % 1).any():
            continue
        share = hits[known] / cases[known]
        # Percentages that are all under 1 look like fractions until the counts are asked.
        for unit in dict.fromkeys([whole, 100.0] if values.any() else [whole]):
            gaps = np.abs(values[known] / unit - np.stack([share, 1 - share]))
            # Not every row: a gap may have been filled in.
            if (gaps <= ROUNDING / unit**0.5).mean(axis=1).max() >= 0.9:
                rank = names != name, float(gaps.mean(axis=1).min())
                yield rank, unit, _positive(np.where(known, cases, np.nan))


def _positive(cases: Floats) -> Floats:
    """With the usual number in the rows that give none."""
    known = np.isfinite(cases) & (cases > 0)
    return np.where(known, cases, np.median(cases[known]) if known.any() else 1.0)
