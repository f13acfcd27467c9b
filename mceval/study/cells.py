"""Notebook files, and what the tags of their cells mean."""

from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mceval.base.errors import InputError

INJECTED = "injected-parameters"
GUARD = "guard"  # a cell that only checks the prose above it
CONCLUSION = "remove-input"  # a cell that only writes prose from a result; myst-nb knows this tag


def read_notebook(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"{path} is not a notebook: {error}") from None
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The notebook as Jupyter saves it."""
    return f"{nbformat.writes(notebook)}\n".encode()  # type: ignore[no-untyped-call]


def tags(cell: NotebookNode) -> list[str]:
    """A cell's tags."""
    return list(cell.metadata.get("tags", []))


def stale_claims(notebook: NotebookNode) -> list[str]:
    """What the guards said of the prose. They are silent while it is true."""
    guards = (cell for cell in notebook.cells if GUARD in tags(cell))
    return [line for cell in guards for said in cell.outputs for line in said.text.splitlines()]


def student_copy(notebook: NotebookNode) -> NotebookNode:
    """Solution code becomes an empty cell to fill in, and the self-checks are left unrun."""
    copy = deepcopy(notebook)
    copy.cells = [c for c in copy.cells if c.cell_type == "code" or "solution" not in tags(c)]
    for cell in copy.cells:
        if cell.cell_type == "code" and {"solution", "check"} & set(tags(cell)):
            cell.outputs, cell.execution_count = [], None
        if "solution" in tags(cell):
            cell.source, cell.metadata = "# Your solution here.", {}
    return copy


def stable(notebook: NotebookNode) -> NotebookNode:
    """Strip an executed notebook of whatever would differ from run to run."""
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        cell.metadata = {"tags": tags(cell)} if tags(cell) else {}
        if {GUARD, CONCLUSION, "check"} & set(tags(cell)):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if INJECTED in tags(cell):
            cell.id = INJECTED
        # A widget's output is a random id that means nothing once its kernel has gone.
        if "nbval-ignore-output" in tags(cell):
            cell.outputs = []
    return notebook
