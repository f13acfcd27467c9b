"""The result of `score`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.answer import Answer
from mceval.base.tolerance import tie_groups
from mceval.base.words import chance, counted, listing, number
from mceval.criteria.violation import Violation, summarize
from mceval.estimates.draws import JointDraws
from mceval.estimates.evidence import Evidence
from mceval.scoring.cef import cef, winners
from mceval.scoring.observed import (
    OBSERVED,
    nearest_miss,
    observed_fields,
    observed_table,
    other_threshold,
    warnings_about,
)
from mceval.scoring.pareto import Dominance, affordable_draws, pareto

# 1 where high is best, −1 where low is.
METHODS = {"cef": 1, "mf": 1, "sim": -1, "bsim": -1, "nbsim": -1, "dea": 1, "pareto": 1}
DRAWS, BATCH = 20_000, 400  # for how surely one candidate dominates another over data sets
MOST_PAIRED = 500  # candidates, beyond which that is left out


@dataclass(frozen=True, repr=False, eq=False)
class Scores(Answer):
    """Each candidate's scores, and the limits that it breaks.

    Attributes:
        by_dataset: The scores and `qualifies`, indexed by data set and candidate.
        violations: For each candidate, the broken limits: `criterion`, `value`, `limit`, `by`
            and `dataset`.
        dea_details: If asked for, `super_efficiency`, `peers`, `weights`, `intercept` and
            `slacks`, indexed like `by_dataset`.
        notes: What to know before trusting the scores.
    """

    by_dataset: pd.DataFrame
    violations: Mapping[str, tuple[Violation, ...]]
    dea_details: pd.DataFrame | None
    notes: tuple[str, ...]
    _evidence: Evidence

    @property
    def verdict(self) -> str:
        """Who qualifies, and who has the highest CEF."""
        evidence, names = self._evidence, self._evidence.candidates
        qualifies = evidence.scale.qualifies(evidence.means)
        if not qualifies.any():
            remedy = other_threshold(evidence, names) or nearest_miss(evidence)
            return f"No candidate meets every limit. {remedy}"
        everywhere, score = "", "CEF"
        if len(evidence.means) > 1:
            everywhere, score = " on every data set", "mean CEF"
        passing, limited = int(qualifies.all(axis=0).sum()), evidence.scale.limited.any()
        who = names[0] if passing == len(names) == 1 else f"{passing} of {len(names):,} candidates"
        text = f"{who} {'meets' if passing == 1 else 'meet'} every limit{everywhere}."
        if "cef" not in self.by_dataset:
            return text if limited else "No limit is stated, so every candidate qualifies."
        highest, best = cef(evidence.means, evidence.scale).mean(axis=0).max(), winners(evidence)
        if len(names) == 1:
            return text if limited else f"{names[0]} has {score} {highest:.4f}."
        have = "has" if len(best) == 1 else "tie for"
        top = f"{listing(best)} {have} the highest {score}, {highest:.4f}."
        warnings = warnings_about(evidence, best[0])
        return " ".join([top, text, *warnings] if limited else [top, *warnings])

    def to_frame(self) -> pd.DataFrame:
        """A row for each candidate, in the order of the results."""
        frame = self._scores()
        frame["violations"] = [summarize(self.violations[name]) for name in frame.index]
        return frame

    def ranks(self) -> pd.DataFrame:
        """Each candidate's rank under each method. 1 is best, and ties share the better rank."""
        scores = self._scores().filter(list(METHODS)).drop(columns="pareto", errors="ignore")
        if "dea" in scores:
            scores["dea"] = scores["dea"].round(7)  # the solver's precision
        groups = {name: tie_groups(-METHODS[name] * scores[name]) for name in scores.columns}
        return pd.DataFrame(groups, scores.index).where(scores.notna()).rank(method="min")

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval score --format json` prints."""
        rows = self._scores().reset_index().to_dict("records")
        for own, row in enumerate(rows):
            if self._dominance:
                row["dominated_by"] = self._dominance.fields(self._evidence.candidates, own)
            row.update(observed_fields(self._evidence, own).items())
            row["violations"] = [broken.to_dict() for broken in self.violations[row["candidate"]]]
        fields: dict[str, Any] = {"verdict": self.verdict, "candidates": rows}
        if len(self._evidence.means) > 1:
            fields["by_dataset"] = self.by_dataset.reset_index().to_dict("records")
        if self.dea_details is not None:
            fields["dea_details"] = self.dea_details.reset_index().to_dict("records")
        return fields | {"notes": list(self.notes)}

    def tables(self) -> dict[str, pd.DataFrame]:
        """The scores, best first by the first method; why candidates are out; DEA's details."""
        frame = self.to_frame()
        first = frame.columns[0]
        frame = frame.iloc[tie_groups(-METHODS[first] * frame[first]).argsort(kind="stable")]
        tables = {"": frame.drop(columns="violations").reset_index()}
        if self._evidence.design:
            tables[OBSERVED] = observed_table(self._evidence).loc[frame.index].reset_index()
        if (found := self._dominance) and not frame["pareto"].all():
            names = self._evidence.candidates
            rows = [
                (names[own], [f"{names[c]} ({chance(found.chances[c, own])})" for c in rivals])
                for own in map(names.index, frame.index)
                if (rivals := found.above(own))
            ]
            title = (
                "Who dominates whom on the means, and the probability that it does so over data "
                "sets like these"
            )
            tables[title] = pd.DataFrame(rows, columns=["candidate", "dominated by"])
        if len(out := frame.loc[frame["violations"] != "", ["violations"]]):
            tables[f"Broken limits ({counted(len(out), 'candidate')})"] = out.reset_index()
        if self.dea_details is not None:
            details = self.dea_details.map(_nonzero).reset_index()
            unused = [name for name in ("dataset", "intercept") if not details[name].any()]
            tables["DEA in detail"] = details.drop(columns=unused)
        return tables

    @cached_property
    def _dominance(self) -> Dominance | None:
        """Only across data sets, where the table alone tells what was sampled."""
        means, rng = self._evidence.means, np.random.default_rng(0)
        if "pareto" not in self.by_dataset or len(means) == 1 or means.shape[1] > MOST_PAIRED:
            return None
        draw = JointDraws(self._evidence.estimates)
        draws = (draw(BATCH, rng) for _ in range(affordable_draws(means[0], DRAWS) // BATCH))
        return Dominance.of(means.mean(axis=0), draws, self._evidence.scale.sign)

    def _scores(self) -> pd.DataFrame:
        groups = self.by_dataset.groupby("candidate", sort=False)
        # A score that is undefined on one data set has no mean.
        frame = groups.mean().mask(groups.count().lt(len(self._evidence.means)))
        for flag in frame.columns.intersection(["pareto", "qualifies"]):
            frame[flag] = groups[flag].all()
            if len(self._evidence.means) > 1:
                frame[f"{flag}_on"] = groups[flag].sum()
        if "pareto_on" in frame:
            frame["pareto"] = pareto(self._evidence.means.mean(axis=0) * self._evidence.scale.sign)
        return frame


def _nonzero(cell: object) -> object:
    if not isinstance(cell, dict):
        return cell
    return [f"{name} {number(value, 3)}" for name, value in cell.items() if value]
