"""The result of `table`: candidates × criteria, in the criteria's own units."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mceval.base.answer import Answer, Marked
from mceval.base.digits import rounded
from mceval.estimates.designs.design import Design

BOLD = "The best value of each column is in bold."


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

    @property
    def verdict(self) -> str:
        """The caption, for text that has no bold."""
        return self.caption.replace(BOLD, "The best value of each column is between asterisks.")

    def to_frame(self) -> pd.DataFrame:
        """By candidate and criterion: `estimate`, `low`, `high`, and `mark`: best, tied or None."""
        return self._cells.copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval table --format json` prints."""
        return {
            "caption": self.caption,
            "design": self.design.name if self.design else None,
            "n": self.n,
            "cells": self._cells.reset_index().to_dict("records"),
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """A row for each candidate, in the order of the results."""
        columns: list[list[Any]] = [list(self._cells.index.unique("candidate"))]
        for name in self._headings:
            own = self._cells[self._cells.index.get_level_values("criterion") == name]
            best = own["estimate"][own["mark"] == "best"]
            # Values that tie for the best differ by float noise at most.
            own = own.assign(estimate=own["estimate"].mask(own["mark"] == "best", best.max()))
            texts = rounded(own[["estimate", "low", "high"]].to_numpy().tolist(), best.max())
            columns.append([Marked(*t, m) for t, m in zip(texts, own["mark"], strict=True)])
        frame = pd.DataFrame(dict(enumerate(columns)))
        return {"": frame.set_axis(["candidate", *self._headings.values()], axis=1)}
