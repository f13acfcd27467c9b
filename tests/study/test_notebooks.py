"""What nbval cannot see in the committed notebooks."""

import re

import pytest

from mceval.study import catalog
from mceval.study.cells import INJECTED, read_notebook, tags
from mceval.study.notebook import NO_LONGER_TRUE
from mceval.study.parameters import declared

PATHS = catalog.notebooks()
each = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


@each
def test_it_was_run_from_the_top_at_its_defaults_and_its_prose_holds(path):
    code = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any(INJECTED in tags(cell) for cell in code)
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.get("name") == "stderr" or NO_LONGER_TRUE in str(o)]


@each
def test_its_parameters_are_used(path):
    cells = read_notebook(path).cells
    code = "\n".join(
        c.source for c in cells if c.cell_type == "code" and "parameters" not in tags(c)
    )
    assert declared(path)
    assert all(re.search(rf"\b{name}\b", code) for name in declared(path))


@each
def test_figures_holds_exactly_what_it_shows(path, root):
    sources = "\n".join(cell.source for cell in read_notebook(path).cells)
    shown = re.findall(r'\bshow\(\s*"([\w-]+)"', sources)
    saved = {figure.name for figure in root.glob(f"figures/{path.name[:3]}*")}
    assert saved == {f"{name}.{kind}" for name in shown for kind in ("png", "pdf")}
