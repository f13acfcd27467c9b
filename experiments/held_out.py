"""How often a learner that gives no warning truly breaks a limit.

It prints the figures in docs/calibration.md. Run it as `python -m experiments.held_out`.
"""

import argparse
import time
import warnings
from itertools import product

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import recall_score

from experiments.network import FOLDER
from experiments.populations import population
from mceval import read_criteria
from mceval.classifiers import CEFNetClassifier
from mceval.classifiers.rules import CEFRuleClassifier

POPULATIONS, REQUIREMENTS = ("tumours", "diabetes", "digits"), ("paper", "screening")
SIZE, SAMPLES = 200, 12


def trial(name, requirements, seed):
    """A row for each learner with and without the check, trained on one balanced sample."""
    X, y = population(name)
    rng = np.random.default_rng(seed)
    halves = [rng.choice(np.flatnonzero(y == label), SIZE // 2, False) for label in (True, False)]
    sample = rng.permutation(np.concatenate(halves))
    rest = np.setdiff1d(np.arange(len(y)), sample)
    needs = read_criteria(FOLDER / f"{requirements}.toml")
    learners = {"network": CEFNetClassifier(needs[:2]), "rules": CEFRuleClassifier(needs)}
    for (learner, model), checked in product(learners.items(), (False, True)):
        model.set_params(check_held_out=checked, random_state=seed)
        start = time.process_time()
        with warnings.catch_warnings(record=True, action="always") as caught:
            model.fit(X[sample], y[sample])
        seconds = time.process_time() - start
        says = model.predict(X[rest])
        tpr, fpr = recall_score(y[rest], says), recall_score(~y[rest], says)
        yield {
            "population": name,
            "learner": learner,
            "checked": checked,
            "warned": any(each.category is ConvergenceWarning for each in caught),
            "broke": tpr < needs[0].limit or fpr > needs[1].limit,
            "seconds": seconds,
        }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.held_out", description=__doc__)
    parser.parse_args()
    settings = product(POPULATIONS, REQUIREMENTS, range(SAMPLES))
    fits = pd.DataFrame(row for setting in settings for row in trial(*setting))
    print(fits.groupby(["learner", "checked", "warned"])["broke"].agg(fits="size", broke="sum"))
    print(fits.groupby(["learner", "checked"])["seconds"].mean().round(2))


if __name__ == "__main__":
    main()
