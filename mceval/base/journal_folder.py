"""The folder of a saved experiment: its description, its rows and its lock.

docs/saved-runs.md specifies the format.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.files import PathLike, write_atomically
from mceval.base.journal_rows import Columns, decode, join
from mceval.base.words import listing, printable

FORMAT, VERSION = "mceval-runs", 2
READABLE_VERSIONS = (1, 2)  # they differ only in how `run_experiment` describes an experiment
DESCRIPTION, ROWS, LOCK = "experiment.json", "rows.jsonl", ".mceval-lock"
CASES = "cases.json"

_SECONDS_BETWEEN_SYNCS = 1.0
_ABSENT = object()


class Journal:
    """The rows that earlier runs saved, by task, and a way to add to them."""

    def __init__(self, file: BinaryIO) -> None:
        self.saved, whole = _read_rows(file)
        # A kill can tear the last line, and the next one must not be glued to it.
        file.truncate(whole)
        file.seek(whole)
        self._file = file
        self._synced = time.monotonic()

    def append(self, line: bytes) -> None:
        """Hand the line to the operating system, where it outlives this process."""
        self._file.write(line)
        self._file.flush()
        # Only a power cut needs the disk itself, and waiting for it would slow quick tasks.
        if time.monotonic() - self._synced >= _SECONDS_BETWEEN_SYNCS:
            self.sync()

    def sync(self) -> None:
        """Wait until the disk has every line."""
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()


@contextmanager
def open_journal(
    folder: PathLike, description: Mapping[str, Any], cases: Mapping[str, str] | None = None
) -> Iterator[Journal]:
    """Start or resume the described experiment, as the only process that writes to the folder."""
    from filelock import FileLock, Timeout

    path = Path(folder).expanduser()
    described = json.loads(json.dumps(dict(description), allow_nan=False))
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            # The operating system frees this lock when its holder dies, so none goes stale.
            stack.enter_context(FileLock(path / LOCK, timeout=0))
            _claim(path, described)
            journal = Journal(stack.enter_context((path / ROWS).open("a+b")))
            if cases is not None:
                _claim_cases(path, dict(cases), has_rows=bool(journal.saved))
        except Timeout:
            raise InputError(
                f"Another run is saving to {path}. Wait for it to end, or choose another folder."
            ) from None
        except OSError as error:
            raise InputError(
                f"Cannot save runs in {path}: {error.strerror}. Choose a folder you can write to."
            ) from None
        stack.callback(journal.sync)
        yield journal


def read_journal(folder: PathLike) -> tuple[dict[str, Any], pd.DataFrame]:
    """The description, and the rows finished so far. Safe while the experiment is running."""
    path = Path(folder).expanduser()
    if not (path / DESCRIPTION).is_file():
        raise InputError(f"{path} has no {DESCRIPTION}. Name the folder that the run saved to.")
    description = _read_description(path / DESCRIPTION)
    if not (path / ROWS).exists():
        return description, join([])
    with (path / ROWS).open("rb") as file:
        return description, join(list(_read_rows(file)[0].values()))


def saved_description(folder: PathLike) -> dict[str, Any]:
    """The description in a folder, or an empty one if no experiment has begun there."""
    try:
        return _read_description(Path(folder).expanduser() / DESCRIPTION)
    except OSError:
        return {}  # if the folder is unusable, `open_journal` says why


def records_cases(folder: PathLike) -> bool:
    """Whether a folder says what its cases held."""
    return os.access(Path(folder).expanduser() / CASES, os.F_OK)


def _read_rows(file: BinaryIO) -> tuple[dict[str, Columns], int]:
    """The intact tasks in the experiment's order, and the length in bytes of the whole lines."""
    file.seek(0)
    records, whole = [], 0
    for line in file:
        if not line.endswith(b"\n"):
            break
        whole += len(line)
        if record := decode(line):
            records.append(record)
    records.sort(key=lambda record: record[1])
    return {key: columns for key, _, columns in records}, whole


def _claim(path: Path, description: dict[str, Any]) -> None:
    """Describe the experiment in a new folder, or check that an old one holds the same."""
    if (path / DESCRIPTION).exists():
        if changes := list(differences(_read_description(path / DESCRIPTION), description)):
            raise InputError(
                f"{path} holds a different experiment: {listing(changes, most=5)}. "
                "Choose another folder, or delete this one to start again."
            )
    elif (path / ROWS).exists():
        raise InputError(
            f"{path} has {ROWS} but no {DESCRIPTION}, so nothing says which experiment made it. "
            "Choose another folder."
        )
    else:
        header = {"format": FORMAT, "version": VERSION, "experiment": description}
        _write(path / DESCRIPTION, header)


def _claim_cases(path: Path, cases: dict[str, str], has_rows: bool) -> None:
    """Record what the cases hold, or check that the saved rows came from the same."""
    if not (has_rows and records_cases(path)):
        _write(path / CASES, cases)
        return
    remedy = (
        "Choose another folder. Only if you are sure that the saved evaluations still hold, "
        f"delete {path / CASES} to keep them."
    )
    if (saved := _read_object(path / CASES)) is None:
        raise InputError(f"{path} has a damaged record of its cases. {remedy}")
    changes = [f"{name!r} is gone" for name in saved if name not in cases]
    changes += [f"{name!r} is new" for name in cases if name not in saved]
    changes += [f"{name!r} has changed" for name, x in cases.items() if saved.get(name, x) != x]
    if changes:
        raise InputError(
            f"{path} holds evaluations of different cases: {listing(changes, most=5)}. {remedy}"
        )


def _write(path: Path, content: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(content, indent=1) + "\n")
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _read_object(file: Path) -> dict[str, Any] | None:
    """The JSON object in a file, or None if it holds anything else."""
    try:
        content = json.loads(file.read_bytes())
    except ValueError:
        return None
    return content if isinstance(content, dict) else None


def _read_description(file: Path) -> dict[str, Any]:
    header = _read_object(file) or {}
    ours = header.get("format") == FORMAT
    if ours and header.get("version") not in READABLE_VERSIONS:
        raise InputError(
            f"{file} has format version {header.get('version')!r}, and this mceval reads up to "
            f"version {VERSION}. Use the mceval that wrote it, or choose another folder."
        )
    if not ours or not isinstance(header.get("experiment"), dict):
        raise InputError(f"{file} is damaged, or mceval did not write it. Choose another folder.")
    return dict(header["experiment"])


def differences(saved: Any, now: Any, where: tuple[str, ...] = ()) -> Iterator[str]:
    """A clause for each place where two descriptions differ."""
    place = printable(" / ".join(where))
    if isinstance(saved, dict) and isinstance(now, dict):
        for key in saved | now:
            yield from differences(saved.get(key, _ABSENT), now.get(key, _ABSENT), (*where, key))
    elif isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        for index, (old, new) in enumerate(zip(saved, now, strict=True)):
            yield from differences(old, new, (*where, str(index)))
    elif saved is _ABSENT or now is _ABSENT:
        yield f"{place} is {'new' if saved is _ABSENT else 'gone'}"
    # 1 and 1.0 must differ: as scikit-learn's max_features they mean one feature and all of them.
    elif saved != now or type(saved) is not type(now):
        yield f"{place} was {saved!r:.70} and is now {now!r:.70}"
