"""Run keyed tasks on joblib, keep each one's rows on disk, and resume where a run stopped.

Only the calling process touches the disk, so workers (a Dask cluster's too) need no shared folder.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import pandas as pd

from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.journal_folder import open_journal
from mceval.base.journal_rows import Columns, Rows, as_columns, encode, join

Progress = bool | Callable[[int, int], object]


def run_tasks(
    work: Callable[..., Rows],
    tasks: Mapping[str, tuple[Any, ...]],
    *,
    description: Mapping[str, Any],
    cases: Mapping[str, str] | None = None,
    folder: PathLike | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> pd.DataFrame:
    """The rows of `work(*arguments)` for every task, in the order of `tasks`.

    The table is the same with any number of workers, with or without a folder, and however often
    the run was interrupted. An exception in `work` stops the run; what was saved stays saved.

    Args:
        work: Returns a DataFrame (its index is dropped), or a dict of equally long columns.
            Columns come back as float64, int64, bool or text.
        tasks: The arguments of each task, by a key that names it from one run to the next.
        description: Everything the rows depend on, as JSON values. It must match on resuming.
        cases: A digest of each column of the cases. These must match too, once rows are saved.
            A folder with no record of them takes these.
        folder: Where to save and resume. With None, nothing is saved.
        n_jobs: The number of workers, as in joblib. None follows `joblib.parallel_config`.
        progress: True for a bar on standard error, or a function to call with the number of
            finished tasks and their total: once at the start, then after each task.

    Raises:
        InputError: The folder holds another experiment, or another process is using it.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    if n_jobs == 0:
        raise InputError("n_jobs is 0. Give a number of workers, or -1 for one on each core.")
    with ExitStack() as stack:
        journal = None
        if folder is not None:
            journal = stack.enter_context(open_journal(folder, description, cases))
        done = {key: journal.saved[key] for key in tasks if key in journal.saved} if journal else {}
        advance = stack.enter_context(_reporting(progress, len(done), len(tasks)))
        # Dask sends a large array to the cluster only once if it is an argument of its own.
        calls = [delayed(_run)(work, key, *tasks[key]) for key in tasks if key not in done]
        positions = {key: position for position, key in enumerate(tasks)}
        if calls:
            # The multiprocessing backend cannot hand over results as they finish. loky can.
            can_stream = get_active_backend()[0].supports_return_generator
            # Unordered and unbatched, so that no slow task keeps finished ones from the disk.
            finished = Parallel(
                n_jobs=n_jobs,
                **({} if can_stream else {"backend": "loky"}),
                return_as="generator_unordered",
                batch_size=1,
                pre_dispatch="4*n_jobs",
            )(calls)
            for key, columns in stack.enter_context(closing(finished)):
                if journal:
                    journal.append(encode(key, positions[key], columns))
                done[key] = columns
                advance(len(done))
    return join([done[key] for key in tasks])


def _run(work: Callable[..., Rows], key: str, *arguments: Any) -> tuple[str, Columns]:
    return key, as_columns(work(*arguments))


@contextmanager
def _reporting(progress: Progress, start: int, total: int) -> Iterator[Callable[[int], object]]:
    """A function to call with the number of finished tasks."""
    if callable(progress):
        progress(start, total)
        yield lambda count: progress(count, total)
    elif progress:
        from tqdm import tqdm

        with tqdm(total=total, initial=start, unit="task", mininterval=0.5) as bar:
            yield lambda count: bar.update(count - bar.n)
    else:
        yield lambda count: None
