"""Results go to standard output; everything else goes to standard error."""

import sys

from mceval.base.answer import Answer
from mceval.base.words import printable
from mceval.reports.formats import Format, render
from mceval.reports.screenful import screenful


def tell(message: str) -> None:
    """Say something on standard error."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def emit(answer: Answer, form: Format, details: bool = True) -> None:
    """Print an answer. CSV has no place for notes, so they go to standard error."""
    sys.stdout.write(render(answer, form) if details or form != "table" else screenful(answer))
    if form == "csv":
        for note in answer.notes:
            tell(f"Note: {note}")
