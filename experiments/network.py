"""Train networks and rules on small samples of real populations, and test them on the rest.

It writes data/objective/populations.csv, whose README gives the protocol. Run it as `make network`.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from experiments.populations import DEVELOPMENT, population
from mceval import read_criteria
from mceval.base.files import write_atomically
from mceval.classifiers import CEFNetClassifier
from mceval.classifiers.aims import bind, cells, rates
from mceval.classifiers.network.layers import Network
from mceval.classifiers.network.training import RANGES, log_likelihood
from mceval.classifiers.rules import CEFRuleClassifier
from mceval.classifiers.rules.objective import fitness
from mceval.classifiers.safety import FOLDS
from mceval.estimates.binomial import upper_bound

FOLDER = Path(__file__).parent.parent / "data" / "objective"
SAMPLES, CONFIDENCE = 12, 0.9
ALPHAS = (25, 5, 1, 0.2)  # of equally good ones, the first wins
# A population, the size of its samples, and the requirements.
SETTINGS = [(name, 200, ("paper", "screening")) for name in DEVELOPMENT]
SETTINGS += [("licences", 600, ("screening",))]


def cross_entropy_network(X, y, alpha, seed):
    """CEFNetClassifier's layers, first weights, penalty, optimizer and steps, on the usual loss."""

    twin = CEFNetClassifier()
    first = np.random.RandomState(np.random.RandomState(seed).randint(2**31 - 1))
    network = Network.untrained(X, twin.n_hidden, first)
    return network.climb(X, log_likelihood(y, np.full(len(y), 1 / len(y))), alpha, twin.max_iter)[0]


def judge(y, says, scale, confidence=None):
    """The fitness of each row of predictions. With a confidence, limits apply to the bounds."""
    says = np.atleast_2d(says)
    missed, alarms = (~says[:, y]).sum(axis=1), says[:, ~y].sum(axis=1)
    values = np.column_stack([1 - missed / y.sum(), alarms / (~y).sum()])
    if confidence is None:
        return fitness(values, scale)
    tpr = 1 - upper_bound(missed, y.sum(), confidence)
    bounds = np.column_stack([tpr, upper_bound(alarms, (~y).sum(), confidence)])
    return np.where(scale.qualifies(bounds), fitness(values, scale), -scale.shortfall(bounds))


def best_threshold(y, scores, scale, confidence=None):
    """The fittest threshold between two held-out scores, the middle one of equals; its fitness."""
    levels = np.unique(scores)
    thresholds = (levels[1:] + levels[:-1]) / 2 if len(levels) > 1 else levels
    found = judge(y, scores > thresholds[:, None], scale, confidence)
    best = np.flatnonzero(found == found.max())
    return thresholds[best[len(best) // 2]], found.max()


def cross_entropy_rivals(X, y, held_out, scale, seed):
    """Each as its name, what predicts, its alpha, and whether it says that its limits are shown."""

    def cut(alpha, threshold):
        network = cross_entropy_network(X, y, alpha, seed)
        return lambda examples: network.scores(examples) > threshold

    alpha = max(ALPHAS, key=lambda a: judge(y, held_out[a] > 0, scale)[0])
    yield "cross-entropy", cut(alpha, 0), alpha, None
    alpha = max(ALPHAS, key=lambda a: best_threshold(y, held_out[a], scale)[1])
    yield "threshold", cut(alpha, best_threshold(y, held_out[alpha], scale)[0]), alpha, None
    threshold, found = best_threshold(y, held_out[alpha], scale, CONFIDENCE)
    yield "threshold, distance", cut(alpha, threshold), alpha, found > 0


def with_and_without(name, learner, X, y):
    alpha = getattr(learner, "alpha", None)
    yield name, clone(learner).fit(X, y).predict, alpha, None
    careful = clone(learner).set_params(confidence=CONFIDENCE).fit(X, y)
    yield f"{name}, distance", careful.predict, alpha, careful.safety_.shown.all()


def contenders(X, y, held_out, splits, requirements, seed):
    needs = read_criteria(FOLDER / f"{requirements}.toml")
    scale = bind(needs[:2], RANGES)  # TPR and FPR: a network has no conditions
    yield from cross_entropy_rivals(X, y, held_out, scale, seed)
    options = {"check_held_out": False, "random_state": seed}  # the trial has the truth to judge by
    networks = [CEFNetClassifier(needs[:2], alpha=a, **options) for a in ALPHAS]
    network = max(networks, key=lambda n: judge(y, cross_val_predict(n, X, y, cv=splits), scale)[0])
    yield from with_and_without("CEF network", network, X, y)
    yield from with_and_without("CEF rules", CEFRuleClassifier(needs, **options), X, y)


def trial(features, labels, size, requirements, seed):
    """Every contender's rates on one balanced sample, and on the rest of the population."""
    rng = np.random.default_rng(seed)
    halves = [rng.choice(np.flatnonzero(labels == k), size // 2, False) for k in (True, False)]
    sample = rng.permutation(np.concatenate(halves))
    rest = np.setdiff1d(np.arange(len(labels)), sample)
    X, y = features[sample], labels[sample]
    splits = list(StratifiedKFold(FOLDS).split(X, y))
    held_out = {alpha: np.empty(size) for alpha in ALPHAS}
    for alpha, scores in held_out.items():
        for train, test in splits:
            scores[test] = cross_entropy_network(X[train], y[train], alpha, seed).scores(X[test])
    rows = []
    with warnings.catch_warnings():
        # A learner that doubts its limits still hands in its nearest miss; `shown` records it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for needs in requirements:
            for name, predict, alpha, shown in contenders(X, y, held_out, splits, needs, seed):
                says = predict(features)
                own, true = (rates(cells(labels[part], says[part])) for part in (sample, rest))
                found = own["tpr"], own["fpr"], true["tpr"], true["fpr"]
                rows.append((size, needs, seed, name, alpha, shown, *np.round(found, 6)))
    keys = ["size", "requirements", "sample", "candidate", "alpha", "shown"]
    return pd.DataFrame(rows, columns=[*keys, "train_tpr", "train_fpr", "tpr", "fpr"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.network", description=__doc__)
    parser.add_argument("--out", type=Path, default=FOLDER, help="output folder")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; by default one a core")
    options, tables = parser.parse_args(), []
    for place, (name, size, requirements) in enumerate(SETTINGS):
        seeds = range(100 * place, 100 * place + SAMPLES)
        work = (delayed(trial)(*population(name), size, requirements, seed) for seed in seeds)
        tables.append(pd.concat(Parallel(n_jobs=options.jobs)(work)))
        tables[-1].insert(0, "population", name)
        print(f"Finished {name}, samples of {size}", flush=True)
    table, path = pd.concat(tables), options.out / "populations.csv"
    write_atomically(path, table.to_csv(index=False, lineterminator="\n"))
    print(f"Wrote {len(table):,} rows to {path}")


if __name__ == "__main__":
    main()
