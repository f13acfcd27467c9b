"""The result of `classify`."""

import textwrap
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from mceval.base.answer import Answer
from mceval.base.words import counted, listing, percent, printable
from mceval.screening.document import Clause, Document
from mceval.screening.model import CANNOT_TELL, Model

WIDTH = 100


@dataclass(frozen=True, repr=False, eq=False)
class Screening(Answer):
    """A label and a score for each agreement, with its strongest clauses.

    Attributes:
        documents: One for each agreement, in the order given.
        model: The model that judged them.
    """

    documents: tuple[Document, ...]
    model: Model

    @property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        """What is predicted, and how to read the numbers."""
        model = self.model
        method = "Each clause is scored alone, and the strongest decides."
        if model.version == 1:
            method = (
                "This older model adds up the weights of all clauses, so a long text can hide one. "
                "Train it again, and the strongest clause will decide."
            )
        reading = (
            f"{method} A score is the chance that the text is {model.positive}, were "
            f"{model.positive} and {model.negative} texts as common. The label is {model.positive} "
            f"from {percent(model.threshold)}. The model goes by wording and does not understand "
            "it, and this is no legal advice."
        )
        return model.about, reading

    @property
    def verdict(self) -> str:
        """The label of one agreement, or how many got each."""
        if len(self.documents) == 1:
            return self._finding(self.documents[0])
        model, counts = self.model, Counter(document.label for document in self.documents)
        parts = [f"{counts[label]:,} as {label}" for label in (model.positive, model.negative)]
        sentences = [f"Of {len(self.documents):,} texts, the model reads {listing(parts)}."]
        if close := sum(document.close_call for document in self.documents):
            sentences.append(f"That includes {counted(close, 'close call')}.")
        if counts[CANNOT_TELL]:
            sentences.append(f"It cannot tell for {counts[CANNOT_TELL]:,}.")
        return " ".join(sentences)

    def to_frame(self) -> pd.DataFrame:
        """A row for each agreement, with its strongest clause."""
        frame = pd.DataFrame(map(vars, self.documents)).astype({"score": float})
        frame["clause_for"] = [_line(d.clauses[0]) if d.clauses else None for d in self.documents]
        return frame.set_index("file")[["label", "score", "close_call", "reason", "clause_for"]]

    def to_dict(self) -> dict[str, Any]:
        """The fields that `mceval screen classify --format json` prints."""
        documents = [asdict(document) for document in self.documents]
        for document in documents:
            document["clauses"] = list(document["clauses"])
            if not document.pop("from_html"):
                document["text"] = None
        return {
            "verdict": self.verdict,
            **{key: getattr(self.model, key) for key in ("positive", "negative", "threshold")},
            "documents": documents,
            "notes": list(self.notes),
        }

    def to_html(self) -> str:
        """Each whole text with its clauses marked, as one page that needs no network."""
        from mceval.screening.page import page, short_names

        names = short_names([document.file for document in self.documents])
        sections = [
            (document, name, self._finding(document, name), self._heading(document))
            for document, name in zip(self.documents, names, strict=True)
        ]
        title = self.verdict if len(names) > 1 else self._finding(self.documents[0], names[0])
        return page(title=title, sections=sections, model=self.model, notes=self.notes)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The labels, if there are several; and the clauses of each agreement."""
        tables, measure = {}, "weight" if self.model.version == 1 else "score"
        if several := len(self.documents) > 1:
            labels = self.to_frame().drop(columns="clause_for").reset_index()
            tables[""] = labels.dropna(axis="columns", how="all")
        for document in self.documents:
            if rows := [(clause.strength, _line(clause)) for clause in document.clauses]:
                title = self._heading(document)
                if several:
                    title = f"{document.file}: {title}"
                tables[title] = pd.DataFrame(rows, columns=[measure, "clause"])
        return tables

    def __repr__(self) -> str:
        """Clauses are too long for a table's row, so here they are wrapped."""
        parts = [_wrapped(self.verdict)] if len(self.documents) > 1 else []
        for document in self.documents:
            lines = [_wrapped(_line(c), f"  {c.strength:>9}  ") for c in document.clauses]
            if lines:
                lines.insert(0, _wrapped(f"{self._heading(document)}:"))
            parts += [_wrapped(self._finding(document)), "\n".join(lines)]
        parts += [_wrapped(f"Note: {note}") for note in self.notes]
        return "\n\n".join(filter(None, parts))

    def _heading(self, document: Document) -> str:
        if self.model.version == 1 or document.score is None:
            return f"The clauses that speak most for {self.model.positive}"
        if document.label == self.model.positive:
            return "The clause that decided comes first"
        return f"No clause reads as {self.model.positive}. These came closest"

    def _finding(self, document: Document, name: str | None = None) -> str:
        name = "Standard input" if document.file == "-" else name or document.file
        if document.score is None:
            return f"{name}: {CANNOT_TELL}. {document.reason}"
        close = ", but it is a close call" if document.close_call else ""
        return (
            f"{name} reads as {document.label}{close}. The chance that it is "
            f"{self.model.positive} is {percent(document.score)}."
        )


def _line(clause: Clause) -> str:
    return " ".join(clause.text.split())


def _wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
