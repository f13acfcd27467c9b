"""What the columns of numbers stand for, by their names and their values."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product

import numpy as np
import pandas as pd

from mceval.results.reader import names
from mceval.results.reader.columns import TOP, has_fractions, roughly
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import QUALIFIERS, guess_goal, meaning
from mceval.results.reader.sheet import Sheet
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


def are_mostly_metrics(texts: Collection[object], or_half: bool = False) -> bool:
    """Whether more than half are the names of metrics."""
    return 2 * sum(bool(guess_goal(str(text))) for text in texts) + or_half > len(texts)


def results_among(sheet: Sheet, columns: Sequence[str], layout: Layout) -> list[str]:
    """Without the counts that describe each row, as a data set's size does beside accuracies."""
    top = sheet.cells[list(columns[:MOST_LOOKED_AT])].iloc[:TOP]
    rest = [roughly(top[name]) for name in top if has_fractions(top[name])]
    are_shares = len(rest) > 1 and len(top) > 2 and np.nanmin(rest) >= 0 and np.nanmax(rest) <= 1
    counts = {
        name
        for name in map(str, top)
        if rest and not (has_fractions(top[name]) or layout.keeps(name) or layout.excludes(name))
        if names.is_counter(name) or (are_shares and (roughly(top[name]) > 1).all())
    }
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
    columns = [name for name in columns if names.words(name).rpartition(" ")[0] not in stems]
    columns = [name for name in columns if not names.is_spread(name)]
    likely = [name for name in columns if _is_a_metric(name)]
    unknown = [name for name in columns if name not in likely and not names.is_counter(name)]
    if alone and len(unknown) > len(likely) and _are_alike(cells, unknown):
        return True
    is_shown = any(map(_is_only_a_metric, likely)) or (not alone and are_mostly_metrics(columns))
    return len(cells) > 1 and not is_shown and _are_alike(cells, columns)


def could_be_datasets(columns: Sequence[str]) -> bool:
    """Whether none of several is named like a metric, a setting or a count, or has a unit."""
    own = [name for name in columns if not (names.is_spread(name) or names.is_summary(name))]
    known = (_is_a_metric, names.is_setting, names.is_counter, unit_in)
    return len(own) > 1 and not any(test(name) for test in known for name in own)


def _are_alike(cells: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether the columns are on one scale, as candidates are and metrics seldom are."""
    sizes = []
    for name in columns[:MOST_LOOKED_AT]:
        values = np.abs(roughly(cells[name].iloc[:TOP]))
        if np.isfinite(values).any():
            sizes.append(np.median(values[np.isfinite(values)]))
    return len(sizes) > 1 and max(sizes) <= 3 * min(sizes)
