"""A column of estimates, each with as many digits as its interval can bear."""

import math
from collections.abc import Sequence
from statistics import median_low

from mceval.base.words import number

Interval = tuple[float, float, float]  # the estimate, and its low and high end
MORE, MOST_PLACES, LARGEST = 3, 6, 1e9


def rounded(column: Sequence[Interval], best: float) -> list[tuple[str, str]]:
    """Each estimate as text, and its interval; "" where it has none, or one of no width.

    Half the width of an interval keeps two digits, or one if that is a 4 or more. Values within a
    digit of most share theirs if the interval still shows, and no other may look like the best.
    """
    own = [_places(high - low) for _, low, high in column]
    known = [places for places in own if places is not None]
    usual = median_low(known) if known else 0
    shows = [(high - low) / 2 >= 10.0**-usual for _, low, high in column]
    own = [
        usual if p == usual - 1 or (p == usual + 1 and enough) else p
        for p, enough in zip(own, shows, strict=True)
    ]
    texts, more = _apart([value for value, _, _ in column], own, best)
    own = [_to_show(max(-low, high), p) for p, (_, low, high) in zip(own, column, strict=True)]
    return [
        (text, "" if p is None else f"{_text(low, p, more)} to {_text(high, p, more)}")
        for text, p, (_, low, high) in zip(texts, own, column, strict=True)
    ]


def with_spread(means: Sequence[float], sds: Sequence[float], best: float) -> list[str]:
    """Each mean ± its standard deviation, or alone where that is NaN.

    The usual standard deviation keeps two digits. Without any, the values keep up to four.
    """
    if known := [_two_digits(sd) for sd in sds if sd > 0]:
        usual = median_low(known)
    else:
        most = _two_digits(max(map(abs, means)) or 1) + 2
        usual = next((p for p in range(most) if all(round(m, p) == m for m in means)), max(most, 0))
    own = [
        _to_show(mean, min(max(usual, _two_digits(sd)), usual + 1) if sd > 0 else usual)
        for mean, sd in zip(means, sds, strict=True)
    ]
    texts, more = _apart(means, own, best)
    return [
        text if math.isnan(sd) else f"{text} ± {_text(sd, _to_show(sd, p), more)}"
        for text, sd, p in zip(texts, sds, own, strict=True)
    ]


def _apart(values: Sequence[float], own: list[int | None], best: float) -> tuple[list[str], int]:
    """The values as text, and how many more places it took for no other to look like the best."""
    for more in range(MORE + 1):
        texts = [(v, _text(v, _to_show(v, p), more)) for v, p in zip(values, own, strict=True)]
        top = {text for value, text in texts if value == best}
        if all(text not in top for value, text in texts if value != best):
            break
    return [text for _, text in texts], more


def _places(width: float) -> int | None:
    return -math.floor(math.log10(width / 8)) if 0 < width < math.inf else None


def _to_show(value: float, places: int | None) -> int | None:
    """However wide its interval, a value that is not 0 keeps two significant digits."""
    if places is None or not 0 < abs(value) < math.inf:
        return places
    return max(places, _two_digits(value))


def _two_digits(value: float) -> int:
    """The decimal places at which it has two significant digits."""
    return 1 - int(f"{value:.1e}".partition("e")[2])


def _text(value: float, places: int | None, more: int) -> str:
    if places is None or not math.isfinite(value):
        return number(value, 4 + more)
    places += more
    if value and (places > MOST_PLACES or abs(value) >= LARGEST):
        return f"{value:.{min(max(places + math.floor(math.log10(abs(value))), 0), 15)}e}"
    places = min(places, MOST_PLACES)
    return f"{round(value, places) + 0.0:,.{max(places, 0)}f}"
