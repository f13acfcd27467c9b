"""Paths to bytes: the files in a folder, and the content of one that may be packed."""

import bz2
import gzip
import io
import lzma
import os
import re
from collections.abc import Callable
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
import pyarrow as pa
from pandas.io.common import get_handle

from mceval.base.errors import InputError
from mceval.results.reader import limits

Content = bytes | mmap  # only ASCII text is mapped
MAPPED = 10_000_000  # bytes, from which a copy in memory takes noticeable time

_PACKING = re.compile(r"(\.tar)?\.(gz|bz2|xz|zst)$|\.(zip|tar)$", re.IGNORECASE)
_OPENERS: dict[str, Callable[[Path, str], Any]] = {
    ".gz": gzip.open,
    ".zst": lambda path, _: pa.input_stream(str(path), compression="zstd"),
}
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    ".bz2": bz2.BZ2Decompressor,
    ".xz": lzma.LZMADecompressor,
}
_BLOCK = 1 << 16  # bytes
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson", ".arff", ".eval")
_TEXT_SUFFIXES = (".tex", ".txt", ".md")  # beside other results, these are prose
_INSPECT_LOG = re.compile(r"\d{4}-\d\d-\d\dT.+_\w{22}\.(eval|json)")
_INSPECT_LISTS = ("logs.json", "eval-set.json", "listing.json")  # of the logs beside them
_MTEB_MODEL = "model_meta.json"


def unpacked(path: Path) -> Path:
    """runs.csv for runs.csv.gz."""
    return path.parent / (_PACKING.sub("", path.name) or path.name)


def read(path: Path, most: int) -> Content:
    """Its content, unpacked as its name says, and cut off just past `most` bytes."""
    try:
        limits.refuse_past(size := path.stat().st_size, limits.MAX_BYTES, "bytes")
        with path.open("rb") as file:
            if unpacked(path) == path:
                if size > MAPPED and (mapped := _mapped(file.fileno())):
                    return mapped
                # A pipe has no size.
                return file.read() if size else file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read the results ({error.strerror}). Check the path.") from None
    try:
        return _unpack(path, most)
    except Exception as error:  # Each packing has errors of its own.
        raise InputError(
            f"cannot unpack it ({error}). It must be whole, and hold one file; or unpack it, and "
            "name the files or their folder."
        ) from None


def _unpack(path: Path, most: int) -> bytes:
    """Each layer is read to its end, since that is where a cut or a wrong checksum shows."""
    suffix = path.suffix.lower()
    with _OPENERS.get(suffix, open)(path, "rb") as stream:
        if suffix in _DECOMPRESSORS:
            content = _every_stream(stream, _DECOMPRESSORS[suffix], most)
        else:
            content = bytes(stream.read(most + 1))
    archives: list[Literal["zip", "tar"]] = ["zip", "tar"]
    for kind in archives:
        if f".{kind}" in path.name.lower()[len(unpacked(path).name) :] and len(content) <= most:
            with get_handle(io.BytesIO(content), "rb", compression=kind, is_text=False) as opened:
                return bytes(opened.handle.read(most + 1))
    return content


def _every_stream(file: IO[bytes], start: Callable[[], Any], most: int) -> bytes:
    """pbzip2 and `cat` write several. At a damaged one, `bz2.open` and `lzma.open` just stop."""
    content, stream = io.BytesIO(), start()
    while content.tell() <= most and (block := file.read(_BLOCK)):
        while block and content.tell() <= most:
            if stream.eof:
                if not (block := block.lstrip(b"\0")):  # zeros may pad a stream
                    break
                stream = start()
            content.write(stream.decompress(block, most + 1 - content.tell()))
            block = stream.unused_data
    if content.tell() <= most and not stream.eof:
        raise EOFError("it ends in the middle of a stream")
    return content.getvalue()


def _mapped(descriptor: int) -> mmap | None:
    with suppress(OSError):  # not every file system can
        mapped = mmap(descriptor, 0, access=ACCESS_READ)
        if np.frombuffer(mapped, dtype=np.uint8).max() < 128:
            return mapped
    return None


def results_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files of results in a folder and its subfolders, and the other files there."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        # Excel leaves ~$name beside a workbook that is open.
        found += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        limits.refuse_past(len(found), limits.MAX_FILES, "files in a folder")
    has_logs = any(_INSPECT_LOG.fullmatch(path.name) for path in found)
    lists = (*_INSPECT_LISTS, _MTEB_MODEL) if has_logs else (_MTEB_MODEL,)
    own = [path for path in found if path.name not in lists]
    for suffixes in (_SUFFIXES, _TEXT_SUFFIXES):
        if results := {path for path in own if unpacked(path).suffix.lower() in suffixes}:
            return [p for p in found if p in results], [p for p in found if p not in results]
    raise InputError(f"this folder holds no file of results ({', '.join(_SUFFIXES)}).")
