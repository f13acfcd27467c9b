"""`score`: every method on every candidate, each data set alone."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.tolerance import Floats
from mceval.base.words import counted
from mceval.criteria.file import Criteria, load, read_criteria
from mceval.estimates.designs.datasets import FEW_DATASETS
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import gather
from mceval.estimates.threshold import Threshold
from mceval.results.grid import Missing
from mceval.results.read import Source
from mceval.scoring import dea
from mceval.scoring.cef import cef
from mceval.scoring.mf import mf
from mceval.scoring.pareto import pareto
from mceval.scoring.scores import METHODS, Scores
from mceval.scoring.sim import bsim, distances, nbsim, sim

_FORMULAS = {"cef": cef, "mf": mf, "sim": sim, "bsim": bsim, "nbsim": nbsim}


def score(
    results: Source,
    criteria: Criteria,
    *,
    methods: Sequence[str] | str | None = None,
    missing: Missing | None = None,
    returns: dea.Returns = "constant",
    dea_details: bool = False,
    threshold: Threshold = None,
) -> Scores:
    """Score each candidate's mean metrics, and say which limits it breaks.

    Args:
        results: A results table, or anything that `read_results` reads.
        criteria: The path of a criteria file, or some `Criterion` objects.
        methods: Any of cef, mf, sim, bsim, nbsim, dea and pareto. By default all, and then DEA is
            left empty, with a note, where it is undefined.
        missing: What to do about gaps: "error", "drop" or "worst".
        returns: DEA's returns to scale, "constant" or "variable".
        dea_details: Also work out DEA's super-efficiency, weights, peers and slacks.
        threshold: With true labels and scores: the score from which a case counts as positive, or
            "best" for each candidate's best under the criteria.

    Raises:
        InputError: If the results and the criteria do not fit, or a chosen method is undefined.
    """
    asked = [methods] if isinstance(methods, str) else list(methods or [])
    asked = [choose(name, METHODS, "method") for name in asked]
    if returns not in get_args(dea.Returns):
        raise InputError(f'returns is {returns!r}. Choose "constant" or "variable".')
    stated = load(criteria)
    requirements = read_criteria(stated)
    results, options = stated.applied(results, missing=missing, threshold=threshold)
    evidence = gather(results, requirements, as_observed=True, **options)
    return scores_of(evidence, asked, returns, dea_details)


def scores_of(
    evidence: Evidence,
    asked: Sequence[str] = (),
    returns: dea.Returns = "constant",
    dea_details: bool = False,
) -> Scores:
    """The scores of evidence that is assembled already."""
    columns: dict[str, Any] = {}
    notes: list[str] = [*evidence.notes, *evidence.estimate_notes]
    means, scale, details = evidence.means, evidence.scale, None
    for method in dict.fromkeys([*(asked or METHODS), *(["dea"] if dea_details else [])]):
        if method in _FORMULAS:
            columns[method] = _FORMULAS[method](means, scale)
        elif method == "pareto":
            columns[method] = np.array([pareto(gains) for gains in means * scale.sign])
        else:
            try:
                columns[method], details = _dea(evidence, returns, dea_details)
            except InputError as error:
                if asked or dea_details:
                    raise
                columns[method] = np.full(means.shape[:2], np.nan)
                notes.append(str(error))
    notes += _cautions(evidence, columns, details)
    columns["qualifies"] = scale.qualifies(means)
    index = pd.MultiIndex.from_product(
        [evidence.datasets, evidence.candidates], names=["dataset", "candidate"]
    )
    by_dataset = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)
    details = None if details is None else details.set_axis(index)
    return Scores(by_dataset, evidence.violations, details, tuple(notes), evidence)


def _dea(
    evidence: Evidence, returns: dea.Returns, detailed: bool
) -> tuple[Floats, pd.DataFrame | None]:
    names, scale = evidence.candidates, evidence.scale
    scores, details = [], list[dict[str, object]]()
    for dataset, means in zip(evidence.datasets, evidence.means, strict=True):
        try:
            x, y = dea.inputs_and_outputs(means, scale, names)
            scores.append(dea.efficiency(x, y, returns))
            if detailed:
                details += dea.details(x, y, scores[-1], returns, names, scale)
        except InputError as error:
            place = f" on {dataset}" if len(evidence.means) > 1 and np.ptp(scale.sign) else ""
            raise InputError(f"DEA is undefined{place}: {error}") from None
    return np.array(scores), pd.DataFrame(details) if detailed else None


def _cautions(
    evidence: Evidence, columns: dict[str, Any], details: pd.DataFrame | None
) -> list[str]:
    datasets, candidates, _ = evidence.means.shape
    optimal = (distances(evidence.means, evidence.scale) == 0).any(axis=(0, 2)).sum()
    notes = []
    if datasets > 1:
        notes.append(f"Each of the {datasets} data sets is scored alone; the scores are the means.")
    if datasets > 1 and "pareto" in columns:
        notes.append(
            "pareto is true if no other candidate dominates it on the means over the data sets, "
            "and pareto_on counts the single data sets on which none does."
        )
        if datasets < FEW_DATASETS:
            notes.append(
                f"With only {datasets} data sets, the probabilities of dominance are rough."
            )
    if columns.keys() & {"sim", "bsim", "nbsim"} and optimal and candidates > 1:
        where = " on some data set" if datasets > 1 else ""
        notes.append(
            f"SIM is 0{where} for {counted(optimal, 'candidate')}: one optimal value empties the "
            "product, whatever the other values are."
        )
    if "nbsim" in columns and np.isnan(columns["nbsim"]).any():
        notes.append("NBSIM is undefined where a criterion's limit or worst value is its optimum.")
    if candidates == 1 and columns.keys() & {"dea", "pareto"}:
        notes.append("DEA and Pareto compare candidates, so for one alone they say nothing.")
    if details is not None:
        notes.append("DEA's weights and peers are one optimal choice; others may do as well.")
        if np.isinf(details["super_efficiency"]).any():
            notes.append("Super-efficiency is infinite where no mix of the others can match it.")
    return notes
