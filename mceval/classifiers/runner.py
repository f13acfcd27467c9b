"""The experiment runner: estimators, data sets and a splitter in; the results table out."""

import json
import warnings
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from sklearn.utils import get_tags

from mceval.base.checks import whole
from mceval.base.errors import InputError
from mceval.base.files import PathLike
from mceval.base.identity import Describer, digest
from mceval.base.journal import Progress, run_tasks
from mceval.base.journal_folder import read_journal, saved_description
from mceval.base.words import counted, listing
from mceval.classifiers.candidates import as_candidates
from mceval.classifiers.columns import COSTS, COUNTS, FAILURE, RATES, bind_scorers, name_scorers
from mceval.classifiers.datasets import SplitData, as_datasets
from mceval.classifiers.measure import Protocol, measure
from mceval.classifiers.metrics import Payoffs, check_payoffs
from mceval.classifiers.migration import in_terms_of
from mceval.results.table import metrics_of

Data = Mapping[str, SplitData]


def run_experiment(
    candidates: Any,
    datasets: Any,
    *,
    cv: Any = 5,
    scoring: Any = None,
    pos_label: Any = None,
    payoffs: Payoffs | None = None,
    seed: int = 0,
    folder: PathLike | None = None,
    n_jobs: int | None = None,
    progress: Progress = True,
) -> pd.DataFrame:
    """Fit and test every candidate on the same splits of every data set.

    Times aside, the table is the same with any number of workers, and however often the run was
    interrupted. A candidate that raises gets a row with its message, and the rest go on.

    Args:
        candidates: scikit-learn estimators, in a dict by name or in a list. Put preprocessing
            in a ``Pipeline``, so that it is fitted on the training part only.
        datasets: A dict by name, or just one. Each is ``(X, y)``, a ``Dataset``, or what a
            scikit-learn loader returns.
        cv: A splitter, a number of folds or (train, test) pairs, as for ``cross_validate``.
        scoring: A name, a list of names or a dict of scorers, as for ``cross_validate``. By
            default accuracy, or r2 for regressors. A negated loss is turned back unless its
            column's name starts with ``neg_``.
        pos_label: The positive class. It is 1 where the labels are 0 and 1 or −1 and 1, and
            must be stated for any other two. With more classes and none stated, TPR and FPR are
            means over the classes.
        payoffs: The value of each outcome. Adds the column ``expected_value``.
        seed: Seeds the splitter and each estimator whose ``random_state`` is None.
        folder: Where to save each row as it finishes. The same call resumes from there.
        n_jobs: The number of workers; −1 is one for each core. None follows
            ``joblib.parallel_config``, which can also name Dask as the backend.
        progress: True for a bar on standard error, False for none, or a function to call with
            the number of finished rows and their total.

    Returns:
        The results table: ``candidate``, ``dataset``, ``run``, ``fold`` (not for holdouts), the
        scorers, ``tpr``, ``fpr``, ``expected_value``, ``fit_time`` and ``predict_time`` in
        seconds, ``model_size`` in bytes, the counts ``tp``, ``fp``, ``tn`` and ``fn``,
        ``n_train``, ``n_test``, and ``failure``, which is empty unless something raised.
        Remarks on it are in ``attrs["notes"]``.

    Raises:
        InputError: An argument is unusable, or the folder holds another experiment.
    """
    seed = whole("seed", seed, 0, 2**32 - 1)
    entrants = as_candidates(candidates)
    classifying = any(get_tags(e).estimator_type in ("classifier", None) for e in entrants.values())
    data = as_datasets(datasets, cv, pos_label, classifying, seed)
    scorers = name_scorers(("accuracy" if classifying else "r2") if scoring is None else scoring)
    protocols = _protocols(data, scorers, payoffs)
    description: dict[str, Any] = {}
    if folder is not None:
        describe = partial(_describe, entrants, data, scorers, payoffs, seed)
        unnamed = not isinstance(candidates, Mapping)
        description = in_terms_of(saved_description(folder), describe, unnamed)
        entrants = dict(zip(description["candidates"], entrants.values(), strict=True))
    tasks = dict(_tasks(entrants, data, protocols, seed))
    with warnings.catch_warnings():
        # scikit-learn's networks swallow Ctrl-C, and a half-trained one would be saved as finished.
        warnings.filterwarnings("error", "Training interrupted by user")
        table = run_tasks(
            measure, tasks, description=description, folder=folder, n_jobs=n_jobs, progress=progress
        )
    table.attrs["notes"] = (*_design_notes(data, protocols), *_gap_notes(table))
    return table


def read_saved_runs(folder: PathLike) -> pd.DataFrame:
    """The rows that an experiment has saved so far. It may still be running.

    Args:
        folder: The folder that was given to ``run_experiment``.

    Returns:
        The results table. If it is unfinished, a note in ``attrs["notes"]`` says so.
    """
    description, table = read_journal(folder)
    notes = list(_gap_notes(table)) if FAILURE in table else []
    if "splits" in description:
        planned = len(description["candidates"]) * sum(
            splits["count"] for splits in description["splits"].values()
        )
        if len(table) < planned:
            notes.insert(0, f"The experiment is unfinished: {len(table):,} of {planned:,} rows.")
    table.attrs["notes"] = tuple(notes)
    return table


def _protocols(
    data: Data, scorers: Mapping[str, Any], payoffs: Payoffs | None
) -> dict[str, Protocol]:
    """Every data set gets the same columns."""
    columns = list(scorers)
    if any(each.classes for each in data.values()):
        columns += RATES
    unclear = [repr(name) for name, each in data.items() if each.pos_label is None]
    if payoffs is not None:
        check_payoffs(payoffs)
        if unclear:
            raise InputError(f"Payoffs need a positive class. Give {listing(unclear)} a pos_label.")
        columns.append("expected_value")
    columns += COSTS
    if len(unclear) < len(data) and not any(name.casefold() in COUNTS for name in scorers):
        columns += COUNTS
    shared = (columns, payoffs, sklearn.get_config())
    return {
        name: Protocol(bind_scorers(scorers, each.pos_label), each.classes, each.pos_label, *shared)
        for name, each in data.items()
    }


def _tasks(
    candidates: Mapping[str, Any], data: Data, protocols: Mapping[str, Protocol], seed: int
) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Split by split, so that an unfinished run has the same splits for nearly all candidates."""
    for name, dataset in data.items():
        # Not by position, so that a data set's numbers do not depend on which others are run.
        stream = np.random.default_rng([seed, zlib.crc32(name.encode())])
        for split in dataset.splits:
            split_seed = int(stream.integers(2**31))
            for label, candidate in candidates.items():
                keys = {"candidate": label, "dataset": name, **split.keys}
                work = (keys, candidate, dataset.X, dataset.y, split, split_seed, protocols[name])
                yield json.dumps(list(keys.values())), work


def _describe(
    candidates: Mapping[str, Any],
    data: Data,
    scorers: Mapping[str, Any],
    payoffs: Payoffs | None,
    seed: int,
    describe: Describer,
) -> dict[str, Any]:
    description = {
        "candidates": {name: describe(each) for name, each in candidates.items()},
        "data sets": {
            name: describe({"X": each.X, "y": each.y, "pos_label": each.pos_label})
            for name, each in data.items()
        },
        "splits": {
            name: {
                "count": len(each.splits),
                "digest": digest([describe([s.keys, s.test, s.train]) for s in each.splits]),
            }
            for name, each in data.items()
        },
        "scorers": describe(scorers),
        "payoffs": payoffs and {name: float(value) for name, value in vars(payoffs).items()},
        "seed": seed,
        "transform_output": sklearn.get_config()["transform_output"],
    }
    return description | {"libraries": {"sklearn": sklearn.__version__, **describe.libraries}}


def _design_notes(data: Data, protocols: Mapping[str, Protocol]) -> Iterator[str]:
    if averaged := [name for name, each in data.items() if each.classes and each.pos_label is None]:
        yield (
            f"On {listing(averaged)}, tpr and fpr are means over the classes of each test set, "
            "each class in turn as the positive one."
        )
    if leaky := [name for name, each in data.items() if any(s.overlaps for s in each.splits)]:
        yield f"On {listing(leaky)}, some test examples are also trained on: scores are too good."
    first = next(iter(protocols.values()))
    if turned := [name for name, scorer in first.scorers.items() if scorer.sign < 0]:
        yield f"scikit-learn's minus sign is undone in {listing(turned)}: lower is better."


def _gap_notes(table: pd.DataFrame) -> Iterator[str]:
    failed = table[FAILURE].to_numpy() != ""
    if failed.any():
        totals = table["candidate"].value_counts().to_dict()
        for name, why in table[failed].groupby("candidate", sort=False)[FAILURE]:
            yield f"{name} failed in {len(why):,} of {counted(totals[name], 'row')}. {why.iloc[0]}"
    reasons = dict.fromkeys(RATES, ": the test set lacks a class")
    reasons["model_size"] = ": the model cannot be pickled"
    for metric in (name for name in metrics_of(table) if name not in COUNTS):
        if count := int(np.isnan(table[metric].to_numpy()[~failed]).sum()):
            yield f"{metric} is undefined in {counted(count, 'row')}{reasons.get(metric, '')}."
