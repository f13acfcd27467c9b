"""Locust's `--csv`: a row for each endpoint, and one for all of them."""

from dataclasses import replace

import pandas as pd

from mceval.results.cases import FAILURE_RATE
from mceval.results.reader.columns import labels, roughly
from mceval.results.reader.sheet import Sheet

_MEASURE = "Average Response Time"


def adapt(sheet: Sheet) -> Sheet | None:
    """The endpoints, with the share of their requests that failed."""
    if not (found := sheet.signed(["Type", "Name", "Request Count", "Failure Count", _MEASURE])):
        return None
    sheet = found.having(cells := found.cells[labels(found.cells["Name"]) != "Aggregated"])
    rate = pd.Series(roughly(cells["Failure Count"]), cells.index) / roughly(cells["Request Count"])
    sheet = sheet.knowing(candidate=["Type", "Name"] if sheet.repeats(["Name"]) else ["Name"])
    units = {name: "ms" for name in sheet.columns if name.endswith(("Response Time", "%"))}
    asides = tuple(name for name in sheet.columns if name != _MEASURE)
    sheet = sheet.assign({FAILURE_RATE: rate}).remarking("without its totals")
    return replace(sheet, tool="Locust", units=units, asides=asides)
