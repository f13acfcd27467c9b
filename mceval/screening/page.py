"""The agreements as one web page, with their strongest clauses first, and marked in the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from jinja2 import Environment, PackageLoader

from mceval.base.words import printable
from mceval.screening.clauses import line_breaks
from mceval.screening.document import Clause, Document

_TEMPLATES = Environment(loader=PackageLoader("mceval.screening", ""), autoescape=True)
_TEMPLATES.filters["printable"] = printable
_STOP_AT_LINE_END = re.compile(r"[.:;!?][\"'”’)]*[ \t]*(?:\r*\n|\r)")


def page(**parts: object) -> str:
    """The template, filled with the parts that it names."""
    return _TEMPLATES.get_template("page.html").render(parts, stretches=_stretches)


def short_names(files: Sequence[str]) -> list[str]:
    """Each file's name, with only as many of its folders as tell it from the others."""
    paths = [PurePath(file).parts or (file,) for file in files]
    endings = Counter(path[at:] for path in set(paths) for at in range(len(path)))
    names = []
    for path in paths:
        first = max((at for at in range(len(path)) if endings[path[at:]] == 1), default=0)
        names.append(str(PurePath(*path[first:])))
    return names


def _stretches(document: Document) -> Iterator[tuple[str, Clause | None]]:
    """The whole text in order, each stretch with its clause if it is one."""
    text, at = _unwrapped(document.text), 0
    for clause in sorted(document.clauses, key=lambda clause: clause.start):
        yield _shown(text[at : clause.start]), None
        yield _shown(text[clause.start : clause.end]), clause
        at = clause.end
    yield _shown(text[at:]), None


def _unwrapped(text: str) -> str:
    """Wrapped lines are joined, as they would be ragged on a phone. No character moves."""
    characters = list(re.sub(r"\s", " ", text))
    ends = [end for end, _ in line_breaks(text)]
    for end in ends + [match.end() for match in _STOP_AT_LINE_END.finditer(text)]:
        if end and text[end - 1].isspace():
            characters[end - 1] = "\n"
    return "".join(characters)


def _shown(text: str) -> str:
    lines = re.sub(r"\n\s*\n", "\n\n", text).split("\n")
    return "\n".join(printable(re.sub(" +", " ", line)) for line in lines)
