"""Does the advice of `decide` come true? Real experiments, judged by the rest of the population.

Each trial draws a real experiment (see protocols.py) and a set of requirements: the paper's weights
on TPR and FPR, in half of the trials its weight on a readable model too, and the model's size as a
cost. The limits are drawn blind, without a look at the truth.

One stress case ties the limits to the candidates' true median rates, has no cost, and draws again
if nobody truly qualifies. The summaries go to data/calibration.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import mceval
from experiments.populations import DEVELOPMENT, HELD_OUT, bakeoffs, searches, tasks
from experiments.protocols import PROTOCOLS, experiments
from mceval import Criterion
from mceval.base.files import write_atomically

OUT = Path("data/calibration")
DRAWS = 1_000
KINDS = {"held out": HELD_OUT, "development": DEVELOPMENT}
SLACK = {"tight": (-0.02, 0.03), "near": (0.03, 0.10), "loose": (0.15, 0.25)}
SEEN = ["candidate", "run", "n_train", "n_test", "tp", "fp", "tn", "fn", "tpr", "fpr"]
SEEN += ["readable", "size_kb"]
PAPER, LARGEST = "10 × 66/34, 9 learners", 200  # kB
BINS = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]


def requirements(truth, limits, rng):
    """The criteria, with limits that are "blind" or of a kind in `SLACK`."""
    readable = Criterion("readable", "max", rng.integers(2), (0, 1))
    if limits == "blind":
        tpr = Criterion("tpr", "max", 2, (0, 1), rng.uniform(0.3, 1))
        fpr = Criterion("fpr", "min", 3, (0, 1), rng.uniform(0, 0.7))
        size = Criterion("size_kb", "min", 1, (0, LARGEST), LARGEST ** rng.uniform(0.1, 1))
        return [tpr, fpr, readable, size]
    while True:
        slack = rng.uniform(*SLACK[limits], 2) * [-1, 1]
        floor, ceiling = np.clip(truth[["tpr", "fpr"]].median() + slack, 0.01, 0.99)
        if ((truth.tpr >= floor) & (truth.fpr <= ceiling)).any():
            tpr = Criterion("tpr", "max", 2, (0, 1), floor)
            return [tpr, Criterion("fpr", "min", 3, (0, 1), ceiling), readable]


def within_limits(values, criteria):
    limited = [c for c in criteria if c.limit is not None]
    return np.all([c.sign * values[c.name] >= c.sign * c.limit for c in limited], axis=0)


def true_scores(truth, criteria):
    """Each candidate's true CEF, and its true chance to qualify on a data set; without mceval."""
    merits = [truth[c.name] / c.range[1] for c in criteria]
    merits = [m if c.goal == "max" else 1 - m for m, c in zip(merits, criteria, strict=True)]
    cef = np.average(merits, axis=0, weights=[c.weight for c in criteria])
    qualifies = within_limits(truth, criteria)
    true = pd.DataFrame({"cef": cef * qualifies, "qualifies": qualifies}, truth.index)
    return true.groupby("candidate").mean()


def trial(protocol, populations, limits, number):
    """How each rule fared, and each probability that was stated beside what came true."""
    rng = np.random.default_rng([number, *limits.encode()])
    runs, truth, design = PROTOCOLS[protocol][0](KINDS[populations], number, rng)
    criteria = requirements(truth, limits, rng)
    decision = mceval.decide(runs[["dataset", *SEEN]], criteria, design=design, draws=DRAWS)
    frame, true = decision.to_frame(), true_scores(truth, criteria)
    accuracy = runs.groupby("candidate").accuracy.mean()[frame.index]
    within = accuracy[within_limits(decision.means(), criteria)]
    true, top = true.loc[frame.index], true.cef.max()
    is_best = (top > 0) * (true.cef == top) / (true.cef == top).sum()
    rules = {"pick": decision.pick, "best": decision.best, "accuracy": [accuracy.idxmax()]}
    rules["within"] = within.nlargest(1).index
    labels = {"protocol": protocol, "populations": populations, "limits": limits}
    row = labels | {"somebody_qualifies": float(top > 0)}
    for rule, names in rules.items():
        chosen = true.loc[list(names)].mean().fillna({"cef": 0, "qualifies": 1})  # nobody scores 0
        row |= {f"loss_{rule}": top - chosen.cef, f"breaks_{rule}": 1 - chosen.qualifies}
    if decision.best:
        seen = decision.means().loc[decision.best[0]]
        row["margin_best"] = min(c.sign * (seen[c.name] - c.limit) for c in criteria[:2])
    held = true.cef.between(frame.cef_low - 1e-9, frame.cef_high + 1e-9)
    row |= {"interval_holds": held.mean(), "shortlist_size": len(decision.shortlist)}
    if top > 0:
        row["shortlist_holds"] = is_best[list(decision.shortlist)].sum()
    if outlook := decision.outlook:
        name = frame.p_feasible[list(decision.pick)].idxmin()
        own, (low, high) = true.loc[name], outlook.cef_interval
        rates = truth.xs(name, level="candidate").mean()
        seen, promised = decision.means().loc[name], pd.Series(outlook.means)
        row |= {
            "loss_stated": frame.expected_loss[name],
            "outlook_holds": float(low - 1e-9 <= own.cef <= high + 1e-9),
            "outlook_error": outlook.cef - own.cef,
            "outlook_feasible": outlook.p_feasible,
            "truly_feasible": own.qualifies,
            "observed_too_good": _balanced(seen) - _balanced(rates),
            "outlook_too_good": _balanced(promised) - _balanced(rates),
        }
    stated = {"p_best": (frame.p_best, is_best), "p_feasible": (frame.p_feasible, true.qualifies)}
    pairs = {key: pd.DataFrame({"stated": p, "true": t}) for key, (p, t) in stated.items()}
    return row, pd.concat(pairs, names=["probability"]).assign(**labels)


def _balanced(rates):
    return (rates.tpr + 1 - rates.fpr) / 2


def perfect_rates():
    """Where a learner's TPR or FPR is perfect in every run, does its interval hold the truth?"""
    dropped = {"the counts": [], "n_test": SEEN[4:8], "neither": SEEN[2:8]}
    for protocol, test_fraction, names in (
        ("holdout", 0.34, DEVELOPMENT),
        ("10-fold", 0.1, HELD_OUT),
    ):
        for name in names:
            samples, truth = experiments(bakeoffs, name, protocol)
            for (_, learner), runs in pd.concat(samples).groupby(["sample", "candidate"]):
                for rate, goal, misses in (("tpr", "max", "fn"), ("fpr", "min", "fp")):
                    true = abs((goal == "min") - truth.loc[(name, learner), rate])
                    for given, columns in () if runs[misses].any() else dropped.items():
                        table = runs[SEEN].drop(columns=columns)
                        criterion = Criterion(rate, goal, range=(0, 1))
                        options = {"test_fraction": test_fraction, "draws": DRAWS}
                        low, high = mceval.decide(table, criterion, **options).outlook.cef_interval
                        yield {"given": given, "interval_holds": low <= true <= high}


def searches_by_accuracy():
    """The most accurate of all settings, and of the trees alone, which truly differ less.

    Then the same with a limit that few settings truly meet: a point below the truly best.
    """
    accuracy = Criterion("accuracy", "max", range=(0, 1))
    for name in HELD_OUT:
        samples, truth = experiments(searches, name)
        true = _balanced(truth.loc[name])
        for runs in samples:
            for kept in (runs, runs[runs.candidate.str.startswith("DecisionTree")]):
                table = kept[["candidate", "run", "accuracy"]].rename(columns={"run": "fold"})
                decision = mceval.decide(table, accuracy, draws=DRAWS)
                pick, (low, high) = decision.pick[0], decision.outlook.cef_interval
                limit = true[decision.means().index].max() - 0.01
                strict = mceval.decide(table, replace(accuracy, limit=limit), draws=DRAWS)
                promise = strict.outlook and {
                    "p_feasible": strict.to_frame().p_feasible[strict.pick[0]],
                    "outlook_feasible": strict.outlook.p_feasible,
                    "truly_feasible": float(true[strict.pick[0]] >= limit),
                }
                yield {
                    "settings": len(decision.means()),
                    "population": name,
                    "observed_too_good": decision.means().accuracy[pick] - true[pick],
                    "outlook_too_good": decision.outlook.cef - true[pick],
                    "interval_holds": low <= true[pick] <= high,
                } | (promise or {})


def summary(table, keys):
    groups = table.groupby(keys, sort=False, observed=True)
    return groups.size().to_frame("count").join(groups.mean(numeric_only=True)).round(4)


def measure():
    settings = [
        (protocol, "held out", "blind", count) for protocol, (_, count) in PROTOCOLS.items()
    ]
    settings += [(PAPER, "development", limits, 600) for limits in ("blind", *SLACK)]
    work = (delayed(trial)(*each, number) for *each, count in settings for number in range(count))
    # The default backend takes the workers' cache of runs for a leak, and keeps restarting them.
    rows, stated = zip(*Parallel(n_jobs=-1, backend="multiprocessing")(work), strict=True)
    stated = pd.concat(stated).reset_index()
    stated["up_to"] = pd.cut(stated.stated, BINS, labels=BINS[1:], include_lowest=True)
    trials = pd.DataFrame(rows)
    keys = ["protocol", "populations", "limits"]
    paper = trials[trials.protocol == PAPER].set_index(keys[1:])
    return {
        "trials": paper.filter(regex="_(pick|best|accuracy|within|qualifies)$").round(4),
        "advice": summary(trials.drop(columns="margin_best"), keys),
        "probabilities": summary(stated, ["probability", *keys, "up_to"]).sort_index(),
    }


def main():
    for name in DEVELOPMENT:  # here, so that the workers only read them
        bakeoffs(name, "holdout")
    for name in HELD_OUT:
        bakeoffs(name, "holdout"), bakeoffs(name, "10-fold"), searches(name), tasks(name)
    tables = measure()
    tables["perfect"] = summary(pd.DataFrame(perfect_rates()), "given")
    tables["search"] = summary(pd.DataFrame(searches_by_accuracy()), ["settings", "population"])
    for name, table in tables.items():
        write_atomically(OUT / f"{name}.csv", table.to_csv(lineterminator="\n"))
        print(f"Wrote {OUT / name}.csv")


if __name__ == "__main__":
    main()
