"""A model, and its file: JSON with a version, which holds numbers and words and runs no code."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from mceval.base.errors import InputError
from mceval.base.files import PathLike, write_atomically
from mceval.base.text import as_utf8
from mceval.screening.reading import content_of, naming, spelled

FORMAT, VERSION = "mceval-screening-model", 2
SHIPPED = Path(__file__).with_name("licences.json")
CANNOT_TELL = "cannot tell"
MAX_BYTES, LARGEST = 20_000_000, 1e6


@dataclass(frozen=True, repr=False)
class Model:
    """A weight for each word and pair of words. It comes from `train` or `read_model`.

    Attributes:
        positive: The label that a high score speaks for.
        negative: The other label.
        about: What it predicts and what it learnt from. Every answer repeats this.
        learner: The learner that was chosen.
        threshold: The lowest score that gets the positive label.
        intercept: The log-odds of the positive label before any word is read.
        fewest_words: A text with fewer different words gets "cannot tell".
        least_familiar: The share of the pairs of words that it must know, to trust what it reads.
        terms: For each word or pair, its inverse document frequency and its weight.
        least_length: A clause's values are divided by their length, or by this if it is more.
        version: 2 if the strongest clause decides. A model of version 1 scores the text as a whole.
    """

    positive: str
    negative: str
    about: str
    learner: str
    threshold: float
    intercept: float
    fewest_words: int
    least_familiar: float
    terms: Mapping[str, tuple[float, float]]
    least_length: float = 0.0
    version: int = 1

    def __repr__(self) -> str:
        return f"<Model of {self.positive!r} against {self.negative!r}: {len(self.terms):,} terms>"

    def save(self, path: PathLike) -> None:
        """Write it as JSON, with a line for each term."""
        head = {"format": FORMAT, "version": self.version}
        head |= {f.name: getattr(self, f.name) for f in fields(self) if f.name != "terms"}
        write_atomically(path, f'{{\n{_lines(head)},\n"terms": {{\n{_lines(self.terms)}\n}}\n}}\n')


def _lines(entries: Mapping[str, object]) -> str:
    return ",\n".join(json.dumps({key: value})[1:-1] for key, value in entries.items())


def read_model(path: PathLike | None = None) -> Model:
    """The model in a file; by default the shipped one, of restrictive against open licences.

    Raises:
        InputError: If the file is not a whole model of a version that this mceval reads.
    """
    if path is None:
        return _shipped()
    with naming(path):
        return _model(_document(content_of(Path(path), MAX_BYTES)))


@cache
def _shipped() -> Model:
    return read_model(SHIPPED)


def _document(content: bytes) -> dict[str, Any]:
    remedy = "`mceval screen train` writes one."
    if content.startswith(b"\x80"):
        raise InputError(f"this is a pickle, which could run code. A model is JSON: {remedy}")
    try:
        document = json.loads(as_utf8(content), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"not a model, or one that was cut short: it is not valid JSON ({error}). {remedy}"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'not a model, as it lacks "format": "{FORMAT}". {remedy}')
    if type(version := document.get("version")) not in (int, float):
        raise InputError(f'the model is damaged: "version" is {version!r:.20}, not a number.')
    if version not in (1, VERSION):
        raise InputError(
            f"the model has version {version!r:.20}, and this mceval reads 1 and {VERSION}. "
            "Upgrade mceval, or train the model again."
        )
    return {"least_length": 0.0} | document if version == 1 else document


def _without_repeats(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(unique := dict(entries)) < len(entries):
        raise ValueError("a key stands twice")
    return unique


def _between(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and spelled(value) == value


_is_idf, _is_weight = _between(0, LARGEST), _between(-LARGEST, LARGEST)
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(["positive", "negative", "about", "learner"], (_is_text, "some text")),
    **dict.fromkeys(["threshold", "least_familiar"], (_between(0, 1), "a number from 0 to 1")),
    "intercept": (_is_weight, "a finite number, within a million of 0"),
    "least_length": (_is_idf, "a number from 0 to a million"),
    "fewest_words": (_between(2, LARGEST), "a number from 2 to a million"),
    "terms": (lambda terms: isinstance(terms, dict) and bool(terms), "an object with some terms"),
}


def _model(document: dict[str, Any]) -> Model:
    def damaged(problem: str) -> InputError:
        return InputError(f"the model is damaged: {problem}. Train it again.")

    for key, (holds, wanted) in _RULES.items():
        if not holds(document.get(key)):
            found = f"{document[key]!r:.40}" if key in document else "missing"
            raise damaged(f'"{key}" is {found}, and must be {wanted}')
    if len({document["positive"], document["negative"], CANNOT_TELL}) < 3:
        raise damaged(f'its labels must differ from each other and from "{CANNOT_TELL}"')
    terms = {}
    for term, entry in document["terms"].items():
        is_pair = isinstance(entry, list) and len(entry) == 2
        if not (is_pair and _is_idf(entry[0]) and _is_weight(entry[1])):
            raise damaged(
                f"the term {term!r:.40} has {entry!r:.40}, and needs two finite numbers within a "
                "million of 0, the first not negative"
            )
        terms[term] = (entry[0], entry[1])
    document["terms"] = terms
    return Model(*(document[field.name] for field in fields(Model)))
