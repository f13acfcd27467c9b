"""An executed notebook as one web page: its prose and outputs, with no code, script or link out.

What comes before the first heading stands open. Each heading starts a part that is folded, and each
part ends with the meaning of the terms that it uses.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Any

from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt

from mceval.reports.glossary import terms_in
from mceval.reports.table_layout import fitted

TEMPLATES = Environment(loader=PackageLoader("mceval.reports", "templates"), autoescape=True)
Cell = Mapping[str, Any]


@dataclass
class _Part:
    title: str = ""
    open: bool = False
    html: list[str] = field(default_factory=list)
    has_output: bool = False

    @property
    def terms(self) -> dict[str, str]:
        return terms_in(unescape(re.sub(r"<[^>]*>", " ", " ".join([self.title, *self.html]))))


def page(cells: Sequence[Cell], title: str) -> str:
    """The page for a notebook's cells, without those tagged `notebook-only`.

    A part whose heading is tagged `unfolded` starts open, and one with no output is left out.
    """
    top, *parts = _parts(cells)
    return TEMPLATES.get_template("page.html").render(
        title=title, top=top, parts=[part for part in parts if part.has_output]
    )


def _parts(cells: Sequence[Cell]) -> Iterator[_Part]:
    part = _Part()
    for cell in cells:
        tags, source = cell["metadata"].get("tags", []), "".join(cell["source"])
        if "notebook-only" in tags:
            continue
        if cell["cell_type"] == "markdown":
            if source.startswith("## "):
                yield part
                heading, _, source = source.removeprefix("## ").partition("\n")
                part = _Part(heading, open="unfolded" in tags)
            part.html.append(MarkdownIt("commonmark", {"html": False}).render(source))
        for html in filter(None, map(_output, cell.get("outputs", []))):
            part.html.append(html)
            part.has_output = True
    yield part


def _output(output: Mapping[str, Any]) -> str:
    """A figure fits the screen, and a tap on it gives its full size, with no script."""
    html = rich_output(output)
    if "image/png" not in output.get("data", {}):
        return fitted(html)
    return (
        '<figure><label><input type="checkbox"><span class="hint">Full size</span>'
        f'<span class="picture">{html}</span></label></figure>'
    )


def rich_output(output: Mapping[str, Any]) -> str:
    """A cell's HTML output, or its picture embedded; empty for any other kind."""
    data = output.get("data", {})
    if "image/png" not in data:
        return str(data.get("text/html", ""))
    about, source = output["metadata"]["image/png"], "".join(data["image/png"].split())
    return (
        f'<img alt="{escape(about["alt"])}" width="{about["width"]}" '
        f'src="data:image/png;base64,{source}">'
    )
