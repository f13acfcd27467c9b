"""One criterion's estimate for each candidate, from its cases."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.estimates import predictions
from mceval.estimates.designs.cases import Samples, sampled
from mceval.estimates.estimate import Estimate, certain
from mceval.estimates.levels import Levels
from mceval.estimates.measured import Measured
from mceval.estimates.predictions import Auc, OfLabels, positives, predicted_metric
from mceval.estimates.sample import Sample
from mceval.estimates.statistic import OfColumn, Percentile, Statistic, of_column
from mceval.estimates.whole_runs import LEVELS, MOST_RUNS, with_runs
from mceval.estimates.worst import Worst
from mceval.results.case_grid import CaseGrid
from mceval.results.cases import TRUTH, predictions_in
from mceval.results.table import Codes, group_codes

GROUP = "the group"


@dataclass(frozen=True, eq=False)
class Estimator:
    """The rows and their samples. `notes` collects what a reader should know."""

    rows: pd.DataFrame
    samples: Samples
    seeded: bool
    notes: list[str]

    def __call__(
        self, criterion: Criterion, metric: str | None, groups: "pd.Series[str] | None"
    ) -> dict[str, Estimate | None]:
        """Each candidate's estimate; None where too few of its rows worked."""
        members = self.samples.members
        if criterion.values is not None:
            stated = self.rows[criterion.name]
            return {n: certain(float(stated.iloc[r[0]]), s.count) for n, (r, s) in members.items()}
        needed, statistic = statistic_of(self.rows, criterion, metric)
        if groups is not None:
            needed = needed.assign(**{GROUP: groups})
            statistic = Worst(statistic, GROUP, criterion.sign)
        counts = statistic.counts(needed)
        self._check_tries(criterion, counts)
        if groups is not None:
            self._check_groups(criterion, groups[counts])
        found: dict[str, Estimate | None] = {}
        for name, (rows, sample) in members.items():
            taken, own = rows[counts[rows]], sample[counts[rows]]
            found[name] = estimate = (
                statistic.estimate(needed.iloc[taken], own) if own.size > 1 else None
            )
            if estimate and own.weights.min() < 1 and criterion.repeats == "mean":
                found[name] = self._with_tries(estimate, statistic, needed, taken, own)
            if metric == "log_loss" and criterion.statistic == "mean" and (whole := found[name]):
                found[name] = _with_a_bold_mistake(whole, needed[criterion.source].iloc[taken])
        return found

    def _with_tries(
        self,
        estimate: Estimate,
        statistic: Statistic,
        needed: pd.DataFrame,
        taken: Codes,
        sample: Sample,
    ) -> Estimate:
        rows = needed.iloc[taken]
        if isinstance(statistic, Percentile):
            single = float(rows[statistic.column].quantile(statistic.q))
            low, high = estimate.interval()
            if not low <= single <= high:
                doubt = (
                    f"the {statistic.title} of {statistic.column} is that of the cases' means over "
                    f"their tries; of single tries it is {number(single)}. For that, make each try "
                    "a case, and the cases clusters."
                )
                estimate = replace(estimate, doubt=doubt)
        if "run" not in self.rows:
            return estimate
        run, names = self.rows["run"].iloc[taken].factorize(sort=True)
        each = []
        for own in (run == turn for turn in range(min(len(names), MOST_RUNS))):
            with suppress(InputError):  # one run may hold a single label
                each += [statistic.estimate(rows[own], sample[own])] if sample[own].size > 1 else []
        wider = with_runs(estimate, each, len(names), LEVELS["seeds" if self.seeded else "tries"])
        if wider is not estimate:
            self.notes.append(
                "Some candidates' runs differ as wholes, as seeds of training do. Their intervals "
                "allow for that, and only more runs narrow it."
            )
        return wider

    def _check_tries(self, criterion: Criterion, counts: Flags) -> None:
        if "run" not in self.rows and criterion.repeats == "mean":
            return
        own = (sample.case[counts[rows]] for rows, sample in self.samples.members.values())
        tries = np.concatenate([np.bincount(cases) for cases in own])
        fewest, most = int(tries[tries > 0].min(initial=len(counts))), int(tries.max(initial=0))
        if criterion.repeats != "mean" and fewest < most:
            raise InputError(
                f"Criterion {criterion.name!r}: cases have from {fewest} to {most} tries that gave "
                f'a result, and "{criterion.repeats}" of more tries is another question. Give '
                "every case as many; if a try that failed is a wrong answer, save it as one."
            )
        if criterion.repeats != "mean" and most == 1:
            self.notes.append(
                f"Each case has one try, so repeats changes nothing in {criterion.name}."
            )
        if fewest < most:
            self.notes.append(f"Cases have from {fewest} to {most} tries. Each case counts once.")

    def _check_groups(self, criterion: Criterion, groups: "pd.Series[str]") -> None:
        held = groups.groupby(self.rows["candidate"][groups.index].array, observed=True).unique()
        for name, own in held.items():
            if lacked := sorted(map(str, set(groups.unique()) - set(own))):
                raise InputError(
                    f"Criterion {criterion.name!r}: {name} has no result where "
                    f"{criterion.worst_of} is {listing(lacked, 4, 'or')}, so its worst is not "
                    "known. Add those cases, or leave that candidate out."
                )


def _with_a_bold_mistake(estimate: Estimate, losses: "pd.Series[float]") -> Estimate:
    """Doubt a log loss that one more case could carry out of its interval."""
    moved = estimate.value - np.log(-np.expm1(-losses.min())) / len(losses)
    if moved <= estimate.interval()[1]:
        return estimate
    doubt = (
        "one mistake at the boldest probability given would lift the log loss beyond its "
        "interval, so do not trust it. Use brier."
    )
    return replace(estimate, doubt=doubt)


def statistic_of(
    rows: pd.DataFrame, criterion: Criterion, metric: str | None
) -> tuple[pd.DataFrame, Statistic]:
    """The columns that a criterion's statistic needs, and the statistic."""
    if metric in predictions.OF_SCORES:
        predictions.check_scores(rows, metric)
    name = criterion.source
    values = predictions.by_row(rows, metric) if metric else rows[name].to_numpy(dtype=float)
    if values is not None:
        levels = Levels.of(values, group_codes(rows, ["candidate"]), criterion.range)
        ends = levels.ends
        if criterion.repeats != "mean" and not np.isin(values[~np.isnan(values)], ends or ()).all():
            raise InputError(
                f'Criterion {criterion.name!r}: repeats = "{criterion.repeats}" needs tries that '
                f"are 0 or 1, and {name} has other values."
            )
        statistic = of_column(criterion.statistic, name, criterion.repeats, levels)
        return pd.DataFrame({name: values}, rows.index), statistic
    if (criterion.statistic, criterion.repeats) != ("mean", "mean"):
        raise InputError(
            f"Criterion {criterion.name!r}: {name} is no value of a single case, so it takes "
            "neither statistic nor repeats."
        )
    needed = rows[["candidate", TRUTH, *predictions_in(rows)]]
    if metric == "auc":
        columns = predictions.score_columns(rows)
        return needed, Auc(tuple((label, columns[label]) for label in positives(rows)))
    return needed, OfLabels(str(metric), tuple(positives(rows)))


def case_values(measured: Measured, criterion: Criterion) -> dict[str, Floats]:
    """Each candidate's value in each case, NaN where it has none; empty if cases have none."""
    grid = measured.grid
    if not isinstance(grid, CaseGrid) or criterion.worst_of:
        return {}
    rows = grid.measured()
    needed, statistic = statistic_of(rows, criterion, predicted_metric(rows, criterion.source))
    if not isinstance(statistic, OfColumn):
        return {}
    values, found = needed[statistic.column].to_numpy(), {}
    for name, (members, sample) in sampled(rows, grid.paired).members.items():
        known = ~np.isnan(values[members])
        combined, cases = sample[known].by_case(values[members][known], criterion.repeats)
        found[name] = np.full(sample.case.max() + 1, np.nan)
        found[name][cases.case] = combined
    return found
