"""Locust's `--csv`: a row for each endpoint, and one for all of them."""

from dataclasses import replace

import pandas as pd

from mceval.base.words import listing
from mceval.results.cases import FAILURE_RATE
from mceval.results.reader.columns import labels, roughly
from mceval.results.reader.sheet import Sheet

_MEASURE = "Average Response Time"
_NOTE = f"Locust's times include the requests that failed, so put a limit on {FAILURE_RATE}."


def adapt(sheet: Sheet, several: bool) -> Sheet | None:
    """The endpoints, with the share of their requests that failed."""
    if not (found := sheet.signed(["Type", "Name", "Request Count", "Failure Count", _MEASURE])):
        return None
    sheet = found.having(cells := found.cells[labels(found.cells["Name"]) != "Aggregated"])
    rate = pd.Series(roughly(cells["Failure Count"]), cells.index) / roughly(cells["Request Count"])
    sheet = sheet.knowing(candidate=["Type", "Name"] if sheet.repeats(["Name"]) else ["Name"])
    units = {name: "ms" for name in sheet.columns if name.endswith(("Response Time", "%"))}
    asides = tuple(name for name in sheet.columns if name != _MEASURE)
    # Where no request succeeded, the times and the throughput are only those of refusals.
    lost = [name for name in sheet.columns if name in units or name == "Requests/s"]
    sheet = sheet.assign({name: cells[name].where(rate < 1) for name in lost})
    sheet = sheet.assign({FAILURE_RATE: rate}).remarking("without its totals")
    if not several:  # or else it is a gap, as the endpoint may have answered in another file
        dead = ~(rate < 1)
        sheet = sheet.without(dead, f"no request succeeded: {listing(cells['Name'][dead])}")
    sheet = sheet.noting(_NOTE if rate.between(0, 1, inclusive="neither").any() else "")
    return replace(sheet, tool="Locust", units=units, asides=asides)
