"""When a model cannot tell: it has too little to go on, or a passage is unlike what it learnt from.

More text can make up for too little. But a passage keeps its doubt, whatever is put before or
after it, so a familiar licence cannot vouch for strange terms beside it.
"""

import math
from collections.abc import Container
from itertools import accumulate

from mceval.base.words import counted
from mceval.screening.model import VERSION
from mceval.screening.terms import pairs_of

# A passage may be less familiar than a whole text, and may hold a list of names besides.
OF_THE_BAR, SPARE_PAIRS = 0.8, 55
ENOUGH_PAIRS = 100  # a longer text need have no more known pairs than one of this length
DOUBTFUL_CLAUSE = (
    "Its strongest clause may be {}, but the model knows too little of its wording. Read it."
)


def familiar(words: list[str], terms: Container[str]) -> float:
    """The share of the different pairs of words that are among the terms."""
    pairs = set(pairs_of(words))
    return sum(pair in terms for pair in pairs) / max(len(pairs), 1)


def doubt(
    words: list[str],
    terms: Container[str],
    fewest_words: int,
    least_familiar: float,
    version: int = VERSION,
) -> str | None:
    """Why it would mean little to find no positive clause in this text, if it would."""
    if (different := len(set(words))) < fewest_words:
        return (
            f"It is too short, with {counted(different, 'different word')} where the model needs "
            f"{fewest_words:,}."
        )
    if version > 1 and (passage := _strange_passage(words, terms, OF_THE_BAR * least_familiar)):
        return passage
    share, needed = familiar(words, terms), least_familiar
    if version > 1:
        needed *= ENOUGH_PAIRS / max(len(set(pairs_of(words))), ENOUGH_PAIRS)
    if share < needed:
        return (
            f"It is unlike the texts that the model learnt from: the model knows "
            f"{math.floor(100 * share)}% of its pairs of words, and needs "
            f"{math.ceil(100 * needed)}%."
        )
    return None


def _strange_passage(words: list[str], terms: Container[str], bar: float) -> str | None:
    """Page's CUSUM finds the passage whose known pairs fall furthest short of the share `bar`."""
    known = [pair in terms for pair in pairs_of(words)]
    sums = list(accumulate(known, lambda total, hit: max(total + bar - hit, 0.0), initial=0.0))
    end = sums.index(max(sums))
    start = end - sums[end::-1].index(0)
    if sum(known[start:end]) >= bar * (end - start - SPARE_PAIRS):
        return None
    return (
        f'A passage of {end - start + 1:,} words, from "{" ".join(words[start : start + 6])}", is '
        "unlike the texts that the model learnt from: the model knows "
        f"{sum(known[start:end]) / (end - start):.0%} of its pairs of words. Read it."
    )
