"""How often `check` passes a candidate that is truly at its bound, and whether `plan` delivers.

    python -m experiments.gates

Cases and clusters are drawn from `data/cases`, as in case_intervals.py. Splits and runs are real
experiments on samples of two populations, judged by the rest of each (see protocols.py).
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import mceval
from experiments.case_intervals import OUT, population, test_set
from experiments.protocols import PROTOCOLS
from mceval import Criterion
from mceval.base.errors import InputError
from mceval.base.files import write_atomically
from mceval.estimates.measuring import assemble

TRIALS, PLANS, DRAWS, PILOT, LARGEST = 1_000, 100, 2_000, 200, 20_000
GATED = [
    Criterion("accuracy", "max"),
    Criterion("auc", "max"),
    Criterion("mean latency", "min", column="latency_ms"),
    Criterion("p95 latency", "min", column="latency_ms", statistic="p95"),
]
RATES = [Criterion("tpr", "max"), Criterion("fpr", "min")]
SEEN = ["candidate", "run", "n_train", "n_test", "tp", "fp", "tn", "fn", "tpr", "fpr"]
CHOICE = [
    Criterion("accuracy", "max", weight=6, range=(0, 1)),
    Criterion("latency_ms", "min", range=(0, 30)),
]
Record = dict[str, Any]


def licences() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The population, and each candidate's true statistics."""
    evidence = assemble(table := population(), GATED)
    return table, pd.DataFrame(evidence.means[0], evidence.candidates, evidence.scale.names)


def at_the_bounds(
    rows: pd.DataFrame, criteria: list[Criterion], truth: pd.DataFrame, design: str | None = None
) -> Iterator[Record]:
    """Check each of two candidates against its true value, and its true gap to the other."""
    for new, old in (truth.index, truth.index[::-1]):
        behind = {c: c.sign * (truth[c.name][old] - truth[c.name][new]) for c in criteria}
        bounds = [
            replace(c, limit=truth[c.name][new], margin=gap if gap >= 0 else None)
            for c, gap in behind.items()
        ]
        baseline = old if max(behind.values()) >= 0 else None
        try:
            found = mceval.check(rows, bounds, new, baseline, design=design, draws=DRAWS)
        except InputError:  # a small test set may hold one label only
            continue
        yield from found.to_frame().reset_index().to_dict("records")


def on_cases(size: int, unit: str) -> pd.DataFrame:
    (table, truth), rng = licences(), np.random.default_rng([size, *unit.encode(), 2])
    own, records = dict(list(table.groupby("candidate"))), list[Record]()
    for _ in range(TRIALS // 2):
        pair = rng.choice(truth.index, 2, replace=False)
        rows = test_set(pd.concat(own[name] for name in pair), size, unit, rng)
        records += at_the_bounds(rows, GATED, truth.loc[pair])
    return _shares(records, f"{size} {unit}s")


def on_runs(*protocols: str) -> pd.DataFrame:
    found = []
    for protocol in protocols:
        rng, records = np.random.default_rng(3), list[Record]()
        for trial in range(TRIALS // 2):
            runs, truth, design = PROTOCOLS[protocol][0](("tumours", "diabetes"), trial, rng)
            truth = truth.droplevel("dataset")
            pair = rng.choice(truth.index, 2, replace=False)
            rows = mceval.read_results(runs.loc[runs["candidate"].isin(pair), SEEN])
            records += at_the_bounds(rows, RATES, truth.loc[pair], design)
        found.append(_shares(records, protocol.removesuffix(", 9 learners")))
    return pd.concat(found)


def _shares(records: list[Record], test_set: str) -> pd.DataFrame:
    groups = pd.DataFrame(records).groupby(["kind", "criterion"])["outcome"]
    shares = {
        name: groups.agg(lambda each, name=name: (each == name).mean()) for name in ("pass", "fail")
    }
    return pd.DataFrame(shares).assign(checks=groups.size(), evidence=test_set).reset_index()


def planned_checks() -> pd.DataFrame:
    """Plan on a pilot, and check on a new test set of the planned size."""
    (table, truth), rng, records = licences(), np.random.default_rng(4), []
    for trial in range(2 * PLANS):
        new, old = rng.choice(truth.index[truth["accuracy"] > 0.8], 2, replace=False)
        both, criterion = table[table["candidate"].isin([new, old])], GATED[trial % 2]
        gap = truth[criterion.name][old] - truth[criterion.name][new]
        needs = replace(criterion, margin=max(gap + 0.025, 0))
        pilot = test_set(both, PILOT, "case", rng)
        plan = mceval.plan(pilot, needs, new, old, draws=DRAWS)
        if plan.enough and PILOT < plan.enough <= LARGEST:
            sources = {"settles_if_as_observed": pilot, "settles_in_truth": both}
            later = {k: test_set(rows, plan.enough, "case", rng) for k, rows in sources.items()}
            checks = {
                k: mceval.check(rows, needs, new, old, draws=DRAWS) for k, rows in later.items()
            }
            records.append({k: found.outcome != "undecided" for k, found in checks.items()})
    return _means(records, "check")


def planned_choices() -> pd.DataFrame:
    """Plan on a pilot, add the cases that it asks for to those it keeps, and decide."""
    (table, _), rng, records = licences(), np.random.default_rng(5), []
    true = mceval.score(table, CHOICE, methods="cef").to_frame()["cef"]
    for _ in range(PLANS):
        own = table[table["candidate"].isin(rng.choice(true.index, 8, replace=False))]
        seed, best = int(rng.integers(2**31)), true[own["candidate"].unique()].max()
        pilot = test_set(own, PILOT // 4, "case", np.random.default_rng(seed))
        plan = mceval.plan(pilot, CHOICE, draws=DRAWS)
        kept = own[own["candidate"].isin(plan.keep)]
        # The same seed draws the pilot's cases first.
        rows = test_set(kept, plan.enough or LARGEST, "case", np.random.default_rng(seed))
        before, after = (mceval.decide(each, CHOICE, draws=DRAWS) for each in (pilot, rows))
        records.append(
            {
                "loss_before": best - true[before.pick[0]],
                "loss_after": best - true[after.pick[0]],
                "loss_stated_after": after.to_frame()["expected_loss"][after.pick[0]],
                "keeps_the_best": true[list(plan.keep)].max() == best,
                "kept": len(plan.keep),
                "enough": plan.enough,
            }
        )
    return _means(records, "choice")


def _means(records: list[Record], plan: str) -> pd.DataFrame:
    means = pd.DataFrame(records).mean().rename("value").rename_axis("measure").reset_index()
    return means.assign(trials=len(records), plan=plan)


def main() -> None:
    sizes = [(20, "case"), (200, "case"), (30, "cluster")]
    protocols = "10 × 66/34, 9 learners", "10 paired runs", "10 independent runs"
    jobs = [delayed(planned_checks)(), delayed(planned_choices)(), delayed(on_runs)(*protocols)]
    parts = Parallel(n_jobs=-1)([*jobs, *(delayed(on_cases)(*each) for each in sizes)])
    for name, own in {"plans": parts[:2], "checks": parts[2:]}.items():
        found = pd.concat(own).round(4)
        write_atomically(OUT / f"{name}.csv", found.to_csv(index=False, lineterminator="\n"))
        print(found.to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main()
