"""What makes two experiments the same, as JSON values that any process arrives at.

A pickle will not do: its bytes vary from one process to the next, it names a function without its
code, and it cannot say what changed.
"""

import copyreg
import dis
import hashlib
import json
import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from datetime import datetime, timedelta
from functools import cached_property
from inspect import signature
from pathlib import Path, PurePath
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_PLAIN = (bool, int, float, str, type(None))


def digest(description: Any) -> str:
    """A short stand-in for a description that is too long to read."""
    return _hash(json.dumps(description, sort_keys=True).encode())


def _hash(content: Any) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _is_sparse(value: object) -> bool:
    return sparse.issparse(value)


@dataclass
class Vocabulary:
    """mceval's own classes and functions, as they were when a folder was begun.

    A folder keeps to its vocabulary, so mceval can move code or gain parameters and still resume.

    Attributes:
        modules: The module of each class and function, by its name.
        parameters: The fields or parameters of each class, by its name.
    """

    modules: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, list[str]] = field(default_factory=dict)


class Describer:
    """Describes values, and collects the versions of the libraries that they come from.

    Whatever of mceval's it meets for the first time, it adds to the vocabulary.
    """

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or Vocabulary()
        self.libraries: dict[str, str] = {}
        self._open: list[int] = []

    def __call__(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if type(value) in _PLAIN:
            return repr(value) if isinstance(value, float) and not math.isfinite(value) else value
        if id(value) in self._open:
            return "(itself)"
        self._open.append(id(value))
        try:
            return self._describe(value)
        finally:
            self._open.pop()

    def _describe(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) or _is_sparse(value):
            return f"{' × '.join(map(str, value.shape))} values, digest {digest(self._data(value))}"
        if isinstance(value, Mapping):
            return {k if type(k) is str else f"<{self(k)}>": self(v) for k, v in value.items()}
        if isinstance(value, list | tuple):
            items = [self(item) for item in value]
            return items if len(items) <= 100 else f"{len(items)} items, digest {digest(items)}"
        if isinstance(value, set | frozenset):
            return sorted(map(self, value), key=digest)
        if isinstance(value, bytes | bytearray):
            return _hash(value)
        if isinstance(value, PurePath):
            return str(value)
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        return self._instance(value)

    def _data(self, value: Any) -> Any:
        if isinstance(value, pd.DataFrame):
            return [self._data(column) for _, column in value.items()]
        if isinstance(value, pd.Series):
            levels = list(value.cat.categories) if value.dtype == "category" else None
            return [self(value.name), self(levels), self._data(value.to_numpy())]
        if _is_sparse(value):
            rows = value.tocsr().sorted_indices()
            return [self._data(part) for part in (rows.data, rows.indices, rows.indptr)]
        if value.dtype.names:
            # The padding between the fields of a record holds whatever was in that memory.
            return [self._data(value[name]) for name in value.dtype.names]
        if value.dtype.hasobject:
            return self(value.tolist())
        return [value.dtype.str, _hash(np.ascontiguousarray(value).reshape(-1).view(np.uint8))]

    def _instance(self, value: Any) -> Any:
        kind = {"class": self(type(value))}
        if hasattr(type(value), "get_params"):
            parameters = value.get_params(deep=False)
            # What a frozen estimator has learnt, and settings such as set_output.
            state = {k: v for k, v in getattr(value, "__dict__", {}).items() if k not in parameters}
            hidden = {"state": digest(self(state))} if state else {}
            return self._parameters(type(value), parameters) | kind | hidden
        if callable(value) and hasattr(value, "__wrapped__"):
            return self(value.__wrapped__)  # a cache or a compiler around a function
        if is_dataclass(value):
            parts = {each.name: getattr(value, each.name) for each in fields(value)}
            return self._parameters(type(value), parts) | kind
        if all(hasattr(value, name) for name in ("dist", "args", "kwds")):
            # A SciPy distribution carries NumPy's global generator, which is new in each process.
            return {"distribution": value.dist.name, "of": self([value.args, value.kwds])}
        if value is np.random.mtrand._rand:
            return kind
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            recipe = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:
            return kind  # an open file or a lock: it has no value to compare
        if isinstance(recipe, str):
            return recipe
        steps = [list(part) if isinstance(part, Iterator) else part for part in recipe]
        return kind | {"state": digest(self(steps))}

    def _parameters(self, kind: type, given: Mapping[str, Any]) -> dict[str, Any]:
        """Describe all but those that mceval gained after the vocabulary, and that are unset."""
        described: dict[str, Any] = self(given)
        if ours := next((base for base in kind.__mro__ if _is_ours(base.__module__)), None):
            defaults = _defaults(ours)
            known = self.vocabulary.parameters.setdefault(ours.__qualname__, list(defaults))
            for name in (defaults.keys() - known) & described.keys():
                if digest(described[name]) == digest(self(defaults[name])):
                    del described[name]
        return described

    def _definition(self, value: type | FunctionType) -> Any:
        """A library's code is known by name and version; the user's own, by what it says."""
        module = value.__module__ or ""
        if version := _library_version(module):
            package = module.partition(".")[0]
            if version != "any":
                self.libraries[package] = version
            if _is_ours(module):
                module = self.vocabulary.modules.setdefault(value.__qualname__, module)
            name = f"{module}.{value.__qualname__}"
            if isinstance(value, FunctionType) and "<locals>" in name:
                return {"name": name, "uses": digest(self(_closure(value)))}
            return name
        if isinstance(value, type):
            return {"name": value.__name__, "code": digest(self(_members(value)))}
        code = [_instructions(value.__code__), value.__defaults__, value.__kwdefaults__]
        uses = _globals(value) | _closure(value)
        return {"name": value.__name__, "code": digest(self(code)), "uses": self(uses)}


class CellDescriber(Describer):
    """Describes the cells of a table by their values, however pandas happens to store them."""

    def __call__(self, value: Any) -> Any:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return None
        if isinstance(value, datetime | np.datetime64):
            return {"time": pd.Timestamp(value).isoformat()}
        if isinstance(value, timedelta | np.timedelta64):
            return {"duration": pd.Timedelta(value).isoformat()}
        return super().__call__(value)

    def _instance(self, value: Any) -> Any:
        # A tensor's pickle holds its address in memory.
        return self(value.tolist()) if hasattr(type(value), "tolist") else super()._instance(value)

    def _definition(self, value: type | FunctionType) -> Any:
        return value.__qualname__ if isinstance(value, type) else super()._definition(value)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "mceval"


def _defaults(kind: type) -> dict[str, Any]:
    """Each field or parameter of a class, with its default or a marker that it has none."""
    if is_dataclass(kind):
        return {
            each.name: each.default if each.default_factory is MISSING else each.default_factory()
            for each in fields(kind)
        }
    return {name: each.default for name, each in signature(kind).parameters.items()}


def _library_version(module: str) -> str | None:
    package = module.partition(".")[0]
    # mceval's version moves with every release, and nearly always for reasons that change no row.
    if package in sys.stdlib_module_names or _is_ours(module):
        return "any"
    found = sys.modules.get(package)
    folders = set(Path(getattr(found, "__file__", None) or "").parts)
    installed = {"site-packages", "dist-packages"} & folders and package != "__main__"
    return str(getattr(found, "__version__", "any")) if installed else None


def _within(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions of a function, and of the functions and comprehensions inside it."""
    for instruction in dis.get_instructions(code):
        yield instruction
        if isinstance(instruction.argval, CodeType):
            yield from _within(instruction.argval)


def _instructions(code: CodeType) -> list[Any]:
    """What the code does, without its file, its line numbers or its comments."""
    constants = [_instructions(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return [code.co_code, code.co_names, code.co_varnames, constants]


def _names(function: FunctionType, operation: str) -> set[str]:
    return {i.argval for i in _within(function.__code__) if i.opname == operation}


def _globals(function: FunctionType) -> dict[str, Any]:
    """The global values that a function reads. One that it also sets is a tally, not an input."""
    read = _names(function, "LOAD_GLOBAL") - _names(function, "STORE_GLOBAL")
    return {name: function.__globals__[name] for name in sorted(read & set(function.__globals__))}


def _closure(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    tallies = _names(function, "STORE_DEREF")
    unassigned = CellType()
    return {n: cell.cell_contents for n, cell in cells if n not in tallies and cell != unassigned}


def _members(kind: type) -> dict[str, Any]:
    """The bases, methods and public constants of a class."""
    methods = {}
    for name, member in vars(kind).items():
        if isinstance(member, property | cached_property):
            member = member.fget if isinstance(member, property) else member.func
        if isinstance(member := getattr(member, "__func__", member), FunctionType):
            methods[name] = member
    tallies = {name for method in methods.values() for name in _names(method, "STORE_ATTR")}
    constants = {
        name: member
        for name, member in vars(kind).items()
        if isinstance(member, (*_PLAIN, tuple, list, dict, np.ndarray))
        and not (name.startswith("_") or name in tallies)
    }
    return {"__bases__": kind.__bases__, **methods, **constants}
