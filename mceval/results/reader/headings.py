"""What the columns of numbers stand for, by their names and their values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from mceval.results.reader import names
from mceval.results.reader.columns import roughly
from mceval.results.reader.measures import QUALIFIERS, guess_goal, meaning
from mceval.results.reader.statistics import sums_up
from mceval.results.units import is_unit, unit_in

MOST_LOOKED_AT = 50
_NUMBERED = re.compile(r"(run|rep|repeat|seed|trial|resample|fold|split|) ?(\d+)")


def numbered(cells: pd.DataFrame, columns: Sequence[str], several: bool) -> str:
    """'fold' or 'run' if they are fold1, fold2 and so on, with perhaps their mean; else ''."""
    matches = {c: match for c in columns if (match := _NUMBERED.fullmatch(names.words(c)))}
    found = list(matches.values())
    if len(found) < 2 or len({match[1] for match in found}) > 1:
        return ""
    others = (name for name in columns if name not in matches and not names.is_summary(name))
    if not all(sums_up(cells, name, list(matches)) for name in others):
        return ""
    if prefix := found[0][1]:
        return "fold" if prefix in ("fold", "split") else "run"
    # In a single file, 1, 2 and 3 are as likely to be settings that are compared.
    numbers = [int(match[2]) for match in found]
    counts_up = numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return "run" if several and counts_up else ""


def is_numbered(column: str) -> bool:
    """Whether it is named like fold1."""
    return bool(_NUMBERED.fullmatch(names.words(column)))


def crossed(columns: Sequence[str], several: bool) -> dict[str, dict[str, str]]:
    """Each candidate's column of each metric, if they are like svm~acc, svm~time, knn~acc."""
    for mark, split, step in product("~/:|._- ", (str.rpartition, str.partition), (2, -2)):
        blocks = defaultdict[str, dict[str, str]](dict)
        for column in columns:
            candidate, metric = split(column, mark)[::step]
            blocks[candidate.strip()][metric.strip()] = column
        metrics = {metric for own in blocks.values() for metric in own}
        if "" in blocks or "" in metrics:
            continue
        is_full = len(blocks) * len(metrics) == len(columns) and min(len(blocks), len(metrics)) > 1
        are_named = all(map(guess_goal, metrics)) and not any(map(_is_of_a_metric, blocks))
        if mark == "~" or (is_full and are_named and not several):
            return blocks
    return {}


def _is_of_a_metric(name: str) -> bool:
    """Such as test in test_acc."""
    return all(QUALIFIERS.fullmatch(word) or meaning(word) for word in names.words(name).split())


def _is_a_metric(name: str) -> bool:
    return bool(guess_goal(name)) or names.plain(name) in names.VALUE_NAMES[:-1]


def _is_only_a_metric(name: str) -> bool:
    """'Test time (s)' is, while Time-Net and svm_acc have more to them."""
    rest = [word for word in names.words(name).split() if not is_unit(word)]
    known = meaning(name)
    return _is_a_metric(name) and (
        _is_of_a_metric(" ".join(rest))
        or bool(known and meaning(rest[-1]) != known and not known.rest)
    )


def results_among(cells: pd.DataFrame, columns: Sequence[str], kept: Sequence[str]) -> list[str]:
    """Without the counts that describe each row, as a data set's size does beside accuracies."""
    if len(columns) > MOST_LOOKED_AT:
        return list(columns)
    values = {name: roughly(cells[name].iloc[:200]) for name in columns}
    values = {name: own[np.isfinite(own)] for name, own in values.items()}
    whole = [name for name, own in values.items() if len(own) and not (own % 1).any()]
    rest = [own for name, own in values.items() if name not in whole and len(own)]
    are_shares = len(rest) > 1 and all(own.min() >= 0 and own.max() <= 1 for own in rest)
    counts = [
        name
        for name in whole
        if name.casefold() not in map(str.casefold, kept)
        and (
            (rest and names.is_counter(name))
            or (are_shares and len(values[name]) > 2 and values[name].min() > 1)
        )
    ]
    return [name for name in columns if name not in counts]


def are_candidates(cells: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether none is named like a metric; or few are, and all hold the same kind of value."""
    metrics = [name for name in columns if _is_a_metric(name)]
    if not metrics:
        return len(columns) > 1
    are_few = 2 * len(metrics) < len(columns) and not any(map(_is_only_a_metric, metrics))
    return are_few and _are_alike(cells, columns)


def could_be_candidates(cells: pd.DataFrame, columns: Sequence[str], alone: bool) -> bool:
    """Whether their values are alike, and their names do not show them to be metrics.

    If the file would otherwise hold one candidate `alone`, it takes plainer names to show that.
    """
    # svm_err goes with svm, whatever that is.
    stems = {names.words(name) for name in columns}
    columns = [
        name
        for name in columns
        if not names.is_spread(name) and names.words(name).rpartition(" ")[0] not in stems
    ]
    sure = [name for name in columns if _is_only_a_metric(name)]
    likely = [name for name in columns if _is_a_metric(name)]
    unknown = [name for name in columns if name not in likely and not names.is_counter(name)]
    if alone and len(unknown) > len(likely) and _are_alike(cells, unknown):
        return True
    is_shown = bool(sure) or (not alone and 2 * len(likely) > len(columns))
    return len(columns) > 1 and len(cells) > 1 and not is_shown and _are_alike(cells, columns)


def could_be_datasets(cells: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether none is named like a metric, a setting or a count, and they may be of one kind."""
    own = [name for name in columns if not (names.is_spread(name) or names.is_summary(name))]
    # Data sets differ in scale too. Only units or statistics among them then speak against it.
    is_bare = len(own) == len(columns) > 1 and not any(map(unit_in, own))
    known = (_is_a_metric, names.is_setting, names.is_counter)
    return not any(test(c) for test in known for c in own) and (is_bare or _are_alike(cells, own))


def _are_alike(cells: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether the columns are on one scale, as candidates are and metrics seldom are."""
    sizes = []
    for name in columns[:MOST_LOOKED_AT]:
        values = np.abs(roughly(cells[name].iloc[:200]))
        if np.isfinite(values).any():
            sizes.append(np.median(values[np.isfinite(values)]))
    return len(sizes) > 1 and max(sizes) <= 3 * min(sizes)
