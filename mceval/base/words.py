"""Small pieces of English that notes and errors share."""

from collections.abc import Iterable
from typing import Any

# Spaces, and the joiners that Persian, the Indic scripts and emoji are spelled with.
_HARMLESS = "\xa0\u2009\u202f\u3000\u200c\u200d"


def listing(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """'a, b and c', cut to 'a, b and 9 more' past `most` items."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 run', '1,200 runs'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 4) -> str:
    """A value to a few significant digits, with large counts written out."""
    if 10**digits <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def distinct_numbers(a: float, b: float, least: int = 4) -> tuple[str, str]:
    """Two values, with as many digits as it takes for them to look different."""
    digits = next((d for d in range(least, 17) if number(a, d) != number(b, d)), least)
    return number(a, digits), number(b, digits)


def beside_limit(value: float, limit: float, least: int = 4) -> str:
    """A value with as many digits as it takes to stay on its side of a limit, or on the limit."""

    def side(digits: int) -> int:
        shown = float(number(value, digits).replace(",", ""))
        return (shown > limit) - (shown < limit)

    limit = float(f"{limit:.12g}")  # without float noise
    return number(value, next((d for d in range(least, 12) if side(d) == side(12)), least))


def percent(share: float) -> str:
    """A probability in whole percent, which never rounds to the certainty of 0% or 100%."""
    if share < 0.01:
        return "under 1%"
    return "over 99%" if share > 0.99 else f"{share:.0%}"


def chance(p: Any) -> str:
    """A probability for a table: as `percent`, with one more digit."""
    return "<0.1%" if p < 0.001 else ">99.9%" if p > 0.999 else f"{p:.1%}"


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that no terminal obeys them."""
    return "".join(c if c.isprintable() or c in _HARMLESS else repr(c)[1:-1] for c in text)
