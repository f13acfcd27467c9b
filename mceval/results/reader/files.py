"""Paths to bytes: the files in a folder, and the content of one that may be packed."""

import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

import numpy as np
import pyarrow as pa

from mceval.base.errors import InputError
from mceval.results.reader import limits

Content = bytes | mmap  # only ASCII text is mapped
MAPPED = 10_000_000  # bytes, from which a copy in memory takes noticeable time

_PACKING = re.compile(r"(\.tar)?\.(gz|bz2|xz|zst)$|\.(zip|tar)$", re.IGNORECASE)
_CODECS = {".bz2": "bz2", ".zst": "zstd"}
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson", ".arff", ".eval")
_TEXT_SUFFIXES = (".tex", ".txt", ".md")  # beside other results, these are prose
_INSPECT_LOG = re.compile(r"\d{4}-\d\d-\d\dT.+_\w{22}\.(eval|json)")
_INSPECT_LISTS = ("logs.json", "eval-set.json", "listing.json")  # of the logs beside them
# These say how results were made, and hold none.
_SETTINGS = re.compile(r"(config|args|hparams|hyperparameters|settings|model_meta)\.json")


def unpacked(path: Path) -> Path:
    """runs.csv for runs.csv.gz."""
    return path.parent / (_PACKING.sub("", path.name) or path.name)


def read(path: Path, most: int) -> Content:
    """Its content, unpacked as its name says, and cut off just past `most` bytes."""
    try:
        limits.refuse_past(size := path.stat().st_size, limits.MAX_BYTES, "bytes")
        with path.open("rb") as file:
            if size > MAPPED and unpacked(path) == path:
                with suppress(OSError):  # not every file system can map a file
                    mapped = mmap(file.fileno(), 0, access=ACCESS_READ)
                    return mapped if np.frombuffer(mapped, np.uint8).max() < 128 else mapped[:]
            content = file.read() if size else file.read(most + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read the results ({error.strerror}). Check the path.") from None
    try:
        for suffix in reversed(path.name[len(unpacked(path).name) :].lower().split(".")[1:]):
            if len(content := _unpack(content, f".{suffix}", most)) > most:
                break
    except Exception as error:  # Each packing has errors of its own.
        raise InputError(
            f"cannot unpack it ({error}). It must be whole, and hold one file; or unpack it, and "
            "name the files or their folder."
        ) from None
    return content


def _unpack(packed: bytes, suffix: str, most: int) -> bytes:
    """Each layer is read to its end, since that is where a cut or a wrong checksum shows."""
    if suffix == ".gz":
        return gzip.open(io.BytesIO(packed)).read(most + 1)
    if suffix in _CODECS:
        return bytes(pa.input_stream(pa.py_buffer(packed), _CODECS[suffix]).read(most + 1))
    if suffix == ".zip":
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            [name] = archive.namelist()
            return archive.open(name).read(most + 1)
    if suffix == ".tar":
        with tarfile.open(fileobj=io.BytesIO(packed), mode="r:") as tar:
            [file] = filter(None, map(tar.extractfile, tar))
            return file.read(most + 1)
    # `lzma.open` would stop in silence at a damaged second stream. Zeros may pad each.
    content = b""
    while packed and len(content) <= most:
        stream = lzma.LZMADecompressor()
        content += stream.decompress(packed, most + 1 - len(content))
        if not stream.eof and len(content) <= most:
            raise EOFError("it ends in the middle of a stream")
        packed = stream.unused_data.lstrip(b"\0")
    return content


def results_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files of results in a folder and its subfolders, and the other files there."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        # Excel leaves ~$name beside a workbook that is open.
        found += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        limits.refuse_past(len(found), limits.MAX_FILES, "files in a folder")
    has_logs = any(_INSPECT_LOG.fullmatch(path.name) for path in found)
    lists = _INSPECT_LISTS if has_logs else ()
    own = [path for path in found if path.name not in lists and not _SETTINGS.fullmatch(path.name)]
    for suffixes in (_SUFFIXES, _TEXT_SUFFIXES):
        if results := {path for path in own if unpacked(path).suffix.lower() in suffixes}:
            return [p for p in found if p in results], [p for p in found if p not in results]
    raise InputError(f"this folder holds no file of results ({', '.join(_SUFFIXES)}).")
