"""Locust's `--csv`: a row for each endpoint, and one for all of them."""

from dataclasses import replace

import numpy as np

from mceval.results.cases import FAILURE_RATE
from mceval.results.reader.columns import count_distinct, roughly
from mceval.results.reader.keys import Chosen
from mceval.results.reader.sheet import Sheet, labels

_MEASURE = "Average Response Time"


def adapt(sheet: Sheet, flags: Chosen) -> Sheet | None:
    """The endpoints, with the share of their requests that failed."""
    if not (found := sheet.signed(["Type", "Name", "Request Count", "Failure Count", _MEASURE])):
        return None
    cells = found.cells[labels(found.cells["Name"]) != "Aggregated"]
    with np.errstate(all="ignore"):
        rate = roughly(cells["Failure Count"]) / roughly(cells["Request Count"])
    is_enough = count_distinct(cells, ["Name"]) == len(cells)
    flags.setdefault("candidate", ["Name"] if is_enough else ["Type", "Name"])
    times = [name for name in found.columns if name.endswith(("Response Time", "%"))]
    return replace(
        found.having(cells.assign(**{FAILURE_RATE: rate}), remark="Locust, without its totals"),
        units=dict.fromkeys(times, "ms"),
        asides=tuple(name for name in found.columns if name != _MEASURE),
    )
