"""True labels and predictions in one spelling, and scores that rise with the positive label."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import counted, listing
from mceval.results.cases import CASE, CLUSTER, PREDICTION, SCORE, TRUTH, predictions_in
from mceval.results.reader.advice import Way
from mceval.results.reader.case_keys import KEYLESS
from mceval.results.reader.clusters import departures, refuse_two
from mceval.results.reader.columns import class_of, labels
from mceval.results.reader.layout import Layout
from mceval.results.reader.numerals import is_missing, is_number
from mceval.results.reader.sheet import NONE, Sheet

_PAIRS = ("1 0", "1 -1", "t f", "y n", "positive negative", "pos neg", "+ -")


def settled(sheet: Sheet, layout: Layout, is_regression: bool) -> Sheet:
    """The joined sheet as `cases` describes it."""
    sheet, spelling = (_measured(sheet, layout), {}) if is_regression else _spelled(sheet)
    if KEYLESS in sheet.remarks and CASE not in layout.flags:
        sheet = _paired_by_order(sheet)
    noun = "value" if is_regression else "label"
    if (empty := sheet.cells[TRUTH].isna() | (sheet.cells[TRUTH] == "")).any():
        candidates = sheet.cells["candidate"]
        if bare := sorted(set(candidates[empty].unique()) - set(candidates[~empty].unique())):
            raise sheet.error(f"there is no true {noun} in any row of {listing(bare)}. Add them.")
        lost = counted(sheet.cells[CASE][empty].nunique(), CASE)
        sheet = sheet.without(empty, f"they lack a true {noun}: {lost}")
    refuse_two(sheet, TRUTH, f"true {noun}s")
    if is_regression:
        return sheet
    sheet = replace(sheet, positive=_positive(sheet, spelling, layout.positive))
    sheet = _scored(_predicted(sheet, spelling) if PREDICTION in sheet.cells else sheet, spelling)
    is_scored = SCORE in sheet.cells and sheet.cells[SCORE].dtype.kind == "f"
    if is_scored and sheet.positive and len(spelling) > 1 and not layout.keeps(SCORE):
        sheet = _rising(sheet, spelling)
    count = counted(len(spelling), "distinct true value" if are_whole(spelling) else "label")
    return sheet.remarking(f"{sheet.positive} is positive" if sheet.positive else count)


def _measured(sheet: Sheet, layout: Layout) -> Sheet:
    if layout.positive:
        raise sheet.error(f"the true values are measurements, so leave out {option('positive')}.")
    for name in (name for name in (TRUTH, PREDICTION) if name in sheet.faults):
        raise InputError(sheet.faults[name].message)
    if sheet.units.get(TRUTH) != sheet.units.get(PREDICTION):
        raise sheet.error("the true values and the predictions are not in the same unit.")
    scores = [name for name in predictions_in(sheet.cells) if name != PREDICTION]
    return sheet.renamed({name: f"case_{name}" for name in scores})


def _paired_by_order(sheet: Sheet) -> Sheet:
    """Predictions with no key are of the same cases if their true labels come in the same order."""
    cells, lists = sheet.cells, sheet.groups(["candidate", "run"])
    if sheet.count([CASE]) < len(cells) or not lists.any():
        return sheet
    placed = sheet.assign({CASE: labels(cells.groupby(lists).cumcount() + 1)})
    described = [name for name in (TRUTH, CLUSTER, "dataset") if name in cells]
    if not np.ptp(np.bincount(lists)) and not any(departures(placed, c).any() for c in described):
        return placed.noting("Cases are paired by their order, as their true labels agree in it.")
    if lists.max() >= sheet.count(["candidate"]):
        raise sheet.question(
            "nothing says which rows of different runs are the same case.",
            Way({CASE: NONE}, "if no case comes twice"),
            otherwise="Or else add a column that names the cases.",
        )
    return sheet.noting("The cases are not paired, as none is named and their order differs.")


def are_whole(classes: Collection[str]) -> bool:
    """Whether they are more than two whole numbers, which may be counts as well as classes."""
    return len(classes) > 2 and all(re.fullmatch(r"-?\d+", text) for text in classes)


def _spelled(sheet: Sheet) -> tuple[Sheet, dict[str, str]]:
    """With each true label in its first spelling."""
    written = labels(sheet.cells[TRUTH]).cat.categories
    # Among words, "none" and "NA" may be classes.
    are_words = any(not (is_missing(text) or is_number(class_of(text))) for text in written)
    spelling: dict[str, str] = {}
    for text in (text for text in written if (text and are_words) or not is_missing(text)):
        spelling.setdefault(class_of(text), class_of(text) if is_number(text) else text)
    truth = labels(sheet.cells[TRUTH], lambda text: spelling.get(class_of(text), ""))
    return sheet.assign({TRUTH: truth}), spelling


def _positive(sheet: Sheet, spelling: dict[str, str], typed: str) -> str:
    if typed and class_of(typed) not in spelling:
        known = listing(map(repr, spelling.values()), most=10)
        raise InputError(f"{option('positive', typed)}: the true labels are {known}.")
    usual = [pair.split()[0] for pair in _PAIRS if spelling.keys() <= set(pair.split())]
    if typed or (usual and usual[0] in spelling):
        return spelling[class_of(typed) or usual[0]]
    # Of a single column such as prob_spam, the name says it.
    named = [name.partition(":")[2] for name in predictions_in(sheet.cells) if ":" in name]
    if len(spelling) == 2 and len(named) == 1 and class_of(named[0]) in spelling:
        return spelling[class_of(named[0])]
    if len(spelling) == 2 and (named or SCORE in sheet.cells) and not _are_grades(sheet):
        raise sheet.question(
            f"the true labels are {listing(map(repr, spelling.values()))}, and the scores do not "
            "say which is positive.",
            *(Way({"positive": text}, f"if {text!r} is") for text in spelling.values()),
        )
    return ""


def _predicted(sheet: Sheet, spelling: dict[str, str]) -> Sheet:
    written = labels(sheet.cells[PREDICTION]).cat.categories
    held = {class_of(text) for text in written if not is_missing(text)}
    if len(spelling) == 2 and held <= {"0", "1"} and not held <= spelling.keys():
        are_words = not any(map(is_number, spelling))
        if not (sheet.positive and (are_words or spelling.keys() == {"1", "-1"})):
            raise sheet.question(
                "the predictions are 0 and 1, but the true labels are "
                f"{listing(map(repr, spelling.values()))}.",
                *(Way({"positive": text}, f"if 1 is {text!r}") for text in spelling.values()),
                otherwise="" if are_words else "Spell them alike.",
            )
        one = sheet.positive if are_words else spelling["1"]
        [zero] = [text for text in spelling.values() if text != one]
        spelling = spelling | {"1": one, "0": zero}
        sheet = sheet.noting(f"A prediction of 1 stands for {one!r}, and 0 for {zero!r}.")

    # A count may well be one that no case has. Classes that are numbered from 0 and from 1 differ.
    are_counts = are_whole(spelling) and are_whole({*spelling, *held})
    are_counts = are_counts and {str(int(text) + 1) for text in held} != spelling.keys()

    def spell(text: str) -> str:
        own = class_of(text) if are_counts else text
        return spelling.get(class_of(text), "" if is_missing(text) else own)

    predicted = labels(labels(sheet.cells[PREDICTION]), spell)
    sheet = sheet.assign({PREDICTION: predicted})
    unknown = [text for text in predicted.cat.categories if text and class_of(text) not in spelling]
    if are_counts or not unknown:
        return sheet
    some = listing(map(repr, unknown), most=4)
    is_strange = predicted.isin(unknown).groupby(sheet.cells["candidate"], observed=True).all()
    if is_strange.any():
        raise sheet.error(
            f"none of the predictions of {is_strange.idxmax()} ({some}) is among the true labels "
            f"({listing(map(repr, spelling.values()), most=4)}). Spell them alike."
        )
    return sheet.noting(f"No case has these predicted labels, so they count as wrong: {some}.")


def _are_grades(sheet: Sheet) -> bool:
    """Whether `score` only says if the prediction was right."""
    if not {SCORE, PREDICTION} <= set(sheet.columns) or sheet.cells[SCORE].dtype.kind != "f":
        return False
    cells = sheet.cells[[TRUTH, PREDICTION, SCORE]].dropna()
    if not cells[SCORE].isin([0, 1]).all():
        return False
    truth, predicted = (labels(cells[name], class_of).astype(str) for name in (TRUTH, PREDICTION))
    return bool(((truth == predicted) == (cells[SCORE] == 1)).mean() > 0.9)


def _scored(sheet: Sheet, spelling: dict[str, str]) -> Sheet:
    """With `score` for two labels, and `score:LABEL` for more."""
    own = {name: name.partition(":")[2] for name in predictions_in(sheet.cells) if ":" in name}
    own = {name: spelling.get(class_of(text), text) for name, text in own.items()}
    cells, is_binary = sheet.cells, len({*spelling.values(), *own.values()}) <= 2
    if SCORE in cells and (_are_grades(sheet) or (not is_binary and PREDICTION in cells)):
        note = f"The scores rank no labels, so they are an ordinary metric, case_{SCORE}."
        sheet = sheet.renamed({SCORE: f"case_{SCORE}"}).noting(note)
    elif SCORE in cells and not is_binary:
        raise sheet.error(
            f"there are {len(spelling)} true labels, which one score cannot tell apart. Give the "
            f"predicted labels, or a column {SCORE}:LABEL for each."
        )
    if not is_binary or not own or any(cells[name].dtype.kind != "f" for name in own):
        if lacking := [text for text in spelling.values() if own and text not in own.values()]:
            raise sheet.error(f"there are no scores for {listing(map(repr, lacking), most=4)}.")
        return sheet.renamed({name: f"{SCORE}:{text}" for name, text in own.items()})
    score = sheet.cells.get(SCORE, pd.Series(np.nan, index=cells.index))
    rising = [cells[name] for name, text in own.items() if text == sheet.positive]
    falling = [cells[name] for name, text in own.items() if text != sheet.positive]
    if rising and falling and not ((rising[0] + falling[0] - 1).abs().fillna(0) < 0.02).all():
        score = score.fillna(rising[0] - falling[0])  # only the gap between two logits counts
    for column in (*rising, *(1 - c if c.dropna().between(0, 1).all() else -c for c in falling)):
        score = score.fillna(column)
    return sheet.having(sheet.cells.drop(columns=list(own)).assign(**{SCORE: score}))


def _rising(sheet: Sheet, spelling: dict[str, str]) -> Sheet:
    """Scores may be of the other label, or say how sure each prediction is, whichever it is."""
    if PREDICTION in sheet.cells:
        score, who = sheet.cells[SCORE], sheet.groups(["candidate"])
        said = (sheet.cells[PREDICTION] == sheet.positive).to_numpy()
        yes, no = score.where(said).groupby(who), score.mask(said).groupby(who)
        every = score.groupby(who)
        is_mixed = (no.max() >= yes.min()) & (yes.max() > no.min())
        if (sure := is_mixed & (every.min() >= 0.5) & (every.max() <= 1)).any():
            score = score.mask(sure.to_numpy()[who] & ~said, 1 - score)
            sheet = sheet.assign({SCORE: score}).noting(
                "The scores are confidences in the predicted label, so they were turned into "
                f"probabilities of {sheet.positive!r}. To keep them, use {option('keep', SCORE)}."
            )
    cells = sheet.cells
    pairs = pd.DataFrame({SCORE: cells[SCORE], TRUTH: cells[TRUTH] == sheet.positive})
    pairs = pairs[np.isfinite(pairs[SCORE])].groupby(cells["candidate"], observed=True)
    with np.errstate(all="ignore"):
        z = {str(name): _leaning(own) for name, own in pairs}
    if not (falling := [name for name in z if z[name] < -2]):
        return sheet
    problem = f"the scores of {listing(falling, most=4)} are lower for {sheet.positive!r}"
    if max(z.values()) > 0:
        return sheet.noting(f"Check their direction: {problem}, the positive label.")
    [other] = [text for text in spelling.values() if text != sheet.positive]
    raise sheet.question(
        f"{problem}, the positive label.",
        Way({"positive": other}, f"if they are scores of {other!r}"),
        Way({"keep": SCORE}, "if they are that bad"),
        otherwise=f"Or else reverse them, or call their column {SCORE}:{other}.",
    )


def _leaning(rows: pd.DataFrame) -> float:
    """How many standard errors higher the positive cases rank."""
    rows = rows.iloc[:: len(rows) // 5000 + 1]
    r = np.corrcoef(rows[SCORE].rank(), rows[TRUTH])[0, 1] if len(rows) > 2 else 0
    return float(np.nan_to_num(r * len(rows) ** 0.5))
