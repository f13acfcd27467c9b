"""`mceval init`."""

import sys
from typing import Annotated

import typer

from mceval.cli.output import tell
from mceval.cli.reading import Reading, reads_results
from mceval.results.grid import gaps_in
from mceval.results.table import notes_of
from mceval.starter.proposal import cautions, starter


@reads_results
def init(
    reading: Reading,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to call the values of a wide table.")
    ] = None,
) -> None:
    """Print a criteria file to start from, for the metrics in your results."""
    table = reading.table(metric)
    # TOML is UTF-8, whatever the console's code page.
    sys.stdout.buffer.write(starter(table).encode())
    sys.stdout.flush()
    for note in (*notes_of(table), *gaps_in(table), *cautions(table)):
        tell(f"Note: {note}")
