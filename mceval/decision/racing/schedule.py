"""The cases of a race: their names, their clusters, and the shuffled batches that they come in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.identity import CellDescriber, digest
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.table import Codes, folded

Cases = int | Iterable[Any] | pd.DataFrame
Clusters = str | Iterable[Any] | None

CASE_NAMES = ("case", "case_id", "id", "item", "instance_id", "doc_id", "question_id", "sample_id")
RUN_NAMES, FOLD_NAMES = ("run", "seed", "trial", "repeat"), ("fold", "split")
FEWEST_UNITS, FEWEST_CASES = 5, 10  # at the first look
BATCHES, LARGEST_BATCH = 50, 50  # where no size is stated


@dataclass(frozen=True, eq=False)
class Schedule:
    """The cases in the order in which they are run.

    Attributes:
        given: The cases as the user gave them, in that order.
        names: Their names, as text.
        fields: What else they hold, if they are a table or records.
        clusters: Each one's cluster, as text; None if there are no clusters.
        ends: How many cases the first 0, 1, 2, … batches hold.
        units: How many clusters they hold, or again cases.
    """

    given: list[Any] | pd.DataFrame
    names: list[str]
    fields: pd.DataFrame
    clusters: list[str] | None
    ends: Codes
    units: Codes

    @classmethod
    def of(cls, cases: Cases, cluster: Clusters, batch: int | None, seed: int) -> Self:
        given, keys, fields = _keyed(cases)
        names = distinct_names(keys, "cases")
        clusters = None if cluster is None else _clusters(cluster, fields, keys)
        # Numbered by name, so that the order in which the cases are given changes nothing.
        by_name = np.argsort(np.array(names, dtype=object))
        unit = pd.factorize(np.array(clusters or names, dtype=object)[by_name])[0]
        if (count := int(unit.max(initial=-1)) + 1) < FEWEST_UNITS:
            raise InputError(
                f"A race needs at least {FEWEST_UNITS} {'clusters' if clusters else 'cases'}, and "
                f"has {count}. Evaluate them all, and use decide."
            )
        turn = np.random.default_rng([seed, *b"course"]).permutation(count)[unit]
        order = by_name[np.argsort(turn, kind="stable")].tolist()
        size = batch or min(max(len(names) // BATCHES, FEWEST_UNITS), LARGEST_BATCH)
        filled, units = np.cumsum([0, *np.bincount(turn)]), [0]
        while units[-1] < count:
            units.append(min(int(np.searchsorted(filled, filled[units[-1]] + size)), count))
        return cls(
            given.iloc[order] if isinstance(given, pd.DataFrame) else [given[i] for i in order],
            [names[i] for i in order],
            fields.iloc[order],
            clusters and [clusters[i] for i in order],
            filled[units],
            np.array(units),
        )

    @property
    def batches(self) -> int:
        return len(self.ends) - 1

    @property
    def first_look(self) -> int:
        """After how many batches there is enough to look at."""
        cases = np.searchsorted(self.ends, min(FEWEST_CASES, self.ends[-1]))
        return int(max(cases, np.searchsorted(self.units, FEWEST_UNITS)))

    def batch(self, number: int) -> tuple[list[Any] | pd.DataFrame, list[str]]:
        """Its cases as they were given, and their names."""
        part = slice(self.ends[number], self.ends[number + 1])
        given = self.given.iloc[part] if isinstance(self.given, pd.DataFrame) else self.given[part]
        return given, self.names[part]

    def digest(self) -> str:
        """Stands for which cases each batch holds."""
        return digest([self.names, self.ends.tolist()])

    def contents(self) -> dict[str, str]:
        """A digest of each of the fields."""
        describe, digests = CellDescriber(), defaultdict(list)
        for name, cells in self.fields.items():
            digests[str(name)].append(digest([describe(cell) for cell in cells]))
        return {name: " ".join(each) for name, each in sorted(digests.items())}


def as_name(value: object) -> str:
    """A key as text. pandas turns 3 into 3.0 in a row that also has fractions."""
    whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if whole else str(value).strip()


def distinct_names(keys: Iterable[Any], what: str) -> list[str]:
    names = [as_name(key) for key in keys]
    if twice := [repr(name) for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{option(what)} holds {listing(twice, most=3)} twice. Give each once.")
    return names


def _keyed(cases: Cases) -> tuple[list[Any] | pd.DataFrame, list[Any], pd.DataFrame]:
    """The cases, their keys, and their other fields."""
    if isinstance(cases, pd.DataFrame):
        if (key := _usual_key(cases)) is None:
            return cases, cases.index.tolist(), cases
        # An index with no name is taken for row numbers, which change with the order of the rows.
        named = [name for name in cases.index.names if name not in (None, key)]
        fields = cases.drop(columns=key).reset_index(named, allow_duplicates=True)
        return cases, cases[key].tolist(), fields
    if isinstance(cases, Integral):
        cases = range(cases)
    if isinstance(cases, str) or not isinstance(cases, Iterable):
        raise InputError(
            f"{option('cases')} is {cases!r}. Give the names of the cases, the seeds of the runs, "
            "or a DataFrame with a row for each case."
        )
    given = cases.tolist() if isinstance(cases, np.ndarray) else list(cases)
    if all(map(pd.api.types.is_scalar, given)):
        return given, given, pd.DataFrame(index=range(len(given)))
    table = pd.DataFrame([dict(c) if isinstance(c, Mapping) else {} for c in given], dtype=object)
    if (key := _usual_key(table.dropna(axis=1))) is None:
        raise InputError(
            f"Each of {option('cases')} needs a name that its rows can carry. Give text, numbers, "
            'or records that each have an "id"; or pass range(len(cases)) and look them up.'
        )
    return given, table.pop(key).tolist(), table


def _usual_key(table: pd.DataFrame) -> Any:
    spelt = {folded(str(column)): column for column in table.columns}
    return next((spelt[n] for n in CASE_NAMES + RUN_NAMES + FOLD_NAMES if n in spelt), None)


def column_of(fields: pd.DataFrame, name: str) -> list[Any] | None:
    """One of the cases' fields; None if they have none."""
    if fields.empty:
        return None
    table = fields.rename(columns=str)
    return table[choose(name, table.columns, "column of the cases called")].tolist()


def _clusters(cluster: Clusters, fields: pd.DataFrame, keys: list[Any]) -> list[str]:
    if isinstance(cluster, pd.Series) and cluster.index.is_unique and set(keys) <= {*cluster.index}:
        if isinstance(cluster.index, pd.RangeIndex) and keys != cluster.index.tolist():
            raise InputError(
                f"{option('cluster')} could go by its index or by its order. Give a dict or a list."
            )
        cluster = cluster.to_dict()
    if isinstance(cluster, str):
        found = column_of(fields, cluster)
    elif isinstance(cluster, Mapping):
        if lacking := [repr(key) for key in keys if key not in cluster]:
            raise InputError(f"{option('cluster')} has none for {listing(lacking, most=3)}.")
        found = [cluster[key] for key in keys]
    else:
        found = list(cluster) if isinstance(cluster, Iterable) else None
    if found is None or len(found) != len(keys):
        raise InputError(
            f"The clusters must be known before anything is evaluated. As {option('cluster')}, "
            f"give a dict from case to cluster, a list with one for each of the {len(keys):,} "
            f"cases, or a column if {option('cases')} is a DataFrame."
        )
    return [
        f"{as_name(key)} alone" if pd.isna(own) else as_name(own)
        for key, own in zip(keys, found, strict=True)
    ]
