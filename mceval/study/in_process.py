"""Run a notebook of plain Python in this process, which saves starting a kernel and its imports."""

import atexit
import json
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from rich.console import Console
from rich.progress import Progress

from mceval.plots.naming import use_labels
from mceval.study.scratch import OUTPUT

INJECTED = "injected-parameters"  # papermill's tag, so that it can run the notebook again


def run_here(path: Path, parameters: Mapping[str, object], folder: Path) -> dict[str, Any]:
    """The notebook at `path`, executed in `folder`, which collects the files that it keeps.

    A cell's outputs are what it passes to `display`. An error in a cell is raised as it is.
    """
    notebook: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    cells = notebook["cells"]
    after = [cell["metadata"].get("tags") for cell in cells].index(["parameters"])
    source = [f"{name} = {_literal(value)}\n" for name, value in parameters.items()]
    injected = {"id": INJECTED, "metadata": {"tags": [INJECTED]}, "source": source}
    cells.insert(after + 1, cells[after] | injected)
    code, console = [cell for cell in cells if cell["cell_type"] == "code"], Console(stderr=True)
    progress = Progress(console=console, transient=True, disable=not console.is_terminal)
    with progress, _shell(folder) as shell:
        for count, cell in enumerate(progress.track(code, description=path.stem), start=1):
            with capture_output(stdout=False, stderr=False) as captured:
                shell.ex("".join(cell["source"]))  # type: ignore[no-untyped-call]
            cell["execution_count"] = count
            cell["outputs"] = [
                {"output_type": "display_data", "data": shown.data, "metadata": shown.metadata}
                for shown in captured.outputs
            ]
    return notebook


def _literal(value: object) -> str:
    """The code for a value. That is its `repr`, except for an infinite or undefined number."""
    if isinstance(value, dict):
        items = (f"{key!r}: {_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    is_special = isinstance(value, float) and not math.isfinite(value)
    return f'float("{value}")' if is_special else repr(value)


@contextmanager
def _shell(folder: Path) -> Iterator[InteractiveShell]:
    """IPython, with no window, and a history that is thrown away. Its settings end with it."""
    with ExitStack() as stack:
        for context in (chdir(folder), plt.rc_context()):
            stack.enter_context(context)
        plt.switch_backend("agg")
        os.environ[OUTPUT] = str(folder)
        stack.callback(os.environ.pop, OUTPUT)
        stack.callback(use_labels)
        stack.callback(InteractiveShell.clear_instance)
        home = stack.enter_context(TemporaryDirectory(prefix="mceval-"))
        shell = InteractiveShell.instance(ipython_dir=home, user_module=ModuleType("cells"))
        # It must close its history while the file is still there, and not when Python exits.
        atexit.unregister(shell.atexit_operations)
        stack.callback(shell.atexit_operations)
        yield shell
