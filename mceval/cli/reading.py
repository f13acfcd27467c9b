"""The arguments that every command that reads results shares."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from mceval.cli.output import tell
from mceval.criteria.file import CriteriaFile, first_metric, load
from mceval.criteria.settings import Settings, overruled
from mceval.results.facts import facts_of
from mceval.results.grid import Missing
from mceval.results.read import DecimalMark, read_apart


def _column(what: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of {what}; repeat to join several.")


@dataclass(frozen=True)
class Reading:
    """Where the results are, and how to read them. Each field is an argument of the command."""

    results: Annotated[
        list[Path],
        typer.Argument(
            help="CSV, TSV, xlsx, Parquet, JSON, ARFF or LaTeX files, or a folder; - for a pipe.",
        ),
    ]
    candidate: Annotated[list[str] | None, _column("candidates")] = None
    dataset: Annotated[list[str] | None, _column("data sets")] = None
    run: Annotated[list[str] | None, _column("runs")] = None
    fold: Annotated[list[str] | None, _column("folds")] = None
    case: Annotated[list[str] | None, _column("cases, or none if each row is one")] = None
    cases: Annotated[
        bool | None, typer.Option(help="The rows are cases, whatever their key is called.")
    ] = None
    cluster: Annotated[list[str] | None, _column("groups of cases that belong together")] = None
    truth: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of true labels, beside predictions."),
    ] = None
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The true label that counts as positive.")
    ] = None
    failed: Annotated[list[str] | None, _column("errors, which marks the rows that failed")] = None
    wide: Annotated[
        bool | None, typer.Option(help="A row for each data set, a column for each candidate.")
    ] = None
    missing: Annotated[
        Missing | None,
        typer.Option(
            help="Refuse gaps (the default), keep what all share, or fill in the worst value."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A candidate, data set, run or fold to leave out; repeat for several.",
        ),
    ] = None
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A result that looks like a summary or like failures; repeat for several.",
        ),
    ] = None
    percent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="A column of fractions, whose values above 1 are percentages."
        ),
    ] = None
    decimal: Annotated[
        DecimalMark | None, typer.Option(help="The decimal mark, if a cell like 1,234 is in doubt.")
    ] = None
    sheet: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A sheet, table or list of the file; repeat for several."
        ),
    ] = None

    def settings(self, stated: CriteriaFile | None = None, **more: Any) -> dict[str, Any]:
        """The flags that were given, with `more` of them, over those of a criteria file."""
        flags = {flag.name: getattr(self, flag.name) for flag in fields(Reading)[1:]} | more
        given = {name: value for name, value in flags.items() if value != []}
        return overruled(stated.settings if stated else {}, given)

    def tables(self, settings: Settings, metric: str | None = None) -> list[pd.DataFrame]:
        """Read the results, and say what was understood. `metric` names a wide table's values."""
        tables = read_apart(self.results, {"metric": metric, **settings})
        tell_what_was_read(tables)
        return tables

    def with_criteria(
        self, path: Path, design: str | None = None
    ) -> tuple[list[pd.DataFrame], CriteriaFile]:
        """The results as the flags and the criteria file say to read them, and that file."""
        stated = load(path)
        return self.tables(self.settings(stated, design=design), first_metric(stated)), stated


def tell_what_was_read(tables: list[pd.DataFrame]) -> None:
    """A line on each table."""
    for facts in map(facts_of, tables):
        tell(f"Read {facts.source}: {facts.summary}" if tables[1:] else f"Read {facts.summary}")


def reads_results(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the fields of its first argument, a `Reading`, as arguments of its own."""
    first, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(first.annotation).parameters

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(first.annotation(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    # The help starts with what is required, and ends with the many flags of the reader.
    parameters.sort(key=lambda p: (p.default is not p.empty, hasattr(Reading, p.name)))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
