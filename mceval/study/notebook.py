"""What the notebooks call to show their figures and tables, and to check prose and answers."""

import base64
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from mceval.base.answer import as_html
from mceval.base.files import write_atomically
from mceval.base.options import naming_flags
from mceval.base.words import printable
from mceval.plots.export import DPI, picture, png_and_pdf
from mceval.plots.naming import key_to, labels_in_use
from mceval.plots.style import use_style
from mceval.reports.formats import csv_table, latex_table

# `mceval study` and `mceval report` set this to the folder that collects a notebook's files.
OUTPUT = "MCEVAL_OUTPUT"
SCREEN_DPI = 100
MOST_ROWS = 60
NO_LONGER_TRUE = "With these parameters or data, the text above no longer holds:"
CORRECT = "Self-check: correct."
# `mceval report` runs its notebook with no kernel, and collects each cell's outputs in this list.
COLLECTED: ContextVar[list[dict[str, Any]]] = ContextVar("collected")


def setup() -> None:
    """Use the study's look, and show tables whole, so that nbval checks every cell."""
    use_style()
    for limit in ("max_rows", "max_columns", "max_colwidth"):
        pd.set_option(f"display.{limit}", None)
    pd.set_option("display.width", 200, "display.precision", 4)
    if OUTPUT in os.environ:
        # Figures make many small objects, and each sweep for garbage would visit every import.
        gc.freeze()
        gc.set_threshold(50_000)


def as_on_the_command_line() -> AbstractContextManager[None]:
    """In a batch, messages name flags, as its reader typed a command. In Jupyter, arguments."""
    return naming_flags() if OUTPUT in os.environ else nullcontext()


def show(name: str, description: str, *, quiet: bool = False, relayout: bool = True) -> None:
    """Show the current figure, with a description for readers who cannot see it.

    In a batch it is also saved in `figures/`, as `name` in PNG and PDF. Without `relayout`, the PDF
    takes the places of the PNG's parts, which is quicker.
    """
    figure = plt.gcf()
    if OUTPUT in os.environ:
        png, pdf = (picture(figure, k) for k in ("png", "pdf")) if relayout else png_and_pdf(figure)
        keep(f"figures/{name}.png", png)
        keep(f"figures/{name}.pdf", pdf)
    else:
        png = picture(figure, "png")
    key = key_to(figure)
    plt.close(figure)
    if quiet:
        return
    pixels = int.from_bytes(png[16:20])  # the width, in the PNG header
    _display(png, width=pixels * SCREEN_DPI // DPI, alt=description)
    if key:
        show_html(f'<div class="key">{as_html("", {}, [], printable(key))}</div>')


def say(verdict: str = "", *, text: str = "", notes: Iterable[str] = ()) -> None:
    """Show sentences that may hold a user's names, as the plain text that they are."""
    short = labels_in_use().in_prose
    notes = [short(note) for note in notes]
    if verdict or text or notes:
        show_html(as_html(short(verdict), {}, notes, short(text)))


def tabulate(name: str, table: pd.DataFrame, title: str = "", *, quiet: bool = False) -> None:
    """Show a table, without its index. In a batch it is also saved in `tables/`, as LaTeX."""
    keep(f"tables/{name}.tex", latex_table(table) + "\n")
    if not quiet:
        show_table(table, title)


def show_table(table: pd.DataFrame, title: str = "") -> None:
    """Show the first rows of a table, with any long names as the figures have them."""
    short = labels_in_use().in_prose
    shown = table.head(MOST_ROWS).astype(object).map(lambda c: short(c) if type(c) is str else c)
    rest = [f"The first {MOST_ROWS} of {len(table):,} rows; tables/ has them all."]
    show_html(as_html("", {short(title): shown}, rest if len(table) > MOST_ROWS else []))


def keep(name: str, content: bytes | str | pd.DataFrame) -> None:
    """In a batch, add a file to the output; a table goes as CSV. In Jupyter, do nothing."""
    if folder := os.environ.get(OUTPUT):
        text = csv_table(content.reset_index()) if isinstance(content, pd.DataFrame) else content
        write_atomically(Path(folder, name), text)


def show_html(html: str) -> None:
    """Show HTML in which all of a user's text has been escaped."""
    _display(html)


def _display(content: str | bytes, **about: object) -> None:
    """Output HTML, or a PNG with its width and description."""
    if (outputs := COLLECTED.get(None)) is None:
        from IPython.display import HTML, Image, display  # too slow an import for the report

        display(HTML(content) if isinstance(content, str) else Image(content, **about))  # type: ignore[no-untyped-call]
    elif isinstance(content, str):
        outputs.append({"data": {"text/html": content}, "metadata": {}})
    else:
        data = {"image/png": base64.b64encode(content).decode()}
        outputs.append({"data": data, "metadata": {"image/png": about}})


def claim(statement: str, holds: object) -> None:
    """Check a statement of the prose that is true for the default parameters.

    It is silent while the statement holds. Under other parameters it warns the reader, there and in
    the terminal, and lets the notebook run on. A test keeps committed notebooks free of warnings.
    """
    if not holds:
        print(NO_LONGER_TRUE, statement, file=sys.stderr)


@contextmanager
def self_check(hint: str) -> Iterator[None]:
    """Run the assertions that mark an exercise, and say how it went. It never stops a notebook.

    An assertion's own message, if it has one, takes the place of `hint`.
    """
    try:
        yield
    except AssertionError as wrong:
        print(f"Self-check: not yet. Hint: {str(wrong) or hint}")
    except NameError as missing:
        print(f"Self-check: `{missing.name}` is not defined. Write and run your solution above.")
    except Exception as error:  # an answer may be of any type, and so fail in any way
        print(f"Self-check: not yet. Your answer gave {type(error).__name__}: {error}")
        print(f"Hint: {hint}")
    else:
        print(CORRECT)
