"""Optuna's `study.trials_dataframe()`: a row for each trial."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mceval.base.words import counted, listing, number
from mceval.results.reader.columns import label, labels, sample
from mceval.results.reader.names import words
from mceval.results.reader.numerals import is_number, read_numeral
from mceval.results.reader.sheet import Sheet


def adapt(sheet: Sheet) -> Sheet | None:
    """The finished trials, each named by its number and its settings."""
    also = ["number", "value", "state", "datetime_start"]
    if not (found := sheet.signed(["number"], also) or sheet.signed(["state"], also)):
        return None
    sheet, cells, columns = found, found.cells, found.columns
    values = [name for name in columns if re.fullmatch(r"(?i)values?(_.+)?", name)]
    settings = [name for name in columns if re.match(r"(?i)params[_ ]", name)]
    if not values or not (settings or "datetime_start" in columns):
        return None
    if "number" not in cells:
        if not set(sample(cells["state"])) & {"COMPLETE", "TrialState.COMPLETE"}:
            return None
        # With `attrs` that leave it out, the trials are still in order.
        cells = cells.assign(number=range(len(cells)))
        sheet, columns = sheet.having(cells), [*columns, "number"]
    sheet = _feasible(_finished(sheet) if "state" in cells else sheet)
    cells = sheet.cells
    if "candidate" not in sheet.roles and "candidate" not in cells:
        cells = cells.assign(candidate=[_name(row, settings) for row in cells.to_dict("records")])
    asides = tuple(name for name in columns if name not in values + settings)
    return replace(sheet, cells=cells, tool="Optuna", asides=asides)


def _finished(sheet: Sheet) -> Sheet:
    """A pruned trial has a value too, but it is that of an early step."""
    states = labels(sheet.cells["state"], lambda cell: words(label(cell)).rpartition(" ")[2])
    gone = states.isin(["fail", "pruned", "running", "waiting"])
    tally = Counter(states[gone].astype(str).replace("fail", "failed"))
    counts = listing(f"{count:,} {state}" for state, count in tally.items())
    return sheet.without(gone, f"they did not finish: {counts} of {counted(len(states), 'trial')}")


def _feasible(sheet: Sheet) -> Sheet:
    """Without the trials that have a constraint above 0, which Optuna never calls the best."""
    own = [name for name in sheet.columns if words(name).startswith("system attrs constraints")]
    broken = sheet.cells[own].map(_is_broken).any(axis="columns")
    return sheet.without(broken, f"they break a constraint: {counted(int(broken.sum()), 'trial')}")


def _is_broken(cell: object) -> bool:
    """The cell holds one constraint, or a list of them."""
    parts = [label(cell)] if is_number(label(cell)) else re.split(r"[\s,()\[\]]+", str(cell))
    return any(float(numeral.digits) > 0 for numeral in filter(None, map(read_numeral, parts)))


def _name(row: Mapping[Any, Any], settings: list[str]) -> str:
    """'trial 5 (depth=4, lr=0.1137)'. A setting that a trial did not draw is empty."""
    parts = []
    for column in settings:
        text = label(row[column])
        if re.fullmatch(r"-?\d+[.,]\d+(e-?\d+)?", text, re.IGNORECASE):
            text = number(float(text.replace(",", "."))).replace(",", "")
        parts += [f"{column[len('params_') :]}={text}"] if text else []
    trial = label(row["number"]).removesuffix(".0")
    return f"trial {trial}" + (f" ({', '.join(parts)})" if parts else "")
