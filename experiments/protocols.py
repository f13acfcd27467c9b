"""The protocols on which the advice is judged, each put together from the populations' runs."""

from functools import cache

import numpy as np
import pandas as pd

from experiments.populations import bakeoffs, searches, tasks


@cache
def experiments(source, name, *protocol):
    """A population's runs by sample, and each candidate's true rates on each data set."""
    runs = source(name, *protocol)
    runs = runs if "dataset" in runs else runs.assign(dataset=name)
    rates = runs.groupby(["dataset", "candidate"])[
        ["rest_tpr", "rest_fpr", "readable", "size_kb"]
    ].mean()
    return [rows for _, rows in runs.groupby(["dataset", "sample"])], rates.rename(
        columns=_without_rest
    )


def _without_rest(column):
    return column.removeprefix("rest_")


# Each protocol gives the runs of one trial, the truth, and the design to state, if any.


def resampled(source, *protocol, candidates=None):
    def draw(populations, number, rng):
        samples, truth = experiments(source, populations[number % len(populations)], *protocol)
        runs = samples[number // len(populations) % len(samples)]
        kept = rng.permutation(runs.candidate.unique())[:candidates]
        truth = truth[truth.index.isin(kept, level="candidate")]
        return runs[runs.candidate.isin(kept)], truth, None

    return draw


def fresh_samples(design):
    """Ten runs, each on a sample of its own. If they are independent, each candidate's differ."""

    def draw(populations, number, rng):
        samples, truth = experiments(bakeoffs, populations[number % len(populations)], "holdout")
        names, order = samples[0].candidate.unique(), rng.permutation(len(samples))
        size = 10 * (len(names) if design == "independent" else 1)
        runs = pd.concat(samples[i] for i in order[:size])
        runs = runs[runs.run == rng.integers(10)].assign(run=lambda rows: rows["sample"])
        if design == "independent":
            owner = dict(zip(order[:size], np.repeat(names, 10), strict=True))
            runs = runs[runs.candidate == runs.run.map(owner)]
        return runs, truth, design

    return draw


def datasets(count):
    """Some of the data sets, 15 from each population. The truth is the mean over all of them."""

    def draw(populations, number, rng):
        parts = [experiments(tasks, name) for name in populations]
        samples = [rows for own, _ in parts for rows in own]
        truth = pd.concat(rates for _, rates in parts)
        each = len(samples) // len(truth.index.unique("dataset"))
        chosen = rng.choice(len(samples) // each, count, replace=False)
        return pd.concat(samples[each * i + rng.integers(each)] for i in chosen), truth, None

    return draw


# Each with its number of trials.
PROTOCOLS = {
    "10 × 66/34, 9 learners": (resampled(bakeoffs, "holdout"), 900),
    "10 × 66/34, 3 learners": (resampled(bakeoffs, "holdout", candidates=3), 450),
    "10-fold, 9 learners": (resampled(bakeoffs, "10-fold"), 450),
    "5-fold, 300 settings": (resampled(searches), 144),
    "10 paired runs": (fresh_samples("paired"), 450),
    "10 independent runs": (fresh_samples("independent"), 450),
    **{
        f"{count} data sets": (datasets(count), 300 if count < 30 else 75)
        for count in (3, 5, 10, 30)
    },
}
