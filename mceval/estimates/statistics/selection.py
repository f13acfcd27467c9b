"""Which statistic a criterion asks for."""

from dataclasses import replace

import pandas as pd

from mceval.base.errors import InputError
from mceval.criteria.criterion import Criterion
from mceval.criteria.statistic_names import percent_in, unknown
from mceval.estimates.predictions import check_metric, is_by_row, predicted_metric
from mceval.estimates.statistics.of_predictions import Auc, OfLabels
from mceval.estimates.statistics.percentile import Percentile
from mceval.estimates.statistics.ratio import Ratio
from mceval.estimates.statistics.regression import RootMeanSquare, RSquared
from mceval.estimates.statistics.stated import Constant, StatedMean
from mceval.estimates.statistics.statistic import STATISTICS, Statistic
from mceval.estimates.statistics.surrogate import WithSurrogate
from mceval.results.cases import has_cases, standard_errors

OF_ALL_CASES: dict[str, type[Statistic]] = {"auc": Auc, "rmse": RootMeanSquare, "r2": RSquared}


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
    elif criterion.source in standard_errors(table) and is_summary(table):
        kind = StatedMean
    return kind(criterion, table)


def named_statistic(criterion: Criterion) -> type[Statistic]:
    """The one that the key `statistic` names."""
    if percent_in(criterion.statistic):
        return Percentile
    if criterion.statistic not in STATISTICS:
        raise InputError(f"Criterion {criterion.name!r}: {unknown(criterion.statistic)}")
    return STATISTICS[criterion.statistic]


def is_summary(table: pd.DataFrame) -> bool:
    """Whether each candidate has one row, on each of any data sets."""
    keys = [key for key in ("dataset", "candidate") if key in table]
    return not has_cases(table) and not table.duplicated(keys).any()
