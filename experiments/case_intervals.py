"""How often the intervals and the advice on one test set come true.

    python -m experiments.case_intervals

The 1,245 licences of `data/cases` are taken as the whole population, so every truth is known. A
trial draws a test set from them, with replacement: single cases, or whole owners.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import mceval
from mceval import Criterion
from mceval.base.errors import InputError
from mceval.base.files import write_atomically
from mceval.estimates.designs.detection import choose_design
from mceval.estimates.measuring import assemble
from mceval.results.facts import Facts, as_read, facts_of
from mceval.significance.on_estimates import Differences

SOURCE, OUT = Path("data/cases/licences.csv"), Path("data/calibration")
TRIALS, ADVICE_TRIALS, DRAWS = 500, 300, 4_000
TEST_SETS = [(20, "case"), (200, "case"), (10, "cluster"), (30, "cluster"), (100, "cluster")]
STATISTICS = [
    Criterion("accuracy", "max"),
    Criterion("brier", "min"),
    Criterion("mean latency", "min", column="latency_ms"),
    Criterion("auc", "max"),
    Criterion("median latency", "min", column="latency_ms", statistic="median"),
    Criterion("p95 latency", "min", column="latency_ms", statistic="p95"),
    Criterion("iqm latency", "min", column="latency_ms", statistic="iqm"),
    Criterion("f1", "max"),
    Criterion("log_loss", "min"),
    Criterion("worst class", "max", column="accuracy", worst_of="truth"),
]
NEEDS = [
    Criterion("tpr", "max", weight=3, range=(0, 1)),
    Criterion("fpr", "min", weight=0, limit=0.1),
    Criterion("slow", "min", range=(0, 1_000), limit=8, column="latency_ms", statistic="p95"),
]
Record = dict[str, Any]


def population() -> pd.DataFrame:
    return mceval.read_results(SOURCE, case="licence", cluster="owner", truth="restrictive")


def test_set(table: pd.DataFrame, size: int, unit: str, rng: np.random.Generator) -> pd.DataFrame:
    """A unit that is drawn twice becomes two."""
    members = list(table.groupby(unit).indices.values())
    drawn = [members[i] for i in rng.integers(len(members), size=size)]
    rows = table.iloc[np.concatenate(drawn)].reset_index(drop=True)
    turn = pd.Series(np.repeat(np.arange(size), [len(each) for each in drawn])).astype(str)
    rows = rows.assign(case=turn + " " + rows["case"], cluster=turn)
    if unit != "cluster":  # the cases are drawn singly, so their owners are no clusters
        rows = rows.drop(columns=["cluster", "owner"], errors="ignore")
    return as_read(rows, Facts(positive=facts_of(table).positive))


def intervals(
    table: pd.DataFrame, criteria: list[Criterion], truth: pd.DataFrame
) -> Iterator[Record]:
    """Whether each candidate's intervals hold the truth, and those of its gap to the next."""
    evidence, design = assemble(table, criteria), choose_design(table)
    alone = (
        assemble(table.drop(columns="cluster", errors="ignore"), criteria)
        if "cluster" in table
        else evidence
    )
    for column, criterion in enumerate(evidence.criteria):
        differences, true = Differences(evidence, design, column), truth[criterion.name]
        naive = dict(zip(alone.candidates, alone.estimates, strict=True))
        for name, estimate in differences.estimates.items():
            (low, high), (naive_low, naive_high) = (
                estimate.interval(),
                naive[name][column].interval(),
            )
            yield {
                "statistic": criterion.name,
                "of": "one",
                "candidate": name,
                "holds": low <= true[name] <= high,
                "holds_unclustered": naive_low <= true[name] <= naive_high,
            }
        for a, b in pairwise(differences.estimates):
            low, high = differences.between(a, b).interval()
            holds = low <= true[a] - true[b] <= high
            yield {"statistic": criterion.name, "of": "difference", "candidate": a, "holds": holds}


def coverage(
    table: pd.DataFrame, criteria: list[Criterion], size: int, unit: str, trials: int = TRIALS
) -> pd.DataFrame:
    """For each statistic: the share of intervals that held, and that of the worst candidate."""
    evidence = assemble(table, criteria)
    truth = pd.DataFrame(evidence.means[0], evidence.candidates, evidence.scale.names)
    rng, records, refused = np.random.default_rng([size, *unit.encode()]), list[Record](), 0
    for _ in range(trials):
        try:
            records += list(intervals(test_set(table, size, unit, rng), criteria, truth))
        except InputError:  # a small test set may hold one label only
            refused += 1
    each = pd.DataFrame(records).groupby(["of", "statistic", "candidate"], sort=False).mean()
    groups = each.astype(float).groupby(["of", "statistic"], sort=False)
    found = groups.mean().assign(worst=groups["holds"].min(), trials=trials - refused)
    return found.reset_index().assign(test_set=f"{size} {unit}s")


def advice(table: pd.DataFrame, size: int, unit: str) -> pd.DataFrame:
    """What `decide` promised of its pick at its best threshold, beside what is true of it."""
    rng, records = np.random.default_rng([size, *unit.encode(), 1]), []
    for _ in range(ADVICE_TRIALS):
        rows = test_set(table, size, unit, rng)
        decision = mceval.decide(rows, NEEDS, threshold="best", draws=DRAWS)
        if decision.outlook is None:
            continue
        pick = decision.pick[0]
        true = _at(table, pick, decision.thresholds[pick])
        name, cut = _by_eye(rows)
        records.append(
            {
                "stated_feasible": decision.outlook.p_feasible,
                "truly_feasible": true["fpr"] <= 0.1 and true["slow"] <= 8,
                "tpr_too_good": decision.outlook.means["tpr"] - true["tpr"],
                "true_tpr": true["tpr"],
                "by_eye_feasible": (eye := _at(table, name, cut))["fpr"] <= 0.1
                and eye["slow"] <= 8,
                "by_eye_tpr_too_good": _at(rows, name, cut)["tpr"] - eye["tpr"],
                "by_eye_true_tpr": eye["tpr"],
            }
        )
    means = pd.DataFrame(records).mean().to_frame().T
    return means.assign(trials=len(records), test_set=f"{size} {unit}s")


def _at(table: pd.DataFrame, name: str, threshold: float) -> dict[str, float]:
    """Worked out without mceval."""
    own = table[table["candidate"] == name]
    rates = (own["score"] >= threshold).groupby(own["truth"]).mean()
    return {"tpr": rates["1"], "fpr": rates["0"], "slow": own["latency_ms"].quantile(0.95)}


def _by_eye(rows: pd.DataFrame) -> tuple[str, float]:
    """The candidate and threshold with the highest TPR, of those within the limits as observed."""
    options = []
    for name, own in rows.groupby("candidate"):
        negatives = own["score"][own["truth"] == "0"]
        cut = float(np.nextafter(np.quantile(negatives, 0.9, method="inverted_cdf"), 2))
        seen = _at(own, str(name), cut)
        options.append((seen["slow"] <= 8, seen["tpr"], str(name), cut))
    return max(options)[2:]


def main() -> None:
    table, run = population(), Parallel(n_jobs=-1)
    held = run(delayed(coverage)(table, STATISTICS, *each) for each in TEST_SETS)
    advised = run(delayed(advice)(table, *each) for each in [(200, "case"), (100, "cluster")])
    for name, parts in {"case_intervals": held, "case_advice": advised}.items():
        found = pd.concat(parts).set_index("test_set").round(4)
        write_atomically(OUT / f"{name}.csv", found.to_csv(lineterminator="\n"))
        print(found.to_string(), end="\n\n")


if __name__ == "__main__":
    main()
