"""The result of `train`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mceval.base.answer import Answer
from mceval.base.words import chance, percent
from mceval.screening.model import Model

if TYPE_CHECKING:
    from mceval.answers import Decision

SURE = 0.9


@dataclass(frozen=True, repr=False, eq=False)
class Training(Answer):
    """A model, how its learner was chosen, and what to expect of it.

    Attributes:
        model: None if no learner meets the limits, or none is shown to beat guessing.
        cases: Each text's score by each learner, from a fit that saw neither it nor its cluster.
        texts: How many were used of each label, the positive one first.
        cannot_tell: The share of the held-out texts that were too short or unfamiliar to judge.
        notes: What was left out, and what to know before trusting it.
        decision: The choice among the learners.
    """

    model: Model | None
    cases: pd.DataFrame
    texts: dict[str, int]
    cannot_tell: float
    notes: tuple[str, ...]
    decision: "Decision"
    _remarks: tuple[str, ...]

    @property
    def verdict(self) -> str:
        """What to expect of the model, or why there is none."""
        (positive, many), (negative, others) = self.texts.items()
        basis = (
            f"{many:,} {positive} and {others:,} {negative} texts in "
            f"{self.cases['cluster'].nunique():,} groups"
        )
        if self.model is None or (outlook := self.decision.outlook) is None:
            return " ".join([f"No model was made from the {basis}.", *self._remarks])
        tpr, fpr = (self._rate(metric) for metric in ("tpr", "fpr"))
        sentences = [
            f"Chose {self.model.learner} to tell {positive} from {negative}, on {basis}.",
            f"On texts from new groups, expect it to flag {tpr} of the {positive} ones, and "
            f"wrongly {fpr} of the {negative} ones.",
        ]
        if self.decision.p_meets().shape[1]:
            sentences.append(
                f"It meets every limit with probability {percent(outlook.p_feasible)}"
                + ("." if outlook.p_feasible >= SURE else ", so do not count on that.")
            )
        return " ".join([*sentences, *self._remarks])

    def expected(self) -> pd.DataFrame:
        """By criterion: what was `observed`, what is `expected`, and a 95% `low` and `high`.

        The expectation allows for the choice, and the interval is stretched as far as that moved
        it. Every text counts as labelled, also one that would get "cannot tell". Empty without a
        model.
        """
        if self.model is None or (outlook := self.decision.outlook) is None:
            return pd.DataFrame(columns=["observed", "expected", "low", "high"])
        own = self.decision.intervals().loc[self.model.learner]
        shift = pd.Series(outlook.means) - own["value"]
        expected = own["value"] + shift
        for metric, truth in {"tpr": 1, "fpr": 0}.items():
            # Laplace's rule of succession: a few texts with no error promise no perfection.
            least = 1 / (self.cases["cluster"][self.cases["y_true"] == truth].nunique() + 2)
            expected[self._name(metric)] = np.clip(expected[self._name(metric)], least, 1 - least)
        ceiling = np.where(own["high"] <= 1, 1, np.inf)
        columns = {
            "observed": own["value"],
            "expected": expected,
            "low": (own["low"] + shift.clip(upper=0)).clip(lower=own["low"].clip(upper=0)),
            "high": np.minimum(own["high"] + shift.clip(lower=0), ceiling),
        }
        return pd.DataFrame(columns).rename_axis("criterion")

    def to_frame(self) -> pd.DataFrame:
        """A row for each learner, the best first."""
        scores = self.decision.to_frame()[["expected_cef", "p_feasible"]]
        frame = self.decision.means().join(scores).rename_axis("learner")
        return frame.sort_values("expected_cef", ascending=False, kind="stable")

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval screen train --format json` prints."""
        positive, negative = self.texts
        return {
            "verdict": self.verdict,
            "learner": self.model and self.model.learner,
            "threshold": self.model and self.model.threshold,
            "positive": positive,
            "negative": negative,
            "texts": self.texts,
            "groups": self.cases["cluster"].nunique(),
            "expected": self.expected().to_dict("index"),
            "cannot_tell": self.cannot_tell,
            "decision": self.decision.to_dict(),
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The learners, and what to expect of the chosen one."""
        learners = self.to_frame()
        learners = learners.assign(p_feasible=learners["p_feasible"].map(chance))
        tables = {"Each learner, on texts that it had not seen": learners.reset_index()}
        if self.model:
            title = (
                f"What to expect of {self.model.learner}, allowing for its having been chosen, "
                f'with 95% intervals. These count every text; "cannot tell" would take the place '
                f"of {self.cannot_tell:.0%} of the labels."
            )
            tables[title] = self.expected().reset_index()
        return tables

    def _name(self, metric: str) -> str:
        return next(c.name for c in self.decision.criteria if c.source == metric)

    def _rate(self, metric: str) -> str:
        rate, low, high = self.expected().loc[self._name(metric)].to_numpy()[1:]
        return f"{percent(rate)} ({low:.0%} to {high:.0%})"
