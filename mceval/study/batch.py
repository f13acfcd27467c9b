"""Run notebooks side by side, with a progress display on standard error."""

import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from mceval.study.execute import end_kernels, execute, read_notebook, stale_claims


def run_batch(
    work: Mapping[Path, Mapping[str, object]],
    folder: Path,
    environment: Mapping[str, str],
    jobs: int | None = None,
) -> dict[Path, NotebookNode]:
    """Execute each notebook with its parameters. The first failure stops them all."""
    console = Console(stderr=True, highlight=False, markup=False)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    stop = threading.Event()
    kernels: list[AsyncKernelManager] = []

    def run(path: Path) -> NotebookNode:
        cells = sum(cell.cell_type == "code" for cell in read_notebook(path).cells)
        task, start = progress.add_task(path.stem, total=cells), time.perf_counter()

        def after_cell() -> None:
            if stop.is_set():
                raise CancelledError
            progress.advance(task)

        notebook = execute(path, work[path], folder, environment, after_cell, kernels)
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
            end_kernels(kernels)
            raise
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
