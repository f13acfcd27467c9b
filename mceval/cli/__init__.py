"""The `mceval` command: one file a subcommand."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

import mceval
from mceval.base.errors import InputError, NotebookError
from mceval.base.options import naming_flags

COMMANDS = (
    "init",
    "score",
    "compare",
    "decide",
    "check",
    "plan",
    "table",
    "report",
    "screen",
    "study",
)
# Typer has no repeatable option of two values, so `study` picks out `-p NAME VALUE` itself.
SETTINGS = {"study": {"allow_extra_args": True, "ignore_unknown_options": True}}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"mceval {mceval.__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options that stand before a command."""


def main() -> None:
    """Run a command. Bad input ends in its message and exit status 2, with no traceback."""
    # Imports and figures make many objects and little garbage, so a search for it is rarely worth
    # its time, and never at the exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it keeps freed memory for the next batch of draws.
    bytes(30_000_000)
    # Idle BLAS threads are to sleep at once, and not to spin. It must be set before NumPy loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    from mceval.cli.output import tell

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a local code page may lack ∞, or a user's names
    app = typer.Typer(
        callback=_program,
        help=mceval.__doc__,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    # Loading only the command that is asked for keeps start-up short.
    for name in set(COMMANDS) & set(sys.argv[1:2]) or COMMANDS:
        command = getattr(import_module(f"mceval.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(context_settings=SETTINGS.get(name))(command)
    try:
        with naming_flags():
            app(prog_name="mceval")
    except (InputError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
    except NotebookError as error:
        tell(f"Error: {error}\nNothing was written.")
        sys.exit(1)
