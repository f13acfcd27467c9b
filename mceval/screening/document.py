"""One agreement under one model. Each clause is scored alone, and the strongest decides."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mceval.base.words import percent
from mceval.screening.clauses import Span, clauses_of
from mceval.screening.doubt import DOUBTFUL_CLAUSE, doubt, familiar
from mceval.screening.model import CANNOT_TELL, Model
from mceval.screening.terms import pairs_of, terms_of, words_of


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
        reason: Why it cannot tell; None if it can.
        familiar: The share of its different pairs of words that the model knows.
        clauses: The strongest, from the highest weight to the lowest.
        text: The text that was read. Of HTML, it is without tags, scripts and menus.
        from_html: Whether it was HTML.
    """

    file: str
    label: str
    score: float | None
    reason: str | None
    familiar: float
    clauses: tuple[Clause, ...] = field(repr=False)
    text: str = field(repr=False)
    from_html: bool = field(repr=False)


def judge(model: Model, file: str, text: str, from_html: bool, top: int | None) -> Document:
    """Label it, and keep the `top` clauses; with None, every clause."""
    words, spans = words_of(text), list(clauses_of(text))
    if model.version == 1:
        clauses = _shares_of_the_whole(model, text, spans)
        weight = math.fsum(clause.weight for clause in clauses)
    else:
        clauses = [_scored_alone(model, text, *span) for span in spans]
        weight = max((clause.weight for clause in clauses), default=0.0)
    clauses.sort(key=lambda clause: -clause.weight)
    flagged = [c for c in clauses if c.score is not None and c.score >= model.threshold]
    reason = None
    # One clause in familiar wording settles it, however short or strange the rest of the text is.
    if not any(familiar(words_of(c.text), model.terms) >= model.least_familiar for c in flagged):
        reason = doubt(words, model.terms, model.fewest_words, model.least_familiar, model.version)
        if reason:
            clauses = []
        elif flagged:
            reason = DOUBTFUL_CLAUSE.format(model.positive)
    score = None if reason else logistic(model.intercept + weight)
    if score is None:
        label = CANNOT_TELL
    else:
        label = model.positive if score >= model.threshold else model.negative
    known = familiar(words, model.terms)
    return Document(file, label, score, reason, known, tuple(clauses[:top]), text, from_html)


def logistic(log_odds: float) -> float:
    """The probability that has these log-odds."""
    return 1 / (1 + math.exp(min(-log_odds, 700)))


def _parts(model: Model, counts: Mapping[str, int]) -> dict[str, float]:
    """Value times weight for each known term. The values are tf-idf, scaled by their length."""
    terms = model.terms
    values = {
        term: (1 + math.log(n)) * terms[term][0] for term, n in counts.items() if term in terms
    }
    length = max(math.hypot(*values.values()), model.least_length) or 1.0
    return {term: value / length * terms[term][1] for term, value in values.items()}


def _scored_alone(model: Model, text: str, start: int, end: int) -> Clause:
    weight = math.fsum(_parts(model, Counter(terms_of(text[start:end]))).values())
    return Clause(start, end, text[start:end], weight, logistic(model.intercept + weight))


def _shares_of_the_whole(model: Model, text: str, spans: Sequence[Span]) -> list[Clause]:
    """A term's part is shared among its occurrences, and a pair's between its two words."""
    words = words_of(text)
    pairs = pairs_of(words)
    counts = Counter(words + pairs)
    each = {term: part / counts[term] for term, part in _parts(model, counts).items()}
    halves = [0.0, *(each.get(pair, 0.0) / 2 for pair in pairs), 0.0]
    shares = (each.get(word, 0.0) + halves[at] + halves[at + 1] for at, word in enumerate(words))
    return [
        Clause(a, b, text[a:b], math.fsum(next(shares) for _ in words_of(text[a:b])))
        for a, b in spans
    ]
