"""How a criterion spells its statistic, and what a sentence calls it."""

import re

from mceval.base.errors import InputError

# Any other subclass of `Statistic` that has a name adds its title here.
TITLES = {"mean": "mean", "median": "median", "iqm": "interquartile mean"}


def spelled(name: object) -> str:
    """The standard spelling: a word such as mean or iqm, or a percentile such as p95."""
    text = str(name).strip().casefold()
    if percent := percent_in(text):
        return f"p{percent:.10g}"
    if text in ("min", "max", "p0", "p100"):
        raise unknown(name, " No sample shows how extreme a case can be.")
    if not text.isalpha():
        raise unknown(name)
    return text


def unknown(name: object, why: str = "") -> InputError:
    return InputError(
        f"The statistic is {name!r}.{why} Write {', '.join(TITLES)}, or a percentile such as p95 "
        "or p99.9."
    )


def percent_in(name: str) -> float | None:
    """95 for p95; None if the name is no percentile."""
    found = re.fullmatch(r"p ?(\d{1,2}(?:\.\d+)?)", name)
    return float(found[1]) if found else None


def noun(name: str) -> str:
    """'median', '95th percentile'."""
    if (percent := percent_in(name)) is None:
        return TITLES.get(name, name)
    digits = f"{percent:.10g}"
    ending = (
        "th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
    )
    return "median" if percent == 50 else f"{digits}{ending} percentile"


def title(name: str, column: str) -> str:
    """'the 95th percentile of latency', or for a mean the column's name alone."""
    return column if name == "mean" else f"the {noun(name)} of {column}"
