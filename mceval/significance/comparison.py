"""The result of `compare`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mceval.base.answer import Answer
from mceval.base.errors import InputError, choose
from mceval.base.options import in_either, option
from mceval.base.words import chance, number
from mceval.estimates.designs.design import Design
from mceval.results.grid import Grid
from mceval.significance import methods, wording
from mceval.significance.bayes import Posterior
from mceval.significance.catalogue import SELF_CORRECTING
from mceval.significance.friedman import critical_difference
from mceval.significance.outcome import Outcome
from mceval.significance.pairs import CHANCES, Samples
from mceval.significance.places import place_text, places
from mceval.significance.settings import Settings

MOST_SHOWN = 10  # past this many pairs, the tables keep to those of the leader


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Answer):
    """Which candidates differ significantly on one metric, and by how much.

    Attributes:
        settings: The metric, design, test, correction, alpha, baseline and rope that were used.
        omnibus: The test of all candidates at once, or None.
        candidates: A row for each candidate, best first: ``mean``, ``sd``, ``median``, the mean
            ``rank`` (1 is best) and ``n``. For cases, also the ``estimate`` of the statistic, which
            is then what is ranked, and its interval from ``low`` to ``high``.
        pairs: A row for each pair, indexed by ``a`` and ``b``: ``test``, ``computed``,
            ``statistic``, ``pvalue``, ``adjusted`` and ``better`` (a name, or None); the
            ``difference`` a − b in the metric's units, its interval from ``low`` to ``high``, and
            the ``effect`` size; a's ``wins``, ``ties`` and ``losses``. With a rope, also
            ``p_a_better``, ``p_equivalent`` and ``p_b_better``. On a suite, also ``p_improvement``,
            with ``p_improvement_low`` and ``p_improvement_high``.
        samples: The values that were tested, by candidate.
    """

    settings: Settings
    omnibus: Outcome | None
    candidates: pd.DataFrame
    pairs: pd.DataFrame
    samples: Samples
    _notes: tuple[str, ...]
    _warnings: tuple[str, ...]  # what the verdict adds, as far as it has room
    _grid: Grid
    _posteriors: Mapping[tuple[str, str], Posterior]
    _profiles: Callable[[ArrayLike | None, float], pd.DataFrame] | None = None

    @property
    def design(self) -> Design:
        """The design that was taken, and why."""
        return self.settings.design

    @property
    def n(self) -> int:
        """The number of data sets, runs, cases or clusters; the smallest, if they differ."""
        return int(self.candidates["n"].min())

    @property
    def verdict(self) -> str:
        """Who is better than whom, by which test and how robustly, in at most 90 words."""
        return self._said[0]

    @cached_property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        """What a reader should know before relying on the result."""
        return (*self._said[1], *self._notes)

    @property
    def methods(self) -> str:
        """A paragraph for a paper: the runs, the tests and why, their sources, and our version."""
        return methods.paragraph(self, self._grid)

    @cached_property
    def places(self) -> pd.DataFrame | None:
        """Across data sets, the ranks and their intervals as `table` has them; else None."""
        if not self.design.by_dataset or self.settings.test == "variance-f":
            return None
        values = np.column_stack(list(self.samples.values()))
        losses = values if self.settings.minimize else -values
        return places(losses, list(self.samples), self.settings.seed)

    @cached_property
    def critical_difference(self) -> float | None:
        """The deciding gap in mean rank of a Nemenyi or Bonferroni–Dunn test; else None."""
        if self.settings.test not in SELF_CORRECTING:
            return None
        dunn = self.settings.test == "bonferroni-dunn"
        return critical_difference(
            len(self.candidates), self.n, alpha=self.settings.alpha, baseline=dunn
        )

    def pair(self, a: str, b: str) -> "pd.Series[Any]":
        """The row of two candidates, in either order. Its name says which of them is ``a``."""
        return self.pairs.iloc[self._row(a, b)]

    def better(self, a: str, b: str) -> str | None:
        """The better of two candidates, or None if the difference is not significant."""
        winner: str | None = self.pairs["better"].array[self._row(a, b)]
        return winner

    def profiles(self, thresholds: ArrayLike | None = None) -> pd.DataFrame:
        """On a suite, by candidate and threshold: the `share` of runs that are better than it.

        Its interval from `low` to `high` holds at each threshold alone. By default the thresholds
        span the middle nine tenths of all runs.
        """
        if self._profiles is None:
            raise InputError(f"Performance profiles are for {option('design', 'suite')}.")
        return self._profiles(thresholds, self.settings.alpha).loc[list(self.candidates.index)]

    def _posterior(self, a: str, b: str) -> Posterior:
        """That of a − b, whichever of them the table has first."""
        self._row(a, b)
        if (a, b) in self._posteriors:
            return self._posteriors[a, b]
        mirrored = self._posteriors[b, a]
        return mirrored[::-1] if isinstance(mirrored, tuple) else -mirrored

    def to_frame(self) -> pd.DataFrame:
        """The table of pairs."""
        return self.pairs.copy()

    def to_dict(self) -> dict[str, Any]:
        """The fields that `--format json` prints."""
        settings, omnibus = self.settings, None
        if self.omnibus:
            fields = ("test", "statistic", "pvalue", "computed")
            omnibus = {key: getattr(self.omnibus, key) for key in fields} | self.omnibus.details
        inner = ("whole", "subject", "fixed")
        stated = {key: value for key, value in asdict(settings).items() if key not in inner}
        return stated | {
            "design": settings.design.name,
            "reason": settings.design.reason,
            "overlap": settings.design.overlap,
            "n": self.n,
            "omnibus": omnibus,
            "critical_difference": self.critical_difference,
            "candidates": self.candidates.reset_index().to_dict("records"),
            "pairs": self.pairs.reset_index().to_dict("records"),
            "places": None if self.places is None else self.places.reset_index().to_dict("records"),
            "verdict": self.verdict,
            "methods": self.methods,
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The candidates, the pairs and, with a rope, the Bayesian probabilities.

        Of many pairs, only the leader's are shown. `to_frame` has them all.
        """
        settings, pairs, which = self.settings, self.pairs.reset_index(), "Pairs."
        if settings.baseline is None and len(pairs) > MOST_SHOWN:
            leader = self.candidates.index[0]
            everything = in_either(option("format", "csv"), "to_frame()")
            which = (
                f"The leader, {leader}, against each other candidate. For all {len(pairs):,} "
                f"pairs, use {everything}."
            )
            pairs = pairs[pairs["a"] == leader].copy()
        size, how = ("ratio", "a / b") if settings.test == "variance-f" else ("difference", "a − b")
        kind = "" if settings.estimate == "difference" else f"as the {settings.estimate}, "
        title = f"{which} The {size} is {how}, {kind}with its {methods.interval_name(self)}. "
        shown, better = ["a", "b", "difference", "low", "high"], settings.words.better
        if effect := settings.pair_test.effect:
            title += f"The effect is {effect}. "
            shown.append("effect")
        if pairs["wins"].notna().any():
            pairs["W/T/L"] = pairs[["wins", "ties", "losses"]].astype(str).agg("/".join, axis=1)
            title += "W/T/L counts a's wins, ties and losses. "
            shown.append("W/T/L")
        title += f"A dash under {better} means not statistically significant."
        candidates = self.candidates.rename(columns={"rank": "mean rank"})
        if "estimate" in candidates:
            candidates = candidates[["estimate", "low", "high", *(["n"] if self.n > 1 else [])]]
        order = f"Candidates, {settings.words.best} first. {methods.overall(self)}"
        if self.places is not None:
            ends = zip(self.places["rank_low"], self.places["rank_high"], strict=True)
            candidates["place (95%)"] = [place_text(low, high) for low, high in ends]
        headings = {"difference": size, "pvalue": "p", "better": better}
        tables = {
            order.strip(): candidates.reset_index(),
            title: pairs[[*shown, "pvalue", "adjusted", "better"]].rename(columns=headings),
        }
        if "p_improvement" in pairs:
            title = (
                "The probability of improvement: that a run of a beats a run of b, on a data set "
                "of the suite that is drawn at random. It says how often, and not by how much."
            )
            chances = pairs.filter(like="p_improvement").set_axis(
                ["a beats b", "low", "high"], axis=1
            )
            tables[title] = pairs[["a", "b"]].join(chances.map("{:.1%}".format))
        if settings.rope is not None:
            title = (
                f"Probabilities from {methods.bayesian_test(self)}. A difference within "
                f"±{number(settings.rope)} counts as practically equivalent."
            )
            names = dict(zip(CHANCES, [f"a {better}", "equivalent", f"b {better}"], strict=True))
            tables[title] = pairs[["a", "b"]].join(pairs[CHANCES].map(chance).rename(columns=names))
        return tables

    @cached_property
    def _said(self) -> tuple[str, list[str]]:
        return wording.verdict(self, self._warnings)

    @cached_property
    def _rows(self) -> dict[frozenset[str], int]:
        return {frozenset(pair): row for row, pair in enumerate(self.pairs.index)}

    def _row(self, a: str, b: str) -> int:
        pair = frozenset(
            n if n in self.samples else choose(n, self.samples, "candidate") for n in (a, b)
        )
        if pair not in self._rows:
            why = "Name two different candidates" if len(pair) == 1 else "Leave the baseline out"
            raise InputError(f"{a} was not tested against {b}. {why}.")
        return self._rows[pair]
