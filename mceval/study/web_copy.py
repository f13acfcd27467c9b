"""A notebook as the site shows it: solutions folded, figures described, and its files on offer."""

from copy import deepcopy
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from mceval.study.cells import GUARD, tags

OFFER = """<p class="downloads">Download
<a href="../downloads/{0}.ipynb" download>this notebook</a>,
<a href="../downloads/student/{0}.ipynb" download>its student copy</a> or
<a href="../downloads/{0}.html">its slides</a>. If a notebook opens as text, use "Save link as".
To run it, download <a href="../downloads/{1}" download>mceval</a> and
<a href="../index.html#where-to-start">install it</a>, unpack
<a href="../downloads/student.zip">the student copies and data</a>, and put the notebook in their
<code>notebooks</code> folder.</p>"""


def web_copy(notebook: NotebookNode, name: str, wheel: str) -> NotebookNode:
    """`name` is that of its file, without the ending. Self-checks cannot run here, and go."""
    copy, cells = deepcopy(notebook), list[NotebookNode]()
    for cell in (cell for cell in copy.cells if cell.cell_type == "code"):
        for output in cell.outputs:
            if about := output.get("metadata", {}).get("image/png"):
                cell.metadata["mystnb"] = {"image": {"alt": about["alt"]}}
    shown = (cell for cell in copy.cells if not {GUARD, "check"} & set(tags(cell)))
    for hidden, run in groupby(shown, lambda cell: "solution" in tags(cell)):
        own = list(run)
        if hidden:
            title = "What a good report has" if "project" in tags(cells[-1]) else "Solution"
            for cell in own:
                cell.source = cell.source.removeprefix(f"**{title}.**").lstrip()
            own = [_prose(f"<details><summary>{title}</summary>"), *own, _prose("</details>")]
        cells += own
    opening, heading, rest = cells[0].source.partition("\n## ")
    cells[0].source = f"{opening}\n\n{OFFER.format(name, wheel)}\n{heading}{rest}"
    copy.cells = cells
    return copy


def _prose(source: str) -> NotebookNode:
    return new_markdown_cell(source)  # type: ignore[no-untyped-call, no-any-return]
