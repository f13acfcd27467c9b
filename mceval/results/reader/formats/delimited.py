"""Text with a row on each line: CSV, TSV and ARFF."""

import csv
import inspect
import re
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mceval.base.errors import InputError
from mceval.base.words import counted
from mceval.results.reader.files import Content
from mceval.results.reader.header import HEAD, find_header, is_remark, under_title
from mceval.results.reader.limits import check_size
from mceval.results.reader.names import is_key_name, is_setting
from mceval.results.reader.numerals import is_number
from mceval.results.reader.sheet import Sheet, by_row, column_names

SEPARATORS = "\t;,|"
LARGE, SLOW = 1_000_000, 150_000_000  # bytes
_MEASUREMENT = re.compile(r"-?(0\.\d{3,}|\d+\.\d{4,})")
# In Markdown, a whole cell or the number that starts it may be bold, slanted or code.
_EMPHASIS = re.compile(rb"(\| *)(\*{1,3}|`|__(?=\d))([^|*`\r\n]+?)\2(?= *[|(\xc2])")
_WITH_COMMA = re.compile(r"-?(0,\d+|\d+,(\d\d?|\d{4,}))")
_GAPS = ["", "?", "-", "NA", "N/A", "n/a", "#N/A", "null", "None"]
_TEXT = pd.ArrowDtype(pa.string())
_WEKA_QUOTES = {"quotechar": "'", "escapechar": "\\"}
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|(\S+))""", re.IGNORECASE)


def read_delimited(text: Content, name: str, stem: str) -> Sheet:
    """A table under a header, which need not be on the first line."""
    head = list(islice(_lines(text), HEAD))
    dialect = {"delimiter": _separator(head), "quotechar": '"'}
    if dialect["delimiter"] == "|":
        text = _EMPHASIS.sub(rb"\1\3", text)
    elif dialect["delimiter"] == " ":
        text = re.sub(rb"(?<! ) ++(?![^\r\n])", b"", text)
    # Weka quotes with apostrophes. A spreadsheet that saves its file again adds its own quotes.
    is_weka = any("key_scheme" in line.casefold() for line in head)
    if is_weka and f'{dialect["delimiter"]}"'.encode() not in text[:]:
        dialect |= _WEKA_QUOTES
    rows = list(islice(_records(text, dialect), HEAD))
    if _has_row_names(head, rows, dialect["delimiter"]):
        rows[0].insert(0, "")
    skipped, names = find_header(rows)
    # In a large file, Arrow reads the decimal commas that the first rows show.
    has_commas = len(text) > LARGE and any(map(_WITH_COMMA.fullmatch, chain(*rows[skipped:])))
    has_commas &= dialect["delimiter"] != ","
    cells, notes = _body(text, dialect, skipped, names, "," if has_commas else ".")
    sheet = Sheet(name, stem, cells, by_row(), notes=notes, has_commas=has_commas)
    return under_title(replace(sheet, separator=dialect["delimiter"]), rows, skipped)


def _has_row_names(lines: list[str], rows: list[list[str]], separator: str) -> bool:
    """R's `write.table` starts each row with its name, and has no heading for those."""
    body = [row for row in rows[1:] if row]
    if not body or any(len(row) != len(rows[0]) + 1 or not row[-1] for row in body):
        return False
    names = [row[0] for row in body]
    # With commas, one cell too many is more likely to be a decimal comma.
    is_marked = separator != "," or (lines[0][0] == lines[1][0] == '"' and names[0] == "1")
    return is_marked and len(rows[0]) > 1 - (lines[0][0] == '"') and len(set(names)) == len(names)


def read_arff(text: bytes, name: str, stem: str) -> Sheet:
    """Weka's format, in its dense form. Rows are numbered as lines of the file."""
    names, lines = [], _lines(text)
    for skipped, line in enumerate(lines, start=1):  # noqa: B007
        if match := _ATTRIBUTE.match(line):
            names.append(match[1] or match[2] or match[3])
        elif line.strip().casefold() == "@data":
            break
    else:
        raise InputError("an ARFF file needs a line that says @data. Save it again from Weka.")
    body = "\n" * skipped + "".join("\n" if re.match(r"\s*%", line) else line for line in lines)
    if re.search(r"^[ \t]*\{", body, re.MULTILINE):
        raise InputError("this is sparse ARFF. Save it as dense ARFF or as CSV.")
    quote = re.search(r"""(?:^|,)[ \t]*(['"])""", body, re.MULTILINE)
    dialect = {"delimiter": ",", **_WEKA_QUOTES, "quotechar": quote[1] if quote else "'"}
    cells, notes = _body(body.encode(), dialect, skipped, column_names(names))
    return Sheet(name, stem, cells, by_row("line"), notes=notes)


def _lines(text: Content) -> Generator[str, None, None]:
    return (match[0].decode() for match in re.finditer(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _separator(lines: list[str]) -> str:
    """The sniffer is shown the header and the first row of numbers, as titles would mislead it."""
    unquoted = [re.sub(r'"(\d?)[^"]*"', lambda m: m[1] or "x", line) for line in lines]
    split = [line for line in unquoted if set(line) & set(SEPARATORS) and line[:2] != "# "]
    numeric = re.compile(rf"(^|[{SEPARATORS}]) *[-+]?[.,]?\d")
    data = next((i for i, line in enumerate(split) if i and numeric.search(line)), 1)
    sample = ["".join(set(line) & set(SEPARATORS)) for line in split[data - 1 : data + 1]]
    if not split and any(re.search(r"\S +[-+]?\.?\d", line) for line in unquoted[1:]):
        return " "
    filled = [line.strip() for line in lines if line.strip()]
    if not split and filled[1:] and all(map(is_number, filled[1:])) and not is_number(filled[0]):
        return ","  # a single column
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff("\n".join(sample), SEPARATORS).delimiter
    except csv.Error:
        raise InputError(
            "found no table. It needs a header and rows below it, all with the same separator: "
            "commas, semicolons, tabs or spaces."
        ) from None


def _records(text: Content, dialect: dict[str, Any]) -> Iterator[list[str]]:
    lines = _lines(text)
    reader = csv.reader(lines, skipinitialspace=True, **dialect)
    line = 1
    try:
        for record in reader:
            # The reader asks for a line past the last only from inside a quotation.
            if inspect.getgeneratorstate(lines) == inspect.GEN_CLOSED:
                raise csv.Error
            line = reader.line_num + 1
            yield record
    except csv.Error:
        raise InputError(
            f"a quotation mark on line {line} is never closed, or a cell there is over "
            f"{csv.field_size_limit():,} characters long. Correct that cell."
        ) from None


def _body(
    text: Content, dialect: dict[str, Any], skipped: int, names: list[str], mark: str = "."
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The cells, and a note if rows are short."""
    if len(text) > SLOW:  # Counting the lines first is worth its time only ahead of slow work.
        check_size(text[:].count(b"\n") or text[:].count(b"\r"), len(names))
    cells = None if dialect["delimiter"] == " " else _regular(text, dialect, skipped, names, mark)
    check_size(text[:].count(b"\n") if cells is None else len(cells), len(names))
    if cells is None:
        return _irregular(text, dialect, skipped, names)
    return cells.set_axis(pd.RangeIndex(skipped + 1, skipped + 1 + len(cells))), ()


def _regular(
    text: Content, dialect: dict[str, Any], skipped: int, names: list[str], mark: str
) -> pd.DataFrame | None:
    """Arrow's reader is many times faster, but wants rows of one length and no padded quotes."""
    quote, separator = dialect["quotechar"], dialect["delimiter"]
    if is_quoted := text.find(quote.encode(), 0) >= 0:
        text, reader = text[:], csv.reader(_lines(text), **dialect)
        spans_lines = sum(1 for _ in islice(reader, skipped)) != reader.line_num
        is_padded = any(f"{before} {quote}".encode() in text for before in (separator, " ", "\n"))
        if spans_lines or is_padded or text.count(quote.encode()) % 2:
            return None
    where = arrow_csv.ReadOptions(column_names=names, skip_rows=skipped, block_size=2**22)
    how = arrow_csv.ParseOptions(
        delimiter=separator,
        quote_char=is_quoted and quote,
        escape_char=dialect.get("escapechar", False),
        newlines_in_values=is_quoted,
        ignore_empty_lines=False,
    )
    texts = dict.fromkeys(names, pa.string())
    head = islice(_records(text, dialect), skipped, skipped + HEAD) if len(text) > LARGE else ()
    for types in (texts | _likely_types(names, list(head), mark), texts):
        with suppress(pa.ArrowInvalid):
            what = arrow_csv.ConvertOptions(
                check_utf8=False, column_types=types, null_values=_GAPS, decimal_point=mark
            )
            table = arrow_csv.read_csv(pa.BufferReader(text), where, how, what)
            return pd.DataFrame(table.to_pandas(types_mapper={pa.string(): _TEXT}.get))
    return None


def _likely_types(names: list[str], head: list[list[str]], mark: str) -> dict[str, Any]:
    """Types that save a pass over a large file, for columns whose first cells leave no doubt."""
    types, is_measured = {}, (_MEASUREMENT if mark == "." else _WITH_COMMA).fullmatch
    for name, cells in zip(names, zip(*head, strict=False), strict=False):
        if is_key_name(name):
            types[name] = pa.dictionary(pa.int32(), pa.string())
        elif any(map(is_measured, cells)) and not is_setting(name):
            types[name] = pa.float64()
    return types


def _irregular(
    text: Content, dialect: dict[str, Any], skipped: int, names: list[str]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    rows, short = {}, []
    for number, row in islice(enumerate(_records(text, dialect), start=1), skipped, None):
        if len(row) != len(names):
            if not "".join(row).strip() or is_remark(row):
                continue
            if extra := "".join(row[len(names) :]).strip():
                raise InputError(
                    f"row {number} has {len(row)} cells under a header of {len(names)}, so "
                    f"{extra[:40]!r} has no column. Put quotes around any cell that holds "
                    f"{dialect['delimiter']!r}, or name the column."
                )
            if len(row) < len(names) and not names[len(row)].startswith("column "):
                short.append(number)
            row = (row + [""] * len(names))[: len(names)]
        rows[number] = row
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype=_TEXT)
    if not short:
        return cells, ()
    return cells, (
        f"{counted(len(short), 'row')} had fewer cells than the header, starting with row "
        f"{short[0]}. The last columns are taken to be empty there; check that none has shifted.",
    )
