"""The top of the report as HTML: the briefing, and the main table in the decision's order."""

from itertools import chain

import pandas as pd

from mceval.answers import Decision, Table
from mceval.answers.rival import real_rival
from mceval.base.labels import Labels
from mceval.base.typable import typed
from mceval.base.words import number, printable
from mceval.decision.simulation import LEVEL
from mceval.reports.briefing import briefing
from mceval.reports.evidence import limit_in_words
from mceval.reports.page import TEMPLATES

MOST_UNFOLDED, FIRST = 20, 12  # a longer table folds all but its first rows and the rival


def first_screen(decision: Decision, labels: Labels) -> str:
    """The briefing. Its headline has whole names, and a key has those of the labels below it."""
    found = briefing(decision)
    below = " ".join(chain(found.details, found.warnings, *found.answers.values()))
    key = {label: n for n, label in labels.by_name.items() if label in labels.in_prose(below)}
    return _rendered("briefing.html", labels, briefing=found, key=key)


def main_table(decision: Decision, table: Table, labels: Labels) -> str:
    """The table of `mceval table`, with the limits. It is also the key to the labels."""
    choice, frame = decision._choice, table.tables()[""]
    meets, rows = decision.p_meets(), {}
    places = pd.Index(frame["candidate"]).get_indexer(pd.Index(choice.names)[choice.order])
    for name, *cells in frame.iloc[places].itertuples(index=False):
        broken = [_broken(decision, name, c.name, meets) for c in decision.criteria]
        rows[name] = list(zip(cells, broken, strict=True))
    later = choice.order[FIRST:] if len(rows) > MOST_UNFOLDED else []
    rival = real_rival(choice)
    return _rendered(
        "main_table.html",
        labels,
        decision=decision,
        headings=list(zip(frame.columns[1:], map(limit_in_words, decision.criteria), strict=True)),
        rows=rows,
        folded=[choice.names[own] for own in later if own != rival],
        thresholds={name: typed(cut) for name, cut in decision.thresholds.items()},
        caption=table.caption,
        label_of=labels.by_name,
    )


def _broken(decision: Decision, candidate: str, criterion: str, meets: pd.DataFrame) -> str:
    choice = decision._choice
    misses = [miss for miss in choice.evidence.violations[candidate] if miss.criterion == criterion]
    if misses and choice.by_dataset:
        return f"✗ breaks limit on {len(misses):,} of {decision.n:,}"
    if misses:  # by how much, as the rounded value may seem to meet it
        return f"✗ breaks limit by {number(misses[0].by, 2)}"
    return "may break limit" if criterion in meets and meets[criterion][candidate] < LEVEL else ""


def _rendered(template: str, labels: Labels, **values: object) -> str:
    html = TEMPLATES.get_template(template).render(
        short=lambda text: printable(labels.in_prose(text)), whole=printable, **values
    )
    # Jupyter would typeset whatever stands between two dollar signs in a name.
    return html.replace("$", "<span>$</span>")
