"""Does each constant that was tuned on the development populations help on the held-out ones?

    python -m experiments.constants

Each is measured by what it is there for, with its value and without it, on the same samples.
Cases are person-years of the RAND Health Insurance Experiment. Those with the same terms of
insurance make a cluster, which is mostly one family, but can hold thousands. On clusters, the
figure is that of the worst of four quantities.
"""

from functools import cache, partial
from unittest.mock import patch

import numpy as np
import pandas as pd
from statsmodels.datasets import randhie

import mceval
from experiments.advice import DRAWS, OUT, PAPER, SEEN
from experiments.populations import HELD_OUT, bakeoffs
from experiments.protocols import PROTOCOLS, resampled
from mceval import Criterion
from mceval.base.files import write_atomically
from mceval.decision.checking.bounds import bounds_of
from mceval.estimates.gathering import gather

SAMPLES, TRIALS = 1_000, 300
COLUMNS = ("mdvis", "disea", "lpi", "fmde")  # visits, diseases, and two amounts of money


@cache
def patients() -> pd.DataFrame:
    people = randhie.load_pandas().data
    return people.assign(terms=people.groupby(["lncoins", "idp", "lpi", "fmde"]).ngroup())


@cache
def samples(size: int, unit: str) -> pd.DataFrame:
    """Many samples in one table, each as a candidate with cases of its own."""
    people, rng = patients(), np.random.default_rng([size, *unit.encode()])
    keys = people["terms"] if unit == "cluster" else people.index
    members = list(people.groupby(keys).indices.values())
    drawn = [members[i] for i in rng.integers(len(members), size=SAMPLES * size)]
    turn = np.repeat(np.arange(len(drawn)), [len(each) for each in drawn])
    rows = people.iloc[np.concatenate(drawn)][list(COLUMNS)].reset_index(drop=True)
    rows = rows.assign(candidate=turn // size, case=rows.index, group=turn)
    if unit == "cluster":
        return mceval.read_results(rows, case="case", cluster="group")
    return mceval.read_results(rows.drop(columns="group"), case="case")


def quantities(unit: str) -> tuple[str, ...]:
    return COLUMNS if unit == "cluster" else COLUMNS[:1]


def coverage(statistic: str, size: int, unit: str) -> float:
    """The share of 95% intervals that hold the truth."""
    values = patients()[list(quantities(unit))]
    true = {"mean": values.mean(), "median": values.median(), "p95": values.quantile(0.95)}
    criteria = [Criterion(name, "min", statistic=statistic) for name in values]
    (low, high), truth = gather(samples(size, unit), criteria).intervals, true[statistic].to_numpy()
    return float(np.mean((low <= truth) & (truth <= high), axis=0).min())


def false_passes(size: int, unit: str) -> float:
    """The share of checks that pass an upper limit on a mean, set at its true value."""
    limits = [Criterion(name, "min", limit=patients()[name].mean()) for name in quantities(unit)]
    evidence = gather(samples(size, unit), limits)
    checks = bounds_of(evidence, evidence.design, evidence.candidates).values()
    passes = [[bound.outcome(0.95) == "pass" for bound in bounds] for bounds in checks]
    return float(np.mean(passes, axis=0).max())


def outlook_bias(protocol: str, trials: int) -> float:
    """By how much the outlook's accuracy is too high, on average."""
    errors = []
    for number in range(trials):
        runs, truth, _ = PROTOCOLS[protocol][0](HELD_OUT, number, np.random.default_rng(number))
        table = runs[["candidate", "run", "n_train", "n_test", "accuracy"]]
        decision = mceval.decide(table, Criterion("accuracy", "max", range=(0, 1)), draws=DRAWS)
        true = truth.droplevel("dataset").loc[list(decision.pick)].mean()
        errors.append(decision.outlook.cef - (true.tpr + 1 - true.fpr) / 2)
    return float(np.mean(errors))


def broken_picks() -> float:
    """How often the pick of two learners, by TPR with no range, needlessly breaks a limit."""
    broken = []
    for number in range(3 * TRIALS):
        rng = np.random.default_rng(number)
        runs, truth, _ = resampled(bakeoffs, "holdout", candidates=2)(HELD_OUT, number, rng)
        limit = rng.uniform(0, 0.7)
        criteria = [Criterion("tpr", "max"), Criterion("fpr", "min", 0, limit=limit)]
        if (qualifies := truth.droplevel("dataset").fpr <= limit).sum() == 1:
            pick = mceval.decide(runs[SEEN], criteria, draws=DRAWS).pick
            broken.append(1 - qualifies[list(pick)].mean() if pick else 0)
    return float(np.mean(broken))


SEARCH = partial(outlook_bias, "5-fold, 300 settings", 72)
BAKEOFF = partial(outlook_bias, PAPER, TRIALS)
# The constant, its value when it is switched off, and what it is measured by.
ABLATIONS = [
    ("estimates.distributions.STRETCH", 0, partial(coverage, "mean", 20, "case")),
    ("estimates.distributions.TAIL", 1, partial(coverage, "p95", 20, "case")),
    ("estimates.sample.UNEVEN", 0, partial(coverage, "mean", 30, "cluster")),
    ("estimates.statistics.percentile.MIDDLE", 0, partial(coverage, "median", 30, "cluster")),
    ("decision.checking.bounds.WARY", 0, partial(false_passes, 50, "case")),
    ("decision.checking.bounds.CLUSTER_WARY", 0, partial(false_passes, 30, "cluster")),
    ("decision.optimism.ADDED", 1, SEARCH),
    ("decision.optimism.ADDED", 1, BAKEOFF),
    ("decision.optimism.FEW", 0, BAKEOFF),
    ("decision.optimism.FEW", np.inf, SEARCH),
    ("decision.pick.LONG_SHOT", 0, partial(broken_picks)),
]


def ablation(constant: str, off: float, measure: partial) -> dict:
    with patch(f"mceval.{constant}", off):
        without = measure()
    what = " ".join(map(str, [measure.func.__name__, *measure.args]))
    return {
        "constant": constant,
        "off": off,
        "measure": what,
        "with": measure(),
        "without": without,
    }


def main() -> None:
    found = pd.DataFrame([ablation(*each) for each in ABLATIONS]).round(4)
    write_atomically(OUT / "constants.csv", found.to_csv(index=False, lineterminator="\n"))
    print(found.to_string(index=False))


if __name__ == "__main__":
    main()
