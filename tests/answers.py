"""Print the answers of every command under every design, as JSON. `test_kernels.py` runs this."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import mceval
from mceval import Criterion

DATA = Path(__file__).parent.parent / "data"


def examples():
    """Each table has columns that repeat others, as a factorization is then free to choose."""
    licences = pd.read_csv(DATA / "cases" / "licences.csv")
    licences["right"] = ((licences.score >= 0.5) == licences.restrictive).astype(int)
    right = licences.pivot(index="licence", columns="model", values="right")
    pilot = right.iloc[:, :8].sample(200, replace=True, random_state=0, ignore_index=True)
    pilot["copy"] = pilot.iloc[:, 0]
    cases = pilot.rename_axis("case").stack().rename("accuracy").reset_index()
    yield "cases", cases, [Criterion("accuracy", "max", range=(0, 1), limit=0.9)], {}

    rng = np.random.default_rng(0)
    runs = pd.DataFrame([(c, r) for c in "abc" for r in range(60)], columns=["candidate", "run"])
    runs["recall"] = rng.binomial(20, 0.8, len(runs)) / 20
    runs["miss"], runs["size"] = 1 - runs.recall, runs.candidate.map(ord)
    runs["time"] = rng.lognormal(0, 0.5, len(runs))
    criteria = [
        Criterion("recall", "max", range=(0, 1), limit=0.78),
        Criterion("miss", "min", range=(0, 1)),
        Criterion("size", "min", weight=0.01),
        Criterion("time", "min", range=(0, 5), statistic="p90"),
    ]
    for design in ("paired", "independent", "datasets"):
        rows = runs.assign(dataset=runs.run % 6) if design == "datasets" else runs
        yield design, rows, criteria, {"design": design}
    yield "suite", runs.assign(dataset=runs.run % 6), criteria, {"design": "suite"}
    yield "resampled", runs, criteria, {"test_fraction": 0.1}
    yield "many data sets", runs.rename(columns={"run": "dataset"}), criteria[:3], {}


def answers():
    for name, rows, criteria, options in examples():
        table = mceval.read_results(rows)
        new, drawn = table.candidate.iloc[0], {"draws": 2_000, **options}
        yield f"{name}: score", mceval.score(table, criteria)
        yield f"{name}: compare", mceval.compare(table, criteria[0].name, **options)
        yield f"{name}: decide", mceval.decide(table, criteria, **drawn)
        yield f"{name}: table", mceval.table(table, criteria, **drawn)
        yield f"{name}: check", mceval.check(table, criteria, new, **drawn)
        yield f"{name}: plan", mceval.plan(table, criteria, loss=0.001, **drawn)


if __name__ == "__main__":
    print(json.dumps({name: answer.to_dict() for name, answer in answers()}, default=str))
