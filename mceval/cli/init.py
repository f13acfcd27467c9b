"""`mceval init`."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from mceval.base.errors import InputError
from mceval.base.words import printable
from mceval.cli.options import DesignOption, TestFractionOption, ThresholdOption, thresholds_given
from mceval.cli.output import tell
from mceval.cli.reading import Reading, reads_results, tell_what_was_read
from mceval.criteria.settings import overruled
from mceval.estimates.designs.detection import UNSHOWN, UnknownDesignError, choose_design, table_for
from mceval.estimates.threshold import checked
from mceval.results.cases import SCORE, has_predictions
from mceval.results.facts import Goal, facts_of
from mceval.results.grid import gaps_in
from mceval.results.read import read_apart
from mceval.results.reader.advice import UnclearError
from mceval.results.reader.percents import require_one_scale
from mceval.starter.proposal import Tables, cautions, proposed, starter

MOST_ASKED = 8  # goals; more are quicker to write in the file


def _goal(which: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"A metric of which {which}; repeat for several.")


@reads_results
def init(
    reading: Reading,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to call the values of a wide table.")
    ] = None,
    maximize: Annotated[list[str] | None, _goal("more is better")] = None,
    minimize: Annotated[list[str] | None, _goal("less is better")] = None,
    design: DesignOption = None,
    test_fraction: TestFractionOption = None,
    threshold: ThresholdOption = None,
) -> None:
    """Print a criteria file to start from. It holds these flags, so they are typed only once."""
    goals: dict[str, Goal] = dict.fromkeys(maximize or (), "max")
    for name in minimize or ():
        if name.casefold() in map(str.casefold, maximize or ()):
            raise InputError(f"--maximize and --minimize both name {name!r}. Keep one.")
        goals[name] = "min"
    settings = reading.settings(
        metric=metric,
        design=design,
        test_fraction=test_fraction,
        threshold=thresholds_given(threshold),
    )
    tables = _read(reading, settings, goals)
    if "threshold" in settings:
        scored = [table for table in tables if SCORE in table and has_predictions(table)]
        checked(settings["threshold"], (scored or tables)[0])
    if _at_a_terminal():
        goals |= _asked_goals(tables, goals)
    if question := _design_question(tables, settings):
        if _at_a_terminal():
            settings |= _asked_design()
        else:
            tell(f"Note: {question}")
    # TOML is UTF-8, whatever the console's code page.
    sys.stdout.buffer.write(starter(tables, goals, settings).encode())
    sys.stdout.flush()
    notes = [note for table in tables for note in (*facts_of(table).notes, *gaps_in(table))]
    for note in dict.fromkeys([*notes, *cautions(tables, goals)]):
        tell(f"Note: {note}")


def _at_a_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _read(reading: Reading, settings: dict[str, Any], goals: dict[str, Goal]) -> Tables:
    """The results. At a terminal, each answer to a question is added to `settings`."""
    while True:
        try:
            tables = read_apart(reading.results, settings, certain=True)
            for table in tables:
                require_one_scale(table, goals)
            break
        except UnclearError as question:
            if not (question.ways and _at_a_terminal()):
                raise
            chosen = _chosen(question.problem, [str(way) for way in question.ways])
            settings |= overruled(settings, question.ways[chosen].options)
    tell_what_was_read(tables)
    return tables


def _design_question(tables: Tables, settings: dict[str, Any]) -> UnknownDesignError | None:
    """What the other commands would ask. A stated design that fits no table is refused now."""
    design, fraction = settings.get("design"), settings.get("test_fraction")
    refusals = []
    for table in tables:
        try:
            choose_design(*table_for(table, None, design, fraction), fraction)
        except UnknownDesignError as question:
            return question
        except InputError as error:
            refusals.append(error)
    if len(refusals) == len(tables) and (design or fraction is not None):
        raise refusals[0]
    return None


def _asked_design() -> dict[str, Any]:
    designs = list(UNSHOWN)
    design = designs[_chosen("How are the runs related?", list(UNSHOWN.values()))]
    if design != "resampled":
        return {"design": design}
    while True:
        typed = _line("On what share of the data does each run test, as 0.34? ")
        if re.fullmatch(r"0?\.\d*[1-9]\d*", typed):
            return {"test_fraction": float(typed)}


def _asked_goals(tables: Tables, stated: dict[str, Goal]) -> dict[str, Goal]:
    unknown = [metric.name for metric, _ in proposed(tables, stated)[1] if not metric.way.known]
    goals: dict[str, Goal] = {}
    for name in unknown if len(unknown) <= MOST_ASKED else ():
        answers = ["more is better", "less is better", "it is no measure of the candidates"]
        chosen = _chosen(f"Which way is better for {name!r}?", answers)
        if chosen < 2:
            goals[name] = "min" if chosen else "max"
    return goals


def _chosen(question: str, answers: Sequence[str]) -> int:
    """The position of the user's answer. There is no default, as that would be a guess."""
    numbers = [str(number) for number in range(1, len(answers) + 1)]
    tell(question)
    for number, answer in zip(numbers, answers, strict=True):
        tell(f"  {number}. {printable(answer)}")
    while (typed := _line(f"Type {', '.join(numbers)}: ")) not in numbers:
        pass
    return numbers.index(typed)


def _line(prompt: str) -> str:
    # Standard output is the file, so not even the prompt may go there.
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise InputError("The question was not answered, so nothing was written.")
    return line.strip()
