"""From the results, in one table or in several, to the evidence. Every command starts here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mceval.base.errors import InputError, choose, suggestion
from mceval.base.options import NAME, option
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.file import first_metric
from mceval.estimates.binding import find_source
from mceval.estimates.designs.design import DESIGNS
from mceval.estimates.designs.detection import UnknownDesignError, choose_design, table_for
from mceval.estimates.evidence import Evidence
from mceval.estimates.measuring import assemble
from mceval.estimates.pairing import with_shared_clusters
from mceval.estimates.predictions import metrics_from
from mceval.estimates.threshold import Threshold
from mceval.results.cases import FAILURE_RATE, SCORE, has_cases, has_predictions
from mceval.results.facts import facts_of
from mceval.results.grid import Missing
from mceval.results.read import Source, read_apart
from mceval.results.table import folded, metrics_of

MAX_CANDIDATES = 2_000


def gather(
    results: Source,
    criteria: Sequence[Criterion],
    *,
    design: str | None = None,
    test_fraction: float | None = None,
    missing: Missing = "error",
    threshold: Threshold = None,
    only: Sequence[str] = (),
    as_observed: bool = False,
) -> Evidence:
    """Read the results, and measure each criterion on the table that holds its column.

    To score the values `as_observed` takes no design. For `only`, see `measure`.
    """
    tables = tables_of(results, first_metric(criteria), design)
    if not (only or as_observed) and (count := tables[0]["candidate"].nunique()) > MAX_CANDIDATES:
        raise InputError(
            f"A decision takes up to {MAX_CANDIDATES:,} candidates, and these results have "
            f"{count:,}. Narrow them down with `mceval score` first."
        )
    tables = with_shared_clusters(tables)
    criteria, homes = zip(*_with_homes(tables, criteria), strict=True)
    told, scored = _taking_the_design(tables), [has_predictions(t) and SCORE in t for t in tables]

    def part(place: int, names: Sequence[str]) -> Evidence:
        stated, fraction = (design, test_fraction) if told[place] else (None, None)
        table, stated = table_for(_rows_of(tables[place], names), None, stated, fraction)
        sampled = (stated, fraction) != (None, None) or _has_repeats(table)
        return assemble(
            table,
            [c for c, home in zip(criteria, homes, strict=True) if home == place],
            choose_design(table, stated, fraction) if sampled and not as_observed else None,
            missing=missing,
            threshold=threshold if scored[place] or not any(scored) else None,
            only=only,
        )

    if len(used := list(dict.fromkeys(homes))) == 1:
        return part(used[0], ())
    names = list(tables[0]["candidate"].unique())
    while True:
        parts = []
        for place in used:
            try:
                parts.append(part(place, names))
            except InputError as error:
                raise InputError(f"In {_name(tables, place)}: {error}") from None
        # A candidate that one table's gaps rule out is left out of all.
        kept = [name for name in names if all(name in each.candidates for each in parts)]
        if all(each.candidates == kept for each in parts):
            return _combined(parts, [used.index(home) for home in homes])
        names = kept


def tables_of(results: Source, metric: str | None, design: str | None) -> list[pd.DataFrame]:
    """One table for each kind of evidence that the results hold."""
    stated = None if design is None else choose(design, DESIGNS, "design")
    return read_apart(results, {"metric": metric, "design": stated})


def table_of_metric(
    results: Source, metric: str | None, design: str | None, test_fraction: float | None
) -> tuple[pd.DataFrame, str | None, float | None]:
    """The table that holds the metric, with what is stated of its design."""
    tables = with_shared_clusters(tables_of(results, None, design))
    if metric is None and tables[1:]:
        raise InputError(
            f"Name the metric with {option('metric', NAME)}: {listing(_metrics(tables), 20, 'or')}."
        )
    place = 0 if metric is None else table_with(tables, metric)
    if not _taking_the_design(tables)[place]:
        design = test_fraction = None
    return *table_for(tables[place], None, design, test_fraction), test_fraction


def _combined(parts: Sequence[Evidence], homes: Sequence[int]) -> Evidence:
    """The evidence of all the tables. `homes` has the place of each criterion's among them."""
    main = max(
        parts, key=lambda p: (p.by_dataset, bool(p.design), sum(c.weight for c in p.criteria))
    )
    for part in parts:
        if odd := part.by_dataset and sorted(set(part.datasets) ^ set(main.datasets)):
            raise InputError(
                f"Each data set is scored alone, and only one of {main.source} and {part.source} "
                f"has {listing(odd, most=4)}. Add the results, or exclude those data sets."
            )
    waiting = [iter(part.measurements) for part in parts]
    return replace(
        main,
        measurements=[next(waiting[home]) for home in homes],
        labelling=max((part.labelling for part in parts), key=lambda each: bool(each.method)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        parts=tuple(parts),
    )


def table_with(tables: Sequence[pd.DataFrame], column: str) -> int:
    """The place of the one table that holds the column, or whose predictions give it."""
    if len(tables) == 1:
        return 0
    holding = []
    for place, table in enumerate(tables):
        with suppress(InputError):
            if column.casefold() not in map(str.casefold, facts_of(table).unread):
                find_source(table, column)
            holding.append(place)
    if not holding:
        raise InputError(f"No file has a metric {column!r}. {suggestion(column, _metrics(tables))}")
    # A column of that name goes before a metric that predictions could give.
    named = [p for p in holding if column.casefold() in map(str.casefold, tables[p].columns)]
    if len(holding := named or holding) > 1:
        names = listing(_name(tables, place) for place in holding)
        raise InputError(f"There is a {column!r} in each of {names}. Rename it in all but one.")
    return holding[0]


def _metrics(tables: Sequence[pd.DataFrame]) -> list[str]:
    return [m for t in tables for m in (metrics_from(t) if has_predictions(t) else metrics_of(t))]


def _with_homes(
    tables: Sequence[pd.DataFrame], criteria: Sequence[Criterion]
) -> Iterator[tuple[Criterion, int]]:
    """Each criterion, and the place of its table. A stated value goes with the first measured.

    Where several tables have failed rows, each gets its share of the criterion on them.
    """
    failing = [place for place, table in enumerate(tables) if FAILURE_RATE in table]
    homes = {}
    for c in criteria:
        if failing and folded(c.source) == FAILURE_RATE and c.values is None:
            homes[c.name] = failing
        elif c.values is None:
            homes[c.name] = [table_with(tables, c.source)]
    for c in criteria:
        places = homes.get(c.name) or next(iter(homes.values()), [0])[:1]
        for other in filter(None, [c.per, c.surrogate]):
            if other not in tables[places[0]] and any(other in table for table in tables):
                raise InputError(f"Put {c.source} and {other} in one file, as {c.name} takes both.")
        if len(places) == 1:
            yield c, places[0]
            continue
        share = replace(c, label=None, column=c.source, weight=c.weight / len(places))
        for place in places:
            yield replace(share, name=f"{c.name} in {_name(tables, place)}"), place


def _taking_the_design(tables: Sequence[pd.DataFrame]) -> list[bool]:
    """A stated design is for the tables that show none; or else for those of runs; or for all."""
    if len(tables) == 1:
        return [True]
    sampled = [_has_repeats(table) for table in tables]
    runs = [own and not has_cases(table) for own, table in zip(sampled, tables, strict=True)]
    unshown = [own and _shows_no_design(table) for own, table in zip(runs, tables, strict=True)]
    return next(filter(any, [unshown, runs]), sampled)


def _shows_no_design(table: pd.DataFrame) -> bool:
    try:
        choose_design(table)
    except UnknownDesignError:
        return True
    return False


def _has_repeats(table: pd.DataFrame) -> bool:
    return bool(table["candidate"].duplicated().any())


def _rows_of(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The rows of these candidates, in this order; or all, if none is named."""
    if not names:
        return table
    places = pd.Index(names).get_indexer(pd.Index(table["candidate"]))
    return table.iloc[places.argsort(kind="stable")[(places < 0).sum() :]].reset_index(drop=True)


def _name(tables: Sequence[pd.DataFrame], place: int) -> str:
    name = facts_of(tables[place]).source
    return name if "." in name else f"table {place + 1}"
