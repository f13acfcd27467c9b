"""When a model cannot tell: the text is too short, or unlike those that it learnt from."""

import math
from collections.abc import Container
from itertools import accumulate

from mceval.base.words import counted
from mceval.screening.model import Model
from mceval.screening.terms import pairs_of

PASSAGE = 100  # pairs of words
OF_THE_BAR = 1 / 3  # a passage may be less familiar than a whole text, as it may be a list of names
DOUBTFUL_CLAUSE = (
    "Its strongest clause may be {}, but the model knows too little of its wording. Read it."
)


def familiar(words: list[str], terms: Container[str]) -> float:
    """The share of the different pairs of words that are among the terms."""
    pairs = set(pairs_of(words))
    return sum(pair in terms for pair in pairs) / max(len(pairs), 1)


def doubt(model: Model, words: list[str]) -> str | None:
    """Why it would mean little to find no positive clause in this text, if it would."""
    if (different := len(set(words))) < model.fewest_words:
        return (
            f"It is too short, with {counted(different, 'different word')} where the model needs "
            f"{model.fewest_words:,}."
        )
    if (share := familiar(words, model.terms)) < model.least_familiar:
        return (
            f"It is unlike the texts that the model learnt from: the model knows "
            f"{math.floor(100 * share)}% of its pairs of words, and needs "
            f"{math.ceil(100 * model.least_familiar)}%."
        )
    if model.version == 1:
        return None
    # Otherwise a long, familiar licence would vouch for terms in another language beside it.
    so_far = list(accumulate((pair in model.terms for pair in pairs_of(words)), initial=0))
    known = [after - before for before, after in zip(so_far, so_far[PASSAGE:], strict=False)]
    if known and (fewest := min(known)) < PASSAGE * OF_THE_BAR * model.least_familiar:
        middle = known.index(fewest) + PASSAGE // 2
        return (
            f"It has a passage that the model cannot read, around the words "
            f'"{" ".join(words[middle - 3 : middle + 3])}".'
        )
    return None
