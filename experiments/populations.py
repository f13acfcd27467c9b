"""Real experiments whose truth is known.

A population is a real data set. An experiment draws a small balanced sample of it, and runs a
protocol on that sample alone. Every model is then also tested on the rest of the population. A
learner's true rates are its rates on the rest, averaged over all the samples.

The method was developed on some populations. The others are only reported on: nothing may be tuned
on them, though a constant that does not help there must go.

The fits are slow, so they are kept in build/.
"""

import pickle
from functools import cache

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed
from sklearn import config_context, datasets
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from statsmodels.datasets import anes96, fair, randhie

from experiments.licences import licences

kept = Memory("build/calibration", verbose=0).cache

DEVELOPMENT = ("tumours", "diabetes", "digits", "licences")
HELD_OUT = ("voters", "affairs", "patients")
LEARNERS = {
    "stump": DecisionTreeClassifier(max_depth=1, random_state=0),
    "small tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "tree": DecisionTreeClassifier(random_state=0),
    "naive Bayes": GaussianNB(var_smoothing=1e-2),
    "5 neighbours": KNeighborsClassifier(algorithm="brute"),
    "logistic": LogisticRegression(max_iter=500),
    "discriminant": LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3),
    "SVM": SVC(),
    "forest": RandomForestClassifier(10, random_state=0),
}
READABLE = ("stump", "small tree", "tree")
SPLITTERS = {
    "holdout": StratifiedShuffleSplit(10, test_size=0.34, random_state=0),
    "10-fold": StratifiedKFold(10),
    "5-fold": StratifiedKFold(5),
}


@cache
def population(name):
    """Features and labels. Scaling and the vocabulary use no label, and are the same for all."""
    if name == "licences":
        corpus = licences()
        words = CountVectorizer(binary=True, max_features=150, max_df=0.7).fit_transform(
            corpus.text
        )
        return scale(words.toarray().astype(float)), corpus.restrictive.to_numpy()
    if name in HELD_OUT:
        survey = {"voters": anes96, "affairs": fair, "patients": randhie}[name].load_pandas().data
        outcome = {"voters": "vote", "affairs": "affairs", "patients": "mdvis"}[name]
        return scale(survey.drop(columns=outcome)), (survey[outcome] > 0).to_numpy()
    load, is_positive = {
        "tumours": (datasets.load_breast_cancer, lambda y: y == 0),
        "diabetes": (datasets.load_diabetes, lambda y: y > np.median(y)),
        "digits": (datasets.load_digits, lambda y: y >= 5),
    }[name]
    x, y = load(return_X_y=True)
    return scale(x), is_positive(y)


def experiment(x, y, learners, splitter, cases, seed):
    """One sample's runs, with each model's rates on the rest of the population beside them."""
    rng = np.random.default_rng(seed)
    halves = [rng.choice(np.flatnonzero(y == label), cases // 2, False) for label in (True, False)]
    sample = rng.permutation(np.concatenate(halves))
    rest = np.setdiff1d(np.arange(len(y)), sample)
    rows = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for run, split in enumerate(splitter.split(sample, y[sample])):
            train, test = (sample[part] for part in split)
            unseen = np.concatenate([test, rng.permutation(rest)[:300]])
            for name, learner in learners.items():
                model = clone(learner).fit(x[train], y[train])
                cells = 2 * y[unseen] + model.predict(x[unseen])
                tested, others = (np.bincount(c, minlength=4) for c in np.split(cells, [len(test)]))
                rates = others[3] / others[2:].sum(), others[1] / others[:2].sum()
                size = len(pickle.dumps(model)) / 1000
                rows.append((name, run, len(train), len(test), *tested, size, *rates))
    counts = ["n_train", "n_test", "tn", "fp", "fn", "tp", "size_kb"]
    return pd.DataFrame(rows, columns=["candidate", "run", *counts, "rest_tpr", "rest_fpr"])


def repeat(x, y, learners, protocol, cases, seeds):
    """Many experiments in one table, told apart by `sample`."""
    work = (delayed(experiment)(x, y, learners, SPLITTERS[protocol], cases, s) for s in seeds)
    runs = pd.concat(Parallel(n_jobs=-1)(work), keys=range(len(seeds)), names=["sample"])
    runs = runs.reset_index("sample").reset_index(drop=True)
    return runs.assign(
        accuracy=(runs.tp + runs.tn) / runs.n_test,
        tpr=runs.tp / (runs.tp + runs.fn),
        fpr=runs.fp / (runs.fp + runs.tn),
        readable=runs.candidate.isin(READABLE).astype(float),
    )


@kept
def bakeoffs(name, protocol):
    """Nine learners on 150 samples of 100 cases."""
    return repeat(*population(name), LEARNERS, protocol, 100, range(150))


@kept
def searches(name):
    """A random search of 300 settings, by 5-fold cross-validation on 24 samples of 150 cases."""
    rng, settings = np.random.default_rng(0), {}
    x, y = population(name)
    for number in range(300):
        if number % 3:
            depth, leaf = rng.integers(2, 12), rng.integers(1, 12)
            options = {"max_depth": depth, "min_samples_leaf": leaf, "random_state": number}
            setting = DecisionTreeClassifier(max_features=rng.uniform(0.2, 0.9), **options)
        else:
            setting = SVC(C=10 ** rng.uniform(-1, 3), gamma=10 ** rng.uniform(-2, 1) / x.shape[1])
        settings[f"{type(setting).__name__} {number}"] = setting
    return repeat(x, y, settings, "5-fold", 150, range(24))


@kept
def tasks(name):
    """Fifteen data sets, each a random third of a population's features: 8 samples of each."""
    (x, y), rng = population(name), np.random.default_rng(0)
    parts = []
    for number in range(15):
        columns = rng.choice(x.shape[1], x.shape[1] // 3, replace=False)
        runs = repeat(x[:, columns], y, LEARNERS, "5-fold", 100, range(8 * number, 8 * number + 8))
        parts.append(runs.assign(dataset=f"{name} {number}"))
    return pd.concat(parts, ignore_index=True)
