"""Estimates from several tables are drawn together where they rest on the same cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.estimates.estimate import Estimate
from mceval.estimates.measurement import Measurement
from mceval.results.cases import CASE, CLUSTER, are_paired, has_cases
from mceval.results.facts import as_read, facts_of
from mceval.results.table import Codes


def with_shared_clusters(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """A case belongs to its cluster in every table that has it. Any other stands alone."""
    named = [table for table in tables if has_cases(table) and CLUSTER in table]
    if not named:
        return list(tables)
    clusters, found = named[0].groupby(CASE)[CLUSTER].first(), []
    for table in tables:
        if has_cases(table) and CLUSTER not in table and table[CASE].isin(clusters.index).any():
            own = table[CASE].map(clusters).fillna(table[CASE] + " alone").astype("str")
            table = as_read(table.assign(**{CLUSTER: own}), facts_of(table))
        found.append(table)
    return found


def on_common_units(measurements: Sequence[Measurement]) -> Iterator[list[Estimate]]:
    """Each criterion's. Shared cases get one numbering, and all other units a frame apart."""
    names = [_unit_names(each) for each in measurements]
    common = pd.Index(sorted({name for own in names for name in own}))
    for each, own in zip(measurements, names, strict=True):
        if own:
            places = common.get_indexer(pd.Index(own))
            yield [_moved(estimate, places, len(common)) for estimate in each.estimates]
        else:
            yield [replace(e, frame=(id(each.statistic.table), e.frame)) for e in each.estimates]


def _unit_names(measurement: Measurement) -> list[str]:
    """Of its units in their order, if those are cases or clusters that the candidates share."""
    table = measurement.grid.table
    if not (has_cases(table) and are_paired(table) and measurement.given):
        return []
    labels = table[CASE].astype(str)
    if "dataset" in table:
        labels += " " + table["dataset"].astype(str)
    if CLUSTER in table:
        labels = ("cluster " + table[CLUSTER].astype("string")).fillna(labels)
    names = np.full(next(iter(measurement.given.values()))[1].count, "", dtype=object)
    for rows, sample in measurement.given.values():
        names[sample.unit] = labels.to_numpy()[rows]
    return list(names)


def _moved(estimate: Estimate, places: Codes, units: int) -> Estimate:
    influence = np.bincount(places, estimate.influence, units).astype(float)
    return replace(estimate, influence=influence, frame=None)
