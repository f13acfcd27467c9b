"""The result of `check` on all candidates at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from mceval.answers.methods import designs
from mceval.base.answer import Answer
from mceval.base.options import option
from mceval.base.words import counted, listing, number
from mceval.criteria.criterion import assumption
from mceval.decision.checking.bounds import Bound, Outcome
from mceval.decision.checking.certifying import certify
from mceval.estimates.evidence import Evidence
from mceval.scoring.observed import other_threshold


@dataclass(frozen=True, repr=False, eq=False)
class Certification(Answer):
    """Who meets every limit, allowing for how many were tried. It is true if somebody does.

    Attributes:
        baseline: The candidate that margins are measured from, or None.
        confidence: The probability that nobody is certified wrongly.
        notes: What to know before trusting it.
    """

    baseline: str | None
    confidence: float
    notes: tuple[str, ...]
    _tried: Sequence[str]
    _bounds: Mapping[str, Sequence[Bound]]
    _evidence: Evidence

    def __bool__(self) -> bool:
        return bool(self.certified)

    @property
    def certified(self) -> tuple[str, ...]:
        """Those that pass, sorted by name."""
        return tuple(sorted(self._frame.index[self._frame["outcome"] == "pass"]))

    @property
    def outcome(self) -> Outcome:
        """`pass` if somebody is certified, `fail` if everybody surely breaks a limit."""
        if self.certified:
            return "pass"
        return "fail" if (self._frame["outcome"] == "fail").all() else "undecided"

    @property
    def verdict(self) -> str:
        """Who is certified, or else what to do."""
        tried, criteria = counted(len(self._frame), "candidate"), self._evidence.criteria
        what = f"every limit and margin against {self.baseline}" if self.baseline else "every limit"
        what = ", ".join(filter(None, [what, assumption(criteria)]))
        if self.certified:
            verb = "are" if self.certified[1:] else "is"
            sentences = [
                f"Pass: of {tried}, {listing(self.certified, 5)} {verb} certified to meet {what}.",
                "The chance of certifying any that does not is at most "
                f"{number(100 * (1 - self.confidence))}%, so you may choose among them freely.",
            ]
        elif self.outcome == "fail":
            sentences = [f"Fail: of {tried}, none meets {what}."]
        else:
            nearest = str(self._in_order.index[0])
            [weakest] = (c.called for c in criteria if c.name == self._frame["weakest"][nearest])
            sentences = [
                f"Undecided: of {tried}, none is certified to meet {what}.",
                f"{nearest} comes nearest, and is least sure on {weakest}.",
                f"Check it on new data with {option('new', nearest)}; plan says how much it takes.",
            ]
        if not self.certified:
            sentences.insert(1, other_threshold(self._evidence, list(self._bounds)))
        sentences.append(self._evidence.treatment)
        if self.baseline is None and any(c.margin is not None for c in criteria):
            sentences.append(f"No margin was checked, for lack of {option('baseline')}.")
        return " ".join(filter(None, sentences))

    def to_frame(self) -> pd.DataFrame:
        """Each candidate's `outcome`, and its `weakest` criterion with what was `observed`.

        `p_value` is that criterion's, and `adjusted` allows for the number of candidates.
        """
        return self._frame.copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval check --format json` prints without `--new`."""
        return {
            "outcome": self.outcome,
            "verdict": self.verdict,
            "certified": list(self.certified),
            "candidates": self._frame.reset_index().to_dict("records"),
            "baseline": self.baseline,
            "confidence": self.confidence,
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The candidates, the surest first."""
        title = f"{designs(self._evidence)} The p-values are adjusted by Holm's method."
        return {title: self._in_order.reset_index()}

    @cached_property
    def _frame(self) -> pd.DataFrame:
        """One with too few results to be measured is not certified, and not shown to fail."""
        frame = certify(self._bounds, self.confidence).reindex(list(self._tried))
        return frame.fillna({"outcome": "undecided"})

    @property
    def _in_order(self) -> pd.DataFrame:
        return self._frame.sort_values(["p_value", "candidate"])
