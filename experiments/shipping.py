"""The coverage of regression, ratios and surrogates, and the error rate of certifying a search.

    python -m experiments.shipping

Each real data set is taken as the whole population, so every truth is known. A trial draws a test
set from it with replacement. The trials stand in one table as if they were candidates.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from statsmodels.datasets import randhie

import mceval
from experiments.case_intervals import OUT, SOURCE
from mceval import Criterion
from mceval.base.files import write_atomically
from mceval.estimates.gathering import gather
from mceval.significance.corrections import adjust

TRIALS, SEARCHES, JUDGED = 1_000, 100, 1_000
ERRORS = [Criterion(name, "min") for name in ("mae", "rmse", "mape")]
ERRORS += [Criterion("r2", "max"), Criterion("bias", "min", weight=0)]
PRICE = Criterion("ms per right answer", "min", column="latency_ms", per="right")
LIMITED = {
    "accuracy": (Criterion("right", "max"), 200, "case"),
    "accuracy, in clusters": (Criterion("right", "max"), 60, "owner"),
    "accuracy of the worst class": (Criterion("right", "max", worst_of="kind"), 200, "case"),
    "95th percentile of latency": (Criterion("latency_ms", "min", statistic="p95"), 300, "case"),
    "mean latency": (Criterion("latency_ms", "min"), 200, "case"),
    "median latency, in clusters": (
        Criterion("latency_ms", "min", statistic="median"),
        60,
        "owner",
    ),
}


def regression(name):
    """A linear model's predictions, each for a case that it was not fitted on."""
    if name == "diabetes":
        X, y = load_diabetes(return_X_y=True)
    else:  # a count of visits to a doctor, with a long tail; plus 1, so that MAPE is defined
        data = randhie.load_pandas()
        X, y = data.exog, data.endog.to_numpy() + 1.0
    return pd.DataFrame({"truth": y, "prediction": cross_val_predict(LinearRegression(), X, y)})


def licences(model, judge=None):
    """One model's answers. A judge is another model, and gives its belief that each is right."""
    rows = pd.read_csv(SOURCE).set_index(["model", "licence"])
    own = rows.loc[model]
    says = own["score"] >= 0.5
    table = own[["latency_ms", "owner"]].assign(right=(says == own["restrictive"]) * 1.0)
    table["kind"] = own["restrictive"].map({0: "open", 1: "restrictive"})
    if judge:
        belief = rows.loc[judge, "score"]
        table["judge"] = belief.where(says, 1 - belief)
    return table.reset_index(drop=True)


def test_sets(population, size, unit, count, rng):
    """So many test sets of `size` cases or owners. A unit that is drawn twice becomes two."""
    if unit == "case":
        members = np.arange(len(population))[:, None]
    else:
        members = list(population.groupby(unit, dropna=False).indices.values())
    drawn = [members[i] for i in rng.integers(len(members), size=size * count)]
    turn = np.repeat(np.arange(size * count), list(map(len, drawn)))
    rows = population.iloc[np.concatenate(drawn)].drop(columns="owner", errors="ignore")
    rows = rows.assign(candidate=turn // size, case=np.arange(len(rows)))
    return rows if unit == "case" else rows.assign(cluster=turn)


def read(rows):
    stated = {key: key for key in ("truth", "cluster") if key in rows}
    return mceval.read_results(rows, candidate="candidate", case="case", **stated)


def true_values(population, criteria):
    everything = population.drop(columns="owner", errors="ignore")
    everything = everything.assign(candidate="all", case=np.arange(len(population)))
    return gather(read(everything), criteria).means[0, 0]


def coverage(label, population, criteria, size, unit="case"):
    rows = test_sets(population, size, unit, TRIALS, np.random.default_rng(size))
    (low, high), true = gather(read(rows), criteria).intervals, true_values(population, criteria)
    holds = ((low <= true) & (true <= high)).mean(axis=0)
    names = [criterion.name for criterion in criteria]
    return pd.DataFrame({"data": label, "size": f"{size} {unit}s", "of": names, "holds": holds})


def surrogate(label, population, labels):
    """The first cases of each test set keep their labels, which is a random choice."""
    rows = test_sets(population, JUDGED, "case", TRIALS, np.random.default_rng(labels))
    rows = read(rows.assign(right=rows["right"].where(rows["case"] % JUDGED < labels)))
    true, plain = population["right"].mean(), Criterion("right", "max")
    ways = {
        "corrected": gather(rows, [replace(plain, surrogate="judge")]),
        "labels alone": gather(rows.dropna(subset="right"), [plain]),
        "judge alone": gather(rows, [Criterion("judge", "max")]),
    }
    found = pd.DataFrame({"data": label, "size": f"{labels} labels", "of": list(ways)})
    ends = np.array([each.intervals[..., 0] for each in ways.values()])
    found["holds"] = ((ends[:, 0] <= true) & (true <= ends[:, 1])).mean(axis=1)
    widths = np.ptp(ends, axis=1).mean(axis=1)
    return found.assign(width=widths / widths[1])


def searches(kind):
    """Independent candidates that are all exactly at the limit: the hardest case for the method."""
    (criterion, size, unit), rng = LIMITED[kind], np.random.default_rng(0)
    population = licences("stump")
    at_it = replace(criterion, limit=true_values(population, [criterion]).item())
    found = (
        mceval.check(read(test_sets(population, size, unit, 300, rng)), at_it)
        for _ in range(SEARCHES)
    )
    p_values = np.array([each.to_frame()["p_value"] for each in found])
    row = {"limit on": kind, "size": f"{size} {unit}s"}
    for count in (30, 300):
        each = p_values.reshape(-1, count)
        row[f"certifies any of {count}"] = np.mean([adjust(own).min() <= 0.05 for own in each])
    return pd.DataFrame(
        [row | {"best of 30 passes alone": (p_values.reshape(-1, 30).min(axis=1) <= 0.05).mean()}]
    )


def main():
    jobs = []
    for name in ("diabetes", "visits"):
        jobs += [delayed(coverage)(name, regression(name), ERRORS, size) for size in (30, 200)]
    for size, unit in ((30, "case"), (200, "case"), (30, "owner")):
        jobs.append(delayed(coverage)("licences", licences("stump"), [PRICE], size, unit))
    judged = {
        "licences, good judge": licences("stump", "logistic"),
        "licences, poor judge": licences("logistic", "stump"),
        "diabetes": regression("diabetes").set_axis(["right", "judge"], axis=1),
    }
    jobs += [delayed(surrogate)(*each, labels) for each in judged.items() for labels in (30, 100)]
    tables = {"shipping": jobs, "certification": map(delayed(searches), LIMITED)}
    for name, work in tables.items():
        found = pd.concat(Parallel(n_jobs=-1)(work)).round(4)
        write_atomically(OUT / f"{name}.csv", found.to_csv(index=False, lineterminator="\n"))
        print(found.to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main()
