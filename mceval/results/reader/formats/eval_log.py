"""Inspect's `.eval`: a ZIP of JSON documents, of which only the summaries need unpacking."""

import io
import json
import struct
import zipfile
import zlib
from typing import Any

import pyarrow as pa

from mceval.base.errors import InputError
from mceval.results.reader import limits

_ZSTANDARD = 93  # `zipfile` knows this method only from Python 3.14
_START, _HEADER, _SUMMARIES = "_journal/start.json", "header.json", "summaries.json"


def unpacked(content: bytes, budget: int) -> tuple[dict[str, Any], int] | None:
    """The log in the shape of its `.json` twin, and the bytes unpacked; None for any other ZIP."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        if _START.encode() in content[:100]:
            raise InputError(
                "this log of Inspect is cut off. Copy it again, once it is written."
            ) from None
        return None
    members = {member.filename: member for member in archive.infolist()}
    if not members.keys() & {_START, _HEADER}:
        return None
    # Only a log that was closed has a header, and its summaries in one piece.
    parts = [name for name in members if name.startswith("_journal/summaries/")]
    names = [_HEADER if _HEADER in members else _START]
    names += [_SUMMARIES] if _SUMMARIES in members else parts
    size = sum(members[name].file_size for name in names)
    limits.refuse_past(size + limits.MAX_BYTES - budget, limits.MAX_BYTES, "bytes")
    try:
        header, *lists = (json.loads(_member(archive, content, members[name])) for name in names)
        samples = {(each["id"], each["epoch"]): each for part in lists for each in part}
        return {"status": "started", **header, "samples": list(samples.values())}, size
    except Exception as error:  # Each packing has errors of its own.
        raise InputError(f"cannot unpack this log of Inspect ({error}). Copy it again.") from None


def _member(archive: zipfile.ZipFile, content: bytes, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type != _ZSTANDARD:
        with archive.open(member) as opened:
            return opened.read(member.file_size)
    start = member.header_offset + 30
    start += sum(struct.unpack("<HH", content[start - 4 : start]))  # its name and its extra field
    packed = content[start : start + member.compress_size]
    reader = pa.input_stream(pa.py_buffer(packed), compression="zstd")
    if zlib.crc32(text := bytes(reader.read(member.file_size))) != member.CRC:
        raise zipfile.BadZipFile(f"bad checksum for {member.filename}")
    return text
