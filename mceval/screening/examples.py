"""Labelled texts: from a folder with a subfolder for each label, or from a table."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.files import PathLike
from mceval.base.options import Blank, option
from mceval.base.words import counted, listing
from mceval.screening.model import CANNOT_TELL
from mceval.screening.reading import agreement_in, naming, read_agreement, spelled
from mceval.screening.terms import words_of

MOST_TEXTS, MOST_CHARACTERS = 10_000, 100_000_000
_JUNK = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}
_POSITIVE = {"1", "bad", "malware", "positive", "restrictive", "spam", "spyware", "true", "yes"}
_NEGATIVE = {"0", "benign", "clean", "false", "good", "ham", "negative", "no", "open"}
_LAYOUT = "Make a subfolder for each of two labels, such as spyware and clean."


@dataclass(frozen=True)
class Examples:
    """`table` has the `text`, `label` and `group` of each, by name. A group may be None.

    `clauses` has the `text` and `label` of single clauses, which teach and are never judged.
    """

    table: pd.DataFrame
    clauses: pd.DataFrame
    positive: str
    negative: str
    notes: tuple[str, ...]


def read_examples(
    source: PathLike | pd.DataFrame, positive: object, clauses: pd.DataFrame | None = None
) -> Examples:
    """The usable texts, each once, with a note on all that was left out."""
    notes: list[str] = []
    if isinstance(source, pd.DataFrame):
        table = _from_table(source)
        labels = _two(sorted(set(table["label"])), "The column label")
    else:
        table, labels = _from_folder(Path(source), notes)
    table = _without_repeats(table, notes)
    chosen = _positive(labels, positive, Counter(table["label"]), notes)
    clauses = table[:0] if clauses is None else _from_table(clauses.reset_index(drop=True))
    if strange := sorted(set(clauses["label"]) - set(labels)):
        raise InputError(f"No text has the label {strange[0]!r}, which a clause has. Rename it.")
    return Examples(table, clauses, chosen, labels[1 - labels.index(chosen)], tuple(notes))


def files_in(folder: Path) -> Iterator[Path]:
    """Every file under it, but for hidden ones and what a system or a browser leaves behind."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        seen.add(here := Path(parent).resolve())
        pages = {f"{Path(name).stem}_files" for name in names if "htm" in Path(name).suffix.lower()}
        folders[:] = [
            name
            for name in sorted(folders)
            if _is_wanted(name) and name not in pages and (here / name).resolve() not in seen
        ]
        yield from (Path(parent, name) for name in sorted(names) if _is_wanted(name))


def _is_wanted(name: str) -> bool:
    return not (name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _JUNK)


def _two(labels: list[str], place: object) -> list[str]:
    if len(labels) != 2:
        named = f" ({listing(labels)})" if labels else ""
        raise InputError(f"{place} has {counted(len(labels), 'label')}{named}. {_LAYOUT}")
    if CANNOT_TELL in labels or not all(map(str.strip, labels)):
        raise InputError(f'A label cannot be blank, or "{CANNOT_TELL}". Rename it.')
    return labels


def _from_folder(folder: Path, notes: list[str]) -> tuple[pd.DataFrame, list[str]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. {_LAYOUT}")
    entries = sorted(path for path in folder.iterdir() if _is_wanted(path.name))
    labels = _two([path.name for path in entries if path.is_dir()], folder)
    if loose := [spelled(path.name) for path in entries if not path.is_dir()]:
        notes.append(f"Left out, as they are in no label's folder: {listing(loose, 3)}.")
    size = 0
    rows: dict[str, tuple[str, str, str | None]] = {}
    unread: dict[str, list[str]] = {}
    for label in labels:
        before = len(rows)
        for path in files_in(folder / label):
            name = Path(spelled(str(path.relative_to(folder))))
            try:
                if not path.is_file():  # a pipe would never end
                    raise InputError("it is not an ordinary file.")
                text, _ = read_agreement(path)
            except InputError as error:
                unread.setdefault(str(error), []).append(name.as_posix())
                continue
            group = name.parts[1] if len(name.parts) > 2 else None
            rows[name.as_posix()] = text, name.parts[0], group
            size += len(text)
            _check_size(len(rows), size)
        left_out = [
            f"Left out {counted(len(names), 'file')} ({listing(names, 3)}): {why}"
            for why, names in unread.items()
        ]
        if len(rows) == before:
            raise InputError(
                " ".join([f"{folder / label} holds no text to learn from.", *left_out])
            )
    notes += left_out
    table = pd.DataFrame(list(rows.values()), list(rows), ["text", "label", "group"])
    return table, list(map(spelled, labels))


def _from_table(given: pd.DataFrame) -> pd.DataFrame:
    table = given.reindex(columns=["text", "label", "group"]).set_axis(given.index.map(str))
    if table["label"].isna().any() or not all(isinstance(text, str) for text in table["text"]):
        raise InputError("The table needs the columns text and label, with a value in every row.")
    if not table.index.is_unique:
        raise InputError("The table's index names the texts, and repeats. Use reset_index().")
    _check_size(len(table), sum(map(len, table["text"])))
    texts = []
    for name, text in table["text"].items():
        with naming(f"Row {name}"):
            texts.append(agreement_in(text)[0])
    return table.assign(text=texts, label=table["label"].map(str))


def _check_size(texts: int, characters: int) -> None:
    if texts > MOST_TEXTS or characters > MOST_CHARACTERS:
        raise InputError(
            f"Too much to train on: over {MOST_TEXTS:,} texts or {MOST_CHARACTERS:,} characters. "
            "Use a random sample."
        )


def _without_repeats(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    wording = table["text"].map(lambda text: " ".join(words_of(text)))
    wordless = wording == ""
    torn = ~wordless & (table["label"].groupby(wording).transform("nunique") > 1)
    repeated = ~wordless & ~torn & wording.duplicated()
    reasons = {
        "with no words": wordless,
        "whose wording stands under both labels": torn,
        "with the same wording as another": repeated,
    }
    for why, rows in reasons.items():
        if names := list(table.index[rows]):
            notes.append(f"Left out {counted(len(names), 'text')} {why}: {listing(names, 3)}.")
    return table[~(wordless | torn | repeated)]


def _positive(labels: list[str], given: object, sizes: Counter[str], notes: list[str]) -> str:
    if given is not None:
        return choose(str(given), labels, "label")
    first, second = ((x.lower() in _POSITIVE) - (x.lower() in _NEGATIVE) for x in labels)
    if first != second:
        return labels[first < second]
    rarer = min(labels, key=sizes.__getitem__)
    why = "the rarer" if sizes[labels[0]] != sizes[labels[1]] else "the first"
    notes.append(
        f"{rarer} is taken as the label to detect, being {why}. If it is not, add "
        f"{option('positive', Blank('LABEL'))}."
    )
    return rarer
