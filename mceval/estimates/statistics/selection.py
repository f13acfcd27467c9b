"""Which statistic a criterion asks for."""

import pandas as pd

from mceval.base.errors import InputError
from mceval.criteria.criterion import Criterion
from mceval.criteria.statistic_names import percent_in, unknown
from mceval.estimates.predictions import OF_SCORES, check_scores, is_by_row, predicted_metric
from mceval.estimates.statistics.of_predictions import Auc, OfLabels
from mceval.estimates.statistics.percentile import Percentile
from mceval.estimates.statistics.stated import Constant, StatedMean
from mceval.estimates.statistics.statistic import STATISTICS, Statistic
from mceval.results.cases import has_cases, standard_errors


def statistic_for(criterion: Criterion, table: pd.DataFrame) -> Statistic:
    """For a criterion that is spelled as the table's columns are. Its `worst_of` comes later."""
    kind = named_statistic(criterion)
    metric = predicted_metric(table, criterion.source)
    if metric in OF_SCORES:
        check_scores(table, metric)
    if criterion.values is not None:
        kind = Constant
    elif metric and not is_by_row(table, metric):
        if (criterion.statistic, criterion.repeats) != ("mean", "mean"):
            raise InputError(
                f"Criterion {criterion.name!r}: {criterion.source} is no value of a single case, "
                "so it takes neither statistic nor repeats."
            )
        kind = Auc if metric == "auc" else OfLabels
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
