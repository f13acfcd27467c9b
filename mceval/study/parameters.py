"""Check `-p NAME VALUE` against the notebooks' parameters cells, before anything runs.

papermill only warns of a misspelt name, and passes any value on. Here the default's type is the
parameter's type, and its comment may end in an inclusive range, `[2, 100]`, or in the choices,
`{a, b, c}`. A default under `../data/` makes it the path of a file.
"""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mceval.base.errors import InputError, choose, suggestion
from mceval.study.cells import read_notebook, tags

Value = bool | int | float | str


class Parameter(NamedTuple):
    default: Value
    comment: str


def declared(notebook: Path) -> dict[str, Parameter]:
    """The parameters of one notebook."""
    found = {}
    for cell in read_notebook(notebook).cells:
        for line in cell.source.splitlines() if "parameters" in tags(cell) else []:
            if setting := re.fullmatch(r"(\w+) = (.+?)(?:  # (.*))?", line):
                found[setting[1]] = Parameter(ast.literal_eval(setting[2]), setting[3] or "")
    return found


def assign(notebooks: Sequence[Path], typed: Mapping[str, str]) -> dict[Path, dict[str, Value]]:
    """For each notebook, the given parameters that it declares, as checked values."""
    offered = {path: declared(path) if typed else {} for path in notebooks}
    known = sorted({name for parameters in offered.values() for name in parameters})
    for name in typed:
        if name not in known:
            advice = suggestion(name, known) if known else "They have no parameters."
            raise InputError(f"No chosen notebook has a parameter {name!r}. {advice}")
    assigned: dict[Path, dict[str, Value]] = {path: {} for path in notebooks}
    for path, parameters in offered.items():
        for name in sorted(typed.keys() & parameters.keys()):
            try:
                assigned[path][name] = _value(typed[name], parameters[name])
            except InputError as error:
                raise InputError(f"Parameter {name} of {path.stem}: {error}") from None
    return assigned


def _value(text: str, parameter: Parameter) -> Value:
    default, comment = parameter
    if isinstance(default, bool):
        return choose(text, ["true", "false"], "value") == "true"
    if not isinstance(default, str):
        return _number(text, type(default), comment)
    if choices := re.search(r"\{(.+)\}$", comment):
        return choose(text, choices[1].split(", "), "value")
    if default.startswith("../data/"):
        if not Path(text).is_file():
            raise InputError(f"there is no file {text}.")
        return str(Path(text).resolve())
    return text


def _number(text: str, kind: type[int] | type[float], comment: str) -> float:
    try:
        value = kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{text!r} is not {wanted}.") from None
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{text!r} is not a finite number.")
    ends = re.search(r"\[(\S+), (\S+)\]$", comment)
    if ends and not float(ends[1]) <= value <= float(ends[2]):
        raise InputError(f"{text} is out of range. Choose from {ends[1]} to {ends[2]}.")
    return value
