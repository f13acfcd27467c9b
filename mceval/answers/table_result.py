"""The result of `table`: candidates × criteria, in the criteria's own units."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mceval.base.answer import Answer, Marked
from mceval.base.digits import rounded
from mceval.estimates.designs.design import Design

BOLD = "The best values are in bold."


@dataclass(frozen=True, repr=False, eq=False)
class Table(Answer):
    """Each candidate's estimate of each criterion, its interval, and how it stands to the best.

    Attributes:
        design: Its `name` and the `reason` for it; None with one row a candidate.
        n: The number of data sets, runs, cases or clusters (the fewest, where they differ).
        caption: What the numbers and the marks mean, fit for a paper.
        notes: What to know before printing it.
    """

    design: Design | None
    n: int
    caption: str
    notes: tuple[str, ...]
    _cells: pd.DataFrame
    _headings: dict[str, str]  # by criterion
    _order: list[str]  # in which the candidates are shown

    @property
    def verdict(self) -> str:
        """The caption, for text that has no bold."""
        return self.caption.replace(BOLD, "The best values are between asterisks.")

    def to_frame(self) -> pd.DataFrame:
        """By candidate and criterion: `estimate`, `low`, `high`, and `mark`: best, tied or None."""
        return self._cells.copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval table --format json` prints."""
        return {
            "caption": self.caption,
            "design": self.design.name if self.design else None,
            "n": self.n,
            "cells": self._cells.loc[self._order].reset_index().to_dict("records"),
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """A row for each candidate."""
        columns: list[list[Any]] = [self._order]
        for name in self._headings:
            own = self._cells.xs(name, level="criterion").loc[self._order]
            values, best = with_ties_alike(own)
            texts = rounded(list(zip(values, own["low"], own["high"], strict=True)), best)
            columns.append([Marked(*t, m) for t, m in zip(texts, own["mark"], strict=True)])
        frame = pd.DataFrame(dict(enumerate(columns)))
        return {"": frame.set_axis(["candidate", *self._headings.values()], axis=1)}


def with_ties_alike(cells: "pd.DataFrame | pd.Series[Any]") -> tuple[list[float], float]:
    """The estimates and the best one, without the float noise between those that share the mark."""
    is_best = cells["mark"] == "best"
    best = float(cells["estimate"][is_best].max())
    return list(cells["estimate"].mask(is_best, best)), best
