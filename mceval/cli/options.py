"""The options that several commands share, apart from those of reading."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from mceval.base.errors import InputError
from mceval.estimates.designs.design import DESIGNS
from mceval.estimates.threshold import Threshold
from mceval.reports.formats import Format

CriteriaOption = Annotated[Path, typer.Option(metavar="FILE", help="Your requirements, in TOML.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the answer.")]
DesignOption = Annotated[
    str | None,
    typer.Option(
        metavar=f"<{'|'.join(DESIGNS)}>",
        help="How the runs are related. Default: what the results show.",
    ),
]
TestFractionOption = Annotated[
    float | None,
    typer.Option(metavar="F", help="The share of the data set that each run tests on, as 0.34."),
]
ThresholdOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="T",
        help="The lowest score that counts as positive, or best; or NAME=T for each candidate.",
    ),
]
DetailsOption = Annotated[bool, typer.Option("--details", help="Print all, not one screen.")]
BaselineOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The candidate that margins are measured from.")
]
ConfidenceOption = Annotated[
    float, typer.Option(metavar="P", help="How sure each check must be, to pass or to fail.")
]
WeightsOption = Annotated[
    Literal["stated", "ordered", "any"],
    typer.Option(help="Use your weights, all that keep their order, or any at all."),
]
DrawsOption = Annotated[int, typer.Option(metavar="N", help="The number of Monte Carlo draws.")]
SeedOption = Annotated[int, typer.Option(metavar="S", help="Seeds the draws.")]


def thresholds_given(typed: list[str] | None) -> Threshold:
    """What the flags `--threshold` say, as the argument of that name takes it."""
    if not typed or (len(typed) == 1 and "=" not in typed[0]):
        return typed[0] if typed else None
    try:
        each = {name.strip(): float(value) for name, value in (t.rsplit("=", 1) for t in typed)}
    except ValueError:
        each = {}
    if len(each) < len(typed):
        raise InputError("Give --threshold one number, or NAME=NUMBER once for each candidate.")
    return each
