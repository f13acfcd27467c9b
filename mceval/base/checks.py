"""Checks on the numbers and flags that callers pass in."""

import math
from numbers import Integral, Real

import numpy as np

from mceval.base.errors import InputError


def whole(name: str, value: object, low: int, high: float = math.inf) -> int:
    """The value as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    raise InputError(f"{name} is {value!r}. Give a whole number {span}.")


def flag(name: str, value: object) -> bool:
    """The value as a bool, if it is True or False."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise InputError(f"{name} is {value!r}. Give True or False.")


def finite(name: str, value: object) -> float:
    """The value as a float, if it is a finite number."""
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    raise InputError(f"{name} is {value!r}. Give a finite number.")


def share(name: str, value: object, *, zero: bool = False) -> float:
    """The value as a float, if it lies between 0 and 1."""
    number = finite(name, value)
    if 0 < number < 1 or (zero and number == 0):
        return number
    raise InputError(f"{name} is {value!r}. Give a share between 0 and 1: for 95%, write 0.95.")
