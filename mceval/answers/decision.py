"""The result of `decide`."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mceval.answers.cautions import cautions
from mceval.answers.methods import basis, methods
from mceval.answers.reasons import reasons
from mceval.answers.table_result import Table
from mceval.answers.verdict import Verdict
from mceval.base.answer import Answer
from mceval.base.errors import choose
from mceval.base.tolerance import Floats
from mceval.base.words import beside_limit, chance
from mceval.criteria.criterion import Criterion
from mceval.decision.choice import Choice
from mceval.decision.flips import Flip, LimitFlip, limit_flips, sweep_ends
from mceval.decision.optimism import Outlook
from mceval.decision.simulation import Weights
from mceval.estimates.designs.design import Design
from mceval.scoring.observed import OBSERVED, observed_fields, observed_table


@dataclass(frozen=True, repr=False, eq=False)
class Decision(Answer):
    """Which candidate to pick, how sure that is, and what would change it.

    `pick` is the advice, and comes from the draws, as do the probabilities and the 95% intervals.
    `best` and `cef` come from the observed means and the stated weights, so no seed moves them.

    Attributes:
        design: Its `name` and the `reason` for it; None with one row a candidate.
        n: The number of data sets, runs, cases or clusters (the fewest, where they differ).
        weights: "stated", "ordered" or "any".
        draws: The number of draws; 1 where nothing is random.
        seed: The seed of the draws.
    """

    design: Design | None
    n: int
    weights: Weights
    draws: int
    seed: int
    _choice: Choice

    @property
    def pick(self) -> tuple[str, ...]:
        """Who has the highest expected CEF. Several in a tie, nobody if none has a real chance.

        A difference within Monte Carlo error is a tie.
        """
        return self._choice.pick.names

    @property
    def outlook(self) -> Outlook | None:
        """What to expect of the pick on new data, allowing for its having been chosen."""
        return self._choice.outlook

    @property
    def best(self) -> tuple[str, ...]:
        """Who qualifies with the highest CEF. Several in a tie, and nobody if none qualifies."""
        return self._choice.best

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The criteria, named as the columns of `results` are."""
        return self._choice.evidence.criteria

    @property
    def results(self) -> pd.DataFrame:
        """The rows and metrics that were used, after any gaps were dropped or filled.

        Of several tables, they are the main one's.
        """
        rows = self._choice.evidence.grid.measured().copy()
        renamed = (c for c in self.criteria if c.source in rows and c.name not in rows)
        return rows.assign(**{c.name: rows[c.source] for c in renamed})

    @property
    def thresholds(self) -> dict[str, float]:
        """By candidate, the score from which a case counts as positive; empty if none was set."""
        return dict(self._choice.evidence.labelling.thresholds)

    @property
    def p_none(self) -> float:
        """The probability that nobody qualifies."""
        return self._choice.tally.none

    @property
    def shortlist(self) -> tuple[str, ...]:
        """The fewest candidates that hold the best with 95% probability, the likeliest first.

        Where `p_none` puts that out of reach, it is 95% of the cases in which somebody qualifies.
        Candidates that are equally likely go in together.
        """
        return self._choice.shortlist

    @property
    def monte_carlo_error(self) -> float:
        """The largest standard error that the number of draws leaves in any probability."""
        return self._choice.error

    @property
    def flips(self) -> tuple[Flip, ...]:
        """Each weight at which the pick changes, the others kept in proportion; nearest first.

        A flip has the `criterion`, its `stated` weight, the flipping `weight`, whether the change
        is to a `lower` one, `to` whom, and a weight to `write` in the criteria file. Flips start
        from the stated weights, even where the weights are drawn.
        """
        return self._choice.flips

    @cached_property
    def limit_flips(self) -> tuple[LimitFlip, ...]:
        """The least change of each limit, each way, that changes the pick; nearest first.

        One has the `criterion`, its `stated` limit, the flipping `limit`, whether that is
        `tighter`, `to` whom, and a limit to `write` in the criteria file.
        """
        return limit_flips(self._choice.posterior, self._choice.pick)

    @property
    def verdict(self) -> str:
        """In 90 words: the pick and its values, its limits, its rival, and what to do next."""
        return self._verdict.text

    @cached_property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        """What the verdict has no room for, and what to know before trusting it."""
        said = self._verdict
        return (*said.notes, *cautions(self._choice.evidence, self.weights), *said.asides)

    @property
    def certified(self) -> bool | None:
        """Whether `check` certifies the pick. None without a pick, a limit or repeated results."""
        return self._choice.certified

    @property
    def methods(self) -> str:
        """A paragraph that says how the decision was reached, fit for a paper."""
        return methods(self._choice)

    def why_not(self, candidate: str) -> str:
        """Why this candidate is not the pick, and which one change would make it so."""
        name = choose(candidate, self._choice.names, "candidate")
        if name in self.pick:
            return f"{name} is {'' if len(self.pick) == 1 else 'tied for '}the pick."
        changes = [f"{flip}." for flip in self._changes if name in flip.to]
        return " ".join([f"{name} {self._reasons[name]}.", *changes])

    def to_frame(self) -> pd.DataFrame:
        """A row for each candidate, in the order of the results.

        Its columns are `cef`, of the observed means; `expected_cef` and `expected_loss`; the 95%
        intervals `cef_low` to `cef_high`, `cef_low_if_in` to `cef_high_if_in` (if it qualifies)
        and `rank_low` to `rank_high`; and the probabilities `p_feasible`, `p_best` and `p_pareto`.
        """
        return self._frame.assign(p_pareto=self._choice.dominance.undominated)

    def means(self) -> pd.DataFrame:
        """Each candidate's observed statistic of each criterion, in the criterion's own units."""
        return self._by_criterion(self._choice.means)

    def intervals(self) -> pd.DataFrame:
        """By candidate and criterion: the observed `value`, and its 95% `low` and `high`."""
        choice = self._choice
        low, high = choice.evidence.intervals
        index = pd.MultiIndex.from_product(
            [choice.names, choice.evidence.scale.names], names=["candidate", "criterion"]
        )
        ends = {"value": choice.means, "low": low, "high": high}
        return pd.DataFrame({name: values.ravel() for name, values in ends.items()}, index)

    def table(self) -> Table:
        """What `mceval.table` gives for the same results."""
        from mceval.answers.table import table_of  # a decision starts faster without the tests

        return table_of(self._choice.evidence)

    def p_meets(self) -> pd.DataFrame:
        """The probability that each candidate meets each limit."""
        limited = self._choice.evidence.scale.limited
        return self._by_criterion(self._choice.tally.meets).loc[:, limited]

    def p_dominates(self) -> pd.DataFrame:
        """The probability that a row is as good as a column on all criteria, and better on one."""
        chances = self._choice.dominance.chances
        return pd.DataFrame(chances, self._index, self._choice.names, copy=True)

    def p_rank(self) -> pd.DataFrame:
        """The probability that a candidate qualifies and comes at each rank, or is "out"."""
        tally, ranks = self._choice.tally, pd.RangeIndex(1, len(self._index) + 1)
        return pd.DataFrame(tally.qualified, self._index, ranks).assign(out=tally.out.sum(axis=1))

    def shares(self) -> pd.DataFrame:
        """What each criterion adds to each candidate's CEF."""
        evidence = self._choice.evidence
        return self._by_criterion(evidence.earned().mean(axis=0) * evidence.scale.weights)

    def sweep(self, criterion: str, *, expected: bool = False) -> pd.DataFrame:
        """Each CEF with this criterion's weight at 0 and at 1. Between them it is linear.

        With `expected` it is the expected CEF, whose lines cross at the `flips`.
        """
        evidence = self._choice.evidence
        column = evidence.scale.names.index(choose(criterion, evidence.scale.names, "criterion"))
        merit = self._choice.pick.merit if expected else evidence.earned().mean(axis=0)
        return pd.DataFrame(dict(enumerate(sweep_ends(evidence, merit, column))), self._index)

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval decide --format json` prints."""
        meets, means = self.p_meets().to_dict("index"), self.means().to_dict("index")
        evidence = self._choice.evidence
        candidates = [
            {
                "candidate": name,
                **{key: row[key] for key in ("expected_cef", "expected_loss", "cef")},
                "cef_interval": [row["cef_low"], row["cef_high"]],
                "p_feasible": row["p_feasible"],
                "p_meets": meets[name],
                "p_best": row["p_best"],
                "p_pareto": row["p_pareto"],
                "dominated_by": self._choice.dominance.fields(self._choice.names, own),
                "rank_interval": [row["rank_low"], row["rank_high"]],
                "means": means[name],
                "violations": [broken.to_dict() for broken in evidence.violations[str(name)]],
                "why_not": self._reasons.get(str(name)),
                **observed_fields(evidence, own),
            }
            for own, (name, row) in enumerate(self.to_frame().to_dict("index").items())
        ]
        outlook = self.outlook
        return {
            "verdict": self.verdict,
            "pick": list(self.pick),
            "outlook": outlook and asdict(outlook) | {"cef_interval": list(outlook.cef_interval)},
            "certified": self.certified,
            "best": list(self.best),
            "p_none": self.p_none,
            "shortlist": list(self.shortlist),
            "design": self.design.name if self.design else None,
            **{key: getattr(self, key) for key in ("n", "weights", "draws", "seed")},
            "monte_carlo_error": self.monte_carlo_error,
            "candidates": candidates,
            "flips": [asdict(flip) | {"to": list(flip.to)} for flip in self.flips],
            "limit_flips": [asdict(flip) | {"to": list(flip.to)} for flip in self.limit_flips],
            "methods": self.methods,
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The candidates, the pick first; why the others lose; what would change the pick."""
        choice, pick, order = self._choice, self._choice.pick, self._choice.order
        frame = self._frame.iloc[order]
        main = frame[["cef"]]
        if self.draws > 1:
            ranks = zip(frame["rank_low"], frame["rank_high"], strict=True)
            main = frame[["expected_cef", "cef"]].assign(
                interval=frame["cef_low"].map("{:.3f}–".format)
                + frame["cef_high"].map("{:.3f}".format),
                p_best=frame["p_best"].map(chance),
                rank=[f"{low}–{high}" if low < high else str(low) for low, high in ranks],
            )
        if self.design and choice.limited:
            meets = self.p_meets().rename(columns="meets {}".format)
            chances = frame[["p_feasible"]].join(meets if len(meets.columns) > 1 else meets[[]])
            main = main.join(chances.map("{:.1%}".format if choice.posterior.exact else chance))
        why = [(name, self._reasons[name]) for name in frame.index if name in self._reasons]
        changes = {"with all else as it is": list(map(str, self._changes))}
        tables = {basis(choice): main.reset_index()}
        if self.design:
            tables[OBSERVED] = observed_table(choice.evidence).iloc[order].reset_index()
        tables |= {
            "Why not the others?": pd.DataFrame(why, columns=["candidate", "reason"]),
            "What would change the pick?": pd.DataFrame(changes),
        }
        if self.design and (outlook := self.outlook):
            name = choice.names[pick.first]
            values = {"observed": self.means().loc[name], "to expect": pd.Series(outlook.means)}
            title = f"What to expect of {name} on new data, allowing for its having been chosen"
            tables[title] = pd.DataFrame(values).rename_axis("criterion").reset_index()
        return {title: table for title, table in tables.items() if len(table)}

    def summary(self) -> pd.DataFrame:
        """Each candidate's chances, and its observed values; the pick first."""
        choice, frame = self._choice, self._frame
        scores = frame["expected_cef"].map("{:.3f}".format)
        columns = {"cef": scores}
        if self.draws > 1:
            columns = {"expected_cef": scores, "p_best": frame["p_best"].map(chance)}
        if self.design and choice.limited:
            columns["p_feasible"] = frame["p_feasible"].map(chance)
        limits = choice.evidence.scale.nearest_limit(choice.means)
        texts = np.vectorize(beside_limit)(choice.means, limits)
        values = pd.DataFrame(texts, self._index, [c.called for c in self.criteria])
        return pd.concat([pd.DataFrame(columns), values], axis=1).iloc[choice.order].reset_index()

    def _by_criterion(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self._index, self._choice.evidence.scale.names, copy=True)

    @property
    def _index(self) -> "pd.Index[str]":
        return pd.Index(self._choice.names, name="candidate")

    @property
    def _changes(self) -> list[Flip | LimitFlip]:
        """Those to tell a reader, who knows a criterion by its label."""
        called = {c.name: c.called for c in self.criteria}
        limits = [flip for flip in self.limit_flips if flip.is_within_reach]
        usable: list[Flip | LimitFlip] = [*self._choice.usable_flips, *limits]
        return [replace(flip, criterion=called[flip.criterion]) for flip in usable]

    @cached_property
    def _frame(self) -> pd.DataFrame:
        choice, tally = self._choice, self._choice.tally
        low, high = zip(*tally.rank_interval(), strict=True)
        columns: dict[str, Any] = {
            "cef": choice.cef,
            "cef_low": tally.cef_interval[:, 0],
            "cef_high": tally.cef_interval[:, 1],
            "p_feasible": tally.feasible,
            "p_best": tally.best,
            "rank_low": low,
            "rank_high": high,
            "expected_cef": choice.pick.scores,
            "expected_loss": choice.loss,
            "cef_low_if_in": tally.scoring_interval[:, 0],
            "cef_high_if_in": tally.scoring_interval[:, 1],
        }
        return pd.DataFrame(columns, self._index)

    @cached_property
    def _verdict(self) -> Verdict:
        return Verdict(self._choice)

    @cached_property
    def _reasons(self) -> dict[str, str]:
        return reasons(self._choice)
