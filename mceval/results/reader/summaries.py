"""Candidates, data sets, runs and folds that only sum up the others.

One is left out if its name says so and its values agree. Where only one of the two does, the user
is asked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from mceval.base.options import reading
from mceval.base.tolerance import Floats
from mceval.base.words import listing
from mceval.results.cases import CASE
from mceval.results.reader.advice import Way
from mceval.results.reader.measures import meaning
from mceval.results.reader.names import BOUNDS, STATISTICS, is_summary, statistic_in, words
from mceval.results.reader.rows import without_names
from mceval.results.reader.sheet import Sheet, labels
from mceval.results.reader.statistics import MOST_PAIRED, agrees, is_telling, numbers_by
from mceval.results.table import KEYS, NOUNS, keys_of

# A name, and whether it is known to be a summary. If not, it is only suspected.
Found = Iterator[tuple[str, bool]]

LAST = 4  # the names at the end among which a summary of an unknown name is looked for
MOST_NAMES, MOST_ROWS = 2_000, 50_000
_CENTRE = "mean|average|avg|median"
_AFFIX = rf"{STATISTICS['spread']}|{_CENTRE}|{BOUNDS}|min|max|best|worst|cv|count|rank|p\d\d"
_TOTAL = re.compile(r"\b(totals?|overall|all|aggregated?)\b")
_SIBLINGS = (
    re.compile(rf"(?P<stem>.+?) (?P<affix>{_AFFIX})"),
    re.compile(rf"(?P<affix>{STATISTICS['spread']}|{_CENTRE}|min|max) (?P<stem>.+)"),
)


def without_summaries(sheet: Sheet, keep: Collection[str], exclude: Collection[str]) -> Sheet:
    """The sheet without them. `keep` and `exclude` hold the user's own answers."""
    kept, unwanted = ({name.casefold() for name in names} for names in (keep, exclude))
    dropped: list[str] = []
    # A benchmarking tool marks its own aggregates, so only a row that was added by hand is left.
    for find in (_added,) if sheet.design else (_margins, _siblings, _named, _unnamed):
        for key in keys_of(sheet.cells):
            found = {n: known for n, known in find(sheet.cells, key) if n.casefold() not in kept}
            unclear = [n for n, known in found.items() if not (known or n.casefold() in unwanted)]
            if unclear:
                raise sheet.unclear(
                    f"{listing(map(repr, unclear))} could be a {NOUNS[key]}, or sum up the others.",
                    [
                        Way({"exclude": [*exclude, *unclear]}, "if it is a summary"),
                        Way({"keep": [*keep, *unclear]}, "if it is a result"),
                    ],
                )
            for own in keys_of(sheet.cells) if find is _margins else [key]:
                sheet = without_names(sheet, own, list(found)) if found else sheet
            if found and find is _siblings:
                sheet = _without_affixes(sheet, key, list(found), kept | unwanted)
            dropped += [name for name in found if name.casefold() not in unwanted]
    if not dropped:
        return sheet
    names = listing(map(repr, dict.fromkeys(dropped)), most=6)
    note = (
        f"Left out, as a summary of the results: {names}. "
        f"To count one as a result, use {reading(keep=dropped[0])}."
    )
    return sheet.having(sheet.cells, note=note, remark=f"without {names}")


def _names(cells: pd.DataFrame, key: str) -> list[str]:
    """In the order of their first rows."""
    coded = cells[key].cat
    return list(coded.categories[pd.unique(coded.codes.to_numpy())])


def _margins(cells: pd.DataFrame, key: str) -> Found:
    """A pivot table's margin heads both its last row and a column."""
    if key == "candidate" or len(cells) > MOST_ROWS:
        return
    candidates, names = _names(cells, "candidate"), _names(cells, key)
    is_shared = set(candidates) & set(names) == {names[-1]}
    if is_shared and min(len(candidates), len(names)) > 2 and not _in_a_series(names)[-1]:
        yield names[-1], is_summary(names[-1])


def _split(name: str) -> tuple[str, str]:
    """('svm', 'std'), ('svm', 'time') or ('svm', '')."""
    spelled = words(name.replace("±", " pm "))
    if match := next(filter(None, (form.fullmatch(spelled) for form in _SIBLINGS)), None):
        return match["stem"], match["affix"]
    stem, _, last = spelled.rpartition(" ")
    return (stem, last) if stem and meaning(last) else (spelled, "")


def _siblings(cells: pd.DataFrame, key: str) -> Found:
    """Names that extend one another: svm and svm_std, or sort_mean, sort_min and sort_stddev."""
    if key not in KEYS[:2] or len(cells[key].cat.categories) > MOST_NAMES:
        return
    names = cells[key].cat.categories.tolist()
    # svm, std, knn, std.1: each belongs to the name before it.
    bare = [n for n in names[1:] if re.fullmatch(rf"({STATISTICS['spread']}) ?\d*", words(n))]
    families = defaultdict[str, dict[str, str]](dict)
    for before, name in zip(["", *names], names, strict=False):
        stem, affix = (_split(before)[0], "std") if bare[1:] and name in bare else _split(name)
        families[stem][affix] = name
    is_pattern = len(families) > 1 and len(set(map(frozenset, families.values()))) == 1
    for family in families.values():
        head = next((family[a] for a in ("", *_CENTRE.split("|")) if a in family), None)
        spreads = [name for a, name in family.items() if re.fullmatch(STATISTICS["spread"], a)]
        if head and (spreads or is_pattern):
            is_known = bool(spreads) and _is_small(*numbers_by(cells, key, [spreads[0], head]))
            yield from ((name, is_known) for name in family.values() if name != head)


def _is_small(spread: Floats, mean: Floats) -> bool:
    """svm_std may be an svm on standardized data, but then it scores much as svm does."""
    # A count of repetitions, or a setting, is the same in both rows and tells nothing.
    telling = ~np.isnan(spread) & ~np.isnan(mean) & (spread != mean)
    is_small = (spread >= 0) & (spread < np.abs(mean) / 4)
    return bool(telling.any() and is_small[telling].mean() > 1 / 2)


def _without_affixes(sheet: Sheet, key: str, gone: list[str], settled: set[str]) -> Sheet:
    """sort_mean is sort, once its siblings have gone."""
    stems, names = {_split(name)[0] for name in gone}, set(sheet.cells[key].cat.categories)

    def plain(name: str) -> str:
        stem, affix = _split(name)
        is_mean = stem in stems and re.fullmatch(_CENTRE, affix) and name.casefold() not in settled
        short = re.sub(rf"(?i)[\W_]*{affix}[)\]]?$|^{affix}[\W_]*", "", name, count=1)
        return short if is_mean and short and short not in names else name

    return sheet.having(sheet.cells.assign(**{key: labels(sheet.cells[key], plain)}))


def _named(cells: pd.DataFrame, key: str) -> Found:
    """Names such as Average, which may also be a baseline's or a data set's."""
    every = cells[key].cat.categories
    known = list(every) if len(every) <= MOST_NAMES else [every[0], *every[-LAST:]]
    odd = _among_numbers(known) if key in ("run", "fold") else set()
    if not (suspects := odd | {name for name in known if len(name) < 40 and is_summary(name)}):
        return
    names = _names(cells, key)
    if not (base := [level for level, name in enumerate(names) if name not in suspects]):
        return
    values = numbers_by(_plain_rows(cells, key), key, names)
    for level, name in ((level, name) for level, name in enumerate(names) if name in suspects):
        kinds = {kind for kind in STATISTICS if statistic_in(name, (kind,))}
        if _TOTAL.search(words(name)):
            kinds |= {"mean", "total"}
        fits = agrees(values[level], values[base], kinds)
        is_sure = fits and is_telling(values[level], values[base])
        is_at_an_end = not base[0] < level < base[-1]
        if key != "candidate":
            if is_sure or is_at_an_end or name in odd or _recurs(cells, key, name):
                yield name, fits or _is_no_result(name, values[level], values[base])
        elif is_sure or (is_at_an_end and (CASE not in cells or (cells[key] == name).sum() == 1)):
            # An oracle really does score as the best, and a baseline may lie at the mean.
            is_known = is_sure or (fits and level > base[-1])
            yield name, is_known and not statistic_in(name, ("extreme",))


def _added(cells: pd.DataFrame, key: str) -> Found:
    """A benchmark may well be called sum or max, but hardly Total."""
    for name, is_known in _named(cells, key):
        if _TOTAL.search(words(name)) or name.istitle():
            yield name, is_known


def _is_no_result(name: str, row: Floats, others: Floats) -> bool:
    """Whether it holds the ranks, wins or p-values that it names; or no number, as in 5/0/1."""
    own, contests = row[~np.isnan(row)], others.size
    if statistic_in(name, ("rank",)):
        return bool(((own >= 1) & (own <= len(row))).all())
    if statistic_in(name, ("wins",)) or words(name) == "best":
        return bool(not (own % 1).any() and (own >= 0).all() and own.sum() <= contests)
    return not len(own) or (bool(statistic_in(name, ("test",))) and bool((own <= 1).all()))


def _recurs(cells: pd.DataFrame, key: str, name: str) -> bool:
    """Whether there is one under each block of rows."""
    return bool(cells.loc[cells[key] == name, keys_of(cells)].duplicated().any())


def _among_numbers(names: Sequence[str]) -> set[str]:
    """The few words among names that differ only in a number, such as Fold1, Fold2 and Mean."""
    odd = {name for name in names if not re.search(r"\d", name) or statistic_in(name)}
    forms = Counter(re.sub(r"\d+", "0", name) for name in names if odd and name not in odd)
    return odd if len(forms) == 1 and forms.total() > 1 else set()


def _plain_rows(cells: pd.DataFrame, key: str) -> pd.DataFrame:
    """Without what may be another key's summaries, which would spoil the sums."""
    for other in (other for other in keys_of(cells) if other not in (key, CASE)):
        names = [name for name in cells[other].cat.categories if is_summary(name)]
        if names and not (rows := cells[other].isin(names)).all():
            cells = cells[~rows]
    return cells


def _in_a_series(names: Sequence[str]) -> list[bool]:
    """F30 after F29, and d after c, are no summaries."""
    forms = [re.sub(r"\d+|^[A-Za-z]$", "0", name) for name in names]
    counts = Counter(forms)
    return [counts[form] > 1 for form in forms]


def _unnamed(cells: pd.DataFrame, key: str) -> Found:
    """Rows at an end, in any language, that are exactly a statistic of the others.

    A candidate may well lie at the others' mean, as an ensemble does, and it cannot win by that.
    """
    if CASE in cells or len(cells) > MOST_ROWS or len(cells[key].cat.categories) < 3:
        return
    names = _names(cells, key)
    levels = range(len(names))
    free = [level for level, is_next in enumerate(_in_a_series(names)) if not is_next]
    if not free:
        return
    values = numbers_by(cells, key, names)

    def fits(level: int, base: Sequence[int], kinds: Collection[str]) -> bool:
        row, others = values[level], values[list(base)]
        is_copy = (others == row).all(axis=1).any()
        return not is_copy and is_telling(row, others) and agrees(row, others, kinds)

    def kinds(level: int) -> list[str]:
        is_ensemble = key == "candidate" and not statistic_in(names[level], ("mean",))
        return ["total", "spread", "extreme", *([] if is_ensemble else ["mean"])]

    if key == "candidate" and len(names) <= MOST_PAIRED:
        # If a - b is c, then a - c is b. The smallest is the likeliest to be the difference.
        smallest = min(free, key=lambda level: np.nansum(np.abs(values[level])))
        if fits(smallest, [level for level in levels if level != smallest], ["difference"]):
            yield names[smallest], False
            return
    for start in levels[2:][-LAST:]:
        if tail := [n for n in free if n >= start and fits(n, levels[:start], kinds(n))]:
            yield from ((names[level], False) for level in levels[tail[0] :])
            return
    if key != "candidate" and 0 in free and fits(0, levels[1:], ["mean", "total"]):
        yield names[0], False
