"""Gaps in the results: finding them, and saying who lacks what."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mceval.base.options import option, reading
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.results.cases import FAILURE_RATE
from mceval.results.table import NOUNS, Codes, cell_id, group_codes, key_text, keys_of

MOST_NAMED = 15


@dataclass(frozen=True, eq=False)
class Coverage:
    """Which candidate has which block: a combination of the keys that all candidates must share."""

    table: pd.DataFrame
    keys: list[str]
    usable: Flags

    @classmethod
    def of_rows(cls, table: pd.DataFrame, keys: list[str]) -> Self:
        """Where any row counts, whatever its values."""
        return cls(table, keys, np.ones(len(table), dtype=bool))

    @cached_property
    def candidate(self) -> Codes:
        return group_codes(self.table, ["candidate"])

    @cached_property
    def names(self) -> list[str]:
        return list(self.table["candidate"].unique())

    @cached_property
    def block(self) -> Codes:
        return group_codes(self.table, self.keys)

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """The keys of each block."""
        return self.table[self.keys].iloc[np.unique(self.block, return_index=True)[1]]

    @cached_property
    def held(self) -> tuple[Codes, Codes]:
        """The pairs of candidate and block that have a usable row. A full matrix could be huge."""
        count = int(self.block.max()) + 1
        return np.divmod(pd.unique((self.candidate * count + self.block)[self.usable]), count)

    @property
    def shared(self) -> Flags:
        """Whether every candidate has each block."""
        holders = np.bincount(self.held[1], minlength=int(self.block.max()) + 1)
        return np.asarray(holders == len(self.names))

    @property
    def lacking(self) -> list[int]:
        """The candidates that lack some blocks, those that lack most first."""
        held = np.bincount(self.held[0], minlength=len(self.names))
        return [int(own) for own in np.argsort(held, stable=True) if held[own] < len(self.blocks)]

    def count(self, blocks: int) -> str:
        """'3 folds', in the finest of the keys."""
        return counted(blocks, NOUNS[self.keys[-1]] if self.keys else "row")

    def told(self, chosen: Flags) -> str:
        """Some of the blocks in words: whole data sets, and then the rest by an example."""
        rest, parts = self.blocks[chosen], []
        if "dataset" in rest:
            is_whole = ~rest["dataset"].isin(self.blocks["dataset"][~chosen])
            if whole := list(rest["dataset"][is_whole].unique()):
                parts.append(f"{counted(len(whole), 'data set')} ({listing(whole, most=3)})")
            rest = rest[~is_whole]
        if len(rest) and self.keys:
            parts.append(f"{self.count(len(rest))} (first: {key_text(rest.iloc[0])})")
        return " and ".join(parts) or "results"


def who_lacks_what(coverage: Coverage) -> str:
    """A line for each candidate with gaps."""
    (candidate, block), lines = coverage.held, []
    for own in coverage.lacking[:MOST_NAMED]:
        lacked = ~np.isin(np.arange(len(coverage.blocks)), block[candidate == own])
        lines.append(f"{coverage.names[own]} lacks {coverage.told(lacked)}")
    if more := coverage.lacking[MOST_NAMED:]:
        lines.append(f"and {counted(len(more), 'more candidate')}")
    return "".join(f"  {line}\n" for line in lines)


def other_remedies(coverage: Coverage) -> str:
    """Sentences on what would leave no gaps: excluding a few candidates, or not pairing runs."""
    lacking, sentences = [coverage.names[own] for own in coverage.lacking], ""
    if 0 < len(lacking) <= min(3, len(coverage.names) - 2):
        sentences += f" With {reading(exclude=lacking)}, the others have no gaps."
    if lacking and coverage.keys == ["run"]:
        sentences += f" If the runs are unrelated, use {option('design', 'independent')}."
    return sentences


def bad_cells(table: pd.DataFrame, metrics: list[str], places: Mapping[str, str]) -> str:
    """The first cell that is missing or infinite, and how many more there are."""
    bad = ~np.isfinite(table[metrics].to_numpy(dtype=float))
    position, column = np.unravel_index(bad.argmax(), bad.shape)
    row, metric = table.iloc[int(position)], metrics[column]
    state = "missing" if pd.isna(row[metric]) else f"{row[metric]}, which has no mean"
    place = places.get(cell_id(row, metric))
    text = f"{f'{place}: ' if place else ''}{metric} is {state} for {key_text(row)}."
    if isinstance(error := row.get("error"), str) and error:
        text += f" That run failed: {error.splitlines()[0].rstrip('.')}."
    elif row.get(FAILURE_RATE) == 1:
        text += " That run failed."
    if bad.sum() > 1:
        owners = table["candidate"][bad.any(axis=1)].unique()
        which = listing(np.array(metrics)[bad.any(axis=0)])
        text += f" In all, {bad.sum():,} values of {which} are unusable, for {listing(owners)}."
    return text


def unmeasured(table: pd.DataFrame, metrics: list[str]) -> tuple[list[str], str]:
    """The data sets on which some metric has no value at all, and a sentence that says so."""
    if "dataset" not in table:
        return [], ""
    known = table[metrics].abs().lt(np.inf).groupby(table["dataset"], sort=False).any()
    datasets = list(known.index[~known.all(axis=1)])
    which = listing(known.columns[~known.all()], last="or")
    where = f"{counted(len(datasets), 'data set')} ({listing(datasets, most=4)})"
    return datasets, f"No candidate has {which} on {where}." if datasets else ""


def uneven_runs(table: pd.DataFrame) -> tuple[str, ...]:
    """A note if the candidates' means rest on different runs."""
    if "run" not in table or (runs := Coverage.of_rows(table, keys_of(table)[1:])).shared.all():
        return ()
    rows = np.bincount(runs.candidate)
    if rows.min() == rows.max():
        return ("The candidates' runs have different labels, so they are not paired.",)
    fewest, most = runs.names[rows.argmin()], runs.names[rows.argmax()]
    return (
        f"The candidates do not all have the same runs: {fewest} has {counted(rows.min(), 'row')} "
        f"and {most} has {rows.max():,}. Each mean is over the candidate's own runs.",
    )
