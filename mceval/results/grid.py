"""A complete grid of results: every candidate has every metric on everything it is compared on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, option, reading
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.results import gaps
from mceval.results.cases import FAILURE_RATE, are_paired, case_keys, has_cases
from mceval.results.facts import Facts, Goal, as_read, facts_of
from mceval.results.gaps import Coverage
from mceval.results.reader.percents import require_one_scale
from mceval.results.table import MAX_ROWS, SIZES, group_codes, keys_of, notes_of

__all__ = ["Goal", "Grid", "Missing", "complete", "gaps_in"]

Missing = Literal["error", "drop", "worst"]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows, in which the chosen metrics are all finite, and the notes on how they got so.

    The other columns stay, with their gaps, as a statistic or a design may need them.
    """

    table: pd.DataFrame
    metrics: tuple[str, ...]
    notes: tuple[str, ...]
    treatment: str  # what was done about gaps, for a methods paragraph; "" if there were none

    @property
    def candidates(self) -> list[str]:
        """In the order of their first rows."""
        return list(self.table["candidate"].unique())

    @property
    def datasets(self) -> list[str]:
        """Sorted by name; one unnamed data set if the table has no such column."""
        return sorted(self.table["dataset"].unique()) if "dataset" in self.table else [""]

    def measured(self) -> pd.DataFrame:
        """The keys, the split sizes and the metrics alone, marked as read."""
        table = self.table[[*keys_of(self.table), *self.table.filter(SIZES), *self.metrics]]
        # With fewer rows and columns, a second reading could take a result for a summary.
        return as_read(table, Facts())


def complete(
    table: pd.DataFrame,
    goals: Mapping[str, Goal],
    *,
    missing: Missing = "error",
    paired: bool = False,
    keys: list[str] | None = None,
    if_absent: str = "",
) -> Grid:
    """The grid of the metrics in `goals`, with gaps refused, dropped or filled with the worst.

    Every candidate needs every data set and fold. With `paired`, it needs every run too; or else
    `keys` says what it needs. A gap is an absent row, or a missing or infinite value. The notes say
    what was done about them. `if_absent` is more advice for a refusal where rows are absent.
    """
    policy = choose(missing, get_args(Missing), "way to treat gaps called")
    require_one_scale(table, goals)
    metrics, notes = list(goals), list(notes_of(table))
    by_run = keys is None
    if keys is None:
        keys = [key for key in keys_of(table)[1:] if paired or key != "run"]
    kept = table.copy(deep=False)
    kept.attrs = {}
    coverage = Coverage(kept, keys, _usable(kept, metrics))
    treatment = ""
    if not (coverage.usable.all() and coverage.shared.all()):
        if policy == "error":
            raise InputError(_refusal(table, metrics, coverage, if_absent))
        kept = _measured(kept, metrics, notes)
        if policy == "drop":
            kept = _drop(kept, metrics, keys, notes, if_absent)
            treatment = (
                f"Results with gaps were dropped, which left {len(kept):,} of {len(table):,} rows."
            )
        else:
            measured = int(_usable(kept, metrics).sum())
            kept = _fill(kept, goals, keys, notes)
            treatment = (
                f"In {len(kept) - measured:,} of {len(kept):,} rows, missing results were replaced "
                "by the worst value seen on the same data set."
            )
        # Dropping a candidate's first row must not change the order of the candidates.
        places = pd.Index(coverage.names).get_indexer(pd.Index(kept["candidate"]))
        kept = kept.iloc[np.argsort(places, stable=True)].reset_index(drop=True)
    if by_run and not paired:
        notes += gaps.uneven_runs(kept)
    return Grid(kept, tuple(metrics), tuple(notes), treatment)


def gaps_in(table: pd.DataFrame) -> tuple[str, ...]:
    """A note on the data sets and folds that a candidate has no row for, if there are any."""
    keys = [key for key in keys_of(table)[1:] if key != "run"]
    if has_cases(table):
        keys = case_keys(table) if are_paired(table) else case_keys(table)[:-1]
    present = Coverage.of_rows(table, keys)
    if present.shared.all():
        return ()
    remedies = f"{option('missing')} or {option('exclude')}"
    return (f"{_absences(table, present)}The other commands will need {remedies}.",)


def _absences(table: pd.DataFrame, present: Coverage) -> str:
    held, full = len(present.held[0]), len(present.names) * len(present.blocks)
    return (
        f"{facts_of(table).source or 'The table'} has results for {held:,} of the {full:,} pairs "
        f"of {counted(len(present.names), 'candidate')} and {present.count(len(present.blocks))}, "
        f"so the means would not be comparable:\n{gaps.who_lacks_what(present)}"
    )


def _usable(table: pd.DataFrame, metrics: list[str]) -> Flags:
    return np.asarray(np.isfinite(table[metrics].to_numpy(dtype=float)).all(axis=1))


def _refusal(table: pd.DataFrame, metrics: list[str], coverage: Coverage, if_absent: str) -> str:
    lines = []
    if not coverage.usable.all():
        cells = gaps.bad_cells(table, metrics, facts_of(table).places)
        lines.append(f"{cells} {gaps.unmeasured(table, metrics)[1]}".strip() + "\n")
    present = Coverage.of_rows(coverage.table, coverage.keys)
    if not present.shared.all():
        lines.append(_absences(table, present))
    return (
        f"{''.join(lines)}Fill the gaps, or choose: {option('missing', 'drop')} keeps what all "
        f"candidates share, {option('missing', 'worst')} counts each gap as the worst value seen, "
        f"and {reading(exclude=NAME)} leaves a candidate out."
        f"{gaps.other_remedies(coverage)}{'' if present.shared.all() else if_absent}"
    )


def _measured(table: pd.DataFrame, metrics: list[str], notes: list[str]) -> pd.DataFrame:
    """Without the data sets on which a metric is undefined, as they have no worst value either."""
    for metric in metrics:
        if not np.isfinite(table[metric]).any():
            raise InputError(f"No candidate has a finite value of {metric}. Use another metric.")
    datasets, sentence = gaps.unmeasured(table, metrics)
    if not datasets:
        return table
    kept = table[~table["dataset"].isin(datasets)]
    if kept.empty:
        raise InputError(f"{sentence} That leaves none. Use metrics that are measured together.")
    notes.append(f"{sentence} {'They are' if len(datasets) > 1 else 'It is'} left out.")
    if gone := sorted(set(table["candidate"].unique()) - set(kept["candidate"].unique())):
        notes.append(f"Dropped {listing(gone)}, with no results on the other data sets.")
    return kept


def _drop(
    table: pd.DataFrame, metrics: list[str], keys: list[str], notes: list[str], if_absent: str
) -> pd.DataFrame:
    """Drop candidates with nothing to show, and then, for everyone, whatever one of them lacks."""
    usable = _usable(table, metrics)
    if not usable.any():
        raise InputError(
            f"No row has all of {listing(metrics)}, so {option('missing', 'drop')} leaves nothing."
        )
    if FAILURE_RATE in metrics and (lost := int(np.sum((table[FAILURE_RATE] == 1) & ~usable))):
        raise InputError(
            f"{option('missing', 'drop')} would remove {counted(lost, 'failed row')}, which "
            f"{FAILURE_RATE} is there to count. Use {option('missing', 'worst')}; or "
            f"{option('design', 'cases')}, which takes the other metrics of the rows that worked."
        )
    alive = table["candidate"].isin(table["candidate"][usable].unique()).to_numpy()
    if not alive.all():
        lacked = [m for m in metrics if not np.isfinite(table[m][~alive]).all()]
        gone = listing(table["candidate"][~alive].unique(), most=gaps.MOST_NAMED)
        notes.append(f"Dropped {gone}, for lack of {listing(lacked, last='or')}.")
    coverage = Coverage(table[alive], keys, usable[alive])
    shared = coverage.shared[coverage.block]
    if not shared.any():
        raise InputError(
            f"The candidates share no results, so {option('missing', 'drop')} leaves nothing:\n"
            f"{gaps.who_lacks_what(coverage)}Use {reading(exclude=NAME)} or "
            f"{option('missing', 'worst')}.{gaps.other_remedies(coverage)}{if_absent}"
        )
    kept = coverage.table[shared & coverage.usable]
    if not shared.all():
        lacking = listing((coverage.names[own] for own in coverage.lacking), most=4)
        notes.append(
            f"Dropped {coverage.told(~coverage.shared)} for every candidate, because of gaps in "
            f"{lacking}. All are compared on the same results: {len(kept):,} of "
            f"{len(shared):,} rows. If the gaps are failures, this flatters those that failed."
        )
    if (failed := coverage.table["candidate"][shared & ~coverage.usable]).size:
        notes.append(
            f"Dropped {counted(len(failed), 'run')} with a missing or infinite value: "
            f"{_tally(failed)}. The other runs stand, which flatters a candidate that fails."
        )
    return kept


def _fill(
    table: pd.DataFrame, goals: Mapping[str, Goal], keys: list[str], notes: list[str]
) -> pd.DataFrame:
    """Give each gap the worst value that any candidate has in any row of the same data set."""
    full = pd.concat([table, _absent_rows(table, keys)], ignore_index=True)
    filled = ~_usable(full, list(goals))
    dataset = group_codes(full, ["dataset"] if "dataset" in full else [])
    lacked = [metric for metric in goals if not np.isfinite(full[metric]).all()]
    for metric in lacked:
        values = full[metric]
        worst: Goal = "min" if goals[metric] == "max" else "max"
        if (best := values == (np.inf if worst == "min" else -np.inf)).any():
            raise InputError(
                f"{gaps.bad_cells(full[best], [metric], {})} That is the best end of the scale, so "
                f"{option('missing', 'worst')} would turn it upside down. Write a finite value, "
                "or use drop."
            )
        known = values.where(np.isfinite(values))
        full[metric] = known.fillna(known.groupby(dataset).transform(worst))
    if lacked:
        notes.append(
            f"Filled the gaps in {listing(lacked)} with the worst value seen"
            f"{' on the same data set' if 'dataset' in full else ''}, in "
            f"{filled.sum():,} of {counted(len(full), 'row')}: {_tally(full['candidate'][filled])}."
            " These values were not measured, yet tests and limits treat them as if they were."
        )
    return full


def _absent_rows(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The keys and split sizes of the rows that are not there, after a candidate that has them."""
    present = Coverage.of_rows(table, keys)
    first = np.unique(present.block, return_index=True)[1]
    is_model = present.candidate == present.candidate[first][present.block]
    if len(present.names) * int(is_model.sum()) > MAX_ROWS:
        raise InputError(
            f"Filling the gaps would make over {MAX_ROWS:,} rows. Check the key columns: "
            "the candidates have almost nothing in common."
        )
    lacked = np.ones((len(present.names), len(first)), dtype=bool)
    lacked[present.held] = False
    candidate, row = np.nonzero(lacked[:, present.block[is_model]])
    model = table[is_model].filter([*keys_of(table), *SIZES])
    names = pd.Series(present.names, dtype=table["candidate"].dtype)
    absent: pd.DataFrame = model.take(row).assign(candidate=names.array[candidate])
    return absent


def _tally(candidates: "pd.Series[str]") -> str:
    counts = candidates.value_counts()
    return listing((f"{name} ({count:,})" for name, count in counts.items()), gaps.MOST_NAMED)
