"""`make slides`: each notebook as one HTML file of slides, which needs no network.

A notebook is cut into blocks: paragraphs, code, outputs, which `slide_breaks` deals out to slides.
Set-up, solutions and self-checks are left out, and so is the code behind a figure, but for the
functions that it defines.
"""

import ast
import base64
import math
import re
import struct
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mceval.base.files import write_atomically
from mceval.reports.page import TEMPLATES, rich_output
from mceval.study import catalog
from mceval.study.cells import CONCLUSION, GUARD, INJECTED, read_notebook, tags
from mceval.study.columns import lined_up
from mceval.study.math_font import math_css, mathml
from mceval.study.slide_breaks import Block, paginated

# Heights are in lines of prose: a line of code, a row of a table, and the space around a block.
CODE_LINE, TABLE_ROW, GAP = 0.75, 0.86, 0.4
MOST_ROWS, MOST_LINES = 16, 22  # what one table or listing shows

_LEFT_OUT = {"solution", "check", GUARD, INJECTED}
# A last sentence that ends in a colon, or starts with "Now" or "Here", belongs with what follows.
_LEAD_IN = re.compile(
    r"(?s)(<p>.*[.?])\s+([A-Z](?:[^<]|<(\w+)[^>]*>.*?</\3>)*:</p>|(?:Now|Here) [^<.]*\.</p>)"
)
_PROSE = MarkdownIt("commonmark").enable("table")
_PROSE.use(dollarmath_plugin, renderer=lambda tex, how: mathml(tex, how["display_mode"]))


def deck(notebook: NotebookNode) -> str:
    """The notebook as slides."""
    slides = [
        title + lined_up("".join(block.html for block in slide))
        for title, blocks in _sections(notebook)
        for slide in paginated(blocks)
    ]
    return TEMPLATES.get_template("slides.html").render(
        title=notebook.cells[0].source.splitlines()[0].lstrip("# "),
        slides=slides,
        code_style=HtmlFormatter().get_style_defs(".highlight"),  # type: ignore[no-untyped-call]
        math_style=math_css("".join(slides)),
    )


def _sections(notebook: NotebookNode) -> list[tuple[str, list[Block]]]:
    """The blocks under each heading. A subheading keeps its heading above it."""
    sections: list[tuple[str, list[Block]]] = []
    above = ""
    for cell in (cell for cell in notebook.cells if not _LEFT_OUT & set(tags(cell))):
        if cell.cell_type == "code":
            sections[-1][1].extend(_shown(cell))
        prose = _PROSE.render(_linked(cell.source)) if cell.cell_type == "markdown" else ""
        for part in _parts(prose):
            if part.name in ("h1", "h2"):
                above = part.decode_contents()
                sections.append((str(part), []))
            elif part.name == "h3":
                title = f'<p class="above">{above}</p><h2>{part.decode_contents()}</h2>'
                sections.append((title, []))
            else:
                sections[-1][1].extend(_blocks(part))
    return sections


def _linked(source: str) -> str:
    """Links go to the other decks. The manual is not beside them."""
    linked = re.sub(r"\((\d\d-[\w-]+)\.ipynb(#[\w-]*)?\)", r"(\1.html)", source)
    return re.sub(r"\[([^][]+)\]\(\.\./[^)]+\)", r"\1", linked)


def _parts(html: str) -> list[Tag]:
    """The outermost elements, without the style that pandas sends with a table."""
    children = BeautifulSoup(html, "html.parser").children
    return [part for part in children if isinstance(part, Tag) and part.name != "style"]


def _blocks(part: Tag, output: bool = False) -> Iterator[Block]:
    """A long table or list is cut, and a table repeats its head."""
    text = part.get_text().strip()
    if part.name == "div" and not part.math:
        for inner in _parts(part.decode_contents()):
            yield from _blocks(inner, output)
    elif part.name == "table":
        rows, head = part.select("tbody > tr"), part.thead or ""
        heights = [TABLE_ROW * (1 + len(" ".join(row.get_text().split())) // 105) for row in rows]
        size = math.ceil(len(rows) / math.ceil(sum(heights) / TABLE_ROW / MOST_ROWS))
        for start in range(0, len(rows), size):
            body = "".join(map(str, rows[start : start + size]))
            height = 2 * GAP + TABLE_ROW * len(part.select("thead > tr"))
            height += sum(heights[start : start + size])
            html = f"<table>{head}<tbody>{body}</tbody></table>"
            yield Block("result" if output else "table", html, height)
    elif part.name in ("ul", "ol"):
        for number, item in enumerate(part.find_all("li", recursive=False), start=1):
            html = f'<{part.name} start="{number}">{item}</{part.name}>'
            yield Block("item", html, GAP, item.get_text().strip())
    elif part.name == "pre":
        height = 2 * GAP + CODE_LINE * len(text.splitlines())
        yield Block("printed" if output else "code", str(part), height)
    elif part.name == "img":
        yield _figure(part)
    elif part.name == "div":
        yield Block("formula", str(part), 2.5)
    elif not output and (halves := _LEAD_IN.fullmatch(str(part))):
        for half in _parts(f"{halves[1]}</p><p>{halves[2]}"):
            yield Block("prose", str(half), GAP, half.get_text())
    else:
        yield Block("printed" if output else "prose", str(part), GAP, text)


def _figure(image: Tag) -> Block:
    """A wide figure stands over its text. A tall one would be too small, so it goes beside."""
    png = base64.b64decode(str(image["src"]).partition(",")[2])
    across, down = struct.unpack(">II", png[16:24])
    aspect, largest = across / down, 1.4 * int(str(image["width"]))
    if aspect < 1.9:
        width = round(min(largest, 730, 570 * aspect))
        html = f'<figure class="aside" style="width: {width}px">{image}</figure>'
        return Block("figure", html, 0, width=width + 28)
    ems = min(largest / aspect, 400) / 24
    image["style"] = f"height: {ems:.1f}em"
    return Block("figure", f"<figure>{image}</figure>", ems / 1.35 + GAP)


def _pieces(listing: str) -> Iterator[str]:
    """A long listing is cut, at an empty line if it has one."""
    lines = listing.splitlines()
    while len(lines) > MOST_LINES:
        cut = max((at for at in range(5, MOST_LINES) if not lines[at]), default=MOST_LINES)
        yield "\n".join(lines[:cut]).strip("\n")
        lines = lines[cut:]
    if lines:
        yield "\n".join(lines).strip("\n")


def _shown(cell: NotebookNode) -> Iterator[Block]:
    statements = ast.parse(cell.source).body
    if any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in statements):
        return
    source = "" if CONCLUSION in tags(cell) else cell.source
    if any("image/png" in output.get("data", {}) for output in cell.outputs):
        functions = (each for each in statements if isinstance(each, ast.FunctionDef))
        source = "\n\n".join(str(ast.get_source_segment(source, each)) for each in functions)
    for piece in _pieces(source):
        html = highlight(piece, PythonLexer(), HtmlFormatter())
        yield Block("code", html, 2 * GAP + CODE_LINE * len(piece.splitlines()))
    for output in cell.outputs:
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        plain = "".join(f"<pre>{escape(piece)}</pre>" for piece in _pieces(text))
        for part in _parts(rich_output(output) or plain):
            yield from _blocks(part, output=True)


if __name__ == "__main__":
    for path in catalog.notebooks():
        write_atomically(Path(sys.argv[1], f"{path.stem}.html"), deck(read_notebook(path)))
