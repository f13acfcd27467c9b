"""Where one algorithm beats its rivals, tested over instances and corrected over the whole map."""

import numpy as np
import pandas as pd

from mceval.base.checks import share
from mceval.base.errors import InputError, choose
from mceval.base.tolerance import Floats, at_least
from mceval.significance import adjust, wilcoxon
from mceval.significance.effects import tally

CELL = ["n", "k"]
WINS, LOSES, UNDECIDED = "wins", "loses", "not shown to differ"


def duels(
    table: pd.DataFrame,
    metric: str,
    *,
    champion: str = "myEA",
    minimize: bool = False,
    alpha: float = 0.05,
    correction: str = "holm",
) -> pd.DataFrame:
    """The champion against each rival in each cell of a table from `per_instance` or `per_budget`.

    Each duel is a Wilcoxon signed-rank test with instances as pairs. One correction covers all
    the duels, since a reader of the map looks at all of them.

    Returns:
        A row for each n, k, budget (if the table has one) and rival, with the champion's mean
        `lead` (positive is better), its wins, ties and losses over the instances, `pvalue`,
        `adjusted` and `verdict`.
    """
    champion = choose(champion, table["candidate"].unique(), "candidate")
    metric, alpha = choose(metric, table.columns, "metric"), share("alpha", alpha)
    keys = [*CELL, "budget"] if "budget" in table else CELL
    rows = []
    for place, cell in table.groupby(keys):
        scores = _paired(cell, metric, champion, -1 if minimize else 1)
        ours = scores.pop(champion)
        for rival, theirs in scores.items():
            found, record = wilcoxon(ours, theirs), tally(ours, theirs, paired=True)
            lead = (ours - theirs).mean()
            rows.append((*place, rival, lead, *record, found.pvalue, found.direction))
    columns = [*keys, "rival", "lead", "wins", "ties", "losses", "pvalue", "direction"]
    tested = pd.DataFrame(rows, columns=columns).set_index([*keys, "rival"])
    tested["adjusted"] = adjust(tested["pvalue"], correction)
    # The direction comes from the ranks that were tested, which the mean lead may contradict.
    ahead = tested.pop("direction") > 0
    shown = at_least(alpha, tested["adjusted"])
    tested["verdict"] = np.select([~shown, ahead], [UNDECIDED, WINS], LOSES)
    return tested


def niches(tested: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell of `duels`: its strongest rival, the lead over it, and a verdict.

    The champion wins a cell if it beats every rival, and loses it if any rival beats it.
    """
    verdicts, keys = tested["verdict"], list(tested.index.names[:-1])
    won, lost = (verdicts == WINS).groupby(keys).all(), (verdicts == LOSES).groupby(keys).any()
    ordered = tested.assign(safe=verdicts != LOSES).sort_values(["safe", "lead"], kind="stable")
    closest = ordered.reset_index().groupby(keys)[["rival", "lead"]].first()
    return closest.assign(verdict=np.select([won, lost], [WINS, LOSES], UNDECIDED))


def _paired(cell: pd.DataFrame, metric: str, champion: str, sign: int) -> dict[str, Floats]:
    """Each candidate's scores times `sign`, with the cell's instances in the same order."""
    rows, datasets = pd.factorize(cell["dataset"], use_na_sentinel=False)
    columns, names = pd.factorize(cell["candidate"], use_na_sentinel=False)
    scores = np.full((len(datasets), len(names)), np.nan)
    scores[rows, columns] = pd.to_numeric(cell[metric], errors="coerce")
    complete = scores.size == len(cell) and np.isfinite(scores).all()
    if not complete or min(scores.shape) < 2 or champion not in names:
        raise InputError(
            f"The cell n = {cell['n'].iloc[0]}, k = {cell['k'].iloc[0]} needs {champion!r}, a "
            f"rival and two or more instances, with exactly one finite {metric!r} for each "
            "candidate on each instance."
        )
    return dict(zip(names.tolist(), sign * scores.T, strict=True))
