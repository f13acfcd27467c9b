"""`table` by data set: mean ± sd on each, with mean ranks, their intervals and wins below."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mceval.answers.table_result import Table, with_ties_alike
from mceval.base.answer import Marked
from mceval.base.digits import with_spread
from mceval.base.errors import InputError
from mceval.base.tolerance import TOLERANCE, Floats, tie_groups
from mceval.estimates.evidence import Evidence
from mceval.estimates.measurement import Measurement
from mceval.significance.places import place_text, places

MOST_ROWS = 22


@dataclass(frozen=True, repr=False, eq=False)
class DatasetTable(Table):
    """Each candidate's estimate on each data set, and how the candidates rank over them.

    Attributes:
        ranks: By candidate and criterion: the `mean_rank`, the 95% interval of the place by mean
            rank from `rank_low` to `rank_high`, and the `wins`.
    """

    ranks: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """By candidate, data set and criterion: `estimate`, `sd` and `mark`, beside `ranks`."""
        return self._cells.join(self.ranks, on=["candidate", "criterion"])

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval table --by dataset --format json` prints."""
        ranks = self.ranks.loc[self._order].reset_index()
        ends = ranks[["rank_low", "rank_high"]]
        ranks = ranks.drop(columns=ends.columns).assign(rank_interval=ends.to_numpy().tolist())
        return super().to_dict() | {"ranks": ranks.to_dict("records")}

    def tables(self) -> dict[str, pd.DataFrame]:
        """A column for each candidate, best first. The index tells the blocks of rows apart."""
        rows, blocks = [], []
        for name, heading in self._headings.items():
            for block, part in ("values", self._values(name)), ("ranks", self._ranks(name)):
                for row in part:
                    rows.append([heading, *row])
                    blocks.append(block)
        frame = pd.DataFrame(rows, blocks, ["criterion", "data set", *self._order])
        return {"": frame if len(self._headings) > 1 else frame.iloc[:, 1:]}

    def summary(self) -> pd.DataFrame:
        """With the ranks on top, if the rows are more than a screen holds."""
        frame = self.tables()[""]
        return frame.loc[["ranks", "values"]] if len(frame) > MOST_ROWS else frame

    def _values(self, criterion: str) -> Iterator[list[Any]]:
        cells = self._cells.xs(criterion, level="criterion")
        for dataset, own in cells.loc[self._order].groupby("dataset"):
            values, best = with_ties_alike(own)
            texts = with_spread(values, list(own["sd"]), best)
            yield [dataset, *(Marked(t, "", m) for t, m in zip(texts, own["mark"], strict=True))]

    def _ranks(self, criterion: str) -> Iterator[list[Any]]:
        own = self.ranks.xs(criterion, level="criterion").loc[self._order]
        means, ends = own["mean_rank"], zip(own["rank_low"], own["rank_high"], strict=True)
        marks = ["best" if len(means) > 1 and rank == means.min() else None for rank in means]
        yield ["mean rank", *(Marked(f"{r:.2f}", "", m) for r, m in zip(means, marks, strict=True))]
        yield ["place (95%)", *(Marked(place_text(*own), "", None) for own in ends)]
        yield ["wins", *(Marked(f"{wins:,}", "", None) for wins in own["wins"])]


def on_each_dataset(evidence: Evidence, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cells and the ranks of a `DatasetTable`."""
    names, datasets = evidence.candidates, evidence.grid.datasets
    index = pd.MultiIndex.from_product([datasets, names], names=["dataset", "candidate"])
    cells, ranks = {}, {}
    for measurement in evidence.measurements:
        criterion = measurement.criterion
        values = measurement.values if evidence.by_dataset else _split(measurement, datasets)
        losses = -criterion.sign * values
        marks = ["best" if len(names) > 1 and not own else None for own in tie_groups(losses).flat]
        own = pd.DataFrame({"estimate": values.ravel(), "sd": _sd(measurement, index)}, index)
        cells[criterion.name] = own.assign(mark=pd.Series(marks, index, dtype=object))
        ranks[criterion.name] = places(losses, names, seed)
    levels = {"candidate": names, "dataset": datasets, "criterion": list(cells)}
    order = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    return (
        pd.concat(cells, names=["criterion"]).reorder_levels(list(levels)).reindex(order),
        pd.concat(ranks, names=["criterion"]).swaplevel().loc[names],
    )


def _split(measurement: Measurement, datasets: list[str]) -> Floats:
    """Data sets × candidates, where the design takes all of a candidate's rows as one sample."""
    table, statistic = measurement.grid.table, measurement.statistic
    columns, dataset = statistic.read(table), table["dataset"].to_numpy()
    values = np.empty((len(datasets), len(measurement.samples)))
    for c, (name, (rows, sample)) in enumerate(measurement.samples.items()):
        for d, each in enumerate(datasets):
            own, where = dataset[rows] == each, f"{statistic.criterion.name} of {name} on {each}"
            if not own.any():
                raise InputError(f"No row gives {where}, so the data set cannot be ranked.")
            try:
                values[d, c] = statistic.estimate(columns[rows[own]], sample[own]).value
            except InputError as refusal:
                raise InputError(f"There is no {where}. {refusal}") from refusal
    return values


def _sd(measurement: Measurement, index: pd.MultiIndex) -> Floats:
    """The standard deviation of the runs behind each mean; NaN for any other statistic."""
    table, criterion = measurement.grid.table, measurement.criterion
    if not criterion.is_mean or criterion.source not in table:
        return np.full(len(index), np.nan)
    keys = [*index.names, *table.filter(["run", "fold"])]
    runs = table.groupby(keys)[criterion.source].mean().groupby(index.names)
    sd, mean = runs.std().reindex(index), runs.mean().reindex(index)
    return np.where(sd <= TOLERANCE * mean.abs(), 0.0, sd)
