"""A note is a sentence with a kind, so that no code has to recognize it by its words."""

from enum import Enum, auto
from typing import Self


class Kind(Enum):
    """What a note is about."""

    REMARK = auto()  # what was done, or how to read the answer
    NO_RANGE = auto()  # the candidates' own extremes serve as a range
    TARGET = auto()  # a target does not do what it seems to
    FEW_UNITS = auto()  # the sample is small, so the probabilities lean on assumptions
    TOO_FEW = auto()  # no result of the test could have been significant
    QUESTION = auto()  # the question may be put wrongly: a goal, a unit, or scores of two scales
    ESTIMATE = auto()  # the rows cannot show a statistic


class Note(str):
    """Its text, with its `kind`."""

    kind: Kind

    def __new__(cls, text: str, kind: Kind = Kind.REMARK) -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note

    @property
    def could_reverse(self) -> bool:
        """Whether the answer might be the opposite, were this doubt cleared up."""
        return self.kind in (Kind.QUESTION, Kind.ESTIMATE)


def as_note(text: str) -> Note:
    """A plain sentence is a remark."""
    return text if isinstance(text, Note) else Note(text)
