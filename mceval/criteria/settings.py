"""The `[results]` table of a criteria file: how the results are read, and how runs are related."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.results.cases import CLUSTER
from mceval.results.facts import facts_of
from mceval.results.reader.layout import COLUMN_FLAGS, listed
from mceval.results.table import KEYS as TABLE_KEYS
from mceval.results.table import keys_of, metrics_of

Settings = Mapping[str, Any]

_ADDING = ("exclude", "keep", "percent")  # each name is a statement of its own
_NAMES = (*COLUMN_FLAGS, *_ADDING, "sheet")
_SWITCHES = ("wide", "cases")
# The arguments of `read_results`.
READING = (*_NAMES, *_SWITCHES, "metric", "decimal", "positive", "design")
KEYS = (*READING, "test_fraction", "missing", "threshold")


def known_keys(table: Settings, keys: Sequence[str], place: str) -> dict[str, Any]:
    """A table as TOML gave it, with its keys in their own spelling."""
    settings = {}
    for typed, value in table.items():
        try:
            key = choose(typed.replace("-", "_"), keys, "key")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if key in settings:
            raise InputError(f"{place} sets {key} twice. Keep one.")
        settings[key] = value
    return settings


def checked(table: object) -> dict[str, Any]:
    """The `[results]` table, if each of its values is of the right kind."""
    if not isinstance(table, dict):
        raise InputError("'results' must be a table. Start it with the line [results].")
    settings = known_keys(table, KEYS, "[results]")
    for key, value in settings.items():
        if wanted := _wanted(key, value):
            raise InputError(f"[results]: {key} is {value!r}. Write {wanted}.")
    return settings


def _wanted(key: str, value: object) -> str:
    """What the value should be; '' if it is."""
    if key in _SWITCHES:
        return "" if isinstance(value, bool) else "true or false, without quotes"
    if key == "test_fraction":
        return "" if isinstance(value, float) else "a number between 0 and 1, without quotes"
    if key == "threshold":
        is_fit = isinstance(value, str | Real | dict) and not isinstance(value, bool)
        return "" if is_fit else 'a number, "best", or { NAME = number } for each candidate'
    if key == "positive" or (key == "case" and isinstance(value, bool)):
        return "" if isinstance(value, str | Real) else "the label, in quotes"
    if key in _NAMES and key != "truth":
        names = value if isinstance(value, list) else [value]
        is_fit = all(type(name) in (str, int) for name in names)
        return "" if is_fit else 'a name in quotes, or a list such as ["a", "b"]'
    return "" if isinstance(value, str) else "a name in quotes"


def overruled(stored: Settings, given: Settings) -> dict[str, Any]:
    """The settings of a file, with a command's in their place or added. None is not given."""
    given = {key: value for key, value in given.items() if value is not None}
    for key in given.keys() & stored.keys() & set(_ADDING):
        given[key] = list(dict.fromkeys([*listed(stored[key]), *listed(given[key])]))
    replaced = set(given)
    # A column is one key at most, and the two ways to state a design are one setting.
    columns = {name.casefold() for key in TABLE_KEYS for name in listed(given.get(key))}
    for key in TABLE_KEYS:
        if any(name.casefold() in columns for name in listed(stored.get(key))):
            replaced.add(key)
    if given.get("design", "resampled") != "resampled":
        replaced.add("test_fraction")
    if "test_fraction" in given:
        replaced.add("design")
    return {key: value for key, value in stored.items() if key not in replaced} | given


def require_same_reading(table: pd.DataFrame, settings: Settings) -> None:
    """Raise if a table was read without a setting that would have changed it."""
    facts = facts_of(table)
    unused = settings.keys() & {*COLUMN_FLAGS, "exclude", "percent"} - set(facts.stated)
    if CLUSTER in table:
        unused.discard(CLUSTER)  # the column that it was made from stays beside it
    for key in sorted(unused):
        # What a setting names is gone from the table once it has been applied.
        if key == "exclude":
            left = {name for own in keys_of(table) for name in table[own].unique()}
        elif key == "percent":
            left = {name for name in metrics_of(table) if table[name].max() > 1}
        else:
            left = set(table.columns) - set(COLUMN_FLAGS)
        if {name.casefold() for name in listed(settings.get(key))} & {n.casefold() for n in left}:
            raise InputError(
                f"The criteria file has {key} = {settings[key]!r}, but this table was read without "
                "that. Pass the path of the results, or give read_results the same argument."
            )
