"""`mceval study`: execute the notebooks in a scratch folder, and publish them if all succeed."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mceval.base.errors import InputError
from mceval.base.files import refuse_to_overwrite, write_atomically
from mceval.study import catalog, folder
from mceval.study.batch import run_batch
from mceval.study.cells import notebook_bytes, student_copy
from mceval.study.notebook import OUTPUT
from mceval.study.parameters import assign


def run_study(
    out: Path | None,
    only: Sequence[str],
    parameters: Mapping[str, str],
    student: bool,
    jobs: int | None,
) -> Path:
    """Write executed notebooks and figures under `out`, and return that folder.

    Without `out`, a checkout is refreshed in place. Any other folder gets the data and the manual
    too, so that its notebooks run, and their links work, where they are.
    """
    home = catalog.HOME
    out = out or (Path("student" if student else "study") if catalog.INSTALLED or student else home)
    in_place = out.resolve() == home.resolve()
    if in_place and student:
        raise InputError("Student copies would overwrite the solutions. Choose another --out.")
    work = assign(catalog.notebooks(only, home), parameters)
    data = folder.companions(home)
    names = {path: f"notebooks/{path.name}" for path in work}
    if not in_place:
        folder.check_folder(out, [*names.values(), *data])
        for name in data:
            refuse_to_overwrite(out / name, parameters.values())

    with folder.scratch_folder() as scratch:
        for name, content in data.items():
            write_atomically(scratch / name, content)
        (scratch / "notebooks").mkdir()
        executed = run_batch(work, scratch / "notebooks", {OUTPUT: str(scratch)}, jobs)
        # A solution may draw a figure, so students get only those inside their notebooks.
        files = {} if student else folder.files_under(scratch, "figures/*")
    for path, notebook in executed.items():
        files[names[path]] = notebook_bytes(student_copy(notebook) if student else notebook)

    redrawn = tuple(f"figures/{path.name[:3]}" for path in work)
    if in_place:
        drawn = [path for kind in ("png", "pdf") for path in home.glob(f"figures/*.{kind}")]
        stale = {f"figures/{path.name}" for path in drawn} - files.keys()
        folder.replace_together(home, files, [name for name in stale if name.startswith(redrawn)])
    else:
        folder.publish(out, files | data, lambda name: name.startswith(redrawn))
    return out
