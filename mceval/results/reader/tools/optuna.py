"""Optuna's `study.trials_dataframe()`: a row for each trial."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mceval.base.words import counted, listing, number
from mceval.results.facts import Goal
from mceval.results.reader import keys
from mceval.results.reader.evidence import roughly
from mceval.results.reader.keys import Chosen
from mceval.results.reader.names import words
from mceval.results.reader.sheet import Sheet, label, labels


def adapt(sheet: Sheet, flags: Chosen) -> Sheet | None:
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
        if not set(keys.sample(cells["state"])) & {"COMPLETE", "TrialState.COMPLETE"}:
            return None
        # With `attrs` that leave it out, the trials are still in order.
        cells = cells.assign(number=range(len(cells)))
        sheet, columns = sheet.having(cells), [*columns, "number"]
    if values == ["value"]:
        sheet = replace(sheet, leanings=_leaning(cells))
    if "state" in cells:
        states = labels(cells["state"], lambda cell: words(label(cell)).rpartition(" ")[2])
        if not (done := ~states.isin(["fail", "pruned", "running", "waiting"])).any():
            raise sheet.error("none of the trials is COMPLETE. Let the study finish some.")
        tally = Counter(states[~done].astype(str).replace("fail", "failed"))
        note = (
            f"Left out, as they did not finish: {listing(f'{n:,} {s}' for s, n in tally.items())} "
            f"of {counted(len(cells), 'trial')}."
        ) + " A pruned trial's value is that of an early step." * ("pruned" in tally)
        sheet = sheet.having(cells := cells[done], note=note if tally else "")
    if "candidate" not in flags and "candidate" not in cells:
        cells = cells.assign(candidate=[_name(row, settings) for row in cells.to_dict("records")])
    asides = tuple(name for name in columns if name not in values + settings)
    return replace(sheet.having(cells, remark="Optuna"), asides=asides)


def _leaning(cells: pd.DataFrame) -> dict[str, Goal]:
    """The export omits the direction. But pruned trials are the worse, and so are the first ten."""
    values = pd.Series(roughly(cells["value"]), index=cells.index).dropna()
    states = labels(cells.get("state", cells["value"]))[values.index].astype(str).str.casefold()
    is_worse = states.str.endswith("pruned").to_numpy()
    if not is_worse.any():
        # The default sampler draws ten at random before it starts to learn.
        is_worse = roughly(cells["number"][values.index]) < 10
    worse, better = values[is_worse], values[~is_worse]
    if len(worse) < 3 or len(better) < 3 or worse.median() == better.median():
        # A study minimizes by default. Scores are mostly above a half, or negated errors.
        is_score = values.max() <= 1 and not 0 <= values.median() < 0.5
        return {"value": "max" if is_score else "min"}
    return {"value": "max" if better.median() > worse.median() else "min"}


def _name(row: Mapping[Any, Any], settings: list[str]) -> str:
    """'trial 5 (depth=4, lr=0.1137)'. A setting that a trial did not draw is empty."""
    parts = []
    for column in settings:
        text = label(row[column])
        if re.fullmatch(r"-?\d+[.,]\d+(e-?\d+)?", text, re.IGNORECASE):
            text = number(float(text.replace(",", "."))).replace(",", "")
        parts += [f"{column[len('params_') :]}={text}"] if text else []
    return f"trial {label(row['number'])}" + (f" ({', '.join(parts)})" if parts else "")
