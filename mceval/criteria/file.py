"""The criteria file: TOML, with a `[criteria.NAME]` table for each criterion, and `[results]`."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from os import PathLike as OsPathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.text import as_utf8
from mceval.criteria.criterion import Criterion, Guessed
from mceval.criteria.settings import Settings, checked, known_keys, overruled, require_same_reading
from mceval.results.facts import facts_of
from mceval.results.read import Source, read_apart

Criteria = Iterable[Criterion] | Criterion | PathLike

MAX_BYTES = 10_000_000
KEYS = [each.name for each in fields(Criterion) if each.name != "name"]


@dataclass(frozen=True)
class CriteriaFile:
    """Criteria, with the `[results]` table and the name of their file if they came from one."""

    criteria: tuple[Criterion, ...]
    settings: Settings = field(default_factory=dict)
    name: str = ""

    def __iter__(self) -> Iterator[Criterion]:
        return iter(self.criteria)

    def applied(self, results: Source, **given: Any) -> tuple[Source, dict[str, Any]]:
        """The results, read as it says; and its design and gaps, where `given` does not say."""
        settings = overruled(self.settings, given)
        each = results if isinstance(results, list | tuple) else [results]
        read = [
            table for table in each if isinstance(table, pd.DataFrame) and facts_of(table).kinds
        ]
        for table in read:
            require_same_reading(table, settings)
        if self.settings and len(read) < len(each):
            results = read_apart(results, {"metric": first_metric(self)} | settings)
        options = {name: settings.get(name) for name in given}
        return results, options | {"missing": settings.get("missing", "error")}


def load(source: Criteria) -> CriteriaFile:
    """What a TOML file holds. Criteria made in Python are checked and passed through."""
    if isinstance(source, CriteriaFile):
        return source
    if not isinstance(source, str | OsPathLike):
        return CriteriaFile(_checked([source] if isinstance(source, Criterion) else source))
    try:
        document = _toml(Path(source))
        tables = [document.pop(name) for name in list(document) if name.casefold() == "results"]
        if tables[1:]:
            raise InputError("it has [results] twice. Keep one.")
        settings = checked(tables[0]) if tables else {}
        return CriteriaFile(_checked(_criteria(document)), settings, str(source))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def read_criteria(source: Criteria) -> tuple[Criterion, ...]:
    """The criteria in a TOML file. Criteria made in Python are checked and passed through."""
    stated = load(source)
    if not any(c.weight for c in stated):
        place = f"{stated.name}: " if stated.name else ""
        raise InputError(
            f"{place}Every weight is 0. Give at least one criterion a positive weight."
        )
    return stated.criteria


def _toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the criteria file ({error.strerror}).") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"over {MAX_BYTES // 10**6} MB, too large for a criteria file.")
    lines = re.split(r"\r\n?|\n", as_utf8(content).decode().replace("\xa0", " "))
    try:
        return tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError("its brackets are nested too deeply. A range is [0, 1].") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'not valid TOML: {error}. Put text in straight quotes, as in goal = "max" and '
            '[criteria."Time (s)"], and write numbers with a decimal point and no unit.'
        ) from None


def _criteria(document: Mapping[str, Any]) -> Iterable[Criterion]:
    for section, tables in document.items():
        if section.casefold() != "criteria" or not isinstance(tables, dict):
            raise InputError(
                f"{section!r} is out of place. Put it under [results] or [criteria.NAME]."
            )
        for name, table in tables.items():
            yield _criterion(name, table)


def _criterion(name: str, table: object) -> Criterion:
    if not isinstance(table, dict):
        raise InputError(f"{name!r} is out of place. Start each criterion with [criteria.NAME].")
    for typed, value in table.items():
        if isinstance(value, dict) and typed.casefold() != "values" and "goal" not in table:
            raise InputError(f'put a name with a dot in quotes, as [criteria."{name}.{typed}"].')
    settings = known_keys(table, [*KEYS, "guessed"], f"Criterion {name!r}")
    if "goal" not in settings:
        raise InputError(f'Criterion {name!r} has no goal. Add goal = "max" or goal = "min".')
    if not isinstance(guessed := settings.pop("guessed", False), bool):
        raise InputError(f"Criterion {name!r}: guessed is {guessed!r}. Write true, or delete it.")
    return (Guessed if guessed else Criterion)(name, **settings)


def _checked(given: Iterable[object]) -> tuple[Criterion, ...]:
    criteria = []
    for criterion in given:
        if not isinstance(criterion, Criterion):
            raise InputError(f"Expected a Criterion or the path of a file, not {criterion!r}.")
        criteria.append(criterion)
    if not criteria:
        raise InputError(
            "There are no criteria. `mceval init RESULTS` prints a file to start from."
        )
    [(name, count)] = Counter(c.name for c in criteria).most_common(1)
    if count > 1:
        raise InputError(f"The criterion {name!r} is stated {count} times. Keep one.")
    return tuple(criteria)


def first_metric(criteria: Iterable[Criterion]) -> str | None:
    """What to read results for: it names a column, or else a wide table's values."""
    return next((criterion.source for criterion in criteria if criterion.values is None), None)
