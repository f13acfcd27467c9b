"""A question to the user: what is unclear about a table, and the settings that would settle it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mceval.base.errors import InputError
from mceval.base.options import Value, option, reading

if TYPE_CHECKING:
    from mceval.results.reader.sheet import Sheet


@dataclass(frozen=True)
class Way:
    """Options of the reader, and when they are right: 'if each column is a candidate'."""

    options: Mapping[str, Value]
    when: str
    sheets: "Callable[[], list[Sheet]] | None" = None  # if it reads another part of the file

    def __str__(self) -> str:
        given = {name: value for name, value in self.options.items() if value is not False}
        parts = [f"use {reading(**given)}"] if given else []
        parts += [f"leave out {option(name)}" for name in self.options if name not in given]
        return f"{' and '.join(parts)} {self.when}"


class UnclearError(InputError):
    """Its ways are only ideas until `read_results` has tried them on the file."""

    def __init__(self, problem: str, ways: Sequence[Way] = (), otherwise: str = "") -> None:
        advice = [f"{text[0].upper()}{text[1:]}." for text in map(str, ways)]
        sentences = [text for text in (problem, *advice, otherwise) if text]
        super().__init__("\n  ".join(sentences))
        self.problem, self.ways, self.otherwise = problem, ways, otherwise

    def as_note(self) -> str:
        """The same on one line."""
        return str(self).replace("\n  ", " ")
