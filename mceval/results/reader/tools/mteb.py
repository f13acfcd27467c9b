"""MTEB: a folder for each model, with a JSON file for each task."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from mceval.results.reader.formats.frames import read_list
from mceval.results.reader.paths import shared_depth
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.tools.evaluations import written_by

TOOL = "MTEB"
_REVISION = re.compile(r"(?=.*[a-f])[0-9a-f]{7,40}|external|.*revision.*")


def from_json(document: Any, name: str, stem: str) -> Sheet | None:
    """One row: the main score on the test split, as a mean over the task's subsets."""
    if not (isinstance(document, dict) and "mteb_version" in document):
        return None
    with written_by(TOOL):
        task = document.get("task_name") or document.get("mteb_dataset_name") or stem
        parts = document.get("scores", document)
        splits = {key: part for key, part in parts.items() if isinstance(part, dict | list)}
        split = "test" if "test" in splits else list(splits)[-1]
        scores = _main_scores(splits[split])
        # Results on another split, or on other subsets, must not meet under the same name.
        details = [] if split == "test" else [split]
        if len(scores) > 1:
            details.append(f"{len(scores)} subsets")
        elif set(scores) != {"default"}:
            details += scores
        task = f"{task} ({', '.join(details)})" if details else task
        row = {"task": task, "subsets": frozenset(scores), "main_score": fmean(scores.values())}
    return replace(read_list([row], "result", name, stem), tool=TOOL, goals={"main_score": "max"})


def _main_scores(split: Any) -> dict[str, float]:
    """By subset. Older versions wrote an object, which may hold one subset's scores itself."""
    if isinstance(split, list):
        return {subset.get("hf_subset", "default"): subset["main_score"] for subset in split}
    subsets = {"default": split} if _main_score(split) is not None else split
    scores = {key: _main_score(own) for key, own in subsets.items() if isinstance(own, dict)}
    return {key: score for key, score in scores.items() if score is not None}


def _main_score(subset: dict[str, Any]) -> float | None:
    # Early versions left it out. These are the main scores of the kinds of task that they had.
    cosine = subset.get("cos_sim", {})
    known = [subset.get(key) for key in ("main_score", "ndcg_at_10", "v_measure", "map")]
    known += [cosine.get("spearman"), cosine.get("ap")]
    return next((float(score) for score in known if score is not None), None)


def adapter(sheets: Sequence[Sheet]) -> Callable[[Sheet], Sheet | None]:
    """The folders that differ name the model, and any subsets that differ name the task."""
    shared: dict[str, frozenset[str]] = {}
    for task, subsets, _ in (sheet.cells.iloc[0] for sheet in sheets if sheet.tool == TOOL):
        shared[task] = shared.get(task, subsets) & subsets
    start = shared_depth([_folders(sheet)[:-1] for sheet in sheets if sheet.tool == TOOL])

    def adapt(sheet: Sheet) -> Sheet | None:
        if sheet.tool != TOOL:
            return None
        task, subsets, _ = sheet.cells.iloc[0]
        name = f"{task} with {', '.join(own)}" if (own := sorted(subsets - shared[task])) else task
        cells = sheet.cells.drop(columns="subsets").assign(task=name)
        return sheet.having(cells.assign(model="/".join(_folders(sheet)[start:])))

    return adapt


def _folders(sheet: Sheet) -> tuple[str, ...]:
    """Of the path model/task.json or model/revision/task.json, all but the revision."""
    folders = sheet.path.absolute().parent.parts if sheet.path else (sheet.stem or "model",)
    return folders[:-1] if folders[1:] and _REVISION.fullmatch(folders[-1]) else folders
