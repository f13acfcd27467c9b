"""One agreement under one model. Each clause is scored alone, and the strongest decides."""

import math
from dataclasses import dataclass, field
from itertools import chain, islice, repeat

import numpy as np

from mceval.base.tolerance import Floats
from mceval.base.words import percent
from mceval.screening.clauses import Span, clauses_of
from mceval.screening.doubt import Wording
from mceval.screening.model import CANNOT_TELL, Model
from mceval.screening.terms import clause_terms, terms_of, words_of

CLEAR = 0.8  # a label with a lower chance than this is a close call


@dataclass(frozen=True)
class Clause:
    """A sentence, a heading, an item of a list, or a part of a long sentence.

    Attributes:
        start: Where it starts in the document's `text`, in characters.
        end: Where it ends, so that `text[start:end]` is the clause.
        text: The clause.
        weight: What it adds to the log-odds of the positive label.
        score: The score of a text in which it is the strongest; None under a model of version 1.
    """

    start: int
    end: int
    text: str
    weight: float
    score: float | None = None

    @property
    def strength(self) -> str:
        """The score as a reader sees it, or the weight where there is no score."""
        return f"{self.weight:+.2f}" if self.score is None else percent(self.score)


@dataclass(frozen=True)
class Document:
    """What a model makes of one agreement.

    Attributes:
        file: Its path, or its name.
        label: One of the model's two, or "cannot tell".
        score: The chance of the positive label, were both as common; None with "cannot tell".
        close_call: Whether the label that it got has a chance under 0.8.
        reason: Why it cannot tell; None if it can.
        familiar: The share of its different pairs of words that the model knows.
        clauses: The strongest, from the highest weight to the lowest.
        text: The text that was read. Of HTML, it is without tags, scripts and menus.
        from_html: Whether it was HTML.
    """

    file: str
    label: str
    score: float | None
    close_call: bool
    reason: str | None
    familiar: float
    clauses: tuple[Clause, ...] = field(repr=False)
    text: str = field(repr=False)
    from_html: bool = field(repr=False)


def judge(model: Model, file: str, text: str, from_html: bool, top: int | None) -> Document:
    """Label it, and keep the `top` clauses; with None, every clause."""
    wording, spans = Wording(words_of(text), model.terms), list(clauses_of(text))
    if model.version == 1:
        clauses = _shares_of_the_whole(model, text, spans)
        weight = math.fsum(clause.weight for clause in clauses)
    else:
        clauses = _scored_alone(model, text, spans)
        weight = max((clause.weight for clause in clauses), default=0.0)
    clauses.sort(key=lambda clause: -clause.weight)
    flagged = [c for c in clauses if c.score is not None and c.score >= model.threshold]
    reason = None
    # One clause in familiar wording settles it, however short or strange the rest of the text is.
    shares = (Wording(words_of(clause.text), model.terms).familiar for clause in flagged)
    if not any(share >= model.least_familiar for share in shares):
        reason = wording.doubt(model.fewest_words, model.least_familiar, model.version)
        if reason:
            clauses = []
        elif flagged:
            reason = (
                f"Its strongest clause may be {model.positive}, but the model knows too little of "
                "its wording. Read it."
            )
    score = None if reason else _expit(model.intercept + weight)
    if score is None:
        label, close = CANNOT_TELL, False
    elif score >= model.threshold:
        label, close = model.positive, score < CLEAR
    else:
        label, close = model.negative, 1 - score < CLEAR
    kept = tuple(clauses[:top])
    return Document(file, label, score, close, reason, wording.familiar, kept, text, from_html)


def _expit(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 700)))


def _parts(model: Model, clauses: list[list[str]]) -> tuple[Floats, Floats]:
    """What each clause adds to the log-odds, and what each occurrence of a term adds.

    A term that occurs n times in a clause has the value (1 + ln n) × idf. The values are divided
    by their length, and value × weight is shared among the n occurrences.
    """
    rows, table = model.lookup
    row = np.fromiter(map(rows.get, chain(*clauses), repeat(0)), dtype=int)
    clause = np.repeat(np.arange(len(clauses)), [len(terms) for terms in clauses])
    _, key, counts = np.unique(clause * len(table) + row, return_inverse=True, return_counts=True)
    n, (idf, weight) = counts[key], table[row].T
    value = (1 + np.log(n)) * idf
    length = np.sqrt(np.bincount(clause, value**2 / n)).clip(min=model.least_length)
    parts = value / np.where(length, length, 1)[clause] * weight / n
    return np.bincount(clause, parts).astype(float), parts


def _scored_alone(model: Model, text: str, spans: list[Span]) -> list[Clause]:
    weights, _ = _parts(model, [clause_terms(text[start:end]) for start, end in spans])
    return [
        Clause(start, end, text[start:end], weight, _expit(model.intercept + weight))
        for (start, end), weight in zip(spans, weights.tolist(), strict=True)
    ]


def _shares_of_the_whole(model: Model, text: str, spans: list[Span]) -> list[Clause]:
    """The whole text is scored as one clause. Each word takes half of each pair that it is in."""
    _, parts = _parts(model, [terms_of(words_of(text))])
    pairs = np.pad(parts[1::2], 1)
    shares = iter(parts[::2] + (pairs[:-1] + pairs[1:]) / 2)
    return [
        Clause(a, b, text[a:b], math.fsum(islice(shares, len(words_of(text[a:b])))))
        for a, b in spans
    ]
