"""`mceval screen`."""

from pathlib import Path
from typing import Annotated

import typer

from mceval import screening
from mceval.base.errors import InputError
from mceval.base.files import refuse_to_overwrite, write_atomically
from mceval.cli.options import FormatOption
from mceval.cli.output import emit, tell
from mceval.screening.classifying import TOP
from mceval.screening.examples import files_in
from mceval.screening.model import FORMAT, SHIPPED

_SIGNATURES = {"page": 'content="mceval screen"', "model": f'"format": "{FORMAT}"'}

screen = typer.Typer(
    help="Label an agreement, and show which clauses count.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@screen.command(short_help="Label agreements: by default as restrictive or open.")
def classify(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Text or HTML; - is standard input.")
    ],
    model: Annotated[
        Path | None,
        typer.Option("--model", metavar="MODEL", help="From train. Default: the shipped one."),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the whole text with those clauses marked."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many clauses to show.")] = TOP,
    form: FormatOption = "table",
) -> None:
    """Label each agreement by its strongest clause, and show that clause.

    The shipped model tells restrictive licences from open ones. It does not detect spyware, and
    gives no legal advice.
    """
    if html:
        _check_target(html, [*map(Path, files), model or SHIPPED], "page")
    found = screening.classify(*files, model=model, top=top)
    if html:
        write_atomically(html, found.to_html())
    if form == "table":
        print(found)
    else:
        emit(found, form)
    if html:
        tell(f"Wrote {html}")


@screen.command(short_help="Make a model from your own labelled folders.")
def train(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds a subfolder for each of two labels.")
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The JSON file to write.")],
    criteria: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your requirements, in TOML. Default: the paper's."),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The label to look for.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds the folds and the draws.")] = 0,
    form: FormatOption = "table",
) -> None:
    """Try several learners, choose one, and say what to expect of it.

    Exits with 1, and writes nothing, if none meets the limits or none beats guessing.
    """
    labels = [path for path in folder.glob("*") if path.is_dir()]
    texts = [path for label in labels for path in files_in(label)]
    _check_target(out, texts + ([criteria] if criteria else []), "model")
    if any(label.resolve() in out.resolve().parents for label in labels):
        raise InputError(f"{out} would lie among the texts to learn from. Choose another path.")
    found = screening.train(folder, criteria, positive=positive, seed=seed)
    if found.model:
        found.model.save(out)
    emit(found, form)
    if form == "csv":  # which has no place for why there is no model, or what to beware of
        tell(found.verdict)
    tell(f"Wrote {out}" if found.model else "Nothing was written.")
    raise typer.Exit(0 if found.model else 1)


def _check_target(target: Path, inputs: list[Path], kind: str) -> None:
    if str(target) == "-":
        raise InputError(f"The {kind} cannot go to standard output. Name a file to write.")
    refuse_to_overwrite(target, inputs)
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is a folder or a device. Name a file to write.")
    # In `--html *.txt`, the shell makes the first agreement the target.
    if target.exists():
        with target.open("rb") as file:
            start = file.read(200)
        if start and _SIGNATURES[kind].encode() not in start:
            raise InputError(
                f"{target} exists, and is no {kind} that mceval wrote. Choose another."
            )
