"""The tables of a LaTeX source, as they print: without rules, emphasis, citations or math mode."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mceval.base.errors import InputError, choose
from mceval.base.options import NAME, reading
from mceval.base.words import listing
from mceval.results.reader import limits
from mceval.results.reader.formats.frames import read_rows
from mceval.results.reader.sheet import Sheet

_KINDS = r"tabular[*xy]?|longtable|tblr"
_BEGINS = re.compile(rf"\\begin\s*\{{({_KINDS})\}}".encode())
_BARE_ROW = re.compile(rb"&[^\r\n&]*?\\\\(?:\s*+\\[a-z]++)?[ \t]*+(?:[\r\n]|$)")

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTION = r"(?:\s*\[[^\][]*+\])?"
_EDGE = re.compile(rf"\\(begin|end)\s*\{{({_KINDS})\}}")
_SPEC = rf"{_OPTION}\s*({_GROUP})"
_CAPTION = re.compile(rf"\\caption\*?{_SPEC}")
_TOKEN = re.compile(r"\\\\\*?(?:\[[-\d. ]+[a-z]+\])?|\\tabularnewline|\\.|[{}&]", re.DOTALL)
# These print nothing that is data, and neither do their arguments.
_SILENT = re.compile(
    rf"\\(?:[cx]?(?:midrule|line|hline|dashline)|(?:top|bottom)rule|addlinespace)\b{_OPTION}"
    rf"(?:\([lr]*\))?(?:\{{[\d.]+(?:-\d+|[a-z]+)\}})?"
    rf"|\\(?:cite\w*|ref|label|caption|footnote|tnote|textsuperscript|(?:cell|row|text|)color"
    rf"|[hv]space|[hv]?phantom|noalign|rotatebox|scalebox|fontsize|selectfont)\b\*?{_OPTION}"
    rf"\s*(?:{_GROUP})?|\\footnotemark\b{_OPTION}|\\(?:rule|specialrule)\b{_OPTION}(?:{_GROUP})+"
    r"|(?<=[\d$])\^\s*(?:\{[a-z]\}|[a-z]\b)(?=\$)"
    r"|\^\s*\{?\s*(?:\*|\\(?:d?dagger|ast|star)\b)+\s*\}?|\\d?dag(?:ger)?\b"
)
_SPAN = re.compile(
    rf"\s*\\multi(column|row){_OPTION}\s*\{{(-?\d{{1,4}})\}}{_OPTION}\s*(?:{_GROUP}|\*){_OPTION}"
)
_SYMBOLS = {
    "pm": "±", "textpm": "±", "times": "×", "uparrow": "↑", "downarrow": "↓", "infty": "∞",
    "le": "≤", "ge": "≥", "approx": "≈", "sim": "~", "textbackslash": "\\", "textasciitilde": "~",
    "textasciicircum": "^", "textless": "<", "textgreater": ">", "textbar": "|", "textendash": "–",
    "textemdash": "—", "i": "i", "ss": "ß", "quad": " ",
}  # fmt: skip
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_STYLE = re.compile(
    r"(text|math)(bf|it|rm|sf|sc|tt|sl|normal|cal|)|bf|it|em|rm|sc|tt|bm|emph|u?u?l(ine)?|underline"
    r"|bold(symbol|math)|(bf|it|sc)(series|shape)|tiny|small|(script|footnote|normal)size|large"
    r"|mbox|makecell|shortstack|thead|num|ensuremath|xspace|centering"
)


def is_latex(text: bytes) -> bool:
    """Whether it holds a table, or only its rows, as a file for \\input does."""
    return bool(_BEGINS.search(text, 0, limits.MAX_LATEX_BYTES) or _BARE_ROW.search(text[:500]))


def read_latex(text: str, name: str, stem: str, wanted: Sequence[str]) -> list[Sheet]:
    """The tables whose numbers are in `wanted`, or else the only one."""
    limits.refuse_past(len(text), limits.MAX_LATEX_BYTES, "bytes of LaTeX")
    source = re.sub(r"(\\.)|%[^\r\n]*", lambda match: match[1] or "", text)
    found = _bodies(source) if _EDGE.search(source) else [("", source)]
    tables = {str(number): table for number, table in enumerate(found, start=1)}
    if not tables:
        raise InputError(r"its table has no \end{tabular}. Check that it was copied whole.")
    if not wanted and len(tables) > 1:
        raise InputError(f"it has the tables {listing(tables)}. Choose with {reading(sheet=NAME)}.")
    captions, sheets = _CAPTION.findall(source), []
    for number in (choose(number, tables, "table") for number in wanted or tables):
        own = f"{name}, table {number}" if len(tables) > 1 else name
        sheet = read_rows(_rows(*tables[number]), own, number if wanted[1:] else stem)
        # Only where each table has a caption is it plain whose they are.
        if len(captions) == len(tables):
            sheet = replace(sheet, title=_text(_SILENT.sub("", captions[int(number) - 1])))
        sheets.append(sheet)
    return sheets


def _bodies(source: str) -> Iterator[tuple[str, str]]:
    """The columns and the content of each outermost table. One in a cell only breaks its line."""
    depth, start, columns, parts = 0, 0, "", []
    for edge in _EDGE.finditer(source):
        part, start = source[start : edge.start()], edge.end()
        if depth:
            parts.append(part if depth == 1 else part.replace("\\\\", " "))
        if edge[1] == "begin":
            width = rf"\s*{_GROUP}" if edge[2][-1] in "*xy" else ""
            spec = re.compile(width + _SPEC).match(source, start)
            columns = spec[1][1:-1] if spec and not depth else columns
            depth, start = depth + 1, spec.end() if spec else start
        elif depth:
            depth -= 1
            if not depth:
                yield columns, "".join(parts)
                parts = []


def _split(body: str) -> Iterator[list[str]]:
    row, start, depth = [], 0, 0
    for token in _TOKEN.finditer(body):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth and (token[0] == "&" or token[0].startswith(("\\\\", r"\tabularnewline"))):
            row.append(body[start : token.start()])
            start = token.end()
            if token[0] != "&":
                yield row
                row = []
    if depth:
        raise InputError("the braces in its table do not match. Check that it was copied whole.")
    yield [*row, body[start:]]


def _glue(columns: str) -> dict[int, str]:
    """What is printed before a column that only goes on with the last, as in r@{.}l."""
    columns = re.sub(
        rf"\*\s*\{{(\d\d?)\}}\s*({_GROUP})", lambda m: m[2][1:-1] * int(m[1]), columns[:1000]
    )
    glue, count = {}, 0
    for part in re.finditer(rf"[@!]\s*({_GROUP})|{_GROUP}|\[[^\]]*\]|([A-Za-z])", columns):
        count += bool(part[2])
        if part[1] and count and (text := _text(part[1])) in (".", ",", "±"):
            glue[count] = text
    return glue


def _rows(columns: str, body: str) -> list[list[Any]]:
    rows: list[list[Any]] = []
    spans, count, glue = [], 0, _glue(columns)
    # A longtable states its foot, and its head once more, before its rows.
    head, *parts = re.split(r"\\end(?:first|last)?(?:head|foot)\b", body)
    body = head + "".join(parts[-1:])
    for cells in _split(_SILENT.sub("", body)):
        row: list[str | None] = []
        for cell in cells:
            sizes = {"column": 1, "row": 1}
            while span := _SPAN.search(cell):
                sizes[span[1]], cell = int(span[2]), cell[: span.start()] + cell[span.end() :]
            spans += [(len(rows), len(row), sizes["row"])] if sizes["row"] != 1 else []
            row += [_text(cell), *[None] * (sizes["column"] - 1)]
            limits.refuse_past(count := count + sizes["column"], limits.MAX_WORKBOOK_CELLS, "cells")
        for column in sorted((c for c in glue if c < len(row) and row[c]), reverse=True):
            row[column - 1] = f"{row[column - 1] or ''}{glue[column]}{row[column]}"
            row[column] = None
        # One cell across the table heads a group of rows.
        is_heading = len(cells) == 1 and len(row) > 1
        rows += [row] if any(row) and not is_heading else []
    for top, column, size in (span for span in spans if span[0] < len(rows)):
        for row in rows[top + 1 : top + size] if size > 0 else rows[max(0, top + size + 1) : top]:
            if len(row) > column < len(rows[top]) and not row[column]:
                row[column] = rows[top][column]
    return rows


def _text(cell: str) -> str:
    """A cell as it prints. A command of the author's own stays, unless it only wraps its text."""
    power = r"\s*\$?\s*\\(?:times|cdot)\s*\$?\s*10\^\s*\{?\s*([-+]?\d+)\s*\}?"
    cell = re.sub(rf"(?<=\d){power}", r"e\1", cell)
    cell = re.sub(r"^\s*\$?10\^\s*\{?\s*([-+]?\d+)\s*\}?", r"1e\1", cell)
    cell = re.sub(r"_\s*(?=\{\s*(?:\\\w+\s*\{?\s*)?\\pm|\{\s*\()", " ", cell)
    cell = re.sub(
        r"""\\(["'`^~])\{?(\\i\b ?|[A-Za-z])\}?""",
        lambda m: m[2].strip("\\ ") + _ACCENTS[m[1]],
        cell,
    )
    printed = re.sub(r"\\([A-Za-z]+)(?=(\s*\{[^}]|))|\\(.)|[{}$~]", _printed, cell, flags=re.DOTALL)
    if re.match(r"[\0\s-]*\.?\d", printed):
        # Two numbers with only markup between them, as in \result{91}{2}, must not run together.
        printed = re.sub(r"(?<=\d) *+\0[\0 ]*+(?=\.?\d)", "/", printed)
    return re.sub(r"^---$", "—", " ".join(printed.replace("\0", "").split()))


def _printed(match: re.Match[str]) -> str:
    """Markup leaves a NUL behind."""
    command, argument, escaped = match.groups()
    if escaped:
        return " " if escaped in "\\,;: \n" else "" if escaped in "!()-/" else escaped
    if not command:
        return " " if match[0] == "~" else "\0"
    if command in _SYMBOLS:
        return _SYMBOLS[command]
    with suppress(KeyError):
        case, letter = "CAPITAL" if command[0].isupper() else "SMALL", command.upper()
        return unicodedata.lookup(f"GREEK {case} LETTER {letter.replace('LAMBDA', 'LAMDA')}")
    return "\0" if argument or _STYLE.fullmatch(command) else command
