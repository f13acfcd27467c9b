"""The off-line measures of a stochastic optimizer, each with a confidence interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.answer import Answer
from mceval.base.checks import share, whole
from mceval.base.words import counted, listing, number
from mceval.evolution import estimates
from mceval.evolution.estimates import Estimate
from mceval.evolution.log import outcomes
from mceval.results.read import Source
from mceval.results.table import notes_of

FEW = 10  # successes; times to success are skewed, so Student's interval needs more


@dataclass(frozen=True, repr=False, eq=False)
class Measures(Answer):
    """Seven measures of each candidate on each data set.

    Attributes:
        estimates: The columns estimate, low and high, indexed by dataset (if the log has several),
            candidate and measure. NaN is undefined; infinity means that the runs set no bound.
        runs: The results table that they were computed from, as `outcomes` gives it.
        level: The confidence level of the intervals.
        notes: What the measures mean here, and which are undefined and why.
    """

    estimates: pd.DataFrame
    runs: pd.DataFrame
    level: float
    notes: tuple[str, ...]

    @property
    def verdict(self) -> str:
        return (
            f"{int(self.runs['success'].sum()):,} of {counted(len(self.runs), 'run')} reached the "
            f"target. Brackets hold {_percent(self.level)} confidence intervals."
        )

    def to_frame(self) -> pd.DataFrame:
        """The estimates alone: a row for each candidate and a column for each measure."""
        return _wide(self.estimates["estimate"])

    def to_dict(self) -> dict[str, Any]:
        rows = self.estimates.reset_index().to_dict("records")
        return {"level": self.level, "measures": rows, "notes": list(self.notes)}

    def tables(self) -> dict[str, pd.DataFrame]:
        cells = [_cell(*row) for row in self.estimates.to_numpy()]
        table = _wide(pd.Series(cells, index=self.estimates.index))
        parts = {"Quality": ["SR", "near", "MBF", "best_of"], "Cost": ["AES", "ERT", "effort"]}
        return {title: table[columns].reset_index() for title, columns in parts.items()}


def measure(
    log: Source,
    *,
    target: float | str,
    budget: float | None = None,
    within: float = 0.01,
    best_of: int = 10,
    confidence: float = 0.99,
    level: float = 0.95,
    minimize: bool = False,
    fitness: str = "fitness",
    evaluations: str = "evaluations",
) -> Measures:
    """How good and how fast each candidate is, from a log of its independent runs.

    SR is the share of runs that reach the target, and near the share that come within `within` of
    it. MBF is the mean best fitness, and best_of the median of the best of `best_of` runs. AES is
    the mean evaluations of the successful runs. With restarts, ERT is the expected evaluations to
    the target, and effort the number that reach it with probability `confidence`.

    Each data set is measured alone, as runs on different instances are not alike. For the mean
    result at a given budget, pass `budget` and read MBF. For the mean budget for a given result,
    pass it as `target` and read AES or ERT. The other arguments are as in `outcomes`, and `level`
    is that of the intervals.
    """
    best_of = whole("best_of", best_of, 1, 1_000_000)
    confidence, level = share("confidence", confidence), share("level", level)
    runs = outcomes(
        log,
        target=target,
        budget=budget,
        within=within,
        minimize=minimize,
        fitness=fitness,
        evaluations=evaluations,
    )
    several = "dataset" in runs and runs["dataset"].nunique() > 1
    keys = ["dataset", "candidate"] if several else ["candidate"]
    rows = [
        (*key, name, *estimate)
        for key, own in runs.groupby(keys, sort=False)
        for name, estimate in estimates_of(own, best_of, confidence, level, minimize).items()
    ]
    table = pd.DataFrame(rows, columns=[*keys, "measure", *Estimate._fields])
    legend = (
        f"near is the share of runs within {_percent(within)} of the target, best_of the median "
        f"best of {counted(best_of, 'run')}, and effort what reaches the target with "
        f"{_percent(confidence)} confidence."
    )
    successes = table.join(runs.groupby(keys)["success"].sum(), on=keys)["success"]
    notes = (legend, *_cautions(table, successes, best_of), *notes_of(runs))
    return Measures(table.set_index([*keys, "measure"]), runs, level, notes)


def estimates_of(
    runs: pd.DataFrame, n: int, confidence: float, level: float, minimize: bool
) -> dict[str, Estimate]:
    """The seven measures of one candidate's rows from `outcomes`."""
    best, spent = runs["best"].to_numpy(), runs["evaluations"].to_numpy()
    success = runs["success"].to_numpy(dtype=bool)
    top = estimates.best_of(-best if minimize else best, n, level)
    return {
        "SR": estimates.proportion(success, level),
        "near": estimates.proportion(runs["near"].to_numpy(dtype=bool), level),
        "MBF": estimates.mean(best, level),
        "best_of": Estimate(-top.estimate, -top.high, -top.low) if minimize else top,
        "AES": estimates.mean(spent[success], level, floor=0),
        "ERT": estimates.expected_running_time(spent, success, level),
        "effort": estimates.effort(spent, success, runs["spent"].max(), confidence, level),
    }


def _cautions(table: pd.DataFrame, successes: pd.Series, n: int) -> list[str]:
    who = table["candidate"].map(repr)
    if "dataset" in table:
        who += " on " + table["dataset"].map(repr)
    undefined, name = table["estimate"].isna(), table["measure"]
    cases = {
        "AES is undefined for {}: no run succeeded. ERT and effort have only a lower bound.": (
            undefined & (name == "AES")
        ),
        f"best_of is undefined for {{}}: it needs at least {n:,} runs.": (
            undefined & (name == "best_of")
        ),
    }
    for mean in ("MBF", "AES"):
        text = f"{mean} has no interval for {{}}: it rests on one value, or on equal values."
        cases[text] = ~undefined & table["low"].isna() & (name == mean)
    text = f"The interval of AES may be too narrow for {{}}: under {FEW} runs succeeded."
    cases[text] = table["low"].notna() & (name == "AES") & (successes < FEW)
    return [text.format(listing(who[rows])) for text, rows in cases.items() if rows.any()]


def _wide(values: pd.Series) -> pd.DataFrame:
    """A column for each measure, with rows and columns in their first order."""
    measures = values.index.unique("measure")
    return pd.DataFrame({name: values.xs(name, level="measure") for name in measures})


def _cell(estimate: float, low: float, high: float) -> str:
    if np.isnan(estimate):
        return "undefined"
    texts = [
        f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else number(value).replace("inf", "∞")
        for value in (estimate, low, high)
    ]
    return texts[0] if np.isnan(low) else "{} [{}, {}]".format(*texts)


def _percent(value: float) -> str:
    return f"{100 * value:g}%"
