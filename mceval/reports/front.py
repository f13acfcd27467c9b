"""The top of the report as HTML: the briefing, and the main table in the decision's order."""

from dataclasses import dataclass

import pandas as pd

from mceval.answers import Decision
from mceval.answers.table_result import Table
from mceval.base.answer import Marked
from mceval.base.labels import Labels
from mceval.base.typable import typed
from mceval.base.words import printable
from mceval.decision.simulation import LEVEL
from mceval.reports.briefing import briefing
from mceval.reports.page import TEMPLATES

MOST_UNFOLDED, FIRST = 20, 12  # a longer table shows its first rows, and folds the rest


@dataclass(frozen=True)
class _Row:
    name: str
    label: str  # "" if the name serves everywhere
    picked: bool
    cells: list[tuple[Marked, str]]  # each with what it has to say of the limit


def first_screen(decision: Decision, labels: Labels) -> str:
    """The briefing. Where the pick goes by a label, its full name stands below."""
    short = {name: labels.in_prose(name) for name in decision.pick[:3]}
    names = {labels.briefly(name): name for name, label in short.items() if label != name}
    return _rendered("briefing.html", labels, briefing=briefing(decision), names=names)


def main_table(decision: Decision, table: Table, labels: Labels) -> str:
    """The table of `mceval table`, with the limits. It is also the key to the labels."""
    choice, frame = decision._choice, table.tables()[""]
    rows, meets = [], decision.p_meets()
    for name, *cells in frame.iloc[choice.order].itertuples(index=False):
        broken = [_broken(decision, name, c.name, meets) for c in decision.criteria]
        marked = list(zip(cells, broken, strict=True))
        rows.append(_Row(name, labels.by_name.get(name, ""), name in decision.pick, marked))
    limits = ["" if c.limit is None else f"limit {c.limit_text}" for c in decision.criteria]
    first = FIRST if len(rows) > MOST_UNFOLDED else len(rows)
    return _rendered(
        "main_table.html",
        labels,
        headings=list(zip(frame.columns[1:], limits, strict=True)),
        parts=[part for part in (rows[:first], rows[first:]) if part],
        thresholds={name: typed(cut) for name, cut in decision.thresholds.items()},
        order=_order(decision),
        badge="pick" if decision.best else "long shot",
        caption=table.caption,
        labelled=bool(labels.by_name),
    )


def _broken(decision: Decision, candidate: str, criterion: str, meets: pd.DataFrame) -> str:
    choice = decision._choice
    count = sum(broken.criterion == criterion for broken in choice.evidence.violations[candidate])
    where = f" on {count:,} of {decision.n:,}" * choice.by_dataset
    if count:
        return f"✗ breaks limit{where}"
    return "may break limit" * bool(criterion in meets and meets[criterion][candidate] < LEVEL)


def _order(decision: Decision) -> str:
    if len(decision._choice.names) == 1:
        return ""
    if decision.best:
        return "The better choices come first."
    return f"{'After the long shot, the' if decision.pick else 'The'} nearest misses come first."


def _rendered(template: str, labels: Labels, **values: object) -> str:
    html = TEMPLATES.get_template(template).render(
        short=lambda text: printable(labels.in_prose(text)), whole=printable, **values
    )
    # Jupyter would typeset whatever stands between two dollar signs in a name.
    return html.replace("$", "<span>$</span>")
