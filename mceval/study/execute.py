"""Run one notebook with papermill, and strip it of whatever would differ from run to run."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from mceval.base.errors import InputError, NotebookError

INJECTED = "injected-parameters"
GUARD = "guard"  # a cell that only checks the prose above it
CONCLUSION = "remove-input"  # a cell that only writes prose from a result; myst-nb knows this tag
# Notebooks run side by side, so each gets one thread; sums then also add up in one order.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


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


def execute(
    path: Path,
    parameters: Mapping[str, object],
    folder: Path,
    environment: Mapping[str, str],
    after_cell: Callable[[], None],
    kernels: list[AsyncKernelManager],
) -> NotebookNode:
    """Run the notebook at `path` in `folder`, and return it executed. The file is not touched.

    Its kernel joins `kernels`, so that `end_kernels` can stop it in the middle of a cell.
    """
    source = read_notebook(path)
    source.cells = [cell for cell in source.cells if INJECTED not in tags(cell)]
    draft = folder / path.name
    draft.write_bytes(notebook_bytes(source))
    try:
        executed = papermill.execute_notebook(
            str(draft).replace("{", "{{").replace("}", "}}"),  # papermill takes it for a template
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            kernel_manager_class=_this_python(environment, kernels),
            # papermill's own `cwd` would move the whole process, and with it the other threads.
            resources={"metadata": {"path": str(folder)}},
            on_cell_executed=lambda **_: after_cell(),
            coalesce_streams=True,
            progress_bar=False,
            request_save_on_cell_execute=False,
        )
    except papermill.PapermillExecutionError as error:
        place = f"{path.stem} stopped in cell [{error.exec_count}]"
        if error.ename == InputError.__name__:
            raise InputError(f"{error.evalue}\n({place}. Nothing was written.)") from None
        code = "\n".join(f"    {line}" for line in error.source.splitlines())
        raise NotebookError(f"{place}:\n{code}\n{error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise NotebookError(f"The kernel of {path.stem} died. Did memory run out?") from None
    return _stable(executed)


def end_kernels(kernels: list[AsyncKernelManager]) -> None:
    """End those that still run."""
    for kernel in kernels:
        if process := getattr(kernel.provisioner, "process", None):
            process.terminate()


def _this_python(
    environment: Mapping[str, str], kernels: list[AsyncKernelManager]
) -> type[AsyncKernelManager]:
    """Kernels in the running interpreter, whichever one the user has registered as `python3`."""
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    quiet = ["--log-level=CRITICAL"]
    settings = {**ONE_THREAD, "MPLBACKEND": "module://matplotlib_inline.backend_inline"}

    class Specs(KernelSpecManager):
        def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
            return KernelSpec(
                argv=launch + quiet, language="python", env=settings | {**environment}
            )

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_spec_manager=Specs(), **options)
            kernels.append(self)

    return Manager


def _stable(notebook: NotebookNode) -> NotebookNode:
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
