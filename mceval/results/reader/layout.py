"""What the user has stated about a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mceval.base.errors import choose
from mceval.results.cases import CASE, CLUSTER, TRUTH
from mceval.results.reader.columns import label
from mceval.results.reader.sheet import NONE
from mceval.results.table import KEYS

COLUMN_FLAGS = (*KEYS, CLUSTER, TRUTH, "failed")
_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Layout:
    """The arguments of `read_results`. `flags` holds those that give columns a role."""

    flags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    wide: bool = False
    metric: str | None = None
    exclude: Sequence[str] = ()
    keep: Sequence[str] = ()
    percent: Sequence[str] = ()
    pages: Sequence[str] = ()  # of a workbook, a LaTeX file or a JSON document; or a tool's tasks
    decimal: str | None = None
    cases: bool = False
    positive: str = ""
    by_dataset: bool = False  # a design over data sets was stated
    several: bool = False  # files make up the table
    is_partial: bool = False  # other tables are read beside it, and may hold what is excluded

    def keeps(self, name: str) -> bool:
        """Whether the user has said that this row or column counts like the others."""
        return name.casefold() in map(str.casefold, self.keep)

    def excludes(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.exclude)

    def given(self, options: Mapping[str, Any]) -> Self:
        """The same, with these arguments as well. A `design` among them says what the rows are."""
        options = {name: value for name, value in options.items() if value is not None}
        if isinstance(options.get(CASE), bool):
            options[CASE] = NONE if options[CASE] else None
        flags = {key: listed(options[key]) for key in COLUMN_FLAGS if listed(options.get(key))}
        design, mark = str(options.get("design")).casefold(), options.get("decimal") or self.decimal
        if mark and mark not in _MARKS.values():
            mark = _MARKS[choose(mark, _MARKS, "decimal mark")]
        return replace(
            self,
            flags={**self.flags, **flags},
            wide=bool(options.get("wide", self.wide)),
            metric=options.get("metric", self.metric),
            exclude=_union(self.exclude, options.get("exclude")),
            keep=_union(self.keep, options.get("keep")),
            percent=_union(self.percent, options.get("percent")),
            pages=_union((), options.get("sheet")) or self.pages,
            decimal=mark,
            cases=bool(options.get("cases", self.cases)) or design == "cases",
            by_dataset=self.by_dataset or design in ("datasets", "suite"),
            positive=label(options.get("positive")) or self.positive,
        )


def listed(names: object) -> list[str]:
    """An option that takes one name or several."""
    if names is None:
        return []
    return [str(name) for name in (names if isinstance(names, list | tuple | set) else [names])]


def _union(names: Sequence[str], more: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*names, *listed(more)]))
