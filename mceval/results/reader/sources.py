"""From whatever the user hands in to sheets. A file is known by its content, not its name."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.text import as_utf8
from mceval.base.words import listing
from mceval.results.reader import files, limits, tools
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.files import Content
from mceval.results.reader.formats import documents, eval_log, frames, keyed, latex
from mceval.results.reader.formats.delimited import read_arff, read_delimited
from mceval.results.reader.layout import Layout
from mceval.results.reader.rows import without_blanks
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools import evaluations, lm_eval, promptfoo

IN_MEMORY = "The table"
_ZIP = b"PK\x03\x04"
_JSON = rb"""(\[\s*)?\{\s*["'}]|\[\s*\[\s*[-"\d]"""
_PACKED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")
_OTHERS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"SQLite format", b"ARROW1", b"\x93NUMPY")
_UNREAD = {
    (b"\xd0\xcf\x11\xe0",): "an xls or password-protected workbook. Save it as plain xlsx or CSV.",
    (b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle. Load it in Python, and pass the result.",
    _PACKED: "compressed. Unpack it first, or end its name in .gz, .bz2, .xz or .zst.",
    _OTHERS: "not a kind of file that is read. Use CSV, TSV, xlsx, Parquet, JSON, ARFF or LaTeX.",
}


def load(source: Any, layout: Layout) -> list[Sheet]:
    """The sheets in a source."""
    sheets = _load(source, layout)
    beside = [each for path in lm_eval.results_beside(sheets) for each in _load(path, layout)]
    sheets = evaluations.gathered(lm_eval.joined(sheets, beside), layout)
    return list(map(without_blanks, sheets))


def _load(source: Any, layout: Layout, stem: str = "", alone: bool = True) -> list[Sheet]:
    """`stem` names a nameless one, and `alone` says that no other source joins it."""
    name = f"The table {stem!r}" if stem else IN_MEMORY
    if isinstance(source, pd.DataFrame | pd.Series):
        with _naming(name):
            frame = source.to_frame() if isinstance(source, pd.Series) else source
            return [replace(frames.read_frame(frame, name, stem), frame=None if stem else frame)]
    source = getattr(source, "cv_results_", source)
    if (is_path := isinstance(source, str | os.PathLike)) or hasattr(source, "read"):
        if is_path and os.path.isdir(source):  # noqa: PTH112
            sheets = _load_folder(Path(source), layout)
        else:
            sheets, _ = _load_file(source, layout, alone, limits.MAX_BYTES)
        return [replace(sheet, stem=stem, alias=stem) for sheet in sheets] if stem else sheets
    if isinstance(source, Mapping) and (sheet := keyed.read_keyed(source, name, stem, layout)):
        return [sheet]
    if isinstance(source, Mapping) and documents.is_named_sources(source):
        return [own for key, part in source.items() for own in _load(part, layout, str(key), False)]
    with _naming(name):
        if isinstance(source, Mapping):
            return [frames.read_columns(source, name, stem)]
        if isinstance(source, bytes) or not isinstance(source, Iterable):
            raise InputError(f"expected a path or a DataFrame, not {type(source).__name__}.")
        if not (parts := list(source)):
            raise InputError("there are no results to read, as the list of sources is empty.")
        if all(map(documents.is_record, parts)):
            return [frames.read_records(dict(enumerate(parts)), "record", name, stem)]
    return [sheet for part in parts for sheet in _load(part, layout, stem, alone and not parts[1:])]


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Messages from within start with the name of the source."""
    try:
        yield
    except UnclearError as unclear:
        raise UnclearError(f"{name}: {unclear.problem}", unclear.ways, unclear.otherwise) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _load_folder(folder: Path, layout: Layout) -> list[Sheet]:
    with _naming(str(folder)):
        paths, others = files.results_in(folder)
    sheets: list[Sheet] = []
    budget = limits.MAX_BYTES
    for path in paths:
        own, size = _load_file(path, layout, len(paths) == 1, budget)
        sheets, budget = sheets + own, budget - size
    names = listing((path.relative_to(folder) for path in others), most=4)
    note = f"Not read in {folder}: {names}." if others else ""
    return [sheets[0].noting(note), *sheets[1:]]


def _load_file(source: Any, layout: Layout, alone: bool, budget: int) -> tuple[list[Sheet], int]:
    """Its sheets, and how many bytes it unpacked to, which may be at most `budget`."""
    is_path = isinstance(source, str | os.PathLike)
    if is_path and os.fspath(source) == "-":
        source, name, is_path = getattr(sys.stdin, "buffer", sys.stdin), "Standard input", False
    else:
        name = os.fspath(source) if is_path else str(getattr(source, "name", IN_MEMORY))
    with _naming(name):
        if name.lower().endswith((".rda", ".rds", ".rdata")):
            raise InputError("this is a file of R's own. Load it in R, and save it with write.csv.")
        content = files.read(Path(source), budget) if is_path else source.read(budget + 1)
        content = content.encode(errors="replace") if isinstance(content, str) else content
        limits.refuse_past(len(content) + limits.MAX_BYTES - budget, limits.MAX_BYTES, "bytes")
        stem = files.unpacked(Path(name)).stem if is_path else ""
        size = len(content)
        if content[:4] == _ZIP and (found := eval_log.unpacked(content[:], budget)):
            sheets, size = tools.logs_in([found[0]], name, stem), max(size, found[1])
        else:
            sheets = _parse(content, name, stem, layout, alone)
    return [replace(sheet, path=Path(name) if is_path else None) for sheet in sheets], size


def _parse(content: Content, name: str, stem: str, layout: Layout, alone: bool) -> list[Sheet]:
    if content[:4] == _ZIP:
        from mceval.results.reader.formats.workbook import read_workbook

        return read_workbook(content[:], name, stem, layout.pages)
    if content[:4] == b"PAR1":
        return [frames.read_parquet(content[:], name, stem)]
    for signatures, what in _UNREAD.items():
        if content[:100].startswith(signatures):
            raise InputError(f"this is {what}")
    text = as_utf8(content) if isinstance(content, bytes) else content
    if not re.search(rb"\S", text):
        raise InputError("it is empty. Check that the export finished.")
    if text[:100].count(0) > 3:
        raise InputError("this is no text, or UTF-16 with no byte-order mark. Save it as UTF-8.")
    if re.match(rb"\s*+(?:%[^\r\n]*+\s*+)*+@relation", text, re.IGNORECASE):
        return [read_arff(text[:], name, stem)]
    if start := re.match(rb"""\s*+(?:(?:```|//|#)[^\r\n]*+\s*+)*+(?=%s)""" % _JSON, text):
        bare = b"\n" * start[0].count(b"\n") + text[start.end() :].rstrip().removesuffix(b"```")
        return documents.read_json(bare.decode(), name, stem, layout, alone)
    if latex.is_latex(text[: limits.MAX_LATEX_BYTES]):
        return latex.read_latex(text[:].decode(), name, stem, layout.pages)
    promptfoo.refuse_table(text[:20_000])
    return [read_delimited(text, name, stem)]
