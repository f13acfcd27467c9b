"""One cell as a number: decimal marks, thousands, units, durations and spreads."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from mceval.results.units import SECONDS, factor, is_unit

MISSING = frozenset(("", *"? - -- – — na n/a n.a. #n/a <na> nan -nan null none".split()))  # noqa: SIM905
TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}

_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_QUANTITY = re.compile(rf"([-+]?)([$€£]?) ?({_DIGITS}) ?(%|[^\W\d]+(?:/[^\W\d]+)?|[$€£×]|)")
_OTHER_UNITS = re.compile(r"mWh|[x×$€£]|fps")
_SPREAD = re.compile(r"\(?(.+?) ?(?:\(? ?(?:±|\+/-|\+-|\$?\\pm\$?) ?(.+?)\)?|\((.+)\)) ?(%?)")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")
_PARTS = re.compile(r"(?:\d+ ?[a-z]+ ?)+\d+(?:\.\d+)? ?[a-z]+")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
# Most cells are like this, and can skip the rest: a decimal mark that cannot be anything else.
_COMMON = re.compile(r"-?(?:0([.,])[0-9]+|[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,}))")
_LONGEST = 400


@dataclass(slots=True)
class Numeral:
    """A number as it was written."""

    digits: str  # with a decimal point, and no separators of thousands
    unit: str = ""
    decimal: str = ""  # the mark that the cell shows to be a decimal mark, if any
    grouping: str = ""  # the mark that it shows to separate thousands, if any
    doubt: str = ""  # one that could be either, as in 1,234; `digits` takes it as decimal
    spread: "Numeral | None" = None


def is_missing(text: str) -> bool:
    """Whether a cell says that it has no value."""
    return text.casefold() in MISSING


@lru_cache(maxsize=1024)
def is_number(text: str) -> bool:
    """Whether a cell holds a number, in any of its forms."""
    return read_numeral(text) is not None


def read_numeral(text: str) -> Numeral | None:
    """The number in a trimmed cell, or None."""
    if match := _COMMON.fullmatch(text):
        return Numeral(text.replace(",", "."), "", match[1] or match[2])
    if len(text) > _LONGEST or re.search("[²³¹⁰-⁹½¼¾]", text):
        # Normalizing would turn 10² into 102, and a footnote's mark into a digit.
        return None
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    # The apostrophe keeps a spreadsheet from taking -0.05 for a formula.
    text = text[1:] if text.startswith(("'-", "'+")) else text
    if numeral := _quantity(text) or _duration(text):
        return numeral
    if match := _SPREAD.fullmatch(text):
        mean, spread = _quantity(match[1]), _quantity(match[2] or match[3])
        if mean and spread:
            # In "850 ± 20 ms" the unit is shared. In "12 (40%)" it is not, and that is no spread.
            unit = mean.unit or match[4] or (spread.unit if match[2] else "")
            spread = replace(spread, unit=spread.unit or unit)
            if spread.unit == unit or factor(spread.unit, unit):
                return replace(mean, unit=unit, spread=spread)
    return None


def _quantity(text: str) -> Numeral | None:
    if match := re.fullmatch(r"([-+]?)(inf|infinity|∞)", text, re.IGNORECASE):
        return Numeral(f"{match[1]}inf")
    if not (match := _QUANTITY.fullmatch(text)):
        return None
    sign, currency, digits, unit = match.groups()
    if unit and (currency or not (is_unit(unit) or _OTHER_UNITS.fullmatch(unit))):
        return None
    unit, marks = unit or currency, re.findall("[.,]", digits)
    if _EITHER.fullmatch(digits):
        return Numeral(sign + digits.replace(",", "."), unit, doubt=marks[0])
    grouping = ""
    if len(marks) > 1:
        if not _GROUPED.fullmatch(digits):
            return None
        grouping = marks[0]
    decimal = marks[-1] if marks and marks[-1] != grouping else ""
    digits = re.sub(f"[ '’{grouping}]", "", digits).replace(",", ".")
    return Numeral(sign + digits, unit, decimal, grouping)


def _duration(text: str) -> Numeral | None:
    if match := _CLOCK.fullmatch(text):
        amounts = [(amount or "0").replace(",", ".") for amount in match.groups()]
        parts = list(zip(amounts, "dhms", strict=True))
    elif _PARTS.fullmatch(text):
        parts = re.findall(r"([\d.]+) ?([a-z]+)", text)
    else:
        return None
    if not all(unit in SECONDS for _, unit in parts):
        return None
    return Numeral(str(sum(Decimal(amount) * SECONDS[unit] for amount, unit in parts)), "s")
