"""Let a scikit-learn search pick its configuration by the requirements."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from mceval.answers import decide
from mceval.base.errors import InputError, choose
from mceval.base.tolerance import equal
from mceval.base.words import counted, listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import Criteria, read_criteria
from mceval.estimates.measuring import assemble
from mceval.scoring.cef import cef, leaders

IfNone = Literal["error", "nearest"]
By = Literal["observed", "expected"]
DRAWS = 20_000


@dataclass(frozen=True)
class BestByCEF:
    """The `refit` callable. A class, so that a search can be cloned and pickled."""

    criteria: tuple[Criterion, ...]
    if_none: str
    by: str = "observed"
    test_fraction: float | None = None

    def __call__(self, cv_results: Mapping[str, Any]) -> int:
        table = _finished(cv_results, self.criteria)
        evidence = assemble(table.reset_index(drop=True), self.criteria)
        qualifies = evidence.scale.qualifies(evidence.means)[0]
        if qualifies.any():
            if self.by == "expected" and (pick := self._pick(cv_results, table)):
                return int(table.index[table["candidate"].isin(pick)][0])
            best = leaders(cef(evidence.means, evidence.scale)[0], qualifies)
            return int(table.index[best][0])
        shortfalls = evidence.scale.shortfall(evidence.means)[0]
        nearest = int(np.argmax(equal(shortfalls, shortfalls.min())))
        if self.if_none == "nearest":
            return int(table.index[nearest])
        name = evidence.candidates[nearest]
        left_out = len(cv_results["params"]) - len(table)
        raise InputError(
            f"No configuration meets every limit ({len(table):,} scored"
            f"{f', {left_out:,} without scores' if left_out else ''}). The nearest miss is {name}: "
            f"{listing(evidence.violations[name])}. Widen the search, relax a limit, or pass "
            'if_none="nearest" to accept it.'
        )

    def _pick(self, cv_results: Mapping[str, Any], means: pd.DataFrame) -> tuple[str, ...]:
        """The pick of `decide` on the scores of the splits. Times have only their means."""
        splits = len({key.split("_")[0] for key in cv_results if re.match(r"split\d+_", key)})
        if splits < 2:
            raise InputError('by="expected" needs at least two splits, to see how the scores vary.')
        measured = [criterion for criterion in self.criteria if criterion.values is None]
        folds = [means.assign(fold=split) for split in range(splits)]
        for criterion in measured:
            key, sign = _column(cv_results, criterion)
            for split, fold in enumerate(folds):
                scores = cv_results[key.replace("mean_test_", f"split{split}_test_", 1)]
                fold[criterion.name] = sign * np.asarray(scores, dtype=float)[means.index]
        table = pd.concat(folds, ignore_index=True)
        return decide(table, self.criteria, test_fraction=self.test_fraction, draws=DRAWS).pick


def best_by_cef(
    criteria: Criteria,
    *,
    if_none: IfNone = "error",
    by: By = "observed",
    test_fraction: float | None = None,
) -> BestByCEF:
    """A ``refit`` for ``GridSearchCV`` or ``RandomizedSearchCV`` that picks the highest CEF.

    The first of tied configurations wins. One whose fit or scorer failed on any split is passed
    over. scikit-learn's halving searches never call their ``refit``, so call the result on their
    ``cv_results_`` yourself.

    Args:
        criteria: Criteria, or the path of a criteria file. Each is named after a key of the
            search's ``scoring``, or is ``fit_time`` or ``score_time``. State it in the metric's
            own units: ``log_loss`` finds the scorer ``neg_log_loss`` and undoes the minus. So
            does a "min" criterion with a range from 0 up, for ``greater_is_better=False``.
        if_none: When nothing qualifies, "error" makes ``fit`` raise an ``InputError`` that names
            the nearest miss, and "nearest" picks that one.
        by: "observed" takes the CEF of each configuration's mean scores. "expected" takes the pick
            of ``decide``, which is less often one that scraped past a limit by chance. Either way,
            the mean scores say whether anything qualifies.
        test_fraction: For "expected", the share of the data that each split tests on. By default
            the splits are taken to be the folds of one cross-validation.

    Returns:
        A function from ``cv_results_`` to the index of the chosen configuration.
    """
    none = choose(if_none, get_args(IfNone), "if_none")
    rule = choose(by, get_args(By), "way to choose called")
    if test_fraction is not None and (rule != "expected" or not 0 < test_fraction < 1):
        raise InputError('test_fraction goes with by="expected", and lies between 0 and 1.')
    return BestByCEF(read_criteria(criteria), none, rule, test_fraction)


def _finished(cv_results: Mapping[str, Any], criteria: tuple[Criterion, ...]) -> pd.DataFrame:
    """A results table of the configurations that have every score, indexed as in the search."""
    scores = pd.DataFrame(index=range(len(cv_results["params"])))
    for criterion in (criterion for criterion in criteria if criterion.values is None):
        key, sign = _column(cv_results, criterion)
        scores[criterion.name] = sign * np.asarray(cv_results[key], dtype=float)
    usable = np.isfinite(scores.to_numpy(dtype=float)).all(axis=1)
    if not usable.any():
        gaps = [name for name in scores if not np.isfinite(scores[name]).all()]
        raise InputError(
            f"Each of the {counted(len(scores), 'configuration')} lacks {listing(gaps, last='or')} "
            'on some split. Pass error_score="raise" to the search to see why, and check that '
            "every test set holds both classes."
        )
    if "iter" in cv_results:
        # Successive halving: scores from smaller budgets are not comparable with the last ones.
        rounds = np.asarray(cv_results["iter"])
        usable &= rounds == rounds[usable].max()
    return scores.assign(candidate=_names(cv_results["params"])).take(np.flatnonzero(usable))


def _names(configurations: list[dict[str, Any]]) -> list[str]:
    """'C=1, gamma=0.1', numbered where a random search draws the same one again."""
    names, seen = [], Counter[str]()
    for parameters in configurations:
        settings = (f"{key}={' '.join(str(value).split())}" for key, value in parameters.items())
        name = ", ".join(settings) or "the default"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _column(cv_results: Mapping[str, Any], criterion: Criterion) -> tuple[str, int]:
    """The key of the criterion's mean scores, and −1 if scikit-learn has negated them."""
    columns = {
        key.removeprefix("mean_test_"): key for key in cv_results if key.startswith("mean_test_")
    }
    columns = {"fit_time": "mean_fit_time", "score_time": "mean_score_time"} | columns
    negated = {name[4:]: name for name in columns if name.startswith("neg_")}
    try:
        name = choose(criterion.name, columns | negated, "scorer")
    except InputError as error:
        raise InputError(
            f"{error} Give the search a scorer for each criterion, as in "
            f"scoring={{{criterion.name!r}: ...}}."
        ) from None
    if name not in columns:
        return columns[negated[name]], -1
    values = np.asarray(cv_results[columns[name]], dtype=float)
    if criterion.goal == "max":
        return columns[name], 1
    if name.startswith("neg_"):
        raise InputError(
            f"Criterion {name!r} has the goal min, which would pick the worst: scikit-learn has "
            f"negated that loss already. Name the criterion {name[4:]!r}."
        )
    looks_negated = (values < 0).any() and not (values > 0).any()
    if looks_negated and criterion.range is None:
        raise InputError(
            f"No {name} score is positive, so its scorer may be negated (greater_is_better=False). "
            "State the criterion's range in the metric's own units, such as [0, 1], to settle it."
        )
    if looks_negated and criterion.range and criterion.range[0] >= 0:
        return columns[name], -1
    return columns[name], 1
