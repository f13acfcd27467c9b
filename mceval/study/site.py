"""`make site`: the notebooks, the manual and the API reference as a static site, built by Sphinx.

This module is also the Sphinx extension that turns math into MathML, so pages need no network,
and that tidies signatures, tables and the search index.
"""

import json
import re
import shutil
import sys
from html import escape
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, get_type_hints
from zipfile import ZIP_DEFLATED, ZipFile

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.util.inspect import signature, stringify_signature
from sphinx.writers.html5 import HTML5Translator

from mceval import read_criteria, read_results
from mceval.study import catalog
from mceval.study.cells import notebook_bytes, read_notebook, student_copy
from mceval.study.columns import lined_up
from mceval.study.folder import companions, files_under, replace_together, scratch_folder
from mceval.study.math_font import math_css, mathml
from mceval.study.slides import deck
from mceval.study.web_copy import web_copy

PAGES = ("notebooks/*.ipynb", "figures/*.png", "CHANGELOG.md", "LICENSE")
API = (
    "mceval",
    "mceval.significance",
    "mceval.classifiers",
    "mceval.classifiers.rules",
    "mceval.evolution",
    "mceval.evolution.operators",
    "mceval.screening",
    "mceval.plots",
)
SETTINGS = {
    "project": "mceval",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", __spec__.name],
    "autodoc_member_order": "bysource",
    "default_role": "literal",
    "html_copy_source": False,
    "html_css_files": ["site.css", "formulas.css"],
    "html_js_files": ["site.js"],
    "html_math_renderer": "mathml",
    "html_show_copyright": False,
    "html_static_path": ["static"],
    "html_theme": "furo",
    "html_title": "mceval",
    "maximum_signature_line_length": 80,
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "napoleon_numpy_docstring": False,
    "napoleon_use_ivar": True,
    "nb_execution_mode": "off",
    "python_use_unqualified_type_names": True,
    "smartquotes_action": "D",  # dashes only: a value such as "stated" must survive being copied
}
STATIC = Path(__file__).with_name("static")


def build_site(out: Path) -> bool:
    """Build the site in `out`. False if Sphinx warned, as it does of a broken link."""
    home = catalog.HOME
    course = companions(home)
    files = {name: text for pattern in PAGES for name, text in files_under(home, pattern).items()}
    files |= course
    readme = (home / "README.md").read_text(encoding="utf-8")
    wheel = Path(next(WheelBuilder(str(home)).build(directory=str(out / "downloads")))).name
    files["index.md"] = (_home_page(readme, wheel) + _contents(readme, list(files))).encode()
    files |= {f"api/{name}.rst": _reference(name).encode() for name in API}
    files |= {f"static/{name}": text for name, text in files_under(STATIC, "*.*s").items()}
    downloads = {}
    for path in catalog.notebooks():
        notebook = read_notebook(path)
        files[f"notebooks/{path.name}"] = notebook_bytes(web_copy(notebook, path.stem, wheel))
        downloads[path.name] = path.read_bytes()
        student = notebook_bytes(student_copy(notebook))
        downloads[f"student/{path.name}"] = course[f"notebooks/{path.name}"] = student
        downloads[f"{path.stem}.html"] = deck(notebook).encode()
    downloads["student.zip"] = _zipped(course)
    with scratch_folder() as scratch:
        source, built, cache = (scratch / part for part in ("source", "site", "cache"))
        replace_together(source, files, [])
        app = Sphinx(source, None, built, cache, "html", SETTINGS, status=None, warningiserror=True)
        app.build()
        pages = "".join(page.read_text(encoding="utf-8") for page in built.rglob("*.html"))
        replace_together(built / "_static", {"formulas.css": math_css(pages).encode()}, [])
        replace_together(built / "downloads", downloads, [])
        shutil.copytree(built, out, dirs_exist_ok=True)
    return app.statuscode == 0


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(archive := BytesIO(), "w", ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(f"student/{name}", content)
    return archive.getvalue()


def _home_page(readme: str, wheel: str) -> str:
    """Whoever has the site before them needs nothing installed to read it."""
    opening, start, findings, rest = re.split(
        r"(?m)^(?=In a clone, |## The notebooks|## On your own)", readme
    )
    paper = catalog.HOME / "data/paper"
    case = {
        "candidates": read_results(paper / "table1.csv").to_dict("records"),
        "criteria": [
            {key: getattr(criterion, key) for key in ("name", "goal", "weight", "range", "limit")}
            for criterion in read_criteria(paper / "criteria.toml")
        ],
    }
    welcome = (STATIC / "home.md").read_text(encoding="utf-8")
    welcome = welcome.format(wheel=wheel, case=escape(json.dumps(case)))
    return f"{opening}{welcome}{findings}## Running it\n\n{start}{rest}"


def _contents(readme: str, pages: list[str]) -> str:
    """The navigation. The manual's pages come in the order of the README's table of them."""
    parts = {
        "The study": [page for page in pages if page.endswith(".ipynb")],
        "Manual": re.findall(r"(?m)^\| \[[^]]+\]\(([\w/-]+\.md)\)", readme),
        "Data": [page for page in pages if re.fullmatch(r"data/.*\.md", page)],
        "API reference": [f"api/{name}" for name in API],
    }
    return "".join(
        "\n".join(["\n```{toctree}", ":hidden:", f":caption: {title}", *entries, "```\n"])
        for title, entries in parts.items()
    )


def _reference(package: str) -> str:
    """A page of everything in the package's `__all__`, but for what the top level already has."""
    top = import_module("mceval").__all__ if package != "mceval" else []
    skipped = ", ".join([*top, "set_score_request", "set_fit_request"])
    lines = [package, "=" * len(package), "", f".. automodule:: {package}", "   :members:"]
    return "\n".join([*lines, f"   :exclude-members: {skipped}", ""])


def setup(app: Sphinx) -> None:
    """Sphinx's entry to the extension."""
    app.add_html_math_renderer("mathml", (_math, None), (_math, None))
    app.connect("autodoc-process-signature", _public_signature)
    app.connect("autodoc-process-docstring", _keep_colon, priority=400)
    app.connect("doctree-read", _unlist_solutions)
    app.connect("html-page-context", _line_up)


def _public_signature(_: Sphinx, kind: str, name: str, item: Any, *rest: Any) -> Any:
    """A result's private fields, and the checks on a field, are no part of the reference."""
    if kind != "class" or not re.search(r"[( ]_\w+:|Annotated", rest[1] or ""):
        return None
    whole, bare = signature(item), get_type_hints(item) if "Annotated" in rest[1] else {}
    public = [
        each.replace(annotation=bare.get(each.name, each.annotation))
        for each in whole.parameters.values()
        if not each.name.startswith("_")
    ]
    shown = whole.replace(parameters=public, return_annotation=whole.empty)
    return stringify_signature(shown, unqualified_typehints=True), None


def _keep_colon(_: Sphinx, kind: str, name: str, item: Any, options: Any, lines: list[str]) -> None:
    """Napoleon takes what comes before a property's first colon for its type, so give it none."""
    if kind in ("property", "attribute") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def _unlist_solutions(_: Sphinx, page: nodes.document) -> None:
    folded = False
    for node in page.findall(nodes.Element):
        if isinstance(node, nodes.raw) and re.match("</?details", node.astext()):
            folded = node.astext().startswith("<details")
        elif folded:
            node["classes"].append("no-search")


def _line_up(_: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    context["body"] = lined_up(context.get("body", ""))


def _math(translator: HTML5Translator, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    formula = mathml(node.astext(), block)
    translator.body.append(f'<div class="math">{formula}</div>' if block else formula)
    raise nodes.SkipNode


if __name__ == "__main__":
    sys.exit(not build_site(Path(sys.argv[1])))
