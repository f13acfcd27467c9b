"""`race` replayed on measured results, against `decide` on all of them and successive halving.

The results are data/cases/licences.csv, 16 classifiers on 1,245 cases with the owners as clusters.
Each seed is another order of the cases. A race is run with no budget, and with a third of all
evaluations. "Same pick" means that its `pick` is that of `decide` on everything.

Successive halving (Karnin, Koren and Somekh, 2013) gets that third and the same order. It spends an
equal part in each of log2(k) rounds, and keeps the half with the higher expected CEF by `decide`
on all their cases so far. It says nothing of how sure it is, and with no stated ranges each
round is scaled by those that are left.

An argument sets the number of orders for every set of criteria.
"""

import sys
from dataclasses import dataclass, field
from math import ceil, log2

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import mceval
from benchmarks.harness import report
from mceval import Criterion
from mceval.decision.racing.schedule import Schedule

ACCURACY = Criterion("accuracy", "max", range=(0, 1))
SLOW = Criterion("slow", "min", weight=0, limit=10, column="latency_ms", statistic="p95")
LICENCES = pd.read_csv("data/cases/licences.csv").rename(
    columns={"model": "candidate", "licence": "case", "restrictive": "truth"}
)
OWNERS = dict(zip(LICENCES["case"], LICENCES["owner"], strict=True))
CLOSE = LICENCES[LICENCES["candidate"].isin(["bigrams", "logistic", "letters", "network"])]


@dataclass(frozen=True)
class Task:
    criteria: list[Criterion]
    orders: int = 40
    table: pd.DataFrame = field(default_factory=lambda: LICENCES)

    def rows(self, names: list[str], cases: list[str]) -> pd.DataFrame:
        table = self.table
        return table[table["candidate"].isin(names) & table["case"].isin(cases)]

    def decide(self, rows: pd.DataFrame, draws: int = 100_000) -> mceval.Decision:
        read = mceval.read_results(rows, cluster="owner", truth="truth")
        return mceval.decide(read, self.criteria, draws=draws)

    def race(self, seed: int, budget: int | None) -> mceval.Race:
        names = self.table["candidate"].unique()
        options = {"cluster": OWNERS, "truth": "truth", "seed": seed, "progress": False}
        return mceval.race(self.rows, names, self.criteria, OWNERS, budget=budget, **options)

    def halving(self, seed: int, budget: int) -> tuple[str, ...]:
        course = Schedule.of(OWNERS, OWNERS, 1, seed)
        names, seen = list(self.table["candidate"].unique()), 0
        for rounds in range(ceil(log2(len(names))), 0, -1):
            end = course.ends[course.ends <= seen + budget // rounds // len(names)].max()
            budget, seen = budget - (end - seen) * len(names), end
            decision = self.decide(self.rows(names, course.names[:seen]), draws=2_000)
            ranked = decision.to_frame()["expected_cef"].sort_values(ascending=False)
            names = list(ranked.index[: ceil(len(names) / 2)])
        return decision.pick


TASKS = {
    "accuracy": Task([ACCURACY]),
    "accuracy, with a limit on p95 latency": Task([ACCURACY, SLOW]),
    "AUC and latency, 4 to 1": Task(
        [Criterion("auc", "max", 4, range=(0, 1)), Criterion("latency_ms", "min", range=(0, 30))]
    ),
    "the same with no ranges": Task(
        [Criterion("auc", "max", 4), Criterion("latency_ms", "min")], 15
    ),
    "TPR, with a limit on FPR": Task(
        [Criterion("tpr", "max", range=(0, 1)), Criterion("fpr", "min", weight=0, limit=0.1)], 15
    ),
    "accuracy of the best 4": Task([ACCURACY], 15, CLOSE),
}


def replay(task: Task, pick: tuple[str, ...], seed: int) -> list[float]:
    third = len(task.table) // 3
    free, held = task.race(seed, None), task.race(seed, third)
    return [
        *(free.evaluations / free.full, free.pick == pick, free.settled),
        free.settled and pick[0] not in free.will_do,
        *(held.evaluations / held.full, held.pick == pick, task.halving(seed, third) == pick),
    ]


def main(more: int = 0) -> None:
    with Parallel(n_jobs=-1) as parallel:
        for name, task in TASKS.items():
            pick, orders = task.decide(task.table).pick, more or task.orders
            found = parallel(delayed(replay)(task, pick, seed) for seed in range(orders))
            used, same, settled, other, held, held_same, halving = 100 * np.mean(found, axis=0)
            what, how = f"Racing on {name}", f"settled {settled:g}%, {other:g}% on another"
            report(f"{what}: evaluations", used, "%", at_most=100 / 3, detail=how)
            report(f"{what}: same pick", same, "%", at_least=95, detail=f"{orders} orders")
            how = f"with {held:.0f}% of the evaluations; successive halving {halving:g}%"
            report(f"{what}: same pick on a third", held_same, "%", at_least=95, detail=how)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
