"""`classify`: read the agreements, and judge each."""

import os
from collections.abc import Mapping

from mceval.base.checks import whole
from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.options import option
from mceval.screening.document import judge
from mceval.screening.model import Model, read_model
from mceval.screening.reading import STANDARD_INPUT, agreement_in, naming, read_agreement, spelled
from mceval.screening.result import Screening

TOP = 3
LONGEST_PATH = 1_000


def classify(
    *files: PathLike,
    text: str | Mapping[str, str] | None = None,
    model: Model | PathLike | None = None,
    top: int | None = TOP,
) -> Screening:
    """Label each agreement by its strongest clause, and show that clause.

    The shipped model tells restrictive licences from open ones. It does not detect spyware, and
    gives no legal advice.

    Args:
        files: Paths of plain text or HTML; "-" is standard input.
        text: An agreement itself, or several by name.
        model: A model or its path. By default, the shipped one.
        top: How many of the strongest clauses to keep. None keeps every clause.

    Raises:
        InputError: If an agreement is empty, binary or too large, or the model is damaged.
    """
    top = None if top is None else whole(option("top"), top, 0)
    texts = {"text": text} if isinstance(text, str) else {} if text is None else dict(text)
    _check(files, texts)
    model = model if isinstance(model, Model) else read_model(model)
    documents, refusals = [], []
    for file in files:
        name = spelled(os.fspath(file))
        try:
            documents.append(judge(model, name, *read_agreement(file), top))
        except InputError as error:
            refusals.append(f"{'Standard input' if file == STANDARD_INPUT else name}: {error}")
    if refusals:
        raise InputError("\n".join(refusals))
    for name, each in texts.items():
        with naming(name):
            documents.append(judge(model, spelled(str(name)), *agreement_in(each), top))
    return Screening(tuple(documents), model)


def _check(files: tuple[PathLike, ...], texts: Mapping[str, str]) -> None:
    if not files and not texts:
        raise InputError("There is nothing to classify. Give some files, or text=.")
    for file in files:
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"Expected a path, not {file!r:.60}. For several, use *paths.")
        if isinstance(file, str) and ("\n" in file or len(file) > LONGEST_PATH):
            raise InputError(f"{file[:40]!r}… is not a path. Pass an agreement itself as text=.")
    if files.count(STANDARD_INPUT) > 1:
        raise InputError("Standard input can be read only once. Give - once.")
    for name, each in texts.items():
        if not isinstance(each, str):
            raise InputError(f"{name}: expected text, not {each!r:.60}.")
