"""Gaps in the results: finding them, and saying who lacks what."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mceval.base.options import reading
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
    def lacking(self) -> Codes:
        """How many blocks each candidate lacks."""
        return len(self.blocks) - np.bincount(self.held[0], minlength=len(self.names))

    def lacked_by(self, candidate: int) -> Flags:
        """Whether this candidate lacks each block."""
        lacked = np.ones(len(self.blocks), dtype=bool)
        lacked[self.held[1][self.held[0] == candidate]] = False
        return lacked

    def count(self, blocks: int) -> str:
        """'3 folds', in the finest of the keys."""
        return counted(blocks, NOUNS[self.keys[-1]] if self.keys else "row")


def who_lacks_what(coverage: Coverage) -> str:
    """A line for each candidate with gaps, those with the most first."""
    lacking = coverage.lacking
    order = np.argsort(-lacking, kind="stable")[: np.count_nonzero(lacking)]
    lines = [f"{coverage.names[c]} lacks {_lacked(coverage, c)}" for c in order[:MOST_NAMED]]
    if len(order) > MOST_NAMED:
        lines.append(f"and {counted(len(order) - MOST_NAMED, 'more candidate')}")
    return "".join(f"  {line}\n" for line in lines)


def _lacked(coverage: Coverage, candidate: int) -> str:
    flags = coverage.lacked_by(candidate)
    lacked, parts = coverage.blocks[flags], []
    if "dataset" in lacked:
        absent = ~lacked["dataset"].isin(coverage.blocks["dataset"][~flags])
        if whole := list(lacked["dataset"][absent].unique()):
            parts.append(f"{counted(len(whole), 'data set')} ({listing(whole, most=3)})")
        lacked = lacked[~absent]
    if not coverage.keys:
        return "results"
    if len(lacked):
        *coarser, finest = coverage.keys
        groups = group_codes(lacked, coarser)
        first = lacked[groups == 0]
        noun = NOUNS[finest] + "s" * (len(first) > 1)
        example = f"{noun} {listing(first[finest], most=3)}"
        example += f" of {key_text(first[coarser].iloc[0])}" if coarser else ""
        parts.append(f"{coverage.count(len(lacked))} ({'such as ' * bool(groups.any())}{example})")
    return " and ".join(parts)


def worth_excluding(coverage: Coverage) -> str:
    """A sentence on the few candidates whose gaps cost the others most, if there are such."""
    order = np.argsort(-coverage.lacking, kind="stable")
    candidate, block = coverage.held
    for few in range(1, min(3, len(order) - 2) + 1):
        holders = np.bincount(block[~np.isin(candidate, order[:few])])
        kept = int((holders == len(order) - few).sum())
        if kept > 1.5 * coverage.shared.sum():
            without = reading(exclude=[coverage.names[c] for c in order[:few]])
            if kept == len(coverage.blocks):
                return f" With {without}, the others have no gaps."
            total = coverage.count(len(coverage.blocks))
            return f" With {without}, the others share {kept:,} of the {total}."
    return ""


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
    if "run" not in table:
        return ()
    runs = Coverage(table, keys_of(table)[1:], np.ones(len(table), dtype=bool))
    if runs.shared.all():
        return ()
    rows = np.bincount(runs.candidate)
    if rows.min() == rows.max():
        return ("The candidates' runs have different labels, so they are not paired.",)
    fewest, most = runs.names[rows.argmin()], runs.names[rows.argmax()]
    return (
        f"The candidates do not all have the same runs: {fewest} has {counted(rows.min(), 'row')} "
        f"and {most} has {rows.max():,}. Each mean is over the candidate's own runs.",
    )
