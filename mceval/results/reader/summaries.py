"""Candidates, data sets, runs and folds that are excluded, or only sum up the others.

A summary is left out if its name says so and its values agree, to the digits that are written.
Where only one of the two does, the user is asked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import option, reading
from mceval.base.tolerance import Floats
from mceval.base.words import listing
from mceval.results.cases import CASE
from mceval.results.reader import keys
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import TOP, is_text, label, labels, roughly
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import BOUNDS, STATISTICS, is_summary, statistics_in, words
from mceval.results.reader.sheet import Sheet
from mceval.results.reader.statistics import MOST_PAIRED, agrees, is_sum, is_telling
from mceval.results.table import KEYS, NOUNS, SIZES, keys_of

# For each name, whether it is known to be a summary. If not, it is only suspected.
Found = dict[str, bool]

LAST = 4  # the names at the end among which a summary of an unknown name is looked for
MOST_NAMES, MOST_METRICS = 2_000, 8  # a sample keeps a large table quick
_CENTRE, _SPREAD = "mean|average|avg|median", STATISTICS["spread"]
_AFFIX = rf"{_SPREAD}|{_CENTRE}|{BOUNDS}|min|max|best|worst|cv|count|rank|p\d\d"
_SUFFIXED = re.compile(rf"(?P<stem>.+?) (?P<affix>{_AFFIX})")
_PREFIXED = re.compile(rf"(?P<affix>{_SPREAD}|{_CENTRE}|min|max) (?P<stem>.+)")


def without_summaries(sheet: Sheet, layout: Layout) -> Sheet:
    """The sheet without them. A benchmarking tool marks its own, so its names are not doubted."""
    if sheet.design:
        return sheet
    margin = _margin(sheet)
    for key in keys_of(sheet.cells):
        sheet = _without(sheet, key, margin, layout)
    for find in (_siblings, _statistics):
        for key in keys_of(sheet.cells):
            sheet = _without(sheet, key, find(sheet, key), layout)
    return replace(sheet, remarks=tuple(dict.fromkeys(sheet.remarks)))


def _without(sheet: Sheet, key: str, found: Found, layout: Layout) -> Sheet:
    """Without those rows. And sort_mean is sort, once its siblings have gone."""
    sheet, gone = settled(sheet, found, NOUNS[key], layout)
    if not gone:
        return sheet
    sheet, stems = keys.only(sheet, ~sheet.cells[key].isin(gone)), {_split(n)[0] for n in gone}

    def plain(name: str) -> str:
        stem, affix = _split(name)
        if stem not in stems or not re.fullmatch(_CENTRE, affix) or layout.excludes(name):
            return name
        short = re.sub(rf"(?i)[\W_]*{affix}[)\]]?$|^{affix}[\W_]*", "", name, count=1)
        return short if short and short not in sheet.cells[key].cat.categories else name

    return sheet.assign({key: labels(sheet.cells[key], plain)})


def _margin(sheet: Sheet) -> Found:
    """A pivot table's margin heads both its last row and a column."""
    candidates = sheet.cells["candidate"].cat.categories
    for key in (key for key in KEYS[1:4] if key in sheet.cells):
        names = sheet.cells[key].cat.categories
        is_shared = list(candidates.intersection(names)) == [names[-1]]
        if is_shared and min(len(candidates), len(names)) > 2 and not _in_a_series(names)[-1]:
            return {names[-1]: is_summary(names[-1])}
    return {}


def settled(sheet: Sheet, found: Found, noun: str, layout: Layout) -> tuple[Sheet, list[str]]:
    """The names to leave out, and the sheet with a note of them. Raise if one is in doubt."""
    gone = [name for name in found if not layout.keeps(name)]
    if unclear := [name for name in gone if not (found[name] or layout.excludes(name))]:
        raise sheet.question(
            f"{listing(map(repr, unclear))} could be a {noun}, or sum up the others.",
            Way({"exclude": [*layout.exclude, *unclear]}, "if it is a summary"),
            Way({"keep": [*layout.keep, *unclear]}, "if it is a result"),
        )
    if known := [name for name in gone if not layout.excludes(name)]:
        names = listing(map(repr, known), most=6)
        sheet = sheet.remarking(f"without {names}").noting(
            f"Left out, as a summary of the results: {names}. "
            f"To count one as a result, use {reading(keep=known[0])}."
        )
    return replace(sheet, excluded=(*sheet.excluded, *filter(layout.excludes, gone))), gone


def added_rows(sheet: Sheet) -> Found:
    """The last rows of a tool's export that somebody seems to have added, such as Total."""
    cells, found = sheet.cells, {}
    while len(cells) > 1 and is_summary(name := label(cells.iloc[-1, 0])) and name not in found:
        row, cells = cells.iloc[-1], cells.iloc[:-1]
        texts = [c for c in sheet.columns[1:] if is_text(cells[c]) and label(cells[c].iloc[0])]
        is_bare = bool(texts) and not any(label(row[column]) for column in texts)
        values = np.array([roughly(sheet.cells[c]) for c in sheet.numeric or sheet.columns]).T
        is_result = [not is_summary(label(cell)) for cell in sheet.cells.iloc[:, 0]]
        is_known = is_bare or agrees(values[len(cells)], values[is_result], statistics_in(name))
        # A benchmark may well be called sum or max, but hardly Total.
        if not (is_known or name.istitle() or name.casefold() == "total"):
            break
        found[name] = is_known
    return found


def _statistics(sheet: Sheet, key: str) -> Found:
    """Those that are named as a statistic of the others, or are exactly one."""
    every = sheet.cells[key].cat.categories
    some = list(every) if len(every) <= MOST_NAMES else [every[0], *every[-LAST:]]
    odd = _among_numbers(some) if key in ("run", "fold") else set()
    named = odd | {name for name in some if len(name) < 40 and is_summary(name)}
    is_small = CASE not in sheet.cells and len(every) <= MOST_NAMES and len(sheet.cells) <= 50_000
    if len(named) == len(every) or not (named or (is_small and not all(_in_a_series(some)))):
        return {}
    names = list(sheet.cells[key].unique())  # in the order of their first rows
    values, found = _numbers(sheet, key, names), {}
    base = [level for level, name in enumerate(names) if name not in named]
    last = set(sheet.cells[key].groupby(sheet.file_of(sheet.cells.index)).tail(1))  # of each file
    for level, name in ((level, name) for level, name in enumerate(names) if name in named):
        row, others, kinds = values[level], values[base], statistics_in(name)
        fits = agrees(row, others, kinds)
        is_sure = fits and is_telling(row, others)
        is_at_an_end = not base[0] < level < base[-1] or (bool(sheet.files) and name in last)
        own = sheet.cells.loc[sheet.cells[key] == name, keys_of(sheet.cells)]
        if key != "candidate":
            if is_sure or is_at_an_end or name in odd or own.duplicated().any():
                found[name] = fits or _is_no_result(name, row, others)
        elif is_sure or (is_at_an_end and (CASE not in sheet.cells or len(own) == 1)):
            # An oracle really does score as the best, and a baseline may lie at the mean.
            found[name] = (is_sure or (fits and level > base[-1])) and "extreme" not in kinds
    rest = [names[level] for level in base]
    return found | dict.fromkeys(_unnamed(key, rest, values[base]) if is_small else (), False)


def _unnamed(key: str, names: list[str], values: Floats) -> list[str]:
    """Those at an end that are exactly a statistic of the rest, in whatever language.

    A candidate may well lie at the others' mean, as an ensemble does, and it cannot win by that.
    """

    def fits(level: int, others: Floats, kinds: Collection[str]) -> bool:
        is_copy = any(np.array_equal(other, values[level], equal_nan=True) for other in others)
        is_possible = level in free and not is_copy and is_telling(values[level], others)
        return is_possible and agrees(values[level], others, kinds)

    free = {level for level, is_next in enumerate(_in_a_series(names)) if not is_next}
    if len(names) - 1 in free and is_sum(values[-1], values[:-1]):
        return names[-1:]
    if key == "candidate" and free and len(names) <= MOST_PAIRED:
        # If a - b is c, then a - c is b. The smallest is the likeliest to be the difference.
        least = min(free, key=lambda level: np.nansum(np.abs(values[level])))
        if fits(least, np.delete(values, least, axis=0), ["difference"]):
            return [names[least]]
    for level in range(len(names))[2:][-LAST:]:
        is_ensemble = key == "candidate" and "mean" not in statistics_in(names[level])
        kinds = ["total", "spread", "extreme", *([] if is_ensemble else ["mean"])]
        if fits(level, values[:level], kinds):
            return names[level:]
    return names[:1] if key != "candidate" and fits(0, values[1:], ["mean", "total"]) else []


def _is_no_result(name: str, row: Floats, others: Floats) -> bool:
    """Whether it holds the ranks, wins or p-values that it names; or no number, as in 5/0/1."""
    own, kinds = row[~np.isnan(row)], statistics_in(name)
    if "rank" in kinds:
        return bool(((own >= 1) & (own <= len(row))).all())
    if "wins" in kinds or words(name) == "best":
        return bool(not (own % 1).any() and (own >= 0).all() and own.sum() <= others.size)
    return not len(own) or ("test" in kinds and bool((own <= 1).all()))


def _among_numbers(names: Sequence[str]) -> set[str]:
    """The few words among names that differ only in a number, such as Fold1, Fold2 and Mean."""
    odd = {name for name in names if not re.search(r"\d", name) or statistics_in(name)}
    forms = Counter(re.sub(r"\d+", "0", name) for name in names if odd and name not in odd)
    return odd if len(forms) == 1 and forms.total() > 1 else set()


def _in_a_series(names: Collection[str]) -> list[bool]:
    """F30 after F29, and d after c, are no summaries."""
    forms = [re.sub(r"\d+|^[A-Za-z]$", "0", name) for name in names]
    counts = Counter(forms)
    return [counts[form] > 1 for form in forms]


def _split(name: str) -> tuple[str, str]:
    """('svm', 'std'), ('svm', 'time') or ('svm', '')."""
    spelled = words(name.replace("±", " pm "))
    if match := _SUFFIXED.fullmatch(spelled) or _PREFIXED.fullmatch(spelled):
        return match["stem"], match["affix"]
    stem, _, last = spelled.rpartition(" ")
    return (stem, last) if stem and meaning(last) else (spelled, "")


def _siblings(sheet: Sheet, key: str) -> Found:
    """Names that extend one another: svm and svm_std, or sort_mean, sort_min and sort_stddev."""
    if key not in KEYS[:2] or len(sheet.cells[key].cat.categories) > MOST_NAMES:
        return {}
    names, found = sheet.cells[key].cat.categories.tolist(), Found()
    # svm, std, knn, std.1: each belongs to the name before it.
    bare = [name for name in names[1:] if re.fullmatch(rf"({_SPREAD}) ?\d*", words(name))]
    families = defaultdict[str, dict[str, str]](dict)
    for before, name in zip(["", *names], names, strict=False):
        stem, affix = (_split(before)[0], "std") if bare[1:] and name in bare else _split(name)
        families[stem][affix] = name
    is_pattern = len(families) > 1 and len(set(map(frozenset, families.values()))) == 1
    spreads = {
        stem: next((name for affix, name in family.items() if re.fullmatch(_SPREAD, affix)), "")
        for stem, family in families.items()
        if not is_summary(stem)
    }
    # A table of means and spreads has a spread for each of them.
    have_all = len(spreads) > 1 and all(spreads.values())
    for stem, spread in spreads.items():
        centre = next((a for a in ("", *_CENTRE.split("|")) if a in families[stem]), None)
        if centre is not None and (spread or is_pattern):
            head = families[stem][centre]
            is_named = bool(spread and (centre or have_all))
            is_known = is_named and _is_small(*_numbers(sheet, key, [spread, head]))
            found |= {name: is_known for name in families[stem].values() if name != head}
    return found


def _is_small(spread: Floats, mean: Floats) -> bool:
    """svm_std may be an svm on standardized data, but then it scores much as svm does."""
    # A count of repetitions, or a setting, is the same in both rows and tells nothing.
    telling = ~np.isnan(spread) & ~np.isnan(mean) & (spread != mean)
    is_small = (spread >= 0) & (spread < np.abs(mean) / 4)
    return bool(telling.any() and is_small[telling].mean() > 1 / 2)


def _numbers(sheet: Sheet, key: str, names: Sequence[str]) -> Floats:
    """A sample of the numbers, with a row for each of the key's names."""
    cells, others = sheet.cells, [other for other in keys_of(sheet.cells) if other != key]
    place, level = sheet.groups(others), pd.Index(names).get_indexer(pd.Index(cells[key]))
    rows = (place < TOP) & (level >= 0)
    for other in (other for other in others if other != CASE):
        # Another key's summaries would spoil the sums.
        spoiling = cells[other].isin([n for n in cells[other].cat.categories if is_summary(n)])
        rows &= ~spoiling.to_numpy() | spoiling.all()
    columns = [name for name in sheet.numeric if name not in SIZES][:MOST_METRICS]
    values = np.full((len(names), int(place[rows].max(initial=0)) + 1, len(columns)), np.nan)
    for position, name in enumerate(columns):
        np.fmax.at(values[:, :, position], (level[rows], place[rows]), roughly(cells[name][rows]))
    return np.where(np.abs(values) < 1e100, values, np.nan).reshape(len(names), -1)


def without_excluded(sheet: Sheet, layout: Layout) -> Sheet:
    """Their cells are then never looked at. A name is a candidate's, if one has it."""
    known = {key: sheet.cells[key].cat.categories for key in keys_of(sheet.cells)}
    gone = list(sheet.excluded)
    for typed in layout.exclude:
        having = [key for key in known if typed.casefold() in map(str.casefold, known[key])]
        if having[1:] and having[0] != "candidate":
            nouns = listing((f"a {NOUNS[key]}" for key in having), last="or")
            raise InputError(f"{typed!r} could be {nouns}. Delete those rows from the file.")
        if not having and (layout.is_partial or typed.casefold() in map(str.casefold, gone)):
            continue
        key = having[0] if having else "candidate"
        gone.append(name := choose(typed, known[key], NOUNS[key]))
        if (sheet.cells[key] == name).all():
            raise InputError(f"{option('exclude')} leaves no {NOUNS[key]}. Exclude fewer.")
        sheet = keys.only(sheet, sheet.cells[key] != name)
    note = f"Left out as asked: {listing(dict.fromkeys(gone), most=20)}." if gone else ""
    return replace(sheet.noting(note), excluded=tuple(gone))
