"""An output folder, in which mceval replaces only what it wrote itself and nobody has changed."""

import hashlib
import json
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mceval.base.errors import InputError
from mceval.base.words import listing

# {"format": 1, "files": {relative path: [SHA-256 of each content that mceval put there]}}
LEDGER = ".mceval-files.json"


@contextmanager
def scratch_folder(prefix: str = "mceval-", parent: Path | None = None) -> Iterator[Path]:
    """A temporary folder. While it exists, SIGTERM unwinds the program as Ctrl-C does."""
    with _handling(_leave, signal.SIGTERM), TemporaryDirectory(prefix=prefix, dir=parent) as name:
        yield Path(name)


def files_under(folder: Path, pattern: str) -> dict[str, bytes]:
    """The content of the files that match, by their paths from `folder`."""
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Raise if writing these files would replace somebody's work."""
    if blocking := [path for path in (folder, *folder.parents) if path.is_file()]:
        raise InputError(f"{blocking[0]} is a file. Give --out a folder.")
    ledger = _ledger(folder)
    theirs = [
        name for name in names if (folder / name).exists() and not _ours(folder, name, ledger)
    ]
    if theirs:
        raise InputError(
            f"In {folder}, {listing(theirs, most=4)} would be overwritten, but mceval did not "
            "write that content. Rename or delete it, or choose another --out."
        )


def publish(folder: Path, files: Mapping[str, bytes], outdated: Callable[[str], bool]) -> None:
    """Write the files, and remove those of mceval's earlier ones that are `outdated`."""
    check_folder(folder, files)
    ledger = _ledger(folder)
    gone = [name for name in ledger if name not in files and outdated(name)]
    stale = [name for name in gone if _ours(folder, name, ledger)]
    # The earlier digest stays valid, so that a power cut among the renames locks nobody out.
    entries = {name: known for name, known in ledger.items() if name not in gone}
    for name, content in files.items():
        entries[name] = sorted({hashlib.sha256(content).hexdigest(), *_digests(folder / name)})
    record = json.dumps({"format": 1, "files": entries}, indent=1, sort_keys=True).encode()
    replace_together(folder, {LEDGER: record, **files}, stale)


def replace_together(folder: Path, files: Mapping[str, bytes], stale: Iterable[str]) -> None:
    """Write every file in full beside its place, and only then rename them all into it."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(".mceval-", folder) as drafts:
        moves = {drafts / str(n): folder / name for n, name in enumerate(files)}
        for (draft, target), content in zip(moves.items(), files.values(), strict=True):
            draft.write_bytes(content)
            target.parent.mkdir(parents=True, exist_ok=True)
        with _handling(signal.SIG_IGN, signal.SIGINT, signal.SIGTERM):
            for draft, target in moves.items():
                draft.replace(target)
            for name in stale:
                (folder / name).unlink(missing_ok=True)


@contextmanager
def _handling(handler: Callable[..., None] | int, *signals: int) -> Iterator[None]:
    with ExitStack() as stack:
        for number in signals:
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def _leave(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second one must not cut the tidying short
    raise SystemExit(128 + number)


def _ledger(folder: Path) -> dict[str, list[str]]:
    try:
        entries = dict(json.loads((folder / LEDGER).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}  # with no record, every file counts as the user's
    inside = folder.resolve()
    return {n: known for n, known in entries.items() if inside in (folder / n).resolve().parents}


def _digests(path: Path) -> list[str]:
    return [hashlib.sha256(path.read_bytes()).hexdigest()] if path.is_file() else []


def _ours(folder: Path, name: str, ledger: Mapping[str, list[str]]) -> bool:
    return any(found in ledger.get(name, []) for found in _digests(folder / name))


def companions(home: Path) -> dict[str, bytes]:
    """What the notebooks read and link to: the data and the manual."""
    return files_under(home, "data/**/*") | files_under(home, "docs/*.md")
