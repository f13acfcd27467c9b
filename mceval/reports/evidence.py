"""What a report sets beside a decision: requirements, means, and a test of each criterion."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from mceval.answers import Decision
from mceval.base.words import chance, number
from mceval.criteria import Criterion
from mceval.decision import marks
from mceval.scoring.methods import scores_of
from mceval.scoring.observed import OBSERVED
from mceval.scoring.scores import Scores
from mceval.significance import Comparison

MOST_PAIRED = marks.MOST_PAIRED
MOST_DRAWN = 30  # the candidates in a diagram of their differences that a page has room for
# The columns of a decision and of its scores, as a reader would call them.
HEADINGS = {
    "expected_cef": "expected CEF",
    "cef": "observed CEF",
    "interval": "95% interval of CEF",
    "p_best": "chance to be best",
    "rank": "likely rank",
    "p_feasible": "chance to qualify",
    "pareto": "undominated",
    "pareto_on": "data sets where undominated",
    "qualifies_on": "data sets where it qualifies",
} | {method: method.upper() for method in ("mf", "sim", "bsim", "nbsim", "dea")}
_NO_BEST = "Neither higher nor lower is better, so it is not tested."
_FILES = {"reason": "why-not", "with all else as it is": "flips", "to expect": "outlook"}


def decision_tables(decision: Decision) -> dict[str, tuple[str, pd.DataFrame]]:
    """The tables of `decide`, each with its title, by the name of its file."""
    return {
        "observed" if title == OBSERVED else _FILES.get(part.columns[-1], "decision"): (title, part)
        for title, part in decision.tables().items()
    }


def called(decision: Decision) -> dict[str, str]:
    """What the page calls each criterion: its label, unless that would not tell it apart."""
    labels = [c.called for c in decision.criteria]
    return {c.name: c.called if labels.count(c.called) == 1 else c.name for c in decision.criteria}


def for_readers(table: pd.DataFrame, decision: Decision) -> pd.DataFrame:
    """A table of scores under headings in plain words, with CEF to three places as in the notes."""
    meets = {f"meets {name}": f"meets {label}" for name, label in called(decision).items()}
    scores = table.filter(["cef", "expected_cef"]).map("{:.3f}".format)
    return table.assign(**dict(scores)).rename(columns=HEADINGS | meets)


def limit_in_words(criterion: Criterion) -> str:
    """'at least 0.7', or '-2 to 2'; '' without a limit."""
    if len(criterion.sides) != 1:
        return criterion.limit_text
    [(way, end)] = criterion.sides.items()
    return f"at {'least' if way > 0 else 'most'} {number(end, 6)}"


def ranked(decision: Decision) -> list[str]:
    """The candidates from the pick down; of those that break a limit, the nearest misses first."""
    return [decision._choice.names[own] for own in decision._choice.order]


def dominated(decision: Decision) -> pd.DataFrame:
    """Each candidate that another dominates as observed, the surest such rival, and how surely."""
    names, found, rows = decision._choice.names, decision._choice.dominance, []
    for own in decision._choice.order:
        for rival in found.above(own)[:1]:
            sure = chance(found.chances[rival, own])
            rows.append([names[own], names[rival], sure, int(found.observed[:, own].sum()) - 1])
    columns = ["candidate", "dominated by", "chance that it truly is", "and by how many others"]
    table = pd.DataFrame(rows, columns=columns)
    return table if decision.design else table.drop(columns=columns[2])


def requirements(decision: Decision) -> pd.DataFrame:
    """The criteria as a table, with the weights scaled to sum to 1."""
    evidence, total = decision._choice.evidence, sum(c.weight for c in decision.criteria)
    rows = [
        {
            "criterion": c.called if c.title == c.called else f"{c.called} ({c.title})",
            "goal": c.goal,
            "weight": c.weight / total,
            "range": " to ".join(map(number, c.range or ())) or "the candidates' own",
            "limit": limit_in_words(c) or None,
            "target": None if c.target is None else number(c.target, 6),
        }
        for c in decision.criteria
    ]
    table = pd.DataFrame(rows).set_index("criterion").dropna(axis=1, how="all")
    if evidence.parts:
        table["from"] = [evidence.on(m).source for m in range(len(table))]
    return table


def observed_means(decision: Decision, candidates: "pd.Index[str]") -> pd.DataFrame:
    """The means that were scored, indexed by candidate; with several data sets, a row for each."""
    evidence = decision._choice.evidence
    index = pd.Index(evidence.candidates * len(evidence.datasets), name="candidate")
    rows = evidence.means.reshape(len(index), -1)
    return pd.DataFrame(rows, index, evidence.scale.names).loc[candidates]


def column_criteria(decision: Decision) -> list[Criterion]:
    """The criteria for scoring `decision.results`, in which stated values have become columns."""
    return [replace(c, values=None, otherwise=None) for c in decision.criteria]


def tuned(decision: Decision) -> list[str]:
    """The criteria that chose the candidates' thresholds."""
    return list(decision._choice.evidence.labelling.tuned)


def scores(decision: Decision) -> Scores:
    """Every method's score of what the decision observed."""
    return scores_of(decision._choice.evidence)


def criterion_tests(decision: Decision) -> Iterator[tuple[str, Comparison | str]]:
    """For each criterion, its comparison under the decision's design, or why there is none."""
    choice, leader = decision._choice, next(iter(decision.pick), ranked(decision)[0])
    for column, each in enumerate(choice.evidence.measurements):
        test = marks.tested(choice.evidence, column, leader) if each.has_a_best else _NO_BEST
        yield each.criterion.name, test
