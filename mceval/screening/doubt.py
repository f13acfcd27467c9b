"""When a model cannot tell: it has too little to go on, or a passage is unlike what it learnt from.

More text can make up for too little. But a passage keeps its doubt, whatever is put before or
after it, so a familiar licence cannot vouch for strange terms beside it.
"""

import math
from collections.abc import Container

import numpy as np

from mceval.base.words import counted
from mceval.screening.model import VERSION
from mceval.screening.terms import pairs_of

# A passage may be less familiar than a whole text, and may hold a list of names besides.
OF_THE_BAR, SPARE_PAIRS = 0.8, 55
ENOUGH_PAIRS = 100  # a longer text need have no more known pairs than one of this length
_UNLIKE = "unlike the texts that the model learnt from: the model knows"


class Wording:
    """A text's words, and the share of its different pairs of them that is `familiar`."""

    def __init__(self, words: list[str], terms: Container[str]) -> None:
        pairs = pairs_of(words)
        known = [pair in terms for pair in pairs]
        different = dict(zip(pairs, known, strict=True))
        self.words, self.known, self.pairs = words, np.array(known), len(different)
        self.familiar = sum(different.values()) / max(self.pairs, 1)

    def doubt(self, fewest_words: int, least_familiar: float, version: int = VERSION) -> str | None:
        """Why it would mean little to find no positive clause in this text, if it would."""
        if (different := len(set(self.words))) < fewest_words:
            return (
                f"It is too short, with {counted(different, 'different word')} where the model "
                f"needs {fewest_words:,}."
            )
        if version > 1:
            if passage := self._strange_passage(OF_THE_BAR * least_familiar):
                return passage
            least_familiar *= ENOUGH_PAIRS / max(self.pairs, ENOUGH_PAIRS)
        if self.familiar < least_familiar:
            return (
                f"It is {_UNLIKE} {math.floor(100 * self.familiar)}% of its pairs of words, and "
                f"needs {math.ceil(100 * least_familiar)}%."
            )
        return None

    def _strange_passage(self, bar: float) -> str | None:
        """Page's CUSUM finds the passage whose known pairs fall furthest short of this share."""
        shortfall = np.append(0, np.cumsum(bar - self.known))
        end = int(np.argmax(shortfall - np.minimum.accumulate(shortfall)))
        start = int(np.argmin(shortfall[: end + 1]))
        known, opening = self.known[start:end], " ".join(self.words[start : start + 6])
        if known.sum() >= bar * (len(known) - SPARE_PAIRS):
            return None
        return (
            f'A passage of {len(known) + 1:,} words, from "{opening}", is {_UNLIKE} '
            f"{known.mean():.0%} of its pairs of words. Read it."
        )
