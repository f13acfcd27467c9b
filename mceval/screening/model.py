"""A model, and its file: JSON with a version, which holds numbers and words and runs no code."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from mceval.base.errors import InputError
from mceval.base.files import PathLike, write_atomically
from mceval.base.text import as_utf8
from mceval.base.tolerance import Floats
from mceval.screening.reading import content_of, naming

FORMAT, VERSION = "mceval-screening-model", 2
SHIPPED = Path(__file__).with_name("licences.json")
CANNOT_TELL = "cannot tell"
MAX_BYTES, LARGEST = 20_000_000, 1_000_000

Text = Annotated[str, Field(pattern=r"\S")]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
Size = Annotated[float, Field(strict=True, ge=0, le=LARGEST)]
Weight = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]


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

    positive: Text
    negative: Text
    about: Text
    learner: Text
    threshold: Share
    intercept: Weight
    fewest_words: Annotated[int, Field(ge=2)]
    least_familiar: Share
    terms: Annotated[Mapping[str, tuple[Size, Weight]], Field(min_length=1)]
    least_length: Size = 0.0
    version: int = 1

    def __repr__(self) -> str:
        return f"<Model of {self.positive!r} against {self.negative!r}: {len(self.terms):,} terms>"

    @cached_property
    def lookup(self) -> tuple[dict[str, int], Floats]:
        """Each term's row, and the rows of idf and weight. Row 0 stands for any unknown term."""
        rows = {term: row for row, term in enumerate(self.terms, 1)}
        return rows, np.array([(0.0, 0.0), *self.terms.values()])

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
        return _parsed(content_of(Path(path), MAX_BYTES))


@cache
def _shipped() -> Model:
    return read_model(SHIPPED)


def _parsed(content: bytes) -> Model:
    remedy = "`mceval screen train` writes one."
    try:
        stored = json.loads(as_utf8(content))
    except (ValueError, RecursionError):
        raise InputError(f"not valid JSON, so no model, or one cut short. {remedy}") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'not a model, as it lacks "format": "{FORMAT}". {remedy}')
    if (version := stored.get("version")) not in (1, VERSION):
        raise InputError(
            f"the model has version {version!r:.20}, and this mceval reads 1 and {VERSION}. "
            "Upgrade mceval, or train the model again."
        )
    stored.setdefault("least_length", 0.0 if version == 1 else None)
    try:
        model = TypeAdapter(Model).validate_python(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ", ".join(f"{key!r:.40}" for key in fault["loc"][:2])
        raise InputError(f"damaged at {place}: {fault['msg']}. Train the model again.") from None
    if len({model.positive, model.negative, CANNOT_TELL}) < 3:
        raise InputError(f'the labels must differ from each other and from "{CANNOT_TELL}".')
    return model
