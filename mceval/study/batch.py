"""Run notebooks side by side with papermill, with a progress display on standard error."""

import os
import sys
import threading
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from mceval.base.errors import InputError, NotebookError
from mceval.study.cells import INJECTED, notebook_bytes, read_notebook, stable, stale_claims, tags

# Notebooks run side by side, so each gets one thread; sums then also add up in one order.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def run_batch(
    work: Mapping[Path, Mapping[str, object]],
    folder: Path,
    environment: Mapping[str, str],
    jobs: int | None = None,
) -> dict[Path, NotebookNode]:
    """Execute a copy of each notebook in `folder`, with its parameters. A failure stops all."""
    console = Console(stderr=True, highlight=False, markup=False)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    stop = threading.Event()
    kernels: list[AsyncKernelManager] = []
    manager = _this_python(environment, kernels)

    def run(path: Path) -> NotebookNode:
        source, copy = read_notebook(path), folder / path.name
        source.cells = [cell for cell in source.cells if INJECTED not in tags(cell)]
        copy.write_bytes(notebook_bytes(source))
        cells = sum(cell.cell_type == "code" for cell in source.cells)
        task, start = progress.add_task(path.stem, total=cells), time.perf_counter()

        def after_cell(**_: object) -> None:
            if stop.is_set():
                raise CancelledError
            progress.advance(task)

        notebook = _execute(
            copy, work[path], kernel_manager_class=manager, on_cell_executed=after_cell
        )
        progress.remove_task(task)
        console.print(f"ran {path.stem} in {time.perf_counter() - start:.0f} s")
        for warning in stale_claims(notebook):
            console.print(f"  {warning}")
        return notebook

    # Threads will do, as each only waits for its kernel. The later notebooks are the longer ones,
    # and starting with them leaves the short ones to even out the end.
    with progress, ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        running = {pool.submit(run, path): path for path in reversed(list(work))}
        try:
            return {running[done]: done.result() for done in as_completed(running)}
        except SystemExit:
            # Whoever sends SIGTERM will not wait for a long cell to finish.
            for kernel in kernels:
                if process := getattr(kernel.provisioner, "process", None):
                    process.terminate()
            raise
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _execute(path: Path, parameters: Mapping[str, object], **options: object) -> NotebookNode:
    try:
        executed = papermill.execute_notebook(
            str(path).replace("{", "{{").replace("}", "}}"),  # papermill takes it for a template
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            # papermill's own `cwd` would move the whole process, and with it the other threads.
            resources={"metadata": {"path": str(path.parent)}},
            coalesce_streams=True,
            progress_bar=False,
            request_save_on_cell_execute=False,
            **options,
        )
    except papermill.PapermillExecutionError as error:
        place = f"{path.stem} stopped in cell [{error.exec_count}]"
        if error.ename == InputError.__name__:
            raise InputError(f"{error.evalue}\n({place}. Nothing was written.)") from None
        code = "\n".join(f"    {line}" for line in error.source.splitlines())
        raise NotebookError(f"{place}:\n{code}\n{error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise NotebookError(f"The kernel of {path.stem} died. Did memory run out?") from None
    return stable(executed)


def _this_python(
    environment: Mapping[str, str], kernels: list[AsyncKernelManager]
) -> type[AsyncKernelManager]:
    """Kernels in the running interpreter, whichever one the user has registered as `python3`.

    Each joins `kernels`, so that it can be stopped in the middle of a cell.
    """
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    launch.append("--log-level=CRITICAL")
    env = {**ONE_THREAD, "MPLBACKEND": "module://matplotlib_inline.backend_inline", **environment}

    class Specs(KernelSpecManager):
        def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
            return KernelSpec(argv=launch, language="python", env=env)

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_spec_manager=Specs(), **options)
            kernels.append(self)

    return Manager
