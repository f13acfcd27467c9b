"""Who is running, who waits, who is out, and whether the choice is settled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from mceval.base.tolerance import TOLERANCE, Flags
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.scale import Scale
from mceval.decision.pick import Pick
from mceval.decision.posterior import noise_of_mean
from mceval.decision.racing.look import Look

RIVALS = 4  # the leading candidates that each is held against
BROKEN = -2.0  # in place of the CEF where a limit is broken: below any CEF, by more than any loss
FORECASTS = 2_000


@dataclass(frozen=True)
class Standing:
    """The state of the choice among those that are running.

    Attributes:
        pick: The highest expected CEF, as in `decide`.
        will_do: Those that surely meet the limits and are within the loss of the best.
        unsure_limits: The limits that the pick is not yet sure to meet.
    """

    pick: tuple[str, ...] = ()
    will_do: tuple[str, ...] = ()
    unsure_limits: tuple[str, ...] = ()


class Standings:
    """Every candidate's latest draws. One that stops keeps its own, so it still sets the scale.

    Attributes:
        running: Who gets the next batch.
        waiting: Who is set aside as unlikely, but is not ruled out.
        why: Why each of the others is out.
    """

    def __init__(
        self, names: Sequence[str], criteria: Sequence[Criterion], draws: int, loss: float
    ) -> None:
        self.names, self.criteria, self.loss = np.array(names, dtype=object), criteria, loss
        # The draws lie side by side in memory, which speeds up every step.
        self.draws = np.zeros((len(criteria), len(names), draws)).T
        self.means = np.full((len(names), len(criteria)), np.nan)
        self.expected, self._feasible = np.full((2, len(names)), np.nan)
        self.running, self.waiting = np.ones(len(names), bool), np.zeros(len(names), bool)
        self.why: dict[str, str] = {}
        self._behind = np.full(len(names), -1)  # for whose sake each one stopped

    def named(self, chosen: Flags) -> list[str]:
        return list(self.names[chosen])

    def drop(self, name: str, why: str) -> None:
        self.running[self.names == name], self.why[name] = False, why

    def record(self, look: Look) -> None:
        evidence, places = look.evidence, {name: c for c, name in enumerate(self.names)}
        seen = [places[name] for name in evidence.candidates]
        self.draws[:, seen], self.means[seen] = look.draws, evidence.means[0]

    def judge(self, level: float, only_limits: bool = False) -> Standing:
        """Drop whoever has a chance of at most `level` to meet the limits and match some rival.

        With `only_limits`, what was seen can show a limit broken, but shows nobody to be good.
        """
        known = ~np.isnan(self.means[:, 0])
        places, draws, was = np.flatnonzero(known), self.draws[:, known], self.running[known]
        names, scale = self.names[known], Scale.of(self.criteria, draws)
        meets = scale.meets(draws)
        qualifies = np.asarray(meets.all(axis=-1))
        cef = np.where(qualifies, (scale.merit(draws) * scale.weights).sum(axis=-1), BROKEN)
        self._feasible[known] = feasible = qualifies.mean(axis=0)
        self.expected[known] = expected = cef.clip(0).mean(axis=0)
        order, sure = np.argsort(-expected, kind="stable").tolist(), meets.mean(axis=0)
        ahead = [c for c in order if was[c] and not only_limits][:RIVALS]
        hopes = [(qualifies & (cef >= cef[:, [c]] - TOLERANCE)).mean(axis=0) for c in ahead]
        for c in np.flatnonzero(was):
            if feasible[c] <= level:
                broken = np.flatnonzero(sure[c] <= max(sure[c].min(), level))
                which = listing(scale.names[m] for m in broken)
                self.drop(names[c], f"breaks the limit on {which}")
                self._behind[places[c]] = -1
            elif beaters := [r for r, hope in zip(ahead, hopes, strict=True) if hope[c] <= level]:
                self.drop(names[c], f"behind {names[beaters[0]]}")
                self._behind[places[c]] = places[beaters[0]]
        stayed = self.running[known]
        self._recall()
        if not stayed.any():
            return Standing()
        noise = noise_of_mean(cef.clip(0)[..., None], len(cef))
        observed = scale.qualifies(self.means[None, known])
        pick = Pick(list(names), expected[:, None], noise, np.ones(1), feasible * stayed, observed)
        best = cef[:, stayed].max(axis=1, keepdims=True)
        doubt = 1 - (qualifies & (cef >= best - self.loss - TOLERANCE)).mean(axis=0)
        will_do = stayed & (doubt <= level) & (stayed.sum() == self.running.sum())
        will_do &= not only_limits
        unsure = (1 - sure[pick.chosen] > max(level, 0)).any(axis=0)
        return Standing(
            pick.names,
            tuple(names[c] for c in order if will_do[c]),
            tuple(scale.names[m] for m in np.flatnonzero(unsure)),
        )

    def _recall(self) -> None:
        """Bring back who stopped for a rival that now seems to break a limit, if it might lead."""
        lead = self.expected.max(where=self.running & ~np.isnan(self.expected), initial=0)
        fallen = (self._behind >= 0) & (self._feasible[self._behind] < 0.5)
        back = fallen & ~self.running & (self.expected >= lead) & (self._feasible > 0.5)
        self.running, self.waiting = self.running | back, self.waiting & ~back

    def set_aside(self, seen: float, least: float, most: int) -> None:
        """Let those wait whose chance to be the pick at the end is under `least`.

        `seen` is the share of the cases that have been run. At most `most` go on, and two always.
        """
        known = ~np.isnan(self.means[:, 0])
        if (running := self.running[known]).sum() <= 2:
            return
        draws = self.draws[:FORECASTS, known]
        low, middle, high = np.quantile(draws, [0.16, 0.5, 0.84], axis=0)
        # The cases that have been run stay, so only part of the uncertainty can still move a value.
        final = middle + (draws - middle) * np.sqrt(1 - seen)
        scale = Scale.of(self.criteria, final)
        error = np.maximum((high - low) / 2 * np.sqrt(seen), TOLERANCE)
        chances = scipy.special.ndtr(scale.room(final) / error + (high == low))
        worth = ((scale.merit(final) @ scale.weights + 1e-6) * chances.prod(axis=-1))[:, running]
        wins = (worth >= worth.max(axis=1, keepdims=True) - TOLERANCE).mean(axis=0)
        expected = self.expected[known][running]
        wins[expected.argmax()] = 2
        order = np.lexsort((-expected, -wins))
        places = np.flatnonzero(known)[running][order]
        aside = places[max(min(int((wins >= least).sum()), most), 2) :]
        self.running[aside], self.waiting[aside], self._behind[aside] = False, True, places[0]
