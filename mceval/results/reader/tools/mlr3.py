"""R's mlr3: a benchmark's `$score()` and `$aggregate()`."""

import re
from dataclasses import replace

import pandas as pd

from mceval.results.facts import Goal
from mceval.results.reader.columns import labels, roughly, sample
from mceval.results.reader.sheet import Sheet

# As mlr3measures states them. The biases are best at 0.
_GOALS: dict[Goal, str] = {
    "min": r"regr\.(r?msl?e|mae|mape|maxae|med[as]e|rae|rr?se|s[as]e|smape|pinball)"
    r"|classif\.(ce|[bm]brier|logloss|fdr|fnr?|fpr?|fomr|costs)",
    "max": r"regr\.(rsq|ktau|srho)|classif\.(b?acc|(pr)?auc|mauc_\w+|dor|fbeta|mcc|[np]pv|t[np]r?)",
}


def adapt(sheet: Sheet) -> Sheet | None:
    """The learner, the task, and the iteration as a fold or a run, by the resampling's id."""
    if not (found := sheet.signed(["learner_id", "task_id", "resampling_id"], ["iteration"])):
        return None
    sheet, cells = found, found.cells
    is_cv = set(sample(cells["resampling_id"])) <= {"cv", "loo", "custom_cv"}
    own = {"candidate": "learner_id", "dataset": "task_id", "fold" if is_cv else "run": "iteration"}
    sheet = sheet.knowing(**{key: [column] for key, column in own.items() if column in sheet.free})
    if "nr" in sheet.free:
        cells = cells.assign(learner_id=_told_apart(cells))
    cells = cells.drop(columns=list({"nr", "iters"} & {*sheet.free}))
    goals = {c: goal for goal, ids in _GOALS.items() for c in sheet.columns if re.fullmatch(ids, c)}
    return replace(sheet, cells=cells, tool="mlr3", goals=goals)


def _told_apart(cells: pd.DataFrame) -> "pd.Series[str]":
    """Learners that share an id differ in `nr`, and come in the same order on each task."""
    ids = [labels(cells[name]).astype(str) for name in ("learner_id", "task_id", "resampling_id")]
    place = pd.Series(roughly(cells["nr"]), cells.index).groupby(ids).rank(method="dense")
    is_shared = place.groupby(ids[0]).transform("max") > 1
    return ids[0].mask(is_shared, ids[0] + " #" + labels(place).astype(str))
