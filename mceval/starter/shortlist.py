"""Which columns `init` switches on: the measure of quality, and what it costs."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.tolerance import Flags, Floats, equal
from mceval.base.words import listing
from mceval.results.direction import Direction, direction
from mceval.results.facts import facts_of
from mceval.results.reader.evidence import sums_up
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import BOUNDS, is_counter, is_setting, is_spread, is_summary, words
from mceval.results.table import group_codes, keys_of, metrics_of, unit_of

MOST_ACTIVE, MOST_UNKNOWN = 6, 50
SPREAD, CELL = "looks like a spread", "a count of the confusion matrix"
NEVER = (SPREAD, CELL)
_CELL = re.compile(r"(test |train |num )?([tf][pn]|(true|false) (posi|nega)tives)")
_HELD_OUT = re.compile(r"\b(test(ing)?|val(id(ation)?)?|dev|eval|cv|oob|holdout|out of sample)\b")
_VALIDATION = ("val", "valid", "validation", "eval", "test")
_OTHER_STATISTIC = re.compile(r"\b(min|max|median|best|worst)\b|^(25|50|75|q[13]|\w+ qu)$")

# Where there are many metrics, one of each kind is switched on: the first that matches.
_QUALITIES = [
    [
        r"(test )?(percent correct|accuracy|acc)",
        r"score test|test score",
        r".*\b(accuracy|acc)\b.*",
    ],
    [r"(test )?(area under roc|auc|roc auc|auroc)"],
]
_TIMES = [
    [r".*\b(train|training|fit|tt)\b.*"],
    [r".*\b(infer|inference|pred|predict|test|testing|latency|score)\b.*"],
]


@dataclass(frozen=True, eq=False)
class Metric:
    """A column of numbers. `objection` says why it is no measure of the candidates, if so."""

    name: str
    unit: str
    way: Direction
    means: "pd.Series[float]"
    gaps: Flags
    objection: str
    sample: Floats

    @property
    def is_whole(self) -> bool:
        """Whether it is a count. A column of passes and failures is a measure."""
        is_outcome = set(self.sample) <= {0, 1} and (self.means % 1 > 0).any()
        return not ((self.sample % 1).any() or is_outcome)

    def is_round(self, digits: int) -> bool:
        """Whether each value has so few digits, or is a power of two, as settings are."""
        # What changes from run to run has more values than means, or means with more digits.
        if len(set(self.sample)) > len(self.means):
            return False
        values = (*self.sample, *self.means.dropna()[:1000].round(12))
        return all(float(f"{v:.{digits}g}") == v or np.frexp(v)[0] == 0.5 for v in values)

    def is_on_scale(self, others: list["Metric"]) -> bool:
        own = self.means.abs().max()
        return any(own / 3 <= other.means.abs().max() <= 3 * own for other in others)

    @property
    def varies(self) -> bool:
        return len(self.means) == 1 or not equal(self.means.min(), self.means.max())

    @property
    def remark(self) -> str:
        """Why it is a poor criterion to start with; the graver reasons come first."""
        gaps = f"missing in {self.gaps.sum():,} of {len(self.gaps):,} rows" * bool(self.gaps.any())
        return self.objection or gaps or ("" if self.varies else "the same for all")


def describe(table: pd.DataFrame) -> list[Metric]:
    """Every metric of the table."""
    names = metrics_of(table)
    values = table[names].where(np.isfinite(table[names]))
    values.attrs = {}
    cell = group_codes(table, [key for key in keys_of(table) if key in ("candidate", "dataset")])
    means, spelled = values.groupby(cell).mean(), {words(name): name for name in names}
    metrics = []
    for name in names:
        way, gaps = direction(table, name), values[name].isna().to_numpy()
        aside = name in facts_of(table).asides
        objection = "a detail of the run" if aside else _objection(name, values, spelled, way)
        sample = values[name].dropna().to_numpy()[:1000]
        unit = unit_of(table, name)
        metrics.append(Metric(name, unit, way, means[name], gaps, objection, sample))
    return metrics


def _objection(name: str, table: pd.DataFrame, others: dict[str, str], way: Direction) -> str:
    values, spelled = table[name].dropna(), words(name)
    if is_setting(name):
        return "looks like a setting"
    if is_spread(name) or _is_uncertainty(name, table, others):
        return SPREAD
    mean = _OTHER_STATISTIC.sub("mean", spelled)
    if mean != spelled and (mean in others or mean.replace("mean", "").strip() in others):
        return "another statistic of a metric"
    if not (values % 1).any() and not way.is_cost:
        if _CELL.fullmatch(spelled):
            return CELL
        if is_counter(name) or (not way.known and _counts_rows(values)):
            return "looks like a count"
    if not way.is_cost and _is_on_training(name, table, others):
        return "taken on the training data"
    if is_summary(name) or (name == table.columns[-1] and not way.known):
        rest = [c for c in others.values() if not (c == name or is_summary(c) or is_spread(c))]
        rest = [other for other in rest if not _OTHER_STATISTIC.search(words(other))]
        if 1 < len(rest) <= 50 and sums_up(table, name, rest) < (1 if is_summary(name) else 0.01):
            return "sums up the other columns"
    return ""


def _is_on_training(name: str, table: pd.DataFrame, others: dict[str, str]) -> bool:
    """train_loss beside test_loss; or loss beside val_loss, as Keras names them."""
    stem, is_stated = re.subn(r"\b(train(ing)?|in sample)\b", "_", words(name))
    if is_stated:
        return words(stem) in others or any(_HELD_OUT.sub("_", o) == stem for o in others)
    twins = (others.get(f"{part} {stem}") for part in _VALIDATION)
    return any(twin and table[twin].count() >= table[name].count() for twin in twins)


def _counts_rows(values: "pd.Series[float]") -> bool:
    return bool(len(values) > 2 and values.iloc[0] in (0, 1) and (np.diff(values) == 1).all())


def _is_uncertainty(name: str, table: pd.DataFrame, others: dict[str, str]) -> bool:
    """It extends another's name, and is small beside that one, or is always on one side of it."""
    values, spelled = table[name], words(name)
    if (bound := re.fullmatch(rf"(.+?) {BOUNDS}", spelled)) and bound[1] in others:
        steps = values - table[others[bound[1]]]
        return bool(steps.min() >= 0 or steps.max() <= 0)
    stem, _, last = spelled.rpartition(" ")
    if spelled == "error":
        stem = next((main for main in ("mean", "score") if main in others), "")
    if stem not in others or (last not in ("error", "err") and meaning(last)):
        return False
    most = 0.5 if last in ("error", "err", "dev") else 0.1
    return bool(values.min() >= 0 and (values / table[others[stem]].abs()).max() < most)


def shortlist(metrics: list[Metric]) -> list[Metric]:
    """A few metrics that leave no gap, if any do, with a measure of quality among them."""
    filled = [m for m in metrics if not m.gaps.all()]
    measures = [m for m in filled if not m.objection]
    if not measures and len(metrics) == len(filled) == 1 and metrics[0].objection not in NEVER:
        measures = filled  # with nothing else, "steps" or "iterations" is what was measured
    if not measures:
        found = listing(f"{m.name} ({m.objection or 'empty'})" for m in metrics)
        raise InputError(
            f"None of the columns of numbers says which candidate is better: {found}. Add the "
            "measure itself, or write the criteria by hand."
        )
    qualities = _qualities([m for m in measures if not m.way.is_cost])
    costs = [m for m in measures if m.way.is_cost]
    costs = [m for m in costs if m.varies] or costs * (not qualities)
    lead = min(qualities or costs, key=lambda m: m.gaps.sum())
    sound = [m for m in measures if m in qualities + costs and (m.gaps <= lead.gaps).all()]
    if len(measures) <= MOST_ACTIVE:
        return sound
    qualities, costs = [m for m in sound if m in qualities], [m for m in sound if m in costs]
    times = [m for m in costs if not (named := meaning(m.name)) or named.kind == "time"]
    # Known metrics are views of one result, while each column of a leaderboard is another.
    is_board = not all(map(_is_known, qualities))
    best = (
        qualities[:MOST_UNKNOWN] if is_board else _first_of(_QUALITIES, qualities) or qualities[:2]
    )
    return best + (_first_of(_TIMES, times) or (times if best else costs)[:1])


def _qualities(metrics: list[Metric]) -> list[Metric]:
    """Those with the best claim to measure it. Each test narrows them, unless none would pass."""
    tests: list[Callable[[Metric], object]] = [
        lambda m: m.varies,
        lambda m: not (m.is_whole and re.match(r"(n|num|number|rank)\b", words(m.name))),
    ]
    for test in tests:
        metrics = list(filter(test, metrics)) or metrics
    known = [m for m in metrics if _is_known(m)]
    unknown = [m for m in metrics if not _is_known(m)]
    if known:
        # Unknown columns count only where they make up a leaderboard with the known ones.
        alike = [m for m in unknown if m.is_on_scale(known) and not (m.is_whole or m.is_round(1))]
        chosen = known + alike * (len(alike) > len(known))
    else:
        # Settings are round and counts are whole, while a measurement is neither.
        plain = [m for m in unknown if not m.is_round(1)] or unknown
        fine = [m for m in plain if not m.is_round(2)] or plain
        sure = [m for m in fine if m is fine[0] or not m.is_whole]
        chosen = [m for m in plain if m.is_on_scale(sure) or (sure[1:] and not m.is_whole)] + sure
    return [m for m in metrics if m in chosen]


def _is_known(metric: Metric) -> bool:
    return metric.way.known or meaning(metric.name) is not None


def _first_of(kinds: list[list[str]], metrics: list[Metric]) -> list[Metric]:
    picks = [
        next((m for pattern in kind for m in metrics if re.fullmatch(pattern, words(m.name))), None)
        for kind in kinds
    ]
    return list(dict.fromkeys(filter(None, picks)))
