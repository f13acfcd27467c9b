"""The cases of a race: their names, their clusters, and the shuffled batches that they come in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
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
        clusters: Each one's cluster, as text; None if there are no clusters.
        ends: How many cases the first 0, 1, 2, … batches hold.
        units: How many clusters they hold, or again cases.
    """

    given: list[Any] | pd.DataFrame
    names: list[str]
    clusters: list[str] | None
    ends: Codes
    units: Codes

    @classmethod
    def of(cls, cases: Cases, cluster: Clusters, batch: int | None, seed: int) -> Self:
        given, keys = _keyed(cases)
        names = distinct_names(keys, "cases")
        clusters = None if cluster is None else _clusters(cluster, given, keys)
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
        """A digest of each column of the cases, other than the one that names them."""
        describe, digests = CellDescriber(), defaultdict(list)
        for name, cells in _other_columns(self.given):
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


def _keyed(cases: Cases) -> tuple[list[Any] | pd.DataFrame, list[Any]]:
    if isinstance(cases, pd.DataFrame):
        key = _usual_key(cases.columns)
        return cases, (cases.index if key is None else cases[key]).tolist()
    if isinstance(cases, Integral):
        cases = range(cases)
    if isinstance(cases, str) or not isinstance(cases, Iterable):
        raise InputError(
            f"{option('cases')} is {cases!r}. Give the names of the cases, the seeds of the runs, "
            "or a DataFrame with a row for each case."
        )
    given = cases.tolist() if isinstance(cases, np.ndarray) else list(cases)
    if all(map(pd.api.types.is_scalar, given)):
        return given, given
    records = [case for case in given if isinstance(case, Mapping)]
    key = _usual_key(records[0]) if len(records) == len(given) else None
    if key is None or not all(key in case for case in records):
        raise InputError(
            f"Each of {option('cases')} needs a name that its rows can carry. Give text, numbers, "
            'or records that each have an "id"; or pass range(len(cases)) and look them up.'
        )
    return given, [case[key] for case in records]


def _usual_key(columns: Iterable[Any]) -> Any:
    spelt = {folded(str(column)): column for column in columns}
    usual = map(folded, CASE_NAMES + RUN_NAMES + FOLD_NAMES)
    return next((spelt[name] for name in usual if name in spelt), None)


def _other_columns(given: list[Any] | pd.DataFrame) -> Iterator[tuple[Any, Iterable[Any]]]:
    if isinstance(given, pd.DataFrame):
        key = _usual_key(given.columns)
        yield from ((name, cells) for name, cells in given.items() if name != key)
        # An index with no name is taken for row numbers, which change with the order of the rows.
        for level, name in enumerate(given.index.names):
            if key is not None and name not in (None, key):
                yield name, given.index.get_level_values(level)
    elif isinstance(given[0], Mapping):
        fields = dict.fromkeys(name for case in given for name in case)
        key = _usual_key(name for name in fields if all(name in case for case in given))
        yield from ((name, [case.get(name) for case in given]) for name in fields if name != key)


def column_of(given: list[Any] | pd.DataFrame, name: str) -> list[Any] | None:
    """A column of the cases, if they are a table or records."""
    if not isinstance(given, pd.DataFrame) and not (given and isinstance(given[0], Mapping)):
        return None
    table = pd.DataFrame(given).rename(columns=str)
    return table[choose(name, table.columns, "column of the cases called")].tolist()


def _clusters(
    cluster: str | Iterable[Any], given: list[Any] | pd.DataFrame, keys: list[Any]
) -> list[str]:
    if isinstance(cluster, pd.Series):
        labelled = cluster.index.is_unique and pd.Index(keys).isin(cluster.index).all()
        if not labelled:
            cluster = cluster.tolist()
        elif isinstance(cluster.index, pd.RangeIndex) and keys != cluster.index.tolist():
            raise InputError(
                f"{option('cluster')} could go by its index or by its order. Give a dict or a list."
            )
        else:
            cluster = cluster.to_dict()
    if isinstance(cluster, str):
        found = column_of(given, cluster)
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
