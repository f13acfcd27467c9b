"""Which column of the results each criterion means, and which statistic of it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import COLUMN, reading
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.statistic_names import percent_in, unknown
from mceval.estimates.predictions import check_metric, is_by_row, metrics_from, predicted_metric
from mceval.estimates.statistics.of_predictions import Auc, OfLabels, RootMeanSquare, RSquared
from mceval.estimates.statistics.percentile import Percentile
from mceval.estimates.statistics.ratio import Ratio
from mceval.estimates.statistics.stated import Constant, StatedMean
from mceval.estimates.statistics.statistic import STATISTICS, Statistic
from mceval.estimates.statistics.surrogate import WithSurrogate
from mceval.results.cases import FAILURE_RATE, has_cases, has_predictions, standard_errors
from mceval.results.facts import facts_of
from mceval.results.table import KEYS, SIZES, find_metric, folded, metrics_of

OF_ALL_CASES: dict[str, type[Statistic]] = {"auc": Auc, "rmse": RootMeanSquare, "r2": RSquared}


def bind(
    table: pd.DataFrame, criteria: Sequence[Criterion]
) -> tuple[pd.DataFrame, list[Criterion]]:
    """The table with a column for stated values, and the criteria spelled as its columns are."""
    bound: list[Criterion] = []
    for criterion in criteria:
        if criterion.values is not None:
            table = table.assign(**{criterion.name: _stated_values(table, criterion)})
        elif criterion.column:
            criterion = replace(criterion, column=find_source(table, criterion.column))
        else:
            criterion = replace(criterion, name=find_source(table, criterion.name))
        if criterion.per:
            criterion = replace(criterion, per=find_source(table, criterion.per))
        if criterion.surrogate:
            criterion = replace(criterion, surrogate=find_source(table, criterion.surrogate))
        if criterion.worst_of:
            criterion = replace(criterion, worst_of=_groups(table, criterion))
        if any(other.name == criterion.name for other in bound):
            raise InputError(f"Two criteria name the column {criterion.name!r}. Keep one.")
        bound.append(criterion)
    return table, bound


def find_source(table: pd.DataFrame, name: str) -> str:
    """The column that `name` spells; or the name itself, if the predictions give that metric."""
    if predicted_metric(table, name):
        return name
    try:
        return find_metric(table, name)
    except InputError as error:
        if folded(name) == FAILURE_RATE and FAILURE_RATE not in table:
            hint = f"It needs the column that marks failed rows: add {reading(failed=COLUMN)}."
        elif has_predictions(table):
            hint = f"The predictions give {listing(metrics_from(table), most=12)}."
        else:
            raise
        raise InputError(f"{error} {hint}") from None


def _groups(table: pd.DataFrame, criterion: Criterion) -> str:
    columns = [str(name) for name in table.columns if name not in ("candidate", criterion.source)]
    try:
        return choose(str(criterion.worst_of), columns, "column")
    except InputError as error:
        raise InputError(f"Criterion {criterion.name!r}, in `worst_of`: {error}") from None


def _stated_values(table: pd.DataFrame, criterion: Criterion) -> "pd.Series[float]":
    taken = {name.casefold() for name in (*metrics_of(table), *KEYS, *SIZES)}
    if criterion.name.casefold() in taken:
        raise InputError(
            f"Criterion {criterion.name!r} has `values`, and is also a column of the results. "
            "Remove `values` to use the column, or rename the criterion."
        )
    candidates = list(table["candidate"].unique())
    excluded = {name.casefold() for name in facts_of(table).excluded}
    try:
        values = {
            choose(name, candidates, "candidate"): value
            for name, value in (criterion.values or {}).items()
            if name in candidates or name.casefold() not in excluded
        }
    except InputError as error:
        raise InputError(f"Criterion {criterion.name!r}, in `values`: {error}") from None
    if criterion.otherwise is None and (left := [c for c in candidates if c not in values]):
        raise InputError(
            f"Criterion {criterion.name!r} has no value for {listing(left)}. "
            "Add them to `values`, or set `otherwise`."
        )
    everyone = {name: values.get(name, criterion.otherwise) for name in candidates}
    return table["candidate"].map(everyone).astype(float)


def statistic_for(criterion: Criterion, table: pd.DataFrame) -> Statistic:
    """For a criterion that is spelled as the table's columns are. Its `worst_of` comes later."""
    kind = named_statistic(criterion)
    names = filter(None, [criterion.source, criterion.per, criterion.surrogate])
    metrics = [metric for name in names if (metric := predicted_metric(table, name))]
    for metric in metrics:
        check_metric(table, metric)
    if criterion.values is not None:
        kind = Constant
    elif of_all := [metric for metric in metrics if not is_by_row(table, metric)]:
        if not replace(criterion, worst_of=None, min_group=1).is_mean:
            raise InputError(
                f"Criterion {criterion.name!r}: {of_all[0]} is no value of a single case, so it "
                "takes none of statistic, repeats, per and surrogate."
            )
        kind = OF_ALL_CASES.get(of_all[0], OfLabels)
    elif criterion.per or criterion.surrogate:
        kind = Ratio if criterion.per else WithSurrogate
    elif criterion.source in standard_errors(table) and not has_cases(table):
        is_summary = not table.filter(["dataset", "candidate"]).duplicated().any()
        kind = StatedMean if is_summary else kind
    return kind(criterion, table)


def named_statistic(criterion: Criterion) -> type[Statistic]:
    """The one that the key `statistic` names."""
    if percent_in(criterion.statistic):
        return Percentile
    if criterion.statistic not in STATISTICS:
        raise InputError(f"Criterion {criterion.name!r}: {unknown(criterion.statistic)}")
    return STATISTICS[criterion.statistic]
